//! Rewrites `a = op b, c` to `a = op a, c` wherever the instruction ties its result to a source.
//!
//! It needs code without phis. It leaves `a = copy b` before each such instruction, and first tries
//! to make `b` die there, since allocation then merges `a` with `b` and the copy costs nothing.
//! What is live across edges does not change, and kill flags are exact after every step.

mod reschedule;

use super::mir::{BlockId, Class, Function, Inst, InstId, Isa, Liveness, Reg, Width, set_bits, slot};
use super::{Counters, TwoAddress};
use crate::ir::Marks;

/// The registers that nearby copies and ties lead from and to: phis and physical registers.
#[derive(Clone, Copy)]
struct Affinity {
    origin: Reg,
    destination: Reg,
}

struct Pass<'a, I: Isa> {
    function: &'a mut Function<I>,
    counters: &'a mut Counters,
    mode: TwoAddress,
    affinities: Vec<Affinity>,
    /// The finished instructions of the block.
    done: Vec<InstId>,
    /// Those after the current one, the next being last.
    ahead: Vec<InstId>,
    /// For each instruction, whether it has moved down. Two could otherwise pass each other for ever.
    moved: Marks,
    exit_reads_flags: bool,
}

pub(crate) fn run<I: Isa>(function: &mut Function<I>, liveness: &Liveness, mode: TwoAddress, counters: &mut Counters) {
    let affinities = vec![Affinity { origin: Reg::NONE, destination: Reg::NONE }; function.reg_count()];
    let done = Vec::with_capacity(128);
    let ahead = Vec::with_capacity(128);
    let moved = Marks::from_elem(false, function.insts.len());
    let mut pass = Pass { function, counters, mode, affinities, done, ahead, moved, exit_reads_flags: false };
    pass.mark_kills(liveness);
    for rank in 0..pass.function.order.len() {
        pass.rewrite_block(pass.function.order[rank]);
    }
}

impl<I: Isa> Pass<'_, I> {
    /// Sets the kill flags and the destinations, and drops constants that no longer have a use.
    fn mark_kills(&mut self, liveness: &Liveness) {
        let Function { insts, blocks, order, target, .. } = &mut *self.function;
        let live = &mut Marks::from_elem(false, self.affinities.len())[..];
        for (rank, block) in order.iter().enumerate().rev() {
            liveness.step_back_into(rank, |reg, is_live| live[reg.index()] = is_live);
            let list = &mut blocks[block.index()].insts;
            let mut any_dead = false;
            for id in list.iter_mut().rev() {
                let inst = &mut insts[id.index()];
                let result = inst.result();
                if result.is_virtual() && !live[result.index()] && inst.is_constant() {
                    *id = InstId::NONE;
                    any_dead = true;
                    continue;
                }
                for reg in &inst.regs[..slot::PREDICATE] {
                    live[reg.index()] = false;
                }
                inst.kills = inst.dying_slots(live);
                let destination = match self.affinities[result.index()].destination {
                    Reg::NONE if inst.op == I::COPY => result,
                    known if inst.op == I::COPY || inst.tied_slot(*target).is_some() => known,
                    _ => Reg::NONE,
                };
                for place in set_bits(inst.kills.into()) {
                    live[inst.regs[place].index()] = true;
                    if destination.is_some() && (slot::SOURCE..slot::BASE).contains(&place) {
                        self.affinities[inst.regs[place].index()].destination = destination;
                    }
                }
                // What a copy defines, a phi above all, is where its chain of ties starts.
                if inst.op == I::COPY || inst.is_constant() && self.affinities[result.index()].origin.is_some() {
                    let from = inst.source(0);
                    self.affinities[result.index()].origin = if from.is_physical() { from } else { result };
                }
            }
            if any_dead {
                list.retain(|id| *id != InstId::NONE);
            }
        }
    }

    fn rewrite_block(&mut self, block: BlockId) {
        let is_tied = |inst: &Inst<I>| inst.tied_slot(self.function.target).is_some() || inst.spoiled_slot().is_some();
        let insts = &self.function[block].insts;
        let Some(first) = insts.iter().position(|&id| is_tied(&self.function[id])) else { return };
        self.done.extend_from_slice(&insts[..first]);
        self.ahead.extend(insts[first..].iter().rev());
        self.exit_reads_flags = self.function[block].exit.reads_flags();
        while let Some(id) = self.ahead.pop() {
            if let Some(place) = self.function[id].spoiled_slot() {
                self.insert_copy(id, place, slot::SECOND_RESULT);
            }
            match self.function[id].tied_slot(self.function.target) {
                Some(place) => self.tie(id, place),
                None => self.done.push(id),
            }
        }
        let insts = &mut self.function[block].insts;
        insts.clear();
        insts.extend_from_slice(&self.done);
        self.done.clear();
    }

    /// Puts the instruction among the finished ones, or back among those ahead.
    fn tie(&mut self, id: InstId, place: usize) {
        if self.rename_undefined(id, place) {
            self.counters.tied += 1;
            return self.done.push(id);
        }
        if self.mode != TwoAddress::Plain && self.function[id].spoiled_slot().is_none() && self.avoid_copy(id, place) {
            return;
        }
        self.counters.tied += 1;
        self.insert_copy(id, place, slot::RESULT);
        self.done.push(id);
    }

    /// Tries each way to make the copy free or needless. Returns whether the instruction has gone ahead again.
    fn avoid_copy(&mut self, id: InstId, place: usize) -> bool {
        if place == slot::SOURCE {
            self.commute(id);
        }
        let inst = &self.function[id];
        if inst.kills >> place & 1 != 0 {
            let [from, to] = [self.affinity(inst.regs[place]).origin, self.affinity(inst.result()).destination];
            return from.is_physical() && to.is_physical() && from != to && self.convert(id);
        }
        let reorders = self.mode == TwoAddress::Full;
        if reorders && self.move_down(id, place) || self.convert(id) {
            return true;
        }
        if !(reorders && self.move_last_use_up(id, place)) && place == slot::SOURCE {
            self.unfold_load(id);
        }
        false
    }

    /// Replaces the instruction with one that has no tie, if there is one, and puts it back ahead.
    fn convert(&mut self, id: InstId) -> bool {
        let old = self.function[id];
        let Some(new) = I::three_address_form(&old) else { return false };
        if old.writes_flags() && self.flags_live_before(self.ahead.len()) {
            return false;
        }
        let mut new = new.defining(old.result());
        for (_, reg) in old.inputs() {
            new.set_kills(reg, old.kills(reg));
        }
        self.function[id] = new;
        self.counters.converted += 1;
        // Below the last use of its source, the result can take over that register.
        if self.mode == TwoAddress::Full && !old.kills(old.source(0)) && self.sink_below_last_use(id, old.source(0)) {
            self.counters.sunk += 1;
        } else {
            self.ahead.push(id);
        }
        true
    }

    fn affinity(&self, reg: Reg) -> Affinity {
        self.affinities.get(reg.index()).copied().unwrap_or(Affinity { origin: Reg::NONE, destination: Reg::NONE })
    }

    /// An undefined source may as well be the result's register.
    fn rename_undefined(&mut self, id: InstId, place: usize) -> bool {
        let source = self.function[id].regs[place];
        let result = self.function[id].result();
        let recent = self
            .done
            .iter()
            .rev()
            .take(2)
            .find(|&&other| self.function[other].writes(source) || self.function[other].reads(source));
        let Some(&definition) = recent else { return false };
        if self.function[definition].op != I::UNDEFINED {
            return false;
        }
        let inst = &self.function[id];
        if !inst.kills(source) || inst.inputs().filter(|&(_, reg)| reg == source).count() > 1 {
            return false;
        }
        self.function[definition].regs[slot::RESULT] = result;
        self.function[id].regs[place] = result;
        self.counters.undefined += 1;
        true
    }

    /// Ties the source that dies here, or among several, the one that nearby copies favour.
    fn commute(&mut self, id: InstId) {
        let inst = &self.function[id];
        let destination = self.affinity(inst.result()).destination;
        let merit = |index: usize| match self.affinity(inst.source(index)).origin {
            _ if inst.kills >> (slot::SOURCE + index) & 1 == 0 => 0,
            Reg::NONE => 2,
            origin if origin == destination => 3,
            // It has a register of its own to return to.
            _ => 1,
        };
        let first = merit(0);
        let mut best = merit(0);
        let mut choice = None;
        for index in 1..3 {
            if merit(index) > best
                && let Some(commuted) = I::commuted(inst, 0, index, self.function.target)
            {
                best = merit(index);
                choice = Some(commuted);
            }
        }
        if let Some(commuted) = choice {
            self.function[id] = commuted;
            *(if first == 0 { &mut self.counters.commuted } else { &mut self.counters.commuted_aggressively }) += 1;
        }
    }

    /// Turns `a = op b, [m]` into `t = load [m]; a = op t, b`, which needs no copy.
    fn unfold_load(&mut self, id: InstId) {
        let mut inst = self.function[id];
        let Some(((mut load, class), place)) = I::unfolded_load(&inst).zip(I::memory_slot(inst.op)) else { return };
        let address_kills = inst.kills & (1 << slot::BASE | 1 << slot::INDEX);
        let loaded = Reg(self.function.reg_count() as u32);
        inst.memory = None;
        inst.regs[slot::BASE] = Reg::NONE;
        inst.regs[slot::INDEX] = Reg::NONE;
        inst.regs[place] = loaded;
        inst.kills = inst.kills & !address_kills | 1 << place;
        let Some(commuted) = I::commuted(&inst, 0, place - slot::SOURCE, self.function.target) else { return };
        load.regs[slot::RESULT] = self.function.new_reg(class, load.width);
        load.kills = address_kills;
        for (_, reg) in commuted.inputs() {
            load.set_kills(reg, false);
        }
        self.function[id] = commuted;
        self.done.push(self.function.create(load));
        self.counters.unfolded += 1;
    }

    /// Copies the input at `place` to the result at `result_place`, and has the instruction read that instead.
    fn insert_copy(&mut self, id: InstId, place: usize, result_place: usize) {
        let mut inst = self.function[id];
        let source = inst.regs[place];
        let result = inst.regs[result_place];
        let dies = inst.kills >> place & 1 != 0;
        let whole = self.function.width(source);
        inst.regs[place] = result;
        // A gather's destination, mask and indices must all differ.
        if dies && inst.spoiled_slot().is_none() && inst.reads(source) {
            self.function.widen(result, whole);
            for reg in &mut inst.regs {
                if *reg == source {
                    *reg = result;
                }
            }
        }
        let is_only_use = inst.inputs().filter(|&(_, reg)| reg == result).count() == 1;
        let width = match self.function.class(result) {
            Class::General if is_only_use => inst.width.max(Width::B4),
            _ => whole.min(self.function.width(result)),
        };
        let mut copy = Inst::copy(width, result, source);
        copy.kills = u16::from(dies && !inst.reads(source)) << slot::SOURCE;
        inst.kills |= 1 << place;
        if dies {
            self.affinities[result.index()].origin = self.affinity(source).origin;
        }
        self.function[id] = inst;
        self.done.push(self.function.create(copy));
        self.counters.copies_inserted += 1;
        self.counters.subregister_copies += u32::from(width < whole);
    }

    /// Whether something reads the flags as they are before the instructions `ahead[..count]`.
    fn flags_live_before(&self, count: usize) -> bool {
        let mut insts = self.ahead[..count].iter().rev().map(|&id| &self.function[id]);
        // A reader follows its writer closely, but nothing says so: beyond the limit, assume one.
        let touching = insts.by_ref().take(64).find(|it| it.reads_flags() || it.writes_flags());
        touching.map_or_else(|| self.exit_reads_flags || insts.next().is_some(), Inst::reads_flags)
    }
}
