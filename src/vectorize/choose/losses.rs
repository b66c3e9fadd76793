//! Looks at the best pair where its bets go wrong: on other data, and at low counts.

use super::LEAST_GAIN;
use super::abilities::Abilities;
use super::estimate::{Count, Estimator};
use super::stages::{Choice, Stages};
use crate::plan::{Origin, VPValue};
use crate::vectorize::cost::Odds;
use crate::vectorize::draft::Draft;
use crate::vectorize::report::Refusal;

/// What a plan may lose where its conditions never or always hold, unless it usually gains this much.
const MOST_LOSS: f32 = 1.1;
const AMPLE_GAIN: f32 = 3.0;
/// The counts that are tried.
const COUNTS: [u32; 10] = [1, 2, 3, 4, 6, 8, 12, 16, 20, 26];
/// A loop that runs once may lose a few cycles below this count: that spares it a test and a scalar copy.
const TOLERATED: u32 = 16;
/// The cycles that a short scalar loop takes beside its iterations.
const SCALAR_ENTRY: f32 = 6.0;
/// Short runs of an innermost scalar loop overlap each other, so each takes only this share of its price.
const SHORT_SHARE: f32 = 0.75;
/// How far back a count is followed.
const MAX_DEPTH: u32 = 8;

/// Why the loop had better stay scalar after all.
pub(super) fn on_other_data(
    draft: &Draft<'_>,
    abilities: &Abilities<'_>,
    stages: &Stages,
    gain: f32,
) -> Option<Refusal> {
    if !abilities.has_masks || gain >= AMPLE_GAIN {
        return None;
    }
    let [never, always] = [Odds::NEVER, Odds::ALWAYS].map(|odds| {
        let mut estimator = Estimator::new(draft, abilities, odds);
        estimator.scalar * stages.main().width() as f32 / estimator.round_cycles(stages.main())
    });
    if never.min(always) * MOST_LOSS < 1.0 {
        return Some(Refusal::new("the scalar loop is faster wherever its branches can be predicted"));
    }
    ((gain * never * always).cbrt() < LEAST_GAIN).then_some(Refusal::new("the scalar loop is as fast"))
}

/// The count from which the vector code is the faster, or 0 if it is not worth testing for.
pub(super) fn break_even(draft: &Draft<'_>, estimator: &mut Estimator<'_>, choice: &Choice, rival: Option<f32>) -> u32 {
    let count = draft.plan.bounds.count;
    if draft.plan.as_constant(count).is_some() {
        return 0;
    }
    let each = estimator.scalar * rival.map_or(SHORT_SHARE, f32::recip);
    let mut pays = |&count: &u32| {
        let limit = each * count as f32 + SCALAR_ENTRY;
        let cycles = estimator.cycles(&choice.stages, Count::Exactly(count.into()), limit);
        count >= choice.stages.minimum && cycles.is_some_and(|cycles| cycles <= limit)
    };
    // A count that changes from run to run would make the test a coin toss, and a masked round has no such branch.
    let loses_often = draft.is_nest() || repeats_count(draft, count, MAX_DEPTH);
    if !loses_often && pays(&TOLERATED.max(choice.stages.minimum)) {
        return 0;
    }
    let least = COUNTS.into_iter().find(pays).unwrap_or(COUNTS[COUNTS.len() - 1]);
    let least = if draft.is_nest() { least.min(choice.vf) } else { least };
    if least > 1 { least } else { 0 }
}

/// Whether the loop runs again and again within another, with the same value each time.
fn repeats_count(draft: &Draft<'_>, value: VPValue, depth: u32) -> bool {
    let context = draft.context;
    let Some(parent) = context.loops.parent(draft.id) else { return false };
    match draft.plan[value].origin {
        Origin::LiveIn(input) => !context.loops.contains(parent, context.function[input].block),
        Origin::Recipe(id) => depth > 0 && draft.plan[id].inputs().all(|input| repeats_count(draft, input, depth - 1)),
        Origin::Constant(_) | Origin::Poison => true,
    }
}
