//! Finds how each address moves, and picks the kind of load or store that follows it.
//!
//! Needs the counters, those that step only now and then included. Leaves each site with its place, and an access
//! through a chosen pointer as one for each choice.

use smallvec::SmallVec;

use super::quotients;
use crate::analysis::{Reading, range, roots};
use crate::ir::{Flags, IntPredicate, Op, Type, Value};
use crate::plan::{Addressing, Emit, Kind, Origin, Recipe, RecipeId, Shape, Skip, VPValue};
use crate::vectorize::condition::{Conjunction, choices};
use crate::vectorize::draft::{Doubt, Draft};
use crate::vectorize::evolution::Evolution;
use crate::vectorize::liberties::Liberties;
use crate::vectorize::site::{Place, Site, Sites};
use crate::vectorize::sums::{Affine, Sum};

/// The most places that one access through a selected pointer is split into.
const MAX_CHOICES: usize = 6;
/// How far below an address such a selection is looked for.
pub(super) const MAX_CHOICE_DEPTH: usize = 4;
/// Larger strides and offsets are left to per-lane addresses, so that sums of them cannot overflow.
const MAX_DISTANCE: u64 = 1 << 20;

/// An address, and the lanes that use it.
type Part = (VPValue, Option<VPValue>);
type Parts = SmallVec<[Part; MAX_CHOICES]>;

/// The sites that one turns into.
type Found = SmallVec<[Site; 1]>;

pub(super) fn lower(draft: &mut Draft<'_>, evolution: &mut Evolution, sites: &mut Sites<'_>) {
    let may_hoist = !sites.has_unsettled_loads;
    let mut positions = draft.plan.recipe_map::<usize>();
    let mut all: Vec<Found> = Vec::with_capacity(sites.len());
    for mut site in sites.drain(..) {
        if let (Kind::Clone(Op::Load(_)), Place::Unknown) = (draft.plan[site.recipe].kind, &site.place) {
            site.place = fixed_place(draft, evolution, draft.plan[site.recipe].operands()[0]);
        }
        positions.insert(site.recipe, all.len());
        all.push(smallvec::smallvec![site]);
    }
    draft.rewrite(|draft, id| {
        // The processor fetches ahead by itself where an address moves steadily.
        if let Some(Op::Prefetch(_)) = draft.plan[id].kind.op()
            && affine_address(draft, evolution, id).is_some()
        {
            draft.plan.erase(id);
            return None;
        }
        let (Kind::Load(..) | Kind::Store(..)) = draft.plan[id].kind else { return None };
        let found = &mut all[*positions.get(id)?];
        let site = found.pop()?;
        if affine_address(draft, evolution, id).is_none()
            && let Some(value) = split_choice(draft, evolution, &site, found)
        {
            return value;
        }
        let may_hoist = may_hoist && !site.is_guarded;
        lower_access(draft, evolution, site, may_hoist, found);
        None
    });
    sites.extend(all.into_iter().flatten());
}

fn address(draft: &Draft<'_>, id: RecipeId) -> VPValue {
    draft.plan[id].operands()[usize::from(draft.plan[id].kind.stores())]
}

fn affine_address(draft: &mut Draft<'_>, evolution: &mut Evolution, id: RecipeId) -> Option<Affine> {
    evolution
        .affine(draft, address(draft, id), Reading::Wrapping)
        .filter(|affine| draft.base_of(&affine.start).is_some())
}

fn fixed_place(draft: &mut Draft<'_>, evolution: &mut Evolution, address: VPValue) -> Place {
    let start = evolution.affine(draft, address, Reading::Wrapping).map(|affine| affine.start);
    start.map_or(Place::Unknown, |start| Place::Strided { start, stride: 0 })
}

pub(super) fn set_addressing(
    draft: &mut Draft<'_>,
    id: RecipeId,
    how: Addressing,
    address: &[VPValue],
    mask: Option<VPValue>,
) {
    let recipe = &mut draft.plan[id];
    if let Kind::Load(_, addressing) | Kind::Store(_, addressing) = &mut recipe.kind {
        *addressing = how;
    }
    let stored = &recipe.operands()[..usize::from(recipe.kind.stores())];
    let operands: SmallVec<[VPValue; 3]> = stored.iter().chain(address).copied().collect();
    draft.plan.set_inputs(id, &operands, mask);
}

/// Gives an access its addressing, and adds its site or sites to `found`.
fn lower_access(draft: &mut Draft<'_>, evolution: &mut Evolution, mut site: Site, may_hoist: bool, found: &mut Found) {
    site.place = match affine_address(draft, evolution, site.recipe) {
        Some(affine) if draft.shape_of(&affine.start) == Shape::Varying => {
            lower_packed(draft, evolution, &site, &affine)
        }
        Some(affine) if affine.step.terms.is_empty() => lower_strided(draft, evolution, &site, &affine),
        Some(affine) => version_stride(draft, evolution, &site, &affine, may_hoist, found),
        None if is_widenable(draft, site.recipe) => quotients::lower(draft, evolution, &site),
        None => None,
    }
    .or_else(|| bounded_place(draft, evolution, address(draft, site.recipe)))
    .unwrap_or(Place::Unknown);
    found.push(site);
}

fn is_widenable(draft: &Draft<'_>, id: RecipeId) -> bool {
    let ty = draft.plan.data_type(&draft.plan[id]);
    ty.fits_a_lane() && !ty.is_bool()
}

fn lower_strided(draft: &mut Draft<'_>, evolution: &mut Evolution, site: &Site, affine: &Affine) -> Option<Place> {
    let id = site.recipe;
    let stride = affine.step.constant;
    if stride.unsigned_abs() > MAX_DISTANCE {
        return None;
    }
    if stride.abs() == site.bytes && is_widenable(draft, id) {
        let base = draft.pointer(&affine.start)?;
        let offset = affine.start.constant;
        set_addressing(
            draft,
            id,
            Addressing::Consecutive { offset, reversed: stride < 0 },
            &[base],
            draft.plan[id].mask(),
        );
    }
    evolution.assume(draft, affine);

    Some(Place::Strided { start: affine.start.clone(), stride })
}

/// Bets that a stride from before the loop is the element's size, or for a load's byte stride, zero.
fn version_stride(
    draft: &mut Draft<'_>,
    evolution: &mut Evolution,
    site: &Site,
    affine: &Affine,
    may_hoist: bool,
    found: &mut Found,
) -> Option<Place> {
    let &[(_, unit)] = &affine.step.terms[..] else { return None };
    let is_plausible = affine.step.constant == 0 && unit > 0 && site.bytes % unit == 0;
    if draft.is_nest()
        || !is_plausible
        || !is_widenable(draft, site.recipe)
        || !draft.is_known_before(affine, Shape::Invariant)
        || !draft.take(Liberties::GUESS)
    {
        return None;
    }

    let stride = draft.integer(&affine.step);
    let stride = if site.is_guarded { draft.unary(Op::Freeze, stride) } else { stride };
    let Kind::Load(access, _) = draft.plan[site.recipe].kind else {
        return assume_consecutive(draft, evolution, site, affine, stride);
    };
    if unit != 1 || !may_hoist || affine.wraps != 0 || !draft.take(Liberties::MOVE_ACCESSES) {
        return assume_consecutive(draft, evolution, site, affine, stride);
    }
    let other = draft.with_constant(Op::And, stride, !site.bytes);
    let other = draft.compare_constant(IntPredicate::Ne, other, 0);
    draft.check(other, "a stride is zero or one element", Doubt::Stride);
    let first = draft.materialize(&affine.start, Type::PTR)?;
    let ty = draft.ty(draft.plan[site.recipe].result());
    let element = draft.load_before(access, ty, first);
    let copies = draft.emit(Emit::Repeated, Type::PTR, &[element]);
    let stays = draft.compare_constant(IntPredicate::Eq, stride, 0);
    let base = draft.select(stays, copies, first);
    set_addressing(draft, site.recipe, Addressing::Stepped, &[base, stride], None);
    let place = Place::Strided { start: affine.start.clone(), stride: 0 };
    found.push(Site { recipe: draft.recipe_id(element), place, only_if: Some(stays), ..site.clone() });
    Some(Place::Strided { start: affine.start.clone(), stride: site.bytes })
}

fn assume_consecutive(
    draft: &mut Draft<'_>,
    evolution: &mut Evolution,
    site: &Site,
    affine: &Affine,
    stride: VPValue,
) -> Option<Place> {
    let other = draft.compare_constant(IntPredicate::Ne, stride, site.bytes);
    draft.check(other, "a stride is one element", Doubt::Stride);
    lower_strided(draft, evolution, site, &Affine { step: Sum::constant(site.bytes), ..affine.clone() })
}

/// An access at a conditional counter: a compressing store or an expanding load.
fn lower_packed(draft: &mut Draft<'_>, evolution: &mut Evolution, site: &Site, affine: &Affine) -> Option<Place> {
    let id = site.recipe;
    let is_count = |value: VPValue| evolution.tallies.iter().any(|tally| tally.count == value);
    let &(mut count, factor) = affine.start.terms.iter().find(|term| is_count(term.0))?;
    let mut start = affine.start.clone();
    let step = affine.step.as_constant()?;
    start.add_term(count, factor.wrapping_neg());
    let is_steady = factor.unsigned_abs() == site.bytes as u64 && (step == 0 || step == -factor);
    if !is_steady || draft.shape_of(&start) != Shape::Invariant || !is_widenable(draft, id) {
        return None;
    }
    let mut counted = draft.plan[draft.recipe_id(count)].mask();
    // The iteration less a count is the count of the other lanes.
    if step != 0 {
        let others = draft.not(counted?);
        count = super::carried::count_lanes(draft, others).0;
        counted = Some(others);
    }
    if !Conjunction::of_mask(&draft.plan, draft.plan[id].mask()).equals(&Conjunction::of_mask(&draft.plan, counted)) {
        // A branch-free filter stores every value, and overwrites those that it does not keep, except the last.
        if !draft.plan[id].kind.stores() || draft.plan[id].mask().is_some() {
            return None;
        }
        let last = draft.emit(Emit::LastLane, Type::I1, &[]);
        counted = Some(draft.binary(Op::Or, counted?, last));
    }
    let base = draft.materialize(&start, Type::PTR)?;
    let descends = if step == 0 { factor < 0 } else { step < 0 };
    set_addressing(
        draft,
        id,
        if descends { Addressing::PackedDown } else { Addressing::Packed },
        &[base, count],
        counted,
    );
    evolution.assume(draft, affine);
    Some(Place::Packed { start, descends })
}

/// The place of an access to a table, by an index whose range is small.
fn bounded_place(draft: &mut Draft<'_>, evolution: &mut Evolution, address: VPValue) -> Option<Place> {
    let (Op::Gep(scale), &[base, index]) = draft.plan.operation(address)? else { return None };
    let scale = i128::from(scale);
    let range = range(&draft.plan, index);
    let reach = range.high.checked_sub(range.low)?.checked_mul(scale).filter(|&reach| reach <= MAX_DISTANCE.into())?;
    let mut start = evolution.exact(draft, base).filter(Affine::is_fixed)?.start;
    start.constant = start.constant.wrapping_add(range.low.checked_mul(scale)?.try_into().ok()?);
    Some(Place::Within { start, reach: reach as i64 })
}

/// Replaces an access through a selected pointer or offset with a masked one for each choice.
/// Returns the loaded value, if there is one.
fn split_choice(
    draft: &mut Draft<'_>,
    evolution: &mut Evolution,
    site: &Site,
    found: &mut Found,
) -> Option<Option<VPValue>> {
    let id = site.recipe;
    if !is_widenable(draft, id) {
        return None;
    }
    let mut parts = Parts::new();
    let whole = (address(draft, id), draft.plan[id].mask());
    expand_choices(draft, evolution, whole, site.bytes, &mut parts, &mut { 2 * MAX_CHOICES })?;
    if parts.len() == 1 {
        return None;
    }
    // A load may stay put in some lanes, as at the edge of an array, if the others get a masked load.
    let fixed = parts.iter().filter(|part| draft.plan.is_invariant(part.0)).count();
    let can_mask = |access| {
        draft.context.machine.supports(Op::MaskedLoad(access), draft.context.natural(Type::int(8 * site.bytes as u32)))
    };
    if fixed == parts.len() || fixed > 0 && !matches!(draft.plan[id].kind, Kind::Load(access, _) if can_mask(access)) {
        return None;
    }
    // A choice of offsets often avoids one that is out of bounds.
    let bases: SmallVec<[_; MAX_CHOICES]> =
        parts.iter().map(|part| evolution.affine(draft, part.0, Reading::Wrapping).map(|it| it.start)).collect();
    let mut pairs = bases.iter().flatten().zip(bases.iter().flatten().skip(1));
    let moves_far = pairs.any(|(a, b)| {
        draft.base_of(a) == draft.base_of(b) && a.distance_to(b).is_none() && draft.shape_of(a) != Shape::Varying
    });
    let original = draft.plan[id].clone();
    let mut loaded = None;
    for (address, mask) in parts.into_iter().rev() {
        let stored = &original.operands()[..usize::from(original.kind.stores())];
        let operands: SmallVec<[VPValue; 2]> = stored.iter().copied().chain([address]).collect();
        let kind = match original.kind {
            Kind::Load(access, _) if draft.plan.is_invariant(address) => Kind::Load(access, Addressing::Uniform),
            kind => kind,
        };
        let recipe = Recipe::new(kind, &operands).masked(mask).standing_for(original.source);
        let recipe = draft.plan.append(draft.block, recipe);
        if moves_far && fixed == 0 {
            draft.plan[recipe].skip = Skip::Always;
        }
        let value = original.results().first().map(|&it| draft.plan.add_result(recipe, draft.ty(it), Shape::Varying));
        let mut part = Site { recipe, is_guarded: true, ..site.clone() };
        if let Some((location, base)) = part.location.as_mut().zip(outer_base(draft, address)) {
            location.roots = roots(draft.context.function, base);
        }
        lower_access(draft, evolution, part, false, found);
        // In a nested loop, its base has just been computed behind it.
        draft.plan.move_to_end(recipe);
        if let (Some(value), Some(mask)) = (value, mask) {
            loaded = Some(loaded.map_or(value, |earlier| draft.select(mask, value, earlier)));
        }
    }
    if loaded.is_none() {
        draft.plan.erase(id);
    }
    Some(loaded)
}

/// The pointer from before the loop that an address only adds to.
fn outer_base(draft: &Draft<'_>, mut address: VPValue) -> Option<Value> {
    while let Some((Op::Gep(_), &[base, _])) = draft.plan.operation(address) {
        address = base;
    }
    if let Origin::LiveIn(base) = draft.plan[address].origin { Some(base) } else { None }
}

/// Adds to `parts` the consecutive, packed or fixed addresses that an address is chosen from.
fn expand_choices(
    draft: &mut Draft<'_>,
    evolution: &mut Evolution,
    (address, mut rest): Part,
    bytes: i64,
    parts: &mut Parts,
    budget: &mut usize,
) -> Option<()> {
    *budget = budget.checked_sub(1)?;
    if let Some(affine) = evolution.affine(draft, address, Reading::Wrapping) {
        parts.push((address, rest));
        let is_packed = draft.shape_of(&affine.start) == Shape::Varying;
        let is_consecutive = affine.step.as_constant()?.unsigned_abs() == bytes as u64;
        let is_fixed = draft.plan.is_invariant(address);
        return ((is_packed || is_consecutive || is_fixed) && parts.len() <= MAX_CHOICES).then_some(());
    }
    let mut path = SmallVec::new();
    let choice = find_choice(draft, evolution, address, &mut path)?;
    let (first, arms) = choices(&draft.plan, choice).or_else(|| {
        let (predicate, [counter, limit]) = clamp(draft, choice)?;
        let within = draft.compare(predicate, counter, limit);
        let ty = draft.ty(choice);
        let (beyond, free) = match draft.plan.made_by::<2>(choice, Op::USubSat) {
            Some(_) => (draft.constant(ty, 0), draft.flagged(Op::Sub, ty, Flags::NUW, &[counter, limit])),
            None => (limit, counter),
        };
        Some((beyond, smallvec::smallvec![(free, within)]))
    })?;
    for (arm, condition) in arms.into_iter().rev() {
        let part = (substitute(draft, &path, choice, arm), Some(draft.and(rest, condition)));
        expand_choices(draft, evolution, part, bytes, parts, budget)?;
        let otherwise = draft.not(condition);
        rest = Some(draft.and(rest, otherwise));
    }
    let address = substitute(draft, &path, choice, first);
    expand_choices(draft, evolution, (address, rest), bytes, parts, budget)
}

/// The operands of a minimum, a maximum or a saturating difference with a fixed limit, and how the
/// first compares where the limit does not bite.
pub(super) fn clamp(draft: &Draft<'_>, value: VPValue) -> Option<(IntPredicate, [VPValue; 2])> {
    let (op, &[a, b]) = draft.plan.operation(value)? else { return None };
    let predicate = match op {
        Op::SMin => IntPredicate::Sle,
        Op::SMax => IntPredicate::Sge,
        Op::UMin => IntPredicate::Ule,
        Op::UMax => IntPredicate::Uge,
        Op::USubSat if draft.plan.is_invariant(b) => IntPredicate::Uge,
        _ => return None,
    };
    [[a, b], [b, a]].into_iter().find(|pair| draft.plan.is_invariant(pair[1])).map(|pair| (predicate, pair))
}

/// Finds the select, blend or clamp that keeps `value` from being affine, and the operations from it up to `value`.
fn find_choice(
    draft: &mut Draft<'_>,
    evolution: &mut Evolution,
    value: VPValue,
    path: &mut SmallVec<[VPValue; 4]>,
) -> Option<VPValue> {
    if choices(&draft.plan, value).is_some() || clamp(draft, value).is_some() {
        return Some(value);
    }
    let (op, operands) = draft.plan.operation(value)?;
    if path.len() == MAX_CHOICE_DEPTH || !matches!(op, Op::Gep(_) | Op::Add | Op::Sub | Op::SExt | Op::ZExt) {
        return None;
    }
    let mut operands = SmallVec::<[VPValue; 2]>::from_slice(operands).into_iter();
    let odd = operands.find(|&operand| evolution.affine(draft, operand, Reading::Wrapping).is_none())?;
    path.push(value);
    find_choice(draft, evolution, odd, path)
}

/// Repeats the operations of `path`, from its end, with `new` in the place of `old`.
pub(super) fn substitute(draft: &mut Draft<'_>, path: &[VPValue], mut old: VPValue, mut new: VPValue) -> VPValue {
    for &value in path.iter().rev() {
        let recipe = &draft.plan[draft.recipe_id(value)];
        let operands: SmallVec<[_; 2]> = recipe.operands().iter().map(|&it| if it == old { new } else { it }).collect();
        let op = recipe.kind.op().expect("the path has plain operations");
        let flags = recipe.flags;
        old = value;
        new = draft.flagged(op, draft.ty(value), flags, &operands);
    }
    new
}
