//! Float arithmetic and conversions, on scalars and vectors.

use super::layout::general_width;
use super::{Pieces, Selector, each, one};
use crate::ir::{Op, Value};
use crate::isa::aarch64::mir::{Inst, Width};
use crate::isa::aarch64::table::Opcode::*;

impl Selector<'_> {
    pub(super) fn float(&mut self, value: Value) -> Pieces {
        let op = self.op(value);
        let ty = self.ty(value);
        let mut args = self.args(value);
        let layout = self.layout(ty);
        if let Some((operands, negated)) = self.contraction(value) {
            return self.fused(operands, negated);
        }
        let forms = match op {
            Op::FAdd => [Fadd, FaddLanes],
            Op::FSub => [Fsub, FsubLanes],
            Op::FMul if ty.is_vector() => {
                let by_lane = self.by_element(FmulElement, layout, None, [args[0], args[1]]);
                return by_lane.unwrap_or_else(|| self.lanewise(FmulLanes, layout, args, 0));
            }
            Op::FMul => [Fmul; 2],
            Op::FDiv => [Fdiv, FdivLanes],
            Op::Sqrt => [Fsqrt, FsqrtLanes],
            Op::FNeg => [Fneg, FnegLanes],
            Op::FAbs if self.absorb::<2>(args[0], Op::FSub).is_some() && self.contraction(args[0]).is_none() => {
                args = self.args(args[0]);
                [Fabd, FabdLanes]
            }
            Op::FAbs => [Fabs, FabsLanes],
            Op::MinNum => [Fminnm, FminnmLanes],
            Op::MaxNum => [Fmaxnm, FmaxnmLanes],
            Op::Minimum => [Fmin, FminLanes],
            Op::Maximum => [Fmax, FmaxLanes],
            Op::RoundEven => [Frintn, FrintnLanes],
            Op::Round => [Frinta, FrintaLanes],
            Op::Floor => [Frintm, FrintmLanes],
            Op::Ceil => [Frintp, FrintpLanes],
            Op::FTrunc => [Frintz, FrintzLanes],
            Op::Fma | Op::FMulAdd => return self.fused([args[0], args[1], args[2]], [false; 2]),
            Op::CopySign => {
                let sign = self.uniform(layout, ty.sign_bit() as u64);
                let [sizes, signs] = [args[0], args[1]].map(|arg| self.pieces(arg));
                return each(layout.count, |index| self.inst(Bsl, Width::B1, &[sign, signs[index], sizes[index]]));
            }
            Op::Select => {
                let sources = [self.reg(args[1]), self.reg(args[2])];
                let condition = self.test(args[0]);
                return one(self.emit(Inst::new(Fcsel, layout.lane(), &sources).condition(condition)));
            }
            _ => unreachable!("legalizing leaves no float `{}`", op.name()),
        };
        self.lanewise(forms[usize::from(ty.is_vector())], layout, args, 0)
    }

    /// `a * b + c`, where `negated` says so of the product and of the addend.
    fn fused(&mut self, mut operands: [Value; 3], mut negated: [bool; 2]) -> Pieces {
        let ty = self.ty(operands[0]);
        let layout = self.layout(ty);
        for (index, operand) in operands.iter_mut().enumerate().take(if ty.is_vector() { 2 } else { 3 }) {
            if let Some([inner]) = self.function.made_by(*operand, Op::FNeg).filter(|_| self.is_in_reach(*operand)) {
                *operand = inner;
                negated[index / 2] ^= true;
            }
        }
        let [a, b, c] = operands;
        let [product, addend] = negated.map(usize::from);
        if !ty.is_vector() {
            return self.lanewise([[Fmadd, Fnmsub], [Fmsub, Fnmadd]][product][addend], layout, &operands, 0);
        }
        if addend == 0
            && let Some(by_lane) = self.by_element([FmlaElement, FmlsElement][product], layout, Some(c), [a, b])
        {
            return by_lane;
        }
        let [a, b, mut c] = operands.map(|operand| self.pieces(operand));
        if addend == 1 {
            c = self.within(self.home_for(&operands[2..]), |this| this.on_each(FnegLanes, layout.lane(), &c, 0));
        }
        each(layout.count, |index| self.inst([Fmla, Fmls][product], layout.lane(), &[c[index], a[index], b[index]]))
    }

    pub(super) fn convert(&mut self, value: Value) -> Pieces {
        let op = self.op(value);
        let source = self.arg(value, 0);
        let [from, to] = [source, value].map(|it| self.ty(it));
        let signed = usize::from(matches!(op, Op::SiToFp | Op::FpToSi | Op::FpToSiSat));
        if !to.is_vector() {
            let (opcode, width) = match op {
                Op::FpExt => (FcvtUp, Width::B8),
                Op::FpTrunc => (FcvtDown, Width::B4),
                Op::SiToFp | Op::UiToFp => (
                    [[UcvtfSingle, UcvtfDouble], [ScvtfSingle, ScvtfDouble]][signed][to.bits() as usize / 64],
                    general_width(from.bits()),
                ),
                _ => (
                    [[FcvtzuSingle, FcvtzuDouble], [FcvtzsSingle, FcvtzsDouble]][signed][from.bits() as usize / 64],
                    general_width(to.bits()),
                ),
            };
            return one(self.on_scalars(opcode, width, &[source]));
        }
        let layout = self.layout(to);
        let pieces = self.pieces(source);
        let opcode = match (op, self.op(source)) {
            (Op::FpExt, _) => return self.long([Fcvtl, Fcvtl2], layout, None, &[pieces], 0),
            (Op::FpTrunc, _) => return self.halve([Fcvtn, Fcvtn2], &pieces, Width::B4, 0),
            (Op::SiToFp | Op::UiToFp, _) => [Ucvtf, Scvtf][signed],
            (_, rounding @ (Op::RoundEven | Op::Round | Op::Floor | Op::Ceil))
                if signed == 1 && self.is_in_reach(source) =>
            {
                let opcode = match rounding {
                    Op::RoundEven => Fcvtns,
                    Op::Round => Fcvtas,
                    Op::Floor => Fcvtms,
                    _ => Fcvtps,
                };
                return self.lanewise(opcode, layout, self.args(source), 0);
            }
            _ => [Fcvtzu, Fcvtzs][signed],
        };
        self.on_each(opcode, layout.lane(), &pieces, 0)
    }
}
