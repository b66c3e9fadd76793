//! Recognizes the calls of C math functions that the reader has not, such as a builder's.
//!
//! Needs nothing of the function.
//! Leaves an operation in the place of each such call.

use crate::ir::{Function, Module, Op, Value};

/// A name that the host binds, or gives vector variants, means what the host says. Returns whether
/// it recognized a call.
pub(super) fn run(module: &Module, function: &mut Function, is_bound: &dyn Fn(&str) -> bool) -> bool {
    if function.calls.is_empty() {
        return false;
    }
    let calls: Vec<Value> = function.instructions().filter(|&it| matches!(function[it].op, Op::Call(_))).collect();
    let mut changed = false;
    for call in calls {
        let Op::Address(callee) = function[function.args(call)[0]].op else { continue };
        let name = module.name(callee);
        if !module.item(callee).is_defined() && !is_bound(name) && module.variants_of(callee).next().is_none() {
            function.recognize_library_call(call, name);
            function.note_math_call(call, name);
            changed |= !matches!(function[call].op, Op::Call(_));
        }
    }
    changed
}
