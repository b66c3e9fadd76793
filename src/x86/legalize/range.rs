//! How many bits an integer really needs, as far as the few instructions before it tell.

use crate::ir::{Flags, Function, Op, Value, sign_extend};

const DEPTH: u32 = 3;

/// The number of low bits above which every lane is zero.
pub(crate) fn unsigned_bits(function: &Function, value: Value) -> u32 {
    unsigned_within(function, value, DEPTH)
}

/// The number of low bits of which every lane is the sign extension.
pub(crate) fn signed_bits(function: &Function, value: Value) -> u32 {
    let bits = function.ty(value).bits();
    let args = function.args(value);
    let needed = match (function[value].op, function.as_constant(value)) {
        (_, Some(constant)) => {
            let number = sign_extend(constant, bits);
            129 - (number ^ (number >> 127)).leading_zeros()
        }
        (Op::SExt, _) => function.ty(args[0]).bits(),
        (Op::ZExt, _) if function[value].flags.contains(Flags::NNEG) => function.ty(args[0]).bits(),
        (Op::Splat, _) => signed_bits(function, args[0]),
        (Op::AShr, _) => bits - shift_count(function, value),
        _ => unsigned_bits(function, value) + 1,
    };
    needed.min(bits)
}

fn unsigned_within(function: &Function, value: Value, depth: u32) -> u32 {
    let bits = function.ty(value).bits();
    let arg = |index: usize| unsigned_within(function, function.args(value)[index], depth - 1);
    let needed = match function[value].op {
        Op::Const(word) => 64 - word.leading_zeros(),
        Op::Literal(span) if function.ty(value).is_vector() => {
            64 - function.words(span).iter().fold(0, |all, word| all | word).leading_zeros()
        }
        Op::Ctpop | Op::Ctlz | Op::Cttz => 32 - bits.leading_zeros(),
        _ if depth == 0 => bits,
        Op::ZExt | Op::Trunc | Op::Splat | Op::UDiv => arg(0),
        Op::And | Op::UMin | Op::URem => arg(0).min(arg(1)),
        Op::Or | Op::Xor | Op::UMax => arg(0).max(arg(1)),
        Op::Select => arg(1).max(arg(2)),
        Op::Add => arg(0).max(arg(1)) + 1,
        Op::Mul => arg(0) + arg(1),
        Op::LShr => arg(0).saturating_sub(shift_count(function, value)),
        _ => bits,
    };
    needed.min(bits)
}

/// The least that a shift shifts by.
fn shift_count(function: &Function, shift: Value) -> u32 {
    let count = function.as_constant(function.args(shift)[1]);
    count.filter(|&count| count < function.ty(shift).bits().into()).unwrap_or(0) as u32
}
