//! Live ranges, and the coalescing of those that a copy joins.
//!
//! The instructions are numbered in order, with one more number for the end of each block.
//! Number `n` reads at position `2n` and writes at `2n + 1`.

use std::ops::{Index, IndexMut};

use smallvec::SmallVec;

use super::occupancy::{CALLS, Occupancy};
use crate::codegen::mir::{Function, Inst, Isa, Liveness, Reg, RegSet, members};

/// The positions from `start` up to, but without, `end`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) struct Segment {
    pub start: u32,
    pub end: u32,
}

/// In order, and apart.
pub(super) type Segments = SmallVec<[Segment; 3]>;

#[derive(Clone)]
pub(super) struct Range {
    pub segments: Segments,
    pub allowed: RegSet,
    /// A physical register that it is copied from or to.
    pub hint: Reg,
    pub assigned: Reg,
    /// The range that it was merged into, or itself.
    leader: Reg,
    /// Whether it has had its turn.
    pub seen: bool,
}

impl Range {
    pub fn new(reg: Reg, segments: Segments, allowed: RegSet, hint: Reg) -> Range {
        Range { segments, allowed, hint, assigned: Reg::NONE, leader: reg, seen: false }
    }

    pub fn start(&self) -> u32 {
        self.segments[0].start
    }

    pub fn end(&self) -> u32 {
        self.segments[self.segments.len() - 1].end
    }

    /// The segments that end after a position.
    #[inline]
    pub fn after(&self, position: u32) -> &[Segment] {
        &self.segments[self.segments.partition_point(|segment| segment.end <= position)..]
    }

    pub fn covers(&self, position: u32) -> bool {
        self.after(position).first().is_some_and(|segment| segment.start <= position)
    }

    #[inline]
    fn overlaps(&self, other: Segment) -> bool {
        self.after(other.start).first().is_some_and(|segment| segment.start < other.end)
    }

    /// Adds a segment that overlaps none, and joins it to its neighbours.
    fn insert(&mut self, new: Segment) {
        let at = self.segments.len() - self.after(new.start).len();
        let joins_previous = at > 0 && self.segments[at - 1].end == new.start;
        let joins_next = self.segments.get(at).is_some_and(|next| next.start == new.end);
        match (joins_previous, joins_next) {
            (true, true) => self.segments[at - 1].end = self.segments.remove(at).end,
            (true, false) => self.segments[at - 1].end = new.end,
            (false, true) => self.segments[at].start = new.start,
            (false, false) => self.segments.insert(at, new),
        }
    }

    /// Adds a segment while they are still being found, last first.
    #[inline]
    fn prepend(&mut self, start: u32, end: u32) {
        match self.segments.last_mut() {
            Some(next) if next.start == end => next.start = start,
            _ => self.segments.push(Segment { start, end }),
        }
    }
}

pub(super) struct Ranges {
    /// By register, and then for the pieces that splitting makes.
    pub all: Vec<Range>,
    /// What each instruction defines, last first: the vectors and masks, and the general registers.
    pub definitions: [Vec<Reg>; 2],
    /// The first position of each block by rank, and then the end of the last.
    pub block_starts: Vec<u32>,
    /// The copies between virtual registers, last first.
    copies: Vec<VirtualCopy>,
}

struct VirtualCopy {
    to: Reg,
    from: Reg,
    /// That of its block.
    heat: u32,
}

/// The state of the walk from the last instruction to the first.
struct Walk {
    ranges: Ranges,
    fixed: Occupancy,
    /// For each register that is live, the position where its segment ends; else zero.
    ends: Vec<u32>,
}

impl Ranges {
    /// Also returns the positions at which instructions need particular registers.
    pub fn new<I: Isa>(function: &Function<I>, liveness: &Liveness) -> (Ranges, Occupancy) {
        let mut block_starts = Vec::with_capacity(function.order.len() + 1);
        let mut position = 0;
        for &block in &function.order {
            block_starts.push(position);
            position += 2 * (function[block].insts.len() as u32 + 1);
        }
        block_starts.push(position);
        let blank = |reg| Range::new(reg, Segments::new(), I::members(function.class(reg), function.target), Reg::NONE);
        let all = (0..function.reg_count() as u32).map(Reg).map(blank).collect();
        let definitions = [(); 2].map(|()| Vec::with_capacity(position as usize / 2));
        let copies = Vec::with_capacity(position as usize / 4);
        let ranges = Ranges { all, definitions, block_starts, copies };
        let mut walk = Walk { ranges, fixed: Occupancy::new(position), ends: vec![0; function.reg_count()] };
        for (rank, &block) in function.order.iter().enumerate().rev() {
            liveness.step_back_into(rank, |reg, is_live| match is_live {
                true => walk.ends[reg.index()] = position,
                false => walk.ranges[reg].prepend(position, std::mem::take(&mut walk.ends[reg.index()])),
            });
            position -= 2;
            let heat = function.heat(block);
            for &id in function[block].insts.iter().rev() {
                position -= 2;
                walk.step(function, &function[id], position, heat);
            }
        }
        for range in &mut walk.ranges.all {
            if range.segments.len() > 1 {
                range.segments.reverse();
            }
        }
        (walk.ranges, walk.fixed)
    }

    /// Merges the two sides of each copy unless they overlap, the hottest copies first.
    pub fn coalesce<I: Isa>(&mut self, function: &mut Function<I>) {
        let mut copies = std::mem::take(&mut self.copies);
        copies.sort_by_key(|copy| copy.heat);
        for &VirtualCopy { to, from, .. } in copies.iter().rev() {
            let mut kept = self.compress(from);
            let mut merged = self.compress(to);
            if self[kept].segments.len() < self[merged].segments.len() {
                std::mem::swap(&mut kept, &mut merged);
            }
            if kept == merged || self[merged].segments.iter().any(|&segment| self[kept].overlaps(segment)) {
                continue;
            }
            let Range { allowed, hint, .. } = self[merged];
            let segments = std::mem::take(&mut self[merged].segments);
            let range = &mut self[kept];
            for &segment in segments.iter() {
                range.insert(segment);
            }
            range.allowed &= allowed;
            range.hint = if range.hint.is_some() { range.hint } else { hint };
            self[merged].leader = kept;
            function.widen(kept, function.width(merged));
        }
        for &VirtualCopy { to, from, .. } in &copies {
            self.compress(to);
            self.compress(from);
        }
    }

    #[inline]
    fn compress(&mut self, mut reg: Reg) -> Reg {
        let mut leader = reg;
        while self[leader].leader != leader {
            leader = self[leader].leader;
        }
        while reg != leader {
            reg = std::mem::replace(&mut self[reg].leader, leader);
        }
        leader
    }

    /// The register that stands for all those that were merged with this one.
    #[inline]
    pub fn leader(&self, reg: Reg) -> Reg {
        self[reg].leader
    }

    /// The rank of the block that holds a position.
    pub fn block_at(&self, position: u32) -> usize {
        self.block_starts.partition_point(|&start| start <= position) - 1
    }
}

impl Walk {
    #[inline]
    fn step<I: Isa>(&mut self, function: &Function<I>, inst: &Inst<I>, position: u32, heat: u32) {
        for reg in inst.results() {
            let range = &mut self.ranges.all[reg.index()];
            let end = std::mem::take(&mut self.ends[reg.index()]);
            range.prepend(position + 1, end.max(position + 2));
            self.ranges.definitions[usize::from(range.allowed & I::GENERAL != 0)].push(reg);
        }
        for (_, reg) in inst.inputs() {
            self.ends[reg.index()] = self.ends[reg.index()].max(position + 1);
        }
        if I::is_choosy(inst, function.target) {
            self.ranges[inst.predicate()].allowed &= I::PREDICATES;
            let allowed = I::allowed_in(inst, function.target);
            if allowed != RegSet::MAX {
                for &reg in &inst.regs {
                    self.ranges[reg].allowed &= allowed;
                }
            }
        }
        let to = inst.result();
        let from = inst.source(0);
        if inst.op == I::COPY && to.is_virtual() && from.is_virtual() {
            self.ranges.copies.push(VirtualCopy { to, from, heat });
        } else if inst.names_physical() || I::is_effect(inst.op) {
            self.step_physical(function, inst, position);
        }
    }

    fn step_physical<I: Isa>(&mut self, function: &Function<I>, inst: &Inst<I>, position: u32) {
        for reg in members(inst.physical_results(function.convention)) {
            let end = std::mem::take(&mut self.ends[reg.index()]).max(position + 2);
            self.fixed.occupy(reg, &[Segment { start: position + 1, end }]);
        }
        if function.convention.partly_kept != 0 && inst.is_call() {
            self.fixed.occupy(CALLS, &[Segment { start: position + 1, end: position + 2 }]);
        }
        for reg in members(inst.physical_inputs()) {
            self.ends[reg.index()] = self.ends[reg.index()].max(position + 1);
        }
        if inst.op == I::COPY {
            let to = inst.result();
            let from = inst.source(0);
            self.ranges[to.max(from)].hint = to.min(from);
        }
    }
}

impl Index<Reg> for Ranges {
    type Output = Range;
    fn index(&self, reg: Reg) -> &Range {
        &self.all[reg.index()]
    }
}

impl IndexMut<Reg> for Ranges {
    fn index_mut(&mut self, reg: Reg) -> &mut Range {
        &mut self.all[reg.index()]
    }
}
