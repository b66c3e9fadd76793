//! Sums of neighbouring lanes, dot products, and totals of whole registers.

use super::vector::LONG_PRODUCT;
use super::{Pieces, Selector};
use crate::ir::{DotKind, ReduceOp, Value};
use crate::isa::aarch64::mir::{Reg, Width};
use crate::isa::aarch64::table::Opcode::*;
use crate::processor::Feature;

impl Selector<'_> {
    /// Adds pairs of lanes until they have a width, and then adds those to the totals, if there are any.
    pub(super) fn add_neighbours(
        &mut self,
        signed: bool,
        mut pieces: Pieces,
        from: Width,
        to: Width,
        totals: Option<Value>,
    ) -> Pieces {
        for &width in &Width::ALL[from as usize..to as usize] {
            pieces = match totals.filter(|_| 2 * width.bytes() == to.bytes()).map(|totals| self.pieces(totals)) {
                Some(totals) => self.zip(if signed { Sadalp } else { Uadalp }, width, &totals, &pieces),
                None => self.on_each(if signed { Saddlp } else { Uaddlp }, width, &pieces, 0),
            };
        }
        pieces
    }

    pub(super) fn sum_distances(&mut self, value: Value, totals: Option<Value>) -> Pieces {
        let args = self.args(value);
        let distances = match self.function.as_constant(args[1]) {
            Some(0) => self.pieces(args[0]),
            _ => self.lanewise(Uabd, self.layout(self.ty(args[0])), args, 0),
        };
        self.add_neighbours(false, distances, Width::B1, Width::B8, totals)
    }

    pub(super) fn dot(&mut self, kind: DotKind, args: &[Value]) -> Pieces {
        let [sums, factors] = [args[0], args[1]].map(|arg| self.layout(self.ty(arg)));
        let signed = kind.signs()[0];
        let width = factors.lane();
        if width == Width::B1 && self.has(Feature::DotProduct) {
            let op = if kind == DotKind::Bytes {
                Usdot
            } else if signed {
                Sdot
            } else {
                Udot
            };
            return self.lanewise(op, sums, args, 0);
        }
        let narrow = [args[1], args[2]].map(|arg| self.pieces(arg));
        if self.function.as_constant(args[2]) == Some(1) {
            let [addends, _] = narrow;
            return self.add_neighbours(signed, addends, width, Width::B4, Some(args[0]));
        }
        let wide = factors.resized(2 * factors.lane_bytes);
        let products = self.long(LONG_PRODUCT[usize::from(signed)], wide, None, &narrow, 0);
        let halves = self.add_neighbours(signed, products, wide.lane(), Width::B4, None);
        let groups: Pieces =
            halves.chunks(2).map(|pair| self.inst(Addp, Width::B4, &[pair[0], pair[pair.len() - 1]])).collect();
        let sums = self.pieces(args[0]);
        self.zip(AddLanes, Width::B4, &sums, &groups)
    }

    /// Combines the lanes of one whole register, in any order.
    pub(super) fn total(&mut self, kind: ReduceOp, value: Value) -> Reg {
        let args = self.args(value);
        let ty = self.ty(value);
        let width = Width::holding(ty.bytes());
        let mut piece = self.reg(args[args.len() - 1]);
        let [of_many, of_two] = match kind {
            ReduceOp::Add => [Addv, AddpOfTwo],
            ReduceOp::SMin => [Sminv; 2],
            ReduceOp::SMax => [Smaxv; 2],
            ReduceOp::UMin => [Uminv; 2],
            ReduceOp::UMax => [Umaxv; 2],
            ReduceOp::MinNum => [Fminnmv, FminnmpOfTwo],
            ReduceOp::MaxNum => [Fmaxnmv, FmaxnmpOfTwo],
            ReduceOp::Minimum => [Fminv, FminpOfTwo],
            ReduceOp::Maximum => [Fmaxv, FmaxpOfTwo],
            _ => [FaddpOfTwo; 2],
        };
        if kind == ReduceOp::FAdd && width == Width::B4 {
            piece = self.inst(Faddp, width, &[piece; 2]);
        }
        let total = self.inst(if width == Width::B8 { of_two } else { of_many }, width, &[piece]);
        if ty.is_float() { total } else { self.general_lane(total, width, 0) }
    }
}
