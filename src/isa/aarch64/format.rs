//! How AArch64 code is linked and unwound.

use gimli::write::CallFrameInstruction::Cfa;
use gimli::{AArch64, Register};
use object::{Architecture, elf, macho};

use super::assembly;
use super::encode::{include, place_bits, target_bits};
use super::mir::{Class, Reg};
use super::reg::{class, number};
use crate::codegen::RelocationKind;
use crate::object::{ElfNumbers, Format, MachONumbers};

pub(crate) const FORMAT: Format = Format {
    architecture: Architecture::Aarch64,
    elf: ElfNumbers {
        frames_section: elf::SHT_PROGBITS,
        address: elf::R_AARCH64_ABS64,
        distance: elf::R_AARCH64_PREL32,
        in_code: |kind| match kind {
            RelocationKind::Direct => &[elf::R_AARCH64_ADR_PREL_PG_HI21, elf::R_AARCH64_ADD_ABS_LO12_NC],
            RelocationKind::Call => &[elf::R_AARCH64_CALL26],
            RelocationKind::Got => &[elf::R_AARCH64_ADR_GOT_PAGE, elf::R_AARCH64_LD64_GOT_LO12_NC],
        },
    },
    macho: MachONumbers {
        address: macho::ARM64_RELOC_UNSIGNED,
        subtractor: macho::ARM64_RELOC_SUBTRACTOR,
        cell_distance: macho::ARM64_RELOC_POINTER_TO_GOT,
        in_code: |kind| match kind {
            RelocationKind::Direct => &[(macho::ARM64_RELOC_PAGE21, true), (macho::ARM64_RELOC_PAGEOFF12, false)],
            RelocationKind::Call => &[(macho::ARM64_RELOC_BRANCH26, true)],
            RelocationKind::Got => {
                &[(macho::ARM64_RELOC_GOT_LOAD_PAGE21, true), (macho::ARM64_RELOC_GOT_LOAD_PAGEOFF12, false)]
            }
        },
    },
    patch,
    // `ldr x16, . + 8` and `br x16`.
    stub: [0x50, 0, 0, 0x58, 0, 0x02, 0x1F, 0xD6],
    instruction_alignment: 4,
    return_address: AArch64::X30,
    frame_at_entry: &[Cfa(AArch64::SP, 0)],
    register_name: |_| None,
    syntax: assembly::GNU,
};

/// A call has the distance itself. Otherwise an `adrp` has it in pages, and the next instruction has the offset in the page.
fn patch(kind: RelocationKind, bytes: &mut [u8], place: i64, destination: i64) -> Option<()> {
    if kind == RelocationKind::Call {
        include(bytes, 0, target_bits((destination - place).try_into().ok()?, 26, 0)?);
        return Some(());
    }
    let offset = destination as u32 & 0xFFF;
    include(bytes, 0, place_bits(((destination >> 12) - (place >> 12)).try_into().ok()?)?);
    include(bytes, 1, (if kind == RelocationKind::Got { offset / 8 } else { offset }) << 10);
    Some(())
}

pub(super) fn dwarf_register(reg: Reg) -> Register {
    Register(number(reg) as u16 + if class(reg) == Class::Vector { AArch64::V0.0 } else { 0 })
}
