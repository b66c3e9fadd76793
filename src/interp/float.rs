//! Float operations on one lane. Singles are computed as doubles wherever rounding twice does no harm.

use super::integer::clamp_signed;
use super::lanes::{Lane, Lanes};
use super::pure::Scalar;
use crate::ir::{Flags, MathFn, Op, Type, exact, sign_extend};

pub(super) fn apply(scalar: Scalar, operands: [u128; 3]) -> Lane {
    let Scalar { flags, from, to, .. } = scalar;
    if !operands.iter().all(|&bits| is_allowed(flags, from, bits)) {
        return None;
    }
    let bits = match (from.is_float(), to.is_float()) {
        (true, true) => Some(arithmetic(scalar, operands)),
        (true, false) => to_integer(scalar, number(from, operands[0]), number(from, operands[1])),
        (false, _) => from_integer(scalar, operands[0]),
    };
    bits.filter(|&bits| is_allowed(flags, to, bits))
}

/// Whether `nnan` and `ninf` let these bits pass.
pub(super) fn is_allowed(flags: Flags, ty: Type, bits: u128) -> bool {
    let value = || number(ty, bits);
    !(ty.is_float()
        && (flags.contains(Flags::NNAN) && value().is_nan() || flags.contains(Flags::NINF) && value().is_infinite()))
}

/// Calls the function of the C math library that has this name and type.
pub(super) fn library_call(name: &str, ty: Type, arguments: &[Lanes]) -> Option<Lanes> {
    let name = match ty {
        Type::F32 => name.strip_suffix('f')?,
        Type::F64 => name,
        _ => return None,
    };
    let op = match name {
        "sqrt" => Op::Sqrt,
        "fmod" => Op::FRem,
        _ => Op::Math(MathFn::from_keyword(name)?),
    };
    let operand = |index: usize| arguments.get(index).and_then(Lanes::bits).unwrap_or(0);
    Some(arithmetic(Scalar { op, flags: Flags::NONE, from: ty, to: ty }, [0, 1, 2].map(operand)).into())
}

fn number(ty: Type, bits: u128) -> f64 {
    if ty == Type::F32 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits as u64) }
}

fn arithmetic(Scalar { op, from, to, .. }: Scalar, operands: [u128; 3]) -> u128 {
    let [a, b, c] = operands.map(|bits| number(from, bits));
    let sign = from.sign_bit();
    let is_single = from == Type::F32;
    to.float_bits(match op {
        Op::FNeg => return operands[0] ^ sign,
        Op::FAbs => return operands[0] & !sign,
        Op::CopySign => return operands[0] & !sign | operands[1] & sign,
        Op::FAdd => a + b,
        Op::FSub => a - b,
        Op::FMul => a * b,
        Op::FDiv => a / b,
        Op::FRem => a % b,
        Op::Sqrt => a.sqrt(),
        Op::RoughReciprocal => a.recip(),
        Op::RoughReciprocalRoot => (a as f32).sqrt().recip().into(),
        Op::MinNum | Op::MaxNum if a.is_nan() => b,
        Op::MinNum | Op::MaxNum if b.is_nan() => a,
        Op::Minimum | Op::Maximum if a.is_nan() || b.is_nan() => f64::NAN,
        Op::MinNum | Op::Minimum => std::cmp::min_by(a, b, f64::total_cmp),
        Op::MaxNum | Op::Maximum => std::cmp::max_by(a, b, f64::total_cmp),
        Op::Floor => a.floor(),
        Op::Ceil => a.ceil(),
        Op::FTrunc => a.trunc(),
        Op::Round => exact::round(a),
        Op::RoundEven => a.round_ties_even(),
        Op::Fma if is_single => exact::fmaf(a as f32, b as f32, c as f32).into(),
        Op::Fma => exact::fma(a, b, c),
        Op::FMulAdd => number(from, from.float_bits(a * b)) + c,
        Op::Math(function) if is_single => single::math(function, a as f32, b as f32).into(),
        Op::Math(function) => double::math(function, a, b),
        Op::FpTrunc | Op::FpExt => a,
        _ => unreachable!("`{}` is not a float operation", op.name()),
    })
}

fn to_integer(Scalar { op, to, .. }: Scalar, a: f64, b: f64) -> Lane {
    let whole = a.trunc();
    let half_range = to.sign_bit() as f64;
    match op {
        Op::FCmp(predicate) => Some(predicate.holds(a, b).into()),
        Op::FpToSi => (-half_range..half_range).contains(&whole).then_some(whole as i128 as u128),
        Op::FpToUi => (0.0..2.0 * half_range).contains(&whole).then_some(whole as u128),
        Op::FpToSiSat => Some(clamp_signed(a as i128, to)),
        Op::FpToSiWrap => Some(a as i64 as u128),
        _ => Some((a as u128).min(to.ones())),
    }
}

fn from_integer(Scalar { op, flags, from, to }: Scalar, bits: u128) -> Lane {
    let signed = sign_extend(bits, from.bits());
    Some(match (op, to == Type::F32) {
        _ if flags.contains(Flags::NNEG) && signed < 0 => return None,
        (Op::SiToFp, true) => (signed as f32).to_bits().into(),
        (Op::SiToFp, false) => (signed as f64).to_bits().into(),
        (_, true) => (bits as f32).to_bits().into(),
        (_, false) => (bits as f64).to_bits().into(),
    })
}

/// The standard library calls the host's C library, as compiled code does.
macro_rules! math_library {
    ($module:ident, $float:ty, $exp10:ident, $erf:ident) => {
        mod $module {
            use crate::ir::MathFn::{self, *};

            unsafe extern "C" {
                fn $erf(x: $float) -> $float;
            }

            #[cfg(target_os = "linux")]
            fn power_of_ten(power: $float) -> $float {
                unsafe extern "C" {
                    fn $exp10(power: $float) -> $float;
                }
                // SAFETY: that is the function's C signature, and it accepts any number.
                unsafe { $exp10(power) }
            }

            #[cfg(not(target_os = "linux"))]
            fn power_of_ten(power: $float) -> $float {
                <$float>::powf(10.0, power)
            }

            pub fn math(function: MathFn, a: $float, b: $float) -> $float {
                match function {
                    Exp => a.exp(),
                    Exp2 => a.exp2(),
                    Exp10 => power_of_ten(a),
                    Log => a.ln(),
                    Log2 => a.log2(),
                    Log10 => a.log10(),
                    Sin => a.sin(),
                    Cos => a.cos(),
                    Tan => a.tan(),
                    Asin => a.asin(),
                    Acos => a.acos(),
                    Atan => a.atan(),
                    Sinh => a.sinh(),
                    Cosh => a.cosh(),
                    Tanh => a.tanh(),
                    Pow => a.powf(b),
                    Atan2 => a.atan2(b),
                    // SAFETY: that is the function's C signature, and it accepts any number.
                    Erf => unsafe { $erf(a) },
                    Log1p => a.ln_1p(),
                    Expm1 => a.exp_m1(),
                }
            }
        }
    };
}

math_library!(single, f32, exp10f, erff);
math_library!(double, f64, exp10, erf);
