//! Says why a loop that has a plan is no faster by it.

use crate::ir::{Flags, Op};
use crate::plan::{Advance, Carried, Kind, Plan, Recipe};
use crate::vectorize::report::{NOALIAS, Refusal};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    /// No promise of the front end removes this one, so it is the one to name.
    Recurrence,
    Stores,
    FloatOrder,
}

/// Points at a cycle that runs lane by lane.
pub(super) fn serial_cause(plan: &Plan) -> Option<Refusal> {
    let causes = || plan.loop_recipes().filter_map(|id| Some((cause(plan, &plan[id])?, plan[id].source)));
    let (cause, source) = causes().min_by_key(|(cause, _)| *cause)?;
    let is_alone = causes().all(|(other, _)| other == cause);
    // Lanes that are loaded or stored one by one leave little to gain.
    let by_lane = |kind: Kind| matches!(kind, Kind::Replicate { .. }) && (kind.loads() || kind.stores());
    let is_regular = !plan.loop_recipes().any(|id| by_lane(plan[id].kind) && !plan[id].joins);
    let refusal = match cause {
        Cause::Recurrence => Refusal::new("each iteration needs a value of the one before"),
        Cause::Stores => Refusal::new("its stores go lane by lane, and the scalar loop is as fast").advise(NOALIAS),
        Cause::FloatOrder => Refusal::new("a float sum or product must keep its order")
            .advise_if(is_alone && is_regular, "allow `reassoc` on it"),
    };
    Some(refusal.near(source))
}

fn cause(plan: &Plan, recipe: &Recipe) -> Option<Cause> {
    match recipe.kind {
        Kind::Advance(Advance::InOrder(_)) => Some(Cause::FloatOrder),
        Kind::Phi(Carried::Serial) if adds_products_in_order(plan, recipe) => Some(Cause::FloatOrder),
        Kind::Phi(Carried::Serial) => Some(Cause::Recurrence),
        Kind::Replicate { op: Op::Store(_), .. } if recipe.joins && !follows_recurrence(plan) => Some(Cause::Stores),
        _ => None,
    }
}

/// A store of a recurrence's value only joins its lanes.
fn follows_recurrence(plan: &Plan) -> bool {
    plan.phis(plan.header()).iter().any(|&id| plan[id].kind == Kind::Phi(Carried::Serial))
}

fn adds_products_in_order(plan: &Plan, phi: &Recipe) -> bool {
    let Some(adder) = plan.definer(phi.operands()[1]).map(|id| &plan[id]) else { return false };
    let (Some(Op::Fma | Op::FMulAdd), &[a, b, sum]) = (adder.kind.op(), adder.operands()) else { return false };
    let is_previous = |value| {
        plan.definer(value).is_some_and(|id| plan[id].kind == Kind::Previous && plan[id].operands()[0] == phi.result())
    };
    is_previous(sum) && !is_previous(a) && !is_previous(b) && !adder.flags.contains(Flags::REASSOC)
}
