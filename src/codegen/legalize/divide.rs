//! Division and remainder: by multiplying if the divisor is a constant, else through floating
//! point for vectors of up to 32 bits, else by instruction or library call.

use smallvec::SmallVec;

use super::{Site, Term, container, wide};
use crate::ir::{Block, Flags, IntPredicate, Op, Type, Value, sign_extend};

/// The latest divisions of a block, so that a quotient and its remainder share the work.
#[derive(Default)]
pub(super) struct Quotients(SmallVec<[(Division, Value); 8]>);

#[derive(PartialEq)]
struct Division {
    block: Block,
    op: Op,
    args: [Value; 2],
}

const REMEMBERED: usize = 16;

pub(super) fn expand<'w>(site: &Site<'w>, quotients: &mut Quotients) -> Option<Term<'w>> {
    let a = site.args[0];
    let b = site.args[1];
    let signed = matches!(site.op, Op::SDiv | Op::SRem);
    let division = if signed { Op::SDiv } else { Op::UDiv };
    let block = site.writer.read(|function| function[site.value].block);
    let key = Division { block, op: division, args: [a.value, b.value] };
    if let Some(&(_, quotient)) = quotients.0.iter().find(|(known, _)| *known == key)
        && quotient != site.value
    {
        let quotient = site.writer.term(quotient);
        return Some(if site.op == division { quotient } else { a - quotient * b });
    }
    let bits = a.bits();
    if !a.ty.is_vector() && bits != container(bits) {
        return Some(site.promoted(signed, container(bits)));
    }
    let is_power = |divisor: u128| divisor.is_power_of_two() && !(signed && divisor == a.ty.sign_bit());
    let divisor = b.as_constant().filter(|&divisor| divisor != 0);
    if site.op != division {
        return match divisor {
            Some(divisor) if !signed && is_power(divisor) => Some(a & (divisor - 1)),
            None if !a.ty.is_vector() => None,
            None if bits == 64 => Some(site.lane_by_lane()),
            _ => Some(a - a.binary(division, b) * b),
        };
    }
    if quotients.0.len() == REMEMBERED {
        quotients.0.remove(0);
    }
    // An exact quotient may be poison, so nothing else can build on it.
    let is_exact = site.flags.contains(Flags::EXACT);
    if !is_exact {
        quotients.0.push((key, site.value));
    }
    Some(match divisor {
        Some(divisor) if is_exact => exactly(signed, a, divisor),
        Some(divisor) if signed => signed_by_constant(a, sign_extend(divisor, bits)),
        Some(divisor) => unsigned_by_constant(a, divisor),
        None if !a.ty.is_vector() => return None,
        None if bits == 64 => site.lane_by_lane(),
        None => through_floats(signed, a, b),
    })
}

/// Without a remainder, dividing by an odd number is multiplying by its modular inverse.
fn exactly(signed: bool, a: Term<'_>, divisor: u128) -> Term<'_> {
    let shift = divisor.trailing_zeros();
    let odd = if signed { (sign_extend(divisor, a.bits()) >> shift) as u128 } else { divisor >> shift };
    // Each of Newton's steps doubles the number of correct bits.
    let inverse = (0..7).fold(odd, |inverse, _| inverse.wrapping_mul(2u128.wrapping_sub(odd.wrapping_mul(inverse))));
    (if signed { a.ashr(shift) } else { a >> shift }) * (inverse & a.ty.ones())
}

/// `2^(bits + shift) / divisor` rounded up, if multiplying by it divides all numbers up to `2^magnitude`.
fn reciprocal(divisor: u128, bits: u32, shift: u32, magnitude: u32) -> Option<u128> {
    let power = 1u128 << (bits + shift);
    let factor = power / divisor + 1;
    ((factor * divisor - power) << magnitude < power).then_some(factor)
}

/// The high half of a product, shifted further.
fn scaled(signed: bool, a: Term<'_>, factor: u128, shift: u32) -> Term<'_> {
    let is_half_a_register = !a.ty.is_vector() && a.bits() == 32;
    match (signed, is_half_a_register) {
        (true, true) => (a.sext(64) * factor).ashr(32 + shift).trunc(32),
        (false, true) => ((a.zext(64) * factor) >> (32 + shift)).trunc(32),
        (true, false) if factor >= a.ty.sign_bit() => (a.binary(Op::SMulHigh, factor) + a).ashr(shift),
        (true, false) => a.binary(Op::SMulHigh, factor).ashr(shift),
        (false, false) => a.binary(Op::UMulHigh, factor) >> shift,
    }
}

fn unsigned_by_constant(a: Term<'_>, divisor: u128) -> Term<'_> {
    let bits = a.bits();
    let log = divisor.ilog2();
    if divisor.is_power_of_two() {
        return a >> log;
    }
    if log == bits - 1 {
        return a.compare(IntPredicate::Uge, divisor).zext(bits);
    }
    if bits > 64 {
        return wide::divide(false, a, divisor);
    }
    let magnitude = a.unsigned_bits();
    let found = [0, log].into_iter().find_map(|shift| Some((reciprocal(divisor, bits, shift, magnitude)?, shift)));
    match found {
        Some((factor, shift)) => scaled(false, a, factor, shift),
        None if divisor.is_multiple_of(2) => {
            let twos = divisor.trailing_zeros();
            unsigned_by_constant(a >> twos, divisor >> twos)
        }
        None => {
            // The factor needs one bit more than a lane has; that bit's share is added without overflow.
            let factor = (1 << (bits + log + 1)) / divisor + 1;
            let high = scaled(false, a, factor & a.ty.ones(), 0);
            (((a - high) >> 1) + high) >> log
        }
    }
}

fn signed_by_constant(a: Term<'_>, divisor: i128) -> Term<'_> {
    let bits = a.bits();
    let size = divisor.unsigned_abs();
    let log = size.ilog2();
    let quotient = if bits > 64 && !size.is_power_of_two() {
        wide::divide(true, a, size)
    } else if a.unsigned_bits() < bits {
        unsigned_by_constant(a, size)
    } else if size == 1 {
        a
    } else if size.is_power_of_two() {
        (a + (a.ashr(log - 1) >> (bits - log))).ashr(log)
    } else {
        let small = [0, log - 1].into_iter().find_map(|shift| Some((reciprocal(size, bits, shift, bits - 1)?, shift)));
        let (factor, shift) = small.unwrap_or(((1 << (bits + log)) / size + 1, log));
        scaled(true, a, factor, shift) + (a >> (bits - 1))
    };
    if divisor < 0 { -quotient } else { quotient }
}

/// A float with half as many bits again as the operands tells each quotient from its neighbours.
fn through_floats<'w>(signed: bool, a: Term<'w>, b: Term<'w>) -> Term<'w> {
    let needed = |term: Term<'w>| if signed { term.signed_bits() } else { term.unsigned_bits() };
    let (ty, excess) = if needed(a).max(needed(b)) <= 16 { (Type::F32, -20) } else { (Type::F64, -40) };
    let [dividend, divisor] = [a, b].map(|term| term.cast(if signed { Op::SiToFp } else { Op::UiToFp }, ty));
    let quotient = if b.is_uniform() {
        // Rounding the reciprocal well up keeps a whole quotient from falling just short.
        dividend.binary(Op::FMul, divisor.constant(1.0 + 2f64.powi(excess)).binary(Op::FDiv, divisor))
    } else {
        dividend.binary(Op::FDiv, divisor)
    };
    quotient.cast(if signed || needed(a) < 32 { Op::FpToSi } else { Op::FpToUi }, Type::I32).trunc(a.bits())
}
