//! Touches each page of an `alloca` of run-time size, from the top, so that the stack never skips its guard page.

use crate::ir::{Access, Builtin, Cursor, Function, IntPredicate, Label, Op, Type, Value};
use crate::target::PAGE;

/// Less than a page, which leaves room for the alignment above the first touch, and for a call's arguments below the last.
const STEP: i64 = PAGE / 2;

pub(super) fn add(function: &mut Function) {
    if !function.calls.iter().any(|site| matches!(site.builtin, Some(Builtin::Allocate { .. }))) {
        return;
    }
    let allocates = |&it: &Value| matches!(function.builtin(it), Some(Builtin::Allocate { .. }));
    for address in Vec::from_iter(function.instructions().filter(allocates)).into_iter().rev() {
        let before = function[address].block;
        let after = function.split_block_at(address, "probed");
        let probe = function.add_block(Label::Generated("probe"));
        for block in [probe, after] {
            function[block].cold = function[before].cold;
        }
        function.append(before, address);
        Cursor::new(function, before).jump(probe);

        let bytes = function.args(address)[1];
        let mut cursor = Cursor::new(function, probe);
        let untouched = cursor.phi(Type::I64, &[(bytes, before)]);
        let offset = cursor.with_constant(Op::USubSat, untouched, STEP as u128);
        let place = cursor.emit(Op::Gep(1), Type::PTR, &[address, offset]);
        cursor.emit(Op::Load(Access { volatile: true, ..Access::default() }), Type::I8, &[place]);
        cursor.function.add_incoming(untouched, offset, probe);
        let goes_on = cursor.compare_constant(IntPredicate::Ne, offset, 0);
        cursor.branch(goes_on, probe, after);
    }
}
