//! Operations across lanes that have a short form.

use super::{Site, Term};
use crate::ir::{Op, ReduceOp, Type, Value};

/// The sum of eight bytes is their distance from zero.
pub(super) fn sum_of_bytes(kind: ReduceOp, vector: Term<'_>) -> Option<Term<'_>> {
    (kind == ReduceOp::Add && vector.ty == Type::vector(Type::I8, 8)).then(|| {
        vector.writer.emit(Op::SumAbsDiff, Type::vector(Type::I64, 1), &[vector, vector.constant(0)]).lane(0).trunc(8)
    })
}

/// Folds the zero extension of shuffled bytes or words into the shuffle, which clears lanes at no cost.
pub(super) fn extended_shuffle<'w>(site: &Site<'w>) -> Option<Term<'w>> {
    let narrow = site.args[0];
    let factor = site.ty.bits() / site.args[0].bits();
    let Op::Shuffle(picks) = narrow.made_by() else { return None };
    let (picks, mut sources): (Vec<u64>, Vec<Value>) =
        site.writer.read(|function| (function.words(picks).into(), function.args(narrow.value).into()));
    let is_strided = picks.windows(2).all(|pair| pair[1].wrapping_sub(pair[0]) == picks[1].wrapping_sub(picks[0]));
    let stride = picks.get(1).map_or(0, |second| second.wrapping_sub(picks[0]));
    if !is_strided || !(u64::from(factor)..=8).contains(&stride) || !matches!(narrow.bits(), 8 | 16) || site.is_huge() {
        return None;
    }
    let zeros = narrow.arg(0).constant(0);
    let zero = u64::from(zeros.lanes()) * sources.len() as u64;
    sources.push(zeros.value);
    let lanes = picks.into_iter().flat_map(|pick| (0..factor).map(move |part| if part == 0 { pick } else { zero }));
    Some(site.writer.write(|cursor| cursor.shuffle(&sources, lanes)).bitcast(site.ty))
}
