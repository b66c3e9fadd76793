//! Gives masked work a cheap way out where no lane or every lane is on. Data are often like that for long runs.
//!
//! Needs a scheduled plan. Leaves a test around each dear *arm*, which is the work that only some masked stores need,
//! and around each dear load or division. Where a mask makes them dear, they get a second copy without it.

use smallvec::SmallVec;

use crate::ir::{Op, few_of};
use crate::plan::{Addressing, Emit, Kind, Plan, Recipe, RecipeId, Skip, Unmasked, VPValue};
use crate::target::Cost;
use crate::vectorize::condition::Conjunction;
use crate::vectorize::cost::{Odds, Prices};
use crate::vectorize::draft::Draft;

/// An arm is worth a test if a vector of it takes so many cycles, or if it loads and stores so many registers.
const DEAR_CYCLES: f32 = 3.0;
const MANY_REGISTERS: u32 = 4;
/// Where the front end has said how often a mask holds, a shortcut must be taken at least so often.
const OFTEN: f32 = 0.5;

pub(super) fn guard(draft: &mut Draft<'_>) {
    let is_masked = |&id: &RecipeId| draft.plan[id].mask().is_some_and(|mask| draft.plan.varies(mask));
    let masked: SmallVec<[RecipeId; 8]> = few_of(draft.plan.loop_recipes().filter(is_masked));
    if masked.is_empty() {
        return;
    }
    for id in masked {
        draft.plan[id].chance = draft.plan[id].chance.or(chance(draft, draft.plan[id].mask()));
        add_shortcuts(draft, id);
    }
    for (block, _) in draft.plan.basic_blocks(draft.plan.body) {
        let recipes = draft.plan.take_recipes(block);
        let mut runs: SmallVec<[(&[RecipeId], bool); 16]> = SmallVec::new();
        let mut rest = &recipes[..];
        while !rest.is_empty() {
            let length = arm_length(&draft.plan, rest);
            let (before, run) = rest.split_at(rest.len() - length.max(1));
            runs.push((run, length > 0 && is_worth_a_test(draft, run)));
            rest = before;
        }
        for (run, is_tested) in runs.into_iter().rev() {
            let plan = &mut draft.plan;
            if !is_tested {
                plan.place_all(block, run);
                continue;
            }
            let Recipe { chance, .. } = plan[run[run.len() - 1]];
            let mask = plan[run[run.len() - 1]].mask();
            let test = plan.append(block, Recipe::new(Kind::Emit(Emit::IfAny), &[]).masked(mask));
            plan[test].chance = chance;
            for &id in run {
                if plan[id].mask() == mask && plan[id].unmasked == Unmasked::IfAll {
                    plan[id].unmasked = Unmasked::Never;
                    plan[test].unmasked = Unmasked::IfAll;
                }
            }
            for &id in run {
                if plan[id].mask() == mask {
                    plan[id].skip = Skip::Never;
                }
                plan.place(block, id);
            }
            plan.append(block, Recipe::new(Kind::Emit(Emit::EndIf), &[]));
        }
    }
}

/// How often a mask holds, as far as the front end has said.
fn chance(draft: &Draft<'_>, mask: Option<VPValue>) -> Option<f32> {
    let share = |(test, wanted): (VPValue, bool)| {
        let holds = draft.context.function[draft.plan[draft.plan.definer(test)?].source?].chance.share()?;
        Some(if wanted { holds } else { 1.0 - holds })
    };
    let literals = Conjunction::of_mask(&draft.plan, mask).0;
    let known = literals.iter().copied().filter_map(share).reduce(|a, b| a * b)?;
    // A test that nothing is known about can only make it rarer.
    (known < 0.1 || literals.into_iter().all(|literal| share(literal).is_some())).then_some(known)
}

/// Prices for one register of what a recipe gives or stores.
fn prices<'a>(draft: &'a Draft<'_>, recipe: &Recipe) -> Prices<'a> {
    let vf = draft.context.natural(draft.plan.data_type(recipe)).lanes();
    Prices {
        machine: draft.context.machine,
        plan: &draft.plan,
        vf,
        is_masked: false,
        full_mask: None,
        odds: Odds::ALWAYS,
    }
}

fn add_shortcuts(draft: &mut Draft<'_>, id: RecipeId) {
    let recipe = &draft.plan[id];
    let is_division = matches!(recipe.kind, Kind::Widen(op) if op.is_division());
    if !is_division && !matches!(recipe.kind, Kind::Load(..) | Kind::Store(..)) {
        return;
    }
    let prices = prices(draft, recipe);
    let lanes = prices.vf as i32;
    let is_dear = prices.recipe(recipe).throughput() >= DEAR_CYCLES;
    let is_often_idle = recipe.chance.is_none_or(|share| (1.0 - share).powi(lanes) >= OFTEN);
    let is_often_full = recipe.chance.is_none_or(|share| share.powi(lanes) >= OFTEN / 2.0);
    if is_dear && is_often_idle {
        draft.plan[id].skip = recipe.skip.max(Skip::Always);
    }
    let recipe = &draft.plan[id];
    let (Kind::Load(access, addressing) | Kind::Store(access, addressing)) = recipe.kind else { return };
    let is_consecutive = matches!(addressing, Addressing::Consecutive { .. });
    let stores = recipe.kind.stores();
    let has_page = access.ahead && is_consecutive && !stores;
    let data = draft.plan.data_type(recipe);
    let lacks_mask = !draft.context.machine.supports(Op::MaskedLoad(access), draft.context.natural(data));
    let context = draft.context;
    let may_find_page = is_consecutive && !stores && context.settings.read_ahead && context.machine.emulates_masks();
    let recipe = &mut draft.plan[id];
    if lacks_mask && (has_page || may_find_page) {
        recipe.unmasked = if has_page { Unmasked::IfAny } else { Unmasked::IfInPage };
        recipe.skip = recipe.skip.max(Skip::Always);
    } else if is_dear && is_often_full && (is_consecutive || addressing == Addressing::Scattered && lacks_mask) {
        recipe.unmasked = Unmasked::IfAll;
    }
}

/// The number of recipes at the end of a list that only its last stores need, if those have one mask.
fn arm_length(plan: &Plan, recipes: &[RecipeId]) -> usize {
    let last = &plan[recipes[recipes.len() - 1]];
    let is_store = |kind: Kind| matches!(kind, Kind::Store(..) | Kind::InterleavedStore(..));
    let Some(mask) = last.mask().filter(|&mask| plan.varies(mask) && is_store(last.kind)) else { return 0 };
    let mut members = plan.recipe_map();
    let mut belongs = |&&id: &&RecipeId| {
        let recipe = &plan[id];
        let is_private =
            |&value: &VPValue| value != mask && plan[value].users.iter().all(|&it| members.contains_key(it));
        let may_skip = match recipe.kind {
            Kind::Widen(_) | Kind::Blend | Kind::Load(..) | Kind::InterleavedLoad(..) => !recipe.joins,
            kind => is_store(kind) && recipe.mask() == Some(mask),
        };
        may_skip && recipe.results().iter().all(is_private) && members.insert(id, ()).is_none()
    };
    recipes.iter().rev().take_while(&mut belongs).count()
}

fn is_worth_a_test(draft: &Draft<'_>, arm: &[RecipeId]) -> bool {
    let recipes = || arm.iter().map(|&id| &draft.plan[id]);
    let store = &draft.plan[arm[arm.len() - 1]];
    let prices = prices(draft, store);
    // A store that has its own test, or a load that needs one, can share it.
    let has_shortcut = |recipe: &Recipe| recipe.skip >= Skip::Always || recipe.unmasked != Unmasked::Never;
    let has_test = recipes().any(|recipe| has_shortcut(recipe) && recipe.mask() == store.mask());
    match store.chance {
        _ if has_test => true,
        Some(share) => (1.0 - share).powi(prices.vf as i32) >= OFTEN,
        None => {
            let sizes = || {
                recipes().filter(|it| it.kind.loads() || it.kind.stores()).map(|it| draft.plan.data_type(it).bytes())
            };
            let registers = sizes().sum::<u32>() / sizes().min().unwrap_or(1);
            registers >= MANY_REGISTERS
                || recipes().map(|it| prices.recipe(it)).sum::<Cost>().throughput() >= DEAR_CYCLES
        }
    }
}
