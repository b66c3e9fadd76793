//! Dependence distances between two accesses whose addresses are affine in a nest, with like steps.

use smallvec::SmallVec;

use super::{Affine, Linear};

/// The iterations of one loop by which the first access may run after the second. Their sign is the direction.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) struct Distance {
    pub least: i64,
    pub most: i64,
}

impl Distance {
    pub const ANY: Distance = Distance { least: i64::MIN, most: i64::MAX };

    pub const fn exactly(iterations: i64) -> Distance {
        Distance { least: iterations, most: iterations }
    }
}

#[derive(Clone, PartialEq, Debug)]
pub(crate) enum Dependence {
    /// They never touch the same byte.
    None,
    /// Where they do, they are so far apart in each loop of the nest, from the outermost.
    At(SmallVec<[Distance; 2]>),
    Unknown,
}

/// Relates two accesses, each an address and a number of bytes.
///
/// With inner loops the addresses are taken for those of an array whose dimensions do not run into each other.
/// The caller must make sure of that, for as many iterations as it reorders.
pub(crate) fn dependence<T: Copy + Ord>(
    (a, a_bytes): (&Affine<T>, i64),
    (b, b_bytes): (&Affine<T>, i64),
) -> Dependence {
    let (Some(step), true) = (a.step.as_constant(), a.step == b.step) else { return Dependence::Unknown };
    let mut gap = b.start.clone();
    gap.add(&a.start, -1);
    let mut distances = SmallVec::from_elem(Distance::ANY, 1);
    for level in 0..a.inner_steps.len().max(b.inner_steps.len()) {
        // An access outside an inner loop counts as one in its first iteration.
        let pitch = match (a.inner_steps.get(level), b.inner_steps.get(level)) {
            (Some(own), Some(other)) if own != other => return Dependence::Unknown,
            (own, other) => own.or(other).expect("one of the two has this level"),
        };
        let rows = rows_in(&gap, pitch);
        gap.add(pitch, rows.wrapping_neg());
        distances.push(if pitch.is_zero() { Distance::ANY } else { Distance::exactly(rows) });
    }
    let Some(gap) = gap.as_constant().filter(|gap| gap.unsigned_abs() < 1 << 60) else { return Dependence::Unknown };
    if distances.len() > 1 {
        // A pitch need not be a multiple of the step, so only the same column is sure to meet nothing else.
        let is_same_column = gap == 0 && a_bytes.max(b_bytes) <= step.abs();
        distances[0] = Distance::exactly(0);
        return if is_same_column { Dependence::At(distances) } else { Dependence::Unknown };
    }
    // They overlap where `step * iterations` lies strictly between these.
    let (low, high) = if step < 0 { (-gap - b_bytes, a_bytes - gap) } else { (gap - a_bytes, gap + b_bytes) };
    distances[0] = match step.abs() {
        0 if low < 0 && high > 0 => Distance::ANY,
        0 => return Dependence::None,
        step => Distance { least: low.div_euclid(step) + 1, most: (high - 1).div_euclid(step) },
    };
    if distances[0].least > distances[0].most { Dependence::None } else { Dependence::At(distances) }
}

/// How many times a pitch goes into a gap, judged by its first term.
fn rows_in<T: Copy + Ord>(gap: &Linear<T>, pitch: &Linear<T>) -> i64 {
    match pitch.terms.first() {
        Some(&(term, factor)) => gap.factor_of(term).checked_div(factor).unwrap_or(0),
        None => gap.constant.checked_div(pitch.constant).unwrap_or(0),
    }
}
