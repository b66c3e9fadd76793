//! Tail merging: blocks that end in the same instructions, and go on to the same block, share one copy of those.
//! It needs physical registers and lowered instructions, and spares the edges within innermost loops.

use rustc_hash::FxHashMap;

use super::mir::{BlockId, Exit, Function, Inst, InstId, Isa};

/// A block with other work gives up only so many instructions or more, since it may cost a jump.
const LEAST_TAIL: usize = 2;
/// How many earlier blocks each one is compared with.
const MAX_RIVALS: usize = 8;

pub(super) fn run<I: Isa>(function: &mut Function<I>) {
    let first_new = function.blocks.len();
    let mut keepers: FxHashMap<(BlockId, Inst<I>), Vec<BlockId>> = FxHashMap::default();
    // Last first, so that the block that falls into its target keeps the code.
    for block in function.order.clone().into_iter().rev() {
        let (&Exit::Jump(target), Some(&last)) = (&function[block].exit, function[block].insts.last()) else {
            continue;
        };
        let around = function[block].around;
        if function.heat(block) > 0 && function.loops[around as usize].is_innermost && function[target].around == around
        {
            continue;
        }
        let rivals = keepers.entry((target, bare(function, last))).or_default();
        let shares = rivals.iter().rev().take(MAX_RIVALS).map(|&rival| (common_tail(function, block, rival), rival));
        match shares.max_by_key(|share| share.0) {
            Some((count, keeper)) if count >= LEAST_TAIL.min(function[block].insts.len()) => {
                let tail = tail_of(function, keeper, count);
                let kept = function[block].insts.len() - count;
                function[block].insts.truncate(kept);
                function[block].exit = Exit::Jump(tail);
                if tail != keeper {
                    rivals.retain(|&rival| rival != keeper);
                    rivals.push(tail);
                    let last = *function[keeper].insts.last().expect("it kept what it does not share");
                    keepers.entry((tail, bare(function, last))).or_default().push(keeper);
                }
            }
            _ => rivals.push(block),
        }
    }
    place_tails(function, first_new);
}

/// An instruction without the notes of earlier passes.
fn bare<I: Isa>(function: &Function<I>, id: InstId) -> Inst<I> {
    Inst { kills: 0, ..function[id] }
}

/// How many last instructions can be shared. The flags do not live into a block, and each call keeps its place in backtraces.
fn common_tail<I: Isa>(function: &Function<I>, block: BlockId, keeper: BlockId) -> usize {
    let pairs = function[block].insts.iter().rev().zip(function[keeper].insts.iter().rev());
    let is_shared = |&(&a, &b): &(&InstId, &InstId)| {
        bare(function, a) == bare(function, b) && !function[a].reads_flags() && !function[a].is_call()
    };
    if function[keeper].cold && !function[block].cold { 0 } else { pairs.take_while(is_shared).count() }
}

/// A block of just the last instructions of this one.
fn tail_of<I: Isa>(function: &mut Function<I>, block: BlockId, count: usize) -> BlockId {
    match function[block].insts.len() - count {
        0 => block,
        position => function.split_block(block, position),
    }
}

/// Puts each new block after the one that it was split from.
fn place_tails<I: Isa>(function: &mut Function<I>, first_new: usize) {
    let mut is_placed = vec![false; function.blocks.len()];
    let mut order = Vec::with_capacity(function.blocks.len());
    for &block in function.order.iter().rev() {
        let mut next = |block: &BlockId| match function[*block].exit {
            Exit::Jump(to) if to.index() >= first_new && !std::mem::replace(&mut is_placed[to.index()], true) => {
                Some(to)
            }
            _ => None,
        };
        let start = order.len();
        order.extend(std::iter::successors(Some(block), &mut next));
        order[start..].reverse();
    }
    order.reverse();
    function.order = order;
}
