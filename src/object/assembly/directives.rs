//! The directives that differ from system to system: for sections, and for who sees a symbol.

use super::Printer;
use crate::ir::{Data, Linkage, Symbol, Visibility};
use crate::object::{Contents, Section, export_directive, linker_name};
use crate::processor::Os;

impl Printer<'_> {
    /// The directive that switches to a section.
    pub(super) fn switch_to(&self, section: &Section<'_>) -> String {
        match self.os {
            Os::Linux => elf_section(section),
            Os::Windows => coff_section(section),
            Os::MacOs => macho_section(section),
        }
    }

    /// Says who may see a definition.
    pub(super) fn link(&mut self, symbol: Symbol) {
        let item = self.module.item(symbol);
        let linkage: &[&str] = match (item.linkage, self.os) {
            (Linkage::Global, _) => &[".globl @"],
            (Linkage::Weak, Os::Windows) if item.is_comdat() => &[".linkonce discard", ".globl @"],
            (Linkage::Weak, Os::MacOs) => &[".globl @", ".weak_definition @"],
            (Linkage::Weak, _) => &[".weak @"],
            _ => &[],
        };
        let visibility = match (item.visibility, self.os) {
            (Visibility::Hidden, Os::Linux) => Some(".hidden @"),
            (Visibility::Protected, Os::Linux) => Some(".protected @"),
            (Visibility::Hidden, Os::MacOs) if item.linkage != Linkage::Local => Some(".private_extern @"),
            _ => None,
        };
        for template in linkage.iter().copied().chain(visibility) {
            self.about(symbol, template);
        }
    }

    pub(super) fn may_be_missing(&mut self, symbol: Symbol) {
        self.about(symbol, if self.os == Os::MacOs { ".weak_reference @" } else { ".weak @" });
    }

    /// Only ELF records the type and the size of a symbol.
    pub(super) fn describe(&mut self, symbol: Symbol, template: &str) {
        if self.os == Os::Linux {
            self.about(symbol, template);
        }
    }

    pub(super) fn common(&mut self, symbol: Symbol, data: &Data) {
        let alignment = if self.os == Os::Linux { 1 << data.align_log2 } else { u64::from(data.align_log2) };
        self.link(symbol);
        self.about(symbol, &format!(".comm @, {}, {alignment}", data.size));
    }

    pub(super) fn exports(&mut self) {
        for (name, item) in &self.module.items {
            if item.visibility == Visibility::Exported && item.is_defined() {
                let directive = export_directive(&linker_name(name, self.os), item);
                self.line(format_args!("\t.section .drectve,\"yn\"\n\t.ascii {}", quoted(&directive)));
            }
        }
    }
}

fn elf_section(section: &Section<'_>) -> String {
    let rights = [(section.is_writable, 'w'), (section.is_executable, 'x'), (section.is_retained, 'R')];
    let rights: String = rights.iter().filter(|(is_set, _)| *is_set).map(|&(_, letter)| letter).collect();
    let kind = match section.contents {
        Contents::Bytes => "progbits",
        Contents::Zeros => "nobits",
        Contents::Note => "note",
        Contents::PreinitArray => "preinit_array",
        Contents::InitArray => "init_array",
        Contents::FiniArray => "fini_array",
    };
    match (&*section.name, &*rights) {
        (".text", "x") | (".data" | ".bss", "w") => section.name.to_string(),
        (".rodata", "") => ".section .rodata".into(),
        (name, _) => format!(".section {},\"a{rights}\",@{kind}", quoted(name)),
    }
}

fn coff_section(section: &Section<'_>) -> String {
    let rights = match section.contents {
        Contents::Zeros => "bw",
        _ if section.is_executable => "xr",
        _ if section.is_writable => "dw",
        _ => "dr",
    };
    format!(".section {},\"{rights}\"", quoted(&section.name))
}

fn macho_section(section: &Section<'_>) -> String {
    let kind = match section.contents {
        Contents::Zeros => "zerofill",
        Contents::InitArray => "mod_init_funcs",
        Contents::FiniArray => "mod_term_funcs",
        _ => "regular",
    };
    let attributes = match (section.is_executable, section.is_retained) {
        (false, false) => "",
        (false, true) => ",no_dead_strip",
        (true, false) => ",pure_instructions",
        (true, true) => ",pure_instructions+no_dead_strip",
    };
    format!(".section {},{kind}{attributes}", section.name)
}

/// A string for the assembler, which reads octal escapes.
fn quoted(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b' '..=b'~' if byte != b'"' && byte != b'\\' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.bytes().map(escape).collect::<String>())
}
