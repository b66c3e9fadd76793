//! Full unrolling of an inner loop of a few rounds, such as one over the channels of a pixel. It could not fill a
//! vector, and without it the loop around sees its accesses as fields of a record.
//!
//! Needs a tidy function with rotated loops, and its analyses.
//! Leaves a chain of copies whose tests the folder decides, and the analyses stale.

use super::copy::Copier;
use super::{Context, unroll};
use crate::analysis::{LoopId, Loops, evaluate};
use crate::ir::{Block, Cursor, Function, LoopHints, Op};

const MAX_ROUNDS: usize = 8;
const MAX_UNROLLED_INSTRUCTIONS: usize = 256;
/// The most instructions that one run adds to a function.
const BUDGET: usize = 1024;

pub(super) fn run(function: &mut Function, Context { cfg, loops, .. }: &Context<'_>) -> bool {
    let mut copier = Copier::default();
    let mut spent = 0;
    for id in loops.all().filter(|&id| loops.is_innermost(id)) {
        let Some(parent) = loops.parent(id) else { continue };
        let Some(entry) = loops.entry(cfg, id) else { continue };
        let Some(latch) = loops.latch(cfg, id) else { continue };
        let Some((rounds, exit)) = rounds(function, loops, id, entry, latch) else { continue };
        let values = || loops.blocks(id).iter().flat_map(|&block| &function[block].insts);
        let is_plain = [id, parent].iter().all(|&it| function[loops.header(it)].hints == LoopHints::default())
            && !function[latch].cold
            && !values().any(|&value| matches!(function[value].op, Op::DeclareScope(_)));
        let is_plain = is_plain && (rounds < MAX_ROUNDS || is_better_across(function, loops, id));
        let size = rounds * values().count();
        if !is_plain || size > MAX_UNROLLED_INSTRUCTIONS || spent + size > BUDGET {
            continue;
        }
        spent += size;
        let header = loops.header(id);
        let last = unroll::repeat_body(function, &mut copier, loops, unroll::Body { id, entry, latch }, rounds, None);
        Cursor::new(function, last).jump(exit);
        function.remove_predecessor(header, last);
    }
    if spent > 0 {
        copier.finish(function);
    }
    spent > 0
}

/// Whether a loop that could fill a vector would then have to combine its lanes, and not by taking the
/// mask of a whole register. Accesses under a condition are worse as fields, since each has its own mask.
fn is_better_across(function: &Function, loops: &Loops, id: LoopId) -> bool {
    let blocks = loops.blocks(id);
    let values = || blocks.iter().flat_map(|&block| &function[block].insts).map(|&value| &function[value]);
    let packs_bits =
        values().any(|it| it.op == Op::Or) && values().any(|it| matches!(it.op, Op::Load(_)) && it.ty.bits() >= 32);
    function.phis(loops.header(id)).len() > 1 && blocks.len() == 1 && !packs_bits
}

/// The round in which the latch leaves, if that is an early one and its test has only constants; and where it leaves to.
fn rounds(function: &Function, loops: &Loops, id: LoopId, entry: Block, latch: Block) -> Option<(usize, Block)> {
    let branch = function.terminator(latch)?;
    let header = loops.header(id);
    let [test] = function.made_by(branch, Op::Branch)?;
    let (Op::ICmp(predicate), &[tested, bound]) = (function[test].op, function.args(test)) else { return None };
    let bound = function.as_constant(bound)?;
    let ty = function.ty(tested);
    let phi = function.made_by(tested, Op::Add).map_or(tested, |[phi, _]| phi);
    if !function.phis(header).contains(&phi) {
        return None;
    }
    let next = function.incoming(phi, latch)?;
    let [old, step] = function.made_by(next, Op::Add)?;
    if old != phi || ![phi, next].contains(&tested) {
        return None;
    }
    let step = function.as_constant(step)?;
    let start = function.as_constant(function.incoming(phi, entry)?)?;
    let stays_if = function.targets(branch)[0] == header;
    let exit = function.targets(branch)[usize::from(stays_if)];
    if loops.contains(id, exit) {
        return None;
    }
    let counts = std::iter::successors(Some(start), |&count| evaluate(Op::Add, ty, ty, &[count, step]));
    let mut counts = counts.skip(usize::from(tested == next)).take(MAX_ROUNDS);
    Some((counts.position(|count| predicate.holds(ty, count, bound) != stays_if)? + 1, exit))
}
