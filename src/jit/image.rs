//! Lays a module out, fills and links it, and only then makes its code executable.
//!
//! ```text
//! | functions, imports, unwind tables (executable) | constants (read-only) |   | variables (writable) |
//! ```

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::guest::Guest;
use super::memory::{Part, Shape};
use super::tables::{Tables, Target};
use super::{Bindings, Export, Jit, JitError, Startup, host};
use crate::codegen::{Code, Reference, Relocation, RelocationKind};
use crate::ir::{Linkage, Module, Symbol};
use crate::object::{Contents, Format, Section};

/// The name by which C++ code tells `__cxa_atexit` which module it is in.
const MODULE_HANDLE: &str = "__dso_handle";
/// An import is a stub that jumps, and then a cell that holds the address.
const STUB_SIZE: usize = 8;
const IMPORT_SIZE: usize = 16;

pub(super) fn link(
    module: &Module,
    functions: &[(Symbol, Code)],
    bindings: &Bindings,
    format: &Format,
) -> Result<(Jit, Startup), JitError> {
    let tables = Tables::new(functions, format);
    let layout = Layout::new(module, functions, &tables, bindings);
    let mut linker = Linker { module, bindings, format, layout: &layout, bases: [0; 2] };
    let memory = host::Memory::new(layout.shape(), &mut |[sealed, variables]: [Part<'_>; 2]| {
        linker.bases = [sealed.address, variables.address];
        linker.fill_code(sealed.bytes, functions)?;
        linker.fill_tables(sealed.bytes, &tables);
        linker.fill_data([sealed.bytes, variables.bytes])
    })?;
    let startup = linker.startup()?;

    let mut exports = IndexMap::default();
    for ((name, _), place) in module.items.iter().zip(&layout.places) {
        if let Some(place) = *place {
            exports
                .insert(name.clone(), Export { address: linker.at(place), signature: module.signature(name).cloned() });
        }
    }
    let image = linker.bases[SEALED];
    // SAFETY: the tables have been filled, and the guest is dropped before the memory.
    let guest = unsafe { Guest::new(tables.registry(image, image + layout.tables)) }?;
    Ok((Jit { guest, _memory: memory, abi: module.abi, exports }, startup))
}

/// The parts of an image, which may lie apart.
const SEALED: usize = 0;
const VARIABLES: usize = 1;

#[derive(Clone, Copy)]
struct Place {
    part: usize,
    offset: usize,
}

/// Where everything lies. A bare offset is one in the sealed part.
#[derive(Default)]
struct Layout {
    /// By symbol.
    places: Vec<Option<Place>>,
    imports: IndexSet<Reference, FxBuildHasher>,
    first_import: usize,
    tables: usize,
    constants: usize,
    /// By part.
    ends: [usize; 2],
    alignment: usize,
}

impl Layout {
    fn new(module: &Module, functions: &[(Symbol, Code)], tables: &Tables, bindings: &Bindings) -> Layout {
        let mut layout = Layout { places: vec![None; module.items.len()], ..Layout::default() };
        for (symbol, code) in functions {
            layout.places[symbol.0 as usize] = Some(layout.reserve(SEALED, code.bytes.len(), 1 << code.align_log2));
            let imported = code.relocations.iter().filter(|relocation| is_imported(module, bindings, relocation));
            layout.imports.extend(imported.map(|relocation| relocation.reference));
            layout.imports.extend(code.catches.iter().flat_map(|catches| catches.symbols()).map(Reference::Symbol));
        }
        layout.first_import = layout.reserve(SEALED, layout.imports.len() * IMPORT_SIZE, IMPORT_SIZE).offset;
        layout.tables = layout.reserve(SEALED, tables.bytes.len(), 8).offset;
        let page = host::page_size();
        layout.constants = layout.reserve(SEALED, 0, page).offset;
        for (symbol, data, _) in module.data() {
            let part = if data.constant { SEALED } else { VARIABLES };
            layout.places[symbol.0 as usize] = Some(layout.reserve(part, data.size as usize, 1 << data.align_log2));
        }
        layout.reserve(SEALED, 0, page);
        for (symbol, item) in module.symbols() {
            if let Some((target, offset)) = item.aliasee {
                let within =
                    |place: Place| Place { offset: place.offset.wrapping_add_signed(offset as isize), ..place };
                layout.places[symbol.0 as usize] = layout.places[target.0 as usize].map(within);
            }
        }
        layout
    }

    fn reserve(&mut self, part: usize, size: usize, alignment: usize) -> Place {
        let offset = self.ends[part].next_multiple_of(alignment);
        self.ends[part] = offset + size;
        self.alignment = self.alignment.max(alignment);
        Place { part, offset }
    }

    fn shape(&self) -> Shape {
        let constants = self.ends[SEALED] - self.constants;
        Shape { code: self.constants, constants, variables: self.ends[VARIABLES], alignment: self.alignment }
    }

    fn place(&self, symbol: Symbol) -> Place {
        self.places[symbol.0 as usize].expect("what is defined and referred to has a place")
    }
}

fn is_imported(module: &Module, bindings: &Bindings, relocation: &Relocation) -> bool {
    let is_own = matches!(relocation.reference, Reference::Symbol(symbol) if is_own(module, bindings, symbol));
    relocation.kind == RelocationKind::Got || !is_own
}

/// Whether the module's own definition counts. A copy of the host's serves only if that is not bound.
fn is_own(module: &Module, bindings: &Bindings, symbol: Symbol) -> bool {
    let item = module.item(symbol);
    item.is_defined() && !(item.linkage == Linkage::AvailableExternally && bindings.contains_key(module.name(symbol)))
}

struct Linker<'a> {
    module: &'a Module,
    bindings: &'a Bindings,
    format: &'a Format,
    layout: &'a Layout,
    /// The address of each part.
    bases: [usize; 2],
}

fn write(part: &mut [u8], offset: usize, bytes: &[u8]) {
    part[offset..][..bytes.len()].copy_from_slice(bytes);
}

impl Linker<'_> {
    fn at(&self, place: Place) -> usize {
        self.bases[place.part].wrapping_add(place.offset)
    }

    fn fill_code(&self, image: &mut [u8], functions: &[(Symbol, Code)]) -> Result<(), JitError> {
        for (symbol, code) in functions {
            let start = self.layout.place(*symbol).offset;
            write(image, start, &code.bytes);
            for relocation in &code.relocations {
                let at = start + relocation.offset as usize;
                let destination = self.destination(relocation) + relocation.addend;
                (self.format.patch)(relocation.kind, &mut image[at..], at as i64, destination)
                    .ok_or_else(|| JitError::TooLarge(self.module.name(*symbol).into()))?;
            }
        }
        for &reference in &self.layout.imports {
            let at = self.stub(reference);
            write(image, at, &self.format.stub);
            write(image, at + STUB_SIZE, &self.address(reference)?.to_le_bytes());
        }
        Ok(())
    }

    fn fill_data(&self, parts: [&mut [u8]; 2]) -> Result<(), JitError> {
        for (symbol, data, bytes) in self.module.data() {
            let place = self.layout.place(symbol);
            write(parts[place.part], place.offset, bytes);
            for pointer in &data.pointers {
                let target = self.address(Reference::Symbol(pointer.target))?;
                let too_far = || JitError::OutOfReach(self.module.name(pointer.target).into());
                let contents = pointer.contents(self.at(place) as u64, target as u64).ok_or_else(too_far)?;
                write(parts[place.part], place.offset + pointer.offset as usize, &contents);
            }
        }
        Ok(())
    }

    fn fill_tables(&self, image: &mut [u8], tables: &Tables) {
        let start = self.layout.tables;
        write(image, start, &tables.bytes);
        for field in &tables.fields {
            let target = match field.target {
                Target::Code(function, offset) => self.layout.place(function).offset + offset,
                Target::Tables(offset) => start + offset,
                Target::Stub(symbol) => self.stub(Reference::Symbol(symbol)),
                Target::Cell(symbol) => self.stub(Reference::Symbol(symbol)) + STUB_SIZE,
            };
            let at = start + field.offset;
            let origin = if field.is_relative { at } else { 0 };
            write(image, at, &(target.wrapping_sub(origin) as u32).to_le_bytes());
        }
    }

    /// The functions that the sections `.preinit_array`, `.init_array` and `.fini_array` list.
    fn startup(&self) -> Result<Startup, JitError> {
        let placed = self.module.items.iter().filter(|(_, item)| item.section.is_some());
        let placed = placed.filter_map(|(name, item)| Some((Section::for_item(item)?, name, item)));
        let mut lists = Vec::from_iter(placed.filter(|(section, ..)| section.is_run_by_loader()));
        lists.sort_by_key(|(section, ..)| (section.contents != Contents::PreinitArray, section.priority()));
        let mut startup = Startup { first_list: lists.first().map(|list| list.1.clone()), ..Startup::default() };
        for (section, name, item) in lists {
            let (functions, data) = match (section.contents, item.data()) {
                (Contents::PreinitArray | Contents::InitArray, Some(data)) => (&mut startup.constructors, data),
                (Contents::FiniArray, Some(data)) => (&mut startup.destructors, data),
                _ => return Err(JitError::NeedsLoader(name.clone())),
            };
            for pointer in &data.pointers {
                functions.push(
                    self.address(Reference::Symbol(pointer.target))?.wrapping_add_signed(pointer.addend as isize),
                );
            }
        }
        startup.destructors.reverse();
        Ok(startup)
    }

    fn stub(&self, reference: Reference) -> usize {
        self.layout.first_import
            + IMPORT_SIZE * self.layout.imports.get_index_of(&reference).expect("each import is listed")
    }

    /// How far from the start of the code it lies.
    fn destination(&self, relocation: &Relocation) -> i64 {
        if let Reference::Symbol(symbol) = relocation.reference
            && !is_imported(self.module, self.bindings, relocation)
        {
            return self.at(self.layout.place(symbol)).wrapping_sub(self.bases[SEALED]) as i64;
        }
        let stub = self.stub(relocation.reference);
        (if relocation.kind == RelocationKind::Got { stub + STUB_SIZE } else { stub }) as i64
    }

    /// A definition comes before a binding, and that before a built-in routine. A weak name that has none is null.
    fn address(&self, reference: Reference) -> Result<usize, JitError> {
        let (name, is_weak) = match reference {
            Reference::Symbol(symbol) if is_own(self.module, self.bindings, symbol) => {
                return Ok(self.at(self.layout.place(symbol)));
            }
            Reference::Symbol(symbol) => (self.module.name(symbol), self.module.item(symbol).linkage == Linkage::Weak),
            Reference::Routine(name) => (name, false),
        };
        match self.bindings.get(name).copied().or_else(|| host::routine(name).map(<*const ()>::expose_provenance)) {
            Some(address) => Ok(address),
            None if name == MODULE_HANDLE => Ok(self.bases[SEALED] + self.layout.tables),
            None if is_weak => Ok(0),
            None => Err(JitError::Unbound(name.into())),
        }
    }
}
