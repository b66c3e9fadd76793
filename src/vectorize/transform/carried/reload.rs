//! Trades loads for carried values, and the other way round.
//!
//! In `if (a[i] < a[best]) best = i`, what `a[best]` gives can be carried beside `best`. And a value
//! that is only loaded to be kept can be loaded once, after the loop. What the iteration before has
//! stored need not be loaded at all.

use smallvec::SmallVec;

use super::{Replacement, only};
use crate::analysis::Reading;
use crate::ir::{Access, IntPredicate, Op, Type};
use crate::plan::{Addressing, Carried, Emit, Kind, Origin, Recipe, RecipeId, Shape, VPValue};
use crate::vectorize::evolution::Evolution;
use crate::vectorize::liberties::Liberties;
use crate::vectorize::site::{Site, Sites};
use crate::vectorize::sums::Affine;
use crate::vectorize::transform::dependences::is_in_loop;

use crate::vectorize::draft::Draft;
use crate::vectorize::transform::addresses::substitute;

/// The most operations between a phi and the address that it gives.
const MAX_PATH: usize = 3;
/// The most accesses among which a store is matched with a load.
const MAX_SITES: usize = 64;

/// A larger step is not followed, so that no sum with it overflows.
const MAX_STEP: u64 = 1 << 40;

/// The access and the address of a load from memory that the loop does not write.
fn steady_load(draft: &Draft<'_>, sites: &Sites<'_>, id: RecipeId) -> Option<(Access, VPValue)> {
    let (Kind::Load(access, Addressing::Scattered), &[address]) = (draft.plan[id].kind, draft.plan[id].operands())
    else {
        return None;
    };
    let site = sites.iter().find(|site| site.recipe == id)?;
    (!sites.may_be_written(site) && draft.ty(draft.plan[id].result()).fits_a_lane()).then_some((access, address))
}

/// Gives a phi of its own to each load whose address is a selected index or pointer.
pub(super) fn carry_selected_loads(draft: &mut Draft<'_>, evolution: &mut Evolution, sites: &mut Sites<'_>) {
    let loads: SmallVec<[RecipeId; 8]> = sites.iter().filter(|site| !site.is_guarded).map(|site| site.recipe).collect();
    for &id in &loads {
        carry(draft, evolution, sites, id, &loads);
    }
}

fn carry(
    draft: &mut Draft<'_>,
    evolution: &mut Evolution,
    sites: &mut Sites<'_>,
    id: RecipeId,
    loads: &[RecipeId],
) -> Option<()> {
    let plan = &draft.plan;
    let mut path = SmallVec::<[VPValue; MAX_PATH]>::new();
    if !plan[id].kind.loads() || sites.has_unsettled_loads {
        return None;
    }
    let mut phi = *plan[id].operands().first()?;
    while path.len() < MAX_PATH
        && let Some((Op::Gep(_) | Op::SExt | Op::ZExt, operands)) = plan.operation(phi)
    {
        path.push(phi);
        phi = *only(operands.iter().filter(|&&operand| plan.varies(operand)))?;
    }
    let header = &plan[plan.definer(phi)?];
    let (Kind::Phi(Carried::Unknown), &[start, next]) = (header.kind, header.operands()) else { return None };
    let replacement = Replacement::of(plan, phi, next)?;
    let (access, _) = steady_load(draft, sites, id)?;
    let ty = draft.ty(plan[id].result());

    let address = substitute(draft, &path, phi, replacement.value);
    let place = evolution.affine(draft, address, Reading::Wrapping)?;
    let twin = *loads.iter().find(|&&other| {
        let Some((_, address)) = steady_load(draft, sites, other) else { return false };
        draft.ty(draft.plan[other].result()) == ty
            && evolution.affine(draft, address, Reading::Wrapping).as_ref() == Some(&place)
    })?;
    let address = substitute(draft, &path, phi, start);
    evolution.assume(draft, &place);
    let first = draft.load_before(access, ty, address);
    let kept = replacement.carry_beside(draft, first, draft.plan[twin].result());
    draft.plan.replace_uses(draft.plan[id].result(), kept);
    Some(())
}

/// Gives a phi to each load of what the iteration before has stored.
pub(super) fn carry_stored_values(draft: &mut Draft<'_>, evolution: &mut Evolution, sites: &mut Sites<'_>) {
    if draft.is_nest() || sites.has_unsettled_loads || sites.len() > MAX_SITES {
        return;
    }
    for at in 0..sites.len() {
        carry_stored(draft, evolution, sites, at);
    }
}

fn carry_stored(draft: &mut Draft<'_>, evolution: &mut Evolution, sites: &mut Sites<'_>, at: usize) -> Option<()> {
    let site = &sites[at];
    let (Kind::Load(access, Addressing::Scattered), false) = (draft.plan[site.recipe].kind, site.is_guarded) else {
        return None;
    };
    let roots = |site: &'_ Site| site.location.as_ref().map(|it| it.roots.first().copied());
    let address = |site: &Site| draft.plan[site.recipe].operands().last().copied();
    sites[at..].iter().find(|other| other.writes && roots(other) == roots(site) && address(other) != address(site))?;
    let (from, step) = stepping(draft, evolution, site).filter(|(_, step)| step.unsigned_abs() >= site.bytes as u64)?;
    // Of the stores to the array, the others must be to other fields of its records.
    let mut writers = SmallVec::<[(usize, i64); 1]>::new();
    for (index, other) in sites.iter().enumerate().filter(|(_, other)| other.writes && sites.may_alias(site, other)) {
        let distance = distance(draft, evolution, &from, other)?;
        let within = distance.rem_euclid(step.abs());
        writers.extend((within < site.bytes || within + other.bytes > step.abs()).then_some((index, distance)));
    }
    let &[(writer, distance)] = &writers[..] else { return None };
    let stored = draft.plan[sites[writer].recipe].operands()[0];
    let loaded = draft.plan[site.recipe].result();
    if writer < at || distance != step || sites[writer].is_guarded || draft.ty(stored) != draft.ty(loaded) {
        return None;
    }
    let first = draft.materialize(&from.start, Type::PTR)?;
    let start = draft.load_before(access, draft.ty(loaded), first);
    let phi = draft.phi(Carried::Unknown, &[start, stored]);
    draft.plan.replace_uses(loaded, phi);
    Some(())
}

/// The address of an access that moves by a constant, and that constant.
fn stepping(draft: &mut Draft<'_>, evolution: &mut Evolution, site: &Site) -> Option<(Affine, i64)> {
    let recipe = &draft.plan[site.recipe];
    let (Kind::Load(_, Addressing::Scattered) | Kind::Store(_, Addressing::Scattered)) = recipe.kind else {
        return None;
    };
    let address = evolution.exact(draft, *recipe.operands().last()?)?;
    let step = address.step.as_constant().filter(|step| step.unsigned_abs() < MAX_STEP)?;
    Some((address, step))
}

/// How far an access lies above an address in every iteration.
fn distance(draft: &mut Draft<'_>, evolution: &mut Evolution, from: &Affine, to: &Site) -> Option<i64> {
    let (to, _) = stepping(draft, evolution, to).filter(|(to, _)| to.step == from.step)?;
    from.start.distance_to(&to.start)
}

/// An optimizer carries an element that one iteration loads into the next, which would load it too. It must be loaded
/// again if an exit comes between, as in `strcmp`. Elsewhere a load is cheaper than a shuffle, and a pack can take it
/// with its neighbours.
pub(super) fn repeat_late_loads(draft: &mut Draft<'_>, evolution: &mut Evolution, sites: &mut Sites<'_>) {
    if !draft.is_nest() && !draft.context.may_free_memory() {
        let phis: SmallVec<[RecipeId; 8]> = draft.plan.phis(draft.plan.header()).into();
        for id in phis {
            repeat_load(draft, evolution, sites, id);
        }
    }
}

fn repeat_load(draft: &mut Draft<'_>, evolution: &mut Evolution, sites: &mut Sites<'_>, id: RecipeId) -> Option<()> {
    let packs = draft.take(Liberties::PACK);
    let plan = &draft.plan;
    let function = draft.context.function;
    let (Kind::Phi(Carried::Unknown), &[start, next]) = (plan[id].kind, plan[id].operands()) else { return None };
    let late = plan.definer(next)?;
    let phi = plan[id].result();
    let ty = plan.ty(start);
    let has_exit = plan.has_early_exit();
    let at = sites.iter().position(|site| site.recipe == late && site.is_guarded == has_exit)?;
    let site = sites[at].clone();
    let (Origin::LiveIn(first), Kind::Load(access, _), None) = (plan[start].origin, plan[late].kind, plan[late].mask())
    else {
        return None;
    };
    let (Op::Load(_), &[first]) = (function[first].op, function.args(first)) else { return None };
    let first = draft.live_in(first);
    let (late, step) = stepping(draft, evolution, &site)?;
    let mut changes_it = |other: &Site| {
        let is_apart = |distance: i64| distance >= site.bytes || distance <= -other.bytes;
        other.writes && sites.may_alias(&site, other) && !distance(draft, evolution, &late, other).is_some_and(is_apart)
    };
    let is_stale =
        if has_exit || !packs { sites.may_be_written(&site) } else { sites[at..].iter().any(&mut changes_it) };
    let is_number = ty.fits_a_lane() && (ty.is_int() || ty.is_float() && !has_exit);
    if is_stale || !is_number || evolution.exact(draft, first)?.start.distance_to(&late.start) != Some(step) {
        return None;
    }
    if !has_exit && (sites.has_unsettled_loads || sites.iter().any(|other| other.writes && !is_in_loop(draft, other))) {
        return None;
    }

    let again = draft.load_before(access, ty, first);
    let [before, now] = [start, again].map(|it| {
        let bits = if ty.is_float() { draft.op(Op::Bitcast, ty.as_int(), &[it]) } else { it };
        draft.unary(Op::Freeze, bits)
    });
    let differs = draft.compare(IntPredicate::Ne, before, now);
    let step = draft.int(step);
    draft.bail_if(differs, "an element still holds what was read before the loop");
    let address = draft.phi(Carried::Induction, &[first, step]);
    let load = Recipe::new(Kind::Load(access, Addressing::Scattered), &[address]).standing_for(Some(site.source));
    let early = draft.at_top(|draft| draft.plan.define(draft.block, load, ty, Shape::Varying));
    sites.insert(0, Site { recipe: draft.recipe_id(early), is_guarded: false, ..site });
    draft.plan.replace_uses_if(phi, early, |_, user| user.kind != Kind::Emit(Emit::Final));
    if !has_exit {
        let done = draft.emit(Emit::Done, Type::I64, &[]);
        let address = draft.advance(first, step, done);
        let last = draft.plan.define(
            draft.plan.middle,
            Recipe::new(Kind::Clone(Op::Load(access)), &[address]),
            ty,
            Shape::After,
        );
        draft.replace_final_value(phi, last);
    }
    Some(())
}

/// The access and the address of a conditional load that can wait until after the loop.
pub(super) fn postponable(
    draft: &mut Draft<'_>,
    evolution: &mut Evolution,
    sites: &mut Sites<'_>,
    value: VPValue,
) -> Option<(Access, Affine)> {
    let id = draft.plan.definer(value)?;
    if draft.plan[id].mask().is_none() || draft.plan[value].users.len() != 1 || draft.ty(value).is_bool() {
        return None;
    }
    let (access, address) = steady_load(draft, sites, id)?;
    Some((access, evolution.exact(draft, address).filter(|it| draft.base_of(&it.start).is_some())?))
}

/// What such a load gave in one iteration, or `otherwise` if `none` holds.
pub(super) fn load_later(
    draft: &mut Draft<'_>,
    load: &(Access, Affine),
    iteration: VPValue,
    none: VPValue,
    otherwise: VPValue,
) -> Option<VPValue> {
    let found = draft.at_iteration(&load.1, Type::PTR, iteration)?;
    let copy = draft.emit(Emit::Stored, Type::PTR, &[otherwise]);
    let address = draft.select(none, copy, found);
    let ty = draft.ty(otherwise);
    let access = Access { align_log2: load.0.align_log2.min(ty.bytes().ilog2() as u8), ..Access::default() };
    Some(draft.plan.define(draft.plan.middle, Recipe::new(Kind::Clone(Op::Load(access)), &[address]), ty, Shape::After))
}
