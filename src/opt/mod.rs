//! Clean-up before and after vectorizing, in a few linear passes.

mod blocks;
mod closed;
mod dead;
mod evaluate;
mod fold;
mod loops;
mod simplify;
mod switch;

pub(crate) use closed::close_loops;
pub(crate) use evaluate::evaluate;
pub(crate) use fold::fold;

use crate::ir::{Function, Module, Signature};

/// Leaves no switch, and gives each loop a preheader and a single latch.
pub(crate) fn prepare(_module: &Module, _signature: &Signature, function: &mut Function) {
    switch::lower(function);
    let (cfg, loops) = loops::canonicalize(function);
    simplify::run(function, &cfg, &loops);
    dead::remove(function);
    blocks::merge(function);
}

/// Tidies what the vectorizer wrote.
pub(crate) fn finish(_module: &Module, function: &mut Function) {
    let (cfg, loops) = loops::canonicalize(function);
    simplify::run(function, &cfg, &loops);
    dead::remove(function);
    blocks::merge(function);
}
