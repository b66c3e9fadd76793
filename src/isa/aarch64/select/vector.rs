//! Integer arithmetic on vectors, piece by piece. An operation takes in the extensions, products and shifts that feed it.

use smallvec::SmallVec;

use super::resize::ByHalf;
use super::{Form, Layout, Pieces, Selector, each};
use crate::analysis::signed_bits;
use crate::ir::{Op, Value};
use crate::isa::aarch64::mir::{Reg, Width};
use crate::isa::aarch64::table::Opcode::{self, *};

/// Each of these is by whether the lanes are signed. The others are first by whether they subtract.
pub(super) const LONG_PRODUCT: [ByHalf; 2] = [[Umull, Umull2], [Smull, Smull2]];
const LONG_SHIFT: [ByHalf; 2] = [[Ushll, Ushll2], [Sshll, Sshll2]];
const LONG_SUM: [[ByHalf; 2]; 2] = [[[Uaddl, Uaddl2], [Saddl, Saddl2]], [[Usubl, Usubl2], [Ssubl, Ssubl2]]];
const WIDE_SUM: [[ByHalf; 2]; 2] = [[[Uaddw, Uaddw2], [Saddw, Saddw2]], [[Usubw, Usubw2], [Ssubw, Ssubw2]]];
const LONG_PRODUCT_SUM: [[ByHalf; 2]; 2] = [[[Umlal, Umlal2], [Smlal, Smlal2]], [[Umlsl, Umlsl2], [Smlsl, Smlsl2]]];

fn plain_opcode(op: Op) -> Opcode {
    match op {
        Op::Add => AddLanes,
        Op::Sub => SubLanes,
        Op::Mul => MulLanes,
        Op::And => AndLanes,
        Op::Or => OrrLanes,
        Op::Xor => EorLanes,
        Op::SMin => Smin,
        Op::SMax => Smax,
        Op::UMin => Umin,
        Op::UMax => Umax,
        Op::Abs => Abs,
        Op::SAddSat => Sqadd,
        Op::UAddSat => Uqadd,
        Op::SSubSat => Sqsub,
        Op::USubSat => Uqsub,
        Op::Average => Urhadd,
        Op::AbsDiff => Uabd,
        Op::Ctlz => ClzLanes,
        Op::MulRounded => Sqrdmulh,
        _ => unreachable!("legalizing leaves no vector `{}`", op.name()),
    }
}

impl Selector<'_> {
    pub(super) fn vector(&mut self, value: Value) -> Pieces {
        let op = self.op(value);
        let args = self.args(value);
        let layout = self.layout(self.ty(value));
        let special = match op {
            Op::Add => self.fused_sum(false, layout, args[0], args[1]),
            Op::Sub => self.fused_sum(true, layout, args[0], args[1]),
            Op::And | Op::Or | Op::Xor => {
                self.logic(op, layout, args[0], args[1]).or_else(|| self.logic(op, layout, args[1], args[0]))
            }
            Op::Mul => self.special_product(layout, [args[0], args[1]]),
            Op::UMulHigh | Op::SMulHigh | Op::MulRounded => self.high_product(op, layout, [args[0], args[1]]),
            Op::Shl | Op::LShr | Op::AShr => Some(self.shift_lanes(op, layout, args[0], args[1])),
            Op::Ctpop => {
                let counts = self.lanewise(Cnt, Layout { lane_bytes: 1, ..layout }, args, 0);
                Some(self.add_neighbours(false, counts, Width::B1, layout.lane(), None))
            }
            Op::Bswap | Op::BitReverse => Some(self.reverse(op, layout, args[0])),
            Op::Dot(kind) => Some(self.dot(kind, args)),
            Op::SumAbsDiff => Some(self.sum_distances(value, None)),
            Op::Gep(scale) => Some(self.pointers(layout, args[0], args[1], scale)),
            Op::ZExt | Op::SExt => Some(self.extend_lanes(op == Op::SExt, args[0], layout)),
            Op::Trunc | Op::PackSigned | Op::PackUnsigned => Some(self.narrow_lanes(op, args[0], layout)),
            _ => None,
        };
        special.unwrap_or_else(|| self.lanewise(plain_opcode(op), layout, args, 0))
    }

    /// One instruction for each piece.
    pub(super) fn lanewise(&mut self, op: Opcode, layout: Layout, args: &[Value], imm: i64) -> Pieces {
        self.on_pieces(op, layout.lane(), layout.count, args, imm)
    }

    pub(super) fn on_each(&mut self, op: Opcode, width: Width, pieces: &[Reg], imm: i64) -> Pieces {
        each(pieces.len(), |index| self.inst_imm(op, width, &[pieces[index]], imm))
    }

    /// An operation whose results are twice as wide as its last operands.
    pub(super) fn long(
        &mut self,
        forms: ByHalf,
        to: Layout,
        wide: Option<&[Reg]>,
        narrow: &[Pieces],
        imm: i64,
    ) -> Pieces {
        each(to.count, |index| {
            let first = wide.map(|pieces| pieces[index]);
            let sources: SmallVec<[Reg; 3]> =
                first.into_iter().chain(narrow.iter().map(|pieces| pieces[index / 2])).collect();
            self.inst_imm(forms[index % 2], Width::holding(to.lane_bytes / 2), &sources, imm)
        })
    }

    /// Whether two operands are signed, if they had better be taken in lanes of half their width.
    fn narrow_pair(&self, args: [Value; 2]) -> Option<bool> {
        let fits = |signed: bool| args.iter().all(|&arg| self.is_narrow(arg, signed));
        let has_extension = args.iter().any(|&arg| matches!(self.op(arg), Op::ZExt | Op::SExt));
        [false, true].into_iter().find(|&signed| has_extension && fits(signed))
    }

    /// The same for factors. Nothing multiplies lanes of 64 bits.
    fn narrow_factors(&self, args: [Value; 2]) -> Option<bool> {
        let fits =
            |&signed: &bool| self.ty(args[0]).bits() == 64 && args.iter().all(|&arg| self.fits_half(arg, signed));
        self.narrow_pair(args).or_else(|| [false, true].into_iter().find(fits))
    }

    fn fused_sum(&mut self, subtracts: bool, layout: Layout, left: Value, right: Value) -> Option<Pieces> {
        if subtracts && self.function.as_constant(left) == Some(0) {
            return Some(self.lanewise(NegLanes, layout, &[right], 0));
        }
        if let Some(signed) = self.narrow_pair([left, right]) {
            let narrow = [left, right].map(|arg| self.low_halves(arg));
            return Some(self.long(LONG_SUM[usize::from(subtracts)][usize::from(signed)], layout, None, &narrow, 0));
        }
        let fused = self.accumulate(subtracts, layout, left, right);
        if subtracts { fused } else { fused.or_else(|| self.accumulate(false, layout, right, left)) }
    }

    /// One instruction for a sum and the operation that gives its addend.
    fn accumulate(&mut self, subtracts: bool, layout: Layout, total: Value, addend: Value) -> Option<Pieces> {
        let op = self.op(addend);
        let args = self.args(addend);
        let way = usize::from(subtracts);
        if matches!(op, Op::ZExt | Op::SExt) && self.is_mask(args[0]) && self.is_private(addend) {
            let totals = self.pieces(total);
            let masks = self.plain_mask(args[0], 8 * layout.lane_bytes);
            return Some(self.zip(
                if subtracts == (op == Op::ZExt) { AddLanes } else { SubLanes },
                layout.lane(),
                &totals,
                &masks,
            ));
        }
        if self.extended_from(addend, op == Op::SExt).is_some() && !self.is_invariant(addend) {
            let (totals, narrow) = (self.pieces(total), self.low_halves(addend));
            return Some(self.long(WIDE_SUM[way][usize::from(op == Op::SExt)], layout, Some(&totals), &[narrow], 0));
        }
        // The rest overwrite the total, so a constant would have to be copied first.
        if !self.is_private(addend) || self.op(total).is_leaf() || self.is_invariant(total) {
            return None;
        }
        match op {
            Op::Mul => {
                let factors = [args[0], args[1]];
                if let Some(signed) = self.narrow_factors(factors) {
                    let (totals, narrow) = (self.pieces(total), factors.map(|arg| self.low_halves(arg)));
                    return Some(self.long(
                        LONG_PRODUCT_SUM[way][usize::from(signed)],
                        layout,
                        Some(&totals),
                        &narrow,
                        0,
                    ));
                }
                let by_lane = if subtracts { None } else { self.by_element(MlaElement, layout, Some(total), factors) };
                by_lane.or_else(|| {
                    (layout.lane_bytes < 8)
                        .then(|| self.lanewise([Mla, Mls][way], layout, &[total, args[0], args[1]], 0))
                })
            }
            Op::LShr | Op::AShr if !subtracts && self.entries[total.index()].uses == 1 => {
                let (source, count) = self.shifted(addend, op)?;
                Some(self.lanewise(if op == Op::LShr { Usra } else { Ssra }, layout, &[total, source], count))
            }
            Op::SumAbsDiff if !subtracts => Some(self.sum_distances(addend, Some(total))),
            _ => None,
        }
    }

    /// A product with one lane of a register, if a factor only repeats that.
    pub(super) fn by_element(
        &mut self,
        op: Opcode,
        layout: Layout,
        total: Option<Value>,
        factors: [Value; 2],
    ) -> Option<Pieces> {
        op.row().has_width(layout.lane()).then_some(())?;
        let (side, (reg, lane)) = (0..2).find_map(|side| Some((side, self.repeated_lane(factors[side])?)))?;
        let totals = total.map(|total| self.pieces(total));
        let others = self.pieces(factors[1 - side]);
        Some(each(layout.count, |index| match &totals {
            Some(totals) => self.inst_imm(op, layout.lane(), &[totals[index], others[index], reg], lane),
            None => self.inst_imm(op, layout.lane(), &[others[index], reg], lane),
        }))
    }

    /// One instruction for a logical operation and a complement, or for joining the two shifts of a rotation.
    fn logic(&mut self, op: Op, layout: Layout, left: Value, right: Value) -> Option<Pieces> {
        if op == Op::Xor && self.function.as_int(right) == Some(-1) {
            return Some(self.lanewise(MvnLanes, layout, &[left], 0));
        }
        if let Some(inverted) = self.complemented(right).filter(|_| op != Op::Xor && !self.is_invariant(right)) {
            return Some(self.lanewise(if op == Op::And { BicLanes } else { OrnLanes }, layout, &[left, inverted], 0));
        }
        let ((_, up), (low, down)) = self.shifted(left, Op::Shl).zip(self.shifted(right, Op::LShr))?;
        (op != Op::And && up + down >= i64::from(8 * layout.lane_bytes))
            .then(|| self.lanewise(Sri, layout, &[left, low], down))
    }

    fn special_product(&mut self, layout: Layout, factors: [Value; 2]) -> Option<Pieces> {
        if let Some(signed) = self.narrow_factors(factors) {
            let narrow = factors.map(|arg| self.low_halves(arg));
            return Some(self.long(LONG_PRODUCT[usize::from(signed)], layout, None, &narrow, 0));
        }
        if layout.lane_bytes < 8 {
            return self.by_element(MulElement, layout, None, factors);
        }
        // The sum of the two crossed products goes above the product of the low halves.
        let crossed = self.variant(factors[1], Form::Crossed, |this| {
            let pieces = this.pieces(factors[1]);
            this.on_each(Rev64, Width::B4, &pieces, 0)
        });
        let first = self.pieces(factors[0]);
        let products = self.zip(MulLanes, Width::B4, &first, &crossed);
        let sums = self.on_each(Uaddlp, Width::B4, &products, 0);
        let raised = self.on_each(Shl, Width::B8, &sums, 32);
        let narrow = factors.map(|arg| self.low_halves(arg));
        Some(self.long([Umlal, Umlal2], layout, Some(&raised), &narrow, 0))
    }

    /// `sqrdmulh` saturates where a rounded product wraps, which is only for the square of the most negative number.
    fn high_product(&mut self, op: Op, layout: Layout, factors: [Value; 2]) -> Option<Pieces> {
        let is_moderate = |&arg: &Value| match self.function.as_int(arg) {
            Some(number) => number != i64::from(i16::MIN),
            None => signed_bits(self.function, arg) < 16,
        };
        if op == Op::MulRounded && factors.iter().any(is_moderate) {
            return None;
        }
        let narrow = factors.map(|arg| self.pieces(arg));
        let products = self.long(
            LONG_PRODUCT[usize::from(op != Op::UMulHigh)],
            layout.resized(2 * layout.lane_bytes),
            None,
            &narrow,
            0,
        );
        Some(match op {
            Op::MulRounded => self.halve([Rshrn, Rshrn2], &products, layout.lane(), 15),
            _ => self.unzip(1, &products, layout.lane()),
        })
    }

    fn shift_lanes(&mut self, op: Op, layout: Layout, value: Value, count: Value) -> Pieces {
        if let Some(count) = self.function.as_int(count) {
            let signed = self.op(value) == Op::SExt;
            if op == Op::Shl && count < i64::from(4 * layout.lane_bytes) && self.extended_from(value, signed).is_some()
            {
                let narrow = self.low_halves(value);
                return self.long(LONG_SHIFT[usize::from(signed)], layout, None, &[narrow], count);
            }
            return self.lanewise(
                if op == Op::Shl {
                    Shl
                } else if op == Op::LShr {
                    Ushr
                } else {
                    Sshr
                },
                layout,
                &[value],
                count,
            );
        }
        let counts = match op {
            Op::Shl => self.pieces(count),
            _ => self.variant(count, Form::Count, |this| this.lanewise(NegLanes, layout, &[count], 0)),
        };
        let pieces = self.pieces(value);
        self.zip(if op == Op::AShr { Sshl } else { Ushl }, layout.lane(), &pieces, &counts)
    }

    fn reverse(&mut self, op: Op, layout: Layout, value: Value) -> Pieces {
        let mut pieces = self.pieces(value);
        if let Some(opcode) = layout.pick([None, Some(Rev16), Some(Rev32), Some(Rev64)]) {
            pieces = self.on_each(opcode, Width::B1, &pieces, 0);
        }
        if op == Op::Bswap { pieces } else { self.on_each(RbitLanes, Width::B1, &pieces, 0) }
    }

    /// A scalar base plus 32-bit or 64-bit indices, scaled by a power of two.
    fn pointers(&mut self, layout: Layout, base: Value, index: Value, scale: u64) -> Pieces {
        let indices = self.pieces(index);
        let shift = scale.ilog2().into();
        let offsets = match self.ty(index).bits() {
            32 => self.long(LONG_SHIFT[1], layout, None, &[indices], shift),
            _ => self.on_each(Shl, Width::B8, &indices, shift),
        };
        let bases = self.within(self.home_for(&[base]), |this| this.splat(base, layout));
        self.zip(AddLanes, Width::B8, &offsets, &bases)
    }
}
