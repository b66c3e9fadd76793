//! Minima and maxima in which a NaN wins. The scalar loop takes over at the first NaN, so that lanes need only order numbers.

use smallvec::SmallVec;

use super::Cycle;
use crate::ir::{FloatPredicate, Op, Type};
use crate::plan::{Carried, Emit, Kind, Plan, Recipe, RecipeId, VPValue};
use crate::vectorize::condition::choices;
use crate::vectorize::draft::Draft;
use crate::vectorize::liberties::Liberties;

const MAX_DEPTH: u32 = 6;

/// A phi that is compared with a key.
#[derive(Clone, Copy)]
struct Contest {
    phi: VPValue,
    key: VPValue,
}

/// Folds away the tests for NaN beside each such comparison.
pub(super) fn rule_out(draft: &mut Draft<'_>) {
    let plan = &draft.plan;
    let is_open =
        |&id: &RecipeId| plan[id].kind == Kind::Phi(Carried::Unknown) && plan.ty(plan[id].result()).is_float();
    let phis: SmallVec<[RecipeId; 4]> = plan.phis(plan.header()).iter().copied().filter(is_open).collect();
    let mut changed = false;
    for id in phis {
        changed |= !draft.is_nest() && rule_out_for(draft, id).is_some();
    }
    if changed {
        draft.rewrite(refold);
    }
}

fn rule_out_for(draft: &mut Draft<'_>, id: RecipeId) -> Option<()> {
    let plan = &draft.plan;
    let phi = plan[id].result();
    let is_test = |user: &&RecipeId| matches!(plan[**user].kind, Kind::Widen(Op::FCmp(_)));
    let tests_of = |value: VPValue| plan[value].users.iter().filter(is_test).map(|&user| &plan[user]);
    let key = tests_of(phi).flat_map(Recipe::operands).copied().find(|&it| it != phi && plan.varies(it))?;
    let of_nan = |test: &Recipe| Some((test.result(), nan_test(plan, test.result())?.1));
    let tests: SmallVec<[(VPValue, bool); 2]> = tests_of(phi).chain(tests_of(key)).filter_map(of_nan).collect();
    let cycle = Cycle::new(plan, id).filter(|cycle| !tests.is_empty() && !cycle.reaches(key))?;
    let contest = Contest { phi, key };
    if !contest.may_take_nan(plan, cycle.next, MAX_DEPTH)? {
        return None;
    }
    leave_at_first(draft, &cycle, key, None)?;
    for (test, holds_for_nan) in tests {
        let outcome = draft.constant(Type::I1, (!holds_for_nan).into());
        draft.plan.replace_uses(test, outcome);
    }
    Some(())
}

/// Ends the vector code before a key that is NaN.
pub(super) fn leave_at_first(draft: &mut Draft<'_>, cycle: &Cycle, key: VPValue, mask: Option<VPValue>) -> Option<()> {
    if !draft.take(Liberties::ADD_EXITS) {
        return None;
    }
    let [starts_so, meets_one] = [cycle.start, key].map(|value| {
        let value = draft.unary(Op::Freeze, value);
        draft.op(Op::FCmp(FloatPredicate::Uno), Type::I1, &[value, value])
    });
    draft.bail_if(starts_so, "a minimum or maximum does not start as NaN");
    let leaves = draft.and(mask, meets_one);
    draft.plan.append(draft.block, Recipe::new(Kind::Emit(Emit::ExitIf), &[leaves]));
    Some(())
}

/// The value that a comparison only tests for NaN, and its outcome for one.
fn nan_test(plan: &Plan, test: VPValue) -> Option<(VPValue, bool)> {
    let (Op::FCmp(predicate), &[a, b]) = plan.operation(test)? else { return None };
    let for_nan = predicate.holds(f64::NAN, 0.0);
    let ignores_order =
        matches!(predicate, FloatPredicate::Ord | FloatPredicate::Uno) && plan.as_constant(b) == Some(0);
    (ignores_order || a == b && predicate.holds(0.0, 0.0) != for_nan).then_some((a, for_nan))
}

impl Contest {
    /// Whether a choice between the phi and the key may fall on a key that is NaN. There is no answer for any other value.
    fn may_take_nan(self, plan: &Plan, value: VPValue, depth: u32) -> Option<bool> {
        if value == self.phi || value == self.key {
            return Some(value == self.key);
        }
        let depth = depth.checked_sub(1)?;
        let (first, arms) = choices(plan, value)?;
        arms.iter().try_fold(self.may_take_nan(plan, first, depth)?, |rest, &(arm, mask)| {
            let own = self.may_take_nan(plan, arm, depth)?;
            Some(self.outcome(plan, mask, MAX_DEPTH).map_or(own || rest, |holds| if holds { own } else { rest }))
        })
    }

    /// What a mask is where the key is NaN and the phi is not, if that decides it.
    fn outcome(self, plan: &Plan, mask: VPValue, depth: u32) -> Option<bool> {
        if let Some(bits) = plan.as_constant(mask) {
            return Some(bits != 0);
        }
        let depth = depth.checked_sub(1)?;
        let of = |mask: VPValue| self.outcome(plan, mask, depth);
        let either = |a: VPValue, b: VPValue, decisive: bool| match (of(a), of(b)) {
            (a, b) if a == Some(decisive) || b == Some(decisive) => Some(decisive),
            (a, b) => a.and(b),
        };
        match plan.operation(mask)? {
            (Op::FCmp(predicate), operands) if operands.contains(&self.key) => Some(predicate.holds(f64::NAN, 0.0)),
            (Op::FCmp(_), _) => nan_test(plan, mask).filter(|test| test.0 == self.phi).map(|test| !test.1),
            (Op::Xor, &[a, b]) => Some(of(a)? != of(b)?),
            (op @ (Op::And | Op::Or), &[a, b]) => either(a, b, op == Op::Or),
            (Op::Select, &[test, a, b]) => match of(test) {
                Some(holds) => of(if holds { a } else { b }),
                None => of(a).filter(|&it| Some(it) == of(b)),
            },
            _ => None,
        }
    }
}

/// What a recipe comes to, now that some masks are constants.
fn refold(draft: &mut Draft<'_>, id: RecipeId) -> Option<VPValue> {
    let plan = &draft.plan;
    let &[value] = plan[id].results() else { return None };
    let operands = SmallVec::<[VPValue; 5]>::from_slice(plan[id].operands());
    let constant = |at: usize| plan.as_constant(operands[at]);
    match plan[id].kind {
        Kind::Widen(Op::Select) if draft.ty(value).is_bool() && (constant(1), constant(2)) == (Some(1), Some(0)) => {
            Some(operands[0])
        }
        Kind::Widen(op) => draft.fold(op, draft.ty(value), &operands),
        Kind::Blend if (2..operands.len()).step_by(2).any(|at| constant(at).is_some()) => {
            Some(operands[1..].chunks(2).fold(operands[0], |rest, arm| draft.select(arm[1], arm[0], rest)))
        }
        _ => None,
    }
}
