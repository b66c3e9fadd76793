//! Writes the code and data of a module as an object file or as assembly, with its unwind tables.

pub(crate) mod assembly;
pub(crate) mod binary;
mod frames;
mod sections;
pub(crate) mod seh;

use std::borrow::Cow;

use gimli::Register;
use gimli::write::CallFrameInstruction;

pub(crate) use self::frames::{FrameTarget, Frames};
#[cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), target_os = "linux"))]
pub(crate) use self::frames::{common_entry, frame_entry};
pub(crate) use self::sections::{Contents, Section};
use crate::codegen::RelocationKind;
use crate::ir::Item;
use crate::processor::Os;

/// How the code of one instruction set is linked and unwound.
pub(crate) struct Format {
    pub architecture: object::Architecture,
    pub elf: ElfNumbers,
    pub macho: MachONumbers,
    /// Makes the bytes at a place refer to a destination, if that is within reach. Both count from the start of a page.
    pub patch: fn(RelocationKind, &mut [u8], i64, i64) -> Option<()>,
    /// Code that jumps to the address that follows it.
    pub stub: [u8; 8],
    pub instruction_alignment: u8,
    pub return_address: Register,
    /// The frame as a call leaves it.
    pub frame_at_entry: &'static [CallFrameInstruction],
    pub register_name: fn(Register) -> Option<&'static str>,
    pub syntax: assembly::Syntax,
}

pub(crate) struct ElfNumbers {
    /// The type of `.eh_frame`.
    pub frames_section: u32,
    /// The relocations of eight bytes that hold an address, and of four that hold the distance to one.
    pub address: u32,
    pub distance: u32,
    /// One for each four bytes that an instruction's relocation covers.
    pub in_code: fn(RelocationKind) -> &'static [u32],
}

/// Types of relocations.
pub(crate) struct MachONumbers {
    pub address: u8,
    /// It takes a symbol's address off that of the next relocation.
    pub subtractor: u8,
    /// For the distance to a cell that the linker makes.
    pub cell_distance: u8,
    /// One for each four bytes that an instruction's relocation covers, and whether it counts from there.
    pub in_code: fn(RelocationKind) -> &'static [(u8, bool)],
}

/// The name that a system's linker knows. Front ends for Windows and macOS mark one that is final with the byte 1.
fn linker_name(name: &str, os: Os) -> Cow<'_, str> {
    match (os, name.strip_prefix('\x01')) {
        (Os::Windows | Os::MacOs, Some(exact)) => exact.into(),
        (Os::MacOs, None) => format!("_{name}").into(),
        _ => name.into(),
    }
}

/// The cell in which Windows' loader puts the address of what a DLL exports.
fn import_cell(name: &str) -> String {
    format!("__imp_{}", linker_name(name, Os::Windows))
}

/// What tells a linker for Windows that a DLL is to export a definition.
fn export_directive(name: &str, item: &Item) -> String {
    format!(" -export:\"{name}\"{}", if item.data().is_some() { ",data" } else { "" })
}
