//! Builds the replicate regions of the plan that is to run.

use smallvec::SmallVec;

use crate::plan::{BlockId, Carried, Contents, Kind, Plan, PlanBlock, Recipe, RecipeId, RegionKind, Shape, VPValue};

/// Puts each run of recipes that goes lane by lane in a region, and each masked one under a branch.
pub(crate) fn expand_regions(plan: &mut Plan) {
    let needs_region = |id: RecipeId| plan[id].joins || is_predicated(plan, id);
    if plan.loop_recipes().any(needs_region) {
        expand(plan, plan.body);
    }
}

fn is_predicated(plan: &Plan, id: RecipeId) -> bool {
    matches!(plan[id].kind, Kind::Replicate { .. }) && plan[id].mask().is_some()
}

fn expand(plan: &mut Plan, region: BlockId) {
    for child in plan.take_children(region) {
        plan.adopt(region, child);
        if matches!(plan[child].contents, Contents::Region(..)) {
            expand(plan, child);
            continue;
        }
        let recipes = plan.take_recipes(child);
        let runs: Vec<&[RecipeId]> = recipes.chunk_by(|_, &next| plan[next].joins).collect();
        let mut current = Some(child);
        for run in runs {
            if run.len() > 1 || is_predicated(plan, run[0]) {
                replicate(plan, region, run);
                current = None;
            } else {
                let block = *current.get_or_insert_with(|| plan.add_block(region, PlanBlock::basic("vector.continue")));
                plan.place(block, run[0]);
            }
        }
    }
}

fn replicate(plan: &mut Plan, parent: BlockId, run: &[RecipeId]) {
    let name = if run.iter().any(|&id| plan[id].mask().is_some()) { "pred.OP" } else { "lanes.OP" };
    let region = plan.add_block(parent, PlanBlock::region(name, RegionKind::Replicate));
    let groups: SmallVec<[&[RecipeId]; 4]> = run.chunk_by(|&a, &b| plan[a].mask() == plan[b].mask()).collect();
    for group in groups {
        let Some(mask) = plan[group[0]].mask() else {
            let block = plan.add_block(region, PlanBlock::basic("lanes.OP.body"));
            for &id in group {
                place(plan, block, id, run);
            }
            continue;
        };
        let [entry, taken, merge] = ["pred.OP.entry", "pred.OP.if", "pred.OP.continue"]
            .map(|name| plan.add_block(region, PlanBlock::basic(name)));
        plan.connect(entry, &[taken, merge]);
        plan.append(entry, Recipe::new(Kind::BranchOnMask, &[]).masked(Some(mask)));
        for &id in group {
            let operands: SmallVec<[VPValue; 4]> = plan[id].operands().into();
            plan.set_inputs(id, &operands, None);
            place(plan, taken, id, run);
            if let &[value] = plan[id].results()
                && plan[value].users.iter().any(|user| !group.contains(user))
            {
                let phi =
                    plan.define(merge, Recipe::new(Kind::PredicatedPhi, &[value]), plan.ty(value), Shape::Varying);
                let own = plan.definer(phi);
                plan.replace_uses_if(value, phi, |user, _| Some(user) != own && !group.contains(&user));
            }
        }
    }
}

/// Places a recipe of a run, which packs its results if only vector code uses them.
fn place(plan: &mut Plan, block: BlockId, id: RecipeId, run: &[RecipeId]) {
    let wants_vector = |user: &RecipeId| {
        !run.contains(user)
            && !plan[*user].joins
            && !matches!(plan[*user].kind, Kind::Replicate { .. } | Kind::Previous | Kind::Phi(Carried::Serial))
    };
    if let (Kind::Replicate { op, .. }, &[value]) = (plan[id].kind, plan[id].results()) {
        let users = &plan[value].users;
        plan[id].kind = Kind::Replicate { op, packs: !users.is_empty() && users.iter().all(wants_vector) };
    }
    plan.place(block, id);
}
