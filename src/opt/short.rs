//! Gives each checked product and each division of `i128` a short way for operands that fit in 64 bits, as most decimals do.
//!
//! Needs nothing of the function.
//! Leaves the general case in a cold block, and the analyses stale.

use crate::ir::{Block, Cursor, Flags, Function, IntPredicate, Label, Op, Overflow, Type, Value};

/// The most in a function, since each takes a search through its block.
const MAX_SHORT_WAYS: usize = 256;

pub(super) fn run(function: &mut Function) -> bool {
    let is_slow = |&it: &Value| {
        let is_candidate = match function[it].op {
            Op::Overflows(kind) => kind.op() == Op::Mul,
            op => op.is_division() && may_gain(function, function.args(it)),
        };
        is_candidate && function.ty(function.args(it)[0]) == Type::I128 && !function[function[it].block].cold
    };
    let slow: Vec<Value> = function.instructions().filter(is_slow).take(MAX_SHORT_WAYS).collect();
    for &value in &slow {
        add_short_way(function, value);
    }
    !slow.is_empty()
}

/// It cannot if the division is a shift, or an operand is known to need more than 64 bits.
fn may_gain(function: &Function, operands: &[Value]) -> bool {
    let is_no_gain = |divisor: u128| divisor.is_power_of_two() || i64::try_from(divisor as i128).is_err();
    let is_raised = function.made_by(operands[0], Op::Shl).is_some_and(|[_, by]| function.as_constant(by) >= Some(64));
    let is_long = function.as_constant(operands[0]).is_some_and(|it| i64::try_from(it as i128).is_err());
    !(is_raised || is_long || function.as_constant(operands[1]).is_some_and(is_no_gain))
}

fn add_short_way(function: &mut Function, slow: Value) {
    let block = function[slow].block;
    let op = function[slow].op;
    let [a, b] = [0, 1].map(|at| function.args(slow)[at]);
    // The product that is checked takes the same way.
    let is_product =
        |it: Value| !op.is_division() && function.made_by(it, Op::Mul).is_some_and(|it| it == [a, b] || it == [b, a]);
    let results: Vec<Value> =
        function[block].insts.iter().copied().filter(|&it| it == slow || is_product(it)).collect();
    let rest = function.split_block_at(results[0], "wide.done");
    function[results[0]].block = rest;
    function[rest].insts.insert(0, results[0]);
    let long = function.add_block(Label::Generated("wide.long"));
    function[long].cold = true;

    let extend = if matches!(op, Op::Overflows(Overflow::SMul) | Op::SDiv | Op::SRem) { Op::SExt } else { Op::ZExt };
    let cursor = &mut Cursor::new(function, block);
    let [a, b] = [a, b].map(|operand| {
        let (low, fits) = shortened(cursor, extend, operand);
        require(cursor, fits, long);
        low
    });
    if matches!(op, Op::SDiv | Op::SRem) {
        let cannot_overflow = cursor.compare_constant(IntPredicate::Ne, b, u128::MAX);
        require(cursor, cannot_overflow, long);
    }
    let short = cursor.block;
    for result in results {
        cursor.block = short;
        let quick = quick_result(cursor, cursor.function[result].op, extend, [a, b]);
        let general = cursor.function.duplicate(result);
        cursor.function.append(long, general);
        cursor.block = rest;
        let ty = cursor.ty(result);
        let merged = cursor.phi(ty, &[(quick, short), (general, long)]);
        let zero = cursor.constant(ty, 0);
        cursor.function.redefine(result, Op::Or, Flags::NONE, &[merged, zero]);
    }
    for way in [short, long] {
        Cursor::new(function, way).jump(rest);
    }
}

/// Goes on in a new block if the condition holds.
fn require(cursor: &mut Cursor<'_>, condition: Value, otherwise: Block) {
    let next = cursor.function.add_block(Label::Generated("wide.short"));
    // A product may be checked though it is poison.
    let condition = cursor.unary(Op::Freeze, condition);
    cursor.branch(condition, next, otherwise);
    cursor.block = next;
}

/// An operand's low half, and whether that is all of it.
fn shortened(cursor: &mut Cursor<'_>, extend: Op, operand: Value) -> (Value, Value) {
    let low = cursor.cast(Op::Trunc, operand, Type::I64);
    let extended = cursor.cast(extend, low, Type::I128);
    let [high, expected] = [operand, extended].map(|whole| {
        let high = cursor.with_constant(Op::LShr, whole, 64);
        cursor.cast(Op::Trunc, high, Type::I64)
    });
    (low, cursor.compare(IntPredicate::Eq, high, expected))
}

fn quick_result(cursor: &mut Cursor<'_>, op: Op, extend: Op, halves: [Value; 2]) -> Value {
    match op {
        Op::Overflows(_) => cursor.constant(Type::I1, 0),
        Op::Mul => {
            let [a, b] = halves.map(|half| cursor.cast(extend, half, Type::I128));
            cursor.binary(op, a, b)
        }
        _ => {
            let result = cursor.binary(op, halves[0], halves[1]);
            cursor.cast(extend, result, Type::I128)
        }
    }
}
