//! A module as text for the GNU assembler, in Intel syntax.
//!
//! The instructions are decoded from the bytes that would run, so the text cannot differ from them.

mod code;
mod comments;
mod names;

use std::fmt::Write;

use self::comments::Comments;
use self::names::Names;
use super::{CODE_ALIGNMENT, Code, Error};
use crate::ir::{Data, Definition, Linkage, Module, Symbol};

/// A whole module, given the code of the functions that it keeps.
pub(crate) fn assembly(module: &Module, functions: &[(Symbol, Code)]) -> Result<String, Error> {
    let mut printer = Printer { module, names: Names::new(module)?, comments: Comments::new(), text: String::new() };
    printer.line(format_args!("\t.intel_syntax noprefix"));
    for (symbol, code) in functions {
        printer.function(*symbol, code);
    }
    for (symbol, item) in module.symbols() {
        match &item.definition {
            Definition::Data(data @ Data { bytes: Some(bytes), .. }) => printer.data(symbol, data, bytes),
            _ if !item.is_defined() && item.linkage == Linkage::Weak => printer.about(symbol, ".weak @"),
            _ => {}
        }
    }
    printer.line(format_args!("\n\t.section .note.GNU-stack,\"\",@progbits"));
    Ok(printer.text)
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
        let name = self.names.of(symbol);
        let (indent, line) = (if template.ends_with(':') { "" } else { "\t" }, template.replace('@', &name.text));
        if name.is_plain {
            self.line(format_args!("{indent}{line}"));
        } else {
            self.line(format_args!("\t.att_syntax\n{indent}{line}\n\t.intel_syntax noprefix"));
        }
    }

    fn begin(&mut self, symbol: Symbol, section: &str, kind: &str, align_log2: u32) {
        self.line(format_args!("\n\t{section}\n\t.p2align {align_log2}"));
        match self.module.item(symbol).linkage {
            Linkage::Local => {}
            Linkage::Global => self.about(symbol, ".globl @"),
            Linkage::Weak => self.about(symbol, ".weak @"),
        }
        self.about(symbol, &format!(".type @, {kind}"));
        self.about(symbol, "@:");
    }

    fn function(&mut self, symbol: Symbol, code: &Code) {
        self.begin(symbol, ".text", "STT_FUNC", CODE_ALIGNMENT.ilog2());
        let label = self.names.label_prefix(symbol);
        self.instructions(code, &label);
        self.about(symbol, ".size @, . - @");
        if let Some(pool) = code.bytes.get(code.pool_start()..).filter(|pool| !pool.is_empty()) {
            self.line(format_args!("\t.section .rodata\n\t.p2align {}\n{label}pool:", CODE_ALIGNMENT.ilog2()));
            self.bytes(pool);
        }
    }

    fn data(&mut self, symbol: Symbol, data: &Data, bytes: &[u8]) {
        let section = match (data.constant, data.pointers.is_empty()) {
            (true, true) => ".section .rodata",
            (true, false) => ".section .data.rel.ro,\"aw\"",
            (false, true) if bytes.iter().all(|&byte| byte == 0) => ".bss",
            (false, _) => ".data",
        };
        self.begin(symbol, section, "STT_OBJECT", data.align_log2.into());
        let mut pointers = data.pointers.clone();
        pointers.sort_by_key(|&(offset, ..)| offset);
        let mut position = 0;
        for (offset, target, addend) in pointers {
            self.span(bytes, position, offset);
            self.about(target, &format!(".quad @{addend:+}"));
            position = offset + 8;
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
