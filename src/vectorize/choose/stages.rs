//! The copies of a loop: the main one, and those that finish what it leaves.

use smallvec::{SmallVec, smallvec};

use super::abilities::Abilities;
use crate::ir::{Access, Block, Op, Type};
use crate::plan::Plan;
use crate::vectorize::draft::Draft;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(in crate::vectorize) enum Mode {
    /// Runs while a whole round is left.
    Whole,
    /// Runs to the end, under a mask.
    Masked,
    /// Runs the last VF iterations, some of them for a second time.
    Overlapping,
}

/// One copy of the loop.
#[derive(Clone, Copy, Debug)]
pub(in crate::vectorize) struct Stage {
    pub vf: u32,
    pub uf: u32,
    pub mode: Mode,
    /// Whether it may run more than one round.
    pub repeats: bool,
    /// The iteration that it reaches, if that is a constant.
    pub known_end: Option<u64>,
}

/// All that executing a plan needs to know beyond the plan.
#[derive(Clone, Default, Debug)]
pub(in crate::vectorize) struct Choice {
    pub vf: u32,
    pub uf: u32,
    /// The number of iterations whose accesses may be reordered.
    pub span: u32,
    pub stages: SmallVec<[Stage; 4]>,
    /// A shorter segment goes to the scalar loop.
    pub minimum: u32,
    /// Whether the stages leave no iteration of the loop.
    pub runs_all: bool,
    /// Where the latch leaves to, if the plan may too.
    pub exit: Option<Block>,
    /// Whether the loop does nothing but test one exit.
    pub is_search: bool,

    pub updates_in_place: bool,
    /// The narrowest element that the machine can compress and expand.
    pub packable_bits: u32,
    pub has_mask_registers: bool,
    pub fuses: bool,
}

impl Abilities<'_> {
    pub(super) fn choice(&self, draft: &Draft<'_>, vf: u32, uf: u32) -> Choice {
        let context = draft.context;
        let plan = &draft.plan;
        let mut stages = self.stages(plan, vf, uf);
        let last = stages[stages.len() - 1];
        let takes_any = last.mode == Mode::Masked || last.vf * last.uf == 1;
        let mut runs_all = (takes_any || last.mode == Mode::Overlapping) && !plan.has_early_exit();
        runs_all &= plan.bounds.trip_count == Some(plan.bounds.end);
        let mut minimum = if takes_any {
            u32::from(!(runs_all && self.findings.count_is_positive && draft.guards.checks.is_empty()))
        } else {
            last.vf * last.uf
        };
        if let Some(count) =
            plan.as_constant(plan.bounds.end).filter(|&count| count >= minimum.max(1).into() && !plan.has_early_exit())
        {
            fit_to_count(&mut stages, count);
            minimum = 0;
        }
        let can_pack =
            |bits| context.machine.supports(Op::ExpandLoad(Access::default()), context.natural(Type::int(bits)));
        let latch = context.loops.latch(context.cfg, draft.id).into_iter();
        let mut exits = latch.flat_map(|latch| context.function.successors(latch)).copied();
        Choice {
            vf,
            uf,
            span: self.span(vf, uf),
            stages,
            minimum,
            runs_all,
            exit: exits.find(|&it| plan.bounds.trip_count.is_some() && !context.loops.contains(draft.id, it)),
            is_search: self.is_search,

            updates_in_place: draft.guards.checks.is_empty() && self.findings.overlaps.any,
            packable_bits: [8, 16, 32, 64].into_iter().find(|&bits| can_pack(bits)).unwrap_or(u32::MAX),
            has_mask_registers: context.machine.has_mask_registers(),
            fuses: context.machine.fuses_multiply_add(),
        }
    }

    fn stages(&self, plan: &Plan, vf: u32, uf: u32) -> SmallVec<[Stage; 4]> {
        let stage = |vf, uf, mode, repeats| Stage { vf, uf, mode, repeats, known_end: None };
        let mut stages = smallvec![stage(vf, uf, Mode::Whole, true)];
        if self.masks_tail && vf > 1 {
            let narrow = vf.min(self.most_masked_lanes());
            let rounds = vf * uf / narrow;
            let is_preceded = self.masks_slowly && rounds > 1 && !plan.has_early_exit();
            stages.extend(is_preceded.then(|| stage(narrow, 1, Mode::Whole, rounds > 2)));
            stages.push(stage(narrow, 1, Mode::Masked, rounds > 1 && !is_preceded));
            return stages;
        }
        let is_small = self.lane_size == 0 || self.overlaps_tail;
        stages
            .extend((uf > 1 && vf > 1 && is_small).then(|| stage(vf, 1, Mode::Whole, uf > 2 || plan.has_early_exit())));
        if self.overlaps_tail && vf > 1 && self.lane_size == 0 {
            stages.push(stage(vf, 1, Mode::Overlapping, false));
        } else if vf >= 16 {
            stages.push(stage(vf / 4, 1, Mode::Whole, true));
        }
        // A segment must be run to its end for the next to begin.
        stages.extend((plan.restarts() && vf * uf > 1).then(|| stage(1, 1, Mode::Whole, true)));
        stages
    }
}

/// Drops the stages that a known count never reaches, and the back edges that it never takes.
fn fit_to_count(stages: &mut SmallVec<[Stage; 4]>, count: u64) {
    let mut done = 0;
    stages.retain(|stage| {
        let left = count - done;
        let width = u64::from(stage.vf * stage.uf);
        let rounds = if stage.mode == Mode::Whole { left / width } else { left.div_ceil(width) };
        done = done.saturating_add(rounds.saturating_mul(width)).min(count);
        stage.repeats = rounds > 1;
        stage.known_end = Some(done);
        rounds > 0
    });
}
