//! Writes the code and data of a module as a position-independent ELF object.

use indexmap::IndexMap;
use object::write::{Error, Object, Relocation, SectionId, StandardSection, SymbolId, SymbolSection};
use object::{Architecture, BinaryFormat, Endianness, RelocationFlags, SectionKind, elf};
use object::{SymbolFlags, SymbolKind, SymbolScope};
use rustc_hash::FxBuildHasher;

use crate::ir::{Data, Linkage, Module, Symbol};
use crate::x86::{CODE_ALIGNMENT, Code, Reference, RelocationKind};

pub(crate) fn write(module: &Module, functions: &[(Symbol, Code)]) -> Result<Vec<u8>, Error> {
    let object = Object::new(BinaryFormat::Elf, Architecture::X86_64, Endianness::Little);
    let mut writer = Writer { module, object, symbols: IndexMap::default() };
    for (symbol, code) in functions {
        writer.function(*symbol, code)?;
    }
    for (symbol, data, bytes) in module.data() {
        writer.datum(symbol, data, bytes)?;
    }
    // Without this section, linkers make the stack executable.
    writer.object.add_section(Vec::new(), b".note.GNU-stack".into(), SectionKind::Other);
    writer.object.write()
}

struct Writer<'m> {
    module: &'m Module,
    object: Object<'m>,
    /// By name, since a routine may also be a symbol of the module.
    symbols: IndexMap<&'m str, SymbolId, FxBuildHasher>,
}

impl Writer<'_> {
    fn function(&mut self, symbol: Symbol, code: &Code) -> Result<(), Error> {
        let (id, section) = (self.symbol(Reference::Symbol(symbol)), self.object.section_id(StandardSection::Text));
        let start = self.object.add_symbol_data(id, section, &code.bytes, CODE_ALIGNMENT as u64);
        self.object.symbol_mut(id).size = code.text_len as u64;
        code.relocations.iter().try_for_each(|relocation| {
            let r_type = match relocation.kind {
                RelocationKind::Direct => elf::R_X86_64_PC32,
                RelocationKind::Call => elf::R_X86_64_PLT32,
                RelocationKind::Got => elf::R_X86_64_GOTPCREL,
            };
            self.relocate(
                section,
                start + u64::from(relocation.offset),
                r_type,
                relocation.reference,
                relocation.addend,
            )
        })
    }

    fn datum(&mut self, symbol: Symbol, data: &Data, bytes: &[u8]) -> Result<(), Error> {
        let kind = match (data.constant, data.pointers.is_empty()) {
            (true, true) => StandardSection::ReadOnlyData,
            (true, false) => StandardSection::ReadOnlyDataWithRel,
            (false, true) if bytes.iter().all(|&byte| byte == 0) => StandardSection::UninitializedData,
            (false, _) => StandardSection::Data,
        };
        let (id, section) = (self.symbol(Reference::Symbol(symbol)), self.object.section_id(kind));
        let start = if kind == StandardSection::UninitializedData {
            self.object.add_symbol_bss(id, section, data.size, 1 << data.align_log2)
        } else {
            let mut padded = bytes.to_vec();
            padded.resize(data.size as usize, 0);
            self.object.add_symbol_data(id, section, &padded, 1 << data.align_log2)
        };
        data.pointers.iter().try_for_each(|&(offset, target, addend)| {
            self.relocate(section, start + offset, elf::R_X86_64_64, Reference::Symbol(target), addend)
        })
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
        self.object
            .add_relocation(section, Relocation { offset, symbol, addend, flags: RelocationFlags::Elf { r_type } })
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
