//! Puts constants in registers, once for each loop, in a way that the allocator can repeat.

use super::layout::general_width;
use super::values::Key;
use super::{Layout, Pieces, Selector, each, one};
use crate::ir::{Op, Value, low_bits};
use crate::x86::Feature;
use crate::x86::mir::{Class, Inst, Reg, Width};
use crate::x86::table::Opcode;

const NO_REGS: [Reg; 2] = [Reg::NONE; 2];

/// The low `bytes` of a lane, repeated to fill a word.
fn repeated(lane: u64, bytes: u32) -> u64 {
    let ones = low_bits(8 * bytes) as u64;
    (lane & ones) * (u64::MAX / ones)
}

impl Selector<'_> {
    pub(super) fn constant(&mut self, value: Value) -> Pieces {
        self.constant_pieces(value, true)
    }

    /// A constant in registers that nothing else uses, made right here.
    pub(super) fn fresh_constant(&mut self, value: Value) -> Pieces {
        self.constant_pieces(value, false)
    }

    /// Poison and `undef` are zero, so that all their users agree.
    fn constant_pieces(&mut self, value: Value, shared: bool) -> Pieces {
        let ty = self.ty(value);
        if let (Op::Literal(span), true) = (self.op(value), ty.is_vector()) {
            let words = self.function.words(span);
            return self.lanes_constant(self.layout(ty), |lane| words[lane as usize]);
        }
        let bits = self.function.as_constant(value).unwrap_or(0);
        if ty.is_scalar() && !ty.is_float() && ty.bits() <= 64 {
            return one(if shared { self.integer(bits as u64) } else { self.fresh_integer(bits as u64) });
        }
        let word =
            if ty.is_pair() { 0 } else { repeated(bits as u64, ty.element().bytes().next_power_of_two().min(8)) };
        let shapes = self.shapes(ty);
        let piece = |index: usize| match (shapes[index], shared) {
            ((Class::General, _), true) => self.integer((bits >> (64 * (index % 2))) as u64),
            ((Class::General, _), false) => self.fresh_integer((bits >> (64 * (index % 2))) as u64),
            ((_, width), true) => self.pattern(word, width),
            ((_, width), false) => self.fresh_pattern(word, width),
        };
        each(shapes.len(), piece)
    }

    pub(super) fn integer(&mut self, number: u64) -> Reg {
        self.hoisted(|this| {
            this.share(Key::new(this.block, Opcode::MovImm, Width::B8, NO_REGS, number), |this| {
                this.fresh_integer(number)
            })
        })
    }

    fn fresh_integer(&mut self, number: u64) -> Reg {
        let bits = 64 - number.leading_zeros();
        let reg = self.inst_imm(Opcode::MovImm, general_width(bits), &[], number as i64);
        self.note_zero(reg, bits)
    }

    pub(super) fn zero(&mut self, width: Width) -> Reg {
        self.pattern(0, width)
    }

    pub(super) fn ones(&mut self, width: Width) -> Reg {
        self.pattern(u64::MAX, width)
    }

    /// The same bits in each lane of a piece.
    pub(super) fn uniform(&mut self, layout: Layout, lane: u64) -> Reg {
        self.pattern(repeated(lane, layout.lane_bytes), layout.width)
    }

    /// A vector of one repeated word; or, at less than 16 bytes, a scalar float.
    pub(super) fn pattern(&mut self, word: u64, width: Width) -> Reg {
        self.hoisted(|this| {
            this.share(Key::new(this.block, Opcode::Ones, width, NO_REGS, word), |this| this.fresh_pattern(word, width))
        })
    }

    pub(super) fn fresh_pattern(&mut self, word: u64, width: Width) -> Reg {
        let is_doubled = word == word.rotate_left(32);
        let (op, bytes) = match (word, width) {
            (0, _) => return self.inst(Opcode::Zero, width.max(Width::B16), &[]),
            (u64::MAX, _) => return self.inst(Opcode::Ones, width.max(Width::B16), &[]),
            (_, Width::B4) => (Opcode::MovssLoad, 4),
            (_, Width::B8) => (Opcode::MovsdLoad, 8),
            _ if !self.has(Feature::V3) => (Opcode::Movups, 16),
            _ if is_doubled => (Opcode::Pbroadcastd, 4),
            _ => (Opcode::Pbroadcastq, 8),
        };
        let address = self.out.constant(&[word.to_le_bytes(); 2].as_flattened()[..bytes]);
        self.inst_at(op, width, &[], address)
    }

    /// A vector with these lanes, and zeros after them.
    pub(super) fn lanes_constant(&mut self, layout: Layout, lane: impl Fn(u32) -> u64) -> Pieces {
        let piece = |index: usize| {
            let first = index as u32 * layout.room();
            let lanes = (first..layout.lanes.min(first + layout.room())).map(&lane);
            self.vector_constant(layout.width, layout.lane_bytes, lanes)
        };
        each(layout.count, piece)
    }

    /// One register with these lanes, and zeros after them.
    pub(super) fn vector_constant(&mut self, width: Width, lane_bytes: u32, lanes: impl Iterator<Item = u64>) -> Reg {
        let mut buffer = [0; 72];
        for (index, lane) in lanes.enumerate() {
            let bits = lane & low_bits(8 * lane_bytes) as u64;
            buffer[index * lane_bytes as usize..][..8].copy_from_slice(&bits.to_le_bytes());
        }
        let bytes = &buffer[..width.bytes() as usize];
        if bytes[8..] == bytes[..bytes.len() - 8] {
            return self.pattern(u64::from_le_bytes(std::array::from_fn(|index| bytes[index])), width);
        }
        let address = self.out.constant(bytes);
        self.hoisted(|this| this.once(Inst::with_memory(Opcode::Movups, width, &[], address)))
    }

    /// A mask register with these bits.
    pub(super) fn mask_constant(&mut self, bits: u64) -> Reg {
        self.hoisted(|this| {
            let reg = this.share(Key::new(this.block, Opcode::Kmov, Width::B8, NO_REGS, bits), |this| match bits {
                0 => this.inst(Opcode::MaskZero, Width::B8, &[]),
                u64::MAX => this.inst(Opcode::MaskOnes, Width::B8, &[]),
                _ => {
                    let address = this.out.constant(&bits.to_le_bytes());
                    this.inst_at(Opcode::Kmov, Width::B8, &[], address)
                }
            });
            this.note_zero(reg, 64 - bits.leading_zeros())
        })
    }
}
