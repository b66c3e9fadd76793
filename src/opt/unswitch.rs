//! Loop unswitching: takes a branch or a choice of index on an invariant condition out of an innermost loop. One
//! run takes one condition out of each loop.
//!
//! Needs a tidy function, in which invariant conditions lie outside their loops, and its analyses.
//! Leaves a version of the loop for each outcome, with a constant for the folder in each, and the analyses stale.

use super::Context;
use super::copy::Copier;
use crate::analysis::{LoopId, Loops};
use crate::ir::{Block, Cursor, Function, Op, Type, Value};

const MAX_LOOP_INSTRUCTIONS: usize = 160;
/// The most instructions that one run adds to a function.
const BUDGET: usize = 640;

pub(super) fn run(function: &mut Function, Context { cfg, loops, .. }: &Context<'_>) -> bool {
    let mut copier = Copier::default();
    let mut spent = 0;
    for id in loops.all().filter(|&id| loops.is_innermost(id)) {
        let blocks = loops.blocks(id);
        let Some(condition) = blocks.iter().find_map(|&block| invariant_condition(function, loops, id, block)) else {
            continue;
        };
        let size: usize = blocks.iter().map(|&block| function[block].insts.len()).sum();
        let is_affordable = size <= MAX_LOOP_INSTRUCTIONS && spent + size <= BUDGET && !function[blocks[0]].cold;
        if !is_affordable || function[blocks[0]].hints.is_minor {
            continue;
        }
        let Some(guard) = loops.entry(cfg, id) else { continue };
        spent += size;
        let entry = function.split_edge(guard, blocks[0], "preheader");
        let copies = copier.copy_loop(function, entry, blocks, |block| loops.position(id, block));
        decide(function, blocks, condition, true);
        decide(function, &copies, condition, false);
        // The loop might never have reached the branch, so the condition may be poison.
        let mut cursor = Cursor::new(function, guard);
        let condition = cursor.unary(Op::Freeze, condition);
        cursor.branch(condition, entry, copies[0]);
    }
    if spent > 0 {
        copier.finish(function);
    }
    spent > 0
}

fn invariant_condition(function: &Function, loops: &Loops, id: LoopId, block: Block) -> Option<Value> {
    let decides = |&value: &Value| match (function[value].op, function.args(value)) {
        (Op::Branch, &[condition]) => Some(condition),
        // An index that either follows the loop or stays put, as for a column that may be a constant.
        (Op::Gep(_), &[_, index]) => {
            let index = super::combine::extension(function, index).map_or(index, |(_, narrow)| narrow);
            let [condition, ..] = function.made_by::<3>(index, Op::Select)?;
            (loops.contains(id, function[index].block) && function.ty(condition) == Type::I1).then_some(condition)
        }
        _ => None,
    };
    let mut conditions = function[block].insts.iter().filter_map(decides);
    conditions.find(|&condition| !loops.contains(id, function[condition].block) && !function[block].cold)
}

/// Puts the outcome in place of the condition.
pub(super) fn decide(function: &mut Function, blocks: &[Block], condition: Value, outcome: bool) {
    let outcome = function.constant(Type::I1, outcome.into());
    for &block in blocks {
        for user in function[block].insts.clone() {
            for arg in function.args_mut(user) {
                if *arg == condition {
                    *arg = outcome;
                }
            }
        }
    }
}
