//! Shuffles that interleave three or more sources, in steps that the neighbouring registers of the result share.

use smallvec::SmallVec;

use super::Selector;
use super::pattern::{Pattern, Want};
use super::resize::UNPACK_HIGH;
use crate::isa::x86::mir::{Inst, Reg, Width};
use crate::isa::x86::table::Opcode::*;

impl Selector<'_> {
    pub(super) fn interleave(&mut self, pattern: &Pattern) -> Option<Reg> {
        let count = pattern.sources.len();
        match pattern.unit {
            _ if count < 3 || pattern.has_zeros() => None,
            16 => self.transpose_blocks(pattern),
            // A permute of two sources does as well.
            4 | 8 if self.has_masks() => None,
            _ if count.is_multiple_of(2) => self.unpack_pairs(pattern),
            2 if self.has_masks() => None,
            _ => self.spread_sources(pattern),
        }
    }

    /// Where each two neighbours are the same lane of two sources, they are one lane of an unpacking of those.
    fn unpack_pairs(&mut self, pattern: &Pattern) -> Option<Reg> {
        let half = pattern.per_block() / 2;
        // The two sources, and which half of each block.
        let mut unpackings: SmallVec<[[u32; 3]; 8]> = SmallVec::new();
        let mut lanes: SmallVec<[Want; 32]> = SmallVec::new();
        for pair in pattern.lanes.chunks_exact(2) {
            lanes.push(match (pair[0].place(), pair[1].place()) {
                (None, None) => Want::Any,
                (Some((first, index)), Some((second, other))) if index == other => {
                    let unpacking = [first, second, index / half % 2];
                    if !unpackings.contains(&unpacking) {
                        unpackings.push(unpacking);
                    }
                    let source = unpackings.iter().position(|&it| it == unpacking)?;
                    Want::lane(source as u32, index / (2 * half) * half + index % half)
                }
                _ => return None,
            });
        }
        if unpackings.len() > pattern.sources.len() {
            return None;
        }
        let opcodes = match pattern.is_float {
            true => [[Punpcklbw, Punpcklwd, Unpcklps, Unpcklpd], [Punpckhbw, Punpckhwd, Unpckhps, Unpckhpd]],
            false => [[Punpcklbw, Punpcklwd, Punpckldq, Punpcklqdq], UNPACK_HIGH],
        };
        let unpack = |[first, second, half]: [u32; 3]| {
            let sources = [first, second].map(|source| pattern.sources[source as usize]);
            self.once(Inst::new(opcodes[half as usize][pattern.unit.ilog2() as usize], pattern.width, &sources))
        };
        let unpacked: SmallVec<[Reg; 8]> = unpackings.into_iter().map(unpack).collect();
        let rest = Pattern::new(&unpacked, 2 * pattern.unit, lanes.into_iter(), pattern.is_float);
        // A permute of words from two sources is slower than another round and a move of whole blocks.
        let is_of_words = rest.unit == 2 && rest.sources.len() == 2 && rest.width == Width::B32;
        Some(is_of_words.then(|| self.unpack_pairs(&rest)).flatten().unwrap_or_else(|| self.permute(rest)))
    }

    /// The same block of each of four sources, by way of the halves that hold it.
    fn transpose_blocks(&mut self, pattern: &Pattern) -> Option<Reg> {
        let (_, _, block) = pattern.taken().next()?;
        if !pattern.taken().eq((0..4).map(|source| (source, source, block))) {
            return None;
        }
        let halves = if block < 2 { 0x44 } else { 0xEE };
        let pairs =
            [0, 2].map(|at| self.once(Inst::new(Shufi64x2, Width::B64, &pattern.sources[at..at + 2]).imm(halves)));
        let blocks = (0..4).map(|source| Want::lane(source / 2, 2 * (source % 2) + block % 2));
        Some(self.permute(pattern.with(&pairs, blocks)))
    }

    /// With an odd number of sources, no two lanes of one go to the same place in their registers. So each source is
    /// shuffled once for all of those, and the rest is blends.
    fn spread_sources(&mut self, pattern: &Pattern) -> Option<Reg> {
        let count = pattern.sources.len() as u32;
        let crosses = pattern.crosses_blocks();
        // Bytes have no cheap blend, and words no permute.
        if pattern.unit < if crosses { 4 } else { 2 } {
            return None;
        }
        let room = if crosses { pattern.lanes.len() as u32 } else { pattern.per_block() };
        let mut fields: SmallVec<[Option<u32>; 8]> = SmallVec::from_elem(None, count as usize);
        for (position, source, index) in pattern.taken() {
            let field = position.wrapping_sub(count * index) % room;
            if *fields[source as usize].get_or_insert(field) != field {
                return None;
            }
        }
        let spread = |(&source, field): (&Reg, Option<u32>)| {
            let mut lanes = pattern.lanes.clone();
            for index in 0..lanes.len() as u32 {
                let position = index - index % room + (count * index + field.unwrap_or(0)) % room;
                lanes[position as usize] = Want::lane(0, index);
            }
            self.permute(pattern.with(&[source], lanes.into_iter()))
        };
        let spread: SmallVec<[Reg; 8]> = pattern.sources.iter().zip(fields).map(spread).collect();
        let in_place = |(position, want): (u32, &Want)| want.place().map_or(*want, |it| Want::lane(it.0, position));
        Some(self.permute(pattern.with(&spread, (0..).zip(&pattern.lanes).map(in_place))))
    }
}
