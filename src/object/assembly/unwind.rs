//! Prints the unwind tables: directives from which the assembler makes them, and each LSDA.

use gimli::Register;
use gimli::write::CallFrameInstruction::{self, Cfa, CfaOffset, Offset, RememberState, Restore, RestoreState};
use indexmap::IndexSet;

use super::Printer;
use crate::codegen::exceptions::{Catches, DIRECT, Entry, INDIRECT};
use crate::codegen::{Code, Reference};
use crate::ir::Symbol;
use crate::object::Section;
use crate::object::frames::personality_cell;
use crate::object::seh::{self, Step};
use crate::processor::Os;

impl Printer<'_> {
    pub(super) fn start_frame(&mut self, symbol: Symbol, code: &Code, label: &str) {
        if self.os == Os::Windows {
            return self.start_windows_frame(symbol, code);
        }
        self.frame_changes = code.frame_changes.iter().map(|(at, change)| (*at, self.change(change))).collect();
        self.line(format_args!("\t.cfi_startproc"));
        if let Some(catches) = &code.catches {
            // Apple's assembler makes the cell itself.
            let cell = match self.os {
                Os::MacOs => self.names.of(catches.personality),
                _ => self.names.spell(&personality_cell(self.module.name(catches.personality))),
            };
            self.naming(&cell, &format!(".cfi_personality {}, @", INDIRECT.0));
            // Where that has filled in the distance, lld takes it to have eight bytes.
            let encoding = if self.os == Os::MacOs { gimli::DW_EH_PE_pcrel } else { DIRECT };
            self.line(format_args!("\t.cfi_lsda {}, {label}lsda", encoding.0));
        }
    }

    fn start_windows_frame(&mut self, symbol: Symbol, code: &Code) {
        let steps = seh::prologue(code);
        let end = steps.last().map_or(0, |&(end, _)| end);
        self.frame_changes = steps.into_iter().map(|(at, step)| (at, self.step(step))).collect();
        self.frame_changes.push_back((end, ".seh_endprologue".into()));
        self.about(symbol, ".seh_proc @");
        if let Some(catches) = &code.catches {
            let personality = self.names.of(catches.personality).text;
            self.quoting(&format!("\t.seh_handler {personality}, @unwind, @except"));
        }
    }

    /// Prints the changes to the frame that hold from an offset on, and have not been printed.
    pub fn frame_changes_up_to(&mut self, offset: u32) {
        while self.frame_changes.front().is_some_and(|change| change.0 <= offset) {
            let (_, directive) = self.frame_changes.pop_front().expect("there is one");
            self.line(format_args!("\t{directive}"));
        }
    }

    fn register(&self, register: Register) -> String {
        (self.format.register_name)(register).map_or(register.0.to_string(), String::from)
    }

    fn change(&self, change: &CallFrameInstruction) -> String {
        match *change {
            Cfa(register, offset) => format!(".cfi_def_cfa {}, {offset}", self.register(register)),
            CfaOffset(offset) => format!(".cfi_def_cfa_offset {offset}"),
            Offset(register, offset) => format!(".cfi_offset {}, {offset}", self.register(register)),
            Restore(register) => format!(".cfi_restore {}", self.register(register)),
            RememberState => ".cfi_remember_state".into(),
            RestoreState => ".cfi_restore_state".into(),
            _ => unreachable!("a frame changes in no other way"),
        }
    }

    fn step(&self, step: Step) -> String {
        match step {
            Step::Push(register) => format!(".seh_pushreg {}", self.register(register)),
            Step::Allocate(bytes) => format!(".seh_stackalloc {bytes}"),
            Step::SetFramePointer(register) => format!(".seh_setframe {}, 0", self.register(register)),
            Step::SaveVector(register, offset) => format!(".seh_savexmm {}, {offset}", self.register(register)),
        }
    }

    /// On Windows the LSDA lies within the function's unwind table.
    pub(super) fn end_frame(&mut self, section: &Section<'_>, code: &Code, label: &str) {
        if self.os != Os::Windows {
            return self.line(format_args!("\t.cfi_endproc"));
        }
        if let Some(catches) = &code.catches {
            self.line(format_args!("\t.seh_handlerdata"));
            self.entries(catches, label);
            self.line(format_args!("\t{}", self.switch_to(section)));
        }
        self.line(format_args!("\t.seh_endproc"));
    }

    pub(super) fn lsda(&mut self, code: &Code, label: &str) {
        let Some(catches) = code.catches.as_ref().filter(|_| self.os != Os::Windows) else { return };
        self.line(format_args!("\t{}\n\t.p2align 2", self.switch_to(&Section::exception_tables(self.os))));
        if self.os == Os::MacOs {
            // The linker needs a symbol that stays in the object.
            self.line(format_args!("GCC_except_table_{label}:"));
        }
        self.line(format_args!("{label}lsda:"));
        self.entries(catches, label);
    }

    fn entries(&mut self, catches: &Catches, label: &str) {
        for entry in catches.entries() {
            match entry {
                Entry::Bytes(bytes) => self.bytes(&bytes),
                Entry::Distance { from, to } => self.line(format_args!("\t.long {label}{to} - {label}{from}")),
                Entry::Type(symbol) if self.os == Os::MacOs => {
                    let name = self.names.of(symbol).text;
                    self.quoting(&format!("\t.long {name}{}", self.format.syntax.macho_cell_distance));
                }
                Entry::Type(symbol) => {
                    let cell = self.cell(Reference::Symbol(symbol));
                    self.line(format_args!("\t.long {cell} - ."));
                }
            }
        }
    }

    pub(super) fn personality_cells(&mut self, functions: &[(Symbol, Code)]) {
        let personalities = functions.iter().filter_map(|(_, code)| Some(code.catches.as_ref()?.personality));
        for personality in IndexSet::<Symbol>::from_iter(personalities) {
            let cell = self.names.spell(&personality_cell(self.module.name(personality)));
            self.line(format_args!("\n\t{}\n\t.p2align 3", self.switch_to(&Section::cells(self.os))));
            for template in [".weak @", ".hidden @", "@:"] {
                self.naming(&cell, template);
            }
            self.about(personality, ".quad @");
        }
    }
}
