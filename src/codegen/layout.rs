//! Settles the order of the blocks in memory. It needs the final instructions, and leaves the blocks ready to encode.
//!
//! Empty blocks vanish, cold ones go last, and a loop's closing moves go before its head, so that
//! each iteration takes one jump.

use smallvec::SmallVec;

use super::mir::{BlockId, Exit, Function, Isa};
use crate::ir::Marks;

/// The most instructions that a block may have, to be copied in place of a jump to it.
const SHORT_ENDING: usize = 4;

pub(super) fn run<I: Isa>(function: &mut Function<I>) {
    skip_empty_blocks(function);
    let mut order = std::mem::take(&mut function.order);
    let mut line = Vec::with_capacity(order.len());
    let mut aside = Vec::new();
    let mut cold = Vec::new();
    for (rank, &block) in order.iter().enumerate() {
        if function[block].cold && rank != 0 { cold.push(block) } else { line.push(block) }
    }
    let closing = &mut SmallVec::<[_; 64]>::from_elem(None, function.blocks.len())[..];
    let placed = &mut Marks::from_elem(false, function.blocks.len())[..];
    for (position, &block) in line.iter().enumerate() {
        placed[block.index()] = true;
        let Exit::Jump(target) = function[block].exit else { continue };
        let next = line[position + 1..].first().filter(|&&next| next != target);
        let skipped = position.checked_sub(1).is_some_and(|before| {
            let targets = function[line[before]].exit.targets();
            targets.contains(&block) && next.is_some_and(|next| targets.contains(next))
        });
        if skipped && placed[target.index()] && target != block && closing[target.index()].is_none() {
            closing[target.index()] = Some(block);
            placed[block.index()] = false;
        } else if skipped && function[block].on_edge {
            aside.push(block);
            placed[block.index()] = false;
        }
    }
    let line = line.into_iter().filter(|block| placed[block.index()]);
    order.clear();
    order.extend(line.flat_map(|block| closing[block.index()].into_iter().chain([block])));
    order.append(&mut aside);
    order.append(&mut cold);
    function.order = order;
    copy_short_endings(function);
}

fn skip_empty_blocks<I: Isa>(function: &mut Function<I>) {
    let mut destinations: Vec<BlockId> = (0..function.blocks.len() as u32).map(BlockId).collect();
    let is_empty = |block: BlockId| function[block].insts.iter().all(|&id| I::is_pseudo(function[id].op));
    for &block in function.order[1..].iter().rev() {
        if let Exit::Jump(target) = function[block].exit
            && is_empty(block)
        {
            destinations[block.index()] = resolve(&mut destinations, target);
        }
    }
    function.order.retain(|&block| destinations[block.index()] == block);
    for block in &function.order {
        let exit = &mut function.blocks[block.index()].exit;
        for target in exit.targets_mut() {
            *target = resolve(&mut destinations, *target);
        }
        if let Exit::Branch(_, [yes, no]) = *exit
            && yes == no
        {
            *exit = Exit::Jump(yes);
        }
    }
}

/// Follows a chain of empty blocks to its end, and shortens it.
fn resolve(destinations: &mut [BlockId], mut block: BlockId) -> BlockId {
    while destinations[block.index()] != block {
        destinations[block.index()] = destinations[destinations[block.index()].index()];
        block = destinations[block.index()];
    }
    block
}

/// Puts a copy in the place of each jump to a short block that returns, or that closes an innermost loop.
fn copy_short_endings<I: Isa>(function: &mut Function<I>) {
    let ranks = function.ranks();
    let reached = &mut Marks::from_elem(false, function.blocks.len())[..];
    reached[function.order[0].index()] = true;
    for rank in 0..function.order.len() {
        let block = function.order[rank];
        if let Exit::Jump(target) = function[block].exit
            && function.order.get(rank + 1) != Some(&target)
            && function[target].insts.len() <= SHORT_ENDING
            && (function[target].exit == Exit::None || closes_loop(function, &ranks, target, block))
        {
            let ending = function[target].insts.clone();
            function[block].insts.extend(ending);
            function[block].exit = function[target].exit.clone();
        }
        for target in function[block].exit.targets() {
            reached[target.index()] = true;
        }
    }
    function.order.retain(|block| reached[block.index()]);
}

/// Whether `latch` branches back to the head of the innermost loop that holds both it and `from`.
fn closes_loop<I: Isa>(function: &Function<I>, ranks: &[u32], latch: BlockId, from: BlockId) -> bool {
    let Exit::Branch(_, targets) = function[latch].exit else { return false };
    let around = function[latch].around;
    let goes_back = targets.iter().any(|target| ranks[target.index()] < ranks[latch.index()]);
    goes_back && function[from].around == around && function.loops[around as usize].is_innermost
}
