//! Leaves the edges of a loop to scalar code: the first or the last few iterations, where a test of a counter or a clamp
//! comes out otherwise than in all the rest. That is the usual way to keep `a[i - 1]` or `a[(i + 1) % n]` in bounds.
//!
//! Needs the counters and the count. Leaves such tests folded, with a limit on the count or iterations to peel.

use smallvec::SmallVec;

use super::addresses::clamp;
use super::count::iterations_while;
use crate::analysis::Graph;
use crate::ir::{Flags, IntPredicate, Op};
use crate::plan::{Kind, Origin, Plan, RecipeId, VPValue};
use crate::vectorize::draft::Draft;
use crate::vectorize::evolution::Evolution;

/// The most iterations in an edge at the end, and in one at the start, which takes a copy of the loop for each.
const LAST: i64 = 16;
const FIRST: i64 = 3;
/// A loop that is known to be shorter is all edge.
const SHORT: u64 = 32;
/// How far the users of a test are followed.
const MAX_DEPTH: u32 = 4;

/// `counter PREDICATE bound`, where the counter rises by one from a small constant.
struct Test {
    predicate: IntPredicate,
    counter: VPValue,
    start: i64,
    bound: VPValue,
}

pub(super) fn settle(draft: &mut Draft<'_>, evolution: &mut Evolution, last_iteration: Option<VPValue>) {
    let Some(last) = last_iteration else { return };
    let is_test = |id: RecipeId| test_operands(draft, id).is_some();
    let is_short = draft.plan.as_constant(last).is_some_and(|last| last < SHORT);
    if is_short || draft.is_nest() || !draft.plan.loop_recipes().any(is_test) || draft.plan.has_early_exit() {
        return;
    }
    let mut has_settled = false;
    draft.rewrite(|draft, id| {
        let settled = usual_value(draft, evolution, id, last);
        if settled.is_some() {
            has_settled = true;
            evolution.forget();
        }
        if has_settled { settled.or_else(|| refold(draft, id)) } else { None }
    });
    evolution.forget();
}

/// The comparison that a recipe is, or that decides whether it gives its first operand unchanged.
fn test_operands(draft: &Draft<'_>, id: RecipeId) -> Option<(IntPredicate, [VPValue; 2])> {
    let plan = &draft.plan;
    let (Kind::Widen(op), &[a, b]) = (plan[id].kind, plan[id].operands()) else { return None };
    let (predicate, [counter, bound]) = match op {
        Op::ICmp(predicate) if plan.varies(a) => (predicate, [a, b]),
        Op::ICmp(predicate) => (predicate.swapped(), [b, a]),
        Op::URem => (IntPredicate::Ult, [a, b]),
        Op::SRem => (IntPredicate::Slt, [a, b]),
        _ => clamp(draft, plan[id].result())?,
    };
    let ty = plan.ty(bound);
    (plan.is_invariant(bound) && ty.is_int() && ty.bits() >= 32 && is_used(plan, id, MAX_DEPTH))
        .then_some((predicate, [counter, bound]))
}

/// The test of an exit that has become a count may still have users, which have none.
fn is_used(plan: &Plan, id: RecipeId, depth: u32) -> bool {
    let mut users = plan[id].results().iter().flat_map(|&value| &plan[value].users);
    depth == 0 || !matches!(plan[id].kind, Kind::Widen(_)) || users.any(|&user| is_used(plan, user, depth - 1))
}

/// What a recipe gives between the edges.
fn usual_value(draft: &mut Draft<'_>, evolution: &mut Evolution, id: RecipeId, last: VPValue) -> Option<VPValue> {
    let (predicate, [counter, bound]) = test_operands(draft, id)?;
    let form = evolution.exact(draft, counter).filter(|form| form.step.as_constant() == Some(1))?;
    let start = form.start.as_constant().filter(|start| (-LAST..=LAST).contains(start))?;
    let test = Test { predicate, counter, start, bound };
    let op = draft.plan[id].kind.op()?;
    let is_order_clear = start >= 0 || predicate.is_signed() && op != Op::SRem || predicate.is_equality();
    let holds = match () {
        _ if !is_order_clear => return None,
        _ if is_near_end(draft, &test, last) => before_last(draft, evolution, &test)?,
        _ if op.is_division() => return None,
        _ => after_first(draft, &test)?,
    };
    let ty = draft.ty(draft.plan[id].result());
    Some(match (op, holds) {
        (Op::ICmp(_), _) | (Op::USubSat, false) => draft.constant(ty, holds.into()),
        (Op::USubSat, true) => draft.flagged(Op::Sub, ty, Flags::NUW, &[counter, bound]),
        (_, true) => counter,
        (_, false) => bound,
    })
}

/// Whether the bound is the loop's own, give or take a few. A wrong answer costs only time.
fn is_near_end(draft: &Draft<'_>, test: &Test, last: VPValue) -> bool {
    let plan = &draft.plan;
    if let (Some(bound), Some(last)) = (plan.as_int(test.bound), plan.as_int(last)) {
        return bound.abs_diff(last) <= LAST as u64;
    }
    let [own, other] = [test.bound, last].map(|value| {
        let value = root(plan, value);
        match plan[value].origin {
            Origin::LiveIn(input) => Origin::LiveIn(root(draft.context.function, input)),
            origin => origin,
        }
    });
    own == other
}

/// What a number is, but for casts and small constants.
fn root<G: Graph>(graph: &G, mut value: G::Value) -> G::Value {
    let is_small = |value: G::Value| graph.int(value).is_some_and(|number| number.unsigned_abs() <= LAST as u64);
    for _ in 0..LAST {
        value = match graph.operation(value) {
            Some((Op::ZExt | Op::SExt | Op::Trunc | Op::Freeze, &[inner])) => inner,
            Some((Op::Add | Op::Sub | Op::SMax | Op::UMax, &[inner, by])) if is_small(by) => inner,
            _ => break,
        };
    }
    value
}

/// The outcome while the counter is below the bound. The vector code stops where that changes.
fn before_last(draft: &mut Draft<'_>, evolution: &mut Evolution, test: &Test) -> Option<bool> {
    let holds = matches!(test.predicate.unsigned(), IntPredicate::Ne | IntPredicate::Ult | IntPredicate::Ule);
    let comparison = draft.compare(test.predicate, test.counter, test.bound);
    let limit = iterations_while(draft, evolution, (comparison, holds), true)?;
    draft.guards.limits.push(limit);
    Some(holds)
}

/// The outcome once the counter is above a constant bound. The iterations until then are peeled.
fn after_first(draft: &mut Draft<'_>, test: &Test) -> Option<bool> {
    use IntPredicate::*;
    let bound = draft.plan.as_int(test.bound).filter(|bound| (-LAST..=LAST).contains(bound))?;
    let predicate = test.predicate.unsigned();
    let edge = (bound - test.start + i64::from(!matches!(predicate, Ult | Uge))).max(0);
    let is_order_clear = bound >= 0 || test.predicate.is_signed() || test.predicate.is_equality();
    if edge > FIRST || !is_order_clear || edge > 0 && !draft.peel(edge as u32) {
        return None;
    }
    let bits = draft.ty(test.bound).bits();
    if bits < 64 {
        let until_wrap = draft.int((1 << (bits - 1)) - LAST);
        draft.guards.limits.push(until_wrap);
    }
    Some(matches!(predicate, Ne | Ugt | Uge))
}

/// Simplifies a recipe whose inputs may have become constants.
fn refold(draft: &mut Draft<'_>, id: RecipeId) -> Option<VPValue> {
    let plan = &mut draft.plan;
    let operands = SmallVec::<[VPValue; 5]>::from_slice(plan[id].operands());
    if plan[id].mask().is_some_and(|mask| plan.as_constant(mask) == Some(1)) {
        plan.set_inputs(id, &operands, None);
    }
    match plan[id].kind {
        Kind::Widen(op) if !op.is_division() => draft.fold(op, draft.ty(draft.plan[id].result()), &operands),
        Kind::Blend => {
            let last_open = operands[1..].chunks(2).rfind(|arm| plan.as_constant(arm[1]) != Some(0));
            let Some(&[value, mask]) = last_open else { return Some(operands[0]) };
            plan.as_constant(mask).map(|_| value)
        }
        _ => None,
    }
}
