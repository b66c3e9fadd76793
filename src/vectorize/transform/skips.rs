//! Decides which runs of masked lanes get one test for all their lanes, and which pack their results as they go.
//!
//! Needs the runs. Leaves each recipe of a run with the same [`Skip`], which its price and its code both follow.

use crate::ir::Op;
use crate::plan::{Carried, Kind, Plan, Recipe, RecipeId, Skip};

pub(super) fn decide(plan: &mut Plan) {
    if !plan.loop_recipes().any(|id| plan.starts_region(&[id]) || plan[id].joins) {
        return;
    }
    let recipes: Vec<RecipeId> = plan.loop_recipes().collect();
    let runs: Vec<&[RecipeId]> = recipes.chunk_by(|_, &next| plan[next].joins).collect();
    for run in runs {
        if !plan.starts_region(run) {
            continue;
        }
        for &id in run {
            if let Kind::Replicate { op, .. } = plan[id].kind {
                plan[id].kind = Kind::Replicate { op, packs: packs(plan, id, run) };
            }
        }
        let skip = skip(plan, run);
        for &id in run {
            plan[id].skip = skip;
        }
    }
}

/// Whether only vector code uses a recipe's result.
fn packs(plan: &Plan, id: RecipeId, run: &[RecipeId]) -> bool {
    let wants_vector = |user: &RecipeId| {
        !run.contains(user)
            && !plan[*user].joins
            && !matches!(plan[*user].kind, Kind::Replicate { .. } | Kind::Previous | Kind::Phi(Carried::Serial))
    };
    let &[value] = plan[id].results() else { return false };
    plan.members(value) == 1 && !plan[value].users.is_empty() && plan[value].users.iter().all(wants_vector)
}

/// A run can be skipped if it is one branch that gives only vectors. That pays around a call, cold code or many stores.
fn skip(plan: &Plan, run: &[RecipeId]) -> Skip {
    let recipes = || run.iter().map(|&id| &plan[id]);
    let mask = plan[run[0]].mask();
    let is_used_after = |recipe: &&Recipe| {
        recipe.results().iter().flat_map(|&value| &plan[value].users).any(|user| !run.contains(user))
    };
    let gives_vectors =
        recipes().filter(is_used_after).all(|it| matches!(it.kind, Kind::Replicate { packs: true, .. }));
    if mask.is_none() || recipes().any(|recipe| recipe.mask() != mask) || !gives_vectors {
        return Skip::Never;
    }
    let own = |recipe: &Recipe| match recipe.kind.op() {
        Some(Op::Call(_) | Op::Math(_)) => recipe.skip.max(Skip::Always),
        _ => recipe.skip,
    };
    let least = if recipes().any(|recipe| is_used_after(&recipe)) { Skip::Never } else { Skip::Wide };
    recipes().map(own).fold(least, Skip::max)
}
