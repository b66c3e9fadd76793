//! Simplifies the control-flow graph: removes blocks that are only a step on the way.
//!
//! Needs nothing of the function.
//! Leaves those blocks empty and unreachable, and the analyses stale if there was one.

use smallvec::{SmallVec, smallvec};

use crate::analysis::Loops;
use crate::ir::{Block, Cfg, Flags, Function, Op, Type, Value};

const MAX_WAYS_IN: usize = 8;

/// Leads past each block that only jumps, unless to a loop's header. Returns whether there was one.
/// The analyses may still show edges that have been removed.
pub(super) fn skip_empty(function: &mut Function, cfg: &Cfg, loops: &Loops) -> bool {
    let mut changed = false;
    for &block in cfg.order()[1..].iter().rev() {
        let &[next] = function.successors(block) else { continue };
        if function[block].insts.len() != 1 {
            continue;
        }
        let sources =
            cfg.predecessors(block).iter().copied().filter(|&from| function.successors(from).contains(&block));
        let sources: SmallVec<[Block; 4]> = sources.collect();
        let is_plain = |&from: &Block| cfg.rank(from) < cfg.rank(block) && !function.successors(from).contains(&next);
        if loops.around(next).is_some_and(|id| loops.header(id) == next)
            || cfg.rank(next) <= cfg.rank(block)
            || sources.len().max(cfg.predecessors(next).len()) > MAX_WAYS_IN
            || function[block].cold
            || !sources.iter().all(is_plain)
        {
            continue;
        }
        for phi in SmallVec::<[Value; 8]>::from_slice(function.phis(next)) {
            if let Some(value) = function.remove_incoming(phi, block) {
                for &from in &sources {
                    function.add_incoming(phi, value, from);
                }
            }
        }
        for &from in &sources {
            function.redirect(from, block, next);
        }
        function[block].insts.clear();
        changed = true;
    }
    changed
}

/// Joins each block to the one before it, where that is the only way in and the only way on.
/// Returns whether it joined any. What the entry does not reach may then lead to an empty block, until it is removed.
pub(super) fn merge(function: &mut Function) -> bool {
    let mut changed = false;
    let mut entries: SmallVec<[u32; 32]> = SmallVec::from_elem(0, function.block_count());
    let mut reached: SmallVec<[Block; 32]> = smallvec![Block::ENTRY];
    let mut visited = 0;
    while let Some(&block) = reached.get(visited) {
        visited += 1;
        for &to in function.successors(block) {
            entries[to.index()] += 1;
            if entries[to.index()] == 1 {
                reached.push(to);
            }
        }
    }
    for &block in &reached {
        while let Some(jump) = function.terminator(block)
            && function[jump].op == Op::Jump
        {
            let next = function.targets(jump)[0];
            if next == block || entries[next.index()] != 1 {
                break;
            }
            join(function, block, next);
            changed = true;
        }
    }
    changed
}

/// Puts all of `next`, which only `block` leads to, in the place of the jump there.
pub(super) fn join(function: &mut Function, block: Block, next: Block) {
    function[block].insts.pop();
    for value in std::mem::take(&mut function[next].insts) {
        if function[value].op == Op::Phi {
            // Only a block that is never reached can lack the operand.
            let only = function.incoming(value, block).unwrap_or_else(|| function.poison(function.ty(value)));
            let always = function.constant(Type::I1, 1);
            function.redefine(value, Op::Select, Flags::NONE, &[always, only, only]);
        }
        function.append(block, value);
    }
    for successor in SmallVec::<[Block; 2]>::from_slice(function.successors(block)) {
        function.rename_predecessor(successor, next, block);
    }
}
