//! Finds or makes the form of a plan value that a recipe needs: a scalar, a vector or a lane.

use smallvec::SmallVec;

use super::state::{Instance, TransformState};
use crate::ir::{Block, Cursor, Flags, IntPredicate, Label, Op, ReduceOp, Type, Value, idiom};
use crate::plan::{Carried, Kind, Origin, Plan, Recipe, Shape, VPValue};
use crate::target::Machine;
use crate::vectorize::choose::Choice;

/// The lanes of a masked copy of the loop that still count: always the first so many.
#[derive(Clone, Copy)]
pub(super) struct Active {
    /// It may exceed VF.
    pub count: Value,
    pub mask: Value,
}

/// The copy of the loop that is being written.
pub(super) struct Copy {
    /// Runs once before it.
    pub entry: Block,
    pub header: Block,
    /// The first iteration that it runs, and the one in lane 0 of part 0.
    pub first: Value,
    pub index: Value,
    /// Whether the index is known to be a multiple of VF.
    pub is_aligned: bool,
    pub active: Option<Active>,
    /// Phis that were made on demand, with their values for the next round.
    pub counters: SmallVec<[(Value, Value); 4]>,
    /// The address of the current element, by base and stride.
    pub addresses: SmallVec<[(VPValue, i64, Value); 8]>,
}

pub(super) struct Generator<'a> {
    pub cursor: Cursor<'a>,
    pub plan: &'a Plan,
    pub choice: &'a Choice,
    pub machine: &'a dyn Machine,
    pub state: TransformState,
    pub copy: Copy,
    /// Where values from before the loop are broadcast.
    pub preheader: Block,
    /// The iteration at which the carried vectors were started.
    pub carried_since: Value,
    /// How many branches that may be skipped are open. What is made there is not kept for later.
    pub branches: u32,
    /// A mask that a branch has found to be set in every lane.
    pub full_mask: Option<VPValue>,
}

impl<'a> Generator<'a> {
    pub fn vf(&self) -> u32 {
        self.state.vf
    }

    /// The vector type of a plan value.
    pub fn wide(&self, value: VPValue) -> Type {
        self.plan.ty(value).times(self.vf())
    }

    pub fn number(&mut self, number: impl Into<i64>) -> Value {
        self.cursor.int(Type::I64, number.into())
    }

    pub fn add_block(&mut self, label: &'static str) -> Block {
        let block = self.cursor.function.add_block(Label::Generated(label));
        self.cursor.function[block].cold = self.choice.is_rare;
        block
    }

    /// Writes into another block, before its terminator.
    pub fn within<T>(&mut self, block: Block, write: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.cursor.block, block);
        let result = write(self);
        self.cursor.block = before;
        result
    }

    /// The scalar of a value that does not vary by lane.
    pub fn uniform(&mut self, value: VPValue) -> Value {
        let ty = self.plan.ty(value);
        match self.plan[value].origin {
            Origin::LiveIn(input) => input,
            Origin::Constant(bits) => self.cursor.constant(ty, bits.into()),
            Origin::Poison => self.cursor.function.poison(ty),
            Origin::Recipe(_) => self.state.uniform(value).expect("a uniform value is made before it is used"),
        }
    }

    /// A scalar or a pack for each iteration of a part.
    pub fn splat(&mut self, value: Value) -> Value {
        match self.vf() {
            1 => value,
            _ if self.cursor.ty(value).is_vector() => self.repeated(value),
            vf => self.cursor.splat(value, Type::I1.widened(vf)),
        }
    }

    /// One part of a value, broadcast or assembled once if it has no vector yet.
    pub fn vector(&mut self, value: VPValue, part: u32) -> Value {
        let shape = self.plan[value].shape;
        let part = if shape == Shape::Varying { part } else { 0 };
        if let Some(vector) = self.state.vector(value, part) {
            return vector;
        }
        let (vector, dominates) = match shape {
            Shape::Varying if self.is_induction(value) => (self.induction_vector(value, part), true),
            Shape::Varying => (self.assemble(value, part), self.branches == 0),
            _ => {
                let scalar = self.uniform(value);
                let is_early = shape <= Shape::Segment;
                let block = if is_early { self.preheader } else { self.cursor.block };
                (self.within(block, |this| this.splat(scalar)), is_early || self.branches == 0)
            }
        };
        if dominates {
            self.state.set_vector(value, part, vector);
        }
        vector
    }

    fn assemble(&mut self, value: VPValue, part: u32) -> Value {
        let lane = |this: &Self, lane| {
            this.state.scalar(value, Instance { part, lane }).expect("a value is made before it is used")
        };
        if self.vf() == 1 || self.plan.members(value) > 1 {
            let packs: SmallVec<[Value; 8]> = (0..self.vf()).map(|index| lane(self, index)).collect();
            return self.concatenated(&packs);
        }
        let empty = self.cursor.function.poison(self.wide(value));
        (0..self.vf()).fold(empty, |vector, index| self.cursor.insert_lane(vector, lane(self, index), index))
    }

    /// One iteration's scalar or pack of a value, extracted if it exists only in a vector.
    pub fn scalar(&mut self, value: VPValue, at: Instance) -> Value {
        if !self.plan.varies(value) {
            return self.uniform(value);
        }
        if let Some(scalar) = self.state.scalar(value, at) {
            return scalar;
        }
        if self.is_induction(value) && self.has_pitch(value) {
            return self.row(value, at.part * self.vf() + at.lane);
        }
        let scalar = if self.is_induction(value) {
            self.induction_scalar(value, at)
        } else {
            let vector = self.state.vector(value, at.part).expect("a value is made before it is used");
            let members = self.plan.members(value);
            if self.vf() == 1 { vector } else { self.run_of(vector, at.lane * members, members) }
        };
        if self.branches == 0 {
            self.state.set_scalar(value, at, scalar);
        }
        scalar
    }

    fn is_induction(&self, value: VPValue) -> bool {
        self.plan.definer(value).is_some_and(|id| self.plan[id].kind == Kind::Phi(Carried::Induction))
    }

    /// The lanes in which a recipe takes effect, unless that is all.
    pub fn mask(&mut self, recipe: &Recipe, part: u32) -> Option<Value> {
        let own = recipe.mask().filter(|&mask| Some(mask) != self.full_mask).map(|mask| self.vector(mask, part));
        own.map(|own| self.while_active(own)).or(self.copy.active.map(|active| active.mask))
    }

    pub fn while_active(&mut self, mask: Value) -> Value {
        let none = self.cursor.constant(self.cursor.ty(mask), 0);
        self.copy.active.map_or(mask, |active| self.cursor.select(active.mask, mask, none))
    }

    /// A mask as an integer of VF bits.
    pub fn mask_bits(&mut self, mask: Value) -> Value {
        self.cursor.emit(Op::Bitcast, Type::int(self.vf()), &[mask])
    }

    pub fn any(&mut self, mask: Value) -> Value {
        if self.cursor.ty(mask).is_vector() {
            self.cursor.emit(Op::Reduce(ReduceOp::Or), Type::I1, &[mask])
        } else {
            mask
        }
    }

    /// Answers `CountLanes` or `FirstLane` as an `i64`. Where no lane is set, the first is at least VF.
    pub fn ask(&mut self, question: Op, mask: Value) -> Value {
        let ty = self.cursor.ty(mask);
        if ty.is_vector() && self.machine.has_idiom(question, ty) {
            return self.cursor.emit(question, Type::I64, &[mask]);
        }
        idiom::ask_by_bits(&mut self.cursor, question, mask)
    }

    pub fn lane_at(&mut self, vector: Value, lane: Value) -> Value {
        let ty = self.cursor.ty(vector);
        if ty.is_vector() { self.cursor.emit(Op::ExtractLane, ty.element(), &[vector, lane]) } else { vector }
    }

    pub fn reduce(&mut self, op: ReduceOp, flags: Flags, vector: Value) -> Value {
        let ty = self.cursor.ty(vector);
        if !ty.is_vector() {
            return vector;
        }
        let identity = self.cursor.constant(ty.element(), op.identity(ty.element(), flags));
        self.cursor.flagged(Op::Reduce(op), ty.element(), flags, &[identity, vector][usize::from(!op.rounds())..])
    }

    pub fn differs(&mut self, a: Value, b: Value) -> Value {
        self.cursor.compare(IntPredicate::Ne, a, b)
    }

    /// Leaves for `target` if `condition` is `wanted`, and goes on in a new block. Returns the block that leaves, if any can.
    pub fn leave_if(&mut self, condition: Value, wanted: bool, target: Block, label: &'static str) -> Option<Block> {
        if self.cursor.function.as_constant(condition) == Some((!wanted).into()) {
            return None;
        }
        let from = self.cursor.block;
        let next = self.add_block(label);
        let [then, otherwise] = if wanted { [target, next] } else { [next, target] };
        self.cursor.branch(condition, then, otherwise);
        self.cursor.block = next;
        Some(from)
    }

    /// Runs `write` only if a lane of `mask` is set. Its result is zero otherwise.
    pub fn if_any(&mut self, mask: Option<Value>, write: impl FnOnce(&mut Self) -> Value) -> Value {
        let Some(mask) = mask.filter(|&it| self.cursor.function.as_constant(it) != Some(1)) else { return write(self) };
        let any = self.any(mask);
        let after = self.add_block("masked.continue");
        let skipped = self.leave_if(any, false, after, "masked.if");
        self.branches += 1;
        let result = write(self);
        self.branches -= 1;
        let ty = self.cursor.ty(result);
        let from = self.continue_in(after);
        match skipped {
            Some(skipped) if ty != Type::VOID => {
                let zero = self.cursor.constant(ty, 0);
                self.cursor.phi(ty, &[(result, from), (zero, skipped)])
            }
            _ => result,
        }
    }

    /// Jumps to a block and goes on there. Returns the block that was left.
    pub fn continue_in(&mut self, block: Block) -> Block {
        self.cursor.jump(block);
        std::mem::replace(&mut self.cursor.block, block)
    }

    /// The value that control brings along whichever edge it comes.
    pub fn merge(&mut self, incoming: &[(Value, Block)]) -> Value {
        let first = incoming[0].0;
        if incoming.iter().all(|it| it.0 == first) { first } else { self.cursor.phi(self.cursor.ty(first), incoming) }
    }
}
