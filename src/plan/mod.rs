//! How a loop is to be vectorized, at any VF and UF.
//!
//! ```text
//! entry ─▶ segment ─▶ ( loop region ) ─▶ middle ─▶ exit
//!           ▲   │                         │  │
//!           └───┼──── next segment ───────┘  ▼
//!               └──── a check fails ───▶ scalar.ph ─▶ the input loop
//! ```
//!
//! Most loops run as one segment. A plan cuts its loop into several where something holds only for
//! a while: an index has not wrapped yet, or a load that reads ahead is still within its page.

mod block;
mod dot;
mod graph;
mod pack;
mod print;
mod recipe;
mod snapshot;
mod table;
#[cfg(test)]
mod tests;
mod value;
mod verify;

use rustc_hash::FxHashMap;

use smallvec::SmallVec;

pub(crate) use block::{BlockId, Contents, PlanBlock, RegionKind};
pub(crate) use dot::escape;
pub(crate) use print::Printer;
pub(crate) use recipe::{
    Accumulator, Addressing, Advance, BitOrder, Carried, Emit, Extremum, Group, Kind, Recipe, RecipeId, Skip, Unmasked,
};
pub use snapshot::{PlanRecipe, PlanValue};
pub(crate) use table::Table;
pub(crate) use value::{Origin, Shape, VPValue};
pub(crate) use verify::Order;

use crate::analysis;
use crate::ir::{Op, Type, few};
use value::ValueData;

/// Which iterations the vector code runs. They are numbered from zero, as `i64`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    /// The first iteration of the segment.
    pub origin: VPValue,
    /// The iteration after the segment's last.
    pub end: VPValue,
    /// The iteration after the last segment's last.
    pub count: VPValue,
    /// The number of iterations after which the loop leaves by its latch, if the plan may leave so too.
    pub trip_count: Option<VPValue>,
}

pub(crate) struct Plan {
    values: Table<VPValue, ValueData>,
    recipes: Table<RecipeId, Recipe>,
    blocks: Table<BlockId, PlanBlock>,
    /// The picks of all shuffles.
    picks: Vec<u64>,
    /// What is known of the integers that were computed before the loop.
    pub live_in_bounds: FxHashMap<VPValue, analysis::Bounds>,
    /// Whether any value may be a [pack].
    pub has_packs: bool,
    /// Whether it is for straight-line code. Its loop region then has one block, which runs once after the entry.
    pub is_straight: bool,
    /// Runs once.
    pub entry: BlockId,
    /// Finds the segment's end, and makes the run-time checks.
    pub segment: BlockId,
    /// The loop region.
    pub body: BlockId,
    /// Turns what the loop carried into scalars.
    pub middle: BlockId,
    pub exit: BlockId,
    pub scalar_preheader: BlockId,
    pub bounds: Bounds,
    /// Whether the lanes lie in descending order, which spares descending accesses their reversal.
    pub mirrored: bool,
    /// A condition that is fixed for each segment. The loop is unswitched on it: each outcome gets a copy of the stages.
    pub unswitched: Option<VPValue>,
}

impl Plan {
    /// A plan with an empty loop region, and room for about `size` recipes.
    pub fn new(size: usize) -> Plan {
        let mut blocks = Table::with_capacity(8);
        let [entry, segment, middle, exit, scalar_preheader] =
            ["entry", "segment", "middle", "exit", "scalar.ph"].map(|name| blocks.push(PlanBlock::basic(name)));
        let body = blocks.push(PlanBlock::region("vector.loop", RegionKind::Loop));
        let unset = VPValue::default();
        let mut plan = Plan {
            values: Table::with_capacity(size + 32),
            recipes: Table::with_capacity(size + 16),
            bounds: Bounds { origin: unset, end: unset, count: unset, trip_count: None },
            blocks,
            picks: Vec::new(),
            has_packs: false,
            is_straight: false,
            entry,
            segment,
            body,
            middle,
            exit,
            scalar_preheader,
            mirrored: false,
            unswitched: None,
            live_in_bounds: FxHashMap::default(),
        };
        plan.connect(entry, &[segment]);
        plan.connect(segment, &[body]);
        plan.connect(body, &[middle]);
        let origin = plan.define(segment, Recipe::new(Kind::Emit(Emit::Origin), &[]), Type::I64, Shape::Segment);
        plan.bounds = Bounds { origin, end: origin, count: origin, trip_count: None };
        plan
    }

    /// Whether the loop may run as several segments.
    pub fn restarts(&self) -> bool {
        self.bounds.end != self.bounds.count
    }

    /// Adds a recipe at the end of a block, or a phi after the block's phis.
    pub fn append(&mut self, block: BlockId, mut recipe: Recipe) -> RecipeId {
        recipe.block = block;
        let is_phi = recipe.kind.is_phi();
        let id = self.recipes.next();
        for input in recipe.inputs() {
            self.values[input].users.push(id);
        }
        self.recipes.push(recipe);
        if is_phi {
            let position = self.first_non_phi(block);
            self.recipes_mut(block).insert(position, id);
        } else {
            self.recipes_mut(block).push(id);
        }
        id
    }

    /// Adds a recipe that defines one value.
    pub fn define(&mut self, block: BlockId, recipe: Recipe, ty: Type, shape: Shape) -> VPValue {
        let id = self.append(block, recipe);
        self.add_result(id, ty, shape)
    }

    pub fn add_result(&mut self, id: RecipeId, ty: Type, shape: Shape) -> VPValue {
        let value = self.add_value(Origin::Recipe(id), ty, shape);
        self.recipes[id].results.push(value);
        value
    }

    /// Gives a recipe other operands and another mask.
    pub fn set_inputs(&mut self, id: RecipeId, operands: &[VPValue], mask: Option<VPValue>) {
        self.drop_uses(id);
        self.recipes[id].operands = few(operands);
        self.recipes[id].mask = mask;
        for input in self.recipes[id].inputs() {
            self.values[input].users.push(id);
        }
    }

    /// Makes the recipes that `chosen` accepts use `new` wherever they used `old`.
    pub fn replace_uses_if(&mut self, old: VPValue, new: VPValue, chosen: impl Fn(RecipeId, &Recipe) -> bool) {
        for user in std::mem::take(&mut self.values[old].users) {
            let now = if chosen(user, &self.recipes[user]) { new } else { old };
            self.recipes[user].replace_first_input(old, now);
            self.values[now].users.push(user);
        }
    }

    pub fn replace_uses(&mut self, old: VPValue, new: VPValue) {
        self.replace_uses_if(old, new, |_, _| true);
        self.values[new].name = self.values[new].name.or(self.values[old].name);
    }

    /// Removes a recipe whose values nothing uses. This takes time in proportion to its block.
    pub fn erase(&mut self, id: RecipeId) {
        self.recipes_mut(self[id].block).retain(|other| *other != id);
        self.drop_uses(id);
        self.forget(id);
    }

    pub fn erase_all(&mut self, ids: &[RecipeId]) {
        for &id in ids {
            self.erase(id);
        }
    }

    /// Removes the recipes that neither the bounds nor anything that `must_stay` depend on.
    pub fn remove_dead(&mut self, must_stay: impl Fn(&Recipe) -> bool) {
        let mut pending: SmallVec<[RecipeId; 64]> = SmallVec::new();
        for (id, recipe) in self.recipes.iter_mut() {
            recipe.is_reached = false;
            if must_stay(recipe) {
                pending.push(id);
            }
        }
        let Bounds { origin, end, count, trip_count } = self.bounds;
        for bound in [origin, end, count, trip_count.unwrap_or(count)] {
            self.push_definer(bound, &mut pending);
        }
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut self.recipes[id].is_reached, true) {
                for input in self[id].inputs() {
                    self.push_definer(input, &mut pending);
                }
            }
        }
        let mut dead = pending;
        for (id, _) in self.recipes.iter_mut().filter(|(_, recipe)| !recipe.is_reached) {
            dead.push(id);
        }
        if dead.is_empty() {
            return;
        }
        // Each list of users is gone through once, however many of them die.
        let mut is_pruned = self.value_map();
        for &id in &dead {
            for input in self.recipes[id].inputs().filter(|&input| is_pruned.insert(input, ()).is_none()) {
                self.values[input].users.retain(|user| self.recipes[*user].is_reached);
            }
        }
        for (_, block) in self.blocks.iter_mut() {
            if let Contents::Recipes(recipes) = &mut block.contents {
                recipes.retain(|id| self.recipes[*id].is_reached);
            }
        }
        for id in dead {
            self.forget(id);
        }
        self.unswitched = self.unswitched.filter(|&condition| self.has_value(condition));
    }

    #[inline]
    fn push_definer(&self, value: VPValue, list: &mut SmallVec<[RecipeId; 64]>) {
        if let Some(id) = self.definer(value) {
            list.push(id);
        }
    }

    /// Whether a run of recipes goes lane by lane in a region of its own.
    pub fn starts_region(&self, run: &[RecipeId]) -> bool {
        let first = &self[run[0]];
        run.len() > 1 || matches!(first.kind, Kind::Replicate { .. }) && first.mask().is_some()
    }

    /// Whether any of the loop's work is done for several lanes at once.
    pub fn has_lanes(&self) -> bool {
        self.has_packs
            || self.loop_recipes().any(|id| match self[id].kind {
                Kind::Replicate { .. } | Kind::Clone(_) | Kind::Emit(_) | Kind::BranchOnMask | Kind::Previous => false,
                Kind::Load(_, Addressing::Uniform) => false,
                kind => !kind.is_phi() && !self[id].joins,
            })
    }

    /// The type of what a recipe gives, or of what a widened store stores, in one iteration.
    pub fn data_type(&self, recipe: &Recipe) -> Type {
        self.ty(recipe.results().first().copied().unwrap_or_else(|| recipe.operands()[0]))
    }

    pub fn has_recipe(&self, id: RecipeId) -> bool {
        self.recipes.contains_key(id)
    }

    pub fn recipe_map<T>(&self) -> Table<RecipeId, T> {
        self.recipes.beside()
    }

    pub fn value_map<T>(&self) -> Table<VPValue, T> {
        self.values.beside()
    }

    /// The recipe that defines a value, unless it comes from outside.
    pub fn definer(&self, value: VPValue) -> Option<RecipeId> {
        match self[value].origin {
            Origin::Recipe(id) => Some(id),
            _ => None,
        }
    }

    /// The operation that gives a value lane by lane, with its operands.
    pub fn operation(&self, value: VPValue) -> Option<(Op, &[VPValue])> {
        let recipe = &self[self.definer(value)?];
        Some((recipe.kind.op()?, &recipe.operands))
    }

    /// The operands of a value, if `op` gives it.
    pub fn made_by<const N: usize>(&self, value: VPValue, op: Op) -> Option<[VPValue; N]> {
        self.operation(value).filter(|(own, _)| *own == op)?.1.try_into().ok()
    }

    fn drop_uses(&mut self, id: RecipeId) {
        for input in self.recipes[id].inputs() {
            let users = &mut self.values[input].users;
            if let Some(at) = users.iter().rposition(|&user| user == id) {
                users.remove(at);
            }
        }
    }

    fn forget(&mut self, id: RecipeId) {
        let Some(recipe) = self.recipes.remove(id) else { return };
        for &value in recipe.results() {
            let users = self.values.remove(value).map_or(0, |data| data.users.len());
            assert_eq!(users, 0, "a removed value is still in use");
        }
    }
}
