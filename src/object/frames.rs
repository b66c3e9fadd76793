//! `.eh_frame`: the table by which an unwinder passes through each function's frame.

use gimli::write::{
    Address, CommonInformationEntry, EhFrame, FrameDescriptionEntry, FrameTable, RelocateWriter, Relocation,
    RelocationTarget,
};
use gimli::{Encoding, LittleEndian};

use super::Format;
use crate::codegen::Code;
use crate::codegen::exceptions::{Bytes, DIRECT, FITS, INDIRECT};
use crate::ir::Symbol;

/// The name of the cell that holds a personality's address. Each object that needs it defines it, as weak and hidden.
pub(crate) fn personality_cell(personality: &str) -> String {
    format!("DW.ref.{personality}")
}

/// What a pointer of `.eh_frame` leads to.
#[derive(Clone, Copy, Debug)]
pub(crate) enum FrameTarget {
    /// That of the function with this position in the list.
    Code(usize),
    Lsda(usize),
    /// A cell that holds its address.
    Personality(Symbol),
}

impl FrameTarget {
    fn address(self) -> Address {
        let symbol = match self {
            FrameTarget::Code(function) => 3 * function,
            FrameTarget::Lsda(function) => 3 * function + 1,
            FrameTarget::Personality(symbol) => 3 * symbol.0 as usize + 2,
        };
        Address::Symbol { symbol, addend: 0 }
    }

    fn numbered(symbol: usize) -> FrameTarget {
        let number = symbol / 3;
        [FrameTarget::Code(number), FrameTarget::Lsda(number), FrameTarget::Personality(Symbol(number as u32))]
            [symbol % 3]
    }
}

/// The contents of `.eh_frame`.
pub(crate) struct Frames {
    bytes: Bytes,
    /// Where four bytes await the distance to each target.
    pub pointers: Vec<(usize, FrameTarget)>,
}

impl Frames {
    /// Each function comes with its position.
    pub fn new<'c>(functions: impl Iterator<Item = (usize, &'c Code)>, format: &Format) -> Frames {
        let mut table = FrameTable::default();
        for (position, code) in functions {
            let mut common = common_entry(format);
            let mut entry = frame_entry(code, FrameTarget::Code(position).address());
            common.fde_address_encoding = DIRECT;
            if let Some(catches) = &code.catches {
                common.personality = Some((INDIRECT, FrameTarget::Personality(catches.personality).address()));
                common.lsda_encoding = Some(DIRECT);
                entry.lsda = Some(FrameTarget::Lsda(position).address());
            }
            let common = table.add_cie(common);
            table.add_fde(common, entry);
        }
        let mut section = EhFrame(Frames { bytes: Bytes::new(LittleEndian), pointers: Vec::new() });
        table.write_eh_frame(&mut section).expect(FITS);
        section.0
    }

    pub fn bytes(&self) -> &[u8] {
        self.bytes.slice()
    }
}

impl RelocateWriter for Frames {
    type Writer = Bytes;

    fn writer(&self) -> &Bytes {
        &self.bytes
    }

    fn writer_mut(&mut self) -> &mut Bytes {
        &mut self.bytes
    }

    fn relocate(&mut self, relocation: Relocation) {
        if let RelocationTarget::Symbol(symbol) = relocation.target {
            self.pointers.push((relocation.offset, FrameTarget::numbered(symbol)));
        }
    }
}

pub(crate) fn common_entry(format: &Format) -> CommonInformationEntry {
    let encoding = Encoding { address_size: 8, format: gimli::Format::Dwarf32, version: 1 };
    let mut common = CommonInformationEntry::new(encoding, format.instruction_alignment, -8, format.return_address);
    for change in format.frame_at_entry {
        common.add_instruction(change.clone());
    }
    common
}

pub(crate) fn frame_entry(code: &Code, start: Address) -> FrameDescriptionEntry {
    let mut entry = FrameDescriptionEntry::new(start, code.text_len as u32);
    for (offset, change) in &code.frame_changes {
        entry.add_instruction(*offset, change.clone());
    }
    entry
}
