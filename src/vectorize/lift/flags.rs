//! Flags that switch their own test off, as in `found = found || a[i] == x`. The test's loads may not be
//! made once the flag has changed, so the plan takes it for a constant, and leaves where it would change.

use super::Lifter;
use crate::ir::{Block, Function, IntPredicate, Op, Value};
use crate::plan::{Emit, Kind, Recipe};

/// A value without the casts and the comparisons with constants around it.
fn source(function: &Function, value: Value) -> Value {
    let inner = |&it: &Value| match (function[it].op, function.args(it)) {
        (Op::ZExt | Op::Trunc, &[inner]) => Some(inner),
        (Op::ICmp(_), &[inner, other]) => function.as_constant(other).map(|_| inner),
        _ => None,
    };
    std::iter::successors(Some(value), inner).take(4).last().unwrap_or(value)
}

impl Lifter<'_, '_> {
    /// Whether a phi starts as a constant, and decides a branch around a load and around its own update.
    pub(super) fn is_flag(&self, phi: Value, [preheader, latch]: [Block; 2]) -> bool {
        let function = self.function;

        let next = function.incoming(phi, latch).map(|next| source(function, next));
        let Some(update) = next.filter(|&it| it != phi && function[it].op == Op::Phi) else { return false };
        let skips = |(&value, &from): (&Value, &Block)| {
            let test = function.terminator(from).and_then(|branch| function.made_by(branch, Op::Branch));
            let loads = |&arm: &Block| {
                arm != function[update].block
                    && self.position(arm).is_some()
                    && function[arm].insts.iter().any(|&it| matches!(function[it].op, Op::Load(_)))
            };
            test.is_some_and(|[test]| source(function, test) == phi)
                && (value == phi || function.as_constant(value).is_some())
                && function.successors(from).iter().any(loads)
        };
        function.ty(phi).is_int()
            && function.incoming(phi, preheader).is_some_and(|start| function.as_constant(start).is_some())
            && !self.draft.is_nest()
            && function.args(update).iter().zip(function.targets(update)).any(skips)
    }

    /// Ends the vector code before the iteration that changes a flag.
    pub(super) fn leave_on_change(&mut self, phi: Value, latch: Block) {
        let start = self.value(phi);
        let next = self.incoming(phi, latch);
        let next = self.draft.unary(Op::Freeze, next);
        let changes = self.draft.compare(IntPredicate::Ne, next, start);
        self.draft.plan.append(self.draft.block, Recipe::new(Kind::Emit(Emit::ExitIf), &[changes]));

        self.values.extend(self.function.incoming(phi, latch).map(|next| (next, start)));
    }
}
