//! What must hold of an x86-64 instruction.

use super::Feature;
use super::mir::{Anchor, Class, Function, Inst, Reg, Width, slot};
use super::table::{Encoding, Field, Immediate, Opcode, Trait};
use crate::codegen::verify::{Verdict, require};

pub(super) fn check(function: &Function, inst: &Inst) -> Verdict {
    check_operands(function, inst)?;
    check_level(function, inst)?;
    check_predicate(inst)?;
    check_memory(function, inst)
}

fn check_operands(function: &Function, inst: &Inst) -> Verdict {
    let row = inst.row();
    for (operand, place) in slot::OPERANDS.into_iter().enumerate() {
        let in_memory = inst.memory.is_some() && row.memory_slot() == Some(place);
        let expected = row.fields[operand] != Field::Absent && !in_memory;
        require(inst.regs[place].is_some() == expected, "an operand is missing, or one too many")?;
        let fixed = row.fixed_register(operand, function.target);
        require(fixed.is_none_or(|fixed| fixed == inst.regs[place]), "an operand is not in its fixed register")?;
    }
    let mut regs = inst.regs.into_iter().enumerate().filter(|(_, reg)| reg.is_some());
    require(regs.all(|(place, reg)| function.class(reg) == inst.class_of(place)), "a register has the wrong class")?;
    let fits = match row.immediate {
        Immediate::Byte => (-128..256).contains(&inst.imm),
        Immediate::Sized | Immediate::Shrinking => inst.width < Width::B8 || i32::try_from(inst.imm).is_ok(),
        Immediate::Condition => (0..16).contains(&inst.imm),
        Immediate::FmaForm => (0..3).contains(&inst.imm),
        _ => true,
    };
    require(fits, "the immediate does not fit")
}

fn check_level(function: &Function, inst: &Inst) -> Verdict {
    let row = inst.row();
    let target = function.target;
    require(row.exists(inst.width, target) && inst.encoding(target).is_some(), "the target has no such instruction")?;
    let uses_high = inst.regs.iter().any(|reg| reg.needs_evex());
    require(!uses_high || inst.encoding(target) == Some(Encoding::Evex), "the encoding has no such register")?;
    let is_compare = matches!(inst.op, Opcode::Cmpps | Opcode::Cmppd | Opcode::Cmpss | Opcode::Cmpsd);
    require(!is_compare || inst.imm < 8 || target.has(Feature::V3), "the target has no such predicate")
}

fn check_predicate(inst: &Inst) -> Verdict {
    let row = inst.row();
    let merges = inst.regs[slot::PASSTHROUGH].is_some();
    if !inst.predicate().is_some() {
        require(!merges && !inst.zeroing, "there is masking without a predicate")?;
        return require(
            !row.is(Trait::VectorIndex) || row.needs[Encoding::Vex as usize].is_some(),
            "the predicate is missing",
        );
    }
    require(row.is(Trait::Maskable), "it takes no predicate")?;
    require(inst.predicate() != Reg::k(0), "k0 is no predicate")?;
    let writes_vector = inst.result().is_some() && row.classes[0] == Class::Vector;
    let accumulates = row.fields[1] == Field::Tied;
    require(!inst.zeroing || writes_vector && !merges && !row.is(Trait::VectorIndex), "it cannot clear lanes")?;
    let needs_passthrough = writes_vector && !inst.zeroing && !accumulates && !row.is(Trait::Blends);
    require(merges == needs_passthrough, "the pass-through value is missing, or has no place")
}

fn check_memory(function: &Function, inst: &Inst) -> Verdict {
    let row = inst.row();
    let Some(address) = inst.address() else {
        return require(!row.is(Trait::MemoryOnly) && inst.op != Opcode::Call, "the memory operand is missing");
    };
    let memory = address.memory;
    require(row.memory_slot().is_some() || inst.op == Opcode::Call, "it takes no memory operand")?;
    require(!memory.broadcast || row.broadcast != 0, "it takes no broadcast")?;
    require(matches!(memory.scale, 1 | 2 | 4 | 8) && address.index != Reg::RSP, "the index cannot be encoded")?;
    require(address.index.is_some() || !row.is(Trait::VectorIndex), "the index is missing")?;
    let is_relative =
        matches!(memory.anchor, Anchor::Constant(_) | Anchor::JumpTable(_) | Anchor::Symbol(_) | Anchor::Got(_));
    let fits = (memory.anchor == Anchor::None || !address.base.is_some()) && !(is_relative && address.index.is_some());
    require(fits, "the anchor allows no such register")?;
    let faults =
        !inst.is_call() && row.is_legacy(function.target) && inst.memory_bytes() == 16 && !row.is(Trait::Unaligned);
    require(!faults || memory.align_log2 >= 4, "legacy SSE needs its memory aligned")
}
