//! Emits machine instructions in SSA form.

use rustc_hash::FxHashMap;

use super::{Address, Anchor, BlockId, Class, Constant, Exit, Function, Inst, Isa, PhiInputs, Reg, Width};
use crate::codegen::Reference;
use crate::processor::Target;

pub(crate) struct Builder<I: Isa> {
    pub function: Function<I>,
    /// The block that instructions are added to.
    pub block: BlockId,
    constants: FxHashMap<Constant, u32>,
    references: FxHashMap<Reference, u32>,
}

impl<I: Isa> Builder<I> {
    /// A function without blocks, with room for about this many instructions.
    pub fn new(target: Target, expected_insts: usize) -> Builder<I> {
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
    pub fn push(&mut self, inst: Inst<I>) {
        let id = self.function.create(inst);
        self.function[self.block].insts.push(id);
    }

    /// Copies one register to another of its class. At least one is virtual.
    pub fn copy_to(&mut self, to: Reg, from: Reg) {
        let widths = [to, from].into_iter().filter(|reg| reg.is_virtual()).map(|reg| self.function.width(reg));
        self.push(Inst::copy(widths.min().unwrap_or(Width::B8), to, from));
    }

    /// A register with any contents.
    pub fn undefined(&mut self, class: Class, width: Width) -> Reg {
        let result = self.function.new_reg(class, width);
        self.push(Inst::new(I::UNDEFINED, width, &[]).defining(result));
        result
    }

    /// Makes a phi of `block` define `result`, and returns the handle for [`Builder::add_phi_input`].
    pub fn phi(&mut self, block: BlockId, result: Reg) -> usize {
        let function = &mut self.function;
        let handle = function.phi_inputs.len();
        function.phi_inputs.push(PhiInputs::new());
        let id = function.create(Inst::new(I::PHI, function.width(result), &[]).defining(result).imm(handle as i64));
        let after_phis = function[block].insts.iter().rposition(|&other| function[other].op == I::PHI);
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

    pub fn finish(self) -> Function<I> {
        self.function
    }
}
