//! Gives a search within another loop a scalar start. Such searches often end at once, as those for a match or a
//! delimiter do, and the way into the vector code and back takes about twenty cycles.

use super::draft::Draft;
use crate::ir::{Block, Op, Value};

/// The most iterations that are peeled, and the instructions that they should come to.
const MAX_ITERATIONS: usize = 6;
const INSTRUCTIONS: usize = 48;
/// A search that is expected to take so many iterations needs no scalar start.
const LONG: f32 = 32.0;
/// How far back a condition is followed.
const MAX_DEPTH: u32 = 6;

pub(super) fn ask(draft: &mut Draft<'_>) {
    let context = draft.context;
    let Some(parent) = context.loops.parent(draft.id) else { return };
    if !draft.plan.has_early_exit() || context.stated_count(draft.id).is_some_and(|count| count >= LONG) {
        return;
    }
    let function = context.function;
    // An exit that leaves the outer loop too is taken only once.
    let is_often_taken =
        |&to: &Block| !context.loops.contains(draft.id, to) && context.loops.contains(parent, to) && !function[to].cold;
    let searches = |&block: &Block| {
        function.successors(block).iter().any(is_often_taken)
            && function.terminator(block).is_some_and(|branch| comes_from_load(draft, branch, MAX_DEPTH))
    };
    if context.loops.blocks(draft.id).iter().any(searches) {
        draft.peel((INSTRUCTIONS / context.size(draft.id)).clamp(1, MAX_ITERATIONS) as u32);
    }
}

fn comes_from_load(draft: &Draft<'_>, value: Value, depth: u32) -> bool {
    let function = draft.context.function;
    match function[value].op {
        _ if depth == 0 || !draft.context.loops.contains(draft.id, function[value].block) => false,
        Op::Load(_) => true,
        Op::Phi => false,
        _ => function.args(value).iter().any(|&arg| comes_from_load(draft, arg, depth - 1)),
    }
}
