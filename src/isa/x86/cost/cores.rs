//! What one instruction costs on a target, by the [timings](super::timings) of its core.
//!
//! Code for a named level may run on any core that has that level. It is priced for Ice Lake, which lies in the middle,
//! but with the worst figure of them all where they differ most: for what works lane by lane, and for the shortest latency.

use super::timings::{self, Row};
use crate::isa::x86::mir::{Inst, Width};
use crate::isa::x86::table::{CostClass, Opcode, Trait};
use crate::isa::x86::{Core, Feature, Target};
use crate::target::{Cost, Overheads, Unit};

pub(super) const OVERHEADS: Overheads = {
    const fn issue(cycles: f32) -> Cost {
        Cost::FREE.on(Unit::Issue, cycles)
    }
    Overheads {
        back_edge: 0.36,
        forwarding: 7.0,
        failed_forwarding: 16.0,
        misprediction: 17.0,
        lane_test: issue(0.3).on(Unit::Vector, 0.25),
        spill: issue(0.4).on(Unit::Load, 0.5).on(Unit::Store, 0.5),
        saving_vectors: issue(4.0),
        mask_split: issue(0.2).on(Unit::Vector, 0.25).on(Unit::Shuffle, 0.5),
        mask_to_integer: issue(0.2).on(Unit::Transfer, 0.5),
        bit_load: issue(1.5),
        bit_store: issue(2.0),
        shared_bit_store: issue(8.0),
        bit_reversal: issue(3.0),
    }
};

/// The unit that limits a class.
fn unit(class: CostClass, is_zen: bool) -> Unit {
    use CostClass::*;
    match class {
        Move | Alu | Shift | Control => Unit::Issue,
        VectorShift if is_zen => Unit::Shuffle,
        BitCount | FloatCompare | Convert | CompareToMask if is_zen => Unit::Vector,
        BitCount | Multiply | VectorShift | VectorMultiply | LongMultiply => Unit::Multiply,
        FloatMultiply | Fma | FloatCompare | Convert => Unit::Multiply,
        Divide | FloatDivide | SquareRoot => Unit::Divide,
        VectorAlu | FloatAdd | Blend | MaskAlu => Unit::Vector,
        Shuffle | Crossing | Permute | CompareToMask | Compress | Conflict => Unit::Shuffle,
        Transfer => Unit::Transfer,
        MaskedMove | Scatter => Unit::Store,
        Gather => Unit::Load,
    }
}

fn typical(target: Target, row: Row) -> f32 {
    row[target.core().unwrap_or(Core::IceLake) as usize]
}

/// The highest figure among the cores that the code is meant for.
fn worst(target: Target, row: Row) -> f32 {
    let is_meant = |&core: &Core| match target.core() {
        Some(own) => core == own,
        None => core.has_avx512() || !target.has(Feature::V4),
    };
    Core::X86_64.into_iter().filter(is_meant).map(|core| row[core as usize]).fold(0.0, f32::max)
}

/// Whether a store under a vector mask takes about as long as storing each lane by itself.
pub(crate) fn masks_stores_slowly(target: Target) -> bool {
    worst(target, timings::cycles(CostClass::MaskedMove)) > 0.5
}

/// Whether `pext` is microcode, which takes 8 cycles for each bit that it picks.
pub(crate) fn compresses_bits_slowly(target: Target) -> bool {
    target.core() == Some(Core::Zen2)
}

/// Whether an instruction is slower with an operand in memory than after a load. A permute of 32-bit lanes is on Zen 3,
/// where it takes 2 cycles for 1.35.
pub(crate) fn folds_loads_slowly(target: Target, op: Opcode) -> bool {
    matches!(op, Opcode::Permd | Opcode::Permps) && target.core() == Some(Core::Zen3)
}

pub(super) fn instruction_cost(target: Target, inst: &Inst) -> Cost {
    let row = inst.row();
    if matches!(inst.op, Opcode::Copy | Opcode::Undefined | Opcode::Ud2) {
        return Cost::FREE;
    }
    let class = match row.cost {
        CostClass::MaskedMove if !inst.is_store() => CostClass::VectorAlu,
        CostClass::Transfer | CostClass::Crossing if inst.memory.is_some() => CostClass::Shuffle,
        class => class,
    };
    let is_per_lane = matches!(class, CostClass::MaskedMove | CostClass::Gather | CostClass::Scatter);
    let is_zen = target.is_for_zen();
    let unit = unit(class, is_zen);
    let figure = if is_per_lane { worst } else { typical };
    let operations = figure(target, timings::operations(class));
    let busy = figure(target, timings::cycles(class));
    let latency = figure(target, timings::latency(class));
    let lanes = if is_per_lane { (inst.width.bytes() / u32::from(row.element)) as f32 } else { 1.0 };
    let size = if inst.width == Width::B64 && !is_per_lane { typical(target, timings::FULL_WIDTH) } else { 1.0 };
    let slowness = match inst.op {
        Opcode::Pmullq if !is_zen => 1.5,
        _ if unit == Unit::Divide => divider_factor(target, inst),
        _ => 1.0,
    };
    let is_scalar = row.element == 0 && unit != Unit::Transfer;
    let width = typical(target, if is_scalar { timings::SCALAR_ISSUE } else { timings::VECTOR_ISSUE });
    let issue = operations * lanes / width;
    let mut cost = Cost::FREE.on(Unit::Issue, issue).on(unit, busy * lanes * size * slowness);
    if matches!(unit, Unit::Shuffle | Unit::Multiply) && row.element != 0 {
        cost = cost.on(Unit::Vector, operations * size * if is_zen { 0.25 } else { 0.33 });
    }
    let is_vector_work = row.element != 0 && class != CostClass::Move;
    let least = if is_vector_work { worst(target, timings::latency(CostClass::VectorAlu)) } else { 0.0 };
    let cost = cost.with_latency((latency * slowness.max(1.0).sqrt()).max(least));
    if is_per_lane { cost } else { cost + access_cost(target, inst) }
}

/// Wider numbers take longer, and Intel's divider takes 16 bytes at a time.
fn divider_factor(target: Target, inst: &Inst) -> f32 {
    let row = inst.row();
    let is_double = row.element == 8 || row.element == 0 && inst.width == Width::B8;
    let is_half = inst.width <= Width::B16 && target.core().is_some();
    let is_short = !target.is_for_zen() && row.element != 0 && (is_half || row.is(Trait::Scalar));
    (if is_double { 1.7 } else { 1.0 }) * if is_short { 0.55 } else { 1.0 }
}

fn access_cost(target: Target, inst: &Inst) -> Cost {
    let is_vector = inst.row().element != 0;
    let size = if inst.memory_bytes() == 64 { typical(target, timings::FULL_WIDTH) } else { 1.0 };
    let (unit, cycles, latency) = match (inst.is_store(), is_vector) {
        (true, true) => (Unit::Store, timings::VECTOR_STORE, 1.0),
        (true, false) => (Unit::Store, timings::SCALAR_STORE, 1.0),
        _ if !inst.loads() || inst.is_call() => return Cost::FREE,
        (false, true) => (Unit::Load, timings::VECTOR_LOAD, 7.0),
        (false, false) => (Unit::Load, timings::SCALAR_LOAD, 5.0),
    };
    Cost::FREE.on(unit, size * typical(target, cycles)).with_latency(latency)
}
