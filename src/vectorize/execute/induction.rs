//! Generates counters on demand: lanes from the index, and vectors from a phi of their own.

use super::generator::Generator;
use super::state::Instance;
use crate::ir::{Op, Type, Value};
use crate::plan::VPValue;

impl Generator<'_> {
    pub fn induction_scalar(&mut self, value: VPValue, at: Instance) -> Value {
        let [start, step] = self.start_and_step(value);
        let first = self.state.scalar(value, Instance { part: 0, lane: 0 });
        let first = first.unwrap_or_else(|| self.advance(start, step, self.copy.index));
        let distance = self.number(at.part * self.vf() + at.lane);
        self.advance(first, step, distance)
    }

    /// Whether a counter is a pointer to rows whose distance is known only at run time.
    pub fn has_pitch(&mut self, value: VPValue) -> bool {
        let [_, step] = self.start_and_step(value);
        self.plan.ty(value).is_ptr() && self.cursor.function.as_constant(step).is_none()
    }

    /// Such a pointer in one of a round's iterations. Each follows from the one before, which takes one register for all.
    pub fn row(&mut self, value: VPValue, iteration: u32) -> Value {
        let [start, step] = self.start_and_step(value);
        let vf = self.vf();
        let mut row = None;
        for at in (0..=iteration).map(|earlier| Instance { part: earlier / vf, lane: earlier % vf }) {
            row = self.state.scalar(value, at).or_else(|| {
                let new = match row {
                    Some(before) => self.within(self.copy.header, |this| this.cursor.binary(Op::Gep(1), before, step)),
                    None => {
                        let first = self.within(self.copy.entry, |this| this.advance(start, step, this.copy.first));
                        self.counter(first, step, vf * self.state.uf)
                    }
                };
                self.state.set_scalar(value, at, new);
                Some(new)
            });
        }
        row.expect("a round has an iteration")
    }

    pub fn induction_vector(&mut self, value: VPValue, part: u32) -> Value {
        let [start, step] = self.start_and_step(value);
        let vf = self.vf();
        let header = self.copy.header;
        if vf == 1 {
            let index = self.copy.index;
            let part = self.number(part);
            return self.within(header, |this| {
                let iteration = this.cursor.binary(Op::Add, index, part);
                this.advance(start, step, iteration)
            });
        }
        let is_pointer = self.cursor.ty(start).is_ptr();
        if part > 0 {
            let before = self.vector(value, part - 1);
            return self.stepped(before, step, vf);
        }
        let (first, offsets) =
            self.within(self.copy.entry, |this| (this.advance(start, step, this.copy.first), this.offsets(step)));
        if is_pointer {
            let pointer = self.counter(first, step, vf * self.state.uf);
            return self.within(header, |this| this.cursor.emit(Op::Gep(1), this.wide(value), &[pointer, offsets]));
        }
        let first = self.within(self.copy.entry, |this| {
            let first = this.splat(first);
            this.cursor.binary(addition(this.cursor.ty(first)), first, offsets)
        });
        self.counter(first, step, vf * self.state.uf)
    }

    /// The number of each part's vector since the carried values started, from 1, in every lane.
    pub fn clock(&mut self, value: VPValue, part: u32) -> Value {
        let ty = self.plan.ty(value);
        let one = self.cursor.constant(ty, 1);
        if part > 0 {
            let before = self.vector(value, part - 1);
            return self.stepped(before, one, 1);
        }
        let first = self.within(self.copy.entry, |this| {
            let vf = this.vf();
            let since = this.cursor.binary(Op::Sub, this.copy.first, this.carried_since);
            let vectors = this.cursor.with_constant(Op::UDiv, since, vf.into());
            let first = this.advance(one, one, vectors);
            this.splat(first)
        });
        self.counter(first, one, self.state.uf)
    }

    fn start_and_step(&mut self, value: VPValue) -> [Value; 2] {
        let recipe = &self.plan[self.plan.definer(value).expect("a phi defines an induction")];
        [0, 1].map(|index| self.uniform(recipe.operands()[index]))
    }

    /// A phi that moves by `steps` steps in each round.
    fn counter(&mut self, first: Value, step: Value, steps: u32) -> Value {
        let entry = self.copy.entry;
        let phi = self.within(self.copy.header, |this| this.cursor.phi(this.cursor.ty(first), &[(first, entry)]));
        let distance = self.distance(phi, step, steps);
        self.copy.counters.push((phi, distance));
        phi
    }

    fn stepped(&mut self, from: Value, step: Value, steps: u32) -> Value {
        let distance = self.distance(from, step, steps);
        self.within(self.copy.header, |this| this.cursor.binary(addition(this.cursor.ty(from)), from, distance))
    }

    /// So many steps, in the shape that is added to `from`.
    fn distance(&mut self, from: Value, step: Value, steps: u32) -> Value {
        self.within(self.preheader, |this| {
            let steps = this.number(steps);
            let distance = this.times(step, steps);
            if this.cursor.ty(from).is_ptr() { distance } else { this.splat(distance) }
        })
    }

    /// What each lane is ahead of the first.
    fn offsets(&mut self, step: Value) -> Value {
        let ty = self.cursor.ty(step).widened(self.vf());
        let vf = self.vf();
        let mirrored = self.plan.mirrored;
        let lanes = (0..vf).map(|lane| u64::from(if mirrored { vf - 1 - lane } else { lane }));
        if let Some(step) = self.cursor.function.as_constant(step)
            && ty.is_int()
        {
            return self.cursor.function.vector_constant(ty, lanes.map(|lane| lane.wrapping_mul(step as u64)));
        }
        let lanes = lanes.map(|lane| if ty.is_float() { ty.float_bits(lane as f64) as u64 } else { lane });
        let lanes = self.cursor.function.vector_constant(ty, lanes);
        let step = self.splat(step);
        self.cursor.binary(if ty.is_float() { Op::FMul } else { Op::Mul }, step, lanes)
    }

    fn times(&mut self, step: Value, count: Value) -> Value {
        let ty = self.cursor.ty(step);
        if ty.is_int() {
            let count = self.cursor.resize(Op::ZExt, count, ty.bits());
            return self.cursor.binary(Op::Mul, count, step);
        }
        let count = match self.cursor.function.as_int(count) {
            Some(count) => self.cursor.float(ty, count as f64),
            None => self.cursor.emit(Op::SiToFp, ty, &[count]),
        };
        self.cursor.binary(Op::FMul, count, step)
    }

    /// `start + step * count`.
    fn advance(&mut self, start: Value, step: Value, count: Value) -> Value {
        let ty = self.cursor.ty(start);
        match self.cursor.function.as_int(step) {
            _ if self.cursor.function.as_int(count) == Some(0) => start,
            Some(step) if ty.is_ptr() && step > 0 => self.cursor.emit(Op::Gep(step as u64), ty, &[start, count]),
            _ => {
                let distance = self.times(step, count);
                self.cursor.binary(addition(ty), start, distance)
            }
        }
    }
}

pub(super) fn addition(ty: Type) -> Op {
    match ty {
        _ if ty.is_ptr() => Op::Gep(1),
        _ if ty.is_float() => Op::FAdd,
        _ => Op::Add,
    }
}
