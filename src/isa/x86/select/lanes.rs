//! Moves between scalars and lanes, and shuffles of whole vectors.

use super::layout::general_width;
use super::pattern::{Pattern, Want};
use super::{Form, Layout, Pieces, Selector, each, one};
use crate::ir::{Op, POISON_LANE, Span, Type, Value};
use crate::isa::x86::Feature;
use crate::isa::x86::mir::{Address, Class, Inst, Reg, Width};
use crate::isa::x86::table::Opcode::{self, *};

const BROADCAST: [Opcode; 4] = [Pbroadcastb, Pbroadcastw, Pbroadcastd, Pbroadcastq];
pub(super) const INSERT: [Opcode; 4] = [Pinsrb, Pinsrw, Pinsrd, Pinsrq];
pub(super) const EXTRACT: [Opcode; 4] = [Pextrb, Pextrw, Pextrd, Pextrq];

impl Selector<'_> {
    pub(super) fn bitcast(&mut self, value: Value) -> Pieces {
        let source = self.arg(value, 0);
        if self.is_mask(source) {
            return one(self.mask_word(source));
        }
        let is_general = |ty: Type| !ty.is_vector() && !ty.is_float();
        let from = self.ty(source);
        let to = self.ty(value);
        let pieces = self.pieces(source);
        let width = general_width(to.bits() * to.lanes());
        match (is_general(from), is_general(to)) {
            (true, false) => {
                let low = self.inst(MovdIn, width, &pieces[..1]);
                let whole = pieces.get(1).map_or(low, |&high| self.inst_imm(Pinsrq, Width::B16, &[low, high], 1));
                one(whole)
            }
            (false, true) => {
                let mut halves = one(self.inst(MovdOut, width, &pieces));
                if to.bits() > 64 {
                    halves.push(self.inst_imm(Pextrq, Width::B16, &pieces, 1));
                }
                halves
            }
            _ => pieces,
        }
    }

    pub(super) fn splat(&mut self, scalar: Value, ty: Type) -> Pieces {
        let layout = self.layout(ty);
        Pieces::from_elem(self.splat_scalar(scalar, layout), layout.count)
    }

    pub(super) fn splat_scalar(&mut self, scalar: Value, layout: Layout) -> Reg {
        let is_float = self.ty(scalar).is_float();
        if let Some(bits) = self.function.as_constant(scalar) {
            return self.uniform(layout, bits as u64);
        }
        if self.has(Feature::V3)
            && let Some(address) = self.take_load(scalar)
        {
            return self.inst_at(layout.pick(BROADCAST), layout.width, &[], address);
        }
        let (source, index) = match self.function.made_by(scalar, Op::ExtractLane) {
            Some([vector, lane]) if self.is_in_reach(scalar) && !self.is_invariant(scalar) => {
                let room = self.layout(self.ty(vector)).room();
                let lane = self.lane_number(lane);
                (self.pieces(vector)[(lane / room) as usize], lane % room)
            }
            _ if is_float => (self.reg(scalar), 0),
            _ => {
                let reg = self.reg(scalar);
                return self.broadcast(reg, layout);
            }
        };
        self.repeat_lane(source, index, layout, is_float)
    }

    /// A general register in every lane of a piece.
    pub(super) fn broadcast(&mut self, reg: Reg, layout: Layout) -> Reg {
        if self.has_masks() {
            let op = layout.pick([PbroadcastbGeneral, PbroadcastwGeneral, PbroadcastdGeneral, PbroadcastqGeneral]);
            return self.once(Inst::new(op, layout.width, &[reg]));
        }
        let first = self.once(Inst::new(MovdIn, general_width(8 * layout.lane_bytes), &[reg]));
        self.repeat_lane(first, 0, layout, false)
    }

    fn repeat_lane(&mut self, source: Reg, index: u32, layout: Layout, is_float: bool) -> Reg {
        let lanes = (0..layout.room()).map(|_| Want::lane(0, index));
        self.permute(Pattern::new(&[source], layout.lane_bytes, lanes, is_float))
    }

    pub(super) fn shuffle(&mut self, value: Value, picks: Span) -> Pieces {
        let ty = self.ty(value);
        let args = self.args(value);
        let picks = self.function.words(picks);
        let from = self.layout(self.ty(args[0]));
        let to = self.layout(ty);
        if let Some(part) = self.aligned_part(args[0], picks, to).or_else(|| self.repeated_load(args[0], picks, to)) {
            return part;
        }
        let mut pieces = Pieces::new();
        for &arg in args {
            pieces.extend(if self.is_zero(arg) { Pieces::from_elem(Reg::NONE, from.count) } else { self.pieces(arg) });
        }
        let function = self.function;
        let place = |pick: u64| (pick != POISON_LANE).then(|| (pick as u32 / from.lanes, pick as u32 % from.lanes));
        let is_uniform = |source: u32| matches!(function[args[source as usize]].op, Op::Const(_) | Op::Splat);
        // Any lane of a uniform source will do, so it gets the one that continues the others' run.
        let distance_of = |(lane, &pick)| {
            let (source, index): (u32, u32) = place(pick)?;
            (!is_uniform(source)).then(|| index.wrapping_sub(lane))
        };
        let distance = (0..).zip(picks).find_map(distance_of).unwrap_or(0);
        self.rearrange(&pieces, from, to, ty.is_float(), |lane| {
            let (source, index) = place(picks[lane as usize])?;
            let index =
                if is_uniform(source) { lane.wrapping_add(distance) % from.lanes.min(from.room()) } else { index };
            let is_blank = matches!(function[args[source as usize]].op, Op::Poison | Op::Undef);
            (!is_blank).then_some(source * from.count as u32 * from.room() + index)
        })
    }

    /// A half, a quarter or the like of a vector, which is what reductions ask for.
    fn aligned_part(&mut self, vector: Value, picks: &[u64], to: Layout) -> Option<Pieces> {
        let ty = self.ty(vector);
        let start = u32::try_from(picks[0]).ok()?;
        let is_part = to.lanes.is_power_of_two() && start % to.lanes == 0 && start + to.lanes <= ty.lanes();
        if !is_part || !picks.iter().copied().eq(picks[0]..picks[0] + picks.len() as u64) {
            return None;
        }
        let width = self.layout(ty).width.bytes();
        let pieces = self.pieces(vector);
        let offset = start * to.lane_bytes;
        let piece = |index: usize| pieces[(offset / width) as usize + index];
        Some(each(to.count, |index| self.lower_part(piece(index), offset % width, to.bytes(), ty.is_float())))
    }

    /// A loaded vector of 16 or 32 bytes over and over, which a load gives without a shuffle.
    fn repeated_load(&mut self, vector: Value, picks: &[u64], to: Layout) -> Option<Pieces> {
        let ty = self.ty(vector);
        let op = match ty.bytes() {
            16 => Broadcasti32x4,
            32 => Broadcasti64x4,
            _ => return None,
        };
        let repeats = picks.iter().copied().eq((0..ty.lanes().into()).cycle().take(picks.len()));
        if !repeats || to.width.bytes() <= ty.bytes() {
            return None;
        }
        let address = self.reload(vector)?;
        Some(Pieces::from_elem(self.inst_at(op, to.width, &[], address), to.count))
    }

    /// The block of 16 bytes that holds a lane, and the lane's number within it.
    pub(super) fn block_with(&mut self, vector: Value, lane: u32) -> (Reg, i64) {
        let layout = self.layout(self.ty(vector));
        let pieces = self.pieces(vector);
        let offset = lane * layout.lane_bytes;
        let piece = pieces[(offset / layout.width.bytes()) as usize];
        let within = offset % layout.width.bytes();
        (self.lower_part(piece, within & !15, 16, self.ty(vector).is_float()), (offset % 16 / layout.lane_bytes).into())
    }

    pub(super) fn extract_lane(&mut self, value: Value) -> Reg {
        let ty = self.ty(value);
        let vector = self.arg(value, 0);
        let lane = self.lane_number(self.arg(value, 1));
        if let Some(address) = self.reload(vector) {
            return self.load_scalar(ty, address.offset((lane * ty.bytes()) as i32));
        }
        let (block, index) = self.block_with(vector, lane);
        if ty.is_float() {
            return self.lower_part(block, index as u32 * ty.bytes(), ty.bytes(), true);
        }
        if self.is_taken_apart(vector) {
            return self.lane_of_quadword(block, index * i64::from(ty.bits()));
        }
        if index == 0 && ty.bits() >= 32 {
            return self.inst(MovdOut, general_width(ty.bits()), &[block]);
        }
        let reg = self.inst_imm(self.layout(ty).pick(EXTRACT), Width::B16, &[block], index);
        self.note_zero(reg, ty.bits())
    }

    /// Whether so many narrow lanes are wanted that they had better leave the vector 8 bytes at a time.
    pub(super) fn is_taken_apart(&self, vector: Value) -> bool {
        self.ty(vector).bits() <= 16 && self.entries[vector.index()].uses >= 4 && self.has(Feature::V3)
    }

    /// The bits of a block from this one on.
    fn lane_of_quadword(&mut self, block: Reg, bit: i64) -> Reg {
        let word = match bit {
            ..64 => self.once(Inst::new(MovdOut, Width::B8, &[block])),
            _ => self.once(Inst::new(Pextrq, Width::B16, &[block]).imm(1)),
        };
        if bit % 64 == 0 { word } else { self.inst_imm(Rorx, Width::B8, &[word], bit % 64) }
    }

    /// Changes just the lane's block of 16 bytes. The blocks are joined once the vector is needed.
    pub(super) fn insert_lane(&mut self, value: Value) {
        let ty = self.ty(value);
        let vector = self.arg(value, 0);
        let scalar = self.arg(value, 1);
        let lane = self.lane_number(self.arg(value, 2));
        let per_block = 128 / ty.bits();
        if lane == 0 && self.function.as_constant(vector) == Some(0) {
            let pieces = self.with_zeros_after(scalar, self.layout(ty));
            return self.define(value, &pieces);
        }
        let is_open =
            !self.entries[vector.index()].is_computed() && self.is_in_reach(vector) && !self.is_invariant(vector);
        let (origin, mut blocks) = match self.find_variant(vector, Form::Blocks) {
            Some(blocks) if is_open => (self.entries[vector.index()].origin(), blocks),
            _ => (vector, Pieces::from_elem(Reg::NONE, ty.bytes().div_ceil(16) as usize)),
        };
        let block = &mut blocks[(lane / per_block) as usize];
        if !block.is_some() && !self.is_blank(origin) {
            *block = self.block_with(origin, lane).0;
        }
        *block = self.insert_into_block(*block, scalar, (lane % per_block).into());
        // Computing the origin now keeps chains of chains from nesting.
        if !self.op(origin).is_leaf() {
            self.pieces(origin);
        }
        self.entries[value.index()].set_origin(origin);
        self.add_variant(value, Form::Blocks, &blocks);
    }

    fn with_zeros_after(&mut self, scalar: Value, layout: Layout) -> Pieces {
        let ty = self.ty(scalar);
        let reg = if ty.is_float() { self.reg(scalar) } else { self.exact(scalar, false) };
        let first = match (ty.is_float(), ty.bits()) {
            (false, bits) => self.inst(MovdIn, general_width(bits), &[reg]),
            (true, 32) => self.inst_imm(Insertps, Width::B16, &[reg, reg], 0b1110),
            (true, _) => self.inst(Movq, Width::B16, &[reg]),
        };
        // Where there are wider registers, these instructions clear the rest of them.
        self.out.function.widen(first, layout.width);
        each(layout.count, |index| if index == 0 { first } else { self.zero(layout.width) })
    }

    fn insert_into_block(&mut self, mut block: Reg, scalar: Value, index: i64) -> Reg {
        let ty = self.ty(scalar);
        let is_whole_word = ty.bits() >= 32;
        let may_load = block.is_some() || index > 0 || is_whole_word;
        let address: Option<Address> = match self.take_load(scalar) {
            Some(address) if may_load => Some(address),
            _ => None,
        };
        if !block.is_some() && index == 0 {
            return match address {
                Some(address) => self.load_low(ty.bytes(), address),
                None if ty.is_float() => self.reg(scalar),
                None => {
                    let reg = self.reg(scalar);
                    self.inst(MovdIn, general_width(ty.bits()), &[reg])
                }
            };
        }
        if !block.is_some() {
            block = self.out.undefined(Class::Vector, Width::B16);
        }
        let (op, imm) = match (ty.is_float(), ty.bits(), address) {
            (true, 32, _) => (Insertps, index << 4),
            (true, _, Some(_)) => ([Movlps, Movhps][index as usize], 0),
            (true, _, None) => ([Movsd, Unpcklpd][index as usize], 0),
            (false, ..) => (self.layout(ty).pick(INSERT), index),
        };
        let inst = match address {
            Some(address) => Inst::with_memory(op, Width::B16, &[block], address),
            None => Inst::new(op, Width::B16, &[block, self.reg(scalar)]),
        };
        self.emit(inst.imm(imm))
    }

    /// The vector that a chain of insertions has made.
    pub(super) fn join_blocks(&mut self, value: Value) -> Pieces {
        let ty = self.ty(value);
        let origin = self.entries[value.index()].origin();
        let layout = self.layout(ty);
        let blocks = self.find_variant(value, Form::Blocks).expect("the insertion has been made");
        let olds = if self.is_blank(origin) { Pieces::from_elem(Reg::NONE, layout.count) } else { self.pieces(origin) };
        let insert = if ty.is_float() { Insertf32x4 } else { Inserti32x4 };
        let join = |(blocks, old): (&[Reg], Reg)| {
            let is_all_new = !old.is_some() || blocks.iter().all(|block| block.is_some());
            let changed = (0..).zip(blocks).filter(|(_, block)| block.is_some());
            let mut joined = if is_all_new { Reg::NONE } else { old };
            for (index, &block) in changed {
                let width = if is_all_new && index == 1 { Width::B32 } else { layout.width };
                joined = match joined {
                    Reg::NONE if index == 0 => block,
                    Reg::NONE => self.inst_imm(insert, width, &[block, block], index),
                    _ => self.inst_imm(insert, width, &[joined, block], index),
                };
            }
            if joined.is_some() { joined } else { self.zero(layout.width) }
        };
        blocks.chunks(layout.width.bytes() as usize / 16).zip(olds).map(join).collect()
    }
}
