//! Plain loads and stores, of a power of two of bytes.

use super::{Pieces, Selector, each};
use crate::ir::{Access, Op, Type, Value};
use crate::isa::aarch64::mir::{Address, Inst, Reg, Width};
use crate::isa::aarch64::table::Opcode::*;

fn is_general(ty: Type) -> bool {
    !ty.is_vector() && !ty.is_float()
}

/// What one register holds of a type.
fn register_type(ty: Type) -> Type {
    match ty.bytes() {
        9.. if is_general(ty) => Type::I64,
        17.. => Type::vector(Type::I8, 16),
        _ => ty,
    }
}

impl Selector<'_> {
    /// A pointer to a vector that has other users is likely to have neighbours, with which it can pair up.
    fn access(&mut self, instruction: Value, access: Access, ty: Type) -> Address {
        let pointer = self.arg(instruction, 0);
        let bytes = register_type(ty).bytes();
        let is_alone = bytes == ty.bytes() && (!ty.is_vector() || self.entries[pointer.index()].uses == 1);
        if is_alone { self.whole_address(pointer, bytes) } else { self.address(pointer, bytes) }
            .volatile(access.volatile)
    }

    /// Where a scalar was loaded from, if the memory holds it still and nothing else needs it in a register.
    pub(super) fn take_load(&mut self, value: Value) -> Option<Address> {
        let access = self.repeatable_load(value).filter(|_| self.is_private(value))?;
        Some(self.access(value, access, self.ty(value)))
    }

    pub(super) fn load(&mut self, value: Value, access: Access) -> Pieces {
        let ty = self.ty(value);
        let address = self.access(value, access, ty);
        self.entries[value.index()].set_load_epoch(self.epoch);
        let part = register_type(ty);
        each((ty.bytes() / part.bytes()) as usize, |index| {
            self.load_register(part, address.offset(index as i32 * part.bytes() as i32))
        })
    }

    pub(super) fn load_register(&mut self, ty: Type, address: Address) -> Reg {
        let width = Width::holding(ty.bytes());
        if !is_general(ty) {
            return self.inst_at(LdrVector, width, &[], address);
        }
        let reg = self.inst_at(Ldr, width, &[], address);
        self.note_zero(reg, 8 * width.bytes())
    }

    pub(super) fn store_register(&mut self, ty: Type, reg: Reg, address: Address) {
        self.inst_at(if is_general(ty) { Str } else { StrVector }, Width::holding(ty.bytes()), &[reg], address);
    }

    /// Locality 0 is for data that streams by, and 3 for the first cache.
    pub(super) fn prefetch(&mut self, pointer: Value, locality: u8) {
        let address = self.address(pointer, 8);
        self.emit(Inst::with_memory(Prfm, Width::B8, &[], address).imm([1, 4, 2, 0][usize::from(locality)]));
    }

    pub(super) fn store(&mut self, instruction: Value, access: Access) {
        self.epoch += 1;
        let data = self.arg(instruction, 1);
        let ty = self.ty(data);
        if ty.is_vector() && self.store_records(instruction) {
            return;
        }
        let width = Width::holding(register_type(ty).bytes());
        if let Some([vector, lane]) = self.absorb(data, Op::ExtractLane)
            && !self.is_taken_apart(vector)
        {
            let (piece, index) = self.piece_with(vector, self.lane_number(lane));
            let address = self.access(instruction, access, ty);
            if index != 0 && !address.index.is_some() && address.memory.displacement == 0 {
                self.emit(Inst::with_memory(St1, width, &[piece], address).imm(index));
            } else {
                let low = if index == 0 { piece } else { self.inst_imm(DupScalar, width, &[piece], index) };
                self.inst_at(StrVector, width, &[low], address);
            }
            return;
        }
        if width < Width::B16 && ty.bytes() == width.bytes() && self.function.as_constant(data) == Some(0) {
            let address = self.access(instruction, access, ty);
            self.inst_at(Str, width, &[], address);
            return;
        }
        let pieces = self.pieces(data);
        let address = self.access(instruction, access, ty);
        for (index, piece) in (0..).zip(pieces) {
            self.store_register(register_type(ty), piece, address.offset(index * width.bytes() as i32));
        }
    }
}
