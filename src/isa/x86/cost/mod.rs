//! What the planner is told about x86-64.

mod cores;
#[cfg(test)]
mod tests;
mod timings;

pub(super) use self::cores::{compresses_bits_slowly, folds_loads_slowly, masks_stores_slowly};
use super::mir::Inst;
use super::{Target, X86, legalize};
use crate::codegen::cost::Price;
use crate::ir::{DotKind, Op, Type};
use crate::target::{Cost, Overheads};

impl Price for X86 {
    const OVERHEADS: Overheads = cores::OVERHEADS;

    fn instruction_cost(target: Target, inst: &Inst) -> Cost {
        cores::instruction_cost(target, inst)
    }

    fn supports(target: Target, access: Op, data: Type) -> bool {
        legalize::has_vector_form(target, access, data)
    }

    fn has_idiom(target: Target, op: Op, operand: Type) -> bool {
        match op {
            Op::Lookup => legalize::permutes(target).holds(operand),
            _ => matches!(op, Op::RoughReciprocal | Op::FpToSiWrap | Op::Dot(DotKind::Words | DotKind::Bytes)),
        }
    }
}
