//! Spells symbols so that the assembler reads each as a name, whatever it holds.

use crate::ir::{Module, Symbol};
use crate::x86::{Error, Reference};

/// What Intel syntax reads as a register or an operator, in any case, and with or without a number.
const RESERVED: &str = "al cl dl bl ah ch dh bh axl cxl dxl bxl spl bpl sil dil ax cx dx bx sp bp si di \
    eax ecx edx ebx esp ebp esi edi eip eiz rax rcx rdx rbx rsp rbp rsi rdi rip riz es cs ss ds fs gs flat st \
    r k mm xmm ymm zmm tmm bnd cr dr db tr and or xor not mod shl shr eq ne lt le gt ge offset ptr bcst short near far \
    byte word dword fword qword mmword tbyte oword xmmword ymmword zmmword";

/// The assembler's own symbols.
const TAKEN: [&str; 9] =
    ["", ".", ".text", ".data", ".bss", ".rodata", ".data.rel.ro", ".note.GNU-stack", "_GLOBAL_OFFSET_TABLE_"];

pub(super) struct Name {
    pub text: String,
    /// Whether Intel syntax takes it for a symbol. Any other name is quoted, and needs AT&T syntax.
    pub is_plain: bool,
}

pub(super) struct Names<'a> {
    module: &'a Module,
    /// No symbol starts with this.
    labels: String,
}

impl Names<'_> {
    pub fn new(module: &Module) -> Result<Names<'_>, Error> {
        let names = || module.symbols().map(|(symbol, _)| module.name(symbol));
        if let Some(name) = names().find(|name| TAKEN.contains(name) || name.contains(['\n', '\0'])) {
            return Err(Error::Unsupported(format!(
                "assembly text for a symbol named {name:?}; an object file can hold it"
            )));
        }
        let underscores =
            |name: &str| name.strip_prefix(".L").map(|rest| rest.bytes().take_while(|&it| it == b'_').count() + 1);
        let labels = format!(".L{}", "_".repeat(names().filter_map(underscores).max().unwrap_or(0)));
        Ok(Names { module, labels })
    }

    pub fn of(&self, symbol: Symbol) -> Name {
        Names::spell(self.module.name(symbol))
    }

    pub fn spell(name: &str) -> Name {
        let is_plain = is_plain(name);
        let text =
            if is_plain { name.into() } else { format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\"")) };
        Name { text, is_plain }
    }

    pub fn of_reference(&self, reference: Reference) -> Name {
        match reference {
            Reference::Symbol(symbol) => self.of(symbol),
            Reference::Routine(name) => Name { text: name.into(), is_plain: true },
        }
    }

    /// What the labels within a function start with.
    pub fn label_prefix(&self, function: Symbol) -> String {
        format!("{}{}_", self.labels, function.0)
    }
}

fn is_plain(name: &str) -> bool {
    let (stem, number) = name.split_at(name.find(|it: char| it.is_ascii_digit()).unwrap_or(name.len()));
    let is_number = number.trim_start_matches(|it: char| it.is_ascii_digit()).len() <= 1;
    name.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_')
        && name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_' || it == b'.')
        && !(is_number && RESERVED.split(' ').any(|word| word.eq_ignore_ascii_case(stem)))
}
