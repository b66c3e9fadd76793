//! How x86-64 code is linked and unwound.

use gimli::write::CallFrameInstruction::{Cfa, Offset};
use gimli::{Register, X86_64};
use object::{Architecture, elf, macho};

use super::mir::{Class, Reg};
use super::{X86, assembly};
use crate::codegen::RelocationKind;
use crate::codegen::encode::Encode;
use crate::object::{ElfNumbers, Format, MachONumbers};

pub(crate) const FORMAT: Format = Format {
    architecture: Architecture::X86_64,
    elf: ElfNumbers {
        frames_section: elf::SHT_X86_64_UNWIND,
        address: elf::R_X86_64_64,
        distance: elf::R_X86_64_PC32,
        in_code: |kind| match kind {
            RelocationKind::Direct => &[elf::R_X86_64_PC32],
            RelocationKind::Call => &[elf::R_X86_64_PLT32],
            RelocationKind::Got => &[elf::R_X86_64_GOTPCREL],
        },
    },
    macho: MachONumbers {
        address: macho::X86_64_RELOC_UNSIGNED,
        subtractor: macho::X86_64_RELOC_SUBTRACTOR,
        cell_distance: macho::X86_64_RELOC_GOT,
        in_code: |kind| match kind {
            RelocationKind::Direct => &[(macho::X86_64_RELOC_SIGNED, true)],
            RelocationKind::Call => &[(macho::X86_64_RELOC_BRANCH, true)],
            RelocationKind::Got => &[(macho::X86_64_RELOC_GOT, true)],
        },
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
    if reg.class() == Class::Vector {
        return Register(X86_64::XMM0.0 + u16::from(reg.number()));
    }
    Register([0, 2, 1, 3, 7, 6, 4, 5].get(usize::from(reg.number())).copied().unwrap_or(reg.number().into()))
}
