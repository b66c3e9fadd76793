//! Structs that travel by value: the copy of a `byval` argument, and a result in three registers or more.

use super::Selector;
use super::convention::Passing;
use crate::ir::{Extent, Spread, Type};
use crate::x86::Reference;
use crate::x86::mir::{Address, Callee, Inst, Passed, Reg, Width};
use crate::x86::table::Opcode::*;

/// A longer argument is copied by `memcpy`.
const MOST_INLINE_BYTES: u32 = 256;

pub(super) fn spread_passing(spread: &Spread) -> Passing {
    let passed = |ty: Type| {
        if ty.is_vector() || ty.is_float() { Passed::Vector(Width::holding(ty.bytes())) } else { Passed::Integer }
    };
    spread.fields().map(|(_, ty)| passed(ty)).collect()
}

impl Selector<'_> {
    pub(super) fn copy_argument(&mut self, to: Address, from: Reg, Extent { bytes, .. }: Extent) {
        if bytes > MOST_INLINE_BYTES {
            let arguments =
                [self.inst_at(Lea, Width::B8, &[], to), from, self.inst_imm(MovImm, Width::B4, &[], bytes.into())];
            let callee = Callee::Direct(Reference::Routine("memcpy"));
            self.out.call(callee, &[Passed::Integer; 3], &arguments, &[], false).expect("it has no result");
            return;
        }
        let Some(step) = bytes.checked_ilog2().map(|log2| 1 << log2.min(4)) else { return };
        let ty = if step == 16 { Type::vector(Type::F32, 4) } else { Type::int(8 * step) };
        // The last piece may overlap the one before.
        for offset in (0..bytes).step_by(step as usize).map(|offset| offset.min(bytes - step) as i32) {
            let piece = self.load_field(ty, Address::based(from).offset(offset));
            self.store_field(ty, piece, to.offset(offset));
        }
    }

    pub(super) fn load_spread(&mut self, spread: &Spread, room: Address) -> Vec<Reg> {
        spread.fields().map(|(offset, ty)| self.load_field(ty, room.offset(offset as i32))).collect()
    }

    pub(super) fn store_spread(&mut self, spread: &Spread, regs: &[Reg], room: Address) {
        for ((offset, ty), &reg) in spread.fields().zip(regs) {
            self.store_field(ty, reg, room.offset(offset as i32));
        }
    }

    /// It is a scalar of up to 8 bytes, or a vector of 16.
    fn load_field(&mut self, ty: Type, address: Address) -> Reg {
        if ty.is_vector() { self.inst_at(Movups, Width::B16, &[], address) } else { self.load_scalar(ty, address) }
    }

    fn store_field(&mut self, ty: Type, reg: Reg, address: Address) {
        match (ty.is_vector(), ty.is_float()) {
            (true, _) => _ = self.inst_at(MovupsStore, Width::B16, &[reg], address),
            (false, true) => self.store_lane(reg, ty.bytes(), 0, address),
            (false, false) => _ = self.emit(Inst::with_memory(MovStore, Width::holding(ty.bytes()), &[reg], address)),
        }
    }
}
