//! What the allocator needs to know once registers run out: where each value is used, and what it is worth.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Allocator;
use super::evict::Owners;
use super::occupancy::Occupancy;
use super::ranges::{Range, Segment, Segments};
use crate::codegen::mir::{BlockId, Function, Inst, InstId, Isa, Reg, set_bits, slot};

/// The positions that a long range spans at least.
const LONG: u32 = 4096;
/// Trying a range takes time by its length, so long ones get a try only until they would fill so many registers.
const LONG_TRIES: u64 = 128;

/// An instruction that reads or writes a value.
#[derive(Clone, Copy)]
pub(super) struct Mention {
    /// Where the instruction reads.
    pub position: u32,
    pub inst: InstId,
    /// See [`region_of`].
    pub region: u32,
    /// It changes at each block and each call.
    pub run: u32,
    heat: u8,
    pub reads: bool,
    pub writes: bool,
}

/// What a range or a piece covers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Whole,
    /// The blocks of one region. It is loaded and stored on the region's edges.
    Region(u32),
    /// Some mentions in a row, in one block.
    Run,
    Instruction,
}

/// How much a range gains from a register. What lies within one loop outweighs all that could be
/// spilled outside that loop; after that, mentions count for more the hotter and the closer they are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Weight {
    heat: u8,
    density: u32,
}

impl Weight {
    pub const NONE: Weight = Weight { heat: 0, density: 0 };
    const INDIVISIBLE: Weight = Weight { heat: u8::MAX, density: 0 };

    fn new(heat: u8, gain: u64, length: u32) -> Weight {
        Weight { heat, density: (gain as f32 * 2048.0 / (length + 8) as f32) as u32 }
    }
}

/// How a value is defined, before any instruction is changed.
#[derive(Clone, Copy)]
pub(super) enum Nature {
    /// Once, by this instruction, which can be repeated anywhere.
    Constant(InstId),
    /// Once.
    Fixed,
    Changing,
}

#[derive(Clone)]
pub(super) struct Piece {
    /// The whole range that it is part of.
    pub value: Reg,
    pub stage: Stage,
    pub mentions: std::ops::Range<usize>,
    weight: Weight,
    /// The region that has all its mentions, or zero.
    region: u32,
    pub nature: Nature,
    /// Of a whole range that is split: the index of its home.
    pub home: Option<u32>,
}

/// Where a value is while it has no register.
#[derive(Clone, Copy)]
pub(super) struct Home<I: Isa> {
    /// The instruction that fetches or remakes it.
    pub reload: Inst<I>,
    pub is_constant: bool,
}

/// What is needed only once registers run out.
pub(super) struct Pressure<I: Isa> {
    pub owners: Owners,
    /// The positions at which instructions need particular registers.
    pub fixed: Occupancy,
    pub mentions: Vec<Mention>,
    /// In step with the ranges.
    pub pieces: Vec<Piece>,
    pub regions: Vec<Segments>,
    pub homes: Vec<Home<I>>,
    pub waiting: BinaryHeap<Reverse<(u32, Reg)>>,
    /// For each width, the stack objects that hold spills, by the position from which they are free.
    pub slots: [BinaryHeap<Reverse<(u32, u32)>>; 7],
    /// The positions that long ranges may still be tried on.
    patience: u64,
}

/// The hot blocks of a loop, less those of the loops within it, form a region. Zero stands for none.
pub(super) fn region_of<I: Isa>(function: &Function<I>, block: BlockId) -> u32 {
    if function[block].cold { 0 } else { function[block].around }
}

impl<I: Isa> Pressure<I> {
    pub fn new(allocator: &Allocator<'_, I>) -> Pressure<I> {
        let (mentions, starts) = find_mentions(allocator);
        let mut owners = Owners::new();
        let mut fixed = allocator.occupancy.clone();
        let mut pieces = Vec::with_capacity(allocator.ranges.all.len() + 64);
        for (range, value) in allocator.ranges.all.iter().zip((0..).map(Reg)) {
            let own = starts[value.index()] as usize..starts[value.index() + 1] as usize;
            let nature = Nature::of(allocator.function, &mentions[own.clone()]);
            pieces.push(Piece::new(value, Stage::Whole, nature, range, &mentions, own));
            if range.assigned.is_some() {
                owners.insert(value, range);
                fixed.vacate(range.assigned, &range.segments);
            }
        }
        let regions = find_regions(allocator);
        let (homes, waiting, slots) = Default::default();
        let patience = LONG_TRIES * allocator.ranges.block_starts.last().map_or(0, |&end| u64::from(end));
        Pressure { owners, fixed, mentions, pieces, regions, homes, waiting, slots, patience }
    }

    /// Whether to look for a register for all of a range.
    pub fn may_try(&mut self, range: &Range) -> bool {
        if range.end() - range.start() < LONG {
            return true;
        }
        let length: u32 = range.segments.iter().map(|segment| segment.end - segment.start).sum();
        self.patience = self.patience.saturating_sub(length.into());
        self.patience > 0 || length < LONG
    }

    pub fn weight(&self, reg: Reg) -> Weight {
        self.pieces[reg.index()].weight
    }

    /// What evicting `victim` would cost. If it is used in the rival's loop, what counts is its use there.
    pub fn weight_against(&self, victim: Reg, rival: Reg) -> Weight {
        let piece = &self.pieces[victim.index()];
        let region = self.pieces[rival.index()].region;
        if region == 0 || piece.region != 0 || piece.stage != Stage::Whole {
            return piece.weight;
        }
        let parts = &self.regions[region as usize];
        let mentions = &self.mentions[piece.mentions.clone()];
        let start = parts[0].start;
        let end = parts[parts.len() - 1].end;
        let [first, last] = [start, end].map(|bound| mentions.partition_point(|mention| mention.position < bound));
        let gain = match piece.nature {
            Nature::Constant(_) => 1,
            Nature::Fixed => 2,
            Nature::Changing => 6,
        };
        match mentions[first..last].iter().find(|mention| mention.region == region) {
            Some(&Mention { heat, .. }) => Weight::new(heat, (gain * (last - first) as u64) << (3 * heat), end - start),
            None => piece.weight,
        }
    }

    pub fn home(&self, value: Reg) -> Option<&Home<I>> {
        self.pieces[value.index()].home.map(|index| &self.homes[index as usize])
    }

    pub fn next_piece(&mut self, position: u32) -> Option<Reg> {
        self.waiting.peek().filter(|Reverse((start, _))| *start <= position)?;
        self.waiting.pop().map(|Reverse((_, piece))| piece)
    }
}

/// The mentions of all values, by value and then by position, and where those of each value start.
fn find_mentions<I: Isa>(allocator: &Allocator<'_, I>) -> (Vec<Mention>, Vec<u32>) {
    let Allocator { function, ranges, .. } = allocator;
    let mut found: Vec<(Reg, Mention)> = Vec::with_capacity(function.insts.len() * 3);
    let mut starts = vec![0; ranges.all.len() + 1];
    let mut run = 0;
    for (&block, &start) in function.order.iter().zip(&ranges.block_starts) {
        let region = region_of(function, block);
        let heat = function.heat(block).min(8) as u8;
        for (&id, position) in function[block].insts.iter().zip((start..).step_by(2)) {
            let inst = &function[id];
            let first = found.len();
            for place in set_bits(inst.virtual_slots()) {
                let value = ranges.leader(inst.regs[place]);
                let writes = place < slot::PREDICATE;
                match found[first..].iter_mut().find(|(other, _)| *other == value) {
                    Some((_, mention)) => mention.reads |= !writes,
                    None => {
                        found.push((value, Mention { position, inst: id, region, run, heat, reads: !writes, writes }));
                        starts[value.index()] += 1;
                    }
                }
            }
            // A copy from a value to itself needs no register.
            if inst.op == I::COPY && found.len() == first + 1 && found[first].1.reads && found[first].1.writes {
                starts[found[first].0.index()] -= 1;
                found.pop();
            }
            run += u32::from(inst.is_call());
        }
        run += 1;
    }
    for index in 1..starts.len() {
        starts[index] += starts[index - 1];
    }
    let mut mentions: Vec<Mention> = found.iter().map(|&(_, mention)| mention).collect();
    for &(value, mention) in found.iter().rev() {
        starts[value.index()] -= 1;
        mentions[starts[value.index()] as usize] = mention;
    }
    (mentions, starts)
}

impl Nature {
    fn of<I: Isa>(function: &Function<I>, mentions: &[Mention]) -> Nature {
        let mut definitions = mentions.iter().filter(|mention| mention.writes).map(|mention| mention.inst);
        match (definitions.next(), definitions.next()) {
            (Some(id), None) if function[id].is_constant() => Nature::Constant(id),
            (_, None) => Nature::Fixed,
            _ => Nature::Changing,
        }
    }
}

impl Piece {
    pub fn new(
        value: Reg,
        stage: Stage,
        nature: Nature,
        range: &Range,
        all: &[Mention],
        own: std::ops::Range<usize>,
    ) -> Piece {
        let mentions = &all[own.clone()];
        let shared = mentions.first().filter(|first| mentions.iter().all(|mention| mention.region == first.region));
        let (region, heat) = shared.map_or((0, 0), |first| (first.region, first.heat));
        let accesses = |mention: &Mention| u64::from(mention.reads) + 2 * u64::from(mention.writes);
        let gain: u64 = mentions.iter().map(|mention| accesses(mention) << (3 * mention.heat)).sum();
        let length = range.segments.iter().map(|segment| segment.end - segment.start).sum();
        let weight = match nature {
            _ if stage == Stage::Instruction => Weight::INDIVISIBLE,
            Nature::Constant(_) => Weight::new(heat, gain, length),
            _ => Weight::new(heat, 2 * gain, length),
        };
        Piece { value, stage, mentions: own, weight, region, nature, home: None }
    }
}

/// The positions of each region.
fn find_regions<I: Isa>(Allocator { function, ranges, .. }: &Allocator<'_, I>) -> Vec<Segments> {
    let mut regions = vec![Segments::new(); function.loops.len()];
    for (&block, bounds) in function.order.iter().zip(ranges.block_starts.windows(2)) {
        let parts = &mut regions[region_of(function, block) as usize];
        match parts.last_mut() {
            Some(previous) if previous.end == bounds[0] => previous.end = bounds[1],
            _ => parts.push(Segment { start: bounds[0], end: bounds[1] }),
        }
    }
    regions
}
