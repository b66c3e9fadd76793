//! Splits a loop after the first iteration that updates a counter in memory, as in `if (c) out[(*count)++] = x`.
//! Before that the counter may not be there to read. A copy runs the rest, and can keep it in a register.
//!
//! Needs a tidy function with rotated loops, and its analyses.
//! Leaves the first loop as a search for that iteration, and the analyses stale.

use super::Context;
use super::copy::Copier;
use super::settle::{BUDGET, may_split};
use super::unroll::Body;
use crate::analysis::{Loops, split_offset};
use crate::ir::{Block, Function, Op, Value};

pub(super) fn run(function: &mut Function, context: &Context<'_>) -> bool {
    let Context { cfg, loops, .. } = context;
    let mut copier = Copier::default();
    let mut spent = 0;
    for id in loops.all().filter(|&id| loops.is_innermost(id) && loops.blocks(id).len() > 2) {
        let (Some(entry), Some(latch)) = (loops.entry(cfg, id), loops.latch(cfg, id)) else { continue };
        let body = Body { id, entry, latch };
        let is_last_arm = |&&block: &&Block| function.successors(block) == [latch] && !cfg.dominates(block, latch);
        let mut arms = loops.blocks(id).iter().filter(is_last_arm);
        if let Some(&arm) = arms.find(|&&arm| counts_in_memory(function, context, body, arm))
            && let Some(size) = may_split(function, loops, body).filter(|size| spent + size <= BUDGET)
        {
            spent += size;
            split(function, &mut copier, loops, body, arm);
        }
    }
    if spent > 0 {
        copier.finish(function);
    }
    spent > 0
}

/// Whether an arm adds to a fixed place that is not known to be there, and uses the old or the new count.
fn counts_in_memory(function: &Function, context: &Context<'_>, body: Body, arm: Block) -> bool {
    let insts = &function[arm].insts;
    let uses = |value: Value| insts.iter().flat_map(|&it| function.args(it)).filter(|&&it| it == value).count();
    let counts = |&store: &Value| {
        let (Op::Store(_), &[place, sum]) = (function[store].op, function.args(store)) else { return false };
        let is_old = |old: Value| matches!(function[old].op, Op::Load(_)) && function.args(old) == [place];
        !context.loops.contains(body.id, function[place].block)
            && function.made_by(sum, Op::Add).is_some_and(|[old, _]| is_old(old) && uses(old) + uses(sum) > 2)
            && !is_known(function, context, body, place)
    };
    insts.iter().any(counts)
}

/// Whether a place is promised to be there, or is accessed just before the loop.
fn is_known(function: &Function, context: &Context<'_>, body: Body, place: Value) -> bool {
    let (base, offset) = split_offset(function, place);
    let blocks = [body.entry, context.cfg.immediate_dominator(body.entry)];
    let accesses = |&it: &Value| {
        matches!(function[it].op, Op::Load(access) | Op::Store(access) if access.is_plain())
            && function.args(it)[0] == place
    };
    let before = blocks.iter().flat_map(|&block| function[block].insts.iter().rev());
    u64::try_from(offset).is_ok_and(|offset| offset < context.aliases.readable_bytes(function, base))
        || before.take_while(|&&it| !matches!(function[it].op, Op::Call(_))).any(accesses)
}

fn split(function: &mut Function, copier: &mut Copier, loops: &Loops, Body { id, entry, latch }: Body, arm: Block) {
    let header = loops.header(id);
    let second = copier.copy_loop(function, entry, loops.blocks(id), |block| loops.position(id, block))[0];
    let phis = Vec::from_iter(function.phis(header).iter().map(|&phi| (phi, copier.version(phi))));
    let hand_over = copier.copy_for_edge(function, arm, latch, None);
    function.redirect(hand_over, header, second);
    for (phi, resumed) in phis {
        let next = function.remove_incoming(phi, hand_over).expect("a phi has a value for each way in");
        function.remove_incoming(resumed, second);
        function.add_incoming(resumed, next, second);
    }
}
