//! Loop-closed SSA (LCSSA): routes the values that leave a loop through phis in its exit blocks, so that a copy of
//! the loop can reach those blocks too.
//!
//! Needs analyses that are true.
//! Leaves the blocks and edges as they were, so the analyses stay true.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::analysis::{LoopId, Loops};
use crate::ir::{Block, Cfg, Cursor, Function, Op, Value};

/// An operand that is defined in a loop and used outside it.
struct Escape {
    user: Value,
    index: usize,
    /// Where it is used: for a phi, at the end of the block that it comes from.
    at: Block,
    home: LoopId,
}

/// Returns whether each loop is closed. One stays open if a value is used where several exits meet,
/// or leaves it from a nested loop.
pub(crate) fn close_loops(function: &mut Function, cfg: &Cfg, loops: &Loops) -> SmallVec<[bool; 8]> {
    let mut closed = SmallVec::from_elem(true, loops.all().len());
    let mut phis: FxHashMap<(Value, Block), Value> = FxHashMap::default();
    let mut escapes: SmallVec<[Escape; 8]> = SmallVec::new();
    for &block in cfg.order() {
        for &user in &function[block].insts {
            for (index, &value) in function.args(user).iter().enumerate() {
                let at = if function[user].op == Op::Phi { function.targets(user)[index] } else { block };
                if let Some(home) = loops.around(function[value].block)
                    && !loops.contains(home, at)
                {
                    escapes.push(Escape { user, index, at, home });
                }
            }
        }
    }
    for Escape { user, index, at, home } in escapes {
        let value = function.args(user)[index];
        let exit = dominating_exit(function, cfg, loops, home, at);
        if let Some(exit) = exit {
            function.args_mut(user)[index] = *phis.entry((value, exit)).or_insert_with(|| {
                let incoming: SmallVec<[_; 2]> = cfg.predecessors(exit).iter().map(|&from| (value, from)).collect();
                let ty = function.ty(value);
                Cursor::new(function, exit).phi(ty, &incoming)
            });
        }
        let first_open = if exit.is_some() { loops.parent(home) } else { Some(home) };
        let around = std::iter::successors(first_open, |&id| loops.parent(id));
        for id in around.take_while(|&id| !loops.contains(id, at)) {
            closed[id.index()] = false;
        }
    }
    closed
}

/// The block that only the loop leads to, and that every path from it to `at` passes.
fn dominating_exit(function: &Function, cfg: &Cfg, loops: &Loops, id: LoopId, at: Block) -> Option<Block> {
    let mut targets = loops.blocks(id).iter().flat_map(|&block| function.successors(block)).copied();
    targets.find(|&exit| {
        !loops.contains(id, exit)
            && cfg.dominates(exit, at)
            && cfg.predecessors(exit).iter().all(|&from| loops.contains(id, from))
    })
}
