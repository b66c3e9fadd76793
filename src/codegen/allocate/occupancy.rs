//! For each physical register, a bit for each position at which it is taken.

use super::ranges::Segment;
use crate::codegen::mir::{Reg, RegSet, members};

/// This one is taken where a call returns, if the calling convention keeps some registers in part.
pub(super) const CALLS: Reg = Reg::NONE;

#[derive(Clone)]
pub(super) struct Occupancy {
    /// For each 64 positions, a word for each register.
    rows: Vec<[u64; 64]>,
}

/// The rows that a segment touches, each with the bits that it covers.
#[inline]
fn words(Segment { start, end }: Segment) -> impl Iterator<Item = (usize, u64)> {
    let first = start / 64;
    let last = (end - 1) / 64;
    (first..last + 1).map(move |row| {
        let from_start = if row == first { u64::MAX << (start % 64) } else { u64::MAX };
        let to_end = if row == last { u64::MAX >> (63 - (end - 1) % 64) } else { u64::MAX };
        (row as usize, from_start & to_end)
    })
}

impl Occupancy {
    pub fn new(positions: u32) -> Occupancy {
        Occupancy { rows: vec![[0; 64]; positions as usize / 64 + 1] }
    }

    #[inline]
    pub fn is_free(&self, reg: Reg, segments: &[Segment]) -> bool {
        segments.iter().all(|&segment| words(segment).all(|(row, bits)| self.rows[row][reg.index()] & bits == 0))
    }

    /// The lowest of some registers that is free throughout.
    #[inline]
    pub fn first_free(&self, candidates: RegSet, segments: &[Segment]) -> Option<Reg> {
        // Ranges come in order, so a conflict nearly always shows in the first word, and most have no other.
        let (row, bits) = words(segments[0]).next()?;
        let taken = &self.rows[row];
        let is_short = (segments[segments.len() - 1].end - 1) / 64 == segments[0].start / 64;
        let rest_is_free = |reg| is_short && segments.len() == 1 || self.is_free(reg, segments);
        members(candidates).find(|&reg| taken[reg.index()] & bits == 0 && rest_is_free(reg))
    }

    #[inline]
    pub fn occupy(&mut self, reg: Reg, segments: &[Segment]) {
        for &segment in segments {
            for (row, bits) in words(segment) {
                self.rows[row][reg.index()] |= bits;
            }
        }
    }

    pub fn vacate(&mut self, reg: Reg, segments: &[Segment]) {
        for &segment in segments {
            for (row, bits) in words(segment) {
                self.rows[row][reg.index()] &= !bits;
            }
        }
    }
}
