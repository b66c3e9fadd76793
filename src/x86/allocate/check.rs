//! Proves an allocation right, by tracking which of the original registers each place holds.
//!
//! It shares nothing with the allocator. It knows only that instructions keep their handles, and
//! blocks theirs. A place is a physical register, a spill slot, or a constant, which can be remade.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use crate::x86::mir::{Anchor, Class, Flow, Function, Inst, InstId, Liveness, Reg, Width, members, slot};
use crate::x86::table::Opcode;

/// How many blocks may pass between sweeps of a state for values that nothing needs.
const FORGET_EVERY: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Register(Reg),
    Slot(u32),
    /// An index into [`Checker::constants`].
    Constant(usize),
}

/// The pairs of a place and a register whose current value it holds, sorted both ways.
#[derive(Clone, PartialEq, Default)]
struct State {
    by_place: BTreeSet<(Place, Reg)>,
    by_value: BTreeSet<(Reg, Place)>,
}

impl State {
    fn add(&mut self, place: Place, value: Reg) {
        self.by_place.insert((place, value));
        self.by_value.insert((value, place));
    }

    fn remove(&mut self, place: Place, value: Reg) {
        self.by_place.remove(&(place, value));
        self.by_value.remove(&(value, place));
    }

    fn holds(&self, place: Place, value: Reg) -> bool {
        self.by_place.contains(&(place, value))
    }

    fn values(&self, place: Place) -> Vec<Reg> {
        self.by_place.range((place, Reg(0))..(place, Reg(u32::MAX))).map(|&(_, value)| value).collect()
    }

    fn places(&self, value: Reg) -> Vec<Place> {
        let from_first = self.by_value.range((value, Place::Register(Reg(0)))..);
        from_first.take_while(|(other, _)| *other == value).map(|&(_, place)| place).collect()
    }

    fn overwrite(&mut self, place: Place, values: &[Reg]) {
        self.values(place).into_iter().for_each(|value| self.remove(place, value));
        values.iter().for_each(|&value| self.add(place, value));
    }

    fn redefine(&mut self, value: Reg, places: &[Place]) {
        self.places(value).into_iter().for_each(|place| self.remove(place, value));
        places.iter().for_each(|&place| self.add(place, value));
    }

    /// Keeps what also holds in another state, and returns whether anything went.
    fn intersect(&mut self, other: &State) -> bool {
        let lost: Vec<_> = self.by_place.difference(&other.by_place).copied().collect();
        lost.iter().for_each(|&(place, value)| self.remove(place, value));
        !lost.is_empty()
    }
}

struct Checker<'a> {
    before: &'a Function,
    after: &'a Function,
    /// The instructions that make constants, without their results.
    constants: IndexSet<Inst>,
    /// For each original register, the rank from which no block needs it.
    needed_until: Vec<usize>,
}

pub(in crate::x86) fn check(before: &Function, after: &Function) -> Result<(), String> {
    let constants = before.all_insts().filter(|inst| inst.is_constant()).map(bare).collect();
    let ranks = after.ranks();
    let flow = Flow::new(after);
    let checker = Checker { before, after, constants, needed_until: needed_until(before, &ranks)? };
    checker.check_order()?;
    let mut states: Vec<Option<State>> = vec![None; after.order.len()];
    states[0] = Some(State::default());
    let mut pending = BTreeSet::from([0]);
    // States only shrink, so a fault found before they settle is one after too.
    while let Some(rank) = pending.pop_first() {
        // Each path can be checked on its own, so only the heads of loops need remember what reached them.
        let heads_loop = flow.predecessors(rank).any(|from| from >= rank);
        let state = if heads_loop { states[rank].clone() } else { states[rank].take() };
        let block = after.order[rank];
        let mut state = state.unwrap_or_default();
        for &id in &after[block].insts {
            checker.step(&mut state, id).map_err(|fault| format!("{fault} in b{}: `{}`", block.0, after[id]))?;
        }
        if rank.is_multiple_of(FORGET_EVERY) {
            checker.forget_unneeded(&mut state, rank);
        }
        let targets = after[block].exit.targets();
        for (next, state) in targets.iter().zip(std::iter::repeat_n(state, targets.len())) {
            let next = ranks[next.index()] as usize;
            if states[next].as_mut().is_none_or(|known| known.intersect(&state)) {
                states[next].get_or_insert(state);
                pending.insert(next);
            }
        }
    }
    Ok(())
}

fn bare(inst: &Inst) -> Inst {
    Inst { kills: 0, ..inst.defining(Reg::NONE) }
}

/// Forgetting too early could only make the check fail. It keeps the states small.
fn needed_until(before: &Function, ranks: &[u32]) -> Result<Vec<usize>, String> {
    let liveness = Liveness::new(before).map_err(|error| error.to_string())?;
    let mut until = vec![0; before.reg_count()];
    for (rank, block) in before.order.iter().enumerate().rev() {
        // Up to two new blocks follow a block, on its edges.
        let end = ranks[block.index()] as usize + 3;
        let mut need = |reg: Reg| until[reg.index()] = until[reg.index()].max(end);
        liveness.step_back_into(rank, |reg, _| need(reg));
        before[*block].insts.iter().flat_map(|&id| before[id].inputs()).for_each(|(_, reg)| need(reg));
    }
    Ok(until)
}

impl Checker<'_> {
    /// Each block still has its instructions, in their order.
    fn check_order(&self) -> Result<(), String> {
        for &block in &self.before.order {
            let kept = self.after[block].insts.iter().filter(|id| id.index() < self.before.insts.len());
            if !kept.eq(&self.before[block].insts) {
                return Err(format!("the instructions of b{} are not those that it had", block.0));
            }
        }
        Ok(())
    }

    fn forget_unneeded(&self, state: &mut State, rank: usize) {
        state.by_place.retain(|(_, value)| self.needed_until[value.index()] > rank);
        state.by_value.retain(|(value, _)| self.needed_until[value.index()] > rank);
    }

    fn step(&self, state: &mut State, id: InstId) -> Result<(), String> {
        let new = &self.after[id];
        let Some(old) = self.before.insts.get(id.index()) else { return self.transfer(state, new, None) };
        if old.op == Opcode::Copy {
            return self.transfer(state, new, Some(old));
        }
        let is_dropped = old.is_constant() && !new.result().is_some();
        if !is_dropped {
            self.check_inputs(state, old, new)?;
        }
        for reg in members(new.physical_results()) {
            state.overwrite(Place::Register(reg), &[]);
        }
        for reg in members(old.physical_results()) {
            state.redefine(reg, &[Place::Register(reg)]);
        }
        for place in [slot::RESULT, slot::SECOND_RESULT].into_iter().filter(|&place| old.regs[place].is_virtual()) {
            let register = (!is_dropped).then_some(Place::Register(new.regs[place]));
            let constant = self.constants.get_index_of(&bare(old)).map(Place::Constant);
            state.redefine(old.regs[place], &register.into_iter().chain(constant).collect::<Vec<_>>());
        }
        Ok(())
    }

    /// The instruction is the old one, perhaps commuted or with a source folded, and finds each input in its place.
    fn check_inputs(&self, state: &State, old: &Inst, new: &Inst) -> Result<(), String> {
        if let Some(reg) = members(old.implicit_inputs()).find(|&reg| !state.holds(Place::Register(reg), reg)) {
            return Err(format!("{reg:?} is overwritten before its use"));
        }
        let is_folded = old.memory.is_none() && new.memory.is_some();
        let has_input = |place: usize, value: Reg| match new.regs[place] {
            _ if !value.is_some() => is_folded && place >= slot::BASE || !new.regs[place].is_some(),
            Reg::NONE => is_folded && state.places(value).into_iter().any(|home| self.reads(new, home)),
            reg => state.holds(Place::Register(reg), value),
        };
        let matches = |old: Inst| {
            let same_op = old.op == new.op || (old.op, new.op) == (Opcode::Cmp, Opcode::CmpMemory);
            same_op
                && (old.width, old.imm, old.zeroing) == (new.width, new.imm, new.zeroing)
                && (is_folded || old.memory == new.memory)
                && (slot::PREDICATE..slot::COUNT).all(|place| has_input(place, old.regs[place]))
        };
        let mut commuted =
            [(0, 1), (0, 2), (1, 2)].into_iter().filter_map(|(a, b)| old.commuted(a, b, self.after.target));
        if matches(*old) || commuted.any(matches) {
            Ok(())
        } else {
            Err(format!("the inputs are not those of `{old}`"))
        }
    }

    /// Whether an instruction's memory operand is a place.
    fn reads(&self, inst: &Inst, place: Place) -> bool {
        match place {
            Place::Register(_) => false,
            Place::Slot(_) => self.slot_of(inst) == Some(place),
            Place::Constant(index) => {
                let address = |inst: &Inst| inst.memory.map(|memory| (memory.anchor, memory.displacement));
                address(inst) == address(&self.constants[index])
                    && inst.memory_bytes() <= self.constants[index].memory_bytes()
            }
        }
    }

    fn slot_of(&self, inst: &Inst) -> Option<Place> {
        let Anchor::Stack(index) = inst.memory?.anchor else { return None };
        let fits = inst.memory_bytes() <= self.after.stack[index as usize].bytes;
        (index as usize >= self.before.stack.len() && fits).then_some(Place::Slot(index))
    }

    /// An instruction that only moves a value: one that the allocator added, or what became of a `copy`.
    fn transfer(&self, state: &mut State, new: &Inst, copy: Option<&Inst>) -> Result<(), String> {
        let register = Place::Register(new.result());
        let constant = self.constants.get_index_of(&bare(new));
        let ends = match (self.slot_of(new), constant) {
            _ if new.op == Opcode::Copy => Some((Place::Register(new.source(0)), register)),
            _ if new.is_tombstone() => None,
            (Some(slot), _) if new.is_store() => Some((Place::Register(new.source(0)), slot)),
            (Some(slot), _) if new.is_plain_load() => Some((slot, register)),
            (_, Some(index)) => Some((Place::Constant(index), register)),
            _ => return Err("this is no move".into()),
        };
        if let Some(copy) = copy {
            state.redefine(copy.result(), &state.places(copy.source(0)));
        }
        if let Some((from, to)) = ends.filter(|(from, to)| from != to) {
            let is_whole = |value: &Reg| match copy {
                _ if constant.is_some() => true,
                Some(copy) if copy.result() == *value => new.width >= copy.width.min(self.before.width(copy.source(0))),
                _ if self.before.class(*value) == Class::Vector => new.width >= self.before.width(*value),
                _ => new.width >= Width::B8,
            };
            let values: Vec<Reg> = state.values(from).into_iter().filter(is_whole).collect();
            state.overwrite(to, &values);
        }
        Ok(())
    }
}
