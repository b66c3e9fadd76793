//! Local rules that make an instruction needless or simpler. Constants end up on the right.

use smallvec::SmallVec;

use crate::analysis::{evaluate, simplify};
use crate::ir::{Cursor, Flags, Function, IntPredicate, Op, POISON_LANE, Type, Value};

/// A value equal to the given instruction, for which it may write simpler ones.
pub(crate) fn fold(cursor: &mut Cursor<'_>, op: Op, ty: Type, flags: Flags, args: &[Value]) -> Option<Value> {
    if let Some(simpler) = simplify(cursor.function, op, ty, args) {
        return Some(simpler.left_or_else(|bits| cursor.constant(ty, bits)));
    }
    if let &[a, b] = args
        && ty.is_vector()
        && ty.is_int()
        && let Some(value) = lane_by_lane(cursor, op, ty, a, b).or_else(|| moved_field(cursor, op, a, b))
    {
        return Some(value);
    }
    let first = cursor.function.as_constant(*args.first()?);
    if first.is_some()
        && let Some(value) = rearranged_constants(cursor, op, ty, args)
    {
        return Some(value);
    }
    match (op, args) {
        (Op::Gep(scale), &[base, index]) => address(cursor, scale, ty, base, index),
        (Op::ICmp(predicate), &[a, b]) => compare(cursor, predicate, a, b),
        (Op::Select, &[condition, a, b]) => select(cursor, ty, flags, condition, a, b),
        (Op::Trunc | Op::ZExt | Op::SExt, &[value]) => resize(cursor, op, ty, value),
        (Op::Bitcast, &[value]) => match cursor.function.made_by(value, Op::Bitcast) {
            _ if cursor.ty(value) == ty => Some(value),
            Some([source]) => Some(cursor.emit(op, ty, &[source])),
            None => None,
        },
        (Op::Store(_), &[address, data]) if cursor.ty(data).is_vector() && !cursor.ty(data).is_bool() => {
            let [word] = cursor.function.made_by(data, Op::Bitcast).filter(|&[it]| cursor.ty(it).is_scalar())?;
            Some(cursor.emit(op, ty, &[address, word]))
        }
        (Op::Freeze, &[value]) => matches!(cursor.function[value].op, Op::Freeze | Op::Literal(_)).then_some(value),
        (Op::ExtractLane, &[vector, lane]) => extract(cursor, ty, vector, lane),
        (Op::InsertLane, &[vector, scalar, lane]) => insert(cursor.function, vector, scalar, lane),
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
            None if op == Op::Sub => difference(cursor, a, b),
            None => None,
        },
        _ => None,
    }
}

/// The lanes of a vector of constants.
fn constant_lanes(function: &Function, vector: Value) -> Option<impl Iterator<Item = u64> + Clone> {
    let (words, repeats) = match &function[vector].op {
        Op::Literal(words) => (function.words(*words), 1),
        Op::Const(bits) => (std::slice::from_ref(bits), function.ty(vector).lanes() as usize),
        _ => return None,
    };
    Some(words.iter().flat_map(move |&word| std::iter::repeat_n(word, repeats)))
}

/// Arithmetic on constants that differ from lane to lane.
fn lane_by_lane(cursor: &mut Cursor<'_>, op: Op, ty: Type, a: Value, b: Value) -> Option<Value> {
    if !matches!(op, Op::Add | Op::Sub | Op::Mul | Op::And | Op::Or | Op::Xor) {
        return None;
    }
    let pairs = constant_lanes(cursor.function, a)?.zip(constant_lanes(cursor.function, b)?);
    let lanes = pairs.map(|(a, b)| Some(evaluate(op, ty.element(), ty.element(), &[a.into(), b.into()])? as u64));
    let lanes: SmallVec<[u64; 16]> = lanes.collect::<Option<_>>()?;
    Some(cursor.function.vector_constant(ty, lanes))
}

/// A field that each lane shifts down by its own constant, and then up again by less, takes one shift.
fn moved_field(cursor: &mut Cursor<'_>, op: Op, a: Value, b: Value) -> Option<Value> {
    let function = &*cursor.function;
    let (shifted, up, mask) = match op {
        Op::Shl => {
            let [shifted, mask] = function.made_by(a, Op::And)?;
            let up = function.as_constant(b).filter(|&up| up < 64)?;
            (shifted, up, function.as_constant(mask)? << up)
        }
        Op::And => {
            let [shifted, up] = function.made_by(a, Op::Shl)?;
            let up = function.as_constant(up).filter(|&up| up < 64)?;
            (shifted, up, function.as_constant(b)? >> up << up)
        }
        _ => return None,
    };
    let ty = function.ty(a);
    let [word, counts] =
        function.made_by(shifted, Op::LShr).filter(|it| matches!(function[it[1]].op, Op::Literal(_)))?;
    let counts: SmallVec<[u64; 16]> =
        constant_lanes(function, counts)?.map(|count| count.checked_sub(up as u64)).collect::<Option<_>>()?;
    let counts = cursor.function.vector_constant(ty, counts);
    let moved = cursor.binary(Op::LShr, word, counts);
    Some(cursor.with_constant(Op::And, moved, mask & ty.ones()))
}

/// An operation that only moves the bits of constants.
fn rearranged_constants(cursor: &mut Cursor<'_>, op: Op, ty: Type, args: &[Value]) -> Option<Value> {
    let bits: SmallVec<[u128; 3]> = args.iter().map(|&arg| cursor.function.as_constant(arg)).collect::<Option<_>>()?;
    let operand = cursor.ty(args[0]);
    let result = match op {
        Op::Splat | Op::Freeze | Op::ExtractLane | Op::ExtractValue(_) | Op::Lookup => bits[0],
        Op::Bitcast if operand.lanes() == ty.lanes() => bits[0],
        Op::Bitcast if bits[0] == 0 => 0,
        Op::Bitcast if bits[0] == operand.ones() => ty.ones(),
        Op::Shuffle(_) if bits.iter().all(|&it| it == bits[0]) => bits[0],
        Op::FNeg => bits[0] ^ ty.sign_bit(),
        Op::LaneMask => {
            let count = bits[1].saturating_sub(bits[0]);
            return Some(cursor.function.vector_constant(ty, (0..ty.lanes()).map(|i| (u128::from(i) < count).into())));
        }
        _ => return None,
    };
    Some(cursor.constant(ty, result))
}

fn with_constant(cursor: &mut Cursor<'_>, op: Op, ty: Type, flags: Flags, value: Value, bits: u128) -> Option<Value> {
    use Op::*;
    let ones = ty.ones();
    match op {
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

/// A sum less one of its terms.
fn difference(cursor: &Cursor<'_>, sum: Value, term: Value) -> Option<Value> {
    match cursor.function.made_by(sum, Op::Add)? {
        [x, y] if x == term => Some(y),
        [x, y] if y == term => Some(x),
        _ => None,
    }
}

fn compare(cursor: &mut Cursor<'_>, predicate: IntPredicate, a: Value, b: Value) -> Option<Value> {
    match (cursor.function.as_constant(a), cursor.function.as_constant(b)) {
        (Some(_), None) => Some(cursor.compare(predicate.swapped(), b, a)),
        (_, Some(0)) if predicate.is_equality() => {
            let [flag] = cursor.function.made_by(a, Op::ZExt).filter(|&[flag]| cursor.ty(flag).is_bool())?;
            Some(if predicate == IntPredicate::Ne { flag } else { cursor.not(flag) })
        }
        _ => None,
    }
}

fn select(cursor: &mut Cursor<'_>, ty: Type, flags: Flags, condition: Value, a: Value, b: Value) -> Option<Value> {
    let function = &*cursor.function;
    match (function.as_constant(a), function.as_constant(b)) {
        _ if function[b].op == Op::Poison => Some(a),
        _ if function[a].op == Op::Poison => Some(b),
        (Some(1), Some(0)) if ty == function.ty(condition) => Some(condition),
        (Some(0), Some(1)) if ty == function.ty(condition) => Some(cursor.not(condition)),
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
    if cursor.ty(base) != ty {
        return None;
    }
    let bytes = cursor.function.as_int(index)?.wrapping_mul(scale as i64);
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

/// A constant in a vector of constants. It takes the place of poison in all lanes.
fn insert(function: &mut Function, vector: Value, scalar: Value, lane: Value) -> Option<Value> {
    let ty = function.ty(vector);
    let bits = function.as_constant(scalar).filter(|_| !ty.is_ptr())?;
    let lane = usize::try_from(function.as_constant(lane)?).ok()?;
    if function[vector].op == Op::Poison {
        return Some(function.constant(ty, bits));
    }
    let mut lanes: SmallVec<[u64; 16]> = constant_lanes(function, vector)?.collect();
    *lanes.get_mut(lane)? = bits as u64;
    Some(function.vector_constant(ty, lanes))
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
