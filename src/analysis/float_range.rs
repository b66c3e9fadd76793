//! The interval of a float, from the conversions, clamps and arithmetic that lead to it. It holds unless the float is poison.

use super::bounds;
use crate::ir::{Flags, Function, Op, Value};

const MAX_DEPTH: u32 = 6;
/// More than the error of one rounding, as a share of the result.
const ROUNDING: f64 = 1e-6;

/// The least and the most that a float can be, unless it is NaN.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FloatRange {
    pub low: f64,
    pub high: f64,
    pub has_nan: bool,
}

impl FloatRange {
    const ANY: FloatRange = FloatRange { low: f64::NEG_INFINITY, high: f64::INFINITY, has_nan: true };

    /// Whether it is a number of a smaller magnitude.
    pub fn lies_within(self, limit: f64) -> bool {
        !self.has_nan && self.low > -limit && self.high < limit
    }

    /// What numbers from `low` to `high` may round to.
    fn rounded(low: f64, high: f64, has_nan: bool) -> FloatRange {
        let slack = |end: f64| end.abs() * ROUNDING + f64::from(f32::MIN_POSITIVE);
        let is_finite = low.abs().max(high.abs()) < f64::from(f32::MAX) / 2.0;
        if is_finite { FloatRange { low: low - slack(low), high: high + slack(high), has_nan } } else { Self::ANY }
    }

    fn union(self, other: FloatRange) -> FloatRange {
        let has_nan = self.has_nan || other.has_nan;
        FloatRange { low: self.low.min(other.low), high: self.high.max(other.high), has_nan }
    }

    fn corners(self, other: FloatRange, op: fn(f64, f64) -> f64) -> FloatRange {
        let ends = [self.low, self.high].map(|a| [op(a, other.low), op(a, other.high)]);
        let ends = ends.as_flattened().iter().copied();
        if ends.clone().any(f64::is_nan) {
            return FloatRange::ANY;
        }
        let low = ends.clone().fold(f64::INFINITY, f64::min);
        FloatRange::rounded(low, ends.fold(low, f64::max), self.has_nan || other.has_nan)
    }
}

pub(crate) fn float_range(function: &Function, value: Value) -> FloatRange {
    search(function, value, None, MAX_DEPTH)
}

/// `known` is a value whose range follows from the selects on the way.
fn search(function: &Function, value: Value, known: Option<(Value, FloatRange)>, depth: u32) -> FloatRange {
    if let Some((_, range)) = known.filter(|known| known.0 == value) {
        return range;
    }
    if let Some(number) = constant(function, value) {
        return FloatRange { low: number, high: number, has_nan: false };
    }
    let Some(depth) = depth.checked_sub(1) else { return FloatRange::ANY };
    let of = |operand: Value| search(function, operand, known, depth);
    let op = function[value].op;
    let mut range = match (op, function.args(value)) {
        (Op::SiToFp | Op::UiToFp, &[whole]) => {
            let whole = bounds(function, whole);
            let whole = if op == Op::SiToFp { Some(whole.signed()) } else { whole.unsigned() };
            whole.map_or(FloatRange::ANY, |it| FloatRange::rounded(it.low as f64, it.high as f64, false))
        }
        (Op::Splat | Op::FpExt, &[a]) => of(a),
        (Op::Floor | Op::Ceil | Op::FTrunc | Op::Round | Op::RoundEven | Op::FpTrunc, &[a]) => {
            let FloatRange { low, high, has_nan } = of(a);
            FloatRange::rounded(low.floor(), high.ceil(), has_nan)
        }
        (Op::FAdd, &[a, b]) => of(a).corners(of(b), |a, b| a + b),
        (Op::FSub, &[a, b]) => of(a).corners(of(b), |a, b| a - b),
        (Op::FMul, &[a, b]) => of(a).corners(of(b), |a, b| a * b),
        (Op::Fma | Op::FMulAdd, &[a, b, c]) => of(a).corners(of(b), |a, b| a * b).corners(of(c), |a, b| a + b),
        (Op::Select, &[test, then, otherwise]) => {
            let arm = |arm, holds| search(function, arm, implied(function, test, holds, &of).or(known), depth);
            arm(then, true).union(arm(otherwise, false))
        }
        _ => FloatRange::ANY,
    };
    range.has_nan &= !function[value].flags.contains(Flags::NNAN);
    range
}

/// What the outcome of a comparison with a constant tells of the other operand.
fn implied(
    function: &Function,
    test: Value,
    holds: bool,
    of: &dyn Fn(Value) -> FloatRange,
) -> Option<(Value, FloatRange)> {
    let (Op::FCmp(predicate), &[a, b]) = (function[test].op, function.args(test)) else { return None };
    let (value, limit, predicate) = match constant(function, b) {
        Some(limit) => (a, limit, predicate),
        None => (b, constant(function, a)?, predicate.swapped()),
    };
    let mut range = of(value);
    if predicate.holds(0.0, 1.0) != holds {
        range.low = range.low.max(limit);
    }
    if predicate.holds(1.0, 0.0) != holds {
        range.high = range.high.min(limit);
    }
    range.has_nan &= predicate.holds(f64::NAN, 0.0) == holds;
    Some((value, range))
}

/// A constant other than a NaN.
fn constant(function: &Function, value: Value) -> Option<f64> {
    let bits = function.as_constant(value)?;
    let number =
        if function.ty(value).bits() == 32 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits as u64) };
    (!number.is_nan()).then_some(number)
}
