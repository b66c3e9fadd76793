//! How x86-64 code is linked and unwound.

use gimli::write::CallFrameInstruction::{Cfa, Offset};
use gimli::{Register, X86_64};
use object::{Architecture, elf};

use super::mir::Reg;
use super::{X86, assembly};
use crate::codegen::RelocationKind;
use crate::codegen::encode::Encode;
use crate::object::Format;

pub(crate) const FORMAT: Format = Format {
    architecture: Architecture::X86_64,
    machine: elf::EM_X86_64,
    frames_section: elf::SHT_X86_64_UNWIND,
    address_relocation: elf::R_X86_64_64,
    distance_relocation: elf::R_X86_64_PC32,
    relocations: |kind| match kind {
        RelocationKind::Direct => &[elf::R_X86_64_PC32],
        RelocationKind::Call => &[elf::R_X86_64_PLT32],
        RelocationKind::Got => &[elf::R_X86_64_GOTPCREL],
    },
    patch: |_, field, place, destination| {
        let distance = i32::try_from(destination - place).ok()?;
        X86::point(field, distance.into());
        Some(())
    },
    // `jmp [rip + 2]` and `ud2`.
    stub: [0xff, 0x25, 2, 0, 0, 0, 0x0f, 0x0b],
    instruction_alignment: 1,
    return_address: X86_64::RA,
    frame_at_entry: &[Cfa(X86_64::RSP, 8), Offset(X86_64::RA, -8)],
    register_name: X86_64::register_name,
    syntax: assembly::INTEL,
};

pub(super) fn dwarf_register(reg: Reg) -> Register {
    Register([0, 2, 1, 3, 7, 6, 4, 5].get(usize::from(reg.number())).copied().unwrap_or(reg.number().into()))
}
