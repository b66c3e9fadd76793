//! Live-range splitting: cuts a range that gets no register into pieces, and gives its value a home between them.

use std::cmp::Reverse;

use super::Allocator;
use super::pressure::{Home, Mention, Nature, Piece, Pressure, Stage};
use super::ranges::{Range, Segment, Segments};
use crate::codegen::mir::{Address, Anchor, Inst, Isa, Reg, set_bits};

impl<I: Isa> Allocator<'_, I> {
    /// Replaces a range or a piece with pieces of the next stage, which wait for their turn.
    pub(super) fn split(&mut self, pressure: &mut Pressure<I>, reg: Reg) -> Result<(), String> {
        let Piece { value, stage, mut mentions, .. } = pressure.pieces[reg.index()].clone();
        if stage == Stage::Whole {
            self.settle(pressure, value);
            // The sort is stable, so each region's mentions stay in order.
            pressure.mentions[mentions.clone()].sort_by_key(|mention| mention.region);
        }
        while !mentions.is_empty() {
            let rest = &pressure.mentions[mentions.clone()];
            let first = pressure.mentions[mentions.start];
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
    fn settle(&mut self, pressure: &mut Pressure<I>, value: Reg) {
        let home = if let Nature::Constant(definition) = pressure.pieces[value.index()].nature {
            Home { reload: self.function[definition], is_constant: true }
        } else {
            let range = &self.ranges[value];
            let class = self.function.class(value);
            let width = self.function.width(value);
            let slots = &mut pressure.slots[width as usize];
            let is_free = slots.peek().is_some_and(|&Reverse((free_from, _))| free_from <= range.start());
            let index = is_free.then(|| slots.pop()).flatten().map(|Reverse((_, index))| index).unwrap_or_else(|| {
                self.function.new_stack_object(width.bytes(), width as u8);
                self.function.stack.len() as u32 - 1
            });
            slots.push(Reverse((range.end(), index)));
            let address = Address::at(Anchor::Stack(index)).aligned(width as u8);
            Home { reload: I::load(class, width, address), is_constant: false }
        };
        pressure.pieces[value.index()].home = Some(pressure.homes.len() as u32);
        pressure.homes.push(home);
    }

    /// Has an instruction use the value's home directly, if it can.
    fn fold_home(&mut self, pressure: &Pressure<I>, value: Reg, mention: Mention) -> bool {
        let Some(home) = pressure.home(value) else { return false };
        let inst = &self.function[mention.inst];
        let mut places = set_bits(inst.virtual_slots()).filter(|&place| self.ranges.leader(inst.regs[place]) == value);
        let (Some(place), None) = (places.next(), places.next()) else { return false };
        // The other registers of the instruction were chosen for it as it was.
        let keeps_registers =
            I::allowed_in(&home.reload, self.function.target) == I::allowed_in(inst, self.function.target);
        let folded = match inst.op {
            op if op == I::COPY && mention.writes => {
                self.spill(home, value, inst.source(0)).inspect(|_| self.counters.spills += 1)
            }
            op if op == I::COPY && keeps_registers => Some(self.reload(home, inst.result())),
            _ => I::with_reload_folded(inst, place, &home.reload, self.function.target).inspect(|_| {
                self.counters.reloads_folded += 1;
            }),
        };
        folded.inspect(|&folded| self.function[mention.inst] = folded).is_some()
    }

    /// The instruction that brings a value from its home to a register.
    pub(super) fn reload(&mut self, home: &Home<I>, to: Reg) -> Inst<I> {
        *(if home.is_constant { &mut self.counters.rematerialized } else { &mut self.counters.reloads }) += 1;
        home.reload.defining(to)
    }

    /// The instruction that takes a value home, unless it is a constant.
    pub(super) fn spill(&self, home: &Home<I>, value: Reg, from: Reg) -> Option<Inst<I>> {
        if home.is_constant {
            return None;
        }
        let address = home.reload.address()?;
        Some(I::store(self.function.class(value), home.reload.width, address, from))
    }

    fn add_piece(&mut self, pressure: &mut Pressure<I>, value: Reg, stage: Stage, own: std::ops::Range<usize>) {
        let mentions = &pressure.mentions[own.clone()];
        let first = mentions[0];
        let last = mentions[mentions.len() - 1];
        let segments: Segments = match stage {
            Stage::Region(region) => self.segments_within(value, &pressure.regions[region as usize]),
            _ => {
                let start = first.position + u32::from(!first.reads);
                clip(&self.ranges[value], Segment { start, end: last.position + 1 + u32::from(last.writes) }).collect()
            }
        };
        let mut allowed = I::members(self.function.class(value), self.function.target) & self.keeping(value, &segments);
        let insts = mentions.iter().map(|mention| &self.function[mention.inst]);
        for inst in insts.chain(pressure.home(value).map(|home| &home.reload)) {
            allowed &= I::allowed_in(inst, self.function.target);
            allowed &= if inst.predicate().is_some() { I::PREDICATES } else { allowed };
        }
        let piece = Reg(self.ranges.all.len() as u32);
        let range = Range::new(piece, segments, allowed, self.ranges[value].hint);
        let nature = pressure.pieces[value.index()].nature;
        pressure.waiting.push(Reverse((range.start(), piece)));
        pressure.pieces.push(Piece::new(value, stage, nature, &range, &pressure.mentions, own));
        self.ranges.all.push(range);
    }

    /// The part of a value's life that lies in a region, given all the positions of that.
    fn segments_within(&self, value: Reg, region: &[Segment]) -> Segments {
        let range = &self.ranges[value];
        let first = region.partition_point(|part| part.end <= range.start());
        region[first..].iter().take_while(|part| part.start < range.end()).flat_map(|&part| clip(range, part)).collect()
    }
}

/// The part of a range that lies within some bounds.
fn clip(range: &Range, bounds: Segment) -> impl Iterator<Item = Segment> + '_ {
    let inside = range.after(bounds.start).iter().take_while(move |segment| segment.start < bounds.end);
    inside.map(move |segment| Segment { start: segment.start.max(bounds.start), end: segment.end.min(bounds.end) })
}
