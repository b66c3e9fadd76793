//! Index-set splitting: ends a segment at a *turn*, where a test of a counter changes its outcome, so that the accesses
//! under that test need no mask. Beyond such a test often lies no memory, and a masked access there is very slow.
//!
//! Needs the counters and the sites. Leaves such tests fixed for each segment, and the loop unswitched on the first.

use smallvec::SmallVec;

use crate::ir::{IntPredicate, Op};
use crate::plan::{Kind, Plan, Skip, VPValue};
use crate::vectorize::condition::Conjunction;
use crate::vectorize::draft::Draft;
use crate::vectorize::evolution::Evolution;
use crate::vectorize::site::Sites;
use crate::vectorize::sums::Affine;

/// A test that changes within so many iterations of an end of the loop only singles out that end, and is no turn.
const EDGE: u64 = 16;

/// `counter PREDICATE bound`, where the counter steps by one.
struct Turn {
    predicate: IntPredicate,
    counter: Affine,
    bound: VPValue,
}

pub(super) fn split(
    draft: &mut Draft<'_>,
    evolution: &mut Evolution,
    sites: &Sites<'_>,
    last_iteration: Option<VPValue>,
) {
    let masked: SmallVec<[_; 8]> =
        sites.iter().filter_map(|it| Some((it.recipe, draft.plan[it.recipe].mask()?))).collect();
    for (id, mask) in masked {
        let literals = Conjunction::of(&draft.plan, mask, true).0;
        let Some(turn) = literals.iter().find_map(|literal| turn(draft, evolution, literal.0, last_iteration)) else {
            continue;
        };
        let (&[(test, wanted)], false) = (&literals[..], draft.is_nest()) else {
            draft.plan[id].skip = Skip::Always;
            continue;
        };
        let outcome = settle(draft, &turn);
        draft.plan.unswitched.get_or_insert(outcome);
        draft.plan.replace_uses(test, outcome);
        let enabled = if wanted { outcome } else { draft.not(outcome) };
        draft.plan.replace_uses(mask, enabled);
    }
}

fn turn(
    draft: &mut Draft<'_>,
    evolution: &mut Evolution,
    test: VPValue,
    last_iteration: Option<VPValue>,
) -> Option<Turn> {
    let recipe = &draft.plan[draft.plan.definer(test)?];
    let (Kind::Widen(Op::ICmp(predicate)), &[left, right]) = (recipe.kind, recipe.operands()) else { return None };
    let (predicate, counter, bound) =
        if draft.plan.varies(left) { (predicate, left, right) } else { (predicate.swapped(), right, left) };
    let plan = &draft.plan;
    if predicate.is_equality() || !plan.is_invariant(bound) || !plan.ty(bound).is_int() || plan[test].users.is_empty() {
        return None;
    }
    let counter = evolution.exact(draft, counter).filter(|it| matches!(it.step.as_constant(), Some(1 | -1)))?;
    let turn = Turn { predicate, counter, bound };
    (!is_at_edge(&draft.plan, &turn, last_iteration)).then_some(turn)
}

fn is_at_edge(plan: &Plan, Turn { counter, bound, .. }: &Turn, last_iteration: Option<VPValue>) -> bool {
    let Some(constant) = plan.as_int(*bound) else {
        // The loop's own bound goes into its count.
        return plan[*bound].users.iter().any(|&user| plan[user].block() == plan.entry);
    };
    // A counter with an unknown start is taken to begin or end near zero.
    let iteration = constant.wrapping_sub(counter.start.constant).wrapping_mul(counter.step.constant);
    let last = last_iteration.and_then(|last| plan.as_int(last));
    [0].into_iter().chain(last).any(|end| iteration.abs_diff(end) <= EDGE)
}

/// The outcome of the test throughout a segment.
fn settle(draft: &mut Draft<'_>, Turn { predicate, counter, bound }: &Turn) -> VPValue {
    let ty = draft.ty(*bound);
    let step = counter.step.constant;
    let mut first = counter.start.clone();
    first.add_term(draft.plan.bounds.origin, step);
    let first = draft.integer(&first);
    let first = draft.resize(Op::ZExt, first, ty.bits());
    let [first, bound] = [first, *bound].map(|value| draft.unary(Op::Freeze, value));
    // The outcome may change between each of these and the number below it.
    let is_inclusive = matches!(predicate.unsigned(), IntPredicate::Ule | IntPredicate::Ugt);
    let lowest = draft.constant(ty, if predicate.is_signed() { ty.sign_bit() as u64 } else { 0 });
    for edge in [draft.with_constant(Op::Add, bound, is_inclusive.into()), lowest] {
        let below = draft.with_constant(Op::Sub, edge, 1);
        let steps = if step > 0 { draft.binary(Op::Sub, below, first) } else { draft.binary(Op::Sub, first, edge) };
        let steps = draft.resize(Op::ZExt, steps, 64);
        let length = draft.with_constant(Op::UAddSat, steps, 1);
        draft.guards.segment_limits.push(length);
    }
    draft.compare(*predicate, first, bound)
}
