//! What the input loop takes if it stays scalar.

use rustc_hash::FxHashMap;

use super::{Odds, Round};
use crate::analysis::LoopId;
use crate::ir::{Block, Op, Value};
use crate::target::{Cost, Operand};
use crate::vectorize::context::Context;

/// The cycles of one iteration of the input loop.
pub(in crate::vectorize) fn scalar_cycles(context: &Context<'_>, id: LoopId) -> f32 {
    let Context { function, cfg, loops, machine, .. } = *context;
    let mut round = Round::default();
    // The latency from the carried phis to each value that depends on one.
    let mut depths: FxHashMap<Value, f32> = FxHashMap::with_capacity_and_hasher(28, Default::default());
    for &block in loops.blocks(id) {
        let level = loops.around(block).unwrap_or(id);
        let latch = loops.latch(cfg, level).unwrap_or(block);
        let rounds = if level == id { 1.0 } else { Odds::USUAL.nested_rounds };
        let times = rounds * likelihood(context, block, latch);
        if block == loops.header(level) {
            depths.extend(function.phis(block).iter().map(|&phi| (phi, 0.0)));
        }
        for &value in &function[block].insts {
            let op = function[value].op;
            let cost = instruction_cost(context, level, value);
            let is_back_edge = block == latch && level == id && op == Op::Branch;
            let work = if is_back_edge { &mut round.shared } else { &mut round.part };
            *work += cost * times;
            // A load's address rarely comes from a value that waits for it.
            if op.access().is_none()
                && let Some(depth) =
                    function.args(value).iter().filter_map(|arg| depths.get(arg)).copied().reduce(f32::max)
            {
                depths.entry(value).or_insert(depth + cost.latency());
            }
        }
        if block == latch {
            let nexts = function.phis(loops.header(level)).iter().filter_map(|&phi| function.incoming(phi, latch));
            for latency in nexts.filter_map(|next| depths.get(&next)) {
                round.serial_latency = round.serial_latency.max(latency * times);
            }
        }
    }
    // A loop that stays scalar is unrolled.
    round.cycles(machine, 2) / 2.0
}

/// The share of a loop's iterations that run a block.
fn likelihood(context: &Context<'_>, block: Block, latch: Block) -> f32 {
    if context.cfg.dominates(block, latch) {
        1.0
    } else if context.function[block].cold {
        Odds::USUAL.cold_lane
    } else {
        Odds::USUAL.lane
    }
}

fn instruction_cost(context: &Context<'_>, level: LoopId, value: Value) -> Cost {
    let Context { function, loops, machine, .. } = *context;
    let op = function[value].op;
    let args = function.args(value);
    let operand = match (op, args) {
        (Op::Load(_), _) | (_, []) => value,
        (Op::Store(_) | Op::Select, &[_, data, ..]) => data,
        (_, &[first, ..]) => first,
    };
    let constant = args.get(1).and_then(|&second| function.as_constant(second));
    let second = constant.map_or(Operand::Varying, |bits| Operand::Constant(bits as u64));
    let cost = machine.cost(op, function.ty(value), function.ty(operand), second);
    match op {
        // A slow select becomes a minimum, a maximum or a branch.
        Op::Select | Op::FCmp(_) => cost.with_latency(cost.latency().min(2.0)),
        Op::Branch if function.targets(value).iter().all(|&to| loops.contains(level, to)) => {
            cost + machine.overheads().unsure_branch
        }
        _ => cost,
    }
}
