//! A module as text for the GNU assembler.
//!
//! The instructions are decoded from the bytes that would run, so the text cannot differ from them.

mod names;
mod unwind;

use std::collections::BTreeSet;
use std::fmt::Write;

use self::names::{Name, Names};
use super::sections::Sections;
use super::{Contents, Format, Section};
use crate::codegen::{CODE_ALIGNMENT, Code, Error};
use crate::ir::{Data, Linkage, Module, Symbol, Visibility};

/// How the assembler spells the code of one instruction set.
pub(crate) struct Syntax {
    /// The directive that the text starts with.
    pub preamble: &'static str,
    /// The directive after which any quoted name is a symbol, if that takes one. The preamble undoes it.
    pub quoting: Option<&'static str>,
    /// What an operand could take for a register or an operator, in any case, and with or without a number.
    pub reserved: &'static str,
    /// Whether a function's constants must stay right behind it.
    pub keeps_pool_near: bool,
    /// Prints the instructions of one function, given what each of its labels starts with.
    pub instructions: fn(&mut Printer<'_>, &Code, &str),
}

/// A whole module, given the code of the functions that it keeps.
pub(crate) fn write(module: &Module, functions: &[(Symbol, Code)], format: &Format) -> Result<String, Error> {
    let mut printer =
        Printer { module, format, names: Names::new(module, format.syntax.reserved)?, text: String::new() };
    printer.line(format_args!("\t{}", format.syntax.preamble));
    let sections = Sections::new(module);
    for (symbol, code) in functions {
        if let Some(section) = sections.of(*symbol) {
            printer.function(*symbol, section, code);
        }
    }
    for (symbol, data, bytes) in module.data() {
        match sections.of(symbol) {
            Some(section) => printer.data(symbol, section, data, bytes),
            None if module.item(symbol).linkage == Linkage::Common => printer.common(symbol, data),
            None => {}
        }
    }
    for (symbol, item) in module.symbols() {
        match item.aliasee {
            Some((target, offset)) => printer.alias(symbol, target, offset),
            None if !item.is_defined() && item.linkage == Linkage::Weak => printer.about(symbol, ".weak @"),
            None => {}
        }
    }
    printer.personality_cells(functions);
    printer.line(format_args!("\n\t.section .note.GNU-stack,\"\",@progbits"));
    Ok(printer.text)
}

/// The offsets that a function's tables refer to, and that so need labels.
pub(crate) fn listed_places(code: &Code) -> BTreeSet<u64> {
    let sites = code.catches.iter().flat_map(|catches| &catches.sites);
    let in_sites = sites.flat_map(|site| [site.code.start, site.code.end, site.pad]);
    in_sites.chain(code.jump_tables.iter().flat_map(|table| table.targets.iter().copied())).map(u64::from).collect()
}

/// The directive that switches to a section.
fn directive(section: Section<'_>) -> String {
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
    match (section.name, &*rights) {
        (".text", "x") | (".data" | ".bss", "w") => section.name.into(),
        (".rodata", "") => ".section .rodata".into(),
        (name, _) => format!(".section {},\"a{rights}\",@{kind}", quoted(name)),
    }
}

/// A string for the assembler, which reads octal escapes.
fn quoted(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b' '..=b'~' if byte != b'"' && byte != b'\\' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.bytes().map(escape).collect::<String>())
}

pub(crate) struct Printer<'a> {
    module: &'a Module,
    format: &'a Format,
    pub names: Names<'a>,
    text: String,
}

impl Printer<'_> {
    pub fn line(&mut self, line: std::fmt::Arguments<'_>) {
        writeln!(self.text, "{line}").expect("a string takes any text");
    }

    /// Prints a directive or a label with the symbol in place of each `@`.
    fn about(&mut self, symbol: Symbol, template: &str) {
        self.naming(&self.names.of(symbol), template);
    }

    fn naming(&mut self, name: &Name, template: &str) {
        let indent = if template.ends_with(':') { "" } else { "\t" };
        let line = template.replace('@', &name.text);
        if name.is_plain {
            self.line(format_args!("{indent}{line}"));
        } else {
            self.quoting(&format!("{indent}{line}"));
        }
    }

    /// Prints a line that may hold quoted names.
    pub fn quoting(&mut self, line: &str) {
        let Syntax { preamble, quoting, .. } = self.format.syntax;
        match quoting {
            Some(quoting) => self.line(format_args!("\t{quoting}\n{line}\n\t{preamble}")),
            None => self.line(format_args!("{line}")),
        }
    }

    fn begin(&mut self, symbol: Symbol, section: Section<'_>, kind: &str, align_log2: u8) {
        self.line(format_args!("\n\t{}\n\t.p2align {align_log2}", directive(section)));
        self.link(symbol);
        self.about(symbol, &format!(".type @, {kind}"));
        self.about(symbol, "@:");
    }

    /// Says who may see a definition.
    fn link(&mut self, symbol: Symbol) {
        let item = self.module.item(symbol);
        match item.linkage {
            Linkage::Global => self.about(symbol, ".globl @"),
            Linkage::Weak => self.about(symbol, ".weak @"),
            _ => {}
        }
        match item.visibility {
            Visibility::Default => {}
            Visibility::Hidden => self.about(symbol, ".hidden @"),
            Visibility::Protected => self.about(symbol, ".protected @"),
        }
    }

    fn common(&mut self, symbol: Symbol, data: &Data) {
        self.link(symbol);
        self.about(symbol, &format!(".comm @, {}, {}", data.size, 1_u64 << data.align_log2));
    }

    fn alias(&mut self, symbol: Symbol, target: Symbol, offset: i64) {
        self.link(symbol);
        let [name, target] = [symbol, target].map(|it| self.names.of(it).text);
        self.quoting(&format!("\t.set {name}, {target}{offset:+}"));
    }

    fn function(&mut self, symbol: Symbol, section: Section<'_>, code: &Code) {
        self.begin(symbol, section, "STT_FUNC", code.align_log2);
        let label = self.names.label_prefix(symbol);
        self.start_frame(code, &label);
        (self.format.syntax.instructions)(self, code, &label);
        self.line(format_args!("\t.cfi_endproc"));
        self.about(symbol, ".size @, . - @");
        if code.bytes.len() > code.text_len {
            self.pool(code, &label);
        }
        self.lsda(code, &label);
    }

    fn pool(&mut self, code: &Code, label: &str) {
        if self.format.syntax.keeps_pool_near {
            self.bytes(&code.bytes[code.text_len..code.pool_start]);
        } else {
            self.line(format_args!("\t.section .rodata\n\t.p2align {}", CODE_ALIGNMENT.ilog2()));
        }
        self.line(format_args!("{label}pool:"));
        let end = code.jump_tables.first().map_or(code.bytes.len(), |table| table.offset as usize);
        self.bytes(&code.bytes[code.pool_start..end]);
        for table in &code.jump_tables {
            let start = table.offset as usize - code.pool_start;
            for target in &table.targets {
                self.line(format_args!("\t.long {label}{target} - {label}pool - {start}"));
            }
        }
    }

    fn data(&mut self, symbol: Symbol, section: Section<'_>, data: &Data, bytes: &[u8]) {
        self.begin(symbol, section, "STT_OBJECT", data.align_log2);
        let mut position = 0;
        for pointer in &data.pointers {
            self.span(bytes, position, pointer.offset);
            let (directive, origin) = if pointer.is_relative { (".long", " - .") } else { (".quad", "") };
            self.about(pointer.target, &format!("{directive} @{:+}{origin}", pointer.addend));
            position = pointer.offset + pointer.bytes();
        }
        self.span(bytes, position, data.size);
        self.about(symbol, &format!(".size @, {}", data.size));
    }

    /// Prints part of a datum, whose bytes end in zeros that need not be there.
    fn span(&mut self, bytes: &[u8], start: u64, end: u64) {
        let given = bytes.get(start as usize..bytes.len().min(end as usize)).unwrap_or_default();
        let given = &given[..given.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
        self.bytes(given);
        let zeros = end.saturating_sub(start + given.len() as u64);
        if zeros != 0 {
            self.line(format_args!("\t.zero {zeros}"));
        }
    }

    fn bytes(&mut self, bytes: &[u8]) {
        for row in bytes.chunks(16) {
            let numbers: Vec<String> = row.iter().map(u8::to_string).collect();
            self.line(format_args!("\t.byte {}", numbers.join(",")));
        }
    }
}
