//! Hands out the addresses of one region, the lowest that fit first.

use std::collections::BTreeMap;
use std::ops::Range;

pub(super) struct Arena {
    /// The end of each free stretch, by its start. No two touch.
    free: BTreeMap<usize, usize>,
}

impl Arena {
    pub fn new(region: Range<usize>) -> Arena {
        Arena { free: BTreeMap::from([(region.start, region.end)]) }
    }

    pub fn take(&mut self, size: usize, alignment: usize) -> Option<Range<usize>> {
        let within = |start: usize| start.next_multiple_of(alignment)..start.next_multiple_of(alignment) + size;
        let (&start, &end) = self.free.iter().find(|&(&start, &end)| within(start).end <= end)?;
        let taken = within(start);
        self.free.remove(&start);
        self.free.extend([(start, taken.start), (taken.end, end)].into_iter().filter(|(start, end)| start < end));
        Some(taken)
    }

    pub fn give_back(&mut self, taken: Range<usize>) {
        let before = self.free.range(..taken.start).next_back().filter(|&(_, &end)| end == taken.start);
        let start = before.map_or(taken.start, |(&start, _)| start);
        let end = self.free.remove(&taken.end).unwrap_or(taken.end);
        self.free.insert(start, end);
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::proptest;

    use super::*;

    proptest! {
        #[test]
        fn what_is_taken_is_aligned_and_apart_and_all_comes_back(steps in vec((1..40_usize, 0..6_u32, 0..8_usize), 0..60)) {
            let mut arena = Arena::new(7..400);
            let mut held: Vec<Range<usize>> = Vec::new();
            for (size, align_log2, freed) in steps {
                if let Some(taken) = arena.take(size, 1 << align_log2) {
                    assert!(taken.start >= 7 && taken.end <= 400);
                    assert_eq!((taken.len(), taken.start % (1_usize << align_log2)), (size, 0));
                    assert!(held.iter().all(|other| other.end <= taken.start || taken.end <= other.start));
                    held.push(taken);
                }
                if freed < held.len() / 2 {
                    arena.give_back(held.swap_remove(freed));
                }
            }
            held.into_iter().for_each(|taken| arena.give_back(taken));
            assert_eq!([arena.take(393, 1), arena.take(1, 1)], [Some(7..400), None]);
        }
    }
}
