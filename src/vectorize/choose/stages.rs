//! The stages of a loop: its main copy, and the epilogues that finish what that leaves. This list is both priced and executed.

use smallvec::{SmallVec, smallvec};

use super::abilities::Abilities;
use crate::ir::Block;
use crate::plan::Plan;
use crate::vectorize::draft::Draft;

/// The iterations within which an opening runs.
pub(in crate::vectorize) const OPENING: u32 = 64;
/// From this VF on, what a loop leaves is too much for the scalar loop.
const WIDE: u32 = 16;
/// The most iterations that an overlap check keeps between a store and a load of it, beyond what is safe.
const MAX_STALL_SPAN: u32 = 16;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(in crate::vectorize) enum Mode {
    /// Runs while a whole round is left.
    Whole,
    /// The same, but only among the loop's first iterations. A search that ends soon is spared the main stage.
    Opening,
    /// Runs to the end, under a mask.
    Masked,
    /// The same in one round on a machine without masked loads, which reads whole vectors. It is skipped if one would cross a page.
    Ahead,
    /// Runs the last VF iterations, some of them for a second time.
    Overlapping,
}

impl Mode {
    pub fn is_masked(self) -> bool {
        matches!(self, Mode::Masked | Mode::Ahead)
    }
}

/// One copy of the loop.
#[derive(Clone, Copy, Debug)]
pub(in crate::vectorize) struct Stage {
    pub vf: u32,
    pub uf: u32,
    pub mode: Mode,
    /// Whether it may run more than one round.
    pub repeats: bool,
    /// Whether it is generated with one part, which the back end copies.
    pub unrolls_late: bool,
    /// The iteration that it reaches, if that is a constant.
    pub known_end: Option<u64>,
}

impl Stage {
    /// The iterations in a round.
    pub fn width(&self) -> u32 {
        self.vf * self.uf
    }

    /// The stage as it is generated.
    pub fn generated(self) -> Stage {
        if self.unrolls_late { Stage { uf: 1, ..self } } else { self }
    }

    /// The rounds that it runs if so many iterations are left, and how many are left then.
    pub fn rounds(&self, left: u64) -> (u64, u64) {
        let width = u64::from(self.width());
        let rounds = match self.mode {
            Mode::Whole => left / width,
            Mode::Opening => left.min(OPENING.into()) / width,
            Mode::Masked | Mode::Ahead | Mode::Overlapping => left.div_ceil(width),
        };
        (rounds, left.saturating_sub(rounds * width))
    }
}

#[derive(Clone, Debug, Default)]
pub(in crate::vectorize) struct Stages {
    pub list: SmallVec<[Stage; 4]>,
    /// A shorter segment goes to the scalar loop.
    pub minimum: u32,
    /// Whether they leave no iteration of the loop.
    pub runs_all: bool,
}

/// All that executing a plan needs to know beyond the plan.
#[derive(Clone, Debug, Default)]
pub(in crate::vectorize) struct Choice {
    pub vf: u32,
    pub uf: u32,
    /// The number of iterations whose accesses may be reordered.
    pub span: u32,
    pub stages: Stages,
    /// A loop with a lower count is left to what runs otherwise, which is faster there.
    pub break_even: u32,
    /// The instructions that the main copy comes to.
    pub growth: usize,
    /// Whether the vector code is expected to run seldom.
    pub is_rare: bool,
    /// Where the latch leaves to, if the plan may too.
    pub exit: Option<Block>,
    /// Whether the loop does nothing but test one exit.
    pub is_search: bool,
    /// Whether it stores where it loads.
    pub updates_in_place: bool,
    /// Whether the generated operations are to be checked against the priced ones.
    pub is_audited: bool,
}

impl Choice {
    pub fn least_iterations(&self) -> u32 {
        self.break_even.max(self.stages.minimum).max(1)
    }
}

impl Stages {
    /// The copy that runs most of a long loop.
    pub fn main(&self) -> &Stage {
        &self.list[usize::from(self.list[0].mode == Mode::Opening)]
    }
}

impl Abilities<'_> {
    /// `scalar` is the cycles of one iteration of the scalar loop.
    pub(super) fn choice(&self, draft: &Draft<'_>, vf: u32, uf: u32, scalar: f32) -> Choice {
        let context = draft.context;
        let latch = context.loops.latch(context.cfg, draft.id).into_iter();
        let mut exits = latch.flat_map(|latch| context.function.successors(latch)).copied();
        let may_exit = draft.plan.bounds.trip_count.is_some();
        // A load that straddles two recent stores waits for both, and meanwhile the scalar loop gets so far.
        let stall = (1.5 * context.machine.overheads().failed_forwarding / scalar) as u32;
        let may_stall = vf > 1 && !draft.is_nest() && draft.guards.rings.is_empty();
        let mut stages = self.stages(draft, vf, uf);
        for stage in stages.list.iter_mut().filter(|stage| stage.repeats && stage.vf > 1 && stage.uf > 1) {
            stage.unrolls_late = context.settings.unrolls_late && self.unrolls_late && stage.uf.is_power_of_two();
        }
        Choice {
            vf,
            uf,
            span: self.span(vf, uf).max(if may_stall { stall.min(MAX_STALL_SPAN) } else { 0 }),
            break_even: 0,
            growth: 0,
            is_rare: false,
            stages,
            exit: exits.find(|&it| may_exit && !context.loops.contains(draft.id, it)),
            is_search: self.is_search,
            updates_in_place: draft.guards.checks.is_empty() && self.findings.overlaps.any,
            is_audited: context.settings.verify,
        }
    }

    pub(super) fn stages(&self, draft: &Draft<'_>, vf: u32, uf: u32) -> Stages {
        let plan = &draft.plan;
        let mut list = self.copies(plan, vf, uf);
        let last = list[list.len() - 1];
        let takes_any = last.mode == Mode::Masked || last.width() == 1;
        let reaches_end = (takes_any || last.mode == Mode::Overlapping) && !self.has_early_exit;
        let runs_all = reaches_end && plan.bounds.trip_count == Some(plan.bounds.end);
        let needs_no_test = runs_all && self.findings.count_is_positive && draft.guards.checks.is_empty();
        let mut minimum = if takes_any || last.mode == Mode::Ahead { u32::from(!needs_no_test) } else { last.width() };
        if let Some(count) = plan.as_constant(plan.bounds.end)
            && count >= minimum.max(1).into()
            && !self.has_early_exit
        {
            fit_to_count(&mut list, count);
            minimum = 0;
        }
        Stages { list, minimum, runs_all }
    }

    fn copies(&self, plan: &Plan, vf: u32, uf: u32) -> SmallVec<[Stage; 4]> {
        let stage = |vf, uf, mode, repeats| Stage { vf, uf, mode, repeats, unrolls_late: false, known_end: None };
        let mut stages = smallvec![stage(vf, uf, Mode::Whole, true)];
        if self.is_search && self.has_early_exit && uf > 2 && vf > 1 {
            stages.insert(0, stage(vf, 1, Mode::Opening, vf < OPENING));
        }
        let reads_ahead = self.tail_reads_ahead && vf >= WIDE;
        if self.masks_tail && vf > 1 || reads_ahead {
            let narrow = vf.min(self.most_masked_lanes());
            let rounds = vf * uf / narrow;
            let is_preceded = (self.masks_slowly || reads_ahead) && rounds > 1 && !self.has_early_exit;
            if is_preceded {
                stages.push(stage(narrow, 1, Mode::Whole, rounds > 2));
            }
            let mode = if reads_ahead { Mode::Ahead } else { Mode::Masked };
            stages.push(stage(narrow, 1, mode, rounds > 1 && !is_preceded));
            return stages;
        }
        let is_small = self.lane_size == 0 || self.overlaps_tail;
        if uf > 1 && vf > 1 && is_small {
            stages.push(stage(vf, 1, Mode::Whole, uf > 2 || self.has_early_exit));
        }
        if self.overlaps_tail && vf > 1 && self.lane_size == 0 {
            stages.push(stage(vf, 1, Mode::Overlapping, false));
        } else if vf >= WIDE {
            stages.push(stage(vf / 4, 1, Mode::Whole, true));
        }
        // A segment must be run to its end for the next to begin. And packs pay even in a single iteration.
        let leaves_some = vf * uf > 1 && stages.last().is_some_and(|last| last.mode != Mode::Overlapping);
        if plan.restarts() && vf * uf > 1 || plan.has_packs && leaves_some {
            stages.push(stage(1, 1, Mode::Whole, true));
        }
        stages
    }
}

/// Drops the stages that a known count never reaches, and the back edges that it never takes.
fn fit_to_count(stages: &mut SmallVec<[Stage; 4]>, count: u64) {
    let mut left = count;
    stages.retain(|stage| {
        let rounds;
        (rounds, left) = stage.rounds(left);
        stage.repeats = rounds > 1;
        stage.known_end = Some(count - left);
        rounds > 0
    });
}
