//! The machine verifier: what must hold of the machine IR after each pass.

use super::Feature;
use super::mir::{Anchor, BlockId, Class, Exit, Flow, Function, Inst, Liveness, Reg, RegSet, Width, members, slot};
use super::table::{Encoding, Field, Immediate, Opcode, Trait};

/// How far the passes have come. Each stage adds rules, or lifts those of SSA form.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(super) enum Stage {
    Ssa,
    NoPhis,
    Tied,
    Allocated,
}

type Verdict = Result<(), &'static str>;

fn require(holds: bool, otherwise: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(otherwise) }
}

pub(super) fn verify(function: &Function, stage: Stage) -> Result<(), String> {
    let ranks = function.ranks();
    for (&block, rank) in function.order.iter().zip(0..) {
        let at_block = |fault| format!("{fault} in b{}", block.0);
        require(ranks[block.index()] == rank, "the order has a block twice").map_err(at_block)?;
        check_block(function, block, &ranks).map_err(at_block)?;
        for inst in function[block].insts.iter().map(|&id| &function[id]) {
            check_inst(function, inst, stage).map_err(|fault| format!("{fault} in b{}: `{inst}`", block.0))?;
        }
    }
    match stage {
        Stage::Ssa => check_ssa(function).and_then(|()| check_physical(function)),
        Stage::NoPhis => check_physical(function),
        Stage::Tied => check_kills(function).and_then(|()| check_physical(function)),
        Stage::Allocated => Ok(()),
    }
}

fn check_block(function: &Function, block: BlockId, ranks: &[u32]) -> Verdict {
    let exit = &function[block].exit;
    let insts = || function[block].insts.iter().map(|&id| &function[id]);
    require(insts().skip(function.first_non_phi(block)).all(|inst| inst.op != Opcode::Phi), "a phi comes late")?;
    let in_order = |target: &BlockId| (1..u32::MAX).contains(&ranks[target.index()]);
    require(exit.targets().iter().all(in_order), "an edge leads to the first block, or outside the order")?;
    let ends = insts().next_back().is_some_and(|last| matches!(last.op, Opcode::Ret | Opcode::Ud2));
    require(*exit != Exit::None || ends, "control runs off the end")?;
    let jumps = insts().next_back().is_some_and(|last| last.op == Opcode::JumpIndirect);
    require(matches!(exit, Exit::Table(..)) == jumps, "a jump through a table is not last")?;
    let first_touch = insts().map(Inst::row).find(|row| row.reads_flags() || row.writes_flags());
    require(!first_touch.map_or(exit.reads_flags(), |row| row.reads_flags()), "the flags are read before they are set")
}

pub(super) fn check_inst(function: &Function, inst: &Inst, stage: Stage) -> Verdict {
    require(inst.op != Opcode::Phi || stage == Stage::Ssa, "a phi remains")?;
    require(inst.virtual_slots() == 0 || stage < Stage::Allocated, "a virtual register remains")?;
    if inst.row().is(Trait::Pseudo) {
        let class = function.class(inst.result());
        require(inst.op != Opcode::Copy || class == function.class(inst.source(0)), "a copy changes class")?;
        let fits = inst.width.bytes() <= function.target.vector_bytes() || inst.op == Opcode::Undefined;
        return require(fits, "the target has no such width");
    }
    check_operands(function, inst)?;
    check_level(function, inst)?;
    check_predicate(inst)?;
    check_memory(function, inst)?;
    if stage >= Stage::Tied { check_ties(function, inst) } else { Ok(()) }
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
    require(inst.predicate() != Reg::mask(0), "k0 is no predicate")?;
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

fn check_ties(function: &Function, inst: &Inst) -> Verdict {
    require(inst.tied_slot(function.target).is_none_or(|place| inst.regs[place] == inst.result()), "a tie is broken")?;
    let Some(place) = inst.spoiled_slot() else { return Ok(()) };
    let data = inst.result();
    let mask = inst.regs[place];
    let index = inst.regs[slot::INDEX];
    require(mask == inst.regs[slot::SECOND_RESULT], "the spoiled mask is not tied")?;
    require(data != index && data != mask && mask != index, "a gather's registers must differ")
}

fn check_ssa(function: &Function) -> Result<(), String> {
    let flow = Flow::new(function);
    let mut defined = vec![false; function.reg_count()];
    for inst in function.all_insts() {
        if let Some((_, reg)) = inst.inputs().find(|(_, reg)| !defined[reg.index()]) {
            return Err(format!("{reg:?} is read before its definition: `{inst}`"));
        }
        if let Some(reg) = inst.results().find(|reg| std::mem::replace(&mut defined[reg.index()], true)) {
            return Err(format!("{reg:?} is defined twice: `{inst}`"));
        }
    }
    for (rank, &block) in function.order.iter().enumerate() {
        let mut predecessors: Vec<usize> = flow.predecessors(rank).collect();
        predecessors.sort_unstable();
        predecessors.dedup();
        for phi in function[block].insts[..function.first_non_phi(block)].iter().map(|&id| &function[id]) {
            let inputs = &function.phi_inputs[phi.phi_index()];
            let mut sources: Vec<usize> = inputs.iter().map(|&(from, _)| flow.rank(from)).collect();
            sources.sort_unstable();
            let suits = |reg: Reg| defined[reg.index()] && function.class(reg) == function.class(phi.result());
            if sources != predecessors || !inputs.iter().all(|&(_, reg)| suits(reg)) {
                return Err(format!("`{phi}` in b{} needs one value of its class for each predecessor", block.0));
            }
        }
    }
    Ok(())
}

/// Physical registers are set in the block that reads them.
fn check_physical(function: &Function) -> Result<(), String> {
    for &block in &function.order {
        let mut set: RegSet = 0;
        for inst in function[block].insts.iter().map(|&id| &function[id]) {
            if let Some(reg) = members(inst.physical_inputs() & !set).next() {
                return Err(format!("{reg:?} is read before it is set in b{}: `{inst}`", block.0));
            }
            if inst.physical_inputs() != inst.implicit_inputs() && !inst.names_physical() {
                return Err(format!("a physical register is not copied before its use in b{}: `{inst}`", block.0));
            }
            set |= inst.physical_results();
        }
    }
    Ok(())
}

fn check_kills(function: &Function) -> Result<(), String> {
    let liveness = Liveness::new(function).map_err(|error| error.to_string())?;
    let mut live = vec![false; function.reg_count()];
    for (rank, &block) in function.order.iter().enumerate().rev() {
        liveness.step_back_into(rank, |reg, is_live| live[reg.index()] = is_live);
        for inst in function[block].insts.iter().rev().map(|&id| &function[id]) {
            for reg in inst.results() {
                live[reg.index()] = false;
            }
            if inst.kills != inst.dying_slots(&live) {
                return Err(format!("the kill flags are wrong in b{}: `{inst}`", block.0));
            }
            for (_, reg) in inst.inputs() {
                live[reg.index()] = true;
            }
        }
    }
    Ok(())
}
