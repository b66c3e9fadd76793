//! Exponentials, `expm1` and `tanh`: `b^x = 2^n b^r`, where `n` is an integer and a polynomial gives `b^r`.

use std::f64::consts::{LN_2, LN_10, LOG2_10, LOG2_E};

use smallvec::SmallVec;

use super::constants::{EXP, EXP_MINUS_ONE, LN_2_PIECES, LOG10_2_PIECES};
use super::term::Term;
use crate::ir::FloatPredicate::{Ogt, Olt, Ugt};
use crate::ir::{Flags, Op};

pub(super) fn exp(x: Term<'_>) -> Term<'_> {
    exponential(x, 1.0, LOG2_E, x.pick(&LN_2_PIECES))
}

pub(super) fn exp10(x: Term<'_>) -> Term<'_> {
    exponential(x, LN_10, LOG2_10, x.pick(&LOG10_2_PIECES))
}

pub(super) fn exp2(x: Term<'_>) -> Term<'_> {
    scaled_exp2(x).value(x)
}

pub(super) fn scaled_exp2(x: Term<'_>) -> Scaled<'_> {
    let rounded = x + x.rounder();
    let r = x - (rounded - x.rounder());
    Scaled::new(r.polynomial(&stretched(&[1.0], x.pick(&EXP), LN_2)), rounded, 1.0)
}

/// `exp x - 1 = 2 (s (exp r - 1) + s - ½)`, where `s = 2^(n - 1)` is finite even if `2^n` is not.
pub(super) fn expm1(x: Term<'_>) -> Term<'_> {
    // Beyond these the result is -1 or infinite.
    let [least, most] = if x.is_single() { [-18.0, 89.0] } else { [-38.0, 710.0] };
    let clamped = x.except(x.compare_floats(Olt, least), least);
    let clamped = clamped.except(clamped.compare_floats(Ogt, most), most);
    let rounder = x.rounder() + (x.exponent_bias() - 1) as f64;
    let rounded = clamped.mul_add(LOG2_E, rounder);
    let r = clamped.minus_multiple(rounded - rounder, x.pick(&LN_2_PIECES));
    let small = (r * r).mul_add(r.polynomial(x.pick(&EXP_MINUS_ONE)), r);
    let scale = (rounded.encoding() << x.fraction_bits()).as_float();
    let half = small.mul_add(scale, scale - 0.5);
    (half + half).binary(Op::CopySign, x)
}

/// `b^x`, given `ln b`, `log2 b`, and the pieces of the step in `x` that doubles the result.
fn exponential<'w>(x: Term<'w>, ln_base: f64, log2_base: f64, step: &[f64]) -> Term<'w> {
    let rounded = x.mul_add(log2_base, x.rounder());
    let r = x.minus_multiple(rounded - x.rounder(), step);
    Scaled::new(r.polynomial(&stretched(&[1.0], x.pick(&EXP), ln_base)), rounded, step[0]).value(x)
}

/// `tanh |x| = h / (h + 1)`, where `h = (exp(2|x|) - 1) / 2`.
pub(super) fn tanh(x: Term<'_>) -> Term<'_> {
    // From here on the result rounds to 1.
    let limit = if x.is_single() { 10.0 } else { 20.0 };
    let magnitude = x.abs();
    let magnitude = magnitude.except(magnitude.compare_floats(Ogt, limit), limit);
    let rounder = x.rounder() + x.exponent_bias() as f64;
    let rounded = magnitude.mul_add(2.0 * LOG2_E, rounder);
    // One piece is enough: as its error grows, the curve flattens.
    let r = magnitude.minus_multiple(rounded - rounder, &[LN_2 / 2.0]);
    let coefficients = stretched(&[0.0], x.pick(&EXP_MINUS_ONE), 2.0);
    let small = (r * r).mul_add(r.polynomial(&coefficients[1..]), r);
    let scale = (rounded.encoding() << x.fraction_bits()).as_float();
    let h = small.mul_add(scale, scale.mul_add(0.5, -0.5));
    (h / (h + 1.0)).binary(Op::CopySign, x)
}

/// The coefficients of `P(factor r)`, where those of `P` are `low` and then `high`.
pub(super) fn stretched(low: &[f64], high: &[f64], factor: f64) -> SmallVec<[f64; 12]> {
    let powers = std::iter::successors(Some(1.0), |power| Some(power * factor));
    low.iter().chain(high).zip(powers).map(|(coefficient, power)| coefficient * power).collect()
}

/// A number near 1 times `2^n`.
#[derive(Clone, Copy)]
pub(super) struct Scaled<'w> {
    near_one: Term<'w>,
    /// Has `n` in its low bits.
    count: Term<'w>,
    /// `n` in the place of a float's exponent.
    exponent: Term<'w>,
    /// How much the argument grows when `n` grows by one.
    step: f64,
}

impl<'w> Scaled<'w> {
    /// `rounded` is `n` plus [`Term::rounder`].
    pub fn new(near_one: Term<'w>, rounded: Term<'w>, step: f64) -> Scaled<'w> {
        let count = rounded.encoding();
        Scaled { near_one, count, exponent: count << count.fraction_bits(), step }
    }

    fn value(self, argument: Term<'w>) -> Term<'w> {
        let [value] = self.is_extreme(argument).rarely([self.usual()], || [self.extreme(argument)]);
        value
    }

    /// Whether the value may be other than a normal number.
    pub fn is_extreme(self, argument: Term<'w>) -> Term<'w> {
        argument.abs().compare_floats(Ugt, (argument.exponent_bias() - 2) as f64 * self.step)
    }

    /// The value, unless it [is extreme](Self::is_extreme).
    pub fn usual(self) -> Term<'w> {
        (self.near_one.encoding() + self.exponent).as_float()
    }

    /// The value in any case. Two multiplications let it overflow, or become subnormal with one rounding.
    pub fn extreme(self, argument: Term<'w>) -> Term<'w> {
        let one = argument.bits_of(1.0);
        let half = (self.count >> 1) << argument.fraction_bits();
        let value = self.near_one * (half + one).as_float() * (self.exponent - half + one).as_float();
        // Beyond this the value is zero or infinite, and `n` may be junk.
        let limit = 1.5 * argument.exponent_bias() as f64 * self.step;
        let value = value.except(argument.compare_floats(Olt, -limit), 0.0);
        if argument.lacks(Flags::NINF) {
            value.except(argument.compare_floats(Ogt, limit), f64::INFINITY)
        } else {
            value
        }
    }
}
