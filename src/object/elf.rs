//! Writes the code and data of a module as a position-independent ELF object.

use indexmap::IndexMap;
use object::write::{Error, Object, Relocation, SectionId, SymbolId, SymbolSection};
use object::{BinaryFormat, Endianness, RelocationFlags, SectionFlags, SectionKind, elf};
use object::{SymbolFlags, SymbolKind, SymbolScope};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::frames::personality_cell;
use super::sections::Sections;
use super::{Contents, Format, FrameTarget, Frames, Section};
use crate::codegen::{Code, Reference};
use crate::ir::{Data, Linkage, Module, Symbol, Visibility};

pub(crate) fn write(module: &Module, functions: &[(Symbol, Code)], format: &Format) -> Result<Vec<u8>, Error> {
    let object = Object::new(BinaryFormat::Elf, format.architecture, Endianness::Little);
    let mut writer = Writer { module, format, object, symbols: IndexMap::default(), sections: FxHashMap::default() };
    let sections = Sections::new(module);
    let mut placed = Vec::with_capacity(functions.len());
    for (symbol, code) in functions {
        if let Some(section) = sections.of(*symbol) {
            placed.push((writer.function(*symbol, section, code)?, code));
        }
    }
    writer.unwind_tables(&placed)?;
    for (symbol, data, bytes) in module.data() {
        match sections.of(symbol) {
            Some(section) => writer.datum(symbol, section, data, bytes)?,
            None if module.item(symbol).linkage == Linkage::Common => writer.common(symbol, data),
            None => {}
        }
    }
    for (symbol, item) in module.symbols() {
        if let Some((target, offset)) = item.aliasee {
            writer.alias(symbol, target, offset);
        }
        writer.set_visibility(module.name(symbol), item.visibility);
    }
    // Without this section, linkers make the stack executable.
    writer.object.add_section(Vec::new(), b".note.GNU-stack".into(), SectionKind::Other);
    writer.object.write()
}

/// A section, and an offset in it.
type Place = (SectionId, u64);

struct Writer<'m> {
    module: &'m Module,
    format: &'m Format,
    object: Object<'m>,
    /// By name, since a routine may also be a symbol of the module.
    symbols: IndexMap<&'m str, SymbolId, FxBuildHasher>,
    sections: FxHashMap<&'m str, SectionId>,
}

impl<'m> Writer<'m> {
    fn function(&mut self, symbol: Symbol, section: Section<'m>, code: &Code) -> Result<Place, Error> {
        let id = self.symbol(Reference::Symbol(symbol));
        let section = self.section(section);
        let start = self.object.add_symbol_data(id, section, &code.bytes, 1 << code.align_log2);
        self.object.symbol_mut(id).size = code.text_len as u64;
        for relocation in &code.relocations {
            let offsets = (start + u64::from(relocation.offset)..).step_by(4);
            for (offset, &r_type) in offsets.zip((self.format.relocations)(relocation.kind)) {
                self.relocate(section, offset, r_type, relocation.reference, relocation.addend)?;
            }
        }
        Ok((section, start))
    }

    fn unwind_tables(&mut self, functions: &[(Place, &Code)]) -> Result<(), Error> {
        if functions.is_empty() {
            return Ok(());
        }
        let frames = Frames::new(functions.iter().map(|function| function.1).enumerate(), self.format);
        let section =
            self.object.add_section(Vec::new(), b".eh_frame".into(), SectionKind::Elf(self.format.frames_section));
        self.object.section_mut(section).flags = SectionFlags::Elf { sh_flags: elf::SHF_ALLOC.into() };
        self.object.append_section_data(section, frames.bytes(), 8);
        for &(offset, target) in &frames.pointers {
            let (symbol, addend) = match target {
                FrameTarget::Code(function) => self.at(functions[function].0),
                FrameTarget::Lsda(function) => self.lsda(functions[function].1).map(|place| self.at(place))?,
                FrameTarget::Personality(personality) => (self.personality_cell(personality)?, 0),
            };
            let flags = RelocationFlags::Elf { r_type: self.format.distance_relocation };
            self.object.add_relocation(section, Relocation { offset: offset as u64, symbol, addend, flags })?;
        }
        Ok(())
    }

    /// A place as a symbol and an addend, which no other object's definition can take over.
    fn at(&mut self, (section, offset): Place) -> (SymbolId, i64) {
        (self.object.section_symbol(section), offset as i64)
    }

    fn lsda(&mut self, code: &Code) -> Result<Place, Error> {
        let (bytes, types) = code.catches.as_ref().expect("it has an LSDA").bytes();
        let section = self.section(Section::EXCEPTION_TABLES);
        let start = self.object.append_section_data(section, &bytes, 4);
        for (offset, ty) in types {
            let cells = self.section(Section::CELLS);
            let cell = self.object.append_section_data(cells, &[0; 8], 8);
            self.relocate(cells, cell, self.format.address_relocation, Reference::Symbol(ty), 0)?;
            let (symbol, addend) = self.at((cells, cell));
            let flags = RelocationFlags::Elf { r_type: self.format.distance_relocation };
            self.object.add_relocation(section, Relocation { offset: start + offset as u64, symbol, addend, flags })?;
        }
        Ok((section, start))
    }

    fn personality_cell(&mut self, personality: Symbol) -> Result<SymbolId, Error> {
        let id = self.object.add_symbol(object::write::Symbol {
            name: personality_cell(self.module.name(personality)).into(),
            value: 0,
            size: 0,
            kind: SymbolKind::Data,
            scope: SymbolScope::Linkage,
            weak: true,
            section: SymbolSection::Undefined,
            flags: SymbolFlags::None,
        });
        let section = self.section(Section::CELLS);
        let start = self.object.add_symbol_data(id, section, &[0; 8], 8);
        self.relocate(section, start, self.format.address_relocation, Reference::Symbol(personality), 0).map(|()| id)
    }

    fn datum(&mut self, symbol: Symbol, section: Section<'m>, data: &Data, bytes: &[u8]) -> Result<(), Error> {
        let id = self.symbol(Reference::Symbol(symbol));
        let takes_room = section.contents != Contents::Zeros;
        let section = self.section(section);
        let start = if takes_room {
            let mut padded = bytes.to_vec();
            padded.resize(data.size as usize, 0);
            self.object.add_symbol_data(id, section, &padded, 1 << data.align_log2)
        } else {
            self.object.add_symbol_bss(id, section, data.size, 1 << data.align_log2)
        };
        for pointer in &data.pointers {
            let r_type =
                if pointer.is_relative { self.format.distance_relocation } else { self.format.address_relocation };
            self.relocate(section, start + pointer.offset, r_type, Reference::Symbol(pointer.target), pointer.addend)?;
        }
        Ok(())
    }

    fn common(&mut self, symbol: Symbol, data: &Data) {
        let id = self.symbol(Reference::Symbol(symbol));
        let entry = self.object.symbol_mut(id);
        entry.section = SymbolSection::Common;
        entry.value = 1 << data.align_log2;
        entry.size = data.size;
    }

    fn alias(&mut self, symbol: Symbol, target: Symbol, offset: i64) {
        let [id, target] = [symbol, target].map(|it| self.symbol(Reference::Symbol(it)));
        let &object::write::Symbol { section, value, size, .. } = self.object.symbol(target);
        let entry = self.object.symbol_mut(id);
        entry.section = section;
        entry.value = value.wrapping_add_signed(offset);
        entry.size = size.saturating_sub(offset as u64);
    }

    /// Needs the symbol to have its contents.
    fn set_visibility(&mut self, name: &str, visibility: Visibility) {
        let Some(&id) = self.symbols.get(name) else { return };
        if let SymbolFlags::Elf { st_other, .. } = self.object.symbol_flags_mut(id) {
            *st_other = match visibility {
                Visibility::Default => elf::STV_DEFAULT,
                Visibility::Hidden => elf::STV_HIDDEN,
                Visibility::Protected => elf::STV_PROTECTED,
            };
        }
    }

    fn relocate(
        &mut self,
        section: SectionId,
        offset: u64,
        r_type: u32,
        to: Reference,
        addend: i64,
    ) -> Result<(), Error> {
        let symbol = self.symbol(to);
        let flags = RelocationFlags::Elf { r_type };
        self.object.add_relocation(section, Relocation { offset, symbol, addend, flags })
    }

    fn section(&mut self, section: Section<'m>) -> SectionId {
        *self.sections.entry(section.name).or_insert_with(|| {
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
                self.object.flags = object::FileFlags::Elf { os_abi: elf::ELFOSABI_GNU, abi_version: 0, e_flags: 0 };
            }
            let id = self.object.add_section(Vec::new(), section.name.into(), kind);
            self.object.section_mut(id).flags = SectionFlags::Elf { sh_flags: flags.into() };
            id
        })
    }

    /// The entry of the symbol table, which is undefined until it is given contents.
    fn symbol(&mut self, reference: Reference) -> SymbolId {
        let (name, linkage) = match reference {
            Reference::Symbol(symbol) => (self.module.name(symbol), self.module.item(symbol).linkage),
            Reference::Routine(name) => (name, Linkage::Global),
        };
        let is_data = matches!(reference, Reference::Symbol(_)) && self.module.signature(name).is_none();
        *self.symbols.entry(name).or_insert_with(|| {
            self.object.add_symbol(object::write::Symbol {
                name: name.into(),
                value: 0,
                size: 0,
                kind: if is_data { SymbolKind::Data } else { SymbolKind::Text },
                scope: if linkage == Linkage::Local { SymbolScope::Compilation } else { SymbolScope::Dynamic },
                weak: linkage == Linkage::Weak,
                section: SymbolSection::Undefined,
                flags: SymbolFlags::None,
            })
        })
    }
}
