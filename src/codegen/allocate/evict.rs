//! Takes a register from ranges that need it less.

use smallvec::SmallVec;

use super::Allocator;
use super::pressure::{Pressure, Weight};
use super::ranges::{Range, Segment};
use crate::codegen::mir::{Isa, Reg, members};

/// For each physical register, the segments that it holds, in order, and whose they are.
pub(super) struct Owners(Vec<Vec<(Segment, Reg)>>);

impl Owners {
    pub fn new() -> Owners {
        Owners(vec![Vec::new(); Reg::NONE.index()])
    }

    /// Records a range if it has a register.
    pub fn insert(&mut self, reg: Reg, range: &Range) {
        let Some(held) = self.0.get_mut(range.assigned.index()) else { return };
        for &segment in &range.segments {
            held.insert(held.partition_point(|(other, _)| other.start < segment.start), (segment, reg));
        }
    }

    fn remove(&mut self, range: &Range) {
        let held = &mut self.0[range.assigned.index()];
        for segment in range.segments.iter().rev() {
            held.remove(held.partition_point(|(other, _)| other.start < segment.start));
        }
    }

    /// The ranges that hold a register during a segment.
    fn during(&self, physical: Reg, segment: Segment) -> impl Iterator<Item = Reg> + '_ {
        let held = &self.0[physical.index()];
        let first = held.partition_point(|(other, _)| other.end <= segment.start);
        held[first..].iter().take_while(move |(other, _)| other.start < segment.end).map(|&(_, reg)| reg)
    }
}

impl<I: Isa> Allocator<'_, I> {
    /// Finds a register for a range although none is free, or splits the range.
    pub(super) fn make_room(&mut self, pressure: &mut Pressure<I>, reg: Reg) -> Result<(), String> {
        let Some(physical) = self.cheapest_to_take(pressure, reg) else { return self.split(pressure, reg) };
        let owners = self.ranges[reg].segments.iter().flat_map(|&segment| pressure.owners.during(physical, segment));
        let mut evicted: SmallVec<[Reg; 8]> = owners.collect();
        evicted.sort_unstable();
        evicted.dedup();
        for &other in &evicted {
            pressure.owners.remove(&self.ranges[other]);
            self.occupancy.vacate(physical, &self.ranges[other].segments);
            self.ranges[other].assigned = Reg::NONE;
        }
        self.assign(reg, physical);
        // What is evicted evicts nothing in turn, so that the process ends.
        for other in evicted {
            if self.assign_free(other) {
                pressure.owners.insert(other, &self.ranges[other]);
            } else {
                self.split(pressure, other)?;
            }
        }
        Ok(())
    }

    /// The register whose heaviest owner is lightest, if that is lighter than the range.
    fn cheapest_to_take(&self, pressure: &Pressure<I>, reg: Reg) -> Option<Reg> {
        let range = &self.ranges[reg];
        let mut limit = pressure.weight(reg);
        let mut cheapest = None;
        for physical in members(range.allowed & self.available) {
            let mut owners = range.segments.iter().flat_map(|&segment| pressure.owners.during(physical, segment));
            let heaviest = owners.try_fold(Weight::NONE, |most, other| {
                let weight = most.max(pressure.weight_against(other, reg));
                (weight < limit).then_some(weight)
            });
            if let Some(weight) = heaviest
                && pressure.fixed.is_free(physical, &range.segments)
            {
                limit = weight;
                cheapest = Some(physical);
            }
        }
        cheapest
    }
}
