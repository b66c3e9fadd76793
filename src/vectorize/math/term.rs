//! The formulas in which math functions are written: float formats, polynomials and detours for rare inputs.

use super::constants::Table;
use crate::ir::{Block, Cursor, Flags, Label, Op, ReduceOp, Type};
use crate::term::{self, Operand};

/// What the formulas may rely on.
pub(super) struct Assumptions {
    /// The flags of the call that is being expanded.
    pub flags: Flags,
    /// Whether the machine has a fused multiply-add.
    pub fused: bool,
}

pub(super) type Writer<'w> = term::Writer<'w, Assumptions>;
pub(super) type Term<'w> = term::Term<'w, Assumptions>;

impl Writer<'_> {
    pub fn add_block(&self, label: &'static str, cold: bool) -> Block {
        self.with_cursor(|cursor| {
            let block = cursor.function.add_block(Label::Generated(label));
            cursor.function[block].cold = cold;
            block
        })
    }

    /// Ends the current block with `end`, and goes on in `next`.
    pub fn leave(&self, next: Block, end: impl FnOnce(&mut Cursor<'_>)) {
        self.with_cursor(end);
        self.move_to(next);
    }
}

/// Instructions.
impl<'w> Term<'w> {
    /// The bits of this float. Unlike [`Term::as_bits`] it does not look through a splat, which would be broadcast twice.
    pub fn encoding(self) -> Term<'w> {
        self.bitcast(self.ty.as_int())
    }

    /// The float that has these bits.
    pub fn as_float(self) -> Term<'w> {
        self.cast(Op::Bitcast, if self.is_single() { Type::F32 } else { Type::F64 })
    }

    pub fn abs(self) -> Term<'w> {
        self.unary(Op::FAbs)
    }

    /// `self * factor + addend`, rounded once if the machine can.
    pub fn mul_add(self, factor: impl Operand<'w, Assumptions>, addend: impl Operand<'w, Assumptions>) -> Term<'w> {
        if !self.fuses() {
            return self * factor + addend;
        }
        self.writer.emit(Op::Fma, self.ty, &[self, factor.beside(self), addend.beside(self)])
    }

    /// Gives `usual`, or what `rare` computes in a cold block if this condition holds in any lane.
    /// For the other lanes `rare` must give the usual values, so that no lane depends on another.
    pub fn rarely<const N: usize>(self, usual: [Term<'w>; N], rare: impl FnOnce() -> [Term<'w>; N]) -> [Term<'w>; N] {
        let writer = self.writer;
        let mut any = self.unary(Op::Freeze);
        if self.ty.is_vector() {
            any = writer.emit(Op::Reduce(ReduceOp::Or), Type::I1, &[any]);
        }
        let start = writer.block();
        let is_cold = writer.read(|function| function[start].cold);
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

    pub fn fraction_bits(self) -> u32 {
        if self.is_single() { 23 } else { 52 }
    }

    pub fn exponent_bias(self) -> u32 {
        if self.is_single() { 127 } else { 1023 }
    }

    pub fn bits_of(self, number: f64) -> u128 {
        if self.is_single() { Type::F32 } else { Type::F64 }.float_bits(number)
    }

    /// Adding this rounds a small number to an integer, and leaves that in the low bits of the sum.
    pub fn rounder(self) -> f64 {
        (3_u64 << (self.fraction_bits() - 1)) as f64
    }

    /// Whether [`Term::mul_add`] rounds once.
    pub fn fuses(self) -> bool {
        self.writer.context.fused
    }

    /// Whether the call's flags leave open the case that `flag` rules out.
    pub fn lacks(self, flag: Flags) -> bool {
        !self.writer.context.flags.contains(flag)
    }
}

/// Arithmetic that several functions share.
impl<'w> Term<'w> {
    /// The polynomial with these coefficients, from the constant term up.
    pub fn polynomial(self, coefficients: &[f64]) -> Term<'w> {
        let long = if self.fuses() { 10 } else { 8 };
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
