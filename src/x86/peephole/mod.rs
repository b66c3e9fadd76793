//! Peephole optimization. It needs SSA form and leaves it, with copies propagated and no dead code.
//!
//! A walk forwards removes copies and counts uses, and one backwards drops dead code. Another offers
//! each instruction the definitions that it alone uses: to take a predicate, or to become an operand.

mod fold;
mod predicate;

use super::mir::{BlockId, Condition, Exit, Function, Inst, InstId, InstList, Reg, set_bits, slot};
use super::table::{Commute, Immediate, Opcode, Trait};
use super::{Counters, Feature};

/// What is known about a virtual register.
#[derive(Clone, Copy)]
struct Value {
    definition: InstId,
    block: BlockId,
    /// How many stores and calls come before the definition.
    epoch: u32,
    uses: u32,
    /// The register that it is a copy of, or itself.
    original: Reg,
    /// Whether something reads the flags that its definition sets.
    flags_read: bool,
    /// Whether its definition has a memory operand.
    from_memory: bool,
}

/// How the flags are used from some point on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum FlagUse {
    Dead,
    ZeroOrSign,
    Any,
}

impl FlagUse {
    fn of(condition: Condition) -> FlagUse {
        use Condition::*;
        if matches!(condition, Equal | NotEqual | Sign | NoSign) { FlagUse::ZeroOrSign } else { FlagUse::Any }
    }

    #[inline]
    fn before(self, inst: &Inst) -> FlagUse {
        let row = inst.row();
        let after = if row.writes_flags() { FlagUse::Dead } else { self };
        match row.immediate {
            _ if !row.reads_flags() => after,
            Immediate::Condition => after.max(FlagUse::of(Condition::ALL[inst.imm as usize])),
            _ => FlagUse::Any,
        }
    }
}

struct Peephole<'a> {
    function: &'a mut Function,
    counters: &'a mut Counters,
    values: Vec<Value>,
    /// Whether any value so far is free to make.
    has_free_values: bool,
    /// The place of the instruction being improved.
    block: BlockId,
    epoch: u32,
    flags: FlagUse,
}

pub(super) fn run(function: &mut Function, counters: &mut Counters) {
    let values = (0..function.reg_count() as u32).map(|index| Value::blank(Reg(index))).collect();
    let mut pass = Peephole {
        function,
        counters,
        values,
        has_free_values: false,
        block: BlockId(0),
        epoch: 0,
        flags: FlagUse::Dead,
    };
    for rank in 0..pass.function.order.len() {
        pass.survey(pass.function.order[rank]);
    }
    pass.count_phi_inputs();
    let last_epoch = pass.epoch;
    pass.sweep(|_, _| {});
    pass.epoch = last_epoch;
    pass.sweep(|pass, id| {
        pass.predicate(id);
        pass.fold(id);
    });
}

impl Value {
    fn blank(original: Reg) -> Value {
        Value {
            definition: InstId::NONE,
            block: BlockId(0),
            epoch: 0,
            uses: 0,
            original,
            flags_read: false,
            from_memory: false,
        }
    }
}

/// Whether no load may move past the instruction.
#[inline]
fn ends_epoch(inst: &Inst) -> bool {
    inst.is_store() || inst.row().is(Trait::Effect)
}

impl Peephole<'_> {
    fn survey(&mut self, block: BlockId) {
        if let Exit::Branch(_, [yes, no]) = self.function[block].exit
            && yes == no
        {
            self.function[block].exit = Exit::Jump(yes);
        }
        let mut insts = std::mem::take(&mut self.function[block].insts);
        for &id in &insts {
            let inst = &mut self.function.insts[id.index()];
            for place in set_bits(inst.virtual_slots() & !3) {
                let original = self.values[inst.regs[place].index()].original;
                inst.regs[place] = original;
                self.values[original.index()].uses += 1;
            }
            let inst = &self.function[id];
            for reg in inst.results() {
                let original = self.copied_register(inst).unwrap_or(reg);
                let epoch = self.epoch;
                let from_memory = inst.memory.is_some();
                self.values[reg.index()] =
                    Value { definition: id, block, epoch, from_memory, ..Value::blank(original) };
            }
            self.has_free_values |= self.is_free(inst);
            self.epoch += u32::from(ends_epoch(inst));
        }
        if self.has_free_values && insts.iter().any(|&id| self.free_tied_source(id).is_some()) {
            insts = self.localize_free_sources(&insts, block);
        }
        self.function[block].insts = insts;
    }

    /// The virtual register that an instruction merely renames.
    #[inline]
    fn copied_register(&self, inst: &Inst) -> Option<Reg> {
        match inst.op {
            Opcode::Copy if inst.source(0).is_virtual() => Some(inst.source(0)),
            Opcode::Phi => {
                let (&(_, first), rest) = self.function.phi_inputs[inst.phi_index()].split_first()?;
                let same = rest.iter().all(|&(_, other)| other == first || other == inst.result());
                let value = &self.values[first.index()];
                (same && value.definition != InstId::NONE).then_some(value.original)
            }
            _ => None,
        }
    }

    /// Whether making the value costs less than copying it. Only legacy SSE ties zeros often enough to look for them.
    #[inline]
    fn is_free(&self, inst: &Inst) -> bool {
        inst.op == Opcode::Undefined || inst.op == Opcode::Zero && !self.function.target.has(Feature::V3)
    }

    fn free_tied_source(&self, id: InstId) -> Option<(usize, Inst)> {
        let inst = &self.function[id];
        let place = inst.tied_slot(self.function.target)?;
        let definition = self.definition(inst.regs[place]).filter(|definition| self.is_free(definition))?;
        // Where the other source can take the tie, a zero needs no copy.
        (definition.op == Opcode::Undefined || inst.row().commute != Commute::Swap).then_some((place, *definition))
    }

    /// Gives each tied source that is free to make a definition of its own, just before its use.
    fn localize_free_sources(&mut self, insts: &[InstId], block: BlockId) -> InstList {
        let mut localized = InstList::with_capacity(insts.len() + 4);
        for &id in insts {
            if let Some((place, definition)) = self.free_tied_source(id) {
                let shared = self.function[id].regs[place];
                let own = self.function.new_reg_like(shared);
                let definition = self.function.create(definition.defining(own));
                self.function[id].regs[place] = own;
                self.values[shared.index()].uses -= 1;
                self.values.push(Value { definition, block, uses: 1, ..Value::blank(own) });
                localized.push(definition);
            }
            localized.push(id);
        }
        localized
    }

    fn count_phi_inputs(&mut self) {
        for (_, reg) in self.function.phi_inputs.iter_mut().flatten() {
            *reg = self.values[reg.index()].original;
            self.values[reg.index()].uses += 1;
        }
    }

    /// Goes from the last instruction to the first, drops the dead ones, and lets `improve` work on the rest.
    fn sweep(&mut self, improve: impl Fn(&mut Self, InstId)) {
        for rank in (0..self.function.order.len()).rev() {
            self.sweep_block(self.function.order[rank], &improve);
        }
    }

    fn sweep_block(&mut self, block: BlockId, improve: impl Fn(&mut Self, InstId)) {
        let mut list = std::mem::take(&mut self.function[block].insts);
        let insts = list.as_mut_slice();
        self.block = block;
        self.flags = match self.function[block].exit {
            Exit::Branch(condition, _) => FlagUse::of(condition),
            _ => FlagUse::Dead,
        };
        let mut first_kept = insts.len();
        for position in (0..insts.len()).rev() {
            let id = insts[position];
            self.epoch -= u32::from(ends_epoch(&self.function[id]));
            if self.is_dead(id) || self.flags != FlagUse::Dead && self.repeats_flags(id, &insts[..position]) {
                self.release(id);
                continue;
            }
            improve(self, id);
            let inst = &self.function[id];
            if inst.row().writes_flags() {
                self.values[inst.result().index()].flags_read = self.flags != FlagUse::Dead;
            }
            self.flags = self.flags.before(inst);
            first_kept -= 1;
            insts[first_kept] = id;
        }
        if first_kept > 0 {
            list.drain(..first_kept);
        }
        self.function[block].insts = list;
    }

    #[inline]
    fn is_dead(&self, id: InstId) -> bool {
        let inst = &self.function[id];
        let is_unused = |reg: Reg| self.values[reg.index()].uses == 0 && !reg.is_physical();
        is_unused(inst.result())
            && is_unused(inst.regs[slot::SECOND_RESULT])
            && !inst.has_effect()
            && (self.flags == FlagUse::Dead || !inst.row().writes_flags())
    }

    /// Whether this compares with zero a value whose definition has just set the flags that are needed.
    fn repeats_flags(&self, id: InstId, before: &[InstId]) -> bool {
        use Opcode::*;
        let test = &self.function[id];
        let tests_zero = test.op == Test && test.source(0) == test.source(1) || test.op == CmpImm && test.imm == 0;
        let setter = || before.iter().rev().take(4).map(|&id| &self.function[id]).find(|it| it.row().writes_flags());
        tests_zero
            && setter().is_some_and(|setter| {
                let enough = match setter.op {
                    And | AndImm | Or | OrImm | Xor | XorImm => true,
                    Add | AddImm | Sub | SubImm | Neg | Andn | Blsr => self.flags == FlagUse::ZeroOrSign,
                    _ => false,
                };
                enough && setter.result() == test.source(0) && setter.width == test.width
            })
    }

    /// Takes back an instruction's uses.
    fn release(&mut self, id: InstId) {
        let inst = &self.function[id];
        for (_, reg) in inst.inputs() {
            self.values[reg.index()].uses -= 1;
        }
        if inst.op == Opcode::Phi {
            for (_, reg) in &self.function.phi_inputs[inst.phi_index()] {
                self.values[reg.index()].uses -= 1;
            }
        }
    }

    /// Puts another instruction in the place of one, and keeps the counts of uses right.
    fn replace(&mut self, id: InstId, inst: Inst) {
        self.release(id);
        for (_, reg) in inst.inputs() {
            self.values[reg.index()].uses += 1;
        }
        self.function[id] = inst;
    }

    fn definition(&self, reg: Reg) -> Option<&Inst> {
        self.function.insts.get(self.values[reg.index()].definition.index())
    }

    /// The definition of a register, if the current instruction is its only use and could do its work instead.
    #[inline]
    fn absorbable(&self, reg: Reg) -> Option<&Inst> {
        let value = &self.values[reg.index()];
        if value.uses != 1 || value.block != self.block || value.flags_read {
            return None;
        }
        self.definition(reg).filter(|inst| value.epoch == self.epoch || !inst.loads())
    }
}
