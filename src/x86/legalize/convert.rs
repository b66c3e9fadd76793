//! Conversions between integers, pointers and floats.

use super::{Site, Term, float};
use crate::ir::{Flags, FloatPredicate, IntPredicate, Op, Type};
use crate::x86::Feature;

pub(super) fn between_integers<'w>(site: &Site<'w>) -> Option<Term<'w>> {
    let a = site.args[0];
    let bits = site.ty.bits();
    Some(match site.op {
        Op::PtrToInt if bits != 64 => a.as_bits().zext(bits),
        Op::IntToPtr if a.bits() != 64 => a.zext(64).cast(Op::IntToPtr, Type::PTR),
        Op::Trunc if bits == 1 && a.ty.is_vector() => (a & 1).compare(IntPredicate::Ne, 0),
        Op::PackSigned | Op::PackUnsigned if !a.ty.is_vector() || a.bits() == 64 || bits == 1 => site.definition(),
        _ => return None,
    })
}

pub(super) fn to_float<'w>(site: &Site<'w>) -> Option<Term<'w>> {
    let a = site.args[0];
    let ty = site.ty;
    let bits = a.bits();
    let signed = site.op == Op::SiToFp;
    let from_signed = |term: Term<'w>| term.cast(Op::SiToFp, ty);
    let is_native = site.has(Feature::V4);
    Some(match bits {
        65..128 => a.resize(signed, 128).cast(site.op, ty),
        128 => return None,
        ..32 => from_signed(a.resize(signed, 32)),
        33..=63 => from_signed(a.resize(signed, 64)),
        _ if !signed && (site.flags.contains(Flags::NNEG) || a.unsigned_bits() < bits) => from_signed(a),
        _ if is_native || signed && (bits == 32 || !ty.is_vector()) => return None,
        32 if !ty.is_vector() => from_signed(a.zext(64)),
        32 if ty.bits() == 64 => {
            let lowered = from_signed(a ^ a.ty.sign_bit());
            lowered.binary(Op::FAdd, lowered.constant(2f64.powi(31)))
        }
        32 => {
            let high = from_signed(a >> 16);
            site.writer.emit(Op::FMulAdd, ty, &[high, high.constant(65536.0), from_signed(a & 0xffff)])
        }
        _ if !ty.is_vector() => {
            // Halving keeps the lowest bit, which decides the rounding.
            let is_large = a.is_negative();
            let converted = from_signed(is_large.select(a >> 1 | a & 1, a));
            is_large.select(converted.binary(Op::FAdd, converted), converted)
        }
        _ if a.signed_bits() <= 32 && signed => from_signed(a.trunc(32)),
        _ if ty.bits() == 32 => site.lane_by_lane(),
        _ => by_halves(signed, a),
    })
}

/// Puts each half of a 64-bit integer in the fraction of a double, so that only their sum rounds.
fn by_halves(signed: bool, a: Term<'_>) -> Term<'_> {
    let in_fraction = |half, exponent| {
        let power = Type::F64.float_bits(2f64.powi(exponent));
        Term::cast(Term::binary(half, Op::Or, power), Op::Bitcast, Type::F64)
    };
    let (unsigned, bias) = if signed { (a ^ a.ty.sign_bit(), 2f64.powi(63)) } else { (a, 0.0) };
    let low = in_fraction(a & 0xffff_ffff, 52);
    let high = in_fraction(unsigned >> 32, 84);
    high.binary(Op::FSub, high.constant(2f64.powi(84) + bias + 2f64.powi(52))).binary(Op::FAdd, low)
}

pub(super) fn to_integer<'w>(site: &Site<'w>) -> Option<Term<'w>> {
    let a = site.args[0];
    let ty = site.ty;
    let bits = ty.bits();
    let signed = site.op == Op::FpToSi;
    let to_signed = |term: Term<'w>, bits| term.cast(Op::FpToSi, Type::int(bits));
    Some(match bits {
        65..128 => a.cast(site.op, Type::I128).trunc(bits),
        128 => return None,
        ..32 => to_signed(a, 32).trunc(bits),
        33..=63 => to_signed(a, 64).trunc(bits),
        _ if site.has(Feature::V4) || signed && (bits == 32 || !ty.is_vector()) => return None,
        32 if !ty.is_vector() => to_signed(a, 64).trunc(32),
        64 if ty.is_vector() => site.lane_by_lane(),
        // Beside 2^52, a whole number fills the low bits of the fraction.
        32 if a.bits() == 64 => a.unary(Op::FTrunc).binary(Op::FAdd, a.constant(2f64.powi(52))).as_bits().trunc(32),
        _ => {
            // What is too large for the signed conversion gives the sign bit alone.
            let small = to_signed(a, bits);
            small | to_signed(a.binary(Op::FSub, a.constant(2f64.powi(bits as i32 - 1))), bits) & small.sign()
        }
    })
}

pub(super) fn saturating<'w>(site: &Site<'w>) -> Term<'w> {
    let a = site.args[0];
    let ty = site.ty;
    let signed = site.op == Op::FpToSiSat;
    let magnitude = ty.bits() - u32::from(signed);
    let above = 2f64.powi(magnitude as i32);
    let lowest = a.constant(if signed { -above } else { 0.0 });
    let convert = |term: Term<'w>| term.cast(if signed { Op::FpToSi } else { Op::FpToUi }, ty);
    if ty.is_vector() && matches!(ty.bits(), 8 | 16) {
        // What is too low converts to the most negative number, and so does a NaN that passes the minimum.
        if !signed {
            return float::pick(true, a.constant(above), a).cast(Op::FpToSi, Type::I32).cast(Op::PackUnsigned, ty);
        }
        // As integers, floats compare on more of a core's pipes.
        let capped = if a.bits() == 32 {
            a.as_bits().binary(Op::SMin, a.ty.float_bits(above)).bitcast(a.ty)
        } else {
            float::pick(true, a.constant(above), a)
        };
        let whole = capped.cast(Op::FpToSi, Type::I32);
        return a.compare_floats(FloatPredicate::Ord, a).select(whole, 0).cast(Op::PackSigned, ty);
    }
    let raised = float::pick(false, a, lowest);
    let precision = if a.bits() == 32 { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS };
    let clamped = if magnitude <= precision {
        convert(float::pick(true, raised, a.constant(above - 1.0)))
    } else {
        let converted = convert(raised);
        a.compare_floats(FloatPredicate::Ult, a.constant(above)).select(converted, ty.ones() >> u32::from(signed))
    };
    if signed { a.compare_floats(FloatPredicate::Ord, a).select(clamped, 0) } else { clamped }
}
