//! Gives each catching call a landing pad. It needs the final blocks, and adds the pads after them.
//!
//! The unwinder leaves the registers as a call does, so to every earlier pass an exception is just a return. The pad
//! notes the exception in its slot, and goes on after the call. If that is a test of the slot, each way skips the test.

use super::mir::{BlockId, Condition, Exit, Function, InstId, InstList, Isa, Pad, PendingSlot};

pub(super) fn run<I: Isa>(function: &mut Function<I>) {
    let Some(slot) = function.pending else { return };
    let mut order = Vec::with_capacity(function.order.len() + 2 * function.handlers.len());
    for mut block in std::mem::take(&mut function.order) {
        order.push(block);
        while let Some(at) = function[block].insts.iter().position(|id| function.handlers.contains_key(id)) {
            let handler = function.handlers[&function[block].insts[at]].clone();
            let rest = function.split_block(block, at + 1);
            let landing = add_landing(function, slot, rest);
            function.pads.push(Pad { call: block, landing, handler });
            order.push(rest);
            block = rest;
        }
    }
    order.extend(function.pads.iter().map(|pad| pad.landing));
    function.order = order;
}

fn add_landing<I: Isa>(function: &mut Function<I>, slot: PendingSlot, rest: BlockId) -> BlockId {
    let landing = function.new_block(true);
    function[landing].insts = InstList::from_slice(&slot.stores);
    function[landing].exit = Exit::Jump(rest);
    let is_test = |id: &InstId| function[*id] == function[slot.test];
    if let Exit::Branch(Condition::NotEqual, [thrown, returned]) = function[rest].exit
        && function[rest].insts.last().is_some_and(is_test)
        && !function[rest].insts.iter().any(|&id| function[id].is_call())
    {
        function[rest].insts.pop();
        function[rest].exit = Exit::Jump(returned);
        let moves = function[rest].insts.clone();
        function[landing].insts.extend(moves);
        function[landing].exit = Exit::Jump(thrown);
    }
    landing
}
