//! Jump tables, for the dense switches that the pass `jump-tables` leaves.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Select, Selector};
use crate::codegen::mir::{Address, Anchor, BlockId, Exit, Inst, Width};
use crate::ir::{Type, Value};

impl<I: Select> Selector<'_, I> {
    /// Whether the cases count up from 1. The default then stands for 0, and no other value can come.
    pub(super) fn is_dense(&self, switch: Value) -> bool {
        let args = self.args(switch);
        self.ty(args[0]) == Type::I64
            && args[1..].iter().zip(1..).all(|(&case, at)| self.function.as_int(case) == Some(at))
    }

    pub(super) fn jump_through_table(&mut self, index: Value, targets: &[BlockId]) -> Exit {
        let mut distinct = IndexSet::<BlockId, FxBuildHasher>::default();
        let entries = targets.iter().map(|&target| distinct.insert_full(target).0 as u32).collect();
        let number = self.out.function.jump_tables.len() as u32;
        self.out.function.jump_tables.push(entries);
        let index = self.reg(index);
        let table = self.inst_at(I::ADDRESS, Width::B8, &[], Address::at(Anchor::JumpTable(number)));
        let target = I::table_entry(self, table, index);
        self.emit(Inst::new(I::JUMP_INDIRECT, Width::B8, &[target]));
        Exit::Table(number, distinct.into_iter().collect())
    }
}
