//! Runs the formulas in the interpreter, and compares them with the standard library.

mod measure;

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2, LN_2, LOG10_2};

use super::{expand, is_supported, operation_count};
use crate::interp::{Interpreter, Lanes};
use crate::ir::{Block, Cursor, Flags, Function, Label, MathFn, Module, Op, Symbol, Type, Value};

unsafe extern "C" {
    fn erf(x: f64) -> f64;
}

const ELEMENTS: [Type; 2] = [Type::F32, Type::F64];

#[test]
#[cfg_attr(all(windows, target_env = "gnu"), ignore = "MinGW's functions are too imprecise to compare with")]
fn special_values_and_boundaries() {
    for case in cases() {
        let inputs = case.edge_inputs();
        case.check(&inputs);
        Case { lanes: 1, ..case }.check(&inputs);
    }
}

#[test]
#[cfg_attr(all(windows, target_env = "gnu"), ignore = "MinGW's functions are too imprecise to compare with")]
fn random_values() {
    for case in cases() {
        case.check(&case.random_inputs(4000));
    }
}

#[test]
#[cfg_attr(all(windows, target_env = "gnu"), ignore = "MinGW's functions are too imprecise to compare with")]
fn flags_keep_the_results_that_they_allow() {
    for case in cases() {
        let inputs = case.edge_inputs();
        for flags in [Flags::NNAN, Flags::NINF, Flags::FAST] {
            Case { flags, ..case }.check(&inputs);
        }
    }
}

#[test]
#[cfg_attr(all(windows, target_env = "gnu"), ignore = "MinGW's functions are too imprecise to compare with")]
fn angles_next_to_a_multiple_of_a_right_angle() {
    let multiples = (1..2000).map(|k| f64::from(k * k * k.min(500)) * FRAC_PI_2);
    let angles: Vec<f64> = (1..3000).map(|k| f64::from(k) * FRAC_PI_2).chain(multiples).collect();
    for case in cases().filter(|case| matches!(case.function, MathFn::Sin | MathFn::Cos | MathFn::Tan)) {
        case.check(&angles.iter().map(|&angle| [case.round(angle), 0.0]).collect::<Vec<_>>());
    }
}

/// The cosines come from mpmath; glibc's is several ULP off for the double.
#[test]
fn the_angles_nearest_of_all_to_such_a_multiple() {
    for case in cases().filter(|case| case.function == MathFn::Cos) {
        let (angle, exact) = match case.element {
            Type::F32 => (16367173.0 * 2f64.powi(72), -1.6147697982476211e-9),
            _ => (6381956970095103.0 * 2f64.powi(797), -4.687165924254628e-19),
        };
        assert!((case.results(&[[angle, 0.0]])[0] - exact).abs() <= 4.0 * case.unit(exact), "{case:?}");
    }
}

#[test]
fn the_sine_does_not_pass_one() {
    for case in cases().filter(|case| case.function == MathFn::Sin) {
        let peak = (-4000..4000).map(|step| FRAC_PI_2 + f64::from(step) * case.unit(1.0).sqrt() / 2000.0);
        let results = case.results(&peak.map(|angle| [case.round(angle), 0.0]).collect::<Vec<_>>());
        assert_eq!(results.into_iter().fold(0.0, f64::max), 1.0, "{case:?}");
    }
}

#[test]
fn results_that_must_be_exact() {
    use MathFn::*;
    for case in cases() {
        let pairs: Vec<([f64; 2], f64)> = match case.function {
            Exp | Exp10 | Cos => vec![([0.0, 0.0], 1.0), ([-0.0, 0.0], 1.0)],
            Exp2 => (-149..128).map(|n| ([n.into(), 0.0], 2f64.powi(n))).collect(),
            Log2 => (-149..128).map(|n| ([2f64.powi(n), 0.0], n.into())).collect(),
            Sin => vec![([case.round(FRAC_PI_2), 0.0], 1.0)],
            Tanh => vec![([30.0, 0.0], 1.0), ([f64::NEG_INFINITY, 0.0], -1.0)],
            Pow => (-149..128).map(|n| ([2.0, n.into()], 2f64.powi(n))).chain([([7.5, 0.0], 1.0)]).collect(),
            Tan | Atan | Log1p => vec![([0.0, 0.0], 0.0)],
            Atan2 => vec![([0.0, 1.0], 0.0), ([1.0, 0.0], case.round(FRAC_PI_2))],
            Erf => vec![([7.0, 0.0], 1.0), ([f64::NEG_INFINITY, 0.0], -1.0)],
            Expm1 => vec![([0.0, 0.0], 0.0), ([f64::NEG_INFINITY, 0.0], -1.0)],
            _ => vec![([1.0, 0.0], 0.0)],
        };
        let (inputs, expected): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
        assert_eq!(case.results(&inputs), expected, "{case:?}");
    }
}

#[test]
fn a_lane_does_not_depend_on_its_neighbours() {
    for case in cases() {
        let inputs = case.random_inputs(200);
        let alone = Case { lanes: 1, ..case }.results(&inputs);
        for neighbour in [None, Some([-1e30, 0.5]), Some([f64::NAN; 2])] {
            let mixed: Vec<_> = inputs.iter().flat_map(|&input| [neighbour, Some(input)]).collect();
            for (pair, alone) in case.run(&mixed).chunks(2).zip(&alone) {
                assert_eq!(format!("{:?}", pair[1]), format!("{:?}", Some(alone)), "{case:?}");
            }
        }
    }
}

#[test]
fn operation_counts_match_the_usual_path() {
    let counts = |case: Case| {
        let module = case.module();
        let (_, _, function) = module.functions().next().unwrap();
        let usual = function.blocks().filter(|&block| !function[block].cold).flat_map(|block| &function[block].insts);
        let is_free = |op: Op| matches!(op, Op::Bitcast | Op::Freeze | Op::Phi | Op::Alloca { .. });
        let count = usual.map(|&value| function[value].op).filter(|&op| !is_free(op) && !op.is_terminator()).count();
        (case.function, operation_count(case.function, case.element), count as u32)
    };
    let wrong: Vec<_> = cases().filter(|case| case.fused).map(counts).filter(|it| it.1 != it.2).collect();
    assert_eq!(wrong, []);
}

#[test]
fn only_a_fusing_machine_gets_fused_operations() {
    for case in cases() {
        assert_eq!(crate::text::print(&case.module()).contains("llvm.fma"), case.fused, "{case:?}");
    }
}

fn functions() -> impl Iterator<Item = MathFn> {
    MathFn::ALL.iter().copied().filter(|&function| is_supported(function))
}

fn cases() -> impl Iterator<Item = Case> {
    let case = |function, element, fused| Case { function, element, fused, lanes: 4, flags: Flags::NONE };
    functions()
        .flat_map(move |function| ELEMENTS.map(|it| [true, false].map(|fused| case(function, it, fused))))
        .flatten()
}

/// A module of one function, whose body `write` writes.
fn define(head: &str, write: impl FnOnce(&mut Cursor<'_>)) -> Module {
    let mut module = crate::text::parse(&format!("define {head} {{\n unreachable\n}}")).unwrap();
    let mut function = Function::new(module.functions().next().unwrap().1);
    function.add_block(Label::Unnamed);
    write(&mut Cursor::new(&mut function, Block::ENTRY));
    module.set_body(Symbol(0), function);
    module
}

#[derive(Clone, Copy, Debug)]
struct Case {
    function: MathFn,
    element: Type,
    fused: bool,
    lanes: u32,
    flags: Flags,
}

impl Case {
    fn check(self, inputs: &[[f64; 2]]) {
        for (&[x, y], result) in inputs.iter().zip(self.results(inputs)) {
            let exact = self.reference(x, y);
            let expected = self.round(exact);
            let is_ruled_out = |it: &f64| {
                it.is_nan() && self.flags.contains(Flags::NNAN) || it.is_infinite() && self.flags.contains(Flags::NINF)
            };
            let is_signed_right =
                result.is_sign_negative() == exact.is_sign_negative() || self.flags.contains(Flags::NSZ);
            let is_right = match expected {
                _ if [x, y, expected].iter().any(is_ruled_out) => true,
                _ if expected.is_nan() => result.is_nan(),
                _ if expected.is_infinite() => result == expected,
                _ if exact == 0.0 => result == 0.0 && is_signed_right,
                _ => (result - exact).abs() <= 4.0 * self.unit(exact) && is_signed_right,
            };
            assert!(is_right, "{self:?} of ({x:e}, {y:e}) gives {result:e}, not {exact:e}");
        }
    }

    fn reference(self, x: f64, y: f64) -> f64 {
        // C does not define what a signalling NaN gives.
        let [x, y] = [x, y].map(|it| if it.is_nan() { f64::NAN } else { it });
        match self.function {
            MathFn::Exp => x.exp(),
            MathFn::Exp2 => x.exp2(),
            MathFn::Exp10 => 10f64.powf(x),
            MathFn::Log => x.ln(),
            MathFn::Log2 => x.log2(),
            MathFn::Log10 => x.log10(),
            MathFn::Sin => x.sin(),
            MathFn::Cos => x.cos(),
            MathFn::Tanh => x.tanh(),
            MathFn::Pow => x.powf(y),
            MathFn::Tan => x.tan(),
            MathFn::Atan => x.atan(),
            MathFn::Atan2 => x.atan2(y),
            // SAFETY: that is the function's C signature, and it accepts any number.
            MathFn::Erf => unsafe { erf(x) },
            MathFn::Log1p => x.ln_1p(),
            MathFn::Expm1 => x.exp_m1(),
            other => panic!("{other:?} has no reference"),
        }
    }

    fn edge_inputs(self) -> Vec<[f64; 2]> {
        let infinity = self.bits(f64::INFINITY);
        let smallest_normal = 1 << infinity.trailing_zeros();
        let extremes = [0, 1, smallest_normal, infinity - 1, infinity];
        let whole = 1.0 / self.unit(1.0);
        let mut edges: Vec<f64> = extremes.map(|bits| self.number(bits)).into();
        edges.extend([f64::NAN, 1e-20, 0.5, FRAC_1_SQRT_2, 1.0, 2.0, 3.0, 127.0, 1075.0, whole, 2.0 * whole, 1e30]);
        if self.function.arity() == 1 {
            let doublings = [0.5, 125.0, 126.0, 128.0, 149.0, 150.0, 190.5, 1021.0, 1022.0, 1024.0, 1074.0, 1534.5];
            edges.extend(doublings.iter().flat_map(|count| [count + 1e-3, count * LN_2, count * LOG10_2]));
            edges.extend(doublings.into_iter().chain([10.0, 20.0]).chain((2..64).map(|power| 2f64.powi(power))));
        }
        let around = edges.iter().map(|&edge| self.bits(edge)).flat_map(|bits| [bits.max(1) - 1, bits, bits + 1]);
        let xs: Vec<f64> = around.map(|bits| self.number(bits)).flat_map(|x| [x, -x]).collect();
        let ys = if self.function.arity() == 2 { &xs[..] } else { &[0.0] };
        xs.iter().flat_map(|&x| ys.iter().map(move |&y| [x, y])).collect()
    }

    /// Any bits, and numbers of moderate size. For `pow`, `y` spreads the results over the whole range.
    fn random_inputs(self, count: usize) -> Vec<[f64; 2]> {
        let mut state = 1_u128;
        let mut next = move || {
            state = state.wrapping_mul(0xda94_2042_e4dd_58b5);
            state >> 64
        };
        let signed = |bits: u128| bits as i64 as f64 / i64::MAX as f64;
        let range = self.unit(0.0).log2();
        let mut input = |index: usize| {
            let x = match index % 4 {
                0 => self.number(next()),
                1 => (signed(next()) * 0.6).exp2(),
                2 => signed(next()) * 2.0,
                _ => signed(next()) * (signed(next()) * 8.0 + 6.0).exp2(),
            };
            if self.function == MathFn::Atan2 {
                return [x, x * signed(next()) * (signed(next()) * 6.0).exp2()].map(|it| self.round(it));
            }
            let y = signed(next()) * range / x.abs().log2();
            [x, if x < 0.0 { y.round() } else { y }].map(|it| self.round(it))
        };
        (0..count).map(&mut input).collect()
    }

    fn results(self, inputs: &[[f64; 2]]) -> Vec<f64> {
        let inputs: Vec<_> = inputs.iter().copied().map(Some).collect();
        self.run(&inputs).into_iter().map(|result| result.expect("the result is not poison")).collect()
    }

    /// `None` is poison, as are the lanes that the inputs do not fill.
    /// The clean-up runs first, as it does in the compiler: it must keep each rounding.
    fn run(self, inputs: &[Option<[f64; 2]>]) -> Vec<Option<f64>> {
        let mut module = self.module();
        let lanes = self.lanes as usize;
        let mut function = module.functions().next().unwrap().2.clone();
        crate::opt::finish(&module, module.functions().next().unwrap().1, &mut function);
        module.set_body(Symbol(0), function);
        let mut interpreter = Interpreter::new(&module).unwrap();
        let call = |chunk: &[Option<[f64; 2]>]| {
            let lane = |lane: usize, at: usize| chunk.get(lane).copied().flatten().map(|input| self.bits(input[at]));
            let arguments: [Lanes; 2] = [0, 1].map(|at| (0..lanes).map(|index| lane(index, at)).collect());
            interpreter.call("f", &arguments).unwrap().as_slice()[..chunk.len()].to_vec()
        };
        inputs.chunks(lanes).flat_map(call).map(|bits| bits.map(|bits| self.number(bits))).collect()
    }

    fn module(self) -> Module {
        let ty = self.element.widened(self.lanes);
        define(&format!("{ty} @f({ty}, {ty})"), |cursor| {
            let args = &[Value(0), Value(1)][..self.function.arity()];
            let result = expand(cursor, self.function, self.flags, args, self.fused);
            cursor.terminate(Op::Return, &[result], &[]);
        })
    }

    /// One unit in the last place of a number of this size.
    fn unit(self, size: f64) -> f64 {
        let exponent = self.bits(size) & self.bits(f64::INFINITY);
        self.number(exponent + 1) - self.number(exponent)
    }

    fn round(self, number: f64) -> f64 {
        self.number(self.bits(number))
    }

    fn bits(self, number: f64) -> u128 {
        self.element.float_bits(number)
    }

    fn number(self, bits: u128) -> f64 {
        if self.element == Type::F32 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits as u64) }
    }
}
