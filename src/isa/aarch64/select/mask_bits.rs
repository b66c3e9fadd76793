//! Between masks and general registers. NEON has no one instruction for that, so each question has its own answer.

use super::layout::{default_lane_bits, general_width};
use super::scalar::field;
use super::{Form, Key, Layout, Mask, Pieces, Selector, each, one};
use crate::analysis::unsigned_bits;
use crate::ir::{Op, Value, low_bits};
use crate::isa::aarch64::mir::{Address, Condition, Inst, Reg, Width};
use crate::isa::aarch64::table::Opcode::{self, *};

/// A tally has a bit for each of at most so many lanes, and their count above those.
const TALLIED: u32 = 8;

impl Selector<'_> {
    pub(super) fn make_mask(&mut self, value: Value, layout: Layout) -> Pieces {
        let width = layout.lane();
        match self.op(value) {
            op if op.is_leaf() => self.constant_lanes(value, layout),
            Op::Splat => {
                let all = self.extended(self.arg(value, 0), true);
                Pieces::from_elem(self.inst(DupGeneral, width, &[all]), layout.count)
            }
            Op::LaneMask => {
                let count = self.arg(value, 1);
                let mut reg = self.reg(count);
                if unsigned_bits(self.function, count) > 8 * layout.lane_bytes {
                    let lanes = self.integer(layout.lanes.into());
                    self.inst(Cmp, Width::B8, &[reg, lanes]);
                    reg = self.emit(Inst::new(Csel, Width::B4, &[reg, lanes]).condition(Condition::Below));
                }
                let counts = Pieces::from_elem(self.inst(DupGeneral, width, &[reg]), layout.count);
                let numbers = self.lanes_constant(layout, u64::from);
                self.zip(Cmhi, width, &counts, &numbers)
            }
            _ => {
                let word = self.mask_word(value);
                each(layout.count, |index| self.spread_bits(word, index as u32 * layout.room(), layout))
            }
        }
    }

    /// A mask of the bits of `word` from `first` on: each lane gets the part that has its bit, and tests that.
    fn spread_bits(&mut self, word: Reg, first: u32, layout: Layout) -> Reg {
        let bits = 8 * layout.lane_bytes;
        let lanes = first..first + layout.room();
        let spread = if bits == 8 && layout.lanes > 8 {
            let bytes = self.once(Inst::new(FmovIn, Width::B8, &[word]));
            let picks = self.vector_constant(Width::B16, 1, lanes.clone().map(|lane| (lane / 8).into()));
            self.table_lookup(&[bytes], picks)
        } else if layout.lanes > bits {
            let parts = self.once(Inst::new(FmovIn, Width::B8, &[word]));
            self.once(Inst::new(Dup, layout.lane(), &[parts]).imm((first / bits).into()))
        } else {
            self.once(Inst::new(DupGeneral, layout.lane(), &[word]))
        };
        let own = self.vector_constant(Width::B16, layout.lane_bytes, lanes.map(|lane| 1 << (lane % bits)));
        self.inst(Cmtst, layout.lane(), &[spread, own])
    }

    /// The lane width at which a mask takes as few registers as it can.
    fn compact_bits(&self, mask: Value) -> u32 {
        self.own_lane_bits(mask).unwrap_or(64).min(default_lane_bits(self.ty(mask)))
    }

    /// A mask at that width, or at `least_bits`.
    fn compact(&mut self, value: Value, least_bits: u32) -> (Mask, Layout) {
        let ty = self.ty(value);
        let bits = self.compact_bits(value).max(least_bits);
        (self.mask(value, bits), self.mask_layout(ty, bits))
    }

    /// The weights of the lanes that are set, and zero in all others.
    fn weighted(&mut self, mask: &Mask, layout: Layout, weight: impl Fn(u32) -> u64) -> Pieces {
        let weights = self.lanes_constant(layout, weight);
        self.zip(if mask.inverted { BicLanes } else { AndLanes }, layout.lane(), &weights, &mask.pieces)
    }

    /// The sum of the lanes of one register.
    fn lane_sum(&mut self, piece: Reg, width: Width) -> Reg {
        let sum = self.inst(if width == Width::B8 { AddpOfTwo } else { Addv }, width, &[piece]);
        self.inst(FmovOut, Width::B4, &[sum])
    }

    /// A mask of at most 64 lanes as an integer, which may have junk above them like any other.
    pub(super) fn mask_word(&mut self, value: Value) -> Reg {
        if self.op(value) == Op::Bitcast {
            return self.reg(self.arg(value, 0));
        }
        self.variant(value, Form::Word, |this| {
            let (mask, layout) = this.compact(value, 8);
            let mut pieces = this.weighted(&mask, layout, |lane| 1 << (lane % 8));
            if layout.lanes <= 8 {
                let word = this.lane_sum(pieces[0], layout.lane());
                return one(this.note_zero(word, layout.lanes));
            }
            for _ in 0..3 {
                pieces =
                    pieces.chunks(2).map(|pair| this.inst(Addp, Width::B1, &[pair[0], pair[pair.len() - 1]])).collect();
            }
            one(this.general_lane(pieces[0], Width::holding(layout.lanes.div_ceil(8)), 0))
        })[0]
    }

    fn tally(&mut self, value: Value) -> Reg {
        self.variant(value, Form::Count, |this| {
            let (mask, layout) = this.compact(value, 16);
            let weights = this.weighted(&mask, layout, |lane| 1 << TALLIED | 1 << lane);
            one(this.lane_sum(weights[0], layout.lane()))
        })[0]
    }

    pub(super) fn count_lanes(&mut self, value: Value) -> Reg {
        let ty = self.ty(value);
        let count = if ty.lanes() <= TALLIED && self.find_variant(value, Form::Count).is_some() {
            let tally = self.tally(value);
            self.inst_imm(LsrImm, Width::B4, &[tally], TALLIED.into())
        } else {
            let (mask, layout) = self.compact(value, 8);
            let ones = self.weighted(&mask, layout, |_| 1);
            let sums = self.combine_pieces(AddLanes, layout.lane(), &ones);
            self.lane_sum(sums, layout.lane())
        };
        self.note_zero(count, ty.lanes().ilog2() + 1)
    }

    /// A mask of at most 16 lanes as a word that has several bits for each, and how many. It is inverted if the mask is.
    /// A narrowing shift leaves four bits of each byte.
    fn spread_word(&mut self, value: Value) -> (Reg, u32) {
        let bits = self.compact_bits(value);
        let is_long = bits * self.ty(value).lanes() > 64;
        let word = self.variant(value, Form::Spread, |this| {
            let mut piece = this.mask(value, bits).pieces[0];
            if is_long {
                piece = this.inst_imm(Shrn, Width::B1, &[piece], 4);
            }
            one(this.inst(FmovOut, Width::B8, &[piece]))
        });
        (word[0], if is_long { bits / 2 } else { bits })
    }

    /// Whether its lanes are best tested in its spread word.
    fn is_spread(&self, mask: Value) -> bool {
        self.ty(mask).lanes() <= 16 && self.own_lane_bits(mask).is_some()
    }

    /// More pipes can fold a mask than can spread it, but no other user could share that.
    pub(super) fn shares_spread_word(&self, value: Value) -> bool {
        self.is_mask(value) && self.is_spread(value) && self.entries[value.index()].uses > 1
    }

    /// Makes the word in which the lanes of a mask are tested.
    pub(super) fn prepare_lane_tests(&mut self, mask: Value) {
        if self.is_spread(mask) { _ = self.spread_word(mask) } else { _ = self.mask_word(mask) }
    }

    pub(super) fn test_lane(&mut self, mask: Value, lane: u32) -> Condition {
        if !self.is_spread(mask) {
            let word = self.mask_word(mask);
            return self.test_bits(word, 1 << lane);
        }
        let (word, bits) = self.spread_word(mask);
        let is_set = self.test_bits(word, 1 << (lane * bits));
        if self.entries[mask.index()].inverted { is_set.inverted() } else { is_set }
    }

    pub(super) fn first_lane(&mut self, value: Value) -> Reg {
        let (mut word, bits) = self.spread_word(value);
        if self.entries[value.index()].inverted {
            word = self.inst(Mvn, Width::B8, &[word]);
        }
        let zeros = self.trailing_zeros(word, Width::B8);
        let lane = self.inst_imm(LsrImm, Width::B4, &[zeros], bits.ilog2().into());
        self.note_zero(lane, 5)
    }

    fn combine_pieces(&mut self, op: Opcode, width: Width, pieces: &[Reg]) -> Reg {
        let (left, right) = pieces.split_at(pieces.len() / 2);
        if left.is_empty() {
            return right[0];
        }
        let sources = [left, right].map(|half| self.combine_pieces(op, width, half));
        self.inst(op, width, &sources)
    }

    /// Tests whether all lanes are set, or whether none is, if that is quicker than comparing the word.
    pub(super) fn test_mask(&mut self, value: Value, all: bool) -> Option<Condition> {
        let own = self.own_lane_bits(value)?;
        let layout = self.mask_layout(self.ty(value), own);
        if !layout.lanes.is_power_of_two() || layout.bytes() < 4 || self.find_variant(value, Form::Word).is_some() {
            return None;
        }
        let wants_ones = all != self.entries[value.index()].inverted;
        let [combining, folding, comparing] =
            if wants_ones { [AndLanes, Uminp, CmnImm] } else { [OrrLanes, Umaxp, CmpImm] };
        let word = if self.shares_spread_word(value) {
            self.spread_word(value).0
        } else {
            let pieces = self.mask(value, own).pieces;
            let mut piece = self.combine_pieces(combining, Width::B1, &pieces);
            if layout.bytes() > 8 {
                piece = self.inst(folding, Width::B4, &[piece; 2]);
            }
            self.inst(FmovOut, Width::B8, &[piece])
        };
        let width = general_width(8 * layout.bytes());
        self.inst_imm(comparing, width, &[word], (comparing == CmnImm).into());
        Some(Condition::Equal)
    }

    /// Stores a whole vector that starts with the enabled lanes. A table has the bytes to pick for each mask.
    pub(super) fn compress(&mut self, store: Value) {
        let &[pointer, data, mask] = self.args(store) else { unreachable!("a compressing store has three operands") };
        let layout = self.layout(self.ty(data));
        let width = Width::holding(layout.bytes());
        let key = |this: &Self| Key::new(this.block, Tbl, width, [Reg::NONE; 2], layout.lanes.into());
        let table = self.hoisted(|this| {
            this.share(key(this), |this| {
                let start = this.out.constant(&compressing_picks(layout));
                this.collapse(start).base
            })
        });
        let tally = self.tally(mask);
        let offset = self.inst_imm(Ubfiz, Width::B4, &[tally], field(width as u32, layout.lanes));
        let picks = self.inst_at(LdrVector, width, &[], Address::based(table).indexed(offset, 1));
        let piece = self.reg(data);
        let packed = self.table_lookup(&[piece], picks);
        let address = self.whole_address(pointer, width.bytes());
        self.inst_at(StrVector, width, &[packed], address);
        self.epoch += 1;
    }
}

fn compressing_picks(layout: Layout) -> Vec<u8> {
    let size = layout.bytes() as usize;
    let mut table = vec![0; size << layout.lanes];
    for (mask, entry) in (0..=low_bits(layout.lanes)).zip(table.chunks_mut(size)) {
        let enabled = (0..size as u8).filter(|&byte| mask >> (u32::from(byte) / layout.lane_bytes) & 1 != 0);
        entry.iter_mut().zip(enabled).for_each(|(place, byte)| *place = byte);
    }
    table
}
