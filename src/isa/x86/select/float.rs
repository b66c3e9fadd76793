//! Float arithmetic and conversions, on scalars and vectors.

use super::layout::general_width;
use super::{Pieces, Selector, one};
use crate::ir::{Flags, FloatPredicate, Op, Type, Value};
use crate::isa::x86::Feature;
use crate::isa::x86::mir::{Inst, Reg, Width};
use crate::isa::x86::table::Opcode::{self, *};

/// The opcodes for packed singles, packed doubles, a single and a double.
type Family = [Opcode; 4];

/// By whether the product is negated, then by whether the addend is.
const FUSED: [[Family; 2]; 2] = [
    [[Fmaddps, Fmaddpd, Fmaddss, Fmaddsd], [Fmsubps, Fmsubpd, Fmsubss, Fmsubsd]],
    [[Fnmaddps, Fnmaddpd, Fnmaddss, Fnmaddsd], [Fnmsubps, Fnmsubpd, Fnmsubss, Fnmsubsd]],
];
const ROUND: Family = [Roundps, Roundpd, Roundss, Roundsd];
/// Added to a rounding mode, it keeps the inexact flag from being raised.
const QUIET: i64 = 8;
/// The truth table that takes the second source where the third is set, else the first.
pub(super) const BIT_SELECT: i64 = 0xD8;

fn member(family: Family, ty: Type) -> Opcode {
    family[2 * usize::from(!ty.is_vector()) + usize::from(ty.bits() == 64)]
}

impl Selector<'_> {
    pub(super) fn float(&mut self, value: Value) -> Pieces {
        let op = self.op(value);
        let ty = self.ty(value);
        let args = self.args(value);
        if let Some((operands, negated)) = self.contraction(value) {
            return self.fused(operands, negated);
        }
        let (family, imm) = match op {
            Op::FAdd => ([Addps, Addpd, Addss, Addsd], 0),
            Op::FSub => ([Subps, Subpd, Subss, Subsd], 0),
            Op::FMul => ([Mulps, Mulpd, Mulss, Mulsd], 0),
            Op::FDiv => ([Divps, Divpd, Divss, Divsd], 0),
            Op::Sqrt => ([Sqrtps, Sqrtpd, Sqrtss, Sqrtsd], 0),
            Op::RoughReciprocal => ([if self.has_masks() { Rcp14ps } else { Rcpps }; 4], 0),
            Op::RoughReciprocalRoot => ([if self.has_masks() { Rsqrt14ps } else { Rsqrtps }; 4], 0),
            Op::RoundEven => (ROUND, QUIET),
            Op::Floor => (ROUND, QUIET + 1),
            Op::Ceil => (ROUND, QUIET + 2),
            Op::FTrunc => (ROUND, QUIET + 3),
            Op::Fma | Op::FMulAdd => return self.fused([args[0], args[1], args[2]], [false; 2]),
            Op::FNeg => return self.with_bits([Xorps, Xorpd], args[0], ty.sign_bit()),
            Op::FAbs => return self.with_bits([Andps, Andpd], args[0], ty.sign_bit() - 1),
            Op::CopySign => return self.copy_sign(args[0], args[1]),
            Op::Select => return self.extreme(value).unwrap_or_else(|| one(self.choose_float(value))),
            _ => unreachable!("legalizing leaves no float `{}`", op.name()),
        };
        // A unary operation on a scalar waits for its own operand rather than for some other register.
        let args = if args.len() == 1 && !ty.is_vector() { &[args[0]; 2] } else { args };
        self.lanewise(member(family, ty), self.layout(ty), args, imm)
    }

    fn fused(&mut self, mut args: [Value; 3], mut negated: [bool; 2]) -> Pieces {
        for (index, arg) in args.iter_mut().enumerate() {
            if let Some([inner]) = self.function.made_by(*arg, Op::FNeg)
                && self.is_in_reach(*arg)
            {
                negated[index / 2] ^= true;
                *arg = inner;
            }
        }
        let ty = self.ty(args[0]);
        let family = FUSED[usize::from(negated[0])][usize::from(negated[1])];
        self.lanewise(member(family, ty), self.layout(ty), &args, 0)
    }

    fn with_bits(&mut self, opcodes: [Opcode; 2], value: Value, bits: u128) -> Pieces {
        let layout = self.layout(self.ty(value));
        let op = opcodes[usize::from(layout.lane_bytes == 8)];
        let constant = self.uniform(layout, bits as u64);
        self.pieces(value).into_iter().map(|piece| self.inst(op, layout.width, &[piece, constant])).collect()
    }

    fn copy_sign(&mut self, magnitude: Value, sign: Value) -> Pieces {
        let ty = self.ty(sign);
        let layout = self.layout(ty);
        if self.has_masks() {
            let op = if ty.bits() == 32 { Pternlogd } else { Pternlogq };
            let bit = self.uniform(layout, ty.sign_bit() as u64);
            let pairs = self.pieces(magnitude).into_iter().zip(self.pieces(sign));
            return pairs
                .map(|(magnitude, sign)| self.inst_imm(op, layout.width, &[magnitude, sign, bit], BIT_SELECT))
                .collect();
        }
        let magnitudes = match self.function.as_constant(magnitude) {
            Some(bits) if bits < ty.sign_bit() => Pieces::from_elem(self.uniform(layout, bits as u64), layout.count),
            _ => self.with_bits([Andps, Andpd], magnitude, ty.sign_bit() - 1),
        };
        let signs = self.with_bits([Andps, Andpd], sign, ty.sign_bit());
        self.zip(Orps, layout.width, &signs, &magnitudes)
    }

    /// A select between the two floats that its condition compares, as a minimum or a maximum.
    pub(super) fn extreme(&mut self, select: Value) -> Option<Pieces> {
        use FloatPredicate::*;
        let &[condition, then, otherwise] = self.args(select) else { return None };
        let predicate = match (self.op(condition), self.args(condition)) {
            (Op::FCmp(predicate), compared) if compared == [then, otherwise] => predicate,
            (Op::FCmp(predicate), compared) if compared == [otherwise, then] => predicate.swapped(),
            _ => return None,
        };
        let ignores_ties = self.function[select].flags.contains(Flags::NSZ);
        let (is_minimum, args) = match predicate {
            Olt | Ogt => (predicate == Olt, [then, otherwise]),
            Ule | Uge => (predicate == Ule, [otherwise, then]),
            Ole | Oge if ignores_ties => (predicate == Ole, [then, otherwise]),
            Ult | Ugt if ignores_ties => (predicate == Ult, [otherwise, then]),
            _ => return None,
        };
        let family = if is_minimum { [Minps, Minpd, Minss, Minsd] } else { [Maxps, Maxpd, Maxss, Maxsd] };
        let ty = self.ty(select);
        Some(self.lanewise(member(family, ty), self.layout(ty), &args, 0))
    }

    fn choose_float(&mut self, select: Value) -> Reg {
        let ty = self.ty(select);
        let condition = self.arg(select, 0);
        let mut arms = [2, 1].map(|index| self.reg(self.arg(select, index)));
        let selector = match (self.op(condition), self.args(condition)) {
            (Op::FCmp(predicate), &[left, right]) if self.ty(left) == ty && self.is_in_reach(condition) => {
                let mask = self.compare_float_lanes(predicate, left, right);
                arms.rotate_left(mask.inverted.into());
                mask.pieces[0]
            }
            _ => {
                let bit = self.reg(condition);
                let width = general_width(ty.bits());
                let sign = self.inst_imm(ShlImm, width, &[bit], i64::from(ty.bits()) - 1);
                self.inst(MovdIn, width, &[sign])
            }
        };
        self.inst(if ty.bits() == 32 { Blendvps } else { Blendvpd }, Width::B16, &[arms[0], arms[1], selector])
    }

    /// Converts to or from floats.
    pub(super) fn convert(&mut self, value: Value) -> Pieces {
        let op = self.op(value);
        let source = self.arg(value, 0);
        let from = self.ty(source);
        let to = self.ty(value);
        if !to.is_vector() {
            return one(self.convert_scalar(op, source, to));
        }
        // By the widths of the source and the result: 32 to 32, 32 to 64, 64 to 32, 64 to 64.
        let opcodes = match op {
            Op::SiToFp => [Cvtdq2ps, Cvtdq2pd, Cvtqq2ps, Cvtqq2pd],
            Op::UiToFp => [Cvtudq2ps, Cvtudq2pd, Cvtuqq2ps, Cvtuqq2pd],
            Op::FpToSi => [Cvttps2dq, Cvttps2qq, Cvttpd2dq, Cvttpd2qq],
            Op::FpToUi => [Cvttps2udq, Cvttps2uqq, Cvttpd2udq, Cvttpd2uqq],
            _ => [Cvtps2pd, Cvtps2pd, Cvtpd2ps, Cvtpd2ps],
        };
        let opcode = opcodes[2 * usize::from(from.bits() == 64) + usize::from(to.bits() == 64)];
        let (opcode, source) = match (opcode, self.absorb(source, Op::RoundEven)) {
            (Cvttps2dq, Some([unrounded])) => (Cvtps2dq, unrounded),
            (Cvttpd2dq, Some([unrounded])) => (Cvtpd2dq, unrounded),
            _ => (opcode, source),
        };
        let narrow = self.layout(to);
        let wide = self.layout(from);
        if from.bits() < to.bits() {
            return self.widen(opcode, source, self.layout(to));
        }
        let converted = self.lanewise(opcode, wide, &[source], 0);
        if from.bits() == to.bits() {
            converted
        } else {
            self.concat(&converted, wide.width.bytes() / 2, narrow, to.is_float())
        }
    }

    fn convert_scalar(&mut self, op: Op, source: Value, to: Type) -> Reg {
        let from = self.ty(source);
        let reg = self.reg(source);
        let is_double = usize::from(if to.is_float() { to.bits() } else { from.bits() } == 64);
        match op {
            Op::FpExt => self.inst(Cvtss2sd, Width::B16, &[reg, reg]),
            Op::FpTrunc => self.inst(Cvtsd2ss, Width::B16, &[reg, reg]),
            Op::FpToSi => self.inst([Cvttss2si, Cvttsd2si][is_double], general_width(to.bits()), &[reg]),
            Op::FpToUi => self.inst([Cvttss2usi, Cvttsd2usi][is_double], general_width(to.bits()), &[reg]),
            _ => {
                // The instruction merges into its first source, so that must wait for nothing.
                let blank =
                    if self.has(Feature::V3) { self.zero(Width::B16) } else { self.fresh_pattern(0, Width::B16) };
                let opcodes = if op == Op::SiToFp { [Cvtsi2ss, Cvtsi2sd] } else { [Cvtusi2ss, Cvtusi2sd] };
                self.emit(Inst::new(opcodes[is_double], general_width(from.bits()), &[blank, reg]))
            }
        }
    }
}
