//! Picks VF and UF for a plan.

mod abilities;
mod estimate;
mod stages;

use smallvec::{SmallVec, smallvec};

use super::context::MAX_VF;
use super::cost::Odds;
use super::draft::Draft;
use super::report::{Candidate, Refusal};
use super::transform::Findings;
use crate::ir::Op;
use crate::plan::{Carried, Kind, Plan, Recipe};
use abilities::Abilities;
use estimate::{Count, Estimator};
pub(super) use stages::{Choice, Mode, Stage};

/// The iterations that a loop is taken to run, unless more is known.
const USUAL_COUNT: f32 = 1024.0;
/// The same between two page ends, or before an early exit.
const USUAL_SEARCH: f32 = 384.0;
/// What each hundred instructions of a round must gain to be worth compiling and fetching.
const SIZE_PENALTY: f32 = 0.25;
/// What a vector loop must gain over the scalar one.
const LEAST_GAIN: f32 = 1.25;

/// A choice, and how it came about.
pub(super) struct Verdict {
    /// There is none if the loop stays scalar.
    pub choice: Option<Choice>,
    /// Why there is none, or why it is less than was asked for.
    pub remark: Option<Refusal>,
    pub speedup: f32,
    pub candidates: Vec<Candidate>,
}

/// The best pair so far.
#[derive(Clone, Copy)]
struct Pick {
    vf: u32,
    uf: u32,
    /// For one iteration.
    cycles: f32,
    /// The same with a penalty for size.
    score: f32,
}

pub(super) fn choose(draft: &Draft<'_>, findings: &Findings) -> Verdict {
    let context = draft.context;
    let hints = context.hints(draft.id);
    let forced_vf = hints.vf.or(context.settings.vf);
    let forced_uf = hints.uf.or(context.settings.uf);
    let is_forced = forced_vf.is_some() || forced_uf.is_some_and(|uf| uf > 1) || hints.enable == Some(true);
    let abilities = Abilities::of(draft, findings);
    let mut estimator = Estimator::new(draft, &abilities);
    let scalar = estimator.scalar;
    let count = expected_count(draft);
    let describes = context.settings.describe;
    let mut candidates = Vec::from_iter(describes.then(|| Candidate::new(1, 1, scalar)));
    let mut remark = None;
    let mut best: Option<Pick> = None;
    for vf in widths(draft, &abilities, forced_vf, forced_uf.is_some(), &mut remark) {
        remark = remark.or(forced_uf.and_then(|uf| abilities.limit(vf, uf)));
        for uf in unroll_factors(&abilities, vf, forced_uf) {
            let penalty = 1.0 + SIZE_PENALTY * abilities.size(vf, uf) as f32 / 100.0;
            let most = if is_forced { f32::INFINITY } else { scalar / LEAST_GAIN };
            let most = best.map_or(most, |best| most.min(best.score / penalty));
            let limit = if describes { f32::INFINITY } else { most * count.mean() };
            let stages = abilities.stages(draft, vf, uf);
            // A known count may leave only an epilogue, and then a narrower pair gives that code too.
            if !is_forced && stages.list[0].width() != vf * uf {
                continue;
            }
            let Some(total) = estimator.cycles(&stages, count, limit) else { continue };
            let cycles = total / count.mean();
            if total < most * count.mean() || is_forced && best.is_none() {
                best = Some(Pick { vf, uf, cycles, score: cycles * penalty });
            }
            if describes {
                candidates.push(Candidate::new(vf, uf, cycles));
            }
        }
    }
    let Some(Pick { vf, uf, cycles, .. }) = best.filter(|best| best.vf * best.uf > 1) else {
        let cause = match forced_vf {
            Some(1) => Refusal::new("a VF of 1 was asked for"),
            _ => serial_cause(&draft.plan).unwrap_or(Refusal::new("the scalar loop is as fast")),
        };
        return Verdict { choice: None, remark: remark.or(Some(cause)), speedup: 1.0, candidates };
    };
    context.growth.update(|before| before + abilities.growth(vf, uf));
    let choice = abilities.choice(draft, vf, uf);
    let mut speedup = scalar / cycles;
    if count.mean() >= USUAL_SEARCH && context.loops.parent(draft.id).is_some() {
        // A loop within another is as likely to be short as long.
        let few = Odds::USUAL.nested_rounds;
        let short = estimator.cycles(&choice.stages, Count::About(few.max(vf as f32)), f32::INFINITY);
        speedup = short.map_or(1.0, |short| scalar / (cycles * short / few).sqrt());
    }
    Verdict { choice: Some(choice), remark, speedup, candidates }
}

/// The UFs to try.
fn unroll_factors(abilities: &Abilities<'_>, vf: u32, forced: Option<u32>) -> SmallVec<[u32; 4]> {
    let fits = |&uf: &u32| abilities.limit(vf, uf).is_none();
    match forced {
        Some(uf) => smallvec![(1..=uf).rev().find(fits).unwrap_or(1)],
        None => [1, 2, 4, 8].into_iter().filter(|uf| *uf == 1 || vf > 1 && fits(uf)).collect(),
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
        && expected_count(draft).mean() >= USUAL_SEARCH
        && abilities.findings.overlaps.forwarded.is_empty();
    // A scan crosses from one half of a register to the other at a price.
    let filling = bits / abilities.widest_bits / if abilities.scans { 2 } else { 1 };
    let least = if is_plain { filling.min(most).max(2) } else { 2 };
    let widths = (least.ilog2()..=most.ilog2()).map(|log| 1 << log);
    with_scalar.then_some(1).into_iter().chain(widths).collect()
}

fn expected_count(draft: &Draft<'_>) -> Count {
    let known = draft.plan.as_constant(draft.plan.bounds.count).into_iter().chain(draft.guards.period).min();
    match known {
        Some(count) if count < USUAL_COUNT as u64 => Count::Exactly(count.max(1)),
        Some(count) => Count::About((count as f32).min(4.0 * USUAL_COUNT)),
        None if draft.plan.has_early_exit() => Count::About(USUAL_SEARCH),
        None => Count::About(USUAL_COUNT),
    }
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
