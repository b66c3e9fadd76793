//! Triangular nests. A loop whose count moves with an outer counter becomes a box with a *diagonal* through it.
//!
//! ```text
//!     ◣░░░░   ends at the diagonal:     ◥████   starts at the diagonal:
//!     ██◣░░   j < first + i             ░░◥██   j >= i
//!     ████◣                             ░░░░◥
//! ```
//!
//! What holds for the whole box holds for the triangle, so the analyses need not know the diagonal.

use super::algebra::Algebra;
use super::forms::{COUNT_BITS, IN_RANGE, Slanted};
use super::model::{Check, Checks, Diagonal, Form, Formula, Level, Nest, Sum, offset, plus};
use crate::ir::Op;

const NO_EMPTY_LOOP: &str = "a triangle has no rows that are empty";

/// A branch on a counter, which the path passes while this number is positive.
pub(super) struct Opening {
    pub room: Slanted,
    /// Whether the counter's loop does nothing otherwise.
    pub is_all: bool,
    /// The loop behind it, if that does nothing but carry values.
    pub fold: Option<Level>,
}

/// Takes the iterations out of a loop in which it does nothing, or makes sure that there are none.
pub(super) fn open(
    nest: &mut Nest,
    counts: &mut [Slanted],
    mut openings: &mut [Opening],
    algebra: &mut Algebra<'_>,
    checks: &mut Checks,
) -> Option<()> {
    while let Some(Opening { room, is_all, fold }) = openings.split_off_first_mut() {
        let (level, slope) = room.slope?;
        let count = counts[level].fixed()?;
        let ends = [room.first.clone(), room.at(&offset(&count, -1))];
        let remembers = |formula: &Formula| matches!(*formula, Formula::Carried(it) | Formula::Last(it) if it == level);
        let may_skip = *is_all && !nest.nodes.iter().any(|node| remembers(&node.formula));
        let empty = fold.filter(|&fold| !may_skip && counts[fold] == *room && may_be_empty(nest, fold));
        for end in &ends {
            let least = i64::from(!may_skip && empty.is_none());
            checks.require(Check::Small(offset(end, -least), COUNT_BITS), NO_EMPTY_LOOP)?;
        }
        if let Some(fold) = empty {
            nest.loops[fold].may_be_empty = true;
        }
        if !may_skip {
            continue;
        }
        let least = &ends[usize::from(slope < 0)];
        let skipped = plus(&Sum::constant(1), -1, &algebra.apply(Op::SMin, least, &Sum::constant(1)));
        counts[level].first = plus(&count, -1, &skipped);
        if slope > 0 {
            for Form { start, strides } in nest.forms_mut() {
                start.add(&algebra.times(&strides[level], &skipped), 1);
            }
            for later in counts.iter_mut().chain(openings.iter_mut().map(|it| &mut it.room)) {
                if later.slope.is_some_and(|(source, _)| source == level) {
                    later.first = later.at(&skipped);
                }
            }
        }
    }
    Some(())
}

/// Whether no load could be hoisted out of a loop, and so run although the loop does not.
fn may_be_empty(nest: &Nest, level: Level) -> bool {
    nest.accesses.iter().all(|access| !access.chain.has(level) || access.address.levels().has(level))
}

/// Gives each loop its count, which is that of the box if it has a diagonal.
pub(super) fn bound(nest: &mut Nest, counts: &[Slanted], checks: &mut Checks) -> Option<()> {
    for (level, count) in counts.iter().enumerate() {
        let Some((source, slope)) = count.slope else {
            checks.require(Check::Small(offset(&count.first, -1), COUNT_BITS), IN_RANGE)?;
            nest.loops[level].count = count.first.clone();
            continue;
        };
        let [first, last] = [count.first.clone(), count.at(&offset(&counts[source].fixed()?, -1))];
        let [least, most] = if slope > 0 { [&first, &last] } else { [&last, &first] };
        let least = offset(least, i64::from(nest.loops[level].may_be_empty));
        for count in [&least, most] {
            checks.require(Check::Small(offset(count, -1), COUNT_BITS), NO_EMPTY_LOOP)?;
        }
        if slope > 0 {
            nest.loops[level].count = last;
            nest.loops[level].diagonal = Some(Diagonal { source, first_count: Some(first) });
        } else {
            nest.loops[level].count = first;
            start_at_diagonal(nest, level, source);
        }
    }
    Some(())
}

/// A loop that gets shorter counts from the outer counter on, so that it ends at one place.
fn start_at_diagonal(nest: &mut Nest, level: Level, source: Level) {
    for Form { strides, .. } in nest.forms_mut() {
        strides[source] = plus(&strides[source], -1, &strides[level]);
    }
    nest.loops[level].diagonal = Some(Diagonal { source, first_count: None });
}
