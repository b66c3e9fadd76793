//! Conversions between integers and floats.

use super::{Feature, Site, Term};
use crate::codegen::legalize::convert::{self, pick, rounded_to_odd};
use crate::ir::{FloatPredicate, Op, Type};

pub(super) fn to_float<'w>(site: &Site<'w>) -> Option<Term<'w>> {
    let a = site.args[0];
    let ty = site.ty;
    let bits = a.bits();
    let signed = site.op == Op::SiToFp;
    let from_signed = |term: Term<'w>| term.cast(Op::SiToFp, ty);
    let is_native = site.has(Feature::V4);
    if let Some(resized) = convert::to_float(site) {
        return Some(resized);
    }
    Some(match bits {
        128 => return None,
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
        bits if !matches!(bits, 32 | 64) => return convert::to_integer(site),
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
pub(super) fn packed<'w>(site: &Site<'w>) -> Term<'w> {
    let ty = site.ty;
    let signed = site.op == Op::FpToSiSat;
    let above = 2f64.powi(ty.bits() as i32 - i32::from(signed));
    let (a, convert) = unrounded(site.args[0]);
    let range = a.float_range();
    // What is too low converts to the most negative number, and so does a NaN that passes the minimum.
    let capped = match a.bits() {
        _ if range.high < 2f64.powi(30) => a,
        // As integers, floats compare on more of a core's pipes.
        32 if signed => a.as_bits().binary(Op::SMin, a.ty.float_bits(above)).bitcast(a.ty),
        _ => pick(true, a.constant(above), a),
    };
    let whole = convert(capped);
    if !signed {
        return whole.cast(Op::PackUnsigned, ty);
    }
    if range.has_nan { a.compare_floats(FloatPredicate::Ord, a).select(whole, 0) } else { whole }
        .cast(Op::PackSigned, ty)
}
