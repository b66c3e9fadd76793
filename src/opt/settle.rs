//! Splits a loop at a test of a carried value that changes its outcome at most once, as in `!seen || x < low` and
//! `c && first < 0`. One loop runs until the test has settled, and a copy runs the rest. Neither makes the test.
//!
//! Needs a tidy function with rotated loops, and its analyses.
//! Leaves a constant for the folder in each of the two loops, and the analyses stale.

use smallvec::SmallVec;

use super::Context;
use super::copy::Copier;
use super::unroll::Body;
use super::unswitch::decide;
use crate::analysis::{LoopId, Loops, evaluate};
use crate::ir::{Block, Cursor, Function, Label, LoopHints, Op, Type, Value};

const MAX_LOOP_INSTRUCTIONS: usize = 96;
/// The most instructions that one run adds to a function.
pub(super) const BUDGET: usize = 384;
/// How many merges may lie between a phi and its next value, and how many operations between the test and a condition.
const MAX_DEPTH: u32 = 4;

/// A test of a header's phi: a comparison with a constant, or the phi itself.
#[derive(Clone, Copy)]
struct Flag {
    phi: Value,
    test: Value,
    /// The outcome that the test keeps, once it has it.
    settled: bool,
}

pub(super) fn run(function: &mut Function, Context { cfg, loops, .. }: &Context<'_>) -> bool {
    let mut copier = Copier::default();
    let mut spent = 0;
    for id in loops.all().filter(|&id| loops.is_innermost(id)) {
        let (Some(entry), Some(latch)) = (loops.entry(cfg, id), loops.latch(cfg, id)) else { continue };
        let body = Body { id, entry, latch };
        if let Some(size) = may_split(function, loops, body).filter(|size| spent + size <= BUDGET)
            && let Some(flag) = find(function, loops, body)
        {
            spent += size;
            split(function, &mut copier, loops, body, flag);
        }
    }
    if spent > 0 {
        copier.finish(function);
    }
    spent > 0
}

/// The instructions of a loop, if it is small and plain enough to be split in two.
pub(super) fn may_split(function: &Function, loops: &Loops, Body { id, latch, .. }: Body) -> Option<usize> {
    let header = loops.header(id);
    let blocks = loops.blocks(id);
    let size = blocks.iter().map(|&block| function[block].insts.len()).sum();
    let mut values = blocks.iter().flat_map(|&block| &function[block].insts);
    let leaves = |&block: &Block| function.successors(block).iter().any(|&to| !loops.contains(id, to));
    let is_plain = size <= MAX_LOOP_INSTRUCTIONS
        && function[header].hints == LoopHints::default()
        && !function[header].cold
        && blocks.iter().copied().filter(leaves).eq([latch])
        && !values.any(|&it| matches!(function[it].op, Op::Call(_) | Op::DeclareScope(_)));
    is_plain.then_some(size)
}

fn find(function: &Function, loops: &Loops, Body { id, latch, .. }: Body) -> Option<Flag> {
    let header = loops.header(id);
    let blocks = loops.blocks(id);
    let values = || blocks.iter().flat_map(|&block| &function[block].insts).copied();
    let is_chosen = |&phi: &Value| {
        let next = function.incoming(phi, latch).unwrap_or(phi);
        let ty = function.ty(phi);
        ty.is_int() && ty.is_scalar() && matches!(function[next].op, Op::Phi | Op::Select | Op::Or | Op::And)
    };
    let phis: SmallVec<[Value; 4]> = function.phis(header).iter().copied().filter(is_chosen).collect();
    if phis.is_empty() {
        return None;
    }
    let tested = |test: Value| match (function[test].op, function.args(test)) {
        (Op::ICmp(_), &[phi, limit]) if function.as_constant(limit).is_some() => Some(phi),
        (Op::Trunc, &[phi]) if function.ty(test) == Type::I1 => Some(phi),
        _ => (function.ty(test) == Type::I1).then_some(test),
    };
    let tests = values().filter_map(|test| Some((tested(test).filter(|phi| phis.contains(phi))?, test)));
    let mut flags = tests.flat_map(|(phi, test)| [false, true].map(|settled| Flag { phi, test, settled }));
    flags.find(|flag| {
        let view = View::new(function, loops, id, *flag);
        function.incoming(flag.phi, latch).is_some_and(|next| view.stays(next, MAX_DEPTH))
            && values().any(|value| view.is_decided(value) && flag.decides_more(function, loops, id, value))
    })
}

impl Flag {
    /// Whether a decision bears on more than a flag that skips its own test, which a plan can take as it is.
    fn decides_more(self, function: &Function, loops: &Loops, id: LoopId, decision: Value) -> bool {
        let values = || loops.blocks(id).iter().flat_map(|&block| &function[block].insts).copied();
        let is_branch = function[decision].op == Op::Branch;
        let has_other_work =
            function.phis(loops.header(id)).len() > 2 || values().any(|it| matches!(function[it].op, Op::Store(_)));
        let keeps_a_number = |it: Value| {
            let is_number =
                |&arg: &Value| arg != self.phi && function.ty(arg) != Type::I1 && !function[arg].op.is_leaf();
            let args = function.args(it);
            matches!(function[it].op, Op::Phi | Op::Select)
                && it != self.phi
                && args.contains(&self.phi)
                && args.iter().any(is_number)
        };
        (is_branch && has_other_work || !is_branch && function.ty(decision) != Type::I1) || values().any(keeps_a_number)
    }

    /// Writes the test for another value.
    fn test_of(self, cursor: &mut Cursor<'_>, value: Value) -> Value {
        if self.test == self.phi {
            return value;
        }
        let mut args = SmallVec::<[Value; 2]>::from_slice(cursor.function.args(self.test));
        args[0] = value;
        cursor.emit(cursor.function[self.test].op, Type::I1, &args)
    }

    /// Writes the test for a value of an iteration that starts unsettled. It follows the merges, so that it does not wait for the phi.
    fn test_of_next(self, cursor: &mut Cursor<'_>, value: Value, depth: u32) -> Value {
        let function = &*cursor.function;
        let is_merge = depth > 0 && function.args(value).iter().any(|&arg| self.leads_to(function, arg, depth - 1));
        let args = function.args(value).to_vec();
        match function[value].op {
            _ if value == self.phi => cursor.constant(Type::I1, (!self.settled).into()),
            Op::Select if is_merge => {
                let [then, otherwise] = [1, 2].map(|arm| self.test_of_next(cursor, args[arm], depth - 1));
                cursor.select(args[0], then, otherwise)
            }
            Op::Phi if is_merge && function[value].block != function[self.phi].block => {
                let sources = function.targets(value).to_vec();
                let incoming =
                    |(arg, from)| (self.test_of_next(&mut Cursor::new(cursor.function, from), arg, depth - 1), from);
                let incoming: Vec<(Value, Block)> = args.into_iter().zip(sources).map(incoming).collect();
                let block = cursor.function[value].block;
                Cursor::new(cursor.function, block).phi(Type::I1, &incoming)
            }
            _ => self.test_of(cursor, value),
        }
    }

    fn leads_to(self, function: &Function, value: Value, depth: u32) -> bool {
        let op = function[value].op;
        let is_merge = op == Op::Select || op == Op::Phi && function[value].block != function[self.phi].block;
        value == self.phi
            || depth > 0 && is_merge && function.args(value).iter().any(|&arg| self.leads_to(function, arg, depth - 1))
    }
}

/// A loop as it runs once a flag has settled.
struct View<'f> {
    function: &'f Function,
    flag: Flag,
    /// The edges that may be taken.
    edges: SmallVec<[(Block, Block); 8]>,
}

impl<'f> View<'f> {
    fn new(function: &'f Function, loops: &Loops, id: LoopId, flag: Flag) -> View<'f> {
        let mut view = View { function, flag, edges: SmallVec::new() };
        for &block in loops.blocks(id) {
            let is_reached = block == loops.header(id) || view.edges.iter().any(|edge| edge.1 == block);
            let condition = function.terminator(block).and_then(|last| function.made_by(last, Op::Branch));
            let outcome = condition.and_then(|[condition]| view.outcome(condition, MAX_DEPTH));
            for (at, &to) in function.successors(block).iter().enumerate() {
                if is_reached && outcome.is_none_or(|holds| holds == (at == 0)) {
                    view.edges.push((block, to));
                }
            }
        }
        view
    }

    fn outcome(&self, condition: Value, depth: u32) -> Option<bool> {
        if condition == self.flag.test {
            return Some(self.flag.settled);
        }
        let of = |value: Value| self.outcome(value, depth.checked_sub(1)?);
        match (self.function[condition].op, self.function.args(condition)) {
            (Op::Const(bit), _) => Some(bit != 0),
            (Op::Xor, &[a, b]) => Some(of(a)? != of(b)?),
            (op @ (Op::And | Op::Or), &[a, b]) => [of(a), of(b)].contains(&Some(op == Op::Or)).then_some(op == Op::Or),
            (Op::Select, &[test, a, b]) => match of(test) {
                Some(holds) => of(if holds { a } else { b }),
                None => of(a).filter(|&it| Some(it) == of(b)),
            },
            _ => None,
        }
    }

    /// Whether a branch or a select has the flag in its condition.
    fn is_decided(&self, decision: Value) -> bool {
        fn mentions(function: &Function, condition: Value, test: Value, depth: u32) -> bool {
            let is_logic = matches!(function[condition].op, Op::And | Op::Or | Op::Xor | Op::Select) && depth > 0;
            condition == test
                || is_logic && function.args(condition).iter().any(|&arg| mentions(function, arg, test, depth - 1))
        }
        matches!(self.function[decision].op, Op::Branch | Op::Select)
            && mentions(self.function, self.function.args(decision)[0], self.flag.test, MAX_DEPTH)
    }

    /// Whether the test has its settled outcome for a value.
    fn stays(&self, value: Value, depth: u32) -> bool {
        let function = self.function;
        let Flag { phi, test, settled } = self.flag;
        let stays = |value: Value| depth > 0 && self.stays(value, depth - 1);
        match (function[value].op, function.args(value)) {
            _ if value == phi => true,
            (Op::Const(bits), _) if test == phi => (bits != 0) == settled,
            (Op::Const(bits), _) => {
                let limit = function.args(test).get(1).and_then(|&limit| function.as_constant(limit));
                let args: SmallVec<[u128; 2]> = [bits.into()].into_iter().chain(limit).collect();
                evaluate(function[test].op, Type::I1, function.ty(phi), &args) == Some(settled.into())
            }
            (Op::Select, &[condition, a, b]) => match self.outcome(condition, MAX_DEPTH) {
                Some(holds) => stays(if holds { a } else { b }),
                None => stays(a) && stays(b),
            },
            (Op::Phi, args) if function[value].block != function[phi].block => {
                let is_taken = |from: Block| self.edges.contains(&(from, function[value].block));
                let mut taken = args.iter().zip(function.targets(value)).filter(|it| is_taken(*it.1)).peekable();
                taken.peek().is_some() && taken.all(|(&arg, _)| stays(arg))
            }
            (op @ (Op::And | Op::Or), &[a, b]) if test == phi => settled == (op == Op::Or) && (stays(a) || stays(b)),
            _ => false,
        }
    }
}

fn split(function: &mut Function, copier: &mut Copier, loops: &Loops, Body { id, entry, latch }: Body, flag: Flag) {
    let header = loops.header(id);
    let blocks = loops.blocks(id);
    let phis = function.phis(header).to_vec();
    let ends = |phi: Value| {
        [entry, latch].map(|from| function.incoming(phi, from).expect("a phi has a value for each way in"))
    };
    let carried: Vec<[Value; 2]> = phis.iter().map(|&phi| ends(phi)).collect();
    let [start, next] = ends(flag.phi);
    let branch = function.terminator(latch).expect("a latch has a terminator");
    let goes_on = function.args(branch)[0];
    let targets = [0, 1].map(|at| function.targets(branch)[at]);
    let exit = targets[usize::from(targets[0] == header)];
    let copies = copier.copy_loop(function, entry, blocks, |block| loops.position(id, block));
    let second = copies[0];

    // The latch now picks one of two: each tests the count, and goes on in its own loop.
    let [stay, hand_over] = ["unsettled", "settled"].map(|name| function.add_block(Label::Generated(name)));
    for (block, onward) in [(stay, header), (hand_over, second)] {
        let [then, otherwise] = targets.map(|target| if target == header { onward } else { exit });
        Cursor::new(function, block).branch(goes_on, then, otherwise);
    }
    for target in targets {
        function.rename_predecessor(target, latch, stay);
    }
    for phi in function.phis(exit).to_vec() {
        let value = function.incoming(phi, stay).expect("a phi has a value for each way in");
        function.add_incoming(phi, value, hand_over);
    }
    for (&phi, [start, next]) in phis.iter().zip(carried) {
        let ty = function.ty(phi);
        let resumed = Cursor::new(function, second).phi(ty, &[(start, entry), (next, hand_over)]);
        function.remove_incoming(copier.version(phi), second);
        function.add_incoming(copier.version(phi), resumed, second);
    }
    let outcomes = [(latch, [hand_over, stay]), (entry, [second, header])];
    for (block, [settled, unsettled]) in outcomes {
        let cursor = &mut Cursor::new(function, block);
        let test =
            if block == latch { flag.test_of_next(cursor, next, MAX_DEPTH) } else { flag.test_of(cursor, start) };
        // The loop might never have made the test, so it may be poison.
        let test = cursor.unary(Op::Freeze, test);
        if flag.settled { cursor.branch(test, settled, unsettled) } else { cursor.branch(test, unsettled, settled) }
    }
    decide(function, blocks, flag.test, !flag.settled);
    decide(function, &copies[1..], copier.version(flag.test), flag.settled);
}
