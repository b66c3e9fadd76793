//! The pair of the quick effort. It follows from the plan's types, and is priced only where it may lose.

use super::abilities::Abilities;
use super::estimate::Estimator;
use super::{LEAST_GAIN, PREDICTABLE_LANES, Verdict, expected_count, why_scalar};
use crate::vectorize::cost::Odds;
use crate::vectorize::draft::Draft;

/// The instructions that the parts of a round may come to if the back end copies them, and if each is generated.
const LATE_SIZE: usize = 24;
const EARLY_SIZE: usize = 8;
const MOST_PARTS: u32 = 4;
/// With fewer lanes, even plain arithmetic may not gain.
const SURE_LANES: u32 = 4;

pub(super) fn choose(draft: &Draft<'_>, abilities: &Abilities<'_>) -> Verdict {
    let filling = (abilities.vector_bits / abilities.widest_bits).max(2);
    let wanted = if abilities.tests_masks { (2 * filling).min(PREDICTABLE_LANES).max(filling) } else { filling };
    let Some(vf) = (1..=wanted.ilog2()).rev().map(|log| 1 << log).find(|&vf| abilities.limit(vf, 1).is_none()) else {
        return Verdict::scalar(abilities.limit(wanted, 1), Vec::new());
    };
    let room = if abilities.unrolls_late { LATE_SIZE } else { EARLY_SIZE };
    let fits = |&uf: &u32| abilities.size(vf, uf) <= room && abilities.limit(vf, uf).is_none();
    let uf = [MOST_PARTS, 2].into_iter().find(fits).unwrap_or(1);
    let choice = abilities.choice(draft, vf, uf, 1.0);
    let is_sure = vf >= SURE_LANES && abilities.is_plain && !draft.plan.restarts();
    let gains = || {
        let mut estimator = Estimator::new(draft, abilities, Odds::USUAL);
        let count = expected_count(draft, abilities);
        let most = estimator.scalar * count.mean() / LEAST_GAIN;
        estimator.cycles(&choice.stages, count, most).is_some_and(|cycles| cycles < most)
    };
    let is_minor = draft.context.is_minor(draft.id);
    if is_minor || !draft.plan.has_lanes() || !(is_sure || gains()) {
        return Verdict::scalar(Some(why_scalar(draft)), Vec::new());
    }
    Verdict { choice: Some(choice), ..Verdict::scalar(None, Vec::new()) }
}
