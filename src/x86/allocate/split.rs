//! Splits a range that gets no register into shorter pieces, and gives its value a home between them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Allocator;
use super::evict::Owners;
use super::occupancy::Occupancy;
use super::ranges::{Range, Segment, Segments, allowed_in, class_members};
use crate::x86::mir::{Address, Anchor, BlockId, Function, Inst, InstId, Reg, set_bits, slot};
use crate::x86::table::Opcode;

/// An instruction that reads or writes a value.
#[derive(Clone, Copy)]
pub(super) struct Mention {
    /// Where the instruction reads.
    pub position: u32,
    pub inst: InstId,
    /// See [`region_of`].
    region: u32,
    /// It changes at each block and each call.
    run: u32,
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

#[derive(Clone)]
pub(super) struct Piece {
    /// The whole range that it is part of.
    pub value: Reg,
    pub stage: Stage,
    pub mentions: std::ops::Range<usize>,
    weight: Weight,
    /// The region that has all its mentions, or zero.
    region: u32,
    /// What an average mention gains, whatever its heat.
    gain: u8,
    /// Of a whole range that is split: the index of its home.
    home: Option<u32>,
}

/// Where a value is while it has no register.
#[derive(Clone, Copy)]
pub(super) struct Home {
    /// The instruction that fetches or remakes it.
    pub reload: Inst,
    pub is_constant: bool,
}

/// What is needed only once registers run out.
pub(super) struct Pressure {
    pub owners: Owners,
    /// The positions at which instructions need particular registers.
    pub fixed: Occupancy,
    pub mentions: Vec<Mention>,
    /// In step with the ranges.
    pub pieces: Vec<Piece>,
    regions: Vec<Segments>,
    homes: Vec<Home>,
    waiting: BinaryHeap<Reverse<(u32, Reg)>>,
    /// For each width, the stack objects that hold spills, by the position from which they are free.
    slots: [BinaryHeap<Reverse<(u32, u32)>>; 7],
}

/// The hot blocks of a loop, less those of the loops within it, form a region. Zero stands for none.
pub(super) fn region_of(function: &Function, block: BlockId) -> u32 {
    if function[block].cold { 0 } else { function[block].around }
}

impl Pressure {
    pub fn new(allocator: &Allocator<'_>) -> Pressure {
        let (mentions, starts) = find_mentions(allocator);
        let (mut owners, mut fixed) = (Owners::new(), allocator.occupancy.clone());
        let mut pieces = Vec::with_capacity(allocator.ranges.all.len() + 64);
        for (range, value) in allocator.ranges.all.iter().zip((0..).map(Reg)) {
            let own = starts[value.index()] as usize..starts[value.index() + 1] as usize;
            let weight = weigh(allocator.function, range, &mentions[own.clone()]);
            let (region, gain) =
                (region_of_all(&mentions[own.clone()]), usual_gain(allocator.function, &mentions[own.clone()]));
            pieces.push(Piece { value, stage: Stage::Whole, mentions: own, weight, region, gain, home: None });
            if range.assigned.is_some() {
                owners.insert(value, range);
                fixed.vacate(range.assigned, &range.segments);
            }
        }
        let (regions, (homes, waiting, slots)) = (find_regions(allocator), Default::default());
        Pressure { owners, fixed, mentions, pieces, regions, homes, waiting, slots }
    }

    pub fn weight(&self, reg: Reg) -> Weight {
        self.pieces[reg.index()].weight
    }

    /// What evicting `victim` would cost. If it is used in the rival's loop, what counts is its use there.
    pub fn weight_against(&self, victim: Reg, rival: Reg) -> Weight {
        let (piece, region) = (&self.pieces[victim.index()], self.pieces[rival.index()].region);
        if region == 0 || piece.region != 0 || piece.stage != Stage::Whole {
            return piece.weight;
        }
        let (parts, mentions) = (&self.regions[region as usize], &self.mentions[piece.mentions.clone()]);
        let (start, end) = (parts[0].start, parts[parts.len() - 1].end);
        let [first, last] = [start, end].map(|bound| mentions.partition_point(|mention| mention.position < bound));
        match mentions[first..last].iter().find(|mention| mention.region == region) {
            Some(&Mention { heat, .. }) => {
                Weight::new(heat, (u64::from(piece.gain) * (last - first) as u64) << (3 * heat), end - start)
            }
            None => piece.weight,
        }
    }

    pub fn home(&self, value: Reg) -> Option<&Home> {
        self.pieces[value.index()].home.map(|index| &self.homes[index as usize])
    }

    pub fn next_piece(&mut self, position: u32) -> Option<Reg> {
        self.waiting.peek().filter(|Reverse((start, _))| *start <= position)?;
        self.waiting.pop().map(|Reverse((_, piece))| piece)
    }
}

/// The mentions of all values, by value and then by position, and where those of each value start.
fn find_mentions(allocator: &Allocator<'_>) -> (Vec<Mention>, Vec<u32>) {
    let Allocator { function, ranges, .. } = allocator;
    let mut found: Vec<(Reg, Mention)> = Vec::with_capacity(function.insts.len() * 3);
    let (mut starts, mut run) = (vec![0; ranges.all.len() + 1], 0);
    for (&block, &start) in function.order.iter().zip(&ranges.block_starts) {
        let (region, heat) = (region_of(function, block), function.heat(block).min(8) as u8);
        for (&id, position) in function[block].insts.iter().zip((start..).step_by(2)) {
            let (inst, first) = (&function[id], found.len());
            for place in set_bits(inst.virtual_slots()) {
                let (value, writes) = (ranges.leader(inst.regs[place]), place < slot::PREDICATE);
                match found[first..].iter_mut().find(|(other, _)| *other == value) {
                    Some((_, mention)) => mention.reads |= !writes,
                    None => {
                        found.push((value, Mention { position, inst: id, region, run, heat, reads: !writes, writes }));
                        starts[value.index()] += 1;
                    }
                }
            }
            // A copy from a value to itself needs no register.
            if inst.op == Opcode::Copy && found.len() == first + 1 && found[first].1.reads && found[first].1.writes {
                starts[found[first].0.index()] -= 1;
                found.pop();
            }
            run += u32::from(inst.is_call());
        }
        run += 1;
    }
    (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
    let mut mentions: Vec<Mention> = found.iter().map(|&(_, mention)| mention).collect();
    for &(value, mention) in found.iter().rev() {
        starts[value.index()] -= 1;
        mentions[starts[value.index()] as usize] = mention;
    }
    (mentions, starts)
}

/// The instruction that makes a value, if it is the only one and can be repeated anywhere.
fn constant_definition(function: &Function, mentions: &[Mention]) -> Option<Inst> {
    let mut definitions = mentions.iter().filter(|mention| mention.writes);
    let inst = &function[definitions.next()?.inst];
    (inst.is_constant() && definitions.next().is_none()).then_some(*inst)
}

fn weigh(function: &Function, range: &Range, mentions: &[Mention]) -> Weight {
    let Some(first) = mentions.first() else { return Weight::NONE };
    let accesses = |mention: &Mention| u64::from(mention.reads) + 2 * u64::from(mention.writes);
    let gain: u64 = mentions.iter().map(|mention| accesses(mention) << (3 * mention.heat)).sum();
    let gain = if constant_definition(function, mentions).is_some() { gain } else { 2 * gain };
    let length = range.segments.iter().map(|segment| segment.end - segment.start).sum();
    Weight::new(if region_of_all(mentions) != 0 { first.heat } else { 0 }, gain, length)
}

fn usual_gain(function: &Function, mentions: &[Mention]) -> u8 {
    match mentions.iter().filter(|mention| mention.writes).count() {
        _ if constant_definition(function, mentions).is_some() => 1,
        0 | 1 => 2,
        _ => 6,
    }
}

/// The region that has all of these mentions, or zero.
fn region_of_all(mentions: &[Mention]) -> u32 {
    let region = mentions.first().map_or(0, |first| first.region);
    if mentions.iter().all(|mention| mention.region == region) { region } else { 0 }
}

impl Allocator<'_> {
    /// Replaces a range or a piece with pieces of the next stage, which wait for their turn.
    pub(super) fn split(&mut self, pressure: &mut Pressure, reg: Reg) -> Result<(), String> {
        let Piece { value, stage, mut mentions, .. } = pressure.pieces[reg.index()].clone();
        if stage == Stage::Whole {
            self.settle(pressure, value);
            // The sort is stable, so each region's mentions stay in order.
            pressure.mentions[mentions.clone()].sort_by_key(|mention| mention.region);
        }
        while !mentions.is_empty() {
            let (rest, first) = (&pressure.mentions[mentions.clone()], pressure.mentions[mentions.start]);
            let (stage, count) = match stage {
                Stage::Instruction => return Err(format!("no register is left for `{}`", self.function[first.inst])),
                Stage::Whole if self.function.loops[first.region as usize].is_innermost => {
                    (Stage::Region(first.region), rest.iter().take_while(|it| it.region == first.region).count())
                }
                Stage::Whole | Stage::Region(_) => {
                    (Stage::Run, rest.iter().take_while(|it| it.run == first.run).count())
                }
                Stage::Run => (Stage::Run, 1),
            };
            let stage = if stage == Stage::Run && count == 1 { Stage::Instruction } else { stage };
            // A constant that is not used where it is made is only made where it is used.
            let is_needless = count == 1 && first.writes && pressure.home(value).is_some_and(|home| home.is_constant);
            if !is_needless && (stage != Stage::Instruction || !self.fold_home(pressure, value, first)) {
                self.add_piece(pressure, value, stage, mentions.start..mentions.start + count);
            }
            mentions.start += count;
        }
        Ok(())
    }

    /// Gives a value its home.
    fn settle(&mut self, pressure: &mut Pressure, value: Reg) {
        let mentions = &pressure.mentions[pressure.pieces[value.index()].mentions.clone()];
        let home = if let Some(reload) = constant_definition(self.function, mentions) {
            Home { reload, is_constant: true }
        } else {
            let (range, class, width) = (&self.ranges[value], self.function.class(value), self.function.width(value));
            let slots = &mut pressure.slots[width as usize];
            let is_free = slots.peek().is_some_and(|&Reverse((free_from, _))| free_from <= range.start());
            let index = is_free.then(|| slots.pop()).flatten().map(|Reverse((_, index))| index).unwrap_or_else(|| {
                self.function.new_stack_object(width.bytes(), width as u8);
                self.function.stack.len() as u32 - 1
            });
            slots.push(Reverse((range.end(), index)));
            let address = Address::at(Anchor::Stack(index)).aligned(width as u8);
            Home { reload: Inst::load(class, width, address), is_constant: false }
        };
        pressure.pieces[value.index()].home = Some(pressure.homes.len() as u32);
        pressure.homes.push(home);
    }

    /// Has an instruction use the value's home directly, if it can.
    fn fold_home(&mut self, pressure: &Pressure, value: Reg, mention: Mention) -> bool {
        let (Some(home), inst) = (pressure.home(value), &self.function[mention.inst]) else { return false };
        let mut places = set_bits(inst.virtual_slots()).filter(|&place| self.ranges.leader(inst.regs[place]) == value);
        let (Some(place), None) = (places.next(), places.next()) else { return false };
        // The other registers of the instruction were chosen for it as it was.
        let keeps_registers = allowed_in(&home.reload, self.function) == allowed_in(inst, self.function);
        let folded = match inst.op {
            Opcode::Copy if mention.writes => {
                self.spill(home, value, inst.source(0)).inspect(|_| self.counters.spills += 1)
            }
            Opcode::Copy if keeps_registers => Some(self.reload(home, inst.result())),
            _ => inst.with_load_folded(place, &home.reload, true, self.function.target).inspect(|_| {
                self.counters.reloads_folded += 1;
            }),
        };
        folded.inspect(|&folded| self.function[mention.inst] = folded).is_some()
    }

    /// The instruction that brings a value from its home to a register.
    pub(super) fn reload(&mut self, home: &Home, to: Reg) -> Inst {
        *(if home.is_constant { &mut self.counters.rematerialized } else { &mut self.counters.reloads }) += 1;
        home.reload.defining(to)
    }

    /// The instruction that takes a value home, unless it is a constant.
    pub(super) fn spill(&self, home: &Home, value: Reg, from: Reg) -> Option<Inst> {
        let address = home.reload.address().filter(|_| !home.is_constant)?;
        Some(Inst::store(self.function.class(value), home.reload.width, address, from))
    }

    fn add_piece(&mut self, pressure: &mut Pressure, value: Reg, stage: Stage, own: std::ops::Range<usize>) {
        let mentions = &pressure.mentions[own.clone()];
        let (first, last) = (mentions[0], mentions[mentions.len() - 1]);
        let segments = match stage {
            Stage::Region(region) => self.segments_within(value, &pressure.regions[region as usize]),
            _ => {
                let start = first.position + u32::from(!first.reads);
                clip(&self.ranges[value], Segment { start, end: last.position + 1 + u32::from(last.writes) }).collect()
            }
        };
        let mut allowed = class_members(self.function.class(value), self.function);
        let insts = mentions.iter().map(|mention| &self.function[mention.inst]);
        for inst in insts.chain(pressure.home(value).map(|home| &home.reload)) {
            allowed &= allowed_in(inst, self.function);
            allowed &= if inst.predicate().is_some() { !Reg::mask(0).bit() } else { allowed };
        }
        let piece = Reg(self.ranges.all.len() as u32);
        let range = Range::new(piece, segments, allowed, self.ranges[value].hint);
        let weight =
            if stage == Stage::Instruction { Weight::INDIVISIBLE } else { weigh(self.function, &range, mentions) };
        pressure.waiting.push(Reverse((range.start(), piece)));
        pressure.pieces.push(Piece { value, stage, mentions: own, weight, region: first.region, gain: 0, home: None });
        self.ranges.all.push(range);
    }

    /// The part of a value's life that lies in a region, given all the positions of that.
    fn segments_within(&self, value: Reg, region: &[Segment]) -> Segments {
        let range = &self.ranges[value];
        let first = region.partition_point(|part| part.end <= range.start());
        region[first..].iter().take_while(|part| part.start < range.end()).flat_map(|&part| clip(range, part)).collect()
    }
}

/// The positions of each region.
fn find_regions(Allocator { function, ranges, .. }: &Allocator<'_>) -> Vec<Segments> {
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

/// The part of a range that lies within some bounds.
fn clip(range: &Range, bounds: Segment) -> impl Iterator<Item = Segment> + '_ {
    let inside = range.after(bounds.start).iter().take_while(move |segment| segment.start < bounds.end);
    inside.map(move |segment| Segment { start: segment.start.max(bounds.start), end: segment.end.min(bounds.end) })
}
