//! The calls that are instructions, as far as all machines do them alike: the stack, variadic arguments and exceptions.

use super::{Select, Selector, one};
use crate::codegen::Error;
use crate::codegen::exceptions::selector;
use crate::codegen::mir::{
    Address, Anchor, CallingConvention, Condition, Inst, Passed, PendingSlot, Reg, Taken, Width,
};
use crate::ir::{Builtin, Op, Type, Value};
use crate::processor::Os;

/// The stack pointer stays aligned for any argument.
pub(crate) const STACK_ALIGN_LOG2: u8 = 6;

/// Where the variadic arguments are.
#[derive(Clone, Copy)]
pub(crate) struct Variadic {
    /// All the general registers that can hold arguments, and then the vector registers.
    pub saved: Address,
    pub fixed: Taken,
}

/// The registers that a variadic function takes beyond its fixed parameters.
pub(super) fn other_registers(platform: &CallingConvention, fixed: Taken) -> impl Iterator<Item = Passed> + use<> {
    let integers = (fixed.integers..platform.integer_arguments.len() as u32).map(|_| Passed::Integer);
    integers.chain((fixed.vectors..platform.vector_arguments).map(|_| Passed::Vector(Width::B16)))
}

impl<I: Select> Selector<'_, I> {
    pub(super) fn builtin(&mut self, value: Value, builtin: Builtin) {
        let operands = &self.args(value)[1..];
        match builtin {
            Builtin::Volatile(op) => self.call_routine_with(value, op.name(), operands),
            Builtin::SaveStack => {
                let pointer = self.inst(I::READ_STACK, Width::B8, &[]);
                self.define(value, &[pointer]);
            }
            Builtin::RestoreStack => {
                let pointer = self.reg(operands[0]);
                self.move_stack(I::WRITE_STACK, pointer);
            }
            Builtin::StartArguments if self.convention.platform.has_plain_argument_list() => {
                let Variadic { fixed, .. } =
                    self.variadic.expect("the verifier has seen that the function is variadic");
                let first = Address::at(Anchor::Incoming).offset(fixed.stack_bytes as i32);
                let first = self.inst_at(I::ADDRESS, Width::B8, &[], first);
                let list = Address::based(self.reg(operands[0]));
                self.inst_at(I::STORE, Width::B8, &[first], list);
            }
            Builtin::ThreadPointer if self.target.os() != Os::Linux => {
                self.refusal.get_or_insert(Error::Unsupported("the thread pointer outside Linux".into()));
                I::builtin(self, value, builtin);
            }
            Builtin::Thrown if self.only_ends_block(value) => {}
            Builtin::Landing => {
                let slot = self.pending_slot();
                let exception =
                    [(Type::PTR, 0), (Type::I32, 8)].map(|(ty, at)| I::load_field(self, ty, slot.offset(at)));
                self.emit(I::clearing(slot));
                self.define(value, &exception);
            }
            Builtin::Raise => {
                let slot = self.pending_slot();
                for (field, at) in self.pieces(operands[0]).into_iter().zip([0, 8]) {
                    self.inst_at(I::STORE, Width::B8, &[field], slot.offset(at));
                }
            }
            Builtin::Resume => {
                let exception = one(self.pieces(operands[0])[0]);
                self.call_library(value, "_Unwind_Resume", [(Type::PTR, exception)]);
            }
            Builtin::TypeSelector => {
                let ty = if let Op::Address(symbol) = self.op(operands[0]) { Some(symbol) } else { None };
                let number = selector(&mut self.out.function.exception_types, ty);
                let number = self.inst_imm(I::NUMBER, Width::B4, &[], number);
                self.define(value, &[number]);
            }
            _ => I::builtin(self, value, builtin),
        }
        self.epoch += 1;
    }

    pub fn move_stack(&mut self, op: I::Opcode, pointer: Reg) {
        self.out.function.moves_stack = true;
        self.inst(op, Width::B8, &[pointer]);
    }

    pub fn save_arguments(&mut self, fixed: Taken, others: &[Reg]) {
        let platform = self.convention.platform;
        let first_vector = 8 * platform.integer_arguments.len() as u32;
        let saved = match platform.has_plain_argument_list() {
            true => Address::at(Anchor::Incoming).volatile(true),
            false => self.out.function.new_stack_object(first_vector + 16 * platform.vector_arguments, 4),
        };
        let integers = (fixed.integers..platform.integer_arguments.len() as u32).map(|number| (Width::B8, 8 * number));
        let vectors = (fixed.vectors..platform.vector_arguments).map(|number| (Width::B16, first_vector + 16 * number));
        for ((width, offset), &reg) in integers.chain(vectors).zip(others) {
            self.out.push(I::store(self.out.function.class(reg), width, saved.offset(offset as i32), reg));
        }
        self.variadic = Some(Variadic { saved, fixed });
    }

    /// Makes and clears the slot of the pending exception, if the function has a use for one.
    pub fn prepare_for_exceptions(&mut self) {
        let function = self.function;
        let is_about = |builtin| matches!(builtin, Some(Builtin::Thrown | Builtin::Landing | Builtin::Raise));
        let mut sites = function.instructions().filter_map(|value| function.call_site(value));
        if function.attributes.personality.is_none()
            || !sites.any(|site| is_about(site.builtin) || site.handler.is_some())
        {
            return;
        }
        let address = self.out.function.new_stack_object(16, 3).volatile(true);
        self.emit(I::clearing(address));
        let store = |(reg, at)| Inst::with_memory(I::STORE, Width::B8, &[reg], address.offset(at));
        let stores = [0, 1]
            .map(|at| (self.convention.platform.integer_results[at], 8 * at as i32))
            .map(|it| self.out.function.create(store(it)));
        let test = self.out.function.create(I::testing(address));
        self.out.function.pending = Some(PendingSlot { address, stores, test });
    }

    fn pending_slot(&self) -> Address {
        self.out.function.pending.expect("the slot was made at the start").address
    }

    /// Whether a test for an exception can wait for the branch that ends its block.
    fn only_ends_block(&self, thrown: Value) -> bool {
        let insts = &self.function[self.block].insts;
        let last_call = insts.iter().rfind(|&&value| matches!(self.op(value), Op::Call(_)));
        let is_branched_on = self.function.made_by(insts[insts.len() - 1], Op::Branch) == Some([thrown]);
        is_branched_on && last_call == Some(&thrown) && self.entries[thrown.index()].uses == 1
    }

    pub fn test_thrown(&mut self) -> Condition {
        self.out.push(I::testing(self.pending_slot()));
        Condition::NotEqual
    }
}
