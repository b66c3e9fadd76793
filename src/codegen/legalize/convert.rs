//! Conversions between integers, pointers and floats.

use super::{Site, Term, container};
use crate::ir::{Flags, FloatPredicate, IntPredicate, Op, Type};

pub(super) fn between_integers<'w>(site: &Site<'w>) -> Option<Term<'w>> {
    let a = site.args[0];
    let bits = site.ty.bits();
    Some(match site.op {
        Op::PtrToInt if bits != 64 => a.as_bits().zext(bits),
        Op::IntToPtr if a.bits() != 64 => a.zext(64).cast(Op::IntToPtr, Type::PTR),
        Op::Trunc if bits == 1 && a.ty.is_vector() => (a & 1).compare(IntPredicate::Ne, 0),
        Op::PackSigned | Op::PackUnsigned if !a.ty.is_vector() || a.bits() == 64 || bits == 1 => site.definition(),
        _ => return None,
    })
}

/// A number that a double holds exactly, and that rounds to the same single: one bit stands for the low 12 of a large one.
pub(crate) fn rounded_to_odd(signed: bool, a: Term<'_>) -> Term<'_> {
    let is_small = (if signed { (a + (1 << 53)) >> 54 } else { a >> 53 }).compare(IntPredicate::Eq, 0);
    let dropped = is_small.select(a.constant(0), 0x7ff);
    (a | ((a & dropped) + dropped)) & !dropped
}

pub(super) fn saturating<'w>(site: &Site<'w>) -> Term<'w> {
    let a = site.args[0];
    let ty = site.ty;
    let signed = site.op == Op::FpToSiSat;
    let magnitude = ty.bits() - u32::from(signed);
    let above = 2f64.powi(magnitude as i32);
    let lowest = a.constant(if signed { -above } else { 0.0 });
    let convert = |term: Term<'w>| term.cast(if signed { Op::FpToSi } else { Op::FpToUi }, ty);
    let range = a.float_range();
    if range.lies_within(above) && (signed || range.low > -1.0) {
        return convert(a);
    }
    let raised = pick(false, a, lowest);
    let precision = if a.bits() == 32 { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS };
    let clamped = if magnitude <= precision {
        convert(pick(true, raised, a.constant(above - 1.0)))
    } else {
        let converted = convert(raised);
        a.compare_floats(FloatPredicate::Ult, a.constant(above)).select(converted, ty.ones() >> u32::from(signed))
    };
    if signed { a.compare_floats(FloatPredicate::Ord, a).select(clamped, 0) } else { clamped }
}

/// The lesser or the greater, but `b` on a tie or a NaN.
pub(crate) fn pick<'w>(is_minimum: bool, a: Term<'w>, b: Term<'w>) -> Term<'w> {
    a.compare_floats(if is_minimum { FloatPredicate::Olt } else { FloatPredicate::Ogt }, b).select(a, b)
}

/// Leaves conversions from 32, 64 or 128 bits, and unsigned ones only where the top bit may be set.
pub(crate) fn to_float<'w>(site: &Site<'w>) -> Option<Term<'w>> {
    let a = site.args[0];
    let signed = site.op == Op::SiToFp;
    let from_signed = |term: Term<'w>| term.cast(Op::SiToFp, site.ty);
    match a.bits() {
        65..128 => Some(a.resize(signed, 128).cast(site.op, site.ty)),
        128 => None,
        bits if bits != container(bits) => Some(from_signed(a.resize(signed, container(bits)))),
        bits => (!signed && (site.flags.contains(Flags::NNEG) || a.unsigned_bits() < bits)).then(|| from_signed(a)),
    }
}

/// Leaves conversions to 32, 64 or 128 bits.
pub(crate) fn to_integer<'w>(site: &Site<'w>) -> Option<Term<'w>> {
    let (op, wider) = match site.ty.bits() {
        65..128 => (site.op, Type::I128),
        32 | 64 | 128 => return None,
        bits => (Op::FpToSi, Type::int(container(bits))),
    };
    Some(site.args[0].cast(op, wider).trunc(site.ty.bits()))
}
