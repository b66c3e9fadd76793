//! The prologue and the epilogue on Windows, whose unwinder knows only a few forms of either.
//!
//! The prologue touches the pages of the frame, pushes, moves the stack pointer once, and saves vector registers.
//! With a frame pointer it moves it just for those, and makes the rest of the frame after `rbp` points to them.
//! The unwinder finds an epilogue by its instructions, so that says nothing of the frame.

use gimli::write::CallFrameInstruction::{Cfa, CfaOffset, Offset};

use super::{Frame, address_of, adjust, copy, pop, touch};
use crate::codegen::frame::{Sequence, insert_before_returns};
use crate::isa::x86::X86;
use crate::isa::x86::format::dwarf_register;
use crate::isa::x86::mir::{Address, Class, Condition, Exit, Function, Inst, InstList, Reg, Width};
use crate::isa::x86::table::Opcode;
use crate::target::PAGE;

/// They hold no argument and need no saving.
const SCRATCH: [Reg; 2] = [Reg::general(10), Reg::general(11)];

impl Frame {
    /// The bytes from the caller's frame down to the last push.
    fn pushed_bytes(&self) -> i64 {
        8 * (1 + self.saved.len() as i64 + i64::from(self.realign.is_some()))
    }

    /// How far the stack pointer moves before the vector registers are saved.
    fn first_step(&self) -> i64 {
        if self.realign.is_none() {
            return self.size;
        }
        16 * self.saved_vectors.len() as i64 + self.pushed_bytes() % 16
    }

    /// How far the caller's frame lies above the stack pointer after that step.
    pub(super) fn depth(&self) -> i64 {
        self.pushed_bytes() + self.first_step()
    }

    /// Each saved vector register, and how far below the caller's frame it lies.
    fn vector_homes(&self) -> impl Iterator<Item = (Reg, i64)> {
        let top = self.pushed_bytes() + self.pushed_bytes() % 16;
        self.saved_vectors.iter().copied().zip((top + 16..).step_by(16))
    }

    fn home(&self, below: i64) -> Address {
        let base = if self.realign.is_some() { Reg::RBP } else { Reg::RSP };
        Address::based(base).offset((self.depth() - below) as i32)
    }

    fn pushes(&self) -> impl DoubleEndedIterator<Item = Reg> {
        self.realign.map(|_| Reg::RBP).into_iter().chain(self.saved.iter().copied())
    }

    pub(super) fn add_windows_prologue(&self, function: &mut Function) {
        let body = function.order[0];
        let mut prologue = Sequence { function, insts: InstList::new() };
        self.probe(&mut prologue);
        for (reg, depth) in self.pushes().zip((16..).step_by(8)) {
            let changes = [CfaOffset(depth), Offset(dwarf_register(reg), -depth)];
            prologue.add(Inst::new(Opcode::Push, Width::B8, &[reg]), changes);
        }
        if self.first_step() != 0 {
            prologue.add(adjust(Opcode::SubImm, self.first_step()), [CfaOffset(self.depth() as i32)]);
        }
        if self.realign.is_some() {
            prologue.add(copy(Reg::RBP, Reg::RSP), [Cfa(dwarf_register(Reg::RBP), self.depth() as i32)]);
        }
        for (reg, below) in self.vector_homes() {
            let store = Inst::store(Class::Vector, Width::B16, self.home(below), reg);
            prologue.add(store, [Offset(dwarf_register(reg), -below as i32)]);
        }
        if let Some(alignment) = self.realign {
            prologue.add(adjust(Opcode::AndImm, -alignment), None);
            prologue.add(adjust(Opcode::SubImm, self.size), None);
        }
        if self.base != Reg::RSP {
            prologue.add(touch(Reg::RSP), None);
            prologue.add(copy(self.base, Reg::RSP), None);
        }
        prologue.function[body].insts.insert_from_slice(0, &prologue.insts);
    }

    /// Windows commits the stack a page at a time, as each is touched in turn.
    fn probe(&self, prologue: &mut Sequence<'_, X86>) {
        let bytes = self.depth() + self.realign.map_or(0, |alignment| alignment + self.size);
        if bytes < PAGE {
            return;
        }
        let [last, page] = SCRATCH;
        let body = prologue.function.order[0];
        prologue.add(address_of(last, Reg::RSP, -(bytes / PAGE * PAGE)), None);
        prologue.add(copy(page, Reg::RSP), None);
        let first = prologue.close();
        prologue.add(Inst::new(Opcode::SubImm, Width::B8, &[page]).imm(PAGE).defining(page), None);
        prologue.add(touch(page), None);
        prologue.add(Inst::new(Opcode::Cmp, Width::B8, &[page, last]), None);
        let probing = prologue.close();
        prologue.function[first].exit = Exit::Jump(probing);
        prologue.function[probing].exit = Exit::Branch(Condition::NotEqual, [probing, body]);
        prologue.function.order.splice(..0, [first, probing]);
    }

    pub(super) fn add_windows_epilogues(&self, function: &mut Function) {
        let mut epilogue = Sequence { function, insts: InstList::new() };
        // The unwinder asks no personality about a call that returns straight into an epilogue.
        if !epilogue.function.handlers.is_empty() {
            epilogue.add(copy(SCRATCH[0], SCRATCH[0]), None);
        }
        for (reg, below) in self.vector_homes() {
            epilogue.add(Inst::load(Class::Vector, Width::B16, self.home(below)).defining(reg), None);
        }
        if self.realign.is_some() {
            epilogue.add(address_of(Reg::RSP, Reg::RBP, self.first_step()), None);
        } else if self.size != 0 {
            epilogue.add(adjust(Opcode::AddImm, self.size), None);
        }
        for reg in self.pushes().rev() {
            epilogue.add(pop(reg), None);
        }
        insert_before_returns(epilogue.function, &epilogue.insts);
    }
}
