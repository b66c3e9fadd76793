//! A module as text for the GNU assembler, or for macOS for clang's.
//!
//! The instructions are decoded from the bytes that would run, so the text cannot differ from them.

mod directives;
mod names;
mod unwind;

use std::collections::{BTreeSet, VecDeque};
use std::fmt::Write;

use indexmap::IndexSet;

use self::names::{Name, Names};
use super::sections::Sections;
use super::{Format, Section, import_cell};
use crate::codegen::{CODE_ALIGNMENT, Code, Error, Reference};
use crate::ir::{Data, Linkage, Module, Symbol};
use crate::processor::Os;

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
    /// What follows a name for the distance to the cell that Apple's linker makes for it.
    pub macho_cell_distance: &'static str,
    /// Prints the instructions of one function, given what each of its labels starts with.
    pub instructions: fn(&mut Printer<'_>, &Code, &str),
}

/// A whole module, given the code of the functions that it keeps.
pub(crate) fn write(module: &Module, functions: &[(Symbol, Code)], format: &Format, os: Os) -> Result<String, Error> {
    let mut printer = Printer {
        module,
        format,
        os,
        names: Names::new(module, format.syntax.reserved, os)?,
        text: String::new(),
        frame_changes: VecDeque::new(),
        cells: IndexSet::new(),
        stand_ins: IndexSet::new(),
    };
    printer.line(format_args!("\t{}", format.syntax.preamble));
    let sections = Sections::new(module, os)?;
    for (symbol, code) in functions {
        if let Some(section) = sections.of(*symbol) {
            printer.function(*symbol, section, code);
        }
    }
    for (symbol, data, bytes) in sections.data_in_order() {
        match sections.of(symbol) {
            Some(section) => printer.data(symbol, section, data, bytes),
            None if module.item(symbol).linkage == Linkage::Common => printer.common(symbol, data),
            None => {}
        }
    }
    for (symbol, item) in module.symbols() {
        match item.aliasee {
            Some((target, offset)) => printer.alias(symbol, target, offset),
            None if !item.is_defined() && item.linkage == Linkage::Weak => printer.may_be_missing(symbol),
            None => {}
        }
    }
    printer.define_cells();
    match os {
        Os::Linux => {
            printer.personality_cells(functions);
            printer.line(format_args!("\n\t.section .note.GNU-stack,\"\",@progbits"));
        }
        Os::Windows => printer.exports(),
        Os::MacOs => {}
    }
    Ok(printer.text)
}

/// The offsets that a function's tables refer to, and that so need labels.
pub(crate) fn listed_places(code: &Code) -> BTreeSet<u64> {
    let sites = code.catches.iter().flat_map(|catches| &catches.sites);
    let in_sites = sites.flat_map(|site| [site.code.start, site.code.end, site.pad]);
    in_sites.chain(code.jump_tables.iter().flat_map(|table| table.targets.iter().copied())).map(u64::from).collect()
}

pub(crate) struct Printer<'a> {
    module: &'a Module,
    format: &'a Format,
    pub os: Os,
    pub names: Names<'a>,
    text: String,
    /// The directives that the function still needs, each with the offset from which it holds.
    frame_changes: VecDeque<(u32, String)>,
    /// What the text has cells with the address of.
    cells: IndexSet<Reference>,
    /// The quoted names that have a label for operands to use.
    stand_ins: IndexSet<String>,
}

impl Printer<'_> {
    /// Names a cell that holds an address. Only on Windows does code need one that the linker does not make.
    pub fn cell(&mut self, reference: Reference) -> String {
        if let Reference::Symbol(symbol) = reference
            && self.os == Os::Windows
            && self.module.item(symbol).is_imported()
        {
            return self.operand(self.names.spell(&import_cell(self.module.name(symbol))));
        }
        self.names.label("cell", self.cells.insert_full(reference).0)
    }

    fn define_cells(&mut self) {
        for (number, reference) in std::mem::take(&mut self.cells).into_iter().enumerate() {
            let section = self.switch_to(&Section::cells(self.os));
            self.line(format_args!("\n\t{section}\n\t.p2align 3\n{}:", self.names.label("cell", number)));
            self.naming(&self.names.of_reference(reference), ".quad @");
        }
    }

    /// A name, or a label that stands for it if an operand would misread it. No linker may replace its definition.
    pub fn operand(&mut self, name: Name) -> String {
        if name.is_plain {
            return name.text;
        }
        let (number, is_new) = self.stand_ins.insert_full(name.text.clone());
        let label = self.names.label("name", number);
        if is_new {
            self.naming(&name, &format!(".set {label}, @"));
        }
        label
    }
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

    fn begin(&mut self, symbol: Symbol, section: &Section<'_>, kind: &str, align_log2: u8) {
        self.line(format_args!("\n\t{}\n\t.p2align {align_log2}", self.switch_to(section)));
        self.link(symbol);
        self.describe(symbol, &format!(".type @, {kind}"));
        self.about(symbol, "@:");
    }

    fn alias(&mut self, symbol: Symbol, target: Symbol, offset: i64) {
        self.link(symbol);
        let [name, target] = [symbol, target].map(|it| self.names.of(it).text);
        self.quoting(&format!("\t.set {name}, {target}{offset:+}"));
    }

    fn function(&mut self, symbol: Symbol, section: &Section<'_>, code: &Code) {
        self.begin(symbol, section, "STT_FUNC", code.align_log2);
        let label = self.names.label_prefix(symbol);
        self.start_frame(symbol, code, &label);
        (self.format.syntax.instructions)(self, code, &label);
        self.end_frame(section, code, &label);
        self.describe(symbol, ".size @, . - @");
        if code.bytes.len() > code.text_len {
            self.pool(code, &label);
        }
        self.lsda(code, &label);
    }

    fn pool(&mut self, code: &Code, label: &str) {
        if self.format.syntax.keeps_pool_near {
            self.bytes(&code.bytes[code.text_len..code.pool_start]);
        } else {
            let section = if self.os == Os::Linux { "\t.section .rodata\n" } else { "" };
            self.line(format_args!("{section}\t.p2align {}", CODE_ALIGNMENT.ilog2()));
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

    fn data(&mut self, symbol: Symbol, section: &Section<'_>, data: &Data, bytes: &[u8]) {
        self.begin(symbol, section, "STT_OBJECT", data.align_log2);
        let mut position = 0;
        for pointer in &data.pointers {
            self.span(bytes, position, pointer.offset);
            let (directive, origin) = if pointer.is_relative { (".long", " - .") } else { (".quad", "") };
            self.about(pointer.target, &format!("{directive} @{:+}{origin}", pointer.addend));
            position = pointer.offset + pointer.bytes();
        }
        self.span(bytes, position, data.size);
        self.describe(symbol, &format!(".size @, {}", data.size));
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
