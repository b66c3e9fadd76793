//! Writes the code and data of a module as a position-independent object file.

mod coff;
mod elf;
mod macho;

use indexmap::IndexMap;
use object::write::{Mangling, Object, Relocation, SectionId, SymbolId, SymbolSection};
use object::{BinaryFormat, Endianness, RelocationFlags, SymbolFlags, SymbolKind, SymbolScope};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::sections::Sections;
use super::{Contents, Format, FrameTarget, Frames, Section, linker_name};
use crate::codegen::{self, Code, Error, Reference};
use crate::ir::{Data, Linkage, Module, Symbol};
use crate::processor::Os;

pub(crate) fn write(module: &Module, functions: &[(Symbol, Code)], format: &Format, os: Os) -> Result<Vec<u8>, Error> {
    let (container, binary_format): (&dyn Container, _) = match os {
        Os::Linux => (&elf::Elf, BinaryFormat::Elf),
        Os::Windows => (&coff::Coff, BinaryFormat::Coff),
        Os::MacOs => (&macho::MachO, BinaryFormat::MachO),
    };
    let mut object = Object::new(binary_format, format.architecture, Endianness::Little);
    object.set_mangling(Mangling::None);
    let sections = Sections::new(module, os)?;
    let mut writer = Writer {
        module,
        format,
        os,
        container,
        object,
        symbols: IndexMap::default(),
        sections: FxHashMap::default(),
        section_count: 0,
        helpers: FxHashMap::default(),
        relocations: Vec::new(),
    };
    container.start(&mut writer, &sections);
    writer.contents(&sections, functions);
    container.finish(&mut writer)?;
    let refused = |error| Error::Unsupported(format!("this object for {os}: {error}"));
    for (section, relocation) in writer.relocations {
        writer.object.add_relocation(section, relocation).map_err(refused)?;
    }
    writer.object.write().map_err(refused)
}

/// What ELF, COFF and Mach-O do differently.
trait Container {
    fn start(&self, _: &mut Writer<'_>, _: &Sections<'_>) {}
    fn add_section(&self, object: &mut Object<'_>, section: &Section<'_>) -> SectionId;
    fn link_instruction(&self, writer: &mut Writer<'_>, field: Place, relocation: &codegen::Relocation);
    /// Eight bytes are to hold an address.
    fn link_address(&self, writer: &mut Writer<'_>, field: Place, to: Target);
    /// Four bytes are to hold the distance from themselves.
    fn link_distance(&self, writer: &mut Writer<'_>, field: Place, to: Target);
    /// The same, to a cell that holds a symbol's address.
    fn link_cell(&self, writer: &mut Writer<'_>, field: Place, symbol: Symbol) {
        let cell = writer.cell(Reference::Symbol(symbol));
        self.link_distance(writer, field, cell);
    }
    fn unwind_tables(&self, writer: &mut Writer<'_>, functions: &[Placed<'_>]);
    /// Makes an undefined symbol a common one.
    fn common(&self, writer: &mut Writer<'_>, id: SymbolId, data: &Data);
    /// Every symbol has its contents now.
    fn finish(&self, writer: &mut Writer<'_>) -> Result<(), Error>;
}

/// A section, and an offset in it.
type Place = (SectionId, u64);
/// A symbol, and an addend.
type Target = (SymbolId, i64);

struct Placed<'c> {
    symbol: Symbol,
    place: Place,
    code: &'c Code,
}

struct Writer<'m> {
    module: &'m Module,
    format: &'m Format,
    os: Os,
    container: &'m dyn Container,
    object: Object<'m>,
    /// By the linker's name, since a routine may also be a symbol of the module.
    symbols: IndexMap<String, SymbolId, FxBuildHasher>,
    sections: FxHashMap<String, SectionId>,
    section_count: usize,
    /// The cell that holds a symbol's address, or the label from which distances in a section are taken.
    helpers: FxHashMap<SymbolId, Target>,
    relocations: Vec<(SectionId, Relocation)>,
}

impl Writer<'_> {
    fn contents(&mut self, sections: &Sections<'_>, functions: &[(Symbol, Code)]) {
        let module = self.module;
        let mut placed = Vec::with_capacity(functions.len());
        for &(symbol, ref code) in functions {
            if let Some(section) = sections.of(symbol) {
                placed.push(Placed { symbol, place: self.function(symbol, section, code), code });
            }
        }
        if !placed.is_empty() {
            self.container.unwind_tables(self, &placed);
        }
        for (symbol, data, bytes) in sections.data_in_order() {
            match sections.of(symbol) {
                Some(section) => self.datum(symbol, section, data, bytes),
                None if module.item(symbol).linkage == Linkage::Common => {
                    let id = self.symbol(Reference::Symbol(symbol));
                    self.container.common(self, id, data);
                }
                None => {}
            }
        }
        for (symbol, item) in module.symbols() {
            if let Some((target, offset)) = item.aliasee {
                self.alias(symbol, target, offset);
            }
        }
    }

    fn function(&mut self, symbol: Symbol, section: &Section<'_>, code: &Code) -> Place {
        let id = self.symbol(Reference::Symbol(symbol));
        let section = self.section(section);
        let start = self.object.add_symbol_data(id, section, &code.bytes, 1 << code.align_log2);
        self.object.symbol_mut(id).size = code.text_len as u64;
        for relocation in &code.relocations {
            self.container.link_instruction(self, (section, start + u64::from(relocation.offset)), relocation);
        }
        (section, start)
    }

    /// Fills a section with `.eh_frame`, and gives each field that awaits a pointer.
    fn frames(&mut self, section: SectionId, functions: &[Placed<'_>]) -> Vec<(Place, FrameTarget)> {
        let frames = Frames::new(functions.iter().map(|function| function.code).enumerate(), self.format);
        self.object.append_section_data(section, frames.bytes(), 8);
        frames.pointers.into_iter().map(|(offset, target)| ((section, offset as u64), target)).collect()
    }

    fn lsda(&mut self, section: SectionId, code: &Code) -> Place {
        let (bytes, types) = code.catches.as_ref().expect("it has an LSDA").bytes();
        let start = self.object.append_section_data(section, &bytes, 4);
        for (offset, ty) in types {
            self.container.link_cell(self, (section, start + offset as u64), ty);
        }
        (section, start)
    }

    /// Eight bytes of this object that hold an address.
    fn cell(&mut self, reference: Reference) -> Target {
        let id = self.symbol(reference);
        if let Some(&cell) = self.helpers.get(&id) {
            return cell;
        }
        let cells = self.section(&Section::cells(self.os));
        let place = (cells, self.object.append_section_data(cells, &[0; 8], 8));
        self.container.link_address(self, place, (id, 0));
        let cell = self.at(place);
        self.helpers.insert(id, cell);
        cell
    }

    /// A place as a target which no other object's definition can take over.
    fn at(&mut self, (section, offset): Place) -> Target {
        (self.object.section_symbol(section), offset as i64)
    }

    fn datum(&mut self, symbol: Symbol, section: &Section<'_>, data: &Data, bytes: &[u8]) {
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
            let field = (section, start + pointer.offset);
            let target = (self.symbol(Reference::Symbol(pointer.target)), pointer.addend);
            if pointer.is_relative {
                self.container.link_distance(self, field, target);
            } else {
                self.container.link_address(self, field, target);
            }
        }
    }

    fn alias(&mut self, symbol: Symbol, target: Symbol, offset: i64) {
        let [id, target] = [symbol, target].map(|it| self.symbol(Reference::Symbol(it)));
        let &object::write::Symbol { section, value, size, .. } = self.object.symbol(target);
        let entry = self.object.symbol_mut(id);
        entry.section = section;
        entry.value = value.wrapping_add_signed(offset);
        entry.size = size.saturating_sub(offset as u64);
    }

    fn relocate(&mut self, (section, offset): Place, (symbol, addend): Target, flags: RelocationFlags) {
        self.relocations.push((section, Relocation { offset, symbol, addend, flags }));
    }

    fn section(&mut self, section: &Section<'_>) -> SectionId {
        if let Some(&id) = self.sections.get(&*section.name) {
            return id;
        }
        let id = self.new_section(section);
        self.sections.insert(section.name.to_string(), id);
        id
    }

    /// Others may have its name.
    fn new_section(&mut self, section: &Section<'_>) -> SectionId {
        self.section_count += 1;
        self.container.add_section(&mut self.object, section)
    }

    fn limit_sections(&self, most: usize) -> Result<(), Error> {
        if self.section_count > most {
            return Err(Error::Unsupported(format!("more than {most} sections in an object for {}", self.os)));
        }
        Ok(())
    }

    /// The entry of the symbol table, which is undefined until it is given contents.
    fn symbol(&mut self, reference: Reference) -> SymbolId {
        let (name, linkage) = match reference {
            Reference::Symbol(symbol) => (self.module.name(symbol), self.module.item(symbol).linkage),
            Reference::Routine(name) => (name, Linkage::Global),
        };
        let is_data = matches!(reference, Reference::Symbol(_)) && self.module.signature(name).is_none();
        let kind = if is_data { SymbolKind::Data } else { SymbolKind::Text };
        self.symbol_named(&linker_name(name, self.os), kind, linkage)
    }

    fn symbol_named(&mut self, name: &str, kind: SymbolKind, linkage: Linkage) -> SymbolId {
        if let Some(&id) = self.symbols.get(name) {
            return id;
        }
        let id = self.new_symbol(name, kind, linkage);
        self.symbols.insert(name.into(), id);
        id
    }

    fn new_symbol(&mut self, name: &str, kind: SymbolKind, linkage: Linkage) -> SymbolId {
        self.object.add_symbol(object::write::Symbol {
            name: name.into(),
            value: 0,
            size: 0,
            kind,
            scope: if linkage == Linkage::Local { SymbolScope::Compilation } else { SymbolScope::Dynamic },
            weak: linkage == Linkage::Weak,
            section: SymbolSection::Undefined,
            flags: SymbolFlags::None,
        })
    }

    /// The symbols of the module that the object names.
    fn listed(&self) -> Vec<(Symbol, SymbolId)> {
        let id = |symbol| self.symbols.get(&*linker_name(self.module.name(symbol), self.os)).copied();
        self.module.symbols().filter_map(|(symbol, _)| Some((symbol, id(symbol)?))).collect()
    }
}
