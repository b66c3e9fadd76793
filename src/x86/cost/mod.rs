//! What operations cost, for the planner.

use super::{Feature, Target, legalize};
use crate::ir::{Op, Type};
use crate::target::{Cost, Machine, Operand, Permutation, Unit};

/// The planner's view of a [`Target`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Costs {
    target: Target,
}

impl Costs {
    pub fn new(target: Target) -> Costs {
        Costs { target }
    }

    fn pieces(&self, ty: Type) -> f32 {
        ty.bytes().div_ceil(self.target.vector_bytes()).max(1) as f32
    }
}

impl Machine for Costs {
    fn vector_bits(&self) -> u32 {
        8 * self.target.vector_bytes()
    }

    fn vector_registers(&self) -> u32 {
        if self.has_mask_registers() { 32 } else { 16 }
    }

    fn has_mask_registers(&self) -> bool {
        self.target.has(Feature::V4)
    }

    fn supports(&self, access: Op, data: Type) -> bool {
        legalize::has_vector_form(self.target, access, data)
    }

    fn cost(&self, op: Op, result: Type, operand: Type, second: Operand) -> Cost {
        let on = |unit, cycles, latency| Cost::FREE.on(Unit::Issue, 0.2).on(unit, cycles).with_latency(latency);
        let one = match op {
            Op::Gather(_) | Op::Scatter(_) => return on(Unit::Load, 2.0, 20.0) * operand.lanes() as f32,
            Op::Call(_) | Op::Math(_) | Op::FRem => return on(Unit::Issue, 10.0, 30.0) * result.lanes() as f32,
            Op::Load(_) | Op::MaskedLoad(_) | Op::ExpandLoad(_) => on(Unit::Load, 0.5, 6.0),
            Op::Store(_) | Op::MaskedStore(_) | Op::CompressStore(_) => on(Unit::Store, 1.0, 1.0),
            Op::ExtractLane | Op::InsertLane => return on(Unit::Transfer, 1.0, 4.0),
            _ if op.is_division() && matches!(second, Operand::Constant(_)) => on(Unit::Vector, 2.5, 8.0),
            Op::FDiv | Op::Sqrt | Op::UDiv | Op::SDiv | Op::URem | Op::SRem => on(Unit::Divide, 5.0, 13.0),
            _ if result.is_float() || op == Op::Mul => on(Unit::Vector, 0.5, 4.0),
            _ if result.is_vector() => on(Unit::Vector, 0.33, 1.0),
            _ => on(Unit::Issue, 0.0, 1.0),
        };
        one * self.pieces(result).max(self.pieces(operand))
    }

    fn permutation_cost(&self, permutation: Permutation, ty: Type) -> Cost {
        let steps = match permutation {
            Permutation::Deinterleave(count) | Permutation::Interleave(count) => count as f32,
            _ => 1.0,
        };
        Cost::FREE.on(Unit::Issue, 0.2).on(Unit::Shuffle, 1.0).with_latency(3.0) * (steps * self.pieces(ty))
    }
}
