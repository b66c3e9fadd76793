//! Spells symbols so that the assembler reads each as a name, whatever it holds.

use crate::codegen::{Error, Reference};
use crate::ir::{Module, Symbol};
use crate::object::linker_name;
use crate::processor::Os;

/// The assembler's own symbols.
const TAKEN: [&str; 10] = [
    "",
    ".",
    ".text",
    ".data",
    ".bss",
    ".rodata",
    ".rdata",
    ".data.rel.ro",
    ".note.GNU-stack",
    "_GLOBAL_OFFSET_TABLE_",
];

pub(crate) struct Name {
    pub text: String,
    /// Whether an operand takes it for a symbol. Any other name is quoted.
    pub is_plain: bool,
}

pub(crate) struct Names<'a> {
    module: &'a Module,
    /// No symbol starts with this.
    labels: String,
    reserved: &'static str,
    os: Os,
}

impl Names<'_> {
    pub fn new<'a>(module: &'a Module, reserved: &'static str, os: Os) -> Result<Names<'a>, Error> {
        let names = || module.symbols().map(|(symbol, _)| linker_name(module.name(symbol), os));
        let is_taken = |name: &str| TAKEN.contains(&name) && (name != ".rdata" || os == Os::Windows);
        if let Some(name) = names().find(|name| is_taken(name) || name.contains(['\n', '\0'])) {
            return Err(Error::Unsupported(format!(
                "assembly text for a symbol named {name:?}; an object file can hold it"
            )));
        }
        let local = if os == Os::MacOs { "L" } else { ".L" };
        let underscores =
            |name: &str| name.strip_prefix(local).map(|rest| rest.bytes().take_while(|&it| it == b'_').count() + 1);
        let labels = format!("{local}{}", "_".repeat(names().filter_map(|name| underscores(&name)).max().unwrap_or(0)));
        Ok(Names { module, labels, reserved, os })
    }

    pub fn of(&self, symbol: Symbol) -> Name {
        self.of_reference(Reference::Symbol(symbol))
    }

    pub fn spell(&self, name: &str) -> Name {
        let is_plain = is_plain(name, self.reserved);
        let text =
            if is_plain { name.into() } else { format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\"")) };
        Name { text, is_plain }
    }

    pub fn of_reference(&self, reference: Reference) -> Name {
        let name = match reference {
            Reference::Symbol(symbol) => self.module.name(symbol),
            Reference::Routine(name) => name,
        };
        self.spell(&linker_name(name, self.os))
    }

    /// A label outside any function.
    pub fn label(&self, kind: &str, number: usize) -> String {
        format!("{}{kind}{number}", self.labels)
    }

    /// What the labels within a function start with.
    pub fn label_prefix(&self, function: Symbol) -> String {
        format!("{}{}_", self.labels, function.0)
    }
}

fn is_plain(name: &str, reserved: &str) -> bool {
    let (stem, number) = name.split_at(name.find(|it: char| it.is_ascii_digit()).unwrap_or(name.len()));
    let is_number = number.trim_start_matches(|it: char| it.is_ascii_digit()).len() <= 1;
    name.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_')
        && name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_' || it == b'.')
        && !(is_number && reserved.split(' ').any(|word| word.eq_ignore_ascii_case(stem)))
}
