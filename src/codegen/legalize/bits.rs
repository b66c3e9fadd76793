//! Shifts, rotates, bit counts and reversals.

use super::{Site, Term, container, wide};
use crate::ir::{Op, low_bits};

pub(crate) fn shift<'w>(site: &Site<'w>) -> Option<Term<'w>> {
    let [a, count] = [site.args[0], site.args[1]];
    let known = count.as_constant();
    match a.bits() {
        bits if known.is_some_and(|count| count == 0 || count >= bits.into()) => Some(a),
        128 => wide::shift(site.op, a, count),
        65.. => Some(site.promoted(site.op == Op::AShr, 128)),
        _ => (a.ty.is_vector() && site.op == Op::Shl && known == Some(1)).then(|| a + a),
    }
}

pub(super) fn funnel_shift<'w>(site: &Site<'w>) -> Term<'w> {
    let high = site.args[0];
    let low = site.args[1];
    let count = site.args[2];
    let bits = high.bits();
    let is_left = site.op == Op::Fshl;
    if let Some(count) = count.as_constant() {
        let count = (count % u128::from(bits)) as u32;
        let left = if is_left { count } else { bits - count };
        return if count == 0 { site.args[usize::from(!is_left)] } else { high << left | low >> (bits - left) };
    }
    let count = count.binary(Op::URem, u128::from(bits));
    let rest = count.constant(u128::from(bits - 1)) - count;
    if is_left {
        high.binary(Op::Shl, count) | (low >> 1).binary(Op::LShr, rest)
    } else {
        (high << 1).binary(Op::Shl, rest) | low.binary(Op::LShr, count)
    }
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

fn reverse_bits(a: Term<'_>) -> Term<'_> {
    let bytes_reversed = if a.bits() == 8 { a } else { a.unary(Op::Bswap) };
    [4, 2, 1].into_iter().fold(bytes_reversed, |term, width| {
        let lower_groups = a.ty.ones() / low_bits(2 * width) * low_bits(width);
        (term & lower_groups) << width | (term >> width) & lower_groups
    })
}

fn in_lanes(op: Op, a: Term<'_>) -> Option<Term<'_>> {
    let bits = a.bits();
    Some(match op {
        Op::Ctpop => return None,
        Op::Ctlz => {
            let smeared = (0..bits.ilog2()).fold(a, |smeared, step| smeared | smeared >> (1 << step));
            (!smeared).unary(Op::Ctpop)
        }
        Op::Cttz => (!a & (a + u128::MAX)).unary(Op::Ctpop),
        Op::Bswap => {
            let bytes = a.view(8);
            bytes.shuffle(bytes, (0..bytes.lanes()).map(|lane| lane ^ (bits / 8 - 1))).unview(a.ty)
        }
        _ => reverse_bits(a),
    })
}
