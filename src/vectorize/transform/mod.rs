//! The steps from a loop to a plan that can run at any VF and UF.

mod addresses;
mod arms;
mod bitmaps;
mod carried;
mod checks;
mod count;
mod dependences;
mod divide;
mod edges;
mod estimates;
mod exits;
mod groups;
mod inductions;
mod interleave;
mod lanes;
mod masks;
mod narrow;
mod pack;
mod partial;
mod quotients;
mod regions;
mod rings;
mod schedule;
mod skips;
mod sweeps;
mod tables;
mod turns;
mod wide;

pub(super) use dependences::Overlaps;
pub(super) use pack::MAX_ACCESSES as MAX_PACKED_ACCESSES;
pub(super) use regions::expand_regions;

use super::draft::Draft;
use super::evolution::Evolution;
use super::liberties::Liberties;
use super::lift::{Lifted, lift};
use super::report::{Outcome, Refusal};
use super::site::Sites;
use crate::plan::{Order, Plan};

/// What choosing VF and UF needs to know beyond the plan.
pub(super) struct Findings {
    pub overlaps: Overlaps,
    /// Whether the loop cannot run 2^64 times, so that its trip count does not wrap to zero.
    pub count_is_positive: bool,
}

/// Runs the transforms on an empty draft. `after` gets the name of each, and the plan as it left it.
pub(super) fn build(draft: &mut Draft<'_>, mut after: impl FnMut(&'static str, &Plan, Order)) -> Outcome<Findings> {
    let evolution = &mut Evolution::new();
    let Lifted { mut sites, latch_exit, mut adds_after } = lift(draft, evolution)?;
    let sites = &mut sites;
    after("lift", &draft.plan, Order::Loose);
    wide::split(draft, evolution, sites);
    after("split wide integers", &draft.plan, Order::Loose);
    inductions::find(draft, evolution);
    after("find inductions", &draft.plan, Order::Loose);
    let last_iteration = count::count(draft, evolution, latch_exit)?;
    after("count iterations", &draft.plan, Order::Loose);
    edges::settle(draft, evolution, last_iteration);
    after("leave out edges", &draft.plan, Order::Loose);
    rings::find(draft);
    after("unwind rings", &draft.plan, Order::Loose);
    adds_after |= groups::carry(draft, evolution, sites);
    after("carry group totals", &draft.plan, Order::Loose);
    carried::classify(draft, evolution, sites, last_iteration);
    after("classify carried values", &draft.plan, Order::Loose);
    bitmaps::lower(draft, evolution, sites);
    after("match bitmaps", &draft.plan, Order::Loose);
    tables::lower(draft, evolution, sites, last_iteration);
    after("match small tables", &draft.plan, Order::Loose);
    addresses::lower(draft, evolution, sites);
    after("analyze addresses", &draft.plan, Order::Loose);
    let count_is_positive = sites.bound_the_count(&draft.plan);
    sweeps::bound(draft, evolution, sites);
    after("bound nested addresses", &draft.plan, Order::Loose);
    masks::relax(draft, sites);
    after("relax masks", &draft.plan, Order::Loose);
    turns::split(draft, evolution, sites, last_iteration);
    after("split at turns", &draft.plan, Order::Loose);
    let packs = draft.take(Liberties::PACK);
    if !packs {
        draft.has_seeds = !draft.context.settings.is_quick && pack::has_seeds(draft, sites);
        interleave::group(draft, sites);
        after("group fields", &draft.plan, Order::Loose);
    }
    exits::guard(draft, sites)?;
    after("guard exits", &draft.plan, Order::Loose);
    if !adds_after {
        exits::widen_masked_loads(draft, sites);
        after("read past masks", &draft.plan, Order::Loose);
    }
    if packs {
        // Packing comes between the transforms that read scalars, and those that would hide how alike they are.
        narrow::narrow(draft);
        divide::divide(draft);
        estimates::estimate(draft);
        remove_dead(draft, evolution, sites);
        after("narrow lanes", &draft.plan, Order::Loose);
        if draft.plan.has_early_exit() || !pack::pack(draft, evolution, sites, last_iteration) {
            return Err(Refusal::new("no pack of its scalars pays"));
        }
        remove_dead(draft, evolution, sites);
        after("pack", &draft.plan, Order::Loose);
        interleave::group(draft, sites);
        after("group fields", &draft.plan, Order::Loose);
    }
    partial::reduce(draft);
    after("reduce partially", &draft.plan, Order::Loose);
    if !packs {
        narrow::narrow(draft);
        after("narrow lanes", &draft.plan, Order::Loose);
    }
    inductions::widen(draft, evolution);
    after("widen inductions", &draft.plan, Order::Loose);
    if !packs {
        divide::divide(draft);
        after("divide by invariants", &draft.plan, Order::Loose);
        estimates::estimate(draft);
        after("estimate quotients", &draft.plan, Order::Loose);
    }
    remove_dead(draft, evolution, sites);
    let overlaps = schedule::schedule(draft, sites, last_iteration, adds_after)?;
    after("schedule", &draft.plan, Order::Scheduled);
    lanes::scalarize(draft, sites);
    after("scalarize", &draft.plan, Order::Scheduled);
    skips::decide(&mut draft.plan);
    after("skip idle lanes", &draft.plan, Order::Scheduled);
    arms::guard(draft);
    after("guard arms", &draft.plan, Order::Scheduled);
    Ok(Findings { overlaps, count_is_positive })
}

/// Runs the transforms that mean something for straight-line code. Returns whether they made any pack.
pub(super) fn pack_once<'a>(draft: &mut Draft<'a>, sites: &mut Sites<'a>) -> bool {
    let evolution = &mut Evolution::new();
    narrow::narrow(draft);
    remove_dead(draft, evolution, sites);
    let has_packs = pack::pack(draft, evolution, sites, None);
    draft.plan.remove_dead(|recipe| draft.context.has_effect(recipe));
    has_packs
}

/// Removes the recipes that nothing needs, and what was known about them.
fn remove_dead(draft: &mut Draft<'_>, evolution: &mut Evolution, sites: &mut Sites<'_>) {
    draft.remove_dead();
    sites.retain(|site| draft.plan.has_recipe(site.recipe));
    evolution.forget();
}
