//! Tells GDB about loaded code, through its JIT interface: a list of object files in memory, and a function that it stops in.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use gimli::write::{
    Address, AttributeValue, DebugFrame, DwarfUnit, EndianVec, FrameTable, LineProgram, LineString, Sections,
};
use gimli::{Encoding, LineEncoding, LittleEndian};
use object::write::{Object, Symbol, SymbolSection};
use object::{BinaryFormat, Endianness, SectionFlags, SectionKind, SymbolFlags, SymbolKind, SymbolScope, elf};

use crate::jit::Loaded;
use crate::object::{Format, common_entry, frame_entry};

const REGISTER: u32 = 1;
const UNREGISTER: u32 = 2;

#[repr(C)]
struct Entry {
    next: *mut Entry,
    previous: *mut Entry,
    object: *const u8,
    size: u64,
}

#[repr(C)]
struct Descriptor {
    version: u32,
    action: u32,
    relevant: *mut Entry,
    first: *mut Entry,
}

// GDB looks for these names. They are weak, since a process has one list, which another JIT in it may define.
std::arch::global_asm!(
    ".pushsection .text.__jit_debug_register_code, \"ax\", @progbits",
    ".p2align 2",
    ".weak __jit_debug_register_code",
    ".type __jit_debug_register_code, @function",
    "__jit_debug_register_code: ret",
    ".size __jit_debug_register_code, . - __jit_debug_register_code",
    ".popsection",
    ".pushsection .data.__jit_debug_descriptor, \"aw\", @progbits",
    ".p2align 3",
    ".weak __jit_debug_descriptor",
    ".type __jit_debug_descriptor, @object",
    "__jit_debug_descriptor: .quad 1, 0, 0",
    ".size __jit_debug_descriptor, 24",
    ".popsection",
);

// SAFETY: these are the types that GDB's manual gives, and that the definitions above have.
unsafe extern "C" {
    static mut __jit_debug_descriptor: Descriptor;
    safe fn __jit_debug_register_code();
}

static LIST: Mutex<()> = Mutex::new(());

/// An object file that is on GDB's list until this is dropped.
pub(super) struct Registration {
    /// The address of its [`Entry`].
    entry: usize,
    _object: Vec<u8>,
}

impl Registration {
    pub fn new(functions: &[Loaded<'_>], format: &Format) -> Registration {
        let object = symbol_file(functions, format);
        let descriptor = &raw mut __jit_debug_descriptor;
        let _lock = LIST.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: the lock gives this thread the list, and each entry on it is alive.
        unsafe {
            let next = (*descriptor).first;
            let entry =
                Entry { next, previous: std::ptr::null_mut(), object: object.as_ptr(), size: object.len() as u64 };
            let entry = Box::into_raw(Box::new(entry));
            if !next.is_null() {
                (*next).previous = entry;
            }
            *descriptor = Descriptor { action: REGISTER, relevant: entry, first: entry, ..*descriptor };
            __jit_debug_register_code();
            Registration { entry: entry.expose_provenance(), _object: object }
        }
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        let entry = std::ptr::with_exposed_provenance_mut::<Entry>(self.entry);
        let descriptor = &raw mut __jit_debug_descriptor;
        let _lock = LIST.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: the lock gives this thread the list. The entry came from a box, and is freed once it is off the list.
        unsafe {
            let Entry { next, previous, .. } = *entry;
            *(if previous.is_null() { &raw mut (*descriptor).first } else { &raw mut (*previous).next }) = next;
            if !next.is_null() {
                (*next).previous = previous;
            }
            *descriptor = Descriptor { action: UNREGISTER, relevant: entry, ..*descriptor };
            __jit_debug_register_code();
            drop(Box::from_raw(entry));
        }
    }
}

/// An ELF object with the names, the frames and the lines of some functions, at their addresses. It holds no code.
fn symbol_file(functions: &[Loaded<'_>], format: &Format) -> Vec<u8> {
    const FITS: &str = "what was loaded can be described";
    let text = span(functions);
    let mut object = Object::new(BinaryFormat::Elf, format.architecture, Endianness::Little);
    let section = object.add_section(Vec::new(), b".text".into(), SectionKind::UninitializedData);
    object.section_mut(section).flags = SectionFlags::Elf { sh_flags: (elf::SHF_ALLOC | elf::SHF_EXECINSTR).into() };
    object.append_section_bss(section, text.end - text.start, 1);
    let mut frames = FrameTable::default();
    let common = frames.add_cie(common_entry(format));
    for function in functions {
        frames.add_fde(common, frame_entry(function.code, Address::Constant(function.address)));
        object.add_symbol(Symbol {
            name: function.name.into(),
            value: function.address - text.start,
            size: function.code.text_len as u64,
            kind: SymbolKind::Text,
            scope: SymbolScope::Dynamic,
            weak: false,
            section: SymbolSection::Section(section),
            flags: SymbolFlags::None,
        });
    }

    let mut sections = Sections::new(EndianVec::new(LittleEndian));
    sections.debug_frame = DebugFrame(EndianVec::new(LittleEndian));
    frames.write_debug_frame(&mut sections.debug_frame).expect(FITS);
    for mut unit in functions.iter().filter_map(lines_of) {
        unit.write(&mut sections).expect(FITS);
    }
    let added = sections.for_each(|id, contents| {
        if !contents.slice().is_empty() {
            let section = object.add_section(Vec::new(), id.name().into(), SectionKind::Debug);
            object.set_section_data(section, contents.slice().to_vec(), 1);
        }
        Ok::<(), ()>(())
    });
    added.expect(FITS);
    let mut bytes = object.write().expect(FITS);
    place_first_section(&mut bytes, text.start);
    bytes
}

fn span(functions: &[Loaded<'_>]) -> Range<u64> {
    let start = functions.iter().map(|function| function.address).min().unwrap_or(0);
    start..functions.iter().map(|function| function.address + function.code.text_len as u64).fold(start, u64::max)
}

/// The writer gives no section an address, so this one is set in its header.
fn place_first_section(object: &mut [u8], address: u64) {
    type Header = elf::SectionHeader64<object::LittleEndian>;
    let (file, _) = object::from_bytes::<elf::FileHeader64<object::LittleEndian>>(object).expect("it has a header");
    let first = file.e_shoff.get(object::LittleEndian) as usize + size_of::<Header>();
    object[first + std::mem::offset_of!(Header, sh_addr)..][..8].copy_from_slice(&address.to_le_bytes());
}

/// A compilation unit for one function, if it has source lines.
fn lines_of(function: &Loaded<'_>) -> Option<DwarfUnit> {
    let path = function.code.source_file.as_deref()?;
    let size = function.code.text_len as u64;
    let encoding = Encoding { format: gimli::Format::Dwarf32, version: 4, address_size: 8 };
    let text = |text: &str| LineString::String(text.into());
    let mut lines = LineProgram::new(encoding, LineEncoding::default(), text("."), None, text(path), None);
    let file = lines.add_file(text(path), lines.default_directory(), None);
    lines.begin_sequence(Some(Address::Constant(function.address)));
    for &(offset, line) in &function.code.lines {
        let row = lines.row();
        row.address_offset = offset.into();
        row.file = file;
        row.line = line.into();
        lines.generate_row();
    }
    lines.end_sequence(size);

    let mut dwarf = DwarfUnit::new(encoding);
    dwarf.unit.line_program = lines;
    let root = dwarf.unit.root();
    let subprogram = dwarf.unit.add(root, gimli::DW_TAG_subprogram);
    for (entry, name) in [(root, path), (subprogram, function.name)] {
        let entry = dwarf.unit.get_mut(entry);
        entry.set(gimli::DW_AT_name, AttributeValue::String(name.into()));
        entry.set(gimli::DW_AT_low_pc, AttributeValue::Address(Address::Constant(function.address)));
        entry.set(gimli::DW_AT_high_pc, AttributeValue::Udata(size));
    }
    Some(dwarf)
}
