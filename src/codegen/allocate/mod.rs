//! Register allocation. It needs two-address code, and leaves physical registers and stack objects.
//!
//! Copies are coalesced, and then each live range takes the first register that is free throughout
//! it, in order of their starts. Only when none is free does the rest come into play: the range
//! evicts lighter ones, or is split in stages, into a piece for each innermost loop that uses it, then for each
//! run of a block, then for each instruction. Between its pieces a value lives on the stack, or
//! nowhere if it is a constant. Copies that become needless stay, for the checker to see.

mod check;
mod evict;
mod occupancy;
mod pressure;
mod ranges;
pub(super) mod reuse;
mod rewrite;
mod split;

pub(crate) use check::check;

use self::occupancy::{CALLS, Occupancy};
use self::pressure::Pressure;
use self::ranges::{Ranges, Segment};
use super::Counters;
use super::mir::{Function, Isa, Liveness, Reg, RegSet};

struct Allocator<'a, I: Isa> {
    function: &'a mut Function<I>,
    liveness: &'a Liveness,
    counters: &'a mut Counters,
    ranges: Ranges,
    occupancy: Occupancy,
    /// The registers that may be handed out.
    available: RegSet,
    used: RegSet,
}

/// Returns the registers that it has handed out.
pub(crate) fn run<I: Isa>(
    function: &mut Function<I>,
    liveness: &Liveness,
    counters: &mut Counters,
) -> Result<RegSet, String> {
    let (mut ranges, occupancy) = Ranges::new(function, liveness);
    ranges.coalesce(function);
    let convention = function.convention;
    let available = !convention.reserved;
    let mut allocator = Allocator { function, liveness, counters, ranges, occupancy, available, used: 0 };
    if convention.partly_kept != 0 {
        for reg in (Reg::FIRST_VIRTUAL..allocator.function.reg_count() as u32).map(Reg) {
            allocator.ranges[reg].allowed &= allocator.keeping(reg, &allocator.ranges[reg].segments);
        }
    }
    let mut pressure = None;
    // Wide spills need an aligned frame, which takes the frame pointer, so the general registers come last.
    allocator.assign_all(false, &mut pressure)?;
    if allocator.function.needs_frame_pointer() {
        allocator.available &= !convention.frame_pointer.bit();
    }
    if allocator.function.moves_stack {
        allocator.available &= !convention.base_pointer.bit();
    }
    allocator.assign_all(true, &mut pressure)?;
    allocator.rewrite(pressure.as_deref());
    Ok(allocator.used)
}

impl<I: Isa> Allocator<'_, I> {
    /// Gives a register to each range of the general class, or to each of the others.
    fn assign_all(&mut self, general: bool, pressure: &mut Option<Box<Pressure<I>>>) -> Result<(), String> {
        for reg in std::mem::take(&mut self.ranges.definitions[usize::from(general)]).into_iter().rev() {
            let reg = self.ranges.leader(reg);
            if std::mem::replace(&mut self.ranges[reg].seen, true) {
                continue;
            }
            if let Some(pressure) = pressure {
                self.assign_pieces(pressure, self.ranges[reg].start())?;
                self.assign_somehow(pressure, reg)?;
            } else if !self.assign_free(reg) {
                let pressure = pressure.insert(Box::new(Pressure::new(self)));
                self.make_room(pressure, reg)?;
                pressure.owners.insert(reg, &self.ranges[reg]);
            }
        }
        if let Some(pressure) = pressure {
            self.assign_pieces(pressure, u32::MAX)?;
        }
        Ok(())
    }

    /// The registers of which each call within some segments keeps as much as a value needs, if it keeps them at all.
    #[inline]
    fn keeping(&self, value: Reg, segments: &[Segment]) -> RegSet {
        let convention = self.function.convention;
        let is_too_wide = convention.partly_kept != 0 && self.function.width(value) > convention.kept_width;
        if is_too_wide && !self.occupancy.is_free(CALLS, segments) { !convention.partly_kept } else { RegSet::MAX }
    }

    /// Gives a register to each waiting piece that starts by `position`.
    fn assign_pieces(&mut self, pressure: &mut Pressure<I>, position: u32) -> Result<(), String> {
        while let Some(piece) = pressure.next_piece(position) {
            self.assign_somehow(pressure, piece)?;
        }
        Ok(())
    }

    fn assign_somehow(&mut self, pressure: &mut Pressure<I>, reg: Reg) -> Result<(), String> {
        if !pressure.may_try(&self.ranges[reg]) {
            return self.split(pressure, reg);
        }
        if !self.assign_free(reg) {
            self.make_room(pressure, reg)?;
        }
        pressure.owners.insert(reg, &self.ranges[reg]);
        Ok(())
    }

    /// Prefers the register that a copy suggests, and then those that need no saving.
    #[inline]
    fn assign_free(&mut self, reg: Reg) -> bool {
        let range = &self.ranges[reg];
        let allowed = range.allowed & self.available;
        let among = |set: RegSet| self.occupancy.first_free(allowed & set, &range.segments);
        let hinted = if range.hint.is_some() { among(range.hint.bit()) } else { None };
        let caller_saved = self.function.convention.caller_saved;
        let free = hinted.or_else(|| among(caller_saved)).or_else(|| among(!caller_saved));
        free.inspect(|&physical| self.assign(reg, physical)).is_some()
    }

    #[inline]
    fn assign(&mut self, reg: Reg, physical: Reg) {
        self.occupancy.occupy(physical, &self.ranges[reg].segments);
        self.ranges[reg].assigned = physical;
        self.used |= physical.bit();
    }
}
