//! Makes the constants of vector and mask registers, in a way that the allocator can repeat.

use super::{Key, Selector};
use crate::isa::x86::Feature;
use crate::isa::x86::mir::{Reg, Width};
use crate::isa::x86::table::Opcode;

impl Selector<'_> {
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

    /// A mask register with these bits.
    pub(super) fn mask_constant(&mut self, bits: u64) -> Reg {
        self.hoisted(|this| {
            let reg =
                this.share(Key::new(this.block, Opcode::Kmov, Width::B8, [Reg::NONE; 2], bits), |this| match bits {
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
