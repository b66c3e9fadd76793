//! Values kept from the iteration that met a condition: the last such, or the one with the best key.
//!
//! Each lane runs the selection on its own iterations, and stamps what it keeps with the time. The
//! stamps settle ties between lanes as the scalar loop would.

use smallvec::SmallVec;

use super::accumulate::{Addend, compared_bits, name_after, reduction, scan};
use super::reload::{load_later, postponable};
use super::{Cycle, Replacement, chain, loop_users, nan, only};
use crate::ir::{Flags, FloatPredicate, IntPredicate, Op, ReduceOp, Type};
use crate::plan::{Carried, Emit, Extremum, Kind, Plan, Recipe, VPValue};
use crate::vectorize::condition::{Conjunction, Literal, choices};
use crate::vectorize::draft::Draft;
use crate::vectorize::evolution::Evolution;
use crate::vectorize::site::Sites;

/// Stamps that no vector gets: zero, and those that a last round of parts may need.
const SPARE_STAMPS: i64 = 16;

/// A phi that takes `value` where `condition` holds, and stays as it is elsewhere.
struct Update {
    phi: VPValue,
    next: VPValue,
    condition: Conjunction,
    value: VPValue,
    /// Whether its selects let a zero of either sign stand for the other.
    ignores_zero_sign: bool,
}

/// What the test of an [`Update`] looks for.
struct Search {
    extremum: Extremum,
    flags: Flags,
    /// Whether the test holds if either side is NaN.
    takes_nan: bool,
}

/// A minimum or maximum, with the values that are kept beside it.
pub(super) fn by_key(
    draft: &mut Draft<'_>,
    evolution: &mut Evolution,
    sites: &mut Sites<'_>,
    cycle: &Cycle,
) -> Option<()> {
    let mut key = update(&draft.plan, cycle, cycle.phi)?;
    let is_load = |value: &VPValue| draft.plan[draft.recipe_id(*value)].kind.loads();
    let loads: SmallVec<[VPValue; 2]> = cycle.dependents.keys().filter(is_load).collect();
    loads.iter().try_for_each(|&load| postponable(draft, evolution, sites, load).map(drop))?;
    let plan = &draft.plan;
    let mut payloads: SmallVec<[Update; 2]> = SmallVec::new();
    for dependent in cycle.dependents.keys() {
        match plan[plan.definer(dependent)?].kind {
            _ if dependent == cycle.phi => {}
            Kind::Phi(Carried::Unknown) => payloads.push(update(plan, cycle, dependent)?),
            Kind::Load(..) | Kind::Blend | Kind::Widen(Op::Select | Op::ICmp(_) | Op::FCmp(_)) => {}
            Kind::Widen(Op::SMin | Op::SMax | Op::UMin | Op::UMax | Op::And | Op::Or | Op::Xor) => {}
            _ => return None,
        }
        if loop_users(plan, dependent).any(|user| plan[user].results().is_empty()) {
            return None;
        }
    }
    // An integer key is often a minimum, and only what is kept beside it shows the comparison.
    let mut stated = None;
    if cycle.reaches(key.value) {
        let (op, &[a, b]) = plan.operation(key.value)? else { return None };
        key.value = only([a, b].into_iter().filter(|&operand| operand != cycle.phi))?;
        stated = ReduceOp::of(op);
        let condition = &payloads.first()?.condition;
        key.condition.push(*condition.0.iter().find(|literal| cycle.reaches(literal.0))?);
        stated?;
    }
    let test = test_on_phi(cycle, &key)?;
    let Search { extremum, flags, takes_nan } =
        search(draft, test, key.value, cycle.phi).filter(|it| stated.is_none_or(|op| op == it.extremum.op))?;
    let is_kept = |load: &VPValue| payloads.iter().any(|payload| payload.value == *load);
    let is_stray =
        |it: &Update| cycle.reaches(it.value) && !loads.contains(&it.value) || !it.condition.equals(&key.condition);
    if payloads.iter().any(is_stray) || !loads.iter().all(is_kept) {
        return None;
    }
    let ty = draft.ty(cycle.phi);
    let ignores_zero_sign = key.ignores_zero_sign || draft.context.function.attributes.ignores_zero_sign;
    if payloads.is_empty() && (ty.is_int() || flags.contains(Flags::NNAN) && ignores_zero_sign) {
        key.condition.0.retain(|literal| *literal != test);
        let addend = Addend { value: key.value, mask: draft.mask_of(&key.condition) };
        let flags = if ty.is_int() { Flags::NONE } else { Flags::NNAN | Flags::NSZ };
        let phi = reduction(draft, extremum.op, flags, cycle.start, addend);
        name_after(draft, phi, cycle.phi);
        let last = draft.final_value(phi);
        draft.replace_final_value(cycle.phi, last);
        return Some(());
    }
    if takes_nan {
        leave_on_nan(draft, cycle, &key, test)?;
    }
    let mask = draft.mask_of(&key.condition)?;
    let stamp = stamp(draft, mask, ty.bits(), Some((extremum, cycle.phi)));
    track(draft, key.phi, key.next, stamp);
    for payload in payloads {
        keep(draft, evolution, sites, payload.phi, payload.next, Some(payload.value), stamp);
    }
    Some(())
}

/// The one test of an update that looks at the phi, if the value that it takes does not.
fn test_on_phi(cycle: &Cycle, key: &Update) -> Option<Literal> {
    if cycle.reaches(key.value) {
        return None;
    }
    only(key.condition.0.iter().copied().filter(|literal| cycle.reaches(literal.0)))
}

/// A minimum or maximum that the loop looks at as it goes.
pub(super) fn running(draft: &mut Draft<'_>, cycle: &Cycle) -> Option<()> {
    if draft.is_nest() {
        return None;
    }
    let mut key = update(&draft.plan, cycle, cycle.phi)?;
    let test = test_on_phi(cycle, &key)?;
    let Search { extremum, takes_nan, .. } = search(draft, test, key.value, cycle.phi)?;
    let ty = draft.ty(cycle.phi);
    if takes_nan {
        leave_on_nan(draft, cycle, &key, test)?;
    }
    key.condition.0.retain(|literal| *literal != test);
    let mut value = key.value;
    let mut kind = Kind::Scan(extremum.op);
    let mut worst = extremum.op.identity(ty, Flags::NONE);
    if ty.is_float() {
        let (limit, beats) = match extremum.op {
            ReduceOp::MaxNum => (f64::NEG_INFINITY, FloatPredicate::Ogt),
            _ => (f64::INFINITY, FloatPredicate::Olt),
        };
        worst = if ty == Type::F32 { (limit as f32).to_bits().into() } else { limit.to_bits().into() };
        let limit = draft.constant(ty, worst as u64);
        let is_number = draft.op(Op::FCmp(beats), Type::I1, &[value, limit]);
        value = draft.select(is_number, value, limit);
        kind = Kind::RunningBest(extremum);
    }
    let worst = draft.constant(ty, worst as u64);
    let value = draft.mask_of(&key.condition).map_or(value, |mask| draft.select(mask, value, worst));
    let [before, after, phi] = scan(draft, Recipe::new(kind, &[value]), cycle.start);
    cycle.replace(&mut draft.plan, before, after);
    name_after(draft, phi, cycle.phi);
    let last = draft.final_value(phi);
    draft.replace_final_value(cycle.phi, last);
    Some(())
}

/// A test that a NaN passes lets the keys start over, which lanes cannot follow. So the scalar loop
/// takes over at the first NaN.
fn leave_on_nan(draft: &mut Draft<'_>, cycle: &Cycle, key: &Update, test: Literal) -> Option<()> {
    let mut condition = key.condition.clone();
    condition.0.retain(|literal| *literal != test);
    let mask = draft.mask_of(&condition);
    nan::leave_at_first(draft, cycle, key.value, mask)
}

/// The last value that met a condition, which does not depend on the phi.
pub(super) fn last(
    draft: &mut Draft<'_>,
    evolution: &mut Evolution,
    sites: &mut Sites<'_>,
    cycle: &Cycle,
) -> Option<()> {
    let links = chain::links(&draft.plan, cycle)?;
    let is_observed = cycle.is_observed(&draft.plan, &links);
    let never = draft.constant(Type::I1, 0);
    let always = draft.constant(Type::I1, 1);
    let mut changes: SmallVec<[VPValue; 8]> = SmallVec::new();
    let mut values: SmallVec<[VPValue; 2]> = SmallVec::new();
    for &link in &links {
        let (first, arms) = choices(&draft.plan, link).filter(|it| it.1.iter().all(|arm| !cycle.reaches(arm.1)))?;
        let mut changed = |value: VPValue| match links.iter().position(|&it| it == value) {
            Some(at) => changes[at],
            None if value == cycle.phi => never,
            None => {
                values.push(value);
                always
            }
        };
        let first = changed(first);
        let change = arms.iter().fold(first, |rest, &(arm, mask)| match (changed(arm), rest) {
            both if both == (always, never) => mask,
            (arm, rest) => draft.select(mask, arm, rest),
        });
        changes.push(change);
    }
    let changed = *changes.last()?;
    let sole = values.first().copied().filter(|first| values.iter().all(|value| value == first));
    if is_observed {
        if draft.is_nest() {
            return None;
        }
        let recipe = Recipe::new(Kind::Fill, &[sole?]).masked(Some(changed));
        let [before, after, phi] = scan(draft, recipe, cycle.start);
        cycle.replace(&mut draft.plan, before, after);
        let last = draft.final_value(phi);
        draft.replace_final_value(cycle.phi, last);
        return Some(());
    }
    if let Some(value) = sole.filter(|&value| draft.plan.is_invariant(value)) {
        let phi = reduction(draft, ReduceOp::Or, Flags::NONE, never, Addend { value: changed, mask: None });
        let any = draft.final_value(phi);
        let last = draft.select(any, value, cycle.start);
        draft.replace_final_value(cycle.phi, last);
        return Some(());
    }
    let stamp = stamp(draft, changed, compared_bits(draft, changed), None);
    keep(draft, evolution, sites, cycle.phi, cycle.next, sole, stamp);
    Some(())
}

fn update(plan: &Plan, cycle: &Cycle, phi: VPValue) -> Option<Update> {
    let next = plan[plan.definer(phi)?].operands()[1];
    let mut value = next;
    let mut condition = Conjunction::default();
    let mut ignores_zero_sign = false;
    while cycle.reaches(value) && choices(plan, value).is_some() {
        let Replacement { value: rest, mask, when } = Replacement::of(plan, phi, value)?;
        condition.require(plan, mask, when);
        // Whatever is taken passes each select, so one of them is enough.
        ignores_zero_sign |= plan[plan.definer(value)?].flags.contains(Flags::NSZ);
        value = rest;
    }
    plan.ty(phi).fits_a_lane().then_some(Update { phi, next, condition, value, ignores_zero_sign })
}

/// What a test that lets `value` replace `key` looks for.
fn search(draft: &Draft<'_>, (mask, wanted): Literal, value: VPValue, key: VPValue) -> Option<Search> {
    let plan = &draft.plan;
    let mut takes_nan = false;
    let (op, operands) = plan.operation(mask)?;
    let swapped = operands == [key, value];
    if !swapped && operands != [value, key] || plan.ty(key).is_ptr() || plan.ty(key).is_bool() {
        return None;
    }
    let flags = plan[plan.definer(mask)?].flags;
    let (op, last_wins) = match op {
        Op::ICmp(predicate) => {
            let predicate = if wanted { predicate } else { predicate.inverted() };
            let predicate = if swapped { predicate.swapped() } else { predicate };
            let (min, max) =
                if predicate.is_signed() { (ReduceOp::SMin, ReduceOp::SMax) } else { (ReduceOp::UMin, ReduceOp::UMax) };
            match predicate.unsigned() {
                relation @ (IntPredicate::Ult | IntPredicate::Ule) => (min, relation == IntPredicate::Ule),
                relation @ (IntPredicate::Ugt | IntPredicate::Uge) => (max, relation == IntPredicate::Uge),
                _ => return None,
            }
        }
        Op::FCmp(predicate) => {
            let predicate = if wanted { predicate } else { predicate.inverted() };
            let predicate: FloatPredicate = if swapped { predicate.swapped() } else { predicate };
            let less = predicate.holds(0.0, 1.0);
            let greater = predicate.holds(1.0, 0.0);
            takes_nan = predicate.holds(f64::NAN, 0.0) && !flags.contains(Flags::NNAN);
            if less == greater || takes_nan && draft.is_nest() {
                return None;
            }
            (if less { ReduceOp::MinNum } else { ReduceOp::MaxNum }, predicate.holds(0.0, 0.0))
        }
        _ => return None,
    };
    Some(Search { extremum: Extremum { op, last_wins }, flags, takes_nan })
}

/// Writes the phi that notes when `mask` last held in each lane, in lanes of about `bits`.
fn stamp(draft: &mut Draft<'_>, mask: VPValue, bits: u32, key: Option<(Extremum, VPValue)>) -> VPValue {
    let ty = Type::int(bits.next_power_of_two().clamp(8, 64));
    let none = draft.int(-1);
    let phi = draft.phi(Carried::Stamp(key.map(|key| key.0)), &[none]);
    let clock = draft.emit(Emit::Clock, ty, &[]);
    let next = draft.op(Op::Select, ty, &[mask, clock, phi]);
    let operands: SmallVec<[VPValue; 2]> = [next].into_iter().chain(key.map(|key| key.1)).collect();
    draft.close_phi(phi, &operands);
    if ty != Type::I64 {
        let lanes = draft.emit(Emit::Lanes, Type::I64, &[]);
        let limit = draft.with_constant(Op::Mul, lanes, ty.ones() as i64 - SPARE_STAMPS);
        if ty == Type::I32 { draft.guards.limits.push(limit) } else { draft.guards.segment_limits.push(limit) }
    }
    phi
}

/// Gives a phi the value from the selected iteration: by formula or by a load after the loop if it can, else from its lane.
fn keep(
    draft: &mut Draft<'_>,
    evolution: &mut Evolution,
    sites: &mut Sites<'_>,
    phi: VPValue,
    next: VPValue,
    value: Option<VPValue>,
    stamp: VPValue,
) {
    let id = draft.recipe_id(phi);
    let iteration = draft.final_value(stamp);
    let start = draft.plan[id].operands()[0];
    let none = draft.compare_constant(IntPredicate::Slt, iteration, 0);
    let last = value.and_then(|value| {
        if let Some(load) = postponable(draft, evolution, sites, value) {
            return load_later(draft, &load, iteration, none, start);
        }
        let affine = evolution.exact(draft, value)?;
        let found = draft.at_iteration(&affine, draft.ty(phi), iteration)?;
        Some(draft.select(none, start, found))
    });
    let Some(last) = last else { return track(draft, phi, next, stamp) };
    draft.replace_final_value(phi, last);
    draft.plan[id].kind = Kind::Phi(Carried::Serial);
}

fn track(draft: &mut Draft<'_>, phi: VPValue, next: VPValue, stamp: VPValue) {
    let id = draft.recipe_id(phi);
    draft.plan[id].kind = Kind::Phi(Carried::Selected);
    draft.close_phi(phi, &[next, stamp]);
}
