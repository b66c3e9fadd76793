//! Value ranges and known bits, from the few operations that lead to an integer. They hold unless it is poison.

use super::known_bits::KnownBits;
use super::{Graph, Range, polynomial};
use crate::ir::{Flags, Op, low_bits, sign_extend};

/// How far back, and at how many values in all, one question looks.
const MAX_DEPTH: u32 = 8;
const BUDGET: u32 = 32;

/// What is known about an integer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    bits: u32,
    /// Modulo `2^bits`, it is one of these. So one interval serves the signed and the unsigned reading.
    range: Range,
    pub known: KnownBits,
}

impl Bounds {
    pub fn unknown(bits: u32) -> Bounds {
        Bounds { bits, range: Range::signed(bits), known: KnownBits::default() }
    }

    pub fn exactly(value: u128, bits: u32) -> Bounds {
        Bounds { bits, range: Range::exactly(sign_extend(value, bits)), known: KnownBits::exactly(value, bits) }
    }

    /// Any signed number that is not negative.
    pub fn natural(bits: u32) -> Bounds {
        Bounds::new(bits, Some(Range::up_to(Range::signed(bits).high)), KnownBits::default())
    }

    /// Lets the range and the bits each tighten the other.
    fn new(bits: u32, range: Option<Range>, known: KnownBits) -> Bounds {
        let is_telling = |range: &Range| range.high.abs_diff(range.low) < low_bits(bits);
        let mut bounds = Bounds { bits, range: range.filter(is_telling).unwrap_or(Range::signed(bits)), known };
        if known.zeros >> (bits - 1) == 1 {
            let by_bits = Range { low: known.ones as i128, high: (!known.zeros & low_bits(bits)) as i128 };
            bounds.range = bounds.unsigned().map_or(by_bits, |range| range.intersection(by_bits));
        }
        bounds.known.zeros |= low_bits(bits) & !low_bits(bounds.unsigned_bits());
        bounds
    }

    pub fn union(self, other: Bounds) -> Bounds {
        let signed = self.signed().union(other.signed());
        let unsigned = self.unsigned().zip(other.unsigned()).map(|(a, b)| a.union(b));
        let is_tighter = |range: &Range| range.high.abs_diff(range.low) < signed.high.abs_diff(signed.low);
        Bounds::new(self.bits, unsigned.filter(is_tighter).or(Some(signed)), self.known.common(other.known))
    }

    /// Its range as a signed number.
    pub fn signed(self) -> Range {
        let all = Range::signed(self.bits);
        self.range.wrapped_into(all, self.bits).unwrap_or(all)
    }

    /// Its range as an unsigned number, unless that passes `i128::MAX`.
    pub fn unsigned(self) -> Option<Range> {
        match Range::unsigned(self.bits) {
            Some(all) => self.range.wrapped_into(all, self.bits).or(Some(all)),
            None => (self.range.low >= 0).then_some(self.range),
        }
    }

    /// The most that it can be as an unsigned number.
    pub fn largest(self) -> u128 {
        self.unsigned().map_or(u128::MAX, |range| range.high as u128)
    }

    /// Whether its sign bit is clear.
    pub fn is_natural(self) -> bool {
        self.signed().low >= 0
    }

    fn unsigned_bits(self) -> u32 {
        u128::BITS - self.largest().leading_zeros()
    }
}

pub(crate) fn bounds<G: Graph>(graph: &G, value: G::Value) -> Bounds {
    Search { graph, budget: BUDGET }.bounds(value, MAX_DEPTH)
}

/// The range of an integer as a signed number.
pub(crate) fn range<G: Graph>(graph: &G, value: G::Value) -> Range {
    bounds(graph, value).signed()
}

/// The number of low bits above which an integer is zero.
pub(crate) fn unsigned_bits<G: Graph>(graph: &G, value: G::Value) -> u32 {
    bounds(graph, value).unsigned_bits()
}

/// The number of low bits of which an integer is the sign extension.
pub(crate) fn signed_bits<G: Graph>(graph: &G, value: G::Value) -> u32 {
    let Range { low, high } = range(graph, value);
    i128::BITS + 1 - (!low).max(high).max(0).leading_zeros()
}

pub(super) struct Search<'g, G> {
    pub graph: &'g G,
    budget: u32,
}

impl<G: Graph> Search<'_, G> {
    pub fn bounds(&mut self, value: G::Value, depth: u32) -> Bounds {
        let ty = self.graph.ty(value);
        let bits = ty.bits().max(1);
        if !ty.is_int() {
            return Bounds::unknown(bits);
        }
        if let Some(constant) = self.graph.constant(value) {
            return Bounds::exactly(constant, bits);
        }
        self.graph.given_bounds(value).or_else(|| self.derive(value, depth)).unwrap_or(Bounds::unknown(bits))
    }

    fn derive(&mut self, value: G::Value, depth: u32) -> Option<Bounds> {
        let graph = self.graph;
        let depth = depth.checked_sub(1)?;
        self.budget = self.budget.checked_sub(1)?;
        if let Some(alternatives) = graph.alternatives(value) {
            return alternatives.into_iter().map(|it| self.bounds(it, depth)).reduce(Bounds::union);
        }
        let (op, operands) = graph.operation(value)?;
        let [a, b] = match *operands {
            [_, then, otherwise] if op == Op::Select => {
                return Some(self.bounds(then, depth).union(self.bounds(otherwise, depth)));
            }
            _ if !is_arithmetic(op) => return None,
            [only] => [self.bounds(only, depth); 2],
            [first, second] => [self.bounds(first, depth), self.bounds(second, depth)],
            _ => return None,
        };
        let bits = graph.ty(value).bits();
        let flags = if G::KEEPS_FLAGS { graph.flags(value) } else { Flags::NONE };
        let mut range = range_after(op, flags, a, b);
        if matches!(op, Op::Add | Op::Sub) && polynomial::has_product(graph, operands) {
            // Intervals lose sight of a value that stands in several terms, as the weight of a blend does.
            range = polynomial::range(self, value, depth).or(range);
        }
        let count = b.range.low.try_into().ok().filter(|&count| b.range.low == b.range.high && count < a.bits);
        Some(Bounds::new(bits, range, KnownBits::after(op, [a.known, b.known], a.bits, bits, count)))
    }

    /// A search of the same graph that has a budget of its own.
    pub fn afresh(&self, budget: u32) -> Self {
        Search { graph: self.graph, budget }
    }
}

fn is_arithmetic(op: Op) -> bool {
    use Op::*;
    matches!(op, Add | Sub | Mul | UDiv | SDiv | URem | SRem | Shl | LShr | AShr | And | Or | Xor | Abs)
        || matches!(op, SMin | SMax | UMin | UMax | AbsDiff | Ctpop | Ctlz | Cttz | Trunc | ZExt | SExt)
}

/// The numbers that an operation gives before they wrap.
fn range_after(op: Op, flags: Flags, a: Bounds, b: Bounds) -> Option<Range> {
    let counts = || {
        // A larger count gives poison, and the processor may take it for any other.
        let all = Range::up_to((a.bits - 1).into());
        let counts = b.unsigned().filter(|&counts| all.contains(counts)).unwrap_or(all);
        (counts.high < 127).then_some(counts)
    };
    let unless_poison = |exact: &dyn Fn(Range, Range) -> Option<Range>| {
        if flags.contains(Flags::NSW) {
            Some(exact(a.signed(), b.signed())?.intersection(Range::signed(a.bits)))
        } else {
            exact(a.range, b.range)
        }
    };
    match op {
        Op::Trunc => Some(a.range),
        Op::SExt => Some(a.signed()),
        Op::ZExt if flags.contains(Flags::NNEG) => Some(a.unsigned()?.intersection(Bounds::natural(a.bits).range)),
        Op::ZExt => a.unsigned(),
        Op::Add => unless_poison(&Range::plus),
        Op::Sub => unless_poison(&Range::minus),
        Op::Mul => unless_poison(&|a, b| a.corners(b, i128::checked_mul)),
        Op::Shl => a.range.corners(counts()?, |value, count| value.checked_mul(1 << count)),
        Op::AShr => a.signed().corners(counts()?, |value, count| Some(value >> count)),
        Op::LShr if a.unsigned().is_none() => Some(Range::up_to((u128::MAX >> counts()?.low).try_into().ok()?)),
        Op::LShr => a.unsigned()?.corners(counts()?, |value, count| Some(value >> count)),
        Op::SMin => a.signed().corners(b.signed(), |a, b| Some(a.min(b))),
        Op::SMax => a.signed().corners(b.signed(), |a, b| Some(a.max(b))),
        Op::UMax => a.unsigned()?.corners(b.unsigned()?, |a, b| Some(a.max(b))),
        Op::AbsDiff => Some(Range::up_to(a.largest().max(b.largest()).try_into().ok()?)),
        Op::And | Op::UMin => Some(Range::up_to(a.largest().min(b.largest()).try_into().ok()?)),
        Op::Xor if b.range == Range::exactly(-1) => b.range.minus(a.range),
        Op::UDiv => Some(Range::up_to(a.unsigned()?.high / b.unsigned().map_or(1, |it| it.low.max(1)))),
        Op::URem => Some(Range::up_to(a.largest().min(b.largest().checked_sub(1)?).try_into().ok()?)),
        Op::SDiv if b.signed().low > 0 => a.signed().corners(b.signed(), i128::checked_div),
        Op::SRem if b.signed().low > 0 => {
            let most = b.signed().high - 1;
            Some(Range { low: a.signed().low.clamp(-most, 0), high: a.signed().high.clamp(0, most) })
        }
        Op::Abs => Some(Range::up_to(a.signed().low.checked_neg()?.max(a.signed().high))),
        Op::Ctpop | Op::Ctlz | Op::Cttz => Some(Range::up_to(a.bits.into())),
        _ => None,
    }
}
