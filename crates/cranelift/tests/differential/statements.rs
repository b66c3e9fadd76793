//! Random functions: accesses with addresses in many spellings, stack slots, calls, branches, tables and loops.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F32, F64, I8, I16, I32, I64, I128};
use cranelift_codegen::ir::{self as clif, Endianness, InstBuilder, MemFlagsData, Opcode, StackSlot, TrapCode, Value};
use cranelift_frontend::Variable;

use crate::cranelift::{build, isa, signature};
use crate::expressions::{TYPES, Writer};
use crate::sandbox::{BYTES, MOST_ITERATIONS};

/// Room for a loop over the widest type, from any start that is chosen.
const SLOT_BYTES: u32 = 2048;

pub fn recorder() -> clif::Signature {
    let mut signature = signature(&[I64, I8, F32], &[I16]);
    signature.params[1] = signature.params[1].sext();
    signature
}

/// It takes the memory, a count, a number and a float.
pub fn function(random: &mut fastrand::Rng) -> clif::Function {
    build(signature(&[I64, I64, I64, F64], &[I64]), |b, params| {
        let [may_trap, may_fault, has_wide_integers] = [3, 6, 5].map(|odds| random.u32(..odds) == 0);
        let slots = [(); 2].map(|()| {
            b.create_sized_stack_slot(clif::StackSlotData::new(clif::StackSlotKind::ExplicitSlot, SLOT_BYTES, 4))
        });
        let w = Writer { b, random, known: params[1..].to_vec(), may_trap, has_wide_integers };
        let mut program =
            Program { w, memory: params[0], count: params[1], slots, variables: Vec::new(), counter: None, may_fault };
        program.start();
        program.statements(3);
        program.end();
    })
}

/// The innermost loop's index, and a pointer that moves by 16 bytes with it.
#[derive(Clone, Copy)]
struct Counter {
    index: Value,
    pointer: Value,
}

struct Program<'a, 'f> {
    w: Writer<'a, 'f>,
    memory: Value,
    count: Value,
    slots: [StackSlot; 2],
    variables: Vec<(Variable, clif::Type)>,
    counter: Option<Counter>,
    may_fault: bool,
}

impl Program<'_, '_> {
    fn start(&mut self) {
        let length = self.w.b.ins().iconst(I64, i64::from(SLOT_BYTES));
        let [first, second] = self.slots.map(|slot| self.w.b.ins().stack_addr(I64, slot, 0));
        let byte = self.w.value(I8, 0);
        self.w.b.call_memset(isa("none").frontend_config(), first, byte, length);
        self.w.b.call_memcpy(isa("none").frontend_config(), second, self.memory, length);
        for _ in 0..3 {
            let ty = self.w.any_type();
            let variable = self.w.b.declare_var(ty);
            let value = self.w.value(ty, 0);
            self.w.b.def_var(variable, value);
            self.variables.push((variable, ty));
        }
    }

    /// The slots and the variables are left in memory.
    fn end(&mut self) {
        let length = self.w.b.ins().iconst(I64, i64::from(SLOT_BYTES));
        for (slot, place) in self.slots.into_iter().zip([8192, 8192 + SLOT_BYTES]) {
            let from = self.w.b.ins().stack_addr(I64, slot, 0);
            let to = self.w.b.ins().iadd_imm_u(self.memory, i64::from(place));
            self.w.b.call_memmove(isa("none").frontend_config(), to, from, length);
        }
        for (&(variable, _), offset) in self.variables.iter().zip((BYTES as i32 - 64..).step_by(16)) {
            let value = self.w.b.use_var(variable);
            self.w.b.ins().store(MemFlagsData::new().with_notrap(), value, self.memory, offset);
        }
        let result = self.w.value(I64, 2);
        self.w.b.ins().return_(&[result]);
    }

    fn statements(&mut self, depth: u32) {
        let outside = self.w.known.len();
        for _ in 0..self.w.random.u32(2..6) {
            match self.w.random.u32(..if depth == 0 { 30 } else { 40 }) {
                0..10 => self.load(),
                10..21 => self.store(),
                21..28 => self.assign(),
                28 => self.call(),
                29 => self.trap(),
                30..32 => self.branch(depth - 1),
                32 => self.table(depth - 1),
                _ if self.counter.is_some() => self.load(),
                _ => self.repeat(depth - 1),
            }
            if depth == 3 && self.w.random.bool() {
                self.repeat(1);
            }
        }
        self.w.known.truncate(outside);
    }

    fn assign(&mut self) {
        let (variable, ty) = self.w.pick(&self.variables);
        let old = self.w.b.use_var(variable);
        let mut new = self.w.value(ty, 2);
        if ty.is_int() && self.w.random.u32(..4) > 0 {
            new = self.w.b.ins().iadd(old, new);
        } else {
            self.w.known.push(old);
        }
        self.w.b.def_var(variable, new);
    }

    /// An address with its offset and its flags.
    fn place(&mut self, ty: clif::Type) -> (Value, i32, MemFlagsData) {
        let mut flags = MemFlagsData::new().with_notrap();
        // Cranelift's back ends here do not swap bytes, so only the order that they have can be compared.
        if self.w.random.bool() {
            flags = flags.with_endianness(Endianness::Little);
        }
        let offset = self.w.random.i32(0..8) * ty.bytes() as i32;
        if self.may_fault && self.w.random.bool() {
            // It lies wholly inside or wholly outside.
            let index = self.w.value(I64, 1);
            let bytes = self.w.b.ins().band_imm_u(index, 0x7F0);
            return (self.w.b.ins().iadd(self.memory, bytes), BYTES as i32 - 0x780, MemFlagsData::new());
        }
        let index = match (self.counter, self.w.random.u32(..8)) {
            (Some(counter), 0) => return (counter.pointer, offset, flags),
            (Some(counter), 1..7) => counter.index,
            _ => {
                let number = self.w.value(I64, 1);
                self.w.b.ins().band_imm_u(number, 63)
            }
        };
        let base = self.base();
        let index = if self.w.b.func.dfg.value_type(index) == I64 { index } else { self.w.b.ins().uextend(I64, index) };
        let bytes = self.w.b.ins().imul_imm_u(index, i64::from(ty.bytes()));
        let address = match self.w.random.u32(..4) {
            0 => self.w.b.ins().iadd(bytes, base),
            1 => {
                let end = self.w.b.ins().iadd_imm_u(base, (MOST_ITERATIONS * u64::from(ty.bytes())) as i64);
                self.w.b.ins().isub(end, bytes)
            }
            _ => self.w.b.ins().iadd(base, bytes),
        };
        (address, offset, flags)
    }

    fn base(&mut self) -> Value {
        match self.w.random.u32(..10) {
            0 | 1 => {
                let slot = self.w.pick(&self.slots);
                self.w.b.ins().stack_addr(I64, slot, 16)
            }
            2 => {
                let condition = self.w.b.ins().band_imm_u(self.count, 1);
                let [x, y] = [(); 2].map(|()| self.base());
                self.w.b.ins().select(condition, x, y)
            }
            _ => self.w.b.ins().iadd_imm_u(self.memory, 2048 * self.w.random.i64(0..6)),
        }
    }

    /// One of some opcodes that widen or narrow, if the type allows it, with the type in memory.
    fn access(&mut self, ty: clif::Type, whole: Opcode, narrow: [Opcode; 3]) -> (Opcode, clif::Type) {
        let width = self.w.random.usize(..8);
        if ty.is_int() && ty != I128 && width < 3 && TYPES[width].bits() < ty.bits() {
            (narrow[width], TYPES[width])
        } else {
            (whole, ty)
        }
    }

    fn load(&mut self) {
        use Opcode::*;
        let ty = self.w.any_type();
        let narrow = self.w.pick(&[[Uload8, Uload16, Uload32], [Sload8, Sload16, Sload32]]);
        let (opcode, stored) = self.access(ty, Load, narrow);
        let (address, offset, flags) = self.place(stored);
        let flags = self.w.b.func.dfg.mem_flags.insert(flags).unwrap();
        let (inst, dfg) = self.w.b.ins().Load(opcode, ty, flags, offset.into(), address);
        self.w.known.push(dfg.first_result(inst));
    }

    fn store(&mut self) {
        use Opcode::*;
        let ty = self.w.any_type();
        let (opcode, stored) = self.access(ty, Store, [Istore8, Istore16, Istore32]);
        let depth = self.w.random.u32(1..4);
        let value = self.w.value(ty, depth);
        let (address, offset, flags) = self.place(stored);
        let flags = self.w.b.func.dfg.mem_flags.insert(flags).unwrap();
        self.w.b.ins().Store(opcode, ty, flags, offset.into(), value, address);
    }

    fn call(&mut self) {
        let arguments = [I64, I8, F32].map(|ty| self.w.value(ty, 1));
        let b = &mut self.w.b;
        let name = clif::ExternalName::User(b.func.declare_imported_user_function(clif::UserExternalName::new(0, 0)));
        let signature = b.import_signature(recorder());
        let callee = b.import_function(clif::ExtFuncData { name, signature, colocated: false, patchable: false });
        let call = if self.w.random.bool() {
            b.ins().call(callee, &arguments)
        } else {
            let address = b.ins().func_addr(I64, callee);
            b.ins().call_indirect(signature, address, &arguments)
        };
        self.w.known.push(b.inst_results(call)[0]);
    }

    fn trap(&mut self) {
        if self.w.may_trap {
            let number = self.w.value(I8, 1);
            let differs = self.w.b.ins().icmp_imm_u(IntCC::NotEqual, number, 7);
            self.w.b.ins().trapz(differs, TrapCode::unwrap_user(1));
        }
    }

    fn branch(&mut self, depth: u32) {
        let condition = self.w.condition(1);
        let [inside, join] = [(); 2].map(|()| self.w.b.create_block());
        let merged = self.w.b.append_block_param(join, I32);
        let [x, y] = [(); 2].map(|()| self.w.value(I32, 0));
        if self.w.random.u32(..4) == 0 {
            self.w.b.ins().brif(condition, join, &[x.into()], join, &[y.into()]);
        } else {
            self.w.b.ins().brif(condition, inside, &[], join, &[x.into()]);
        }
        self.w.b.switch_to_block(inside);
        self.statements(depth);
        self.w.b.ins().jump(join, &[y.into()]);
        self.w.b.switch_to_block(join);
        self.w.known.push(merged);
    }

    fn table(&mut self, depth: u32) {
        let number = self.w.value(I32, 1);
        let index = self.w.b.ins().sshr_imm_u(number, self.w.random.i64(0..31));
        let [inside, join] = [(); 2].map(|()| self.w.b.create_block());
        let merged = self.w.b.append_block_param(join, I16);
        let values = [(); 5].map(|()| self.w.value(I16, 0));
        let mut calls = Vec::from_iter(values.map(|value| self.w.b.func.dfg.block_call(join, &[value.into()])));
        calls[self.w.random.usize(..5)] = self.w.b.func.dfg.block_call(inside, &[]);
        let table = self.w.b.create_jump_table(clif::JumpTableData::new(calls[0], &calls[1..]));
        self.w.b.ins().br_table(index, table);
        self.w.b.switch_to_block(inside);
        self.statements(depth);
        self.w.b.ins().jump(join, &[values[0].into()]);
        self.w.b.switch_to_block(join);
        self.w.known.push(merged);
    }

    fn repeat(&mut self, depth: u32) {
        let ty = self.w.pick(&[I64, I64, I32]);
        let [test, inside, exit] = [(); 3].map(|()| self.w.b.create_block());
        let [index, pointer] = [ty, I64].map(|ty| self.w.b.append_block_param(test, ty));
        let start = self.base();
        let b = &mut self.w.b;
        let zero = b.ins().iconst(ty, 0);
        let count = if ty == I64 { self.count } else { b.ins().ireduce(ty, self.count) };
        b.ins().jump(test, &[zero.into(), start.into()]);
        b.switch_to_block(test);
        let condition = self.w.pick(&[IntCC::UnsignedLessThan, IntCC::SignedLessThan, IntCC::NotEqual]);
        let goes_on = self.w.b.ins().icmp(condition, index, count);
        self.w.b.ins().brif(goes_on, inside, &[], exit, &[]);
        self.w.b.switch_to_block(inside);
        self.counter = Some(Counter { index, pointer });
        self.w.known.push(index);
        self.statements(depth);
        self.counter = None;
        let next = [self.w.b.ins().iadd_imm_u(index, 1), self.w.b.ins().iadd_imm_u(pointer, 16)];
        self.w.b.ins().jump(test, &next.map(Into::into));
        self.w.b.switch_to_block(exit);
    }
}
