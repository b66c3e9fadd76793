//! Hoists and sinks common code: makes an access that every arm of a branch has just once, a load before the branch
//! and a store where the arms meet. In a vector loop, one plain access is cheaper than several masked ones.
//!
//! Needs a tidy function and its analyses.
//! Leaves the blocks and edges as they were, so the analyses stay true.

use smallvec::SmallVec;

use super::Context;
use super::memory::{may_not_return, writes};
use crate::ir::{Access, Block, Cursor, Flags, Function, Op, Type, Value};

const MAX_ADDRESS_DEPTH: u32 = 3;
const MAX_STORES: usize = 4;
/// How many instructions at the start or the end of an arm are looked at.
const MAX_SEARCH: usize = 16;

/// Leaves the loads in the arms for the folder to merge.
pub(super) fn loads(function: &mut Function, Context { cfg, loops, .. }: &Context<'_>) -> bool {
    let mut changed = false;
    for &block in cfg.order().iter().rev().filter(|&&block| loops.around(block).is_some()) {
        let &[then, otherwise] = function.successors(block) else { continue };
        if [then, otherwise].iter().any(|&arm| cfg.predecessors(arm).len() > 1) {
            continue;
        }
        let others = first_loads(function, otherwise);
        for load in first_loads(function, then) {
            let address = |load: Value| function.args(load)[0];
            let is_twin = |&&other: &&Value| {
                function[other].op == function[load].op
                    && function.ty(other) == function.ty(load)
                    && is_same(function, address(other), address(load), MAX_ADDRESS_DEPTH)
            };
            if let Some(&twin) = others.iter().find(is_twin) {
                let mut written = SmallVec::new();
                recompute(function, &[load, twin], &mut written);
                for value in written {
                    function.place(block, value);
                }
                changed = true;
            }
        }
    }
    changed
}

/// The loads that a block makes before anything has an effect.
fn first_loads(function: &Function, block: Block) -> SmallVec<[Value; 4]> {
    let is_quiet = |&value: &Value| {
        !(writes(function, value)
            || may_not_return(function, value)
            || matches!(function[value].op, Op::DeclareScope(_)))
    };
    let start = function[block].insts.iter().copied().take(MAX_SEARCH).take_while(is_quiet);
    start.filter(|&value| matches!(function[value].op, Op::Load(access) if access.is_plain())).collect()
}

pub(super) fn stores(function: &mut Function, Context { cfg, loops, .. }: &Context<'_>) -> bool {
    let mut changed = false;
    for &join in cfg.order() {
        let sources = cfg.predecessors(join);
        let around = loops.around(join);
        if sources.len() > 1 && around.is_some() && sources.iter().all(|&from| loops.around(from) == around) {
            for _ in 0..MAX_STORES {
                if !sink_store(function, sources, join) {
                    break;
                }
                changed = true;
            }
        }
    }
    changed
}

/// Returns whether the sources ended in stores to one address.
fn sink_store(function: &mut Function, sources: &[Block], join: Block) -> bool {
    let stores: Option<SmallVec<[Value; 4]>> = sources.iter().map(|&from| last_store(function, from)).collect();
    let Some(stores) = stores else { return false };
    let [address, contents] = [0, 1].map(|i| function.args(stores[0])[i]);
    let is_alike = |&store: &Value| {
        let args = function.args(store);
        function.ty(args[1]) == function.ty(contents) && is_same(function, args[0], address, MAX_ADDRESS_DEPTH)
    };
    if !stores.iter().all(is_alike) {
        return false;
    }
    let op = function[stores[0]].op;
    let op = if stores.iter().all(|&store| function[store].op == op) { op } else { Op::Store(Access::default()) };
    let mut written = SmallVec::new();
    let addresses: SmallVec<[Value; 4]> = stores.iter().map(|&store| function.args(store)[0]).collect();
    let address = recompute(function, &addresses, &mut written);
    let incoming: SmallVec<[_; 4]> =
        stores.iter().zip(sources).map(|(&store, &from)| (function.args(store)[1], from)).collect();
    let ty = function.ty(contents);
    let contents = Cursor::new(function, join).phi(ty, &incoming);
    written.push(function.create(op, Type::VOID, Flags::NONE, &[address, contents], &[]));
    for (&store, &from) in stores.iter().zip(sources) {
        function[from].insts.retain(|&mut value| value != store);
        function[store].block = Block::NONE;
    }
    for &value in &written {
        function[value].block = join;
        function[value].line = function[stores[0]].line;
    }
    let position = function.first_non_phi(join);
    function[join].insts.insert_from_slice(position, &written);
    true
}

/// The store after which a block only computes, and then jumps.
fn last_store(function: &Function, block: Block) -> Option<Value> {
    let (&last, body) = function[block].insts.split_last()?;
    let store = *body.iter().rev().take(MAX_SEARCH).find(|&&value| !function[value].op.is_pure())?;
    (function[last].op == Op::Jump && matches!(function[store].op, Op::Store(access) if access.is_plain()))
        .then_some(store)
}

/// Whether two values are computed in the same way from the same values.
pub(super) fn is_same(function: &Function, a: Value, b: Value, depth: u32) -> bool {
    let op = function[a].op;
    let left = function.args(a);
    let right = function.args(b);
    a == b
        || depth > 0
            && op == function[b].op
            && function.ty(a) == function.ty(b)
            && left.len() == right.len()
            && op.is_pure()
            && !op.is_leaf()
            && op != Op::Freeze
            && left.iter().zip(right).all(|(&a, &b)| is_same(function, a, b, depth - 1))
}

/// One value for several that are the same, with the instructions that it needs added to `written`.
pub(super) fn recompute(function: &mut Function, values: &[Value], written: &mut SmallVec<[Value; 4]>) -> Value {
    if values.iter().all(|&value| value == values[0]) {
        return values[0];
    }
    let copy = function.duplicate(values[0]);
    for &value in values {
        function[copy].flags = function[copy].flags & function[value].flags;
    }
    for index in 0..function.args(copy).len() {
        let operands: SmallVec<[Value; 4]> = values.iter().map(|&value| function.args(value)[index]).collect();
        function.args_mut(copy)[index] = recompute(function, &operands, written);
    }
    written.push(copy);
    copy
}
