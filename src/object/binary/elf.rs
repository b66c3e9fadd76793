//! ELF, for Linux.

use object::write::{Object, SectionId, SymbolId, SymbolSection};
use object::{RelocationFlags, SectionFlags, SectionKind, SymbolFlags, SymbolKind, SymbolScope, elf};

use super::{Container, Place, Placed, Target, Writer};
use crate::codegen::{Error, Reference, Relocation};
use crate::ir::{Data, Linkage, Symbol, Visibility};
use crate::object::frames::personality_cell;
use crate::object::{Contents, FrameTarget, Section};
use crate::processor::Os;

/// ELF has no segments here. But each is compared with the empty name, which takes `memcmp` 100 ns if it is empty too.
const SEGMENT: &[u8] = b"-";

pub(super) struct Elf;

impl Container for Elf {
    fn add_section(&self, object: &mut Object<'_>, section: &Section<'_>) -> SectionId {
        let kind = match section.contents {
            Contents::Bytes if section.is_executable => SectionKind::Text,
            Contents::Bytes => SectionKind::Data,
            Contents::Zeros => SectionKind::UninitializedData,
            Contents::Note => SectionKind::Note,
            Contents::PreinitArray => SectionKind::Elf(elf::SHT_PREINIT_ARRAY),
            Contents::InitArray => SectionKind::Elf(elf::SHT_INIT_ARRAY),
            Contents::FiniArray => SectionKind::Elf(elf::SHT_FINI_ARRAY),
        };
        let flag = |is_set: bool, flag: u32| if is_set { flag } else { 0 };
        let flags = elf::SHF_ALLOC
            | flag(section.is_writable, elf::SHF_WRITE)
            | flag(section.is_executable, elf::SHF_EXECINSTR)
            | flag(section.is_retained, elf::SHF_GNU_RETAIN);
        if section.is_retained {
            // Linkers heed the flag only in an object that declares GNU's extensions.
            object.flags = object::FileFlags::Elf { os_abi: elf::ELFOSABI_GNU, abi_version: 0, e_flags: 0 };
        }
        let id = object.add_section(SEGMENT.into(), section.name.as_bytes().into(), kind);
        object.section_mut(id).flags = SectionFlags::Elf { sh_flags: flags.into() };
        id
    }

    fn link_instruction(&self, writer: &mut Writer<'_>, (section, start): Place, relocation: &Relocation) {
        let target = (writer.symbol(relocation.reference), relocation.addend);
        for (offset, &r_type) in (start..).step_by(4).zip((writer.format.elf.in_code)(relocation.kind)) {
            writer.relocate((section, offset), target, RelocationFlags::Elf { r_type });
        }
    }

    fn link_address(&self, writer: &mut Writer<'_>, field: Place, to: Target) {
        writer.relocate(field, to, RelocationFlags::Elf { r_type: writer.format.elf.address });
    }

    fn link_distance(&self, writer: &mut Writer<'_>, field: Place, to: Target) {
        writer.relocate(field, to, RelocationFlags::Elf { r_type: writer.format.elf.distance });
    }

    fn unwind_tables(&self, writer: &mut Writer<'_>, functions: &[Placed<'_>]) {
        let kind = SectionKind::Elf(writer.format.elf.frames_section);
        let section = writer.object.add_section(SEGMENT.into(), b".eh_frame".into(), kind);
        writer.object.section_mut(section).flags = SectionFlags::Elf { sh_flags: elf::SHF_ALLOC.into() };
        for (field, target) in writer.frames(section, functions) {
            let target = match target {
                FrameTarget::Code(function) => writer.at(functions[function].place),
                FrameTarget::Lsda(function) => {
                    let tables = writer.section(&Section::exception_tables(Os::Linux));
                    let lsda = writer.lsda(tables, functions[function].code);
                    writer.at(lsda)
                }
                FrameTarget::Personality(personality) => (shared_cell(writer, personality), 0),
            };
            self.link_distance(writer, field, target);
        }
    }

    fn common(&self, writer: &mut Writer<'_>, id: SymbolId, data: &Data) {
        let entry = writer.object.symbol_mut(id);
        entry.section = SymbolSection::Common;
        entry.value = 1 << data.align_log2;
        entry.size = data.size;
    }

    fn finish(&self, writer: &mut Writer<'_>) -> Result<(), Error> {
        for (symbol, id) in writer.listed() {
            if let SymbolFlags::Elf { st_other, .. } = writer.object.symbol_flags_mut(id) {
                *st_other = match writer.module.item(symbol).visibility {
                    Visibility::Default | Visibility::Imported | Visibility::Exported => elf::STV_DEFAULT,
                    Visibility::Hidden => elf::STV_HIDDEN,
                    Visibility::Protected => elf::STV_PROTECTED,
                };
            }
        }
        // Without this section, linkers make the stack executable.
        writer.object.add_section(SEGMENT.into(), b".note.GNU-stack".into(), SectionKind::Other);
        Ok(())
    }
}

/// The cell for a personality's address, which the linker merges with those of other objects.
fn shared_cell(writer: &mut Writer<'_>, personality: Symbol) -> SymbolId {
    let id = writer.new_symbol(&personality_cell(writer.module.name(personality)), SymbolKind::Data, Linkage::Weak);
    writer.object.symbol_mut(id).scope = SymbolScope::Linkage;
    let section = writer.section(&Section::cells(Os::Linux));
    let start = writer.object.add_symbol_data(id, section, &[0; 8], 8);
    let target = writer.symbol(Reference::Symbol(personality));
    Elf.link_address(writer, (section, start), (target, 0));
    id
}
