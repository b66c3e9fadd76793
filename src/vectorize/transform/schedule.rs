//! Orders the recipes so that each can run for all lanes at once.
//!
//! Exit tests go first and effects after them. A recipe moves up if an earlier one depends on it
//! across iterations. Recipes that depend on each other in a cycle run lane by lane together, unless
//! a small enough VF breaks the cycle.
//!
//! Needs all the guards, and no dead recipe. Leaves no unknown phi, each value defined before it is used, and the
//! plan's bounds and checks written.

use smallvec::{SmallVec, smallvec};

use super::dependences::{self, Dependence, Dependences, Overlaps};
use super::{checks, count, lanes};
use crate::ir::few_of;
use crate::plan::{Addressing, Carried, Emit, Kind, Plan, Recipe, RecipeId, Shape, Table, VPValue};
use crate::vectorize::draft::Draft;
use crate::vectorize::liberties::Liberties;
use crate::vectorize::report::{Outcome, Refusal};
use crate::vectorize::site::Sites;

/// Recipes by their old positions, each with whether it is in one cycle with the one before.
type Order = Vec<(u32, bool)>;

pub(super) fn schedule(
    draft: &mut Draft<'_>,
    sites: &mut Sites<'_>,
    last_iteration: Option<VPValue>,
    adds_after: bool,
) -> Outcome<Overlaps> {
    let looks_back = splice_recurrences(draft)?;
    let mut dependences = dependences::find(draft, sites, last_iteration)?;
    let is_special = |id: RecipeId| {
        matches!(
            draft.plan[id].kind,
            Kind::Scan(_)
                | Kind::LinearScan
                | Kind::RunningBest(_)
                | Kind::Fill
                | Kind::Advance(_)
                | Kind::Emit(Emit::ExitIf)
        )
    };
    let is_irregular = looks_back || draft.plan.loop_recipes().any(is_special);
    if !draft.is_nest() && (is_irregular || !dependences.known.is_empty()) {
        reorder(draft, &mut dependences)?;
    }
    count::set_bounds(draft, last_iteration);
    if adds_after && draft.plan.restarts() {
        return Err(Refusal::new("it adds to one place only now and then").blaming(Liberties::MOVE_ACCESSES));
    }
    let is_shared = |id: RecipeId| matches!(draft.plan[id].kind, Kind::Load(_, Addressing::Shared { .. }));
    if draft.plan.restarts() && draft.plan.loop_recipes().any(is_shared) {
        return Err(Refusal::new("its segments would start out of step").blaming(Liberties::SHARE_LOADS));
    }
    let overlaps = &mut dependences.overlaps;
    overlaps.distance = overlaps.distance.into_iter().chain(draft.guards.span).min();
    checks::write(draft, sites, &dependences.doubtful)?;
    let plan = &mut draft.plan;
    if plan.has_packs || plan.recipes_of(plan.middle).iter().any(|&id| matches!(plan[id].kind, Kind::Clone(_))) {
        let (stores, values): (Vec<_>, Vec<_>) =
            plan.take_recipes(plan.middle).into_iter().partition(|&id| plan[id].kind.stores());
        for id in values.into_iter().chain(stores) {
            place_in_middle(plan, id);
        }
    }
    Ok(dependences.overlaps)
}

/// Places a recipe after those that it uses, which may have been written later than it.
fn place_in_middle(plan: &mut Plan, id: RecipeId) {
    if !plan.recipes_of(plan.middle).contains(&id) {
        let inputs: SmallVec<[RecipeId; 4]> =
            plan[id].inputs().filter(|&it| plan[it].shape == Shape::After).filter_map(|it| plan.definer(it)).collect();
        for input in inputs {
            place_in_middle(plan, input);
        }
        plan.place(plan.middle, id);
    }
}

/// Makes the users of each unexplained phi take its next value from the iteration before. Returns
/// whether there are any.
fn splice_recurrences(draft: &mut Draft<'_>) -> Outcome<bool> {
    let header = draft.plan.header();
    let mut any = false;
    let is_unexplained = |&id: &RecipeId| draft.plan[id].kind == Kind::Phi(Carried::Unknown);
    let phis: SmallVec<[RecipeId; 8]> = few_of(draft.plan.phis(header).iter().copied().filter(is_unexplained));
    if phis.is_empty() {
        return Ok(false);
    }
    let rest = draft.plan.take_recipes(header);
    for id in phis {
        let phi = draft.plan[id].result();
        let ty = draft.ty(phi);
        let is_nest = draft.is_nest();
        let plan = &mut draft.plan;
        plan[id].kind = Kind::Phi(if ty.fits_a_lane() { Carried::Recurrence } else { Carried::Serial });
        let is_final = |recipe: &Recipe| recipe.kind == Kind::Emit(Emit::Final);
        if plan[phi].users.iter().all(|&user| is_final(&plan[user])) {
            continue;
        }
        if is_nest {
            return Err(Refusal::new("it carries a value through its inner loop").near(plan[id].source));
        }
        let recipe = Recipe::new(Kind::Previous, &[phi, plan[id].operands()[1]]).standing_for(plan[id].source);
        let previous = plan.define(header, recipe, ty, Shape::Varying);
        let own = plan.definer(previous).expect("a recipe defines the value");
        plan.replace_uses_if(phi, previous, |user, recipe| user != own && !is_final(recipe));
        let next = plan[id].operands()[1];
        plan.set_inputs(own, &[phi, next], None);
        any = true;
    }
    draft.plan.place_all(header, &rest);
    Ok(any)
}

fn reorder(draft: &mut Draft<'_>, dependences: &mut Dependences) -> Outcome<()> {
    let block = draft.plan.header();
    let recipes = draft.plan.take_recipes(block);
    let mut positions = draft.plan.recipe_map();
    positions.extend(recipes.iter().copied().zip(0..));
    let mut order = Graph::new(&draft.plan, &recipes, &positions, &dependences.known).components();
    if break_cycles(&draft.plan, &order, &positions, dependences) {
        order = Graph::new(&draft.plan, &recipes, &positions, &dependences.known).components();
    }
    check_exits(draft, &recipes, &order)?;
    for run in order.chunk_by(|_, next| next.1) {
        let feeds_itself =
            |id: RecipeId| draft.plan[id].results().iter().any(|it| draft.plan[id].operands().contains(it));
        let is_cycle = run.len() > 1 || feeds_itself(recipes[run[0].0 as usize]);
        for &(position, joins) in run {
            let id = recipes[position as usize];
            if is_cycle {
                lanes::serialize(draft, id)?;
            }
            draft.plan[id].joins = joins;
            draft.plan.place(block, id);
        }
    }
    Ok(())
}

/// Trades the dependences within cycles that span several iterations for a bound on VF.
fn break_cycles(
    plan: &Plan,
    order: &Order,
    positions: &Table<RecipeId, u32>,
    Dependences { known, overlaps, .. }: &mut Dependences,
) -> bool {
    let mut components = vec![0; order.len()];
    for (number, run) in order.chunk_by(|_, next| next.1).enumerate() {
        for &(position, _) in run {
            components[position as usize] = number;
        }
    }
    let before = known.len();
    known.retain(|it| {
        let is_cyclic = components[positions[it.from] as usize] == components[positions[it.to] as usize];
        let (Some(distance @ 2..), true) = (it.distance, is_cyclic) else { return true };
        overlaps.distance = overlaps.distance.into_iter().chain([(distance, plan[it.to].source)]).min();
        false
    });
    known.len() < before
}

/// No effect may come before an exit, and no load may pass one.
fn check_exits(draft: &Draft<'_>, recipes: &[RecipeId], order: &Order) -> Outcome<()> {
    let mut next_exit = None;
    for &(position, _) in order.iter().rev() {
        let recipe = &draft.plan[recipes[position as usize]];
        if recipe.kind.is_exit() {
            next_exit = Some(position);
        } else if let Some(exit) = next_exit
            && (draft.context.has_effect(recipe) || recipe.kind.loads() && position > exit)
        {
            let refusal = Refusal::new("an exit depends on an access that must wait for it").near(recipe.source);
            return Err(refusal.blaming(Liberties::ADD_EXITS | Liberties::GROUP_ACCESSES));
        }
    }
    Ok(())
}

/// What each recipe must come after.
struct Graph {
    needs: Vec<SmallVec<[u32; 4]>>,
    exits: SmallVec<[u32; 4]>,
}

impl Graph {
    fn new(plan: &Plan, recipes: &[RecipeId], positions: &Table<RecipeId, u32>, dependences: &[Dependence]) -> Graph {
        let inputs =
            |&id: &RecipeId| plan[id].inputs().filter_map(|it| positions.get(plan.definer(it)?).copied()).collect();
        let mut needs: Vec<SmallVec<_>> = recipes.iter().map(inputs).collect();
        for dependence in dependences {
            needs[positions[dependence.to] as usize].push(positions[dependence.from]);
        }
        let exits = recipes.iter().filter(|&&id| plan[id].kind.is_exit()).map(|&id| positions[id]);
        Graph { needs, exits: exits.collect() }
    }

    /// The strongly connected components, each after those that it needs, by Tarjan's method.
    fn components(&self) -> Order {
        const UNSEEN: u32 = 0;
        const DONE: u32 = u32::MAX;
        // For an open node, the lowest height in `open` that it reaches, from 1.
        let mut low = vec![UNSEEN; self.needs.len()];
        let mut order = Vec::with_capacity(low.len());
        let mut open = Vec::new();
        for root in self.exits.iter().copied().chain(0..low.len() as u32) {
            let mut path: SmallVec<[(u32, usize, u32); 16]> = smallvec![];
            let mut entered = (low[root as usize] == UNSEEN).then_some(root);
            loop {
                if let Some(node) = entered.take() {
                    open.push(node);
                    low[node as usize] = open.len() as u32;
                    path.push((node, 0, open.len() as u32));
                }
                let Some(&mut (node, ref mut edge, height)) = path.last_mut() else { break };
                match self.needs[node as usize].get(*edge) {
                    Some(&next) if low[next as usize] == UNSEEN => entered = Some(next),
                    Some(&next) => {
                        low[node as usize] = low[node as usize].min(low[next as usize]);
                        *edge += 1;
                    }
                    None => {
                        path.pop();
                        if low[node as usize] == height {
                            let members = &mut open[height as usize - 1..];
                            members.sort_unstable();
                            for &mut member in members {
                                low[member as usize] = DONE;
                            }
                            order.extend(open.drain(height as usize - 1..).enumerate().map(|(at, it)| (it, at > 0)));
                        }
                    }
                }
            }
        }
        order
    }
}
