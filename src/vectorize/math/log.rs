//! Logarithms: `ln x = e ln 2 + ln m`, where `x = 2^e m` and `m` is between √½ and √2.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E, LOG10_2, LOG10_E};

use smallvec::SmallVec;

use super::constants::ATANH;
use super::term::Term;
use crate::ir::FloatPredicate::{Oeq, Olt, Ueq};
use crate::ir::{Flags, IntPredicate, Op, Type};

pub(super) fn log(x: Term<'_>) -> Term<'_> {
    let [exponent, rest] = exponent_and_rest(x);
    exponent.mul_add(LN_2, rest)
}

pub(super) fn log2(x: Term<'_>) -> Term<'_> {
    let [exponent, rest] = exponent_and_rest(x);
    rest.mul_add(LOG2_E, exponent)
}

pub(super) fn log10(x: Term<'_>) -> Term<'_> {
    let [exponent, rest] = exponent_and_rest(x);
    rest.mul_add(LOG10_E, exponent * LOG10_2)
}

/// The logarithm of the rounded `1 + x`, with what the rounding lost added to `m`.
pub(super) fn log1p(x: Term<'_>) -> Term<'_> {
    let sum = x + 1.0;
    let [exponent, m] = split(sum);
    // That is `2^-e`. Where it would not be a normal number, nothing was lost that counts.
    let scale = (m.encoding() - sum.encoding() + x.bits_of(1.0)).binary(Op::SMax, 0).as_float();
    let lost = (x - (sum - 1.0)) * scale;
    let f = (m - 1.0) + lost.except(is_irregular(sum), 0.0);
    exponent.mul_add(LN_2, log_near_one(f, f.constant(-2.0) - f)).binary(Op::CopySign, x)
}

/// `e` and `ln m`.
fn exponent_and_rest(x: Term<'_>) -> [Term<'_>; 2] {
    let [exponent, m] = split(x);
    [exponent, log_near_one(m - 1.0, m.constant(-1.0) - m)]
}

/// `e` and `m`. Where the logarithm is not finite, `e` is the logarithm.
fn split(x: Term<'_>) -> [Term<'_>; 2] {
    is_irregular(x).rarely(split_regular(x), || {
        let [exponent, m] = split_magnitude(x);
        [if x.lacks(Flags::NNAN) { exponent.except(x.compare_floats(Olt, 0.0), f64::NAN) } else { exponent }, m]
    })
}

/// With `f = m - 1` and `s = f / (m + 1)`, `ln m = 2 atanh s = f - s (f - s² P(s²))`.
/// That form leads with the exact `f`, so that the rounding of `s` matters little.
fn log_near_one<'w>(f: Term<'w>, minus_m_plus_one: Term<'w>) -> Term<'w> {
    let minus_s = f / minus_m_plus_one;
    let square = minus_s * minus_s;
    let negated: SmallVec<[f64; 8]> = f.pick(&ATANH).iter().map(|coefficient| -coefficient).collect();
    minus_s.mul_add(square.mul_add(square.polynomial(&negated), f), f)
}

/// Whether `x` is anything but a positive normal number.
pub(super) fn is_irregular(x: Term<'_>) -> Term<'_> {
    // One more in the exponent makes infinities and NaNs negative as integers, and leaves
    // negative numbers negative or wraps them to below the smallest normal number.
    let smallest = 1_u128 << x.fraction_bits();
    (x.encoding() + smallest).compare(IntPredicate::Slt, 2 * smallest)
}

/// `e` and `m` for a positive normal number. For any other they are junk, but finite.
pub(super) fn split_regular(x: Term<'_>) -> [Term<'_>; 2] {
    let shift = x.fraction_bits();
    let lowest = x.bits_of(FRAC_1_SQRT_2);
    let (moved, exponent);
    if x.is_single() {
        moved = x.encoding() - lowest;
        exponent = moved.ashr(shift).cast(Op::SiToFp, Type::F32);
    } else {
        // Only AVX-512 shifts 64-bit lanes arithmetically or converts them.
        moved = x.encoding() + (x.bits_of(1.0) - lowest);
        exponent = ((moved >> shift) | x.bits_of(x.rounder())).as_float() - (x.rounder() + x.exponent_bias() as f64);
    }
    [exponent, ((moved & ((1 << shift) - 1)) + lowest).as_float()]
}

/// `e` and `m` for any `x` that is not negative. For zero, infinity and NaN, `e` is the logarithm.
pub(super) fn split_magnitude(x: Term<'_>) -> [Term<'_>; 2] {
    let is_subnormal = x.compare_floats(Olt, if x.is_single() { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE });
    let [exponent, m] = split_regular(x.except(is_subnormal, x * (1_u64 << x.fraction_bits()) as f64));
    let mut exponent = exponent.except(is_subnormal, exponent - x.fraction_bits() as f64);
    if x.lacks(Flags::NINF | Flags::NNAN) {
        exponent = exponent.except(x.compare_floats(Ueq, f64::INFINITY), x);
    }
    [exponent.except(x.compare_floats(Oeq, 0.0), f64::NEG_INFINITY), m]
}
