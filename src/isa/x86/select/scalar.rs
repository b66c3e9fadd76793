//! Integers in general registers. The bits above an integer's width are junk unless known otherwise.

use super::layout::general_width;
use super::{Key, Selector};
use crate::codegen::select::zero_above;
use crate::ir::{Flags, Op, Value, low_bits};
use crate::isa::x86::Feature;
use crate::isa::x86::mir::{Address, Condition, Inst, Reg, Width};
use crate::isa::x86::table::Opcode::{self, *};

impl Selector<'_> {
    /// Computes an integer of at most 64 bits, or a pointer.
    pub(super) fn scalar(&mut self, value: Value) -> Reg {
        let op = self.op(value);
        let bits = self.ty(value).bits();
        let args = self.args(value);
        let width = general_width(bits);
        match op {
            Op::Gep(_) => self.pointer(value),
            Op::Add | Op::Sub | Op::And | Op::Or | Op::Xor => self.arithmetic(op, width, args[0], args[1]),
            Op::Mul => self.product(width, args[0], args[1]),
            Op::UMulHigh | Op::SMulHigh => {
                let sources = [self.reg(args[1]), self.reg(args[0])];
                let opcode = if op == Op::UMulHigh { MulWide } else { ImulWide };
                let [low, high] = self.out.emit_both(Inst::new(opcode, width, &sources));
                self.shared.insert(self.product_key(width, args[0], args[1]), low);
                high
            }
            Op::BitCompress => {
                let sources = [self.reg(args[0]), self.reg(args[1])];
                self.inst(Pext, width, &sources)
            }
            Op::UDiv | Op::SDiv | Op::URem | Op::SRem => self.divide(op, width, args[0], args[1]),
            Op::Shl | Op::LShr | Op::AShr => self.shift(op, args[0], args[1]),
            Op::Fshl | Op::Fshr => self.rotate(op == Op::Fshl, args[0], args[2]),
            Op::Ctpop | Op::Ctlz | Op::Cttz => self.count_bits(op, width, args[0]),
            Op::Bswap => {
                let source = self.reg(args[0]);
                self.inst(Bswap, width, &[source])
            }
            Op::Trunc => self.reg(args[0]),
            Op::ZExt | Op::SExt => self.extension(value),
            Op::Select => self.choose(args[0], width, args[1], args[2])[0],
            Op::ICmp(_) | Op::FCmp(_) | Op::Overflows(_) => {
                let condition = self.compare(value);
                self.set(condition)
            }
            Op::ExtractLane => {
                let word = self.mask_word(args[0]);
                let lane = self.lane_number(args[1]);
                if lane == 0 { word } else { self.inst_imm(ShrImm, Width::B8, &[word], lane.into()) }
            }
            _ => unreachable!("legalizing leaves no scalar `{}`", op.name()),
        }
    }

    /// Computes an integer of more than 64 bits: the low half and the high one.
    pub(super) fn wide(&mut self, value: Value) -> [Reg; 2] {
        if let Some(halves) = self.moved_halves(value) {
            return halves;
        }
        let op = self.op(value);
        let args = self.args(value);
        match op {
            Op::Select => {
                let halves = self.choose(args[0], Width::B8, args[1], args[2]);
                [halves[0], halves[1]]
            }
            _ => {
                let left = self.halves(args[0]);
                let right = self.halves(args[1]);
                let opcodes = match op {
                    Op::Add => [Add, Adc],
                    Op::Sub => [Sub, Sbb],
                    _ => [alu_opcodes(op)[0]; 2],
                };
                [0, 1].map(|half| match op {
                    Op::Or if self.known(left[half]).zero == 0 => right[half],
                    Op::Or if self.known(right[half]).zero == 0 => left[half],
                    _ => self.inst(opcodes[half], Width::B8, &[left[half], right[half]]),
                })
            }
        }
    }

    /// A constant that fits an instruction.
    pub(super) fn immediate(&self, value: Value) -> Option<i64> {
        self.small(value).filter(|&number| i32::try_from(number).is_ok())
    }

    fn extension(&mut self, value: Value) -> Reg {
        let source = self.arg(value, 0);
        let bits = self.ty(source).bits();
        let mut signed = self.op(value) == Op::SExt;
        if signed
            && matches!(bits, 8 | 16 | 32)
            && let Some(address) = self.take_load(source)
        {
            let loaded =
                self.inst_at([MovsxByte, MovsxWord, Movsxd][bits.ilog2() as usize - 3], Width::B8, &[], address);
            return self.note_sign(loaded, bits);
        }
        if self.function[value].flags.contains(Flags::NNEG) {
            let reg = self.reg(source);
            signed = u32::from(self.known(reg).sign) <= bits;
        }
        self.extended(source, signed)
    }

    pub(super) fn extend(&mut self, reg: Reg, bits: u32, signed: bool) -> Reg {
        let extended = match (bits, signed) {
            _ if self.is_extended(reg, bits, signed) => return reg,
            (8, false) => self.once(Inst::new(MovzxByte, Width::B4, &[reg])),
            (16, false) => self.once(Inst::new(MovzxWord, Width::B4, &[reg])),
            (32, false) => self.once(Inst::new(Mov, Width::B4, &[reg])),
            (..32, false) => self.once(Inst::new(AndImm, Width::B4, &[reg]).imm(low_bits(bits) as i64)),
            (8, true) => self.inst(MovsxByte, Width::B8, &[reg]),
            (16, true) => self.inst(MovsxWord, Width::B8, &[reg]),
            (32, true) => self.inst(Movsxd, Width::B8, &[reg]),
            (1, true) => {
                let bit = self.extend(reg, 1, false);
                self.inst(Neg, Width::B8, &[bit])
            }
            _ => {
                let raised = self.inst_imm(ShlImm, Width::B8, &[reg], (64 - bits).into());
                self.inst_imm(if signed { SarImm } else { ShrImm }, Width::B8, &[raised], (64 - bits).into())
            }
        };
        if signed { self.note_sign(extended, bits) } else { self.note_zero(extended, bits) }
    }

    fn arithmetic(&mut self, op: Op, width: Width, mut left: Value, mut right: Value) -> Reg {
        if op != Op::Sub && self.function.as_constant(left).is_some() {
            std::mem::swap(&mut left, &mut right);
        }
        if let Some(constant) = self.function.as_constant(right) {
            return self.with_constant(op, width, left, right, constant as u64);
        }
        if op == Op::Sub && self.function.as_constant(left) == Some(0) {
            let source = self.reg(right);
            return self.inst(Neg, width, &[source]);
        }
        if let Some(fused) = self.fuse(op, width, left, right) {
            return fused;
        }
        if op != Op::Sub
            && let Some(fused) = self.fuse(op, width, right, left)
        {
            return fused;
        }
        let sources = [self.reg(left), self.reg(right)];
        let [a, b] = sources.map(|reg| u32::from(self.known(reg).zero));
        let result = self.inst(alu_opcodes(op)[0], width, &sources);
        self.note_zero(result, zero_above(op, a, b))
    }

    fn with_constant(&mut self, op: Op, width: Width, left: Value, right: Value, bits: u64) -> Reg {
        let source = self.reg(left);
        // A logical operation keeps zeros above a narrow integer if its constant has them too.
        let is_logical = !matches!(op, Op::Add | Op::Sub);
        let width = if op == Op::And && bits >> 32 == 0 { Width::B4 } else { width };
        let immediate =
            if is_logical && width == Width::B4 { Some(i64::from(bits as i32)) } else { self.immediate(right) };
        let result = match (op, immediate) {
            (Op::And, _) if matches!(bits, 1 | 0xff | 0xffff | 0xffff_ffff) => {
                return self.extend(source, bits.count_ones(), false);
            }
            (Op::Xor, Some(-1)) => return self.inst(Not, width, &[source]),
            (Op::Sub, Some(number)) if number != i64::from(i32::MIN) => {
                return self.inst_imm(AddImm, width, &[source], -number);
            }
            (_, Some(number)) => self.inst_imm(alu_opcodes(op)[1], width, &[source], number),
            (_, None) => {
                let constant = self.integer(bits);
                self.inst(alu_opcodes(op)[0], width, &[source, constant])
            }
        };
        let constant_bits = 64 - immediate.map_or(bits, |number| number as u64).leading_zeros();
        self.note_zero(result, zero_above(op, self.known(source).zero.into(), constant_bits))
    }

    /// One instruction for an operation and the one that gives its right operand.
    fn fuse(&mut self, op: Op, width: Width, left: Value, right: Value) -> Option<Reg> {
        if !self.is_private(right) {
            return None;
        }
        let has_bmi = self.has(Feature::V3);
        let is_all_ones = |value| self.function.as_int(value) == Some(-1);
        match (op, self.op(right), self.args(right)) {
            (Op::Add, Op::Shl | Op::Mul, &[index, _]) => {
                let scale = self.multiplier(right).filter(|scale| matches!(scale, 2 | 4 | 8))?;
                let address = Address::based(self.reg(left)).indexed(self.reg(index), scale as u8);
                Some(self.inst_at(Lea, width, &[], address))
            }
            (Op::And, Op::Xor, &[inverted, ones]) if has_bmi && is_all_ones(ones) => {
                let sources = [self.reg(inverted), self.reg(left)];
                Some(self.inst(Andn, width, &sources))
            }
            (Op::And, Op::Add, &[same, ones]) if has_bmi && same == left && is_all_ones(ones) => {
                let source = self.reg(left);
                Some(self.inst(Blsr, width, &[source]))
            }
            _ => None,
        }
    }

    /// What the low half of a whole product is kept under.
    fn product_key(&self, width: Width, left: Value, right: Value) -> Key {
        Key::new(self.block, MulWide, width, [Reg::NONE; 2], u64::from(left.0) << 32 | u64::from(right.0))
    }

    fn product(&mut self, width: Width, left: Value, right: Value) -> Reg {
        if let Some(&low) = self.shared.get(&self.product_key(width, left, right)) {
            return low;
        }
        let (left, right) = if self.function.as_int(left).is_some() { (right, left) } else { (left, right) };
        let source = self.reg(left);
        if let Some(factor) = self.function.as_int(right) {
            return self.times(source, width, factor);
        }
        let other = self.reg(right);
        self.inst(Imul, width, &[source, other])
    }

    /// A register times a constant, by at most two quick instructions or else a multiplication.
    pub(super) fn times(&mut self, reg: Reg, width: Width, factor: i64) -> Reg {
        let is_power = |number: i64| number > 0 && number.count_ones() == 1;
        let inst = match factor {
            1 => return reg,
            -1 => Inst::new(Neg, width, &[reg]),
            2 | 3 | 5 | 9 => Inst::with_memory(Lea, width, &[], Address::based(reg).indexed(reg, factor as u8 - 1)),
            _ if is_power(factor) => Inst::new(ShlImm, width, &[reg]).imm(factor.ilog2().into()),
            7..0x7fff_ffff if is_power(factor + 1) => Inst::new(Sub, width, &[self.times(reg, width, factor + 1), reg]),
            7..0x7fff_ffff if is_power(factor - 1) => Inst::new(Add, width, &[self.times(reg, width, factor - 1), reg]),
            _ if i32::try_from(factor).is_ok() => Inst::new(ImulImm, width, &[reg]).imm(factor),
            _ => Inst::new(Imul, width, &[reg, self.integer(factor as u64)]),
        };
        self.once(inst)
    }

    fn divide(&mut self, op: Op, width: Width, dividend: Value, divisor: Value) -> Reg {
        let signed = matches!(op, Op::SDiv | Op::SRem);
        let low = self.reg(dividend);
        let divisor = self.reg(divisor);
        let high = if signed { self.inst(Cdq, width, &[low]) } else { self.inst(MovImm, Width::B4, &[]) };
        let results = self.out.emit_both(Inst::new(if signed { Idiv } else { Div }, width, &[divisor, low, high]));
        self.note_zero(results[usize::from(matches!(op, Op::URem | Op::SRem))], 8 * width.bytes())
    }

    fn shift(&mut self, op: Op, value: Value, count: Value) -> Reg {
        let bits = self.ty(value).bits();
        let width = general_width(bits);
        let source = if op == Op::Shl { self.reg(value) } else { self.exact(value, op == Op::AShr) };
        let [by_constant, by_cl, by_any] = match op {
            Op::Shl => [ShlImm, Shl, Shlx],
            Op::LShr => [ShrImm, Shr, Shrx],
            _ => [SarImm, Sar, Sarx],
        };
        let Some(count) = self.function.as_constant(count) else {
            let count = self.shift_count(count, 8 * width.bytes());
            return self.inst(if self.has(Feature::V3) { by_any } else { by_cl }, width, &[source, count]);
        };
        let count = count as u32;
        let zero = u32::from(self.known(source).zero).min(8 * width.bytes());
        let result = self.inst_imm(by_constant, width, &[source], count.into());
        match op {
            Op::Shl => self.note_zero(result, zero + count),
            Op::LShr => self.note_zero(result, zero.saturating_sub(count)),
            _ if width == Width::B8 => self.note_sign(result, 64 - count),
            _ => result,
        }
    }

    fn rotate(&mut self, is_left: bool, value: Value, count: Value) -> Reg {
        let bits = self.ty(value).bits();
        let width = Width::holding(bits / 8);
        let source = self.reg(value);
        let Some(count) = self.function.as_constant(count) else {
            let count = self.shift_count(count, bits);
            return self.inst(if is_left { Rol } else { Ror }, width, &[source, count]);
        };
        let right = (if is_left { (count as u32).wrapping_neg() } else { count as u32 }) % bits;
        self.inst_imm(if bits >= 32 && self.has(Feature::V3) { Rorx } else { RorImm }, width, &[source], right.into())
    }

    fn count_bits(&mut self, op: Op, width: Width, value: Value) -> Reg {
        let source = self.reg(value);
        let bits = 8 * u64::from(width.bytes());
        let count = match op {
            Op::Ctpop => return self.population(source, width),
            _ if self.has(Feature::V3) => self.inst(if op == Op::Ctlz { Lzcnt } else { Tzcnt }, width, &[source]),
            _ => {
                // For leading zeros the position is flipped afterwards, which turns this into the width.
                let for_zero = self.integer(if op == Op::Ctlz { 2 * bits - 1 } else { bits });
                let position = self.inst(if op == Op::Ctlz { Bsr } else { Bsf }, width, &[source]);
                let position = self.emit(Inst::new(Cmov, width, &[position, for_zero]).condition(Condition::Equal));
                if op == Op::Ctlz { self.inst_imm(XorImm, Width::B4, &[position], bits as i64 - 1) } else { position }
            }
        };
        self.note_zero(count, 7)
    }

    /// The number of set bits in the low `width` bytes.
    pub(super) fn population(&mut self, reg: Reg, width: Width) -> Reg {
        let width = width.min(general_width(self.known(reg).zero.into()));
        let count = self.once(Inst::new(Popcnt, width, &[reg]));
        self.note_zero(count, 7)
    }
}

/// The opcodes with a register and with an immediate.
pub(super) fn alu_opcodes(op: Op) -> [Opcode; 2] {
    match op {
        Op::Add => [Add, AddImm],
        Op::Sub => [Sub, SubImm],
        Op::And => [And, AndImm],
        Op::Or => [Or, OrImm],
        _ => [Xor, XorImm],
    }
}
