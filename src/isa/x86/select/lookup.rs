//! Lookups in a table that one instruction permutes.

use super::pattern::{Pattern, Want};
use super::{Pieces, Selector};
use crate::ir::Value;
use crate::isa::x86::mir::{Reg, Width};
use crate::isa::x86::table::Opcode::*;

impl Selector<'_> {
    pub(super) fn look_up(&mut self, value: Value) -> Pieces {
        let [table, index] = [0, 1].map(|operand| self.arg(value, operand));
        let ty = self.ty(table);
        let layout = self.layout(self.ty(value));
        let indices = self.pieces(index);
        let tables = self.pieces(table);
        if ty.bits() == 8 && ty.lanes() <= 16 {
            let table = self.within(self.home_for(&[table]), |this| this.in_each_block(tables[0], layout.width));
            return indices.into_iter().map(|index| self.inst(Pshufb, layout.width, &[table, index])).collect();
        }
        let (of_one, of_two) = match ty.is_float() {
            true => layout.pick([(Permb, Permt2b), (Permw, Permt2w), (Permps, Permt2ps), (Permpd, Permt2pd)]),
            false => layout.pick([(Permb, Permt2b), (Permw, Permt2w), (Permd, Permt2d), (Permq, Permt2q)]),
        };
        let width = layout.width.max(self.layout(ty).width).max(Width::B32);
        let permute = |index: Reg| match tables[..] {
            [low, high] => self.inst(of_two, width, &[low, index, high]),
            _ => self.inst(of_one, width, &[index, tables[0]]),
        };
        indices.into_iter().map(permute).collect()
    }

    fn in_each_block(&mut self, block: Reg, width: Width) -> Reg {
        self.permute(Pattern::new(&[block], 16, (0..width.bytes() / 16).map(|_| Want::lane(0, 0)), false))
    }
}
