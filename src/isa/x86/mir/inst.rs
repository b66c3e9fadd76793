//! What the row of an instruction says about it.

use super::{Builder, Class, Inst, Reg, Width, slot};
use crate::isa::x86::Target;
use crate::isa::x86::table::{Encoding, Field, Row, Trait};

impl Inst {
    pub fn merging(mut self, predicate: Reg, passthrough: Reg) -> Inst {
        if self.row().fields[1] != Field::Tied || self.source(0) != passthrough {
            self.regs[slot::PASSTHROUGH] = passthrough;
        }
        self.masked(predicate)
    }

    pub fn zeroing(self, predicate: Reg) -> Inst {
        Inst { zeroing: true, ..self.masked(predicate) }
    }

    pub fn row(&self) -> &'static Row {
        self.op.row()
    }

    /// The class of the register in a slot. Not for pseudo instructions, which take any class.
    pub fn class_of(&self, place: usize) -> Class {
        let row = self.row();
        match place {
            slot::RESULT | slot::PASSTHROUGH => row.classes[0],
            slot::SECOND_RESULT if !row.is(Trait::VectorIndex) => Class::General,
            slot::SECOND_RESULT if !self.predicate().is_some() => Class::Vector,
            slot::SECOND_RESULT | slot::PREDICATE => Class::Mask,
            slot::INDEX if row.is(Trait::VectorIndex) => Class::Vector,
            slot::BASE | slot::INDEX => Class::General,
            _ => row.classes[place - slot::SOURCE + 1],
        }
    }

    /// The shortest encoding that can express it on the target.
    #[inline]
    pub fn encoding(&self, target: Target) -> Option<Encoding> {
        let row = self.row();
        let shifts_memory = row.fields[0] == Field::Vvvv && row.classes[0] == Class::Vector;
        let is_large = || self.width == Width::B64 || self.regs.iter().fold(false, |any, reg| any | reg.needs_evex());
        let needs_evex = self.predicate().is_some()
            || self.memory.is_some_and(|memory| memory.broadcast || shifts_memory)
            || row.needs[Encoding::Evex as usize].is_some() && is_large();
        if !needs_evex && row.has(Encoding::Legacy, target) {
            Some(Encoding::Legacy)
        } else if !needs_evex && row.has(Encoding::Vex, target) {
            Some(Encoding::Vex)
        } else {
            row.has(Encoding::Evex, target).then_some(Encoding::Evex)
        }
    }
}

/// It hides the registers that some instructions insist on.
impl Builder {
    /// Adds an instruction and returns its result, which is a new register unless it has one
    /// already, and [`Reg::NONE`] for a store or a compare that sets the flags.
    #[inline]
    pub fn emit(&mut self, mut inst: Inst) -> Reg {
        if inst.row().is(Trait::FixedRegisters) || inst.row().is(Trait::VectorIndex) {
            return self.emit_both(inst)[0];
        }
        self.give_result(&mut inst);
        self.push(inst);
        inst.result()
    }

    /// The same, for an instruction with two results: the low and high halves, or the quotient and remainder.
    pub fn emit_both(&mut self, mut inst: Inst) -> [Reg; 2] {
        let row = inst.row();
        let target = self.function.target;
        self.give_result(&mut inst);
        for index in 0..3 {
            if let Some(fixed) = row.fixed_register(index + 1, target) {
                self.copy_to(fixed, inst.source(index));
                inst.regs[slot::SOURCE + index] = fixed;
            }
        }
        if let Some(spoiled) = inst.spoiled_slot() {
            inst.regs[slot::SECOND_RESULT] = self.function.new_reg_like(inst.regs[spoiled]);
        }
        let mut results = [inst.result(), Reg::NONE];
        let Some(fixed) = row.fixed_register(0, target) else {
            self.push(inst);
            return results;
        };
        if row.is(Trait::WritesRdx) {
            inst.regs[slot::SECOND_RESULT] = Reg::RDX;
            results[1] = self.function.new_reg(Class::General, Width::B8);
        }
        self.push(inst.defining(fixed));
        for (result, fixed) in results.into_iter().zip([fixed, Reg::RDX]).filter(|(result, _)| result.is_some()) {
            self.copy_to(result, fixed);
        }
        results
    }

    #[inline(always)]
    fn give_result(&mut self, inst: &mut Inst) {
        let row = inst.row();
        let in_memory = row.fields[0] == Field::Rm && inst.memory.is_some();
        if row.fields[0] != Field::Absent && !in_memory && !inst.result().is_some() {
            inst.regs[slot::RESULT] = self.function.new_reg(row.classes[0], row.result_width(inst.width));
        }
    }
}
