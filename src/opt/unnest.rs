//! Makes one loop of a nest whose inner loop only skips ahead for the outer one, as `continue` or a filtering iterator
//! leaves it. The inner loop would be a search that ends at once; the one loop has a count and a condition.
//!
//! Needs a tidy function and its analyses.
//! Leaves one latch where both loops had one, and the analyses stale.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Context;
use super::share::{is_same, recompute};
use crate::analysis::LoopId;
use crate::ir::{Block, Cursor, Function, Label, LoopHints, Op, Value};

/// How many operations deep the two latches are compared.
const MAX_DEPTH: u32 = 3;

/// Two loops whose latches leave for one block on the same test.
struct Nest {
    inner: Block,
    outer: Block,
    /// The inner loop's, then the outer one's.
    latches: [Block; 2],
    exit: Block,
}

pub(super) fn run(function: &mut Function, context: &Context<'_>) -> bool {
    let mut changed = false;
    for id in context.loops.all() {
        if let Some(nest) = find(function, context, id) {
            join(function, &nest);
            changed = true;
        }
    }
    changed
}

fn find(function: &Function, Context { cfg, loops, .. }: &Context<'_>, id: LoopId) -> Option<Nest> {
    let parent = loops.parent(id)?;
    let [inner, outer] = [id, parent].map(|it| loops.header(it));
    let only_leads_in = loops.entry(cfg, id)? == outer && function[outer].insts.len() == function.phis(outer).len() + 1;
    if !only_leads_in || !loops.is_innermost(id) || function[inner].hints != LoopHints::default() {
        return None;
    }
    let latches = [loops.latch(cfg, id)?, loops.latch(cfg, parent)?];
    let [first, second] = latches.map(|latch| function.successors(latch));
    let side = first.iter().position(|&to| !loops.contains(parent, to))?;
    let exit = first[side];
    let is_alike = second.get(side) == Some(&exit) && second.len() == 2 && loops.around(latches[1]) == Some(parent);
    let [a, b] = latches.map(|latch| test(function, latch));
    if !is_alike || !is_same(function, a?, b?, MAX_DEPTH) || function[outer].hints != LoopHints::default() {
        return None;
    }
    // Each inner phi must go on from an outer one that nothing else looks at, so that the two can be one.
    let uses =
        |value: Value| function.instructions().flat_map(|it| function.args(it)).filter(|&&it| it == value).count();
    let is_private = |start: Value| function.phis(outer).contains(&start) && uses(start) == 1;
    let goes_on = |&phi: &Value| function.incoming(phi, outer).is_some_and(is_private);
    function.phis(inner).iter().all(goes_on).then_some(Nest { inner, outer, latches, exit })
}

fn test(function: &Function, latch: Block) -> Option<Value> {
    function.made_by(function.terminator(latch)?, Op::Branch).map(|[condition]| condition)
}

/// The value that comes to `latch` from whichever of `sources` leads there.
fn either_of(function: &mut Function, values: [Value; 2], sources: [Block; 2], latch: Block) -> Value {
    if !is_same(function, values[0], values[1], MAX_DEPTH) {
        let ty = function.ty(values[0]);
        return Cursor::new(function, latch).phi(ty, &[(values[0], sources[0]), (values[1], sources[1])]);
    }
    let mut written = SmallVec::new();
    let common = recompute(function, &values, &mut written);
    for value in written {
        function.place(latch, value);
    }
    common
}

fn join(function: &mut Function, &Nest { inner, outer, latches, exit }: &Nest) {
    let latch = function.add_block(Label::Generated("latch"));
    let mut met: FxHashMap<[Value; 2], Value> = FxHashMap::default();
    let mut meet = |function: &mut Function, values: [Option<Value>; 2]| {
        let values = values.map(|it| it.expect("a phi has an operand for each way in"));
        *met.entry(values).or_insert_with(|| either_of(function, values, latches, latch))
    };
    for phi in SmallVec::<[Value; 8]>::from_slice(function.phis(outer)) {
        let twin = function.phis(inner).iter().copied().find(|&it| function.incoming(it, outer) == Some(phi));
        let skipping = twin.map_or(Some(phi), |twin| function.remove_incoming(twin, latches[0]));
        let working = function.remove_incoming(phi, latches[1]);
        let next = meet(function, [skipping, working]);
        function.add_incoming(phi, next, latch);
    }
    for phi in SmallVec::<[Value; 8]>::from_slice(function.phis(exit)) {
        let values = latches.map(|from| function.remove_incoming(phi, from));
        let last = meet(function, values);
        function.add_incoming(phi, last, latch);
    }
    let tests = latches.map(|from| test(function, from));
    let condition = meet(function, tests);
    let [then, otherwise] = if function.successors(latches[0])[0] == exit { [exit, outer] } else { [outer, exit] };
    Cursor::new(function, latch).branch(condition, then, otherwise);
    for from in latches {
        Cursor::new(function, from).jump(latch);
    }
}
