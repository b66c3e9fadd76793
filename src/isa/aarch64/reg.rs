//! The registers, and what AAPCS64 and Apple's variant do with them.
//!
//! Number 31 is no register of its own. An instruction takes it for zero or for the stack pointer, and so takes an absent operand.

use super::mir::{Class, Reg, RegSet, Width};
use crate::codegen::mir::{CallingConvention, Placement, span};

pub(super) const fn x(number: u32) -> Reg {
    Reg(number)
}

pub(super) const fn v(number: u32) -> Reg {
    Reg(31 + number)
}

pub(super) const ZERO: Reg = Reg::NONE;
pub(super) const SP: Reg = Reg::NONE;
pub(super) const FRAME_POINTER: Reg = x(29);
pub(super) const LINK: Reg = x(30);
/// A linker's veneers may spoil these two, and so may the expansion of any instruction.
pub(super) const SCRATCH: [Reg; 2] = [x(16), x(17)];
/// Some systems keep their own data in it.
const PLATFORM: Reg = x(18);

pub(super) const GENERAL: RegSet = span(x(0), LINK);
pub(super) const VECTORS: RegSet = span(v(0), v(31));
const PARTLY_KEPT: RegSet = span(v(8), v(15));

pub(super) const fn class(reg: Reg) -> Class {
    if reg.0 >= v(0).0 && reg.0 <= v(31).0 { Class::Vector } else { Class::General }
}

/// What an encoding calls a physical register.
#[inline]
pub(super) const fn number(reg: Reg) -> u32 {
    match reg.0 {
        0..31 => reg.0,
        31..63 => reg.0 - 31,
        _ => 31,
    }
}

pub(super) const fn numbered(class: Class, number: u32) -> Reg {
    match (class, number) {
        (Class::Vector, _) => v(number),
        (_, 31) => Reg::NONE,
        _ => x(number),
    }
}

pub(super) const AAPCS64: CallingConvention = CallingConvention {
    caller_saved: span(x(0), PLATFORM) | LINK.bit() | VECTORS & !PARTLY_KEPT,
    partly_kept: PARTLY_KEPT,
    kept_width: Width::B8,
    reserved: span(SCRATCH[0], PLATFORM) | FRAME_POINTER.bit() | LINK.bit(),
    frame_pointer: FRAME_POINTER,
    base_pointer: x(19),
    red_zone: 0,
    integer_arguments: &[x(0), x(1), x(2), x(3), x(4), x(5), x(6), x(7)],
    integer_results: &[x(0), x(1), x(2), x(3), x(4), x(5), x(6), x(7)],
    first_vector: v(0),
    vector_arguments: 8,
    vector_results: 8,
    float_results: 8,
    placement: Placement::AlignedPairs,
    result_bits: 8,
    result_address: x(8),
    vector_count: Reg::NONE,
};

pub(super) const APPLE: CallingConvention =
    CallingConvention { placement: Placement::Packed, result_bits: 32, ..AAPCS64 };
