//! Reverse if-conversion: gives the loops that stay scalar branches where the processor can predict them, in place
//! of a select that keeps a carried value and waits long for it, and for each half of an `and` or an `or`.
//!
//! Needs canonical loops, and the machine's latencies.
//! Leaves dead conditions behind, perhaps several latches, and the analyses stale.

use smallvec::SmallVec;

use super::Latency;
use super::unroll::may_unroll;
use crate::analysis::Loops;
use crate::ir::{Block, Cursor, Flags, Function, Label, Op, Type, Value};

/// A select stays if its condition is ready sooner after the carried value than this many additions take.
const LEAST_WAIT: f32 = 3.0;
const MAX_DEPTH: u32 = 6;
/// The largest loop that is looked at.
const MAX_INSTRUCTIONS: usize = 256;

/// Returns whether it added blocks.
pub(super) fn run(function: &mut Function, loops: &Loops, latency: Latency<'_>) -> bool {
    let before = function.block_count();
    for id in loops.all() {
        let size: usize = loops.blocks(id).iter().map(|&block| function[block].insts.len()).sum();
        if may_unroll(function, loops, id) && size <= MAX_INSTRUCTIONS {
            for &block in loops.blocks(id) {
                branch_in(function, loops.header(id), block, latency);
            }
        }
    }
    function.block_count() > before
}

/// Program logic branches on each half of a condition, in its loops or not. Returns whether it split one.
pub(super) fn split_all(function: &mut Function) -> bool {
    let before = function.block_count();
    if function.attributes.is_intricate {
        function.blocks().for_each(|block| split_condition(function, block, MAX_DEPTH));
    }
    let changed = function.block_count() > before;
    if changed {
        super::dead::remove(function);
    }
    changed
}

fn branch_in(function: &mut Function, header: Block, mut block: Block, latency: Latency<'_>) {
    loop {
        let keeping = |(at, &value): (usize, &Value)| Some((at, kept_arm(function, header, value, latency)?));
        let next = function[block].insts.iter().enumerate().find_map(keeping);
        let rest = next.map(|(position, kept)| branch_around(function, block, position, kept));
        split_condition(function, block, MAX_DEPTH);
        let Some(rest) = rest else { return };
        block = rest;
    }
}

/// Whether this is a phi of the header, and no counter: those run ahead of all else.
fn is_carried(function: &Function, header: Block, value: Value) -> bool {
    let steps = |&next: &Value| matches!(function[next].op, Op::Add | Op::Gep(_)) && function.args(next)[0] == value;
    function[value].op == Op::Phi && function[value].block == header && !function.args(value).iter().any(steps)
}

/// The operand, 1 or 2, by which a select keeps a carried value that its condition waits long for.
/// Records and first matches are rare, so that is the likely one.
fn kept_arm(function: &Function, header: Block, value: Value, latency: Latency<'_>) -> Option<usize> {
    let args: [Value; 3] = function.made_by(value, Op::Select)?;
    if function.ty(value).is_vector() {
        return None;
    }
    let is_slow = |phi: Value| {
        wait(function, phi, args[0], MAX_DEPTH, latency).is_some_and(|cycles| cycles >= LEAST_WAIT * addition(latency))
    };
    [1, 2].into_iter().find(|&arm| is_carried(function, header, args[arm]) && is_slow(args[arm]))
}

fn addition(latency: Latency<'_>) -> f32 {
    latency(Op::Add, Type::I64, Type::I64)
}

/// Roughly the cycles from `from` to a value that depends on it. Loads and comparisons of floats have
/// their own latencies, and all else counts as an addition.
fn wait(function: &Function, from: Value, to: Value, depth: u32, latency: Latency<'_>) -> Option<f32> {
    if to == from {
        return Some(0.0);
    }
    let op = function[to].op;
    if op == Op::Phi || depth == 0 {
        return None;
    }
    let args = function.args(to);
    let before =
        args.iter().take(3).filter_map(|&arg| wait(function, from, arg, depth - 1, latency)).reduce(f32::max)?;
    let own = match op {
        Op::Load(_) => latency(op, Type::I64, Type::I64),
        // A condition has to become a value first.
        Op::And | Op::Or | Op::Select if function.ty(to).is_bool() => 2.0 * addition(latency),
        // A comparison with the carried value itself becomes a minimum or a maximum, or stays in the vector unit.
        Op::FCmp(_) if !args.contains(&from) => latency(op, Type::I1, Type::F64),
        _ => addition(latency),
    };
    Some(before + own)
}

/// Turns the select at `position`, and the later ones with its condition, into phis. Returns their block.
fn branch_around(function: &mut Function, block: Block, position: usize, kept: usize) -> Block {
    let [update, rest] = ["update", "kept"].map(|label| function.add_block(Label::Generated(label)));
    function[update].cold = true;
    function[rest].cold = function[block].cold;
    let moved: SmallVec<[Value; 16]> = function[block].insts.drain(position..).collect();
    let condition = function.args(moved[0])[0];
    for value in moved {
        let is_ready = |arg: &Value| function[*arg].block != rest;
        let args = SmallVec::<[Value; 3]>::from_slice(function.args(value));
        match function[value].op {
            Op::Select if args[0] == condition && args.iter().all(is_ready) => {
                function.redefine(value, Op::Phi, Flags::NONE, &[]);
                function.add_incoming(value, args[kept], block);
                function.add_incoming(value, args[3 - kept], update);
                function.place(rest, value);
            }
            Op::Trunc | Op::ZExt | Op::SExt if args.iter().all(is_ready) => function.append(block, value),
            _ => function.append(rest, value),
        }
    }
    for successor in SmallVec::<[Block; 2]>::from_slice(function.successors(rest)) {
        function.rename_predecessor(successor, block, rest);
    }
    Cursor::new(function, update).jump(rest);
    let mut cursor = Cursor::new(function, block);
    // A select gives poison for poison, where a branch would be undefined.
    let condition = frozen(&mut cursor, condition, MAX_DEPTH);
    let [then, otherwise] = if kept == 1 { [rest, update] } else { [update, rest] };
    cursor.branch(condition, then, otherwise);
    rest
}

/// The halves of a condition, and the value of the first that settles it.
fn halves(function: &Function, condition: Value) -> Option<([Value; 2], bool)> {
    match (function[condition].op, function.args(condition)) {
        (op @ (Op::And | Op::Or), &[a, b]) => Some(([a, b], op == Op::Or)),
        (Op::Select, &[a, b, never]) if function.as_constant(never) == Some(0) => Some(([a, b], false)),
        (Op::Select, &[a, always, b]) if function.as_constant(always) == Some(1) => Some(([a, b], true)),
        _ => None,
    }
}

/// A condition with each of its tests frozen, so that it can still be taken apart.
fn frozen(cursor: &mut Cursor<'_>, condition: Value, depth: u32) -> Value {
    if depth > 0
        && let Some((tests, settles)) = halves(cursor.function, condition)
    {
        let [a, b] = tests.map(|test| frozen(cursor, test, depth - 1));
        return cursor.binary(if settles { Op::Or } else { Op::And }, a, b);
    }
    cursor.unary(Op::Freeze, condition)
}

/// Gives each half of the condition that ends a block its own branch.
fn split_condition(function: &mut Function, block: Block, depth: u32) {
    let Some(branch) = function.terminator(block) else { return };
    let Some([condition]) = function.made_by(branch, Op::Branch) else { return };
    let Some(([first, second], settles)) = halves(function, condition) else { return };
    let [then, otherwise] = [0, 1].map(|index| function.targets(branch)[index]);
    if depth == 0 || then == otherwise {
        return;
    }
    let [settled, open] = if settles { [then, otherwise] } else { [otherwise, then] };
    let between = function.add_block(Label::Generated("test"));
    function[between].cold = function[block].cold;
    function.rename_predecessor(open, block, between);
    for phi in SmallVec::<[Value; 8]>::from_slice(function.phis(settled)) {
        let value = function.incoming(phi, block).expect("a phi has an operand for each way in");
        function.add_incoming(phi, value, between);
    }
    Cursor::new(function, between).branch(second, then, otherwise);
    let [then, otherwise] = if settles { [settled, between] } else { [between, settled] };
    Cursor::new(function, block).branch(first, then, otherwise);
    split_condition(function, block, depth - 1);
    split_condition(function, between, depth - 1);
}
