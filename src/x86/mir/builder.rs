//! Emits machine instructions in SSA form, and hides the registers that some of them insist on.

use rustc_hash::FxHashMap;

use super::{Address, Anchor, BlockId, Class, Constant, Exit, Function, Inst, PhiInputs, Reg, Width, slot};
use crate::x86::table::{Field, Opcode, Trait};
use crate::x86::{Reference, Target};

pub(crate) struct Builder {
    pub function: Function,
    /// The block that instructions are added to.
    pub block: BlockId,
    constants: FxHashMap<Constant, u32>,
    references: FxHashMap<Reference, u32>,
}

impl Builder {
    /// A function without blocks, with room for about this many instructions.
    pub fn new(target: Target, expected_insts: usize) -> Builder {
        let function = Function::new(target, expected_insts);
        Builder { function, block: BlockId(0), constants: FxHashMap::default(), references: FxHashMap::default() }
    }

    /// Makes a block the next in the order, and the one that instructions are added to.
    pub fn start(&mut self, block: BlockId) {
        self.function.order.push(block);
        self.block = block;
    }

    pub fn end(&mut self, exit: Exit) {
        self.function[self.block].exit = exit;
    }

    /// Adds an instruction just as it is.
    #[inline]
    pub fn push(&mut self, inst: Inst) {
        let id = self.function.create(inst);
        self.function[self.block].insts.push(id);
    }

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

    /// Copies one register to another of its class. At least one is virtual.
    pub fn copy_to(&mut self, to: Reg, from: Reg) {
        let widths = [to, from].into_iter().filter(|reg| reg.is_virtual()).map(|reg| self.function.width(reg));
        self.push(Inst::copy(widths.min().unwrap_or(Width::B8), to, from));
    }

    /// A register with any contents.
    pub fn undefined(&mut self, class: Class, width: Width) -> Reg {
        let result = self.function.new_reg(class, width);
        self.push(Inst::new(Opcode::Undefined, width, &[]).defining(result));
        result
    }

    /// Makes a phi of `block` define `result`, and returns the handle for [`Builder::add_phi_input`].
    pub fn phi(&mut self, block: BlockId, result: Reg) -> usize {
        let function = &mut self.function;
        let handle = function.phi_inputs.len();
        function.phi_inputs.push(PhiInputs::new());
        let id =
            function.create(Inst::new(Opcode::Phi, function.width(result), &[]).defining(result).imm(handle as i64));
        let after_phis = function[block].insts.iter().rposition(|&other| function[other].op == Opcode::Phi);
        function[block].insts.insert(after_phis.map_or(0, |last| last + 1), id);
        handle
    }

    pub fn add_phi_input(&mut self, phi: usize, from: BlockId, value: Reg) {
        self.function.phi_inputs[phi].push((from, value));
    }

    /// The address of some bytes in the constant pool.
    pub fn constant(&mut self, bytes: &[u8]) -> Address {
        let pool = &mut self.function.constants;
        let index = *self.constants.entry(Constant::from_slice(bytes)).or_insert_with_key(|constant| {
            pool.push(constant.clone());
            pool.len() as u32 - 1
        });
        Address::at(Anchor::Constant(index)).aligned(Width::holding(bytes.len().min(64) as u32) as u8)
    }

    /// The index of a reference, for [`Anchor::Symbol`] and [`Anchor::Got`].
    pub fn reference(&mut self, reference: Reference) -> u32 {
        let references = &mut self.function.references;
        *self.references.entry(reference).or_insert_with(|| {
            references.push(reference);
            references.len() as u32 - 1
        })
    }

    pub fn finish(self) -> Function {
        self.function
    }
}
