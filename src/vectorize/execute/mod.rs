//! Writes the chosen plan into the function, in front of the scalar loop.

mod accumulate;
mod arm;
mod bitmap;
mod carry;
mod generator;
mod group;
mod induction;
mod memory;
mod pack;
mod recipe;
mod stage;
mod state;
mod straight;
#[cfg(test)]
mod tests;
mod variant;

use smallvec::{SmallVec, smallvec};

use super::choose::{Choice, Mode};
use crate::ir::{Block, Cursor, Flags, Function, IntPredicate, Op, Type, Value};
use crate::plan::{BlockId, Emit, Kind, Plan, Recipe, Shape, VPValue};
use crate::target::Machine;
use carry::{Values, carried_phis};
use generator::{Copy, Generator};
use stage::{Course, Progress};
use state::TransformState;
pub(super) use straight::replace;

/// The blocks of the input loop that the vector code is tied to.
#[derive(Clone, Copy)]
pub(super) struct Anchors {
    pub preheader: Block,
    pub header: Block,
}

/// For each phi of the scalar loop, the values that it resumes with and where they come from.
type Resumptions = SmallVec<[SmallVec<[(Value, Block); 2]>; 4]>;

pub(super) fn execute(function: &mut Function, plan: &Plan, choice: &Choice, machine: &dyn Machine, anchors: Anchors) {
    let Anchors { preheader, header } = anchors;
    let zero = function.int(Type::I64, 0);
    function[preheader].insts.pop();
    let mut generator = Generator::new(function, plan, choice, machine, preheader, zero);
    let scalar_preheader = generator.add_block("scalar.ph");
    generator.cursor.function[scalar_preheader].cold &= generator.cursor.function[header].cold;
    let mut resumptions: Resumptions = smallvec![smallvec![]; plan.recipes_of(plan.scalar_preheader).len()];
    generator.run_segments(zero, scalar_preheader, &mut resumptions);

    generator.cursor.block = scalar_preheader;
    for (&id, incoming) in plan.recipes_of(plan.scalar_preheader).iter().zip(resumptions) {
        let Kind::Emit(Emit::Resume(phi)) = plan[id].kind else { unreachable!("scalar.ph only resumes") };
        let unused = generator.cursor.function.remove_incoming(phi, preheader);
        let value = if incoming.is_empty() { unused } else { Some(generator.merge(&incoming)) };
        if let Some(value) = value {
            generator.cursor.function.add_incoming(phi, value, scalar_preheader);
        }
    }
    generator.cursor.jump(header);
}

impl<'a> Generator<'a> {
    fn new(
        function: &'a mut Function,
        plan: &'a Plan,
        choice: &'a Choice,
        machine: &'a dyn Machine,
        block: Block,
        zero: Value,
    ) -> Generator<'a> {
        let copy = Copy {
            entry: block,
            header: block,
            first: zero,
            index: zero,
            is_aligned: true,
            active: None,
            counters: smallvec![],
            addresses: smallvec![],
        };
        let cursor = Cursor::folding(function, block, crate::opt::fold);
        let state = TransformState::new(plan, choice.vf, choice.uf);
        Generator {
            cursor,
            plan,
            choice,
            state,
            copy,
            preheader: block,
            carried_since: zero,
            branches: 0,
            full_mask: None,
            machine,
        }
    }

    fn run_segments(&mut self, zero: Value, scalar_preheader: Block, resumptions: &mut Resumptions) {
        let plan = self.plan;
        let mut start = Progress { index: zero, carried: smallvec![] };
        self.run_scalars(plan.entry, &start, true);
        if !plan.restarts() {
            self.run_scalars(plan.segment, &start, true);
        }
        self.check_loop(scalar_preheader, resumptions);
        start.carried = carried_phis(plan).map(|(phi, _)| self.uniform(phi.operands()[0])).collect();
        let segment = plan.restarts().then(|| self.add_block("vector.segment"));
        if let Some(segment) = segment {
            self.cursor.function[segment].hints.enable = Some(false);
            let from = self.continue_in(segment);
            for value in std::iter::once(&mut start.index).chain(&mut start.carried) {
                *value = self.cursor.phi(self.cursor.ty(*value), &[(*value, from)]);
            }
            self.run_scalars(plan.segment, &start, true);
            self.check_segment(&start, scalar_preheader, resumptions);
        }
        let end = self.uniform(plan.bounds.end);
        let reached = match plan.unswitched {
            Some(turn) => self.run_both_ways(turn, &start, end),
            None => self.run_stages(&start, end),
        };
        self.run_scalars(plan.middle, &reached, true);
        if !self.exit_if_done(reached.index) {
            return;
        }
        if let Some(segment) = segment {
            let count = self.uniform(plan.bounds.count);
            let rest = self.add_block("vector.end");
            // An exit stops short of the segment's end, and a limit keeps the count short of the loop's.
            let stops = [
                (plan.has_early_exit(), IntPredicate::Ne, end),
                (plan.bounds.trip_count != Some(plan.bounds.count), IntPredicate::Eq, count),
            ];
            for (_, predicate, bound) in stops.into_iter().filter(|stop| stop.0) {
                let stops = self.cursor.compare(predicate, reached.index, bound);
                self.leave_if(stops, true, rest, "vector.again");
            }
            let around = start.carried.iter().zip(&reached.carried).chain([(&start.index, &reached.index)]);
            for (&phi, &value) in around {
                self.cursor.function.add_incoming(phi, value, self.cursor.block);
            }
            self.cursor.jump(segment);
            self.cursor.block = rest;
        }
        self.resume(scalar_preheader, resumptions);
    }

    /// Runs a block outside the loop, given how far the loop has come.
    fn run_scalars(&mut self, block: BlockId, progress: &Progress, with_stores: bool) {
        let plan = self.plan;
        if block == plan.middle {
            self.state.restart(self.state.vf, self.state.uf, |value| plan[value].shape <= Shape::Segment);
        }
        for recipe in plan.recipes_of(block).iter().map(|&id| &plan[id]) {
            let output = match recipe.kind {
                _ if recipe.results().iter().any(|&value| self.state.uniform(value).is_some()) => continue,
                Kind::Clone(op) if with_stores || !recipe.kind.stores() => {
                    self.clone_once(recipe, op);
                    continue;
                }
                Kind::Emit(Emit::Origin | Emit::Done) => progress.index,
                Kind::Emit(Emit::Lanes) => self.number(self.choice.vf),
                Kind::Emit(Emit::Span) => self.number(self.choice.span),
                Kind::Emit(Emit::Repeated) => self.on_stack(recipe, self.choice.vf, self.choice.uf),
                Kind::Emit(Emit::Stored) => self.on_stack(recipe, 1, 1),
                Kind::Emit(Emit::Final) => {
                    let mut finals = carried_phis(plan).zip(&progress.carried);
                    *finals.find(|((phi, _), _)| phi.results() == recipe.operands()).expect("the phi is carried").1
                }
                _ => continue,
            };
            self.state.set_uniform(recipe.result(), output);
        }
    }

    /// The address of so many vectors of so many copies of a scalar.
    fn on_stack(&mut self, recipe: &Recipe, lanes: u32, vectors: u32) -> Value {
        let element = self.uniform(recipe.operands()[0]);
        let vector = if lanes == 1 { element } else { self.splat(element) };
        let bytes = self.cursor.ty(vector).bytes();
        let slot = Op::Alloca { bytes: bytes * vectors, align_log2: bytes.ilog2().min(6) as u8 };
        let slot = self.cursor.function.create(slot, Type::PTR, Flags::NONE, &[], &[]);
        self.cursor.function[slot].block = Block::ENTRY;
        self.cursor.function[Block::ENTRY].insts.insert(0, slot);
        for part in 0..vectors {
            let address = self.cursor.offset(slot, (part * bytes).into());
            self.write(crate::ir::Access::default(), address, vector, None);
        }
        slot
    }

    /// Leaves the whole loop to the scalar code if it is too short, or if a check fails that is the same for all segments.
    fn check_loop(&mut self, scalar_preheader: Block, resumptions: &mut Resumptions) {
        let plan = self.plan;
        let Choice { break_even, stages, .. } = self.choice;
        let least = if plan.restarts() { *break_even } else { stages.minimum.max(*break_even) };
        let count = self.uniform(plan.bounds.count);
        let Some(bail) = self.check(count, least, |failure| !plan.restarts() || plan.is_invariant(failure)) else {
            return;
        };
        for (&id, incoming) in plan.recipes_of(plan.scalar_preheader).iter().zip(resumptions) {
            let Kind::Emit(Emit::Resume(phi)) = plan[id].kind else { unreachable!("scalar.ph only resumes") };
            let start = self.cursor.function.incoming(phi, self.copy.entry).expect("a phi has a start");
            incoming.push((start, bail));
        }
        self.cursor.function[bail].cold = self.cursor.function[scalar_preheader].cold;
        self.within(bail, |this| this.cursor.jump(scalar_preheader));
    }

    /// Leaves the rest of it if this segment is too short, or fails a check of its own.
    fn check_segment(&mut self, start: &Progress, scalar_preheader: Block, resumptions: &mut Resumptions) {
        let plan = self.plan;
        let end = self.uniform(plan.bounds.end);
        let length = self.cursor.binary(Op::Sub, end, start.index);
        if let Some(bail) = self.check(length, self.choice.stages.minimum, |failure| !plan.is_invariant(failure)) {
            self.within(bail, |this| {
                this.run_scalars(plan.middle, start, false);
                this.resume(scalar_preheader, resumptions);
            });
        }
    }

    /// Branches away if `length` is below `least`, or if a check that is due fails. Returns where to, if it can.
    fn check(&mut self, length: Value, least: u32, is_due: impl Fn(VPValue) -> bool) -> Option<Block> {
        let plan = self.plan;
        let mut failures = Values::new();
        if least > 0 {
            failures.push(self.cursor.compare_constant(IntPredicate::Ult, length, least.into()));
        }
        let tests =
            plan.recipes_of(plan.segment).iter().map(|&id| &plan[id]).filter(|it| it.kind == Kind::Emit(Emit::BailIf));
        for &failure in tests.flat_map(Recipe::operands).filter(|&&failure| is_due(failure)) {
            failures.push(self.uniform(failure));
        }
        failures.retain(|failure| self.cursor.function.as_constant(*failure) != Some(0));
        let bail = (!failures.is_empty()).then(|| self.add_block("vector.bail"))?;
        for failure in failures {
            self.leave_if(failure, true, bail, "vector.checked");
        }
        Some(bail)
    }

    /// Branches on a condition of the segment to two copies of the stages, in which it is a constant.
    fn run_both_ways(&mut self, turn: VPValue, start: &Progress, end: Value) -> Progress {
        let plan = self.plan;
        let [then, otherwise, after] = ["vector.then", "vector.else", "vector.endif"].map(|it| self.add_block(it));
        let condition = self.uniform(turn);
        self.cursor.branch(condition, then, otherwise);
        let [(a, from_a), (b, from_b)] = [(then, 1), (otherwise, 0)].map(|(block, outcome)| {
            self.cursor.block = block;
            self.state.restart(1, 1, |value| plan.is_invariant(value));
            let known = self.cursor.constant(Type::I1, outcome);
            self.state.set_uniform(turn, known);
            self.run_scalars(plan.segment, start, true);
            (self.run_stages(start, end), self.continue_in(after))
        });
        // What a side computed does not reach past its end.
        self.state.restart(1, 1, |value| plan.is_invariant(value));
        let mut merge = |a: Value, b: Value| self.merge(&[(a, from_a), (b, from_b)]);
        let reached = Progress {
            index: merge(a.index, b.index),
            carried: a.carried.iter().zip(b.carried).map(|(&a, b)| merge(a, b)).collect(),
        };
        self.run_scalars(plan.segment, start, true);
        reached
    }

    /// Runs the main loop and its tails. Both `start` and the result carry scalars.
    fn run_stages(&mut self, start: &Progress, end: Value) -> Progress {
        let plan = self.plan;
        let choice = self.choice;
        let mut steps = Vec::with_capacity(32);
        stage::flatten(plan, plan.body, &mut steps);
        let mut course =
            Course { steps: &steps, origin: start.index, end, found: self.add_block("middle"), finds: smallvec![] };
        let mut index = start.index;
        let mut scalars = start.carried.clone();
        self.preheader = self.cursor.block;
        let stages = &choice.stages;
        let mut is_sure = match stages.list[0].mode {
            Mode::Masked => true,
            Mode::Opening | Mode::Ahead => false,
            Mode::Whole | Mode::Overlapping => stages.list[0].width() <= stages.minimum,
        };
        for group in stages.list.chunk_by(|a, b| a.vf == b.vf) {
            self.state.restart(group[0].vf, 1, |value| plan[value].shape <= Shape::Segment);
            self.carried_since = index;
            let carried =
                carried_phis(plan).zip(&scalars).map(|((phi, carried), &scalar)| self.start(phi, carried, scalar));
            let mut progress = Progress { index, carried: carried.collect() };
            for &stage in group {
                self.state.restart(stage.vf, stage.generated().uf, |value| plan[value].shape <= Shape::Segment);
                progress = self.run_stage(stage, &mut course, progress, std::mem::take(&mut is_sure));
            }
            index = progress.index;
            let is_masked = group.iter().any(|stage| stage.mode.is_masked());
            self.finish(&progress.carried, &mut scalars, is_masked.then_some(index));
        }
        let from = self.continue_in(course.found);
        course.finds.push((index, from));
        Progress { index: self.merge(&course.finds), carried: scalars }
    }

    /// Leaves for the loop's exit if no iteration is left. Returns whether control can go on.
    fn exit_if_done(&mut self, done: Value) -> bool {
        let (plan, Some(exit)) = (self.plan, self.choice.exit) else { return true };
        let trip_count = self.uniform(plan.bounds.trip_count.expect("a plan that exits has a count"));
        let is_done = match self.choice.stages.runs_all {
            true => self.cursor.constant(Type::I1, 1),
            false => self.cursor.compare(IntPredicate::Eq, done, trip_count),
        };
        let is_certain = self.cursor.function.as_constant(is_done) == Some(1);
        let from =
            if is_certain { Some(self.continue_in(exit)) } else { self.leave_if(is_done, true, exit, "vector.rest") };
        for (recipe, from) in plan.recipes_of(plan.exit).iter().map(|&id| &plan[id]).filter_map(|it| Some((it, from?)))
        {
            let Kind::Emit(Emit::LiveOut(phi)) = recipe.kind else { unreachable!("the exit only has live-outs") };
            let value = self.uniform(recipe.operands()[0]);
            self.cursor.function.add_incoming(phi, value, from);
        }
        !is_certain
    }

    fn resume(&mut self, scalar_preheader: Block, resumptions: &mut Resumptions) {
        let plan = self.plan;
        for (&id, incoming) in plan.recipes_of(plan.scalar_preheader).iter().zip(resumptions) {
            incoming.push((self.uniform(plan[id].operands()[0]), self.cursor.block));
        }
        self.cursor.jump(scalar_preheader);
    }
}
