//! The error function: a polynomial below 1, and above that one minus a power of two whose exponent is a polynomial.

use super::constants::{ERF, LOG2_ERFC};
use super::exp::scaled_exp2;
use super::term::Term;
use crate::ir::FloatPredicate::Ogt;
use crate::ir::Op;

pub(super) fn erf(x: Term<'_>) -> Term<'_> {
    let size = x.abs();
    let small = size.mul_add((size * size).polynomial(x.pick(&ERF)), size);
    // From here on the result rounds to 1.
    let limit = if x.is_single() { 4.0 } else { 6.0 };
    let excess = size.except(size.compare_floats(Ogt, limit), limit) - 1.0;
    let large = x.constant(1.0) - scaled_exp2(excess.polynomial(x.pick(&LOG2_ERFC))).usual();
    small.except(size.compare_floats(Ogt, 1.0), large).binary(Op::CopySign, x)
}
