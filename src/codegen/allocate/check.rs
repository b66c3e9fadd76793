//! Proves an allocation right, by tracking which of the original registers each location holds.
//!
//! It needs the function from before and after allocation, and changes neither. It shares nothing with the
//! allocator, and knows only that instructions and blocks keep their handles. A location is a physical register,
//! a spill slot, or a constant, which can be rematerialized.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use crate::codegen::mir::{Anchor, Class, Flow, Function, Inst, InstId, Isa, Liveness, Reg, Width, members, slot};

/// How many blocks may pass between sweeps of a state for values that nothing needs.
const FORGET_EVERY: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Location {
    Register(Reg),
    Slot(u32),
    /// An index into [`Checker::constants`].
    Constant(usize),
}

/// The pairs of a location and a register whose current value it holds, sorted both ways.
#[derive(Clone, PartialEq, Default)]
struct State {
    by_location: BTreeSet<(Location, Reg)>,
    by_value: BTreeSet<(Reg, Location)>,
}

impl State {
    fn add(&mut self, location: Location, value: Reg) {
        self.by_location.insert((location, value));
        self.by_value.insert((value, location));
    }

    fn remove(&mut self, location: Location, value: Reg) {
        self.by_location.remove(&(location, value));
        self.by_value.remove(&(value, location));
    }

    fn holds(&self, location: Location, value: Reg) -> bool {
        self.by_location.contains(&(location, value))
    }

    fn values(&self, location: Location) -> Vec<Reg> {
        self.by_location.range((location, Reg(0))..(location, Reg(u32::MAX))).map(|&(_, value)| value).collect()
    }

    fn locations(&self, value: Reg) -> Vec<Location> {
        let from_first = self.by_value.range((value, Location::Register(Reg(0)))..);
        from_first.take_while(|(other, _)| *other == value).map(|&(_, location)| location).collect()
    }

    fn overwrite(&mut self, location: Location, values: &[Reg]) {
        for value in self.values(location) {
            self.remove(location, value);
        }
        for &value in values {
            self.add(location, value);
        }
    }

    fn redefine(&mut self, value: Reg, locations: &[Location]) {
        for location in self.locations(value) {
            self.remove(location, value);
        }
        for &location in locations {
            self.add(location, value);
        }
    }

    /// Keeps what also holds in another state, and returns whether anything went.
    fn intersect(&mut self, other: &State) -> bool {
        let lost: Vec<_> = self.by_location.difference(&other.by_location).copied().collect();
        for &(location, value) in &lost {
            self.remove(location, value);
        }
        !lost.is_empty()
    }
}

struct Checker<'a, I: Isa> {
    before: &'a Function<I>,
    after: &'a Function<I>,
    /// The instructions that make constants, without their results.
    constants: IndexSet<Inst<I>>,
    /// For each original register, the rank from which no block needs it.
    needed_until: Vec<usize>,
}

pub(crate) fn check<I: Isa>(before: &Function<I>, after: &Function<I>) -> Result<(), String> {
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

fn bare<I: Isa>(inst: &Inst<I>) -> Inst<I> {
    Inst { kills: 0, ..inst.defining(Reg::NONE) }
}

/// Forgetting too early could only make the check fail. It keeps the states small.
fn needed_until<I: Isa>(before: &Function<I>, ranks: &[u32]) -> Result<Vec<usize>, String> {
    let liveness = Liveness::new(before).map_err(|error| error.to_string())?;
    let mut until = vec![0; before.reg_count()];
    for (rank, block) in before.order.iter().enumerate().rev() {
        // Up to two new blocks follow a block, on its edges.
        let end = ranks[block.index()] as usize + 3;
        let mut need = |reg: Reg| until[reg.index()] = until[reg.index()].max(end);
        liveness.step_back_into(rank, |reg, _| need(reg));
        for &id in &before[*block].insts {
            for (_, reg) in before[id].inputs() {
                need(reg);
            }
        }
    }
    Ok(until)
}

impl<I: Isa> Checker<'_, I> {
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
        state.by_location.retain(|(_, value)| self.needed_until[value.index()] > rank);
        state.by_value.retain(|(value, _)| self.needed_until[value.index()] > rank);
    }

    fn step(&self, state: &mut State, id: InstId) -> Result<(), String> {
        let new = &self.after[id];
        let Some(old) = self.before.insts.get(id.index()) else { return self.transfer(state, new, None) };
        if old.op == I::COPY {
            return self.transfer(state, new, Some(old));
        }
        let is_dropped = old.is_constant() && !new.result().is_some();
        if !is_dropped {
            self.check_inputs(state, old, new)?;
        }
        for reg in members(new.physical_results(self.before.convention)) {
            state.overwrite(Location::Register(reg), &[]);
        }
        for location in
            members(if new.is_call() { self.before.convention.partly_kept } else { 0 }).map(Location::Register)
        {
            let mut kept = state.values(location);
            kept.retain(|&value| self.before.width(value) <= self.before.convention.kept_width);
            state.overwrite(location, &kept);
        }
        for reg in members(old.physical_results(self.before.convention)) {
            state.redefine(reg, &[Location::Register(reg)]);
        }
        for place in [slot::RESULT, slot::SECOND_RESULT].into_iter().filter(|&place| old.regs[place].is_virtual()) {
            let register = (!is_dropped).then_some(Location::Register(new.regs[place]));
            let constant = self.constants.get_index_of(&bare(old)).map(Location::Constant);
            state.redefine(old.regs[place], &register.into_iter().chain(constant).collect::<Vec<_>>());
        }
        Ok(())
    }

    /// The instruction is the old one, perhaps commuted or with a source folded, and finds each input where it looks.
    fn check_inputs(&self, state: &State, old: &Inst<I>, new: &Inst<I>) -> Result<(), String> {
        if let Some(reg) = members(old.implicit_inputs()).find(|&reg| !state.holds(Location::Register(reg), reg)) {
            return Err(format!("{} is overwritten before its use", I::name(reg)));
        }
        let is_folded = old.memory.is_none() && new.memory.is_some();
        let has_input = |place: usize, value: Reg| match new.regs[place] {
            _ if !value.is_some() => is_folded && place >= slot::BASE || !new.regs[place].is_some(),
            Reg::NONE => is_folded && state.locations(value).into_iter().any(|home| self.reads(new, home)),
            reg => state.holds(Location::Register(reg), value),
        };
        let matches = |old: Inst<I>| {
            let same_op = old.op == new.op || I::folds_into(old.op, new.op);
            same_op
                && (old.width, old.imm, old.zeroing) == (new.width, new.imm, new.zeroing)
                && (is_folded || old.memory == new.memory)
                && (slot::PREDICATE..slot::COUNT).all(|place| has_input(place, old.regs[place]))
        };
        let mut commuted =
            [(0, 1), (0, 2), (1, 2)].into_iter().filter_map(|(a, b)| I::commuted(old, a, b, self.after.target));
        if matches(*old) || commuted.any(matches) {
            Ok(())
        } else {
            Err(format!("the inputs are not those of `{old}`"))
        }
    }

    /// Whether an instruction's memory operand is a location.
    fn reads(&self, inst: &Inst<I>, location: Location) -> bool {
        match location {
            Location::Register(_) => false,
            Location::Slot(_) => self.slot_of(inst) == Some(location),
            Location::Constant(index) => {
                let address = |inst: &Inst<I>| inst.memory.map(|memory| (memory.anchor, memory.displacement));
                address(inst) == address(&self.constants[index])
                    && inst.memory_bytes() <= self.constants[index].memory_bytes()
            }
        }
    }

    fn slot_of(&self, inst: &Inst<I>) -> Option<Location> {
        let Anchor::Stack(index) = inst.memory?.anchor else { return None };
        let fits = inst.memory_bytes() <= self.after.stack[index as usize].bytes;
        (index as usize >= self.before.stack.len() && fits).then_some(Location::Slot(index))
    }

    /// An instruction that only moves a value: one that the allocator added, or what became of a `copy`.
    fn transfer(&self, state: &mut State, new: &Inst<I>, copy: Option<&Inst<I>>) -> Result<(), String> {
        let register = Location::Register(new.result());
        let constant = self.constants.get_index_of(&bare(new));
        let ends = match (self.slot_of(new), constant) {
            _ if new.op == I::COPY => Some((Location::Register(new.source(0)), register)),
            _ if new.is_tombstone() => None,
            (Some(slot), _) if new.is_store() => Some((Location::Register(new.source(0)), slot)),
            (Some(slot), _) if I::is_plain_load(new) => Some((slot, register)),
            (_, Some(index)) => Some((Location::Constant(index), register)),
            _ => return Err("this is no move".into()),
        };
        if let Some(copy) = copy {
            state.redefine(copy.result(), &state.locations(copy.source(0)));
        }
        if let Some((from, to)) = ends
            && from != to
        {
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
