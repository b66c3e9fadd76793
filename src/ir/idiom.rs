//! What each idiom means in plain operations.
//!
//! The printer writes these definitions as portable LLVM IR, and a back end falls back on them
//! where it has no instruction for the idiom.

use smallvec::SmallVec;

use super::{Cursor, Function, Op, POISON_LANE, Type, Value};

/// A copy of `function` in which every operation has a direct LLVM spelling.
pub(crate) fn without_idioms(function: &Function) -> Function {
    let mut plain = function.clone();
    plain.expand_all(|cursor, value| define(cursor, value).or_else(|| in_bytes(cursor, value)));
    plain
}

/// An address whose step is larger than any type, as a counter that wraps may have, with its distance multiplied out.
fn in_bytes(cursor: &mut Cursor<'_>, address: Value) -> Option<Value> {
    let (Op::Gep(scale), &[base, index]) = (cursor.function[address].op, cursor.function.args(address)) else {
        return None;
    };
    (scale > Type::MAX_BYTES).then(|| {
        let index = cursor.resize(Op::SExt, index, 64);
        let distance = cursor.with_constant(Op::Mul, index, scale.into());
        cursor.emit(Op::Gep(1), cursor.ty(address), &[base, distance])
    })
}

/// Writes the definition of `value` if it is an idiom.
pub(crate) fn define(cursor: &mut Cursor<'_>, value: Value) -> Option<Value> {
    let op = cursor.function[value].op;
    let ty = cursor.ty(value);
    let args: SmallVec<[Value; 4]> = cursor.function.args(value).into();
    let bits = ty.bits();
    Some(match op {
        Op::SMulHigh | Op::UMulHigh if ty.is_vector() && bits == 64 => multiply_halves(cursor, op, args[0], args[1]),
        Op::SMulHigh | Op::UMulHigh => {
            let extend = if op == Op::SMulHigh { Op::SExt } else { Op::ZExt };
            let [a, b] = [0, 1].map(|i| cursor.resize(extend, args[i], 2 * bits));
            let product = cursor.binary(Op::Mul, a, b);
            let high = cursor.with_constant(Op::LShr, product, bits.into());
            cursor.cast(Op::Trunc, high, ty)
        }
        Op::Average => {
            let either = cursor.binary(Op::Or, args[0], args[1]);
            let differing = cursor.binary(Op::Xor, args[0], args[1]);
            let half = cursor.with_constant(Op::LShr, differing, 1);
            cursor.binary(Op::Sub, either, half)
        }
        Op::AbsDiff => {
            let [high, low] = [Op::UMax, Op::UMin].map(|op| cursor.binary(op, args[0], args[1]));
            cursor.binary(Op::Sub, high, low)
        }
        Op::MulRounded => {
            let [a, b] = [0, 1].map(|i| cursor.resize(Op::SExt, args[i], 32));
            let product = cursor.binary(Op::Mul, a, b);
            let raised = cursor.with_constant(Op::Add, product, 1 << 14);
            let high = cursor.with_constant(Op::LShr, raised, 15);
            cursor.cast(Op::Trunc, high, ty)
        }
        Op::BitCompress => compress_bits(cursor, args[0], args[1]),
        Op::RoughReciprocal | Op::RoughReciprocalRoot => {
            let divisor = if op == Op::RoughReciprocal { args[0] } else { cursor.unary(Op::Sqrt, args[0]) };
            let one = cursor.float(ty, 1.0);
            cursor.binary(Op::FDiv, one, divisor)
        }
        Op::FpToSiWrap => {
            let whole = cursor.cast(Op::FpToSiSat, args[0], Type::I64);
            cursor.cast(Op::Trunc, whole, ty)
        }
        Op::Lookup => look_up(cursor, ty, args[0], args[1]),
        Op::PackSigned | Op::PackUnsigned => {
            let (low, high) = if op == Op::PackSigned { (!(ty.ones() >> 1), ty.ones() >> 1) } else { (0, ty.ones()) };
            let raised = cursor.with_constant(Op::SMax, args[0], low);
            let clamped = cursor.with_constant(Op::SMin, raised, high);
            cursor.cast(Op::Trunc, clamped, ty)
        }
        Op::Dot(kind) => {
            let [a, b] = [0, 1].map(|i| cursor.resize(kind.extensions()[i], args[1 + i], 32));
            let products = cursor.binary(Op::Mul, a, b);
            let sums = sum_groups(cursor, products, kind.group());
            cursor.binary(Op::Add, args[0], sums)
        }
        Op::CountLanes | Op::FirstLane => ask_by_bits(cursor, op, args[0]),
        Op::SumAbsDiff => {
            let distances = cursor.binary(Op::AbsDiff, args[0], args[1]);
            let wide = cursor.resize(Op::ZExt, distances, 16);
            let sums = sum_groups(cursor, wide, 8);
            cursor.resize(Op::ZExt, sums, 64)
        }
        Op::Splat => {
            let blank = cursor.function.poison(ty);
            let first = cursor.insert_lane(blank, args[0], 0);
            cursor.shuffle(&[first, blank], (0..ty.lanes()).map(|_| 0))
        }
        Op::Shuffle(mask) if args.len() != 2 => {
            let mask: Vec<u64> = cursor.function.words(mask).into();
            shuffle_in_pairs(cursor, &args, &mask)
        }
        _ => return None,
    })
}

/// Counts the lanes of a mask, or finds the first, in the integer that has a bit for each.
pub(crate) fn ask_by_bits(cursor: &mut Cursor<'_>, question: Op, mask: Value) -> Value {
    let bits = cursor.emit(Op::Bitcast, Type::int(cursor.ty(mask).lanes()), &[mask]);
    let word = cursor.resize(Op::ZExt, bits, 64);
    cursor.unary(if question == Op::CountLanes { Op::Ctpop } else { Op::Cttz }, word)
}

/// The high half of a 64-bit product from four 32-bit ones, since no vector has 128-bit lanes.
fn multiply_halves(cursor: &mut Cursor<'_>, op: Op, a: Value, b: Value) -> Value {
    let shift = if op == Op::SMulHigh { Op::AShr } else { Op::LShr };
    let [a_low, b_low] = [a, b].map(|it| cursor.with_constant(Op::And, it, u32::MAX.into()));
    let [a_high, b_high] = [a, b].map(|it| cursor.with_constant(shift, it, 32));
    let multiply_add = |cursor: &mut Cursor<'_>, left, right, addend| {
        let product = cursor.binary(Op::Mul, left, right);
        cursor.binary(Op::Add, product, addend)
    };
    let lowest = cursor.binary(Op::Mul, a_low, b_low);
    let carry = cursor.with_constant(Op::LShr, lowest, 32);
    let first = multiply_add(cursor, a_high, b_low, carry);
    let first_low = cursor.with_constant(Op::And, first, u32::MAX.into());
    let second = multiply_add(cursor, a_low, b_high, first_low);
    let [first_high, second_high] = [first, second].map(|it| cursor.with_constant(shift, it, 32));
    let carries = cursor.binary(Op::Add, first_high, second_high);
    multiply_add(cursor, a_high, b_high, carries)
}

/// Each picked bit moves down by the number of unpicked ones below it: by one binary digit of that number in each round.
fn compress_bits(cursor: &mut Cursor<'_>, value: Value, mask: Value) -> Value {
    let bits = cursor.ty(value).bits();
    let distances = || (0..7).map(|log| 1_u128 << log).take_while(|&distance| distance < bits.into());
    let mut picked = cursor.binary(Op::And, value, mask);
    let mut gaps = cursor.not(mask);
    for distance in distances() {
        let has_odd_gaps = distances().fold(gaps, |parity, reach| {
            let lower = cursor.with_constant(Op::Shl, parity, reach);
            cursor.binary(Op::Xor, parity, lower)
        });
        let moving = cursor.binary(Op::And, picked, has_odd_gaps);
        let staying = cursor.binary(Op::Xor, picked, moving);
        let moved = cursor.with_constant(Op::LShr, moving, distance);
        picked = cursor.binary(Op::Or, staying, moved);
        let has_even_gaps = cursor.not(has_odd_gaps);
        gaps = cursor.binary(Op::And, gaps, has_even_gaps);
    }
    picked
}

fn look_up(cursor: &mut Cursor<'_>, ty: Type, table: Value, index: Value) -> Value {
    let index = cursor.with_constant(Op::And, index, (cursor.ty(table).lanes() - 1).into());
    if !ty.is_vector() {
        return cursor.emit(Op::ExtractLane, ty, &[table, index]);
    }
    let blank = cursor.function.poison(ty);
    (0..ty.lanes()).fold(blank, |entries, lane| {
        let place = cursor.extract_lane(index, lane);
        let entry = cursor.emit(Op::ExtractLane, ty.element(), &[table, place]);
        cursor.insert_lane(entries, entry, lane)
    })
}

/// Adds up each run of `group` neighbouring lanes.
fn sum_groups(cursor: &mut Cursor<'_>, vector: Value, group: u32) -> Value {
    let count = u64::from(cursor.ty(vector).lanes() / group);
    let group = u64::from(group);
    let mut sums = cursor.shuffle(&[vector], (0..count).map(|lane| lane * group));
    for member in 1..group {
        let next = cursor.shuffle(&[vector], (0..count).map(|lane| lane * group + member));
        sums = cursor.binary(Op::Add, sums, next);
    }
    sums
}

/// Takes what each pair of sources contributes, and blends the contributions.
fn shuffle_in_pairs(cursor: &mut Cursor<'_>, sources: &[Value], mask: &[u64]) -> Value {
    let source_type: Type = cursor.ty(sources[0]);
    let width = 2 * u64::from(source_type.lanes());
    let count = mask.len() as u64;
    let blank = cursor.function.poison(source_type);
    let mut result = None;
    for (index, pair) in (0..).zip(sources.chunks(2)) {
        let is_here = |lane: u64| lane / width == index;
        let picks = mask.iter().map(|&lane| if is_here(lane) { lane % width } else { POISON_LANE });
        let share = cursor.shuffle(&[pair[0], pair.get(1).copied().unwrap_or(blank)], picks);
        let blend = (0..).zip(mask).map(|(at, &lane)| if is_here(lane) { count + at } else { at });
        result = Some(result.map_or(share, |earlier| cursor.shuffle(&[earlier, share], blend)));
    }
    result.unwrap_or(blank)
}
