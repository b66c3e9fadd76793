//! Moves out of line the calls that a loop makes only now and then.

use crate::analysis::Loops;
use crate::ir::{Function, Op};

/// Marks as cold each block of a loop that makes a call and that a branch can skip.
pub(super) fn run(function: &mut Function, loops: &Loops) {
    if function.calls.is_empty() {
        return;
    }
    for block in function.blocks().filter(|&block| loops.around(block).is_some()) {
        let &[a, b] = function.successors(block) else { continue };
        for (arm, join) in [(a, b), (b, a)] {
            let is_skipped = function.successors(arm) == [join] && !function[join].cold;
            let stays = loops.around(join) == loops.around(block) && loops.around(arm) == loops.around(block);
            function[arm].cold |= is_skipped
                && stays
                && function[arm].insts.iter().any(|&value| matches!(function[value].op, Op::Call(_)));
        }
    }
}
