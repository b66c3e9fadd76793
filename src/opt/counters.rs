//! Simplifies induction variables. One that steps by one towards a bound that the guard has tested cannot wrap, and
//! ends on equality. A narrow one that cannot wrap and makes addresses is widened.
//!
//! Needs a tidy function with rotated loops, and its analyses.
//! Leaves a truncation in the place of each widened counter, for the folder to remove. The analyses stay true.

use smallvec::SmallVec;

use super::Context;
use super::passes::Outcome;
use crate::analysis::LoopId;
use crate::ir::{Block, Cursor, Flags, Function, IntPredicate, Op, Type, Value};

const MAX_INDEX_DEPTH: u32 = 4;
const MAX_PHIS: usize = 16;

/// `phi` starts as `start`, and becomes `next = phi + step`.
#[derive(Clone, Copy)]
struct Counter {
    phi: Value,
    start: Value,
    next: Value,
    step: i64,
    preheader: Block,
    latch: Block,
}

pub(super) fn run(function: &mut Function, context: &Context<'_>) -> Outcome {
    let Context { cfg, loops, .. } = context;
    let mut changed_test = false;
    let mut is_untidy = false;
    for id in loops.all() {
        let Some(preheader) = loops.entry(cfg, id) else { continue };
        let Some(latch) = loops.latch(cfg, id) else { continue };
        for phi in function.phis(loops.header(id)).iter().copied().take(MAX_PHIS).collect::<SmallVec<[_; 8]>>() {
            if let Some(counter) = Counter::new(function, phi, preheader, latch) {
                changed_test |= counter.end_on_equality(function, context, id);
                is_untidy |= counter.borrow_limit(function) | counter.widen(function, context, id);
            }
        }
    }
    if is_untidy { Outcome::Untidy } else { Outcome::tidy_if(changed_test) }
}

impl Counter {
    fn new(function: &Function, phi: Value, preheader: Block, latch: Block) -> Option<Counter> {
        let start = function.incoming(phi, preheader)?;
        let next = function.incoming(phi, latch)?;
        let [old, step] = function.made_by(next, Op::Add)?;
        if old != phi || !function.ty(phi).is_scalar() {
            return None;
        }
        Some(Counter { phi, start, next, step: function.as_int(step)?, preheader, latch })
    }

    /// Returns whether it replaced the latch's test.
    fn end_on_equality(&self, function: &mut Function, Context { cfg, loops, .. }: &Context<'_>, id: LoopId) -> bool {
        if self.step != 1 {
            return false;
        }
        let header = loops.header(id);
        let Some((predicate, bound)) = holds_on_edge(function, self.latch, header, self.next) else { return false };
        let no_wrap = match predicate {
            IntPredicate::Slt => Flags::NSW,
            IntPredicate::Ult => Flags::NUW,
            _ => return false,
        };
        let guard = if let &[guard] = cfg.predecessors(self.preheader) { Some(guard) } else { None };
        let constants = function.as_constant(self.start).zip(function.as_constant(bound));
        let is_guarded = match guard.and_then(|guard| holds_on_edge(function, guard, self.preheader, bound)) {
            _ if constants.is_some_and(|(start, end)| predicate.holds(function.ty(bound), start, end)) => true,
            Some((IntPredicate::Ne, zero)) => {
                no_wrap == Flags::NUW && zero == self.start && function.as_int(zero) == Some(0)
            }
            known => known == Some((predicate.swapped(), self.start)),
        };
        if !is_guarded || loops.contains(id, function[bound].block) {
            return false;
        }
        let starts_natural = function.as_int(self.start).is_some_and(|start| start >= 0);
        function[self.next].flags =
            function[self.next].flags | no_wrap | if starts_natural { Flags::NUW } else { no_wrap };
        let branch = function.terminator(self.latch).expect("the latch ends in the test");
        let old = function.args(branch)[0];
        let stays_if_true = function.targets(branch)[0] == header;
        let predicate = if stays_if_true { IntPredicate::Ne } else { IntPredicate::Eq };
        // Within the loop the two tests always agree, so other users of the old one do not notice.
        function.redefine(old, Op::ICmp(predicate), Flags::NONE, &[self.next, bound]);
        true
    }

    /// One that counts up from 0 cannot wrap if another of its type counts the rounds down to 0, as in Python's `range`.
    /// Returns whether that is news.
    fn borrow_limit(&self, function: &mut Function) -> bool {
        if self.step != 1 || function.as_int(self.start) != Some(0) || function[self.next].flags.contains(Flags::NSW) {
            return false;
        }
        let header = function[self.phi].block;
        let counts_down = |other: Counter| {
            let test = holds_on_edge(function, self.latch, header, other.next);
            other.step == -1
                && function.ty(other.phi) == function.ty(self.phi)
                && function[other.next].flags.contains(Flags::NSW)
                && matches!(test, Some((IntPredicate::Sgt, end)) if function.as_int(end) == Some(0))
        };
        let others = function.phis(header).iter().take(MAX_PHIS);
        let is_limited =
            others.filter_map(|&phi| Counter::new(function, phi, self.preheader, self.latch)).any(counts_down);
        if is_limited {
            function[self.next].flags = function[self.next].flags | Flags::NSW | Flags::NUW;
        }
        is_limited
    }

    /// Returns whether it did.
    fn widen(&self, function: &mut Function, context: &Context<'_>, id: LoopId) -> bool {
        if !(2..64).contains(&function.ty(self.phi).bits()) {
            return false;
        }
        let (extend, no_wrap) = match function[self.next].flags {
            known if known.contains(Flags::NSW) => (Op::SExt, Flags::NSW),
            known if known.contains(Flags::NUW) && self.step > 0 => (Op::ZExt, Flags::NUW),
            _ => return false,
        };
        let is_natural = self.step > 0 && function.as_int(self.start).is_some_and(|start| start >= 0);
        let mut values = context.loops.blocks(id).iter().flat_map(|&block| &function[block].insts);
        let is_indexed = |&value: &Value| {
            matches!(function[value].op, Op::Gep(_)) && self.feeds(function, function.args(value)[1], MAX_INDEX_DEPTH)
        };
        if !values.any(is_indexed) {
            return false;
        }

        let start = Cursor::new(function, self.preheader).resize(extend, self.start, 64);
        let header = function[self.phi].block;
        let wide = Cursor::new(function, header).phi(Type::I64, &[(start, self.preheader)]);
        let step = function.int(Type::I64, self.step);
        let exact = if is_natural { no_wrap | Flags::NUW } else { no_wrap };
        let wide_next = function.create(Op::Add, Type::I64, exact | Flags::NSW, &[wide, step], &[]);
        function.add_incoming(wide, wide_next, self.latch);
        let home = function[self.next].block;
        let position =
            function[home].insts.iter().position(|&value| value == self.next).expect("the step is in its block");
        function[home].insts.insert(position, wide_next);
        function[wide_next].block = home;
        function.redefine(self.next, Op::Trunc, exact, &[wide_next]);
        function.redefine_phi(self.phi, Op::Trunc, exact, &[wide]);
        true
    }

    /// Whether an index is the counter after a little arithmetic.
    fn feeds(&self, function: &Function, index: Value, depth: u32) -> bool {
        index == self.phi
            || depth > 0
                && matches!(function[index].op, Op::SExt | Op::ZExt | Op::Add | Op::Sub | Op::Mul | Op::Shl)
                && function.args(index).iter().any(|&arg| self.feeds(function, arg, depth - 1))
    }
}

/// How `value` compares to what else, if control goes from `from` to `to`.
fn holds_on_edge(function: &Function, from: Block, to: Block, value: Value) -> Option<(IntPredicate, Value)> {
    let branch = function.terminator(from)?;
    let [condition] = function.made_by(branch, Op::Branch)?;
    let (Op::ICmp(predicate), &[a, b]) = (function[condition].op, function.args(condition)) else { return None };
    let predicate = if function.targets(branch)[0] == to { predicate } else { predicate.inverted() };
    if a == value { Some((predicate, b)) } else { (b == value).then_some((predicate.swapped(), a)) }
}
