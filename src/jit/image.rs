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
use crate::ir::{Module, Symbol};
use crate::x86::{CODE_ALIGNMENT, Code, Reference, Relocation, RelocationKind};

const PAGE: usize = 4096;
/// An import is this stub, `jmp [rip + 2]` and `ud2`, then a cell that holds the address.
const STUB: [u8; 8] = [0xff, 0x25, 2, 0, 0, 0, 0x0f, 0x0b];
const IMPORT_SIZE: usize = 16;

pub(super) fn link(module: &Module, functions: &[(Symbol, Code)], bindings: &Bindings) -> Result<Jit, JitError> {
    let layout = Layout::new(module, functions);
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
    fn new(module: &Module, functions: &[(Symbol, Code)]) -> Layout {
        let mut layout = Layout { places: vec![None; module.items.len()], ..Layout::default() };
        for (symbol, code) in functions {
            layout.places[symbol.0 as usize] = Some(layout.reserve(code.bytes.len(), CODE_ALIGNMENT));
            let imported = code.relocations.iter().filter(|relocation| is_imported(module, relocation));
            layout.imports.extend(imported.map(|relocation| relocation.reference));
        }
        layout.first_import = layout.reserve(layout.imports.len() * IMPORT_SIZE, IMPORT_SIZE).start;
        layout.constants = layout.place_data(module, true);
        layout.variables = layout.place_data(module, false);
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
        (self.end, self.alignment) = (start + size, self.alignment.max(alignment));
        start..self.end
    }

    fn offset(&self, symbol: Symbol) -> Option<usize> {
        self.places[symbol.0 as usize].as_ref().map(|place| place.start)
    }
}

fn is_imported(module: &Module, relocation: &Relocation) -> bool {
    let is_defined = matches!(relocation.reference, Reference::Symbol(symbol) if module.item(symbol).is_defined());
    relocation.kind == RelocationKind::Got || !is_defined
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
            for &(at, target, addend) in &data.pointers {
                let pointer = self.address(Reference::Symbol(target))?.wrapping_add_signed(addend as isize);
                write(offset(symbol) + at as usize, &pointer.to_le_bytes());
            }
        }
        Ok(())
    }

    fn destination(&self, relocation: &Relocation) -> usize {
        if let (Reference::Symbol(symbol), false) = (relocation.reference, is_imported(self.module, relocation)) {
            return self.layout.offset(symbol).expect("what code refers to is compiled");
        }
        let index = self.layout.imports.get_index_of(&relocation.reference).expect("each import is listed");
        let stub = self.layout.first_import + index * IMPORT_SIZE;
        if relocation.kind == RelocationKind::Got { stub + STUB.len() } else { stub }
    }

    /// A definition comes before a binding, and that before a built-in routine.
    fn address(&self, reference: Reference) -> Result<usize, JitError> {
        let (name, offset) = match reference {
            Reference::Symbol(symbol) => (self.module.name(symbol), self.layout.offset(symbol)),
            Reference::Routine(name) => (name, None),
        };
        let outside = || self.bindings.get(name).copied().or_else(|| runtime::routine(name));
        offset.map(|offset| self.base + offset).or_else(outside).ok_or_else(|| JitError::Unbound(name.into()))
    }
}
