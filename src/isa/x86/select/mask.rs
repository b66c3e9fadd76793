//! Makes masks from comparisons and other masks, and selects with them.

use super::vector::{ADD, AND, AND_NOT, OR, SUB, XOR};
use super::{Layout, Mask, Pieces, Selector, each};
use crate::ir::{FloatPredicate, IntPredicate, Op, Value};
use crate::isa::x86::Feature;
use crate::isa::x86::mir::{Inst, Reg};
use crate::isa::x86::table::Opcode::{self, *};

/// The immediate of `cmpps` for each [`FloatPredicate`]. SSE has those below 8.
const FLOAT_PREDICATES: [i64; 16] = [11, 0, 14, 13, 1, 2, 12, 7, 3, 8, 6, 5, 9, 10, 4, 15];
pub(super) const MOVE: [Opcode; 4] = [Movdqu8, Movdqu16, Movdqu32, Movdqu64];

impl Selector<'_> {
    pub(super) fn compute_mask(&mut self, value: Value) -> Mask {
        let args = self.args(value);
        match self.op(value) {
            Op::ICmp(predicate) if self.has_masks() => self.compare_into_masks(predicate, args[0], args[1]),
            Op::ICmp(predicate) => self.compare_into_lanes(predicate, args[0], args[1]),
            Op::FCmp(predicate) => self.compare_float_lanes(predicate, args[0], args[1]),
            Op::And | Op::Or | Op::Xor => self.combine_masks(value),
            Op::Freeze => self.mask(args[0], self.common_lane_bits(value)),
            Op::Shuffle(picks) => self.shuffle_masks(value, picks),
            _ => self.mask(value, self.wanted_lane_bits(value)),
        }
    }

    fn compare_into_masks(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Mask {
        let layout = self.layout(self.ty(left));
        let is_with_zero = self.function.as_constant(right) == Some(0);
        let anded = if is_with_zero { self.absorb(left, Op::And) } else { None };
        let (opcodes, args, imm) = match (predicate, anded) {
            (IntPredicate::Eq, Some(args)) => ([Ptestnmb, Ptestnmw, Ptestnmd, Ptestnmq], args, 0),
            (IntPredicate::Ne, Some(args)) => ([Ptestmb, Ptestmw, Ptestmd, Ptestmq], args, 0),
            _ => {
                let is_signed = predicate.is_signed() || predicate.is_equality();
                let opcodes = if is_signed { [Pcmpb, Pcmpw, Pcmpd, Pcmpq] } else { [Pcmpub, Pcmpuw, Pcmpud, Pcmpuq] };
                (opcodes, [left, right], [0, 4, 1, 2, 6, 5][predicate.unsigned() as usize])
            }
        };
        let pieces = self.lanewise(layout.pick(opcodes), layout, &args, imm);
        self.compared(layout, pieces, false)
    }

    fn compare_into_lanes(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Mask {
        use IntPredicate::*;
        let layout = self.layout(self.ty(left));
        let equal = layout.pick([Pcmpeqb, Pcmpeqw, Pcmpeqd, Pcmpeqq]);
        let op = if predicate.is_equality() { equal } else { layout.pick([Pcmpgtb, Pcmpgtw, Pcmpgtd, Pcmpgtq]) };
        let args = if matches!(predicate, Slt | Sge) { [right, left] } else { [left, right] };
        let pieces = self.lanewise(op, layout, &args, 0);
        self.compared(layout, pieces, matches!(predicate, Ne | Sle | Sge))
    }

    /// Compares vectors; or scalars, into the lowest lane of a vector.
    pub(super) fn compare_float_lanes(&mut self, predicate: FloatPredicate, left: Value, right: Value) -> Mask {
        use FloatPredicate::*;
        let ty = self.ty(left);
        let opcodes =
            if self.has_masks() { [CmppsMask, CmppdMask, Cmpss, Cmpsd] } else { [Cmpps, Cmppd, Cmpss, Cmpsd] };
        let op = opcodes[2 * usize::from(!ty.is_vector()) + usize::from(ty.bits() == 64)];
        let layout = self.layout(ty);
        let is_legacy = !self.has(Feature::V3);
        let mut compare = |predicate: FloatPredicate, args: [Value; 2]| {
            self.lanewise(op, layout, &args, FLOAT_PREDICATES[predicate as usize])
        };
        let pieces = match predicate {
            Ogt | Oge | Ult | Ule if is_legacy => compare(predicate.swapped(), [right, left]),
            Ueq | One if is_legacy => {
                let [equal, unordered] = [Oeq, Uno].map(|predicate| compare(predicate, [left, right]));
                self.zip(Orps, layout.width, &equal, &unordered)
            }
            False | True if is_legacy => Pieces::from_elem(self.zero(layout.width), layout.count),
            _ => compare(predicate, [left, right]),
        };
        self.compared(layout, pieces, is_legacy && matches!(predicate, One | True))
    }

    fn compared(&mut self, layout: Layout, pieces: Pieces, inverted: bool) -> Mask {
        if self.has_masks() {
            for &piece in &pieces {
                self.note_zero(piece, layout.room());
            }
        }
        Mask { pieces, lane_bits: 8 * layout.lane_bytes, inverted }
    }

    fn combine_masks(&mut self, value: Value) -> Mask {
        let op = self.op(value);
        let bits = self.common_lane_bits(value);
        let left = self.arg(value, 0);
        let right = self.arg(value, 1);
        if op == Op::Xor && self.function.as_constant(right) == Some(1) {
            return self.complement(left, bits);
        }
        let layout = self.mask_layout(self.ty(value), bits);
        let left = self.mask(left, bits);
        let right = self.mask(right, bits);
        let (width, [and, and_not, or, xor]) = if self.has_masks() {
            (layout.mask_width(), [Kand, Kandn, Kor, Kxor])
        } else {
            (layout.width, [Pandd, Pandnd, Pord, Pxord])
        };
        // De Morgan's laws leave any inversion to the result.
        let is_and = op == Op::And;
        let (opcode, inverted) = match (left.inverted, right.inverted) {
            (a, b) if op == Op::Xor => (xor, a != b),
            (a, b) if a == b => (if is_and != a { and } else { or }, a),
            _ => (and_not, !is_and),
        };
        let (first, second) = if opcode == and_not && left.inverted != is_and { (right, left) } else { (left, right) };
        Mask { pieces: self.zip(opcode, width, &first.pieces, &second.pieces), lane_bits: bits, inverted }
    }

    fn complement(&mut self, mask: Value, lane_bits: u32) -> Mask {
        // Where every predicate exists, the opposite comparison serves users that cannot invert.
        if self.has_masks() && self.is_private(mask) && self.own_lane_bits(mask) == Some(lane_bits) {
            match (self.op(mask), self.args(mask)) {
                (Op::ICmp(predicate), &[left, right]) => {
                    return self.compare_into_masks(predicate.inverted(), left, right);
                }
                (Op::FCmp(predicate), &[left, right]) => {
                    return self.compare_float_lanes(predicate.inverted(), left, right);
                }
                _ => {}
            }
        }
        let mask = self.mask(mask, lane_bits);
        Mask { inverted: !mask.inverted, ..mask }
    }

    /// Selects between two vectors.
    pub(super) fn blend(&mut self, select: Value) -> Pieces {
        let ty = self.ty(select);
        let condition = self.arg(select, 0);
        if let Some(extreme) = self.extreme(select) {
            return extreme;
        }
        let layout = self.layout(ty);
        let mut arms = [self.arg(select, 2), self.arg(select, 1)];
        let constants = arms.map(|arm| self.function.as_constant(arm));
        if constants.contains(&Some(0)) {
            return self.keep_lanes(condition, arms[usize::from(constants[0] == Some(0))], constants[0] != Some(0));
        }
        if let Some(updated) = self.update_lanes(condition, arms) {
            return updated;
        }
        let mask = self.signs(condition, ty.bits());
        arms.rotate_left(mask.inverted.into());
        let [otherwise, then] = arms.map(|arm| self.pieces(arm));
        if !self.has_masks() && self.function.as_constant(arms[1]) == Some(ty.ones()) {
            let whole = self.mask(condition, ty.bits());
            if whole.inverted == mask.inverted {
                return self.zip(layout.pick(OR), layout.width, &otherwise, &whole.pieces);
            }
        }
        let blend =
            |index: usize| self.blend_piece(layout, ty.is_float(), mask.pieces[index], [otherwise[index], then[index]]);
        each(layout.count, blend)
    }

    /// Without mask registers, an operation on some lanes is one whose operand is zero in the others.
    fn update_lanes(&mut self, condition: Value, arms: [Value; 2]) -> Option<Pieces> {
        if self.has_masks() {
            return None;
        }
        let (side, opcodes, operand) = (0..2).find_map(|side| {
            let updated = arms[side];
            let old = arms[1 - side];
            let op = self.op(updated);
            let opcodes = match op {
                Op::Add => ADD,
                Op::Sub => SUB,
                Op::Or => OR,
                Op::Xor => XOR,
                _ => return None,
            };
            match self.absorb(updated, op)? {
                [first, operand] if first == old => Some((side, opcodes, operand)),
                [operand, second] if second == old && op != Op::Sub => Some((side, opcodes, operand)),
                _ => None,
            }
        })?;
        let layout = self.layout(self.ty(operand));
        let olds = self.pieces(arms[1 - side]);
        let operands = self.keep_lanes(condition, operand, side == 0);
        Some(self.zip(layout.pick(opcodes), layout.width, &olds, &operands))
    }

    /// The second source where the mask, or the sign of its lane, is set; else the first.
    pub(super) fn blend_piece(
        &mut self,
        layout: Layout,
        is_float: bool,
        mask: Reg,
        [otherwise, then]: [Reg; 2],
    ) -> Reg {
        if !self.has_masks() {
            return self.inst(
                layout.pick([Pblendvb, Pblendvb, Blendvps, Blendvpd]),
                layout.width,
                &[otherwise, then, mask],
            );
        }
        let opcodes =
            if is_float { [Blendmps, Blendmps, Blendmps, Blendmpd] } else { [Pblendmb, Pblendmw, Pblendmd, Pblendmq] };
        self.emit(Inst::new(layout.pick(opcodes), layout.width, &[otherwise, then]).masked(mask))
    }

    /// Clears the lanes where the mask is clear, or those where it is set.
    fn keep_lanes(&mut self, condition: Value, kept: Value, clears_set: bool) -> Pieces {
        let layout = self.layout(self.ty(kept));
        let pieces = self.pieces(kept);
        if let (Op::MaskedLoad(_), &[_, mask, other]) = (self.op(kept), self.args(kept))
            && self.implies(mask, condition, clears_set)
            && self.is_zero(other)
        {
            return pieces;
        }
        let bits = 8 * layout.lane_bytes;
        let mask = if clears_set { self.complement(condition, bits) } else { self.mask(condition, bits) };
        self.apply_mask(layout, self.ty(kept).is_float(), &mask, &pieces)
    }

    /// Whether the condition, or its complement, plainly holds wherever the mask does.
    fn implies(&self, mask: Value, condition: Value, is_complement: bool) -> bool {
        let is_it = |mask| if is_complement { self.complemented(mask) == Some(condition) } else { mask == condition };
        is_it(mask) || self.function.made_by::<2>(mask, Op::And).is_some_and(|factors| factors.into_iter().any(is_it))
    }

    /// Clears the lanes that a mask disables.
    pub(super) fn apply_mask(&mut self, layout: Layout, is_float: bool, mask: &Mask, pieces: &[Reg]) -> Pieces {
        if !self.has_masks() {
            return self.zip(
                layout.pick(if mask.inverted { AND_NOT } else { AND }),
                layout.width,
                &mask.pieces,
                pieces,
            );
        }
        let apply = |(&piece, &predicate): (&Reg, &Reg)| {
            if mask.inverted {
                let zero = self.zero(layout.width);
                return self.blend_piece(layout, is_float, predicate, [piece, zero]);
            }
            self.emit(Inst::new(layout.pick(MOVE), layout.width, &[piece]).zeroing(predicate))
        };
        pieces.iter().zip(&mask.pieces).map(apply).collect()
    }
}
