//! Sums of multiples of unknowns, in 64-bit arithmetic that wraps.

use smallvec::{SmallVec, smallvec};

/// A sum without its constant: each term with its factor.
pub(crate) type Terms<T> = SmallVec<[(T, i64); 2]>;

/// A constant plus multiples of some terms.
#[derive(Clone, PartialEq, Eq, Debug)]
pub(crate) struct Linear<T> {
    pub constant: i64,
    /// In order, and with no factor of zero, so that equal sums compare equal.
    pub terms: Terms<T>,
}

impl<T: Copy + Ord> Linear<T> {
    pub fn constant(constant: i64) -> Linear<T> {
        Linear { constant, terms: SmallVec::new() }
    }

    pub fn term(term: T) -> Linear<T> {
        Linear { constant: 0, terms: smallvec![(term, 1)] }
    }

    pub fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// Adds `factor` times `other`.
    pub fn add(&mut self, other: &Linear<T>, factor: i64) {
        self.constant = self.constant.wrapping_add(other.constant.wrapping_mul(factor));
        for &(term, own) in &other.terms {
            self.add_term(term, own.wrapping_mul(factor));
        }
    }

    pub fn add_term(&mut self, term: T, factor: i64) {
        match self.terms.binary_search_by_key(&term, |&(it, _)| it) {
            Ok(at) => match self.terms[at].1.wrapping_add(factor) {
                0 => drop(self.terms.remove(at)),
                sum => self.terms[at].1 = sum,
            },
            Err(at) if factor != 0 => self.terms.insert(at, (term, factor)),
            Err(_) => {}
        }
    }

    pub fn scaled(&self, factor: i64) -> Linear<T> {
        let mut scaled = Linear::constant(0);
        scaled.add(self, factor);
        scaled
    }

    /// How far `other` lies above this, if that is a constant.
    pub fn distance_to(&self, other: &Linear<T>) -> Option<i64> {
        (self.terms == other.terms).then(|| other.constant.wrapping_sub(self.constant))
    }
}
