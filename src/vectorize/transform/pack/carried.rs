//! Packs of carried values. A recurrence that is serial over iterations may be parallel over its members.

use smallvec::SmallVec;

use super::accesses::is_number;
use super::search::spread;
use super::{Members, Packer, Source};
use crate::analysis::split_offset;
use crate::ir::{Flags, Op};
use crate::plan::{Accumulator, Carried, Kind, Origin, Recipe, RecipeId, Shape, VPValue};

impl Packer<'_, '_> {
    /// Packs the carried values that are computed alike, and that no store has led to.
    pub(super) fn seed_phis(&mut self) {
        let plan = &self.draft.plan;
        let describe = |&id: &RecipeId| {
            let phi = plan[id].result();
            let &[start, next] = plan[id].operands() else { return None };
            let (step, reduces) = match plan[id].kind {
                Kind::Phi(Carried::Reduction(op, Accumulator::Lanes)) if is_number(plan.ty(phi)) => {
                    let step = &plan[plan.definer(next)?];
                    (step.operands()[1], Some((op as u8, step.mask().is_some())))
                }
                _ => self.is_free_phi(phi).then_some((next, None))?,
            };
            // A phi that only keeps a last value must not choose the packs of those that it follows.
            let is_last_value = plan[start].origin == Origin::Poison;
            let kind = (reduces, is_last_value, plan.ty(phi).bits(), plan.ty(phi).is_float(), self.outline(step));
            (plan.members(step) == 1 && plan.varies(step)).then(|| (kind, self.order(step), self.place(start), phi))
        };
        let mut phis: Vec<_> = plan.phis(plan.header()).iter().filter_map(describe).collect();
        phis.sort_by(|a, b| (a.0, &a.1, a.2).cmp(&(b.0, &b.1, b.2)));
        for alike in phis.chunk_by(|a, b| a.0 == b.0) {
            let reduces = alike[0].0.0.is_some();
            for part in alike.chunks(self.filling(self.draft.ty(alike[0].3))) {
                let members: Members =
                    part.iter().filter(|it| reduces || self.is_free_phi(it.3)).map(|it| Some(it.3)).collect();
                match members.len() {
                    0 | 1 => {}
                    _ if reduces => _ = self.reduce(&members),
                    _ => _ = self.attempt(0.0, |this| Some(this.pack_all(&members))),
                }
            }
        }
    }

    /// Where a start was loaded from, as state in an array is.
    fn place(&self, start: VPValue) -> Option<i64> {
        let function = self.draft.context.function;
        let Origin::LiveIn(input) = self.draft.plan[start].origin else { return None };
        matches!(function[input].op, Op::Load(_)).then(|| split_offset(function, function.args(input)[0]).1)
    }

    /// Whether a value is a carried number that nothing has explained, and that is in no pack yet.
    pub(super) fn is_free_phi(&self, value: VPValue) -> bool {
        let plan = &self.draft.plan;
        let is_unknown = plan.definer(value).is_some_and(|id| plan[id].kind == Kind::Phi(Carried::Unknown));
        is_unknown && is_number(plan.ty(value)) && !self.homes.contains_key(&value)
    }

    /// Gives some phis one phi, each in the first lane that wants it.
    pub(super) fn carry(&mut self, phis: &[(usize, VPValue)], size: usize) -> Option<SmallVec<[Source; 8]>> {
        let is_first = |at: &usize| phis[..*at].iter().all(|earlier| earlier.1 != phis[*at].1);
        let distinct: SmallVec<[(usize, VPValue); 8]> = (0..phis.len()).filter(is_first).map(|at| phis[at]).collect();
        if distinct.len() < 2 {
            return None;
        }
        let members = spread(&distinct, size);
        let starts = self.pack(&self.operands(&members, 0));
        let pack = self.draft.phi(Carried::Unknown, &[starts]);
        self.open_phis.push((pack, self.operands(&members, 1)));
        self.homes.extend(distinct.iter().map(|&(lane, phi)| (phi, (pack, lane as u32))));
        Some(phis.iter().map(|(_, phi)| self.homes[phi]).collect())
    }

    /// Gives some reductions one phi, in which each keeps its own lanes.
    fn reduce(&mut self, phis: &Members) -> Option<()> {
        let steps = self.operands(phis, 1);
        let plan = &self.draft.plan;
        let recipes = || steps.iter().flatten().map(|&step| &plan[self.draft.recipe_id(step)]);
        let masks: Members = recipes().map(Recipe::mask).collect();
        let flags = recipes().map(|recipe| recipe.flags).reduce(|a, b| a & b).unwrap_or(Flags::NONE);
        let kind @ Kind::Accumulate(op, accumulator) = recipes().next()?.kind else { return None };
        let (addend, mask) = self.attempt((phis.len() - 1) as f32, |this| {
            Some((this.pack_all(&this.operands(&steps, 1)), masks[0].map(|_| this.pack_all(&masks))))
        })?;
        let starts = self.pack(&self.operands(phis, 0));
        let pack = self.draft.phi(Carried::Reduction(op, accumulator), &[starts]);
        let id = self.draft.recipe_id(pack);
        self.draft.plan[id].flags = flags;
        let step = Recipe::new(kind, &[pack, addend]).flagged(flags).masked(mask);
        let next = self.draft.plan.define(self.draft.block, step, self.draft.plan.ty(pack), Shape::Varying);
        self.draft.close_phi(pack, &[next]);
        self.homes.extend(phis.iter().flatten().zip(0..).map(|(&phi, member)| (phi, (pack, member))));
        Some(())
    }

    /// One operand of each member.
    fn operands(&self, members: &Members, index: usize) -> Members {
        members.iter().map(|member| Some(self.draft.plan[self.draft.recipe_id((*member)?)].operands()[index])).collect()
    }
}
