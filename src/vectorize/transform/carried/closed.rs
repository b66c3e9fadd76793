//! Restates phis in forms that the other rules know.

use smallvec::SmallVec;

use super::Replacement;
use crate::ir::{Flags, IntPredicate, Op, Type};
use crate::plan::{Carried, Emit, Kind, RecipeId, VPValue};
use crate::vectorize::condition::Conjunction;
use crate::vectorize::draft::Draft;

pub(super) fn rewrite(draft: &mut Draft<'_>, last_iteration: Option<VPValue>) {
    let phis: SmallVec<[RecipeId; 8]> = draft.plan.phis(draft.plan.header()).into();
    for id in phis {
        if let (Kind::Phi(Carried::Unknown), &[start, next]) = (draft.plan[id].kind, draft.plan[id].operands()) {
            let phi = draft.plan[id].result();
            let is_shifted = last_iteration.and_then(|last| shifted(draft, phi, start, next, last)).is_some();
            if !is_shifted && draft.ty(phi).is_int() {
                replaced_if_different(draft, phi, next);
            }
        }
    }
}

/// A word that moves by some bits in each iteration of a short loop is its start, shifted by a counter.
fn shifted(draft: &mut Draft<'_>, phi: VPValue, start: VPValue, next: VPValue, last_iteration: VPValue) -> Option<()> {
    let (op @ (Op::Shl | Op::LShr | Op::AShr), &[word, by]) = draft.plan.operation(next)? else { return None };
    let ty = draft.ty(phi);
    let last = draft.plan.as_constant(last_iteration)?;
    if word != phi || !ty.fits_a_lane() || last.checked_mul(draft.plan.as_constant(by)?)? >= ty.bits().into() {
        return None;
    }
    let zero = draft.constant(ty, 0);
    let count = draft.phi(Carried::Induction, &[zero, by]);
    let value = draft.at_top(|draft| draft.binary(op, start, count));
    draft.plan.replace_uses_if(phi, value, |_, user| user.kind != Kind::Emit(Emit::Final));
    // One shift by the whole distance might be out of range.
    let done = draft.emit(Emit::Done, Type::I64, &[]);
    let has_run = draft.compare_constant(IntPredicate::Ne, done, 0);
    let rounds = draft.with_constant(Op::Sub, done, 1);
    let distance = draft.advance(zero, by, rounds);
    let before = draft.binary(op, start, distance);
    let after = draft.binary(op, before, by);
    let last = draft.select(has_run, after, start);
    draft.replace_final_value(phi, last);
    Some(())
}

/// In `if (|x| > |best|) best = x`, the magnitude is the key, and gets a phi of its own.
pub(super) fn carry_keys(draft: &mut Draft<'_>) {
    let phis: SmallVec<[RecipeId; 8]> = draft.plan.phis(draft.plan.header()).into();
    for id in phis {
        carry_key(draft, id);
    }
}

fn carry_key(draft: &mut Draft<'_>, id: RecipeId) -> Option<()> {
    let plan = &draft.plan;
    let (Kind::Phi(Carried::Unknown), &[start, next]) = (plan[id].kind, plan[id].operands()) else { return None };
    let phi = plan[id].result();
    let replacement = Replacement::of(plan, phi, next)?;
    let users = |value: VPValue| plan[value].users.iter().map(|&user| &plan[user]);
    let old =
        users(phi).find(|it| matches!(it.kind, Kind::Widen(Op::FAbs | Op::Abs | Op::FpExt | Op::SExt | Op::ZExt)))?;
    let op = old.kind.op()?;
    let old = old.result();
    let fresh =
        users(replacement.value).find(|it| it.kind.op() == Some(op) && plan.ty(it.result()) == plan.ty(old))?.result();
    // It now stands for the old key too, whose flags may be fewer.
    let fresh_id = draft.recipe_id(fresh);
    draft.plan[fresh_id].flags = Flags::NONE;
    let first = draft.op(op, draft.ty(old), &[start]);
    let key = replacement.carry_beside(draft, first, fresh);
    draft.plan.replace_uses(old, key);
    Some(())
}

/// `if (x != last) last = x` always leaves `x`.
fn replaced_if_different(draft: &mut Draft<'_>, phi: VPValue, next: VPValue) -> Option<()> {
    let Replacement { value, mask, when } = Replacement::of(&draft.plan, phi, next)?;
    let &[(test, wanted)] = &Conjunction::of(&draft.plan, mask, !when).0[..] else { return None };
    let equal = if wanted { IntPredicate::Eq } else { IntPredicate::Ne };
    let operands = draft.plan.made_by(test, Op::ICmp(equal))?;
    (operands == [phi, value] || operands == [value, phi]).then(|| draft.plan.replace_uses(next, value))
}
