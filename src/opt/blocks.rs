//! Joins each block to the one before it, where that is the only way in and the only way on.
//! It needs unreachable blocks to be empty.

use smallvec::SmallVec;

use crate::ir::{Block, Function};

/// Returns whether it joined any.
pub(super) fn merge(function: &mut Function) -> bool {
    let mut changed = false;
    let mut entries: SmallVec<[u32; 32]> = SmallVec::from_elem(0, function.block_count());
    for block in function.blocks() {
        function.successors(block).iter().for_each(|to| entries[to.index()] += 1);
    }
    for block in function.blocks() {
        while let &[next] = function.successors(block) {
            if next == block || entries[next.index()] != 1 || function.first_non_phi(next) != 0 {
                break;
            }
            changed = true;
            function[block].insts.pop();
            for value in std::mem::take(&mut function[next].insts) {
                function.append(block, value);
            }
            for successor in SmallVec::<[Block; 2]>::from_slice(function.successors(block)) {
                function.rename_predecessor(successor, next, block);
            }
        }
    }
    changed
}
