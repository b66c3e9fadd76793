//! Takes the branch out of a filter that stays scalar. Its store is always made: to a stack slot where the condition
//! fails. That costs about a cycle where the branch would be predicted, and spares about eight where it would not.
//!
//! Needs canonical loops and their analyses.
//! Leaves the arm in the block before it, selects where the two met, and the analyses stale.

use smallvec::SmallVec;

use super::unroll::may_unroll;
use crate::analysis::{LoopId, Loops};
use crate::ir::{Access, Block, Cfg, Cursor, Flags, Function, Op, Type, Value};

/// The most operations in an arm, not counting casts and addresses.
const MAX_ARM_COST: usize = 5;
const MAX_ARM_INSTRUCTIONS: usize = 16;
/// A branch that goes one way less often than this is predicted well enough.
const RARE: f32 = 0.08;
/// How far back a condition is followed.
const MAX_DEPTH: u32 = 5;
/// The slot has a half for stores and one for loads, so that neither waits for the other.
const HALF: u32 = 8;

pub(super) fn run(function: &mut Function, cfg: &Cfg, loops: &Loops) -> bool {
    let ids: SmallVec<[_; 4]> = loops.all().filter(|&id| may_unroll(function, loops, id)).collect();
    run_in(function, cfg, loops, &ids)
}

/// The same for just these loops.
pub(crate) fn run_in(function: &mut Function, cfg: &Cfg, loops: &Loops, ids: &[LoopId]) -> bool {
    let mut slot = None;
    for &id in ids {
        for &arm in loops.blocks(id) {
            if is_filter_arm(function, cfg, loops, id, arm) {
                let slot = *slot.get_or_insert_with(|| new_slot(function));
                absorb(function, cfg.predecessors(arm)[0], arm, slot);
            }
        }
    }
    slot.is_some()
}

/// Whether a block of a loop is a short detour with one store, which the data decide on.
pub(crate) fn is_filter_arm(function: &Function, cfg: &Cfg, loops: &Loops, id: LoopId, arm: Block) -> bool {
    let (&[before], &[after]) = (cfg.predecessors(arm), function.successors(arm)) else { return false };
    let Some([condition]) = function.terminator(before).and_then(|it| function.made_by(it, Op::Branch)) else {
        return false;
    };
    let is_detour = function.successors(before).contains(&after) && after != loops.header(id);
    let is_lopsided = function.edge_share(before, arm).is_some_and(|share| share.min(1.0 - share) < RARE);
    if !is_detour || is_lopsided || function[arm].cold || function[arm].insts.len() > MAX_ARM_INSTRUCTIONS {
        return false;
    }
    let body = &function[arm].insts[..function[arm].insts.len() - 1];
    let fits = |ty: Type| !ty.is_vector() && !ty.is_pair() && ty.bytes() <= HALF;
    let is_cheap = |&value: &Value| match function[value].op {
        Op::Load(access) => access.is_plain() && fits(function.ty(value)),
        Op::Store(access) => access.is_plain() && fits(function.ty(function.args(value)[1])),
        Op::FDiv | Op::FRem | Op::Sqrt | Op::Math(_) | Op::Call(_) => false,
        op => op.is_pure() && !op.is_division(),
    };
    let costs = |&&value: &&Value| !matches!(function[value].op, Op::ZExt | Op::SExt | Op::Trunc | Op::Gep(_));
    let mut stores = body.iter().filter(|&&value| matches!(function[value].op, Op::Store(_)));
    // A store to one place is mostly for an error or a record, and those are rare.
    let moves = |&store: &Value| loops.contains(id, function[function.args(store)[0]].block);
    body.iter().all(is_cheap)
        && body.iter().filter(costs).count() <= MAX_ARM_COST
        && stores.next().is_some_and(moves)
        && stores.next().is_none()
        && loads_behind(function, loops, id, condition, MAX_DEPTH) == Some(true)
}

/// Whether a value comes from a load in the loop. There is no answer if it also comes from a phi: such a test is
/// of a record or a state, which branches predict and selects would wait for.
fn loads_behind(function: &Function, loops: &Loops, id: LoopId, value: Value, depth: u32) -> Option<bool> {
    match function[value].op {
        _ if !loops.contains(id, function[value].block) => Some(false),
        Op::Load(_) => Some(true),
        Op::Phi => None,
        _ => {
            let depth = depth.checked_sub(1)?;
            let behind = |any, &arg: &Value| Some(any | loads_behind(function, loops, id, arg, depth)?);
            function.args(value).iter().try_fold(false, behind)
        }
    }
}

fn new_slot(function: &mut Function) -> Value {
    let slot = function.create(Op::Alloca { bytes: 2 * HALF, align_log2: 3 }, Type::PTR, Flags::NONE, &[], &[]);
    function[slot].block = Block::ENTRY;
    function[Block::ENTRY].insts.insert(0, slot);
    slot
}

fn absorb(function: &mut Function, block: Block, arm: Block, slot: Value) {
    let after = function.successors(arm)[0];
    let condition = function.args(function.terminator(block).expect("a branch leads to the arm"))[0];
    let is_then = function.successors(block)[0] == arm;
    let mut insts = std::mem::take(&mut function[arm].insts);
    insts.pop();
    let cursor = &mut Cursor::new(function, block);
    let choose = |cursor: &mut Cursor<'_>, taken: Value, skipped: Value| {
        if is_then { cursor.select(condition, taken, skipped) } else { cursor.select(condition, skipped, taken) }
    };
    for value in insts {
        if let Some(access) = cursor.function[value].op.access_mut() {
            *access = Access::default();
            let is_load = matches!(cursor.function[value].op, Op::Load(_));
            let aside = if is_load { cursor.offset(slot, HALF.into()) } else { slot };
            let address = cursor.function.args(value)[0];
            cursor.function.args_mut(value)[0] = choose(cursor, address, aside);
        }
        cursor.function.place(block, value);
    }
    for phi in SmallVec::<[Value; 8]>::from_slice(cursor.function.phis(after)) {
        let values = [arm, block].map(|from| cursor.function.remove_incoming(phi, from));
        let [taken, skipped] = values.map(|it| it.expect("a phi has an operand for each way in"));
        let merged = if taken == skipped { taken } else { choose(cursor, taken, skipped) };
        cursor.function.add_incoming(phi, merged, block);
    }
    cursor.jump(after);
}
