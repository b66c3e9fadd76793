//! Masks as conjunctions, so that two of them can be compared.

use smallvec::{SmallVec, smallvec};

use super::draft::Draft;
use crate::analysis::range;
use crate::ir::{Flags, IntPredicate, Op};
use crate::plan::{Kind, Plan, VPValue};

/// The most masks that one conjunction is taken apart into.
const MAX_PARTS: usize = 32;

/// A mask, and the value that it must have.
pub(super) type Literal = (VPValue, bool);

/// Holds where all its literals do. They keep their order, since a later one may be poison where an
/// earlier one fails.
#[derive(Clone, Default, Debug)]
pub(super) struct Conjunction(pub SmallVec<[Literal; 4]>);

impl Conjunction {
    /// What it takes for `mask` to be `wanted`.
    pub fn of(plan: &Plan, mask: VPValue, wanted: bool) -> Conjunction {
        let mut conjunction = Conjunction::default();
        let mut pending: SmallVec<[Literal; 8]> = smallvec![(mask, wanted)];
        let mut budget = 0..MAX_PARTS;
        while let Some((mask, wanted)) = pending.pop() {
            let is = |value: VPValue, truth: bool| plan.as_constant(value) == Some(truth.into());
            match (plan.operation(mask), wanted) {
                (Some(_), _) if budget.next().is_none() => conjunction.push((mask, wanted)),
                (Some((Op::Xor, &[inner, ones])), _) if is(ones, true) => pending.push((inner, !wanted)),
                (Some((Op::And, &[a, b])), true) | (Some((Op::Or, &[a, b])), false) => {
                    pending.extend([(b, wanted), (a, wanted)]);
                }
                (Some((Op::Select, &[test, a, b])), _) if is(b, !wanted) => pending.extend([(a, wanted), (test, true)]),
                (Some((Op::Select, &[test, a, b])), _) if is(a, !wanted) => {
                    pending.extend([(b, wanted), (test, false)])
                }
                _ => conjunction.push((mask, wanted)),
            }
        }
        conjunction
    }

    pub fn of_mask(plan: &Plan, mask: Option<VPValue>) -> Conjunction {
        mask.map(|mask| Conjunction::of(plan, mask, true)).unwrap_or_default()
    }

    /// Adds what it takes for `mask` to be `wanted`.
    pub fn require(&mut self, plan: &Plan, mask: VPValue, wanted: bool) {
        for literal in Conjunction::of(plan, mask, wanted).0 {
            self.push(literal);
        }
    }

    pub fn push(&mut self, literal: Literal) {
        if !self.0.contains(&literal) {
            self.0.push(literal);
        }
    }

    pub fn implies(&self, other: &Conjunction) -> bool {
        other.0.iter().all(|literal| self.0.contains(literal))
    }

    pub fn excludes(&self, other: &Conjunction) -> bool {
        other.0.iter().any(|&(mask, wanted)| self.0.contains(&(mask, !wanted)))
    }

    pub fn equals(&self, other: &Conjunction) -> bool {
        self.implies(other) && other.implies(self)
    }
}

impl Draft<'_> {
    /// The lanes where a conjunction holds, unless that is all.
    pub fn mask_of(&mut self, conjunction: &Conjunction) -> Option<VPValue> {
        conjunction.0.iter().fold(None, |all, &(mask, wanted)| {
            let literal = if wanted { mask } else { self.not(mask) };
            Some(self.and(all, literal))
        })
    }
}

/// `(value, mask)` pairs.
type Arms = SmallVec<[(VPValue, VPValue); 2]>;

/// A select or a blend: a value, and the arms of which the last enabled one overrides it.
pub(super) fn choices(plan: &Plan, value: VPValue) -> Option<(VPValue, Arms)> {
    let recipe = &plan[plan.definer(value)?];
    match (recipe.kind, recipe.operands()) {
        (Kind::Blend, [first, arms @ ..]) => Some((*first, arms.chunks(2).map(|arm| (arm[0], arm[1])).collect())),
        (kind, &[mask, then, otherwise]) if kind.op() == Some(Op::Select) => Some((otherwise, smallvec![(then, mask)])),
        _ => None,
    }
}

impl Draft<'_> {
    /// The mask of the lanes where a number that can only be 0 or 1 is 1. It is a test that the loop
    /// already makes if there is one, so that conditions on it are seen to be the same.
    pub fn mask_of_bit(&mut self, bit: VPValue) -> Option<VPValue> {
        let plan = &self.plan;
        let ty = self.ty(bit);
        let is = |value: VPValue, number: u32| plan.as_constant(value) == Some(number.into());
        match plan.operation(bit) {
            _ if ty.is_bool() => Some(bit),
            Some((Op::ZExt, &[inner])) => self.mask_of_bit(inner),
            Some((Op::LShr, &[number, count])) if is(count, ty.bits() - 1) => {
                Some(self.test_of(number, [(IntPredicate::Slt, 0), (IntPredicate::Sgt, -1)]))
            }
            _ if !ty.is_int() || !range(plan, bit).fits_unsigned(1) => None,
            Some((Op::Trunc, &[inner])) if range(plan, inner).fits_unsigned(1) => self.mask_of_bit(inner),
            Some((Op::Xor, &[inner, one])) if is(one, 1) => self.mask_of_bit(inner).map(|mask| self.not(mask)),
            _ => Some(self.test_of(bit, [(IntPredicate::Ne, 0), (IntPredicate::Eq, 0)])),
        }
    }

    /// Makes the first of two opposite comparisons with constants, unless the loop has either.
    fn test_of(&mut self, value: VPValue, tests: [(IntPredicate, i64); 2]) -> VPValue {
        let plan = &self.plan;
        let [same, opposite] = tests.map(|(predicate, number)| {
            let users = plan[value].users.iter().map(|&user| &plan[user]);
            users
                .filter(|it| it.flags == Flags::NONE)
                .find(|it| it.kind.op() == Some(Op::ICmp(predicate)) && plan.as_int(it.operands()[1]) == Some(number))
                .map(|test| test.result())
        });
        match (same, opposite) {
            (Some(test), _) if !self.is_nest() => test,
            (_, Some(test)) if !self.is_nest() => self.not(test),
            _ => self.compare_constant(tests[0].0, value, tests[0].1),
        }
    }
}
