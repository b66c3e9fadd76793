//! Runs a function `@f` in the interpreter and as machine code, and compares all that it does.

use std::cell::RefCell;
use std::fmt::{self, Write};
use std::path::PathBuf;

use vplan::interp::{Interpreter, Lanes};
use vplan::ir::{Module, Type};
use vplan::{Compiler, Effort, Jit, Options, Target, TwoAddress, Vectorized};

use crate::arena::{Arena, Placement, Spot};
use crate::trampoline::{Call, compiling, hostile};
use crate::values::{float_value, ones, signed, size};

/// The functions that a test may call. `opaque` is pure, `record` logs its calls, `bump` adds 1 to `*p`;
/// `note` and `nudge` do the same as those two, but promise to do nothing else.
const HOSTS: [(&str, &str); 8] = [
    ("@memcmp", "declare i32 @memcmp(ptr, ptr, i64) nounwind willreturn memory(argmem: read)"),
    ("@bcmp", "declare i32 @bcmp(ptr, ptr, i64) nounwind willreturn memory(argmem: read)"),
    ("@opaque", "declare i32 @opaque(i32) nounwind willreturn memory(none)"),
    ("@record", "declare void @record(i64) nounwind"),
    ("@bump", "declare void @bump(ptr) nounwind"),
    ("@note", "declare void @note(i64) nounwind willreturn memory(inaccessiblemem: readwrite)"),
    ("@nudge", "declare void @nudge(ptr) nounwind willreturn memory(argmem: readwrite)"),
    ("@halve", "declare double @halve(double) nounwind willreturn speculatable memory(none)"),
];

pub const MODES: [(TwoAddress, &str); 3] =
    [(TwoAddress::Full, "full"), (TwoAddress::NoReschedule, "no-reschedule"), (TwoAddress::Plain, "plain")];

thread_local! {
    static ARENA: RefCell<Arena> = RefCell::new(Arena::new());
    static LOG: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) };
}

extern "C" fn opaque(x: u32) -> u32 {
    x.wrapping_mul(2_654_435_761).rotate_left(7)
}

extern "C" fn record(x: u64) {
    LOG.with_borrow_mut(|log| log.extend((log.len() < 1 << 20).then_some(x)));
}

extern "C" fn bump(counter: &mut u32) {
    *counter = counter.wrapping_add(1);
}

extern "C" fn halve(x: f64) -> f64 {
    x / 2.0
}

pub struct Buffer {
    pub element: Type,
    pub values: Vec<u128>,
    pub writable: bool,
    pub placement: Placement,
}

#[derive(Clone, Copy, Debug)]
pub enum Argument {
    /// The whole register: bits above the parameter's type are passed too.
    Bits(u128),
    Pointer {
        buffer: usize,
        element: usize,
    },
}

#[derive(Default)]
pub struct Input {
    pub arguments: Vec<Argument>,
    pub buffers: Vec<Buffer>,
}

/// All that a run leaves behind. `None` is poison.
pub struct Outcome {
    result: Option<u128>,
    buffers: Vec<Vec<Option<u128>>>,
    calls: Vec<u64>,
}

/// The options of one compilation.
#[derive(Clone, Copy, Debug)]
pub struct Config {
    pub target: Target,
    pub effort: Effort,
    pub pair: Option<(u32, u32)>,
    pub nest_plan: Option<u32>,
    pub two_address: TwoAddress,
    pub read_ahead: bool,
}

impl Config {
    pub fn new(target: Target) -> Config {
        Config {
            target,
            effort: Effort::Full,
            pair: None,
            nest_plan: None,
            two_address: TwoAddress::Full,
            read_ahead: true,
        }
    }

    /// Compiles the module that `source` spells.
    pub fn apply<T>(self, source: &str, stage: impl FnOnce(&Compiler) -> Result<T, vplan::Error>) -> Result<T, String> {
        compiling(&format!("; {self}\n{source}"), || stage(&self.compiler())).map_err(|error| error.to_string())
    }

    /// Whether `llvm.fmuladd` must round once. If not, it must round twice.
    pub fn fuses(self) -> bool {
        cfg!(target_arch = "aarch64") || self.target != Target::X86_64_V2 && Target::X86_64_V3.runs_here()
    }

    /// Proving the allocation of the very largest loops would take most of the time.
    fn verifies(self) -> bool {
        self.pair.is_none_or(|(vf, uf)| vf * uf <= 128) && !checks_machine_code_only()
    }

    /// Vectorizes a module that is known to compile, and keeps the plans.
    pub fn describe(self, module: &Module) -> Vectorized {
        Compiler::new(self.options().describe(true)).vectorize(module).unwrap()
    }

    fn options(self) -> Options {
        let options = Options::new().target(self.target).two_address(self.two_address).read_ahead(self.read_ahead);
        let options = self.nest_plan.into_iter().fold(options.effort(self.effort), Options::nest_plan);
        self.pair.map_or(options.clone(), |(vf, uf)| options.vf(vf).uf(uf))
    }

    fn compiler(self) -> Compiler {
        let mut compiler = Compiler::new(self.options().verify(self.verifies()));
        compiler.bind("opaque", hostile!(opaque)).bind("record", hostile!(record));
        compiler.bind("bump", hostile!(bump)).bind("halve", hostile!(halve));
        compiler.bind("note", hostile!(record)).bind("nudge", hostile!(bump));
        compiler
    }
}

/// Writes the flags of `vplan compile`.
impl fmt::Display for Config {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (_, mode) = MODES.iter().find(|(mode, _)| *mode == self.two_address).unwrap();
        write!(out, "--target {} --two-address {mode}", self.target)?;
        self.pair.map_or(Ok(()), |(vf, uf)| write!(out, " --vf {vf} --uf {uf}"))?;
        self.nest_plan.map_or(Ok(()), |number| write!(out, " --nest-plan {number}"))?;
        out.write_str(if self.effort == Effort::Quick { " --effort quick" } else { "" })?;
        out.write_str(if self.verifies() { " --verify" } else { "" })?;
        out.write_str(if self.read_ahead { "" } else { " --no-read-ahead" })
    }
}

/// The targets that this CPU runs. It says which it does not.
pub fn targets() -> Vec<Target> {
    let names: &[&str] = if cfg!(target_arch = "aarch64") {
        &["aarch64", "native"]
    } else {
        &["x86-64-v2", "x86-64-v3", "x86-64-v4", "native"]
    };
    let all = names.iter().map(|name| name.parse::<Target>().unwrap());
    let (present, absent): (Vec<_>, Vec<_>) = all.partition(|target| target.runs_here());
    absent.iter().for_each(|target| say(&format!("skipped {target}: this CPU lacks it")));
    present
}

/// Prints past the test runner's capture.
pub fn say(line: &str) {
    std::io::Write::write_all(&mut std::io::stderr(), format!("{line}\n").as_bytes()).unwrap();
}

pub fn environment(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|text| text.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

pub fn checks_machine_code_only() -> bool {
    environment("VPLAN_MACHINE_CODE_ONLY").is_some()
}

/// Adds the declarations of the host functions that `source` calls.
pub fn with_hosts(source: &str) -> String {
    let used = HOSTS.iter().filter(|(name, _)| source.contains(name));
    used.fold(source.to_owned(), |text, (_, declaration)| text + "\n" + declaration) + "\n"
}

/// Keeps a failing case as a file that `vplan compile` reads.
pub fn keep_failure(name: &str, source: &str, config: Config, why: &str) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("differential");
    std::fs::create_dir_all(&folder).unwrap();
    let path = folder.join(name.replace(|it: char| !it.is_alphanumeric() && it != '.', "-") + ".ll");
    let comments: String = why.lines().map(|line| format!("; {line}\n")).collect();
    std::fs::write(&path, format!("; {config}\n{comments}{source}")).unwrap();
    path
}

impl Input {
    pub fn interpret(&self, module: &Module, fuse: bool) -> Result<Outcome, String> {
        let mut interpreter = Interpreter::new(module).map_err(|trap| trap.to_string())?;
        interpreter.set_fused_multiply_add(fuse);
        interpreter.set_fuel(20_000_000);
        bind_hosts(&mut interpreter);
        let spots = self.spots();
        for (buffer, spot) in self.buffers.iter().zip(&spots) {
            interpreter.memory().allocate_at(spot.address, &buffer.bytes()).unwrap();
            if !buffer.writable {
                interpreter.memory().protect(spot.address);
            }
        }
        let arguments: Vec<Lanes> = self.words(&spots).map(Lanes::from).collect();
        LOG.take();
        let result = interpreter.call("f", &arguments).map_err(|trap| trap.to_string())?;
        let memory = interpreter.memory();
        let read = |(buffer, spot): (&Buffer, &Spot)| {
            let ty = buffer.element;
            let count = if buffer.writable { buffer.values.len() } else { 0 };
            let element =
                |at| memory.read(spot.address + (at * size(ty)) as u64, size(ty)).ok().map(|it| decode(ty, &it));
            (0..count).map(element).collect()
        };
        Ok(Outcome {
            result: result.bits(),
            buffers: self.buffers.iter().zip(&spots).map(read).collect(),
            calls: LOG.take(),
        })
    }

    /// Runs machine code on an input that the interpreter accepts.
    pub fn execute(&self, module: &Module, jit: &Jit) -> Result<Outcome, String> {
        let signature = module.signature("f").unwrap();
        let spots = self.spots();
        let mut call = Call::new(jit.address("f").unwrap());
        let words = Vec::from_iter(self.words(&spots));
        for (param, word) in signature.params().iter().zip(&words) {
            let halves = [*word as u64, (word >> 64) as u64];
            match param.ty() {
                ty if ty.is_float() => call.pass_float(halves[0], size(ty)),
                Type::I128 if cfg!(windows) => {
                    call.pass_integer(&[std::ptr::from_ref(word).expose_provenance() as u64], 8)
                }
                ty if ty == Type::I128 || cfg!(target_arch = "aarch64") && ty.bits() > 64 => {
                    call.pass_integer(&halves, 16)
                }
                ty if ty.bits() > 64 => halves.iter().for_each(|&half| call.pass_integer(&[half], 8)),
                ty @ (Type::I1 | Type::I8 | Type::I16) => call.pass_integer(&halves[..1], size(ty)),
                ty => call.pass_integer(&halves[..1], if ty.bits() <= 32 { 4 } else { 8 }),
            }
        }
        ARENA.with_borrow_mut(|arena| {
            self.buffers.iter().zip(&spots).for_each(|(buffer, spot)| arena.fill(spot, &buffer.bytes()));
            LOG.take();
            // SAFETY: the interpreter found no undefined behaviour with this input at these addresses.
            let registers = unsafe { call.run() }?.map(u128::from);
            let ty = signature.result().ty();
            let is_in_vector = ty.is_float() || cfg!(windows) && ty == Type::I128;
            let [low, high] = registers.as_chunks().0[usize::from(is_in_vector)];
            let result = (ty != Type::VOID).then(|| (high << 64 | low) & ones(ty));
            let read = |(index, (buffer, spot)): (usize, (&Buffer, &Spot))| {
                let bytes = arena.read(spot).ok_or(format!("the code writes beside buffer {index}"))?;
                let elements = bytes.chunks(size(buffer.element)).take_while(|_| buffer.writable);
                Ok(elements.map(|element| Some(decode(buffer.element, element))).collect())
            };
            let buffers = self.buffers.iter().zip(&spots).enumerate().map(read).collect::<Result<_, String>>()?;
            Ok(Outcome { result, buffers, calls: LOG.take() })
        })
    }

    /// Checks that `actual` refines `expected`. Any NaN equals any other; with `any_zero`, any zero too.
    pub fn compare(&self, module: &Module, expected: &Outcome, actual: &Outcome, any_zero: bool) -> Result<(), String> {
        let refines = |ty: Type, want: Option<u128>, got: Option<u128>| match (want, got) {
            (Some(want), Some(got)) if ty.is_float() => {
                let a = float_value(ty, want);
                let b = float_value(ty, got);
                want == got || a.is_nan() && b.is_nan() || any_zero && a == b
            }
            _ => want.is_none() || want == got,
        };
        let differs = |what: String, ty, want, got| Err(format!("{what} is {}, not {}", show(ty, got), show(ty, want)));
        for (index, buffer) in self.buffers.iter().enumerate() {
            let mut pairs = expected.buffers[index].iter().zip(&actual.buffers[index]).enumerate();
            if let Some((at, (&want, &got))) = pairs.find(|(_, (want, got))| !refines(buffer.element, **want, **got)) {
                return differs(format!("element {at} of buffer {index}"), buffer.element, want, got);
            }
        }
        let ty = module.signature("f").unwrap().result().ty();
        if !refines(ty, expected.result, actual.result) {
            return differs("the result".into(), ty, expected.result, actual.result);
        }
        let want = &expected.calls;
        let got = &actual.calls;
        match (0..want.len().max(got.len())).find(|&at| want.get(at) != got.get(at)) {
            Some(at) => Err(format!("logged call {at} passes {:?}, not {:?}", got.get(at), want.get(at))),
            None => Ok(()),
        }
    }

    fn spots(&self) -> Vec<Spot> {
        let locate = |(slot, buffer): (usize, &Buffer)| {
            let length = buffer.values.len() * size(buffer.element);
            ARENA.with_borrow(|arena| arena.locate(slot, length, buffer.placement, buffer.writable))
        };
        self.buffers.iter().enumerate().map(locate).collect()
    }

    fn words(&self, spots: &[Spot]) -> impl Iterator<Item = u128> {
        self.arguments.iter().map(|&argument| match argument {
            Argument::Bits(bits) => bits,
            Argument::Pointer { buffer, element } => {
                u128::from(spots[buffer].address) + (element * size(self.buffers[buffer].element)) as u128
            }
        })
    }
}

impl fmt::Display for Input {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("arguments:")?;
        for argument in &self.arguments {
            match argument {
                Argument::Bits(bits) => write!(out, " {bits:#x}")?,
                Argument::Pointer { buffer, element } => write!(out, " &buffer{buffer}[{element}]")?,
            }
        }
        for (index, Buffer { element, values, placement, .. }) in self.buffers.iter().enumerate() {
            write!(out, "\nbuffer{index}: [{} x {element}] at {placement:?}:", values.len())?;
            values.iter().take(70).try_for_each(|&value| write!(out, " {}", show(*element, Some(value))))?;
        }
        out.write_char('\n')
    }
}

impl Buffer {
    fn bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.values.len() * size(self.element));
        self.values.iter().for_each(|value| bytes.extend_from_slice(&value.to_le_bytes()[..size(self.element)]));
        bytes
    }
}

fn bind_hosts(interpreter: &mut Interpreter<'_>) {
    let word = |arguments: &[Lanes]| arguments[0].bits().unwrap() as u64;
    interpreter.bind("opaque", move |_, arguments| opaque(word(arguments) as u32).into());
    interpreter.bind("halve", move |_, arguments| halve(f64::from_bits(word(arguments))).into());
    for (logger, counter) in [("record", "bump"), ("note", "nudge")] {
        interpreter.bind(logger, move |_, arguments| {
            record(word(arguments));
            Lanes::default()
        });
        interpreter.bind(counter, move |memory, arguments| {
            // A bad pointer shows up as a missing update.
            if let Ok(bytes) = memory.read(word(arguments), 4) {
                let mut counter = decode(Type::I32, &bytes) as u32;
                bump(&mut counter);
                memory.write(word(arguments), &counter.to_le_bytes()).ok();
            }
            Lanes::default()
        });
    }
}

fn decode(ty: Type, bytes: &[u8]) -> u128 {
    bytes.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte)) & ones(ty)
}

fn show(ty: Type, bits: Option<u128>) -> String {
    match bits {
        None => "poison".into(),
        Some(bits) if ty == Type::F32 => format!("{:?}", f32::from_bits(bits as u32)),
        Some(bits) if ty == Type::F64 => format!("{:?}", f64::from_bits(bits as u64)),
        Some(bits) => signed(ty, bits).to_string(),
    }
}
