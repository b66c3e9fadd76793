//! The pair of the quick effort. It follows from the plan's types, and is priced only where it may lose.

use super::abilities::Abilities;
use super::estimate::Estimator;
use super::{LEAST_GAIN, Verdict, expected_count, most_lanes, why_scalar};
use crate::vectorize::cost::Odds;
use crate::vectorize::draft::Draft;

/// The instructions that the parts of a round may come to if the back end copies them, and if each is generated.
const LATE_SIZE: usize = 24;
const EARLY_SIZE: usize = 8;
const MOST_PARTS: u32 = 4;
/// The most lanes if some work is done for each.
const MOST_SEPARATE_LANES: u32 = 8;
/// With fewer lanes, even plain arithmetic may not gain.
const SURE_LANES: u32 = 4;

pub(super) fn choose(draft: &Draft<'_>, abilities: &Abilities<'_>) -> Verdict {
    let count = expected_count(draft, abilities);
    let wanted = lanes(draft, abilities).min(count.mean() as u32).max(2);
    let Some(vf) = (1..=wanted.ilog2()).rev().map(|log| 1 << log).find(|&vf| abilities.limit(vf, 1).is_none()) else {
        return Verdict::scalar(abilities.limit(wanted, 1), Vec::new());
    };
    let room = if abilities.unrolls_late { LATE_SIZE } else { EARLY_SIZE };
    let fits = |&uf: &u32| {
        abilities.size(vf, uf) <= room && (vf * uf) as f32 <= count.mean() && abilities.limit(vf, uf).is_none()
    };
    let uf = [MOST_PARTS, 2].into_iter().find(fits).unwrap_or(1);
    let choice = abilities.choice(draft, vf, uf, 1.0);
    let is_sure = vf >= SURE_LANES && abilities.is_plain && !draft.plan.restarts();
    let gains = || {
        let mut estimator = Estimator::new(draft, abilities, Odds::USUAL);
        let most = estimator.scalar * count.mean() / LEAST_GAIN;
        estimator.cycles(&choice.stages, count, most).is_some_and(|cycles| cycles < most)
    };
    let is_minor = draft.context.is_minor(draft.id);
    if is_minor || !draft.plan.has_lanes() || !(is_sure || gains()) {
        return Verdict::scalar(Some(why_scalar(draft)), Vec::new());
    }
    Verdict { choice: Some(choice), ..Verdict::scalar(None, Vec::new()) }
}

/// As many as fill a register with the narrowest values, unless the wider ones then take too many instructions.
fn lanes(draft: &Draft<'_>, abilities: &Abilities<'_>) -> u32 {
    let most = most_lanes(draft, abilities).max(2);
    let size = |vf: u32| abilities.size(vf, 1) - abilities.lane_size * vf as usize;
    let room = EARLY_SIZE.max(2 * size(1));
    let fits = |&vf: &u32| size(vf) <= room && (abilities.lane_size == 0 || vf <= MOST_SEPARATE_LANES);
    (1..=most.ilog2()).rev().map(|log| 1 << log).find(fits).unwrap_or(2)
}
