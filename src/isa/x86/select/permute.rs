//! Makes one register of any shuffle: by one instruction if there is one, else in steps that each
//! leave a simpler pattern.

use smallvec::SmallVec;

use super::float::BIT_SELECT;
use super::pattern::{Pattern, Want};
use super::{Layout, Pieces, Selector};
use crate::isa::x86::Feature;
use crate::isa::x86::mir::{Inst, Reg, Width, slot};
use crate::isa::x86::table::Field;
use crate::isa::x86::table::Opcode::{self, *};

/// A block of 16 bytes: its source, and its number there.
type Block = (u32, u32);

impl Selector<'_> {
    /// A vector whose lanes come from `pieces`, numbered straight through all their room.
    pub(super) fn rearrange(
        &mut self,
        pieces: &[Reg],
        from: Layout,
        to: Layout,
        is_float: bool,
        source_of: impl Fn(u32) -> Option<u32>,
    ) -> Pieces {
        let shift = from.room().ilog2();
        let piece = |first: u32| {
            let mut sources: SmallVec<[Reg; 64]> = SmallVec::new();
            let lanes: SmallVec<[Want; 64]> = (first..to.lanes.min(first + to.room()))
                .map(|lane| match source_of(lane).map(|at| (pieces[(at >> shift) as usize], at & ((1 << shift) - 1))) {
                    None => Want::Any,
                    Some((Reg::NONE, _)) => Want::Zero,
                    Some((reg, index)) => {
                        if sources.last() != Some(&reg) {
                            sources.push(reg);
                        }
                        Want::lane(sources.len() as u32 - 1, index)
                    }
                })
                .collect();
            self.permute(Pattern::new(&sources, to.lane_bytes, lanes.into_iter(), is_float))
        };
        (0..to.lanes).step_by(to.room() as usize).map(piece).collect()
    }

    pub(super) fn permute(&mut self, pattern: Pattern) -> Reg {
        if pattern.sources.is_empty() {
            return self.zero(pattern.width);
        }
        if let Some(reg) = self.take_or_broadcast(&pattern) {
            return reg;
        }
        if let Some(mut inst) = self.notes.find(&pattern, self.target) {
            for (index, source) in inst.regs[slot::SOURCE..][..2].iter_mut().enumerate() {
                if !source.is_some() && inst.op.row().fields[index + 1] != Field::Absent {
                    *source = self.zero(pattern.width);
                }
            }
            return self.once(inst);
        }
        let is_in_place = pattern.taken().all(|(position, _, index)| position == index);
        if !is_in_place && let Some(reg) = self.interleave(&pattern) {
            return reg;
        }
        let crosses = pattern.crosses_blocks();
        let has_permute = self.variable_permutes(&pattern).is_some();
        match pattern.sources.len() {
            1 if is_in_place => self.clear_zeros(&pattern, pattern.sources[0]),
            1 if !crosses => self.shuffle_bytes(&pattern),
            2 if is_in_place && !pattern.has_zeros() && self.has_masks() => self.select_bits(&pattern),
            count if has_permute && count <= 1 + usize::from(self.has_masks()) => self.permute_by_indices(&pattern),
            _ if has_permute && self.has_masks() => self.source_by_source(&pattern),
            _ if crosses => self.across_blocks(&pattern, has_permute),
            _ if pattern.unit < 4 => self.unite_bytes(&pattern),
            _ => self.merge_first(&pattern).unwrap_or_else(|| self.source_by_source(&pattern)),
        }
    }

    /// A run of one source brought down, or its first lane in all.
    fn take_or_broadcast(&mut self, pattern: &Pattern) -> Option<Reg> {
        let &[source] = &pattern.sources[..] else { return None };
        if pattern.has_zeros() {
            return None;
        }
        let (position, _, index) = pattern.taken().next()?;
        let distance = index.wrapping_sub(position);
        if index >= position && pattern.taken().all(|(position, _, index)| index == position + distance) {
            let offset = distance * pattern.unit;
            let bytes = (pattern.taken().last()?.0 + 1) * pattern.unit;
            if offset.is_multiple_of(32) || offset % 16 + bytes <= 16 {
                return Some(self.lower_part(source, offset, bytes, pattern.is_float));
            }
        }
        let is_broadcast = pattern.unit <= 8 && pattern.taken().all(|(_, _, index)| index == 0);
        (is_broadcast && self.has(Feature::V3) && (pattern.width > Width::B16 || pattern.unit < 4)).then(|| {
            let op = [Pbroadcastb, Pbroadcastw, Pbroadcastd, Pbroadcastq][pattern.unit.ilog2() as usize];
            self.once(Inst::new(op, pattern.width, &[source]))
        })
    }

    /// A constant with all ones in the lanes for which `holds` does.
    fn lanes_where(&mut self, pattern: &Pattern, holds: impl Fn(Want) -> bool) -> Reg {
        let unit = pattern.unit.min(8);
        let lanes =
            (0..pattern.width.bytes() / unit).map(|lane| u64::from(holds(pattern.at(unit, lane))).wrapping_neg());
        self.vector_constant(pattern.width, unit, lanes)
    }

    fn clear_zeros(&mut self, pattern: &Pattern, reg: Reg) -> Reg {
        if !pattern.has_zeros() {
            return reg;
        }
        let kept = self.lanes_where(pattern, |want| want != Want::Zero);
        self.inst(Pandd, pattern.width, &[reg, kept])
    }

    fn select_bits(&mut self, pattern: &Pattern) -> Reg {
        let second = self.lanes_where(pattern, |want| matches!(want, Want::Lane { source: 1, .. }));
        self.inst_imm(Pternlogd, pattern.width, &[pattern.sources[0], pattern.sources[1], second], BIT_SELECT)
    }

    fn shuffle_bytes(&mut self, pattern: &Pattern) -> Reg {
        let control = |byte| pattern.at(1, byte).place().map_or(0x80, |(_, index)| u64::from(index % 16));
        let controls = self.vector_constant(pattern.width, 1, (0..pattern.width.bytes()).map(control));
        self.once(Inst::new(Pshufb, pattern.width, &[pattern.sources[0], controls]))
    }

    /// The instructions that pick any lanes of one source and of two.
    fn variable_permutes(&self, pattern: &Pattern) -> Option<[Opcode; 2]> {
        let opcodes = match (pattern.unit, pattern.is_float) {
            (1, _) => [Permb, Permt2b],
            (2, _) => [Permw, Permt2w],
            (_, true) => [Permps, Permt2ps],
            (_, false) => [Permd, Permt2d],
        };
        opcodes[0].row().exists(Width::B32, self.target).then_some(opcodes)
    }

    fn permute_by_indices(&mut self, pattern: &Pattern) -> Reg {
        let [of_one, of_two] = self.variable_permutes(pattern).expect("the caller has asked");
        let width = pattern.width;
        let unit = u32::from(of_one.row().element);
        let count = width.bytes() / unit;
        let index =
            |lane| pattern.at(unit, lane).place().map_or(0, |(source, index)| u64::from(source * count + index));
        let indices = self.vector_constant(width, unit, (0..count).map(index));
        let inst = match pattern.sources[..] {
            [source] => Inst::new(of_one, width, &[indices, source]),
            _ => Inst::new(of_two, width, &[pattern.sources[0], indices, pattern.sources[1]]),
        };
        if self.has_masks() && pattern.has_zeros() {
            let kept = (0..count).fold(0, |bits, lane| bits | u64::from(pattern.at(unit, lane) != Want::Zero) << lane);
            let kept = self.mask_constant(kept);
            return self.emit(inst.zeroing(kept));
        }
        let permuted = self.emit(inst);
        self.clear_zeros(pattern, permuted)
    }

    /// The lanes of one source in their places, with `filler` for the others.
    fn share_of(&mut self, pattern: &Pattern, source: u32, filler: Want) -> Reg {
        let own = |&want: &Want| match want.place() {
            Some((other, _)) if other == source => want,
            _ if want == Want::Any => want,
            _ => filler,
        };
        self.permute(pattern.with(&pattern.sources, pattern.lanes.iter().map(own)))
    }

    fn unite_bytes(&mut self, pattern: &Pattern) -> Reg {
        let mut united = self.share_of(pattern, 0, Want::Zero);
        for source in 1..pattern.sources.len() as u32 {
            let share = self.share_of(pattern, source, Want::Zero);
            united = self.inst(Pord, pattern.width, &[united, share]);
        }
        united
    }

    /// Adds one source after the other to the lanes that are in place.
    fn source_by_source(&mut self, pattern: &Pattern) -> Reg {
        let count = pattern.sources.len() as u32;
        // With just two, each goes to its places first, so that only a blend is left.
        let is_pair = count == 2;
        let mut done = if is_pair { self.share_of(pattern, 0, Want::Any) } else { pattern.sources[0] };
        for next in 1..count {
            let added = if is_pair { self.share_of(pattern, 1, Want::Any) } else { pattern.sources[next as usize] };
            let lanes = (0..).zip(&pattern.lanes).map(|(position, want)| match want.place() {
                Some((source, index)) if source == next => Want::lane(1, if is_pair { position } else { index }),
                Some((source, index)) if source < next => {
                    Want::lane(0, if is_pair || next > 1 { position } else { index })
                }
                _ => Want::Any,
            });
            done = self.permute(pattern.with(&[done, added], lanes));
        }
        self.clear_zeros(pattern, done)
    }

    /// Blends the sources where they are, if no two of them give the same lane, and then moves the lanes.
    fn merge_first(&mut self, pattern: &Pattern) -> Option<Reg> {
        let mut merged: SmallVec<[Want; 64]> = SmallVec::from_elem(Want::Any, pattern.lanes.len());
        for (_, source, index) in pattern.taken() {
            let earlier = std::mem::replace(&mut merged[index as usize], Want::lane(source, index));
            if earlier.place().is_some_and(|(other, _)| other != source) {
                return None;
            }
        }
        if merged == pattern.lanes {
            return None;
        }
        let merged = self.permute(pattern.with(&pattern.sources, merged.into_iter()));
        let lanes = pattern.lanes.iter().map(|&want| want.place().map_or(want, |(_, index)| Want::lane(0, index)));
        Some(self.permute(pattern.with(&[merged], lanes)))
    }

    /// Parts a shuffle into one of whole blocks and one within blocks, unless there is a shorter way.
    fn across_blocks(&mut self, pattern: &Pattern, has_permute: bool) -> Reg {
        let per_block = pattern.per_block();
        let mut needs: SmallVec<[SmallVec<[Block; 4]>; 4]> =
            SmallVec::from_elem(SmallVec::new(), pattern.width.bytes() as usize / 16);
        for (position, source, index) in pattern.taken() {
            let list = &mut needs[(position / per_block) as usize];
            let block = (source, index / per_block);
            if let Err(at) = list.binary_search(&block) {
                list.insert(at, block);
            }
        }
        let most = needs.iter().map(|list| list.len()).max().unwrap_or(0);
        if most > 1 && needs.len() == 2 && needs.iter().all(|list| list.iter().all(|block| block.1 == list[0].1)) {
            return self.blocks_last(pattern, &needs);
        }
        if has_permute && most > 2 {
            let shorter = self.merge_first(pattern).or_else(|| self.crossing_last(pattern));
            return shorter.unwrap_or_else(|| self.source_by_source(pattern));
        }
        if pattern.sources.len() == 1
            && most > 1
            && let Some(reg) = self.crossing_last(pattern)
        {
            return reg;
        }
        if pattern.unit == 16 {
            return self.source_by_source(pattern);
        }
        self.shift_in_zeros(pattern).unwrap_or_else(|| self.blocks_first(pattern, &needs, most))
    }

    /// Brings the blocks that each block of the result needs to its place.
    fn blocks_first(&mut self, pattern: &Pattern, needs: &[SmallVec<[Block; 4]>], most: usize) -> Reg {
        let gather = |rank: usize| {
            let blocks =
                needs.iter().map(|list| list.get(rank).map_or(Want::Any, |&(source, block)| Want::lane(source, block)));
            self.permute(Pattern::new(&pattern.sources, 16, blocks, pattern.is_float))
        };
        let gathered: SmallVec<[Reg; 8]> = (0..most).map(gather).collect();
        let per_block = pattern.per_block();
        let lanes = (0..).zip(&pattern.lanes).map(|(position, &want)| {
            let Some((source, index)) = want.place() else { return want };
            let rank =
                needs[(position / per_block) as usize].partition_point(|&block| block < (source, index / per_block));
            Want::lane(rank as u32, position / per_block * per_block + index % per_block)
        });
        self.permute(pattern.with(&gathered, lanes))
    }

    /// Makes each block of the result where its lanes are, and then moves it.
    fn blocks_last(&mut self, pattern: &Pattern, needs: &[SmallVec<[Block; 4]>]) -> Reg {
        let per_block = pattern.per_block() as usize;
        let home = |block: usize| needs[block].first().map_or(0, |first| first.1);
        let make = |(block, lanes): (usize, &[Want])| {
            // Asking for the same in every block lets the results of neighbouring shuffles be shared.
            let everywhere = (0..needs.len() as u32).flat_map(|other| {
                let moved =
                    move |(source, index)| Want::lane(source, other * per_block as u32 + index % per_block as u32);
                lanes.iter().map(move |&want| want.place().map_or(want, moved))
            });
            (self.permute(pattern.with(&pattern.sources, everywhere)), Want::lane(block as u32, home(block)))
        };
        let (made, blocks): (Pieces, SmallVec<[Want; 4]>) =
            pattern.lanes.chunks(per_block).enumerate().map(make).unzip();
        self.permute(Pattern::new(&made, 16, blocks.into_iter(), pattern.is_float))
    }

    /// Collects each doubleword of the result within the block that its lanes come from, and then
    /// moves the doublewords.
    fn crossing_last(&mut self, pattern: &Pattern) -> Option<Reg> {
        let unit = pattern.unit.min(4);
        let per_word = 4 / unit;
        let words = pattern.width.bytes() / 4;
        let mut collected: SmallVec<[Want; 64]> = SmallVec::from_elem(Want::Any, (words * per_word) as usize);
        let mut filled = [0; 4];
        let mut moves = SmallVec::<[Want; 16]>::new();
        for word in 0..words {
            let lanes = (0..per_word).map(|lane| pattern.at(unit, word * per_word + lane));
            let mut blocks = lanes.clone().filter_map(|want| Some(want.place()?.1 * unit / 16));
            let Some(block) = blocks.next() else {
                moves.push(if lanes.clone().any(|want| want == Want::Zero) { Want::Zero } else { Want::Any });
                continue;
            };
            if filled[block as usize] == 4 || blocks.any(|other| other != block) {
                return None;
            }
            let place = 4 * block + filled[block as usize];
            filled[block as usize] += 1;
            for (slot, want) in collected[(place * per_word) as usize..].iter_mut().zip(lanes) {
                *slot = want;
            }
            moves.push(Want::lane(0, place));
        }
        let collected = self.permute(Pattern::new(&pattern.sources, unit, collected.into_iter(), pattern.is_float));
        Some(self.permute(Pattern::new(&[collected], 4, moves.into_iter(), pattern.is_float)))
    }

    /// A shift of one source, as a window into it and a register of zeros.
    fn shift_in_zeros(&mut self, pattern: &Pattern) -> Option<Reg> {
        let (position, _, index) = pattern.taken().next()?;
        let distance = index.wrapping_sub(position);
        let count = pattern.lanes.len() as u32;
        let is_shift = pattern.taken().all(|(position, _, index)| index == position.wrapping_add(distance));
        if pattern.sources.len() > 1 || !pattern.has_zeros() || !is_shift {
            return None;
        }
        let sources = [pattern.sources[0], self.zero(pattern.width)];
        let lanes = (0u32..).zip(&pattern.lanes).map(|(position, &want)| {
            if want == Want::Zero { Want::lane(1, position.wrapping_add(distance) % count) } else { want }
        });
        Some(self.permute(pattern.with(&sources, lanes)))
    }
}
