//! The x86-64 back end.
//!
//! ```text
//! vector IR ─▶ legalize ─▶ select ─▶ peephole ─▶ schedule ─▶ phis ─▶ two-address ─▶ allocate ─▶ frame ─▶ encode
//! ```

mod allocate;
mod assembly;
mod code;
mod core;
mod cost;
mod encode;
mod false_dependences;
mod frame;
mod layout;
mod legalize;
mod lower;
mod mir;
mod pads;
mod passes;
mod peephole;
mod phis;
mod probes;
mod schedule;
mod sections;
mod select;
mod shuffle;
mod table;
mod tails;
mod target;
#[cfg(test)]
mod tests;
mod two_address;
mod unwind;
mod verify;

use std::fmt;

pub use self::core::{Core, UnknownCore};
pub(crate) use assembly::assembly;
pub(crate) use code::{CODE_ALIGNMENT, Code, Counters, Reference, Relocation, RelocationKind};
pub(crate) use cost::Costs;
pub(crate) use sections::{Contents, Section, Sections};
pub(crate) use target::Feature;
pub use target::{Target, UnknownTarget};
pub(crate) use unwind::{FrameTarget, Frames, common_entry, frame_entry, personality_cell};

use crate::ir::{Cfg, Function, Module, Signature, Symbol};

/// The most instructions that legalizing may add to a function, and that selection may make of it.
const MAX_INSTRUCTIONS: usize = 2_000_000;

/// How hard the back end tries to avoid a copy before an instruction that overwrites a source.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[non_exhaustive]
pub enum TwoAddress {
    /// It commutes, converts to three-address forms, unfolds loads and reorders instructions.
    #[default]
    Full,
    /// The same without reordering.
    NoReschedule,
    /// It only inserts copies.
    Plain,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub target: Target,
    pub two_address: TwoAddress,
    /// Whether to check the machine IR after each pass.
    pub verify: bool,
}

#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
pub(crate) enum Error {
    /// The input has this, which is valid but beyond the back end.
    #[error("the x86-64 back end does not support {0}")]
    Unsupported(String),
    /// A fault in the back end.
    #[error("internal error after the pass `{pass}`: {message}")]
    Internal { pass: &'static str, message: String },
}

/// Called as each pass ends, with its name and, if it leaves machine IR, that. Checks count as the pass `verify`.
pub(crate) type Observer<'a> = &'a mut dyn FnMut(&'static str, Option<&dyn fmt::Display>);

/// Compiles one function of a module.
pub(crate) fn compile(
    module: &Module,
    symbol: Symbol,
    signature: &Signature,
    mut function: Function,
    settings: &Settings,
    observer: Observer<'_>,
) -> Result<Code, Error> {
    probes::add(&mut function);
    let cfg = Cfg::new(&function);
    let before = function.value_count();
    legalize::legalize(&mut function, &cfg, settings.target);
    check_size(function.value_count() - before)?;
    observer("legalize", None);
    let machine = select::select(module, Some(symbol), signature, &function, &cfg, settings.target)?;
    observer("select", Some(&machine));
    passes::run(machine, settings, observer)
}

#[inline]
fn check_size(instructions: usize) -> Result<(), Error> {
    if instructions > MAX_INSTRUCTIONS {
        return Err(Error::Unsupported("a function that comes to more than 2,000,000 instructions".into()));
    }
    Ok(())
}
