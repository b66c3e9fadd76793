//! Products, and their high halves.

use super::{Site, Term, wide};
use crate::ir::Op;

pub(crate) const LOW_HALF: u128 = 0xffff_ffff;

/// One shift beats any multiplication, and a shift with an addition beats a slow one.
pub(crate) fn by_shifts(a: Term<'_>, factor: u128, multiplies_quickly: bool) -> Option<Term<'_>> {
    let times = |power: u128| (power.is_power_of_two() && power <= a.ty.ones()).then(|| a << power.ilog2());
    if multiplies_quickly {
        return times(factor);
    }
    let lowest = factor & factor.wrapping_neg();
    times(factor)
        .or_else(|| times(factor.wrapping_neg() & a.ty.ones()).map(|product| -product))
        .or_else(|| Some(times(factor - lowest)? + times(lowest)?))
        .or_else(|| Some(times(factor + lowest)? - times(lowest)?))
}

/// The low and the high 32 bits of each lane, in a form that selection knows to be narrow.
pub(crate) fn quarters(term: Term<'_>) -> [Term<'_>; 2] {
    if term.unsigned_bits() <= 32 { [term, term.constant(0)] } else { [term & LOW_HALF, term >> 32] }
}

/// A constant comes second.
pub(crate) fn factors<'w>(site: &Site<'w>) -> [Term<'w>; 2] {
    let [a, b] = [site.args[0], site.args[1]];
    if a.as_constant().is_some() { [b, a] } else { [a, b] }
}

pub(super) fn expand<'w>(site: &Site<'w>) -> Option<Term<'w>> {
    let [a, b] = factors(site);
    Some(match (site.op, site.ty.bits()) {
        (Op::Mul, 128) => wide::multiply(a, b),
        (Op::Mul, 65..) => site.promoted(false, 128),
        (Op::Mul, _) => return None,
        (_, 64) if !site.ty.is_vector() => return None,
        _ => site.definition(),
    })
}
