//! Widens and narrows lanes, one doubling or halving at a time.

use super::permute::{UNZIP, ZIP};
use super::{Form, Layout, Pieces, Selector, each};
use crate::analysis::{signed_bits, unsigned_bits};
use crate::ir::{Op, Value};
use crate::isa::aarch64::mir::{Reg, Width};
use crate::isa::aarch64::table::Opcode::{self, *};

/// The forms for the lower and for the upper half of narrow lanes.
pub(super) type ByHalf = [Opcode; 2];

impl Selector<'_> {
    /// `double` gives the lower or the upper half of a piece, in lanes of twice the width.
    pub(super) fn widen(
        &mut self,
        mut pieces: Pieces,
        mut from: Layout,
        to: Layout,
        double: impl Fn(&mut Self, usize, Width, Reg) -> Reg,
    ) -> Pieces {
        while from.lane_bytes < to.lane_bytes {
            let wider = from.resized(2 * from.lane_bytes);
            pieces = each(wider.count, |index| double(self, index % 2, from.lane(), pieces[index / 2]));
            from = wider;
        }
        pieces
    }

    /// More pipes can interleave with zeros than can shift.
    pub(super) fn extend_lanes(&mut self, signed: bool, source: Value, to: Layout) -> Pieces {
        if self.is_mask(source) && signed {
            return self.plain_mask(source, 8 * to.lane_bytes);
        }
        if self.is_mask(source) {
            let mask = self.mask(source, 8 * to.lane_bytes);
            let ones = Pieces::from_elem(self.uniform(to, 1), to.count);
            return self.zip(if mask.inverted { BicLanes } else { AndLanes }, to.lane(), &ones, &mask.pieces);
        }
        let pieces = self.pieces(source);
        self.widen(pieces, self.layout(self.ty(source)), to, |this, half, width, piece| {
            if signed {
                return this.inst([Sshll, Sshll2][half], width, &[piece]);
            }
            let zero = this.zero(Width::B16);
            this.inst(ZIP[half], width, &[piece, zero])
        })
    }

    pub(super) fn truncate(&mut self, mut pieces: Pieces, mut from: Layout, to: Layout) -> Pieces {
        while from.lane_bytes > to.lane_bytes {
            from = from.resized(from.lane_bytes / 2);
            pieces = self.unzip(0, &pieces, from.lane());
        }
        pieces
    }

    /// The low or the high half of each lane.
    pub(super) fn unzip(&mut self, half: usize, pieces: &[Reg], width: Width) -> Pieces {
        pieces.chunks(2).map(|pair| self.inst(UNZIP[half], width, &[pair[0], pair[pair.len() - 1]])).collect()
    }

    /// Halves lanes to `width`. The second piece of each pair joins what the first has given.
    pub(super) fn halve(&mut self, [lower, upper]: ByHalf, pieces: &[Reg], width: Width, imm: i64) -> Pieces {
        let join = |pair: &[Reg]| {
            let low = self.inst_imm(lower, width, &pair[..1], imm);
            pair.get(1).map_or(low, |&high| self.inst_imm(upper, width, &[low, high], imm))
        };
        pieces.chunks(2).map(join).collect()
    }

    /// The operand and the count of a shift by a constant that this block makes for one user.
    pub(super) fn shifted(&self, value: Value, op: Op) -> Option<(Value, i64)> {
        let [source, count] = self.absorb(value, op)?;
        Some((source, self.function.as_int(count).filter(|count| (1..self.ty(value).bits().into()).contains(count))?))
    }

    /// A truncation or a saturating pack. Its first step takes in a shift, or a clamp.
    pub(super) fn narrow_lanes(&mut self, op: Op, source: Value, to: Layout) -> Pieces {
        let mut layout = self.layout(self.ty(source)).resized(self.ty(source).bits() / 16);
        let half = i64::from(8 * layout.lane_bytes);
        let shift =
            self.shifted(source, Op::AShr).or_else(|| self.shifted(source, Op::LShr).filter(|_| op == Op::Trunc));
        let shift = shift.filter(|&(_, count)| count <= half);
        let with = |value: Value, op: Op, bits: u128| {
            self.absorb(value, op)
                .filter(|&[_, other]| self.function.as_constant(other) == Some(bits))
                .map(|[inner, _]| inner)
        };
        let clamped = with(source, Op::UMin, (1 << (8 * to.lane_bytes)) - 1);
        let rounded = shift.and_then(|(sum, count)| with(sum, Op::Add, 1 << (count - 1)));
        let unsigned = Some([Uqxtn, Uqxtn2]);
        let (first, rest, (source, imm)) = match (op, shift, rounded, clamped) {
            (Op::PackSigned, Some(shift), ..) => (Some([Sqshrn, Sqshrn2]), Some([Sqxtn, Sqxtn2]), shift),
            (Op::PackSigned, ..) => (Some([Sqxtn, Sqxtn2]), Some([Sqxtn, Sqxtn2]), (source, 0)),
            (Op::PackUnsigned, Some(shift), ..) => (Some([Sqshrun, Sqshrun2]), unsigned, shift),
            (Op::PackUnsigned, ..) => (Some([Sqxtun, Sqxtun2]), unsigned, (source, 0)),
            (_, Some((_, count)), Some(inner), _) => (Some([Rshrn, Rshrn2]), None, (inner, count)),
            (_, Some(shift), ..) => (Some([Shrn, Shrn2]).filter(|_| shift.1 < half), None, shift),
            (.., Some(inner)) => (unsigned, unsigned, (inner, 0)),
            _ => (None, None, (source, 0)),
        };
        let pieces = self.pieces(source);
        let mut pieces = match first {
            Some(forms) => self.halve(forms, &pieces, layout.lane(), imm),
            None => self.unzip(usize::from(imm != 0), &pieces, layout.lane()),
        };
        let Some(forms) = rest else { return self.truncate(pieces, layout, to) };
        while layout.lane_bytes > to.lane_bytes {
            layout = layout.resized(layout.lane_bytes / 2);
            pieces = self.halve(forms, &pieces, layout.lane(), 0);
        }
        pieces
    }

    /// What a vector is the extension of, if lanes of half the width hold that with this sign.
    pub(super) fn extended_from(&self, value: Value, signed: bool) -> Option<Value> {
        let &[source] = self.args(value) else { return None };
        let fits = match self.op(value) {
            Op::SExt => signed,
            Op::ZExt => !signed || 2 * self.ty(source).bits() < self.ty(value).bits(),
            _ => false,
        };
        (fits && !self.is_mask(source) && self.is_in_reach(value)).then_some(source)
    }

    pub(super) fn fits_half(&self, value: Value, signed: bool) -> bool {
        let bits = if signed { signed_bits(self.function, value) } else { unsigned_bits(self.function, value) };
        2 * bits <= self.ty(value).bits()
    }

    /// Whether the loop can have a vector in lanes of half the width at no cost.
    pub(super) fn is_narrow(&self, value: Value, signed: bool) -> bool {
        let is_fixed = self.op(value).is_leaf() || self.is_invariant(value);
        self.extended_from(value, signed).is_some() || is_fixed && self.fits_half(value, signed)
    }

    /// The low half of each lane.
    pub(super) fn low_halves(&mut self, value: Value) -> Pieces {
        let from = self.layout(self.ty(value));
        let to = from.resized(from.lane_bytes / 2);
        if let Some(bits) = self.function.as_constant(value) {
            return Pieces::from_elem(self.uniform(to, bits as u64), to.count);
        }
        self.variant(value, Form::Lanes(8 * to.lane_bytes as u8), |this| {
            let signed = this.op(value) == Op::SExt;
            if let Some(source) = this.extended_from(value, signed) {
                return this.extend_lanes(signed, source, to);
            }
            let ones = u128::from(u64::MAX >> (64 - 8 * to.lane_bytes));
            let (source, half) = match (this.op(value), this.args(value)) {
                _ if !this.is_in_reach(value) => (value, 0),
                (Op::And, &[inner, kept]) if this.function.as_constant(kept) == Some(ones) => (inner, 0),
                (Op::LShr | Op::AShr, &[inner, by])
                    if this.function.as_constant(by) == Some(ones.count_ones().into()) =>
                {
                    (inner, 1)
                }
                _ => (value, 0),
            };
            let pieces = this.pieces(source);
            this.unzip(half, &pieces, to.lane())
        })
    }
}
