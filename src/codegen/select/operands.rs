//! What kind of operand a value is, and integers in the form that a user needs.
//! The bits above an integer's width are junk unless known otherwise.

use smallvec::SmallVec;

use super::{Form, Pieces, Select, Selector, each, one};
use crate::codegen::mir::{Condition, Reg, Width};
use crate::ir::{Access, Flags, IntPredicate, Op, Value, sign_extend};

impl<I: Select> Selector<'_, I> {
    /// A constant of at most 64 bits, as a signed number.
    #[inline]
    pub fn small(&self, value: Value) -> Option<i64> {
        let Op::Const(word) = self.op(value) else { return None };
        let spare = 64u32.checked_sub(self.ty(value).bits())?;
        Some((word << spare) as i64 >> spare)
    }

    pub fn halves(&mut self, value: Value) -> [Reg; 2] {
        let pieces = self.pieces(value);
        [pieces[0], pieces[1]]
    }

    /// Any integer, extended to 128 bits.
    pub fn extended_halves(&mut self, value: Value, signed: bool) -> [Reg; 2] {
        let bits = self.ty(value).bits();
        if bits > 64 {
            let [low, high] = self.halves(value);
            return [low, I::extend(self, high, bits - 64, signed)];
        }
        let low = self.extended(value, signed);
        [low, if signed { I::sign(self, low) } else { self.integer(0) }]
    }

    /// An integer of more than 64 bits that only moves or extends halves. Legalizing leaves only shifts by 64.
    pub fn moved_halves(&mut self, value: Value) -> Option<[Reg; 2]> {
        let source = self.arg(value, 0);
        Some(match self.op(value) {
            op @ (Op::ZExt | Op::SExt) => self.extended_halves(source, op == Op::SExt),
            Op::Trunc => self.halves(source),
            Op::Shl => [self.integer(0), self.reg(source)],
            Op::LShr => [self.halves(source)[1], self.integer(0)],
            Op::AShr => {
                let high = self.halves(source)[1];
                [high, I::sign(self, high)]
            }
            _ => return None,
        })
    }

    /// The count for an instruction that takes it modulo `period`.
    pub fn shift_count(&mut self, mut count: Value, period: u32) -> Reg {
        if self.ty(count).bits() < period.ilog2() {
            return self.extended(count, false);
        }
        let kept = u128::from(period - 1);
        if let Some([masked, mask]) = self.function.made_by(count, Op::And)
            && self.function.as_constant(mask).is_some_and(|mask| mask & kept == kept)
            && self.entries[count.index()].home == self.block
        {
            count = masked;
        }
        self.reg(count)
    }

    /// The factors and the addend of a sum that may fuse with a product, and whether it negates the product and the addend.
    pub fn contraction(&self, value: Value) -> Option<([Value; 3], [bool; 2])> {
        let allows = |value: Value| self.function[value].flags.contains(Flags::CONTRACT);
        let subtracts = self.op(value) == Op::FSub;
        if !(subtracts || self.op(value) == Op::FAdd) || !allows(value) || !self.target.fuses_multiply_add() {
            return None;
        }
        let args = self.args(value);
        (0..2).find_map(|side| {
            let [a, b] = self.absorb(args[side], Op::FMul).filter(|_| allows(args[side]))?;
            Some(([a, b, args[1 - side]], [subtracts && side == 1, subtracts && side == 0]))
        })
    }

    /// One instruction for each of so many pieces.
    #[inline]
    pub fn on_pieces(&mut self, op: I::Opcode, width: Width, count: usize, args: &[Value], imm: i64) -> Pieces {
        let mut sources = [Reg::NONE; 3];
        if count == 1 {
            for (source, &arg) in sources.iter_mut().zip(args) {
                *source = self.reg(arg);
            }
            return one(self.inst_imm(op, width, &sources, imm));
        }
        let args: SmallVec<[Pieces; 3]> = args.iter().map(|&arg| self.pieces(arg)).collect();
        let piece = |index: usize| {
            for (source, arg) in sources.iter_mut().zip(&args) {
                *source = arg[index];
            }
            self.inst_imm(op, width, &sources, imm)
        };
        each(count, piece)
    }

    /// An integer of at most 64 bits, extended to all of its register.
    pub fn extended(&mut self, value: Value, signed: bool) -> Reg {
        let bits = self.ty(value).bits();
        if let Some(constant) = self.function.as_constant(value) {
            return self.integer(if signed { sign_extend(constant, bits) as u64 } else { constant as u64 });
        }
        let reg = self.reg(value);
        if self.is_extended(reg, bits, signed) {
            return reg;
        }
        self.variant(value, Form::Extended { signed }, |this| {
            let reg = this.reg(value);
            one(I::extend(this, reg, bits, signed))
        })[0]
    }

    pub fn is_extended(&self, reg: Reg, bits: u32, signed: bool) -> bool {
        let known = self.known(reg);
        u32::from(if signed { known.sign } else { known.zero }) <= bits
    }

    /// An integer without junk in the width at which it is computed.
    pub fn exact(&mut self, value: Value, signed: bool) -> Reg {
        if matches!(self.ty(value).bits(), 32 | 64) { self.reg(value) } else { self.extended(value, signed) }
    }

    /// What a value is the complement of.
    pub fn complemented(&self, value: Value) -> Option<Value> {
        let [inner, ones] = self.function.made_by(value, Op::Xor)?;
        (self.function.as_int(ones) == Some(-1) && self.is_in_reach(value)).then_some(inner)
    }

    pub fn lane_number(&self, index: Value) -> u32 {
        self.function.as_constant(index).expect("legalizing leaves only constant lane numbers") as u32
    }

    pub fn is_blank(&self, value: Value) -> bool {
        matches!(self.op(value), Op::Poison | Op::Undef)
    }

    /// Whether zero will do for the value.
    pub fn is_zero(&self, value: Value) -> bool {
        self.is_blank(value) || self.function.as_constant(value) == Some(0)
    }

    pub fn zip(&mut self, op: I::Opcode, width: Width, left: &[Reg], right: &[Reg]) -> Pieces {
        each(left.len(), |index| self.inst(op, width, &[left[index], right[index]]))
    }

    /// The access by which a value was loaded, if the memory holds it still.
    pub fn repeatable_load(&self, value: Value) -> Option<Access> {
        let Op::Load(access) = self.op(value) else { return None };
        let entry = self.entries[value.index()];
        (!access.volatile && entry.load_epoch() == self.epoch && entry.home == self.block).then_some(access)
    }
}

pub(crate) fn condition_of(predicate: IntPredicate) -> Condition {
    use Condition::*;
    [Equal, NotEqual, Below, BelowOrEqual, Above, AboveOrEqual, Less, LessOrEqual, Greater, GreaterOrEqual]
        [predicate as usize]
}

/// The bits above which a result is zero, given those of its operands.
pub(crate) fn zero_above(op: Op, left: u32, right: u32) -> u32 {
    match op {
        Op::And => left.min(right),
        Op::Or | Op::Xor => left.max(right),
        Op::Add => left.max(right) + 1,
        _ => 64,
    }
}
