//! The cycles that a list of stages takes for a number of iterations.

use smallvec::SmallVec;

use super::abilities::Abilities;
use super::stages::{Mode, OPENING, Stage, Stages};
use crate::plan::{Carried, Kind, Plan};
use crate::vectorize::cost::{Odds, Prices, Round, scalar_cycles};
use crate::vectorize::draft::Draft;

/// The cycles that entering the vector code takes, and those for each segment's end.
const ENTRY: f32 = 2.0;
const SEGMENT: f32 = 6.0;
/// The same for each counter on a ring.
const RING: f32 = 3.0;
/// The cycles that finding the lanes of a last round takes.
const LAST_ROUND: f32 = 2.0;

/// A number of iterations.
#[derive(Clone, Copy)]
pub(super) enum Count {
    Exactly(u64),
    /// On average, with each remainder as likely as any other.
    About(f32),
}

impl Count {
    pub fn mean(self) -> f32 {
        match self {
            Count::Exactly(count) => count as f32,
            Count::About(count) => count,
        }
    }

    /// The rounds that a stage runs, and what it leaves.
    fn after(self, stage: &Stage) -> (f32, Count) {
        let width = stage.width() as f32;
        let mean_remainder = (width - 1.0) / 2.0;
        match self {
            Count::Exactly(left) => {
                let (rounds, left) = stage.rounds(left);
                (rounds as f32, Count::Exactly(left))
            }
            Count::About(left) if stage.mode == Mode::Opening => {
                let taken = left.min(OPENING as f32);
                (taken / width, Count::About(left - taken))
            }
            Count::About(left) if stage.mode == Mode::Whole => {
                let remainder = left.min(mean_remainder);
                ((left - remainder) / width, Count::About(remainder))
            }
            Count::About(left) => ((left + mean_remainder) / width, Count::About(0.0)),
        }
    }
}

pub(super) struct Estimator<'a> {
    draft: &'a Draft<'a>,
    abilities: &'a Abilities<'a>,
    odds: Odds,
    /// The cycles of one iteration of the scalar loop.
    pub scalar: f32,
    /// How many vectors are spread over the parts of each stage, and reduced to scalars after each VF.
    reductions: f32,
    /// What has been priced, by VF and by whether it is masked.
    rounds: SmallVec<[((u32, bool), Round); 4]>,
}

impl<'a> Estimator<'a> {
    pub fn new(draft: &'a Draft<'a>, abilities: &'a Abilities<'a>, odds: Odds) -> Estimator<'a> {
        Estimator {
            reductions: reductions(&draft.plan),
            draft,
            abilities,
            odds,
            scalar: scalar_cycles(draft.context, draft.id, odds),
            rounds: SmallVec::new(),
        }
    }

    /// The cycles for all the iterations, unless they pass `limit`. Those that the stages leave run in the scalar loop.
    pub fn cycles(&mut self, stages: &Stages, count: Count, limit: f32) -> Option<f32> {
        let mut total = ENTRY + self.draft.guards.checks.len() as f32;
        let restarts = self.draft.plan.restarts();
        let segments = if self.draft.plan.unswitched.is_some() { 2.0 } else { 1.0 };
        // What follows a segment or a row of records often loads from within the width of its last masked store.
        let may_stall = self.abilities.findings.overlaps.any && (restarts || self.abilities.masks_slowly);
        let stall = if may_stall { segments * self.draft.context.machine.overheads().failed_forwarding } else { 0.0 };
        if restarts {
            total += segments * SEGMENT + RING * self.draft.guards.rings.len() as f32;
        }
        let mut left = count;
        if count.mean() >= stages.minimum as f32 {
            for group in stages.list.chunk_by(|a, b| a.vf == b.vf) {
                total += self.reductions * (2 * group[0].vf.ilog2()) as f32;
                for stage in group {
                    let rounds;
                    (rounds, left) = left.after(stage);
                    if rounds > 0.0 {
                        total += rounds * self.round_cycles(stage) + self.reductions * stage.uf as f32;
                    }
                    if rounds > 0.0 && stage.mode == Mode::Masked {
                        total += stall;
                    }
                    if total > limit {
                        return None;
                    }
                }
            }
        }
        Some(total + left.mean() * self.scalar)
    }

    pub fn round_cycles(&mut self, stage: &Stage) -> f32 {
        let cycles = self.round(stage.vf, stage.mode.is_masked()).cycles(self.draft.context.machine, stage.uf);
        if matches!(stage.mode, Mode::Whole | Mode::Opening) { cycles } else { cycles + LAST_ROUND }
    }

    fn round(&mut self, vf: u32, is_masked: bool) -> Round {
        if let Some(&(_, known)) = self.rounds.iter().find(|(key, _)| *key == (vf, is_masked)) {
            return known;
        }
        let machine = self.draft.context.machine;
        let prices = Prices { machine, plan: &self.draft.plan, vf, is_masked, full_mask: None, odds: self.odds };
        let whole = self.rounds.iter().find(|(key, _)| key.0 == vf).map(|(_, round)| round);
        let mut round = prices.round(whole);
        for &distance in &self.abilities.findings.overlaps.forwarded {
            // Each part inherits a share of the wait for a store so many iterations before it.
            let overheads = machine.overheads();
            let wait = if distance.is_multiple_of(vf) { overheads.forwarding } else { overheads.failed_forwarding };
            round.serial_latency = round.serial_latency.max(wait / (distance / vf).max(1) as f32);
        }
        self.rounds.push(((vf, is_masked), round));
        round
    }
}

fn reductions(plan: &Plan) -> f32 {
    let count = |kind: Kind| match kind {
        Kind::Phi(Carried::Induction | Carried::Chained) => 0.0,
        // It takes one to find the best key, and more to find the first lane that has it and to read that.
        Kind::Phi(Carried::Stamp(Some(_))) => 3.0,
        _ => 1.0,
    };
    plan.phis(plan.header()).iter().map(|&id| count(plan[id].kind)).sum()
}
