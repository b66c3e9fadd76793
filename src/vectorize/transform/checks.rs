//! Writes the run-time checks that show the scheduled order of doubtful accesses to be right.
//!
//! Each check asks whether a difference of two addresses lies in an interval, modulo 2^64, so
//! none is misled by an address that wraps.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::dependences::is_in_loop;
use crate::analysis::Terms;
use crate::ir::{IntPredicate, Op, Type};
use crate::plan::{Emit, Kind, Recipe, VPValue};
use crate::vectorize::condition::Conjunction;
use crate::vectorize::draft::{Doubt, Draft};
use crate::vectorize::liberties::Liberties;
use crate::vectorize::report::{NOALIAS, Outcome, Refusal};
use crate::vectorize::site::{Place, Site, Sites};
use crate::vectorize::sums::Sum;

const MAX_CHECKS: usize = 256;
/// Up to this many iterations, no extent overflows.
const MAX_LENGTH: i64 = 1 << 40;

/// A test that `difference` is not among the `length` values from a lowest one. Tests that differ
/// only in constants are merged.
#[derive(PartialEq, Eq, Hash)]
struct Test {
    difference: Terms<VPValue>,
    length: Terms<VPValue>,
    only_if: [Option<VPValue>; 2],
    purpose: &'static str,
}

/// The lowest forbidden value, and the constant part of the one past the highest.
#[derive(Clone, Copy)]
struct Interval {
    low: i64,
    high: i64,
    may_be_poison: bool,
}

pub(super) fn write(draft: &mut Draft<'_>, sites: &Sites<'_>, pairs: &[(usize, usize)]) -> Outcome<()> {
    if !pairs.is_empty() {
        separate(draft, sites, pairs)?;
    }
    if draft.guards.checks.iter().any(|check| draft.plan.as_constant(check.failure).is_some()) {
        return Err(
            Refusal::new("a run-time check could never pass").blaming(Liberties::MOVE_ACCESSES | Liberties::GUESS)
        );
    }
    if !draft.guards.checks.is_empty() {
        let failures: SmallVec<[VPValue; 8]> = draft.guards.checks.iter().map(|check| check.failure).collect();
        draft.plan.append(draft.plan.segment, Recipe::new(Kind::Emit(Emit::BailIf), &failures));
    }
    Ok(())
}

fn separate(draft: &mut Draft<'_>, sites: &Sites<'_>, pairs: &[(usize, usize)]) -> Outcome<()> {
    let mut runs = draft.plan.recipe_map();
    let mut run = 0;
    for (position, id) in draft.plan.loop_recipes().enumerate() {
        run += u32::from(!draft.plan[id].joins);
        runs.insert(id, (run, position));
    }
    let span = draft.emit(Emit::Span, Type::I64, &[]);

    let mut tests: IndexMap<Test, Interval, FxBuildHasher> = IndexMap::default();
    let mut needs_bound = false;
    for &(a, b) in pairs {
        let a = &sites[a];
        let b = &sites[b];
        let in_loop = is_in_loop(draft, a) && is_in_loop(draft, b);
        let is_swapped = in_loop && runs[a.recipe] > runs[b.recipe];
        // Only packing changes the order within a run.
        if in_loop && runs[a.recipe].0 == runs[b.recipe].0 && !is_swapped {
            continue;
        }
        let near =
            in_loop.then(|| if is_swapped { closeness(draft, b, a, 0, span) } else { closeness(draft, a, b, 1, span) });
        let (purpose, (difference, length)) = match near.flatten() {
            Some(test) => ("two accesses are in step or far enough apart", test),
            None => {
                needs_bound = true;
                (
                    "two accesses touch separate ranges",
                    approach(draft, a, b).or_else(|| approach(draft, b, a)).unwrap_or_else(|| overlap(draft, a, b)),
                )
            }
        };
        let low = difference.constant.wrapping_neg();
        let own =
            Interval { low, high: low.wrapping_add(length.constant), may_be_poison: a.is_guarded || b.is_guarded };
        if low.unsigned_abs() >= 1 << 60 {
            return Err(Refusal::new("an offset is too large to check").at(b.source));
        }
        let test =
            Test { difference: difference.terms, length: length.terms, only_if: [a.only_if, b.only_if], purpose };
        let merged = tests.entry(test).or_insert(own);
        *merged = Interval {
            low: own.low.min(merged.low),
            high: own.high.max(merged.high),
            may_be_poison: own.may_be_poison || merged.may_be_poison,
        };
        if tests.len() > MAX_CHECKS {
            return Err(Refusal::new("it would need more than 256 overlap checks").advise(NOALIAS));
        }
    }
    for (test, interval) in tests {
        write_test(draft, test, interval);
    }
    if needs_bound {
        let end = draft.plan.bounds.end;
        let is_long = draft.compare_constant(IntPredicate::Ugt, end, MAX_LENGTH);
        draft.bail_if(is_long, "the ranges are not too long to compare");
    }
    Ok(())
}

fn write_test(draft: &mut Draft<'_>, test: Test, interval: Interval) {
    let mut difference = draft.integer(&Sum { terms: test.difference, constant: interval.low.wrapping_neg() });
    if interval.may_be_poison {
        difference = draft.unary(Op::Freeze, difference);
    }
    let length = draft.integer(&Sum { terms: test.length, constant: interval.high - interval.low });
    let conflict = draft.compare(IntPredicate::Ult, difference, length);
    let failure = test.only_if.into_iter().flatten().fold(conflict, |all, it| draft.binary(Op::And, all, it));
    draft.check(failure, test.purpose, Doubt::Overlap);
}

/// For accesses that move together, where `first` runs for all lanes before `second`: they conflict
/// if `first` touches what `second` did at least `least` and fewer than `span` iterations earlier.
/// That is so if the first sum is below the second.
fn closeness(draft: &Draft<'_>, first: &Site, second: &Site, least: i64, span: VPValue) -> Option<(Sum, Sum)> {
    let Place::Strided { start, stride } = &first.place else { return None };
    match &second.place {
        Place::Strided { start: other, stride: other_stride }
            if stride == other_stride && *stride != 0 && !draft.is_nest() =>
        {
            let mut difference = other.scaled(stride.signum());
            let step = stride.abs();
            difference.add(start, -stride.signum());
            let below = if *stride > 0 { second.bytes } else { first.bytes };
            difference.constant = difference.constant.wrapping_sub(step * least - below + 1);
            let mut length = Sum::constant(first.bytes + second.bytes - 1 - step * (1 + least));
            length.add_term(span, step);
            Some((difference, length))
        }
        // A compressing store never catches up with a load that it starts at or behind.
        Place::Packed { start: other, descends: false }
            if second.writes && !first.writes && least == 1 && [first.bytes, second.bytes] == [*stride; 2] =>
        {
            let mut difference = other.clone();
            difference.add(start, -1);
            difference.constant = difference.constant.wrapping_sub(1);
            let mut length = Sum::constant(-1);
            length.add_term(draft.plan.bounds.end, *stride);
            (!first.is_guarded && !draft.plan.has_early_exit()).then_some((difference, length))
        }
        _ => None,
    }
}

/// For packed accesses that come towards each other and of which no iteration makes both, as when an
/// array is filled from both ends: they meet if the first sum is below the second.
fn approach(draft: &Draft<'_>, up: &Site, down: &Site) -> Option<(Sum, Sum)> {
    let (Place::Packed { start: low, descends: false }, Place::Packed { start: high, descends: true }) =
        (&up.place, &down.place)
    else {
        return None;
    };
    let [own, other] = [up, down].map(|site| Conjunction::of_mask(&draft.plan, draft.plan[site.recipe].mask()));
    let mut difference = high.clone();
    let mut length = Sum::constant(-1);
    difference.add(low, -1);
    difference.constant = difference.constant.wrapping_add(up.bytes - 1);
    length.add_term(draft.plan.bounds.end, up.bytes);
    (up.bytes == down.bytes && own.excludes(&other)).then_some((difference, length))
}

/// The ranges of two sites overlap if the first sum is below the second.
fn overlap(draft: &mut Draft<'_>, a: &Site, b: &Site) -> (Sum, Sum) {
    let (mut difference, mut length) = extent(draft, a);
    let (other, other_length) = extent(draft, b);
    difference.add(&other, -1);
    difference.add(&length, 1);
    difference.constant = difference.constant.wrapping_sub(1);
    length.add(&other_length, 1);
    length.constant -= 1;
    (difference, length)
}

/// The lowest address that a site touches in a segment, and the number of bytes from there.
fn extent(draft: &mut Draft<'_>, site: &Site) -> (Sum, Sum) {
    let bounds = draft.plan.bounds;
    let mut length = Sum::constant(site.bytes);
    let mut last = Sum::term(bounds.end);
    last.constant = -1;
    let first = if draft.plan.restarts() { Sum::term(bounds.origin) } else { Sum::constant(0) };
    match &site.place {
        Place::Strided { start, stride } | Place::Swept { start, stride, .. } => {
            let mut lowest = start.clone();
            if let Place::Swept { reach, .. } = site.place {
                lowest.add_term(draft.with_constant(Op::SMin, reach, 0), 1);
                length.add_term(draft.unary(Op::Abs, reach), 1);
            }
            lowest.add(if *stride > 0 { &first } else { &last }, *stride);
            length.add(&last, stride.abs());
            length.add(&first, -stride.abs());
            (lowest, length)
        }
        Place::Packed { start, descends } => {
            let mut lowest = start.clone();
            lowest.add(&last, if *descends { -site.bytes } else { 0 });
            length.add(&last, site.bytes);
            (lowest, length)
        }
        Place::Within { start, reach } => (start.clone(), Sum::constant(reach + site.bytes)),
        &Place::Bit { base, first, shift, .. } => {
            let word = (8 * site.bytes).ilog2().into();
            let end = draft.binary(Op::Add, first, bounds.end);
            let last = draft.with_constant(Op::Sub, end, 1);
            let [first, last] = [first, last].map(|bit| {
                let bit = draft.unary(Op::Freeze, bit);
                draft.with_constant(shift, bit, word)
            });
            let mut lowest = Sum::term(base);
            lowest.add_term(first, site.bytes);
            length.add_term(last, site.bytes);
            length.add_term(first, -site.bytes);
            (lowest, length)
        }
        Place::Unknown => unreachable!("only sites with a range are checked"),
    }
}
