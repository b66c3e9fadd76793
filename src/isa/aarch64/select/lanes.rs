//! Moves between scalars and lanes, and shuffles of whole vectors.

use super::layout::general_width;
use super::scalar::field;
use super::{Layout, Pieces, Selector, one};
use crate::ir::{Op, POISON_LANE, Type, Value};
use crate::isa::aarch64::mir::{Address, Class, Inst, Reg, Width};
use crate::isa::aarch64::table::Opcode::*;

fn is_bare(address: Address) -> bool {
    address.base.is_some() && !address.index.is_some() && address.memory.displacement == 0
}

impl<'a> Selector<'a> {
    pub(super) fn bitcast(&mut self, value: Value) -> Pieces {
        let source = self.arg(value, 0);
        if self.is_mask(source) {
            return one(self.mask_word(source));
        }
        let is_general = |ty: Type| !ty.is_vector() && !ty.is_float();
        let to = self.ty(value);
        let pieces = self.pieces(source);
        let width = general_width(to.bits() * to.lanes());
        match (is_general(self.ty(source)), is_general(to)) {
            (true, false) => {
                let low = self.inst(FmovIn, width, &pieces[..1]);
                one(pieces.get(1).map_or(low, |&high| self.inst_imm(InsGeneral, width, &[low, high], 1)))
            }
            (false, true) => {
                (0..to.bits().div_ceil(64)).map(|half| self.general_lane(pieces[0], width, half.into())).collect()
            }
            _ => pieces,
        }
    }

    pub(super) fn general_lane(&mut self, piece: Reg, width: Width, index: i64) -> Reg {
        let op = if index == 0 && width >= Width::B4 { FmovOut } else { Umov };
        let reg = self.once(Inst::new(op, width, &[piece]).imm(index));
        self.note_zero(reg, 8 * width.bytes())
    }

    pub(super) fn splat(&mut self, scalar: Value, layout: Layout) -> Pieces {
        let width = layout.lane();
        let piece = if let Some(bits) = self.function.as_constant(scalar) {
            self.uniform(layout, bits as u64)
        } else if let Some(address) = self.take_load(scalar) {
            if is_bare(address) {
                self.inst_at(Ld1r, width, &[], address)
            } else {
                let low = self.inst_at(LdrVector, width, &[], address);
                self.inst(Dup, width, &[low])
            }
        } else if let Some((piece, index)) = self.as_lane(scalar) {
            self.inst_imm(Dup, width, &[piece], index)
        } else {
            let reg = self.reg(scalar);
            self.inst(DupGeneral, width, &[reg])
        };
        Pieces::from_elem(piece, layout.count)
    }

    /// The lane of a vector register that holds a scalar, if one does.
    fn as_lane(&mut self, scalar: Value) -> Option<(Reg, i64)> {
        match self.function.made_by(scalar, Op::ExtractLane) {
            Some([vector, lane]) if self.is_in_reach(scalar) => Some(self.piece_with(vector, self.lane_number(lane))),
            _ => self.ty(scalar).is_float().then(|| (self.reg(scalar), 0)),
        }
    }

    /// The lane that a vector repeats, if taking that saves this block a move.
    pub(super) fn repeated_lane(&mut self, vector: Value) -> Option<(Reg, i64)> {
        match self.op(vector) {
            _ if self.entries[vector.index()].home != self.block => None,
            Op::Splat => self.as_lane(self.arg(vector, 0)),
            Op::Shuffle(_) => {
                let picks = self.picks(vector);
                let source = self.arg(vector, 0);
                let repeats = picks[0] < self.ty(source).lanes().into() && picks.iter().all(|&pick| pick == picks[0]);
                repeats.then(|| self.piece_with(source, picks[0] as u32))
            }
            _ => None,
        }
    }

    /// The piece that holds a lane, and the lane's number within it.
    pub(super) fn piece_with(&mut self, vector: Value, lane: u32) -> (Reg, i64) {
        let room = self.layout(self.ty(vector)).room();
        (self.pieces(vector)[(lane / room) as usize], (lane % room).into())
    }

    pub(super) fn picks(&self, shuffle: Value) -> &'a [u64] {
        let Op::Shuffle(picks) = self.op(shuffle) else { unreachable!("only a shuffle picks lanes") };
        self.function.words(picks)
    }

    pub(super) fn shuffle(&mut self, value: Value) -> Pieces {
        let mut pieces = Pieces::new();
        for &arg in self.args(value) {
            pieces.extend(self.pieces(arg));
        }
        self.shuffle_pieces(value, &pieces, self.ty(value).bits())
    }

    /// Does a shuffle on the pieces of all its operands, whose lanes have so many bits.
    pub(super) fn shuffle_pieces(&mut self, value: Value, pieces: &[Reg], lane_bits: u32) -> Pieces {
        let args = self.args(value);
        let picks = self.picks(value);
        let [from, to] = [args[0], value].map(|it| self.mask_layout(self.ty(it), lane_bits));
        let function = self.function;
        self.rearrange(pieces, to, |lane| {
            let pick = Some(picks[lane as usize]).filter(|&pick| pick != POISON_LANE)? as u32;
            let source = pick / from.lanes;
            let is_blank = matches!(function[args[source as usize]].op, Op::Poison | Op::Undef);
            (!is_blank).then_some(source * from.count as u32 * from.room() + pick % from.lanes)
        })
    }

    pub(super) fn look_up(&mut self, value: Value) -> Pieces {
        let [tables, indices] = [0, 1].map(|operand| self.pieces(self.arg(value, operand)));
        indices.into_iter().map(|indices| self.table_lookup(&tables, indices)).collect()
    }

    pub(super) fn extract_lane(&mut self, value: Value) -> Reg {
        let ty = self.ty(value);
        let vector = self.arg(value, 0);
        let lane = self.lane_number(self.arg(value, 1));
        if self.repeatable_load(vector).is_some() {
            let address = self.address(self.arg(vector, 0), ty.bytes());
            return self.load_register(ty, address.offset((lane * ty.bytes()) as i32));
        }
        let (piece, index) = self.piece_with(vector, lane);
        let width = Width::holding(ty.bytes());
        if ty.is_float() {
            return if index == 0 { piece } else { self.inst_imm(DupScalar, width, &[piece], index) };
        }
        if !self.is_taken_apart(vector) {
            return self.general_lane(piece, width, index);
        }
        let bit = index as u32 * ty.bits();
        let word = self.general_lane(piece, Width::B8, (bit / 64).into());
        let reg = self.inst_imm(Ubfx, Width::B8, &[word], field(bit % 64, ty.bits()));
        self.note_zero(reg, ty.bits())
    }

    /// Whether so many narrow lanes are wanted that they had better leave the vector 8 bytes at a time.
    pub(super) fn is_taken_apart(&self, vector: Value) -> bool {
        self.ty(vector).bits() <= 32 && !self.ty(vector).is_float() && self.entries[vector.index()].uses >= 4
    }

    pub(super) fn insert_lane(&mut self, value: Value) -> Pieces {
        let &[vector, scalar, lane] = self.args(value) else { unreachable!("an insertion has three operands") };
        let layout = self.layout(self.ty(value));
        let width = layout.lane();
        let mut pieces = if self.is_blank(vector) {
            let blank = self.out.undefined(Class::Vector, Width::B16);
            Pieces::from_elem(*self.notes.blank.insert(blank), layout.count)
        } else {
            self.pieces(vector)
        };
        let lane = self.lane_number(lane);
        let piece = &mut pieces[(lane / layout.room()) as usize];
        let index = i64::from(lane % layout.room());
        let is_first = index == 0 && Some(*piece) == self.notes.blank;
        let source = match self.take_load(scalar) {
            Some(address) if is_bare(address) && !is_first => {
                *piece = self.emit(Inst::with_memory(Ld1, width, &[*piece], address).imm(index));
                return pieces;
            }
            Some(address) => Some((self.inst_at(LdrVector, width, &[], address), 0)),
            None => self.as_lane(scalar),
        };
        *piece = match source {
            Some((source, 0)) if is_first => source,
            Some((source, from)) => self.inst_imm(Ins, width, &[*piece, source], from << 8 | index),
            None => {
                let reg = self.reg(scalar);
                if is_first {
                    self.inst(FmovIn, width.max(Width::B4), &[reg])
                } else {
                    self.inst_imm(InsGeneral, width, &[*piece, reg], index)
                }
            }
        };
        pieces
    }
}
