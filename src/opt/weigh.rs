//! Tells program logic from kernels. A kernel's time goes into a few loops, so their code may grow freely. In a parser or
//! a compressor it spreads over many branches and short loops, where more code only costs cache and registers.
//!
//! Needs a tidy function and its analyses.
//! Leaves its verdicts in the function's attributes and the loops' hints.

use super::Context;
use crate::analysis::{LoopId, Loops};
use crate::ir::{Block, Function, LoopHints, Op, Value};

/// From so many decisions on, a function is intricate.
const MANY_DECISIONS: usize = 6;
/// The branches of an innermost loop count only if it has so many, as a state machine does.
const MANY_ARMS: usize = 8;
/// Among so many innermost loops, none stands out. In an intricate function, two are enough.
const MANY_LOOPS: usize = 4;
/// How far back a bound is followed.
const MAX_DEPTH: u32 = 6;

/// Returns whether the function is intricate.
pub(super) fn function(function: &mut Function, Context { cfg, loops, .. }: &Context<'_>) -> bool {
    if cfg.order().len() <= MANY_DECISIONS {
        return false;
    }
    let is_fork =
        |block: Block| matches!(*function.successors(block), [a, b] if !function[a].cold && !function[b].cold);
    let forks = |blocks: &[Block]| blocks.iter().filter(|&&block| is_fork(block)).count();
    let within = |id: LoopId| Some(forks(loops.blocks(id))).filter(|&arms| arms < MANY_ARMS).unwrap_or(1);
    // Each loop has a guard and a latch, which decide nothing.
    let of_loops: usize = loops.all().map(|id| 1 + if loops.is_innermost(id) { within(id) } else { 1 }).sum();
    function.attributes.is_intricate = forks(cfg.order()) >= of_loops + MANY_DECISIONS;
    function.attributes.is_intricate
}

/// Returns whether it marked a loop as minor. One that the front end has said something of is not.
pub(super) fn loops(function: &mut Function, Context { loops, .. }: &Context<'_>) -> bool {
    let innermost = || loops.all().filter(|&id| loops.is_innermost(id));
    let is_small = function.attributes.is_small;
    let is_crowded = innermost().count() >= if function.attributes.is_intricate { 2 } else { MANY_LOOPS };
    let mut changed = false;
    for id in innermost() {
        let is_minor = is_small || is_crowded && !is_like_a_kernel(function, loops, id);
        let hints = &mut function[loops.header(id)].hints;
        hints.is_minor = is_minor && *hints == LoopHints::default();
        changed |= hints.is_minor;
    }
    changed
}

/// Whether a loop works on floats, or runs as often as the caller says.
fn is_like_a_kernel(function: &Function, loops: &Loops, id: LoopId) -> bool {
    let blocks = loops.blocks(id);
    let is_float = |&value: &Value| function.ty(value).is_float();
    let leaves = |&to: &Block| !loops.contains(id, to) && !function[to].cold;
    let mut exits = blocks.iter().filter(|&&block| function.successors(block).iter().any(leaves));
    let is_bound = |&value: &Value| {
        !loops.contains(id, function[value].block) && origin(function, value, MAX_DEPTH) == Origin::Parameter
    };
    let is_counted = |block: Block| {
        let test = function.terminator(block).and_then(|branch| function.made_by(branch, Op::Branch));
        test.is_some_and(|[test]| function.args(test).iter().any(is_bound))
    };
    blocks.iter().flat_map(|&block| &function[block].insts).any(is_float)
        || matches!((exits.next(), exits.next()), (Some(&only), None) if is_counted(only))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    Constant,
    Parameter,
    Data,
}

fn origin(function: &Function, value: Value, depth: u32) -> Origin {
    match function[value].op {
        Op::Const(_) => Origin::Constant,
        Op::Param(_) => Origin::Parameter,
        // Where few decisions are made, a field of a parameter is as good: it is the length of an array.
        Op::Load(_) if depth > 0 && !function.attributes.is_intricate => {
            origin(function, function.args(value)[0], depth - 1)
        }
        op if depth > 0 && op != Op::Phi && op.is_pure() => {
            function.args(value).iter().map(|&arg| origin(function, arg, depth - 1)).max().unwrap_or(Origin::Data)
        }
        _ => Origin::Data,
    }
}
