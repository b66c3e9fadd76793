//! COFF, for Windows on x86-64.

use object::write::{Comdat, Object, SectionId, SymbolId, SymbolSection};
use object::{ComdatKind, RelocationFlags, SectionKind, SymbolKind, pe};

use super::{Container, Place, Placed, Target, Writer};
use crate::codegen::{Error, Reference, Relocation, RelocationKind};
use crate::ir::{Data, Linkage, Visibility};
use crate::object::sections::Sections;
use crate::object::{Contents, Section, export_directive, import_cell, linker_name, seh};
use crate::processor::Os;

/// The higher numbers have other meanings.
const MOST_SECTIONS: usize = 0xFEFF;
/// Linkers align a common symbol by its size, but only so far.
const COMMON_ALIGN_LOG2: u8 = 4;

pub(super) struct Coff;

impl Container for Coff {
    /// The symbol that a COMDAT section is known by must follow the section's own.
    fn start(&self, writer: &mut Writer<'_>, sections: &Sections<'_>) {
        for (symbol, _) in writer.module.symbols() {
            let Some(section) = sections.of(symbol).filter(|section| section.is_comdat) else { continue };
            let is_function = section.is_executable;
            let section = writer.section(section);
            writer.object.section_symbol(section);
            let symbol = writer.symbol(Reference::Symbol(symbol));
            writer.object.symbol_mut(symbol).weak = false;
            if !is_function {
                writer.object.add_comdat(Comdat { kind: ComdatKind::Any, symbol, sections: vec![section] });
            }
        }
    }

    fn add_section(&self, object: &mut Object<'_>, section: &Section<'_>) -> SectionId {
        let kind = match section.contents {
            Contents::Zeros => SectionKind::UninitializedData,
            _ if section.is_executable => SectionKind::Text,
            _ if section.is_writable => SectionKind::Data,
            _ => SectionKind::ReadOnlyData,
        };
        object.add_section(Vec::new(), section.name.as_bytes().into(), kind)
    }

    fn link_instruction(&self, writer: &mut Writer<'_>, field: Place, relocation: &Relocation) {
        let (symbol, offset) = match (relocation.kind, relocation.reference) {
            (RelocationKind::Got, Reference::Symbol(symbol)) if writer.module.item(symbol).is_imported() => {
                (writer.symbol_named(&import_cell(writer.module.name(symbol)), SymbolKind::Data, Linkage::Global), 0)
            }
            (RelocationKind::Got, reference) => writer.cell(reference),
            (RelocationKind::Direct | RelocationKind::Call, reference) => (writer.symbol(reference), 0),
        };
        self.link_distance(writer, field, (symbol, offset + relocation.addend));
    }

    fn link_address(&self, writer: &mut Writer<'_>, field: Place, to: Target) {
        writer.relocate(field, to, RelocationFlags::Coff { typ: pe::IMAGE_REL_AMD64_ADDR64 });
    }

    fn link_distance(&self, writer: &mut Writer<'_>, field: Place, to: Target) {
        writer.relocate(field, to, RelocationFlags::Coff { typ: pe::IMAGE_REL_AMD64_REL32 });
    }

    /// The tables of a function that the linker may drop are dropped with it.
    fn unwind_tables(&self, writer: &mut Writer<'_>, functions: &[Placed<'_>]) {
        let tables = [".pdata", ".xdata"].map(Section::read_only);
        for function in functions {
            let item = writer.module.item(function.symbol);
            if !item.is_comdat() {
                let [entries, infos] = tables.each_ref().map(|table| writer.section(table));
                describe(writer, function, entries, infos);
                continue;
            }
            let [entries, infos] = tables.each_ref().map(|table| writer.new_section(table));
            describe(writer, function, entries, infos);
            writer.object.section_symbol(entries);
            let symbol = writer.symbol(Reference::Symbol(function.symbol));
            let sections = vec![function.place.0, entries, infos];
            writer.object.add_comdat(Comdat { kind: ComdatKind::Any, symbol, sections });
        }
    }

    fn common(&self, writer: &mut Writer<'_>, id: SymbolId, data: &Data) {
        let entry = writer.object.symbol_mut(id);
        entry.section = SymbolSection::Common;
        entry.size = data.size.max(1 << data.align_log2);
    }

    fn finish(&self, writer: &mut Writer<'_>) -> Result<(), Error> {
        let mut directives = String::new();
        for (symbol, _) in writer.listed() {
            let item = writer.module.item(symbol);
            let name = linker_name(writer.module.name(symbol), Os::Windows);
            if item.visibility == Visibility::Exported && item.is_defined() {
                directives += &export_directive(&name, item);
            }
            if let Some(data) =
                item.data().filter(|it| item.linkage == Linkage::Common && it.align_log2 > COMMON_ALIGN_LOG2)
            {
                directives += &format!(" -aligncomm:\"{name}\",{}", data.align_log2);
            }
        }
        if !directives.is_empty() {
            let section = writer.object.add_section(Vec::new(), b".drectve".into(), SectionKind::Linker);
            writer.object.append_section_data(section, directives.as_bytes(), 1);
        }
        writer.limit_sections(MOST_SECTIONS - 1)
    }
}

/// Adds a function's `RUNTIME_FUNCTION` and its `UNWIND_INFO`.
fn describe(writer: &mut Writer<'_>, function: &Placed<'_>, entries: SectionId, infos: SectionId) {
    let from_image_start = RelocationFlags::Coff { typ: pe::IMAGE_REL_AMD64_ADDR32NB };
    let info = writer.object.append_section_data(infos, &seh::unwind_info(function.code), 4);
    if let Some(catches) = &function.code.catches {
        let field = writer.object.append_section_data(infos, &[0; 4], 4);
        let personality = writer.symbol(Reference::Symbol(catches.personality));
        writer.relocate((infos, field), (personality, 0), from_image_start);
        writer.lsda(infos, function.code);
    }
    let (text, start) = function.place;
    for place in [(text, start), (text, start + function.code.text_len as u64), (infos, info)] {
        let field = writer.object.append_section_data(entries, &[0; 4], 4);
        let target = writer.at(place);
        writer.relocate((entries, field), target, from_image_start);
    }
}
