//! The ELF section of each definition, for objects and assembly alike.

use rustc_hash::FxHashMap;

use crate::ir::{Item, Linkage, Module, Symbol};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Contents {
    Bytes,
    /// Zeros that take no room in the file.
    Zeros,
    Note,
    PreinitArray,
    InitArray,
    FiniArray,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Section<'m> {
    pub name: &'m str,
    pub contents: Contents,
    pub is_writable: bool,
    pub is_executable: bool,
    /// The linker must keep it though nothing refers to it.
    pub is_retained: bool,
}

/// The sections of a module by name, each with the rights that any of its members needs.
pub(crate) struct Sections<'m> {
    module: &'m Module,
    by_name: FxHashMap<&'m str, Section<'m>>,
}

impl<'m> Sections<'m> {
    pub fn new(module: &'m Module) -> Sections<'m> {
        let mut by_name: FxHashMap<&str, Section<'_>> = FxHashMap::default();
        for own in module.items.values().filter_map(Section::for_item) {
            let shared = by_name.entry(own.name).or_insert(own);
            shared.is_writable |= own.is_writable;
            shared.is_executable |= own.is_executable;
            shared.is_retained |= own.is_retained;
            if shared.contents != own.contents {
                shared.contents = Contents::Bytes;
            }
        }
        Sections { module, by_name }
    }

    /// There is none for what the object leaves to the linker, or to another object.
    pub fn of(&self, symbol: Symbol) -> Option<Section<'m>> {
        Section::for_item(self.module.item(symbol)).map(|own| self.by_name[own.name])
    }
}

impl Section<'_> {
    pub const EXCEPTION_TABLES: Section<'static> = Section {
        name: ".gcc_except_table",
        contents: Contents::Bytes,
        is_writable: false,
        is_executable: false,
        is_retained: false,
    };
    /// For the addresses of personalities and of types of exceptions.
    pub const CELLS: Section<'static> =
        Section { name: ".data.rel.ro", is_writable: true, ..Section::EXCEPTION_TABLES };

    /// The section that an item would have by itself.
    pub fn for_item(item: &Item) -> Option<Section<'_>> {
        let is_left_out = matches!(item.linkage, Linkage::Common | Linkage::AvailableExternally);
        if is_left_out || !item.is_defined() || item.aliasee.is_some() {
            return None;
        }
        let data = item.data();
        let usual = match data {
            None => ".text",
            Some(data) if data.constant && data.pointers.iter().all(|it| it.is_relative) => ".rodata",
            Some(data) if data.constant => ".data.rel.ro",
            Some(data) if data.is_zero() => ".bss",
            Some(_) => ".data",
        };
        let name = item.section.as_deref().unwrap_or(usual);
        let is_under =
            |family: &str| name.strip_prefix(family).is_some_and(|rest| matches!(rest.get(..1), None | Some(".")));
        let contents = match data {
            Some(data) if is_under(".bss") && data.is_zero() => Contents::Zeros,
            _ if is_under(".note") => Contents::Note,
            _ if is_under(".preinit_array") => Contents::PreinitArray,
            _ if is_under(".init_array") => Contents::InitArray,
            _ if is_under(".fini_array") => Contents::FiniArray,
            _ => Contents::Bytes,
        };
        Some(Section {
            name,
            contents,
            is_writable: !matches!(usual, ".text" | ".rodata") || is_under(".data") || is_under(".bss"),
            is_executable: data.is_none() || is_under(".text"),
            is_retained: item.is_used && item.section.is_some(),
        })
    }

    /// The place among others of its kind that its name asks for. Lower ones are constructed first, and destroyed last.
    pub fn priority(&self) -> u32 {
        self.name.rsplit('.').next().and_then(|number| number.parse().ok()).unwrap_or(u32::MAX)
    }

    /// Whether the C library runs what is in it, as a program starts or ends.
    pub fn is_run_by_loader(&self) -> bool {
        matches!(self.contents, Contents::PreinitArray | Contents::InitArray | Contents::FiniArray)
            || matches!(self.name.split('.').nth(1), Some("ctors" | "dtors" | "init" | "fini"))
    }
}
