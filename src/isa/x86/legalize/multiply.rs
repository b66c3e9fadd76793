//! Products of vectors, their high halves, and sums of them.

use super::{Feature, Site, Term};
use crate::codegen::legalize::multiply::{LOW_HALF, by_shifts, factors, quarters};
use crate::ir::{DotKind, Op, low_bits};

pub(super) fn expand<'w>(site: &Site<'w>) -> Option<Term<'w>> {
    let [a, b] = factors(site);
    let signed = site.op == Op::SMulHigh;
    Some(match (site.op, site.ty.bits()) {
        (Op::Mul, _) => return vector_product(a, b),
        (_, 16) => return None,
        _ if site.is_huge() => site.in_two_parts(),
        (_, 64) => high_half_by_quarters(signed, a, b),
        _ => high_half_of_pairs(signed, a, b),
    })
}

pub(super) fn dot<'w>(site: &Site<'w>, kind: DotKind) -> Option<Term<'w>> {
    // With small factors, the 16-bit sums of `pmaddubsw` cannot saturate.
    if kind == DotKind::Words
        || site.has(Feature::Vnni)
        || site.has(Feature::AvxVnni)
        || site.args[2].signed_bits() <= 7
    {
        return None;
    }
    let a = site.args[1].view(16);
    let b = site.args[2].view(16);
    let add = |sums, a, b| site.writer.emit(Op::Dot(DotKind::Words), site.ty, &[sums, a, b]);
    let even = add(site.args[0].constant(0), a & 0xff, (b << 8).ashr(8));
    Some(site.args[0] + add(even, a >> 8, b.ashr(8)))
}

fn vector_product<'w>(a: Term<'w>, b: Term<'w>) -> Option<Term<'w>> {
    let is_narrow = || a.unsigned_bits().max(b.unsigned_bits()) <= 32 || a.signed_bits().max(b.signed_bits()) <= 32;
    let is_zen = a.writer.target().is_for_zen();
    let is_quick = match a.bits() {
        8 => false,
        16 => true,
        32 => is_zen,
        _ => is_narrow() || is_zen && a.has(Feature::V4),
    };
    if let Some(shifts) = b.as_constant().and_then(|factor| by_shifts(a, factor, is_quick)) {
        return Some(shifts);
    }
    match a.bits() {
        8 => {
            let a_words = a.view(16);
            let b_words = b.view(16);
            let even = a_words * b_words;
            let odd = (a_words & 0xff00) * (b_words >> 8);
            Some(((even & 0xff) | odd).unview(a.ty))
        }
        64 if !a.has(Feature::V4) && !is_narrow() => {
            let [a_low, a_high] = quarters(a);
            let [b_low, b_high] = quarters(b);
            Some(a_low * b_low + ((a_high * b_low + a_low * b_high) << 32))
        }
        _ => None,
    }
}

fn high_half_by_quarters<'w>(signed: bool, a: Term<'w>, b: Term<'w>) -> Term<'w> {
    let [a_low, a_high] = quarters(a);
    let [b_low, b_high] = quarters(b);
    let first = a_high * b_low + ((a_low * b_low) >> 32);
    let second = a_low * b_high + (first & LOW_HALF);
    let high = a_high * b_high + (first >> 32) + (second >> 32);
    if signed { high - (a.sign() & b) - (b.sign() & a) } else { high }
}

/// Multiplies the even and the odd lanes apart, each in the room of two.
fn high_half_of_pairs<'w>(signed: bool, a: Term<'w>, b: Term<'w>) -> Term<'w> {
    let bits = a.bits();
    let a_pairs = a.view(2 * bits);
    let b_pairs = b.view(2 * bits);
    let even = |pairs: Term<'w>| if signed { (pairs << bits).ashr(bits) } else { pairs & low_bits(bits) };
    let odd = |pairs: Term<'w>| if signed { pairs.ashr(bits) } else { pairs >> bits };
    let evens = even(a_pairs) * even(b_pairs);
    let odds = odd(a_pairs) * odd(b_pairs);
    if bits == 8 {
        return (evens >> 8 | odds & 0xff00).unview(a.ty);
    }
    let evens = evens.view(bits);
    let odds = odds.view(bits);
    evens.shuffle(odds, (0..a.lanes()).map(|lane| if lane % 2 == 0 { lane + 1 } else { evens.lanes() + lane }))
}
