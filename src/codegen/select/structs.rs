//! Structs that travel by value: the copy of a `byval` argument, and a result in three registers or more.

use super::convention::Passing;
use super::{Select, Selector};
use crate::codegen::Reference;
use crate::codegen::mir::{Address, Callee, Passed, Reg, Width};
use crate::ir::{Extent, Spread, Type};

/// A longer argument is copied by `memcpy`.
const MOST_INLINE_BYTES: u32 = 256;

pub(super) fn spread_passing(spread: &Spread) -> Passing {
    let passed = |ty: Type| {
        if ty.is_vector() || ty.is_float() { Passed::Vector(Width::holding(ty.bytes())) } else { Passed::Integer }
    };
    spread.fields().map(|(_, ty)| passed(ty)).collect()
}

impl<I: Select> Selector<'_, I> {
    pub(super) fn copy_argument(&mut self, to: Address, from: Reg, Extent { bytes, .. }: Extent) {
        if bytes > MOST_INLINE_BYTES {
            let arguments = [
                self.inst_at(I::ADDRESS, Width::B8, &[], to),
                from,
                self.inst_imm(I::NUMBER, Width::B4, &[], bytes.into()),
            ];
            let callee = Callee::Direct(Reference::Routine("memcpy"));
            self.out.call(callee, &[Passed::Integer; 3], &arguments, &[], None).expect("it has no result");
            return;
        }
        let Some(step) = bytes.checked_ilog2().map(|log2| 1 << log2.min(4)) else { return };
        let ty = if step == 16 { Type::vector(Type::F32, 4) } else { Type::int(8 * step) };
        // The last piece may overlap the one before.
        for offset in (0..bytes).step_by(step as usize).map(|offset| offset.min(bytes - step) as i32) {
            let piece = I::load_field(self, ty, Address::based(from).offset(offset));
            I::store_field(self, ty, piece, to.offset(offset));
        }
    }

    pub(super) fn load_spread(&mut self, spread: &Spread, room: Address) -> Vec<Reg> {
        spread.fields().map(|(offset, ty)| I::load_field(self, ty, room.offset(offset as i32))).collect()
    }

    pub(super) fn store_spread(&mut self, spread: &Spread, regs: &[Reg], room: Address) {
        for ((offset, ty), &reg) in spread.fields().zip(regs) {
            I::store_field(self, ty, reg, room.offset(offset as i32));
        }
    }
}
