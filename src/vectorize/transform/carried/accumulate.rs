//! Reductions, scans and conditional counters: all that is `phi OP addend`.

use super::Cycle;
use super::chain::Chain;
use crate::ir::{Flags, Op, ReduceOp, Type};
use crate::plan::{Accumulator, Advance, Carried, Kind, Recipe, Shape, VPValue};
use crate::vectorize::condition::{Conjunction, choices};
use crate::vectorize::draft::Draft;
use crate::vectorize::evolution::{Evolution, Tally};
use crate::vectorize::liberties::Liberties;

/// An addend as a value in some lanes, and the identity in the others.
#[derive(Clone, Copy)]
pub(super) struct Addend {
    pub value: VPValue,
    pub mask: Option<VPValue>,
}

pub(super) fn accumulate(draft: &mut Draft<'_>, evolution: &mut Evolution, cycle: &Cycle) -> Option<()> {
    let chain = Chain::find(&draft.plan, cycle)?;
    let op = chain.op;
    let ty = draft.ty(cycle.phi);
    let is_observed = cycle.is_observed(&draft.plan, &chain.links);
    let flags = if ty.is_float() { chain.flags & Flags::FAST } else { Flags::NONE };
    let in_order = op.rounds() && !flags.contains(Flags::REASSOC);
    if in_order && (is_observed || chain.depth > 1) || is_observed && draft.is_nest() {
        return None;
    }
    let packs = draft.take(Liberties::PACK);
    if packs && (in_order || is_observed) {
        return None;
    }
    let whole = chain.addend(draft, cycle)?;
    let mut addend = split(draft, whole, op, flags);
    if is_observed && op == ReduceOp::Add {
        addend = as_step(draft, addend).unwrap_or(addend);
    }
    // A pointer is its start plus a sum of bytes.
    let mut join = ty.is_ptr().then_some(Op::Gep(1));
    // So is a sum that an outer loop carries, or else each of its rounds would wait for the lanes of the last.
    let is_resumed = draft.context.loops.parent(draft.id).is_some() && draft.plan.as_constant(cycle.start).is_none();
    if is_resumed && !is_observed && !in_order && matches!(op, ReduceOp::Add | ReduceOp::FAdd) {
        join.get_or_insert(op.op());
    }
    let start = if join.is_some() {
        draft.constant(draft.ty(whole), op.identity(draft.ty(whole), flags) as u64)
    } else {
        cycle.start
    };
    let from_start = |draft: &mut Draft<'_>, sum| join.map_or(sum, |join| draft.binary(join, cycle.start, sum));

    let mut before = None;
    let mut last = None;
    if is_observed {
        let [exclusive, inclusive, phi] = scan(draft, Recipe::new(Kind::Scan(op), &[whole]).flagged(flags), start);
        let [exclusive, inclusive] = [exclusive, inclusive].map(|sum| from_start(draft, sum));
        cycle.replace(&mut draft.plan, exclusive, inclusive);
        before = Some(exclusive);
        last = Some(phi);
    }
    if let (ReduceOp::Add, Some(step), Some(mask)) = (op, draft.plan.as_int(addend.value), addend.mask)
        && (is_observed || !packs && ty.bits() > compared_bits(draft, mask))
    {
        let (count, phi) = count_lanes(draft, mask);
        let tally = before.map(|value| Tally { value, start: cycle.start, step, flags: chain.flags, count });
        evolution.tallies.extend(tally);
        let total = draft.final_value(phi);
        let total = draft.advance(cycle.start, addend.value, total);
        draft.replace_final_value(cycle.phi, total);
        return Some(());
    }
    let phi = match last {
        Some(phi) => phi,
        None if in_order => {
            let (before, phi) = advance(draft, Advance::InOrder(op), flags, &[start, addend.value], addend.mask);
            let own = draft.recipe_id(before);
            let original = draft.recipe_id(cycle.next);
            draft.plan[own].source = draft.plan[original].source;
            phi
        }
        None => pack(draft, evolution, op, start, addend).unwrap_or_else(|| reduction(draft, op, flags, start, addend)),
    };
    name_after(draft, phi, cycle.phi);
    let total = draft.final_value(phi);
    let total = from_start(draft, total);
    draft.replace_final_value(cycle.phi, total);
    Some(())
}

pub(super) fn name_after(draft: &mut Draft<'_>, new: VPValue, old: VPValue) {
    if let Some(name) = draft.plan[old].name {
        draft.plan.set_name(new, name);
    }
}

/// Writes a reduction, and returns its phi.
pub(super) fn reduction(draft: &mut Draft<'_>, op: ReduceOp, flags: Flags, start: VPValue, addend: Addend) -> VPValue {
    let phi = draft.phi(Carried::Reduction(op, Accumulator::Lanes), &[start]);
    let id = draft.recipe_id(phi);
    let recipe = Recipe::new(Kind::Accumulate(op, Accumulator::Lanes), &[phi, addend.value]);
    draft.plan[id].flags = flags;
    let ty = draft.ty(start);
    let next = draft.plan.define(draft.block, recipe.flagged(flags).masked(addend.mask), ty, Shape::Varying);
    draft.close_phi(phi, &[next]);
    phi
}

/// Writes a count of the lanes that a mask enables. Returns its value before each part, and its phi.
pub(in crate::vectorize::transform) fn count_lanes(draft: &mut Draft<'_>, mask: VPValue) -> (VPValue, VPValue) {
    let zero = draft.int(0);
    advance(draft, Advance::Count, Flags::NONE, &[zero], Some(mask))
}

/// An addend that is a multiple of 0 or 1, as a constant under a mask.
fn as_step(draft: &mut Draft<'_>, addend: Addend) -> Option<Addend> {
    if !draft.plan.varies(addend.value) {
        return None;
    }
    let mut bit = addend.value;
    let mut step = 1_i64;
    let mut is_wide = true;
    loop {
        let plan = &draft.plan;
        let bits = draft.ty(bit).bits();
        let (inner, factor) = match plan.operation(bit) {
            Some((Op::Mul, &[inner, factor])) if is_wide => (inner, plan.as_int(factor)?),
            Some((Op::Sub, &[zero, inner])) if is_wide && plan.as_int(zero) == Some(0) => (inner, -1),
            Some((Op::SExt, &[inner])) if !plan.ty(inner).is_bool() => {
                is_wide = false;
                (inner, 1)
            }
            Some((Op::AShr, &[number, count])) if plan.as_constant(count) == Some((bits - 1).into()) => {
                (draft.binary(Op::LShr, number, count), -1)
            }
            _ => break,
        };
        bit = inner;
        step = step.wrapping_mul(factor);
    }
    let mask = draft.mask_of_bit(bit)?;
    Some(Addend {
        value: draft.constant(draft.ty(addend.value), step as u64),
        mask: Some(draft.and(addend.mask, mask)),
    })
}

/// Writes a chained scalar that starts at `operands[0]`. Returns its value before each part, and its phi.
fn advance(
    draft: &mut Draft<'_>,
    how: Advance,
    flags: Flags,
    operands: &[VPValue],
    mask: Option<VPValue>,
) -> (VPValue, VPValue) {
    let phi = draft.phi(Carried::Chained, &operands[..1]);
    let operands: smallvec::SmallVec<[VPValue; 2]> = [phi].into_iter().chain(operands[1..].iter().copied()).collect();
    let id = draft.plan.append(draft.block, Recipe::new(Kind::Advance(how), &operands).flagged(flags).masked(mask));
    let [before, after] = [(); 2].map(|()| draft.plan.add_result(id, draft.plan.ty(phi), Shape::Varying));
    draft.close_phi(phi, &[after]);
    (before, phi)
}

/// Writes a scan from `start`, whose recipe still lacks its phi. Returns the totals before and
/// after each lane, and its phi.
pub(super) fn scan(draft: &mut Draft<'_>, recipe: Recipe, start: VPValue) -> [VPValue; 3] {
    let phi = draft.phi(Carried::Total, &[start]);
    let mask = recipe.mask();
    let operands: smallvec::SmallVec<[VPValue; 3]> =
        [phi].into_iter().chain(recipe.operands().iter().copied()).collect();
    let id = draft.plan.append(draft.block, recipe);
    draft.plan.set_inputs(id, &operands, mask);
    let [before, after, carry] = [(); 3].map(|()| draft.plan.add_result(id, draft.plan.ty(phi), Shape::Varying));
    draft.close_phi(phi, &[carry]);
    [before, after, phi]
}

/// Writes the packing of a mask into a word, if the addend is a bit whose position follows the iteration.
fn pack(
    draft: &mut Draft<'_>,
    evolution: &mut Evolution,
    op: ReduceOp,
    start: VPValue,
    addend: Addend,
) -> Option<VPValue> {
    let shifted = match draft.plan.operation(addend.value)? {
        (Op::Trunc | Op::ZExt, &[shifted]) => shifted,
        _ => addend.value,
    };
    let [bit, position] = draft.plan.made_by(shifted, Op::Shl)?;
    let position = evolution.exact(draft, position).filter(|it| it.step.as_constant() == Some(1))?;
    let first = position.start.as_constant().filter(|first| (0..64).contains(first))?;
    let width = i64::from(draft.ty(shifted).bits().min(draft.ty(start).bits()));
    if !matches!(op, ReduceOp::Or | ReduceOp::Xor | ReduceOp::Add) || first >= width {
        return None;
    }
    let bit = split(draft, bit, ReduceOp::Add, Flags::NONE);
    let bit = as_step(draft, bit).unwrap_or(bit);
    if draft.plan.as_constant(bit.value) != Some(1) {
        return None;
    }
    // A cast drops the bits beyond the word.
    if shifted != addend.value {
        let limit = draft.int(width - first);
        draft.guards.limits.push(limit);
    }
    // A position that wraps in a narrow type comes back in range, and is harmless meanwhile only under a mask.
    if addend.mask.is_some() && draft.ty(start).bits() < 64 {
        let limit = draft.int(draft.ty(start).ones() as i64 - first);
        draft.guards.limits.push(limit);
    }
    let mask = bit.mask.map(|inner| draft.and(addend.mask, inner)).or(addend.mask)?;
    let first = draft.int(first);
    Some(advance(draft, Advance::Pack(op), Flags::NONE, &[start, first], Some(mask)).1)
}

/// Takes the selects of the identity off an addend.
fn split(draft: &mut Draft<'_>, mut value: VPValue, op: ReduceOp, flags: Flags) -> Addend {
    let ty = draft.ty(value);
    let mut condition = Conjunction::default();
    let identity = Some(op.identity(ty, flags) as u64);
    let mut factor = 1u64;
    loop {
        let plan = &draft.plan;
        let (rest, literal) = match (choices(plan, value), plan.operation(value)) {
            (Some((otherwise, arms)), _) if arms.len() == 1 && !ty.is_bool() => match arms[0] {
                (then, mask) if plan.as_constant(otherwise) == identity => (then, (mask, true)),
                (then, mask) if plan.as_constant(then) == identity => (otherwise, (mask, false)),
                _ => break,
            },
            (_, Some((extend @ (Op::ZExt | Op::SExt), &[mask]))) if identity == Some(0) && plan.ty(mask).is_bool() => {
                (draft.constant(ty, if extend == Op::ZExt { factor } else { factor.wrapping_neg() }), (mask, true))
            }
            (_, Some((Op::Mul, &[rest, scale]))) if op == ReduceOp::Add && is_extended_mask(draft, rest) => {
                let Some(scale) = plan.as_constant(scale) else { break };
                value = rest;
                factor = scale;
                continue;
            }
            _ => break,
        };
        condition.require(&draft.plan, literal.0, literal.1);
        value = rest;
    }
    Addend { value, mask: draft.mask_of(&condition) }
}

fn is_extended_mask(draft: &Draft<'_>, value: VPValue) -> bool {
    draft.plan.made_by(value, Op::ZExt).is_some_and(|[mask]| draft.ty(mask) == Type::I1)
}

/// The width of the lanes that a mask comes from.
pub(super) fn compared_bits(draft: &Draft<'_>, mask: VPValue) -> u32 {
    let literals = Conjunction::of(&draft.plan, mask, true).0.into_iter();
    literals.filter_map(|(mask, _)| Some(draft.ty(*draft.plan.operation(mask)?.1.first()?).bits())).max().unwrap_or(1)
}
