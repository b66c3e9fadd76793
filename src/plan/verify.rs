//! Checks that a plan holds together.

use super::{Kind, Origin, Plan, RecipeId, Table};

/// Whether the recipes of a plan are in the order in which they run.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Order {
    /// A transform may write a recipe behind its users.
    Loose,
    /// Each value is defined before it is used.
    Scheduled,
}

impl Plan {
    /// Checks the order, that phis come first, and that recipes, blocks and values agree about each other.
    pub fn verify(&self, order: Order) -> Result<(), String> {
        let mut seen = self.recipe_map();
        for (block, _) in self.top_blocks().into_iter().flat_map(|top| self.basic_blocks(top)) {
            let first_non_phi = self.recipes_of(block).iter().take_while(|&&id| self[id].kind.is_phi()).count();
            for (position, &id) in self.recipes_of(block).iter().enumerate() {
                let fault = if self[id].block != block || seen.contains_key(id) {
                    Some("is in another block too")
                } else if self[id].kind.is_phi() && position >= first_non_phi {
                    Some("is a phi after other recipes")
                } else {
                    self.check_values(id, order, &seen)
                };
                if let Some(fault) = fault {
                    return Err(format!("{:?} in {} {fault}", self[id].kind, self[block].name));
                }
                seen.insert(id, ());
            }
        }
        if seen.values().count() != self.recipes.values().count() {
            return Err("a recipe lies in no block".into());
        }
        let uses: usize = self.recipes.values().map(|recipe| recipe.inputs().count()).sum();
        if uses != self.values.values().map(|value| value.users.len()).sum::<usize>() {
            return Err("a value lists a user that does not use it".into());
        }
        Ok(())
    }

    fn check_values(&self, id: RecipeId, order: Order, earlier: &Table<RecipeId, ()>) -> Option<&'static str> {
        let recipe = &self[id];
        if recipe.results.iter().any(|&value| self.values.get(value).is_none_or(|it| it.origin != Origin::Recipe(id))) {
            return Some("does not own its value");
        }
        for (index, input) in recipe.inputs().enumerate() {
            if self.values.get(input).is_none_or(|value| !value.users.contains(&id)) {
                return Some("is not among the users of its operand");
            }
            let comes_around = index > 0 && (matches!(recipe.kind, Kind::Phi(_)) || recipe.kind == Kind::Previous);
            let is_late = self.definer(input).is_some_and(|definer| !earlier.contains_key(definer));
            if order == Order::Scheduled && is_late && !comes_around {
                return Some("uses a value before it is defined");
            }
        }
        None
    }
}
