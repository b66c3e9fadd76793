//! Integer recurrences `phi * factor + addend`, such as polynomial hashes.

use smallvec::SmallVec;

use super::accumulate::name_after;
use super::{Cycle, chain};
use crate::ir::{Flags, Op};
use crate::plan::{Carried, Kind, Recipe, Shape, VPValue};
use crate::vectorize::draft::Draft;

pub(super) fn evaluate(draft: &mut Draft<'_>, cycle: &Cycle) -> Option<()> {
    let ty = Some(draft.ty(cycle.phi)).filter(|ty| ty.is_int() && !ty.is_bool())?;
    let links = chain::links(&draft.plan, cycle).filter(|links| !cycle.is_observed(&draft.plan, links))?;
    let zero = draft.constant(ty, 0);
    // Each link is `phi * factor + addend`.
    let mut forms: SmallVec<[(u64, VPValue); 8]> = SmallVec::new();
    for &link in &links {
        let (op, &[a, b]) = draft.plan.operation(link)? else { return None };
        let is_disjoint = draft.plan[draft.recipe_id(link)].flags.contains(Flags::DISJOINT);
        let op = if is_disjoint { Op::Add } else { op };
        let form = |value: VPValue| match links.iter().position(|&it| it == value) {
            Some(at) => forms[at],
            None if value == cycle.phi => (1, zero),
            None => (0, value),
        };
        let ((left, left_addend), (right, right_addend)) = (form(a), form(b));
        let factor = match op {
            Op::Add => left.wrapping_add(right),
            Op::Sub => left.wrapping_sub(right),
            Op::Mul => left.wrapping_mul(draft.plan.as_constant(b)?),
            Op::Shl => left << draft.plan.as_constant(b).filter(|&count| count < ty.bits().into())?,
            _ => return None,
        };
        forms.push((factor, draft.binary(op, left_addend, right_addend)));
    }
    let (factor, addend) = *forms.last()?;
    let phi = draft.phi(Carried::Polynomial(factor), &[cycle.start]);
    let next = draft.plan.define(draft.block, Recipe::new(Kind::Horner(factor), &[phi, addend]), ty, Shape::Varying);
    draft.close_phi(phi, &[next]);
    name_after(draft, phi, cycle.phi);
    let total = draft.final_value(phi);
    draft.replace_final_value(cycle.phi, total);
    Some(())
}
