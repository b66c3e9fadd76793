//! Clean-up before and after vectorizing, in a few linear passes. Each looks for its own work first,
//! so input that is already clean pays for little more than one [`tidy`].

mod aside;
mod blocks;
mod carry;
mod closed;
mod combine;
mod copy;
mod counters;
mod dead;
mod expand;
mod flatten;
mod fold;
mod hoist;
mod inline;
mod library;
mod loops;
mod memory;
mod narrow;
mod numbering;
mod predict;
mod rotate;
mod selects;
mod share;
mod simplify;
mod slots;
mod switch;
mod thread;
mod unroll;
mod unswitch;

#[cfg(test)]
mod tests;

pub(crate) use closed::close_loops;
pub(crate) use fold::fold;
use library::recognize_library_calls;

use crate::analysis::{Aliases, Loops};
use crate::ir::{Cfg, Function, Module, Signature};

/// What the passes know about a function that is tidy.
struct Context<'a> {
    cfg: Cfg,
    loops: Loops,
    aliases: &'a Aliases<'a>,
}

/// A pass says whether it changed anything. Those of one group keep the context true for each other.
type Pass = fn(&mut Function, &Context<'_>) -> bool;

const GROUPS: [&[Pass]; 12] = [
    &[thread::run_again],
    &[share::loads],
    &[share::stores, flatten::run],
    &[rotate::run],
    &[rotate::run],
    &[expand::run],
    &[expand::run],
    &[hoist::run],
    &[counters::run, narrow::run],
    &[unswitch::run],
    &[unswitch::run],
    &[hoist::keep_in_registers],
];

/// Makes what a simple front end emits look like what an optimizer leaves. Leaves no switch, and
/// gives each loop a preheader and a single latch.
pub(crate) fn prepare(
    module: &Module,
    signature: &Signature,
    function: &mut Function,
    is_bound: &dyn Fn(&str) -> bool,
) {
    inline::run(module, signature, function);
    recognize_library_calls(module, function, is_bound);
    if slots::promote(function) {
        thread::run(function);
    }
    switch::lower(function);
    let aliases = Aliases::new(module, signature);
    let mut context = tidy(function, &aliases);
    for group in GROUPS {
        if group.iter().fold(false, |changed, pass| pass(function, &context) | changed) {
            context = tidy(function, &aliases);
        }
    }
}

/// Tidies what the vectorizer wrote, and tunes the loops that it left.
pub(crate) fn finish(module: &Module, signature: &Signature, function: &mut Function) {
    let loops = simplify_plainly(function);
    aside::run(function, &loops);
    let mut changed = carry::run(function, &Aliases::new(module, signature));
    if loops.all().any(|id| unroll::may_unroll(function, &loops, id)) {
        let (mut cfg, mut loops) = loops::canonicalize(function);
        if predict::run(function, &loops) {
            dead::remove(function);
            (cfg, loops) = loops::canonicalize(function);
            changed = true;
        }
        changed |= unroll::run(function, &cfg, &loops);
    }
    if changed {
        let loops = simplify_plainly(function);
        unroll::step_from_phis(function, &loops);
    }
}

/// Returns the loops as they were before blocks were joined.
fn simplify_plainly(function: &mut Function) -> Loops {
    let (cfg, loops) = loops::canonicalize(function);
    simplify::run(function, &cfg, &loops, fold, None);
    dead::remove(function);
    blocks::merge(function);
    loops
}

fn tidy<'a>(function: &mut Function, aliases: &'a Aliases<'a>) -> Context<'a> {
    blocks::merge(function);
    let (mut cfg, mut loops) = loops::canonicalize(function);
    let removed_edge = simplify::run(function, &cfg, &loops, combine::combine, Some(aliases));
    dead::remove(function);
    let skipped = blocks::skip_empty(function, &cfg, &loops);
    if blocks::merge(function) || skipped || removed_edge {
        (cfg, loops) = loops::canonicalize(function);
    }
    Context { cfg, loops, aliases }
}
