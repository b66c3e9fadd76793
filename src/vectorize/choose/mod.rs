//! Picks VF and UF for a plan.

mod abilities;
mod stages;

use smallvec::{SmallVec, smallvec};

use super::context::MAX_VF;
use super::cost::{NESTED_ROUNDS, Prices, Round, scalar_cycles};
use super::draft::Draft;
use super::report::{Candidate, Refusal};
use super::transform::Findings;
use crate::ir::Op;
use crate::plan::{Carried, Kind, Plan, Recipe};
use abilities::Abilities;
pub(super) use stages::{Choice, Mode, Stage};

/// The iterations that a loop is taken to run, unless more is known.
const USUAL_COUNT: f32 = 1024.0;
/// The same between two page ends, or before an early exit.
const USUAL_SEARCH: f32 = 384.0;
/// What each hundred instructions of a round must gain to be worth compiling and fetching.
const SIZE_PENALTY: f32 = 0.25;
/// What a vector loop must gain over the scalar one.
const LEAST_GAIN: f32 = 1.25;
/// The cycles that a load waits for a store that holds only part of it, and for one that holds all.
const FAILED_FORWARDING: f32 = 16.0;
const FORWARDING: f32 = 2.0;

/// A choice, and how it came about.
pub(super) struct Verdict {
    /// There is none if the loop stays scalar.
    pub choice: Option<Choice>,
    /// Why there is none, or why it is less than was asked for.
    pub remark: Option<Refusal>,
    pub speedup: f32,
    pub candidates: Vec<Candidate>,
}

pub(super) fn choose(draft: &Draft<'_>, findings: &Findings) -> Verdict {
    let context = draft.context;
    let plan = &draft.plan;
    let hints = draft.context.hints(draft.id);
    let forced_vf = hints.vf.or(context.settings.vf);
    let forced_uf = hints.uf.or(context.settings.uf);
    let abilities = Abilities::of(draft, findings);
    let scalar = scalar_cycles(context, draft.id);
    let count = expected_count(draft);
    let is_forced = forced_vf.is_some() || forced_uf.is_some_and(|uf| uf > 1) || hints.enable == Some(true);
    let mut candidates = Vec::new();
    let mut remark = None;
    let mut best: Option<(f32, f32, Round, u32, u32)> = None;
    for vf in widths(draft, &abilities, forced_vf, forced_uf.is_some(), &mut remark) {
        let mut round = Prices { machine: context.machine, plan, vf }.round();
        round.serial_latency = abilities
            .findings
            .overlaps
            .forwarded
            .iter()
            .fold(round.serial_latency, |most, &it| most.max(forwarding(it, vf)));
        let fits = |&uf: &u32| abilities.limit(vf, uf).is_none();
        let factors: SmallVec<[u32; 4]> = match forced_uf {
            Some(uf) => {
                remark = remark.or(abilities.limit(vf, uf));
                (1..=uf).rev().find(fits).or(Some(1)).into_iter().collect()
            }
            None => [1, 2, 4, 8].into_iter().filter(|uf| *uf == 1 || vf > 1 && fits(uf)).collect(),
        };
        for uf in factors {
            let cycles = total_cycles(draft, &abilities, &round, (vf, uf), scalar, count) / count;
            let score = cycles * (1.0 + SIZE_PENALTY * abilities.size(vf, uf) as f32 / 100.0);
            let pays = is_forced || cycles * LEAST_GAIN < scalar;
            best = best.filter(|best| best.0 <= score || !pays).or(pays.then_some((score, cycles, round, vf, uf)));
            candidates.extend(context.settings.describe.then(|| Candidate::new(vf, uf, cycles)));
        }
    }
    if context.settings.describe {
        candidates.insert(0, Candidate::new(1, 1, scalar));
    }
    let pick = best.filter(|&(.., vf, uf)| vf * uf > 1);
    context.growth.update(|before| before + pick.map_or(0, |(.., vf, uf)| abilities.growth(vf, uf)));
    let why_not = || match (forced_vf, findings.overlaps.distance) {
        (Some(1), _) => Refusal::new("a VF of 1 was asked for"),
        _ => serial_cause(plan).unwrap_or(Refusal::new("the scalar loop is as fast")),
    };
    Verdict {
        choice: pick.map(|(.., vf, uf)| abilities.choice(draft, vf, uf)),
        remark: remark.or_else(|| pick.is_none().then(why_not)),
        speedup: pick.map_or(1.0, |(_, cycles, round, vf, _)| {
            if count < USUAL_SEARCH || context.loops.parent(draft.id).is_none() {
                return scalar / cycles;
            }
            // A loop within another is as likely to be short as long.
            let short = total_cycles(draft, &abilities, &round, (vf, 1), scalar, NESTED_ROUNDS.max(vf as f32));
            scalar / (cycles * short / NESTED_ROUNDS).sqrt()
        }),
        candidates,
    }
}

/// The VFs to try.
fn widths(
    draft: &Draft<'_>,
    abilities: &Abilities<'_>,
    forced: Option<u32>,
    with_scalar: bool,
    remark: &mut Option<Refusal>,
) -> SmallVec<[u32; 8]> {
    let bits = draft.context.machine.vector_bits();
    let has_masks = draft.context.machine.has_mask_registers();
    let widest = if has_masks { abilities.most_masked_lanes() } else { MAX_VF };
    let wanted = forced.unwrap_or((bits / abilities.narrowest_bits).min(widest));
    let mut all = (0..=wanted.ilog2()).rev().map(|log| 1 << log);
    let most = all.find(|&vf| abilities.limit(vf, 1).is_none()).unwrap_or(1);
    if forced.is_some() || most == 1 {
        *remark = abilities.limit(wanted, 1);
        return smallvec![most];
    }
    // Lanes that do not fill a register pay only where each costs something, or there are few.
    let is_plain = abilities.lane_size == 0
        && expected_count(draft) >= USUAL_SEARCH
        && abilities.findings.overlaps.forwarded.is_empty();
    // A scan crosses from one half of a register to the other at a price.
    let filling = bits / abilities.widest_bits / if abilities.scans { 2 } else { 1 };
    let least = if is_plain { filling.min(most).max(2) } else { 2 };
    let widths = (least.ilog2()..=most.ilog2()).map(|log| 1 << log);
    with_scalar.then_some(1).into_iter().chain(widths).collect()
}

fn expected_count(draft: &Draft<'_>) -> f32 {
    let known = draft.plan.as_constant(draft.plan.bounds.count).into_iter().chain(draft.guards.period).min();
    let usual = if draft.plan.has_early_exit() { USUAL_SEARCH } else { USUAL_COUNT };
    known.map_or(usual, |count| (count as f32).clamp(1.0, 4.0 * USUAL_COUNT))
}

/// The latency that each part inherits from a store so many iterations before it.
fn forwarding(distance: u32, vf: u32) -> f32 {
    (if distance.is_multiple_of(vf) { FORWARDING } else { FAILED_FORWARDING }) / (distance / vf).max(1) as f32
}

/// The cycles for `count` iterations, tails included.
fn total_cycles(
    draft: &Draft<'_>,
    abilities: &Abilities<'_>,
    round: &Round,
    (vf, uf): (u32, u32),
    scalar: f32,
    count: f32,
) -> f32 {
    let machine = draft.context.machine;
    let plan = &draft.plan;
    let is_exact =
        plan.as_constant(plan.bounds.count).is_some() && count < USUAL_COUNT || draft.guards.period.is_some();
    let lanes = vf as f32;
    let width = (vf * uf) as f32;
    let left = if is_exact { count % width } else { (width - 1.0) / 2.0 };
    let single = round.cycles(machine, 1);
    let last = if is_exact { left % lanes } else { (lanes - 1.0) / 2.0 };
    let ending = match (abilities.masks_tail, abilities.overlaps_tail && count >= lanes) {
        _ if last == 0.0 => 0.0,
        (false, false) => scalar * if vf >= 16 { last / 3.0 } else { last },
        _ => single + 2.0,
    };
    let phis = plan.phis(plan.header()).iter().map(|&id| plan[id].kind);
    let carried = phis.filter(|kind| !matches!(kind, Kind::Phi(Carried::Induction | Carried::Chained))).count();
    let setup = 2.0
        + draft.guards.checks.len() as f32
        + (carried as u32 * (2 * vf.ilog2() + uf)) as f32
        + if plan.restarts() { 4.0 } else { 0.0 };
    (count - left) / width * round.cycles(machine, uf) + (left - last) / lanes * single + ending + setup
}

/// Points at a cycle that runs lane by lane.
fn serial_cause(plan: &Plan) -> Option<Refusal> {
    let in_order = Refusal::new("a float sum or product must keep its order").advise("allow `reassoc` on it");
    let adds_products = |phi: &Recipe| {
        let Some((Op::Fma | Op::FMulAdd, &[_, _, sum])) = plan.operation(phi.operands()[1]) else { return false };
        plan.definer(sum).is_some_and(|id| plan[id].kind == Kind::Previous && plan[id].operands()[0] == phi.result())
    };
    plan.loop_recipes().map(|id| &plan[id]).find_map(|recipe| {
        let refusal = match recipe.kind {
            Kind::Advance(crate::plan::Advance::InOrder(_)) => in_order,
            Kind::Phi(Carried::Serial) if adds_products(recipe) => in_order,
            Kind::Phi(Carried::Serial) => Refusal::new("each iteration needs a value of the one before"),
            Kind::Replicate { op: Op::Store(_), .. } if recipe.joins => {
                Refusal::new("its stores go lane by lane, and the scalar loop is as fast")
                    .advise("mark pointers that do not overlap `noalias`")
            }
            _ => return None,
        };
        Some(refusal.near(recipe.source))
    })
}
