//! The registers, and what each calling convention does with them.

use super::{Class, Reg, RegSet, Width};
use crate::codegen::mir::{CallingConvention, Placement, span};

impl Reg {
    pub(in crate::isa::x86) const RAX: Reg = Reg(0);
    pub(in crate::isa::x86) const RCX: Reg = Reg(1);
    pub(in crate::isa::x86) const RDX: Reg = Reg(2);
    pub(in crate::isa::x86) const RBX: Reg = Reg(3);
    pub(in crate::isa::x86) const RSP: Reg = Reg(4);
    pub(in crate::isa::x86) const RBP: Reg = Reg(5);
    pub(in crate::isa::x86) const RSI: Reg = Reg(6);
    pub(in crate::isa::x86) const RDI: Reg = Reg(7);
    pub(in crate::isa::x86) const XMM0: Reg = Reg::xmm(0);

    pub(in crate::isa::x86) const fn k(number: u32) -> Reg {
        Reg(16 + number)
    }

    pub(in crate::isa::x86) const fn xmm(number: u32) -> Reg {
        Reg(24 + number)
    }

    /// Whether this is one of the upper 16 vector registers.
    pub(in crate::isa::x86) const fn needs_evex(self) -> bool {
        self.0.wrapping_sub(Reg::xmm(16).0) < 16
    }

    /// The class of a physical register.
    pub(in crate::isa::x86) const fn class(self) -> Class {
        match self.0 {
            0..16 => Class::General,
            16..24 => Class::Mask,
            _ => Class::Vector,
        }
    }

    /// A physical register's number within its class; zero for an absent one.
    #[inline]
    pub(in crate::isa::x86) fn number(self) -> u8 {
        // By groups of eight: two of general registers, one of masks, four of vectors.
        [0, 8, 0, 0, 8, 16, 24, 0][self.index() / 8 % 8] + if self.is_some() { self.0 as u8 % 8 } else { 0 }
    }
}

pub(super) const GENERAL: RegSet = span(Reg::RAX, Reg::general(15));
pub(super) const MASKS: RegSet = span(Reg::k(0), Reg::k(7));
pub(super) const LOW_VECTORS: RegSet = span(Reg::XMM0, Reg::xmm(15));
/// Those that only EVEX can name.
pub(super) const HIGH_VECTORS: RegSet = span(Reg::xmm(16), Reg::xmm(31));

const CALLEE_SAVED: RegSet =
    Reg::RBX.bit() | Reg::RSP.bit() | Reg::RBP.bit() | span(Reg::general(12), Reg::general(15));

pub(super) const SYSTEM_V: CallingConvention = CallingConvention {
    caller_saved: (GENERAL | MASKS | LOW_VECTORS | HIGH_VECTORS) & !CALLEE_SAVED,
    partly_kept: 0,
    kept_width: Width::B8,
    reserved: Reg::RSP.bit(),
    frame_pointer: Reg::RBP,
    base_pointer: Reg::RBX,
    red_zone: 128,
    integer_arguments: &[Reg::RDI, Reg::RSI, Reg::RDX, Reg::RCX, Reg::general(8), Reg::general(9)],
    integer_results: &[Reg::RAX, Reg::RDX, Reg::RCX],
    first_vector: Reg::XMM0,
    vector_arguments: 8,
    vector_results: 4,
    float_results: 2,
    placement: Placement::ByClass,
    result_bits: 8,
    result_address: Reg::NONE,
    vector_count: Reg::RAX,
};

const KEPT_VECTORS: RegSet = span(Reg::xmm(6), Reg::xmm(15));

pub(super) const MICROSOFT: CallingConvention = CallingConvention {
    caller_saved: SYSTEM_V.caller_saved & !(Reg::RSI.bit() | Reg::RDI.bit() | KEPT_VECTORS),
    partly_kept: KEPT_VECTORS,
    kept_width: Width::B16,
    red_zone: 0,
    placement: Placement::ByPosition,
    integer_arguments: &[Reg::RCX, Reg::RDX, Reg::general(8), Reg::general(9)],
    vector_arguments: 4,
    vector_count: Reg::NONE,
    ..SYSTEM_V
};
