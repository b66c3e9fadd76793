//! Replaces each exit test whose outcome is known before the loop with a number of iterations (its exit count).
//!
//! Needs the counters. Leaves only the early exits, with limits for the others and checks that no counter wraps.

use smallvec::SmallVec;

use crate::analysis::Reading;
use crate::ir::{IntPredicate, Op};
use crate::plan::{Bounds, RecipeId, Shape, VPValue};
use crate::vectorize::condition::{Conjunction, Literal};
use crate::vectorize::draft::Draft;
use crate::vectorize::evolution::Evolution;
use crate::vectorize::report::{Outcome, Refusal};

/// The largest step of two counters that meet.
const MAX_STEP: i64 = 1 << 20;
const STEPS_EVENLY: &str = "the counter meets its bound without wrapping";

/// Returns the number of the iteration in which the latch leaves the loop, if that is known.
pub(super) fn count(
    draft: &mut Draft<'_>,
    evolution: &mut Evolution,
    latch_exit: Option<RecipeId>,
) -> Outcome<Option<VPValue>> {
    let mut last_iteration = None;
    let is_exit = |&id: &RecipeId| draft.plan[id].kind.is_exit();
    let mut left = draft.plan.loop_recipes().filter(is_exit).count();
    let mut is_first = true;
    draft.rewrite(|draft, id| {
        if !draft.plan[id].kind.is_exit() {
            return None;
        }
        let mut staying = Conjunction::of(&draft.plan, draft.plan[id].operands()[0], false);
        let before = staying.0.len();
        let mut counts = SmallVec::<[VPValue; 2]>::new();
        staying.0.retain(|&mut literal| {
            let count = iterations_while(draft, evolution, literal, !std::mem::take(&mut is_first));
            counts.extend(count);
            count.is_none()
        });
        let count = counts.into_iter().reduce(|a, b| draft.binary(Op::UMin, a, b));
        if latch_exit == Some(id) {
            last_iteration = count;
        } else {
            draft.guards.limits.extend(count);
        }
        if staying.0.len() < before {
            match draft.mask_of(&staying) {
                Some(staying) => {
                    let leaving = draft.not(staying);
                    draft.plan.set_inputs(id, &[leaving], None);
                }
                None => {
                    draft.plan.erase(id);
                    left -= 1;
                }
            }
        }
        None
    });
    // Without a count, only the scalar loop leaves.
    while let (Some(&live_out), None) = (draft.plan.recipes_of(draft.plan.exit).last(), last_iteration) {
        draft.plan.erase(live_out);
    }
    if left > 0 && draft.is_nest() {
        return Err(Refusal::new("it has both an inner loop and an early exit"));
    }
    Ok(last_iteration)
}

/// The number of iterations in which a literal holds before it first fails. If an earlier test may
/// end the loop first, the operands may be poison.
pub(super) fn iterations_while(
    draft: &mut Draft<'_>,
    evolution: &mut Evolution,
    (mask, wanted): Literal,
    may_be_poison: bool,
) -> Option<VPValue> {
    let settle = |draft: &mut Draft<'_>, value| if may_be_poison { draft.unary(Op::Freeze, value) } else { value };
    if draft.plan.is_invariant(mask) {
        let mask = settle(draft, mask);
        let forever = draft.int(-2);
        let never = draft.int(0);
        return Some(if wanted { draft.select(mask, forever, never) } else { draft.select(mask, never, forever) });
    }
    let (Op::ICmp(predicate), &[left, right]) = draft.plan.operation(mask)? else { return None };
    let predicate = if wanted { predicate } else { predicate.inverted() };
    let [left_form, right_form] = [left, right].map(|it| {
        evolution.affine(draft, it, Reading::Wrapping).filter(|it| draft.is_known_before(it, Shape::Invariant))
    });
    let left_form = left_form?;
    let right_form = right_form?;
    // The bound may come towards the counter, if it is the one that falls.
    let is_swapped = left_form.is_fixed() || left_form.step.constant < 0 && !right_form.is_fixed();
    let (predicate, counter, (bound, bound_form)) = match is_swapped {
        true => (predicate.swapped(), right_form, (left, left_form)),
        false => (predicate, left_form, (right, right_form)),
    };
    let ty = draft.ty(bound).as_int();
    let approach = bound_form.step.as_constant()?;
    let closing = counter.clone().plus(&bound_form, -1);
    let meets = counter.step.as_constant().is_some_and(|step| (1..=MAX_STEP).contains(&step))
        && (-MAX_STEP..0).contains(&approach);
    if counter.is_fixed() || approach != 0 && !(meets && ty.bits() >= 32) {
        return None;
    }
    let bound = if draft.plan.is_invariant(bound) && draft.ty(bound) == ty {
        Some(bound)
    } else {
        draft.materialize(&bound_form.start, ty)
    };
    let [start, step] = [&counter.start, &closing.step].map(|sum| draft.materialize(sum, ty));
    let [start, step, bound] = [start?, step?, bound?].map(|value| settle(draft, value));
    let count = match predicate {
        IntPredicate::Eq => None,
        IntPredicate::Ne => until_equal(draft, start, step, bound),
        _ => until_past(draft, predicate, start, step, bound),
    }?;
    if approach != 0 && predicate != IntPredicate::Ne {
        let lowest = draft.constant(ty, if predicate.is_signed() { ty.sign_bit() as u64 } else { 0 });
        let room = draft.binary(Op::Sub, start, lowest);
        let is_strict = predicate.unsigned() == IntPredicate::Ult;
        let wraps = draft.compare_constant(IntPredicate::Ult, room, -approach - i64::from(is_strict));
        draft.bail_if(wraps, STEPS_EVENLY);
    }
    evolution.assume(draft, &closing);
    Some(draft.resize(Op::ZExt, count, 64))
}

fn until_equal(draft: &mut Draft<'_>, start: VPValue, step: VPValue, bound: VPValue) -> Option<VPValue> {
    let step = draft.plan.as_int(step).filter(|&step| step != 0)?;
    let distance = if step > 0 { draft.binary(Op::Sub, bound, start) } else { draft.binary(Op::Sub, start, bound) };
    if step.unsigned_abs() > 1 {
        let rest = draft.with_constant(Op::URem, distance, step.wrapping_abs());
        let misses = draft.compare_constant(IntPredicate::Ne, rest, 0);
        draft.bail_if(misses, STEPS_EVENLY);
    }
    Some(draft.with_constant(Op::UDiv, distance, step.wrapping_abs()))
}

/// The iterations in which `start + step * i` stays on its side of `bound`.
fn until_past(
    draft: &mut Draft<'_>,
    stay: IntPredicate,
    start: VPValue,
    step: VPValue,
    bound: VPValue,
) -> Option<VPValue> {
    let ty = draft.ty(start);
    let signed = stay.is_signed();
    let rises = matches!(stay.unsigned(), IntPredicate::Ult | IntPredicate::Ule);
    let inclusive = matches!(stay.unsigned(), IntPredicate::Ule | IntPredicate::Uge);
    let mut stride = if rises { step } else { draft.negate(step) };
    if draft.plan.as_int(stride).is_some_and(|stride| stride <= 0) {
        return None;
    }
    let one = draft.constant(ty, 1);
    let goes_back = draft.compare(IntPredicate::Slt, stride, one);
    draft.bail_if(goes_back, "the counter moves towards its bound");
    stride = draft.binary(Op::UMax, stride, one);

    // The counter may pass the bound by this much, and must not wrap in doing so.
    let overshoot = if inclusive { stride } else { draft.binary(Op::Sub, stride, one) };
    let lowest = if signed { ty.sign_bit() as u64 } else { 0 };
    let edge = draft.constant(ty, if rises { !lowest } else { lowest });
    let room = if rises { draft.binary(Op::Sub, edge, bound) } else { draft.binary(Op::Sub, bound, edge) };
    let may_wrap = draft.compare(IntPredicate::Ult, room, overshoot);
    // Beside a bound near the edge, it depends on where the counter lands.
    let is_tight = !inclusive && draft.plan.as_constant(may_wrap) == Some(1);
    if !is_tight && draft.plan.as_constant(overshoot) != Some(0) {
        draft.bail_if(may_wrap, STEPS_EVENLY);
    }
    let bound = draft.with_constant(if rises { Op::Add } else { Op::Sub }, bound, inclusive.into());
    let (low, high) = if rises { (start, bound) } else { (bound, start) };
    let high = draft.binary(if signed { Op::SMax } else { Op::UMax }, high, low);
    let distance = draft.binary(Op::Sub, high, low);
    let slack = draft.binary(Op::Sub, stride, one);
    let rounded = draft.binary(Op::Add, distance, slack);
    let count = draft.binary(Op::UDiv, rounded, stride);
    if is_tight {
        let covered = draft.binary(Op::Mul, count, stride);
        let excess = draft.binary(Op::Sub, covered, distance);
        let lands_beyond = draft.compare(IntPredicate::Ugt, excess, room);
        let overflows = draft.compare(IntPredicate::Ult, rounded, distance);
        let wraps = draft.binary(Op::Or, lands_beyond, overflows);
        draft.bail_if(wraps, STEPS_EVENLY);
    }
    Some(count)
}

/// Sets the plan's bounds from all the limits that the transforms have found.
pub(super) fn set_bounds(draft: &mut Draft<'_>, last_iteration: Option<VPValue>) {
    let trip_count = last_iteration.map(|last| draft.with_constant(Op::Add, last, 1));
    let limits = std::mem::take(&mut draft.guards.limits);
    let count = trip_count.into_iter().chain(limits).reduce(|a, b| draft.binary(Op::UMin, a, b));
    let origin = draft.plan.bounds.origin;
    let count = count.unwrap_or_else(|| draft.int(i64::MAX));
    let mut end = count;
    if !draft.guards.segment_limits.is_empty() {
        let left = draft.binary(Op::Sub, count, origin);
        let limits = std::mem::take(&mut draft.guards.segment_limits);
        let length = limits.into_iter().fold(left, |length, limit| draft.binary(Op::UMin, length, limit));
        end = draft.binary(Op::Add, origin, length);
    }
    draft.plan.bounds = Bounds { origin, end, count, trip_count };
}
