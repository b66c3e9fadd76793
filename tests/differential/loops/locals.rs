//! An array on the stack that each iteration has to itself, though all of them use the same bytes.

use vplan::ir::Type;

use super::expressions::{INTEGERS, TYPES};
use super::forms::Form;
use super::input::Quantity;
use super::writer::{Value, Writer, constant};

/// Writes the array at a computed index, and then reads an element that this iteration has written.
pub fn local_array(w: &Writer) {
    let ty = w.type_among(&TYPES);
    let length = w.pick(&[4, 2, 8]);
    let has_lifetime = w.one_in(2);
    let has_helper = w.one_in(3);
    let is_filled = w.one_in(2);
    if w.is_parallel.get() {
        w.intend(match (has_helper, has_lifetime) {
            (true, _) => Form::ParallelLocalInHelper,
            (false, true) => Form::ParallelLocalWithLifetime,
            (false, false) => Form::ParallelLocal,
        });
    }
    let local = w.emit_at_entry(Type::PTR, format_args!("alloca [{length} x {ty}]"));
    let any_index = || w.resize("zext", w.with("and", w.value(w.type_among(&INTEGERS)), length - 1), Type::I64);
    if has_lifetime {
        w.access(format_args!("call void @llvm.lifetime.start.p0({local})"));
    }
    if is_filled {
        let filler = w.operand(ty, 0);
        for at in 0..length {
            w.store(filler, w.element(ty, local, constant(Type::I64, at)));
        }
    }
    let written = any_index();
    let value = w.value(ty);
    if has_helper {
        store_in_helper(w, local, written, value);
    } else if is_filled && w.one_in(3) {
        w.only_if(w.condition(), || w.store(value, w.element(ty, local, written)));
    } else {
        w.store(value, w.element(ty, local, written));
    }
    // A factor of one that the compiler cannot see keeps it from forwarding the value.
    let read = if is_filled { any_index() } else { w.binary("mul", written, w.quantity(Quantity::Always)) };
    let result = w.load(ty, w.element(ty, local, read));
    if has_lifetime {
        w.access(format_args!("call void @llvm.lifetime.end.p0({local})"));
    }
    w.pool.borrow_mut().push(result);
    w.write(result);
}

/// Stores through a function of its own, which may or may not be inlined.
fn store_in_helper(w: &Writer, local: Value, index: Value, value: Value) {
    let name = w.label("put");
    let ty = value.ty;
    let inlining = w.pick(&["noinline ", ""]);
    w.definitions.borrow_mut().push_str(&format!(
        "define internal void @{name}(ptr %array, i64 %index, {ty} %value) \
         {inlining}nounwind willreturn memory(argmem: write) {{\n  \
         %address = getelementptr inbounds {ty}, ptr %array, i64 %index\n  \
         store {ty} %value, ptr %address\n  \
         ret void\n}}\n"
    ));
    w.access(format_args!("call void @{name}({local}, {index}, {value})"));
}
