//! What one register of a shuffle's result must hold, and the search for an instruction with an
//! immediate that gives it. The decoder is the judge of what each instruction does.

use smallvec::SmallVec;

use crate::isa::x86::Target;
use crate::isa::x86::mir::{Inst, Reg, Width};
use crate::isa::x86::shuffle::{Pick, pick};
use crate::isa::x86::table::Field;
use crate::isa::x86::table::Opcode::{self, *};

/// What a lane must hold.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Want {
    Any,
    Zero,
    Lane { source: u8, index: u8 },
}

impl Want {
    pub fn lane(source: u32, index: u32) -> Want {
        Want::Lane { source: source as u8, index: index as u8 }
    }

    pub fn place(self) -> Option<(u32, u32)> {
        match self {
            Want::Lane { source, index } => Some((source.into(), index.into())),
            _ => None,
        }
    }

    /// The lane of twice the size that two neighbours make.
    fn joined(self, next: Want) -> Option<Want> {
        match (self, next) {
            (Want::Any, Want::Any) => Some(Want::Any),
            (Want::Any | Want::Zero, Want::Any | Want::Zero) => Some(Want::Zero),
            (Want::Lane { source, index }, _) if index % 2 == 0 => [Want::Any, Want::Lane { source, index: index + 1 }]
                .contains(&next)
                .then_some(Want::Lane { source, index: index / 2 }),
            (Want::Any, Want::Lane { source, index }) if index % 2 == 1 => {
                Some(Want::Lane { source, index: index / 2 })
            }
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Pattern {
    /// Distinct, and each of them used.
    pub sources: SmallVec<[Reg; 4]>,
    /// The bytes of a lane: as many as possible, up to 16.
    pub unit: u32,
    /// Wide enough for the result and for the lanes that it takes.
    pub width: Width,
    pub lanes: SmallVec<[Want; 64]>,
    pub is_float: bool,
}

/// The bits of an immediate that govern each lane, or else the immediates to try.
#[derive(Clone, Copy)]
enum Search {
    /// Fields of this many bits; the function gives the field of a lane.
    Fields(u32, fn(u32) -> u32),
    /// The multiples of the first number below the second.
    Each(u32, u32),
    /// How far the lanes move, in either direction.
    Distance,
}

const NONE: Search = Search::Each(1, 1);
const BY_LANE: Search = Search::Fields(1, |lane| lane % 8);
const BY_FOURS: Search = Search::Fields(2, |lane| lane % 4);

/// The cheapest first: the form for integers, the one for floats, and how to find the immediate.
const CANDIDATES: &[(Opcode, Opcode, Search)] = &[
    (Pshufd, PermilpsImm, BY_FOURS),
    (Pshufd, Pshufd, BY_FOURS),
    (Pshuflw, Pshuflw, BY_FOURS),
    (Pshufhw, Pshufhw, BY_FOURS),
    (Pslldq, Pslldq, Search::Distance),
    (Psrldq, Psrldq, Search::Distance),
    (Punpcklqdq, Unpcklpd, NONE),
    (Punpckhqdq, Unpckhpd, NONE),
    (Punpckldq, Unpcklps, NONE),
    (Punpckhdq, Unpckhps, NONE),
    (Punpcklwd, Punpcklwd, NONE),
    (Punpckhwd, Punpckhwd, NONE),
    (Punpcklbw, Punpcklbw, NONE),
    (Punpckhbw, Punpckhbw, NONE),
    (Shufps, Shufps, BY_FOURS),
    (Shufpd, Shufpd, BY_LANE),
    (Palignr, Palignr, Search::Distance),
    (Insertps, Insertps, Search::Each(16, 256)),
];

/// Those that move no lane.
const BLENDS: &[(Opcode, Opcode, Search)] = &[
    (Pblendd, Blendps, BY_LANE),
    (Pblendw, Pblendw, BY_LANE),
    (Shufpd, Shufpd, BY_LANE),
    (Inserti64x4, Insertf64x4, Search::Each(1, 2)),
];

/// Those that cross blocks of 16 bytes.
const CROSSING_CANDIDATES: &[(Opcode, Opcode, Search)] = &[
    (Inserti32x4, Insertf32x4, Search::Each(1, 4)),
    (Inserti64x4, Insertf64x4, Search::Each(1, 2)),
    (Perm2i128, Perm2f128, Search::Fields(4, |lane| lane / 4)),
    (PermqImm, PermpdImm, BY_FOURS),
    (Shufi64x2, Shuff64x2, Search::Fields(2, |lane| lane / 2)),
    (Alignd, Alignd, Search::Distance),
];

/// Stands for a register of zeros among an instruction's sources.
const ZEROS: u8 = u8::MAX;

/// How many searches are remembered.
const REMEMBERED: usize = 12;

/// An instruction, with the pattern's source for each of its own.
#[derive(Clone, Copy)]
struct Found {
    op: Opcode,
    binding: [u8; 2],
    imm: u8,
}

/// The latest searches, since the pieces and parts of a loop ask for the same patterns.
#[derive(Default)]
pub(crate) struct Searches(Vec<(Pattern, Option<Found>)>);

impl Searches {
    /// One instruction that gives the pattern. An absent source stands for a register of zeros.
    pub(super) fn find(&mut self, pattern: &Pattern, target: Target) -> Option<Inst> {
        let is_same = |other: &Pattern| {
            other.unit == pattern.unit && other.is_float == pattern.is_float && other.lanes == pattern.lanes
        };
        let found = match self.0.iter().rev().take(REMEMBERED).find(|(other, _)| is_same(other)) {
            Some(&(_, found)) => found,
            None => {
                let found = pattern.search(target);
                self.0.push((pattern.clone(), found));
                found
            }
        };
        let Found { op, binding, imm } = found?;
        let sources = binding.map(|source| pattern.sources.get(usize::from(source)).copied().unwrap_or(Reg::NONE));
        let count = if op.row().fields[2] == Field::Absent { 1 } else { 2 };
        Some(Inst::new(op, pattern.width, &sources[..count]).imm(imm.into()))
    }
}

impl Pattern {
    /// `lanes` of `unit` bytes each, which refer to `sources` by position. Further lanes may hold anything.
    pub fn new(sources: &[Reg], unit: u32, lanes: impl Iterator<Item = Want>, is_float: bool) -> Pattern {
        let mut it = Pattern { sources: SmallVec::new(), unit, width: Width::B16, lanes: SmallVec::new(), is_float };
        let mut extent = 0;
        for (position, mut want) in (1..).zip(lanes) {
            if let Want::Lane { source, index } = &mut want {
                let reg = sources[usize::from(*source)];
                let known = it.sources.iter().position(|&other| other == reg);
                *source = known.unwrap_or(it.sources.len()) as u8;
                if known.is_none() {
                    it.sources.push(reg);
                }
                extent = extent.max(u32::from(*index) + 1);
            }
            if want != Want::Any {
                extent = extent.max(position);
            }
            it.lanes.push(want);
        }
        it.width = Width::holding((extent * unit).max(16));
        it.lanes.resize((it.width.bytes() / unit) as usize, Want::Any);
        while it.unit < 16 && it.lanes.chunks_exact(2).all(|pair| pair[0].joined(pair[1]).is_some()) {
            let lanes = &mut it.lanes[..];
            for index in 0..lanes.len() / 2 {
                lanes[index] = lanes[2 * index].joined(lanes[2 * index + 1]).unwrap_or(Want::Any);
            }
            it.lanes.truncate(it.lanes.len() / 2);
            it.unit *= 2;
        }
        it
    }

    /// Another pattern with lanes of the same size.
    pub fn with(&self, sources: &[Reg], lanes: impl Iterator<Item = Want>) -> Pattern {
        Pattern::new(sources, self.unit, lanes, self.is_float)
    }

    /// `(position, source, index)` for each lane that comes from a source.
    pub fn taken(&self) -> impl Iterator<Item = (u32, u32, u32)> + Clone + '_ {
        (0..)
            .zip(&self.lanes)
            .filter_map(|(position, want)| want.place().map(|(source, index)| (position, source, index)))
    }

    pub fn has_zeros(&self) -> bool {
        self.lanes.contains(&Want::Zero)
    }

    /// The number of lanes in 16 bytes.
    pub fn per_block(&self) -> u32 {
        16 >> self.unit.trailing_zeros()
    }

    pub fn crosses_blocks(&self) -> bool {
        self.taken().any(|(position, _, index)| position ^ index >= self.per_block())
    }

    /// A lane of the pattern as seen with lanes of `unit` bytes, which is at most its own.
    #[inline]
    pub fn at(&self, unit: u32, lane: u32) -> Want {
        let shift = self.unit.trailing_zeros() - unit.trailing_zeros();
        match self.lanes[(lane >> shift) as usize] {
            Want::Lane { source, index } => {
                Want::Lane { source, index: index << shift | (lane & ((1 << shift) - 1)) as u8 }
            }
            other => other,
        }
    }

    fn search(&self, target: Target) -> Option<Found> {
        let bindings: &[[u8; 2]] = match (self.sources.len(), self.has_zeros()) {
            (1, false) => &[[0, 0]],
            (1, true) => &[[0, ZEROS], [ZEROS, 0]],
            (2, _) => &[[0, 1], [1, 0]],
            _ => return None,
        };
        let moves = self.taken().fold(0, |moves, (position, _, index)| moves | position ^ index);
        let candidates = match moves {
            0 => BLENDS,
            _ if moves >= self.per_block() => CROSSING_CANDIDATES,
            _ => CANDIDATES,
        };
        if moves >= self.per_block() && self.unit < 4 {
            return None;
        }
        candidates.iter().find_map(|&(for_integers, for_floats, search)| {
            let op = if self.is_float { for_floats } else { for_integers };
            let row = op.row();
            let is_unary = row.fields[2] == Field::Absent;
            // Moving single bytes or words cannot keep larger lanes whole, except by shifting them.
            let is_too_fine =
                row.element < 4 && self.unit > row.element.into() && moves != 0 && !matches!(search, Search::Distance);
            if u32::from(row.element) > self.unit
                || is_too_fine
                || is_unary && self.sources.len() > 1
                || !row.exists(self.width, target)
            {
                return None;
            }
            let bindings = if is_unary { &bindings[..1] } else { bindings };
            bindings
                .iter()
                .find_map(|&binding| Some(Found { op, binding, imm: self.find_immediate(op, binding, search)? }))
        })
    }

    fn find_immediate(&self, op: Opcode, binding: [u8; 2], search: Search) -> Option<u8> {
        let unit = u32::from(op.row().element);
        let lanes = 0..self.width.bytes() >> unit.trailing_zeros();
        let holds = |want: Want, pick: Option<Pick>| match (want, pick) {
            (Want::Zero, Some(Pick::Zero)) => true,
            (Want::Zero, Some(Pick::Lane { source, .. })) => binding[usize::from(source)] == ZEROS,
            (want, Some(Pick::Lane { source, index })) => {
                want == Want::Lane { source: binding[usize::from(source)], index }
            }
            _ => false,
        };
        let gives = |imm: u32, lane: u32| {
            let want = self.at(unit, lane);
            want == Want::Any || holds(want, pick(op, self.width, imm as u8, lane))
        };
        // A lane that comes from a source rules out the most.
        let ratio = self.unit >> unit.trailing_zeros();
        let (telling, index) = self.taken().next().map(|(position, _, index)| (position * ratio, index * ratio))?;
        let fits = |&imm: &u32| gives(imm, telling) && lanes.clone().all(|lane| gives(imm, lane));
        let imm = match search {
            Search::Each(step, end) => (0..end).step_by(step as usize).find(fits),
            Search::Distance => {
                [index.wrapping_sub(telling) % 16, telling.wrapping_sub(index) % 16].into_iter().find(fits)
            }
            Search::Fields(bits, field_of) => {
                let mut imm = 0;
                let mut settled = 0;
                for lane in lanes.clone().filter(|&lane| self.at(unit, lane) != Want::Any) {
                    let shift = field_of(lane) * bits;
                    let is_free = settled >> shift & 1 == 0;
                    let options = if is_free { 1 << bits } else { 1 };
                    imm = (0..options).map(|field| imm | field << shift).find(|&imm| gives(imm, lane))?;
                    // A lane that no immediate changes, such as one in the other half for `pshuflw`, settles nothing.
                    settled |= u32::from(!gives(imm ^ 1 << shift, lane) || bits == 4) << shift;
                }
                fits(&imm).then_some(imm)
            }
        };
        imm.map(|imm| imm as u8)
    }
}
