//! The section of each definition, for objects and assembly alike. It goes by ELF's name until a system is known.

use std::borrow::Cow;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::linker_name;
use crate::codegen::Error;
use crate::ir::{Data, Item, Linkage, Module, Symbol};
use crate::processor::Os;

const USUAL_PRIORITY: u32 = u32::MAX;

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

#[derive(Clone, Debug)]
pub(crate) struct Section<'m> {
    pub name: Cow<'m, str>,
    pub contents: Contents,
    pub is_writable: bool,
    pub is_executable: bool,
    /// The linker must keep it though nothing refers to it.
    pub is_retained: bool,
    /// It holds one definition, of which a linker for Windows keeps any one copy.
    pub is_comdat: bool,
}

/// The sections of a module by name, each with the rights that any of its members needs.
pub(crate) struct Sections<'m> {
    module: &'m Module,
    os: Os,
    by_name: IndexMap<Cow<'m, str>, Section<'m>, FxBuildHasher>,
    /// Positions in that.
    by_symbol: Vec<Option<usize>>,
}

impl<'m> Sections<'m> {
    pub fn new(module: &'m Module, os: Os) -> Result<Sections<'m>, Error> {
        let mut sections = Sections { module, os, by_name: IndexMap::default(), by_symbol: Vec::new() };
        for (name, item) in &module.items {
            let own = Section::for_item(item).map(|own| match os {
                Os::Linux => Ok(own),
                Os::Windows => own.for_windows(name, item),
                Os::MacOs => own.for_macos(name),
            });
            let position = own.transpose()?.map(|own| sections.add(own));
            sections.by_symbol.push(position);
        }
        Ok(sections)
    }

    fn add(&mut self, own: Section<'m>) -> usize {
        let entry = self.by_name.entry(own.name.clone());
        let position = entry.index();
        let shared = entry.or_insert_with(|| own.clone());
        shared.is_writable |= own.is_writable;
        shared.is_executable |= own.is_executable;
        shared.is_retained |= own.is_retained;
        if shared.contents != own.contents {
            shared.contents = Contents::Bytes;
        }
        position
    }

    /// There is none for what the object leaves to the linker, or to another object.
    pub fn of(&self, symbol: Symbol) -> Option<&Section<'m>> {
        self.by_symbol[symbol.0 as usize].map(|position| &self.by_name[position])
    }

    /// Mach-O has one section for all constructors, in which only their order tells their priority.
    pub fn data_in_order(&self) -> Vec<(Symbol, &'m Data, &'m [u8])> {
        let mut data = Vec::from_iter(self.module.data());
        if self.os == Os::MacOs {
            let section = |symbol| Section::for_item(self.module.item(symbol)).filter(Section::is_run_by_loader);
            data.sort_by_key(|&(symbol, ..)| section(symbol).map_or(USUAL_PRIORITY, |it| it.priority()));
        }
        data
    }
}

impl<'m> Section<'m> {
    pub fn read_only(name: &'m str) -> Section<'m> {
        Section {
            name: name.into(),
            contents: Contents::Bytes,
            is_writable: false,
            is_executable: false,
            is_retained: false,
            is_comdat: false,
        }
    }

    /// Windows keeps them with the unwind tables.
    pub fn exception_tables(os: Os) -> Section<'m> {
        Section::read_only(if os == Os::MacOs { "__TEXT,__gcc_except_tab" } else { ".gcc_except_table" })
    }

    /// For addresses that code or tables load. On macOS the linker makes such cells.
    pub fn cells(os: Os) -> Section<'m> {
        if os == Os::Windows {
            return Section::read_only(".rdata");
        }
        Section { is_writable: true, ..Section::read_only(".data.rel.ro") }
    }

    fn for_windows(mut self, name: &str, item: &Item) -> Result<Section<'m>, Error> {
        let renamed: Cow<'m, str> = match (self.contents, &*self.name) {
            (Contents::PreinitArray | Contents::FiniArray, _) => return Err(self.refusal(name, Os::Windows)),
            // The linker sorts by what follows the dollar sign.
            (Contents::InitArray, own) if own.starts_with(".CRT$") => self.name.clone(),
            (Contents::InitArray, _) if self.priority() == USUAL_PRIORITY => ".CRT$XCU".into(),
            (Contents::InitArray, _) => format!(".CRT$XCT{:05}", self.priority()).into(),
            (_, ".rodata" | ".data.rel.ro") => ".rdata".into(),
            _ => self.name.clone(),
        };
        self.is_writable &= renamed != ".rdata" && self.contents != Contents::InitArray;
        self.is_comdat = item.is_comdat();
        self.name =
            if self.is_comdat { format!("{renamed}${}", linker_name(name, Os::Windows)).into() } else { renamed };
        Ok(self)
    }

    /// A name has a segment and a section. Any type and attributes after those follow from the contents.
    fn for_macos(self, name: &str) -> Result<Section<'m>, Error> {
        let renamed: Cow<'m, str> = match (self.contents, &*self.name) {
            (Contents::InitArray, _) => "__DATA,__mod_init_func".into(),
            (Contents::FiniArray, _) => "__DATA,__mod_term_func".into(),
            (_, ".text") => "__TEXT,__text".into(),
            (_, ".rodata") => "__TEXT,__const".into(),
            (_, ".data.rel.ro") => "__DATA,__const".into(),
            (_, ".data") => "__DATA,__data".into(),
            (_, ".bss") => "__DATA,__bss".into(),
            (_, own) => match Vec::from_iter(own.split(',').map(str::trim))[..] {
                [segment, section, ..] if is_macho_name(segment) && is_macho_name(section) => {
                    format!("{segment},{section}").into()
                }
                _ => return Err(self.refusal(name, Os::MacOs)),
            },
        };
        Ok(Section { name: renamed, ..self })
    }

    fn refusal(&self, name: &str, os: Os) -> Error {
        Error::Unsupported(format!("the section {:?} of @{name} in a file for {os}", self.name))
    }

    /// The section that an item would have by itself.
    pub fn for_item(item: &'m Item) -> Option<Section<'m>> {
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
            _ if is_under(".init_array") || name.starts_with(".CRT$XC") => Contents::InitArray,
            _ if name.contains("__mod_init_func") => Contents::InitArray,
            _ if is_under(".fini_array") || name.contains("__mod_term_func") => Contents::FiniArray,
            _ => Contents::Bytes,
        };
        Some(Section {
            name: name.into(),
            contents,
            is_writable: !matches!(usual, ".text" | ".rodata") || is_under(".data") || is_under(".bss"),
            is_executable: data.is_none() || is_under(".text"),
            is_retained: item.is_used && item.section.is_some(),
            is_comdat: false,
        })
    }

    /// The place among others of its kind that its name asks for. Lower ones are constructed first, and destroyed last.
    pub fn priority(&self) -> u32 {
        self.name.rsplit('.').next().and_then(|number| number.parse().ok()).unwrap_or(USUAL_PRIORITY)
    }

    /// Whether the C library runs what is in it, as a program starts or ends.
    pub fn is_run_by_loader(&self) -> bool {
        matches!(self.contents, Contents::PreinitArray | Contents::InitArray | Contents::FiniArray)
            || matches!(self.name.split('.').nth(1), Some("ctors" | "dtors" | "init" | "fini"))
    }
}

fn is_macho_name(name: &str) -> bool {
    (1..=16).contains(&name.len()) && name.bytes().all(|it| it.is_ascii_alphanumeric() || b"_.$".contains(&it))
}
