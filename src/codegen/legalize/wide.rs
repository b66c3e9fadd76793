//! Operations on `i128`, in terms of its halves.
//!
//! Selection adds, subtracts, compares and combines bits at this width, and shifts by exactly 64.

use super::Term;
use super::integer::overflows;
use crate::ir::{IntPredicate, Op, Overflow, Type};

/// The low and the high half.
fn halves(wide: Term<'_>) -> [Term<'_>; 2] {
    let high = if wide.unsigned_bits() <= 64 { wide.writer.constant(Type::I64, 0) } else { (wide >> 64).trunc(64) };
    [wide.trunc(64), high]
}

fn join<'w>(low: Term<'w>, high: Term<'w>) -> Term<'w> {
    low.zext(128) | high.zext(128) << 64
}

pub(super) fn multiply<'w>(a: Term<'w>, b: Term<'w>) -> Term<'w> {
    if a.signed_bits() <= 64 && b.signed_bits() <= 64 {
        let a = a.trunc(64);
        let b = b.trunc(64);
        return whole_product(Op::SMulHigh, a, b);
    }
    let [a_low, a_high] = halves(a);
    let [b_low, b_high] = halves(b);
    let carried = a_low.binary(Op::UMulHigh, b_low);
    join(a_low * b_low, carried + a_low * b_high + a_high * b_low)
}

/// Of two halves. The high half comes first, since its instruction gives the low one too.
fn whole_product<'w>(high: Op, a: Term<'w>, b: Term<'w>) -> Term<'w> {
    let high = a.binary(high, b);
    join(a * b, high)
}

/// The upper 128 bits of an unsigned product.
fn high_product(a: Term<'_>, factor: u128) -> Term<'_> {
    let [a_low, a_high] = halves(a);
    let [low, high] = [factor, factor >> 64].map(|half| a_low.constant(half));
    let first = whole_product(Op::UMulHigh, a_high, low) + a_low.binary(Op::UMulHigh, low).zext(128);
    let second = whole_product(Op::UMulHigh, a_low, high) + first.trunc(64).zext(128);
    whole_product(Op::UMulHigh, a_high, high) + (first >> 64) + (second >> 64)
}

/// The low 128 bits of `2^power / divisor + 1`, by long division.
fn reciprocal(power: u32, divisor: u128) -> u128 {
    let step = |(quotient, rest): (u128, u128), _| {
        let fits = rest >= divisor - rest;
        (quotient << 1 | u128::from(fits), if fits { rest - (divisor - rest) } else { 2 * rest })
    };
    (0..power).fold((0, 1), step).0.wrapping_add(1)
}

/// Divides by a constant that is no power of two.
pub(super) fn divide(signed: bool, a: Term<'_>, divisor: u128) -> Term<'_> {
    let log = divisor.ilog2();
    if !signed {
        // The factor has 129 bits; the top one's share is added without overflow.
        let high = high_product(a, reciprocal(129 + log, divisor));
        return (((a - high) >> 1) + high) >> log;
    }
    let factor = reciprocal(128 + log, divisor);
    let sign = a.sign();
    (high_product(a, factor) - (sign & factor)).ashr(log) - sign
}

pub(super) fn product_overflows<'w>(signed: bool, a: Term<'w>, b: Term<'w>) -> Term<'w> {
    if signed {
        let limit = ((a ^ b) >> 127) + (u128::MAX >> 1);
        let a = a.unary(Op::Abs);
        let b = b.unary(Op::Abs);
        return overflows(Overflow::UMul, a, b) | (a * b).compare(IntPredicate::Ugt, limit);
    }
    let [a_low, a_high] = halves(a);
    let [b_low, b_high] = halves(b);
    let carried = a_low.binary(Op::UMulHigh, b_low);
    (a_high.compare(IntPredicate::Ne, 0) & b_high.compare(IntPredicate::Ne, 0))
        | overflows(Overflow::UMul, a_high, b_low)
        | overflows(Overflow::UMul, a_low, b_high)
        | overflows(Overflow::UAdd, carried, a_high * b_low + a_low * b_high)
}

pub(super) fn shift<'w>(op: Op, wide: Term<'w>, count: Term<'w>) -> Option<Term<'w>> {
    let known = count.as_constant();
    if known == Some(64) {
        return None;
    }
    // Bits move from the `source` half towards the `sink` half.
    let [low, high] = halves(wide);
    let [source, sink] = if op == Op::Shl { [low, high] } else { [high, low] };
    let [forward, backward] = if op == Op::Shl { [Op::Shl, Op::LShr] } else { [Op::LShr, Op::Shl] };
    let count = count.trunc(64);
    let moved = source.binary(op, count & 63);
    let crossing = match known {
        Some(count @ 1..64) => source.binary(backward, 64 - count),
        _ => source.binary(backward, 1).binary(backward, !count & 63),
    };
    let mixed = sink.binary(forward, count & 63) | crossing;
    let fill = if op == Op::AShr { source.sign() } else { source.constant(0) };
    let (source, sink) = match known {
        Some(..64) => (moved, mixed),
        Some(_) => (fill, moved),
        None => {
            let is_far = (count & 64).compare(IntPredicate::Ne, 0);
            (is_far.select(fill, moved), is_far.select(moved, mixed))
        }
    };
    Some(if op == Op::Shl { join(source, sink) } else { join(sink, source) })
}

pub(super) fn count_or_reverse(op: Op, wide: Term<'_>) -> Term<'_> {
    let [low, high] = halves(wide);
    let (first, second) = if op == Op::Ctlz { (high, low) } else { (low, high) };
    let of_first = first.unary(op);
    let of_second = second.unary(op);
    match op {
        Op::Ctpop => (of_first + of_second).zext(128),
        Op::Ctlz | Op::Cttz => first.compare(IntPredicate::Eq, 0).select(of_second + 64, of_first).zext(128),
        _ => join(of_second, of_first),
    }
}
