//! Comparisons, extremes, overflow tests and saturating arithmetic.

use super::{Site, Term, container, wide};
use crate::ir::{IntPredicate, Op, Overflow};

pub(super) fn expand<'w>(site: &Site<'w>) -> Option<Term<'w>> {
    use IntPredicate::*;
    let a = site.args[0];
    let b = site.args[site.args.len() - 1];
    Some(match site.op {
        Op::SMin => a.compare(Slt, b).select(a, b),
        Op::SMax => a.compare(Sgt, b).select(a, b),
        Op::UMin => a.compare(Ult, b).select(a, b),
        Op::UMax => a.compare(Ugt, b).select(a, b),
        Op::Abs => {
            let negated = -a;
            a.is_negative().select(negated, a)
        }
        Op::UAddSat => {
            let sum = a + b;
            sum.compare(Uge, a).select(sum, u128::MAX)
        }
        Op::USubSat => {
            let difference = a - b;
            a.compare(Uge, b).select(difference, 0)
        }
        Op::SAddSat | Op::SSubSat => {
            let kind = if site.op == Op::SAddSat { Overflow::SAdd } else { Overflow::SSub };
            let limit = a.sign() ^ (a.ty.ones() >> 1);
            let wrapped = a.binary(kind.op(), b);
            overflows(kind, a, b).select(limit, wrapped)
        }
        Op::Average | Op::AbsDiff => site.definition(),
        Op::Overflows(kind) => return overflow_test(kind, a, b),
        _ => return None,
    })
}

/// Arithmetic on one bit is logic.
pub(super) fn on_booleans<'w>(site: &Site<'w>) -> Term<'w> {
    use {IntPredicate::*, Op::*, Overflow::*};
    let a = site.args[0];
    let b = site.args[1.min(site.args.len() - 1)];
    match site.op {
        Add | Sub | AbsDiff | ICmp(Ne) => a ^ b,
        Mul | UMin | SMax | Overflows(UAdd | SAdd | SMul) => a & b,
        UMax | SMin | UAddSat | SAddSat | Average => a | b,
        USubSat | SSubSat | ICmp(Ugt | Slt) => a & !b,
        Overflows(USub | SSub) | ICmp(Ult | Sgt) => !a & b,
        ICmp(Eq) => !(a ^ b),
        ICmp(Ule | Sge) => !a | b,
        ICmp(Uge | Sle) => a | !b,
        URem | SRem | UMulHigh | SMulHigh | Overflows(UMul) => a.constant(0),
        Ctlz | Cttz => !a,
        Fshr => b,
        _ => a,
    }
}

pub(super) fn three_way<'w>(site: &Site<'w>) -> Term<'w> {
    let greater = if site.op == Op::SCmp { IntPredicate::Sgt } else { IntPredicate::Ugt };
    let holds = |predicate| site.args[0].compare(predicate, site.args[1]).zext(site.ty.bits());
    holds(greater) - holds(greater.swapped())
}

pub(super) fn overflows<'w>(kind: Overflow, a: Term<'w>, b: Term<'w>) -> Term<'w> {
    a.writer.emit(Op::Overflows(kind), a.ty.as_bool(), &[a, b])
}

fn overflow_test<'w>(kind: Overflow, a: Term<'w>, b: Term<'w>) -> Option<Term<'w>> {
    let bits = a.bits();
    let room = if kind.op() == Op::Mul { container(bits) } else { bits.next_power_of_two().max(8) };
    if !a.ty.is_vector() && bits < room {
        return Some(overflow_at_top(kind, a, b, room));
    }
    (a.ty.is_vector() || bits > 64).then(|| overflow_by_formula(kind, a, b))
}

/// At the top of a wider number, the operation overflows exactly when it did.
pub(crate) fn overflow_at_top<'w>(kind: Overflow, a: Term<'w>, b: Term<'w>, room: u32) -> Term<'w> {
    let raised = |term: Term<'w>| term.zext(room) << (room - a.bits());
    overflows(kind, raised(a), if kind.op() == Op::Mul { b.resize(kind == Overflow::SMul, room) } else { raised(b) })
}

pub(crate) fn overflow_by_formula<'w>(kind: Overflow, a: Term<'w>, b: Term<'w>) -> Term<'w> {
    match kind {
        Overflow::UAdd => (a + b).compare(IntPredicate::Ult, a),
        Overflow::USub => a.compare(IntPredicate::Ult, b),
        Overflow::SAdd => {
            let sum = a + b;
            ((sum ^ a) & (sum ^ b)).is_negative()
        }
        Overflow::SSub => ((a ^ b) & (a ^ (a - b))).is_negative(),
        _ if a.bits() > 64 => wide::product_overflows(kind == Overflow::SMul, a, b),
        Overflow::UMul => a.binary(Op::UMulHigh, b).compare(IntPredicate::Ne, 0),
        Overflow::SMul => a.binary(Op::SMulHigh, b).compare(IntPredicate::Ne, (a * b).sign()),
    }
}
