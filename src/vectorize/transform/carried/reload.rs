//! Loads that a selection makes needless in the loop.
//!
//! In `if (a[i] < a[best]) best = i`, what `a[best]` gives can be carried beside `best`. And a value
//! that is only loaded to be kept can be loaded once, after the loop.

use smallvec::SmallVec;

use crate::ir::{Access, Op, Type};
use crate::plan::{Addressing, Carried, Emit, Kind, Recipe, RecipeId, Shape, VPValue};
use crate::vectorize::condition::choices;
use crate::vectorize::draft::Draft;
use crate::vectorize::evolution::{Affine, Reading};
use crate::vectorize::transform::addresses::substitute;
use crate::vectorize::transform::inductions::at_iteration;

/// The most operations between a phi and the address that it gives.
const MAX_PATH: usize = 3;

/// The access and the address of a load from memory that the loop does not write.
fn steady_load(draft: &Draft<'_>, id: RecipeId) -> Option<(Access, VPValue)> {
    let (Kind::Load(access, Addressing::Scattered), &[address]) = (draft.plan[id].kind, draft.plan[id].operands())
    else {
        return None;
    };
    let site = draft.sites.iter().find(|site| site.recipe == id)?;
    let is_steady = !draft.sites.iter().any(|other| other.writes && draft.may_alias(site, other));
    (is_steady && draft.ty(draft.plan[id].result()).fits_a_lane()).then_some((access, address))
}

/// Gives a phi of its own to each load whose address is a selected index or pointer.
pub(super) fn carry_selected_loads(draft: &mut Draft<'_>) {
    let loads: SmallVec<[RecipeId; 8]> =
        draft.sites.iter().filter(|site| !site.is_guarded).map(|site| site.recipe).collect();
    for &id in &loads {
        carry(draft, id, &loads);
    }
}

fn carry(draft: &mut Draft<'_>, id: RecipeId, loads: &[RecipeId]) -> Option<()> {
    let (plan, mut path) = (&draft.plan, SmallVec::<[VPValue; MAX_PATH]>::new());
    let mut phi = Some(*plan[id].operands().first()?).filter(|_| plan[id].kind.loads())?;
    while let Some((Op::Gep(_) | Op::SExt | Op::ZExt, operands)) = plan.operation(phi).filter(|_| path.len() < MAX_PATH)
    {
        path.push(phi);
        let mut varying = operands.iter().filter(|&&operand| plan.varies(operand));
        phi = *varying.next().filter(|_| varying.next().is_none())?;
    }
    let header = &plan[plan.definer(phi)?];
    let (Kind::Phi(Carried::Unknown), &[start, next]) = (header.kind, header.operands()) else { return None };
    let ((otherwise, arms), (access, _)) = (choices(plan, next)?, steady_load(draft, id)?);
    let &[(then, mask)] = &arms[..] else { return None };
    let (taken, ty) =
        (if otherwise == phi { then } else { Some(otherwise).filter(|_| then == phi)? }, draft.ty(plan[id].result()));

    let address = substitute(draft, &path, phi, taken);
    let place = draft.affine(address, Reading::Wrapping)?;
    let twin = *loads.iter().find(|&&other| {
        let address =
            steady_load(draft, other).filter(|_| draft.ty(draft.plan[other].result()) == ty).map(|load| load.1);
        address.is_some_and(|address| draft.affine(address, Reading::Wrapping).as_ref() == Some(&place))
    })?;
    let address = Some(substitute(draft, &path, phi, start)).filter(|_| !draft.has_unsettled_loads)?;
    draft.assume(&place);
    let first = draft.plan.define(
        draft.plan.entry,
        Recipe::new(Kind::Clone(Op::Load(access)), &[address]),
        ty,
        Shape::Invariant,
    );
    let (kept, fresh) = (draft.phi(Carried::Unknown, &[first]), draft.plan[twin].result());
    let next = if otherwise == phi { draft.select(mask, fresh, kept) } else { draft.select(mask, kept, fresh) };
    draft.close_phi(kept, &[next]);
    draft.plan.replace_uses(draft.plan[id].result(), kept);
    Some(())
}

/// The access and the address of a conditional load that can wait until after the loop.
pub(super) fn postponable(draft: &mut Draft<'_>, value: VPValue) -> Option<(Access, Affine)> {
    let id = draft
        .plan
        .definer(value)
        .filter(|&id| draft.plan[id].mask().is_some() && draft.plan[value].users.len() == 1)?;
    let (access, address) = steady_load(draft, id).filter(|_| !draft.ty(value).is_bool())?;
    Some((access, draft.exact_affine(address).filter(|it| draft.base_of(&it.start).is_some())?))
}

/// What such a load gave in one iteration, or `otherwise` if `none` holds.
pub(super) fn load_later(
    draft: &mut Draft<'_>,
    load: &(Access, Affine),
    iteration: VPValue,
    none: VPValue,
    otherwise: VPValue,
) -> Option<VPValue> {
    let (found, copy) =
        (at_iteration(draft, &load.1, Type::PTR, iteration)?, draft.emit(Emit::Stored, Type::PTR, &[otherwise]));
    let (address, ty) = (draft.select(none, copy, found), draft.ty(otherwise));
    let access = Access { align_log2: load.0.align_log2.min(ty.bytes().ilog2() as u8), ..Access::default() };
    Some(draft.plan.define(draft.plan.middle, Recipe::new(Kind::Clone(Op::Load(access)), &[address]), ty, Shape::After))
}
