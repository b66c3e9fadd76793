//! Skewing, for a nest that adds to `out[i + k]`. Neither loop is parallel, but one over the sum of their counters is.
//!
//! ```text
//!           sum ─▶
//!     k   ◥█████████◣        the body has every k for each sum,
//!     │    ◥████████ ◣       and the two ends are triangles that run in the input's order
//!     ▼     ◥███████  ◣
//! ```

use super::algebra::Algebra;
use super::arrays::Array;
use super::model::{Check, Checks, Diagonal, Form, Formula, Nest, Sum, offset, plus};

/// The body must be so many times as long as the ends are wide, unless the plan is forced.
const LEAST_LENGTH: i64 = 4;

/// Three nests that touch different elements of what is written, and together do the work of one.
pub(super) struct Skewed {
    pub body: Nest,
    pub ends: [Nest; 2],
}

pub(super) fn skew(
    nest: &Nest,
    arrays: &[Array],
    algebra: &mut Algebra<'_>,
    checks: &mut Checks,
    is_forced: bool,
) -> Option<Skewed> {
    let [outer, inner] = &nest.loops[..] else { return None };
    let mut written =
        arrays.iter().filter(|array| array.is_written).flat_map(Array::accesses).map(|at| &nest.accesses[at]);
    let first = written.next()?;
    let is_summed = (0..2).all(|level| first.is_consecutive_in(level)) && first.chain == inner.chain;
    let carries = nest.nodes.iter().any(|node| matches!(node.formula, Formula::Carried(_) | Formula::Last(_)));
    if !is_summed
        || carries
        || inner.diagonal.is_some()
        || !written.all(|other| (&other.address, other.chain) == (&first.address, first.chain))
    {
        return None;
    }
    let width = &offset(&outer.count, -1);
    let least = if is_forced { outer.count.clone() } else { outer.count.scaled(LEAST_LENGTH) };
    checks.require(Check::AtLeast(width.clone(), Sum::constant(1)), "there is something to skew")?;
    checks.require(Check::AtLeast(inner.count.clone(), least), "its inner loop is the longer")?;
    let zero = &Sum::constant(0);
    let last = &offset(&inner.count, -1);
    let mut piece = |counts: [&Sum; 2], first: (i64, &Sum), diagonal: Option<Diagonal>| {
        let mut piece = moved(nest, algebra, first);
        [piece.loops[0].count, piece.loops[1].count] = counts.map(Sum::clone);
        piece.loops[1].diagonal = diagonal;
        piece
    };
    let [opening, closing] =
        [None, Some(Sum::constant(1))].map(|first_count| Some(Diagonal { source: 0, first_count }));
    Some(Skewed {
        body: piece([&outer.count, &plus(&inner.count, -1, width)], (0, width), None),
        ends: [piece([width, width], (0, zero), opening), piece([width, width], (1, last), closing)],
    })
}

/// The nest from these iterations of its two loops on, where each outer iteration moves the inner loop's start back by one.
fn moved(nest: &Nest, algebra: &mut Algebra<'_>, (outer, inner): (i64, &Sum)) -> Nest {
    let mut nest = nest.clone();
    for Form { start, strides } in nest.forms_mut() {
        start.add(&strides[0], outer);
        start.add(&algebra.times(&strides[1], inner), 1);
        strides[0] = plus(&strides[0], -1, &strides[1]);
    }
    nest
}
