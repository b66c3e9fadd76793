//! Formulas that write themselves as IR: each operator on a [`Term`] adds one instruction.

use std::cell::RefCell;
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Not, Shl, Shr, Sub};

use super::constants::Table;
use crate::ir::{Block, Cursor, Flags, FloatPredicate, IntPredicate, Label, Op, ReduceOp, Type, Value};

/// Where the formulas go, and what they may rely on.
pub(super) struct Writer<'w> {
    pub cursor: RefCell<Cursor<'w>>,
    /// The flags of the call that is being expanded.
    pub flags: Flags,
    pub fused: bool,
}

impl<'w> Writer<'w> {
    pub fn term(&'w self, value: Value) -> Term<'w> {
        Term { writer: self, value, ty: self.cursor.borrow().ty(value) }
    }

    pub fn write(&'w self, write: impl FnOnce(&mut Cursor<'w>) -> Value) -> Term<'w> {
        let value = write(&mut self.cursor.borrow_mut());
        self.term(value)
    }

    pub fn block(&self) -> Block {
        self.cursor.borrow().block
    }

    pub fn add_block(&self, label: &'static str, cold: bool) -> Block {
        let function = &mut *self.cursor.borrow_mut().function;
        let block = function.add_block(Label::Generated(label));
        function[block].cold = cold;
        block
    }

    /// Ends the current block with `end`, and goes on in `next`.
    pub fn leave(&self, next: Block, end: impl FnOnce(&mut Cursor<'w>)) {
        let cursor = &mut *self.cursor.borrow_mut();
        end(cursor);
        cursor.block = next;
    }
}

/// A float, an integer or a condition, in any number of lanes.
#[derive(Clone, Copy)]
pub(super) struct Term<'w> {
    pub writer: &'w Writer<'w>,
    pub value: Value,
    pub ty: Type,
}

/// A term, or a constant that takes the type of the term beside it.
pub(super) trait Operand: Copy {
    fn beside(self, other: Term<'_>) -> Value;
}

impl Operand for Term<'_> {
    fn beside(self, _: Term<'_>) -> Value {
        self.value
    }
}

impl Operand for f64 {
    fn beside(self, other: Term<'_>) -> Value {
        other.writer.cursor.borrow_mut().float(other.ty, self)
    }
}

impl Operand for u64 {
    fn beside(self, other: Term<'_>) -> Value {
        other.writer.cursor.borrow_mut().constant(other.ty, self.into())
    }
}

macro_rules! operators {
    ($($name:ident $method:ident: $int:ident $float:ident,)*) => {$(
        impl<'w, T: Operand> $name<T> for Term<'w> {
            type Output = Term<'w>;
            fn $method(self, right: T) -> Term<'w> {
                self.binary(if self.ty.is_float() { Op::$float } else { Op::$int }, right)
            }
        }
    )*};
}

operators! {
    Add add: Add FAdd,
    Sub sub: Sub FSub,
    Mul mul: Mul FMul,
    Div div: UDiv FDiv,
    BitAnd bitand: And And,
    BitOr bitor: Or Or,
    BitXor bitxor: Xor Xor,
    Shl shl: Shl Shl,
    Shr shr: LShr LShr,
}

impl<'w> Not for Term<'w> {
    type Output = Term<'w>;
    fn not(self) -> Term<'w> {
        self ^ u64::MAX
    }
}

/// Instructions.
impl<'w> Term<'w> {
    /// A constant of this term's type.
    pub fn constant(self, number: impl Operand) -> Term<'w> {
        Term { value: number.beside(self), ..self }
    }

    pub fn unary(self, op: Op) -> Term<'w> {
        self.writer.write(|cursor| cursor.unary(op, self.value))
    }

    pub fn binary(self, op: Op, right: impl Operand) -> Term<'w> {
        let right = right.beside(self);
        self.writer.write(|cursor| cursor.binary(op, self.value, right))
    }

    pub fn cast(self, op: Op, to: Type) -> Term<'w> {
        self.writer.write(|cursor| cursor.cast(op, self.value, to))
    }

    pub fn bits(self) -> Term<'w> {
        self.cast(Op::Bitcast, self.ty.as_int())
    }

    /// The float that has these bits.
    pub fn float(self) -> Term<'w> {
        self.cast(Op::Bitcast, if self.is_single() { Type::F32 } else { Type::F64 })
    }

    pub fn abs(self) -> Term<'w> {
        self.unary(Op::FAbs)
    }

    /// `self * factor + addend`, rounded once if the machine can.
    pub fn mul_add(self, factor: impl Operand, addend: impl Operand) -> Term<'w> {
        if !self.writer.fused {
            return self * factor + addend;
        }
        let args = [self.value, factor.beside(self), addend.beside(self)];
        self.writer.write(|cursor| cursor.emit(Op::Fma, self.ty, &args))
    }

    pub fn is(self, predicate: FloatPredicate, right: impl Operand) -> Term<'w> {
        let right = right.beside(self);
        self.writer.write(|cursor| cursor.compare_floats(predicate, self.value, right))
    }

    pub fn compare(self, predicate: IntPredicate, right: impl Operand) -> Term<'w> {
        let right = right.beside(self);
        self.writer.write(|cursor| cursor.compare(predicate, self.value, right))
    }

    /// This term, but `replacement` in the lanes where `condition` holds.
    pub fn except(self, condition: Term<'w>, replacement: impl Operand) -> Term<'w> {
        let replacement = replacement.beside(self);
        self.writer.write(|cursor| cursor.select(condition.value, replacement, self.value))
    }

    /// Gives `usual`, or what `rare` computes in a cold block if this condition holds in any lane.
    /// For the other lanes `rare` must give the usual values, so that no lane depends on another.
    pub fn rarely<const N: usize>(self, usual: [Term<'w>; N], rare: impl FnOnce() -> [Term<'w>; N]) -> [Term<'w>; N] {
        let writer = self.writer;
        let mut any = self.unary(Op::Freeze);
        if self.ty.is_vector() {
            any = writer.write(|cursor| cursor.emit(Op::Reduce(ReduceOp::Or), Type::I1, &[any.value]));
        }
        let start = writer.block();
        let is_cold = writer.cursor.borrow().function[start].cold;
        let detour = writer.add_block("math.rare", true);
        let join = writer.add_block("math.join", is_cold);
        writer.leave(detour, |cursor| cursor.branch(any.value, detour, join));
        let rare = rare();
        let end = writer.block();
        writer.leave(join, |cursor| cursor.jump(join));
        std::array::from_fn(|i| {
            writer.write(|cursor| cursor.phi(usual[i].ty, &[(usual[i].value, start), (rare[i].value, end)]))
        })
    }
}

/// The float format that is as wide as this term's lanes.
impl Term<'_> {
    pub fn is_single(self) -> bool {
        self.ty.bits() == 32
    }

    pub fn pick<T>(self, table: &Table<T>) -> &'static [T] {
        if self.is_single() { table.single } else { table.double }
    }

    pub fn fraction_bits(self) -> u64 {
        if self.is_single() { 23 } else { 52 }
    }

    pub fn exponent_bias(self) -> u64 {
        if self.is_single() { 127 } else { 1023 }
    }

    pub fn sign_bit(self) -> u64 {
        self.ty.sign_bit() as u64
    }

    pub fn bits_of(self, number: f64) -> u64 {
        if self.is_single() { (number as f32).to_bits().into() } else { number.to_bits() }
    }

    /// Adding this rounds a small number to an integer, and leaves that in the low bits of the sum.
    pub fn rounder(self) -> f64 {
        (3_u64 << (self.fraction_bits() - 1)) as f64
    }

    /// Whether the call's flags leave open the case that `flag` rules out.
    pub fn lacks(self, flag: Flags) -> bool {
        !self.writer.flags.contains(flag)
    }
}

/// Arithmetic that several functions share.
impl<'w> Term<'w> {
    /// The polynomial with these coefficients, from the constant term up.
    pub fn polynomial(self, coefficients: &[f64]) -> Term<'w> {
        let long = if self.writer.fused { 10 } else { 8 };
        if coefficients.len() < long {
            return self.horner(coefficients.iter());
        }
        // Two chains of half the length keep the pipes busier. The largest term comes last, to round once.
        let square = self * self;
        let [odd, even] = [1, 2].map(|first| square.horner(coefficients[first..].iter().step_by(2)));
        self.mul_add(self.mul_add(even, odd), coefficients[0])
    }

    fn horner<'c>(self, mut coefficients: impl DoubleEndedIterator<Item = &'c f64>) -> Term<'w> {
        let highest = self.constant(*coefficients.next_back().expect("a polynomial has a term"));
        coefficients.rfold(highest, |sum, &coefficient| self.mul_add(sum, coefficient))
    }

    /// `self - count * step`, where the step is the sum of `pieces`, the largest first.
    pub fn minus_multiple(self, count: Term<'w>, pieces: &[f64]) -> Term<'w> {
        pieces.iter().fold(self, |rest, &piece| count.mul_add(-piece, rest))
    }
}
