//! Clean-up before and after vectorizing, in the linear passes that [`passes`] lists. Each looks for its own
//! work first, so input that is already clean pays for little more than one simplification.
//!
//! A function is *tidy* when that has just run: it is folded, has no dead code, and its loops are *canonical*,
//! each with a preheader and a single latch.

mod aside;
mod blocks;
mod bytes;
mod carry;
mod cases;
mod closed;
mod combine;
mod copy;
mod counters;
mod dead;
mod dispatch;
mod expand;
mod fan_in;
mod flatten;
mod fold;
mod hoist;
mod inline;
mod library;
mod loops;
mod memory;
mod narrow;
mod numbering;
mod passes;
mod phases;
mod predict;
mod repeat;
mod rotate;
mod selects;
mod settle;
mod share;
mod short;
mod simplify;
mod slots;
mod splice;
mod switch;
mod thread;
mod touch;
mod unbranch;
mod unnest;
mod unroll;
mod unswitch;
mod weigh;

#[cfg(test)]
mod tests;

pub(crate) use closed::close_loops;
pub(crate) use fold::fold;
pub(crate) use inline::Callees;
pub(crate) use passes::{FINISH, PREPARE, Stage};
pub(crate) use repeat::Repeater;
#[cfg(test)]
pub(crate) use tests::finish;
pub(crate) use unbranch::{is_filter_arm, run_in as unbranch};
pub(crate) use unroll::body_size;

use crate::analysis::{Aliases, Loops};
use crate::ir::{Cfg, Module, Op, Signature, Type};

/// The cycles that the machine takes for a scalar operation, given the types of its result and its operands.
pub(crate) type Latency<'a> = &'a dyn Fn(Op, Type, Type) -> f32;

/// What the passes are told besides the function's body.
pub(crate) struct Inputs<'a> {
    pub module: &'a Module,
    pub signature: &'a Signature,
    /// Whether the host gives a name a meaning of its own.
    pub is_bound: &'a dyn Fn(&str) -> bool,
    pub latency: Latency<'a>,
    pub has_jump_tables: bool,
    pub is_quick: bool,
    pub callees: &'a Callees,
}

/// What the passes know about a function that is tidy.
struct Context<'a> {
    cfg: Cfg,
    loops: Loops,
    aliases: &'a Aliases<'a>,
}
