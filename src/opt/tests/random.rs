//! Makes functions as a simple front end would: everything in stack slots, loops tested at the top,
//! branches for `&&` and `?:`, promoted arithmetic, and idioms that are often slightly wrong.

use crate::ir::{Builder, Flags, IntPredicate, Module, Param, Signature, Symbol, Type, Value};

const TYPES: [Type; 4] = [Type::I8, Type::I16, Type::I32, Type::I32];
const EDGES: [i128; 14] = [0, 1, -1, 2, 3, 7, 31, 127, 128, -128, 255, 32767, -32768, i32::MAX as i128];

struct Generator {
    state: u64,
    /// Addresses of 16 bytes each.
    slots: Vec<Value>,
    buffers: Vec<Value>,
    /// The slots of the counters of the loops around.
    counters: Vec<Value>,
    bound: Value,
    helper: Option<Symbol>,
}

pub(super) fn module(seed: u64) -> Module {
    let mut module = Module::new();
    let params = [Param::NOALIAS, Type::PTR.into(), Type::PTR.into(), Type::I64.into(), Type::I32.into()];
    let mut helper = None;
    for (name, statements) in [("helper", 1), ("f", 3)] {
        let first = if helper.is_some() { params[0] } else { params[1] };
        let mut b = Builder::new(&mut module, name, Signature::new([&[first], &params[1..]].concat(), Type::I64));
        let [p, q, r, n, x] = b.params();
        let slots = vec![b.alloca(16), b.alloca(16)];
        let bound = b.trunc(n, Type::I32);
        let state = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) + statements;
        let mut it = Generator { state, slots, buffers: vec![p, q, r], counters: Vec::new(), bound, helper };
        let length = b.int(Type::I64, 16);
        b.memcpy(it.slots[0], q, length);
        b.memcpy(it.slots[1], it.slots[0], length);
        b.store(it.slots[0], x);
        (0..statements).for_each(|_| it.statement(&mut b, statements as u32));
        b.memcpy(p, it.slots[0], length);
        it.give_result(&mut b);
        helper = Some(b.finish().unwrap());
    }
    module
}

impl Generator {
    fn below(&mut self, count: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) as usize % count
    }

    fn pick<T: Copy>(&mut self, items: &(impl AsRef<[T]> + ?Sized)) -> T {
        let items = items.as_ref();
        items[self.below(items.len())]
    }

    fn give_result(&mut self, b: &mut Builder<'_>) {
        let result = b.load(Type::I64, self.slots[1]);
        b.ret(result);
    }

    fn statement(&mut self, b: &mut Builder<'_>, depth: u32) {
        match if depth == 0 { 0 } else { self.below(9) } {
            0 | 1 => {
                let (ty, address) = self.place(b);
                let value = self.expression(b, 2);
                let value = if ty == Type::I32 { value } else { b.trunc(value, ty) };
                b.store(address, value);
            }
            2 => (0..2).for_each(|_| self.statement(b, depth - 1)),
            3 => {
                let condition = self.condition(b, 1);
                b.if_then(condition, |b| self.statement(b, depth - 1));
            }
            4 => {
                let condition = self.condition(b, 1);
                b.if_then(condition, |b| match self.below(if self.counters.is_empty() { 1 } else { 3 }) {
                    0 => self.give_result(b),
                    1 => b.break_loop(),
                    _ => b.continue_loop(),
                });
            }
            5 => {
                let condition = self.condition(b, 1);
                let state = self.state;
                // The same seed makes both arms store to the same place.
                self.either(b, condition, |it, b, arm| {
                    it.state = state;
                    let (ty, address) = it.place(b);
                    it.state ^= arm;
                    let value = it.expression(b, 1);
                    let value = if ty == Type::I32 { value } else { b.trunc(value, ty) };
                    b.store(address, value);
                });
            }
            _ => self.counted_loop(b, depth),
        }
    }

    fn either(&mut self, b: &mut Builder<'_>, condition: Value, mut arm: impl FnMut(&mut Self, &mut Builder<'_>, u64)) {
        let [then, otherwise, end] = ["then", "else", "end"].map(|name| b.new_block(name));
        b.branch(condition, then, otherwise);
        for (index, block) in (0..).zip([then, otherwise]) {
            b.switch_to(block);
            arm(self, b, index);
            b.jump(end);
        }
        b.switch_to(end);
    }

    fn counted_loop(&mut self, b: &mut Builder<'_>, depth: u32) {
        let counter = b.alloca(4);
        let start = b.int(Type::I32, self.below(2) as i128);
        let one = b.int(Type::I32, 1);
        let (predicate, flags) = self.pick(&[
            (IntPredicate::Slt, Flags::NSW),
            (IntPredicate::Ult, Flags::NONE),
            (IntPredicate::Sle, Flags::NSW),
        ]);
        let bound = self.bound;
        let index = b.alloca(4);
        b.store(counter, start);
        self.counters.push(index);
        let goes_on = |b: &mut Builder<'_>| {
            let current = b.load(Type::I32, counter);
            b.icmp(predicate, current, bound)
        };
        b.while_loop(goes_on, |b| {
            let current = b.load(Type::I32, counter);
            let next = b.add(current, one);
            b.flagged(next, flags);
            b.store(index, current);
            b.store(counter, next);
            (0..=self.below(2)).for_each(|_| self.statement(b, depth - 1));
        });
        self.counters.pop();
    }

    fn place(&mut self, b: &mut Builder<'_>) -> (Type, Value) {
        let ty = self.pick(&TYPES);
        let field = self.below(4) as i128;
        let choice = self.below(6);
        let mut index = b.int(Type::I32, field);
        if let Some(&counter) = self.counters.last().filter(|_| choice > 3) {
            let current = b.load(Type::I32, counter);
            let sum = b.add(current, index);
            index = b.flagged(sum, Flags::NSW);
        }
        let base = if choice < 2 { self.slots[choice] } else { self.pick(&self.buffers.clone()) };
        (ty, b.element(ty, base, index))
    }

    fn condition(&mut self, b: &mut Builder<'_>, depth: u32) -> Value {
        let state = self.state;
        let left = self.expression(b, 0);
        let right = self.expression(b, 0);
        let first = b.icmp(self.pick(IntPredicate::ALL), left, right);
        if depth == 0 || self.below(2) == 0 {
            return first;
        }
        let is_and = self.below(2) == 0;
        let same_operand = self.below(2) == 0;
        let decided = b.int(Type::I1, (!is_and).into());
        let result = b.variable(decided);
        let undecided = if is_and { first } else { b.not(first) };
        b.if_then(undecided, |b| {
            let resumed = std::mem::replace(&mut self.state, state ^ u64::from(!same_operand));
            let left = self.expression(b, 0);
            self.state = resumed;
            let right = self.expression(b, 0);
            let second = b.icmp(self.pick(IntPredicate::ALL), left, right);
            b.set(result, second);
        });
        b.get(result)
    }

    fn constant(&mut self, b: &mut Builder<'_>) -> Value {
        b.int(Type::I32, self.pick(&EDGES) + self.pick(&[0, 0, 0, 1, -1]))
    }

    /// An `i32`.
    fn expression(&mut self, b: &mut Builder<'_>, depth: u32) -> Value {
        if depth == 0 {
            if self.below(3) == 0 {
                return self.constant(b);
            }
            let (ty, address) = self.place(b);
            let value = b.load(ty, address);
            return if ty == Type::I32 {
                value
            } else {
                self.pick(&[Builder::zext, Builder::sext])(b, value, Type::I32)
            };
        }
        let x = self.expression(b, depth - 1);
        let y = self.expression(b, depth - 1);
        match self.below(8) {
            0..=2 => {
                self.pick(&[Builder::add, Builder::sub, Builder::mul, Builder::and, Builder::or, Builder::xor])(b, x, y)
            }
            3 => {
                let count = self.below(31) as i128 + 1;
                let [up, down] = [count, 32 - count].map(|count| b.int(Type::I32, count));
                let operation = self.pick(&[
                    Builder::lshr,
                    Builder::lshr,
                    Builder::ashr,
                    Builder::sdiv,
                    Builder::srem,
                    Builder::udiv,
                ]);
                let low = operation(b, x, down);
                let high = b.shl(y, up);
                if self.below(2) == 0 { low } else { b.or(high, low) }
            }
            4 if self.helper.is_some() && self.below(3) == 0 => {
                let bound = b.int(Type::I64, 2);
                let result =
                    b.call(self.helper.unwrap(), &[self.buffers[0], self.buffers[1], self.buffers[2], bound, x]);
                b.trunc(result, Type::I32)
            }
            _ => self.choice(b, x, y),
        }
    }

    /// Something like a minimum, a clamp, a magnitude or a saturation.
    fn choice(&mut self, b: &mut Builder<'_>, x: Value, y: Value) -> Value {
        let zero = b.int(Type::I32, 0);
        let edge = self.pick(&EDGES);
        let [at, beside, opposite, ones] =
            [edge, edge + self.pick(&[1, -1]), !edge, -1].map(|number| b.int(Type::I32, number));
        let sum = b.add(x, y);
        let difference = b.sub(x, y);
        let reverse = b.sub(y, x);
        let negated = b.sub(zero, x);
        let tested = self.pick(&[x, sum, difference]);
        let clamped = self.pick(&[Builder::smax, Builder::smin, Builder::umax, Builder::umin])(b, tested, opposite);
        let limit = self.pick(&[at, beside]);
        let [left, right, then, otherwise] = self.pick(&[
            [x, y, x, y],
            [tested, at, limit, tested],
            [tested, at, limit, clamped],
            [x, limit, negated, x],
            [x, y, difference, reverse],
            [x, y, difference, zero],
            [sum, x, ones, sum],
        ]);
        let condition = b.icmp(self.pick(IntPredicate::ALL), left, right);
        let arms = if self.below(2) == 0 { [then, otherwise] } else { [otherwise, then] };
        let result = b.variable(zero);
        self.either(b, condition, |_, b, arm| b.set(result, arms[arm as usize]));
        b.get(result)
    }
}
