//! Recognizes the calls of C math functions that the reader has not, such as a builder's.

use crate::ir::{Function, Module, Op, Value};

/// A name that the host binds, or gives vector variants, means what the host says.
pub(super) fn recognize_library_calls(module: &Module, function: &mut Function, is_bound: &dyn Fn(&str) -> bool) {
    if function.calls.is_empty() {
        return;
    }
    let calls: Vec<Value> = function.instructions().filter(|&it| matches!(function[it].op, Op::Call(_))).collect();
    for call in calls {
        let Op::Address(callee) = function[function.args(call)[0]].op else { continue };
        let name = module.name(callee);
        if !module.item(callee).is_defined() && !is_bound(name) && module.variants_of(callee).next().is_none() {
            function.recognize_library_call(call, name);
        }
    }
}
