//! Recognizes what a select between integers spells: a minimum or maximum, a clamp, a magnitude,
//! saturating arithmetic, or a test for a range.

use super::combine::{extension, unextended};
use crate::ir::{Cursor, Flags, Function, IntPredicate, Op, Type, Value};

/// `select (left PREDICATE right), then, otherwise`.
#[derive(Clone, Copy)]
struct Choice {
    predicate: IntPredicate,
    left: Value,
    right: Value,
    then: Value,
    otherwise: Value,
}

pub(super) fn combine(cursor: &mut Cursor<'_>, ty: Type, condition: Value, a: Value, b: Value) -> Option<Value> {
    let constants = [a, b].map(|arm| cursor.function.as_constant(arm));
    match constants {
        [_, Some(0)] if ty == Type::I1 => return range_test(cursor, condition, a),
        _ if ty == Type::I1 => return None,
        [Some(1), Some(0)] => return Some(cursor.cast(Op::ZExt, condition, ty)),
        [Some(0), Some(1)] => {
            let opposite = cursor.not(condition);
            return Some(cursor.cast(Op::ZExt, opposite, ty));
        }
        _ => {}
    }
    for (extended, other, swapped) in [(a, b, false), (b, a, true)] {
        if let Some((extend, narrow)) = extension(cursor.function, extended)
            && let Some(other) = unextended(cursor.function, extend, cursor.function.ty(narrow), other)
            && is_compared_at(cursor.function, condition, cursor.ty(narrow))
        {
            let chosen =
                if swapped { cursor.select(condition, other, narrow) } else { cursor.select(condition, narrow, other) };
            return Some(cursor.cast(extend, chosen, ty));
        }
    }
    let (Op::ICmp(predicate), &[left, right]) = (cursor.function[condition].op, cursor.function.args(condition)) else {
        return None;
    };
    if predicate.is_equality() || !cursor.ty(left).is_int() {
        return None;
    }
    let choice = Choice { predicate, left, right, then: a, otherwise: b };
    let opposite = Choice { predicate: predicate.inverted(), then: b, otherwise: a, ..choice };
    let spellings = [choice, opposite, choice.mirrored(), opposite.mirrored()];
    spellings.into_iter().filter(Choice::is_greater).find_map(|it| it.recognize(cursor))
}

/// Whether the condition compares values of this type, so that a select of them may spell more.
fn is_compared_at(function: &Function, condition: Value, ty: Type) -> bool {
    matches!(function[condition].op, Op::ICmp(_)) && function.ty(function.args(condition)[0]) == ty
}

impl Choice {
    fn mirrored(self) -> Choice {
        Choice { predicate: self.predicate.swapped(), left: self.right, right: self.left, ..self }
    }

    fn is_greater(&self) -> bool {
        matches!(self.predicate.unsigned(), IntPredicate::Ugt | IntPredicate::Uge)
    }

    /// The predicate is "greater" or "greater or equal".
    fn recognize(self, cursor: &mut Cursor<'_>) -> Option<Value> {
        let Choice { predicate, left, right, then, otherwise } = self;
        let function = &*cursor.function;
        let (min, max) = if predicate.is_signed() { (Op::SMin, Op::SMax) } else { (Op::UMin, Op::UMax) };
        if self.is_left(function, then, otherwise) {
            return Some(cursor.binary(max, then, otherwise));
        }
        if self.is_left(function, otherwise, then) {
            return Some(cursor.binary(min, otherwise, then));
        }
        // One side of a clamp has been recognized, and the other bound lies beyond it.
        let at_most = if predicate.is_signed() { IntPredicate::Sle } else { IntPredicate::Ule };
        let in_order = |low: Value, high: Value| {
            let bits = function.as_constant(low).zip(function.as_constant(high));
            bits.is_some_and(|(a, b)| at_most.holds(function.ty(low), a, b))
        };
        if function
            .made_by(otherwise, max)
            .is_some_and(|[x, low]| self.is_left(function, x, then) && in_order(low, then))
        {
            return Some(cursor.binary(min, otherwise, then));
        }
        if function
            .made_by(then, min)
            .is_some_and(|[x, high]| self.is_left(function, x, otherwise) && in_order(otherwise, high))
        {
            return Some(cursor.binary(max, then, otherwise));
        }
        let is = |value: Value, bits: u128| function.as_constant(value) == Some(bits);
        let is_negation =
            |it: Value, of: Value| function.made_by(it, Op::Sub).is_some_and(|[zero, x]| x == of && is(zero, 0));
        let ty = function.ty(then);
        if predicate.is_signed() && function.ty(left) == ty {
            let zero = |it: Value, slack: i64| function.as_int(it).is_some_and(|number| number == 0 || number == slack);
            let strict = i64::from(predicate == IntPredicate::Sgt) * 2 - 1;
            if then == left && is_negation(otherwise, left) && zero(right, -strict) {
                return Some(cursor.unary(Op::Abs, left));
            }
            if otherwise == right && is_negation(then, right) && zero(left, strict) {
                return Some(cursor.unary(Op::Abs, right));
            }
        }
        if !predicate.is_signed() && function.ty(left) == ty {
            if is(otherwise, 0) && function.made_by(then, Op::Sub) == Some([left, right]) {
                return Some(cursor.binary(Op::USubSat, left, right));
            }
            let wrapped = predicate == IntPredicate::Ugt && is(then, ty.ones()) && otherwise == right;
            if wrapped
                && let Some([a, b]) = function.made_by(right, Op::Add)
                && [a, b].contains(&left)
            {
                return Some(cursor.binary(Op::UAddSat, a, b));
            }
        }
        self.distance(cursor)
    }

    /// Whether the comparison is in effect `a > b` or `a >= b`: a constant may be off by one.
    fn is_left(&self, function: &Function, a: Value, b: Value) -> bool {
        let ty = function.ty(self.left);
        let step = if self.predicate.unsigned() == IntPredicate::Ugt { 1 } else { u128::MAX };
        let follows = |first: Value, second: Value| {
            let Some((x, y)) = function.as_constant(first).zip(function.as_constant(second)) else { return false };
            let does_not_wrap = self.predicate.holds(ty, y, x) == (step == 1);
            function.ty(first) == function.ty(second) && x.wrapping_add(step) & ty.ones() == y && does_not_wrap
        };
        a == self.left && (b == self.right || follows(self.right, b)) || b == self.right && follows(a, self.left)
    }

    /// `a > b ? a - b : b - a`, where the subtraction cannot overflow.
    fn distance(self, cursor: &mut Cursor<'_>) -> Option<Value> {
        let function = &*cursor.function;
        let [a, b] = function.made_by(self.then, Op::Sub)?;
        if function.made_by(self.otherwise, Op::Sub) != Some([b, a]) {
            return None;
        }
        let extend = if self.predicate.is_signed() { Op::SExt } else { Op::ZExt };
        let is_extended =
            function.made_by(a, extend) == Some([self.left]) && function.made_by(b, extend) == Some([self.right]);
        let is_exact = self.predicate.is_signed()
            && (function[self.then].flags & function[self.otherwise].flags).contains(Flags::NSW);
        if !(is_extended || is_exact && [a, b] == [self.left, self.right]) {
            return None;
        }
        let difference =
            cursor.flagged(Op::Sub, cursor.ty(a), if is_extended { Flags::NSW } else { Flags::NONE }, &[a, b]);
        Some(cursor.unary(Op::Abs, difference))
    }
}

/// A sum or a difference of extended numbers, clamped to their own range.
pub(super) fn saturation(cursor: &mut Cursor<'_>, op: Op, value: Value, limit: Value) -> Option<Value> {
    let function = &*cursor.function;
    let ty = function.ty(value);
    let limit = function.as_constant(limit)?;
    let inner = if op == Op::SMin { Op::SMax } else { Op::SMin };
    let (sum, other_limit) = match function.made_by(value, inner) {
        Some([sum, other]) => (sum, function.as_constant(other)),
        None => (value, None),
    };
    let (kind @ (Op::Add | Op::Sub), &[a, b]) = (function[sum].op, function.args(sum)) else { return None };
    let (extend, a) = extension(function, a)?;
    let narrow = function.ty(a);
    if narrow.bits() < 8 || narrow.bits() + 2 > ty.bits() {
        return None;
    }
    let highest = narrow.ones() >> 1;
    let lowest = !(narrow.ones() >> 1) & ty.ones();
    let saturating = match (extend, kind, op, other_limit) {
        (Op::ZExt, Op::Add, Op::UMin | Op::SMin, _) if limit == narrow.ones() && sum == value => Op::UAddSat,
        (Op::ZExt, Op::Sub, Op::SMax, _) if limit == 0 && sum == value => Op::USubSat,
        (Op::SExt, _, Op::SMin, Some(low)) if (low, limit) == (lowest, highest) => signed_saturation(kind),
        (Op::SExt, _, Op::SMax, Some(high)) if (limit, high) == (lowest, highest) => signed_saturation(kind),
        _ => return None,
    };
    let b = unextended(cursor.function, extend, narrow, b)?;
    let result = cursor.binary(saturating, a, b);
    Some(cursor.cast(extend, result, ty))
}

fn signed_saturation(op: Op) -> Op {
    if op == Op::Add { Op::SAddSat } else { Op::SSubSat }
}

/// `x > low && x < high` as one comparison.
pub(super) fn range_test(cursor: &mut Cursor<'_>, first: Value, second: Value) -> Option<Value> {
    use IntPredicate::*;
    for (above, below) in [(Sgt, Slt), (Ugt, Ult)] {
        for (a, b) in [(first, second), (second, first)] {
            let function = &*cursor.function;
            if let Some([x, low]) = function.made_by(a, Op::ICmp(above))
                && let Some([y, high]) = function.made_by(b, Op::ICmp(below))
                && let Some(low) = function.as_constant(low)
                && let Some(high) = function.as_constant(high)
                && x == y
                && function.ty(x).is_int()
                && below.holds(function.ty(x), low, high)
            {
                let offset = cursor.with_constant(Op::Add, x, !low);
                return Some(cursor.compare_constant(Ult, offset, high.wrapping_sub(low).wrapping_sub(1)));
            }
        }
    }
    None
}
