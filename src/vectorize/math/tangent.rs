//! `tan`, `atan` and `atan2`. Each is a polynomial within an eighth of the circle, and reflections give the rest.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, PI};

use smallvec::SmallVec;

use super::constants::{ARCTANGENT, TANGENT};
use super::sine::{Phase, pi_pieces, reduce_huge};
use super::term::Term;
use crate::ir::FloatPredicate::{Oeq, Ogt};
use crate::ir::{Flags, Op};

/// With `r = x - nπ/2`, it is `tan r` for an even `n` and `-1 / tan r` for an odd one.
pub(super) fn tan(x: Term<'_>) -> Term<'_> {
    let (pieces, limit) = pi_pieces(x);
    let halves: SmallVec<[f64; 4]> = pieces.iter().map(|piece| piece / 2.0).collect();
    let rounded = x.mul_add(FRAC_2_PI, x.rounder());
    let near = [x.minus_multiple(rounded - x.rounder(), &halves), rounded.encoding() << (x.bits() - 1)];
    let is_huge = x.abs().compare_floats(Ogt, limit / 2.0);
    let [r, parity] = is_huge.rarely(near, || {
        let far = reduce_far(x);
        [0, 1].map(|at| near[at].except(is_huge, far[at]))
    });
    let square = r * r;
    let even = (r * square).mul_add(square.polynomial(x.pick(&TANGENT)), r);
    even.except(parity.is_negative(), x.constant(-1.0) / even)
}

/// Of the two angles whose sines are `sin x` and `cos x`, the smaller lies within an eighth of the circle.
/// Gives `r`, and a number that is negative if `n` is odd.
fn reduce_far(x: Term<'_>) -> [Term<'_>; 2] {
    let [of_sine, of_cosine] = [Phase::Sine, Phase::Cosine].map(|phase| reduce_huge(x, phase));
    let is_odd = of_sine.abs().compare_floats(Ogt, of_cosine.abs());
    let size = is_odd.select(of_cosine, of_sine).abs();
    let parity = is_odd.sext(x.bits());
    let sign = of_sine.encoding() ^ of_cosine.encoding() ^ parity;
    [size.binary(Op::CopySign, sign.as_float()), parity]
}

pub(super) fn atan(x: Term<'_>) -> Term<'_> {
    let size = x.abs();
    let is_steep = size.compare_floats(Ogt, 1.0);
    first_quadrant(size.except(is_steep, x.constant(1.0) / size), is_steep).binary(Op::CopySign, x)
}

pub(super) fn atan2<'w>(y: Term<'w>, x: Term<'w>) -> Term<'w> {
    let [rise, run] = [y, x].map(Term::abs);
    let is_steep = rise.compare_floats(Ogt, run);
    let [shorter, longer] = [is_steep.select(run, rise), is_steep.select(rise, run)];
    // Two zeros have the slope 0, and two infinities the slope 1.
    let mut slope = shorter / longer.except(longer.compare_floats(Oeq, 0.0), 1.0);
    if x.lacks(Flags::NINF) {
        slope = slope.except(rise.compare_floats(Oeq, f64::INFINITY) & rise.compare_floats(Oeq, run), 1.0);
    }
    let angle = first_quadrant(slope, is_steep);
    angle.except(x.encoding().is_negative(), x.constant(PI) - angle).binary(Op::CopySign, y)
}

/// The angle of a slope up to 1, or of its reciprocal.
fn first_quadrant<'w>(slope: Term<'w>, is_steep: Term<'w>) -> Term<'w> {
    let square = slope * slope;
    let angle = (slope * square).mul_add(square.polynomial(slope.pick(&ARCTANGENT)), slope);
    angle.except(is_steep, slope.constant(FRAC_PI_2) - angle)
}
