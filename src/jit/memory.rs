//! The memory of a loaded module, as far as every system has it alike.

use memmap2::{MmapMut, MmapOptions};

use super::{JitError, host};

/// The sizes of a module's parts. The first two are whole pages.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// With the imports and the unwind tables.
    pub code: usize,
    pub constants: usize,
    pub variables: usize,
    /// At least a page.
    pub alignment: usize,
}

/// Zeros that are to be filled for running at an address.
pub(super) struct Part<'a> {
    pub address: usize,
    pub bytes: &'a mut [u8],
}

/// Fills the code with the constants after it, and the variables.
pub(super) type Fill<'a> = &'a mut dyn FnMut([Part<'_>; 2]) -> Result<(), JitError>;

impl<'a> Part<'a> {
    pub fn in_place(bytes: &'a mut [u8]) -> Part<'a> {
        Part { address: bytes.as_ptr().expose_provenance(), bytes }
    }
}

/// Writable zeros, and the offset in them at which `size` aligned bytes start.
pub(super) fn map(size: usize, alignment: usize) -> Result<(MmapMut, usize), JitError> {
    let size = size.max(1) + alignment - host::page_size();
    let mapping = MmapOptions::new().len(size).map_anon().map_err(JitError::Memory)?;
    let start = mapping.as_ptr().align_offset(alignment);
    Ok((mapping, start))
}

/// All of a module in one mapping.
#[cfg(not(target_os = "macos"))]
pub(super) struct Mapping {
    _pages: memmap2::MmapRaw,
}

#[cfg(not(target_os = "macos"))]
impl Mapping {
    /// Fills it, and then makes its code executable and its constants read-only.
    pub fn new(shape: Shape, fill: Fill<'_>) -> Result<Mapping, JitError> {
        let sealed_size = (shape.code + shape.constants).next_multiple_of(shape.alignment);
        let (mut mapping, start) = map(sealed_size + shape.variables, shape.alignment)?;
        let (sealed, variables) = mapping[start..].split_at_mut(sealed_size);
        fill([Part::in_place(sealed), Part::in_place(variables)])?;
        let (code, constants) = sealed.split_at(shape.code);
        for (pages, is_code) in [(code, true), (constants, false)] {
            if !pages.is_empty() {
                host::protect(pages, is_code).map_err(JitError::Memory)?;
            }
        }
        Ok(Mapping { _pages: mapping.into() })
    }
}
