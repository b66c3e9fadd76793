//! Local rules that make an instruction needless or simpler. Constants end up on the right.

use smallvec::SmallVec;

use super::evaluate;
use crate::ir::{Cursor, Flags, IntPredicate, Op, POISON_LANE, Type, Value};

/// A value equal to the given instruction, for which it may write simpler ones.
pub(crate) fn fold(cursor: &mut Cursor<'_>, op: Op, ty: Type, flags: Flags, args: &[Value]) -> Option<Value> {
    let first = cursor.function.as_constant(*args.first()?);
    if let Some(value) = first.and_then(|_| constants(cursor, op, ty, args)) {
        return Some(value);
    }
    match (op, args) {
        (Op::Gep(scale), &[base, index]) => address(cursor, scale, ty, base, index),
        (Op::ICmp(predicate), &[a, b]) => compare(cursor, predicate, ty, a, b),
        (Op::Select, &[condition, a, b]) => select(cursor, ty, flags, condition, a, b),
        (Op::Trunc | Op::ZExt | Op::SExt, &[value]) => resize(cursor, op, ty, value),
        (Op::Bitcast, &[value]) => match cursor.function.made_by(value, Op::Bitcast) {
            _ if cursor.ty(value) == ty => Some(value),
            Some([source]) => Some(cursor.emit(op, ty, &[source])),
            None => None,
        },
        (Op::Freeze, &[value]) => matches!(cursor.function[value].op, Op::Freeze | Op::Literal(_)).then_some(value),
        (Op::ExtractLane, &[vector, lane]) => extract(cursor, ty, vector, lane),
        (Op::ExtractValue(field), &[pair]) => match (cursor.function[pair].op, cursor.function.args(pair)) {
            (Op::InsertValue(inserted), &[_, value]) if inserted == field => Some(value),
            (Op::InsertValue(_), &[rest, _]) => cursor.function.made_by(rest, Op::InsertValue(field)).map(|[_, it]| it),
            _ => None,
        },
        (Op::Shuffle(mask), &[source, ..]) => {
            let mut lanes = cursor.function.words(mask).iter().zip(0..);
            let is_identity = lanes.all(|(&lane, position)| lane == position || lane == POISON_LANE);
            (is_identity && cursor.ty(source) == ty).then_some(source)
        }
        (_, &[a, b]) if first.is_some() && op.commutes() && cursor.function.as_constant(b).is_none() => {
            Some(cursor.flagged(op, ty, flags, &[b, a]))
        }
        (_, &[a, b]) if ty.is_int() => match cursor.function.as_constant(b) {
            Some(constant) => with_constant(cursor, op, ty, flags, a, constant),
            None => binary(cursor, op, ty, a, b),
        },
        _ => None,
    }
}

/// An operation whose first operand is a constant.
fn constants(cursor: &mut Cursor<'_>, op: Op, ty: Type, args: &[Value]) -> Option<Value> {
    let bits: SmallVec<[u128; 3]> = args.iter().map(|&arg| cursor.function.as_constant(arg)).collect::<Option<_>>()?;
    let operand = cursor.ty(args[0]);
    let result = match op {
        Op::Splat | Op::Freeze | Op::ExtractLane | Op::ExtractValue(_) => bits[0],
        Op::Bitcast if operand.lanes() == ty.lanes() => bits[0],
        Op::Bitcast if bits[0] == 0 => 0,
        Op::Bitcast if bits[0] == operand.ones() => ty.ones(),
        Op::Shuffle(_) if bits.iter().all(|&it| it == bits[0]) => bits[0],
        Op::FNeg => bits[0] ^ ty.sign_bit(),
        Op::LaneMask => {
            let count = bits[1].saturating_sub(bits[0]);
            return Some(cursor.function.vector_constant(ty, (0..ty.lanes()).map(|i| (u128::from(i) < count).into())));
        }
        _ => evaluate(op, ty, operand, &bits)?,
    };
    Some(cursor.constant(ty, result))
}

fn with_constant(cursor: &mut Cursor<'_>, op: Op, ty: Type, flags: Flags, value: Value, bits: u128) -> Option<Value> {
    use Op::*;
    let ones = ty.ones();
    match op {
        Add | Sub | Or | Xor | Shl | LShr | AShr | UMax | USubSat if bits == 0 => return Some(value),
        Mul | UDiv | SDiv if bits == 1 => return Some(value),
        And | UMin if bits == ones => return Some(value),
        Mul | And | UMin if bits == 0 => return Some(cursor.constant(ty, 0)),
        Or | UMax if bits == ones => return Some(cursor.constant(ty, ones)),
        Mul if bits == ones => return Some(cursor.negate(value)),
        Mul | UDiv if bits.is_power_of_two() && bits != ty.sign_bit() => {
            let count = cursor.constant(ty, bits.trailing_zeros().into());
            return Some(cursor.flagged(if op == Mul { Shl } else { LShr }, ty, flags, &[value, count]));
        }
        URem if bits.is_power_of_two() => return Some(cursor.with_constant(And, value, bits - 1)),
        Sub if bits != ty.sign_bit() && !flags.contains(Flags::NUW) => {
            let negated = cursor.constant(ty, bits.wrapping_neg());
            return Some(cursor.flagged(Add, ty, flags, &[value, negated]));
        }
        _ => {}
    }
    let inner = cursor.function[value];
    let &[a, b] = cursor.function.args(value) else { return None };
    match (op, inner.op) {
        (Xor, ICmp(predicate)) => Some(cursor.compare(predicate.inverted(), a, b)),
        (Xor, FCmp(predicate)) => Some(cursor.flagged(FCmp(predicate.inverted()), ty, inner.flags, &[a, b])),
        (And, And) | (Or, Or) | (Xor, Xor) | (Add, Add) => {
            // A step of a counter keeps its place: others would hold the old value past the new one.
            if cursor.function[a].op == Phi && op == Add || flags != Flags::NONE && ty.bits() < 64 {
                return None;
            }
            let merged = evaluate(op, ty, ty, &[cursor.function.as_constant(b)?, bits])?;
            Some(cursor.with_constant(op, a, merged))
        }
        _ => None,
    }
}

fn binary(cursor: &mut Cursor<'_>, op: Op, ty: Type, a: Value, b: Value) -> Option<Value> {
    let function = &*cursor.function;
    match op {
        Op::And | Op::Or | Op::UMin | Op::UMax | Op::SMin | Op::SMax if a == b => Some(a),
        Op::Sub | Op::Xor if a == b => Some(cursor.constant(ty, 0)),
        Op::Sub => match function.made_by(a, Op::Add)? {
            [x, y] if x == b => Some(y),
            [x, y] if y == b => Some(x),
            _ => None,
        },
        _ => None,
    }
}

fn compare(cursor: &mut Cursor<'_>, predicate: IntPredicate, ty: Type, a: Value, b: Value) -> Option<Value> {
    use IntPredicate::*;
    let outcome = match (cursor.function.as_constant(a), predicate, cursor.function.as_constant(b)) {
        _ if a == b => matches!(predicate, Eq | Ule | Uge | Sle | Sge),
        (Some(_), _, None) => return Some(cursor.compare(predicate.swapped(), b, a)),
        (_, Ult | Uge, Some(0)) => predicate == Uge,
        (_, Ugt | Ule, Some(bits)) if bits == cursor.ty(a).ones() => predicate == Ule,
        (_, Eq | Ne, Some(0)) => {
            let [flag] = cursor.function.made_by(a, Op::ZExt).filter(|&[flag]| cursor.ty(flag).is_bool())?;
            return Some(if predicate == Ne { flag } else { cursor.not(flag) });
        }
        _ => return None,
    };
    Some(cursor.constant(ty, outcome.into()))
}

fn select(cursor: &mut Cursor<'_>, ty: Type, flags: Flags, condition: Value, a: Value, b: Value) -> Option<Value> {
    let function = &*cursor.function;
    match (function.as_constant(condition), function.as_constant(a), function.as_constant(b)) {
        (Some(0), ..) => Some(b),
        (Some(_), ..) => Some(a),
        _ if a == b || function[b].op == Op::Poison => Some(a),
        _ if function[a].op == Op::Poison => Some(b),
        (_, Some(1), Some(0)) if ty == function.ty(condition) => Some(condition),
        (_, Some(0), Some(1)) if ty == function.ty(condition) => Some(cursor.not(condition)),
        _ => {
            let [inner, ones] = function.made_by(condition, Op::Xor)?;
            (function.as_constant(ones) == Some(1)).then(|| cursor.flagged(Op::Select, ty, flags, &[inner, b, a]))
        }
    }
}

fn resize(cursor: &mut Cursor<'_>, op: Op, ty: Type, value: Value) -> Option<Value> {
    let inner = cursor.function[value].op;
    let &[source] = cursor.function.args(value) else { return None };
    match (op, inner) {
        (Op::Trunc, Op::Trunc | Op::ZExt | Op::SExt) | (Op::ZExt | Op::SExt, Op::ZExt) | (Op::SExt, Op::SExt) => {
            Some(cursor.resize(inner, source, ty.bits()))
        }
        _ => None,
    }
}

fn address(cursor: &mut Cursor<'_>, scale: u64, ty: Type, base: Value, index: Value) -> Option<Value> {
    let bytes = cursor.function.as_int(index).filter(|_| cursor.ty(base) == ty)?.wrapping_mul(scale as i64);
    if bytes == 0 {
        return Some(base);
    }
    match (cursor.function[base].op, cursor.function.args(base)) {
        (Op::Gep(scale), &[root, first]) if cursor.ty(root) == ty && cursor.function[root].op != Op::Phi => {
            let first = cursor.function.as_int(first)?.wrapping_mul(scale as i64);
            Some(cursor.offset(root, first.wrapping_add(bytes)))
        }
        _ => None,
    }
}

fn extract(cursor: &mut Cursor<'_>, ty: Type, vector: Value, lane: Value) -> Option<Value> {
    let function = &*cursor.function;
    match (function[vector].op, function.args(vector)) {
        (Op::Splat, &[scalar]) => Some(scalar),
        (Op::InsertLane, &[_, scalar, inserted]) if inserted == lane => Some(scalar),
        (Op::Const(bits), _) => Some(cursor.constant(ty, bits.into())),
        (Op::Literal(words), _) => {
            let bits = *function.words(words).get(usize::try_from(function.as_constant(lane)?).ok()?)?;
            Some(cursor.constant(ty, bits.into()))
        }
        _ => None,
    }
}
