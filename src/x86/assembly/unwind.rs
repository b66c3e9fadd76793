//! Prints the unwind tables: directives from which the assembler makes `.eh_frame`, and each LSDA.

use gimli::write::CallFrameInstruction::{self, Cfa, CfaOffset, Offset, RememberState, RestoreState};
use gimli::{Register, X86_64};
use indexmap::IndexSet;

use super::names::Names;
use super::{Printer, directive};
use crate::ir::Symbol;
use crate::x86::unwind::{DIRECT, Entry, INDIRECT, personality_cell};
use crate::x86::{Code, Section};

impl Printer<'_> {
    pub(super) fn start_frame(&mut self, code: &Code, label: &str) {
        self.line(format_args!("\t.cfi_startproc"));
        if let Some(catches) = &code.catches {
            let cell = Names::spell(&personality_cell(self.module.name(catches.personality)));
            self.naming(&cell, &format!(".cfi_personality {}, @", INDIRECT.0));
            self.line(format_args!("\t.cfi_lsda {}, {label}lsda", DIRECT.0));
        }
    }

    pub(super) fn frame_change(&mut self, change: &CallFrameInstruction) {
        let name = |register: Register| X86_64::register_name(register).expect("it is a general register");
        match *change {
            Cfa(register, offset) => self.line(format_args!("\t.cfi_def_cfa {}, {offset}", name(register))),
            CfaOffset(offset) => self.line(format_args!("\t.cfi_def_cfa_offset {offset}")),
            Offset(register, offset) => self.line(format_args!("\t.cfi_offset {}, {offset}", name(register))),
            RememberState => self.line(format_args!("\t.cfi_remember_state")),
            RestoreState => self.line(format_args!("\t.cfi_restore_state")),
            _ => unreachable!("a frame changes in no other way"),
        }
    }

    pub(super) fn lsda(&mut self, code: &Code, label: &str) {
        let Some(catches) = &code.catches else { return };
        self.line(format_args!("\t{}\n\t.p2align 2\n{label}lsda:", directive(Section::EXCEPTION_TABLES)));
        for entry in catches.entries() {
            match entry {
                Entry::Bytes(bytes) => self.bytes(&bytes),
                Entry::Distance { from, to } => self.line(format_args!("\t.long {label}{to} - {label}{from}")),
                Entry::Type(symbol) => {
                    self.about(symbol, ".reloc ., R_X86_64_GOTPCREL, @");
                    self.line(format_args!("\t.long 0"));
                }
            }
        }
    }

    pub(super) fn personality_cells(&mut self, functions: &[(Symbol, Code)]) {
        let personalities = functions.iter().filter_map(|(_, code)| Some(code.catches.as_ref()?.personality));
        for personality in IndexSet::<Symbol>::from_iter(personalities) {
            let cell = Names::spell(&personality_cell(self.module.name(personality)));
            self.line(format_args!("\n\t{}\n\t.p2align 3", directive(Section::CELLS)));
            for template in [".weak @", ".hidden @", "@:"] {
                self.naming(&cell, template);
            }
            self.about(personality, ".quad @");
        }
    }
}
