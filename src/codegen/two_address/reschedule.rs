//! Reorders an instruction and the last use of its tied source, so that the source dies at the tie.

use super::Pass;
use crate::codegen::mir::{Inst, InstId, Isa, Reg, slot};

/// How many instructions one may move past. It bounds the time of the pass, and the pressure that it adds.
const WINDOW: usize = 16;

impl<I: Isa> Pass<'_, I> {
    /// Puts the instruction back ahead, just below the last use of its tied source.
    pub(super) fn move_down(&mut self, id: InstId, place: usize) -> bool {
        let inst = &self.function[id];
        let may_move = !self.moved[id.index()];
        let moved = may_move && !I::is_slow(inst.op) && self.sink_below_last_use(id, inst.regs[place]);
        self.moved[id.index()] |= moved;
        self.counters.moved_down += u32::from(moved);
        moved
    }

    pub(super) fn sink_below_last_use(&mut self, id: InstId, source: Reg) -> bool {
        let Some(position) = self.last_use(source) else { return false };
        let inst = &self.function[id];
        let spoils_flags = || self.flags_live_before(self.ahead.len()) || self.flags_live_before(position);
        if !self.ahead[position..].iter().all(|&other| can_pass(inst, &self.function[other]))
            || inst.writes_flags() && spoils_flags()
        {
            return false;
        }
        for index in position..self.ahead.len() {
            self.exchange_kills(id, self.ahead[index]);
        }
        self.ahead.insert(position, id);
        true
    }

    /// Finishes the last use of the tied source before the instruction itself.
    pub(super) fn move_last_use_up(&mut self, id: InstId, place: usize) -> bool {
        let Some(position) = self.last_use(self.function[id].regs[place]) else { return false };
        let last_id = self.ahead[position];
        let inst = &self.function[id];
        let last = &self.function[last_id];
        let mut passed = self.ahead[position + 1..].iter().map(|&other| &self.function[other]).chain(Some(inst));
        let spoils_flags = || {
            let live_before = inst.reads_flags() || !inst.writes_flags() && self.flags_live_before(self.ahead.len());
            live_before || self.flags_live_before(position)
        };
        // Hoisted next to a slow definition of one of its inputs, it would only wait there.
        let mut recent = self.done.iter().rev().take(2).map(|&other| &self.function[other]);
        if last.tied_slot(self.function.target).is_some()
            || last.spoiled_slot().is_some()
            || !passed.all(|other| can_pass(last, other))
            || last.writes_flags() && spoils_flags()
            || recent.any(|other| I::is_slow(other.op) && last.reads(other.result()))
        {
            return false;
        }
        self.ahead.remove(position);
        for index in position..self.ahead.len() {
            self.exchange_kills(self.ahead[index], last_id);
        }
        self.exchange_kills(id, last_id);
        self.done.push(last_id);
        self.counters.moved_up += 1;
        true
    }

    /// Where the last use of a register lies ahead, unless that use wants to take the register over itself.
    fn last_use(&self, reg: Reg) -> Option<usize> {
        let start = self.ahead.len().saturating_sub(WINDOW);
        let position = start + self.ahead[start..].iter().rposition(|&other| self.function[other].kills(reg))?;
        let last = &self.function[self.ahead[position]];
        let tied = last.tied_slot(self.function.target).is_some_and(|place| last.regs[place] == reg);
        (!tied && last.op != I::COPY).then_some(position)
    }

    /// Keeps the kill flags exact as `earlier` moves below `later`.
    fn exchange_kills(&mut self, earlier: InstId, later: InstId) {
        let before = self.function[later];
        for (_, reg) in before.inputs().filter(|&(place, _)| before.kills >> place & 1 != 0) {
            if self.function[earlier].reads(reg) {
                self.function[earlier].set_kills(reg, true);
                self.function[later].set_kills(reg, false);
            }
        }
    }
}

/// Whether `moving` may change places with `other`, as far as registers, memory and the flags that it reads go.
fn can_pass<I: Isa>(moving: &Inst<I>, other: &Inst<I>) -> bool {
    let overwrites = |a: &Inst<I>, b: &Inst<I>| {
        a.regs[..slot::PREDICATE].iter().any(|&reg| reg.is_some() && (b.reads(reg) || b.writes(reg)))
    };
    !(moving.has_effect()
        || moving.regs.iter().any(|reg| reg.is_physical())
        || other.is_call()
        || moving.loads() && other.has_effect()
        || moving.reads_flags() && other.writes_flags()
        || overwrites(moving, other)
        || overwrites(other, moving))
}
