//! Lets the analyses read a plan.

use super::{Kind, Plan, VPValue};
use crate::analysis::{Bounds, Graph, Values};
use crate::ir::{Flags, Op, Type};

impl Graph for Plan {
    type Value = VPValue;
    /// A recipe loses its flags if it comes to run ahead of an exit.
    const KEEPS_FLAGS: bool = false;

    fn ty(&self, value: VPValue) -> Type {
        self[value].ty
    }

    fn constant(&self, value: VPValue) -> Option<u128> {
        self.as_constant(value).map(u128::from)
    }

    fn operation(&self, value: VPValue) -> Option<(Op, &[VPValue])> {
        Plan::operation(self, value)
    }

    fn flags(&self, value: VPValue) -> Flags {
        self.definer(value).map_or(Flags::NONE, |id| self[id].flags)
    }

    fn alternatives(&self, value: VPValue) -> Option<Values<VPValue>> {
        let recipe = &self[self.definer(value)?];
        let (Kind::Blend, [first, arms @ ..]) = (recipe.kind, recipe.operands()) else { return None };
        Some([first].into_iter().chain(arms.iter().step_by(2)).copied().collect())
    }

    fn given_bounds(&self, value: VPValue) -> Option<Bounds> {
        self.live_in_bounds.get(&value).copied()
    }
}
