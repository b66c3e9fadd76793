//! Picks VF and UF for a plan.

mod abilities;
mod causes;
mod estimate;
mod losses;
mod quick;
mod stages;

use smallvec::{SmallVec, smallvec};

use super::context::MAX_VF;
use super::cost::Odds;
use super::draft::Draft;
use super::report::{Candidate, Refusal};
use super::transform::Findings;
use crate::ir::Op;
use crate::plan::Kind;
use abilities::Abilities;
use causes::serial_cause;
use estimate::{Count, Estimator};
pub(super) use stages::{Choice, Mode, OPENING, Stage};

/// The iterations that a loop is taken to run, unless more is known.
const USUAL_COUNT: f32 = 1024.0;
/// The same between two page ends, or before an early exit.
const USUAL_SEARCH: f32 = 384.0;
/// The lanes from which a test of a whole mask is easy to predict, whatever each lane does.
const PREDICTABLE_LANES: u32 = 16;
/// What each hundred instructions of a round must gain to be worth compiling and fetching.
const SIZE_PENALTY: f32 = 0.25;
/// The same for a minor loop, and for one behind the plan of a nest.
const MINOR_SIZE_PENALTY: f32 = 5.0;
const SPARE_SIZE_PENALTY: f32 = 8.0;
/// So many parts count as one towards that if they are the whole loop.
const FLAT_PARTS: u32 = 4;
/// What a vector loop must gain over the scalar one.
const LEAST_GAIN: f32 = 1.35;

/// The same for packs, which have no tail to lose time in.
const LEAST_GAIN_OF_PACKS: f32 = 1.1;
/// The same where it picks fields out of records only to store them one by one. Scalar code folds such accesses into
/// its arithmetic, which its price does not show.
const LEAST_GAIN_ON_FIELDS: f32 = 2.0;

const MINOR: Refusal = Refusal::new("it is one of many loops in its function, and would gain too little for its size")
    .advise("state its expected count, if it matters");

/// A choice, and how it came about.
pub(super) struct Verdict {
    /// There is none if the loop stays scalar.
    pub choice: Option<Choice>,
    /// Why there is none, or why it is less than was asked for.
    pub remark: Option<Refusal>,
    pub speedup: f32,
    /// The same if a loop within another runs long.
    pub full_speedup: f32,
    /// What plans of one loop are compared by: the cycles of an iteration, with a penalty for size.
    pub score: f32,
    pub candidates: Vec<Candidate>,
}

impl Verdict {
    fn scalar(remark: Option<Refusal>, candidates: Vec<Candidate>) -> Verdict {
        Verdict { choice: None, remark, speedup: 1.0, full_speedup: 1.0, score: f32::INFINITY, candidates }
    }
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

/// For an outer loop, `rival` is the speed-up of what runs where its plan does not.
pub(super) fn choose(draft: &Draft<'_>, findings: &Findings, rival: Option<f32>) -> Verdict {
    let context = draft.context;
    let hints = context.hints(draft.id);
    let forced_vf = hints.vf.or(context.settings.vf);
    let forced_uf = hints.uf.or(context.settings.uf);
    let is_forced = context.is_forced(draft.id);
    let abilities = Abilities::of(draft, findings);
    if context.settings.is_quick && !is_forced && forced_uf.is_none() {
        return quick::choose(draft, &abilities);
    }
    let mut estimator = Estimator::new(draft, &abilities, Odds::USUAL);
    let scalar = estimator.scalar;
    let count = expected_count(draft, &abilities);
    let describes = context.settings.describe;
    let mut candidates = Vec::from_iter(describes.then(|| Candidate::new(1, 1, 1, scalar)));
    let least_gain = least_gain(draft, &abilities);
    let is_minor = context.is_minor(draft.id);
    let size_penalty = match hints.is_spare {
        true => SPARE_SIZE_PENALTY,
        false if is_minor => MINOR_SIZE_PENALTY,
        false => SIZE_PENALTY,
    };
    let mut remark = None;
    let mut best: Option<Pick> = None;
    for vf in widths(draft, &abilities, forced_vf, forced_uf.is_some(), &mut remark) {
        remark = remark.or(forced_uf.and_then(|uf| abilities.limit(vf, uf)));
        for uf in unroll_factors(&abilities, vf, forced_uf) {
            // A loop that is left with one round has constants for counters, and no longer keeps the one around it from hoisting.
            let is_flat = matches!(count, Count::Exactly(count) if count == u64::from(vf * uf)) && uf <= FLAT_PARTS;
            let penalty = 1.0 + size_penalty * abilities.size(vf, if is_flat { 1 } else { uf }) as f32 / 100.0;
            let most = if is_forced { f32::INFINITY } else { scalar / least_gain };
            let most = if is_minor { most / penalty } else { most };
            let most = best.map_or(most, |best| most.min(best.score / penalty));
            let limit = if describes { f32::INFINITY } else { most * count.mean() };
            let stages = abilities.stages(draft, vf, uf);
            // A known count may leave only an epilogue, and then a narrower pair gives that code too.
            let is_unreached =
                abilities.has_early_exit && matches!(count, Count::Exactly(most) if most < (vf * uf).into());
            if !is_forced && (stages.main().width() != vf * uf || is_unreached) {
                continue;
            }
            let Some(total) = estimator.cycles(&stages, count, limit) else { continue };
            let cycles = total / count.mean();
            if total < most * count.mean() || is_forced && best.is_none() {
                best = Some(Pick { vf, uf, cycles, score: cycles * penalty });
            }
            if describes {
                candidates.push(Candidate::new(vf, uf, abilities.pack_size, cycles));
            }
        }
    }
    let scalar_verdict = |cause: Refusal, candidates| Verdict::scalar(remark.or(Some(cause)), candidates);
    let pays = |best: &Pick| draft.plan.has_packs || best.vf * best.uf > 1 && (is_forced || draft.plan.has_lanes());
    let Some(Pick { vf, uf, cycles, score }) = best.filter(pays) else {
        let cause = if forced_vf == Some(1) { Refusal::new("a VF of 1 was asked for") } else { why_scalar(draft) };
        return scalar_verdict(cause, candidates);
    };
    let mut choice = abilities.choice(draft, vf, uf, scalar);
    let full_speedup = scalar / cycles;
    if !is_forced {
        if let Some(cause) = losses::on_other_data(draft, &abilities, &choice.stages, full_speedup) {
            return scalar_verdict(serial_cause(&draft.plan).unwrap_or(cause), candidates);
        }
        choice.break_even = losses::break_even(draft, &mut estimator, &choice, rival);
    }
    if vf > 1 && !draft.plan.has_lanes() {
        remark = remark.or(Some(Refusal::new("all its work goes lane by lane")));
    }
    choice.growth = abilities.growth(vf, uf);
    let mut speedup = full_speedup;
    if count.mean() >= USUAL_SEARCH
        && context.loops.parent(draft.id).is_some()
        && context.stated_count(draft.id).is_none()
    {
        // A loop within another is as likely to be short as long.
        let few = Odds::USUAL.nested_rounds;
        let short = estimator.cycles(&choice.stages, Count::About(few.max(vf as f32)), f32::INFINITY);
        speedup = short.map_or(1.0, |short| scalar / (cycles * short / few).sqrt());
    }
    Verdict { choice: Some(choice), remark, speedup, full_speedup, score, candidates }
}

/// Why no pair pays.
fn why_scalar(draft: &Draft<'_>) -> Refusal {
    let otherwise = if draft.context.is_minor(draft.id) { MINOR } else { Refusal::new("the scalar loop is as fast") };
    serial_cause(&draft.plan).unwrap_or(otherwise)
}

fn least_gain(draft: &Draft<'_>, abilities: &Abilities<'_>) -> f32 {
    let has = |wanted: fn(Kind) -> bool| draft.plan.has_kind(wanted);
    let picks_fields = || has(|kind| matches!(kind, Kind::InterleavedLoad(_, group) if group.has_gaps()));
    let stores_lanes = || has(|kind| matches!(kind, Kind::Replicate { op: Op::Store(_), .. }));
    if abilities.has_masks {
        // The usual odds are then only one of the cases that count.
        1.0
    } else if draft.plan.has_packs {
        LEAST_GAIN_OF_PACKS
    } else if abilities.lane_size > 0 && picks_fields() && stores_lanes() {
        LEAST_GAIN_ON_FIELDS
    } else {
        LEAST_GAIN
    }
}

/// The UFs to try.
fn unroll_factors(abilities: &Abilities<'_>, vf: u32, forced: Option<u32>) -> SmallVec<[u32; 4]> {
    let fits = |&uf: &u32| abilities.limit(vf, uf).is_none();
    match forced {
        Some(uf) => smallvec![(1..=uf).rev().find(fits).unwrap_or(1)],
        None => [1, 2, 4, 8].into_iter().filter(|uf| *uf == 1 || vf * abilities.pack_size > 1 && fits(uf)).collect(),
    }
}

/// The widest VF that is worth a try: it fills a register with the narrowest values.
fn most_lanes(draft: &Draft<'_>, abilities: &Abilities<'_>) -> u32 {
    let widest = if draft.context.machine.has_mask_registers() { abilities.most_masked_lanes() } else { MAX_VF };
    let filled = (abilities.vector_bits / abilities.narrowest_bits).max(1);
    if abilities.tests_masks { filled.max(PREDICTABLE_LANES) } else { filled }.min(widest)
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
    let wanted = forced.unwrap_or(most_lanes(draft, abilities));
    let mut all = (0..=wanted.ilog2()).rev().map(|log| 1 << log);
    let most = all.find(|&vf| abilities.limit(vf, 1).is_none()).unwrap_or(1);
    if forced.is_some() || most == 1 {
        *remark = abilities.limit(wanted, 1);
        return smallvec![most];
    }
    // Lanes that do not fill a register pay only where each costs something, or there are few.
    let is_plain = abilities.lane_size == 0
        && expected_count(draft, abilities).mean() >= USUAL_SEARCH
        && abilities.findings.overlaps.forwarded.is_empty();
    // Lanes cross from one half of a register to the other at a price.
    let filling = bits / abilities.widest_bits / if abilities.crosses_halves { 2 } else { 1 };
    let filling = if abilities.tests_masks { (2 * filling).min(PREDICTABLE_LANES).max(filling) } else { filling };
    let fewest = if draft.plan.has_packs { 1 } else { 2 };
    let least = if is_plain { filling.min(most).max(fewest) } else { fewest };
    let widths = (least.ilog2()..=most.ilog2()).map(|log| 1 << log);
    (with_scalar && least > 1).then_some(1).into_iter().chain(widths).collect()
}

fn expected_count(draft: &Draft<'_>, abilities: &Abilities<'_>) -> Count {
    // Each counter on a ring ends a segment once in each turn.
    let segment = draft.guards.period.map(|period| period / draft.guards.rings.len().max(1) as u64);
    let known = draft.plan.as_constant(draft.plan.bounds.count).into_iter().chain(segment).min();
    let stated = draft.context.stated_count(draft.id).filter(|&stated| known.is_none_or(|known| stated < known as f32));
    match (stated, known) {
        (Some(count), _) => Count::About(count.min(4.0 * USUAL_COUNT)),
        (_, Some(count)) if count < USUAL_COUNT as u64 => Count::Exactly(count.max(1)),
        (_, Some(count)) if !abilities.has_early_exit => Count::About((count as f32).min(4.0 * USUAL_COUNT)),
        // A search has an opening for the case that it ends soon.
        _ if abilities.has_early_exit && !abilities.is_search => Count::About(USUAL_SEARCH),
        _ => Count::About(USUAL_COUNT),
    }
}
