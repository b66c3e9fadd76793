//! Instruction combining: rules that undo what a front end does to arithmetic, such as promotion to a wider type,
//! signed operations on numbers that cannot be negative, and idioms spelled out in pieces. Each needs its operands
//! combined, and leaves the form that LLVM's optimizer does, so that later stages need to know only that.

use super::{fold, selects};
use crate::analysis::bounds;
use crate::ir::{Cursor, Flags, Function, IntPredicate, Op, Type, Value, sign_extend};

const MAX_NARROWING_DEPTH: u32 = 3;

/// Like [`fold`], with more rules.
pub(super) fn combine(cursor: &mut Cursor<'_>, op: Op, ty: Type, flags: Flags, args: &[Value]) -> Option<Value> {
    if let Some(value) = fold(cursor, op, ty, flags, args) {
        return Some(value);
    }
    if !ty.is_scalar() {
        return None;
    }
    match (op, args) {
        (Op::ICmp(predicate), &[a, b]) if cursor.ty(a).is_int() => compare(cursor, predicate, a, b),
        (Op::Select, &[condition, a, b]) if ty.is_int() => selects::combine(cursor, ty, condition, a, b),
        (Op::Trunc, &[value]) => truncate(cursor, ty, value),
        (Op::SExt | Op::ZExt, &[value]) => extend(cursor, op, ty, flags, value),
        (Op::Gep(_), &[base, index]) if cursor.ty(index).bits() < 64 && cursor.function.as_int(index).is_none() => {
            let index = cursor.resize(Op::SExt, index, 64);
            Some(cursor.flagged(op, ty, flags, &[base, index]))
        }
        (Op::Or, &[a, b]) => {
            rotation(cursor, a, b).or_else(|| rotation(cursor, b, a)).or_else(|| in_narrow_type(cursor, op, a, b))
        }
        (Op::And, &[a, b]) if ty == Type::I1 => selects::range_test(cursor, a, b),
        (Op::And | Op::Xor, &[a, b]) => in_narrow_type(cursor, op, a, b),
        (Op::SMin | Op::SMax | Op::UMin | Op::UMax, &[a, b]) => {
            in_narrow_type(cursor, op, a, b).or_else(|| selects::saturation(cursor, op, a, b))
        }
        (Op::AShr, &[a, _]) if bounds(cursor.function, a).is_natural() => {
            Some(cursor.flagged(Op::LShr, ty, flags, args))
        }
        (Op::LShr, &[a, b]) => shift_right(cursor, a, b),
        (Op::SDiv | Op::SRem | Op::UDiv | Op::URem, &[a, b]) => divide(cursor, op, flags, a, b),
        (Op::IntToPtr, &[bits]) if cursor.ty(bits) == Type::I64 => {
            cursor.function.made_by(bits, Op::PtrToInt).map(|[it]| it)
        }
        (Op::SiToFp | Op::UiToFp | Op::FpExt | Op::FpTrunc, &[value]) => convert(cursor, op, ty, flags, value),
        (Op::FCmp(_), &[a, b]) => as_singles(cursor, a, b).map(|args| cursor.flagged(op, ty, flags, &args)),
        _ => None,
    }
}

/// The kind of extension that made a value, and its operand.
pub(super) fn extension(function: &Function, value: Value) -> Option<(Op, Value)> {
    let op = function[value].op;
    matches!(op, Op::ZExt | Op::SExt).then(|| (op, function.args(value)[0]))
}

/// The value of type `ty` that `extend` turns into `value`, if one is at hand.
pub(super) fn unextended(function: &mut Function, extend: Op, ty: Type, value: Value) -> Option<Value> {
    let Some(bits) = function.as_constant(value) else {
        return function.made_by(value, extend).map(|[source]| source).filter(|&source| function.ty(source) == ty);
    };
    let back = if extend == Op::SExt { sign_extend(bits, ty.bits()) as u128 } else { bits & ty.ones() };
    (back & function.ty(value).ones() == bits).then(|| function.constant(ty, bits))
}

/// A bitwise operation, a minimum or a maximum of extended operands.
fn in_narrow_type(cursor: &mut Cursor<'_>, op: Op, a: Value, b: Value) -> Option<Value> {
    let (extend, narrow) = extension(cursor.function, a)?;
    let other = unextended(cursor.function, extend, cursor.function.ty(narrow), b)?;
    let op = match (op, extend) {
        (Op::SMin, Op::ZExt) => Op::UMin,
        (Op::SMax, Op::ZExt) => Op::UMax,
        _ => op,
    };
    let result = cursor.binary(op, narrow, other);
    Some(cursor.cast(extend, result, cursor.ty(a)))
}

fn compare(cursor: &mut Cursor<'_>, predicate: IntPredicate, a: Value, b: Value) -> Option<Value> {
    use IntPredicate::*;
    let ty = cursor.ty(a);
    let constant = cursor.function.as_constant(b);
    if let Some((extend, narrow)) = extension(cursor.function, a)
        && let Some(other) = unextended(cursor.function, extend, cursor.function.ty(narrow), b)
    {
        return Some(cursor.compare(if extend == Op::ZExt { predicate.unsigned() } else { predicate }, narrow, other));
    }
    if let Some(result) =
        compare_widened(cursor, predicate, a, b).or_else(|| compare_widened(cursor, predicate.swapped(), b, a))
    {
        return Some(result);
    }
    match (predicate, constant?) {
        (Eq | Ne, bits) if ty == Type::I1 => Some(if (predicate == Eq) == (bits == 1) { a } else { cursor.not(a) }),
        (Slt, 0) if is_natural_counter(cursor.function, a) => Some(cursor.constant(Type::I1, 0)),
        (Sgt, bits) if bits == ty.ones() && is_natural_counter(cursor.function, a) => {
            Some(cursor.constant(Type::I1, 1))
        }
        (Ugt, 0) => Some(cursor.compare(Ne, a, b)),
        (Ult, 1) => Some(cursor.compare_constant(Eq, a, 0)),
        (Sge, bits) if bits != ty.sign_bit() => Some(cursor.compare_constant(Sgt, a, bits.wrapping_sub(1))),
        (Sle, bits) if bits != ty.sign_bit() - 1 => Some(cursor.compare_constant(Slt, a, bits.wrapping_add(1))),
        (Uge, bits) if bits != 0 => Some(cursor.compare_constant(Ugt, a, bits - 1)),
        (Ule, bits) if bits != ty.ones() => Some(cursor.compare_constant(Ult, a, bits + 1)),
        _ => None,
    }
}

/// Compares a widened counter itself, rather than its truncation.
fn compare_widened(cursor: &mut Cursor<'_>, predicate: IntPredicate, a: Value, b: Value) -> Option<Value> {
    let function = &*cursor.function;
    let [wide] = function.made_by(a, Op::Trunc)?;
    if !is_counter(function, wide) {
        return None;
    }
    let extend = match function[a].flags {
        flags if flags.contains(Flags::NSW) => Op::SExt,
        flags if flags.contains(Flags::NUW) && !predicate.is_signed() => Op::ZExt,
        _ => return None,
    };
    // Against data, the narrow comparison has more lanes.
    let is_bound = function[b].block != function[a].block && !matches!(function[b].op, Op::Load(_));
    if !is_bound {
        return None;
    }
    let bound = cursor.cast(extend, b, cursor.ty(wide));
    Some(cursor.compare(predicate, wide, bound))
}

fn is_natural_counter(function: &Function, value: Value) -> bool {
    let narrow = extension(function, value).map_or(value, |(_, narrow)| narrow);
    is_counter(function, narrow) && bounds(function, value).is_natural()
}

fn is_counter(function: &Function, value: Value) -> bool {
    function[function.made_by(value, Op::Add).map_or(value, |[old, _]| old)].op == Op::Phi
}

/// Extends arithmetic on a widened counter by doing it in the wide type.
fn extend(cursor: &mut Cursor<'_>, op: Op, ty: Type, flags: Flags, value: Value) -> Option<Value> {
    let no_wrap = if op == Op::SExt { Flags::NSW } else { Flags::NUW };
    if is_widened(cursor.function, no_wrap, ty, value, MAX_NARROWING_DEPTH) {
        let mut plain = Cursor::folding(cursor.function, cursor.block, fold);
        return Some(widened(&mut plain, op, no_wrap, ty, value, MAX_NARROWING_DEPTH));
    }
    let largest = cursor.ty(value).ones() >> u32::from(op == Op::SExt);
    if let Some([wide]) = cursor.function.made_by(value, Op::Trunc)
        && cursor.ty(wide) == ty
        && bounds(cursor.function, wide).largest() <= largest
    {
        return Some(wide);
    }
    let is_masked =
        op == Op::SExt && cursor.function[value].op == Op::And && bounds(cursor.function, value).is_natural();
    is_masked.then(|| cursor.flagged(Op::ZExt, ty, flags | Flags::NNEG, &[value]))
}

fn widened(cursor: &mut Cursor<'_>, extend: Op, no_wrap: Flags, ty: Type, value: Value, depth: u32) -> Value {
    match *cursor.function.args(value) {
        [wide] if is_widened(cursor.function, no_wrap, ty, value, depth) => wide,
        [a, b] if is_widened(cursor.function, no_wrap, ty, value, depth) => {
            let args = [a, b].map(|operand| widened(cursor, extend, no_wrap, ty, operand, depth - 1));
            cursor.flagged(cursor.function[value].op, ty, no_wrap, &args)
        }
        _ => cursor.cast(extend, value, ty),
    }
}

fn is_widened(function: &Function, no_wrap: Flags, ty: Type, value: Value, depth: u32) -> bool {
    function[value].flags.contains(no_wrap)
        && match (function[value].op, function.args(value)) {
            (Op::Trunc, &[wide]) => function.ty(wide) == ty,
            (Op::Add | Op::Sub | Op::Mul | Op::Shl, args) => {
                depth > 0 && args.iter().any(|&arg| is_widened(function, no_wrap, ty, arg, depth - 1))
            }
            _ => false,
        }
}

fn truncate(cursor: &mut Cursor<'_>, ty: Type, value: Value) -> Option<Value> {
    // The low bits of a funnel shift come from its second operand alone.
    if let Some([_, low, count]) = cursor.function.made_by(value, Op::Fshl)
        && let width = u128::from(cursor.ty(value).bits())
        && let Some(count) = cursor.function.as_constant(count).filter(|it| (ty.bits().into()..width).contains(it))
    {
        let shifted = cursor.with_constant(Op::LShr, low, width - count);
        return Some(cursor.cast(Op::Trunc, shifted, ty));
    }
    let mut plain = Cursor::folding(cursor.function, cursor.block, fold);
    was_promoted(plain.function, ty, value, MAX_NARROWING_DEPTH)
        .then(|| narrowed(&mut plain, ty, value, MAX_NARROWING_DEPTH))
}

/// The operands whose low bits alone decide those of `value`.
fn low_bit_operands(function: &Function, ty: Type, value: Value) -> &[Value] {
    let args = function.args(value);
    match function[value].op {
        Op::Add | Op::Sub | Op::Mul | Op::And | Op::Or | Op::Xor => args,
        Op::Select => &args[1..],
        Op::Shl if bounds(function, args[1]).largest() < ty.bits().into() => args,
        _ => &[],
    }
}

/// Whether a value of type `ty` was extended to take part in `value`.
fn was_promoted(function: &Function, ty: Type, value: Value, depth: u32) -> bool {
    let is_promoted = |&operand: &Value| match extension(function, operand) {
        Some((_, source)) => function.ty(source) == ty,
        None => is_shifted_out(function, ty, operand) || was_promoted(function, ty, operand, depth - 1),
    };
    depth > 0 && low_bit_operands(function, ty, value).iter().any(is_promoted)
}

/// Whether a shift or a product leaves only zeros in the low bits, as when fields are packed into a word.
fn is_shifted_out(function: &Function, ty: Type, value: Value) -> bool {
    matches!(function[value].op, Op::Shl | Op::Mul) && bounds(function, value).known.trailing_zeros() >= ty.bits()
}

fn narrowed(cursor: &mut Cursor<'_>, ty: Type, value: Value, depth: u32) -> Value {
    let op = cursor.function[value].op;

    match *low_bit_operands(cursor.function, ty, value) {
        [a, b] if depth > 0 => {
            let [a, b] = [a, b].map(|operand| narrowed(cursor, ty, operand, depth - 1));
            if op == Op::Select { cursor.select(cursor.function.args(value)[0], a, b) } else { cursor.binary(op, a, b) }
        }
        _ if is_shifted_out(cursor.function, ty, value) => cursor.constant(ty, 0),
        _ => cursor.cast(Op::Trunc, value, ty),
    }
}

/// Gets back a field that was packed into the high bits of a word.
fn shift_right(cursor: &mut Cursor<'_>, value: Value, count: Value) -> Option<Value> {
    let function = &*cursor.function;
    let bits = function.as_constant(count).filter(|&bits| bits < function.ty(value).bits().into())?;
    let packed = match function.made_by(value, Op::Or) {
        Some([low, high]) if bounds(function, low).largest() >> bits == 0 => high,
        _ => value,
    };
    if let Some(constant) = function.as_constant(packed) {
        return Some(cursor.constant(cursor.ty(value), constant >> bits));
    }
    let [field, shift] = function.made_by(packed, Op::Shl)?;
    (shift == count && function[packed].flags.contains(Flags::NUW)).then_some(field)
}

/// Divides without sign where that is the same, and in as few bits as the operands have.
fn divide(cursor: &mut Cursor<'_>, op: Op, flags: Flags, a: Value, b: Value) -> Option<Value> {
    let ty = cursor.ty(a);
    let largest = bounds(cursor.function, a).largest().max(bounds(cursor.function, b).largest());
    if matches!(op, Op::SDiv | Op::SRem) {
        let unsigned = if op == Op::SDiv { Op::UDiv } else { Op::URem };
        return (largest < ty.sign_bit()).then(|| cursor.flagged(unsigned, ty, flags, &[a, b]));
    }
    let bits = (128 - largest.leading_zeros()).next_power_of_two().max(8);
    if bits >= ty.bits() {
        return None;
    }
    let [a, b] = [a, b].map(|operand| cursor.resize(Op::ZExt, operand, bits));
    let result = cursor.binary(op, a, b);
    Some(cursor.cast(Op::ZExt, result, ty))
}

/// `high << n | low >> (width - n)`, and `x << (n & mask) | x >> (-n & mask)`.
fn rotation(cursor: &mut Cursor<'_>, left: Value, right: Value) -> Option<Value> {
    let function = &*cursor.function;
    let [low, down] = function.made_by(right, Op::LShr)?;
    let ty = function.ty(right);
    let width = u128::from(ty.bits());
    if is_product_shifted(function, left, low, down) == Some(true) {
        return Some(cursor.emit(Op::Fshr, ty, &[low, low, down]));
    }
    let [high, up] = function.made_by(left, Op::Shl)?;
    let is = |value: Value, number: u128| function.as_constant(value) == Some(number);
    // Casts and the mask leave a count as it is, modulo a width that is a power of two.
    let residue = |count: Value| {
        let inner = |&it: &Value| match (function[it].op, function.args(it)) {
            (Op::And, &[inner, mask]) => is(mask, width - 1).then_some(inner),
            (Op::ZExt | Op::Trunc, &[inner]) => {
                (function.ty(inner).bits().min(function.ty(it).bits()) >= 8).then_some(inner)
            }
            _ => None,
        };
        std::iter::successors(Some(count), inner).take(4).last().unwrap_or(count)
    };
    let complements = |a: Value, b: Value| match (function.as_constant(b), function.made_by(residue(a), Op::Sub)) {
        (Some(count), _) => count < width && is(a, width - count),
        (_, Some([from, count])) if residue(a) == a => count == b && is(from, width),
        (_, Some([from, count])) => {
            high == low && width.is_power_of_two() && residue(count) == residue(b) && (is(from, 0) || is(from, width))
        }
        _ => false,
    };
    if complements(down, up) {
        return Some(cursor.emit(Op::Fshl, ty, &[high, low, up]));
    }
    complements(up, down).then(|| cursor.emit(Op::Fshr, ty, &[high, low, down]))
}

/// Whether `shifted` is `product << (width - down)`, with the shift folded into the constant factor.
fn is_product_shifted(function: &Function, shifted: Value, product: Value, down: Value) -> Option<bool> {
    let [x, scaled] = function.made_by(shifted, Op::Mul)?;
    let [y, factor] = function.made_by(product, Op::Mul)?;
    let ty = function.ty(x);
    let down = function.as_constant(down).filter(|&down| down > 0)?;
    let up = u128::from(ty.bits()).checked_sub(down)?;
    Some(x == y && function.as_constant(factor)? << up & ty.ones() == function.as_constant(scaled)?)
}

/// Converts constants, and computes in `float` what was widened only to be rounded again.
fn convert(cursor: &mut Cursor<'_>, op: Op, ty: Type, flags: Flags, value: Value) -> Option<Value> {
    let inst = cursor.function[value];
    match (op, inst.op, cursor.function.args(value)) {
        (Op::FpExt, Op::Const(bits), _) => Some(cursor.float(ty, f32::from_bits(bits as u32).into())),
        (Op::FpTrunc, Op::Const(bits), _) => Some(cursor.float(ty, f64::from_bits(bits))),
        (Op::SiToFp | Op::UiToFp, Op::Const(_), _) => {
            let number =
                i32::try_from(cursor.function.as_int(value)?).ok().filter(|&it| op == Op::SiToFp || it >= 0)?;
            Some(cursor.float(ty, number.into()))
        }
        (Op::SiToFp | Op::UiToFp, Op::ZExt, &[narrow]) => Some(cursor.emit(Op::UiToFp, ty, &[narrow])),
        (Op::SiToFp, Op::SExt, &[narrow]) => Some(cursor.emit(op, ty, &[narrow])),
        (Op::FpTrunc, Op::FpExt, &[single]) => Some(single),
        // A double has more than twice the digits, so rounding twice changes nothing.
        (Op::FpTrunc, Op::FAdd | Op::FSub | Op::FMul | Op::FDiv, &[a, b]) => {
            as_singles(cursor, a, b).map(|args| cursor.flagged(inst.op, ty, inst.flags & flags, &args))
        }
        _ => None,
    }
}

/// Two floats with exactly the values of two doubles.
fn as_singles(cursor: &mut Cursor<'_>, a: Value, b: Value) -> Option<[Value; 2]> {
    let mut single = |value: Value| match cursor.function[value].op {
        Op::FpExt => Some(cursor.function.args(value)[0]),
        Op::Const(bits) if cursor.ty(value) == Type::F64 => {
            let number = f64::from_bits(bits);
            (f64::from(number as f32) == number).then(|| cursor.float(Type::F32, number))
        }
        _ => None,
    };
    Some([single(a)?, single(b)?])
}
