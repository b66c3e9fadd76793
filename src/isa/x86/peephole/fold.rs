//! Folds loads into the instructions that use them, and a load, an operation and a store into one.

use super::{FlagUse, Peephole};
use crate::isa::x86::cost::folds_loads_slowly;
use crate::isa::x86::mir::{Address, Anchor, Inst, InstId, slot};
use crate::isa::x86::table::Opcode;

impl Peephole<'_> {
    #[inline]
    pub(super) fn fold(&mut self, id: InstId) {
        let inst = &self.function[id];
        if inst.op == Opcode::MovStore {
            if let Some(update) = self.update_in_memory(inst) {
                self.replace(id, update);
                self.counters.loads_folded += 1;
            }
        } else if let Some(sum) = self.longer_sum(inst) {
            self.replace(id, sum);
        } else if inst.memory.is_none() && (0..3).any(|index| self.values[inst.source(index).index()].from_memory) {
            self.fold_source(id);
        }
    }

    /// Moves the addition of a constant into the `lea` before it.
    #[inline]
    fn longer_sum(&self, add: &Inst) -> Option<Inst> {
        if add.op != Opcode::AddImm || self.flags != FlagUse::Dead {
            return None;
        }
        let mut sum = *self.absorbable(add.source(0)).filter(|it| it.op == Opcode::Lea && it.width == add.width)?;
        let memory = sum.memory.as_mut().filter(|memory| memory.anchor == Anchor::None)?;
        memory.displacement = memory.displacement.checked_add(add.imm.try_into().ok()?)?;
        Some(sum.defining(add.result()))
    }

    fn fold_source(&mut self, id: InstId) {
        let mut places = (slot::SOURCE..slot::PASSTHROUGH).rev();
        let Some(folded) = places.find_map(|place| self.folded(&self.function[id], place)) else { return };
        self.replace(id, folded);
        self.counters.loads_folded += 1;
    }

    fn folded(&self, user: &Inst, place: usize) -> Option<Inst> {
        let load = self.absorbable(user.regs[place])?;
        if load.memory?.volatile || folds_loads_slowly(self.function.target, user.op) {
            return None;
        }
        user.with_load_folded(place, load, false, self.function.target)
    }

    /// Turns the store of `[address] op value` into `op [address], value`.
    fn update_in_memory(&self, store: &Inst) -> Option<Inst> {
        use Opcode::*;
        const UPDATES: [(Opcode, Opcode); 10] = [
            (Add, AddStore),
            (Sub, SubStore),
            (And, AndStore),
            (Or, OrStore),
            (Xor, XorStore),
            (AddImm, AddImmStore),
            (SubImm, SubImmStore),
            (AndImm, AndImmStore),
            (OrImm, OrImmStore),
            (XorImm, XorImmStore),
        ];
        let address = store.address().filter(|address| !address.memory.volatile && self.flags == FlagUse::Dead)?;
        let operation = self.absorbable(store.source(0)).filter(|it| it.width >= store.width && it.memory.is_none())?;
        let (_, update) = UPDATES.into_iter().find(|&(op, _)| op == operation.op)?;
        let same_place = |other: Address| other.aligned(0) == address.aligned(0);
        let reads_it = |inst: &Inst| {
            self.absorbable(inst.source(0)).is_some_and(|load| {
                load.is_plain_load()
                    && load.memory_bytes() >= store.width.bytes()
                    && load.address().is_some_and(same_place)
            })
        };
        let operation =
            [Some(*operation), operation.commuted(0, 1, self.function.target)].into_iter().flatten().find(reads_it)?;
        Some(Inst::with_memory(update, store.width, &[operation.source(1)], address).imm(operation.imm))
    }
}
