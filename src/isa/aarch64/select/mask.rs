//! Makes masks from comparisons and other masks, and selects with them.

use super::{Mask, Pieces, Selector, each};
use crate::ir::{FloatPredicate, IntPredicate, Op, Value};
use crate::isa::aarch64::mir::{Inst, Width};
use crate::isa::aarch64::table::Opcode::{self, *};

impl Selector<'_> {
    pub(super) fn compute_mask(&mut self, value: Value) -> Mask {
        let args = self.args(value);
        match self.op(value) {
            Op::ICmp(predicate) => self.compare_lanes(predicate, args[0], args[1]),
            Op::FCmp(predicate) => self.compare_float_lanes(predicate, args[0], args[1]),
            Op::And | Op::Or | Op::Xor => self.combine_masks(value),
            Op::Freeze => self.mask(args[0], self.common_lane_bits(value)),
            Op::Shuffle(_) => self.shuffle_masks(value),
            _ => self.mask(value, self.wanted_lane_bits(value)),
        }
    }

    /// A test and its opposite share their instructions.
    fn compare_pieces(&mut self, op: Opcode, args: &[Value]) -> Pieces {
        let layout = self.layout(self.ty(args[0]));
        let [left, right] = [args[0], args[args.len() - 1]].map(|arg| self.pieces(arg));
        each(layout.count, |at| self.once(Inst::new(op, layout.lane(), &[left[at], right[at]][..args.len()])))
    }

    fn compare_lanes(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Mask {
        use IntPredicate::*;
        let number = self.function.as_int(right);
        let anded = self.absorb::<2>(left, Op::And);
        let (op, args, inverted): (_, &[Value], _) = match (predicate, number, &anded) {
            (Eq | Ne, Some(0), Some(args)) => (Cmtst, args, predicate == Eq),
            (Eq, Some(0), _) => (CmeqZero, &[left], false),
            (Ne, Some(0), _) => (Cmtst, &[left, left], false),
            (Slt, Some(0), _) => (CmltZero, &[left], false),
            (Sgt, Some(0), _) => (CmgtZero, &[left], false),
            (Sgt, Some(-1), _) => (CmgeZero, &[left], false),
            (Slt, Some(1), _) => (CmleZero, &[left], false),
            (Eq | Ne, ..) => (Cmeq, &[left, right], predicate == Ne),
            (Ult | Ule | Slt | Sle, ..) => return self.compare_lanes(predicate.swapped(), right, left),
            (Ugt, ..) => (Cmhi, &[left, right], false),
            (Uge, ..) => (Cmhs, &[left, right], false),
            (Sgt, ..) => (Cmgt, &[left, right], false),
            (Sge, ..) => (Cmge, &[left, right], false),
        };
        let pieces = self.compare_pieces(op, args);
        Mask { pieces, lane_bits: self.ty(left).bits(), inverted }
    }

    /// Each test that a NaN passes is the complement of one that it fails.
    fn compare_float_lanes(&mut self, predicate: FloatPredicate, left: Value, right: Value) -> Mask {
        use FloatPredicate::*;
        let layout = self.layout(self.ty(left));
        let inverted = predicate.holds(f64::NAN, f64::NAN);
        let mut compare = |op, args: [Value; 2]| self.compare_pieces(op, &args);
        let pieces = match if inverted { predicate.inverted() } else { predicate } {
            Oeq => compare(Fcmeq, [left, right]),
            Ogt => compare(Fcmgt, [left, right]),
            Oge => compare(Fcmge, [left, right]),
            Olt => compare(Fcmgt, [right, left]),
            Ole => compare(Fcmge, [right, left]),
            Ord if left == right => compare(Fcmeq, [left, left]),
            ordered @ (One | Ord) => {
                let greater = compare(if ordered == One { Fcmgt } else { Fcmge }, [left, right]);
                let less = compare(Fcmgt, [right, left]);
                self.zip(OrrLanes, layout.lane(), &greater, &less)
            }
            _ => Pieces::from_elem(self.zero(Width::B16), layout.count),
        };
        Mask { pieces, lane_bits: 8 * layout.lane_bytes, inverted }
    }

    fn combine_masks(&mut self, value: Value) -> Mask {
        let op = self.op(value);
        let lane_bits = self.common_lane_bits(value);
        let mut left = self.mask(self.arg(value, 0), lane_bits);
        if op == Op::Xor && self.function.as_constant(self.arg(value, 1)) == Some(1) {
            return Mask { inverted: !left.inverted, ..left };
        }
        let mut right = self.mask(self.arg(value, 1), lane_bits);
        if left.inverted {
            std::mem::swap(&mut left, &mut right);
        }
        let (opcode, inverted) = match (op, left.inverted, right.inverted) {
            (Op::Xor, a, b) => (EorLanes, a != b),
            (Op::And, false, true) => (BicLanes, false),
            (Op::Or, false, true) => (OrnLanes, false),
            (_, both, _) => (if (op == Op::And) != both { AndLanes } else { OrrLanes }, both),
        };
        Mask { pieces: self.zip(opcode, Width::B1, &left.pieces, &right.pieces), lane_bits, inverted }
    }

    fn shuffle_masks(&mut self, value: Value) -> Mask {
        let args = self.args(value);
        let lane_bits = args.iter().find_map(|&arg| self.own_lane_bits(arg)).unwrap_or(self.wanted_lane_bits(value));
        let inverted = args.iter().all(|&arg| self.entries[arg.index()].inverted || self.is_blank(arg));
        let mut pieces = Pieces::new();
        for &arg in args {
            pieces.extend(if inverted { self.mask(arg, lane_bits).pieces } else { self.plain_mask(arg, lane_bits) });
        }
        Mask { pieces: self.shuffle_pieces(value, &pieces, lane_bits), lane_bits, inverted }
    }

    /// Selects between two vectors.
    pub(super) fn blend(&mut self, select: Value) -> Pieces {
        let ty = self.ty(select);
        let mask = self.mask(self.arg(select, 0), ty.bits());
        let mut arms = [self.arg(select, 1), self.arg(select, 2)];
        arms.rotate_left(mask.inverted.into());
        let (op, kept) = match arms.map(|arm| self.function.as_constant(arm)) {
            [_, Some(0)] => (AndLanes, arms[0]),
            [Some(0), _] => (BicLanes, arms[1]),
            [Some(bits), _] if bits == ty.ones() => (OrrLanes, arms[1]),
            [_, Some(bits)] if bits == ty.ones() => (OrnLanes, arms[0]),
            _ => {
                let [then, otherwise] = arms.map(|arm| self.pieces(arm));
                return each(then.len(), |at| self.inst(Bsl, Width::B1, &[mask.pieces[at], then[at], otherwise[at]]));
            }
        };
        let kept = self.pieces(kept);
        self.zip(op, Width::B1, &kept, &mask.pieces)
    }
}
