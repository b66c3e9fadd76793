//! Turns `memcmp` and `bcmp` of a few bytes into loads and comparisons.
//!
//! Needs a tidy function, in which such a length is a constant.
//! Leaves the blocks as they were.

use super::Inputs;
use crate::analysis::split_offset;
use crate::ir::{Access, Cursor, Function, IntPredicate, Module, Op, Type, Value};

/// The longest runs that are compared for equality, and for order.
const MAX_EQUATED: u32 = 64;
const MAX_ORDERED: u32 = 16;

pub(super) fn run(function: &mut Function, inputs: &Inputs<'_>) -> bool {
    if function.calls.is_empty() {
        return false;
    }
    let comparison = |call: Value| Some((call, comparison(function, inputs, call)?));
    let mut calls: Vec<(Value, (u32, bool))> = function.instructions().filter_map(comparison).collect();
    if calls.is_empty() {
        return false;
    }
    calls.sort_unstable();
    // An order that is only compared with zero for equality need not be worked out.
    let mut is_ordered = vec![false; calls.len()];
    for user in function.instructions().filter(|&user| !is_test_for_zero(function, user)) {
        for at in function.args(user).iter().filter_map(|arg| calls.binary_search_by_key(arg, |call| call.0).ok()) {
            is_ordered[at] = calls[at].1.1;
        }
    }
    function.expand_all(|cursor, value| {
        let at = calls.binary_search_by_key(&value, |call| call.0).ok()?;
        let &[_, left, right, _] = cursor.function.args(value) else { return None };
        let (length, _) = calls[at].1;
        let pairs = |cursor: &mut Cursor<'_>| -> Vec<[Value; 2]> {
            let pair = |(offset, bytes)| [left, right].map(|run| read(cursor, inputs.module, run, offset, bytes));
            pieces(length).map(pair).collect()
        };
        match is_ordered[at] {
            true if length > MAX_ORDERED => None,
            true => Some(order(pairs(cursor), cursor)),
            false => Some(difference(pairs(cursor), cursor)),
        }
    });
    true
}

/// The length of a call that compares a few bytes, and whether it tells their order.
fn comparison(function: &Function, inputs: &Inputs<'_>, call: Value) -> Option<(u32, bool)> {
    let (Op::Call(site), &[callee, left, right, length]) = (function[call].op, function.args(call)) else {
        return None;
    };
    let Op::Address(symbol) = function[callee].op else { return None };
    let name @ ("memcmp" | "bcmp") = inputs.module.name(symbol) else { return None };
    let is_library = !inputs.module.item(symbol).is_defined() && !(inputs.is_bound)(name);
    let is_typed_so =
        [call, left, right, length].map(|it| function.ty(it)) == [Type::I32, Type::PTR, Type::PTR, Type::I64];
    let length = function.as_constant(length).filter(|&length| length <= MAX_EQUATED.into())?;
    (is_library && is_typed_so && !function.calls[site as usize].no_builtin)
        .then_some((length as u32, name == "memcmp"))
}

fn is_test_for_zero(function: &Function, user: Value) -> bool {
    matches!(function[user].op, Op::ICmp(predicate) if predicate.is_equality())
        && function.as_constant(function.args(user)[1]) == Some(0)
}

/// The offset and size of each load. The last overlaps the one before, unless it can end the run by itself.
fn pieces(length: u32) -> impl Iterator<Item = (u32, u32)> {
    let step = 1 << length.clamp(1, 8).ilog2();
    (0..length).step_by(step as usize).map(move |offset| {
        let bytes = (length - offset).min(step).next_power_of_two();
        (offset.min(length - bytes), bytes)
    })
}

/// Loads an integer, unless it lies in a constant.
fn read(cursor: &mut Cursor<'_>, module: &Module, run: Value, offset: u32, bytes: u32) -> Value {
    let ty = Type::int(8 * bytes);
    let (base, start) = split_offset(cursor.function, run);
    if let Op::Address(symbol) = cursor.function[base].op
        && let Some((_, known)) = module.item(symbol).constant_table()
        && let Ok(start) = usize::try_from(start)
    {
        let byte = |at: u32| known.get(start + at as usize).copied().unwrap_or(0);
        return cursor
            .constant(ty, (offset..offset + bytes).rev().fold(0, |bits, at| bits << 8 | u128::from(byte(at))));
    }
    let address = cursor.offset(run, offset.into());
    cursor.emit(Op::Load(Access::default()), ty, &[address])
}

fn difference(pairs: Vec<[Value; 2]>, cursor: &mut Cursor<'_>) -> Value {
    let never = cursor.constant(Type::I1, 0);
    let differs = pairs.into_iter().fold(never, |any, [a, b]| {
        let differs = cursor.compare(IntPredicate::Ne, a, b);
        cursor.binary(Op::Or, any, differs)
    });
    cursor.cast(Op::ZExt, differs, Type::I32)
}

/// The first byte counts the most, so each pair is compared with its bytes reversed.
fn order(pairs: Vec<[Value; 2]>, cursor: &mut Cursor<'_>) -> Value {
    let equal = cursor.constant(Type::I32, 0);
    pairs.into_iter().rev().fold(equal, |later, [a, b]| {
        let numbers = [a, b].map(|it| if cursor.ty(it) == Type::I8 { it } else { cursor.unary(Op::Bswap, it) });
        let own = cursor.emit(Op::UCmp, Type::I32, &numbers);
        if later == equal {
            return own;
        }
        let is_tie = cursor.compare(IntPredicate::Eq, a, b);
        cursor.select(is_tie, later, own)
    })
}
