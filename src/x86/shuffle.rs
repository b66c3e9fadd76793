//! Says which lanes a shuffle with a fixed pattern picks, given its opcode, width and immediate.
//!
//! Lanes have the size of the row's element. Selection searches with this, and the assembly text
//! explains with it.

use smallvec::SmallVec;

use super::mir::Width;
use super::table::Opcode;

/// What one lane of a result holds.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Pick {
    Zero,
    /// A lane of the instruction's first (0) or second (1) source.
    Lane {
        source: u8,
        index: u8,
    },
}

/// All lanes of the result, if `op` is such a shuffle.
pub(crate) fn decode(op: Opcode, width: Width, imm: u8) -> Option<SmallVec<[Pick; 64]>> {
    let row = op.row();
    let lanes = row.result.bytes(width.max(Width::B16)).checked_div(row.element.into())?;
    (0..lanes).map(|lane| pick(op, width, imm, lane)).collect()
}

/// One lane of the result.
#[inline]
pub(crate) fn pick(op: Opcode, width: Width, imm: u8, lane: u32) -> Option<Pick> {
    use Opcode::*;
    // A block is 16 bytes, which most shuffles treat each on its own.
    let log = u32::from(op.row().element).trailing_zeros().min(4);
    let (per_block, lanes, imm) = (16 >> log, width.bytes().max(16) >> log, u32::from(imm));
    let (block, place) = (lane >> (4 - log), lane & (per_block - 1));
    let (start, half) = (lane - place, per_block / 2);
    let field = |index: u32, bits: u32| imm >> (index * bits) & ((1 << bits) - 1);
    let from = |source: u32, index: u32| Pick::Lane { source: source as u8, index: index as u8 };
    Some(match op {
        Punpcklbw | Punpcklwd | Punpckldq | Punpcklqdq | Unpcklps | Unpcklpd => from(place % 2, start + place / 2),
        Punpckhbw | Punpckhwd | Punpckhdq | Punpckhqdq | Unpckhps | Unpckhpd => {
            from(place % 2, start + half + place / 2)
        }
        Movlhps | Movhps => from(lane / 2, lane % 2),
        Movhlps => from(1 - lane / 2, 2 + lane % 2),
        Movlps => from(1 - lane / 2, lane),
        Movss | Movsd => from((lane == 0).into(), lane),
        Movddup | Movsldup => from(0, lane & !1),
        Movshdup => from(0, lane | 1),
        Pshufd | PermilpsImm => from(0, start + field(place, 2)),
        Pshuflw if place < 4 => from(0, start + field(place, 2)),
        Pshufhw if place >= 4 => from(0, start + 4 + field(place - 4, 2)),
        Pshuflw | Pshufhw => from(0, lane),
        PermilpdImm => from(0, start + field(lane, 1)),
        Shufps => from(place / 2, start + field(place, 2)),
        Shufpd => from(place, start + field(lane, 1)),
        Blendps | Blendpd | Pblendw | Pblendd => from(field(lane % 8, 1), lane),
        Insertps if field(lane, 1) == 1 => Pick::Zero,
        Insertps if field(2, 2) == lane => from(1, field(3, 2)),
        Insertps => from(0, lane),
        Pslldq if place >= imm => from(0, lane - imm),
        Psrldq if place + imm < 16 => from(0, lane + imm),
        Palignr if place + imm < 32 => from(1 - (place + imm) / 16, start + (place + imm) % 16),
        Pslldq | Psrldq | Palignr => Pick::Zero,
        Alignd | Alignq => {
            let position = lane + (imm & (lanes - 1));
            from((position < lanes).into(), position & (lanes - 1))
        }
        PermqImm | PermpdImm => from(0, (lane & !3) + field(lane % 4, 2)),
        Perm2f128 | Perm2i128 if field(block, 4) >= 8 => Pick::Zero,
        Perm2f128 | Perm2i128 => from(field(block, 4) >> 1 & 1, (field(block, 4) & 1) * per_block + place),
        Shuff32x4 | Shuff64x2 | Shufi32x4 | Shufi64x2 => {
            let bits = width.bytes() / 32;
            from((2 * lane >= lanes).into(), field(block, bits) * per_block + place)
        }
        Insertf32x4 | Inserti32x4 if block == imm & (width.bytes() / 16 - 1) => from(1, place),
        Insertf64x4 | Inserti64x4 if lane / 4 == imm & 1 => from(1, lane % 4),
        Insertf32x4 | Inserti32x4 | Insertf64x4 | Inserti64x4 => from(0, lane),
        Extractf32x4 | Extracti32x4 => from(0, (imm & (width.bytes() / 16 - 1)) * 4 + lane),
        Extractf64x4 | Extracti64x4 => from(0, (imm & 1) * 4 + lane),
        _ => return None,
    })
}
