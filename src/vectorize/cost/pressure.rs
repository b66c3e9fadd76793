//! How many vector registers a plan needs.

use super::Prices;
use crate::plan::{Carried, Kind, Recipe, Table, VPValue};

impl Prices<'_> {
    /// The registers that one part needs at its busiest, invariants included, and those that it holds all the time.
    pub(super) fn pressure(&self) -> (u32, u32) {
        let plan = self.plan;
        let registers = |value: VPValue| match plan.ty(value) {
            ty if ty.is_bool() => u32::from(!self.machine.has_mask_registers()),
            ty if self.is_scalar(value) => {
                u32::from(ty.is_vector()) * (8 * ty.bytes()).div_ceil(self.machine.vector_bits())
            }
            ty if self.vf == 1 && plan.has_packs && !ty.is_vector() => 0,
            ty => (ty.bits() * ty.lanes() * self.vf).div_ceil(self.machine.vector_bits()),
        };
        let mut seen: Table<VPValue, usize> = plan.value_map();
        let mut live = 0u32;
        let mut peak = 0;
        let mut invariants = 0;
        let mut held = 0;
        for recipe in plan.loop_recipes().map(|id| &plan[id]) {
            if let Kind::Phi(carried) = recipe.kind {
                held += match carried {
                    Carried::Reduction(_, sums) => {
                        let sums = sums.sums(plan.ty(recipe.result()), self.vf * plan.members_taken(recipe));
                        sums.bytes().div_ceil(self.machine.vector_bits() / 8)
                    }
                    Carried::Stamp(_) => registers(recipe.operands()[1]),
                    Carried::Nested | Carried::Selected | Carried::Polynomial => registers(recipe.result()),
                    _ => 0,
                };
                continue;
            }
            for input in recipe.inputs() {
                let uses = seen.get(input).map_or(1, |uses| uses + 1);
                seen.insert(input, uses);
                if !plan.varies(input) {
                    invariants += u32::from(uses == 1 && !plan.ty(input).is_ptr() && !self.is_scalar_recipe(recipe));
                } else if uses == plan[input].users.len()
                    && plan.definer(input).is_some_and(|id| !plan[id].kind.is_phi())
                {
                    live = live.saturating_sub(registers(input));
                }
            }
            let is_temporary =
                |&&value: &&VPValue| plan.varies(value) && !plan[value].users.iter().any(|&it| plan[it].kind.is_phi());
            live += recipe.results().iter().filter(is_temporary).map(|&value| registers(value)).sum::<u32>();
            peak = peak.max(live);
        }
        (peak + invariants, held)
    }

    fn is_scalar_recipe(&self, recipe: &Recipe) -> bool {
        matches!(recipe.kind, Kind::Clone(_) | Kind::Replicate { .. })
    }
}
