//! The range of a sum of products in which values recur, such as a blend or an interpolation.
//!
//! Multiplied out, such a sum is linear in each of its unknowns, so its extremes lie where each is at an end of its range.

use smallvec::{SmallVec, smallvec};

use super::bounds::Search;
use super::{Graph, Range, Step};
use crate::ir::Op;

const MAX_UNKNOWNS: usize = 6;
const MAX_TERMS: usize = 16;
const MAX_DEPTH: u32 = 6;
/// The values that are looked at for the range of one unknown.
const BUDGET: u32 = 4;

/// Each term is a coefficient, and a bit for each unknown that it is multiplied by.
type Polynomial = SmallVec<[(i128, u8); 8]>;

/// Whether one of these operands of a sum is a product of two values, or a sum that starts with one.
pub(super) fn has_product<G: Graph>(graph: &G, operands: &[G::Value]) -> bool {
    let is_product =
        |value: G::Value| matches!(graph.operation(value), Some((Op::Mul, &[_, by])) if graph.constant(by).is_none());
    operands.iter().any(|&operand| match graph.operation(operand) {
        Some((Op::Add | Op::Sub, inner)) => inner.iter().copied().any(is_product),
        _ => is_product(operand),
    })
}

/// The numbers that a value equals, modulo its width.
pub(super) fn range<G: Graph>(search: &Search<'_, G>, value: G::Value, depth: u32) -> Option<Range> {
    let mut expansion = Expansion { search, depth, unknowns: SmallVec::new() };
    let polynomial = expansion.expand(value, MAX_DEPTH)?;
    expansion.range(&polynomial)
}

struct Expansion<'s, 'g, G: Graph> {
    search: &'s Search<'g, G>,
    /// How far back the range of an unknown is looked for.
    depth: u32,
    /// Each value, whether it is read as signed, and its range then.
    unknowns: SmallVec<[(G::Value, bool, Range); MAX_UNKNOWNS]>,
}

impl<G: Graph> Expansion<'_, '_, G> {
    /// A polynomial that equals the value modulo its width.
    fn expand(&mut self, value: G::Value, depth: u32) -> Option<Polynomial> {
        let graph = self.search.graph;
        if let Some(number) = graph.int(value) {
            return Some(smallvec![(number.into(), 0)]);
        }
        let Some(depth) = depth.checked_sub(1) else { return self.unknown(value, true) };
        // An `or` may lose the flag that makes it a sum.
        let is_lasting = G::KEEPS_FLAGS || !matches!(graph.operation(value), Some((Op::Or, _)));
        if is_lasting && let Some(step) = Step::of(graph, value) {
            let mut sum: Polynomial = smallvec![(step.constant.into(), 0)];
            for (operand, factor) in step.terms {
                // A shift by 63 multiplies by 2^63, which only in 64 bits is the least `i64`.
                let factor = if factor == i64::MIN && !step.is_product { 1 << 63 } else { factor.into() };
                add(&mut sum, &self.expand(operand, depth)?, factor)?;
            }
            return Some(sum);
        }
        match graph.operation(value) {
            Some((Op::Mul, &[a, b])) => multiply(&self.expand(a, depth)?, &self.expand(b, depth)?),
            Some((Op::Trunc, &[wide])) => self.expand(wide, depth),
            Some((Op::ZExt, &[narrow])) => self.exactly(narrow, false, depth),
            Some((Op::SExt, &[narrow])) => self.exactly(narrow, true, depth),
            Some((Op::Xor, &[inner, mask])) if self.is_within(inner, mask) => {
                let mut complement: Polynomial = smallvec![(graph.int(mask)?.into(), 0)];
                add(&mut complement, &self.expand(inner, depth)?, -1).map(|()| complement)
            }
            _ => self.unknown(value, true),
        }
    }

    /// A polynomial that equals the value as a signed or an unsigned number.
    fn exactly(&mut self, value: G::Value, is_signed: bool, depth: u32) -> Option<Polynomial> {
        let graph = self.search.graph;
        let bits = graph.ty(value).bits();
        let window = if is_signed { Range::signed(bits) } else { Range::unsigned(bits)? };
        let complemented = match graph.operation(value) {
            Some((Op::Xor, &[inner, ones])) if graph.int(ones) == Some(-1) => Some(inner),
            Some((Op::Sub, &[ones, inner])) if graph.int(ones) == Some(-1) => Some(inner),
            _ => None,
        };
        if let Some(inner) = complemented {
            let mut complement: Polynomial = smallvec![(window.low + window.high, 0)];
            return add(&mut complement, &self.exactly(inner, is_signed, depth.checked_sub(1)?)?, -1)
                .map(|()| complement);
        }
        let known = self.unknowns.len();
        if matches!(graph.operation(value), Some((Op::Add | Op::Sub | Op::Mul | Op::Xor | Op::ZExt | Op::SExt, _)))
            && let Some(polynomial) = self.expand(value, depth)
            && self.range(&polynomial).is_some_and(|range| window.contains(range))
        {
            return Some(polynomial);
        }
        self.unknowns.truncate(known);
        self.unknown(value, is_signed)
    }

    /// Whether a mask of low bits covers all that a value may have set.
    fn is_within(&self, value: G::Value, mask: G::Value) -> bool {
        let Some(mask) = self.search.graph.constant(mask) else { return false };
        mask & mask.wrapping_add(1) == 0 && self.search.afresh(BUDGET).bounds(value, self.depth).largest() <= mask
    }

    fn unknown(&mut self, value: G::Value, is_signed: bool) -> Option<Polynomial> {
        let known = self.unknowns.iter().position(|unknown| unknown.0 == value && unknown.1 == is_signed);
        if known.is_none() {
            if self.unknowns.len() == MAX_UNKNOWNS {
                return None;
            }
            // With less depth, the search for an unknown cannot come back here for ever.
            let bounds = self.search.afresh(BUDGET).bounds(value, self.depth.min(2));
            self.unknowns.push((value, is_signed, if is_signed { bounds.signed() } else { bounds.unsigned()? }));
        }
        Some(smallvec![(1, 1 << known.unwrap_or(self.unknowns.len() - 1))])
    }

    fn range(&self, polynomial: &Polynomial) -> Option<Range> {
        let mut range: Option<Range> = None;
        for corner in 0..1_u8 << self.unknowns.len() {
            let mut sum = 0_i128;
            for &(coefficient, factors) in polynomial {
                let mut term = coefficient;
                for (at, (.., range)) in self.unknowns.iter().enumerate().filter(|(at, _)| factors >> at & 1 == 1) {
                    term = term.checked_mul(if corner >> at & 1 == 1 { range.high } else { range.low })?;
                }
                sum = sum.checked_add(term)?;
            }
            range = Some(range.map_or(Range::exactly(sum), |range| range.union(Range::exactly(sum))));
        }
        range
    }
}

/// Adds `factor` times `other`.
fn add(sum: &mut Polynomial, other: &Polynomial, factor: i128) -> Option<()> {
    for &(coefficient, factors) in other {
        let coefficient = coefficient.checked_mul(factor)?;
        match sum.iter_mut().find(|term| term.1 == factors) {
            Some(term) => term.0 = term.0.checked_add(coefficient)?,
            None => sum.push((coefficient, factors)),
        }
    }
    sum.retain(|term| term.0 != 0);
    (sum.len() <= MAX_TERMS).then_some(())
}

/// There is none if an unknown would be squared.
fn multiply(a: &Polynomial, b: &Polynomial) -> Option<Polynomial> {
    let mut product = Polynomial::new();
    for &(coefficient, factors) in a {
        if b.iter().any(|term| term.1 & factors != 0) {
            return None;
        }
        add(&mut product, &b.iter().map(|term| (term.0, term.1 | factors)).collect(), coefficient)?;
    }
    Some(product)
}
