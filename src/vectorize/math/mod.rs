//! Math functions as inline IR, within 4 ULP, for any number of `f32` or `f64` lanes.
//!
//! Each function is a straight run of arithmetic, without tables. Rare inputs take a detour through
//! a cold block. Nothing traps, and junk or poison in one lane has no effect on the others.

mod constants;
mod erf;
mod exp;
mod log;
mod pow;
mod sine;
mod tangent;
mod term;
#[cfg(test)]
mod tests;

use crate::ir::{Cursor, Flags, MathFn, Type, Value};
use term::{Assumptions, Writer};

/// Writes a function that [`is_supported`]. The cursor's block must have no terminator yet, and the
/// cursor may end up in a new block. `fused` says whether the machine has a fused multiply-add.
pub(crate) fn expand(cursor: &mut Cursor<'_>, function: MathFn, flags: Flags, args: &[Value], fused: bool) -> Value {
    let writer = Writer::new(cursor.function, cursor.block, Assumptions { flags, fused });
    let x = writer.term(args[0]);
    let result = match function {
        MathFn::Exp => exp::exp(x),
        MathFn::Exp2 => exp::exp2(x),
        MathFn::Exp10 => exp::exp10(x),
        MathFn::Tanh => exp::tanh(x),
        MathFn::Log => log::log(x),
        MathFn::Log2 => log::log2(x),
        MathFn::Log10 => log::log10(x),
        MathFn::Sin => sine::sine(x, sine::Phase::Sine),
        MathFn::Cos => sine::sine(x, sine::Phase::Cosine),
        MathFn::Pow => pow::pow(x, writer.term(args[1])),
        MathFn::Tan => tangent::tan(x),
        MathFn::Atan => tangent::atan(x),
        MathFn::Atan2 => tangent::atan2(x, writer.term(args[1])),
        MathFn::Erf => erf::erf(x),
        MathFn::Log1p => log::log1p(x),
        MathFn::Expm1 => exp::expm1(x),
        _ => unreachable!("`{}` has no inline form", function.keyword()),
    };
    cursor.block = writer.block();
    result.value
}

/// Whether [`expand`] can write this function.
pub(crate) fn is_supported(function: MathFn) -> bool {
    operation_counts(function).is_some()
}

/// How many vector operations a supported function takes on usual inputs, with fused multiply-adds.
pub(crate) fn operation_count(function: MathFn, element: Type) -> u32 {
    operation_counts(function).map_or(0, |(single, double)| if element.bits() == 32 { single } else { double })
}

/// Whether one of those operations is a division.
pub(crate) fn divides(function: MathFn) -> bool {
    use MathFn::*;
    matches!(function, Tanh | Log | Log2 | Log10 | Log1p | Pow | Tan | Atan | Atan2)
}

fn operation_counts(function: MathFn) -> Option<(u32, u32)> {
    Some(match function {
        MathFn::Exp | MathFn::Exp10 => (14, 20),
        MathFn::Exp2 => (13, 19),
        MathFn::Tanh => (18, 24),
        MathFn::Log | MathFn::Log2 => (17, 21),
        MathFn::Log10 => (18, 22),
        MathFn::Sin => (17, 21),
        MathFn::Cos => (19, 23),
        MathFn::Pow => (54, 65),
        MathFn::Tan => (20, 29),
        MathFn::Atan => (17, 29),
        MathFn::Atan2 => (28, 40),
        MathFn::Erf => (31, 55),
        MathFn::Log1p => (29, 33),
        MathFn::Expm1 => (19, 25),
        _ => return None,
    })
}
