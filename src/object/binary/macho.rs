//! Mach-O, for macOS.

use std::cmp::Reverse;

use object::write::{MachOBuildVersion, Object, SectionId, SymbolId};
use object::{RelocationFlags, SectionFlags, SectionKind, SymbolFlags, SymbolKind, SymbolScope, macho};

use super::{Container, Place, Placed, Target, Writer};
use crate::codegen::{Error, Reference, Relocation};
use crate::ir::{Data, Linkage, Symbol, Visibility};
use crate::object::sections::Sections;
use crate::object::{Contents, FrameTarget, Section};
use crate::processor::Os;

/// macOS 11, the first for Apple silicon.
const OLDEST_SYSTEM: u32 = 11 << 16;
/// A symbol has one byte for its section.
const MOST_SECTIONS: usize = 255;

pub(super) struct MachO;

impl Container for MachO {
    fn start(&self, writer: &mut Writer<'_>, _: &Sections<'_>) {
        let mut version = MachOBuildVersion::default();
        version.platform = macho::PLATFORM_MACOS;
        version.minos = OLDEST_SYSTEM;
        writer.object.set_macho_build_version(version);
    }

    fn add_section(&self, object: &mut Object<'_>, section: &Section<'_>) -> SectionId {
        let mut flags = match section.contents {
            Contents::Zeros => macho::S_ZEROFILL,
            Contents::InitArray => macho::S_MOD_INIT_FUNC_POINTERS,
            Contents::FiniArray => macho::S_MOD_TERM_FUNC_POINTERS,
            _ if section.is_executable => macho::S_ATTR_PURE_INSTRUCTIONS | macho::S_ATTR_SOME_INSTRUCTIONS,
            _ => macho::S_REGULAR,
        };
        if section.is_retained {
            flags |= macho::S_ATTR_NO_DEAD_STRIP;
        }
        let kind = if section.contents == Contents::Zeros { SectionKind::UninitializedData } else { SectionKind::Data };
        let (segment, name) = section.name.split_once(',').expect("each section has a segment");
        let id = object.add_section(segment.into(), name.into(), kind);
        object.section_mut(id).flags = SectionFlags::MachO { flags };
        id
    }

    fn link_instruction(&self, writer: &mut Writer<'_>, (section, start): Place, relocation: &Relocation) {
        let target = (writer.symbol(relocation.reference), relocation.addend);
        for (offset, &(r_type, r_pcrel)) in (start..).step_by(4).zip((writer.format.macho.in_code)(relocation.kind)) {
            writer.relocate((section, offset), target, four_bytes(r_type, r_pcrel));
        }
    }

    fn link_address(&self, writer: &mut Writer<'_>, field: Place, to: Target) {
        let r_type = writer.format.macho.address;
        writer.relocate(field, to, RelocationFlags::MachO { r_type, r_pcrel: false, r_length: 3 });
    }

    /// It is the difference between the target and a label at the start of the field's section.
    fn link_distance(&self, writer: &mut Writer<'_>, field @ (section, offset): Place, (symbol, addend): Target) {
        let key = writer.object.section_symbol(section);
        let start = writer.helpers.get(&key).copied().unwrap_or_else(|| label(writer, "ltmp", (section, 0)));
        writer.helpers.insert(key, start);
        let numbers = &writer.format.macho;
        writer.relocate(field, start, four_bytes(numbers.subtractor, false));
        writer.relocate(field, (symbol, addend - offset as i64), four_bytes(numbers.address, false));
    }

    fn link_cell(&self, writer: &mut Writer<'_>, field: Place, symbol: Symbol) {
        let symbol = writer.symbol(Reference::Symbol(symbol));
        writer.relocate(field, (symbol, 0), four_bytes(writer.format.macho.cell_distance, true));
    }

    fn unwind_tables(&self, writer: &mut Writer<'_>, functions: &[Placed<'_>]) {
        let section = writer.new_section(&Section::read_only("__TEXT,__eh_frame"));
        let attributes = macho::S_ATTR_NO_TOC | macho::S_ATTR_STRIP_STATIC_SYMS | macho::S_ATTR_LIVE_SUPPORT;
        writer.object.section_mut(section).flags = SectionFlags::MachO { flags: macho::S_COALESCED | attributes };
        for (field, target) in writer.frames(section, functions) {
            match target {
                FrameTarget::Code(function) => {
                    let symbol = writer.symbol(Reference::Symbol(functions[function].symbol));
                    self.link_distance(writer, field, (symbol, 0));
                }
                FrameTarget::Lsda(function) => {
                    let tables = writer.section(&Section::exception_tables(Os::MacOs));
                    let lsda = writer.lsda(tables, functions[function].code);
                    let lsda = label(writer, "GCC_except_table", lsda);
                    self.link_distance(writer, field, lsda);
                }
                FrameTarget::Personality(personality) => self.link_cell(writer, field, personality),
            }
        }
    }

    /// It stays undefined, with its size as its value and its alignment in its description.
    fn common(&self, writer: &mut Writer<'_>, id: SymbolId, data: &Data) {
        let entry = writer.object.symbol_mut(id);
        entry.value = data.size.max(1);
        entry.flags = SymbolFlags::MachO { n_desc: u16::from(data.align_log2.min(15)) << 8 };
    }

    fn finish(&self, writer: &mut Writer<'_>) -> Result<(), Error> {
        for (symbol, id) in writer.listed() {
            let item = writer.module.item(symbol);
            let entry = writer.object.symbol_mut(id);
            if item.visibility == Visibility::Hidden && item.linkage != Linkage::Local && !entry.is_undefined() {
                entry.scope = SymbolScope::Linkage;
            }
        }
        // They are written from the last to the first. Given so, each subtractor stays before its partner.
        writer.relocations.sort_by_key(|(_, relocation)| Reverse(relocation.offset));
        writer.limit_sections(MOST_SECTIONS)
    }
}

fn four_bytes(r_type: u8, r_pcrel: bool) -> RelocationFlags {
    RelocationFlags::MachO { r_type, r_pcrel, r_length: 2 }
}

/// A new local symbol. Apple's linker refers to nothing by its section.
fn label(writer: &mut Writer<'_>, stem: &str, (section, offset): Place) -> Target {
    let name = format!("{stem}{}", writer.relocations.len());
    let id = writer.new_symbol(&name, SymbolKind::Data, Linkage::Local);
    writer.object.set_symbol_data(id, section, offset, 0);
    (id, 0)
}
