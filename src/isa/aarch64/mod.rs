//! The AArch64 instruction set with NEON: its table, selection, frame, encoding and timings.

mod assembly;
mod cost;
mod encode;
mod expand;
mod format;
mod frame;
mod legalize;
mod lower;
mod mir;
mod pairs;
mod reg;
mod select;
mod table;
#[cfg(test)]
mod tests;

pub(super) use self::format::FORMAT;
use self::mir::{Function, RegSet};
use crate::codegen::{BackEnd, Counters, Error};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum AArch64 {}

impl BackEnd for AArch64 {
    fn lower(function: &mut Function, counters: &mut Counters) {
        lower::run(function, counters);
    }

    fn add_frame(function: &mut Function, used: RegSet) -> Result<(), Error> {
        frame::run(function, used)
    }

    fn finish(function: &mut Function) -> Result<(), Error> {
        pairs::run(function);
        expand::run(function)
    }
}
