//! Plain loads and stores, of a power of two of bytes.

use super::lanes::EXTRACT;
use super::layout::piece_at;
use super::resize::truncation;
use super::{Pieces, Selector, each, one};
use crate::ir::{Access, Op, Type, Value};
use crate::isa::x86::mir::{Address, Inst, Reg, Width};
use crate::isa::x86::table::Opcode::{self, *};

/// The load and the store of whole registers.
fn moves(ty: Type) -> [Opcode; 2] {
    match (ty.is_float(), ty.bits()) {
        (true, 32) => [Movups, MovupsStore],
        (true, _) => [Movupd, MovupdStore],
        (false, 64) => [Movdqu64, Movdqu64Store],
        (false, _) => [Movdqu32, Movdqu32Store],
    }
}

impl Selector<'_> {
    fn access(&mut self, instruction: Value, access: Access) -> Address {
        self.address(self.arg(instruction, 0)).aligned(access.align_log2).volatile(access.volatile)
    }

    /// Where a value was loaded from, if the memory holds it still.
    pub(super) fn reload(&mut self, value: Value) -> Option<Address> {
        self.repeatable_load(value).map(|access| self.access(value, access))
    }

    /// The same, if nothing else needs the value in a register.
    pub(super) fn take_load(&mut self, value: Value) -> Option<Address> {
        if self.is_private(value) { self.reload(value) } else { None }
    }

    pub(super) fn load(&mut self, value: Value, access: Access) -> Pieces {
        let ty = self.ty(value);
        let address = self.access(value, access);
        self.entries[value.index()].set_load_epoch(self.epoch);
        if !ty.is_vector() {
            let half = if ty.bits() > 64 { Type::I64 } else { ty };
            return each(ty.bits().div_ceil(64) as usize, |index| {
                self.load_scalar(half, address.offset(8 * index as i32))
            });
        }
        if ty.bytes() < 16 {
            return one(self.load_low(ty.bytes(), address));
        }
        let layout = self.layout(ty);
        each(layout.count, |index| self.inst_at(moves(ty)[0], layout.width, &[], piece_at(address, layout, index)))
    }

    pub(super) fn load_scalar(&mut self, ty: Type, address: Address) -> Reg {
        if ty.is_float() {
            return self.load_low(ty.bytes(), address);
        }
        let (op, width) = [(MovzxByte, Width::B4), (MovzxWord, Width::B4), (Mov, Width::B4), (Mov, Width::B8)]
            [ty.bytes().ilog2() as usize];
        let reg = self.inst_at(op, width, &[], address);
        self.note_zero(reg, ty.bits())
    }

    /// Loads up to 8 bytes into the low end of a vector register.
    pub(super) fn load_low(&mut self, bytes: u32, address: Address) -> Reg {
        if bytes < 4 {
            let reg = self.load_scalar(Type::int(8 * bytes), address);
            return self.inst(MovdIn, Width::B4, &[reg]);
        }
        self.inst_at(if bytes == 4 { MovssLoad } else { MovsdLoad }, Width::holding(bytes), &[], address)
    }

    pub(super) fn prefetch(&mut self, pointer: Value, locality: u8) {
        let address = self.address(pointer);
        self.inst_at([Prefetchnta, Prefetcht2, Prefetcht1, Prefetcht0][usize::from(locality)], Width::B4, &[], address);
    }

    pub(super) fn store(&mut self, instruction: Value, access: Access) {
        let data = self.arg(instruction, 1);
        let ty = self.ty(data);
        let address = self.access(instruction, access);
        if ty.is_vector() {
            self.store_vector(data, address);
        } else {
            self.store_scalar(data, address);
        }
        self.epoch += 1;
    }

    fn store_vector(&mut self, data: Value, address: Address) {
        let ty = self.ty(data);
        if let Some([wide]) = self.absorb(data, Op::Trunc)
            && self.has_masks()
            && ty.bytes() < 16
        {
            let from = self.layout(self.ty(wide));
            if from.count == 1 && !from.has_junk() {
                let source = self.reg(wide);
                self.inst_at(truncation(from.lane_bytes, ty.element().bytes()), from.width, &[source], address);
                return;
            }
        }
        let layout = self.layout(ty);
        let pieces = self.pieces(data);
        if ty.bytes() < 16 {
            return self.store_lane(pieces[0], ty.bytes(), 0, address);
        }
        for (index, piece) in pieces.into_iter().enumerate() {
            self.inst_at(moves(ty)[1], layout.width, &[piece], piece_at(address, layout, index));
        }
    }

    pub(super) fn store_scalar(&mut self, data: Value, address: Address) {
        let ty = self.ty(data);
        let width = Width::holding(ty.bytes().min(8));
        if let Some(number) = self.immediate(data)
            && ty.bits() <= 64
        {
            self.emit(Inst::with_memory(MovImmStore, width, &[], address).imm(number));
        } else if let Some([vector, lane]) = self.absorb(data, Op::ExtractLane)
            && !self.is_taken_apart(vector)
        {
            let (block, index) = self.block_with(vector, self.lane_number(lane));
            self.store_lane(block, ty.bytes(), index, address);
        } else if ty.is_float() {
            let reg = self.reg(data);
            self.store_lane(reg, ty.bytes(), 0, address);
        } else {
            for (index, half) in (0..).zip(self.pieces(data)) {
                self.inst_at(MovStore, width, &[half], address.offset(8 * index));
            }
        }
    }

    /// Stores one lane of a block of 16 bytes.
    pub(super) fn store_lane(&mut self, block: Reg, bytes: u32, index: i64, address: Address) {
        let (op, imm) = match (bytes, index) {
            (4, 0) => (MovssStore, 0),
            (8, 0) => (MovsdStore, 0),
            (8, _) => (MovhpsStore, 0),
            _ => (EXTRACT[bytes.ilog2() as usize], index),
        };
        self.emit(Inst::with_memory(op, Width::B16, &[block], address).imm(imm));
    }
}
