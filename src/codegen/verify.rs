//! The machine verifier: what must hold of the machine IR after each pass.

use super::mir::{BlockId, Exit, Flow, Function, Inst, Isa, Liveness, Reg, RegSet, members, slot};

/// How far the passes have come. Each stage adds rules, or lifts those of SSA form.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum Stage {
    Ssa,
    NoPhis,
    Tied,
    Allocated,
}

pub(crate) type Verdict = Result<(), &'static str>;

pub(crate) fn require(holds: bool, otherwise: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(otherwise) }
}

pub(crate) fn verify<I: Isa>(function: &Function<I>, stage: Stage) -> Result<(), String> {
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

fn check_block<I: Isa>(function: &Function<I>, block: BlockId, ranks: &[u32]) -> Verdict {
    let exit = &function[block].exit;
    let insts = || function[block].insts.iter().map(|&id| &function[id]);
    require(insts().skip(function.first_non_phi(block)).all(|inst| inst.op != I::PHI), "a phi comes late")?;
    let in_order = |target: &BlockId| (1..u32::MAX).contains(&ranks[target.index()]);
    require(exit.targets().iter().all(in_order), "an edge leads to the first block, or outside the order")?;
    let ends = insts().next_back().is_some_and(|last| last.op == I::RETURN || last.op == I::TRAP);
    require(*exit != Exit::None || ends, "control runs off the end")?;
    let jumps = insts().next_back().is_some_and(|last| last.op == I::JUMP_INDIRECT);
    require(matches!(exit, Exit::Table(..)) == jumps, "a jump through a table is not last")?;
    let first_touch = insts().find(|inst| inst.reads_flags() || inst.writes_flags());
    require(!first_touch.map_or(exit.reads_flags(), Inst::reads_flags), "the flags are read before they are set")
}

pub(crate) fn check_inst<I: Isa>(function: &Function<I>, inst: &Inst<I>, stage: Stage) -> Verdict {
    require(inst.op != I::PHI || stage == Stage::Ssa, "a phi remains")?;
    require(inst.virtual_slots() == 0 || stage < Stage::Allocated, "a virtual register remains")?;
    if I::is_pseudo(inst.op) {
        let class = function.class(inst.result());
        require(inst.op != I::COPY || class == function.class(inst.source(0)), "a copy changes class")?;
        let fits = inst.width.bytes() <= function.target.vector_bytes() || inst.op == I::UNDEFINED;
        return require(fits, "the target has no such width");
    }
    I::check(function, inst)?;
    if stage >= Stage::Tied { check_ties(function, inst) } else { Ok(()) }
}

fn check_ssa<I: Isa>(function: &Function<I>) -> Result<(), String> {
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
fn check_physical<I: Isa>(function: &Function<I>) -> Result<(), String> {
    for &block in &function.order {
        let mut set: RegSet = 0;
        for inst in function[block].insts.iter().map(|&id| &function[id]) {
            if let Some(reg) = members(inst.physical_inputs() & !set).next() {
                return Err(format!("{} is read before it is set in b{}: `{inst}`", I::name(reg), block.0));
            }
            if inst.physical_inputs() != inst.implicit_inputs() && !inst.names_physical() {
                return Err(format!("a physical register is not copied before its use in b{}: `{inst}`", block.0));
            }
            set |= inst.physical_results(function.convention);
        }
    }
    Ok(())
}

fn check_kills<I: Isa>(function: &Function<I>) -> Result<(), String> {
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

fn check_ties<I: Isa>(function: &Function<I>, inst: &Inst<I>) -> Verdict {
    require(inst.tied_slot(function.target).is_none_or(|place| inst.regs[place] == inst.result()), "a tie is broken")?;
    let Some(place) = inst.spoiled_slot() else { return Ok(()) };
    let data = inst.result();
    let mask = inst.regs[place];
    let index = inst.regs[slot::INDEX];
    require(mask == inst.regs[slot::SECOND_RESULT], "the spoiled mask is not tied")?;
    require(data != index && data != mask && mask != index, "a gather's registers must differ")
}
