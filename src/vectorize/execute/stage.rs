//! Generates one copy of the loop.
//!
//! Each part runs its recipes before the next part starts, except that all parts meet at an exit
//! test and at the ends of a nested loop.

use smallvec::{SmallVec, smallvec};

use super::carry::{Parts, Values, carried_phis};
use super::generator::{Active, Copy, Generator};
use super::induction::addition;
use crate::ir::{Block, IntPredicate, Op, Type, Unrolling, Value};
use crate::plan::{BlockId, Carried, Contents, Emit, Kind, Plan, Recipe, RecipeId, RegionKind, Shape};
use crate::vectorize::choose::{Mode, OPENING, Stage};
use crate::vectorize::cost::{Odds, Prices};

/// The loop region, flattened.
#[derive(Clone, Copy)]
pub(super) enum Step<'p> {
    Recipe(RecipeId),
    /// A test, and the recipes behind it.
    Arm(RecipeId, &'p [RecipeId]),
    Replicate(BlockId),
    Exit(RecipeId),
    /// With the header of the nested loop.
    Enter(RecipeId, BlockId),
    Repeat(RecipeId),
}

pub(super) fn flatten<'p>(plan: &'p Plan, region: BlockId, steps: &mut Vec<Step<'p>>) {
    for &block in plan.children(region) {
        match &plan[block].contents {
            Contents::Region(RegionKind::Replicate, _) => steps.push(Step::Replicate(block)),
            Contents::Region(RegionKind::Loop, _) => flatten(plan, block, steps),
            Contents::Recipes(recipes) => {
                let mut rest = &recipes[plan.first_non_phi(block)..];
                while let Some(&id) = rest.split_off_first() {
                    steps.push(match plan[id].kind {
                        Kind::Emit(Emit::ExitIf) => Step::Exit(id),
                        Kind::Emit(Emit::Enter) => Step::Enter(id, plan.children(plan[block].successors[0])[0]),
                        Kind::Emit(Emit::Repeat) => Step::Repeat(id),
                        Kind::Emit(Emit::IfAny) => {
                            let length =
                                rest.iter().take_while(|&&it| plan[it].kind != Kind::Emit(Emit::EndIf)).count();
                            let arm = &rest[..length];
                            rest = &rest[length + 1..];
                            Step::Arm(id, arm)
                        }
                        _ => Step::Recipe(id),
                    });
                }
            }
        }
    }
}

/// How far the vector code has come.
#[derive(Clone)]
pub(super) struct Progress {
    pub index: Value,
    pub carried: Values,
}

/// What the copies of a loop share.
pub(super) struct Course<'s> {
    pub steps: &'s [Step<'s>],
    pub origin: Value,
    pub end: Value,
    /// Where a search goes with the iteration that it has found, and the edges that lead there.
    pub found: Block,
    pub finds: SmallVec<[(Value, Block); 4]>,
}

struct Nested {
    header: Block,
    plan_header: BlockId,
    skipped: Option<Block>,
    after: Block,
}

impl Generator<'_> {
    /// Runs a stage if enough iterations are left for it. `is_sure` says that they are.
    pub fn run_stage(&mut self, stage: Stage, course: &mut Course<'_>, before: Progress, is_sure: bool) -> Progress {
        let width = u128::from(stage.width());
        let after = self.add_block("vector.next");
        let mut skips: SmallVec<[Block; 2]> = SmallVec::new();
        let end = course.end;
        if stage.mode == Mode::Opening {
            // A later segment begins beyond the opening, which then has nothing left.
            let limit = self.cursor.with_constant(Op::UMax, before.index, OPENING.into());
            course.end = self.cursor.binary(Op::UMin, end, limit);
        }
        let is_whole = matches!(stage.mode, Mode::Whole | Mode::Opening);
        if !is_sure && !is_whole {
            let goes_on = self.differs(before.index, course.end);
            skips.extend(self.leave_if(goes_on, false, after, "vector.tail.ph"));
        }
        if stage.mode == Mode::Ahead {
            let crosses = self.crosses_a_page(before.index);
            skips.extend(self.leave_if(crosses, true, after, "vector.ph"));
        }
        if !is_sure && !stage.mode.is_masked() {
            let from = if is_whole { before.index } else { course.origin };
            let left = self.cursor.binary(Op::Sub, course.end, from);
            let is_short = self.cursor.compare_constant(IntPredicate::Ult, left, width);
            skips.extend(self.leave_if(is_short, true, after, "vector.ph"));
        }
        let reached = self.run_copy(stage, course, &before);
        course.end = end;
        let from = self.continue_in(after);
        let mut merge = |new: Value, old: Value| {
            let incoming: SmallVec<[_; 3]> =
                [(new, from)].into_iter().chain(skips.iter().map(|&it| (old, it))).collect();
            self.merge(&incoming)
        };
        let carried = reached.carried.iter().zip(before.carried).map(|(&new, old)| merge(new, old)).collect();
        Progress { carried, index: merge(reached.index, before.index) }
    }

    fn run_copy(&mut self, stage: Stage, course: &mut Course<'_>, before: &Progress) -> Progress {
        let plan = self.plan;
        let entry = self.cursor.block;
        let bound = self.bound(stage, before.index, course.end);
        let first = if stage.mode == Mode::Overlapping { bound } else { before.index };
        let starts: SmallVec<[Parts; 4]> =
            carried_phis(plan).zip(&before.carried).map(|(it, &value)| self.spread(it.0, it.1, value)).collect();
        let header = self.add_block(match stage.mode {
            Mode::Opening => "vector.opening",
            Mode::Whole => "vector.body",
            Mode::Masked | Mode::Ahead | Mode::Overlapping => "vector.tail",
        });
        let hints = &mut self.cursor.function[header].hints;
        hints.enable = Some(false);
        hints.unrolling = stage.unrolls_late.then_some(Unrolling { factor: stage.uf, divides: true });
        self.continue_in(header);
        let mut open = |start: Value| {
            if stage.repeats { self.cursor.phi(self.cursor.ty(start), &[(start, entry)]) } else { start }
        };
        let index = open(first);
        let held: SmallVec<[Parts; 4]> =
            starts.iter().map(|parts| parts.iter().map(|&start| open(start)).collect()).collect();
        for ((phi, carried), parts) in carried_phis(plan).zip(&held) {
            self.bind(phi, carried, parts);
        }
        let is_aligned = !plan.restarts() && stage.mode != Mode::Overlapping;
        self.copy = Copy {
            entry,
            header,
            first,
            index,
            is_aligned,
            active: None,
            counters: smallvec![],
            addresses: smallvec![],
        };
        if stage.mode.is_masked() {
            let left = self.cursor.binary(Op::Sub, course.end, index);
            self.set_active(left);
        }

        let stopped = self.run_steps(course);
        let next: SmallVec<[Parts; 4]> =
            carried_phis(plan).zip(&held).map(|(it, parts)| self.come_around(it.0, it.1, parts)).collect();
        let following = self.cursor.with_constant(Op::Add, index, stage.generated().width().into());
        let (reached, goes_on) = self.count_round(stage, following, course.end, bound);
        let latch = self.cursor.block;
        let done = self.add_block("vector.done");
        if stage.repeats {
            let mut around: SmallVec<[(Value, Value); 16]> =
                held.iter().flatten().copied().zip(next.iter().flatten().copied()).collect();
            for (phi, distance) in std::mem::take(&mut self.copy.counters) {
                around.push((phi, self.cursor.binary(addition(self.cursor.ty(phi)), phi, distance)));
            }
            around.push((index, following));
            for (phi, value) in around {
                self.cursor.function.add_incoming(phi, value, latch);
            }
            self.cursor.branch(goes_on, header, done);
        } else {
            self.cursor.jump(done);
        }
        self.cursor.block = done;
        if let Some(block) = stopped {
            self.within(block, |this| this.cursor.jump(done));
        }
        let mut merge = |new: Value, old: Value| stopped.map_or(new, |block| self.merge(&[(new, latch), (old, block)]));
        let index = merge(reached, index);
        let parts =
            next.iter().zip(&held).map(|(new, old)| new.iter().zip(old).map(|(&new, &old)| merge(new, old)).collect());
        let parts: SmallVec<[Parts; 4]> = parts.collect();
        let index = stage.known_end.map_or(index, |end| self.cursor.constant(Type::I64, end.into()));
        Progress { index, carried: self.join(&parts) }
    }

    /// What a round's end is compared with: the last iteration at which one can start, or the end of those that will be copied.
    fn bound(&mut self, stage: Stage, first: Value, end: Value) -> Value {
        let width = u128::from(stage.width());
        if stage.mode.is_masked() {
            end
        } else if stage.unrolls_late {
            let length = self.cursor.binary(Op::Sub, end, first);
            let whole = self.cursor.with_constant(Op::And, length, width.wrapping_neg());
            self.cursor.binary(Op::Add, whole, first)
        } else {
            self.cursor.with_constant(Op::Sub, end, width)
        }
    }

    /// The iteration that a round has reached, and whether another follows.
    fn count_round(&mut self, stage: Stage, next: Value, end: Value, last: Value) -> (Value, Value) {
        let index = self.copy.index;
        match self.copy.active {
            None if stage.unrolls_late => (next, self.cursor.compare(IntPredicate::Ult, next, last)),
            None => (next, self.cursor.compare(IntPredicate::Ule, next, last)),
            Some(active) if self.plan.has_early_exit() => {
                let reached = self.cursor.binary(Op::Add, index, active.count);
                (reached, self.cursor.compare_constant(IntPredicate::Ugt, active.count, stage.vf.into()))
            }
            Some(_) => (end, self.cursor.compare(IntPredicate::Ult, next, end)),
        }
    }

    fn set_active(&mut self, count: Value) {
        let zero = self.number(0);
        // Less than a round of the main loop is left, unless an exit stopped that. Saying so spares a clamp.
        let is_small = self.choice.vf * self.choice.uf <= 256 && (self.choice.is_search || !self.plan.has_early_exit());
        let lanes = if is_small { self.cursor.with_constant(Op::And, count, 255) } else { count };
        let mask = self.cursor.emit(Op::LaneMask, Type::I1.widened(self.vf()), &[zero, lanes]);
        let mask = if self.plan.mirrored { self.reversed(mask) } else { mask };
        self.copy.active = Some(Active { count, mask });
    }

    /// Returns the block that a round goes to if an exit stops it before it has any effect.
    fn run_steps(&mut self, course: &mut Course<'_>) -> Option<Block> {
        let plan = self.plan;
        let mut stopped = None;
        let mut nested = None;
        for phase in
            course.steps.split_inclusive(|step| matches!(step, Step::Exit(_) | Step::Enter(..) | Step::Repeat(_)))
        {
            for (part, step) in (0..self.state.uf).flat_map(|part| phase.iter().map(move |&step| (part, step))) {
                match step {
                    Step::Recipe(id) => self.run_audited(id, part),
                    Step::Arm(test, arm) => self.run_arm(&plan[test], arm, part),
                    Step::Replicate(region) => {
                        let first_new = self.cursor.function.value_count();
                        self.run_region(region, part);
                        self.audit(step, part, first_new);
                    }
                    _ => {}
                }
            }
            match phase[phase.len() - 1] {
                Step::Exit(id) => self.test_exit(&plan[id], course, &mut stopped),
                Step::Enter(id, header) => nested = Some(self.enter(&plan[id], header)),
                Step::Repeat(id) => self.repeat(&plan[id], nested.take().expect("a nested loop is open")),
                _ => {}
            }
        }
        stopped
    }

    pub fn run_audited(&mut self, id: RecipeId, part: u32) {
        let first_new = self.cursor.function.value_count();
        self.run(&self.plan[id], part);
        self.audit(Step::Recipe(id), part, first_new);
        let function = &mut *self.cursor.function;
        if let Some(source) = self.plan[id].source.filter(|_| function.source_file().is_some()) {
            for new in (first_new..function.value_count()).map(|index| Value(index as u32)) {
                function[new].line = function[source].line;
            }
        }
    }

    /// Stops the compilation unless the values from `first_new` on are what a step was priced as.
    fn audit(&self, step: Step<'_>, part: u32, first_new: usize) {
        if !self.choice.is_audited || part > 0 {
            return;
        }
        let plan = self.plan;
        let function = &*self.cursor.function;
        let recipes: SmallVec<[&Recipe; 4]> = match step {
            Step::Recipe(id) => smallvec![&plan[id]],
            Step::Replicate(region) => {
                plan.children(region).iter().flat_map(|&block| plan.recipes_of(block)).map(|&id| &plan[id]).collect()
            }
            _ => return,
        };
        // A math function's slow path for rare arguments has no price.
        let has_slow_path = matches!(recipes[0].kind, Kind::Widen(Op::Math(_)));
        let generated = (first_new..function.value_count()).map(|index| &function[Value(index as u32)]);
        let in_loop = generated.filter(|inst| !(inst.op.is_leaf() || has_slow_path && function[inst.block].cold));
        let is_masked = self.copy.active.is_some();
        let prices = Prices {
            machine: self.machine,
            plan,
            vf: self.vf(),
            is_masked,
            full_mask: self.full_mask,
            odds: Odds::USUAL,
        };
        if let Err(fault) = prices.audit(recipes.iter().copied(), in_loop.map(|inst| inst.op)) {
            panic!("the price of {:?} at VF {} is wrong: {fault}", recipes[recipes.len() - 1].kind, self.vf());
        }
    }

    fn test_exit(&mut self, recipe: &Recipe, course: &mut Course<'_>, stopped: &mut Option<Block>) {
        let vf = self.vf();
        let uf = self.state.uf;
        let leaving = |part| {
            let condition = self.vector(recipe.operands()[0], part);
            self.cursor.unary(Op::Freeze, condition)
        };
        let parts: Parts = (0..uf).map(leaving).collect();
        if let (Some(active), false) = (self.copy.active, self.choice.is_search) {
            let leaving = self.while_active(parts[0]);
            let any = self.any(leaving);
            let first = self.ask(Op::FirstLane, leaving);
            let count = self.cursor.select(any, first, active.count);
            return self.set_active(count);
        }
        let parts: Parts = parts.into_iter().map(|part| self.while_active(part)).collect();
        let either = parts[1..].iter().fold(parts[0], |all, &part| self.cursor.binary(Op::Or, all, part));
        let any = self.any(either);
        if !self.choice.is_search {
            let target = *stopped.get_or_insert_with(|| self.add_block("vector.stop"));
            self.leave_if(any, true, target, "vector.stay");
            return;
        }
        let hit = self.add_block("vector.hit");
        if self.leave_if(any, true, hit, "vector.stay").is_none() {
            return;
        }
        self.within(hit, |this| {
            let mut found = None;
            for (part, &mask) in (0..this.state.uf).zip(&parts).rev() {
                let any = this.any(mask);
                let lane = this.ask(Op::FirstLane, mask);
                let own = this.cursor.with_constant(Op::Add, lane, (part * vf).into());
                found = Some(found.map_or(own, |later| this.cursor.select(any, own, later)));
            }
            course.finds.extend(found.map(|found| (this.cursor.binary(Op::Add, this.copy.index, found), hit)));
            this.cursor.jump(course.found);
        });
    }

    fn enter(&mut self, recipe: &Recipe, plan_header: BlockId) -> Nested {
        let plan = self.plan;
        let after = self.add_block("nested.end");
        let any = match recipe.mask() {
            Some(mask) if !plan.varies(mask) => self.uniform(mask),
            Some(mask) => self.any_in_parts(|this, part| {
                let mask = this.vector(mask, part);
                this.while_active(mask)
            }),
            None => self.cursor.constant(Type::I1, 1),
        };
        let skipped = self.leave_if(any, false, after, "nested.ph");
        self.branches += 1;
        let header = self.add_block("nested.body");
        for phi in plan.phis(plan_header).iter().map(|&id| &plan[id]) {
            let value = phi.result();
            let entry = self.cursor.block;
            let open = |this: &mut Self, start: Value| {
                this.within(header, |this| this.cursor.phi(this.cursor.ty(start), &[(start, entry)]))
            };
            if plan[value].shape == Shape::Uniform {
                let start = self.uniform(phi.operands()[0]);
                let output = open(self, start);
                self.state.set_uniform(value, output);
                continue;
            }
            for part in 0..self.state.uf {
                let start = self.vector(phi.operands()[0], part);
                let start = if phi.kind == Kind::Phi(Carried::Running) { self.while_active(start) } else { start };
                let output = open(self, start);
                self.state.set_vector(value, part, output);
            }
        }
        self.cursor.function[header].hints.enable = Some(false);
        self.continue_in(header);
        Nested { header, plan_header, skipped, after }
    }

    fn repeat(&mut self, recipe: &Recipe, nested: Nested) {
        let plan = self.plan;
        let uf = self.state.uf;
        let condition = recipe.operands()[0];
        let mut around: SmallVec<[(Value, Value); 16]> = SmallVec::new();
        for phi in plan.phis(nested.plan_header).iter().map(|&id| &plan[id]) {
            let value = phi.result();
            let next = phi.operands()[1];
            if plan.varies(value) {
                around.extend((0..uf).map(|part| (self.vector(value, part), self.vector(next, part))));
            } else {
                around.push((self.uniform(value), self.uniform(next)));
            }
        }
        let results = recipe.results().iter().zip(&recipe.operands()[1..]);
        let results = results.flat_map(|(&result, &last)| (0..uf).map(move |part| (result, part, last)));
        let results: SmallVec<[_; 8]> =
            results.map(|(result, part, last)| (result, part, self.vector(last, part))).collect();
        let mut goes_on = self.uniform(condition);
        let mut leaving: SmallVec<[Block; 2]> = SmallVec::new();
        if let Some(mask) = recipe.mask() {
            // The count may be poison once no lane is left.
            let any = self.any_in_parts(|this, part| this.vector(mask, part));
            if plan.as_constant(condition).is_some() {
                goes_on = any;
            } else {
                leaving.extend(self.leave_if(any, false, nested.after, "nested.latch"));
            }
        }
        let latch = self.cursor.block;
        leaving.push(latch);
        for (phi, value) in around {
            self.cursor.function.add_incoming(phi, value, latch);
        }
        self.cursor.branch(goes_on, nested.header, nested.after);
        self.cursor.block = nested.after;
        self.branches -= 1;
        for (result, part, last) in results {
            let zero = self.cursor.constant(self.cursor.ty(last), 0);
            let incoming: SmallVec<[_; 3]> =
                leaving.iter().map(|&from| (last, from)).chain(nested.skipped.map(|it| (zero, it))).collect();
            let output = self.merge(&incoming);
            self.state.set_vector(result, part, output);
        }
    }

    fn any_in_parts(&mut self, mask: impl Fn(&mut Self, u32) -> Value) -> Value {
        let first = mask(self, 0);
        let either = (1..self.state.uf).fold(first, |all, part| {
            let own = mask(self, part);
            self.cursor.binary(Op::Or, all, own)
        });
        self.any(either)
    }
}
