//! Ends a segment where a test of a counter changes its outcome, so that the accesses under that test
//! need no mask. Beyond such a test often lies no memory, and a masked access there is very slow.

use smallvec::SmallVec;

use crate::ir::{IntPredicate, Op};
use crate::plan::{Kind, VPValue};
use crate::vectorize::Outcome;
use crate::vectorize::condition::Conjunction;
use crate::vectorize::draft::Draft;
use crate::vectorize::evolution::Affine;

/// `counter PREDICATE bound`, where the counter steps by one.
struct Turn {
    predicate: IntPredicate,
    counter: Affine,
    bound: VPValue,
}

pub(super) fn split(draft: &mut Draft<'_>) -> Outcome<()> {
    let masked: SmallVec<[_; 8]> =
        draft.sites.iter().filter_map(|it| Some((it.recipe, draft.plan[it.recipe].mask()?))).collect();
    for (id, mask) in masked {
        let literals = Conjunction::of(&draft.plan, mask, true).0;
        let Some(turn) = literals.iter().find_map(|literal| turn(draft, literal.0)) else { continue };
        let (&[(test, wanted)], false) = (&literals[..], draft.is_nest()) else {
            draft.plan[id].skips = true;
            continue;
        };
        let outcome = settle(draft, &turn);
        draft.traits.turn.get_or_insert(outcome);
        draft.plan.replace_uses(test, outcome);
        let enabled = if wanted { outcome } else { draft.not(outcome) };
        draft.plan.replace_uses(mask, enabled);
    }
    Ok(())
}

/// A test against a constant or the loop's own bound only singles out the ends of the loop, and is no turn.
fn turn(draft: &mut Draft<'_>, test: VPValue) -> Option<Turn> {
    let recipe = &draft.plan[draft.plan.definer(test)?];
    let (Kind::Widen(Op::ICmp(predicate)), &[left, right]) = (recipe.kind, recipe.operands()) else { return None };
    let (predicate, counter, bound) =
        if draft.plan.varies(left) { (predicate, left, right) } else { (predicate.swapped(), right, left) };
    let plan = &draft.plan;
    let is_own =
        plan.as_constant(bound).is_some() || plan[bound].users.iter().any(|&user| plan[user].block() == plan.entry);
    if predicate.is_equality()
        || !plan.is_invariant(bound)
        || is_own
        || !plan.ty(bound).is_int()
        || plan[test].users.is_empty()
    {
        return None;
    }
    let counter = draft.exact_affine(counter).filter(|it| matches!(it.step.as_constant(), Some(1 | -1)))?;
    Some(Turn { predicate, counter, bound })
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
        draft.segment_limits.push(length);
    }
    draft.compare(*predicate, first, bound)
}
