//! Intervals of whole numbers.

use crate::ir::low_bits;

/// The least and the greatest of some numbers.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) struct Range {
    pub low: i128,
    pub high: i128,
}

impl Range {
    pub fn exactly(number: i128) -> Range {
        Range { low: number, high: number }
    }

    pub fn up_to(high: i128) -> Range {
        Range { low: 0, high }
    }

    /// All the signed numbers of so many bits.
    pub fn signed(bits: u32) -> Range {
        let high = low_bits(bits - 1) as i128;
        Range { low: !high, high }
    }

    /// All the unsigned numbers of so many bits, unless some are too large.
    pub fn unsigned(bits: u32) -> Option<Range> {
        Some(Range::up_to(low_bits(bits).try_into().ok()?))
    }

    pub fn contains(self, other: Range) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    pub fn fits_signed(self, bits: u32) -> bool {
        Range::signed(bits).contains(self)
    }

    pub fn fits_unsigned(self, bits: u32) -> bool {
        self.low >= 0 && self.high as u128 <= low_bits(bits)
    }

    pub fn union(self, other: Range) -> Range {
        Range { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The numbers in both. If there are none, the value is poison, and any range will do.
    pub fn intersection(self, other: Range) -> Range {
        let both = Range { low: self.low.max(other.low), high: self.high.min(other.high) };
        if both.low <= both.high { both } else { self }
    }

    pub fn plus(self, other: Range) -> Option<Range> {
        Some(Range { low: self.low.checked_add(other.low)?, high: self.high.checked_add(other.high)? })
    }

    pub fn minus(self, other: Range) -> Option<Range> {
        Some(Range { low: self.low.checked_sub(other.high)?, high: self.high.checked_sub(other.low)? })
    }

    /// The range of an operation that is monotonic in each operand.
    pub fn corners(self, other: Range, op: impl Fn(i128, i128) -> Option<i128>) -> Option<Range> {
        let corner = |a: i128, b: i128| op(a, b).map(Range::exactly);
        let from_low = corner(self.low, other.low)?.union(corner(self.low, other.high)?);
        let from_high = corner(self.high, other.low)?.union(corner(self.high, other.high)?);
        Some(from_low.union(from_high))
    }

    /// The same numbers modulo `2^bits`, within a window of that size, unless they straddle its edge.
    pub fn wrapped_into(self, window: Range, bits: u32) -> Option<Range> {
        if window.contains(self) {
            return Some(self);
        }
        let above = self.low.checked_sub(window.low)?;
        let periods = above.checked_shr(bits)? << bits;
        let moved = self.minus(Range::exactly(periods))?;
        window.contains(moved).then_some(moved)
    }
}
