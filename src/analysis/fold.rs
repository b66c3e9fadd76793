//! Constant folding, and the identities that need no new operation.

use either::Either;

use super::Graph;
use crate::ir::{IntPredicate, Op, Type, sign_extend};

/// A value that is at hand, or the bits of a constant.
type Simpler<G> = Either<<G as Graph>::Value, u128>;

/// What an operation that gives `ty` comes to, if that is one of the graph's values or a constant.
pub(crate) fn simplify<G: Graph>(graph: &G, op: Op, ty: Type, operands: &[G::Value]) -> Option<Simpler<G>> {
    match *operands {
        [only] => evaluate(op, ty, graph.ty(only), &[graph.constant(only)?]).map(Either::Right),
        [a, b] => match (graph.constant(a), graph.constant(b)) {
            (Some(first), Some(second)) => evaluate(op, ty, graph.ty(a), &[first, second]).map(Either::Right),
            (None, Some(bits)) => with_constant(graph, op, ty, a, bits),
            (Some(0), None) if matches!(op, Op::Shl | Op::LShr | Op::AShr) => Some(Either::Right(0)),
            (Some(bits), None) if op.commutes() => with_constant(graph, op, ty, b, bits),
            (None, None) if a == b => with_itself::<G>(op, a),
            _ => None,
        },
        [condition, then, otherwise] if op == Op::Select => match graph.constant(condition) {
            Some(0) => Some(Either::Left(otherwise)),
            Some(_) => Some(Either::Left(then)),
            None => (then == otherwise).then_some(Either::Left(then)),
        },
        _ => None,
    }
}

fn with_constant<G: Graph>(graph: &G, op: Op, ty: Type, value: G::Value, bits: u128) -> Option<Simpler<G>> {
    use {IntPredicate::*, Op::*};
    let ones = graph.ty(value).ones();
    Some(match op {
        Add | Sub | Or | Xor | Shl | LShr | AShr | UMax | USubSat if bits == 0 => Either::Left(value),
        Gep(_) if bits == 0 && graph.ty(value) == ty => Either::Left(value),
        Mul | UDiv | SDiv if bits == 1 => Either::Left(value),
        And | UMin if bits == ones => Either::Left(value),
        Mul | And | UMin if bits == 0 => Either::Right(0),
        URem | SRem if bits == 1 => Either::Right(0),
        Or | UMax if bits == ones => Either::Right(ones),
        ICmp(predicate @ (Ult | Uge)) if bits == 0 => Either::Right((predicate == Uge).into()),
        ICmp(predicate @ (Ugt | Ule)) if bits == ones => Either::Right((predicate == Ule).into()),
        _ => return None,
    })
}

fn with_itself<G: Graph>(op: Op, value: G::Value) -> Option<Simpler<G>> {
    use {IntPredicate::*, Op::*};
    Some(match op {
        And | Or | UMin | UMax | SMin | SMax => Either::Left(value),
        Sub | Xor => Either::Right(0),
        ICmp(predicate) => Either::Right(matches!(predicate, Eq | Ule | Uge | Sle | Sge).into()),
        _ => return None,
    })
}

/// The bits of one lane of the result, given those of the operands, of which the first has type
/// `operand`. There are none if the operation is not an integer one, traps or gives poison.
pub(crate) fn evaluate(op: Op, ty: Type, operand: Type, args: &[u128]) -> Option<u128> {
    let is_number = |ty: Type| ty.is_int() || ty.is_ptr() && matches!(op, Op::PtrToInt | Op::ICmp(_));
    if !is_number(operand) || !ty.is_int() {
        return None;
    }
    let bits = operand.bits();
    let signed = |value: u128| sign_extend(value, bits);
    let in_range = |count: u128| count < bits.into();
    let result = match (op, args) {
        (Op::Add, &[a, b]) => a.wrapping_add(b),
        (Op::Sub, &[a, b]) => a.wrapping_sub(b),
        (Op::Mul, &[a, b]) => a.wrapping_mul(b),
        (Op::UDiv, &[a, b]) => a.checked_div(b)?,
        (Op::URem, &[a, b]) => a.checked_rem(b)?,
        (Op::SDiv, &[a, b]) => signed(a).checked_div(signed(b))? as u128,
        (Op::SRem, &[a, b]) => signed(a).checked_rem(signed(b))? as u128,
        (Op::Shl, &[a, b]) if in_range(b) => a << b,
        (Op::LShr, &[a, b]) if in_range(b) => a >> b,
        (Op::AShr, &[a, b]) if in_range(b) => (signed(a) >> b) as u128,
        (Op::And, &[a, b]) => a & b,
        (Op::Or, &[a, b]) => a | b,
        (Op::Xor, &[a, b]) => a ^ b,
        (Op::UMin, &[a, b]) => a.min(b),
        (Op::UMax, &[a, b]) => a.max(b),
        (Op::SMin, &[a, b]) => signed(a).min(signed(b)) as u128,
        (Op::SMax, &[a, b]) => signed(a).max(signed(b)) as u128,
        (Op::USubSat, &[a, b]) => a.saturating_sub(b),
        (Op::ICmp(predicate), &[a, b]) => predicate.holds(operand, a, b).into(),
        (Op::Abs, &[a]) => signed(a).unsigned_abs(),
        (Op::Ctpop, &[a]) => a.count_ones().into(),
        (Op::Ctlz, &[a]) => (a.leading_zeros() - (128 - bits)).into(),
        (Op::Cttz, &[a]) => a.trailing_zeros().min(bits).into(),
        (Op::Trunc | Op::ZExt | Op::Freeze | Op::PtrToInt, &[a]) => a,
        (Op::SExt, &[a]) => signed(a) as u128,
        _ => return None,
    };
    Some(result & ty.ones())
}
