//! The calls that are instructions: atomics, the stack, variadic arguments and exceptions.

use super::{Selector, one};
use crate::ir::{Builtin, Op, Type, Value};
use crate::x86::mir::{Address, Anchor, Condition, Inst, Passed, PendingSlot, Reg, Taken, Width};
use crate::x86::table::Opcode::{self, *};
use crate::x86::unwind::selector;

/// A variadic function saves six general registers, and then eight vector registers.
const SAVED_INTEGERS: u32 = 6;
const SAVED_VECTORS: u32 = 8;
const FIRST_SAVED_VECTOR: u32 = 8 * SAVED_INTEGERS;
/// The stack pointer stays aligned for any argument.
const STACK_ALIGN_LOG2: u8 = 6;

/// Where the variadic arguments are.
#[derive(Clone, Copy)]
pub(super) struct Variadic {
    saved: Address,
    fixed: Taken,
}

impl Selector<'_> {
    pub(super) fn builtin(&mut self, value: Value, builtin: Builtin) {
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
            Builtin::Volatile(op) => self.call_routine_with(value, op.name(), operands),
            Builtin::StartArguments => self.start_arguments(operands[0]),
            Builtin::Allocate { align_log2 } => self.allocate_now(value, operands[0], align_log2),
            Builtin::SaveStack => {
                let pointer = self.inst(ReadStack, Width::B8, &[]);
                self.define(value, &[pointer]);
            }
            Builtin::RestoreStack => {
                let pointer = self.reg(operands[0]);
                self.move_stack(WriteStack, pointer);
            }
            Builtin::ThreadPointer => {
                let pointer = self.inst_at(MovThread, Width::B8, &[], Address::at(Anchor::None).volatile(true));
                self.define(value, &[pointer]);
            }
            Builtin::ReturnAddress => {
                let address = self.load_scalar(Type::PTR, Address::at(Anchor::Incoming).offset(-8));
                self.define(value, &[address]);
            }
            Builtin::Thrown if self.only_ends_block(value) => {}
            Builtin::Thrown => {
                let thrown = self.test_thrown();
                let flag = self.emit(Inst::new(Set, Width::B1, &[]).condition(thrown));
                self.define(value, &[flag]);
            }
            Builtin::Landing => {
                let slot = self.pending_slot();
                let exception = [(Type::PTR, 0), (Type::I32, 8)].map(|(ty, at)| self.load_scalar(ty, slot.offset(at)));
                self.emit(Inst::with_memory(MovImmStore, Width::B8, &[], slot));
                self.define(value, &exception);
            }
            Builtin::Raise => {
                let slot = self.pending_slot();
                for (field, at) in self.pieces(operands[0]).into_iter().zip([0, 8]) {
                    self.inst_at(MovStore, Width::B8, &[field], slot.offset(at));
                }
            }
            Builtin::Resume => {
                let exception = one(self.pieces(operands[0])[0]);
                self.call_library(value, "_Unwind_Resume", [(Type::PTR, exception)]);
            }
            Builtin::TypeSelector => {
                let ty = if let Op::Address(symbol) = self.op(operands[0]) { Some(symbol) } else { None };
                let number = selector(&mut self.out.function.exception_types, ty);
                let number = self.inst_imm(MovImm, Width::B4, &[], number);
                self.define(value, &[number]);
            }
        }
        self.epoch += 1;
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

    fn move_stack(&mut self, op: Opcode, pointer: Reg) {
        self.out.function.moves_stack = true;
        self.inst(op, Width::B8, &[pointer]);
    }

    /// The registers that a variadic function takes beyond its fixed parameters.
    pub(super) fn other_registers(fixed: Taken) -> impl Iterator<Item = Passed> {
        let integers = (fixed.integers..SAVED_INTEGERS).map(|_| Passed::Integer);
        integers.chain((fixed.vectors..SAVED_VECTORS).map(|_| Passed::Vector(Width::B16)))
    }

    pub(super) fn save_arguments(&mut self, fixed: Taken, others: &[Reg]) {
        let saved = self.out.function.new_stack_object(FIRST_SAVED_VECTOR + 16 * SAVED_VECTORS, 4);
        let integers = (fixed.integers..SAVED_INTEGERS).map(|number| (Width::B8, 8 * number));
        let vectors = (fixed.vectors..SAVED_VECTORS).map(|number| (Width::B16, FIRST_SAVED_VECTOR + 16 * number));
        for ((width, offset), &reg) in integers.chain(vectors).zip(others) {
            self.out.push(Inst::store(self.out.function.class(reg), width, saved.offset(offset as i32), reg));
        }
        self.variadic = Some(Variadic { saved, fixed });
    }

    /// Fills a `va_list`: how much of each kind of saved register is taken, the arguments on the stack, and the saved registers.
    fn start_arguments(&mut self, list: Value) {
        let Variadic { saved, fixed } = self.variadic.expect("the verifier has seen that the function is variadic");
        let list = self.address(list);
        for (at, taken) in [(0, 8 * fixed.integers), (4, FIRST_SAVED_VECTOR + 16 * fixed.vectors)] {
            self.emit(Inst::with_memory(MovImmStore, Width::B4, &[], list.offset(at)).imm(taken.into()));
        }
        for (at, area) in [(8, Address::at(Anchor::Incoming).offset(fixed.stack_bytes as i32)), (16, saved)] {
            let pointer = self.inst_at(Lea, Width::B8, &[], area);
            self.inst_at(MovStore, Width::B8, &[pointer], list.offset(at));
        }
    }

    /// Makes and clears the slot of the pending exception, if the function has a use for one.
    pub(super) fn prepare_for_exceptions(&mut self) {
        let function = self.function;
        let is_about = |builtin| matches!(builtin, Some(Builtin::Thrown | Builtin::Landing | Builtin::Raise));
        let mut sites = function.instructions().filter_map(|value| function.call_site(value));
        if function.attributes.personality.is_none()
            || !sites.any(|site| is_about(site.builtin) || site.handler.is_some())
        {
            return;
        }
        let address = self.out.function.new_stack_object(16, 3).volatile(true);
        self.emit(Inst::with_memory(MovImmStore, Width::B8, &[], address));
        let store = |(reg, at)| Inst::with_memory(MovStore, Width::B8, &[reg], address.offset(at));
        let stores = [(Reg::RAX, 0), (Reg::RDX, 8)].map(|it| self.out.function.create(store(it)));
        let test = self.out.function.create(Inst::with_memory(CmpImm, Width::B8, &[], address));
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

    pub(super) fn test_thrown(&mut self) -> Condition {
        self.out.push(Inst::with_memory(CmpImm, Width::B8, &[], self.pending_slot()));
        Condition::NotEqual
    }
}
