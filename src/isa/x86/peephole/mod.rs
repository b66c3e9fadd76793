//! The peephole rules of x86-64.

mod fold;
mod predicate;

use super::mir::{Inst, InstId};
use super::table::{Commute, Opcode};
use super::{Feature, Target, X86};
use crate::codegen::peephole::{self, FlagUse, Improve};

type Peephole<'a> = peephole::Peephole<'a, X86>;

impl Improve for X86 {
    /// Only legacy SSE ties zeros often enough to look for them.
    #[inline]
    fn is_free(inst: &Inst, target: Target) -> bool {
        inst.op == Opcode::Undefined || inst.op == Opcode::Zero && !target.has(Feature::V3)
    }

    fn swaps_freely(inst: &Inst) -> bool {
        inst.row().commute == Commute::Swap
    }

    #[inline]
    fn is_needless_test(pass: &Peephole<'_>, id: InstId, before: &[InstId]) -> bool {
        pass.repeats_flags(id, before)
    }

    #[inline]
    fn improve(pass: &mut Peephole<'_>, id: InstId) {
        pass.predicate(id);
        pass.fold(id);
    }
}

impl Peephole<'_> {
    /// Whether this compares with zero a value whose definition has just set the flags that are needed.
    fn repeats_flags(&self, id: InstId, before: &[InstId]) -> bool {
        use Opcode::*;
        let test = &self.function[id];
        let tests_zero = test.op == Test && test.source(0) == test.source(1) || test.op == CmpImm && test.imm == 0;
        let setter = || before.iter().rev().take(4).map(|&id| &self.function[id]).find(|it| it.row().writes_flags());
        tests_zero
            && setter().is_some_and(|setter| {
                let enough = match setter.op {
                    And | AndImm | Or | OrImm | Xor | XorImm => true,
                    Add | AddImm | Sub | SubImm | Neg | Andn | Blsr => self.flags == FlagUse::ZeroOrSign,
                    _ => false,
                };
                enough && setter.result() == test.source(0) && setter.width == test.width
            })
    }
}
