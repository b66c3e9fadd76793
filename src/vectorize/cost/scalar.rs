//! What the input loop takes if it stays scalar.

use rustc_hash::FxHashMap;

use super::{COLD, Odds, Round};
use crate::analysis::LoopId;
use crate::ir::{Block, Function, Op, Type, Value};
use crate::opt::is_filter_arm;
use crate::target::{Cost, Operand, Unit};
use crate::vectorize::context::Context;

/// The cycles of one iteration of the input loop.
pub(in crate::vectorize) fn scalar_cycles(context: &Context<'_>, id: LoopId, odds: Odds) -> f32 {
    let Context { function, cfg, loops, machine, .. } = *context;
    let mut round = Round::default();
    // The latency from the carried phis to each value that depends on one.
    let mut depths: FxHashMap<Value, f32> = FxHashMap::with_capacity_and_hasher(28, Default::default());
    for &block in loops.blocks(id) {
        let level = loops.around(block).unwrap_or(id);
        let latch = loops.latch(cfg, level).unwrap_or(block);
        let rounds = if level == id { 1.0 } else { odds.nested_rounds };
        let times = rounds * likelihood(context, level, block, latch, odds);
        if block == loops.header(level) {
            depths.extend(function.phis(block).iter().map(|&phi| (phi, 0.0)));
        }
        for &value in &function[block].insts {
            let op = function[value].op;
            let cost = instruction_cost(context, level, value, odds);
            let is_counting = level == id && (block == latch && op == Op::Branch || is_step(function, value));
            let work = if is_counting { &mut round.shared } else { &mut round.part };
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
            // The end of one run of a nested loop overlaps the start of the next.
            let exposed = if level == id { times } else { times / 2.0 };
            for latency in nexts.filter(|&next| !is_step(function, next)).filter_map(|next| depths.get(&next)) {
                round.serial_latency = round.serial_latency.max(latency * exposed);
            }
        }
    }
    // A loop that stays scalar is unrolled.
    round.cycles(machine, 2) / 2.0
}

/// Whether a value moves a phi by a constant. Unrolling leaves one such step for all the copies.
fn is_step(function: &Function, value: Value) -> bool {
    let (Op::Add | Op::Gep(_), &[from, by]) = (function[value].op, function.args(value)) else { return false };
    function[from].op == Op::Phi && function.as_constant(by).is_some() && function.args(from).contains(&value)
}

/// The share of a loop's iterations that run a block.
fn likelihood(context: &Context<'_>, level: LoopId, block: Block, latch: Block, odds: Odds) -> f32 {
    let Context { function, cfg, loops, .. } = *context;
    if cfg.dominates(block, latch) || is_filter_arm(function, cfg, loops, level, block) {
        return 1.0;
    }
    let before = cfg.immediate_dominator(block);
    let stated = function.edge_share(before, block).or(function[block].cold.then_some(COLD));
    // Of two arms, one always runs.
    let is_detour = function.successors(before).iter().any(|&to| cfg.dominates(to, latch));
    if is_detour || stated.is_some() { odds.any(stated, 1) } else { 0.5 }
}

fn instruction_cost(context: &Context<'_>, level: LoopId, value: Value, odds: Odds) -> Cost {
    let Context { function, cfg, loops, machine, .. } = *context;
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
        Op::Select | Op::FCmp(_) => cost.with_latency(cost.latency().min(1.0)),
        Op::Branch if function.targets(value).iter().all(|&to| loops.contains(level, to)) => {
            let targets = function.targets(value);
            if targets.iter().any(|&to| is_filter_arm(function, cfg, loops, level, to)) {
                return machine.cost(Op::Select, Type::I64, Type::I64, Operand::Varying);
            }
            let is_cold = targets.iter().any(|&to| function[to].cold);
            let is_fixed = !loops.contains(level, function[args[0]].block);
            let stated = function[args[0]].chance.share().or(is_cold.then_some(COLD)).or(is_fixed.then_some(1.0));
            cost.on(Unit::Issue, machine.overheads().misprediction * odds.surprise(stated, 1))
        }
        _ => cost,
    }
}
