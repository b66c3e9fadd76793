//! Counters that start over at a bound, as in `if (++j == size) j = 0`.
//!
//! Needs the phis that are no plain counters. Leaves each as the remainder of a counter that goes on.

use smallvec::SmallVec;

use crate::ir::{IntPredicate, Op, Type};
use crate::plan::{Carried, Emit, Kind, RecipeId, VPValue};
use crate::vectorize::condition::choices;
use crate::vectorize::draft::{Doubt, Draft};
use crate::vectorize::liberties::Liberties;

pub(super) fn find(draft: &mut Draft<'_>) {
    let phis: SmallVec<[RecipeId; 8]> = draft.plan.phis(draft.plan.header()).into();
    for id in phis {
        if draft.plan[id].kind == Kind::Phi(Carried::Unknown) && !draft.is_nest() {
            unwind(draft, id);
        }
    }
}

fn unwind(draft: &mut Draft<'_>, id: RecipeId) -> Option<()> {
    let &[start, next] = draft.plan[id].operands() else { return None };
    let phi = draft.plan[id].result();
    let ty = draft.ty(phi);
    if !ty.is_int() || !(32..=64).contains(&ty.bits()) {
        return None;
    }
    let size = size(draft, phi, next)?;
    if !draft.take(Liberties::GUESS) {
        return None;
    }
    // Within these bounds every spelling counts alike, whether it reads its numbers as signed or not.
    let size = draft.unary(Op::Freeze, size);
    let first = draft.unary(Op::Freeze, start);
    let is_outside = draft.compare(IntPredicate::Uge, first, size);
    let is_huge = draft.compare_constant(IntPredicate::Ugt, size, 1 << (ty.bits() - 2));
    let failure = draft.binary(Op::Or, is_outside, is_huge);
    draft.check(failure, "a counter starts within its ring", Doubt::Size);

    let [first, size] = [first, size].map(|value| draft.resize(Op::ZExt, value, 64));
    let size = draft.with_constant(Op::UMax, size, 1);
    let on_ring = |draft: &mut Draft<'_>, count: VPValue| {
        let place = draft.binary(Op::URem, count, size);
        draft.resize(Op::ZExt, place, ty.bits())
    };
    let done = draft.emit(Emit::Done, Type::I64, &[]);
    let total = draft.binary(Op::Add, first, done);
    let last = on_ring(draft, total);
    let has_run = draft.compare_constant(IntPredicate::Ne, done, 0);
    let last = draft.select(has_run, last, start);
    draft.replace_final_value(phi, last);

    let one = draft.int(1);
    let counter = draft.phi(Carried::Induction, &[first, one]);
    let (before, after) = draft.at_top(|draft| {
        let following = draft.binary(Op::Add, counter, one);
        (on_ring(draft, counter), on_ring(draft, following))
    });
    draft.plan.replace_uses_if(phi, before, |_, user| user.kind != Kind::Emit(Emit::Final));
    draft.plan.replace_uses(next, after);
    Some(())
}

/// The number of values that a phi goes through, if `next` is one more or else zero.
fn size(draft: &mut Draft<'_>, phi: VPValue, next: VPValue) -> Option<VPValue> {
    use IntPredicate::*;
    let plan = &draft.plan;
    let is_step = |value: VPValue| matches!(plan.made_by(value, Op::Add), Some([from, by]) if from == phi && plan.as_int(by) == Some(1));
    if let Some((Op::URem | Op::SRem, &[stepped, size])) = plan.operation(next) {
        return (is_step(stepped) && plan.is_invariant(size)).then_some(size);
    }
    let (otherwise, arms) = choices(plan, next)?;
    let &[(then, test)] = &arms[..] else { return None };
    let (Op::ICmp(predicate), &[a, b]) = plan.operation(test)? else { return None };
    let (predicate, tested, bound) = if plan.varies(a) { (predicate, a, b) } else { (predicate.swapped(), b, a) };
    let starts_over = match (plan.as_int(then), plan.as_int(otherwise)) {
        (Some(0), None) if is_step(otherwise) => predicate,
        (None, Some(0)) if is_step(then) => predicate.inverted(),
        _ => return None,
    };
    if !plan.is_invariant(bound) || tested != phi && !is_step(tested) {
        return None;
    }
    let beyond = match starts_over.unsigned() {
        Eq | Uge => 0,
        Ugt => 1,
        _ => return None,
    };
    // With both, a bound of -1 would give a ring of one, which an unsigned test never closes.
    let extra = beyond + i64::from(tested == phi);
    (extra < 2).then(|| draft.with_constant(Op::Add, bound, extra))
}
