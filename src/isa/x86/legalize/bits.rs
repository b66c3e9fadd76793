//! Shifts and bit counts in lanes, and rotates.

use super::{Feature, Site, Term};
use crate::codegen::legalize::bits;
use crate::ir::{DotKind, IntPredicate, Op, Type};

pub(super) fn shift<'w>(site: &Site<'w>) -> Option<Term<'w>> {
    let op = site.op;
    let a = site.args[0];
    let count = site.args[1];
    let bits = a.bits();
    let signed = op == Op::AShr;
    let known = count.as_constant();
    if let Some(simpler) = bits::shift(site) {
        return Some(simpler);
    }
    Some(match bits {
        8 | 64 if signed && (bits == 8 || !site.has(Feature::V4)) => match known {
            Some(count) if count == u128::from(bits - 1) => a.is_negative().sext(bits),
            Some(_) if bits == 64 => return None,
            _ => {
                let sign = a.constant(a.ty.sign_bit()).binary(Op::LShr, count);
                (a.binary(Op::LShr, count) ^ sign) - sign
            }
        },
        8 if count.is_uniform() => {
            let words = a.view(16);
            let count = count.lane(0);
            let kept = count.constant(0xff).binary(op, count).splat(a.ty);
            words.binary(op, count.zext(16).splat(words.ty)).unview(a.ty) & kept
        }
        _ if count.is_uniform() || bits == 64 || bits >= 16 && site.has(Feature::V4) => return None,
        32 if op == Op::Shl && !site.has(Feature::V3) => {
            let power = ((count << 23) + Type::F32.float_bits(1.0)).cast(Op::Bitcast, Type::F32);
            a * power.cast(Op::FpToSi, Type::I32)
        }
        32 => return None,
        _ if site.has(if bits == 8 { Feature::V4 } else { Feature::V3 }) => {
            a.resize(signed, 2 * bits).binary(op, count.zext(2 * bits)).trunc(bits)
        }
        _ => (0..bits.ilog2()).fold(a, |shifted, bit| {
            let further = shifted.binary(op, 1 << bit);
            (count & (1 << bit)).compare(IntPredicate::Eq, 0).select(shifted, further)
        }),
    })
}

pub(super) fn rotates(site: &Site<'_>) -> bool {
    let bits = site.ty.bits();
    let exists =
        if site.ty.is_vector() { bits >= 32 && site.has(Feature::V4) } else { matches!(bits, 8 | 16 | 32 | 64) };
    exists && site.args[0].value == site.args[1].value
}

pub(super) fn count_ones(a: Term<'_>) -> Option<Term<'_>> {
    let ones_in_bytes = || a.view(8).unary(Op::Ctpop);
    Some(match a.bits() {
        8 => return None,
        bits if a.has(if bits >= 32 { Feature::Vpopcntdq } else { Feature::Bitalg }) => return None,
        16 => (ones_in_bytes().unview(a.ty) * 0x101) >> 8,
        32 => {
            let ones = ones_in_bytes();
            a.writer.emit(Op::Dot(DotKind::Bytes), a.ty, &[a.constant(0), ones, ones.constant(1)])
        }
        _ => {
            let ones = ones_in_bytes();
            a.writer.emit(Op::SumAbsDiff, a.ty, &[ones, ones.constant(0)])
        }
    })
}

/// The exponent of a single tells. Clearing the bit after the leading one keeps rounding from raising it.
pub(super) fn leading_zeros(a: Term<'_>) -> Term<'_> {
    let exponent = (a & !(a >> 1)).cast(Op::SiToFp, Type::F32).as_bits() >> 23;
    (a.constant(127 + 31) - exponent).binary(Op::SMax, 0).binary(Op::SMin, 32)
}
