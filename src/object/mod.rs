//! Writes the code and data of a module as an ELF object or as assembly, with its unwind tables.

pub(crate) mod assembly;
pub(crate) mod elf;
mod frames;
mod sections;

use gimli::Register;
use gimli::write::CallFrameInstruction;

pub(crate) use self::frames::{FrameTarget, Frames, common_entry, frame_entry};
pub(crate) use self::sections::{Contents, Section};
use crate::codegen::RelocationKind;

/// How the code of one instruction set is linked and unwound.
pub(crate) struct Format {
    pub architecture: object::Architecture,
    /// ELF's number for it.
    pub machine: u16,
    /// The type of `.eh_frame`.
    pub frames_section: u32,
    /// For eight bytes that hold an address, and for four that hold the distance to one.
    pub address_relocation: u32,
    pub distance_relocation: u32,
    /// One for each four bytes that an instruction's relocation covers.
    pub relocations: fn(RelocationKind) -> &'static [u32],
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
