//! Gives each checked product of `i128` a short way for factors that fit in 64 bits, as most decimals do: it cannot overflow.
//!
//! Needs nothing of the function.
//! Leaves the general case in a cold block, and the analyses stale.

use crate::ir::{Cursor, Flags, Function, IntPredicate, Label, Op, Overflow, Type, Value};

/// The most in a function, since each search goes through a block.
const MAX_PRODUCTS: usize = 256;

pub(super) fn run(function: &mut Function) -> bool {
    let is_check = |&it: &Value| {
        matches!(function[it].op, Op::Overflows(Overflow::SMul | Overflow::UMul))
            && function.ty(function.args(it)[0]) == Type::I128
            && !function[function[it].block].cold
    };
    let checks: Vec<Value> = function.instructions().filter(is_check).take(MAX_PRODUCTS).collect();
    for &check in &checks {
        add_short_way(function, check);
    }
    !checks.is_empty()
}

fn add_short_way(function: &mut Function, check: Value) {
    let block = function[check].block;
    let [a, b] = [0, 1].map(|at| function.args(check)[at]);
    let is_own =
        |&it: &Value| it == check || function.made_by(it, Op::Mul).is_some_and(|it| it == [a, b] || it == [b, a]);
    let results: Vec<Value> = function[block].insts.iter().copied().filter(is_own).collect();
    let rest = function.split_block_at(results[0], "product.done");
    function[results[0]].block = rest;
    function[rest].insts.insert(0, results[0]);
    let [short, long] = ["product.short", "product.long"].map(|name| function.add_block(Label::Generated(name)));
    function[long].cold = true;

    let extend = if function[check].op == Op::Overflows(Overflow::SMul) { Op::SExt } else { Op::ZExt };
    let cursor = &mut Cursor::new(function, block);
    let [(a, a_excess), (b, b_excess)] = [a, b].map(|factor| shortened(cursor, extend, factor));
    let excess = cursor.binary(Op::Or, a_excess, b_excess);
    let fits = cursor.compare_constant(IntPredicate::Eq, excess, 0);
    cursor.branch(fits, short, long);
    for result in results {
        cursor.block = short;
        let quick = if result == check { cursor.constant(Type::I1, 0) } else { cursor.binary(Op::Mul, a, b) };
        let general = cursor.function.duplicate(result);
        cursor.function.append(long, general);
        cursor.block = rest;
        let merged = cursor.phi(cursor.ty(result), &[(quick, short), (general, long)]);
        cursor.function.redefine(result, Op::Freeze, Flags::NONE, &[merged]);
    }
    for way in [short, long] {
        Cursor::new(function, way).jump(rest);
    }
}

/// A factor's low half extended again, and a number that is zero if that is all of it. The check may be made on poison.
fn shortened(cursor: &mut Cursor<'_>, extend: Op, factor: Value) -> (Value, Value) {
    let low = cursor.cast(Op::Trunc, factor, Type::I64);
    let extended = cursor.cast(extend, low, Type::I128);
    let [high, expected] = [factor, extended].map(|whole| {
        let high = cursor.with_constant(Op::LShr, whole, 64);
        cursor.cast(Op::Trunc, high, Type::I64)
    });
    let excess = cursor.binary(Op::Xor, high, expected);
    (extended, cursor.unary(Op::Freeze, excess))
}
