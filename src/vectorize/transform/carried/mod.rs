//! Decides how each value that the loop carries is kept in lanes.
//!
//! A phi that nothing here explains stays unknown. Scheduling then makes it a recurrence, or runs
//! its cycle lane by lane.

mod accumulate;
mod chain;
mod closed;
mod polynomial;
mod reload;
mod select;

use slotmap::SecondaryMap;
use smallvec::{SmallVec, smallvec};

pub(super) use accumulate::count_lanes;

use crate::plan::{Carried, Emit, Kind, Plan, RecipeId, VPValue};
use crate::vectorize::Outcome;
use crate::vectorize::draft::Draft;

/// A phi, with all that depends on it in this iteration or a later one.
struct Cycle {
    phi: VPValue,
    start: VPValue,
    next: VPValue,
    dependents: SecondaryMap<VPValue, ()>,
}

type Classifier = fn(&mut Draft<'_>, &Cycle) -> Option<()>;

pub(super) fn classify(draft: &mut Draft<'_>) -> Outcome<()> {
    reload::carry_stored_values(draft);
    let unknown = |plan: &Plan, id: RecipeId| plan.has_recipe(id) && plan[id].kind == Kind::Phi(Carried::Unknown);
    if !draft.plan.phis(draft.plan.header()).iter().any(|&id| unknown(&draft.plan, id)) {
        return Ok(());
    }
    closed::rewrite(draft);
    reload::repeat_late_loads(draft);
    reload::carry_selected_loads(draft);
    closed::carry_keys(draft);
    // Dead users would pass for observers.
    draft.remove_dead();
    let plan = &draft.plan;
    let phis: SmallVec<[RecipeId; 8]> =
        plan.phis(plan.header()).iter().copied().filter(|&id| unknown(plan, id)).collect();
    // A key comes first, since the values that it selects would pass for selections of their own.
    let rounds: [&[Classifier]; 2] =
        [&[select::by_key], &[accumulate::accumulate, select::last, select::running, polynomial::evaluate]];
    for classifiers in rounds {
        for &id in &phis {
            if unknown(&draft.plan, id)
                && let Some(cycle) = Cycle::new(&draft.plan, id)
                && classifiers.iter().any(|classify| classify(draft, &cycle).is_some())
                && draft.plan[id].kind == Kind::Phi(Carried::Unknown)
            {
                // Another phi has taken its place.
                draft.plan[id].kind = Kind::Phi(Carried::Serial);
            }
        }
    }
    draft.remove_dead();
    Ok(())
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

fn loop_users(plan: &Plan, value: VPValue) -> impl Iterator<Item = RecipeId> {
    plan[value].users.iter().copied().filter(|&user| plan[user].kind != Kind::Emit(Emit::Final))
}
