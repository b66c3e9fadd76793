//! Partial reductions: sums of narrow values that several lanes can share, as dot products and sums of distances.
//!
//! Needs the reductions. Leaves such sums with narrow operands.

use super::narrow::{Narrower, distance_between};
use crate::analysis::range;
use crate::ir::{DotKind, Op, ReduceOp, Type};
use crate::plan::{Accumulator, Carried, Kind, VPValue};
use crate::target::Operand;
use crate::vectorize::draft::Draft;

pub(super) fn reduce(draft: &mut Draft<'_>) {
    let is_sum = |kind| matches!(kind, Kind::Accumulate(ReduceOp::Add, Accumulator::Lanes));
    draft.rewrite_kinds(is_sum, |draft, id| {
        let &[phi, addend] = draft.plan[id].operands() else { return None };
        let (accumulator, [a, b]) = narrow_form(draft, ReduceOp::Add, addend)?;
        let header = draft.recipe_id(phi);
        draft.plan[header].kind = Kind::Phi(Carried::Reduction(ReduceOp::Add, accumulator));
        draft.plan[id].kind = Kind::Accumulate(ReduceOp::Add, accumulator);
        draft.plan.set_inputs(id, &[phi, a, b], draft.plan[id].mask());
        None
    });
}

/// How a reduction can take in a scalar from two narrow ones, and those.
pub(super) fn narrow_form(draft: &mut Draft<'_>, op: ReduceOp, addend: VPValue) -> Option<(Accumulator, [VPValue; 2])> {
    match draft.ty(addend) {
        _ if op != ReduceOp::Add || !draft.plan.varies(addend) => None,
        Type::I16 | Type::I64 => distances(draft, addend),
        Type::I32 => distances(draft, addend).or_else(|| products(draft, addend)),
        _ => None,
    }
}

/// A byte is its own distance from zero.
fn distances(draft: &mut Draft<'_>, addend: VPValue) -> Option<(Accumulator, [VPValue; 2])> {
    let inner = draft.plan.made_by(addend, Op::ZExt).map_or(addend, |[inner]| inner);
    let operands = distance_between(draft, inner, 8)
        .or_else(|| range(&draft.plan, addend).fits_unsigned(8).then(|| [addend, draft.constant(Type::I8, 0)]))?;
    Some((Accumulator::Distances, narrowed(draft, operands, 8)?))
}

/// A narrow number is its own product with one.
fn products(draft: &mut Draft<'_>, addend: VPValue) -> Option<(Accumulator, [VPValue; 2])> {
    let machine = draft.context.machine;
    let sums = draft.context.natural(Type::I32);
    let alone = [addend, draft.constant(Type::I32, 1)];
    let mut factors = draft.plan.made_by(addend, Op::Mul).unwrap_or(alone);
    if !range(&draft.plan, factors[0]).fits_unsigned(8) {
        factors.reverse();
    }
    let is_offered =
        |kind: DotKind| machine.has_idiom(Op::Dot(kind), sums) && (kind != DotKind::Bytes || bytes_are_cheaper(draft));
    let as_sum = || {
        kinds(draft, alone).find(|&kind| machine.adds_neighbours() && kind != DotKind::Bytes).map(|kind| (kind, alone))
    };
    let (kind, factors) =
        kinds(draft, factors).find(|&kind| is_offered(kind)).map(|kind| (kind, factors)).or_else(as_sum)?;
    Some((Accumulator::Dot(kind), narrowed(draft, factors, 32 / kind.group())?))
}

/// Those that can take two factors, the narrowest first.
fn kinds(draft: &Draft<'_>, factors: [VPValue; 2]) -> impl Iterator<Item = DotKind> {
    use DotKind::*;
    let ranges = factors.map(|factor| range(&draft.plan, factor));
    [UnsignedBytes, SignedBytes, Bytes, Words, UnsignedWords].into_iter().filter(move |kind| {
        let bits = 32 / kind.group();
        ranges
            .iter()
            .zip(kind.signs())
            .all(|(range, signed)| if signed { range.fits_signed(bits) } else { range.fits_unsigned(bits) })
    })
}

fn bytes_are_cheaper(draft: &Draft<'_>) -> bool {
    let sums = draft.context.natural(Type::I32);
    let cycles = |kind| draft.context.machine.cost(Op::Dot(kind), sums, sums, Operand::Varying).throughput();
    cycles(DotKind::Bytes) <= 2.0 * cycles(DotKind::Words)
}

fn narrowed(draft: &mut Draft<'_>, operands: [VPValue; 2], bits: u32) -> Option<[VPValue; 2]> {
    Narrower::new(draft).within(0, |narrower| operands.map(|operand| narrower.narrow(operand, bits)))
}
