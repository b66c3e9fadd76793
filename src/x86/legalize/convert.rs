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
        _ if ty.bits() == 32 => by_halves(signed, rounded_to_odd(signed, a)).cast(Op::FpTrunc, ty),
        _ => by_halves(signed, a),
    })
}

/// A number that a double holds exactly, and that rounds to the same single: one bit stands for the low 12 of a large one.
fn rounded_to_odd(signed: bool, a: Term<'_>) -> Term<'_> {
    let is_small = (if signed { (a + (1 << 53)) >> 54 } else { a >> 53 }).compare(IntPredicate::Eq, 0);
    let dropped = is_small.select(a.constant(0), 0x7ff);
    (a | ((a & dropped) + dropped)) & !dropped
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

/// A float without the rounding to nearest that a conversion can do itself, and what converts as the operation asks.
fn unrounded<'w>(a: Term<'w>) -> (Term<'w>, impl Fn(Term<'w>) -> Term<'w>) {
    let rounds = a.made_by() == Op::RoundEven;
    let convert = move |it: Term<'w>| if rounds { it.unary(Op::RoundEven) } else { it }.cast(Op::FpToSi, Type::I32);
    (if rounds { a.arg(0) } else { a }, convert)
}

/// Takes off the nearest multiple of 2^32, which is exact, and converts the rest.
pub(super) fn wrapping<'w>(site: &Site<'w>) -> Term<'w> {
    if !site.ty.is_vector() {
        return site.definition();
    }
    let a = site.args[0];
    // A double that large may have a fraction, which must go before its sign can change.
    let (a, convert) = unrounded(if a.bits() == 64 && a.made_by() != Op::RoundEven { a.unary(Op::FTrunc) } else { a });
    if a.float_range().lies_within(2f64.powi(31)) {
        return convert(a);
    }
    let wraps = (a * 2f64.powi(-32)).unary(Op::RoundEven);
    let rest = site.writer.emit(Op::FMulAdd, a.ty, &[wraps, a.constant(-(2f64.powi(32))), a]);
    let is_in_range = a.unary(Op::FAbs).compare_floats(FloatPredicate::Olt, 2f64.powi(63));
    is_in_range.select(convert(rest), 0) | a.compare_floats(FloatPredicate::Oge, 2f64.powi(63)).sext(32)
}

/// To bytes or words, by way of doublewords and a saturating pack.
fn packed<'w>(signed: bool, a: Term<'w>, ty: Type, above: f64) -> Term<'w> {
    let (a, convert) = unrounded(a);
    let range = a.float_range();
    // What is too low converts to the most negative number, and so does a NaN that passes the minimum.
    let capped = match a.bits() {
        _ if range.high < 2f64.powi(30) => a,
        // As integers, floats compare on more of a core's pipes.
        32 if signed => a.as_bits().binary(Op::SMin, a.ty.float_bits(above)).bitcast(a.ty),
        _ => float::pick(true, a.constant(above), a),
    };
    let whole = convert(capped);
    if !signed {
        return whole.cast(Op::PackUnsigned, ty);
    }
    if range.has_nan { a.compare_floats(FloatPredicate::Ord, a).select(whole, 0) } else { whole }
        .cast(Op::PackSigned, ty)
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
        return packed(signed, a, ty, above);
    }
    let range = a.float_range();
    if range.lies_within(above) && (signed || range.low > -1.0) {
        return convert(a);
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
