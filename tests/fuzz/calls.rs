//! Calls the builder's methods at random: mostly with operands that fit, and now and then with any.

use vplan::ir::{
    Block, Builder, Effects, Flags, FloatPredicate, IntPredicate, Module, Signature, Type, Value, Variable,
};

use crate::{Dice, campaign};

type Unary<'m> = fn(&mut Builder<'m>, Value) -> Value;
type Binary<'m> = fn(&mut Builder<'m>, Value, Value) -> Value;
type Cast<'m> = fn(&mut Builder<'m>, Value, Type) -> Value;
type Checked<'m> = fn(&mut Builder<'m>, Value, Value) -> (Value, Value);

const NUMBERS: [i128; 10] = [0, 1, -1, 2, 7, 64, 255, i32::MIN as i128, i64::MAX as i128, i64::MIN as i128];

#[test]
fn careless_calls_are_refused_or_compile() {
    campaign("builder", 1500, |dice, _| {
        let mut module = Module::new();
        let mut caller = Caller { dice, values: Vec::new(), variables: Vec::new(), blocks: Vec::new(), odds: 0 };
        caller.odds = caller.dice.pick(&[10, 100, 10_000, 10_000]);
        // The second function may be handed what belongs to the first.
        for name in ["f", "g"].into_iter().take(1 + usize::from(caller.dice.one_in(8))) {
            let signature = Signature::new([Type::PTR, Type::PTR, Type::I64, caller.any_type()], Type::VOID);
            let mut b = Builder::new(&mut module, name, signature);
            caller.values.extend(b.params::<4>());
            caller.statements(&mut b, 0, false);
            b.finish().inspect_err(|error| assert!(error.to_string().contains(name))).ok()?;
        }
        Some(module)
    });
}

struct Caller<'a> {
    dice: &'a mut Dice,
    /// Those in scope.
    values: Vec<Value>,
    variables: Vec<(Variable, Type)>,
    blocks: Vec<Block>,
    /// One choice in so many is made blindly.
    odds: usize,
}

impl Caller<'_> {
    fn slips(&mut self) -> bool {
        self.dice.one_in(self.odds)
    }

    fn shaped(&mut self, element: Type) -> Type {
        let is_lane = [1, 8, 16, 32, 64].contains(&element.bits());
        match self.dice.pick(&[1, 2, 3, 4, 8, 17, 64]) {
            _ if self.slips() => self.dice.pick(&[Type::VOID, Type::int(0), Type::vector(element, 2000), Type::PTR]),
            lanes if is_lane && self.dice.one_in(8) => Type::vector(element, lanes),
            _ => element,
        }
    }

    fn int_type(&mut self) -> Type {
        let element = Type::int(self.dice.pick(&[1, 3, 8, 8, 16, 24, 32, 32, 32, 33, 64, 64, 64, 100, 128]));
        self.shaped(element)
    }

    fn float_type(&mut self) -> Type {
        let element = self.dice.pick(&[Type::F32, Type::F64]);
        self.shaped(element)
    }

    fn any_type(&mut self) -> Type {
        if self.dice.one_in(3) { self.float_type() } else { self.int_type() }
    }

    /// A recent value of a type, a constant, or an element of an array.
    fn value(&mut self, b: &mut Builder<'_>, ty: Type) -> Value {
        let fitting = Vec::from_iter(self.values.iter().copied().rev().filter(|&it| b.type_of(it) == ty).take(3));
        let number = self.dice.pick(&NUMBERS);
        match self.dice.below(8) {
            _ if self.slips() => self.dice.pick(&self.values),
            0 if ty.is_float() => b.float(ty, number as f64),
            0 => b.int(ty, number),
            2.. if !fitting.is_empty() => self.dice.pick(&fitting),
            _ => {
                let (base, index) = self.place(b);
                b.load_element(ty, base, index)
            }
        }
    }

    fn place(&mut self, b: &mut Builder<'_>) -> (Value, Value) {
        (b.param(self.dice.below(2)), self.value(b, Type::I64))
    }

    fn condition(&mut self, b: &mut Builder<'_>) -> Value {
        use {FloatPredicate as F, IntPredicate as I};
        let ty = self.any_type().element();
        let [x, y] = [(); 2].map(|()| self.value(b, ty));
        match ty.is_float() {
            true => b.fcmp(self.dice.pick(&[F::Olt, F::Une, F::Uno, F::One]), x, y),
            false => b.icmp(self.dice.pick(&[I::Eq, I::Ne, I::Ult, I::Sge]), x, y),
        }
    }

    #[rustfmt::skip]
    fn integer<'m>(&mut self, b: &mut Builder<'m>, ty: Type) -> Value {
        use Builder as B;
        let unary: [Unary<'m>; 7] = [B::abs, B::ctpop, B::ctlz, B::cttz, B::bitreverse, B::not, B::freeze];
        let binary: [Binary<'m>; 21] = [
            B::add, B::sub, B::mul, B::sdiv, B::udiv, B::srem, B::urem, B::shl, B::lshr, B::ashr, B::and, B::or, B::xor,
            B::smin, B::smax, B::umin, B::umax, B::sadd_sat, B::uadd_sat, B::ssub_sat, B::usub_sat,
        ];
        let checked: [Checked<'m>; 5] = [B::checked_sadd, B::checked_usub, B::checked_smul, B::checked_umul, B::checked_sdiv];
        let from_float: [Cast<'m>; 4] = [B::fptosi, B::fptoui, B::fptosi_sat, B::fptoui_sat];
        let [x, y] = [(); 2].map(|()| self.value(b, ty));
        let like = |element| if ty.is_vector() { Type::vector(element, ty.lanes()) } else { element };
        match self.dice.below(10) {
            0 => self.dice.pick(&unary)(b, x),
            1 => b.fshl(x, y, y),
            2 => {
                let (result, failed) = self.dice.pick(&checked)(b, x, y);
                b.select(failed, x, result)
            }
            3 => {
                let float = self.value(b, like(Type::F32));
                self.dice.pick(&from_float)(b, float, ty)
            }
            4 if ty.bits() != 32 => {
                let word = self.value(b, like(Type::I32));
                if ty.bits() < 32 { b.trunc(word, ty) } else { self.dice.pick(&[B::sext, B::zext])(b, word, ty) }
            }
            _ => self.dice.pick(&binary)(b, x, y),
        }
    }

    #[rustfmt::skip]
    fn float<'m>(&mut self, b: &mut Builder<'m>, ty: Type) -> Value {
        use Builder as B;
        let unary: [Unary<'m>; 8] = [B::fneg, B::fabs, B::sqrt, B::floor, B::round, B::roundeven, B::exp, B::sin];
        let binary: [Binary<'m>; 9] = [B::fadd, B::fsub, B::fmul, B::fdiv, B::frem, B::copysign, B::minnum, B::maximum, B::pow];
        let [x, y] = [(); 2].map(|()| self.value(b, ty));
        match self.dice.below(6) {
            0 => self.dice.pick(&unary)(b, x),
            1 => self.dice.pick(&[B::fma, B::fmuladd])(b, x, y, x),
            2 => {
                let from = if ty.is_vector() { Type::vector(Type::I64, ty.lanes()) } else { self.int_type().element() };
                let number = self.value(b, from);
                self.dice.pick(&[B::sitofp, B::uitofp])(b, number, ty)
            }
            _ => self.dice.pick(&binary)(b, x, y),
        }
    }

    fn expression(&mut self, b: &mut Builder<'_>, ty: Type) -> Value {
        let value = if ty.is_float() { self.float(b, ty) } else { self.integer(b, ty) };
        self.values.push(value);
        value
    }

    fn statements(&mut self, b: &mut Builder<'_>, depth: u32, in_loop: bool) {
        let scope = self.values.len();
        for _ in 0..=self.dice.below(if depth == 0 { 5 } else { 3 }) {
            match self.dice.below(6) {
                _ if self.slips() => self.anything(b),
                0 | 1 if depth < 3 && !(in_loop && self.dice.one_in(2)) => self.control(b, depth + 1, in_loop),
                2 => self.effect(b),
                _ => self.assignment(b),
            }
        }
        if depth > 0 && !self.slips() {
            self.values.truncate(scope);
        }
    }

    fn assignment(&mut self, b: &mut Builder<'_>) {
        if self.variables.is_empty() || self.dice.one_in(3) {
            let ty = self.any_type();
            let initial = self.expression(b, ty);
            return self.variables.push((b.variable(initial), ty));
        }
        let (variable, ty) = self.dice.pick(&self.variables);
        self.values.push(b.get(variable));
        let new = self.expression(b, ty);
        let (base, index) = self.place(b);
        if self.dice.one_in(2) { b.set(variable, new) } else { b.store_element(base, index, new) }
    }

    fn effect(&mut self, b: &mut Builder<'_>) {
        let (base, index) = self.place(b);
        let ty = self.any_type();
        let value = self.expression(b, ty);
        let other = self.value(b, Type::I64);
        match self.dice.below(12) {
            0 => {
                let bit = self.condition(b);
                b.store_bit(base, other, index, bit);
            }
            1 => self.values.push(b.load_bit(base, other, index)),
            2 => {
                let effects = self.dice.pick(&[Effects::UNKNOWN, Effects::PURE, Effects::SPECULATABLE]);
                self.values.push(b.call_indirect(base, &Signature::new([ty, Type::I64], ty), effects, &[value, other]));
            }
            3 => {
                let slot = b.alloca(self.dice.pick(&[0, 1, 24, 9000]));
                let length = self.value(b, Type::I64);
                b.memcpy(slot, base, length);
                self.values.push(b.load(ty, slot));
            }
            4 => b.assume_disjoint(base),
            5 => b.assume_independent_iterations(),
            6 => b.set_fast_math(self.dice.pick(&[Flags::FAST, Flags::REASSOC, Flags::NONE])),
            7 => b.mark_cold(),
            _ => b.store_element(base, index, value),
        }
    }

    fn control(&mut self, b: &mut Builder<'_>, depth: u32, in_loop: bool) {
        let [start, end] = [(); 2].map(|()| self.value(b, Type::I64));
        match self.dice.below(8) {
            0..4 => b.for_range(start, end, |b, i| {
                let scope = self.values.len();
                self.values.extend([i; 3]);
                self.statements(b, depth, true);
                self.values.truncate(scope);
            }),
            4 => {
                let (base, index) = self.place(b);
                b.while_loop(|b| b.load_element(Type::I1, base, index), |b| self.statements(b, depth, true));
            }
            5 => self.tangle(b, depth, in_loop),
            _ => {
                let condition = self.condition(b);
                b.if_then(condition, |b| {
                    self.statements(b, depth, in_loop);
                    match self.dice.below(10) {
                        0 | 1 if in_loop => b.break_loop(),
                        2 if in_loop => b.continue_loop(),
                        3 => b.ret_void(),
                        4 => b.unreachable(),
                        _ => {}
                    }
                });
            }
        }
    }

    /// Blocks that lead to each other in any way: irreducibly, endlessly or not at all.
    fn tangle(&mut self, b: &mut Builder<'_>, depth: u32, in_loop: bool) {
        let blocks = Vec::from_iter((0..2 + self.dice.below(4)).map(|_| b.new_block("tangle")));
        self.blocks.extend(&blocks);
        for (index, &block) in blocks.iter().enumerate() {
            if index > 0 {
                self.statements(b, depth + 1, in_loop);
            }
            let [first, second, third] = [(); 3].map(|()| self.dice.pick(&blocks));
            let condition = self.condition(b);
            let number = self.value(b, Type::I8);
            match self.dice.below(4) {
                0 => b.jump(first),
                1 => b.switch(number, &[(0, first), (-1, second), (1, block)], third),
                _ => b.branch(condition, first, block),
            }
            b.switch_to(block);
        }
    }

    /// A call that is likely to be a mistake here.
    fn anything(&mut self, b: &mut Builder<'_>) {
        self.blocks.push(b.current_block());
        let [x, y] = [(); 2].map(|()| self.dice.pick(&self.values));
        let ty = self.any_type();
        let block = self.dice.pick(&self.blocks);
        match self.dice.below(12) {
            0 => b.switch_to(block),
            1 => b.jump(block),
            2 => self.values.push(b.phi(ty)),
            3 => b.add_incoming(x, y, block),
            4 => b.ret(x),
            5 => b.break_loop(),
            6 => self.values.push(b.pair(x, y)),
            7 => self.values.push(b.fields(x).0),
            8 => self.values.push(b.bitcast(x, ty)),
            9 => _ = b.flagged(x, self.dice.pick(&[Flags::NSW, Flags::EXACT, Flags::NNAN])),
            10 => b.assume_readable(x, u64::MAX),
            _ => b.set_loop_vf(self.dice.pick(&[0, 3, 64])),
        }
    }
}
