//! Lays a module out in one private mapping, fills and links it, and only then makes its code executable.
//!
//! ```text
//! | functions, imports (executable) | constants (read-only) | variables (writable) |
//! ```

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use memmap2::MmapOptions;
use rustc_hash::FxBuildHasher;

use super::{Bindings, Export, Jit, JitError, runtime};
use crate::ir::{Item, Linkage, Module, Symbol};
use crate::x86::{Code, Reference, Relocation, RelocationKind, Section};

const PAGE: usize = 4096;
/// An import is this stub, `jmp [rip + 2]` and `ud2`, then a cell that holds the address.
const STUB: [u8; 8] = [0xff, 0x25, 2, 0, 0, 0, 0x0f, 0x0b];
const IMPORT_SIZE: usize = 16;

pub(super) fn link(module: &Module, functions: &[(Symbol, Code)], bindings: &Bindings) -> Result<Jit, JitError> {
    let needs_loader = |item: &Item| Section::for_item(item).is_some_and(|section| section.is_run_by_loader());
    if let Some((name, _)) = module.items.iter().find(|(_, item)| item.section.is_some() && needs_loader(item)) {
        return Err(JitError::NeedsLoader(name.clone()));
    }
    let layout = Layout::new(module, functions, bindings);
    let size = layout.end.max(1) + layout.alignment - PAGE;
    let mut memory = MmapOptions::new().len(size).map_anon().map_err(JitError::Memory)?;
    let start = memory.as_ptr().align_offset(layout.alignment);
    let image = &mut memory[start..];
    Linker { module, bindings, layout: &layout, base: image.as_ptr().expose_provenance() }.fill(image, functions)?;
    runtime::protect(&raw const image[..layout.constants], true).map_err(JitError::Memory)?;
    runtime::protect(&raw const image[layout.constants..layout.variables], false).map_err(JitError::Memory)?;

    let mut exports = IndexMap::default();
    for ((name, _), place) in module.items.iter().zip(&layout.places) {
        if let Some(place) = place {
            let signature = module.signature(name).cloned();
            exports.insert(name.clone(), Export { offset: start + place.start, size: place.len(), signature });
        }
    }
    Ok(Jit { memory: memory.into(), exports })
}

/// Where everything lies, as offsets from the start of the image.
#[derive(Default)]
struct Layout {
    /// By symbol.
    places: Vec<Option<Range<usize>>>,
    imports: IndexSet<Reference, FxBuildHasher>,
    first_import: usize,
    constants: usize,
    variables: usize,
    end: usize,
    alignment: usize,
}

impl Layout {
    fn new(module: &Module, functions: &[(Symbol, Code)], bindings: &Bindings) -> Layout {
        let mut layout = Layout { places: vec![None; module.items.len()], ..Layout::default() };
        for (symbol, code) in functions {
            layout.places[symbol.0 as usize] = Some(layout.reserve(code.bytes.len(), 1 << code.align_log2));
            let imported = code.relocations.iter().filter(|relocation| is_imported(module, bindings, relocation));
            layout.imports.extend(imported.map(|relocation| relocation.reference));
        }
        layout.first_import = layout.reserve(layout.imports.len() * IMPORT_SIZE, IMPORT_SIZE).start;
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
        let start = self.reserve(0, PAGE).start;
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
    layout: &'a Layout,
    base: usize,
}

impl Linker<'_> {
    fn fill(&self, image: &mut [u8], functions: &[(Symbol, Code)]) -> Result<(), JitError> {
        let mut write = |at: usize, bytes: &[u8]| image[at..at + bytes.len()].copy_from_slice(bytes);
        let offset = |symbol| self.layout.offset(symbol).expect("each definition has a place");
        for (symbol, code) in functions {
            write(offset(*symbol), &code.bytes);
            for relocation in &code.relocations {
                let at = offset(*symbol) + relocation.offset as usize;
                let distance = self.destination(relocation) as i64 + relocation.addend - at as i64;
                write(at, &i32::try_from(distance).expect("an image is smaller than 2 GiB").to_le_bytes());
            }
        }
        for (index, &reference) in self.layout.imports.iter().enumerate() {
            let at = self.layout.first_import + index * IMPORT_SIZE;
            write(at, &STUB);
            write(at + STUB.len(), &self.address(reference)?.to_le_bytes());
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

    fn destination(&self, relocation: &Relocation) -> usize {
        if let Reference::Symbol(symbol) = relocation.reference
            && !is_imported(self.module, self.bindings, relocation)
        {
            return self.layout.offset(symbol).expect("what code refers to is compiled");
        }
        let index = self.layout.imports.get_index_of(&relocation.reference).expect("each import is listed");
        let stub = self.layout.first_import + index * IMPORT_SIZE;
        if relocation.kind == RelocationKind::Got { stub + STUB.len() } else { stub }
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
            None if is_weak => Ok(0),
            None => Err(JitError::Unbound(name.into())),
        }
    }
}
