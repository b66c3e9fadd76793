//! Gives a mask in the form that its user needs: at some lane width, as numbers, as the bits of a
//! general register, or as a condition.

use super::layout::{default_lane_bits, general_width};
use super::resize::extension;
use super::vector::AND;
use super::{Form, Layout, Mask, Pieces, Selector, one};
use crate::analysis::unsigned_bits;
use crate::ir::{IntPredicate, Op, Span, Value, low_bits};
use crate::isa::x86::mir::{Condition, Inst, Reg, Width};
use crate::isa::x86::table::Opcode::{self, *};

const EQUAL: [Opcode; 4] = [Pcmpeqb, Pcmpeqw, Pcmpeqd, Pcmpeqq];
const SIGNS: [Opcode; 4] = [Pmovmskb, Pmovmskb, Movmskps, Movmskpd];

impl Selector<'_> {
    /// A plain mask of a power of two of lanes, with no junk after them.
    pub(super) fn clean_mask(&mut self, value: Value, lane_bits: u32) -> Pieces {
        let layout = self.mask_layout(self.ty(value), lane_bits);
        let mut pieces = self.plain_mask(value, lane_bits);
        if layout.has_junk() && !self.has_masks() {
            let kept = self.lanes_constant(layout, |_| u64::MAX)[0];
            pieces[0] = self.once(Inst::new(Pandd, layout.width, &[pieces[0], kept]));
        } else if layout.has_junk() && u32::from(self.known(pieces[0]).zero) > layout.lanes {
            let kept = self.mask_constant(low_bits(layout.lanes) as u64);
            pieces[0] = self.once(Inst::new(Kand, layout.mask_width(), &[pieces[0], kept]));
        }
        pieces
    }

    /// A mask of which only the top bit of each lane, or of each byte of a word, need be right.
    pub(super) fn signs(&mut self, value: Value, lane_bits: u32) -> Mask {
        if let (Op::ICmp(predicate), &[left, right]) = (self.op(value), self.args(value))
            && let (IntPredicate::Slt, Some(0)) | (IntPredicate::Sgt, Some(-1)) =
                (predicate, self.function.as_int(right))
            && self.ty(left).bits() == lane_bits
            && lane_bits != 16
            && !self.has_masks()
            && self.is_in_reach(value)
        {
            return Mask { pieces: self.pieces(left), lane_bits, inverted: predicate == IntPredicate::Sgt };
        }
        self.mask(value, lane_bits)
    }

    fn constant_mask(&mut self, value: Value, layout: Layout) -> Pieces {
        if !self.has_masks() {
            return self.constant_lanes(value, layout);
        }
        if !matches!(self.op(value), Op::Literal(_)) {
            return Pieces::from_elem(self.mask_constant(self.constant_lane(value, 0).wrapping_neg()), layout.count);
        }
        let piece = |first: u32| {
            let lanes = first..layout.lanes.min(first + layout.room());
            self.mask_constant(lanes.fold(0, |bits, index| bits | self.constant_lane(value, index) << (index - first)))
        };
        (0..layout.lanes).step_by(layout.room() as usize).map(piece).collect()
    }

    pub(super) fn make_mask(&mut self, value: Value, layout: Layout) -> Pieces {
        match (self.op(value), self.has_masks()) {
            (op, _) if op.is_leaf() => self.constant_mask(value, layout),
            (Op::Splat, has_masks) => {
                let word = self.extended(self.arg(value, 0), true);
                let quadwords = Layout { lane_bytes: 8, ..layout };
                let piece =
                    if has_masks { self.inst(KmovIn, Width::B8, &[word]) } else { self.broadcast(word, quadwords) };
                Pieces::from_elem(piece, layout.count)
            }
            (Op::LaneMask, false) => {
                // The count is below 128, so it compares rightly in doublewords too.
                let count = self.lane_count(value);
                let compared = Layout { lane_bytes: layout.lane_bytes.min(4), ..layout };
                let counts = Pieces::from_elem(self.broadcast(count, compared), layout.count);
                let spread = if layout.lane_bytes == 8 { 0x1_0000_0001 } else { 1 };
                let numbers = self.lanes_constant(layout, |lane| u64::from(lane) * spread);
                self.zip(layout.pick([Pcmpgtb, Pcmpgtw, Pcmpgtd, Pcmpgtd]), layout.width, &counts, &numbers)
            }
            (_, true) => {
                let word = self.mask_word(value);
                let whole = self.once(Inst::new(KmovIn, general_width(layout.lanes), &[word]));
                self.note_zero(whole, self.known(word).zero.into());
                self.resize_mask(one(whole), self.mask_layout(self.ty(value), 8), layout)
            }
            (_, false) => {
                let word = self.mask_word(value);
                (0..layout.count as u32).map(|index| self.spread_bits(word, index * layout.room(), layout)).collect()
            }
        }
    }

    /// The number of lanes that a lane mask enables, or any greater one below 128. With mask
    /// registers it goes to `bzhi`, which reads all of the low byte and nothing else.
    fn lane_count(&mut self, mask: Value) -> Reg {
        let count = self.arg(mask, 1);
        if let Some([low, byte]) = self.function.made_by(count, Op::And)
            && self.small(byte) == Some(0xFF)
            && self.has_masks()
        {
            return self.reg(low);
        }
        let reg = self.reg(count);
        if unsigned_bits(self.function, count) < 8 {
            return reg;
        }
        let lanes = self.integer(self.ty(mask).lanes().into());
        self.inst(Cmp, Width::B8, &[reg, lanes]);
        self.emit(Inst::new(Cmov, Width::B4, &[lanes, reg]).condition(Condition::Below))
    }

    /// A vector mask of the bits of `word` from `first` on: each lane gets its bit, and tests it.
    fn spread_bits(&mut self, word: Reg, first: u32, layout: Layout) -> Reg {
        let width = layout.width;
        let bits = 8 * layout.lane_bytes;
        let lanes = first..first + layout.room();
        let spread = if bits == 8 {
            let words = self.broadcast(word, Layout { lane_bytes: 8, ..layout });
            let picks = self.vector_constant(width, 1, lanes.clone().map(|lane| (lane / 8).into()));
            self.inst(Pshufb, width, &[words, picks])
        } else {
            let skipped = i64::from(first / bits * bits);
            let word = if skipped == 0 { word } else { self.once(Inst::new(ShrImm, Width::B8, &[word]).imm(skipped)) };
            self.broadcast(word, layout)
        };
        let own = self.vector_constant(width, layout.lane_bytes, lanes.map(|lane| 1 << (lane % bits)));
        let kept = self.inst(layout.pick(AND), width, &[spread, own]);
        self.inst(layout.pick(EQUAL), width, &[kept, own])
    }

    pub(super) fn resize_mask(&mut self, mut pieces: Pieces, from: Layout, to: Layout) -> Pieces {
        if !self.has_masks() {
            return if to.lane_bytes < from.lane_bytes {
                self.pack(pieces, from, to, true)
            } else {
                self.widen_pieces(extension(true, from.lane_bytes, to.lane_bytes), &pieces, from, to)
            };
        }
        if to.count > from.count {
            let part = |index: u32| match (
                pieces[(index * to.room() / from.room()) as usize],
                index * to.room() % from.room(),
            ) {
                (piece, 0) => piece,
                (piece, skipped) => self.once(Inst::new(Kshiftr, from.mask_width(), &[piece]).imm(skipped.into())),
            };
            return (0..to.count as u32).map(part).collect();
        }
        let mut room = from.room();
        while pieces.len() > to.count {
            room *= 2;
            let unpack = |pair: &[Reg]| match *pair {
                [low, high] => self.inst(Kunpck, Width::holding(room / 8), &[high, low]),
                _ => pair[0],
            };
            pieces = pieces.chunks(2).map(unpack).collect();
        }
        pieces
    }

    /// Lanes of zero and one, or of zero and minus one.
    pub(super) fn mask_as_numbers(&mut self, value: Value, layout: Layout, signed: bool) -> Pieces {
        let bits = 8 * layout.lane_bytes;
        if !signed {
            let mask = self.mask(value, bits);
            let ones = Pieces::from_elem(self.uniform(layout, 1), layout.count);
            return self.apply_mask(layout, false, &mask, &ones);
        }
        let mut pieces = self.plain_mask(value, bits);
        if self.has_masks() {
            for piece in &mut pieces {
                *piece = self.inst(layout.pick([Pmovm2b, Pmovm2w, Pmovm2d, Pmovm2q]), layout.width, &[*piece]);
            }
        }
        pieces
    }

    /// The mask of lanes that are zero or minus one.
    pub(super) fn numbers_as_mask(&mut self, mut pieces: Pieces, layout: Layout) -> Mask {
        if self.has_masks() {
            for piece in &mut pieces {
                *piece = self.inst(layout.pick([Pmovb2m, Pmovw2m, Pmovd2m, Pmovq2m]), layout.width, &[*piece]);
            }
        }
        Mask { pieces, lane_bits: 8 * layout.lane_bytes, inverted: false }
    }

    /// A mask of at most 64 lanes as an integer, which may have junk above them like any other.
    pub(super) fn mask_word(&mut self, value: Value) -> Reg {
        if self.op(value) == Op::Bitcast {
            return self.reg(self.arg(value, 0));
        }
        self.variant(value, Form::Word, |this| one(this.make_word(value)))[0]
    }

    fn make_word(&mut self, value: Value) -> Reg {
        let ty = self.ty(value);
        let width = general_width(ty.lanes());
        if self.op(value) == Op::LaneMask && self.has_masks() {
            let sources = [self.integer(low_bits(ty.lanes()) as u64), self.lane_count(value)];
            let word = self.inst(Bzhi, width, &sources);
            return self.note_zero(word, ty.lanes());
        }
        if self.has_masks() {
            let mask = self.plain_mask(value, 8)[0];
            let bytes = Width::holding(ty.bytes());
            let word = self.inst(KmovOut, bytes, &[mask]);
            return self.note_zero(word, u32::from(self.known(mask).zero).min(8 * bytes.bytes()));
        }
        let own = self.own_lane_bits(value).unwrap_or(8);
        let widest = own.min(8 * self.target.vector_bytes() / ty.lanes().next_power_of_two());
        let bits = if widest < 32 { 8 } else { widest };
        let layout = self.mask_layout(ty, bits);
        let mask = self.signs(value, bits);
        let mut word = Reg::NONE;
        for (index, piece) in (0..).zip(mask.pieces) {
            let mut part = self.once(Inst::new(layout.pick(SIGNS), layout.width, &[piece]));
            if index > 0 {
                part = self.inst_imm(ShlImm, width, &[part], (index * layout.room()).into());
                part = self.inst(Or, width, &[word, part]);
            }
            word = self.note_zero(part, (index + 1) * layout.room());
        }
        match (mask.inverted, ty.lanes()) {
            (false, _) => word,
            (true, 32..) => self.inst(Not, width, &[word]),
            (true, lanes) => {
                let flipped = self.inst_imm(XorImm, width, &[word], low_bits(lanes) as i64);
                self.note_zero(flipped, self.known(word).zero.into())
            }
        }
    }

    /// Tests whether all lanes are set, or whether none is, if that is quicker than comparing the word.
    pub(super) fn test_mask(&mut self, value: Value, all: bool) -> Option<Condition> {
        let own = self.own_lane_bits(value)?;
        let layout = self.mask_layout(self.ty(value), own);
        let is_short = self.has_masks() && layout.room() < 8;
        if layout.has_junk() || self.find_variant(value, Form::Word).is_some() {
            return None;
        }
        let Mask { mut pieces, inverted, .. } = self.signs(value, own);
        let all = all != inverted;
        if is_short && (all || u32::from(self.known(pieces[0]).zero) > layout.room()) {
            return None;
        }
        let (width, opcodes) =
            if self.has_masks() { (layout.mask_width(), [Kor, Kand]) } else { (layout.width, [Pord, Pandd]) };
        while pieces.len() > if self.has_masks() && !all { 2 } else { 1 } {
            let combined = self.inst(opcodes[usize::from(all)], width, &pieces[..2]);
            pieces.drain(..2);
            pieces.push(combined);
        }
        if self.has_masks() {
            self.inst(Kortest, width, &[pieces[0], pieces[pieces.len() - 1]]);
            return Some(if all { Condition::Below } else { Condition::Equal });
        }
        let word = self.inst(layout.pick(SIGNS), width, &pieces);
        let full = low_bits(if own == 16 { width.bytes() } else { layout.room() }) as i32;
        self.emit(if all {
            Inst::new(CmpImm, Width::B4, &[word]).imm(full.into())
        } else {
            Inst::new(Test, Width::B4, &[word, word])
        });
        Some(Condition::Equal)
    }

    pub(super) fn shuffle_masks(&mut self, value: Value, picks: Span) -> Mask {
        let ty = self.ty(value);
        let args = self.args(value);
        let picks = self.function.words(picks);
        let source = self.ty(args[0]);
        let bits = args.iter().find_map(|&arg| self.own_lane_bits(arg)).unwrap_or(default_lane_bits(source));
        let from = self.mask_layout(source, bits);
        let to = self.mask_layout(ty, bits);
        if self.has_masks()
            && let Some(mask) = self.take_run(args, picks, from, to)
        {
            return mask;
        }
        let mut pieces = Pieces::new();
        for &arg in args {
            pieces.extend(self.mask_as_numbers(arg, from, true));
        }
        let stride = from.count as u32 * from.room();
        let shuffled = self.rearrange(&pieces, from, to, false, |lane| {
            let pick = u32::try_from(picks[lane as usize]).ok()?;
            Some(pick / from.lanes * stride + pick % from.lanes)
        });
        self.numbers_as_mask(shuffled, to)
    }

    /// Consecutive lanes of masks, if each piece of the result lies in one of theirs.
    fn take_run(&mut self, sources: &[Value], picks: &[u64], from: Layout, to: Layout) -> Option<Mask> {
        let bits = 8 * from.lane_bytes;
        let lanes = u64::from(from.lanes);
        let is_run = |run: &[u64]| {
            let start = (run[0] % lanes) as u32;
            run[0] != u64::MAX
                && run.iter().zip(run[0]..).all(|(&pick, expected)| pick == expected)
                && start + run.len() as u32 <= from.lanes.min((start / from.room() + 1) * from.room())
        };
        if !picks.chunks(to.room() as usize).all(is_run) {
            return None;
        }
        let piece = |run: &[u64]| {
            let start = (run[0] % lanes) as u32;
            let piece = self.plain_mask(sources[(run[0] / lanes) as usize], bits)[(start / from.room()) as usize];
            match start % from.room() {
                0 => piece,
                skipped => self.inst_imm(Kshiftr, from.mask_width(), &[piece], skipped.into()),
            }
        };
        Some(Mask { pieces: picks.chunks(to.room() as usize).map(piece).collect(), lane_bits: bits, inverted: false })
    }
}
