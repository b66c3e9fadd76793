//! `pow(x, y) = exp(y ln x)`.
//!
//! The exponential magnifies an error in the logarithm up to 700 times, so the logarithm is kept as
//! the sum of two floats. It is scaled by 1.5, which makes the first two terms of its series exact:
//! `1.5 ln m = 3s + s³ + ...`, where `s = (m - 1) / (m + 1)`.

use std::f64::consts::LOG2_E;

use super::constants::{ATANH_TAIL, EXP_MINUS_ONE, POWER_STEP_PIECES};
use super::exp::{Scaled, stretched};
use super::log::{is_irregular, split_magnitude, split_regular};
use super::term::Term;
use crate::ir::FloatPredicate::{Oeq, Ogt, Olt, Une};
use crate::ir::{Flags, Op};

pub(super) fn pow<'w>(x: Term<'w>, y: Term<'w>) -> Term<'w> {
    let is_irregular = is_irregular(x);
    let [exponent, m] = is_irregular.rarely(split_regular(x), || split_magnitude(x.abs()));
    let [high, low] = scaled_logarithm(exponent, m);

    let step = x.pick(&POWER_STEP_PIECES);
    let low_product = y * low;
    let product = y.mul_add(high, low_product);
    let rounded = product.mul_add(LOG2_E / 1.5, x.rounder());
    let count = rounded - x.rounder();
    let r = cancel(y, high, count * -step[0]) + count.mul_add(-step[1], low_product);
    let near_one = r.polynomial(&stretched(&[1.0, 1.0], x.pick(&EXP_MINUS_ONE), 1.0 / 1.5));

    let scaled = Scaled::new(near_one, rounded, step[0]);
    // Where an operand is zero or infinite, `low` and `product` are NaN, but `high` is right.
    let [result] = (is_irregular | scaled.is_extreme(product))
        .rarely([scaled.usual()], || [special_cases(x, y, scaled.extreme(y * high))]);
    result
}

/// `1.5 ln(2^exponent m)` as a sum of two floats. The first is fit to be a factor of [`cancel`].
fn scaled_logarithm<'w>(exponent: Term<'w>, m: Term<'w>) -> [Term<'w>; 2] {
    let f = m - 1.0;
    let s = f / (m + 1.0);
    let s_high = upper_half(s);
    // The remainder `f - s_high (2 + f)`, divided by `2 + f = 2 / (1 - s)`.
    let s_low = cancel(f, s_high, s_high + s_high - f) * s.mul_add(0.5, -0.5);

    let step = m.pick(&POWER_STEP_PIECES);
    let whole = exponent * step[0];
    let linear = s_high * 3.0;
    let high_square = s_high * s_high;
    let high = high_square.mul_add(s_high, whole + linear);
    let high = if m.fuses() { high } else { upper_half(high) };
    let lost = cancel(high_square, s_high, whole - high + linear);

    let square = s * s;
    let tail = (square * square * s).mul_add(square.polynomial(m.pick(&ATANH_TAIL)), exponent.mul_add(step[1], lost));
    [high, s_low.mul_add(linear.mul_add(s, 3.0), tail)]
}

/// `a * b + c`, where the sum nearly cancels, without the error of rounding the product.
/// Unless the machine fuses, `b` must be an [`upper_half`].
fn cancel<'w>(a: Term<'w>, b: Term<'w>, c: Term<'w>) -> Term<'w> {
    if a.fuses() {
        return a.mul_add(b, c);
    }
    let a_high = upper_half(a);
    (a - a_high).mul_add(b, a_high.mul_add(b, c))
}

/// The leading half of the digits. Its product with either half of another float is exact.
fn upper_half(x: Term<'_>) -> Term<'_> {
    (x.encoding() & (u128::MAX << (x.fraction_bits() / 2 + 1))).as_float()
}

/// Makes `pow(x, y)` out of `exp(y ln |x|)`.
fn special_cases<'w>(x: Term<'w>, y: Term<'w>, magnitude: Term<'w>) -> Term<'w> {
    let magnitude = magnitude.except(x.abs().compare_floats(Oeq, 1.0) | y.compare_floats(Oeq, 0.0), 1.0);
    let is_whole = y.unary(Op::FTrunc).compare_floats(Oeq, y);
    let half = y * 0.5;
    let is_odd = is_whole & half.unary(Op::FTrunc).compare_floats(Une, half);
    let result = magnitude.except(is_odd, magnitude.binary(Op::CopySign, x));
    if !x.lacks(Flags::NNAN) {
        return result;
    }
    result.except(x.compare_floats(Olt, 0.0) & x.compare_floats(Ogt, f64::NEG_INFINITY) & !is_whole, f64::NAN)
}
