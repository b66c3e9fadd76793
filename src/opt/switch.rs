//! Lowers each switch: to [tables](super::cases) if it only tests for membership or picks constants, else to a tree of comparisons.
//!
//! Needs nothing of the function.
//! Leaves no switch.

use smallvec::SmallVec;

use super::cases;
use crate::ir::{Block, Cursor, Function, IntPredicate, Label, Op, Value};

/// The most ranges that are tested one after the other.
const CHAIN: usize = 4;

/// Consecutive case values with one target.
#[derive(Clone, Copy)]
pub(super) struct Range {
    pub first: u128,
    pub last: u128,
    pub target: Block,
}

/// Returns whether there was a switch.
pub(super) fn lower(function: &mut Function) -> bool {
    let mut changed = false;
    for block in function.blocks() {
        if let Some(last) = function.terminator(block)
            && function[last].op == Op::Switch
        {
            lower_one(function, block, last);
            changed = true;
        }
    }
    changed
}

fn lower_one(function: &mut Function, block: Block, switch: Value) {
    let tested = function.args(switch)[0];
    let default = function.targets(switch)[0];
    let ranges = ranges(function, switch);
    if ranges.len() > CHAIN && cases::tabulate(function, switch, &ranges).is_some() {
        return;
    }
    let mut targets = function.targets(switch).to_vec();
    targets.sort_unstable();
    targets.dedup();
    let first_new = function.block_count();
    let mut pending = vec![(block, &ranges[..])];
    while let Some((at, ranges)) = pending.pop() {
        let mut cursor = Cursor::new(function, at);
        match ranges {
            [] => cursor.jump(default),
            [range] => {
                let hit = test(&mut cursor, tested, range);
                cursor.branch(hit, range.target, default);
            }
            [range, rest @ ..] if ranges.len() <= CHAIN => {
                let hit = test(&mut cursor, tested, range);
                let miss = block_like(cursor.function, block);
                cursor.branch(hit, range.target, miss);
                pending.push((miss, rest));
            }
            _ => {
                let (low, high) = ranges.split_at(ranges.len() / 2);
                let below = cursor.compare_constant(IntPredicate::Ult, tested, high[0].first);
                let low_block = block_like(cursor.function, block);
                let high_block = block_like(cursor.function, block);
                cursor.branch(below, low_block, high_block);
                pending.extend([(low_block, low), (high_block, high)]);
            }
        }
    }
    let mut sources: Vec<SmallVec<[Block; 2]>> = vec![SmallVec::new(); targets.len()];
    for from in std::iter::once(block).chain((first_new..function.block_count()).map(|index| Block(index as u32))) {
        for at in function.successors(from).iter().filter_map(|to| targets.binary_search(to).ok()) {
            sources[at].push(from);
        }
    }
    for (&target, sources) in targets.iter().zip(sources) {
        for phi in function.phis(target).to_vec() {
            let Some(value) = function.remove_incoming(phi, block) else { continue };
            for &from in &sources {
                function.add_incoming(phi, value, from);
            }
        }
    }
}

/// The cases that do not lead to the default, in order.
fn ranges(function: &Function, switch: Value) -> Vec<Range> {
    let cases = &function.args(switch)[1..];
    let targets = function.targets(switch);
    let mut ranges: Vec<Range> = cases
        .iter()
        .zip(&targets[1..])
        .filter(|(_, target)| **target != targets[0])
        .filter_map(|(&case, &target)| function.as_constant(case).map(|first| Range { first, last: first, target }))
        .collect();
    ranges.sort_unstable_by_key(|range| range.first);
    ranges.dedup_by(|next, range| {
        let joins = next.target == range.target && next.first - 1 == range.last;
        if joins {
            range.last = next.last;
        }
        joins
    });
    ranges
}

pub(super) fn test(cursor: &mut Cursor<'_>, tested: Value, range: &Range) -> Value {
    if range.first == range.last {
        return cursor.compare_constant(IntPredicate::Eq, tested, range.first);
    }
    let offset = cursor.with_constant(Op::Sub, tested, range.first);
    cursor.compare_constant(IntPredicate::Ule, offset, range.last - range.first)
}

pub(super) fn block_like(function: &mut Function, original: Block) -> Block {
    let block = function.add_block(Label::Generated("switch"));
    function[block].cold = function[original].cold;
    block
}
