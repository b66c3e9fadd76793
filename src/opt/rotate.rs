//! Loop rotation: moves the counted test of a loop from its top to its bottom, by giving the way in its own copy of
//! the header.
//!
//! Needs a tidy function and its analyses.
//! Leaves that copy as a guard, a body that runs at least once, and the analyses stale.

use super::Context;
use super::copy::Copier;
use crate::analysis::{LoopId, Loops};
use crate::ir::{Block, Function, Op, Value};

const MAX_HEADER_INSTRUCTIONS: usize = 32;
const MAX_TEST_DEPTH: u32 = 5;

struct Rotation {
    preheader: Block,
    header: Block,
    /// The block that will head the loop.
    body: Block,
}

pub(super) fn run(function: &mut Function, Context { cfg, loops, .. }: &Context<'_>) -> bool {
    let plan = |id| {
        let preheader = loops.entry(cfg, id)?;
        let body = body_start(function, loops, id, loops.latch(cfg, id)?)?;
        Some(Rotation { preheader, header: loops.header(id), body })
    };
    let rotations: Vec<Rotation> = loops.all().filter_map(plan).collect();
    if rotations.is_empty() {
        return false;
    }
    let mut copier = Copier::default();
    for Rotation { preheader, header, body } in rotations {
        function[body].hints = std::mem::take(&mut function[header].hints);
        let guard = copier.copy_for_edge(function, preheader, header, None);
        function.split_edge(guard, body, "preheader");
    }
    copier.finish(function);
    true
}

/// The block that will head the loop, if it is worth rotating.
fn body_start(function: &Function, loops: &Loops, id: LoopId, latch: Block) -> Option<Block> {
    let header = loops.header(id);
    let stays = |block: Block| match (function.successors(block), function.args(function.terminator(block)?)) {
        (&[a, b], &[test]) if loops.contains(id, a) != loops.contains(id, b) => {
            let leaves_by_counting = is_counted(function, loops, id, test, MAX_TEST_DEPTH);
            leaves_by_counting.then_some(if loops.contains(id, a) { a } else { b })
        }
        _ => None,
    };
    let can_be_copied = |&value: &Value| !matches!(function[value].op, Op::DeclareScope(_));
    let is_small = || {
        let insts = &function[header].insts[function.first_non_phi(header)..];
        insts.len() <= MAX_HEADER_INSTRUCTIONS && insts.iter().all(can_be_copied)
    };
    let is_rotated = header == latch || stays(latch).is_some() && !tests_total(function, header, latch);
    if is_rotated || !is_small() { None } else { stays(header) }
}

/// Whether the header compares a value that moves by other than a constant, such as a running total. At the
/// bottom that test follows the loads that it depends on.
fn tests_total(function: &Function, header: Block, latch: Block) -> bool {
    let is_total = |&value: &Value| {
        if !function.phis(header).contains(&value) {
            return false;
        }
        function.incoming(value, latch).is_some_and(|next| match (function[next].op, function.args(next)) {
            (Op::Add | Op::Sub, &[_, step]) => !function[step].op.is_leaf(),
            (op, _) => matches!(op, Op::Phi | Op::Select),
        })
    };
    let test = function.terminator(header).and_then(|branch| function.made_by(branch, Op::Branch));
    test.is_some_and(|[test]| matches!(function[test].op, Op::ICmp(_)) && function.args(test).iter().any(is_total))
}

/// Whether a value comes from the header's phis and from a bound, which may be loaded, but not from
/// the data that the loop walks over.
fn is_counted(function: &Function, loops: &Loops, id: LoopId, value: Value, depth: u32) -> bool {
    let inst = function[value];
    match inst.op {
        _ if !loops.contains(id, inst.block) => true,
        Op::Phi => inst.block == loops.header(id),
        Op::Load(_) => is_fixed(function, loops, id, value, depth),
        op => {
            op.is_pure()
                && depth > 0
                && function.args(value).iter().all(|&arg| is_counted(function, loops, id, arg, depth - 1))
        }
    }
}

/// Whether a value is the same in each iteration, unless memory changes.
fn is_fixed(function: &Function, loops: &Loops, id: LoopId, value: Value, depth: u32) -> bool {
    let inst = function[value];
    !loops.contains(id, inst.block)
        || depth > 0
            && (inst.op.is_pure() || matches!(inst.op, Op::Load(_)))
            && function.args(value).iter().all(|&arg| is_fixed(function, loops, id, arg, depth - 1))
}
