//! Scalar evolution over a whole nest: its counters, the counts of its loops, and its addresses.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::algebra::Algebra;
use super::model::{Check, Checks, Form, Level, Sum, offset, plus};
use super::path::Path;
use crate::analysis::{self, Reading, Scope};
use crate::ir::{Function, IntPredicate, Op, Value, sign_extend};

type Affine = analysis::Affine<Value>;

const MAX_DEPTH: u32 = 48;
const MAX_STEPS: u32 = 4096;
/// Counts and strides must be below these powers of two, so that no extent overflows.
pub(super) const COUNT_BITS: u32 = 28;
const STRIDE_BITS: u32 = 31;
/// The same for the two sides of a comparison that ends a loop.
const BOUND_BITS: u32 = 60;
pub(super) const IN_RANGE: &str = "its sizes are not too large to compare";

/// A number that may rise or fall by one with each iteration of a loop.
#[derive(Clone, PartialEq)]
pub(super) struct Slanted {
    pub first: Sum,
    pub slope: Option<(Level, i64)>,
}

impl Slanted {
    pub fn fixed(&self) -> Option<Sum> {
        self.slope.is_none().then(|| self.first.clone())
    }

    /// Its highest value, given the count of each loop.
    pub fn most(&self, counts: &[Slanted]) -> Option<Sum> {
        match self.slope {
            Some((level, 1)) => Some(self.at(&offset(&counts[level].fixed()?, -1))),
            _ => Some(self.first.clone()),
        }
    }

    pub fn at(&self, counter: &Sum) -> Sum {
        plus(&self.first, self.slope.map_or(0, |(_, slope)| slope), counter)
    }
}

pub(super) struct Forms<'a, 'f> {
    pub algebra: &'a mut Algebra<'f>,
    pub path: &'a Path,
    pub checks: &'a mut Checks,
    known: FxHashMap<(Value, Reading), Option<Affine>>,
    counts: SmallVec<[Option<Slanted>; 4]>,
    /// The phis whose steps are being found. Meanwhile each is a term.
    open: SmallVec<[Value; 4]>,
    /// The forms of narrow numbers that must not wrap.
    narrow: Vec<Form>,
    depth: u32,
    steps: u32,
}

impl Scope for Forms<'_, '_> {
    type Value = Value;
    type Graph = Function;

    fn graph(&self) -> &Function {
        self.algebra.cursor.function
    }

    fn form(&mut self, value: Value, reading: Reading) -> Option<Affine> {
        let ty = self.graph().ty(value);
        if !(ty.is_int() || ty.is_ptr()) || ty.bits() > 64 || ty.is_vector() {
            return None;
        }
        let reading = if ty.bits() == 64 { Reading::Wrapping } else { reading };
        if let Some(bits) = self.graph().as_constant(value) {
            let number = if reading == Reading::Unsigned { bits as i64 } else { sign_extend(bits, ty.bits()) as i64 };
            return Some(Affine::fixed(Sum::constant(number)));
        }
        if self.open.contains(&value) {
            return Some(Affine::fixed(Sum::term(value)));
        }
        if let Some(known) = self.known.get(&(value, reading)) {
            return known.clone();
        }
        self.depth += 1;
        self.steps += 1;
        let form = if self.depth < MAX_DEPTH && self.steps < MAX_STEPS { self.derive(value, reading) } else { None };
        self.depth -= 1;
        let form = form.or_else(|| match self.path.is_outside(self.graph(), value) {
            true => self.term(value, reading).map(Affine::fixed),
            false => self.unwrapped(value, reading),
        });
        self.known.insert((value, reading), form.clone());
        form
    }

    fn product(&mut self, form: Affine, by: &Sum) -> Option<Affine> {
        let sums = || [&form.start, &form.step].into_iter().chain(&form.inner_steps).chain([by]);
        if !sums().all(|sum| self.is_known_before(sum)) {
            return None;
        }
        let [start, step] = [&form.start, &form.step].map(|sum| self.algebra.times(sum, by));
        let inner_steps = form.inner_steps.iter().map(|sum| self.algebra.times(sum, by)).collect();
        Some(Affine { start, step, inner_steps, wraps: 0 })
    }
}

impl<'a, 'f> Forms<'a, 'f> {
    pub fn new(algebra: &'a mut Algebra<'f>, path: &'a Path, checks: &'a mut Checks) -> Forms<'a, 'f> {
        let counts = SmallVec::from_elem(None, path.loops.len());
        let (known, open, narrow) = Default::default();
        Forms { algebra, path, checks, known, counts, open, narrow, depth: 0, steps: 0 }
    }

    fn term(&mut self, value: Value, reading: Reading) -> Option<Sum> {
        match self.graph().ty(value).bits() {
            64 => Some(Sum::term(value)),
            // An optimizer extends one size in both ways, and its strides must compare equal.
            32 if reading == Reading::Unsigned => {
                let term = self.algebra.extended(Op::SExt, value);
                self.checks.require(Check::AtLeast(term.clone(), Sum::constant(0)), IN_RANGE)?;
                Some(term)
            }
            _ => Some(self.algebra.extended(reading.extension(), value)),
        }
    }

    /// The form of an `i32` that could wrap, taking for granted that it does not.
    fn unwrapped(&mut self, value: Value, reading: Reading) -> Option<Affine> {
        if reading == Reading::Wrapping || self.graph().ty(value).bits() != 32 || !self.open.is_empty() {
            return None;
        }
        let form = self.form(value, Reading::Wrapping)?;
        self.narrow.push(Form::of(form.clone(), self.path.loops.len()));
        Some(form)
    }

    /// Requires those forms to stay from zero to below 2³¹, given that no loop runs more often than this.
    pub fn check_narrow(&mut self, counts: &[Sum]) -> Option<()> {
        for form in std::mem::take(&mut self.narrow) {
            self.check_strides(&form)?;
            for end in self.algebra.extent(&form, |level| &counts[level]) {
                self.checks.require(Check::Small(plus(&form.start, 1, &end), 31), IN_RANGE)?;
            }
        }
        Some(())
    }

    pub fn check_strides(&mut self, form: &Form) -> Option<()> {
        let is_small = |stride: &Sum| Check::Small(offset(stride, 1 << STRIDE_BITS), STRIDE_BITS + 1);
        form.strides.iter().try_for_each(|stride| self.checks.require(is_small(stride), IN_RANGE))
    }

    fn is_known_before(&self, sum: &Sum) -> bool {
        sum.terms.iter().all(|&(term, _)| self.path.is_outside(self.graph(), term))
    }

    /// The sum of a form that moves with no loop.
    fn fixed(&self, form: Affine) -> Option<Sum> {
        (form.is_fixed() && self.is_known_before(&form.start)).then_some(form.start)
    }

    /// The same for one that may move with one loop, by a unit in each iteration.
    pub fn slanted(&self, mut form: Affine, unit: i64) -> Option<Slanted> {
        let mut slope = None;
        if let Some(level) = (0..self.path.loops.len()).find(|&level| !step_mut(&mut form, level).is_zero()) {
            let step = std::mem::replace(step_mut(&mut form, level), Sum::constant(0)).as_constant()?;
            slope = Some((level, [unit, -unit].contains(&step).then_some(step.signum())?));
        }
        Some(Slanted { first: self.fixed(form)?, slope })
    }

    fn derive(&mut self, value: Value, reading: Reading) -> Option<Affine> {
        let function = self.graph();
        if function[value].op != Op::Phi || self.path.is_outside(function, value) {
            return self.operation_form(value, reading);
        }
        let block = function[value].block;
        if let Some(level) = self.path.headed_by(block) {
            return self.counter(value, level, reading);
        }
        let taken = self.path.taken(function, value)?;
        let left = self.path.chain_of(function, taken).without(self.path.chain_of(function, value));
        left.iter().try_fold(self.form(taken, reading)?, |mut form, level| {
            let stride = std::mem::replace(step_mut(&mut form, level), Sum::constant(0));
            let last = offset(&self.count(level)?.fixed()?, -1);
            form.start.add(&self.algebra.times(&stride, &last), 1);
            Some(form)
        })
    }

    /// A phi whose next value is itself and something from before the nest.
    fn counter(&mut self, phi: Value, level: Level, reading: Reading) -> Option<Affine> {
        let [start, next] = self.path.start_and_next(self.graph(), phi, level)?;
        let known = std::mem::take(&mut self.known);
        self.open.push(phi);
        let next = self.form(next, reading);
        self.open.pop();
        self.known = known;
        let step = self.fixed(next?.plus(&Affine::fixed(Sum::term(phi)), -1))?;
        let mut form = self.form(start, reading)?;
        step_mut(&mut form, level).add(&step, 1);
        Some(form)
    }

    /// How often a loop runs. A count with a slope holds only where it is positive and small, which is checked later.
    pub fn count(&mut self, level: Level) -> Option<Slanted> {
        if self.counts[level].is_none() {
            let count = self.find_count(level)?;
            if count.slope.is_none() {
                self.checks.require(Check::Small(offset(&count.first, -1), COUNT_BITS), IN_RANGE)?;
            }
            self.counts[level] = Some(count);
        }
        self.counts[level].clone()
    }

    /// The predicate and the sides of a comparison that must have some outcome, and their width.
    fn comparison(&mut self, (test, holds): (Value, bool)) -> Option<(IntPredicate, [Affine; 2], u32)> {
        let function = self.graph();
        let (Op::ICmp(predicate), &[left, right]) = (function[test].op, function.args(test)) else { return None };
        let predicate = if holds { predicate } else { predicate.inverted() };
        let bits = function.ty(left).bits();
        let reading = match predicate {
            IntPredicate::Eq => return None,
            IntPredicate::Ne => Reading::Wrapping,
            _ if predicate.is_signed() => Reading::Signed,
            _ => Reading::Unsigned,
        };
        Some((predicate, [self.form(left, reading)?, self.form(right, reading)?], bits))
    }

    /// With narrow numbers the forms of an ordering are exact, and wide ones must be far from wrapping.
    fn keep_from_wrapping(&mut self, predicate: IntPredicate, sides: [Affine; 2], bits: u32) -> Option<()> {
        for side in sides.into_iter().filter(|_| bits == 64 && predicate != IntPredicate::Ne) {
            let side = self.slanted(side, 1)?;
            if !predicate.is_signed() && side.slope.is_some_and(|(_, slope)| slope < 0) {
                return None;
            }
            let least = if predicate.is_signed() { -(1 << (BOUND_BITS - 1)) } else { 0 };
            self.checks.require(Check::Small(offset(&side.first, -least), BOUND_BITS), IN_RANGE)?;
        }
        Some(())
    }

    /// A number that is positive just if a comparison has some outcome, provided that it is small and not negative.
    pub fn room(&mut self, test: (Value, bool)) -> Option<Slanted> {
        let (predicate, [left, right], bits) = self.comparison(test).filter(|it| it.2 > COUNT_BITS)?;
        let gap = right.clone().plus(&left, -1);
        let is_reversed = match predicate.unsigned() {
            // If the gap starts at a constant it opens, and else it closes.
            IntPredicate::Ne => (self.slanted(gap.clone(), 1)?.slope?.1 > 0) != gap.start.as_constant().is_some(),
            relation => is_greater(relation),
        };
        self.keep_from_wrapping(predicate, [left, right], bits)?;
        let mut room = self.slanted(if is_reversed { gap.times(-1) } else { gap }, 1)?;
        room.first.constant += i64::from(admits_equal(predicate));
        Some(room)
    }

    fn find_count(&mut self, level: Level) -> Option<Slanted> {
        let (predicate, [mut left, mut right], bits) = self.comparison(self.path.loops[level].test)?;
        let [up, down] = [&mut left, &mut right].map(|form| std::mem::replace(step_mut(form, level), Sum::constant(0)));
        let mut closing =
            plus(&up, -1, &down).as_constant().filter(|step| (1..1 << 20).contains(&step.unsigned_abs()))?;
        let mut gap = right.clone().plus(&left, -1);
        if is_greater(predicate) || predicate == IntPredicate::Ne && closing < 0 {
            (gap, closing) = (gap.times(-1), -closing);
        }
        let Slanted { first: gap, slope } = self.slanted(gap, 1)?;
        // An unsigned counter that falls to its bound may wrap past it.
        let falls = bits == 64 && !predicate.is_signed() && (up.constant < 0 || down.constant < 0);
        let may_wrap = falls && predicate != IntPredicate::Ne && (closing > 1 || admits_equal(predicate));
        let is_odd_slope = slope.is_some() && (closing > 1 || bits <= COUNT_BITS);
        if closing < 0 || !up.is_zero() && !down.is_zero() || may_wrap || is_odd_slope {
            return None;
        }
        self.keep_from_wrapping(predicate, [left, right], bits)?;
        let repeats = match predicate {
            IntPredicate::Ne if slope.is_some() => gap,
            // The gap closes modulo the width. If it is small, that is the first time.
            IntPredicate::Ne => {
                self.checks.require(Check::Small(gap.clone(), (bits - 1).min(BOUND_BITS)), IN_RANGE)?;
                let repeats = self.divide(&gap, closing);
                self.checks.require(Check::Equal(repeats.scaled(closing), gap), IN_RANGE)?;
                repeats
            }
            _ => self.divide(&offset(&gap, closing - i64::from(!admits_equal(predicate))), closing),
        };
        Some(Slanted { first: offset(&repeats, 1), slope })
    }

    /// Rounds down. A negative dividend gives a count that fails its check.
    fn divide(&mut self, dividend: &Sum, divisor: i64) -> Sum {
        if divisor == 1 {
            return dividend.clone();
        }
        self.algebra.apply(Op::UDiv, dividend, &Sum::constant(divisor))
    }
}

fn step_mut(form: &mut Affine, level: Level) -> &mut Sum {
    if form.inner_steps.len() < level {
        form.inner_steps.resize(level, Sum::constant(0));
    }
    if level == 0 { &mut form.step } else { &mut form.inner_steps[level - 1] }
}

fn is_greater(predicate: IntPredicate) -> bool {
    matches!(predicate.unsigned(), IntPredicate::Ugt | IntPredicate::Uge)
}

fn admits_equal(predicate: IntPredicate) -> bool {
    matches!(predicate.unsigned(), IntPredicate::Ule | IntPredicate::Uge)
}
