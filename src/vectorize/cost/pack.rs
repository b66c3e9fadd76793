//! The prices of making packs, and of taking them apart.

use super::Prices;
use crate::ir::{Op, POISON_LANE, Span};
use crate::plan::{Recipe, VPValue};
use crate::target::{Cost, Operand, Permutation};

impl Prices<'_> {
    /// A shuffle for so many iterations at once.
    pub(super) fn shuffle(&self, recipe: &Recipe, picks: Span, iterations: u32) -> Cost {
        let plan = self.plan;
        let operands = recipe.operands();
        let ty = plan.ty(recipe.result());
        let (room, mut picks) = plan.widened_picks(operands, picks, iterations);
        let moved = |picks: &[u64]| self.machine.shuffle_cost(ty.element().widened(room), picks);
        if iterations > 1 {
            return moved(&picks);
        }
        if !ty.is_vector() {
            return self.transfer(Op::ExtractLane, plan.ty(operands[0]));
        }
        if let (&[scalar], 1) = (operands, room) {
            let is_loaded = plan.definer(scalar).is_some_and(|id| plan[id].kind.loads());
            return if is_loaded {
                Cost::FREE
            } else {
                self.machine.cost(Op::Splat, ty, ty.element(), Operand::Varying)
            };
        }
        let mut inserted = 0.0;
        for pick in picks.iter_mut().filter(|pick| **pick != POISON_LANE) {
            if plan.members(operands[(*pick / u64::from(room)) as usize]) == 1 {
                *pick = POISON_LANE;
                inserted += 1.0;
            }
        }
        let packs = if room > 1 { moved(&picks) } else { Cost::FREE };
        if inserted == 0.0 { packs } else { packs + self.transfer(Op::InsertLane, ty) * inserted }
    }

    /// Moving one iteration's share of a value out of its vector, or into it.
    pub(super) fn iteration_transfer(&self, op: Op, value: VPValue) -> Cost {
        let ty = self.plan.ty(value);
        let wide = self.wide(value);
        match ty.bytes() {
            _ if self.vf == 1 => Cost::FREE,
            _ if !ty.is_vector() || ty.is_bool() => self.transfer(op, wide),
            bytes if (8 * bytes).is_multiple_of(self.machine.vector_bits()) => Cost::FREE,
            // The first in each register is in its place.
            bytes if bytes.is_power_of_two() => {
                let sharing = self.vf.min(self.machine.vector_bits() / (8 * bytes));
                self.permute(Permutation::Swap, ty) * (1.0 - 1.0 / sharing as f32)
            }
            bytes => {
                self.permute(Permutation::Splice, ty.widened(ty.lanes().next_power_of_two())) * (1 + bytes / 32) as f32
            }
        }
    }
}
