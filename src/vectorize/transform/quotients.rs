//! Loads whose index is a counter divided by a power of two, such as `scale[i / 32]`: neighbouring lanes share an element.
//!
//! Needs the counters. Leaves a shared load, which holds only while the loop runs as one segment.

use smallvec::SmallVec;

use super::addresses::{MAX_CHOICE_DEPTH, set_addressing, substitute};
use crate::analysis::Reading;
use crate::ir::{Flags, IntPredicate, Op};
use crate::plan::{Addressing, Carried, Kind, Shape, VPValue};
use crate::vectorize::draft::{Doubt, Draft};
use crate::vectorize::evolution::Evolution;
use crate::vectorize::liberties::Liberties;
use crate::vectorize::site::{Place, Site};
use crate::vectorize::sums::Affine;

const MAX_SHIFT: u64 = 20;

struct Quotient {
    value: VPValue,
    dividend: Affine,
    shift: u8,
}

pub(super) fn lower(draft: &mut Draft<'_>, evolution: &mut Evolution, site: &Site) -> Option<Place> {
    let recipe = &draft.plan[site.recipe];
    let (Kind::Load(..), &[address], None) = (recipe.kind, recipe.operands(), recipe.mask()) else { return None };
    let mut path = SmallVec::new();
    let Quotient { value, dividend, shift } = find(draft, evolution, address, &mut path)?;
    let low_bits = (1 << shift) - 1;
    let known_start = dividend.start.as_constant();
    // Only pairs may begin in their middle.
    let phase = known_start.map_or(0, |start| start & low_bits);
    if draft.is_nest() || known_start.is_some_and(|start| start < 0) || phase != 0 && shift > 1 {
        return None;
    }

    // With a counter in the place of the quotient, the address shows how it moves with that.
    let start = draft.integer(&dividend.start);
    let start = if known_start.is_some() { start } else { draft.unary(Op::Freeze, start) };
    let first = draft.with_constant(Op::LShr, start, shift.into());
    let first = draft.resize(Op::ZExt, first, draft.ty(value).bits());
    let one = draft.constant(draft.ty(value), 1);
    let counter = draft.phi(Carried::Induction, &[first, one]);
    let counter_id = draft.recipe_id(counter);
    draft.plan[counter_id].flags = Flags::NSW | Flags::NUW;
    let moving = substitute(draft, &path, value, counter);
    let form = evolution.exact(draft, moving).filter(|form| form.step.as_constant() == Some(site.bytes))?;
    let base = draft.pointer(&form.start)?;
    if !draft.take(Liberties::SHARE_LOADS) || known_start.is_none() && !draft.take(Liberties::GUESS) {
        return None;
    }
    if known_start.is_none() {
        let stray = draft.with_constant(Op::And, start, i64::MIN | low_bits);
        let is_astray = draft.compare_constant(IntPredicate::Ne, stray, 0);
        draft.check(is_astray, "a divided counter starts at a multiple of its divisor", Doubt::Size);
    }
    evolution.assume(draft, &dividend);
    let shared = Addressing::Shared { offset: form.start.constant, shift, is_staggered: phase != 0 };
    set_addressing(draft, site.recipe, shared, &[base], None);
    Some(Place::Packed { start: form.start, descends: false })
}

/// Finds the quotient that keeps `value` from being affine, and the operations from it up to `value`.
fn find(
    draft: &mut Draft<'_>,
    evolution: &mut Evolution,
    value: VPValue,
    path: &mut SmallVec<[VPValue; 4]>,
) -> Option<Quotient> {
    let (op, operands) = draft.plan.operation(value)?;
    if !matches!(op, Op::Gep(_) | Op::Add | Op::SExt | Op::ZExt) {
        return quotient(draft, evolution, value);
    }
    let mut operands = operands.iter().copied().filter(|&operand| draft.plan.varies(operand));
    let (Some(only), None, true) = (operands.next(), operands.next(), path.len() < MAX_CHOICE_DEPTH) else {
        return None;
    };
    path.push(value);
    find(draft, evolution, only, path)
}

fn quotient(draft: &mut Draft<'_>, evolution: &mut Evolution, value: VPValue) -> Option<Quotient> {
    let plan = &draft.plan;
    // A mask is what remains of a division in a narrower type.
    let (divided, kept_bits) = match plan.made_by(value, Op::And) {
        Some([inner, mask]) => {
            (inner, Some(plan.as_constant(mask)?.checked_add(1).filter(|it| it.is_power_of_two())?.ilog2()))
        }
        None => (value, None),
    };
    let (op, &[counter, by]) = plan.operation(divided)? else { return None };
    let by = plan.as_constant(by)?;
    let shift = match op {
        Op::LShr | Op::AShr => by,
        Op::UDiv | Op::SDiv if by.is_power_of_two() => by.ilog2().into(),
        _ => return None,
    };
    let bits = plan.ty(value).bits();
    if !(1..=MAX_SHIFT).contains(&shift) || bits < 32 {
        return None;
    }
    let is_signed = matches!(op, Op::AShr | Op::SDiv);
    let dividend = match kept_bits.map(|kept| kept + shift as u32) {
        Some(kept) if is_signed || kept > bits.min(63) => return None,
        Some(kept) => {
            let whole = evolution.affine(draft, counter, Reading::Wrapping)?;
            evolution.low_bits(draft, &whole, kept)?
        }
        None => evolution.affine(draft, counter, if is_signed { Reading::Signed } else { Reading::Unsigned })?,
    };
    let is_counter = dividend.step.as_constant() == Some(1) && draft.is_known_before(&dividend, Shape::Invariant);
    is_counter.then_some(Quotient { value, dividend, shift: shift as u8 })
}
