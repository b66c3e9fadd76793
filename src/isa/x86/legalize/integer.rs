//! Comparisons, extremes and saturating arithmetic in lanes.

use super::{Feature, Site, State, Term, common};
use crate::ir::{IntPredicate, Op};

pub(super) fn expand<'w>(site: &Site<'w>, state: &mut State) -> Option<Term<'w>> {
    let a = site.args[0];
    let b = site.args[site.args.len() - 1];
    let has_extremes = a.bits() < 64 || site.has(Feature::V4);
    match site.op {
        Op::ICmp(predicate) if !site.has(Feature::V4) => unsigned_compare(predicate, a, b),
        Op::SMin | Op::SMax | Op::UMin | Op::UMax | Op::Abs if has_extremes => None,
        Op::SAddSat | Op::SSubSat | Op::UAddSat | Op::USubSat | Op::Average if a.bits() <= 16 => None,
        Op::UAddSat if has_extremes => Some(a.binary(Op::UMin, !b) + b),
        Op::USubSat if has_extremes => Some(a.binary(Op::UMax, b) - b),
        _ => common(site, state),
    }
}

/// Before AVX-512, vectors compare as signed numbers only.
fn unsigned_compare<'w>(predicate: IntPredicate, a: Term<'w>, b: Term<'w>) -> Option<Term<'w>> {
    use IntPredicate::*;
    let signed = match predicate {
        Ult => Slt,
        Ule => Sle,
        Ugt => Sgt,
        Uge => Sge,
        _ => return None,
    };
    let a = a.as_bits();
    let b = b.as_bits();
    let bias = a.ty.sign_bit();
    Some(match (predicate, b.as_constant()) {
        _ if a.unsigned_bits().max(b.unsigned_bits()) < a.bits() => a.compare(signed, b),
        (Ult | Ugt, Some(_)) => biased(a).compare(signed, b ^ bias),
        _ if a.bits() == 64 => biased(a).compare(signed, biased(b)),
        (Ule | Ugt, _) => a.binary(Op::UMin, b).compare(if predicate == Ule { Eq } else { Ne }, a),
        _ => a.binary(Op::UMax, b).compare(if predicate == Uge { Eq } else { Ne }, a),
    })
}

/// Flips the sign bit, within the constant of a range test if there is one.
fn biased(term: Term<'_>) -> Term<'_> {
    let bias = term.ty.sign_bit();
    if term.made_by() == Op::Add && term.arg(1).as_constant().is_some() {
        term.arg(0) + (term.arg(1) ^ bias)
    } else {
        term ^ bias
    }
}
