//! Integer operations on constants.

use crate::ir::{Op, Type, sign_extend};

/// The bits of one lane of the result, given those of the operands, of which the first has type
/// `operand`. There are none if the operation is not an integer one, traps or gives poison.
pub(crate) fn evaluate(op: Op, ty: Type, operand: Type, args: &[u128]) -> Option<u128> {
    if !operand.is_int() || !ty.is_int() {
        return None;
    }
    let bits = operand.bits();
    let signed = |value: u128| sign_extend(value, bits);
    let in_range = |count: u128| count < bits.into();
    let result = match (op, args) {
        (Op::Add, &[a, b]) => a.wrapping_add(b),
        (Op::Sub, &[a, b]) => a.wrapping_sub(b),
        (Op::Mul, &[a, b]) => a.wrapping_mul(b),
        (Op::UDiv, &[a, b]) => a.checked_div(b)?,
        (Op::URem, &[a, b]) => a.checked_rem(b)?,
        (Op::SDiv, &[a, b]) => signed(a).checked_div(signed(b))? as u128,
        (Op::SRem, &[a, b]) => signed(a).checked_rem(signed(b))? as u128,
        (Op::Shl, &[a, b]) if in_range(b) => a << b,
        (Op::LShr, &[a, b]) if in_range(b) => a >> b,
        (Op::AShr, &[a, b]) if in_range(b) => (signed(a) >> b) as u128,
        (Op::And, &[a, b]) => a & b,
        (Op::Or, &[a, b]) => a | b,
        (Op::Xor, &[a, b]) => a ^ b,
        (Op::UMin, &[a, b]) => a.min(b),
        (Op::UMax, &[a, b]) => a.max(b),
        (Op::SMin, &[a, b]) => signed(a).min(signed(b)) as u128,
        (Op::SMax, &[a, b]) => signed(a).max(signed(b)) as u128,
        (Op::USubSat, &[a, b]) => a.saturating_sub(b),
        (Op::ICmp(predicate), &[a, b]) => predicate.holds(operand, a, b).into(),
        (Op::Abs, &[a]) => signed(a).unsigned_abs(),
        (Op::Ctpop, &[a]) => a.count_ones().into(),
        (Op::Ctlz, &[a]) => (a.leading_zeros() - (128 - bits)).into(),
        (Op::Cttz, &[a]) => a.trailing_zeros().min(bits).into(),
        (Op::Trunc | Op::ZExt | Op::Freeze, &[a]) => a,
        (Op::SExt, &[a]) => signed(a) as u128,
        _ => return None,
    };
    Some(result & ty.ones())
}
