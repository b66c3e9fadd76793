//! Arithmetic on the sizes and strides of a nest. What is not linear becomes a new term, computed before the nest.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::model::{Form, Level, Sum, offset, plus};
use crate::ir::{Block, Cursor, Function, Op, Type, Value};

type Factors = SmallVec<[Value; 2]>;

/// Writes into a block that runs before the nest. Nothing in it can trap.
pub(super) struct Algebra<'f> {
    pub cursor: Cursor<'f>,
    /// The term for each product, whose factors are in order, and the other way round.
    products: FxHashMap<Factors, Value>,
    factors: FxHashMap<Value, Factors>,
    operations: FxHashMap<(Op, Value, Value), Value>,
}

impl<'f> Algebra<'f> {
    pub fn new(function: &'f mut Function, block: Block) -> Algebra<'f> {
        let cursor = Cursor::new(function, block);
        Algebra {
            cursor,
            products: FxHashMap::default(),
            factors: FxHashMap::default(),
            operations: FxHashMap::default(),
        }
    }

    /// A narrow integer as a term.
    pub fn extended(&mut self, extend: Op, value: Value) -> Sum {
        Sum::term(
            *self.operations.entry((extend, value, value)).or_insert_with(|| self.cursor.resize(extend, value, 64)),
        )
    }

    /// Any operation on two sums that cannot trap.
    pub fn apply(&mut self, op: Op, a: &Sum, b: &Sum) -> Sum {
        match (op, a.distance_to(b)) {
            (Op::SMax, Some(distance)) => return if distance > 0 { b.clone() } else { a.clone() },
            (Op::SMin, Some(distance)) => return if distance < 0 { b.clone() } else { a.clone() },
            _ => {}
        }
        let [a, b] = [a, b].map(|sum| value(&mut self.cursor, sum));
        if let Some(bits) =
            [a, b].map(|it| self.cursor.function.as_constant(it)).into_iter().collect::<Option<Vec<_>>>()
            && let Some(result) = crate::analysis::evaluate(op, Type::I64, Type::I64, &bits)
        {
            return Sum::constant(result as i64);
        }
        Sum::term(*self.operations.entry((op, a, b)).or_insert_with(|| self.cursor.binary(op, a, b)))
    }

    pub fn magnitude(&mut self, sum: &Sum) -> Sum {
        self.apply(Op::SMax, sum, &sum.scaled(-1))
    }

    /// How far a form gets below and above its start, given the count of each loop.
    pub fn extent<'c>(&mut self, form: &Form, count: impl Fn(Level) -> &'c Sum) -> [Sum; 2] {
        let [mut low, mut high] = [0, 0].map(Sum::constant);
        for level in form.levels().iter() {
            let stride = &form.strides[level];
            let last = offset(count(level), -1);
            let down = self.apply(Op::SMin, stride, &Sum::constant(0));
            low.add(&self.times(&down, &last), 1);
            high.add(&self.times(&plus(stride, -1, &down), &last), 1);
        }
        [low, high]
    }

    /// Multiplies out, so that equal products compare equal.
    pub fn times(&mut self, a: &Sum, b: &Sum) -> Sum {
        let mut product = plus(&a.scaled(b.constant), a.constant, &Sum { constant: 0, ..b.clone() });
        for (&(left, first), &(right, second)) in
            a.terms.iter().flat_map(|left| b.terms.iter().map(move |right| (left, right)))
        {
            let mut factors: Factors = [left, right].into_iter().flat_map(|term| self.factors_of(term)).collect();
            factors.sort_unstable();
            let term = *self.products.entry(factors.clone()).or_insert_with(|| {
                let [left, right] = [left, right].map(|term| integer(&mut self.cursor, term));
                self.cursor.binary(Op::Mul, left, right)
            });
            self.factors.insert(term, factors);
            product.add_term(term, first.wrapping_mul(second));
        }
        product
    }

    /// The most unknowns that are multiplied in any term.
    pub fn degree(&self, sum: &Sum) -> usize {
        sum.terms.iter().map(|&(term, _)| self.factors_of(term).len()).max().unwrap_or(0)
    }

    fn factors_of(&self, term: Value) -> Factors {
        self.factors.get(&term).cloned().unwrap_or_else(|| smallvec![term])
    }
}

/// Computes a sum as an `i64`.
pub(super) fn value(cursor: &mut Cursor<'_>, sum: &Sum) -> Value {
    let multiples = sum.terms.iter().map(|&(term, factor)| {
        let term = integer(cursor, term);
        if factor == 1 { term } else { cursor.with_constant(Op::Mul, term, u128::from(factor as u64)) }
    });
    let mut parts: SmallVec<[Value; 4]> = multiples.collect();
    if sum.constant != 0 || parts.is_empty() {
        parts.push(cursor.int(Type::I64, sum.constant));
    }
    parts[1..].iter().fold(parts[0], |total, &part| cursor.binary(Op::Add, total, part))
}

fn integer(cursor: &mut Cursor<'_>, term: Value) -> Value {
    if cursor.ty(term).is_ptr() { cursor.as_bits(term) } else { term }
}

/// The one pointer among the terms of an address.
pub(super) fn base(function: &Function, sum: &Sum) -> Option<Value> {
    let mut pointers = sum.terms.iter().filter(|&&(term, _)| function.ty(term).is_ptr());
    match (pointers.next(), pointers.next()) {
        (Some(&(base, 1)), None) => Some(base),
        _ => None,
    }
}
