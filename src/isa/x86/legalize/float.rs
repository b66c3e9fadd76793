//! Float operations that no one instruction does.

use super::{Site, Term};
use crate::codegen::legalize::convert::pick;
use crate::ir::{Flags, FloatPredicate, Op, Type};

pub(super) fn round(a: Term<'_>) -> Term<'_> {
    let almost_half = a.constant(a.ty.float_bits(0.5) - 1);
    a.binary(Op::FAdd, almost_half.binary(Op::CopySign, a)).unary(Op::FTrunc)
}

/// `minps` and `maxps` do what [`pick`] says.
pub(super) fn extreme<'w>(site: &Site<'w>) -> Term<'w> {
    let mut a = site.args[0];
    let mut b = site.args[1];
    if is_number(a) {
        std::mem::swap(&mut a, &mut b);
    }
    let is_minimum = matches!(site.op, Op::MinNum | Op::Minimum);
    let has_no_nan = site.flags.contains(Flags::NNAN);
    let is_nan = |term: Term<'w>| term.compare_floats(FloatPredicate::Uno, term);
    if matches!(site.op, Op::MinNum | Op::MaxNum) {
        let picked = pick(is_minimum, a, b);
        return if has_no_nan || is_number(b) { picked } else { is_nan(b).select(a, picked) };
    }
    if site.flags.contains(Flags::NNAN | Flags::NSZ) {
        return pick(is_minimum, a, b);
    }
    // The two orders differ only for zeros and NaNs. Uniting their bits gives the negative zero, and a NaN.
    let [one, other] = [pick(is_minimum, a, b), pick(is_minimum, b, a)].map(Term::as_bits);
    let united = one | other;
    (if is_minimum { united } else { united ^ ((one ^ other) & a.ty.sign_bit()) }).bitcast(a.ty)
}

/// Whether this is a constant other than a NaN.
fn is_number(term: Term<'_>) -> bool {
    let infinity = Type::float_bits(term.ty, f64::INFINITY);
    term.as_constant().is_some_and(|bits| bits & !term.ty.sign_bit() <= infinity)
}
