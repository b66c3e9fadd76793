//! A plan as plain data, which outlives the plan and which the public may read.

use super::{Printer, RecipeId, Table, VPValue};
use crate::ir::Type;

/// One step of a plan. The words are those of the plan's text, and may change.
#[derive(Clone, Debug)]
pub struct PlanRecipe {
    block: String,
    kind: &'static str,
    operation: String,
    results: Vec<PlanValue>,
    operands: Vec<PlanValue>,
    mask: Option<PlanValue>,
    cycles: Option<f32>,
}

impl PlanRecipe {
    /// The name of the block that holds it.
    pub fn block(&self) -> &str {
        &self.block
    }

    /// How it generates code, such as `WIDEN`, `REPLICATE` or `BLEND`.
    pub fn kind(&self) -> &str {
        self.kind
    }

    /// What it computes, such as `load` or `icmp slt`. It is empty if the kind says all.
    pub fn operation(&self) -> &str {
        &self.operation
    }

    /// The values that it defines.
    pub fn results(&self) -> &[PlanValue] {
        &self.results
    }

    /// The values that it uses, apart from its mask.
    pub fn operands(&self) -> &[PlanValue] {
        &self.operands
    }

    /// The value that says in which lanes it takes effect.
    pub fn mask(&self) -> Option<&PlanValue> {
        self.mask.as_ref()
    }

    /// Its estimated cycles for one vector at the loop's VF, if it is in the loop.
    pub fn cycles(&self) -> Option<f64> {
        self.cycles.map(f64::from)
    }
}

/// A value of a plan.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct PlanValue {
    name: String,
    ty: Type,
    varies: bool,
    definer: Option<usize>,
}

impl PlanValue {
    /// `ir<…>` for a constant or a value that the input names, and `vp<…>` for one that the plan made.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The type of one lane.
    pub fn ty(&self) -> Type {
        self.ty.element()
    }

    /// The number of like scalars of one iteration that it stands for. With more than 1 it is a *pack*, which takes so
    /// many lanes for each iteration.
    pub fn members(&self) -> u32 {
        self.ty.lanes()
    }

    /// Whether it differs from lane to lane.
    pub fn varies(&self) -> bool {
        self.varies
    }

    /// The position of the recipe that defines it, unless it comes from outside the plan.
    pub fn definer(&self) -> Option<usize> {
        self.definer
    }
}

impl Printer<'_> {
    /// The recipes in the order of the text.
    pub fn snapshot(&self, cycles: &dyn Fn(RecipeId) -> Option<f32>) -> Vec<PlanRecipe> {
        let plan = self.plan;
        let blocks = plan.shown_blocks().into_iter().flat_map(|block| plan.basic_blocks(block));
        let order = Vec::from_iter(blocks.flat_map(|(block, _)| plan.recipes_of(block)).copied());
        let mut positions: Table<RecipeId, usize> = Table::default();
        positions.extend(order.iter().copied().zip(0..));
        let value = |&value: &VPValue| PlanValue {
            name: self.value(value),
            ty: plan.ty(value),
            varies: plan.varies(value),
            definer: plan.definer(value).map(|id| positions[id]),
        };
        let recipe = |&id: &RecipeId| {
            let recipe = &plan[id];
            let (kind, operation) = self.words(plan[id].kind);
            let [results, operands] = [recipe.results(), recipe.operands()].map(|it| it.iter().map(value).collect());
            let block = self.blocks[recipe.block].1.clone();
            let mask = recipe.mask().as_ref().map(value);
            PlanRecipe { block, kind, operation, results, operands, mask, cycles: cycles(id) }
        };
        order.iter().map(recipe).collect()
    }
}
