//! The machine IR as AArch64 instructions fill it.

use super::AArch64;
use super::reg::{self, AAPCS64, GENERAL, VECTORS, ZERO};
use super::table::{CostClass, Field, Look, Mode, Opcode, Operand, Trait};
use crate::codegen::mir::{self, CallingConvention, Isa};
pub(super) use crate::codegen::mir::{
    Address, Anchor, Class, Condition, Indexing, InstId, InstList, Reg, RegSet, Width, members, slot,
};
use crate::codegen::peephole::{Improve, Peephole};
use crate::codegen::verify::require;
use crate::processor::Target;

pub(super) type Inst = mir::Inst<AArch64>;
pub(super) type Function = mir::Function<AArch64>;

impl Inst {
    /// A jump that tests a register, over so many bytes.
    pub(super) fn jump(op: Opcode, width: Width, tested: Reg, distance: i32) -> Inst {
        Inst::with_memory(op, width, &[tested], Address::at(Anchor::None).offset(distance))
    }
}

/// The bytes that an instruction's memory operand covers.
#[inline]
pub(super) fn memory_bytes(inst: &Inst) -> u32 {
    let row = inst.op.row();
    match row.mode() {
        Some(Mode::Pair) => 2 * inst.width.bytes(),
        Some(Mode::Structure) => {
            row.list().map_or(inst.width.bytes(), |(count, is_whole)| count * if is_whole { 16 } else { 8 })
        }
        _ => inst.width.bytes(),
    }
}

impl Isa for AArch64 {
    type Opcode = Opcode;

    const PHI: Opcode = Opcode::Phi;
    const COPY: Opcode = Opcode::Copy;
    const UNDEFINED: Opcode = Opcode::Undefined;
    const ENTRY: Opcode = Opcode::Entry;
    const CALL: Opcode = Opcode::Bl;
    const CALL_INDIRECT: Opcode = Opcode::Blr;
    const JUMP_INDIRECT: Opcode = Opcode::Br;
    const RETURN: Opcode = Opcode::Ret;
    const TRAP: Opcode = Opcode::BrkTrap;
    const BREAKPOINT: Opcode = Opcode::BrkDebug;
    const ADDRESS: Opcode = Opcode::Address;
    const NUMBER: Opcode = Opcode::Number;
    const LOAD: Opcode = Opcode::Ldr;
    const STORE: Opcode = Opcode::Str;
    const READ_STACK: Opcode = Opcode::ReadStack;
    const WRITE_STACK: Opcode = Opcode::WriteStack;

    const GENERAL: RegSet = GENERAL;
    const NARROWEST_VECTOR: Width = Width::B8;

    #[inline]
    fn class(reg: Reg) -> Class {
        reg::class(reg)
    }

    fn convention(target: Target) -> &'static CallingConvention {
        if target.os() == crate::processor::Os::MacOs { &super::reg::APPLE } else { &AAPCS64 }
    }

    fn name(reg: Reg) -> String {
        format!("{}{}", if reg::class(reg) == Class::Vector { 'v' } else { 'x' }, reg::number(reg))
    }

    #[inline]
    fn members(class: Class, _: Target) -> RegSet {
        if class == Class::General { GENERAL } else { VECTORS }
    }

    #[inline]
    fn is_pseudo(op: Opcode) -> bool {
        op.row().is(Trait::Pseudo)
    }

    #[inline]
    fn reads_flags(op: Opcode) -> bool {
        op.row().is(Trait::ReadsFlags)
    }

    #[inline]
    fn writes_flags(op: Opcode) -> bool {
        op.row().is(Trait::WritesFlags)
    }

    #[inline]
    fn is_effect(op: Opcode) -> bool {
        op.row().is(Trait::Effect)
    }

    #[inline]
    fn has_fixed_registers(op: Opcode) -> bool {
        op.row().is(Trait::ReadsList) || op.row().is(Trait::WritesList)
    }

    #[inline]
    fn makes_constant(op: Opcode) -> bool {
        matches!(op, Opcode::Number | Opcode::Pattern | Opcode::Undefined)
    }

    fn is_slow(op: Opcode) -> bool {
        matches!(op.row().cost, CostClass::Divide | CostClass::FloatDivide | CostClass::SquareRoot)
    }

    #[inline]
    fn memory_slot(_: Opcode) -> Option<usize> {
        None
    }

    #[inline]
    fn is_store(inst: &Inst) -> bool {
        inst.op.row().is(Trait::Stores)
    }

    fn is_plain_load(inst: &Inst) -> bool {
        matches!(inst.op, Opcode::Ldr | Opcode::LdrVector)
    }

    #[inline]
    fn memory_bytes(inst: &Inst) -> u32 {
        memory_bytes(inst)
    }

    fn condition(inst: &Inst) -> Option<Condition> {
        let has_one = matches!(inst.op.row().operands.last(), Some(Operand::Imm(Field::Condition { .. })));
        has_one.then(|| Condition::ALL[inst.imm as u8 as usize])
    }

    #[inline]
    fn clears_upper_half(inst: &Inst) -> bool {
        let row = inst.op.row();
        inst.width <= Width::B4 && matches!(row.result, Some((Class::General, _))) && !row.is(Trait::Widens)
    }

    #[inline]
    fn tied_slot(inst: &Inst, _: Target) -> Option<usize> {
        inst.op.row().is(Trait::Tied).then_some(slot::SOURCE)
    }

    fn immediate_texts(inst: &Inst) -> Vec<String> {
        match AArch64::condition(inst) {
            _ if inst.op == Opcode::Phi => Vec::new(),
            _ if inst.op == Opcode::Entry || inst.implicit_inputs() != 0 || inst.op.row().list().is_some() => {
                members(inst.passed_registers()).map(AArch64::name).collect()
            }
            Some(condition) => vec![format!("{condition:?}")],
            None => Vec::from_iter((inst.imm != 0).then(|| inst.imm.to_string())),
        }
    }

    /// Only the three selects differ in which source is tied.
    fn commuted(inst: &Inst, a: usize, b: usize, _: Target) -> Option<Inst> {
        let op = match (inst.op, a, b) {
            (Opcode::Bsl, 0, 1) => Opcode::Bif,
            (Opcode::Bsl, 0, 2) => Opcode::Bit,
            (Opcode::Bif, 0, 1) | (Opcode::Bit, 0, 2) => Opcode::Bsl,
            _ => return None,
        };
        Some(Inst { op, ..inst.with_sources_exchanged(a, b) })
    }

    fn load(class: Class, width: Width, address: Address) -> Inst {
        Inst::with_memory(if class == Class::General { Opcode::Ldr } else { Opcode::LdrVector }, width, &[], address)
    }

    fn store(class: Class, width: Width, address: Address, value: Reg) -> Inst {
        Inst::with_memory(
            if class == Class::General { Opcode::Str } else { Opcode::StrVector },
            width,
            &[value],
            address,
        )
    }

    fn clearing(address: Address) -> Inst {
        Inst::with_memory(Opcode::Str, Width::B8, &[ZERO], address)
    }

    fn testing(address: Address) -> Inst {
        Inst::with_memory(Opcode::TestMemory, Width::B8, &[], address)
    }

    #[inline]
    fn emit(builder: &mut mir::Builder<AArch64>, mut inst: Inst) -> Reg {
        if let Some((class, width)) = inst.op.row().result {
            let width = if matches!(inst.op, Opcode::LdrVector | Opcode::Pattern) { inst.width } else { width };
            inst = inst.defining(builder.function.new_reg(class, width));
        }
        builder.push(inst);
        inst.result()
    }

    fn check(function: &Function, inst: &Inst) -> Result<(), &'static str> {
        let row = inst.op.row();
        require(row.has_width(inst.width) && function.target.has(row.needs), "the target has no such instruction")?;
        for &operand in row.operands {
            let (place, look) = match operand {
                Operand::Reg(place, _, look) => (place, look),
                Operand::Lane(place, ..) => (place, Look::Lanes),
                Operand::Imm(field) => return require(field.fits(inst.imm, inst.width), "the immediate does not fit"),
                Operand::Memory(_) => return require(inst.memory.is_some(), "the memory operand is missing"),
                _ => continue,
            };
            // An absent register counts as a general one.
            require(function.class(inst.regs[place]) == look.class(), "a register has the wrong class")?;
        }
        Ok(())
    }

    #[inline]
    fn lists(inst: &Inst) -> [RegSet; 2] {
        [Trait::ReadsList, Trait::WritesList].map(|it| if inst.op.row().is(it) { inst.passed_registers() } else { 0 })
    }
}

/// Selection leaves little to improve.
impl Improve for AArch64 {
    #[inline]
    fn is_free(inst: &Inst, _: Target) -> bool {
        inst.op == Opcode::Undefined
    }

    fn swaps_freely(_: &Inst) -> bool {
        false
    }

    fn is_needless_test(_: &Peephole<'_, AArch64>, _: InstId, _: &[InstId]) -> bool {
        false
    }

    fn improve(_: &mut Peephole<'_, AArch64>, _: InstId) {}
}
