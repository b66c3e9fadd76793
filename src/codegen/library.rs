//! Writes out the math functions that a system's C library lacks.

use crate::ir::{Function, MathFn, Op};
use crate::processor::Os;

pub(super) fn adapt(function: &mut Function, os: Os) {
    if os == Os::Linux {
        return;
    }
    for power in Vec::from_iter(function.instructions().filter(|&it| function[it].op == Op::Math(MathFn::Exp10))) {
        let ty = function.ty(power);
        let operands = [function.constant(ty, ty.float_bits(10.0)), function.args(power)[0]];
        function.redefine(power, Op::Math(MathFn::Pow), function[power].flags, &operands);
    }
}
