//! What one instruction costs on AMD's Zen 4 and 5, and on Intel's cores since Ice Lake.

use crate::target::{Cost, Overheads, Unit};
use crate::x86::mir::{Inst, Width};
use crate::x86::table::{CostClass, Opcode, Trait};
use crate::x86::{Feature, Target, Tuning};

pub(super) const OVERHEADS: Overheads = {
    const fn issue(cycles: f32) -> Cost {
        Cost::FREE.on(Unit::Issue, cycles)
    }
    Overheads {
        back_edge: 0.36,
        forwarding: 2.0,
        failed_forwarding: 16.0,
        unsure_branch: issue(0.4),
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

/// The micro-operations, the unit that limits them, its cycles at up to 32 bytes, and the latency.
type Timing = (f32, Unit, f32, f32);

/// For a gather, a scatter and a store under a vector mask the figures are per lane, and for a
/// division or a root they are for singles.
fn timing(class: CostClass) -> [Timing; 2] {
    use {CostClass as C, Unit::*};
    match class {
        // Zen, then Intel.
        C::Move => [(1.0, Issue, 0.0, 0.0), (1.0, Issue, 0.0, 0.0)],
        C::Alu => [(1.0, Issue, 0.05, 1.0), (1.0, Issue, 0.02, 1.0)],
        C::Shift => [(1.0, Issue, 0.1, 1.0), (1.0, Issue, 0.1, 1.0)],
        C::BitCount => [(1.0, Issue, 0.05, 1.0), (1.0, Multiply, 1.0, 3.0)],
        C::Multiply => [(1.0, Multiply, 1.0, 3.0), (1.0, Multiply, 1.0, 3.0)],
        C::Divide => [(2.0, Divide, 6.0, 12.0), (4.0, Divide, 6.0, 12.0)],
        C::Control => [(1.0, Issue, 8.0, 25.0), (1.0, Issue, 8.0, 25.0)],
        C::VectorAlu => [(1.0, Vector, 0.25, 1.0), (1.0, Vector, 0.33, 1.0)],
        C::VectorShift => [(1.0, Shuffle, 0.5, 1.5), (1.0, Multiply, 0.5, 1.0)],
        C::VectorMultiply => [(1.0, Multiply, 0.5, 3.0), (1.0, Multiply, 0.5, 5.0)],
        C::LongMultiply => [(1.0, Multiply, 0.5, 3.0), (2.0, Multiply, 1.0, 10.0)],
        C::FloatAdd => [(1.0, Vector, 0.35, 3.0), (1.0, Vector, 0.5, 3.5)],
        C::FloatMultiply => [(1.0, Multiply, 0.5, 3.0), (1.0, Multiply, 0.5, 4.0)],
        C::Fma => [(1.0, Multiply, 0.5, 4.0), (1.0, Multiply, 0.5, 4.0)],
        C::FloatCompare => [(1.0, Vector, 0.35, 2.0), (1.0, Multiply, 0.5, 4.0)],
        C::FloatDivide => [(1.0, Divide, 3.0, 11.0), (1.0, Divide, 5.0, 11.0)],
        C::SquareRoot => [(1.0, Divide, 4.5, 15.0), (1.0, Divide, 6.0, 12.0)],
        C::Convert => [(1.0, Vector, 0.5, 4.0), (1.0, Multiply, 0.5, 5.0)],
        C::Shuffle => [(1.0, Shuffle, 0.4, 1.5), (1.0, Shuffle, 0.6, 1.0)],
        C::Permute => [(1.0, Shuffle, 0.55, 4.0), (1.0, Shuffle, 1.0, 3.0)],
        C::Blend => [(1.0, Vector, 0.4, 1.0), (2.0, Vector, 0.67, 2.0)],
        C::Transfer => [(1.5, Transfer, 1.0, 5.0), (1.5, Transfer, 1.0, 3.0)],
        C::MaskAlu => [(1.0, Vector, 0.3, 1.0), (1.0, Vector, 0.7, 1.0)],
        C::CompareToMask => [(1.0, Vector, 0.4, 4.0), (1.0, Shuffle, 1.0, 3.0)],
        C::MaskedMove => [(2.5, Store, 0.8, 10.0), (0.5, Store, 0.2, 10.0)],
        C::Gather => [(5.0, Load, 1.55, 25.0), (0.6, Load, 0.65, 22.0)],
        C::Scatter => [(5.5, Store, 1.45, 25.0), (2.3, Store, 1.0, 12.0)],
        C::Compress => [(2.0, Shuffle, 1.0, 5.0), (2.0, Shuffle, 2.0, 5.0)],
        C::Conflict => [(2.0, Shuffle, 1.0, 6.0), (22.0, Shuffle, 10.0, 20.0)],
    }
}

pub(super) fn instruction_cost(target: Target, inst: &Inst) -> Cost {
    let row = inst.row();
    if matches!(inst.op, Opcode::Copy | Opcode::Undefined | Opcode::Ud2) {
        return Cost::FREE;
    }
    let class = match row.cost {
        CostClass::MaskedMove if !inst.is_store() => CostClass::VectorAlu,
        CostClass::Transfer | CostClass::Permute if inst.memory.is_some() => CostClass::Shuffle,
        class => class,
    };
    let is_per_lane = matches!(class, CostClass::MaskedMove | CostClass::Gather | CostClass::Scatter);
    let is_zen = if is_per_lane { may_run_on_zen(target) } else { target.tuning() == Tuning::Zen };
    let (operations, unit, busy, latency) = timing(class)[usize::from(!is_zen)];
    let lanes = if is_per_lane { (inst.width.bytes() / u32::from(row.element)) as f32 } else { 1.0 };
    let size = if inst.width == Width::B64 && !is_per_lane { full_width_factor(target) } else { 1.0 };
    let slowness = match inst.op {
        Opcode::Pmullq if !is_zen => 1.5,
        _ if unit == Unit::Divide => divider_factor(inst, is_zen),
        _ => 1.0,
    };
    let width = match (is_zen, is_zen_5(target) && row.element == 0 && unit != Unit::Transfer) {
        (true, true) => 8.0,
        (true, false) => 6.0,
        (false, _) => 5.0,
    };
    let issue = operations * lanes / width;
    let mut cost = Cost::FREE.on(Unit::Issue, issue).on(unit, busy * lanes * size * slowness);
    if matches!(unit, Unit::Shuffle | Unit::Multiply) && row.element != 0 {
        cost = cost.on(Unit::Vector, operations * size * if is_zen { 0.25 } else { 0.33 });
    }
    // No vector instruction of Zen 5 takes less than two cycles.
    let least = if row.element != 0 && class != CostClass::Move && may_run_on_zen(target) { 2.0 } else { 0.0 };
    let cost = cost.with_latency((latency * slowness.max(1.0).sqrt()).max(least));
    if is_per_lane { cost } else { cost + access_cost(target, inst) }
}

/// How much longer 64 bytes take than 32. Zen 4 takes them in two halves, and Intel's cores give up
/// one of three pipes. Zen 5 takes them whole.
fn full_width_factor(target: Target) -> f32 {
    if is_zen_5(target) { 1.1 } else { 1.6 }
}

/// It is the first Zen with AVX-VNNI.
fn is_zen_5(target: Target) -> bool {
    target.tuning() == Tuning::Zen && target.has(Feature::AvxVnni)
}

/// Code for a level runs on either kind of core, so it avoids what is very slow on one of them.
pub(crate) fn may_run_on_zen(target: Target) -> bool {
    target.tuning() == Tuning::Zen || [Target::X86_64_V2, Target::X86_64_V3, Target::X86_64_V4].contains(&target)
}

/// Wider numbers take longer, and Intel's divider takes 16 bytes at a time.
fn divider_factor(inst: &Inst, is_zen: bool) -> f32 {
    let row = inst.row();
    let is_double = row.element == 8 || row.element == 0 && inst.width == Width::B8;
    let is_short = !is_zen && row.element != 0 && (inst.width <= Width::B16 || row.is(Trait::Scalar));
    (if is_double { 1.7 } else { 1.0 }) * if is_short { 0.55 } else { 1.0 }
}

fn access_cost(target: Target, inst: &Inst) -> Cost {
    let is_vector = inst.row().element != 0;
    let size = if inst.memory_bytes() == 64 { full_width_factor(target) } else { 1.0 };
    if inst.is_store() {
        Cost::FREE.on(Unit::Store, size * if is_vector { 1.0 } else { 0.5 }).with_latency(1.0)
    } else if inst.loads() && !inst.is_call() {
        Cost::FREE.on(Unit::Load, size * if is_vector { 0.5 } else { 0.33 }).with_latency(if is_vector {
            7.0
        } else {
            5.0
        })
    } else {
        Cost::FREE
    }
}
