//! The x86-64 instruction set: its table, selection, peephole rules, frame, encoding and timings.

mod assembly;
mod cost;
mod encode;
mod false_dependences;
mod format;
mod frame;
mod legalize;
mod lower;
mod mir;
mod peephole;
mod select;
mod shuffle;
mod table;
#[cfg(test)]
mod tests;
mod verify;

pub(super) use self::format::FORMAT;
use self::mir::{Function, RegSet};
use crate::codegen::{BackEnd, Counters, Error};
use crate::processor::{Core, Feature, Target};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum X86 {}

impl BackEnd for X86 {
    const ADD_NUMBER: Option<table::Opcode> = Some(table::Opcode::AddImm);
    fn lower(function: &mut Function, counters: &mut Counters) {
        lower::run(function, counters);
    }

    fn add_frame(function: &mut Function, used: RegSet) -> Result<(), Error> {
        frame::run(function, used)
    }
}
