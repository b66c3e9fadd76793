//! Takes work off a recurrence's path by regrouping sums of integers, so that what comes around is added last.

use super::Cycle;
use crate::analysis::{Linear, Step};
use crate::ir::Op;
use crate::plan::{Carried, Kind, Plan, Table, VPValue};
use crate::vectorize::draft::Draft;

/// How many additions deep a sum is read.
const MAX_DEPTH: u32 = 4;
/// More cycles than this are left as they are.
const MAX_CYCLES: usize = 16;

pub(super) fn shorten(draft: &mut Draft<'_>) {
    let plan = &draft.plan;
    let unknown = plan.phis(plan.header()).iter().filter(|&&id| plan[id].kind == Kind::Phi(Carried::Unknown));
    let mut late = plan.value_map();
    for cycle in unknown.take(MAX_CYCLES).filter_map(|&id| Cycle::new(plan, id)) {
        late.extend(cycle.dependents.keys().map(|value| (value, ())));
    }
    draft.rewrite(|draft, id| {
        let Kind::Widen(Op::Add | Op::Sub) = draft.plan[id].kind else { return None };
        let root = draft.plan[id].result();
        let mut sum = Linear::constant(0);
        let steps = read(&draft.plan, &late, root, 1, MAX_DEPTH, &mut sum);
        let awaited = sum.terms.iter().filter(|(term, _)| late.contains_key(*term)).count() as u32;
        if awaited > 1 || steps <= awaited || sum.terms.iter().any(|it| late.contains_key(it.0) && it.1.abs() > 1) {
            return None;
        }
        sum.terms.sort_by_key(|&(term, factor)| (late.contains_key(term), factor < 0));
        if let [(_, -1), (_, 1)] = sum.terms[..] {
            sum.terms.reverse();
        }
        let zero = draft.constant(draft.ty(root), 0);
        let total = sum.terms.iter().fold(zero, |total, &(term, factor)| {
            (0..factor.abs()).fold(total, |total, _| match factor > 0 {
                true if total == zero => term,
                adds => draft.binary(if adds { Op::Add } else { Op::Sub }, total, term),
            })
        });
        if awaited > 0 {
            late.insert(total, ());
        }
        Some(total)
    });
}

/// Adds a multiple of a value to a sum. Returns the most additions between something late and that value.
fn read(
    plan: &Plan,
    late: &Table<VPValue, ()>,
    value: VPValue,
    sign: i64,
    depth: u32,
    sum: &mut Linear<VPValue>,
) -> u32 {
    let is_open = depth > 0 && matches!(plan.operation(value), Some((Op::Add | Op::Sub, _)));
    let Some(step) = Step::of(plan, value).filter(|_| is_open) else {
        sum.add_term(value, sign);
        return 0;
    };
    u32::from(late.contains_key(value))
        + step
            .terms
            .iter()
            .map(|&(term, factor)| read(plan, late, term, sign * factor, depth - 1, sum))
            .fold(0, u32::max)
}
