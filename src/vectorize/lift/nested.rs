//! Lifts a loop within the planned one. All lanes run it in step, until the last has left.

use smallvec::{SmallVec, smallvec};

use super::{Lifter, Mask};
use crate::analysis::LoopId;
use crate::ir::{Block, Op, Type, Value};
use crate::plan::{Carried, Emit, Kind, PlanBlock, Recipe, RegionKind, Shape, VPValue};
use crate::vectorize::report::{Outcome, Refusal};

impl Lifter<'_, '_> {
    pub(super) fn lift_nested(&mut self, inner: LoopId) -> Outcome<()> {
        let (preheader, latch) = self.draft.context.ends(inner)?;
        let header = self.loops.header(inner);
        let (exit, exiting) = self.nested_exits(inner)?;
        let plan = &mut self.draft.plan;
        let entering = self.masks[self.loops.position(self.draft.id, preheader).unwrap_or(0)];
        plan.append(self.draft.block, Recipe::new(Kind::Emit(Emit::Enter), &[]).masked(entering));
        let region = plan.add_block(plan.body, PlanBlock::region("nested.loop", RegionKind::Loop));
        self.draft.block = plan.add_block(region, PlanBlock::basic("nested.body"));

        let entering = entering.filter(|&mask| self.draft.plan.varies(mask));
        let all = entering.unwrap_or_else(|| self.draft.constant(Type::I1, 1));
        let running = self.nested_phi(Carried::Running, all, Shape::Varying);
        let carried = self.lift_nested_phis(inner, preheader, latch);
        self.set_mask(header, Some(running));
        self.nested_mask = Some(Some(running));
        self.lift_blocks(inner)?;
        self.nested_mask = None;
        for (input, phi) in carried {
            let next = self.incoming(input, latch);
            self.draft.close_phi(phi, &[next]);
        }

        // A latch test that all lanes agree on stays a scalar branch.
        let count_goes_on = exiting.contains(&latch).then(|| self.condition(latch, header));
        let count_goes_on = count_goes_on.filter(|&condition| !self.draft.plan.varies(condition));
        let apart = &exiting[..exiting.len() - usize::from(count_goes_on.is_some())];
        let staying = match count_goes_on {
            _ if apart.is_empty() => None,
            Some(_) => self.mask(latch),
            None => self.edge(inner, latch, header),
        };
        match staying {
            Some(staying) => self.draft.close_phi(running, &[staying]),
            None => self.keep_lanes_together(running, entering, all),
        }
        // Each phi of the exit takes what lanes left with on their own, or else what the latch has.
        let mut operands: SmallVec<[VPValue; 4]> =
            smallvec![count_goes_on.unwrap_or_else(|| self.draft.constant(Type::I1, 1))];
        for &phi in self.function.phis(exit) {
            let captured = (!apart.is_empty()).then(|| self.capture(phi, exit, apart));
            let counted = count_goes_on.map(|_| self.incoming(phi, latch));
            operands.extend([captured, counted, captured.and(counted).and(staying)].into_iter().flatten());
        }
        let plan = &mut self.draft.plan;
        let repeat = plan.append(self.draft.block, Recipe::new(Kind::Emit(Emit::Repeat), &operands).masked(staying));
        let results: SmallVec<[VPValue; 4]> =
            operands[1..].iter().map(|&it| plan.add_result(repeat, plan.ty(it), Shape::Varying)).collect();
        self.draft.block = plan.add_block(plan.body, PlanBlock::basic("vector.body"));
        let each = if count_goes_on.is_some() && staying.is_some() { 3 } else { 1 };
        for (&phi, results) in self.function.phis(exit).iter().zip(results.chunks(each)) {
            let result = self.blend(results);
            self.nested_results.push((phi, inner, result));
        }
        Ok(())
    }

    /// The one block that a nested loop leads to, and the blocks that lead there.
    fn nested_exits(&self, inner: LoopId) -> Outcome<(Block, SmallVec<[Block; 2]>)> {
        let edges = self.loops.blocks(inner).iter().flat_map(|&from| {
            let targets = self.function.successors(from).iter();
            targets.filter(|&&to| !self.loops.contains(inner, to)).map(move |&to| (from, to))
        });
        let (exiting, exits): (SmallVec<[Block; 2]>, SmallVec<[Block; 2]>) = edges.unzip();
        let is_simple = self.loops.is_innermost(inner) && self.draft.context.is_closed(inner);
        let fits = |phis: &[Value]| phis.iter().all(|&phi| self.function.ty(phi).fits_a_lane());
        match exits[..] {
            [exit, ..] if is_simple && exits.iter().all(|&other| other == exit) && self.position(exit) > Some(0) => {
                if fits(self.function.phis(exit)) && fits(self.function.phis(self.loops.header(inner))) {
                    return Ok((exit, exiting));
                }
                Err(Refusal::new("its inner loop carries a value that has no vector type"))
            }
            _ => Err(Refusal::new("its inner loop holds another, or leaves to several places")),
        }
    }

    fn nested_phi(&mut self, carried: Carried, start: VPValue, shape: Shape) -> VPValue {
        let recipe = Recipe::new(Kind::Phi(carried), &[start]);
        let ty = self.draft.ty(start);
        self.draft.plan.define(self.draft.block, recipe, ty, shape)
    }

    /// Derives the counters from one uniform count, and returns the other phis.
    fn lift_nested_phis(&mut self, inner: LoopId, preheader: Block, latch: Block) -> SmallVec<[(Value, VPValue); 4]> {
        let zero = self.draft.int(0);
        let count = self.nested_phi(Carried::Nested, zero, Shape::Uniform);
        let next = self.draft.with_constant(Op::Add, count, 1);
        self.draft.close_phi(count, &[next]);
        let mut carried = SmallVec::new();
        for &input in self.function.phis(self.loops.header(inner)) {
            let start = self.incoming(input, preheader);
            let value = match self.nested_step(inner, input, latch) {
                Some(step) => self.draft.advance(start, step, count),
                None => {
                    let phi = self.nested_phi(Carried::Nested, start, Shape::Varying);
                    carried.push((input, phi));
                    phi
                }
            };
            self.bind(input, value);
        }
        carried
    }

    fn nested_step(&mut self, inner: LoopId, phi: Value, latch: Block) -> Option<VPValue> {
        let next = self.function.incoming(phi, latch)?;
        let &[stepped, step] = self.function.args(next) else { return None };
        if stepped != phi || self.loops.contains(inner, self.function[step].block) {
            return None;
        }
        let step = self.value(step);
        match self.function[next].op {
            _ if self.draft.plan.varies(step) => None,
            Op::Add => Some(step),
            Op::Gep(scale) => {
                let index = self.draft.resize(Op::SExt, step, 64);
                Some(self.draft.with_constant(Op::Mul, index, scale as i64))
            }
            _ => None,
        }
    }

    /// Replaces the mask of the running lanes with that of the entering ones.
    fn keep_lanes_together(&mut self, running: VPValue, entering: Mask, all: VPValue) {
        let plan = &mut self.draft.plan;
        for user in plan[running].users.clone() {
            if plan[user].mask() == Some(running) {
                let operands: SmallVec<[VPValue; 4]> = plan[user].operands().into();
                plan.set_inputs(user, &operands, entering);
            }
        }
        plan.replace_uses(running, all);
        self.draft.close_phi(running, &[all]);
    }

    /// What each lane had for a phi of the exit block when it left.
    fn capture(&mut self, phi: Value, exit: Block, exiting: &[Block]) -> VPValue {
        let zero = self.draft.constant(self.function.ty(phi), 0);
        let kept = self.nested_phi(Carried::Nested, zero, Shape::Varying);
        let mut operands: SmallVec<[VPValue; 5]> = smallvec![kept];
        for &from in exiting {
            operands.extend([self.incoming(phi, from), self.taken(from, exit)]);
        }
        let next = self.blend(&operands);
        self.draft.close_phi(kept, &[next]);
        next
    }
}
