//! Run-time unrolling of the small loops that stay scalar. A counted loop gets copies without its count's test, and
//! stays behind them as the epilogue; in any other, each copy keeps its exit tests.
//!
//! Needs canonical loops and their analyses.
//! Leaves the copies for the folder to trim, and the analyses stale.

use smallvec::SmallVec;

use super::copy::Copier;
use crate::analysis::{LoopId, Loops};
use crate::ir::{Block, Cfg, Cursor, Flags, Function, IntPredicate, LoopHints, Op, Value};

const MAX_BODY_INSTRUCTIONS: usize = 28;
const MAX_UNROLLED_INSTRUCTIONS: usize = 128;
/// The most instructions that unrolling adds to a function.
const BUDGET: usize = 1024;
/// The most copies of a body, and so the most steps of a counter in one round.
const MAX_FACTOR: usize = 8;

/// A canonical loop to repeat.
#[derive(Clone, Copy)]
pub(super) struct Body {
    pub id: LoopId,
    pub entry: Block,
    pub latch: Block,
}

/// The first and the last block of one copy of a body.
#[derive(Clone, Copy)]
struct Ends {
    header: Block,
    latch: Block,
}

/// The vectorizer marks its own loops, tails and fallbacks as not to be vectorized; they must not grow.
pub(super) fn may_unroll(function: &Function, loops: &Loops, id: LoopId) -> bool {
    let header = &function[loops.header(id)];
    let is_seldom_run = header.cold || header.hints.is_spare;
    loops.is_innermost(id) && !is_seldom_run && header.hints.enable != Some(false) && header.hints.uf != Some(1)
}

/// Returns whether it unrolled a loop; the folder must then run.
pub(super) fn run(function: &mut Function, cfg: &Cfg, loops: &Loops) -> bool {
    let mut copier = Copier::default();
    let mut spent = 0;
    let pays = |&id: &LoopId| may_unroll(function, loops, id) && !function[loops.header(id)].hints.is_minor;
    for id in loops.all().filter(pays).collect::<SmallVec<[_; 4]>>() {
        let Some(entry) = loops.entry(cfg, id) else { continue };
        let Some(latch) = loops.latch(cfg, id) else { continue };
        let Some(size) = body_size(function, loops.blocks(id)) else { continue };
        let factor = factor(function, loops.header(id), latch, size);
        if spent + size * factor <= BUDGET {
            spent += size * factor;
            let counter = Counter::of(function, loops, id, latch);
            repeat_body(function, &mut copier, loops, Body { id, entry, latch }, factor, counter, |_, _| {});
        }
    }
    if spent > 0 {
        copier.finish(function);
    }
    spent > 0
}

/// The number of instructions, if they are few and so quick that a taken branch matters.
pub(crate) fn body_size(function: &Function, blocks: &[Block]) -> Option<usize> {
    let values = blocks.iter().flat_map(|&block| &function[block].insts);
    let is_quick = |&value: &Value| match function[value].op {
        Op::Call(_) | Op::Math(_) | Op::FRem | Op::MemSet | Op::MemCpy | Op::MemMove | Op::DeclareScope(_) => false,
        Op::Load(access) | Op::Store(access) if !access.is_plain() => false,
        Op::Overflows(kind) if kind.op() == Op::Mul => function.ty(function.args(value)[0]).bits() <= 64,
        op => !op.is_division() && !function.ty(value).is_vector(),
    };
    let size = values.clone().filter(|&&value| function[value].op != Op::Phi).count();
    (size <= MAX_BODY_INSTRUCTIONS && values.clone().all(is_quick)).then_some(size)
}

/// A value that is handed down a line of phis needs no moves if there is a copy for each.
fn factor(function: &Function, header: Block, latch: Block, size: usize) -> usize {
    let is_phi = |value: &Value| function[*value].op == Op::Phi && function[*value].block == header;
    let line = |&phi: &Value| {
        std::iter::successors(Some(phi), |&it| function.incoming(it, latch).filter(is_phi)).take(MAX_FACTOR + 1).count()
    };
    match function.phis(header).iter().map(line).max() {
        Some(length @ 3..=MAX_FACTOR) if length * size <= MAX_UNROLLED_INSTRUCTIONS => length,
        _ if 2 * size <= MAX_BODY_INSTRUCTIONS => 4,
        _ => 2,
    }
}

/// Returns the latch of the last copy. With a counter, the copies do without its test.
/// `copied` sees each copy as it is made: a block that leads into it, and then its own.
pub(super) fn repeat_body(
    function: &mut Function,
    copier: &mut Copier,
    loops: &Loops,
    Body { id, entry, latch }: Body,
    factor: usize,
    counter: Option<Counter>,
    mut copied: impl FnMut(&Copier, &[Block]),
) -> Block {
    let blocks = loops.blocks(id);
    let header = loops.header(id);
    let latch_at = loops.position(id, latch).unwrap_or(0);
    let mut ends: SmallVec<[Ends; MAX_FACTOR]> = SmallVec::new();
    // With a counter the original is the epilogue; without one it is the first copy.
    if counter.is_none() {
        ends.push(Ends { header, latch });
    }
    let mut way_in = None;
    while ends.len() < factor {
        let copies = copier.copy_loop(function, entry, blocks, |block| loops.position(id, block));
        function[copies[1]].hints = LoopHints::default();
        copied(copier, &copies);
        way_in.get_or_insert(copies[0]);
        ends.push(Ends { header: copies[1], latch: copies[latch_at + 1] });
    }
    // Each header takes the original values from the latch before it; the copier finds their versions.
    let carried: SmallVec<[Value; 8]> =
        function.phis(header).iter().filter_map(|&phi| function.incoming(phi, latch)).collect();
    let carry = |function: &mut Function, from: Block, to: Block| {
        for (at, &value) in carried.iter().enumerate() {
            function.add_incoming(function[to].insts[at], value, from);
        }
    };
    for (index, own) in ends.iter().enumerate() {
        let next = ends[(index + 1) % factor];
        function.redirect(own.latch, own.header, next.header);
        function.remove_predecessor(next.header, next.latch);
        carry(function, own.latch, next.header);
    }
    let last_latch = ends[factor - 1].latch;
    let Some((counter, way_in)) = counter.zip(way_in) else { return last_latch };
    for (index, own) in ends.iter().enumerate() {
        function.remove_predecessor(counter.exit, own.latch);
        Cursor::new(function, own.latch).jump(ends[(index + 1) % factor].header);
    }
    let mut cursor = Cursor::new(function, entry);
    let (has_round, end) = counter.whole_rounds(&mut cursor, factor as u128);
    cursor.branch(has_round, way_in, header);
    cursor.block = last_latch;
    let goes_on = cursor.compare(IntPredicate::Ne, copier.version(counter.next), end);
    cursor.branch(goes_on, ends[0].header, header);
    carry(function, last_latch, header);
    function[header].hints.enable = Some(false);
    last_latch
}

/// A phi that moves by a constant, and keeps a loop going at least while it is short of a bound.
pub(super) struct Counter {
    start: Value,
    next: Value,
    step: i64,
    bound: Value,
    /// How `next` compares with the bound while the loop goes on.
    predicate: IntPredicate,
    exit: Block,
}

impl Counter {
    pub fn of(function: &Function, loops: &Loops, id: LoopId, latch: Block) -> Option<Counter> {
        use IntPredicate::*;
        let header = loops.header(id);
        let branch = function.terminator(latch)?;
        let (&[test], &[then, otherwise]) = (function.args(branch), function.targets(branch)) else { return None };
        let (Op::ICmp(predicate), &[a, b]) = (function[test].op, function.args(test)) else { return None };
        let (predicate, exit) = if then == header { (predicate, otherwise) } else { (predicate.inverted(), then) };
        let is_inside = |value: Value| loops.contains(id, function[value].block);
        let (tested, predicate, bound) = if is_inside(b) { (b, predicate.swapped(), a) } else { (a, predicate, b) };
        let steps = |&phi: &Value| {
            let next = function.incoming(phi, latch)?;
            let is_tested = next == tested || phi == tested && predicate != Ne;
            if !is_tested {
                return None;
            }
            let step = match (function[next].op, function.args(next)) {
                (Op::Add, &[from, step]) if from == phi => function.as_int(step)?,
                (Op::Gep(scale), &[from, step]) if from == phi => function.as_int(step)?.checked_mul(scale as i64)?,
                _ => return None,
            };
            let start = *function.args(phi).iter().find(|&&value| value != next)?;
            Some(Counter { start, next, step, bound, predicate, exit })
        };
        let counter = function.phis(header).iter().find_map(steps)?;
        let approaches = match predicate {
            Eq => false,
            Ne => counter.step != 0,
            Ult | Ule | Slt | Sle => counter.step > 0,
            Ugt | Uge | Sgt | Sge => counter.step < 0,
        };
        let is_plain = counter.step.unsigned_abs() < 1 << 16 && matches!(function.ty(tested).bits(), 32 | 64);
        (approaches && is_plain && !is_inside(bound) && !loops.contains(id, exit)).then_some(counter)
    }

    /// Whether `factor` iterations can run short of the bound, and the counter after all such rounds.
    fn whole_rounds(&self, cursor: &mut Cursor<'_>, factor: u128) -> (Value, Value) {
        let [start, bound] = [self.start, self.bound].map(|value| cursor.as_bits(value));
        let [high, low] = if self.step > 0 { [bound, start] } else { [start, bound] };
        let distance = cursor.binary(Op::Sub, high, low);
        let room = cursor.with_constant(Op::Sub, distance, 1);
        let spare = cursor.with_constant(Op::URem, room, factor * u128::from(self.step.unsigned_abs()));
        let span = cursor.binary(Op::Sub, room, spare);
        let mut has_round = cursor.compare_constant(IntPredicate::Ne, span, 0);
        if self.predicate != IntPredicate::Ne {
            let is_before = cursor.compare(self.predicate, start, bound);
            let is_apart = cursor.compare(IntPredicate::Ne, start, bound);
            has_round = cursor.binary(Op::And, has_round, is_before);
            has_round = cursor.binary(Op::And, has_round, is_apart);
        }
        let offset = if self.step > 0 { span } else { cursor.negate(span) };
        let end = cursor.binary(if cursor.ty(self.start).is_ptr() { Op::Gep(1) } else { Op::Add }, self.start, offset);
        // The loop may leave by another exit before it looks at the bound, which can then be poison.
        (cursor.unary(Op::Freeze, has_round), end)
    }
}

/// Makes each step of an unrolled counter start from its phi, so that the steps do not wait for each
/// other and the last can overwrite the phi. It needs the folder to have run since [`run`].
/// Returns whether it found such a counter.
pub(super) fn step_from_phis(function: &mut Function, loops: &Loops) -> bool {
    let mut changed = false;
    for id in loops.all().filter(|&id| may_unroll(function, loops, id)).collect::<SmallVec<[_; 4]>>() {
        for phi in SmallVec::<[Value; 8]>::from_slice(function.phis(loops.header(id))) {
            for last in SmallVec::<[Value; 2]>::from_slice(function.args(phi)) {
                changed |= step_from_phi(function, phi, last);
            }
        }
    }
    changed
}

fn step_from_phi(function: &mut Function, phi: Value, last: Value) -> bool {
    let op = function[last].op;
    if !matches!(op, Op::Add | Op::Gep(_)) {
        return false;
    }
    let mut steps: SmallVec<[(Value, i64); MAX_FACTOR]> = SmallVec::new();
    let mut value = last;
    while value != phi {
        let Some([earlier, step]) = function.made_by(value, op) else { return false };
        let Some(amount) = function.as_int(step) else { return false };
        if steps.len() == MAX_FACTOR || amount.unsigned_abs() >= 1 << 24 || function.ty(step).bits() < 32 {
            return false;
        }
        steps.push((value, amount));
        value = earlier;
    }
    let mut flags = function[last].flags;
    let mut total = 0;
    for (value, amount) in steps.into_iter().rev() {
        // Steps that go both ways promise nothing about their sum.
        flags = if (total ^ amount) < 0 && total != 0 { Flags::NONE } else { flags & function[value].flags };
        total += amount;
        let total = function.int(function.ty(function.args(value)[1]), total);
        function.redefine(value, op, flags, &[phi, total]);
    }
    true
}
