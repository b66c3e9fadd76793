//! Loads, stores and stack slots, and what their flags say.

use cranelift_codegen::ir::{self as clif, Endianness, InstructionData as Data, MemFlagsData, Opcode};
use vplan::ir::{Type, Value};

use crate::Error;
use crate::values::Translation;

/// That of every `alloca`.
const SLOT_ALIGN_LOG2: u8 = 4;

pub fn may_fault(function: &clif::Function) -> bool {
    let mut insts = function.layout.blocks().flat_map(|block| function.layout.block_insts(block));
    insts.any(|inst| match function.dfg.insts[inst] {
        Data::Load { flags, .. } | Data::Store { flags, .. } => !function.dfg.mem_flags[flags].notrap(),
        _ => false,
    })
}

/// What lies in memory, if that is narrower than the value.
fn narrow_type(opcode: Opcode) -> Option<Type> {
    match opcode {
        Opcode::Uload8 | Opcode::Sload8 | Opcode::Istore8 => Some(Type::I8),
        Opcode::Uload16 | Opcode::Sload16 | Opcode::Istore16 => Some(Type::I16),
        Opcode::Uload32 | Opcode::Sload32 | Opcode::Istore32 => Some(Type::I32),
        _ => None,
    }
}

impl Translation<'_> {
    pub fn add_slot(&mut self, inst: clif::Inst, slot: clif::StackSlot) -> Result<(), Error> {
        let data = &self.function.sized_stack_slots[slot];
        if data.align_shift > SLOT_ALIGN_LOG2 || self.result_type(inst)? != Type::I64 {
            return self.refuse(inst);
        }
        if self.slots[slot].is_none() {
            let address = self.b.alloca(data.size);
            self.slots[slot] = Some(address);
        }
        Ok(())
    }

    pub fn load(
        &mut self,
        inst: clif::Inst,
        base: clif::Value,
        offset: i32,
        flags: clif::MemFlags,
    ) -> Result<Value, Error> {
        let opcode = self.function.dfg.insts[inst].opcode();
        let flags = self.function.dfg.mem_flags[flags];
        let ty = self.result_type(inst)?;
        let stored = narrow_type(opcode).unwrap_or(ty);
        let is_volatile = self.may_fault && !flags.notrap() && !self.is_in_slot(base);
        let address = self.prepare_access(inst, base, offset, flags, is_volatile)?;
        let loaded =
            if flags.readonly() { self.b.load_invariant(stored, address) } else { self.b.load(stored, address) };
        let loaded = self.in_byte_order(loaded, flags);
        Ok(match opcode {
            Opcode::Load => loaded,
            Opcode::Sload8 | Opcode::Sload16 | Opcode::Sload32 => self.b.sext(loaded, ty),
            _ => self.b.zext(loaded, ty),
        })
    }

    /// Where any access may fault, each store that can be seen afterwards keeps its place among them.
    pub fn store(
        &mut self,
        inst: clif::Inst,
        [value, base]: [clif::Value; 2],
        offset: i32,
        flags: clif::MemFlags,
    ) -> Result<(), Error> {
        let flags = self.function.dfg.mem_flags[flags];
        let is_volatile = self.may_fault && !self.is_in_slot(base);
        let address = self.prepare_access(inst, base, offset, flags, is_volatile)?;
        let mut value = self.value(value);
        if let Some(narrow) = narrow_type(self.function.dfg.insts[inst].opcode()) {
            value = self.b.trunc(value, narrow);
        }
        let value = self.in_byte_order(value, flags);
        self.b.store(address, value);
        Ok(())
    }

    /// Tells the builder what holds of the next access, and gives its address.
    fn prepare_access(
        &mut self,
        inst: clif::Inst,
        base: clif::Value,
        offset: i32,
        flags: MemFlagsData,
        is_volatile: bool,
    ) -> Result<Value, Error> {
        if self.function.dfg.value_type(base) != clif::types::I64 {
            return self.refuse(inst);
        }
        // Only its user's number means the same in a callee that is inlined.
        let region = flags.alias_region().map(|region| &self.function.dfg.alias_regions[region]);
        self.b.set_volatile(is_volatile);
        self.b.set_alias_region(region.and_then(|region| region.user_id.try_into().ok()));
        let base = self.address(base);
        Ok(if offset == 0 { base } else { self.b.wrapping_offset(base, self.b.num(offset)) })
    }

    fn in_byte_order(&mut self, value: Value, flags: MemFlagsData) -> Value {
        let ty = self.b.type_of(value);
        if flags.explicit_endianness() != Some(Endianness::Big) || ty == Type::I8 {
            return value;
        }
        let bits = self.bits(value);
        let swapped = self.b.bswap(bits);
        self.reinterpret(swapped, ty)
    }
}
