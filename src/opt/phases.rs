//! Unrolls a loop whose addresses go through a few phases, as in `channel[i % 3][i / 3] = x[i]`. In each copy the
//! remainder is then a constant and the quotient a plain counter, so that the accesses are the fields of a record.
//!
//! Needs a tidy function with rotated loops, and its analyses.
//! Leaves the original loop behind the copies for the last iterations, and the analyses stale.

use smallvec::SmallVec;

use super::Context;
use super::copy::Copier;
use super::unroll::{Body, Counter, repeat_body};
use crate::analysis::{LoopId, Loops};
use crate::ir::{Cursor, Flags, Function, LoopHints, Op, Value, few_of};

const MAX_PERIOD: u128 = 7;
const MAX_UNROLLED_INSTRUCTIONS: usize = 192;
/// The most instructions that one run adds to a function.
const BUDGET: usize = 1024;
/// How far back an address is followed.
const MAX_DEPTH: u32 = 6;

/// The quotient or the remainder of a counter by a constant.
#[derive(Clone, Copy)]
struct Part {
    value: Value,
    counter: Value,
    period: u128,
    is_quotient: bool,
}

pub(super) fn run(function: &mut Function, Context { cfg, loops, .. }: &Context<'_>) -> bool {
    let mut copier = Copier::default();
    let mut spent = 0;
    for id in loops.all().filter(|&id| loops.is_innermost(id)) {
        let values = || loops.blocks(id).iter().flat_map(|&block| &function[block].insts).copied();
        let mut parts: SmallVec<[Part; 4]> = few_of(values().filter_map(|value| Part::of(function, loops, id, value)));
        let Some(&first) = parts.iter().find(|part| values().any(|access| part.steers(function, access))) else {
            continue;
        };
        parts.retain(|part| (part.counter, part.period) == (first.counter, first.period));
        let (Some(entry), Some(latch)) = (loops.entry(cfg, id), loops.latch(cfg, id)) else { continue };
        let header = &function[loops.header(id)];
        let size = values().count() * first.period as usize;
        let is_plain = header.hints == LoopHints::default()
            && !header.cold
            && !values().any(|it| matches!(function[it].op, Op::Call(_) | Op::DeclareScope(_)));
        let body = Body { id, entry, latch };
        if is_plain
            && size <= MAX_UNROLLED_INSTRUCTIONS
            && spent + size <= BUDGET
            && let Some(start) = first.first_quotient(function, body)
            && let Some(counter) = Counter::of(function, loops, id, latch)
        {
            spent += size;
            unroll(function, &mut copier, loops, body, counter, &parts, start);
        }
    }
    if spent > 0 {
        copier.finish(function);
    }
    spent > 0
}

impl Part {
    fn of(function: &Function, loops: &Loops, id: LoopId, value: Value) -> Option<Part> {
        let (op @ (Op::And | Op::URem | Op::LShr | Op::UDiv), &[number, by]) =
            (function[value].op, function.args(value))
        else {
            return None;
        };
        let by = function.as_constant(by).filter(|&by| by <= MAX_PERIOD)?;
        let period = match op {
            Op::And => Some(by + 1).filter(|period| period.is_power_of_two())?,
            Op::LShr => 1 << by,
            _ => by,
        };
        let counter = match function.made_by(number, Op::Trunc) {
            Some([wide]) if op == Op::And || function[number].flags != Flags::NONE => wide,
            _ => number,
        };
        let is_counter = function[counter].op == Op::Phi && function[counter].block == loops.header(id);
        let is_quotient = matches!(op, Op::LShr | Op::UDiv);
        (is_counter && (2..=MAX_PERIOD).contains(&period)).then_some(Part { value, counter, period, is_quotient })
    }

    /// Whether it decides the address of an access. A plan can itself load with a period that is a power of two.
    fn steers(&self, function: &Function, access: Value) -> bool {
        let is_wanted = match function[access].op {
            Op::Store(_) => true,
            Op::Load(_) => !self.period.is_power_of_two(),
            _ => false,
        };
        is_wanted && self.leads_to(function, function.args(access)[0], MAX_DEPTH)
    }

    fn leads_to(&self, function: &Function, value: Value, depth: u32) -> bool {
        let operands = || function.args(value).iter().any(|&arg| self.leads_to(function, arg, depth - 1));
        value == self.value || depth > 0 && function[value].op.is_pure() && operands()
    }

    /// The quotient in the first iteration, if the counter starts a period there and counts up by one without wrapping.
    fn first_quotient(&self, function: &Function, Body { entry, latch, .. }: Body) -> Option<u128> {
        let start = function.as_int(function.incoming(self.counter, entry)?)?;
        let start = u128::try_from(start).ok().filter(|start| start % self.period == 0)?;
        let next = function.incoming(self.counter, latch)?;
        let [old, step] = function.made_by(next, Op::Add)?;
        let counts =
            old == self.counter && function.as_constant(step) == Some(1) && function[next].flags != Flags::NONE;
        counts.then_some(start / self.period)
    }
}

fn unroll(
    function: &mut Function,
    copier: &mut Copier,
    loops: &Loops,
    body: Body,
    counter: Counter,
    parts: &[Part],
    start: u128,
) {
    let mut copies: Vec<(_, Vec<Value>)> = Vec::new();
    let period = parts[0].period as usize;
    let last_latch = repeat_body(function, copier, loops, body, period, Some(counter), |copier, blocks| {
        copies.push(([blocks[0], blocks[1]], parts.iter().map(|part| copier.version(part.value)).collect()));
    });
    let ty = function.ty(parts[0].counter);
    let [way_in, header] = copies[0].0;
    let cursor = &mut Cursor::new(function, header);
    let [start, one] = [start, 1].map(|number| cursor.constant(ty, number));
    let quotient = cursor.phi(ty, &[(start, way_in)]);
    cursor.block = last_latch;
    let next = cursor.flagged(Op::Add, ty, Flags::NUW | Flags::NSW, &[quotient, one]);
    function.add_incoming(quotient, next, last_latch);
    for (remainder, (_, versions)) in (0..).zip(copies) {
        for (part, version) in parts.iter().zip(versions) {
            let own = function.ty(version);
            let [zero, remainder] = [0, remainder].map(|number| function.constant(own, number));
            match part.is_quotient {
                true if own == ty => function.redefine(version, Op::Add, Flags::NONE, &[quotient, zero]),
                true => function.redefine(version, Op::Trunc, Flags::NUW | Flags::NSW, &[quotient]),
                false => function.redefine(version, Op::Add, Flags::NONE, &[remainder, zero]),
            }
        }
    }
}
