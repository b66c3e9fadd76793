//! Generates the recipes that take one vector into a carried value.

use super::generator::Generator;
use super::state::Instance;
use crate::ir::{Flags, FloatPredicate, Op, ReduceOp, Type, Value};
use crate::plan::{Accumulator, Advance, Extremum, Recipe, VPValue};

impl Accumulator {
    /// The type of the partial results for `ty`, from so many lanes. Below two groups of lanes there is one for each lane.
    pub(in crate::vectorize) fn sums(self, ty: Type, lanes: u32) -> Type {
        match self {
            Accumulator::Dot(kind) if lanes >= 2 * kind.group() => Type::I32.widened(lanes / kind.group()),
            Accumulator::Distances if lanes >= 16 => Type::I64.widened(lanes / 8),
            _ => ty.widened(lanes),
        }
    }
}

impl Generator<'_> {
    pub fn accumulate(&mut self, recipe: &Recipe, op: ReduceOp, accumulator: Accumulator, part: u32) -> Value {
        let sums = self.vector(recipe.operands()[0], part);
        let mask = self.mask(recipe, part);
        let ty = self.cursor.ty(sums);
        let mut a = self.vector(recipe.operands()[1], part);
        let Some(&second) = recipe.operands().get(2) else {
            if let Some(mask) = mask
                && self.machine.has_mask_registers()
                && !ty.is_bool()
            {
                let next = self.combine(op, recipe.flags, sums, a);
                return self.cursor.select(mask, next, sums);
            }
            let addend = self.or_identity(op, recipe.flags, a, mask);
            return self.combine(op, recipe.flags, sums, addend);
        };
        let b = self.vector(second, part);
        let is_grouped = ty.lanes() < self.cursor.ty(b).lanes();
        let addend = if let Accumulator::Dot(kind) = accumulator {
            // Both factors, since one may be poison in a disabled lane. A product with ones is only a sum.
            let is_sum = self.machine.adds_neighbours() && self.plan.as_constant(second) == Some(1);
            let [a, b] = [(a, mask), (b, mask.filter(|_| !is_sum))]
                .map(|(factor, mask)| self.or_identity(op, Flags::NONE, factor, mask));
            if is_grouped {
                return self.cursor.emit(Op::Dot(kind), ty, &[sums, a, b]);
            }
            let [a, b] = [(0, a), (1, b)].map(|(side, factor)| self.cursor.resize(kind.extensions()[side], factor, 32));
            self.cursor.binary(Op::Mul, a, b)
        } else {
            a = self.or_identity(op, Flags::NONE, a, mask);
            let b = self.or_identity(op, Flags::NONE, b, mask);
            let distances = if is_grouped {
                self.cursor.emit(Op::SumAbsDiff, ty, &[a, b])
            } else {
                self.cursor.binary(Op::AbsDiff, a, b)
            };
            self.cursor.resize(Op::ZExt, distances, ty.bits())
        };
        self.cursor.binary(Op::Add, sums, addend)
    }

    /// `a OP b`, as a subtraction if `b` is a negation.
    pub fn combine(&mut self, op: ReduceOp, flags: Flags, a: Value, b: Value) -> Value {
        let function = &*self.cursor.function;
        let (op, b) = match (op, function[b].op, function.args(b)) {
            (ReduceOp::Add, Op::Sub, &[zero, b]) if function.as_constant(zero) == Some(0) => (Op::Sub, b),
            (ReduceOp::FAdd, Op::FNeg, &[b]) => (Op::FSub, b),
            _ => (op.op(), b),
        };
        self.cursor.flagged(op, self.cursor.ty(a), flags, &[a, b])
    }

    pub fn identity(&mut self, op: ReduceOp, flags: Flags, ty: Type) -> Value {
        self.cursor.constant(ty, op.identity(ty.element(), flags))
    }

    fn or_identity(&mut self, op: ReduceOp, flags: Flags, value: Value, mask: Option<Value>) -> Value {
        let Some(mask) = mask else { return value };
        let ty = self.cursor.ty(value);
        let ignores_sign = op == ReduceOp::FAdd && flags.contains(Flags::NSZ);
        let identity = if ignores_sign { self.cursor.constant(ty, 0) } else { self.identity(op, flags, ty) };
        self.cursor.select(mask, value, identity)
    }

    pub fn horner(&mut self, recipe: &Recipe, part: u32) -> Value {
        let [sums, addend] = [0, 1].map(|index| self.vector(recipe.operands()[index], part));
        let factor = self.power(recipe.operands()[2], self.vf() * self.state.uf);
        self.horner_step(sums, factor, addend)
    }

    pub fn horner_step(&mut self, sums: Value, factor: Value, addend: Value) -> Value {
        let [add, multiply] = self.ring(sums);
        let scaled = self.cursor.binary(multiply, sums, factor);
        self.cursor.binary(add, scaled, addend)
    }

    fn ring(&self, value: Value) -> [Op; 2] {
        if self.cursor.ty(value).is_float() { [Op::FAdd, Op::FMul] } else { [Op::Add, Op::Mul] }
    }

    /// A power of an invariant integer, in every lane.
    pub fn power(&mut self, base: VPValue, exponent: u32) -> Value {
        let base = self.uniform(base);
        let power = (0..exponent.ilog2()).rev().fold(base, |power, bit| {
            let square = self.cursor.binary(Op::Mul, power, power);
            if exponent >> bit & 1 == 0 { square } else { self.cursor.binary(Op::Mul, square, base) }
        });
        self.splat(power)
    }

    /// The powers of an invariant integer, down to the zeroth in the last lane.
    pub fn falling_powers(&mut self, base: VPValue) -> Value {
        let ty = self.wide(base);
        let exponents = (0..self.vf()).rev();
        if let Some(base) = self.plan.as_constant(base) {
            return self.cursor.function.vector_constant(ty, exponents.map(|it| base.wrapping_pow(it)));
        }
        let one = self.cursor.constant(ty, 1);
        (0..self.vf().ilog2()).fold(one, |powers, bit| {
            let lanes =
                self.cursor.function.vector_constant(ty.as_bool(), exponents.clone().map(|it| (it >> bit & 1).into()));
            let power = self.power(base, 1 << bit);
            let factors = self.cursor.select(lanes, power, one);
            self.cursor.binary(Op::Mul, powers, factors)
        })
    }

    pub fn advance_chain(&mut self, recipe: &Recipe, how: Advance, part: u32) {
        let at = Instance { part, lane: 0 };
        let ty = self.plan.ty(recipe.result());
        let mask = self.mask(recipe, part);
        let before = match part.checked_sub(1) {
            Some(part) => self.scalar(recipe.results()[1], Instance { part, lane: 0 }),
            None => self.uniform(recipe.operands()[0]),
        };
        let after = match how {
            Advance::Count => {
                let count = self.ask(Op::CountLanes, mask.expect("a count has a mask"));
                let count = self.cursor.resize(Op::ZExt, count, ty.bits());
                self.cursor.binary(Op::Add, before, count)
            }
            Advance::InOrder(op) => {
                let addend = self.vector(recipe.operands()[1], part);
                let addend = self.or_identity(op, recipe.flags, addend, mask);
                let op = if self.vf() == 1 { op.op() } else { Op::Reduce(op) };
                self.cursor.flagged(op, ty, recipe.flags, &[before, addend])
            }
            Advance::Pack(op) => {
                let bits = self.mask_bits(mask.expect("a packing has a mask"));
                let bits = self.cursor.resize(Op::ZExt, bits, ty.bits());
                let first = self.uniform(recipe.operands()[1]);
                let position = self.cursor.binary(Op::Add, self.copy.index, first);
                let position = self.cursor.with_constant(Op::Add, position, (part * self.state.vf).into());
                let position = self.cursor.resize(Op::ZExt, position, ty.bits());
                let position = self.cursor.with_constant(Op::And, position, (ty.bits() - 1).into());
                let placed = self.cursor.binary(Op::Shl, bits, position);
                self.cursor.binary(op.op(), before, placed)
            }
        };
        for (&value, output) in recipe.results().iter().zip([before, after]) {
            self.state.set_scalar(value, at, output);
        }
    }

    /// Sums a vector in log steps, so that only one operation lies on the carried path.
    pub fn scan(&mut self, recipe: &Recipe, op: ReduceOp, part: u32) {
        let flags = recipe.flags;
        let carry = self.carry_into(recipe, part);
        let addend = self.vector(recipe.operands()[1], part);
        let identity = self.identity(op, flags, self.cursor.ty(addend));
        let local = (0..self.vf().ilog2()).fold(addend, |sums, step| {
            let earlier = if op.is_idempotent() {
                self.moved_up(sums, 1 << step)
            } else {
                self.shifted_in(identity, sums, 1 << step)
            };
            self.combine(op, flags, sums, earlier)
        });
        let after = self.combine(op, flags, carry, local);
        let total = self.last_everywhere(local);
        let next = self.combine(op, flags, carry, total);
        self.end_scan(recipe, part, [carry, after, next]);
    }

    /// Composes the lanes' steps in log steps. What comes of an invariant factor leaves the loop later.
    pub fn linear_scan(&mut self, recipe: &Recipe, part: u32) {
        let carry = self.carry_into(recipe, part);
        let [mut sums, mut factors] = [1, 2].map(|index| self.vector(recipe.operands()[index], part));
        let ty = self.cursor.ty(sums);
        let [_, multiply] = self.ring(sums);
        let product = if ty.is_float() { ReduceOp::FMul } else { ReduceOp::Mul };
        let zero = self.cursor.constant(ty, 0);
        let one = self.identity(product, Flags::NONE, ty);
        for step in 0..self.vf().ilog2() {
            let earlier = self.shifted_in(zero, sums, 1 << step);
            let scale = self.shifted_in(one, factors, 1 << step);
            sums = self.horner_step(earlier, factors, sums);
            factors = self.cursor.binary(multiply, factors, scale);
        }
        let after = self.horner_step(carry, factors, sums);
        let [factor, sum] = [factors, sums].map(|it| self.last_everywhere(it));
        let next = self.horner_step(carry, factor, sum);
        self.end_scan(recipe, part, [carry, after, next]);
    }

    pub fn running_best(&mut self, recipe: &Recipe, extremum: Extremum, part: u32) {
        let carry = self.carry_into(recipe, part);
        let values = self.vector(recipe.operands()[1], part);
        let local = (0..self.vf().ilog2()).fold(values, |best, step| {
            let earlier = self.moved_up(best, 1 << step);
            self.better(extremum, earlier, best)
        });
        let after = self.better(extremum, carry, local);
        let best = self.last_everywhere(local);
        let next = self.better(extremum, carry, best);
        self.end_scan(recipe, part, [carry, after, next]);
    }

    /// The one of two floats that the scalar loop would keep. An earlier NaN stays.
    fn better(&mut self, extremum: Extremum, earlier: Value, later: Value) -> Value {
        let predicate = if extremum.last_wins { FloatPredicate::Oge } else { FloatPredicate::Ogt };
        let predicate = if extremum.op == ReduceOp::MaxNum { predicate } else { predicate.swapped() };
        let wins = self.cursor.compare_floats(predicate, later, earlier);
        self.cursor.select(wins, later, earlier)
    }

    pub fn fill(&mut self, recipe: &Recipe, part: u32) {
        let carry = self.carry_into(recipe, part);
        let mut values = self.vector(recipe.operands()[1], part);
        let mut filled = self.vector(recipe.mask().expect("a fill has a mask"), part);
        for step in 0..self.vf().ilog2() {
            let [earlier, earlier_filled] = [values, filled].map(|vector| self.moved_up(vector, 1 << step));
            values = self.cursor.select(filled, values, earlier);
            filled = self.cursor.binary(Op::Or, filled, earlier_filled);
        }
        let after = self.cursor.select(filled, values, carry);
        let next = self.last_everywhere(after);
        self.end_scan(recipe, part, [carry, after, next]);
    }

    /// The total before a part, in every lane. A masked copy carries its totals lane by lane, since it may end at any.
    fn carry_into(&mut self, recipe: &Recipe, part: u32) -> Value {
        let carry =
            if part == 0 { self.vector(recipe.operands()[0], 0) } else { self.vector(recipe.results()[2], part - 1) };
        if self.copy.active.is_some() { self.last_everywhere(carry) } else { carry }
    }

    fn end_scan(&mut self, recipe: &Recipe, part: u32, [carry, after, next]: [Value; 3]) {
        let outputs = [self.shifted_in(carry, after, 1), after, if self.copy.active.is_some() { after } else { next }];
        for (&value, output) in recipe.results().iter().zip(outputs) {
            self.state.set_vector(value, part, output);
        }
    }

    /// Each lane takes the one `count` before it, or the first. That needs no second source.
    fn moved_up(&mut self, vector: Value, count: u64) -> Value {
        self.cursor.shuffle(&[vector], (0..u64::from(self.state.vf)).map(|lane| lane.saturating_sub(count)))
    }

    fn last_everywhere(&mut self, vector: Value) -> Value {
        let vf = self.vf();
        if vf == 1 { vector } else { self.cursor.shuffle(&[vector], (0..vf).map(|_| u64::from(vf - 1))) }
    }
}
