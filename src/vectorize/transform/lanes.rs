//! Decides what runs lane by lane, and gathers around it the work that is needed only there.
//!
//! Needs a scheduled plan. Leaves replicated recipes in runs, no widened one that the machine lacks, and no dead one.

use smallvec::SmallVec;

use crate::ir::{Op, Type, few_of};
use crate::plan::{Addressing, BlockId, Carried, Kind, RecipeId, Shape, Table, VPValue};
use crate::target::Operand;
use crate::vectorize::draft::Draft;
use crate::vectorize::liberties::Liberties;
use crate::vectorize::report::{Outcome, Refusal};
use crate::vectorize::site::Sites;

/// How many runs back a store looks for the one that makes its value.
const REACH: usize = 8;
/// A run this long takes in no more feeders.
const LONG_RUN: usize = 64;

type Run = SmallVec<[RecipeId; 4]>;

pub(super) fn scalarize(draft: &mut Draft<'_>, sites: &Sites<'_>) {
    let recipes: SmallVec<[RecipeId; 32]> = few_of(draft.plan.loop_recipes());
    let mut any = false;
    for id in recipes {
        if is_better_by_lane(draft, id) {
            replicate(draft, id);
        }
        any |= draft.plan[id].joins || matches!(draft.plan[id].kind, Kind::Replicate { .. });
    }
    if any {
        for (block, _) in draft.plan.basic_blocks(draft.plan.body) {
            gather_runs(draft, sites, block);
        }
    }
    draft.plan.mirrored = can_mirror(draft);
    draft.plan.remove_dead(|recipe| draft.context.has_effect(recipe));
}

/// Makes a recipe fit to run in a cycle, one lane after the other.
pub(super) fn serialize(draft: &mut Draft<'_>, id: RecipeId) -> Outcome<()> {
    let kind = draft.plan[id].kind;
    match kind {
        Kind::Previous => {
            let phi = draft.recipe_id(draft.plan[id].operands()[0]);
            draft.plan[phi].kind = Kind::Phi(Carried::Serial);
        }
        Kind::Blend | Kind::Replicate { .. } => {}
        _ if replicate(draft, id) => {}
        _ => {
            let cause = match kind {
                Kind::InterleavedLoad(..) | Kind::InterleavedStore(..) => Liberties::GROUP_ACCESSES,
                Kind::CallVariant { .. } => Liberties::CALL_VARIANTS,
                _ => Liberties::ALL.without(Liberties::PACK),
            };
            return Err(Refusal::new("its iterations depend on each other").near(draft.plan[id].source).blaming(cause));
        }
    }
    Ok(())
}

/// Turns a widened recipe into a replicated one, if it has such a form.
fn replicate(draft: &mut Draft<'_>, id: RecipeId) -> bool {
    let kind = draft.plan[id].kind;
    let operands = SmallVec::<[VPValue; 3]>::from_slice(draft.plan[id].operands());
    let (op, addressing) = match kind {
        Kind::Widen(op) => (op, None),
        Kind::Load(access, addressing) => (Op::Load(access), Some(addressing)),
        Kind::Store(access, addressing) => (Op::Store(access), Some(addressing)),
        _ => return false,
    };
    if let Some(addressing) = addressing {
        let (stored, address) = operands.split_at(usize::from(kind.stores()));
        let address = match addressing {
            Addressing::Scattered | Addressing::Uniform => address[0],
            Addressing::Consecutive { offset, reversed } if draft.plan[address[0]].shape <= Shape::Segment => {
                let bytes = i64::from(draft.plan.data_type(&draft.plan[id]).bytes());
                let offset = draft.int(offset);
                let step = draft.int(if reversed { -bytes } else { bytes });
                let start = draft.binary(Op::Gep(1), address[0], offset);
                draft.phi(Carried::Induction, &[start, step])
            }
            _ => return false,
        };
        let operands: SmallVec<[VPValue; 2]> = [address].iter().chain(stored).copied().collect();
        draft.plan.set_inputs(id, &operands, draft.plan[id].mask());
    }
    draft.plan[id].kind = Kind::replicate(op);
    true
}

fn is_better_by_lane(draft: &Draft<'_>, id: RecipeId) -> bool {
    let machine = draft.context.machine;
    let recipe = &draft.plan[id];
    let (Kind::Load(..) | Kind::Store(..) | Kind::Widen(Op::UDiv | Op::SDiv | Op::URem | Op::SRem)) = recipe.kind
    else {
        return false;
    };
    let ty = draft.plan.data_type(&draft.plan[id]);
    if ty.is_vector() {
        return false;
    }
    if !ty.fits_a_lane() || ty.is_bool() {
        return true;
    }
    let wide = draft.context.natural(ty);
    let is_masked = recipe.mask().is_some_and(|mask| draft.plan.varies(mask));
    let cost = |op: Op, ty: Type| machine.cost(op, ty, ty, Operand::Varying);
    let beats_lanes = |vector: Op, scalar: Op, transfer: Op| {
        let branch = if is_masked { 2.0 } else { 0.0 };
        let lane = cost(scalar, ty) + cost(transfer, wide) + cost(Op::ExtractLane, draft.context.natural(Type::I32));
        cost(vector, wide).throughput() < (lane.throughput() + branch) * wide.lanes() as f32
    };
    let has = |op: Op| machine.supports(op, wide);
    match recipe.kind {
        Kind::Load(..) | Kind::Store(..) if is_masked && machine.emulates_masks() => false,
        Kind::Load(access, Addressing::Consecutive { .. }) => is_masked && !has(Op::MaskedLoad(access)),
        Kind::Store(access, Addressing::Consecutive { .. }) => is_masked && !has(Op::MaskedStore(access)),
        Kind::Load(it, Addressing::Scattered) => {
            !has(Op::Gather(it)) || !beats_lanes(Op::Gather(it), Op::Load(it), Op::InsertLane)
        }
        Kind::Store(it, Addressing::Scattered) => {
            !has(Op::Scatter(it)) || !beats_lanes(Op::Scatter(it), Op::Store(it), Op::ExtractLane)
        }
        Kind::Widen(op) => {
            let is_known = draft.plan.as_constant(recipe.operands()[1]).is_some();
            !is_known && cost(op, wide).throughput() >= cost(op, ty).throughput() * wide.lanes() as f32
        }
        _ => false,
    }
}

fn runs_by_lane(draft: &Draft<'_>, run: &[RecipeId]) -> bool {
    run.len() > 1 || matches!(draft.plan[run[0]].kind, Kind::Replicate { .. })
}

/// Moves into each run the addresses and loads that only it uses, and the stores of what it alone makes.
fn gather_runs(draft: &mut Draft<'_>, sites: &Sites<'_>, block: BlockId) {
    let has_exit = draft.plan.has_early_exit();
    let recipes = draft.plan.take_recipes(block);
    let runs: Vec<Run> = recipes.chunk_by(|_, &next| draft.plan[next].joins).map(Run::from_slice).collect();
    let mut free = draft.plan.recipe_map();
    free.extend(runs.iter().filter(|run| !runs_by_lane(draft, run)).map(|run| (run[0], ())));
    let mut gathered: Vec<Run> = Vec::with_capacity(runs.len());
    for mut run in runs {
        if runs_by_lane(draft, &run) && !free.contains_key(run[0]) {
            while run.len() < LONG_RUN
                && let Some(feeder) = find_feeder(draft, sites, &run, &free)
            {
                free.remove(feeder);
                if replicate(draft, feeder) {
                    adopt_mask(draft, feeder, &run);
                    run.insert(0, feeder);
                }
            }
        } else if let Some(maker) =
            gathered.iter_mut().rev().take(REACH).find(|it| stores_result_of(draft, sites, run[0], it))
            && !has_exit
        {
            free.remove(run[0]);
            replicate(draft, run[0]);
            maker.push(run[0]);
            continue;
        }
        gathered.push(run);
    }
    // A feeder's own run comes earlier, and is left out.
    let mut homes = draft.plan.recipe_map();
    homes.extend(gathered.iter().enumerate().flat_map(|(number, run)| run.iter().map(move |&id| (id, number))));
    for (_, run) in gathered.iter().enumerate().filter(|(number, run)| homes[run[0]] == *number) {
        for (position, &id) in run.iter().enumerate() {
            draft.plan[id].joins = position > 0;
            draft.plan.place(block, id);
        }
    }
}

fn is_unrelated(draft: &Draft<'_>, sites: &Sites<'_>, id: RecipeId) -> bool {
    draft.plan[id].mask().is_none() && sites.iter().all(|site| site.recipe != id || !site.is_entangled)
}

/// A free recipe that only `run` uses, and that is cheaper to repeat for each lane than to extract from.
fn find_feeder(draft: &Draft<'_>, sites: &Sites<'_>, run: &[RecipeId], free: &Table<RecipeId, ()>) -> Option<RecipeId> {
    let plan = &draft.plan;
    let operands = run.iter().flat_map(|&id| plan[id].operands());
    let private = operands.filter(|&&value| plan.varies(value) && plan[value].users.iter().all(|it| run.contains(it)));
    private.filter_map(|&value| plan.definer(value)).filter(|&id| free.contains_key(id)).find(|&id| {
        match plan[id].kind {
            Kind::Widen(Op::Gep(_)) => true,
            Kind::Widen(_) if plan.members(plan[id].result()) > 1 => false,
            Kind::Widen(Op::SExt | Op::ZExt) => !plan.ty(plan[id].operands()[0]).is_bool(),
            Kind::Load(access, Addressing::Consecutive { .. }) => !access.ahead && is_unrelated(draft, sites, id),
            _ => false,
        }
    })
}

/// Puts a feeder under the mask that all its users have, so that it runs in their branch.
fn adopt_mask(draft: &mut Draft<'_>, id: RecipeId, run: &[RecipeId]) {
    let plan = &mut draft.plan;
    let users = &plan[plan[id].result()].users;
    let mask = plan[users[0]].mask().filter(|&mask| users.iter().all(|&user| plan[user].mask() == Some(mask)));
    let mask = mask.filter(|&mask| plan.definer(mask).is_none_or(|definer| !run.contains(&definer)));
    let operands: SmallVec<[VPValue; 2]> = plan[id].operands().into();
    plan.set_inputs(id, &operands, mask);
}

/// Whether `id` is a plain store of a value from the cycle `run` that nothing else needs as a vector.
fn stores_result_of(draft: &Draft<'_>, sites: &Sites<'_>, id: RecipeId, run: &[RecipeId]) -> bool {
    let plan = &draft.plan;
    let (Kind::Store(_, Addressing::Consecutive { .. }), &[value, _]) = (plan[id].kind, plan[id].operands()) else {
        return false;
    };
    let is_scalar_user =
        |user: &RecipeId| *user == id || run.contains(user) || plan[*user].kind == Kind::Phi(Carried::Serial);
    runs_by_lane(draft, run)
        && run.iter().any(|&member| plan[member].kind == Kind::Previous)
        && run.iter().any(|&member| plan[member].results() == [value])
        && plan[value].users.iter().all(is_scalar_user)
        && is_unrelated(draft, sites, id)
}

/// Whether all accesses descend, and nothing else cares which lane is which.
fn can_mirror(draft: &Draft<'_>) -> bool {
    let kinds = || draft.plan.loop_recipes().map(|id| draft.plan[id].kind);
    let descends = |kind: Kind| matches!(kind, Kind::Load(_, it) | Kind::Store(_, it) if matches!(it, Addressing::Consecutive { reversed: true, .. }));
    let is_indifferent = |kind: Kind| {
        matches!(
            kind,
            Kind::Widen(_)
                | Kind::Blend
                | Kind::Accumulate(..)
                | Kind::Load(_, Addressing::Uniform | Addressing::Scattered)
        ) || matches!(kind, Kind::Phi(Carried::Induction | Carried::Reduction(..)))
    };
    kinds().any(descends) && kinds().all(|kind| descends(kind) || is_indifferent(kind))
}
