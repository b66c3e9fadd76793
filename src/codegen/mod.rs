//! The back end, as far as no instruction set owns it.
//!
//! ```text
//! vector IR ─▶ legalize ─▶ select ─▶ peephole ─▶ schedule ─▶ phis ─▶ two-address ─▶ allocate ─▶ frame ─▶ encode
//! ```

pub(crate) mod allocate;
mod code;
pub(crate) mod cost;
pub(crate) mod encode;
pub(crate) mod exceptions;
pub(crate) mod frame;
mod layout;
pub(crate) mod legalize;
mod library;
pub(crate) mod lower;
pub(crate) mod mir;
mod pads;
pub(crate) mod passes;
pub(crate) mod peephole;
pub(crate) mod phis;
mod probes;
mod schedule;
pub(crate) mod select;
mod tails;
pub(crate) mod two_address;
mod unroll;
pub(crate) mod verify;

use std::fmt;

pub(crate) use self::code::{CODE_ALIGNMENT, Code, Counters, Reference, Relocation, RelocationKind};
use crate::analysis::Flow;
use crate::ir::{Function, Module, Signature, Symbol};
use crate::processor::Target;

/// An instruction set with all that compiling for it takes.
pub(crate) trait BackEnd: legalize::Legalize + select::Select + peephole::Improve + encode::Encode {
    /// It adds its immediate to a register. There is none unless any address can take on a displacement in its stead.
    const ADD_NUMBER: Option<Self::Opcode> = None;

    /// Turns the pseudo instructions of an allocated function into real ones.
    fn lower(function: &mut mir::Function<Self>, counters: &mut Counters);

    /// Adds the prologue and the epilogues, given the registers that were handed out, and makes stack addresses real.
    fn add_frame(function: &mut mir::Function<Self>, used: mir::RegSet) -> Result<(), Error>;

    /// Has the last word on the instructions, once the blocks are in their final order.
    fn finish(_function: &mut mir::Function<Self>) -> Result<(), Error> {
        Ok(())
    }
}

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
    #[error("back end does not support {0}")]
    Unsupported(String),
    /// A fault in the back end.
    #[error("internal error after the pass `{pass}`: {message}")]
    Internal { pass: &'static str, message: String },
}

/// Called as each pass ends, with its name and, if it leaves machine IR, that. Checks count as the pass `verify`.
pub(crate) type Observer<'a> = &'a mut dyn FnMut(&'static str, Option<&dyn fmt::Display>);

/// Compiles one function of a module. `flow` has its analyses, if they are at hand.
pub(crate) fn compile<I: BackEnd>(
    module: &Module,
    symbol: Symbol,
    signature: &Signature,
    (mut function, flow): (Function, Option<Flow>),
    settings: &Settings,
    observer: Observer<'_>,
) -> Result<Code, Error> {
    probes::add(&mut function);
    library::adapt(&mut function, settings.target.os());
    let flow = flow.filter(|flow| flow.cfg.block_count() == function.block_count());
    let flow = &flow.unwrap_or_else(|| Flow::new(&function));
    let before = function.value_count();
    legalize::legalize::<I>(&mut function, &flow.cfg, settings.target);
    check_size(function.value_count() - before)?;
    observer("legalize", None);
    let machine = select::select::<I>(module, Some(symbol), signature, &function, flow, settings.target)?;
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
