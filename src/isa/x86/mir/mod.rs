//! The machine IR as x86-64 instructions fill it.

mod commute;
mod inst;
mod loads;
mod reg;
mod three_address;

use self::reg::{GENERAL, HIGH_VECTORS, LOW_VECTORS, MASKS, MICROSOFT, SYSTEM_V};
use super::table::{CostClass, Encoding, Field, Immediate, Opcode, Trait};
use super::{Feature, Target, X86, verify};
use crate::codegen::mir::{self, CallingConvention, Isa};
pub(super) use crate::codegen::mir::{
    Address, Anchor, BlockId, Class, Condition, Exit, InstId, InstList, Memory, Reg, RegSet, Width, members, slot,
};

use crate::processor::Os;

pub(super) type Inst = mir::Inst<X86>;
pub(super) type Function = mir::Function<X86>;
pub(super) type Builder = mir::Builder<X86>;

impl Isa for X86 {
    type Opcode = Opcode;

    const PHI: Opcode = Opcode::Phi;
    const COPY: Opcode = Opcode::Copy;
    const UNDEFINED: Opcode = Opcode::Undefined;
    const ENTRY: Opcode = Opcode::Entry;
    const CALL: Opcode = Opcode::Call;
    const CALL_INDIRECT: Opcode = Opcode::CallIndirect;
    const JUMP_INDIRECT: Opcode = Opcode::JumpIndirect;
    const RETURN: Opcode = Opcode::Ret;
    const TRAP: Opcode = Opcode::Ud2;
    const BREAKPOINT: Opcode = Opcode::Int3;
    const ADDRESS: Opcode = Opcode::Lea;
    const NUMBER: Opcode = Opcode::MovImm;
    const LOAD: Opcode = Opcode::Mov;
    const STORE: Opcode = Opcode::MovStore;
    const READ_STACK: Opcode = Opcode::ReadStack;
    const WRITE_STACK: Opcode = Opcode::WriteStack;

    const GENERAL: RegSet = GENERAL;
    const PREDICATES: RegSet = !Reg::k(0).bit();
    const SELECTOR: Reg = Reg::XMM0;
    const NARROWEST_VECTOR: Width = Width::B16;

    #[inline]
    fn class(reg: Reg) -> Class {
        reg.class()
    }

    fn convention(target: Target) -> &'static CallingConvention {
        if target.os() == Os::Windows { &MICROSOFT } else { &SYSTEM_V }
    }

    fn name(reg: Reg) -> String {
        match (reg.class(), ["rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi"].get(reg.index())) {
            (_, Some(&name)) => name.into(),
            (Class::General, _) => format!("r{}", reg.number()),
            (Class::Vector, _) => format!("xmm{}", reg.number()),
            (Class::Mask, _) => format!("k{}", reg.number()),
        }
    }

    #[inline]
    fn members(class: Class, target: Target) -> RegSet {
        match class {
            Class::General => GENERAL,
            Class::Mask => MASKS,
            Class::Vector if target.has(Feature::V4) => LOW_VECTORS | HIGH_VECTORS,
            Class::Vector => LOW_VECTORS,
        }
    }

    #[inline]
    fn is_pseudo(op: Opcode) -> bool {
        op.row().is(Trait::Pseudo)
    }

    #[inline]
    fn reads_flags(op: Opcode) -> bool {
        op.row().reads_flags()
    }

    #[inline]
    fn writes_flags(op: Opcode) -> bool {
        op.row().writes_flags()
    }

    #[inline]
    fn is_effect(op: Opcode) -> bool {
        op.row().is(Trait::Effect)
    }

    #[inline]
    fn has_fixed_registers(op: Opcode) -> bool {
        op.row().is(Trait::FixedRegisters)
    }

    #[inline]
    fn makes_constant(op: Opcode) -> bool {
        use Opcode::*;
        matches!(op, MovImm | Zero | Ones | MaskZero | MaskOnes | Undefined)
    }

    fn is_slow(op: Opcode) -> bool {
        matches!(op.row().cost, CostClass::Divide | CostClass::FloatDivide | CostClass::SquareRoot | CostClass::Gather)
    }

    fn memory_slot(op: Opcode) -> Option<usize> {
        op.row().memory_slot()
    }

    #[inline]
    fn is_store(inst: &Inst) -> bool {
        inst.memory.is_some() && (inst.row().fields[0] == Field::Rm || inst.row().is(Trait::Updates))
    }

    fn is_plain_load(inst: &Inst) -> bool {
        inst.is_plain_load()
    }

    #[inline]
    fn memory_bytes(inst: &Inst) -> u32 {
        match inst.memory {
            Some(Memory { broadcast: true, .. }) => inst.row().broadcast.into(),
            _ => inst.row().memory.bytes(inst.width),
        }
    }

    #[inline]
    fn condition(inst: &Inst) -> Option<Condition> {
        (inst.row().immediate == Immediate::Condition).then(|| Condition::ALL[inst.imm as usize])
    }

    #[inline]
    fn clears_upper_half(inst: &Inst) -> bool {
        inst.width == Width::B4 && inst.row().classes[0] == Class::General
    }

    #[inline]
    fn tied_slot(inst: &Inst, target: Target) -> Option<usize> {
        if inst.regs[slot::PASSTHROUGH].is_some() {
            Some(slot::PASSTHROUGH)
        } else {
            inst.row().ties_first_source(target).then_some(slot::SOURCE)
        }
    }

    fn immediate_texts(inst: &Inst) -> Vec<String> {
        match inst.row().immediate {
            Immediate::None => Vec::new(),
            Immediate::Condition => vec![format!("{:?}", Condition::ALL[inst.imm as usize])],
            Immediate::FmaForm => vec![format!("form {}", [213, 231, 132][inst.imm as usize])],
            Immediate::Registers => members(inst.passed_registers()).map(X86::name).collect(),
            _ => vec![inst.imm.to_string()],
        }
    }

    fn commuted(inst: &Inst, a: usize, b: usize, target: Target) -> Option<Inst> {
        inst.commuted(a, b, target)
    }

    fn load(class: Class, width: Width, address: Address) -> Inst {
        Inst::load(class, width, address)
    }

    fn store(class: Class, width: Width, address: Address, value: Reg) -> Inst {
        Inst::store(class, width, address, value)
    }

    fn clearing(address: Address) -> Inst {
        Inst::with_memory(Opcode::MovImmStore, Width::B8, &[], address)
    }

    fn testing(address: Address) -> Inst {
        Inst::with_memory(Opcode::CmpImm, Width::B8, &[], address)
    }

    #[inline(always)]
    fn emit(builder: &mut Builder, inst: Inst) -> Reg {
        builder.emit(inst)
    }

    fn check(function: &Function, inst: &Inst) -> Result<(), &'static str> {
        verify::check(function, inst)
    }

    #[inline]
    fn is_choosy(inst: &Inst, target: Target) -> bool {
        target.has(Feature::V4) && inst.row().classes.contains(&Class::Vector)
    }

    #[inline]
    fn allowed_in(inst: &Inst, target: Target) -> RegSet {
        if inst.row().has(Encoding::Evex, target) { RegSet::MAX } else { !HIGH_VECTORS }
    }

    /// The mask of a gather or a scatter.
    #[inline]
    fn spoiled_slot(inst: &Inst) -> Option<usize> {
        let place = if inst.predicate().is_some() { slot::PREDICATE } else { slot::SOURCE + 1 };
        inst.row().is(Trait::VectorIndex).then_some(place)
    }

    fn three_address_form(inst: &Inst) -> Option<Inst> {
        three_address::three_address_form(inst)
    }

    fn with_reload_folded(inst: &Inst, place: usize, load: &Inst, target: Target) -> Option<Inst> {
        inst.with_load_folded(place, load, true, target)
    }

    fn folds_into(old: Opcode, new: Opcode) -> bool {
        (old, new) == (Opcode::Cmp, Opcode::CmpMemory)
    }

    fn unfolded_load(inst: &Inst) -> Option<(Inst, Class)> {
        inst.unfolded_load().map(|load| (load, load.class_of(slot::RESULT)))
    }
}
