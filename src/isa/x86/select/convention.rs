//! Passes vectors as LLVM does, in the widest registers that a function was built for.

use super::{Layout, Pieces, Selector, each};
use crate::codegen::select::convention::{Convention, Returned};
use crate::ir::Type;
use crate::isa::x86::mir::{Reg, Width};
use crate::isa::x86::table::Opcode::*;
use crate::isa::x86::{Target, X86};

/// LLVM's convention for registers of the stated width, or why the target's code cannot follow it.
pub(super) fn like_llvm(
    target: Target,
    stated_bits: Option<u16>,
    params: impl Iterator<Item = Type>,
    result: Type,
) -> Result<Convention, String> {
    let register_bytes = stated_bits.map_or(target.vector_bytes(), |bits| u32::from(bits) / 8);
    let convention = Convention { register_bytes, ..Convention::widest::<X86>(target) };
    for ty in params.chain([result]).flat_map(Type::fields).filter(|ty| ty.is_vector()) {
        if ty.is_bool() && ty.lanes() == 64 && stated_bits.is_some_and(|bits| bits > 128) {
            return Err(format!("passes {ty}, whose registers depend on whether it was built for AVX-512BW"));
        }
        if let Some(layout) = convention.registers(ty)
            && layout.width.bytes() > target.vector_bytes()
        {
            let bits = 8 * layout.width.bytes();
            return Err(format!("passes {ty} in a register of {bits} bits, which {target} lacks"));
        }
    }
    match convention.returned(result) {
        Returned::PartlyInX87 => Err(format!("returns {result}, which LLVM leaves partly in x87 registers")),
        Returned::InMemory if result.fields().any(|ty| ty.is_vector() && ty.is_bool()) => {
            Err(format!("returns {result}, which LLVM packs into bits in memory"))
        }
        _ => Ok(convention),
    }
}

impl Selector<'_> {
    pub(super) fn split_registers(&mut self, ty: Type, passed: Layout, pieces: &[Reg]) -> Pieces {
        let held = self.flat_layout(ty).width;
        each(passed.count, |index| {
            let offset = index as u32 * passed.width.bytes();
            let piece = pieces[(offset / held.bytes()) as usize];
            self.lower_part(piece, offset % held.bytes(), passed.width.bytes(), ty.is_float())
        })
    }

    pub(super) fn join_registers(&mut self, ty: Type, passed: Layout, parts: &[Reg]) -> Pieces {
        let held = self.flat_layout(ty).width;
        let insert = match (passed.width, ty.is_float()) {
            (Width::B16, true) => Insertf32x4,
            (Width::B16, false) => Inserti32x4,
            (_, true) => Insertf64x4,
            (_, false) => Inserti64x4,
        };
        let mut pieces = Pieces::new();
        for group in parts.chunks((held.bytes() / passed.width.bytes()) as usize) {
            let mut piece = group[0];
            for (index, &part) in (1..).zip(&group[1..]) {
                piece = self.inst_imm(insert, held, &[piece, part], index);
            }
            pieces.push(piece);
        }
        pieces
    }
}
