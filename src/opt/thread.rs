//! Jump threading: where a small block's branch is decided by the way in, that way gets a copy of the block with
//! the branch taken. Front ends make such blocks for `&&`, `||`, iterators and clean-ups. A way in decides by the constants
//! that it gives to phis, or by having just branched on the same condition.
//!
//! Needs unreachable blocks to be empty.
//! Leaves the copies for the folder to trim, and the analyses stale.

use smallvec::SmallVec;

use super::Context;
use super::copy::Copier;
use crate::analysis::evaluate;
use crate::ir::{Block, Cfg, Function, Op, Value};

const MAX_INSTRUCTIONS: usize = 12;
const MAX_WAYS_IN: usize = 16;
/// How many blocks back an earlier branch is sought.
const MAX_DISTANCE: usize = 4;

/// Returns whether it threaded a jump.
pub(super) fn run(function: &mut Function) -> bool {
    if !function.blocks().any(|block| is_small_merge(function, block) && merges_constants(function, block)) {
        return false;
    }
    let cfg = Cfg::new(function);
    thread_all(function, &cfg)
}

/// For what only folding has brought to light.
pub(super) fn run_again(function: &mut Function, context: &Context<'_>) -> bool {
    thread_all(function, &context.cfg)
}

fn thread_all(function: &mut Function, cfg: &Cfg) -> bool {
    let mut copier = Copier::default();
    let first_new = function.block_count();
    for &block in cfg.order() {
        let repeats_test = || {
            condition(function, block).is_some_and(|it| Some(it) == condition(function, cfg.immediate_dominator(block)))
        };
        if !is_small_merge(function, block)
            || !(merges_constants(function, block) || repeats_test())
            || cfg.heads_cycle(block)
        {
            continue;
        }
        for from in SmallVec::<[Block; 4]>::from_slice(function.targets(function[block].insts[0])) {
            if let Some(target) =
                decided_target(function, from, block).or_else(|| repeated_target(function, cfg, from, block))
            {
                copier.copy_for_edge(function, from, block, Some(target));
            }
        }
    }
    let changed = function.block_count() > first_new;
    if changed {
        copier.finish(function);
    }
    changed
}

fn condition(function: &Function, block: Block) -> Option<Value> {
    function.made_by(function.terminator(block)?, Op::Branch).map(|[condition]| condition)
}

fn merges_constants(function: &Function, block: Block) -> bool {
    function.phis(block).iter().flat_map(|&phi| function.args(phi)).any(|&arg| function.as_constant(arg).is_some())
}

fn is_small_merge(function: &Function, block: Block) -> bool {
    let insts = &function[block].insts;
    function.successors(block).len() > 1
        && function[insts[0]].op == Op::Phi
        && insts.len() <= MAX_INSTRUCTIONS
        && function.args(insts[0]).len() <= MAX_WAYS_IN
        && insts[function.first_non_phi(block)..insts.len() - 1].iter().all(|&value| function[value].op.is_pure())
}

/// Where `block` leads when it is entered from `from`, if the only way there has branched on its condition.
fn repeated_target(function: &Function, cfg: &Cfg, mut from: Block, block: Block) -> Option<Block> {
    let tested = condition(function, block).filter(|&tested| function[tested].block != block)?;
    let mut to = block;
    for _ in 0..MAX_DISTANCE {
        if let &[then, otherwise] = function.successors(from)
            && condition(function, from) == Some(tested)
        {
            return (then != otherwise && [then, otherwise].contains(&to))
                .then(|| function.successors(block)[usize::from(to == otherwise)]);
        }
        let &[earlier] = cfg.predecessors(Some(from).filter(|it| it.index() < cfg.block_count())?) else { return None };
        (from, to) = (earlier, from);
    }
    None
}

/// Where `block` leads when it is entered from `from`, if constants tell.
fn decided_target(function: &Function, from: Block, block: Block) -> Option<Block> {
    let mut known: SmallVec<[(Value, u128); 8]> = SmallVec::new();
    let bits = |known: &[(Value, u128)], value: Value| {
        function.as_constant(value).or(known.iter().find(|(it, _)| *it == value).map(|&(_, bits)| bits))
    };
    let (&last, rest) = function[block].insts.split_last()?;
    for &value in rest {
        let inst = function[value];
        let args = function.args(value);
        let result = match inst.op {
            Op::Phi => function.as_constant(function.incoming(value, from)?),
            op => {
                let operands: Option<SmallVec<[u128; 3]>> = args.iter().map(|&arg| bits(&known, arg)).collect();
                operands.and_then(|operands| evaluate(op, inst.ty, function.ty(args[0]), &operands))
            }
        };
        if let Some(result) = result {
            known.push((value, result));
        }
    }
    let args = function.args(last);
    let targets = function.targets(last);
    let tested = bits(&known, args[0])?;
    if function[last].op == Op::Branch {
        return Some(targets[usize::from(tested == 0)]);
    }
    let case = args[1..].iter().position(|&case| function.as_constant(case) == Some(tested));
    Some(case.map_or(targets[0], |at| targets[at + 1]))
}
