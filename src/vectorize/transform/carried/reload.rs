//! Trades loads for carried values, and the other way round.
//!
//! In `if (a[i] < a[best]) best = i`, what `a[best]` gives can be carried beside `best`. And a value
//! that is only loaded to be kept can be loaded once, after the loop. What the iteration before has
//! stored need not be loaded at all.

use smallvec::SmallVec;

use crate::ir::{Access, IntPredicate, Op, Type};
use crate::plan::{Addressing, Carried, Emit, Kind, Origin, Recipe, RecipeId, Shape, VPValue};
use crate::vectorize::condition::choices;
use crate::vectorize::draft::Draft;
use crate::vectorize::evolution::{Affine, Reading};
use crate::vectorize::site::Site;
use crate::vectorize::transform::addresses::substitute;
use crate::vectorize::transform::inductions::at_iteration;

/// The most operations between a phi and the address that it gives.
const MAX_PATH: usize = 3;
/// The most accesses among which a store is matched with a load.
const MAX_SITES: usize = 64;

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
    let plan = &draft.plan;
    let mut path = SmallVec::<[VPValue; MAX_PATH]>::new();
    let mut phi = Some(*plan[id].operands().first()?).filter(|_| plan[id].kind.loads())?;
    while let Some((Op::Gep(_) | Op::SExt | Op::ZExt, operands)) = plan.operation(phi).filter(|_| path.len() < MAX_PATH)
    {
        path.push(phi);
        let mut varying = operands.iter().filter(|&&operand| plan.varies(operand));
        phi = *varying.next().filter(|_| varying.next().is_none())?;
    }
    let header = &plan[plan.definer(phi)?];
    let (Kind::Phi(Carried::Unknown), &[start, next]) = (header.kind, header.operands()) else { return None };
    let (otherwise, arms) = choices(plan, next)?;
    let (access, _) = steady_load(draft, id)?;
    let &[(then, mask)] = &arms[..] else { return None };
    let taken = if otherwise == phi { then } else { Some(otherwise).filter(|_| then == phi)? };
    let ty = draft.ty(plan[id].result());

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
    let kept = draft.phi(Carried::Unknown, &[first]);
    let fresh = draft.plan[twin].result();
    let next = if otherwise == phi { draft.select(mask, fresh, kept) } else { draft.select(mask, kept, fresh) };
    draft.close_phi(kept, &[next]);
    draft.plan.replace_uses(draft.plan[id].result(), kept);
    Some(())
}

/// Gives a phi to each load of what the iteration before has stored.
pub(super) fn carry_stored_values(draft: &mut Draft<'_>) {
    if draft.is_nest() || draft.has_unsettled_loads || draft.sites.len() > MAX_SITES {
        return;
    }
    for at in 0..draft.sites.len() {
        carry_stored(draft, at);
    }
}

fn carry_stored(draft: &mut Draft<'_>, at: usize) -> Option<()> {
    let site = &draft.sites[at];
    let plan = &draft.plan;
    let (Kind::Load(access, Addressing::Scattered), &[from]) = (plan[site.recipe].kind, plan[site.recipe].operands())
    else {
        return None;
    };
    let roots = |site: &'_ Site| site.location.as_ref().map(|it| it.roots.first().copied());
    let writer = draft.sites[at..].iter().find(|other| other.writes && roots(other) == roots(site))?;
    let (Kind::Store(_, Addressing::Scattered), &[stored, to]) =
        (plan[writer.recipe].kind, plan[writer.recipe].operands())
    else {
        return None;
    };
    let loaded = plan[site.recipe].result();
    let bytes = site.bytes;
    let interferes = |other: &Site| other.writes && other.recipe != writer.recipe && draft.may_alias(site, other);
    if from == to
        || site.is_guarded
        || writer.is_guarded
        || plan.ty(stored) != plan.ty(loaded)
        || draft.sites.iter().any(interferes)
    {
        return None;
    }
    let from = draft.exact_affine(from)?;
    let to = draft.exact_affine(to)?;
    let step = from.step.as_constant().filter(|step| step.unsigned_abs() >= bytes as u64 && from.step == to.step)?;
    let first =
        draft.materialize(&from.start, Type::PTR).filter(|_| from.start.distance_to(&to.start) == Some(step))?;
    let load = Recipe::new(Kind::Clone(Op::Load(access)), &[first]);
    let start = draft.plan.define(draft.plan.entry, load, draft.ty(loaded), Shape::Invariant);
    let phi = draft.phi(Carried::Unknown, &[start, stored]);
    draft.plan.replace_uses(loaded, phi);
    Some(())
}

/// An optimizer carries the element that ends one iteration's test into the next, as in `strcmp`. If an
/// exit comes between, that element must be loaded where it is used.
pub(super) fn repeat_late_loads(draft: &mut Draft<'_>) {
    if draft.plan.has_early_exit() && !draft.may_free_memory() {
        let phis: SmallVec<[RecipeId; 8]> = draft.plan.phis(draft.plan.header()).into();
        phis.into_iter().for_each(|id| _ = repeat_load(draft, id));
    }
}

fn repeat_load(draft: &mut Draft<'_>, id: RecipeId) -> Option<()> {
    let plan = &draft.plan;
    let function = draft.context.function;
    let (Kind::Phi(Carried::Unknown), &[start, next]) = (plan[id].kind, plan[id].operands()) else { return None };
    let late = plan.definer(next)?;
    let phi = plan[id].result();
    let ty = plan.ty(start);
    let site =
        draft.sites.iter().find(|site| site.recipe == late && site.is_guarded && plan[late].mask().is_none())?.clone();
    let (Origin::LiveIn(first), (access, address)) = (plan[start].origin, steady_load(draft, late)?) else {
        return None;
    };
    let (Op::Load(_), &[first]) = (function[first].op, function.args(first)) else { return None };
    let first = draft.live_in(first);
    let late = draft.exact_affine(address)?;
    let step = late.step.as_constant().filter(|_| ty.is_int())?;
    draft.exact_affine(first).filter(|first| first.start.distance_to(&late.start) == Some(step))?;

    let again =
        draft.plan.define(draft.plan.entry, Recipe::new(Kind::Clone(Op::Load(access)), &[first]), ty, Shape::Invariant);
    let [before, now] = [start, again].map(|it| draft.unary(Op::Freeze, it));
    let differs = draft.compare(IntPredicate::Ne, before, now);
    let step = draft.int(step);
    draft.bail_if(differs, "an element still holds what was read before the loop");
    let address = draft.phi(Carried::Induction, &[first, step]);
    let load = Recipe::new(Kind::Load(access, Addressing::Scattered), &[address]).standing_for(Some(site.source));
    let early = draft.at_top(|draft| draft.plan.define(draft.block, load, ty, Shape::Varying));
    draft.sites.insert(0, Site { recipe: draft.recipe_id(early), is_guarded: false, ..site });
    draft.plan.replace_uses_if(phi, early, |_, user| user.kind != Kind::Emit(Emit::Final));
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
    let found = at_iteration(draft, &load.1, Type::PTR, iteration)?;
    let copy = draft.emit(Emit::Stored, Type::PTR, &[otherwise]);
    let address = draft.select(none, copy, found);
    let ty = draft.ty(otherwise);
    let access = Access { align_log2: load.0.align_log2.min(ty.bytes().ilog2() as u8), ..Access::default() };
    Some(draft.plan.define(draft.plan.middle, Recipe::new(Kind::Clone(Op::Load(access)), &[address]), ty, Shape::After))
}
