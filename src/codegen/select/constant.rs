//! Puts constants in registers, once for each loop, in a way that the allocator can repeat.

use super::layout::general_width;
use super::{Key, Layout, Pieces, Select, Selector, each, one};
use crate::codegen::mir::{Class, Reg, Width};
use crate::ir::{Op, Value, low_bits};

const NO_REGS: [Reg; 2] = [Reg::NONE; 2];

/// The low `bytes` of a lane, repeated to fill a word.
fn repeated(lane: u64, bytes: u32) -> u64 {
    let ones = low_bits(8 * bytes) as u64;
    (lane & ones) * (u64::MAX / ones)
}

impl<I: Select> Selector<'_, I> {
    pub fn constant(&mut self, value: Value) -> Pieces {
        self.constant_pieces(value, true)
    }

    /// A constant in registers that nothing else uses, made right here.
    pub fn fresh_constant(&mut self, value: Value) -> Pieces {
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
            ((_, width), false) => I::fresh_pattern(self, word, width),
        };
        each(shapes.len(), piece)
    }

    pub fn integer(&mut self, number: u64) -> Reg {
        self.hoisted(|this| {
            this.share(Key::new(this.block, I::NUMBER, Width::B8, NO_REGS, number), |this| this.fresh_integer(number))
        })
    }

    fn fresh_integer(&mut self, number: u64) -> Reg {
        let bits = 64 - number.leading_zeros();
        let reg = self.inst_imm(I::NUMBER, general_width(bits), &[], number as i64);
        self.note_zero(reg, bits)
    }

    pub fn zero(&mut self, width: Width) -> Reg {
        self.pattern(0, width)
    }

    pub fn ones(&mut self, width: Width) -> Reg {
        self.pattern(u64::MAX, width)
    }

    /// The same bits in each lane of a piece.
    pub fn uniform(&mut self, layout: Layout, lane: u64) -> Reg {
        self.pattern(repeated(lane, layout.lane_bytes), layout.width)
    }

    /// A vector of one repeated word; or, at less than 16 bytes, a scalar float.
    pub fn pattern(&mut self, word: u64, width: Width) -> Reg {
        self.hoisted(|this| {
            this.share(Key::new(this.block, I::UNDEFINED, width, NO_REGS, word), |this| {
                I::fresh_pattern(this, word, width)
            })
        })
    }

    /// A vector with these lanes, and zeros after them.
    pub fn lanes_constant(&mut self, layout: Layout, lane: impl Fn(u32) -> u64) -> Pieces {
        let piece = |index: usize| {
            let first = index as u32 * layout.room();
            let lanes = (first..layout.lanes.min(first + layout.room())).map(&lane);
            self.vector_constant(layout.width, layout.lane_bytes, lanes)
        };
        each(layout.count, piece)
    }

    /// One register with these lanes, and zeros after them.
    pub fn vector_constant(&mut self, width: Width, lane_bytes: u32, lanes: impl Iterator<Item = u64>) -> Reg {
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
        self.hoisted(|this| this.once(I::load(Class::Vector, width, address)))
    }
}
