//! Integers in general registers. The bits above an integer's width are junk unless known otherwise.

use super::Selector;
use super::layout::general_width;
use crate::codegen::select::zero_above;
use crate::ir::{Flags, Op, Value, low_bits};
use crate::isa::aarch64::mir::{Inst, Reg, Width};
use crate::isa::aarch64::reg::ZERO;
use crate::isa::aarch64::table::Field;
use crate::isa::aarch64::table::Opcode::{self, *};

/// The immediate of a bit field.
pub(super) fn field(lowest: u32, length: u32) -> i64 {
    (length << 8 | lowest).into()
}

/// The opcodes with a register, with the complement of one, and with an immediate.
fn alu_opcodes(op: Op) -> [Opcode; 3] {
    match op {
        Op::Add => [Add, Add, AddImm],
        Op::Sub => [Sub, Sub, SubImm],
        Op::And => [And, Bic, AndImm],
        Op::Or => [Orr, Orn, OrrImm],
        _ => [Eor, Eon, EorImm],
    }
}

impl Selector<'_> {
    /// Computes an integer of at most 64 bits, or a pointer.
    pub(super) fn scalar(&mut self, value: Value) -> Reg {
        let op = self.op(value);
        let args = self.args(value);
        let width = general_width(self.ty(value).bits());
        match op {
            Op::Gep(_) => self.pointer(value),
            Op::Add | Op::Sub | Op::And | Op::Or | Op::Xor => self.arithmetic(op, width, args[0], args[1]),
            Op::Mul => self.product(width, args[0], args[1]),
            Op::UMulHigh => self.on_scalars(Umulh, width, args),
            Op::SMulHigh => self.on_scalars(Smulh, width, args),
            Op::UDiv | Op::SDiv | Op::URem | Op::SRem => self.divide(op, width, args[0], args[1]),
            Op::Shl | Op::LShr | Op::AShr => self.shift(op, args[0], args[1]),
            Op::Fshl | Op::Fshr => self.funnel_shift(op == Op::Fshl, width, args),
            Op::Ctpop | Op::Ctlz | Op::Cttz => self.count_bits(op, width, args[0]),
            Op::Bswap => self.on_scalars(Rev, width, args),
            Op::BitReverse => self.on_scalars(Rbit, width, args),
            Op::Trunc => self.reg(args[0]),
            Op::ZExt | Op::SExt => self.extension(value),
            Op::Select => self.choose(width, args[0], [args[1], args[2]]),
            Op::ICmp(_) | Op::FCmp(_) | Op::Overflows(_) => {
                let condition = self.compare(value);
                self.set(condition)
            }
            Op::ExtractLane => {
                let word = self.mask_word(args[0]);
                let lane = self.lane_number(args[1]);
                if lane == 0 { word } else { self.inst_imm(LsrImm, Width::B8, &[word], lane.into()) }
            }
            Op::CountLanes => self.count_lanes(args[0]),
            Op::FirstLane => self.first_lane(args[0]),
            _ => unreachable!("legalizing leaves no scalar `{}`", op.name()),
        }
    }

    pub(super) fn on_scalars(&mut self, op: Opcode, width: Width, args: &[Value]) -> Reg {
        self.on_pieces(op, width, 1, args, 0)[0]
    }

    /// For an operand that takes register 31 to be zero.
    pub(super) fn reg_or_zero(&mut self, value: Value) -> Reg {
        if self.function.as_constant(value) == Some(0) { ZERO } else { self.reg(value) }
    }

    /// Computes an integer of more than 64 bits: the low half and the high one.
    pub(super) fn wide(&mut self, value: Value) -> [Reg; 2] {
        if let Some(halves) = self.moved_halves(value) {
            return halves;
        }
        let op = self.op(value);
        let args = self.args(value);
        let [left, right] = [2, 1].map(|back| self.halves(args[args.len() - back]));
        let (opcodes, imm) = match op {
            Op::Select => ([Csel; 2], self.test(args[0]) as i64),
            Op::Add => ([Adds, Adc], 0),
            Op::Sub => ([Subs, Sbc], 0),
            _ => ([alu_opcodes(op)[0]; 2], 0),
        };
        [0, 1].map(|half| match op {
            Op::Or if self.known(left[half]).zero == 0 => right[half],
            Op::Or if self.known(right[half]).zero == 0 => left[half],
            _ => self.inst_imm(opcodes[half], Width::B8, &[left[half], right[half]], imm),
        })
    }

    fn extension(&mut self, value: Value) -> Reg {
        let source = self.arg(value, 0);
        let bits = self.ty(source).bits();
        let mut signed = self.op(value) == Op::SExt;
        if signed && matches!(bits, 8 | 16 | 32) {
            let width = Width::holding(bits / 8);
            if let Some(address) = self.take_load(source) {
                let loaded = self.inst_at(Ldrs, width, &[], address);
                return self.note_sign(loaded, bits);
            }
        }
        if self.function[value].flags.contains(Flags::NNEG) {
            let reg = self.reg(source);
            signed = u32::from(self.known(reg).sign) <= bits;
        }
        self.extended(source, signed)
    }

    pub(super) fn extend(&mut self, reg: Reg, bits: u32, signed: bool) -> Reg {
        let inst = match (bits, signed) {
            _ if self.is_extended(reg, bits, signed) => return reg,
            (32, false) => Inst::new(Mov, Width::B4, &[reg]),
            (_, false) => Inst::new(AndImm, general_width(bits), &[reg]).imm(low_bits(bits) as i64),
            (_, true) => Inst::new(Sbfx, Width::B8, &[reg]).imm(field(0, bits)),
        };
        let extended = self.once(inst);
        if signed { self.note_sign(extended, bits) } else { self.note_zero(extended, bits) }
    }

    pub(super) fn add_number(&mut self, reg: Reg, width: Width, number: i64) -> Reg {
        let size = number.wrapping_abs();
        let inst = match number {
            0 => return reg,
            _ if !Field::Arithmetic.fits(size, width) => Inst::new(Add, width, &[reg, self.integer(number as u64)]),
            _ => Inst::new(if number < 0 { SubImm } else { AddImm }, width, &[reg]).imm(size),
        };
        self.once(inst)
    }

    fn arithmetic(&mut self, op: Op, width: Width, mut left: Value, mut right: Value) -> Reg {
        if op != Op::Sub && self.small(left).is_some() {
            std::mem::swap(&mut left, &mut right);
        }
        if let Some(number) = self.small(right) {
            return self.with_constant(op, width, left, number);
        }
        if let Some(fused) = self.fuse(op, width, left, right) {
            return fused;
        }
        if op != Op::Sub
            && let Some(fused) = self.fuse(op, width, right, left)
        {
            return fused;
        }
        let sources = [self.reg_or_zero(left), self.reg(right)];
        let [a, b] = sources.map(|reg| u32::from(self.known(reg).zero));
        let result = self.inst(alu_opcodes(op)[0], width, &sources);
        self.note_zero(result, zero_above(op, a, b))
    }

    fn with_constant(&mut self, op: Op, width: Width, left: Value, number: i64) -> Reg {
        let bits = number as u64 & low_bits(self.ty(left).bits()) as u64;
        let length = bits.trailing_ones();
        let is_low_mask = op == Op::And && bits != 0 && u128::from(bits) == low_bits(length);
        if is_low_mask
            && let Some([word, count]) = self.absorb(left, Op::LShr)
            && let Some(count) = self.function.as_constant(count).map(|count| count as u32)
            && count + length <= self.ty(left).bits()
        {
            let source = self.reg(word);
            let extracted = self.inst_imm(Ubfx, width, &[source], field(count, length));
            return self.note_zero(extracted, length);
        }
        let source = self.reg(left);
        let width = if op == Op::And && bits >> 32 == 0 { Width::B4 } else { width };
        let result = match op {
            Op::Add => return self.add_number(source, width, number),
            Op::Sub => return self.add_number(source, width, number.wrapping_neg()),
            _ if is_low_mask => return self.extend(source, length, false),
            _ if Field::Logical.fits(bits as i64, width) => {
                self.inst_imm(alu_opcodes(op)[2], width, &[source], bits as i64)
            }
            Op::Xor if number == -1 => return self.inst(Mvn, width, &[source]),
            _ => {
                let constant = self.integer(bits);
                self.inst(alu_opcodes(op)[0], width, &[source, constant])
            }
        };
        self.note_zero(result, zero_above(op, self.known(source).zero.into(), 64 - bits.leading_zeros()))
    }

    /// One instruction for an operation and the one that gives its right operand.
    fn fuse(&mut self, op: Op, width: Width, left: Value, right: Value) -> Option<Reg> {
        if !self.is_private(right) {
            return None;
        }
        let [plain, inverting, _] = alu_opcodes(op);
        let is_sum = matches!(op, Op::Add | Op::Sub);
        let bits = self.ty(right).bits();
        let inst = match (self.op(right), self.args(right)) {
            (shift @ (Op::Shl | Op::LShr | Op::AShr), &[source, count]) => {
                let count = self.small(count).filter(|count| (0..bits.into()).contains(count))?;
                let way = i64::from(shift != Op::Shl) + i64::from(shift == Op::AShr);
                let source = if way == 0 { self.reg(source) } else { self.exact(source, shift == Op::AShr) };
                Inst::new(plain, width, &[self.reg_or_zero(left), source]).imm(way << 8 | count)
            }
            (Op::Mul, &[a, b]) if is_sum && self.small(b).is_none_or(|factor| quick_product(factor).is_none()) => {
                Inst::new(
                    if op == Op::Add { Madd } else { Msub },
                    width,
                    &[self.reg(a), self.reg(b), self.reg_or_zero(left)],
                )
            }
            (Op::Xor, &[source, ones]) if !is_sum && self.small(ones) == Some(-1) => {
                Inst::new(inverting, width, &[self.reg(left), self.reg(source)])
            }
            (Op::ZExt, &[flag]) if op == Op::Add && self.ty(flag).is_bool() && self.is_private(flag) => {
                Inst::new(Csinc, width, &[self.reg(left); 2]).condition(self.test(flag).inverted())
            }
            (extension @ (Op::ZExt | Op::SExt), &[source]) if is_sum && !matches!(self.op(source), Op::Load(_)) => {
                let from = self.ty(source).bits();
                let how = [8, 16, 32].iter().position(|&it| it == from)? as i64 + 4 * i64::from(extension == Op::SExt);
                let opcode = if op == Op::Add { AddExtended } else { SubExtended };
                let source = self.reg(source);
                (!self.is_extended(source, from, extension == Op::SExt)).then_some(())?;
                Inst::new(opcode, width, &[self.reg(left), source]).imm(how << 8)
            }
            _ => return None,
        };
        Some(self.emit(inst))
    }

    fn product(&mut self, width: Width, left: Value, right: Value) -> Reg {
        let (left, right) = if self.small(left).is_some() { (right, left) } else { (left, right) };
        let Some(factor) = self.small(right) else { return self.on_scalars(Mul, width, &[left, right]) };
        let source = self.reg(left);
        self.times(source, width, factor)
    }

    pub(super) fn times(&mut self, reg: Reg, width: Width, factor: i64) -> Reg {
        let inst = match quick_product(factor).filter(|&(_, shift)| shift < 8 * width.bytes()) {
            _ if factor == 1 => return reg,
            Some((LslImm, shift)) => Inst::new(LslImm, width, &[reg]).imm(shift.into()),
            Some((Neg, shift)) => Inst::new(Sub, width, &[ZERO, reg]).imm(shift.into()),
            Some((op, shift)) => Inst::new(op, width, &[reg, reg]).imm(shift.into()),
            None => Inst::new(Mul, width, &[reg, self.integer(factor as u64)]),
        };
        self.once(inst)
    }

    fn divide(&mut self, op: Op, width: Width, dividend: Value, divisor: Value) -> Reg {
        let [dividend, divisor] = [dividend, divisor].map(|value| self.reg(value));
        let opcode = if matches!(op, Op::SDiv | Op::SRem) { Sdiv } else { Udiv };
        let quotient = self.once(Inst::new(opcode, width, &[dividend, divisor]));
        if matches!(op, Op::UDiv | Op::SDiv) {
            quotient
        } else {
            self.inst(Msub, width, &[quotient, divisor, dividend])
        }
    }

    fn shift(&mut self, op: Op, value: Value, count: Value) -> Reg {
        let bits = self.ty(value).bits();
        let width = general_width(bits);
        let Some(count) = self.function.as_constant(count).map(|count| count as u32) else {
            let source = if op == Op::Shl { self.reg(value) } else { self.exact(value, op == Op::AShr) };
            let count = self.shift_count(count, 8 * width.bytes());
            return self.inst(
                if op == Op::Shl {
                    Lsl
                } else if op == Op::LShr {
                    Lsr
                } else {
                    Asr
                },
                width,
                &[source, count],
            );
        };
        let source = self.reg(value);
        let zero = u32::from(self.known(source).zero);
        if op == Op::Shl {
            let result = self.inst_imm(LslImm, width, &[source], count.into());
            return self.note_zero(result, zero + count);
        }
        let kept = field(count, bits - count);
        if op == Op::LShr {
            let result = self.inst_imm(Ubfx, width, &[source], kept);
            return self.note_zero(result, zero.min(bits).saturating_sub(count));
        }
        let result = self.inst_imm(Sbfx, Width::B8, &[source], kept);
        self.note_sign(result, bits - count)
    }

    /// By a constant, or else a rotation.
    fn funnel_shift(&mut self, is_left: bool, width: Width, args: &[Value]) -> Reg {
        let bits = 8 * width.bytes();
        let sources = [self.reg(args[0]), self.reg(args[1])];
        match self.function.as_constant(args[2]).map(|count| count as u32 % bits) {
            Some(0) => sources[usize::from(!is_left)],
            Some(count) => self.inst_imm(Extr, width, &sources, if is_left { bits - count } else { count }.into()),
            None => {
                let count = self.shift_count(args[2], bits);
                let right = if is_left { self.inst(Neg, width, &[count]) } else { count };
                self.inst(Ror, width, &[sources[0], right])
            }
        }
    }

    fn count_bits(&mut self, op: Op, width: Width, value: Value) -> Reg {
        let source = self.reg(value);
        let count = match op {
            Op::Ctpop => {
                let bytes = self.inst(FmovIn, width, &[source]);
                let counts = self.inst(Cnt, Width::B1, &[bytes]);
                let total = self.inst(AddvHalf, Width::B1, &[counts]);
                self.inst(FmovOut, Width::B4, &[total])
            }
            Op::Cttz => self.trailing_zeros(source, width),
            _ => self.inst(Clz, width, &[source]),
        };
        self.note_zero(count, 7)
    }

    pub(super) fn trailing_zeros(&mut self, reg: Reg, width: Width) -> Reg {
        let reversed = self.inst(Rbit, width, &[reg]);
        self.inst(Clz, width, &[reversed])
    }
}

/// The one instruction that multiplies by a factor with a shift, and how far that goes.
fn quick_product(factor: i64) -> Option<(Opcode, u32)> {
    let powers = [
        (LslImm, factor),
        (Neg, factor.wrapping_neg()),
        (Add, factor.wrapping_sub(1)),
        (Sub, 1_i64.wrapping_sub(factor)),
    ];
    powers.into_iter().find(|&(_, power)| power.count_ones() == 1).map(|(op, power)| (op, power.trailing_zeros()))
}
