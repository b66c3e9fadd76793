//! Cheap upper bounds of integers, from the few instructions that lead to them.

use crate::ir::{Flags, Function, Op, Value, low_bits};

const MAX_DEPTH: u32 = 5;

/// No lane of `value` is larger as an unsigned number, unless it is poison.
pub(super) fn upper_bound(function: &Function, value: Value) -> u128 {
    bound(function, value, MAX_DEPTH)
}

pub(super) fn is_natural(function: &Function, value: Value) -> bool {
    upper_bound(function, value) < function.ty(value).sign_bit()
}

fn bound(function: &Function, value: Value, depth: u32) -> u128 {
    let ones = function.ty(value).ones();
    let known = function.as_constant(value).or_else(|| from_operands(function, value, depth.checked_sub(1)?));
    known.filter(|&bound| bound <= ones).unwrap_or(ones)
}

fn from_operands(function: &Function, value: Value, depth: u32) -> Option<u128> {
    let inst = function[value];
    let of = |operand: Value| bound(function, operand, depth);
    let natural = |operand: Value| Some(of(operand)).filter(|&bound| bound < function.ty(operand).sign_bit());
    let count = |operand: Value| function.as_constant(operand).filter(|&count| count < inst.ty.bits().into());
    let largest_signed = inst.ty.ones() >> 1;
    match (inst.op, function.args(value)) {
        (Op::ZExt | Op::Trunc, &[a]) => Some(of(a)),
        (Op::SExt, &[a]) => natural(a),
        (Op::And | Op::UMin, &[a, b]) => Some(of(a).min(of(b))),
        (Op::Or | Op::Xor, &[a, b]) => Some(low_bits(128 - (of(a) | of(b)).leading_zeros())),
        (Op::Select, &[_, a, b]) | (Op::UMax, &[a, b]) => Some(of(a).max(of(b))),
        (Op::SMax, &[_, b]) => natural(b).map(|_| largest_signed),
        (Op::Add | Op::Mul, &[a, b]) => {
            let weighted =
                if inst.op == Op::Add { blend(function, a, b).or_else(|| blend(function, b, a)) } else { None };
            if let Some(([x, y, _], total)) = weighted.filter(|&([.., weight], total)| of(weight) <= total) {
                return of(x).max(of(y)).checked_mul(total);
            }
            let a = natural(a)?;
            let b = natural(b)?;
            let exact = if inst.op == Op::Add { a.saturating_add(b) } else { a.saturating_mul(b) };
            Some(if inst.flags.contains(Flags::NSW) { exact.min(largest_signed) } else { exact })
        }
        (Op::Sub, &[a, b]) => function.as_constant(a).filter(|&minuend| of(b) <= minuend),
        (Op::Shl, &[a, b]) => of(a).checked_mul(1_u128.checked_shl(of(b).try_into().ok()?)?),
        (Op::LShr, &[a, b]) => Some(of(a) >> count(b).unwrap_or(0)),
        (Op::UDiv, &[a, b]) => of(a).checked_div(function.as_constant(b).unwrap_or(1)),
        (Op::URem, &[_, b]) => of(b).checked_sub(1),
        (Op::Ctpop | Op::Ctlz | Op::Cttz, _) => Some(inst.ty.bits().into()),
        (Op::Phi, &[a, b]) => {
            let counts_up = |start: Value, next: Value| {
                let step = function
                    .made_by(next, Op::Add)
                    .filter(|&[old, _]| old == value)
                    .and_then(|[_, it]| function.as_int(it));
                step >= Some(0) && function[next].flags.contains(Flags::NSW) && function.as_int(start) >= Some(0)
            };
            (counts_up(a, b) || counts_up(b, a)).then_some(largest_signed)
        }
        _ => None,
    }
}

/// `[x, y, weight]` and the total, if the terms are `x * weight` and `y * (total - weight)`.
fn blend(function: &Function, first: Value, second: Value) -> Option<([Value; 3], u128)> {
    let [a, b] = function.made_by(first, Op::Mul)?;
    let [c, d] = function.made_by(second, Op::Mul)?;
    [(c, d), (d, c)].into_iter().find_map(|(y, rest)| {
        let [total, weight] = function.made_by(rest, Op::Sub)?;
        let x = if weight == a { b } else { (weight == b).then_some(a)? };
        Some(([x, y, weight], function.as_constant(total)?))
    })
}
