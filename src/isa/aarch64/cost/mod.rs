//! What the planner is told about AArch64, by the [timings] of a core. A named target is priced for Neoverse V2.

mod timings;

use self::timings::Row;
use super::AArch64;
use super::legalize::PERMUTES;
use super::mir::{Class, Inst, Width};
use super::table::{CostClass, Look, Mode, Opcode, Operand, Trait};
use crate::codegen::cost::Price;
use crate::ir::{DotKind, Op, Type};
use crate::processor::{Core, Feature, Target};
use crate::target::{Cost, Overheads, Permutation, Unit};

const fn issue(instructions: f32) -> Cost {
    Cost::FREE.on(Unit::Issue, instructions / 6.0)
}

impl Price for AArch64 {
    const OVERHEADS: Overheads = Overheads {
        back_edge: 0.36,
        forwarding: 6.0,
        failed_forwarding: 12.0,
        misprediction: 13.0,
        lane_test: issue(3.0).on(Unit::Vector, 0.5).on(Unit::Transfer, 1.0),
        spill: issue(3.0).on(Unit::Load, 0.67).on(Unit::Store, 0.5).on(Unit::Vector, 0.25),
        saving_vectors: issue(24.0),
        mask_split: issue(1.0).on(Unit::Vector, 0.25),
        mask_to_integer: issue(5.0).on(Unit::Vector, 1.25).on(Unit::Transfer, 1.0),
        bit_load: issue(8.0),
        bit_store: issue(11.0),
        shared_bit_store: issue(44.0),
        bit_reversal: issue(3.0),
    };
    const ADDS_NEIGHBOURS: bool = true;

    fn instruction_cost(target: Target, inst: &Inst) -> Cost {
        let row = inst.op.row();
        if matches!(inst.op, Opcode::Copy | Opcode::Undefined | Opcode::BrkTrap) {
            return Cost::FREE;
        }
        let figure = |row: Row| figure(target, row);
        let times = repeats(inst);
        let busy = times * figure(timings::cycles(row.cost));
        let mut cost = Cost::FREE.on(Unit::Issue, 1.0 / figure(timings::ISSUE)).on(unit(row.cost), busy);
        if is_on_vector_pipes(row.cost) && unit(row.cost) != Unit::Vector {
            cost = cost.on(Unit::Vector, times.max(1.0) * figure(timings::cycles(CostClass::VectorAlu)));
        }
        cost.with_latency(figure(timings::latency(row.cost)) * times.max(1.0).sqrt()) + access_cost(target, inst)
    }

    fn supports(_: Target, access: Op, _: Type) -> bool {
        matches!(access, Op::CompressStore(_))
    }

    fn has_idiom(target: Target, op: Op, operand: Type) -> bool {
        match op {
            Op::Lookup => PERMUTES.holds(operand),
            Op::Dot(DotKind::SignedBytes | DotKind::UnsignedBytes) => target.has(Feature::DotProduct),
            Op::Dot(DotKind::Bytes) => target.has(Feature::I8mm),
            _ => matches!(op, Op::CountLanes | Op::FirstLane),
        }
    }

    /// A structured load takes a shuffle for each register, and a store about two.
    fn structured(target: Target, permutation: Permutation, ty: Type) -> Option<Cost> {
        let shuffles = match permutation {
            Permutation::Deinterleave(2..=4) | Permutation::Interleave(2) => 1.0,
            Permutation::Interleave(3 | 4) => 2.0,
            _ => return None,
        };
        let one = AArch64::instruction_cost(target, &Inst::new(Opcode::Zip1, Width::B4, &[]));
        (ty.bytes() >= 8).then_some(one * shuffles)
    }
}

fn figure(target: Target, row: Row) -> f32 {
    row[target.core().unwrap_or(Core::NeoverseV2) as usize - Core::NeoverseN1 as usize]
}

/// The unit that limits a class. Shifts have fewer pipes than shuffles do, so they count as those.
fn unit(class: CostClass) -> Unit {
    use CostClass::*;
    match class {
        Move | Alu | Control => Unit::Issue,
        Multiply | VectorMultiply | LongMultiply | Convert => Unit::Multiply,
        Divide | FloatDivide | SquareRoot => Unit::Divide,
        VectorAlu | Dot | FloatAdd | FloatMultiply | Fma | Shuffle => Unit::Vector,
        VectorShift | Accumulate | Table | Across => Unit::Shuffle,
        TransferIn | TransferOut => Unit::Transfer,
    }
}

fn is_on_vector_pipes(class: CostClass) -> bool {
    use CostClass::*;
    !matches!(class, Move | Alu | Multiply | Divide | Control)
}

/// How many times the figure of its class an instruction takes.
fn repeats(inst: &Inst) -> f32 {
    let row = inst.op.row();
    let is_scalar = !matches!(row.operands.first(), Some(Operand::Reg(_, _, Look::Lanes)));
    let is_double = inst.width == Width::B8;
    match (row.cost, row.list()) {
        (CostClass::Table, Some((count, _))) => count as f32 / 2.0,
        (_, Some((count, _))) => count as f32,
        (CostClass::Divide, _) if is_double => 1.7,
        (CostClass::FloatDivide | CostClass::SquareRoot, _) => {
            (if is_double { 1.5 } else { 1.0 }) * if is_scalar { 0.5 } else { 1.0 }
        }
        (CostClass::Convert, _) if is_scalar || is_double => 0.5,
        _ => 1.0,
    }
}

/// A store takes one of the pipes that load, and one of a vector takes a vector pipe too.
fn access_cost(target: Target, inst: &Inst) -> Cost {
    let row = inst.op.row();
    let registers = row.list().map_or(if row.mode() == Some(Mode::Pair) { 2.0 } else { 1.0 }, |list| list.0 as f32);
    let is_vector = !matches!(row.operands.first(), Some(Operand::Reg(_, _, look)) if look.class() == Class::General);
    let load = Cost::FREE.on(Unit::Load, figure(target, timings::LOAD)) * registers;
    if row.is(Trait::Stores) {
        let data =
            Cost::FREE.on(Unit::Vector, f32::from(is_vector) * figure(target, timings::cycles(CostClass::VectorAlu)));
        let store =
            data.on(Unit::Store, figure(target, timings::STORE)).on(Unit::Issue, 1.0 / figure(target, timings::ISSUE));
        (load + store * registers).with_latency(1.0)
    } else if inst.loads() && !inst.is_call() {
        load.with_latency(if is_vector { 6.0 } else { 4.0 })
    } else {
        Cost::FREE
    }
}
