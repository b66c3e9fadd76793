//! A module as text for the GNU assembler, in Intel syntax.
//!
//! The instructions are decoded from the bytes that would run, so the text cannot differ from them.

mod code;
mod comments;
mod names;
mod unwind;

use std::fmt::Write;

use self::comments::Comments;
use self::names::{Name, Names};
use super::{CODE_ALIGNMENT, Code, Contents, Error, Section, Sections};
use crate::ir::{Data, Linkage, Module, Symbol, Visibility};

/// A whole module, given the code of the functions that it keeps.
pub(crate) fn assembly(module: &Module, functions: &[(Symbol, Code)]) -> Result<String, Error> {
    let mut printer = Printer { module, names: Names::new(module)?, comments: Comments::new(), text: String::new() };
    printer.line(format_args!("\t.intel_syntax noprefix"));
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

struct Printer<'a> {
    module: &'a Module,
    names: Names<'a>,
    comments: Comments,
    text: String,
}

impl Printer<'_> {
    fn line(&mut self, line: std::fmt::Arguments<'_>) {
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
            self.line(format_args!("\t.att_syntax\n{indent}{line}\n\t.intel_syntax noprefix"));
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
        self.line(format_args!("\t.att_syntax\n\t.set {name}, {target}{offset:+}\n\t.intel_syntax noprefix"));
    }

    fn function(&mut self, symbol: Symbol, section: Section<'_>, code: &Code) {
        self.begin(symbol, section, "STT_FUNC", code.align_log2);
        let label = self.names.label_prefix(symbol);
        self.start_frame(code, &label);
        self.instructions(code, &label);
        self.line(format_args!("\t.cfi_endproc"));
        self.about(symbol, ".size @, . - @");
        self.lsda(code, &label);
        if code.bytes.len() > code.text_len {
            self.pool(code, &label);
        }
    }

    fn pool(&mut self, code: &Code, label: &str) {
        self.line(format_args!("\t.section .rodata\n\t.p2align {}\n{label}pool:", CODE_ALIGNMENT.ilog2()));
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
