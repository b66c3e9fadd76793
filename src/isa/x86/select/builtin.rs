//! The calls that are instructions: atomics, the stack and variadic arguments.

use super::Selector;
use crate::codegen::select::builtin::{STACK_ALIGN_LOG2, Variadic};
use crate::ir::{Builtin, Type, Value};
use crate::isa::x86::mir::{Address, Anchor, Inst, Width};
use crate::isa::x86::table::Opcode::{self, *};

impl Selector<'_> {
    pub(super) fn own_builtin(&mut self, value: Value, builtin: Builtin) {
        let operands = &self.args(value)[1..];
        match builtin {
            Builtin::AtomicLoad => {
                let address = self.address(operands[0]).volatile(true);
                let loaded = self.load_scalar(self.ty(value), address);
                self.define(value, &[loaded]);
            }
            Builtin::ReleaseStore => {
                let address = self.address(operands[0]).volatile(true);
                self.store_scalar(operands[1], address);
            }
            Builtin::Exchange => self.update(value, Xchg, &[operands[1]]),
            Builtin::FetchAdd => self.update(value, Xadd, &[operands[1]]),
            Builtin::CompareExchange => self.update(value, Cmpxchg, &[operands[2], operands[1]]),
            // Any locked instruction orders all accesses, sooner than `mfence` does.
            Builtin::Fence => {
                let spare = self.out.function.new_stack_object(4, 2);
                let zero = self.inst_imm(MovImm, Width::B4, &[], 0);
                self.inst_at(Xchg, Width::B4, &[zero], spare);
            }
            Builtin::WeakFence => {}
            Builtin::StartArguments => self.start_arguments(operands[0]),
            Builtin::Allocate { align_log2 } => self.allocate_now(value, operands[0], align_log2),
            Builtin::ThreadPointer => {
                let pointer = self.inst_at(MovThread, Width::B8, &[], Address::at(Anchor::None).volatile(true));
                self.define(value, &[pointer]);
            }
            Builtin::ReturnAddress => {
                let address = self.load_scalar(Type::PTR, Address::at(Anchor::Incoming).offset(-8));
                self.define(value, &[address]);
            }
            Builtin::Thrown => {
                let thrown = self.test_thrown();
                let flag = self.emit(Inst::new(Set, Width::B1, &[]).condition(thrown));
                self.define(value, &[flag]);
            }
            _ => unreachable!("every machine does `{}` alike", builtin.name()),
        }
    }

    /// Its result may have junk above its width, even at 32 bits.
    fn update(&mut self, value: Value, op: Opcode, sources: &[Value]) {
        let address = self.address(self.arg(value, 1)).volatile(true);
        let sources = Vec::from_iter(sources.iter().map(|&source| self.reg(source)));
        let old = self.out.emit(Inst::with_memory(op, Width::holding(self.ty(value).bytes()), &sources, address));
        self.define(value, &[old]);
    }

    fn allocate_now(&mut self, value: Value, bytes: Value, align_log2: u8) {
        let bytes = self.reg(bytes);
        let top = self.inst(ReadStack, Width::B8, &[]);
        let bottom = self.inst(Sub, Width::B8, &[top, bytes]);
        let aligned = self.inst_imm(AndImm, Width::B8, &[bottom], -1 << align_log2.max(STACK_ALIGN_LOG2));
        self.move_stack(GrowStack, aligned);
        self.define(value, &[aligned]);
    }

    /// Fills a `va_list`: how much of each kind of saved register is taken, the arguments on the stack, and the saved registers.
    fn start_arguments(&mut self, list: Value) {
        let Variadic { saved, fixed } = self.variadic.expect("the verifier has seen that the function is variadic");
        let list = self.address(list);
        for (at, taken) in [(0, 8 * fixed.integers), (4, 48 + 16 * fixed.vectors)] {
            self.emit(Inst::with_memory(MovImmStore, Width::B4, &[], list.offset(at)).imm(taken.into()));
        }
        for (at, area) in [(8, Address::at(Anchor::Incoming).offset(fixed.stack_bytes as i32)), (16, saved)] {
            let pointer = self.inst_at(Lea, Width::B8, &[], area);
            self.inst_at(MovStore, Width::B8, &[pointer], list.offset(at));
        }
    }
}
