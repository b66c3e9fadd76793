//! Shifts, rotates, bit counts and reversals.

use super::{Site, Term, container, wide};
use crate::ir::{DotKind, IntPredicate, Op, Type, low_bits};
use crate::x86::Feature;
use crate::x86::cost::compresses_bits_slowly;

pub(super) fn shift<'w>(site: &Site<'w>) -> Option<Term<'w>> {
    let op = site.op;
    let a = site.args[0];
    let count = site.args[1];
    let bits = a.bits();
    let signed = op == Op::AShr;
    let known = count.as_constant();
    Some(match bits {
        _ if known.is_some_and(|count| count == 0 || count >= bits.into()) => a,
        128 => return wide::shift(op, a, count),
        65.. => site.promoted(signed, 128),
        _ if !a.ty.is_vector() => return None,
        _ if op == Op::Shl && known == Some(1) => a + a,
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

pub(super) fn funnel_shift<'w>(site: &Site<'w>) -> Option<Term<'w>> {
    let high = site.args[0];
    let low = site.args[1];
    let count = site.args[2];
    let bits = high.bits();
    let rotates =
        if site.ty.is_vector() { bits >= 32 && site.has(Feature::V4) } else { matches!(bits, 8 | 16 | 32 | 64) };
    if rotates && high.value == low.value {
        return None;
    }
    let is_left = site.op == Op::Fshl;
    if let Some(count) = count.as_constant() {
        let count = (count % u128::from(bits)) as u32;
        let left = if is_left { count } else { bits - count };
        return Some(if count == 0 { site.args[usize::from(!is_left)] } else { high << left | low >> (bits - left) });
    }
    let count = count.binary(Op::URem, u128::from(bits));
    let rest = count.constant(u128::from(bits - 1)) - count;
    Some(if is_left {
        high.binary(Op::Shl, count) | (low >> 1).binary(Op::LShr, rest)
    } else {
        (high << 1).binary(Op::Shl, rest) | low.binary(Op::LShr, count)
    })
}

pub(super) fn count_or_reverse<'w>(site: &Site<'w>) -> Option<Term<'w>> {
    let op = site.op;
    let a = site.args[0];
    let bits = a.bits();
    let room = container(a.bits());
    Some(match op {
        _ if site.is_huge() => site.in_two_parts(),
        _ if a.ty.is_vector() => return in_lanes(op, a),
        Op::Ctpop if bits < room => site.promoted(false, room),
        Op::Ctlz if bits < room => (a.zext(room).unary(op) - u128::from(room - bits)).trunc(bits),
        Op::Cttz if bits < room => (a.zext(room) | 1 << bits).unary(op).trunc(bits),
        _ if bits < room => (a.zext(room).unary(op) >> (room - bits)).trunc(bits),
        _ if bits == 128 => wide::count_or_reverse(op, a),
        Op::BitReverse => reverse_bits(a),
        _ => return None,
    })
}

fn in_lanes(op: Op, a: Term<'_>) -> Option<Term<'_>> {
    let bits = a.bits();
    let counts_ones = a.has(if bits >= 32 { Feature::Vpopcntdq } else { Feature::Bitalg });
    let ones_in_bytes = || a.view(8).unary(Op::Ctpop);
    Some(match (op, bits) {
        (Op::Ctpop, _) if counts_ones || bits == 8 => return None,
        (Op::Ctpop, 16) => (ones_in_bytes().unview(a.ty) * 0x101) >> 8,
        (Op::Ctpop, 32) => {
            let ones = ones_in_bytes();
            a.writer.emit(Op::Dot(DotKind::Bytes), a.ty, &[a.constant(0), ones, ones.constant(1)])
        }
        (Op::Ctpop, _) => {
            let ones = ones_in_bytes();
            a.writer.emit(Op::SumAbsDiff, a.ty, &[ones, ones.constant(0)])
        }
        (Op::Ctlz, 32 | 64) if a.has(Feature::V4) => return None,
        (Op::Ctlz, 32) => {
            // The exponent tells; clearing the bit after the leading one keeps rounding from raising it.
            let exponent = (a & !(a >> 1)).cast(Op::SiToFp, Type::F32).as_bits() >> 23;
            (a.constant(127 + 31) - exponent).binary(Op::SMax, 0).binary(Op::SMin, 32)
        }
        (Op::Ctlz, _) => {
            let smeared = (0..bits.ilog2()).fold(a, |smeared, step| smeared | smeared >> (1 << step));
            (!smeared).unary(Op::Ctpop)
        }
        (Op::Cttz, _) => (!a & (a + u128::MAX)).unary(Op::Ctpop),
        (Op::Bswap, _) => {
            let bytes = a.view(8);
            bytes.shuffle(bytes, (0..bytes.lanes()).map(|lane| lane ^ (bits / 8 - 1))).unview(a.ty)
        }
        _ => reverse_bits(a),
    })
}

fn reverse_bits(a: Term<'_>) -> Term<'_> {
    let bytes_reversed = if a.bits() == 8 { a } else { a.unary(Op::Bswap) };
    [4, 2, 1].into_iter().fold(bytes_reversed, |term, width| {
        let lower_groups = a.ty.ones() / low_bits(2 * width) * low_bits(width);
        (term & lower_groups) << width | (term >> width) & lower_groups
    })
}

pub(super) fn compress<'w>(site: &Site<'w>) -> Option<Term<'w>> {
    let bits = site.ty.bits();
    if !site.has(Feature::V3) || compresses_bits_slowly(site.writer.target()) {
        return Some(site.definition());
    }
    (bits != container(bits)).then(|| site.promoted(false, container(bits)))
}
