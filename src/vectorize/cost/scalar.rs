//! What the input loop takes if it stays scalar.

use rustc_hash::FxHashMap;

use super::{LIKELIHOOD, NESTED_ROUNDS, RARITY, Round, UNSURE_BRANCH};
use crate::analysis::LoopId;
use crate::ir::{Op, Value};
use crate::target::{Operand, Unit};
use crate::vectorize::context::Context;

/// The cycles of one iteration of the input loop.
pub(in crate::vectorize) fn scalar_cycles(context: &Context<'_>, id: LoopId) -> f32 {
    let Context { function, cfg, loops, machine, .. } = *context;
    let mut round = Round::default();
    let mut depths: FxHashMap<Value, f32> = FxHashMap::with_capacity_and_hasher(28, Default::default());
    for &block in loops.blocks(id) {
        let level = loops.around(block).unwrap_or(id);
        let latch = loops.latch(cfg, level).unwrap_or(block);
        let times = if level == id { 1.0 } else { NESTED_ROUNDS }
            * if cfg.dominates(block, latch) {
                1.0
            } else if function[block].cold {
                RARITY
            } else {
                LIKELIHOOD
            };
        if block == loops.header(level) {
            depths.extend(function.phis(block).iter().map(|&phi| (phi, 0.0)));
        }
        for &value in &function[block].insts {
            let op = function[value].op;
            let args = function.args(value);
            let operand =
                args.get(usize::from(matches!(op, Op::Store(_) | Op::Select))).filter(|_| !matches!(op, Op::Load(_)));
            let operand = operand.map_or(function.ty(value), |&it| function.ty(it));
            let second = args
                .get(1)
                .and_then(|&it| function.as_constant(it))
                .map_or(Operand::Varying, |it| Operand::Constant(it as u64));
            let mut cost = machine.cost(op, function.ty(value), operand, second);
            // A slow select becomes a minimum, a maximum or a branch.
            if matches!(op, Op::Select | Op::FCmp(_)) {
                cost = cost.with_latency(cost.latency().min(2.0));
            }
            if op == Op::Branch && function.targets(value).iter().all(|&to| loops.contains(level, to)) {
                cost = cost.on(Unit::Issue, UNSURE_BRANCH);
            }
            *if block == latch && level == id && op == Op::Branch { &mut round.shared } else { &mut round.part } +=
                cost * times;
            // A load's address rarely comes from a value that waits for it.
            let depth = args
                .iter()
                .filter_map(|arg| depths.get(arg))
                .copied()
                .reduce(f32::max)
                .filter(|_| op.access().is_none());
            depth.into_iter().for_each(|depth| _ = depths.entry(value).or_insert(depth + cost.latency()));
        }
        if block == latch {
            let nexts = function
                .phis(loops.header(level))
                .iter()
                .filter_map(|&phi| depths.get(&function.incoming(phi, latch)?));
            round.serial_latency = nexts.fold(round.serial_latency, |most, &latency| most.max(latency * times));
        }
    }
    // A loop that stays scalar is unrolled.
    round.cycles(machine, 2) / 2.0
}
