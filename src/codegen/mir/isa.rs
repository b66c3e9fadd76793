//! What the machine passes may ask of an instruction set.

use std::fmt::Debug;
use std::hash::Hash;

use super::{Address, Builder, CallingConvention, Class, Condition, Function, Inst, Reg, RegSet, Width};
use crate::processor::Target;

/// An instruction set: its registers, and what each instruction reads, writes and allows.
pub(crate) trait Isa: Copy + Eq + Hash + Debug + 'static {
    type Opcode: Copy + Eq + Hash + Debug + Into<u64>;

    const PHI: Self::Opcode;
    const COPY: Self::Opcode;
    const UNDEFINED: Self::Opcode;
    /// It defines the registers that hold parameters.
    const ENTRY: Self::Opcode;
    const CALL: Self::Opcode;
    const CALL_INDIRECT: Self::Opcode;
    const JUMP_INDIRECT: Self::Opcode;
    const RETURN: Self::Opcode;
    const TRAP: Self::Opcode;
    const BREAKPOINT: Self::Opcode;
    /// It gives the address of its memory operand.
    const ADDRESS: Self::Opcode;
    /// It gives its immediate, and leaves the flags alone.
    const NUMBER: Self::Opcode;
    /// Of a general register.
    const LOAD: Self::Opcode;
    const STORE: Self::Opcode;
    const READ_STACK: Self::Opcode;
    const WRITE_STACK: Self::Opcode;

    /// The general registers, which are numbered from zero.
    const GENERAL: RegSet;
    /// The registers that can be an instruction's predicate.
    const PREDICATES: RegSet = RegSet::MAX;
    /// The register in which some instructions on vectors want a source, if there is one.
    const SELECTOR: Reg = Reg::NONE;
    /// The fewest bytes of a vector register that copies and spills keep.
    const NARROWEST_VECTOR: Width;

    /// Of a physical register.
    fn class(reg: Reg) -> Class;

    fn convention(target: Target) -> &'static CallingConvention;
    fn name(reg: Reg) -> String;
    fn members(class: Class, target: Target) -> RegSet;

    /// Whether it has no encoding of its own.
    fn is_pseudo(op: Self::Opcode) -> bool;
    fn reads_flags(op: Self::Opcode) -> bool;
    fn writes_flags(op: Self::Opcode) -> bool;
    /// Whether it transfers control, or changes state beyond its operands.
    fn is_effect(op: Self::Opcode) -> bool;
    fn has_fixed_registers(op: Self::Opcode) -> bool;
    /// Whether its result depends on its immediate alone.
    fn makes_constant(op: Self::Opcode) -> bool;
    /// Whether its result takes so long that it should start as early as it can.
    fn is_slow(op: Self::Opcode) -> bool;
    /// The slot that a memory operand is printed after.
    fn memory_slot(op: Self::Opcode) -> Option<usize>;

    fn is_store(inst: &Inst<Self>) -> bool;
    /// Whether the low bytes of its result are those that it reads.
    fn is_plain_load(inst: &Inst<Self>) -> bool;
    /// The bytes that its memory operand covers.
    fn memory_bytes(inst: &Inst<Self>) -> u32;
    /// The condition that it tests the flags for, if its immediate says.
    fn condition(inst: &Inst<Self>) -> Option<Condition>;
    /// Whether its result is a general register that is zero above 32 bits.
    fn clears_upper_half(inst: &Inst<Self>) -> bool;
    /// The input that must share the result's register.
    fn tied_slot(inst: &Inst<Self>, target: Target) -> Option<usize>;
    fn immediate_texts(inst: &Inst<Self>) -> Vec<String>;
    /// The same operation with two register sources exchanged, if there is one.
    fn commuted(inst: &Inst<Self>, a: usize, b: usize, target: Target) -> Option<Inst<Self>>;

    /// A load with no result yet. A vector is at least 4 bytes.
    fn load(class: Class, width: Width, address: Address) -> Inst<Self>;
    fn store(class: Class, width: Width, address: Address, value: Reg) -> Inst<Self>;
    /// A store of eight zero bytes.
    fn clearing(address: Address) -> Inst<Self>;
    /// A comparison of eight bytes with zero.
    fn testing(address: Address) -> Inst<Self>;
    /// Adds an instruction, and returns its result: a new register unless it has one already, or none for a store or a test.
    fn emit(builder: &mut Builder<Self>, inst: Inst<Self>) -> Reg;
    /// What is wrong with an instruction that is no pseudo instruction.
    fn check(function: &Function<Self>, inst: &Inst<Self>) -> Result<(), &'static str>;

    /// The physical registers that it reads as a list, and those that it writes as one.
    #[inline]
    fn lists(_inst: &Inst<Self>) -> [RegSet; 2] {
        [0; 2]
    }

    /// Whether some register of the right class will not do for an operand.
    #[inline]
    fn is_choosy(_inst: &Inst<Self>, _target: Target) -> bool {
        false
    }

    /// The registers that its operands may be in.
    #[inline]
    fn allowed_in(_inst: &Inst<Self>, _target: Target) -> RegSet {
        RegSet::MAX
    }

    /// An input that it spoils, and that must share the second result's register. Its other operands must differ from both.
    #[inline]
    fn spoiled_slot(_inst: &Inst<Self>) -> Option<usize> {
        None
    }

    /// An instruction without a tie that does the same.
    fn three_address_form(_inst: &Inst<Self>) -> Option<Inst<Self>> {
        None
    }

    /// The instruction, reading from memory what `load` would have put in the source at `place`, with its ties as they are.
    fn with_reload_folded(
        _inst: &Inst<Self>,
        _place: usize,
        _load: &Inst<Self>,
        _target: Target,
    ) -> Option<Inst<Self>> {
        None
    }

    /// Whether folding a reload may turn the first opcode into the second.
    fn folds_into(_old: Self::Opcode, _new: Self::Opcode) -> bool {
        false
    }

    /// A load of its memory source, with no result yet, and the class of that.
    fn unfolded_load(_inst: &Inst<Self>) -> Option<(Inst<Self>, Class)> {
        None
    }
}
