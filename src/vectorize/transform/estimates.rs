//! Spares the divider where fast-math flags allow it: a division by an invariant becomes a multiplication, and other
//! divisions and roots of singles start from the machine's estimate, which one step of Newton's method makes good.
//!
//! Needs nothing. Leaves the divisions and roots that it replaces dead.

use smallvec::SmallVec;

use crate::ir::{Flags, Op, Type, few_of};
use crate::plan::{Kind, RecipeId, VPValue};
use crate::target::Operand;
use crate::vectorize::draft::Draft;

/// The operations that an estimate and its step take.
const STEP_OPERATIONS: f32 = 5.0;

pub(super) fn estimate(draft: &mut Draft<'_>) {
    let plan = &draft.plan;
    let is_slow =
        |&id: &RecipeId| matches!(plan[id].kind, Kind::Widen(Op::FDiv | Op::Sqrt)) && plan[id].flags != Flags::NONE;
    let slow: SmallVec<[RecipeId; 4]> = few_of(plan.loop_recipes().filter(is_slow));
    if slow.is_empty() {
        return;
    }
    let estimates = is_bound_by_divider(draft, &slow);
    draft.rewrite(|draft, id| {
        let recipe = &draft.plan[id];
        let flags = recipe.flags;
        let may_estimate = estimates && slow.contains(&id) && allows_estimate(draft, id);
        match (recipe.kind, recipe.operands()) {
            (Kind::Widen(Op::FDiv), &[a, b]) if flags.contains(Flags::ARCP) && draft.plan.is_invariant(b) => {
                let one = number(draft, draft.ty(b), 1.0);
                let reciprocal = draft.binary(Op::FDiv, one, b);
                Some(draft.flagged(Op::FMul, draft.ty(b), flags, &[a, reciprocal]))
            }
            (Kind::Widen(Op::FDiv), &[a, b]) if may_estimate => Some(quotient(draft, a, b)),
            (Kind::Widen(Op::Sqrt), &[a]) if may_estimate && !only_divides(draft, recipe.result()) => {
                Some(root(draft, a))
            }
            _ => None,
        }
    });
}

/// Newton's step turns an infinity into a NaN, and a root's first guess a NaN into a number.
fn allows_estimate(draft: &Draft<'_>, id: RecipeId) -> bool {
    let recipe = &draft.plan[id];
    let own = if recipe.kind == Kind::Widen(Op::Sqrt) { Flags::NNAN } else { Flags::ARCP };
    recipe.flags.contains(Flags::AFN | Flags::NINF | own) && draft.ty(recipe.result()) == Type::F32
}

/// Whether a root is only divided by, so that its reciprocal is all that is needed.
fn only_divides(draft: &Draft<'_>, root: VPValue) -> bool {
    let plan = &draft.plan;
    let divides = |&user: &RecipeId| plan[user].kind == Kind::Widen(Op::FDiv) && plan[user].operands()[0] != root;
    plan[root].users.iter().all(|user| divides(user) && allows_estimate(draft, *user))
}

/// The divider works beside the other units, so estimates pay only if those would still finish sooner.
fn is_bound_by_divider(draft: &Draft<'_>, slow: &[RecipeId]) -> bool {
    let plan = &draft.plan;
    let machine = draft.context.machine;
    let singles = draft.context.natural(Type::F32);
    let cycles = |op: Op| machine.cost(op, singles, singles, Operand::Varying).throughput();
    let dividing: f32 = slow.iter().filter_map(|&id| plan[id].kind.op()).map(cycles).sum();
    let others = plan
        .loop_recipes()
        .filter(|&id| matches!(plan[id].kind, Kind::Widen(_)) && plan.data_type(&plan[id]).is_float())
        .count();
    let multiplying = cycles(Op::FMul) * (others as f32 + (STEP_OPERATIONS - 1.0) * slow.len() as f32);
    machine.has_idiom(Op::RoughReciprocal, singles) && multiplying < dividing
}

fn number(draft: &mut Draft<'_>, ty: Type, number: f64) -> VPValue {
    draft.constant(ty, ty.float_bits(number) as u64)
}

fn multiply_add(draft: &mut Draft<'_>, operands: [VPValue; 3]) -> VPValue {
    draft.op(Op::FMulAdd, Type::F32, &operands)
}

fn quotient(draft: &mut Draft<'_>, dividend: VPValue, divisor: VPValue) -> VPValue {
    if let Some([square]) = draft.plan.made_by(divisor, Op::Sqrt)
        && draft.plan.varies(square)
        && allows_estimate(draft, draft.recipe_id(divisor))
    {
        let guess = draft.unary(Op::RoughReciprocalRoot, square);
        let root = draft.binary(Op::FMul, square, guess);
        let reciprocal = refined(draft, guess, root, guess);
        let is_one = draft.plan.as_constant(dividend) == Some(1f32.to_bits().into());
        return if is_one { reciprocal } else { draft.binary(Op::FMul, dividend, reciprocal) };
    }
    let reciprocal = draft.unary(Op::RoughReciprocal, divisor);
    let guess = draft.binary(Op::FMul, dividend, reciprocal);
    let negated = draft.unary(Op::FNeg, divisor);
    let rest = multiply_add(draft, [negated, guess, dividend]);
    multiply_add(draft, [rest, reciprocal, guess])
}

/// The estimate for zero would be infinite, so it is made for at least the smallest normal number.
fn root(draft: &mut Draft<'_>, square: VPValue) -> VPValue {
    let least = number(draft, Type::F32, f32::MIN_POSITIVE.into());
    let raised = draft.flagged(Op::MaxNum, Type::F32, Flags::NNAN, &[square, least]);
    let reciprocal = draft.unary(Op::RoughReciprocalRoot, raised);
    let guess = draft.binary(Op::FMul, square, reciprocal);
    refined(draft, guess, guess, reciprocal)
}

/// `guess (3 - root × reciprocal) / 2`, for a guess at either of the two.
fn refined(draft: &mut Draft<'_>, guess: VPValue, root: VPValue, reciprocal: VPValue) -> VPValue {
    let [minus_three, minus_half] = [-3.0, -0.5].map(|it| number(draft, Type::F32, it));
    let factor = multiply_add(draft, [root, reciprocal, minus_three]);
    let half = draft.binary(Op::FMul, guess, minus_half);
    draft.binary(Op::FMul, half, factor)
}
