//! Full unrolling of an inner loop of a few rounds, such as one over the channels of a pixel or over a small array of
//! state. Without it, the loop around sees its accesses as the fields of a record, and can keep the state in registers.
//!
//! Needs a tidy function with rotated loops, and its analyses.
//! Leaves a chain of copies whose tests the folder decides, and the analyses stale.

use super::copy::Copier;
use super::{Context, unroll};
use crate::analysis::{LoopId, Loops, evaluate, roots};
use crate::ir::{Block, Cursor, Function, LoopHints, Op, Value};

/// A loop of fewer rounds could not fill a vector.
const FEW_ROUNDS: usize = 8;
/// The most rounds of a loop that would have to combine or to gather its lanes, and of one over state.
const MAX_SUMMED_ROUNDS: usize = 16;
const MAX_ROUNDS: usize = 64;
const MAX_UNROLLED_INSTRUCTIONS: usize = 256;
const MAX_INSTRUCTIONS_ON_STATE: usize = 1024;
/// The most elements of state, over all the loops that walk it.
const MAX_STATE: usize = 96;
/// The most instructions that one run adds to a function.
const BUDGET: usize = 2048;
/// How far back an address is followed.
const MAX_DEPTH: u32 = 6;
/// From this factor on, a counter is taken to pick a row.
const LEAST_PITCH: u64 = 64;

pub(super) fn run(function: &mut Function, context: &Context<'_>) -> bool {
    let Context { cfg, loops, .. } = context;
    let mut copier = Copier::default();
    let mut spent = 0;
    for id in loops.all().filter(|&id| loops.is_innermost(id)) {
        let Some(parent) = loops.parent(id) else { continue };
        let Some(entry) = loops.entry(cfg, id) else { continue };
        let Some(latch) = loops.latch(cfg, id) else { continue };
        let Some(Counted { rounds, exit, .. }) = count(function, context, id) else { continue };
        let values = || loops.blocks(id).iter().flat_map(|&block| &function[block].insts);
        let is_plain = [id, parent].iter().all(|&it| function[loops.header(it)].hints == LoopHints::default())
            && !function[latch].cold
            && !function.attributes.is_small
            && !values().any(|&value| matches!(function[value].op, Op::DeclareScope(_)));
        let is_awkward = || is_better_across(function, loops, id) || visits_rows(function, loops, id, latch);
        let is_short = rounds < FEW_ROUNDS || rounds <= MAX_SUMMED_ROUNDS && is_awkward();
        let size = rounds * values().count();
        let pays = is_short && size <= MAX_UNROLLED_INSTRUCTIONS
            || size <= MAX_INSTRUCTIONS_ON_STATE && walks_state(function, context, id);
        if !is_plain || !pays || spent + size > BUDGET {
            continue;
        }
        spent += size;
        let header = loops.header(id);
        let body = unroll::Body { id, entry, latch };
        let last = unroll::repeat_body(function, &mut copier, loops, body, rounds, None, |_, _| {});
        Cursor::new(function, last).jump(exit);
        function.remove_predecessor(header, last);
    }
    if spent > 0 {
        copier.finish(function);
    }
    spent > 0
}

/// Whether a loop stores to a small array that nothing else can reach, at the same places in each iteration of a
/// long loop around it.
fn walks_state(function: &Function, context: &Context<'_>, id: LoopId) -> bool {
    let loops = &context.loops;
    let mut counters = Vec::new();
    let mut elements = 1;
    let mut host = id;
    while let Some(Counted { rounds, counter, .. }) =
        count(function, context, host).filter(|it| elements * it.rounds <= MAX_STATE)
    {
        let Some(parent) = loops.parent(host).filter(|_| counters.len() < 2) else { break };
        counters.push(counter);
        elements *= rounds;
        host = parent;
    }
    let is_state = |&store: &Value| {
        let (Op::Store(_), &[address, _]) = (function[store].op, function.args(store)) else { return false };
        let is_given = |value: Value| counters.contains(&value) || !loops.contains(host, function[value].block);
        let roots = roots(function, address);
        matches!(roots[..], [root] if context.aliases.is_private(function, root))
            && follows_from(function, address, &is_given, MAX_DEPTH)
    };
    loops.blocks(id).iter().flat_map(|&block| &function[block].insts).any(is_state)
}

fn follows_from(function: &Function, value: Value, is_given: &dyn Fn(Value) -> bool, depth: u32) -> bool {
    let operands_follow = || function.args(value).iter().all(|&arg| follows_from(function, arg, is_given, depth - 1));
    is_given(value) || depth > 0 && function[value].op.is_pure() && operands_follow()
}

/// Whether a loop that could fill a vector would then have to combine its lanes, and not by taking the
/// mask of a whole register. Accesses under a condition are worse as fields, since each has its own mask.
fn is_better_across(function: &Function, loops: &Loops, id: LoopId) -> bool {
    let blocks = loops.blocks(id);
    let values = || blocks.iter().flat_map(|&block| &function[block].insts).map(|&value| &function[value]);
    let packs_bits =
        values().any(|it| it.op == Op::Or) && values().any(|it| matches!(it.op, Op::Load(_)) && it.ty.bits() >= 32);
    function.phis(loops.header(id)).len() > 1 && blocks.len() == 1 && !packs_bits
}

/// Whether each round accesses another row or plane, so that the loop's own lanes would lie far apart.
fn visits_rows(function: &Function, loops: &Loops, id: LoopId, latch: Block) -> bool {
    let is_outside = |value: Value| !loops.contains(id, function[value].block);
    let is_fixed = |value: Value| follows_from(function, value, &is_outside, MAX_DEPTH);
    let is_pitch = |value: Value| function.as_int(value).is_none_or(|it| it.unsigned_abs() >= LEAST_PITCH);
    let picks_row = |value: Value| {
        match (function[value].op, function.args(value)) {
        (Op::Load(_), _) => function.ty(value).is_ptr(),
        (Op::Mul, factors) => factors.iter().any(|&factor| is_fixed(factor) && is_pitch(factor)),
        (Op::Shl, &[_, count]) => function.as_int(count).is_some_and(|count| count >= LEAST_PITCH.ilog2().into()),
        (Op::Gep(scale), &[_, index]) => scale >= LEAST_PITCH && !is_fixed(index),
        (Op::Phi, _) => function.incoming(value, latch).is_some_and(|next| {
            matches!((function[next].op, function.args(next)), (Op::Gep(_) | Op::Add, &[old, step]) if old == value && is_pitch(step))
        }),
        _ => false,
    }
    };
    let values = || loops.blocks(id).iter().flat_map(|&block| &function[block].insts).copied();
    let accesses = values().filter(|&it| matches!(function[it].op, Op::Load(_) | Op::Store(_)));
    let mut parts = Vec::from_iter(accesses.map(|access| function.args(access)[0]));
    for _ in 0..MAX_DEPTH {
        // A load of a row's pointer is fixed if its address is.
        parts.retain(|&part| {
            !is_fixed(if function[part].op.access().is_some() { function.args(part)[0] } else { part })
        });
        if parts.iter().any(|&part| picks_row(part)) {
            return true;
        }
        let operations = parts.iter().filter(|&&part| function[part].op.is_pure());
        parts = operations.flat_map(|&part| function.args(part)).copied().collect();
        parts.sort_unstable();
        parts.dedup();
    }
    false
}

/// A loop whose latch leaves in an early round, by a test that has only constants.
struct Counted {
    rounds: usize,
    counter: Value,
    exit: Block,
}

fn count(function: &Function, Context { cfg, loops, .. }: &Context<'_>, id: LoopId) -> Option<Counted> {
    let entry = loops.entry(cfg, id)?;
    let latch = loops.latch(cfg, id)?;
    let branch = function.terminator(latch)?;
    let header = loops.header(id);
    let [test] = function.made_by(branch, Op::Branch)?;
    let stays_if = function.targets(branch)[0] == header;
    let exit = function.targets(branch)[usize::from(stays_if)];
    if loops.contains(id, exit) {
        return None;
    }
    // An optimizer leaves a loop of two rounds with a flag for its counter.
    let flags = || [entry, latch].map(|from| function.as_constant(function.incoming(test, from)?));
    if function.phis(header).contains(&test) && flags() == [stays_if, !stays_if].map(|flag| Some(flag.into())) {
        return Some(Counted { rounds: 2, counter: test, exit });
    }
    let (Op::ICmp(predicate), &[tested, bound]) = (function[test].op, function.args(test)) else { return None };
    let bound = function.as_constant(bound)?;
    let ty = function.ty(tested);
    let phi = function.made_by(tested, Op::Add).map_or(tested, |[phi, _]| phi);
    if !function.phis(header).contains(&phi) {
        return None;
    }
    let next = function.incoming(phi, latch)?;
    let [old, step] = function.made_by(next, Op::Add)?;
    if old != phi || ![phi, next].contains(&tested) {
        return None;
    }
    let step = function.as_constant(step)?;
    let start = function.as_constant(function.incoming(phi, entry)?)?;
    let counts = std::iter::successors(Some(start), |&count| evaluate(Op::Add, ty, ty, &[count, step]));
    let mut counts = counts.skip(usize::from(tested == next)).take(MAX_ROUNDS);
    let rounds = counts.position(|count| predicate.holds(ty, count, bound) != stays_if)? + 1;
    Some(Counted { rounds, counter: phi, exit })
}
