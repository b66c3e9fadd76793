//! Induction variables, or counters: phis that move by the same step in every iteration, and what is affine in them.

use smallvec::SmallVec;

use crate::ir::{Flags, Op, Type};
use crate::plan::{Carried, Emit, Kind, Origin, RecipeId, VPValue};
use crate::vectorize::draft::Draft;
use crate::vectorize::evolution::Evolution;
use crate::vectorize::sums::Affine;

/// The most additions that one step may be made of.
const MAX_STEPS: usize = 8;

/// Needs the phis as they were lifted. Leaves each counter as its start and its step, with a formula for its final value.
pub(super) fn find(draft: &mut Draft<'_>, evolution: &mut Evolution) {
    let phis: SmallVec<[RecipeId; 8]> = draft.plan.phis(draft.plan.header()).into();
    let done = draft.emit(Emit::Done, Type::I64, &[]);
    for &id in &phis {
        let phi = draft.plan[id].result();
        let start = draft.plan[id].operands()[0];
        if let Some((step, flags)) = step(draft, phi, draft.plan[id].operands()[1]) {
            draft.plan[id].kind = Kind::Phi(Carried::Induction);
            draft.plan[id].flags = flags;
            draft.close_phi(phi, &[step]);
            let last = draft.advance(start, step, done);
            draft.replace_final_value(phi, last);
        }
    }
    // A phi that only trails a counter, such as one for a value used after the loop, has a formula too.
    for id in phis {
        let (phi, &[start, next]) = (draft.plan[id].result(), draft.plan[id].operands()) else { continue };
        if draft.plan[id].kind != Kind::Phi(Carried::Unknown) || draft.ty(phi).is_bool() {
            continue;
        }
        let Some(affine) = evolution.exact(draft, next) else { continue };
        if let Some(step) = trailing_step(draft, evolution, start, &affine) {
            draft.plan[id].kind = Kind::Phi(Carried::Induction);
            draft.close_phi(phi, &[step]);
            let last = draft.advance(start, step, done);
            draft.replace_final_value(phi, last);
            evolution.forget();
        } else if draft.plan[start].origin == Origin::Poison {
            let previous = draft.with_constant(Op::Sub, done, 1);
            if let Some(last) = draft.at_iteration(&affine, draft.ty(phi), previous) {
                draft.replace_final_value(phi, last);
            }
        }
    }
}

/// The step of a phi that takes the values of `next`, if its start is the one before those.
fn trailing_step(draft: &mut Draft<'_>, evolution: &mut Evolution, start: VPValue, next: &Affine) -> Option<VPValue> {
    let mut first = evolution.exact(draft, start)?.start;
    first.add(&next.step, 1);
    (first == next.start).then(|| draft.materialize(&next.step, draft.ty(start).as_int()))?
}

/// What `next` adds to `phi`, if that never changes, with the flags that all the additions have.
fn step(draft: &mut Draft<'_>, phi: VPValue, mut next: VPValue) -> Option<(VPValue, Flags)> {
    // Zero steps are then a product with zero, which an infinite step or a negative zero would not survive.
    let multiplies = Flags::REASSOC | Flags::NINF | Flags::NSZ;
    let mut total: Option<(VPValue, Flags)> = None;
    for _ in 0..MAX_STEPS {
        let (op, &[a, b]) = draft.plan.operation(next)? else { return None };
        let flags = draft.plan[draft.recipe_id(next)].flags;
        let (rest, by) = if op.commutes() && draft.plan.is_invariant(a) { (b, a) } else { (a, b) };
        let (step, flags) = match op {
            _ if !draft.plan.is_invariant(by) => return None,
            Op::Add => (by, flags),
            Op::Sub => (draft.negate(by), Flags::NONE),
            Op::FAdd if flags.contains(multiplies) => (by, flags),
            Op::FSub if flags.contains(multiplies) => (draft.unary(Op::FNeg, by), flags),
            Op::Gep(scale) => {
                let index = draft.resize(Op::SExt, by, 64);
                (draft.with_constant(Op::Mul, index, scale as i64), Flags::NONE)
            }
            _ => return None,
        };
        let add = if draft.ty(step).is_float() { Op::FAdd } else { Op::Add };
        total = Some(total.map_or((step, flags), |(sum, _)| (draft.binary(add, sum, step), Flags::NONE)));
        if rest == phi {
            return total;
        }
        next = rest;
    }
    None
}

/// Strength reduction. Needs lanes that are as narrow as they will get. Leaves a counter of its own for each affine
/// value that takes more than an addition to compute.
pub(super) fn widen(draft: &mut Draft<'_>, evolution: &mut Evolution) {
    use Op::{Add, Gep, Mul, SExt, Shl, Trunc, ZExt};
    let may_be_affine = |kind| matches!(kind, Kind::Widen(Mul | Shl | Trunc | SExt | ZExt | Gep(_) | Add));
    draft.rewrite_kinds(may_be_affine, |draft, id| {
        let value = draft.plan[id].result();
        let from_counter = |&operand: &VPValue| {
            !draft.plan.varies(operand) || draft.plan[draft.recipe_id(operand)].kind == Kind::Phi(Carried::Induction)
        };
        if draft.ty(value).is_bool()
            || draft.plan[value].users.is_empty()
            || !draft.plan[id].operands().iter().all(from_counter)
        {
            return None;
        }
        let affine = evolution.exact(draft, value)?;
        let start = draft.materialize(&affine.start, draft.ty(value))?;
        let step = &affine.step;
        let step = draft.materialize(step, draft.ty(value).as_int())?;
        Some(draft.phi(Carried::Induction, &[start, step]))
    });
}
