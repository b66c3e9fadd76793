//! Spells out `llvm.memcpy.inline` and `llvm.memset.inline`, which may not become calls of the C library.

use crate::ir::{Access, Cursor, Function, IntPredicate, Label, Op, Type, Value};

/// Up to this many bytes, a constant length needs no loop. Every target does that much without a call.
const ALWAYS_IN_LINE: u128 = 64;

/// Turns a `memcpy` or a `memset` of a verified function into a loop over its bytes, for the vectorizer to widen.
pub(super) fn spell_out(function: &mut Function, copy: Value, volatile: bool) {
    let &[to, from, length] = function.args(copy) else { return };
    if !volatile && function.as_constant(length).is_some_and(|length| length <= ALWAYS_IN_LINE) {
        return;
    }
    let before = function[copy].block;
    let after = function.split_block_at(copy, "copied");
    let body = function.add_block(Label::Generated("copy"));
    function[body].hints.independent = true;
    for block in [body, after] {
        function[block].cold = function[before].cold;
    }

    let mut cursor = Cursor::new(function, before);
    let length = cursor.resize(Op::ZExt, length, 64);
    let first = cursor.int(Type::I64, 0);
    let is_empty = cursor.compare(IntPredicate::Eq, length, first);
    cursor.branch(is_empty, after, body);

    cursor.block = body;
    let access = Access { volatile, ..Access::default() };
    let index = cursor.phi(Type::I64, &[(first, before)]);
    let byte = if cursor.function[copy].op == Op::MemSet {
        from
    } else {
        let source = cursor.emit(Op::Gep(1), Type::PTR, &[from, index]);
        cursor.emit(Op::Load(access), Type::I8, &[source])
    };
    let destination = cursor.emit(Op::Gep(1), Type::PTR, &[to, index]);
    cursor.emit(Op::Store(access), Type::VOID, &[destination, byte]);
    let next = cursor.with_constant(Op::Add, index, 1);
    cursor.function.add_incoming(index, next, body);
    let is_done = cursor.compare(IntPredicate::Eq, next, length);
    cursor.branch(is_done, after, body);
}
