//! Gives the loops that stay scalar branches where the processor can predict them: in place of a
//! select that keeps a carried value and waits long for it, and for each half of an `and` or an `or`.

use smallvec::SmallVec;

use super::unroll::may_unroll;
use crate::analysis::{LoopId, Loops};
use crate::ir::{Block, Cursor, Flags, Function, Label, Op, Value};

/// A condition that is ready sooner after the carried value is left to a conditional move.
const LEAST_LATENCY: u32 = 3;
const MAX_DEPTH: u32 = 6;
/// The largest loop that is looked at.
const MAX_INSTRUCTIONS: usize = 256;

/// Returns whether it added blocks.
pub(super) fn run(function: &mut Function, loops: &Loops) -> bool {
    let before = function.block_count();
    for id in loops.all() {
        let size: usize = loops.blocks(id).iter().map(|&block| function[block].insts.len()).sum();
        if may_unroll(function, loops, id) && size <= MAX_INSTRUCTIONS {
            loops.blocks(id).iter().for_each(|&block| branch_in(function, loops, id, block));
        }
    }
    function.block_count() > before
}

fn branch_in(function: &mut Function, loops: &Loops, id: LoopId, mut block: Block) {
    let header = loops.header(id);
    loop {
        let keeping = |(at, &value): (usize, &Value)| Some((at, kept_arm(function, header, value)?));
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
fn kept_arm(function: &Function, header: Block, value: Value) -> Option<usize> {
    let args: [Value; 3] = function.made_by(value, Op::Select).filter(|_| !function.ty(value).is_vector())?;
    let is_slow = |phi: Value| latency(function, phi, args[0], MAX_DEPTH).is_some_and(|it| it >= LEAST_LATENCY);
    [1, 2].into_iter().find(|&arm| is_carried(function, header, args[arm]) && is_slow(args[arm]))
}

/// Roughly the cycles from `from` to a value that depends on it.
fn latency(function: &Function, from: Value, to: Value, depth: u32) -> Option<u32> {
    let own = match function[to].op {
        _ if to == from => return Some(0),
        Op::Phi => return None,
        Op::Load(_) => 5,
        // A condition has to leave the flags first.
        Op::And | Op::Or | Op::Select if function.ty(to).is_bool() => 2,
        // This one becomes a minimum or a maximum, or stays in the vector unit.
        Op::FCmp(_) if function.args(to).contains(&from) => 1,
        Op::FCmp(_) => 3,
        _ => 1,
    };
    let args = function.args(to).iter().take(3);
    args.filter_map(|&arg| latency(function, from, arg, depth.checked_sub(1)?)).max().map(|before| before + own)
}

/// Turns the select at `position`, and the later ones with its condition, into phis. Returns their block.
fn branch_around(function: &mut Function, block: Block, position: usize, kept: usize) -> Block {
    let [update, rest] = ["update", "kept"].map(|label| function.add_block(Label::Generated(label)));
    (function[update].cold, function[rest].cold) = (true, function[block].cold);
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
    let Some((tests, settles)) = halves(cursor.function, condition).filter(|_| depth > 0) else {
        return cursor.unary(Op::Freeze, condition);
    };
    let [a, b] = tests.map(|test| frozen(cursor, test, depth - 1));
    cursor.binary(if settles { Op::Or } else { Op::And }, a, b)
}

/// Gives each half of the condition that ends a block its own branch.
fn split_condition(function: &mut Function, block: Block, depth: u32) -> Option<()> {
    let branch = function.terminator(block).filter(|&last| function[last].op == Op::Branch && depth > 0)?;
    let ([first, second], settles) = halves(function, function.args(branch)[0])?;
    let [then, otherwise] = [0, 1].map(|index| function.targets(branch)[index]);
    let [settled, open] =
        Some(if settles { [then, otherwise] } else { [otherwise, then] }).filter(|it| it[0] != it[1])?;
    let between = function.add_block(Label::Generated("test"));
    function[between].cold = function[block].cold;
    function.rename_predecessor(open, block, between);
    for phi in SmallVec::<[Value; 8]>::from_slice(function.phis(settled)) {
        function.add_incoming(phi, function.incoming(phi, block)?, between);
    }
    Cursor::new(function, between).branch(second, then, otherwise);
    let [then, otherwise] = if settles { [settled, between] } else { [between, settled] };
    Cursor::new(function, block).branch(first, then, otherwise);
    [block, between].into_iter().for_each(|half| _ = split_condition(function, half, depth - 1));
    Some(())
}
