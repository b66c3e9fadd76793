//! Linear forms: sums of multiples of unknowns, in 64-bit arithmetic that wraps, and the operations that make them.

use smallvec::{SmallVec, smallvec};

use super::{Graph, bounds};
use crate::ir::{Flags, Op, Type};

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

    pub fn is_zero(&self) -> bool {
        self.as_constant() == Some(0)
    }

    pub fn factor_of(&self, term: T) -> i64 {
        self.terms.iter().find(|(own, _)| *own == term).map_or(0, |&(_, factor)| factor)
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

/// One operation as a constant plus multiples of its operands, modulo its width. Its numbers are signed.
pub(crate) struct Step<T> {
    pub constant: i64,
    /// In the order of the operands.
    pub terms: Terms<T>,
    pub bits: u32,
    /// `nsw` and `nuw`, if the sum is exact for signed or unsigned operands.
    pub no_wrap: Flags,
    /// Whether the factor is an operand, rather than part of the operation.
    pub is_product: bool,
    /// Whether it is a `getelementptr`, whose index is sign-extended.
    pub is_address: bool,
}

impl<T: Copy + Ord> Step<T> {
    pub fn of<G: Graph<Value = T>>(graph: &G, value: T) -> Option<Step<T>> {
        let (op, &[a, b]) = graph.operation(value)? else { return None };
        let bits = graph.ty(value).bits();
        let flags = graph.flags(value);
        let never_wraps = Flags::NSW | Flags::NUW;
        let step = |terms: Terms<T>, no_wrap: Flags| {
            Some(Step { constant: 0, terms, bits, no_wrap, is_product: false, is_address: false })
        };
        match op {
            Op::Add => step(smallvec![(a, 1), (b, 1)], flags),
            Op::Sub => step(smallvec![(a, 1), (b, -1)], flags),
            Op::Gep(scale) => Some(Step { is_address: true, ..step(smallvec![(a, 1), (b, scale as i64)], flags)? }),
            Op::Or if are_disjoint(graph, flags, a, b) => step(smallvec![(a, 1), (b, 1)], never_wraps),
            Op::Xor if graph.int(b)? == -1 => Some(Step { constant: -1, ..step(smallvec![(a, -1)], never_wraps)? }),
            Op::Mul => Some(Step { is_product: true, ..step(smallvec![(a, graph.int(b)?)], flags)? }),
            Op::Shl => {
                let count = graph.constant(b).filter(|&count| count < bits.min(64).into())?;
                step(smallvec![(a, 1 << count)], flags)
            }
            _ => None,
        }
    }

    /// The factor of a product or a shift.
    pub fn multiplier(&self) -> Option<i64> {
        match self.terms[..] {
            [(_, factor)] if self.constant == 0 => Some(factor),
            _ => None,
        }
    }
}

/// Whether the operands of an `or` share no bit, so that it adds them.
fn are_disjoint<G: Graph>(graph: &G, flags: Flags, a: G::Value, b: G::Value) -> bool {
    let is_clear_of = |mask: u128| bounds(graph, a).known.zeros & mask == mask;
    flags.contains(Flags::DISJOINT) || graph.constant(b).is_some_and(is_clear_of)
}

/// Takes the constant steps off an address or a 64-bit integer.
pub(crate) fn split_offset<G: Graph>(graph: &G, mut value: G::Value) -> (G::Value, i64) {
    const MAX_STEPS: usize = 8;
    let mut offset = 0_i64;
    for _ in 0..MAX_STEPS {
        let (rest, index, scale) = match graph.operation(value) {
            Some((Op::Gep(scale), &[base, index])) if graph.ty(value) == Type::PTR => (base, index, scale as i64),
            Some((Op::Add, &[rest, addend])) if graph.ty(value) == Type::I64 => (rest, addend, 1),
            _ => break,
        };
        let Some(index) = graph.int(index) else { break };
        value = rest;
        offset = offset.wrapping_add(index.wrapping_mul(scale));
    }
    (value, offset)
}
