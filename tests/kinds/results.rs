//! Holds the JIT, between unreadable pages, against the interpreter on the scalar input.

use vplan::interp::{Interpreter, Lanes};
use vplan::ir::Module;
use vplan::{Compiler, Jit, Options, Target};

use crate::arena::{Arena, Placement};
use crate::case::{Case, Element, Parameter};

const LENGTHS: [i64; 12] = [0, 1, 2, 7, 8, 15, 33, 64, 67, 130, 141, 300];
const PAIRS: [(u32, u32); 3] = [(2, 3), (8, 1), (16, 2)];
const ODD_FLOATS: [f64; 5] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 0.0, -0.0];

enum Argument {
    Buffer(Vec<u8>),
    Scalar(u64),
}

/// The bytes of the result, then those of each buffer.
type Outcome = Vec<Vec<u8>>;

pub fn check(module: &Module, cases: &[Case<'_>], options: &Options) {
    let mut builds = Vec::new();
    for target in crate::targets::runnable().take(2).chain([Target::native()]) {
        let mut build = |pair: String, options: Options| {
            builds.push((format!("{target}, {pair}"), Compiler::new(options.target(target)).jit(module).unwrap()));
        };
        build("its own pair".into(), options.clone());
        PAIRS.into_iter().for_each(|(vf, uf)| build(format!("{vf}x{uf}"), options.clone().vf(vf).uf(uf)));
    }
    let mut arena = Arena::new();
    let mut interpreter = Interpreter::new(module).unwrap();
    for (case, n) in cases.iter().flat_map(|case| LENGTHS.map(|n| (case, n))) {
        let mut random = Random(n as u64);
        let arguments: Vec<_> = case.parameters.iter().map(|it| argument(case, it, n, &mut random)).collect();
        let expected = interpret(&mut interpreter, case, &arguments);
        for (build, jit) in &builds {
            for placement in [Placement::End(0), Placement::Start(0)] {
                let outcome = run(jit, case, &arguments, &mut arena, placement);
                assert!(
                    agree(case, &outcome, &expected),
                    "{} of {n} on {build}:\n{outcome:?}\n{expected:?}",
                    case.name
                );
            }
        }
    }
}

struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 31).wrapping_mul(0x7fb5_d329_728e_a185);
        mixed ^ mixed >> 29
    }

    fn within(&mut self, (low, high): (i64, i64)) -> i64 {
        low + (self.next() % (high - low + 1) as u64) as i64
    }
}

fn argument(case: &Case<'_>, parameter: &Parameter<'_>, n: i64, random: &mut Random) -> Argument {
    let &Parameter { name, element, is_buffer, .. } = parameter;
    if !is_buffer {
        assert!(!element.is_float, "scalars are passed as integers");
        return Argument::Scalar(case.scalar(name, n) as u64);
    }
    let float = |number: f64| if element.bytes == 4 { (number as f32).to_bits().into() } else { number.to_bits() };
    let value = |_| match (case.range(name), element.is_float) {
        (None, false) => random.next(),
        (Some(range), false) => random.within(range) as u64,
        (None, true) if n % 2 == 1 && random.next().is_multiple_of(8) => float(ODD_FLOATS[random.next() as usize % 5]),
        (None, true) => float(random.within((-40, 40)) as f64 / 10.0),
        (Some((low, high)), true) => float(random.within((100 * low, 100 * high)) as f64 / 100.0),
    };
    let mut values: Vec<u64> = (0..case.length(name, n)).map(value).collect();
    if let (Some(slot), Some(last)) = (values.last_mut(), case.last(name)) {
        *slot = last as u64;
    }
    Argument::Buffer(values.iter().flat_map(|value| value.to_le_bytes().into_iter().take(element.bytes)).collect())
}

fn result_bytes(case: &Case<'_>, bits: u64) -> Vec<u8> {
    bits.to_le_bytes()[..case.result.map_or(0, |result| result.bytes)].into()
}

fn interpret(interpreter: &mut Interpreter<'_>, case: &Case<'_>, arguments: &[Argument]) -> Outcome {
    let mut buffers = Vec::new();
    let place = |argument: &Argument| match argument {
        Argument::Scalar(bits) => Lanes::from(*bits),
        Argument::Buffer(bytes) => {
            let address = interpreter.memory().allocate(bytes);
            buffers.push((address, bytes.len()));
            address.into()
        }
    };
    let values: Vec<Lanes> = arguments.iter().map(place).collect();
    let result = interpreter.call(case.name, &values).unwrap_or_else(|trap| panic!("{trap}"));
    let result = result_bytes(case, case.result.map_or(0, |_| result.bits().unwrap() as u64));
    let contents = buffers.into_iter().map(|(address, length)| interpreter.memory().read(address, length).unwrap());
    [result].into_iter().chain(contents).collect()
}

fn run(jit: &Jit, case: &Case<'_>, arguments: &[Argument], arena: &mut Arena, placement: Placement) -> Outcome {
    type Native<R> = unsafe extern "C" fn(u64, u64, u64, u64, u64, u64, u64, u64) -> R;
    let mut values = [0; 8];
    let mut spots = Vec::new();
    for (at, (argument, parameter)) in arguments.iter().zip(&case.parameters).enumerate() {
        values[at] = match argument {
            Argument::Scalar(bits) => *bits,
            Argument::Buffer(bytes) => {
                spots.push(arena.locate(at, bytes.len(), placement, parameter.is_written));
                arena.fill(&spots[spots.len() - 1], bytes);
                spots[spots.len() - 1].address
            }
        };
    }
    let [a, b, c, d, e, f, g, h] = values;
    let address = jit.address(case.name).unwrap();
    // SAFETY: the function takes integers and pointers alone and ignores those that it does not
    // declare, and the interpreter has shown that it stays within these buffers.
    let bits = unsafe {
        match case.result.is_some_and(|it| it.is_float) {
            true => std::mem::transmute::<*const u8, Native<f64>>(address)(a, b, c, d, e, f, g, h).to_bits(),
            false => std::mem::transmute::<*const u8, Native<u64>>(address)(a, b, c, d, e, f, g, h),
        }
    };
    let result = result_bytes(case, bits);
    let contents = spots.iter().map(|spot| arena.read(spot).expect("nothing is written beside a buffer").to_vec());
    [result].into_iter().chain(contents).collect()
}

fn agree(case: &Case<'_>, ours: &Outcome, theirs: &Outcome) -> bool {
    let buffers = case.parameters.iter().filter(|it| it.is_buffer).map(|it| Some(it.element));
    [case.result].into_iter().chain(buffers).zip(ours.iter().zip(theirs)).all(|(element, (ours, theirs))| {
        let Some(Element { bytes, is_float: true }) = element else { return ours == theirs };
        let tolerance = if bytes == 4 { 8.0 * f64::from(f32::EPSILON) } else { 8.0 * f64::EPSILON };
        ours.chunks(bytes).zip(theirs.chunks(bytes)).all(|(ours, theirs)| {
            let a = float(ours);
            let b = float(theirs);
            let is_close = case.is_approximate() && (a - b).abs() <= tolerance * b.abs();
            ours == theirs || a.is_nan() && b.is_nan() || is_close && b.is_finite()
        })
    })
}

fn float(bytes: &[u8]) -> f64 {
    match bytes.try_into() {
        Ok(single) => f32::from_le_bytes(single).into(),
        Err(_) => f64::from_le_bytes(bytes.try_into().unwrap()),
    }
}
