//! The unwind tables of a loaded module, each LSDA included, in the form of its system.

use crate::codegen::Code;
use crate::ir::Symbol;
use crate::object::{Format, FrameTarget, Frames, seh};
use crate::processor::Os;

/// A `RUNTIME_FUNCTION` has a start, an end, and the place of the `UNWIND_INFO`.
const WINDOWS_ENTRY_BYTES: usize = 12;
/// In an entry of `.eh_frame`, a length and the way to the common entry come before the address of the code.
const CODE_FIELD: usize = 8;

#[derive(Clone, Copy)]
pub(super) enum Target {
    /// So many bytes into a function.
    Code(Symbol, usize),
    /// So many bytes into the tables.
    Tables(usize),
    /// Code that jumps to a function.
    Stub(Symbol),
    /// It holds a symbol's address.
    Cell(Symbol),
}

/// Four bytes that await the distance to a target: from themselves, or else from the start of the image.
pub(super) struct Field {
    pub offset: usize,
    pub target: Target,
    pub is_relative: bool,
}

#[derive(Default)]
pub(super) struct Tables {
    pub bytes: Vec<u8>,
    pub fields: Vec<Field>,
    /// The offset of each function's entry.
    entries: Vec<usize>,
}

/// The addresses that an unwinder is given.
pub(super) struct Registry {
    #[cfg_attr(not(windows), expect(dead_code, reason = "only Windows counts from it"))]
    pub image: usize,
    pub start: usize,
    pub entries: Vec<usize>,
}

impl Tables {
    /// The functions lie in this order.
    pub fn new(functions: &[(Symbol, Code)], format: &Format) -> Tables {
        if Os::HOST == Os::Windows { Tables::for_windows(functions) } else { Tables::eh_frame(functions, format) }
    }

    pub fn registry(&self, image: usize, start: usize) -> Registry {
        Registry { image, start, entries: self.entries.iter().map(|offset| start + offset).collect() }
    }

    fn eh_frame(functions: &[(Symbol, Code)], format: &Format) -> Tables {
        let frames = Frames::new(functions.iter().map(|function| &function.1).enumerate(), format);
        // An entry of no length ends it.
        let mut tables = Tables { bytes: [frames.bytes(), &[0; 4]].concat(), ..Tables::default() };
        for (offset, target) in frames.pointers {
            let target = match target {
                FrameTarget::Code(function) => {
                    tables.entries.push(offset - CODE_FIELD);
                    Target::Code(functions[function].0, 0)
                }
                FrameTarget::Lsda(function) => Target::Tables(tables.add_lsda(&functions[function].1)),
                FrameTarget::Personality(personality) => Target::Cell(personality),
            };
            tables.fields.push(Field { offset, target, is_relative: true });
        }
        tables
    }

    fn for_windows(functions: &[(Symbol, Code)]) -> Tables {
        let mut tables = Tables { bytes: vec![0; (WINDOWS_ENTRY_BYTES * functions.len()).max(4)], ..Tables::default() };
        let from_image = |offset, target| Field { offset, target, is_relative: false };
        for (&(symbol, ref code), entry) in functions.iter().zip((0..).step_by(WINDOWS_ENTRY_BYTES)) {
            let info = tables.append(&seh::unwind_info(code));
            if let Some(catches) = &code.catches {
                let handler = tables.append(&[0; 4]);
                tables.fields.push(from_image(handler, Target::Stub(catches.personality)));
                tables.add_lsda(code);
            }
            tables.entries.push(entry);
            tables.fields.push(from_image(entry, Target::Code(symbol, 0)));
            tables.fields.push(from_image(entry + 4, Target::Code(symbol, code.text_len)));
            tables.fields.push(from_image(entry + 8, Target::Tables(info)));
        }
        tables
    }

    fn add_lsda(&mut self, code: &Code) -> usize {
        let (bytes, types) = code.catches.as_ref().expect("it has an LSDA").bytes();
        let start = self.append(&bytes);
        for (offset, ty) in types {
            self.fields.push(Field { offset: start + offset, target: Target::Cell(ty), is_relative: true });
        }
        start
    }

    fn append(&mut self, bytes: &[u8]) -> usize {
        let start = self.bytes.len().next_multiple_of(4);
        self.bytes.resize(start, 0);
        self.bytes.extend(bytes);
        start
    }
}
