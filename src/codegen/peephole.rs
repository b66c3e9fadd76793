//! Peephole optimization. It needs SSA form and leaves it, with copies propagated and no dead code.
//!
//! A walk forwards removes copies and counts uses, and one backwards drops dead code. Another offers
//! each instruction the definitions that it alone uses: to take a predicate, or to become an operand.

use super::Counters;
use super::mir::{BlockId, Condition, Exit, Function, Inst, InstId, InstList, Isa, Reg, set_bits, slot};
use crate::processor::Target;

/// The rules of one instruction set.
pub(crate) trait Improve: Isa {
    /// Whether making its value costs less than copying that.
    fn is_free(inst: &Inst<Self>, target: Target) -> bool;

    /// Whether its first two sources can change places as they are.
    fn swaps_freely(inst: &Inst<Self>) -> bool;

    /// Whether it sets flags that one of the instructions before it has set well enough.
    fn is_needless_test(pass: &Peephole<'_, Self>, id: InstId, before: &[InstId]) -> bool;

    fn improve(pass: &mut Peephole<'_, Self>, id: InstId);
}

/// What is known about a virtual register.
#[derive(Clone, Copy)]
pub(crate) struct Value {
    pub definition: InstId,
    block: BlockId,
    /// How many stores and calls come before the definition.
    epoch: u32,
    pub uses: u32,
    /// The register that it is a copy of, or itself.
    original: Reg,
    /// Whether something reads the flags that its definition sets.
    flags_read: bool,
    /// Whether its definition has a memory operand.
    pub from_memory: bool,
}

/// How the flags are used from some point on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FlagUse {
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
    fn before<I: Isa>(self, inst: &Inst<I>) -> FlagUse {
        let after = if inst.writes_flags() { FlagUse::Dead } else { self };
        if inst.reads_flags() { after.max(I::condition(inst).map_or(FlagUse::Any, FlagUse::of)) } else { after }
    }
}

pub(crate) struct Peephole<'a, I: Isa> {
    pub function: &'a mut Function<I>,
    pub counters: &'a mut Counters,
    pub values: Vec<Value>,
    /// Whether any value so far is free to make.
    has_free_values: bool,
    /// The place of the instruction being improved.
    block: BlockId,
    epoch: u32,
    pub flags: FlagUse,
}

pub(crate) fn run<I: Improve>(function: &mut Function<I>, counters: &mut Counters) {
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
    pass.sweep(I::improve);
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
fn ends_epoch<I: Isa>(inst: &Inst<I>) -> bool {
    inst.is_store() || I::is_effect(inst.op)
}

impl<I: Improve> Peephole<'_, I> {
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
            self.has_free_values |= I::is_free(inst, self.function.target);
            self.epoch += u32::from(ends_epoch(inst));
        }
        if self.has_free_values && insts.iter().any(|&id| self.free_tied_source(id).is_some()) {
            insts = self.localize_free_sources(&insts, block);
        }
        self.function[block].insts = insts;
    }

    /// The virtual register that an instruction merely renames.
    #[inline]
    fn copied_register(&self, inst: &Inst<I>) -> Option<Reg> {
        match inst.op {
            op if op == I::COPY && inst.source(0).is_virtual() => Some(inst.source(0)),
            op if op == I::PHI => {
                let (&(_, first), rest) = self.function.phi_inputs[inst.phi_index()].split_first()?;
                let same = rest.iter().all(|&(_, other)| other == first || other == inst.result());
                let value = &self.values[first.index()];
                (same && value.definition != InstId::NONE).then_some(value.original)
            }
            _ => None,
        }
    }

    fn free_tied_source(&self, id: InstId) -> Option<(usize, Inst<I>)> {
        let inst = &self.function[id];
        let place = inst.tied_slot(self.function.target)?;
        let definition =
            self.definition(inst.regs[place]).filter(|definition| I::is_free(definition, self.function.target))?;
        // Where the other source can take the tie, a zero needs no copy.
        (definition.op == I::UNDEFINED || !I::swaps_freely(inst)).then_some((place, *definition))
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
            if self.is_dead(id) || self.flags != FlagUse::Dead && I::is_needless_test(self, id, &insts[..position]) {
                self.release(id);
                continue;
            }
            improve(self, id);
            let inst = &self.function[id];
            if inst.writes_flags() {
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
            && (self.flags == FlagUse::Dead || !inst.writes_flags())
    }

    /// Takes back an instruction's uses.
    fn release(&mut self, id: InstId) {
        let inst = &self.function[id];
        for (_, reg) in inst.inputs() {
            self.values[reg.index()].uses -= 1;
        }
        if inst.op == I::PHI {
            for (_, reg) in &self.function.phi_inputs[inst.phi_index()] {
                self.values[reg.index()].uses -= 1;
            }
        }
    }

    /// Puts another instruction in the place of one, and keeps the counts of uses right.
    pub fn replace(&mut self, id: InstId, inst: Inst<I>) {
        self.release(id);
        for (_, reg) in inst.inputs() {
            self.values[reg.index()].uses += 1;
        }
        self.function[id] = inst;
    }

    pub fn definition(&self, reg: Reg) -> Option<&Inst<I>> {
        self.function.insts.get(self.values[reg.index()].definition.index())
    }

    /// The definition of a register, if the current instruction is its only use and could do its work instead.
    #[inline]
    pub fn absorbable(&self, reg: Reg) -> Option<&Inst<I>> {
        let value = &self.values[reg.index()];
        if value.uses != 1 || value.block != self.block || value.flags_read {
            return None;
        }
        self.definition(reg).filter(|inst| value.epoch == self.epoch || !inst.loads())
    }
}
