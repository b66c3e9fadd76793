//! Lays a module out in one private mapping, fills and links it, and only then makes its code executable.
//!
//! ```text
//! | functions, imports, unwind tables (executable) | constants (read-only) | variables (writable) |
//! ```

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use memmap2::MmapOptions;
use rustc_hash::FxBuildHasher;

use super::guest::Guest;
use super::{Bindings, Export, Jit, JitError, Startup, runtime};
use crate::codegen::{Code, Reference, Relocation, RelocationKind};
use crate::ir::{Linkage, Module, Symbol};
use crate::object::{Contents, Format, FrameTarget, Frames, Section};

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
    let frames = Frames::new(functions.iter().map(|function| &function.1).enumerate(), format);
    let layout = Layout::new(module, functions, &frames, bindings);
    let size = layout.end.max(1) + layout.alignment - runtime::page_size();
    let mut memory = MmapOptions::new().len(size).map_anon().map_err(JitError::Memory)?;
    let start = memory.as_ptr().align_offset(layout.alignment);
    let image = &mut memory[start..];
    let linker = Linker { module, bindings, format, layout: &layout, base: image.as_ptr().expose_provenance() };
    let startup = linker.startup()?;
    linker.fill(image, functions)?;
    linker.fill_tables(image, functions, &frames);
    runtime::protect(&raw const image[..layout.constants], true).map_err(JitError::Memory)?;
    runtime::protect(&raw const image[layout.constants..layout.variables], false).map_err(JitError::Memory)?;

    let mut exports = IndexMap::default();
    for ((name, _), place) in module.items.iter().zip(&layout.places) {
        if let Some(place) = place {
            let signature = module.signature(name).cloned();
            exports.insert(name.clone(), Export { offset: start + place.start, signature });
        }
    }
    // SAFETY: the frames are there with zeros after them, and the guest is dropped before the memory.
    let guest = unsafe { Guest::new(linker.base + layout.frames) };
    Ok((Jit { guest, memory: memory.into(), exports }, startup))
}

/// Where everything lies, as offsets from the start of the image.
#[derive(Default)]
struct Layout {
    /// By symbol.
    places: Vec<Option<Range<usize>>>,
    imports: IndexSet<Reference, FxBuildHasher>,
    first_import: usize,
    frames: usize,
    /// By the position of the function.
    lsdas: Vec<usize>,
    constants: usize,
    variables: usize,
    end: usize,
    alignment: usize,
}

impl Layout {
    fn new(module: &Module, functions: &[(Symbol, Code)], frames: &Frames, bindings: &Bindings) -> Layout {
        let mut layout = Layout { places: vec![None; module.items.len()], ..Layout::default() };
        for (symbol, code) in functions {
            layout.places[symbol.0 as usize] = Some(layout.reserve(code.bytes.len(), 1 << code.align_log2));
            let imported = code.relocations.iter().filter(|relocation| is_imported(module, bindings, relocation));
            layout.imports.extend(imported.map(|relocation| relocation.reference));
            layout.imports.extend(code.catches.iter().flat_map(|catches| catches.symbols()).map(Reference::Symbol));
        }
        layout.first_import = layout.reserve(layout.imports.len() * IMPORT_SIZE, IMPORT_SIZE).start;
        layout.frames = layout.reserve(frames.bytes().len() + 4, 8).start;
        for (_, code) in functions {
            let size = code.catches.as_ref().map_or(0, |catches| catches.bytes().0.len());
            let start = layout.reserve(size, 4).start;
            layout.lsdas.push(start);
        }
        layout.constants = layout.place_data(module, true);
        layout.variables = layout.place_data(module, false);
        for (symbol, item) in module.symbols() {
            if let Some((target, offset)) = item.aliasee {
                let within = |place: Range<usize>| place.start.wrapping_add_signed(offset as isize)..place.end;
                layout.places[symbol.0 as usize] = layout.places[target.0 as usize].clone().map(within);
            }
        }
        layout
    }

    /// Starts a new page, whose offset it returns, with the constants or the variables.
    fn place_data(&mut self, module: &Module, constant: bool) -> usize {
        let start = self.reserve(0, runtime::page_size()).start;
        for (symbol, data, _) in module.data().filter(|(_, data, _)| data.constant == constant) {
            self.places[symbol.0 as usize] = Some(self.reserve(data.size as usize, 1 << data.align_log2));
        }
        start
    }

    fn reserve(&mut self, size: usize, alignment: usize) -> Range<usize> {
        let start = self.end.next_multiple_of(alignment);
        self.end = start + size;
        self.alignment = self.alignment.max(alignment);
        start..self.end
    }

    fn offset(&self, symbol: Symbol) -> Option<usize> {
        self.places[symbol.0 as usize].as_ref().map(|place| place.start)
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
    base: usize,
}

impl Linker<'_> {
    fn fill(&self, image: &mut [u8], functions: &[(Symbol, Code)]) -> Result<(), JitError> {
        let offset = |symbol| self.layout.offset(symbol).expect("each definition has a place");
        for (symbol, code) in functions {
            image[offset(*symbol)..][..code.bytes.len()].copy_from_slice(&code.bytes);
            for relocation in &code.relocations {
                let at = offset(*symbol) + relocation.offset as usize;
                let destination = self.destination(relocation) as i64 + relocation.addend;
                (self.format.patch)(relocation.kind, &mut image[at..], at as i64, destination)
                    .ok_or_else(|| JitError::TooLarge(self.module.name(*symbol).into()))?;
            }
        }
        let mut write = |at: usize, bytes: &[u8]| image[at..at + bytes.len()].copy_from_slice(bytes);
        for (index, &reference) in self.layout.imports.iter().enumerate() {
            let at = self.layout.first_import + index * IMPORT_SIZE;
            write(at, &self.format.stub);
            write(at + STUB_SIZE, &self.address(reference)?.to_le_bytes());
        }
        for (symbol, data, bytes) in self.module.data() {
            write(offset(symbol), bytes);
            let start = self.base + offset(symbol);
            for pointer in &data.pointers {
                let target = self.address(Reference::Symbol(pointer.target))?;
                let too_far = || JitError::OutOfReach(self.module.name(pointer.target).into());
                let contents = pointer.contents(start as u64, target as u64).ok_or_else(too_far)?;
                write(offset(symbol) + pointer.offset as usize, &contents);
            }
        }
        Ok(())
    }

    fn fill_tables(&self, image: &mut [u8], functions: &[(Symbol, Code)], frames: &Frames) {
        let layout = self.layout;
        let cell = |symbol| self.stub(Reference::Symbol(symbol)) + STUB_SIZE;
        let mut write = |start: usize, bytes: &[u8], pointers: &mut dyn Iterator<Item = (usize, usize)>| {
            image[start..][..bytes.len()].copy_from_slice(bytes);
            for (offset, target) in pointers {
                image[start + offset..][..4]
                    .copy_from_slice(&(target.wrapping_sub(start + offset) as u32).to_le_bytes());
            }
        };
        let place = |target| match target {
            FrameTarget::Code(function) => layout.offset(functions[function].0).expect("each function has a place"),
            FrameTarget::Lsda(function) => layout.lsdas[function],
            FrameTarget::Personality(personality) => cell(personality),
        };
        write(layout.frames, frames.bytes(), &mut frames.pointers.iter().map(|&(at, target)| (at, place(target))));
        for ((_, code), &start) in functions.iter().zip(&layout.lsdas) {
            if let Some((bytes, types)) = code.catches.as_ref().map(|catches| catches.bytes()) {
                write(start, &bytes, &mut types.into_iter().map(|(at, ty)| (at, cell(ty))));
            }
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

    fn destination(&self, relocation: &Relocation) -> usize {
        if let Reference::Symbol(symbol) = relocation.reference
            && !is_imported(self.module, self.bindings, relocation)
        {
            return self.layout.offset(symbol).expect("what code refers to is compiled");
        }
        let stub = self.stub(relocation.reference);
        if relocation.kind == RelocationKind::Got { stub + STUB_SIZE } else { stub }
    }

    /// A definition comes before a binding, and that before a built-in routine. A weak name that has none is null.
    fn address(&self, reference: Reference) -> Result<usize, JitError> {
        let (name, is_weak) = match reference {
            Reference::Symbol(symbol) if is_own(self.module, self.bindings, symbol) => {
                let offset = self.layout.offset(symbol).expect("what code refers to is compiled");
                return Ok(self.base.wrapping_add(offset));
            }
            Reference::Symbol(symbol) => (self.module.name(symbol), self.module.item(symbol).linkage == Linkage::Weak),
            Reference::Routine(name) => (name, false),
        };
        match self.bindings.get(name).copied().or_else(|| runtime::routine(name)) {
            Some(address) => Ok(address),
            None if name == MODULE_HANDLE => Ok(self.base + self.layout.frames),
            None if is_weak => Ok(0),
            None => Err(JitError::Unbound(name.into())),
        }
    }
}
