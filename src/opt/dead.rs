//! Dead code elimination: removes the instructions that no effect depends on, cycles of phis too.
//!
//! Needs nothing of the function.
//! Leaves the blocks and edges as they were.

use crate::ir::{Function, Marks};

pub(super) fn remove(function: &mut Function) {
    let live = &mut Marks::from_elem(false, function.value_count())[..];
    let mut pending = Vec::with_capacity(64);
    for block in function.blocks() {
        for &value in function[block].insts.iter().filter(|&&value| function.has_effect(value)) {
            live[value.index()] = true;
            pending.push(value);
        }
    }
    while let Some(user) = pending.pop() {
        for &value in function.args(user) {
            if !std::mem::replace(&mut live[value.index()], true) {
                pending.push(value);
            }
        }
    }
    function.retain(|value| live[value.index()]);
}
