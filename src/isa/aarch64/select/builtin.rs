//! The calls that are instructions: atomics, the stack and variadic arguments.

use super::Selector;
use crate::codegen::select::builtin::{STACK_ALIGN_LOG2, Variadic};
use crate::ir::{Builtin, Value};
use crate::isa::aarch64::mir::{Address, Anchor, Reg, Width};
use crate::isa::aarch64::table::Opcode::{self, *};

/// Where the saved general registers end, and the saved vector registers.
const SAVED_ENDS: [i32; 2] = [64, 192];

impl Selector<'_> {
    pub(super) fn own_builtin(&mut self, value: Value, builtin: Builtin) {
        let operands = &self.args(value)[1..];
        let result = match builtin {
            Builtin::AtomicLoad => self.atomic(Ldar, operands[0], value, &[]),
            Builtin::ReleaseStore | Builtin::Exchange | Builtin::FetchAdd => {
                let op = match builtin {
                    Builtin::ReleaseStore => Stlr,
                    Builtin::Exchange => Exchange,
                    _ => FetchAdd,
                };
                let operand = self.reg(operands[1]);
                self.atomic(op, operands[0], operands[1], &[operand])
            }
            Builtin::CompareExchange => {
                let sources = [self.reg(operands[2]), self.exact(operands[1], false)];
                self.atomic(CompareExchange, operands[0], value, &sources)
            }
            Builtin::Fence | Builtin::WeakFence => self.inst(Dmb, Width::B8, &[]),
            Builtin::StartArguments => return self.start_arguments(operands[0]),
            Builtin::Allocate { align_log2 } => {
                let bytes = self.reg(operands[0]);
                let top = self.inst(ReadStack, Width::B8, &[]);
                let bottom = self.inst(Sub, Width::B8, &[top, bytes]);
                let aligned = self.inst_imm(AndImm, Width::B8, &[bottom], -1 << align_log2.max(STACK_ALIGN_LOG2));
                self.move_stack(GrowStack, aligned);
                aligned
            }
            Builtin::ThreadPointer => self.inst(Mrs, Width::B8, &[]),
            Builtin::ReturnAddress => self.inst(ReturnAddress, Width::B8, &[]),
            Builtin::Thrown => {
                let thrown = self.test_thrown();
                self.set(thrown)
            }
            _ => unreachable!("every machine does `{}` alike", builtin.name()),
        };
        if result.is_some() {
            self.define(value, &[result]);
        }
    }

    fn atomic(&mut self, op: Opcode, pointer: Value, data: Value, sources: &[Reg]) -> Reg {
        let address = Address::based(self.reg(pointer)).volatile(true);
        self.inst_at(op, Width::holding(self.ty(data).bytes()), sources, address)
    }

    /// Fills a `va_list`: the arguments on the stack, the end of each kind of saved register, and how far before that the next is.
    fn start_arguments(&mut self, list: Value) {
        let Variadic { saved, fixed } = self.variadic.expect("the verifier has seen that the function is variadic");
        let list = self.address(list, 8);
        let [general, vector] = SAVED_ENDS.map(|end| saved.offset(end));
        for (at, area) in
            [(0, Address::at(Anchor::Incoming).offset(fixed.stack_bytes as i32)), (8, general), (16, vector)]
        {
            let pointer = self.inst_at(Opcode::Address, Width::B8, &[], area);
            self.inst_at(Str, Width::B8, &[pointer], list.offset(at));
        }
        for (at, left) in [(24, 8 * (8 - fixed.integers)), (28, 16 * (8 - fixed.vectors))] {
            let distance = self.integer(left.wrapping_neg().into());
            self.inst_at(Str, Width::B4, &[distance], list.offset(at));
        }
    }
}
