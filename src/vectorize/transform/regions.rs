//! Builds the replicate regions of the plan that is to run.
//!
//! Needs a plan that has been priced. Leaves no masked replicated recipe: each lies under a branch on its lane.

use smallvec::SmallVec;

use crate::plan::{BlockId, Contents, Kind, Plan, PlanBlock, Recipe, RecipeId, RegionKind, Shape, Skip, VPValue};

/// Puts each run of recipes that goes lane by lane in a region, and each masked one under a branch.
pub(crate) fn expand_regions(plan: &mut Plan) {
    let needs_region = |id: RecipeId| plan[id].joins || plan.starts_region(&[id]);
    if plan.loop_recipes().any(needs_region) {
        expand(plan, plan.body);
    }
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
            if plan.starts_region(run) {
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
            plan.place_all(block, group);
            continue;
        };
        let [entry, taken, merge] = ["pred.OP.entry", "pred.OP.if", "pred.OP.continue"]
            .map(|name| plan.add_block(region, PlanBlock::basic(name)));
        plan.connect(entry, &[taken, merge]);
        let branch = plan.append(entry, Recipe::new(Kind::BranchOnMask, &[]).masked(Some(mask)));
        for &id in group {
            let operands: SmallVec<[VPValue; 4]> = plan[id].operands().into();
            plan.set_inputs(id, &operands, None);
            plan[branch].skip = std::mem::replace(&mut plan[id].skip, Skip::Never);
            plan[branch].chance = plan[id].chance;
            plan.place(taken, id);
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
