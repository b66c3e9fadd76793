//! Prints the unwind tables: directives from which the assembler makes `.eh_frame`, and each LSDA.

use gimli::Register;
use gimli::write::CallFrameInstruction::{self, Cfa, CfaOffset, Offset, RememberState, Restore, RestoreState};
use indexmap::IndexSet;

use super::{Printer, directive};
use crate::codegen::Code;
use crate::codegen::exceptions::{DIRECT, Entry, INDIRECT};
use crate::ir::Symbol;
use crate::object::Section;
use crate::object::frames::personality_cell;

impl Printer<'_> {
    pub(super) fn start_frame(&mut self, code: &Code, label: &str) {
        self.line(format_args!("\t.cfi_startproc"));
        if let Some(catches) = &code.catches {
            let cell = self.names.spell(&personality_cell(self.module.name(catches.personality)));
            self.naming(&cell, &format!(".cfi_personality {}, @", INDIRECT.0));
            self.line(format_args!("\t.cfi_lsda {}, {label}lsda", DIRECT.0));
        }
    }

    pub fn frame_change(&mut self, change: &CallFrameInstruction) {
        let known = self.format.register_name;
        let name = |register: Register| known(register).map_or(register.0.to_string(), String::from);
        match *change {
            Cfa(register, offset) => self.line(format_args!("\t.cfi_def_cfa {}, {offset}", name(register))),
            CfaOffset(offset) => self.line(format_args!("\t.cfi_def_cfa_offset {offset}")),
            Offset(register, offset) => self.line(format_args!("\t.cfi_offset {}, {offset}", name(register))),
            Restore(register) => self.line(format_args!("\t.cfi_restore {}", name(register))),
            RememberState => self.line(format_args!("\t.cfi_remember_state")),
            RestoreState => self.line(format_args!("\t.cfi_restore_state")),
            _ => unreachable!("a frame changes in no other way"),
        }
    }

    pub(super) fn lsda(&mut self, code: &Code, label: &str) {
        let Some(catches) = &code.catches else { return };
        self.line(format_args!("\t{}\n\t.p2align 2\n{label}lsda:", directive(Section::EXCEPTION_TABLES)));
        let mut types = Vec::new();
        for entry in catches.entries() {
            match entry {
                Entry::Bytes(bytes) => self.bytes(&bytes),
                Entry::Distance { from, to } => self.line(format_args!("\t.long {label}{to} - {label}{from}")),
                Entry::Type(symbol) => {
                    self.line(format_args!("\t.long {label}type{} - .", types.len()));
                    types.push(symbol);
                }
            }
        }
        for (number, symbol) in types.into_iter().enumerate() {
            self.line(format_args!("\t{}\n\t.p2align 3\n{label}type{number}:", directive(Section::CELLS)));
            self.about(symbol, ".quad @");
        }
    }

    pub(super) fn personality_cells(&mut self, functions: &[(Symbol, Code)]) {
        let personalities = functions.iter().filter_map(|(_, code)| Some(code.catches.as_ref()?.personality));
        for personality in IndexSet::<Symbol>::from_iter(personalities) {
            let cell = self.names.spell(&personality_cell(self.module.name(personality)));
            self.line(format_args!("\n\t{}\n\t.p2align 3", directive(Section::CELLS)));
            for template in [".weak @", ".hidden @", "@:"] {
                self.naming(&cell, template);
            }
            self.about(personality, ".quad @");
        }
    }
}
