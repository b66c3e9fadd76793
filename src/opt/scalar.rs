//! Makes the loops that stay scalar take fewer branches. A call that is only made now and then goes
//! out of line, and a small loop is unrolled, each copy keeping its exit tests.

use smallvec::SmallVec;

use super::copy::Copier;
use crate::analysis::{LoopId, Loops};
use crate::ir::{Block, Cfg, Function, LoopHints, Op, Value};

const MAX_BODY_INSTRUCTIONS: usize = 28;
const MAX_UNROLLED_INSTRUCTIONS: usize = 128;
/// The most instructions that unrolling adds to a function.
const BUDGET: usize = 1024;

/// Marks as cold each block of a loop that makes a call and that a branch can skip.
pub(super) fn set_calls_aside(function: &mut Function, loops: &Loops) {
    if function.calls.is_empty() {
        return;
    }
    for block in function.blocks().filter(|&block| loops.around(block).is_some()) {
        let &[a, b] = function.successors(block) else { continue };
        for (arm, join) in [(a, b), (b, a)] {
            let is_skipped = function.successors(arm) == [join] && !function[join].cold;
            let stays = loops.around(join) == loops.around(block) && loops.around(arm) == loops.around(block);
            function[arm].cold |=
                is_skipped && stays && function[arm].insts.iter().any(|&value| is_call(function, value));
        }
    }
}

/// The vectorizer marks its own loops, tails and fallbacks as not to be vectorized; they must not grow.
pub(super) fn may_unroll(function: &Function, loops: &Loops, id: LoopId) -> bool {
    let header = &function[loops.header(id)];
    loops.is_innermost(id) && !header.cold && header.hints.enable != Some(false) && header.hints.uf != Some(1)
}

/// Returns whether it unrolled a loop; the folder must then run.
pub(super) fn unroll(function: &mut Function, cfg: &Cfg, loops: &Loops) -> bool {
    let (mut copier, mut spent) = (Copier::default(), 0);
    for id in loops.all().filter(|&id| may_unroll(function, loops, id)).collect::<SmallVec<[_; 4]>>() {
        let (Some(entry), Some(latch)) = (loops.entry(cfg, id), loops.latch(cfg, id)) else { continue };
        let Some(size) = body_size(function, loops.blocks(id)) else { continue };
        let factor = factor(function, loops.header(id), latch, size);
        if spent + size * factor <= BUDGET {
            spent += size * factor;
            repeat_body(function, &mut copier, loops, id, [entry, latch], factor);
        }
    }
    if spent > 0 {
        copier.finish(function);
    }
    spent > 0
}

fn is_call(function: &Function, value: Value) -> bool {
    matches!(function[value].op, Op::Call(_))
}

/// The number of instructions, if they are few and so quick that a taken branch matters.
fn body_size(function: &Function, blocks: &[Block]) -> Option<usize> {
    let values = blocks.iter().flat_map(|&block| &function[block].insts);
    let is_quick = |&value: &Value| match function[value].op {
        Op::Call(_) | Op::Math(_) | Op::FRem | Op::MemSet | Op::MemCpy | Op::MemMove | Op::DeclareScope(_) => false,
        op => !op.is_division() && !function.ty(value).is_vector(),
    };
    let size = values.clone().filter(|&&value| function[value].op != Op::Phi).count();
    (size <= MAX_BODY_INSTRUCTIONS && values.clone().all(is_quick)).then_some(size)
}

/// A value that is handed down a line of phis needs no moves if there is a copy for each.
fn factor(function: &Function, header: Block, latch: Block, size: usize) -> usize {
    let is_phi = |value: &Value| function[*value].op == Op::Phi && function[*value].block == header;
    let line = |&phi: &Value| {
        std::iter::successors(Some(phi), |&it| function.incoming(it, latch).filter(is_phi)).take(9).count()
    };
    match function.phis(header).iter().map(line).max() {
        Some(length @ 3..=8) if length * size <= MAX_UNROLLED_INSTRUCTIONS => length,
        _ if 2 * size <= MAX_BODY_INSTRUCTIONS => 4,
        _ => 2,
    }
}

fn repeat_body(
    function: &mut Function,
    copier: &mut Copier,
    loops: &Loops,
    id: LoopId,
    [entry, latch]: [Block; 2],
    factor: usize,
) {
    let (blocks, header) = (loops.blocks(id), loops.header(id));
    let latch_at = blocks.iter().position(|&block| block == latch).unwrap_or(0);
    let mut ends: SmallVec<[(Block, Block); 8]> = SmallVec::from_elem((header, latch), 1);
    for _ in 1..factor {
        let copies = copier.copy_loop(function, entry, blocks, |block| loops.position(id, block));
        function[copies[1]].hints = LoopHints::default();
        ends.push((copies[1], copies[latch_at + 1]));
    }
    // Each header takes the original values from the latch before it; the copier finds their versions.
    let carried: SmallVec<[Value; 8]> =
        function.phis(header).iter().filter_map(|&phi| function.incoming(phi, latch)).collect();
    for (index, &(own_header, own_latch)) in ends.iter().enumerate() {
        let (next_header, next_latch) = ends[(index + 1) % factor];
        function.redirect(own_latch, own_header, next_header);
        for (position, &value) in carried.iter().enumerate() {
            let phi = function[next_header].insts[position];
            function.remove_incoming(phi, next_latch);
            function.add_incoming(phi, value, own_latch);
        }
    }
}

/// Makes each step of an unrolled counter start from its phi, so that the steps do not wait for each
/// other and the last can overwrite the phi. It needs the folder to have run since [`unroll`].
pub(super) fn step_from_phis(function: &mut Function, loops: &Loops) {
    for id in loops.all().filter(|&id| may_unroll(function, loops, id)).collect::<SmallVec<[_; 4]>>() {
        for phi in SmallVec::<[Value; 8]>::from_slice(function.phis(loops.header(id))) {
            for last in SmallVec::<[Value; 2]>::from_slice(function.args(phi)) {
                step_from_phi(function, phi, last);
            }
        }
    }
}

fn step_from_phi(function: &mut Function, phi: Value, last: Value) -> Option<()> {
    let (op @ (Op::Add | Op::Gep(_)), &[_, step]) = (function[last].op, function.args(last)) else { return None };
    let earlier =
        |&value: &Value| function.made_by(value, op).filter(|&[_, it]| it == step).map(|[earlier, _]| earlier);
    let steps: SmallVec<[Value; 9]> = std::iter::successors(Some(last), earlier).take(9).collect();
    let amount =
        function.as_int(step).filter(|amount| amount.unsigned_abs() < 1 << 24 && function.ty(step).bits() >= 32)?;
    let (_, steps) = steps.split_last().filter(|&(&first, _)| first == phi)?;
    let mut flags = function[last].flags;
    for (count, &value) in (1..).zip(steps.iter().rev()) {
        let total = function.int(function.ty(step), count * amount);
        flags = flags & function[value].flags;
        function.redefine(value, op, flags, &[phi, total]);
    }
    Some(())
}
