//! The clean-up passes by name and in order, and the driver that reports each to an observer.

use super::simplify::Rules;
use super::{
    Context, Inputs, aside, blocks, bytes, carry, counters, dead, dispatch, expand, fan_in, flatten, hoist, inline,
    library, loops, narrow, phases, predict, rotate, settle, share, short, simplify, slots, switch, thread, touch,
    unbranch, unnest, unroll, unswitch, weigh,
};
use crate::analysis::{Aliases, Flow};
use crate::ir::Function;

/// Makes what a simple front end emits look like what an optimizer leaves. Leaves no switch, and
/// gives each loop a preheader and a single latch.
pub(crate) const PREPARE: Stage = Stage {
    name: "prepare",
    passes: &[
        Pass::plain("inline", inline::run),
        Pass::plain("library-calls", |function, inputs| library::run(inputs.module, function, inputs.is_bound)),
        FAN_IN,
        Pass::plain("sroa", |function, _| slots::promote(function)),
        Pass::plain("thread", |function, _| thread::run(function)).only(When::PreviousChanged),
        Pass::plain("lower-switches", |function, _| switch::lower(function)),
        FAN_IN.only(When::PreviousChanged),
        SIMPLIFY,
        // Folding brings more constants to light.
        Pass::plain("compare-bytes", bytes::run),
        SIMPLIFY,
        Pass::analyzed("thread-again", thread::run_again),
        SIMPLIFY,
        Pass::stateful("weigh", |function, state| Outcome::tidy_if(weigh::function(function, state.context()))),
        Pass::analyzed("hoist-arm-loads", share::loads).only(When::LoopBranches),
        SIMPLIFY,
        // Sinking keeps the analyses true, so the arms that it empties are flattened at once.
        Pass::analyzed("sink-arm-stores", share::stores).only(When::LoopBranches),
        Pass::analyzed("flatten", flatten::run),
        SIMPLIFY,
        Pass::analyzed("rotate", rotate::run).only(When::LoopBranches),
        SIMPLIFY,
        // A rotation moves one test, and if that was on a running total, the counter's test may now be at the top.
        Pass::analyzed("rotate-again", rotate::run).only(When::PreviousChanged),
        SIMPLIFY,
        Pass::analyzed("unnest", unnest::run).only(When::LoopBranches).unless_quick(),
        SIMPLIFY,
        Pass::analyzed("unroll-whole", expand::run).only(When::LoopBranches).unless_quick(),
        SIMPLIFY,
        // The loop around one that has been unrolled is now innermost, as in a 3 × 3 filter.
        Pass::analyzed("unroll-whole-again", expand::run).only(When::PreviousChanged),
        SIMPLIFY,
        // The indices into a local array may be constants now.
        Pass::plain("sroa-again", |function, _| slots::promote(function)),
        SIMPLIFY,
        Pass::analyzed("licm", hoist::run),
        SIMPLIFY,
        Pass::stateful("counters", |function, state| counters::run(function, state.context())),
        Pass::analyzed("narrow-phis", narrow::run),
        SIMPLIFY,
        Pass::stateful("weigh-loops", |function, state| Outcome::tidy_if(weigh::loops(function, state.context()))),
        Pass::analyzed("unroll-phases", phases::run).unless_quick(),
        SIMPLIFY,
        Pass::analyzed("settle-flags", settle::run).unless_quick(),
        SIMPLIFY,
        Pass::analyzed("first-touch", touch::run).only(When::LoopBranches).unless_quick(),
        SIMPLIFY,
        Pass::analyzed("unswitch", unswitch::run).unless_quick(),
        SIMPLIFY,
        // A run takes one condition out of a loop, and an operation on two columns has one for each.
        Pass::analyzed("unswitch-again", unswitch::run).only(When::PreviousChanged),
        SIMPLIFY,
        Pass::analyzed("promote", hoist::keep_in_registers),
        SIMPLIFY,
    ],
};

/// Brings a callee to the size that it would add to a caller.
pub(super) const FOR_INLINING: Stage = Stage {
    name: "inline",
    passes: &[
        Pass::plain("inline", inline::run),
        FAN_IN,
        Pass::plain("sroa", |function, _| slots::promote(function)),
        Pass::plain("thread", |function, _| thread::run(function)).only(When::PreviousChanged),
        Pass::plain("lower-switches", |function, _| switch::lower(function)),
        FAN_IN.only(When::PreviousChanged),
        SIMPLIFY,
        Pass::analyzed("thread-again", thread::run_again),
        SIMPLIFY,
    ],
};

/// Tidies what the vectorizer wrote, and tunes the loops that it left.
pub(crate) const FINISH: Stage = Stage {
    name: "finish",
    passes: &[
        Pass::stateful("fold", fold_plainly),
        Pass::stateful("cold-calls", |function, state| Outcome::tidy_if(aside::run(function, &state.context().loops))),
        Pass::analyzed("carry-stores", |function, context| carry::run(function, context.aliases)),
        Pass::stateful("unbranch", remove_filter_branches).only(When::ScalarLoopIsLeft).unless_quick(),
        Pass::stateful("predict", branch_for_prediction).only(When::ScalarLoopIsLeft).unless_quick(),
        Pass::analyzed("unroll", |function, context| unroll::run(function, &context.cfg, &context.loops))
            .only(When::ScalarLoopIsLeft)
            .unless_quick(),
        Pass::plain("short-ways", |function, _| short::run(function)).unless_quick(),
        Pass::plain("thread-short-ways", |function, _| thread::run(function)).only(When::PreviousChanged),
        // The passes above leave copies and dead code.
        Pass::stateful("fold-again", fold_plainly).only(When::Untidy),
        Pass::stateful("rebase-steps", |function, state| {
            Outcome::tidy_if(unroll::step_from_phis(function, &state.context().loops))
        })
        .only(When::PreviousChanged),
        Pass::stateful("split-tests", |function, state| state.with_new_edges(predict::split_all(function))),
        Pass::stateful("jump-tables", |function, state| {
            state.with_new_edges(state.inputs.has_jump_tables && dispatch::run(function))
        }),
    ],
};

/// It runs once on any input, and then after each pass that finds work.
const SIMPLIFY: Pass = Pass::stateful("simplify", simplify_fully).only(When::Untidy);

const FAN_IN: Pass = Pass::plain("fan-in", |function, _| fan_in::run(function));

/// The passes on one side of the vectorizer.
pub(crate) struct Stage {
    pub name: &'static str,
    passes: &'static [Pass],
}

struct Pass {
    name: &'static str,
    when: When,
    /// Whether the quick effort leaves it out.
    is_for_speed: bool,
    body: Body,
}

#[derive(Clone, Copy)]
enum When {
    Always,
    /// The pass just before it in the list ran, and changed the function. After `simplify`, that means
    /// that the pass before that one found work.
    PreviousChanged,
    /// The stage has not folded the function yet, or a pass has left it [`Outcome::Untidy`] since.
    Untidy,
    /// Some loop has more than one block, as any does that holds another.
    LoopBranches,
    ScalarLoopIsLeft,
}

#[derive(Clone, Copy)]
enum Body {
    /// Needs no analyses. Returns whether it left the function untidy.
    Plain(fn(&mut Function, &Inputs<'_>) -> bool),
    /// Reads the analyses. Returns whether it left the function untidy.
    Analyzed(fn(&mut Function, &Context<'_>) -> bool),
    /// May also renew the analyses, or change the function and leave it tidy.
    Stateful(fn(&mut Function, &mut State<'_>) -> Outcome),
}

/// What a pass did to the function.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outcome {
    Unchanged,
    /// It may have changed it, but left nothing to fold.
    Tidy,
    /// It left work for the folder.
    Untidy,
}

/// What one pass hands to the next.
struct State<'a> {
    inputs: &'a Inputs<'a>,
    aliases: &'a Aliases<'a>,
    context: Option<Context<'a>>,
    /// Whether the edges have changed since that was made.
    is_stale: bool,
    is_untidy: bool,
    previous: Outcome,
}

impl Stage {
    /// In the order in which they run; `simplify` comes several times.
    pub fn pass_names(&self) -> impl Iterator<Item = &'static str> {
        self.passes.iter().map(|pass| pass.name)
    }

    /// Calls `observer` after each pass that runs, with its name and whether it may have changed the
    /// function. An error from there ends the stage. Gives the analyses of the result, if it has them.
    pub fn run<E>(
        &self,
        function: &mut Function,
        inputs: &Inputs<'_>,
        mut observer: impl FnMut(&'static str, &Function, bool) -> Result<(), E>,
    ) -> Result<Option<Flow>, E> {
        let aliases = Aliases::new(inputs.module, inputs.signature);
        let mut state = State {
            inputs,
            aliases: &aliases,
            context: None,
            is_stale: true,
            is_untidy: true,
            previous: Outcome::Unchanged,
        };
        for pass in self.passes {
            if pass.is_for_speed && inputs.is_quick || !state.calls_for(pass.when, function) {
                state.previous = Outcome::Unchanged;
                continue;
            }
            let outcome = match pass.body {
                Body::Plain(run) => Outcome::untidy_if(run(function, inputs)),
                Body::Analyzed(run) => Outcome::untidy_if(run(function, state.context())),
                Body::Stateful(run) => run(function, &mut state),
            };
            state.is_untidy |= outcome == Outcome::Untidy;
            state.is_stale |= outcome == Outcome::Untidy;
            state.previous = outcome;
            observer(pass.name, function, outcome != Outcome::Unchanged)?;
        }
        Ok(state.context.filter(|_| !state.is_stale).map(|Context { cfg, loops, .. }| Flow { cfg, loops }))
    }
}

impl Pass {
    const fn plain(name: &'static str, run: fn(&mut Function, &Inputs<'_>) -> bool) -> Pass {
        Pass { name, when: When::Always, is_for_speed: false, body: Body::Plain(run) }
    }

    const fn analyzed(name: &'static str, run: fn(&mut Function, &Context<'_>) -> bool) -> Pass {
        Pass { name, when: When::Always, is_for_speed: false, body: Body::Analyzed(run) }
    }

    const fn stateful(name: &'static str, run: fn(&mut Function, &mut State<'_>) -> Outcome) -> Pass {
        Pass { name, when: When::Always, is_for_speed: false, body: Body::Stateful(run) }
    }

    const fn only(self, when: When) -> Pass {
        Pass { when, ..self }
    }

    const fn unless_quick(self) -> Pass {
        Pass { is_for_speed: true, ..self }
    }
}

impl Outcome {
    pub fn tidy_if(changed: bool) -> Outcome {
        if changed { Outcome::Tidy } else { Outcome::Unchanged }
    }

    fn untidy_if(changed: bool) -> Outcome {
        if changed { Outcome::Untidy } else { Outcome::Unchanged }
    }
}

impl<'a> State<'a> {
    fn context(&self) -> &Context<'a> {
        self.context.as_ref().expect("each stage folds before a pass reads the analyses")
    }

    /// Gives each loop a preheader and one latch, and renews the analyses.
    fn canonicalize(&mut self, function: &mut Function) -> &Context<'a> {
        let Flow { cfg, loops } = loops::canonicalize(function);
        self.is_stale = false;
        self.context.insert(Context { cfg, loops, aliases: self.aliases })
    }

    /// The outcome of a pass that leaves nothing to fold, but changes edges if it changes anything.
    fn with_new_edges(&mut self, changed: bool) -> Outcome {
        self.is_stale |= changed;
        Outcome::tidy_if(changed)
    }

    fn calls_for(&self, when: When, function: &Function) -> bool {
        match when {
            When::Always => true,
            When::PreviousChanged => self.previous != Outcome::Unchanged,
            When::Untidy => self.is_untidy,
            When::LoopBranches => {
                let loops = &self.context().loops;
                loops.all().any(|id| loops.blocks(id).len() > 1)
            }
            When::ScalarLoopIsLeft => {
                let loops = &self.context().loops;
                loops.all().any(|id| unroll::may_unroll(function, loops, id))
            }
        }
    }
}

/// Folds with all the rules, and reuses loaded values. Leaves canonical loops, and analyses that are true.
fn simplify_fully(function: &mut Function, state: &mut State<'_>) -> Outcome {
    blocks::merge(function);
    let Context { cfg, loops, aliases } = state.canonicalize(function);
    let changed_edge = simplify::run(function, cfg, loops, Rules::All(aliases));
    dead::remove(function);
    let skipped = blocks::skip_empty(function, cfg, loops);
    let merged = blocks::merge(function);
    if merged || skipped || changed_edge {
        state.canonicalize(function);
    }
    state.is_untidy = false;
    Outcome::Tidy
}

/// Folds with the rules that keep the vectorizer's forms. Where that changes an edge, the analyses stay as they were.
fn fold_plainly(function: &mut Function, state: &mut State<'_>) -> Outcome {
    blocks::merge(function);
    let Context { cfg, loops, .. } = state.canonicalize(function);
    state.is_stale = simplify::run(function, cfg, loops, Rules::Plain);
    dead::remove(function);
    if state.is_stale {
        blocks::merge(function);
    }
    state.is_untidy = false;
    Outcome::Tidy
}

/// Leaves canonical loops and analyses that are true, as the next pass needs them.
fn remove_filter_branches(function: &mut Function, state: &mut State<'_>) -> Outcome {
    let Context { cfg, loops, .. } = state.canonicalize(function);
    if !unbranch::run(function, cfg, loops) {
        return Outcome::Tidy;
    }
    blocks::merge(function);
    state.canonicalize(function);
    Outcome::Untidy
}

/// Leaves them so too, for unrolling.
fn branch_for_prediction(function: &mut Function, state: &mut State<'_>) -> Outcome {
    if !predict::run(function, &state.context().loops, state.inputs.latency) {
        return Outcome::Unchanged;
    }
    dead::remove(function);
    state.canonicalize(function);
    Outcome::Untidy
}
