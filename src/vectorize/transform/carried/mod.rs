//! Decides how each value that the loop carries is kept in lanes.
//!
//! Needs the counters and the count. Leaves reductions, scans and selections, each with a final value. A phi that
//! nothing here explains stays unknown: scheduling then makes it a recurrence, or runs its cycle lane by lane.

mod accumulate;
mod chain;
mod closed;
mod nan;
mod polynomial;
mod reload;
mod select;
mod shorten;

use smallvec::{SmallVec, smallvec};

pub(super) use accumulate::count_lanes;

use crate::plan::{Carried, Emit, Kind, Plan, RecipeId, Table, VPValue};
use crate::vectorize::condition::choices;
use crate::vectorize::draft::Draft;
use crate::vectorize::evolution::Evolution;
use crate::vectorize::liberties::Liberties;
use crate::vectorize::site::Sites;
use crate::vectorize::transform::remove_dead;

/// A phi, with all that depends on it in this iteration or a later one.
struct Cycle {
    phi: VPValue,
    start: VPValue,
    next: VPValue,
    dependents: Table<VPValue, ()>,
}

pub(super) fn classify(
    draft: &mut Draft<'_>,
    evolution: &mut Evolution,
    sites: &mut Sites<'_>,
    last_iteration: Option<VPValue>,
) {
    reload::carry_stored_values(draft, evolution, sites);
    let unknown = |plan: &Plan, id: RecipeId| plan.has_recipe(id) && plan[id].kind == Kind::Phi(Carried::Unknown);
    if !draft.plan.phis(draft.plan.header()).iter().any(|&id| unknown(&draft.plan, id)) {
        return;
    }
    closed::rewrite(draft, last_iteration);
    reload::repeat_late_loads(draft, evolution, sites);
    reload::carry_selected_loads(draft, evolution, sites);
    closed::carry_keys(draft);
    nan::rule_out(draft);
    // Dead users would pass for observers.
    remove_dead(draft, evolution, sites);
    let plan = &draft.plan;
    let phis: SmallVec<[RecipeId; 8]> =
        plan.phis(plan.header()).iter().copied().filter(|&id| unknown(plan, id)).collect();
    // A key comes first, since the values that it selects would pass for selections of their own.
    for is_key_round in [true, false] {
        for &id in &phis {
            if !unknown(&draft.plan, id) {
                continue;
            }
            let Some(cycle) = &Cycle::new(&draft.plan, id) else { continue };
            // Only a plain reduction is no worse for being in a pack.
            let explained = if draft.take(Liberties::PACK) {
                is_key_round.then(|| accumulate::accumulate(draft, evolution, cycle)).flatten()
            } else if is_key_round {
                select::by_key(draft, evolution, sites, cycle)
            } else {
                accumulate::accumulate(draft, evolution, cycle)
                    .or_else(|| select::last(draft, evolution, sites, cycle))
                    .or_else(|| select::running(draft, cycle))
                    .or_else(|| polynomial::evaluate(draft, cycle))
            };
            if explained.is_some() && unknown(&draft.plan, id) {
                // Another phi has taken its place.
                draft.plan[id].kind = Kind::Phi(Carried::Serial);
            }
        }
    }
    if draft.take(Liberties::PACK) {
        shorten::shorten(draft);
    }
    remove_dead(draft, evolution, sites);
}

impl Cycle {
    /// There is none unless the phi's next value depends on it, and has a vector type.
    fn new(plan: &Plan, id: RecipeId) -> Option<Cycle> {
        let (phi, &[start, next]) = (plan[id].result(), plan[id].operands()) else { return None };
        let mut dependents = plan.value_map();
        let mut pending: SmallVec<[VPValue; 16]> = smallvec![phi];
        while let Some(value) = pending.pop() {
            if dependents.insert(value, ()).is_none() {
                pending.extend(loop_users(plan, value).flat_map(|user| plan[user].results()).copied());
            }
        }
        (dependents.contains_key(next) && plan.ty(phi).fits_a_lane()).then_some(Cycle { phi, start, next, dependents })
    }

    fn reaches(&self, value: VPValue) -> bool {
        self.dependents.contains_key(value)
    }

    /// Gives the loop other values for the phi and its next one.
    fn replace(&self, plan: &mut Plan, before: VPValue, after: VPValue) {
        plan.replace_uses_if(self.phi, before, |_, user| user.kind != Kind::Emit(Emit::Final));
        plan.replace_uses(self.next, after);
    }

    /// Whether anything in the loop but `chain` and the phi looks at the phi or at `chain`.
    fn is_observed(&self, plan: &Plan, chain: &[VPValue]) -> bool {
        let is_own = |user: RecipeId| plan[user].results().iter().any(|it| *it == self.phi || chain.contains(it));
        !chain.iter().chain([&self.phi]).all(|&value| loop_users(plan, value).all(is_own))
    }
}

/// The item, if there is just one.
fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    match (items.next(), items.next()) {
        (item, None) => item,
        _ => None,
    }
}

/// A next value that is either the phi or one other value.
struct Replacement {
    value: VPValue,
    mask: VPValue,
    /// What the mask is where the other value is taken.
    when: bool,
}

impl Replacement {
    fn of(plan: &Plan, phi: VPValue, next: VPValue) -> Option<Replacement> {
        let (otherwise, arms) = choices(plan, next)?;
        match arms[..] {
            [(then, mask)] if otherwise == phi => Some(Replacement { value: then, mask, when: true }),
            [(then, mask)] if then == phi => Some(Replacement { value: otherwise, mask, when: false }),
            _ => None,
        }
    }

    /// Writes a phi from `start` that takes `fresh` in the same iterations.
    fn carry_beside(&self, draft: &mut Draft<'_>, start: VPValue, fresh: VPValue) -> VPValue {
        let phi = draft.phi(Carried::Unknown, &[start]);
        let next = if self.when { draft.select(self.mask, fresh, phi) } else { draft.select(self.mask, phi, fresh) };
        draft.close_phi(phi, &[next]);
        phi
    }
}

fn loop_users(plan: &Plan, value: VPValue) -> impl Iterator<Item = RecipeId> {
    plan[value].users.iter().copied().filter(|&user| plan[user].kind != Kind::Emit(Emit::Final))
}
