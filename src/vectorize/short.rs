//! Inner loops that the data may end at once, as they do a search for a delimiter or the copy of a match.
//!
//! The way into vector code and back takes about twenty cycles. So such a loop starts as scalar code, and its vector
//! code is cold: the registers and the straight path go to the loop around it.

use super::choose::Choice;
use super::context::Context;
use super::draft::Draft;
use super::report::{Outcome, Refusal};
use crate::analysis::LoopId;
use crate::ir::{Block, Op, Value};
use crate::plan::{Origin, VPValue};

/// The most iterations that are peeled, and the instructions that they should come to.
const MAX_ITERATIONS: usize = 6;
const INSTRUCTIONS: usize = 48;
/// A search that is expected to take so many iterations needs no scalar start.
const LONG: f32 = 32.0;
/// An outer loop with more instructions of its own needs the registers that vector code would take.
const BUSY: usize = 40;
/// The count from which a counted loop within such a one is worth the detour.
const WORTH_A_DETOUR: u32 = 16;
/// How far back a condition is followed.
const MAX_DEPTH: u32 = 6;

/// Has the first iterations peeled if the planned loop may end at once. It refuses where even vector code that never
/// runs would slow the loop around it.
pub(super) fn start_search(draft: &mut Draft<'_>) -> Outcome<()> {
    let Draft { context, id, .. } = *draft;
    if !draft.plan.has_early_exit() || !may_end_at_once(context, id) {
        return Ok(());
    }
    if is_in_busy_cycle(context, id) || context.is_minor(id) {
        let refusal = Refusal::new("it is a search within a busy loop, and may end at once");
        return Err(refusal.advise("state its expected count, if that is 32 or more"));
    }
    draft.peel((INSTRUCTIONS / context.size(id)).clamp(1, MAX_ITERATIONS) as u32);
    Ok(())
}

/// Marks the vector code as rare, if it is.
pub(super) fn stand_aside(draft: &Draft<'_>, choice: &mut Choice) {
    let Draft { context, id, .. } = *draft;
    if draft.plan.has_early_exit() {
        choice.is_rare = may_end_at_once(context, id);
    } else if is_in_busy_cycle(context, id)
        && context.stated_count(id).is_none()
        && is_read(draft, context.loops.parent(id), draft.plan.bounds.count, 2 * MAX_DEPTH)
    {
        choice.is_rare = true;
        choice.break_even = choice.break_even.max(WORTH_A_DETOUR);
    }
}

fn is_in_busy_cycle(context: &Context<'_>, id: LoopId) -> bool {
    context.loops.parent(id).map_or(context.is_irreducible, |parent| context.size(parent) - context.size(id) > BUSY)
}

/// Whether a value from before the planned loop comes from data that `parent` reads.
fn is_read(draft: &Draft<'_>, parent: Option<LoopId>, value: VPValue, depth: u32) -> bool {
    match draft.plan[value].origin {
        Origin::LiveIn(input) => comes_from_data(draft.context, parent, input, MAX_DEPTH),
        Origin::Recipe(id) => depth > 0 && draft.plan[id].inputs().any(|it| is_read(draft, parent, it, depth - 1)),
        Origin::Constant(_) | Origin::Poison => false,
    }
}

fn may_end_at_once(context: &Context<'_>, id: LoopId) -> bool {
    let Some(parent) = context.loops.parent(id) else { return false };
    let function = context.function;
    // An exit that leaves the outer loop too is taken only once.
    let is_often_taken =
        |&to: &Block| !context.loops.contains(id, to) && context.loops.contains(parent, to) && !function[to].cold;
    let searches = |&block: &Block| {
        function.successors(block).iter().any(is_often_taken)
            && function.terminator(block).is_some_and(|branch| comes_from_data(context, Some(id), branch, MAX_DEPTH))
    };
    context.loops.blocks(id).iter().any(searches) && context.stated_count(id).is_none_or(|count| count < LONG)
}

/// Whether a value comes from what a loop reads, or else the whole function.
fn comes_from_data(context: &Context<'_>, id: Option<LoopId>, value: Value, depth: u32) -> bool {
    let function = context.function;
    match function[value].op {
        _ if depth == 0 || id.is_some_and(|id| !context.loops.contains(id, function[value].block)) => false,
        Op::Load(_) => true,
        // Where paths meet, a branch has had a say.
        Op::Phi => id.is_none_or(|id| function[value].block != context.loops.header(id)),
        _ => function.args(value).iter().any(|&arg| comes_from_data(context, id, arg, depth - 1)),
    }
}
