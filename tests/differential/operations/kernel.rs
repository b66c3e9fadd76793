//! Builds a function without loops around some operation, and checks its machine code.

use std::collections::BTreeMap;

use vplan::Target;
use vplan::ir::Type;

use crate::arena::Placement;
use crate::oracle::{self, Argument, Buffer, Config, Input, MODES};
use crate::values::{Random, literal, ones};

/// A small kernel runs on more inputs than a large one.
const VALUES_TRIED: usize = 256;

/// Where an operand comes from.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Form {
    Loaded,
    /// A scalar parameter, in every lane.
    Passed,
    /// One constant in every lane.
    Uniform,
    /// A constant for each lane.
    Constant,
}

pub const FORMS: [Form; 4] = [Form::Loaded, Form::Passed, Form::Uniform, Form::Constant];

/// Which values an operand takes.
#[derive(Clone, Copy)]
pub enum Fill {
    Edges,
    Except([u128; 2]),
    Below(usize),
    /// All bits set in the first lanes, and none in the rest.
    Prefix(usize),
}

impl Fill {
    fn draw(self, ty: Type, lane: usize, random: &mut Random) -> u128 {
        match self {
            Fill::Edges => random.edge(ty),
            Fill::Except(barred) => std::iter::repeat_with(|| random.edge(ty)).find(|it| !barred.contains(it)).unwrap(),
            Fill::Below(limit) => random.below(limit) as u128 & ones(ty),
            Fill::Prefix(length) => ones(ty) * u128::from(lane < length),
        }
    }
}

enum Parameter {
    Scalar(Type, Fill),
    Buffer { element: Type, count: usize, fill: Fill, writable: bool },
}

pub struct Kernel {
    pub random: Random,
    /// Whether either zero will do, as from `minnum`.
    pub any_zero: bool,
    /// What the module holds besides `@f`.
    pub prelude: String,
    parameters: Vec<Parameter>,
    body: Vec<String>,
    result: Option<(Type, String)>,
}

impl Kernel {
    pub fn line(&mut self, text: impl Into<String>) {
        self.body.push(text.into());
    }

    pub fn emit(&mut self, text: impl std::fmt::Display) -> String {
        let name = format!("%v{}", self.body.len());
        self.line(format!("{name} = {text}"));
        name
    }

    pub fn buffer(&mut self, element: Type, count: usize, fill: Fill, writable: bool) -> String {
        self.parameter(Parameter::Buffer { element, count, fill, writable })
    }

    pub fn load(&mut self, ty: Type) -> String {
        self.input(ty, Form::Loaded, Fill::Edges)
    }

    /// An operand that comes from anywhere.
    pub fn any(&mut self, ty: Type, fill: Fill) -> String {
        let form = self.random.pick(&[Form::Loaded, Form::Loaded, Form::Passed, Form::Uniform, Form::Constant]);
        self.input(ty, form, fill)
    }

    pub fn input(&mut self, ty: Type, form: Form, fill: Fill) -> String {
        let element = ty.element();
        let lanes = ty.lanes() as usize;
        let mut constant = |lane| literal(element, fill.draw(element, lane, &mut self.random));
        match form {
            Form::Uniform | Form::Constant if !ty.is_vector() => constant(0),
            Form::Uniform => format!("splat ({element} {})", constant(0)),
            Form::Constant => {
                format!(
                    "<{}>",
                    Vec::from_iter((0..lanes).map(|lane| format!("{element} {}", constant(lane)))).join(", ")
                )
            }
            Form::Passed if !ty.is_vector() => self.parameter(Parameter::Scalar(ty, fill)),
            Form::Passed => {
                let scalar = self.input(element, form, fill);
                let first = self.emit(format!("insertelement {ty} poison, {element} {scalar}, i64 0"));
                self.emit(format!("shufflevector {ty} {first}, {ty} poison, <{lanes} x i32> zeroinitializer"))
            }
            Form::Loaded if ty.bits() == 1 => {
                let wide = self.any_width(ty);
                let bits = self.input(wide, form, fill);
                match self.random.below(2) {
                    0 => self.emit(format!("trunc {wide} {bits} to {ty}")),
                    _ => self.emit(format!("icmp slt {wide} {bits}, zeroinitializer")),
                }
            }
            Form::Loaded => {
                let address = self.buffer(element, lanes, fill, false);
                self.emit(format!("load {ty}, ptr {address}, align 1"))
            }
        }
    }

    /// Makes a value visible: stores it, or returns it.
    pub fn output(&mut self, ty: Type, value: &str) {
        if !ty.is_vector() && self.result.is_none() && self.random.below(2) == 0 {
            self.result = Some((ty, value.into()));
        } else if ty.bits() == 1 {
            let wide = self.any_width(ty);
            let extend = self.random.pick(&["sext", "zext"]);
            self.yields(wide, format!("{extend} {ty} {value} to {wide}"));
        } else {
            let address = self.buffer(ty.element(), ty.lanes() as usize, Fill::Edges, true);
            self.line(format!("store {ty} {value}, ptr {address}, align 1"));
        }
    }

    pub fn yields(&mut self, ty: Type, text: impl std::fmt::Display) -> String {
        let value = self.emit(text);
        self.output(ty, &value);
        value
    }

    pub fn any_width(&mut self, shape: Type) -> Type {
        like(shape, Type::int(8 << self.random.below(4)))
    }

    fn parameter(&mut self, parameter: Parameter) -> String {
        self.parameters.push(parameter);
        format!("%p{}", self.parameters.len() - 1)
    }

    fn source(&self) -> String {
        let declare = |(index, parameter): (usize, &Parameter)| match parameter {
            Parameter::Scalar(ty, _) => format!("{ty} %p{index}"),
            Parameter::Buffer { .. } => format!("ptr %p{index}"),
        };
        let parameters = Vec::from_iter(self.parameters.iter().enumerate().map(declare)).join(", ");
        let (ty, value) = self.result.clone().unwrap_or((Type::VOID, String::new()));
        let prelude = &self.prelude;
        let body = self.body.join("\n  ");
        oracle::with_hosts(&format!(
            "{prelude}define {ty} @f({parameters}) {{\nentry:\n  {body}\n  ret {ty} {value}\n}}"
        ))
    }

    fn draw_input(&mut self, round: usize) -> Input {
        let mut input = Input::default();
        let random = &mut self.random;
        for parameter in &self.parameters {
            input.arguments.push(match *parameter {
                Parameter::Scalar(ty, fill) => {
                    Argument::Bits(fill.draw(ty, 0, random) | random.plain(Type::I128) & !ones(ty))
                }
                Parameter::Buffer { element, count, fill, writable } => {
                    let values = (0..count).map(|lane| fill.draw(element, lane, random)).collect();
                    let placement = [Placement::End(0), Placement::Start(0), Placement::Start(8)][round % 3];
                    input.buffers.push(Buffer { element, values, writable, placement });
                    Argument::Pointer { buffer: input.buffers.len() - 1, element: 0 }
                }
            });
        }
        input
    }

    fn check(&mut self, source: &str, config: Config) -> Result<(), String> {
        let module = vplan::text::parse(source).map_err(|error| format!("the test does not parse: {error}"))?;
        let jit = config.apply(source, |compiler| compiler.jit(&module))?;
        let size = |parameter: &Parameter| if let Parameter::Buffer { count, .. } = parameter { *count } else { 1 };
        let values: usize = self.parameters.iter().map(size).sum();
        (0..(VALUES_TRIED / values.max(4)).max(6)).try_for_each(|round| {
            let input = self.draw_input(round);
            let run = || {
                let expected =
                    input.interpret(&module, config.fuses()).map_err(|trap| format!("the test is invalid: {trap}"))?;
                let actual = input.execute(&module, &jit)?;
                input.compare(&module, &expected, &actual, self.any_zero)
            };
            run().map_err(|why| format!("{why}\n{input}"))
        })
    }
}

/// `element` in the shape of another type.
pub fn like(shape: Type, element: Type) -> Type {
    if shape.is_vector() { Type::vector(element, shape.lanes()) } else { element }
}

/// Runs cases, and reports all their failures at the end.
pub struct Sweep {
    targets: Vec<Target>,
    seed: u64,
    only: String,
    cases: usize,
    /// By operation.
    failures: BTreeMap<String, Vec<String>>,
}

impl Sweep {
    pub fn run(cases: impl FnOnce(&mut Sweep)) {
        let seed = oracle::environment("VPLAN_SEED").unwrap_or(0);
        let only = std::env::var("VPLAN_ONLY").unwrap_or_default();
        let mut sweep = Sweep { targets: oracle::targets(), seed, only, cases: 0, failures: BTreeMap::new() };
        cases(&mut sweep);
        if seed != 0 {
            oracle::say(&format!("{:9} operations are checked", sweep.cases));
        }
        let failed: usize = sweep.failures.values().map(Vec::len).sum();
        let summary = |(operation, failures): (&String, &Vec<String>)| {
            format!("{operation}, {} times, such as {}\n", failures.len(), failures[0])
        };
        assert!(
            failed == 0,
            "{failed} of {} cases fail:\n{}",
            sweep.cases,
            String::from_iter(sweep.failures.iter().map(summary))
        );
    }

    /// Builds a kernel for each target. Its choices depend on its name and the seed alone.
    pub fn case(&mut self, operation: &str, detail: impl std::fmt::Display, build: impl Fn(&mut Kernel)) {
        for &target in &self.targets {
            let name = format!("{operation}-{detail}-{target}").replace(' ', "-");
            if !name.contains(&self.only) {
                continue;
            }
            let mut random =
                Random::new(name.bytes().fold(self.seed, |seed, byte| Random::new(seed).word() ^ u64::from(byte)));
            let config = Config { two_address: MODES[random.pick(&[0, 0, 0, 0, 1, 2])].0, ..Config::new(target) };
            let (prelude, parameters, body) = Default::default();
            let mut kernel = Kernel { random, any_zero: false, prelude, parameters, body, result: None };
            build(&mut kernel);
            let source = kernel.source();
            self.cases += 1;
            if let Err(why) = kernel.check(&source, config) {
                let path = oracle::keep_failure(&name, &source, config, &why);
                let reason = why.lines().next().unwrap();
                self.failures.entry(operation.into()).or_default().push(format!("{}: {reason}", path.display()));
            }
        }
    }
}
