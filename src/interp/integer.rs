//! Integer operations on one lane of 1 to 128 bits. The caller truncates the result.

use super::lanes::Lane;
use super::pure::Scalar;
use crate::ir::{Flags, Op, Overflow, Type, sign_extend};

pub(super) fn apply(scalar: Scalar, [a, b, c]: [u128; 3]) -> Lane {
    let Scalar { op, flags, from, to } = scalar;
    let bits = from.bits();
    let x = sign_extend(a, bits);
    let y = sign_extend(b, bits);
    if matches!(op, Op::Shl | Op::LShr | Op::AShr) && b >= bits.into() {
        return None;
    }
    if flags != Flags::NONE && breaks_a_promise(scalar, a, b) {
        return None;
    }
    Some(match op {
        Op::Add => a.wrapping_add(b),
        Op::Sub => a.wrapping_sub(b),
        Op::Mul => a.wrapping_mul(b),
        Op::UDiv => a / b,
        Op::SDiv => (x / y) as u128,
        Op::URem => a % b,
        Op::SRem => (x % y) as u128,
        Op::Shl => a << b,
        Op::LShr => a >> b,
        Op::AShr => (x >> b) as u128,
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::SMin => x.min(y) as u128,
        Op::SMax => x.max(y) as u128,
        Op::UMin => a.min(b),
        Op::UMax => a.max(b),
        Op::SAddSat => clamp_signed(x.saturating_add(y), to),
        Op::UAddSat => a.saturating_add(b).min(to.ones()),
        Op::SSubSat => clamp_signed(x.saturating_sub(y), to),
        Op::USubSat => a.saturating_sub(b),
        Op::Abs => x.unsigned_abs(),
        Op::Ctpop => a.count_ones().into(),
        Op::Ctlz => (a.leading_zeros() - (128 - bits)).into(),
        Op::Cttz => a.trailing_zeros().min(bits).into(),
        Op::Bswap => a.swap_bytes() >> (128 - bits),
        Op::BitReverse => a.reverse_bits() >> (128 - bits),
        Op::Fshl | Op::Fshr => {
            let count = (c % u128::from(bits)) as u32;
            let left = if op == Op::Fshl { count } else { bits - count };
            a.unbounded_shl(left) | b.unbounded_shr(bits - left)
        }
        Op::SCmp => x.cmp(&y) as i128 as u128,
        Op::UCmp => a.cmp(&b) as i128 as u128,
        Op::Overflows(kind) => overflows(kind, from, a, b).into(),
        Op::SMulHigh => ((x * y) >> bits) as u128,
        Op::UMulHigh => (a * b) >> bits,
        Op::Average => (a >> 1) + (b >> 1) + ((a | b) & 1),
        Op::AbsDiff => a.abs_diff(b),
        Op::MulRounded => ((x * y + (1 << 14)) >> 15) as u128,
        Op::BitCompress => (0..bits).rev().filter(|bit| b >> bit & 1 != 0).fold(0, |all, bit| all << 1 | a >> bit & 1),
        Op::Trunc | Op::ZExt | Op::PtrToInt | Op::IntToPtr => a,
        Op::SExt => x as u128,
        Op::PackSigned => clamp_signed(x, to),
        Op::PackUnsigned => (x.max(0) as u128).min(to.ones()),
        Op::ICmp(predicate) => predicate.holds(from, a, b).into(),
        _ => unreachable!("`{}` is not an integer operation", op.name()),
    })
}

pub(super) fn clamp_signed(number: i128, ty: Type) -> u128 {
    let largest = (ty.ones() >> 1) as i128;
    number.clamp(!largest, largest) as u128
}

fn overflows(kind: Overflow, ty: Type, a: u128, b: u128) -> bool {
    let x = sign_extend(a, ty.bits());
    let y = sign_extend(b, ty.bits());
    let signed = |exact: Option<i128>| exact.is_none_or(|it| clamp_signed(it, ty) != it as u128);
    let unsigned = |exact: Option<u128>| exact.is_none_or(|it| it > ty.ones());
    match kind {
        Overflow::SAdd => signed(x.checked_add(y)),
        Overflow::SSub => signed(x.checked_sub(y)),
        Overflow::SMul => signed(x.checked_mul(y)),
        Overflow::UAdd => unsigned(a.checked_add(b)),
        Overflow::USub => unsigned(a.checked_sub(b)),
        Overflow::UMul => unsigned(a.checked_mul(b)),
    }
}

/// Whether the operands make one of the instruction's flags false.
fn breaks_a_promise(Scalar { op, flags, from, to }: Scalar, a: u128, b: u128) -> bool {
    let bits = from.bits();
    let x = sign_extend(a, bits);
    let y = sign_extend(b, bits);
    let wraps =
        |signed: bool, unsigned: bool| flags.contains(Flags::NSW) && signed || flags.contains(Flags::NUW) && unsigned;
    let either = |signed, unsigned| wraps(overflows(signed, from, a, b), overflows(unsigned, from, a, b));
    match op {
        Op::Add => either(Overflow::SAdd, Overflow::UAdd),
        Op::Sub => either(Overflow::SSub, Overflow::USub),
        Op::Mul => either(Overflow::SMul, Overflow::UMul),
        Op::Shl => wraps(sign_extend(a << b, bits) >> b != x, (a << b & from.ones()) >> b != a),
        Op::Trunc => wraps(sign_extend(a, to.bits()) != x, a > to.ones()),
        Op::UDiv => flags.contains(Flags::EXACT) && !a.is_multiple_of(b),
        Op::SDiv => flags.contains(Flags::EXACT) && x % y != 0,
        Op::LShr | Op::AShr => flags.contains(Flags::EXACT) && a >> b << b != a,
        Op::Or => flags.contains(Flags::DISJOINT) && a & b != 0,
        Op::ZExt => flags.contains(Flags::NNEG) && x < 0,
        _ => false,
    }
}
