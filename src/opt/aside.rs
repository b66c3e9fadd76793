//! Moves out of line the calls that a loop makes only now and then.
//!
//! Needs to know the loop around each block.
//! Leaves each block of a loop that makes a call, and that a branch can skip, marked as cold.

use crate::analysis::Loops;
use crate::ir::{Function, Op};

/// Returns whether it marked a block.
pub(super) fn run(function: &mut Function, loops: &Loops) -> bool {
    if function.calls.is_empty() {
        return false;
    }
    let mut changed = false;
    for block in function.blocks().filter(|&block| loops.around(block).is_some()) {
        let &[a, b] = function.successors(block) else { continue };
        for (arm, join) in [(a, b), (b, a)] {
            let is_skipped = function.successors(arm) == [join] && !function[join].cold;
            let stays = loops.around(join) == loops.around(block) && loops.around(arm) == loops.around(block);
            if is_skipped && stays && function[arm].insts.iter().any(|&it| matches!(function[it].op, Op::Call(_))) {
                function[arm].cold = true;
                changed = true;
            }
        }
    }
    changed
}
