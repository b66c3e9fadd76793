//! Divides by a loop invariant with a multiplication, whose factor is computed before the loop.
//!
//! With `l = ceil(log2 d)` and `m = floor(2^N (2^l - d) / d) + 1`, the quotient of an `N`-bit `n` is
//! `(t + ((n - t) >> min(l, 1))) >> max(l - 1, 0)`, where `t` is the high half of `m n`
//! (Granlund and Montgomery, 1994). Nothing in it traps, so it needs no mask.
//!
//! Needs lanes that are as narrow as they will get. Leaves only divisions by constants and by varying values.

use crate::ir::Op;
use crate::plan::{Kind, VPValue};
use crate::vectorize::draft::Draft;

pub(super) fn divide(draft: &mut Draft<'_>) {
    let is_division = |kind| matches!(kind, Kind::Widen(op) if op.is_division());
    draft.rewrite_kinds(is_division, |draft, id| {
        let (Kind::Widen(op), &[dividend, divisor]) = (draft.plan[id].kind, draft.plan[id].operands()) else {
            return None;
        };
        let is_known = draft.plan.as_constant(divisor).is_some();
        if !draft.plan.is_invariant(divisor) || is_known || draft.ty(divisor).is_bool() {
            return None;
        }
        let divisor = draft.unary(Op::Freeze, divisor);
        let quotient = match op {
            Op::UDiv | Op::URem => unsigned_quotient(draft, dividend, divisor),
            _ => signed_quotient(draft, dividend, divisor),
        };
        if matches!(op, Op::UDiv | Op::SDiv) {
            return Some(quotient);
        }
        let multiple = draft.binary(Op::Mul, quotient, divisor);
        Some(draft.binary(Op::Sub, dividend, multiple))
    });
}

fn signed_quotient(draft: &mut Draft<'_>, dividend: VPValue, divisor: VPValue) -> VPValue {
    let [n, d] = [dividend, divisor].map(|value| draft.unary(Op::Abs, value));
    let size = unsigned_quotient(draft, n, d);
    let signs = draft.binary(Op::Xor, dividend, divisor);
    let sign = draft.with_constant(Op::AShr, signs, i64::from(draft.ty(signs).bits()) - 1);
    let flipped = draft.binary(Op::Xor, size, sign);
    draft.binary(Op::Sub, flipped, sign)
}

fn unsigned_quotient(draft: &mut Draft<'_>, dividend: VPValue, divisor: VPValue) -> VPValue {
    let ty = draft.ty(divisor);
    let bits = draft.ty(divisor).bits();
    let divisor = draft.with_constant(Op::UMax, divisor, 1);
    let below = draft.with_constant(Op::Sub, divisor, 1);
    let width = draft.constant(ty, bits.into());
    let zeros = draft.unary(Op::Ctlz, below);
    let log = draft.binary(Op::Sub, width, zeros);

    let [wide_divisor, wide_log] = [divisor, log].map(|value| draft.resize(Op::ZExt, value, 2 * bits));
    let one = draft.constant(draft.ty(wide_log), 1);
    let power = draft.binary(Op::Shl, one, wide_log);
    let excess = draft.binary(Op::Sub, power, wide_divisor);
    let scaled = draft.with_constant(Op::Shl, excess, bits.into());
    let factor = draft.binary(Op::UDiv, scaled, wide_divisor);
    let factor = draft.resize(Op::ZExt, factor, bits);
    let factor = draft.with_constant(Op::Add, factor, 1);
    let first_shift = draft.with_constant(Op::UMin, log, 1);
    let second_shift = draft.binary(Op::Sub, log, first_shift);

    let high = draft.binary(Op::UMulHigh, dividend, factor);
    let rest = draft.binary(Op::Sub, dividend, high);
    let half = draft.binary(Op::LShr, rest, first_shift);
    let sum = draft.binary(Op::Add, high, half);
    draft.binary(Op::LShr, sum, second_shift)
}
