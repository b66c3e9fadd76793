//! What selection leaves to each instruction set.

use super::convention::Convention;
use super::{Layout, Mask, Pieces, Selector};
use crate::codegen::mir::{Address, Condition, Isa, Reg, Width};
use crate::ir::{Builtin, Type, Value};
use crate::processor::Target;

pub(crate) trait Select: Isa {
    /// What it keeps while it selects one function.
    type Notes: Default;

    /// Takes over an instruction that it wants to put off, or to make in steps. Says whether it did.
    fn places(this: &mut Selector<'_, Self>, value: Value) -> bool;

    /// Emits an operation at the current place, and records its registers.
    fn compute(this: &mut Selector<'_, Self>, value: Value);

    /// The same for a builtin that machines do not all do alike.
    fn builtin(this: &mut Selector<'_, Self>, value: Value, builtin: Builtin);

    /// Sets the flags, and returns the condition that they meet if the `i1` is true.
    fn test(this: &mut Selector<'_, Self>, condition: Value) -> Condition;

    /// Where an entry of a jump table leads.
    fn table_entry(this: &mut Selector<'_, Self>, table: Reg, index: Reg) -> Reg;

    /// A memory operand for a pointer, to which any small offset may be added.
    fn address(this: &mut Selector<'_, Self>, pointer: Value) -> Address;

    /// Loads a power of two of bytes that one register holds.
    fn load_field(this: &mut Selector<'_, Self>, ty: Type, address: Address) -> Reg;

    fn store_field(this: &mut Selector<'_, Self>, ty: Type, reg: Reg, address: Address);

    /// Extends the low bits of a general register to all of one.
    fn extend(this: &mut Selector<'_, Self>, reg: Reg, bits: u32, signed: bool) -> Reg;

    /// All ones if a general register is negative, else zero.
    fn sign(this: &mut Selector<'_, Self>, reg: Reg) -> Reg;

    /// A vector of one repeated word; or, at less than 16 bytes, a scalar float. The allocator can repeat it.
    fn fresh_pattern(this: &mut Selector<'_, Self>, word: u64, width: Width) -> Reg;

    /// Makes a mask from constants or from scalars.
    fn make_mask(this: &mut Selector<'_, Self>, value: Value, layout: Layout) -> Pieces;

    fn resize_mask(this: &mut Selector<'_, Self>, pieces: Pieces, from: Layout, to: Layout) -> Pieces;

    fn invert_mask(this: &mut Selector<'_, Self>, pieces: Pieces, layout: Layout) -> Pieces;

    /// A mask of at most 64 lanes as an integer, which may have junk above them like any other.
    fn mask_word(this: &mut Selector<'_, Self>, mask: Value) -> Reg;

    /// Lanes of zero and minus one.
    fn mask_as_numbers(this: &mut Selector<'_, Self>, mask: Value, layout: Layout) -> Pieces;

    /// The mask of the lowest bit of each lane.
    fn low_bits_as_mask(this: &mut Selector<'_, Self>, regs: &[Reg], layout: Layout) -> Mask;

    /// How LLVM passes vectors in registers of the stated width, or why the target's code cannot do so.
    fn like_llvm(
        target: Target,
        stated_bits: Option<u16>,
        params: impl Iterator<Item = Type>,
        result: Type,
    ) -> Result<Convention, String>;

    /// Cuts a vector up for registers that are narrower than those which hold it. Most machines have no others.
    fn split_registers(_this: &mut Selector<'_, Self>, _ty: Type, _passed: Layout, pieces: &[Reg]) -> Pieces {
        pieces.into()
    }

    fn join_registers(_this: &mut Selector<'_, Self>, _ty: Type, _passed: Layout, parts: &[Reg]) -> Pieces {
        parts.into()
    }
}
