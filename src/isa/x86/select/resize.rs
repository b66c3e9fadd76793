//! Changes the width of a vector's lanes, which changes the number of its pieces too.

use super::pattern::{Pattern, Want};
use super::vector::AND;
use super::{Layout, Pieces, Selector};
use crate::analysis::{signed_bits, unsigned_bits};
use crate::ir::{Op, Value, low_bits};
use crate::isa::x86::Feature;
use crate::isa::x86::mir::{Inst, Reg, Width};
use crate::isa::x86::table::Opcode::{self, *};

pub(super) const UNPACK_HIGH: [Opcode; 4] = [Punpckhbw, Punpckhwd, Punpckhdq, Punpckhqdq];

/// The entry for two lane sizes in a table of: 1 and 2, 1 and 4, 2 and 4, 1 and 8, 2 and 8, 4 and 8.
fn between(table: [Opcode; 6], narrow: u32, wide: u32) -> Opcode {
    table[[0, 1, 3][wide.ilog2() as usize - 1] + narrow.ilog2() as usize]
}

pub(super) fn extension(signed: bool, from: u32, to: u32) -> Opcode {
    let signs = [Pmovsxbw, Pmovsxbd, Pmovsxwd, Pmovsxbq, Pmovsxwq, Pmovsxdq];
    between(if signed { signs } else { [Pmovzxbw, Pmovzxbd, Pmovzxwd, Pmovzxbq, Pmovzxwq, Pmovzxdq] }, from, to)
}

pub(super) fn truncation(from: u32, to: u32) -> Opcode {
    between([Pmovwb, Pmovdb, Pmovdw, Pmovqb, Pmovqw, Pmovqd], to, from)
}

impl Selector<'_> {
    pub(super) fn extend_lanes(&mut self, signed: bool, source: Value, to: Layout) -> Pieces {
        if self.is_mask(source) {
            return self.mask_as_numbers(source, to, signed);
        }
        self.widen(extension(signed, self.ty(source).element().bytes(), to.lane_bytes), source, to)
    }

    /// Applies an instruction that widens the low lanes of its source. A vector that was loaded is
    /// loaded again, part by part.
    pub(super) fn widen(&mut self, op: Opcode, source: Value, to: Layout) -> Pieces {
        let from = self.layout(self.ty(source));
        let step = to.room() * from.lane_bytes;
        let is_worthwhile = to.count > from.count || self.is_private(source);
        if is_worthwhile
            && !to.has_junk()
            && let Some(address) = self.reload(source)
        {
            return (0..to.count as u32)
                .map(|index| self.inst_at(op, to.width, &[], address.offset((index * step) as i32)))
                .collect();
        }
        let pieces = self.pieces(source);
        self.widen_pieces(op, &pieces, from, to)
    }

    pub(super) fn widen_pieces(&mut self, op: Opcode, pieces: &[Reg], from: Layout, to: Layout) -> Pieces {
        let step = to.room() * from.lane_bytes;
        let piece = |index: u32| {
            if to.width == Width::B16 && index % 2 == 1 && matches!(op, Pmovzxbw | Pmovzxwd | Pmovzxdq) {
                let zero = self.zero(Width::B16);
                return self.inst(from.pick(UNPACK_HIGH), Width::B16, &[pieces[index as usize / 2], zero]);
            }
            let part = self.slice(pieces, from.width, index * step, step);
            self.inst(op, to.width, &[part])
        };
        (0..to.count as u32).map(piece).collect()
    }

    /// A register that starts with the `bytes` at `offset` in a vector; they lie within one piece.
    pub(super) fn slice(&mut self, pieces: &[Reg], width: Width, offset: u32, bytes: u32) -> Reg {
        self.lower_part(pieces[(offset >> width as u32) as usize], offset & (width.bytes() - 1), bytes, false)
    }

    /// Brings `bytes` down from `offset`, which is a multiple of 32 or keeps them within 16 bytes.
    pub(super) fn lower_part(&mut self, mut reg: Reg, offset: u32, bytes: u32, is_float: bool) -> Reg {
        if offset >= 16 {
            let [half, quarter] = if is_float { [Extractf64x4, Extractf32x4] } else { [Extracti64x4, Extracti32x4] };
            let (op, index) = if bytes > 16 { (half, 1) } else { (quarter, offset / 16) };
            reg =
                self.once(Inst::new(op, if offset >= 32 { Width::B64 } else { Width::B32 }, &[reg]).imm(index.into()));
        }
        let rest = i64::from(offset % 16);
        match rest {
            0 => reg,
            4 if is_float && bytes <= 4 => self.once(Inst::new(Movshdup, Width::B16, &[reg])),
            4 | 8 | 12 => self.once(Inst::new(Pshufd, Width::B16, &[reg]).imm(0xFFE4 >> (rest / 2) & 0xFF)),
            2 if bytes <= 2 => self.once(Inst::new(Pshuflw, Width::B16, &[reg]).imm(1)),
            _ => self.once(Inst::new(Psrldq, Width::B16, &[reg]).imm(rest)),
        }
    }

    /// A vector made of the first `bytes` of each part.
    pub(super) fn concat(&mut self, parts: &[Reg], bytes: u32, to: Layout, is_float: bool) -> Pieces {
        let piece = |parts: &[Reg]| {
            let units = (0..parts.len() as u32).flat_map(|part| (0..bytes / 8).map(move |unit| Want::lane(part, unit)));
            self.permute(Pattern::new(parts, 8, units, is_float))
        };
        parts.chunks((to.width.bytes() / bytes) as usize).map(piece).collect()
    }

    pub(super) fn narrow_lanes(&mut self, op: Op, source: Value, to: Layout) -> Pieces {
        let from = self.layout(self.ty(source));
        let mut pieces = self.pieces(source);
        let bits = 8 * to.lane_bytes;
        if op == Op::PackSigned && self.has_masks() && from.count == 1 && from.width > Width::B16 {
            let saturating =
                between([Pmovswb, Pmovsdb, Pmovsdw, Pmovsqb, Pmovsqw, Pmovsqd], to.lane_bytes, from.lane_bytes);
            return self.lanewise(saturating, from, &[source], 0);
        }
        if op != Op::Trunc {
            return self.pack(pieces, from, to, op == Op::PackSigned);
        }
        if self.has_masks() && from.count == 1 {
            return self.lanewise(truncation(from.lane_bytes, to.lane_bytes), from, &[source], 0);
        }
        let fits_unsigned = unsigned_bits(self.function, source) <= bits;
        let fits_signed = !fits_unsigned && signed_bits(self.function, source) <= bits;
        let has_permute = self.has_masks() && (bits > 8 || self.has(Feature::Vbmi));
        if has_permute || from.count == 1 && !(fits_unsigned && from.lane_bytes == 2 * to.lane_bytes) {
            let factor = from.lane_bytes / to.lane_bytes;
            let sources = Layout { lanes: from.lanes * factor, lane_bytes: to.lane_bytes, ..from };
            return self.rearrange(&pieces, sources, to, false, |lane| Some(lane * factor));
        }
        if !fits_unsigned && !fits_signed && bits < 32 {
            let kept = self.uniform(from, low_bits(bits) as u64);
            pieces = self.zip(from.pick(AND), from.width, &pieces, &Pieces::from_elem(kept, from.count));
        }
        self.pack(pieces, from, to, fits_signed)
    }

    /// Narrows signed lanes with saturation to the signed or the unsigned range; quadwords must fit doublewords.
    pub(super) fn pack(&mut self, mut pieces: Pieces, from: Layout, to: Layout, signed: bool) -> Pieces {
        let mut bytes = from.lane_bytes;
        while bytes > to.lane_bytes {
            let stays_signed = signed || bytes > 2 * to.lane_bytes;
            let (op, imm) = match bytes {
                8 => (Shufps, 0x88),
                4 => (if stays_signed { Packssdw } else { Packusdw }, 0),
                _ => (if stays_signed { Packsswb } else { Packuswb }, 0),
            };
            pieces = pieces
                .chunks(2)
                .map(|pair| self.inst_imm(op, from.width, &[pair[0], pair[pair.len() - 1]], imm))
                .collect();
            bytes /= 2;
        }
        // Packing works within blocks of 16 bytes, so each of them has a share of every source.
        let factor = from.lane_bytes / to.lane_bytes;
        let blocks = from.width.bytes() / 16;
        let share = 16 / factor;
        let piece = |(index, piece): (usize, Reg)| {
            let units = (to.bytes() - index as u32 * to.width.bytes()).min(to.width.bytes()).div_ceil(share);
            let units = (0..units).map(|unit| Want::lane(0, unit % blocks * factor + unit / blocks));
            self.permute(Pattern::new(&[piece], share, units, false))
        };
        pieces.into_iter().enumerate().map(piece).collect()
    }
}
