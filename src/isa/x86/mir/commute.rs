//! Exchanges the sources of an instruction, in the way that its row allows.

use super::Inst;
use crate::codegen::mir::exchange_bits;
use crate::isa::x86::Target;
use crate::isa::x86::table::{Commute, Field};

impl Inst {
    /// The same operation with two register sources exchanged, if there is one.
    pub fn commuted(&self, a: usize, b: usize, target: Target) -> Option<Inst> {
        let row = self.row();
        let pair = (a.min(b), a.max(b));
        let keeps_first = row.fields[1] == Field::Tied && self.predicate().is_some() && !self.zeroing;
        if row.commute == Commute::Never || !self.source(a).is_some() || !self.source(b).is_some() {
            return None;
        }
        let mut inst = *self;
        // In both kinds of predicate, the low two bits tell the ordering tests from the symmetric ones.
        let is_ordering = matches!(self.imm & 3, 1 | 2);
        match (row.commute, pair) {
            (_, (0, _)) if keeps_first => return None,
            (Commute::Swap, (0, 1)) | (Commute::Factors, (1, 2)) => {}
            (Commute::Into(other), (0, 1)) => inst.op = other,
            (Commute::FloatPredicate | Commute::IntPredicate, (0, 1)) if !is_ordering => {}
            (Commute::FloatPredicate, (0, 1)) if !row.is_legacy(target) => inst.imm ^= 15,
            (Commute::IntPredicate, (0, 1)) => inst.imm ^= 7,
            (Commute::Condition, (0, 1)) => inst.imm ^= 1,
            (Commute::BlendBits, (0, 1)) => {
                let lanes = self.width.bytes() / u32::from(row.element);
                inst.imm = !self.imm & ((1 << lanes.min(8)) - 1);
            }
            (Commute::Fma, _) => {
                let addend = (self.imm as usize + 2) % 3;
                let moved = if addend == a || addend == b { a + b - addend } else { addend };
                inst.imm = (moved as i64 + 1) % 3;
            }
            (Commute::TruthTable, _) => inst.imm = exchange_in_truth_table(self.imm, 2 - a, 2 - b),
            _ => return None,
        }
        Some(inst.with_sources_exchanged(a, b))
    }
}

fn exchange_in_truth_table(table: i64, a: usize, b: usize) -> i64 {
    (0..8).fold(0, |new, index| new | (table >> exchange_bits(index, a, b) & 1) << index)
}
