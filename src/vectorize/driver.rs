//! Takes the loops of a function through planning and executing, and those that need it through both again.
//!
//! A loop comes round again after its first iterations have been peeled, or as the scalar loop behind a plan that
//! rests on a guess. Each time it has a liberty less, so there are at most three rounds.

use std::cell::Cell;
use std::ops::Range;

use smallvec::SmallVec;

use super::choose::Choice;
use super::context::{Context, Settings};
use super::decide::{Decision, Work};
use super::draft::Doubt;
use super::execute::{Anchors, execute, replace};
use super::liberties::Liberties;
use super::nest::{self, NestReport, Surroundings};
use super::report::{LoopReport, Reports};
use super::straight::{self, Stretch};
use crate::analysis::{Aliases, Flow, LoopId, Loops};
use crate::ir::{Block, Cfg, Function, Module, Signature, Symbol, Unrolling};
use crate::opt::{Repeater, body_size, close_loops, unbranch};
use crate::target::Machine;

/// A scalar loop that runs for counts below this is not worth unrolling.
const LONG_REST: u32 = 12;

/// Nor is one of more instructions.
const SMALL_LOOP: usize = 12;
const REST_COPIES: u32 = 4;

/// A loop that comes round again.
struct Retry {
    header: Block,
    allowed: Liberties,
    /// The entry that the loop has in the log.
    entry: usize,
    /// Whether that entry's plan runs, and the new one is for the cases that it leaves.
    is_fallback: bool,
}

/// Reports, each with the earlier one whose plan it is a fallback for.
type Log = Vec<(LoopReport, Option<usize>)>;

/// What stays the same while a function is vectorized.
struct Task<'a> {
    module: &'a Module,
    symbol: Symbol,
    signature: &'a Signature,
    machine: &'a dyn Machine,
    settings: &'a Settings,
    growth: Cell<usize>,
}

/// What is known of a function until it changes.
struct Analyses<'a> {
    cfg: Cfg,
    loops: Loops,
    /// For each loop, whether it is in LCSSA form.
    closed: SmallVec<[bool; 8]>,
    aliases: Aliases<'a>,
}

impl Task<'_> {
    fn analyze(&self, function: &mut Function, flow: Option<Flow>) -> Analyses<'_> {
        let Flow { cfg, loops } = flow.unwrap_or_else(|| Flow::new(function));
        let closed = if loops.all().len() > 0 { close_loops(function, &cfg, &loops) } else { SmallVec::new() };
        Analyses { cfg, loops, closed, aliases: Aliases::new(self.module, self.signature) }
    }

    fn context<'a>(
        &'a self,
        function: &'a Function,
        Analyses { cfg, loops, closed, aliases }: &'a Analyses<'a>,
    ) -> Context<'a> {
        let Task { module, symbol, machine, settings, ref growth, .. } = *self;
        let is_irreducible = cfg.order().iter().filter(|&&block| cfg.heads_cycle(block)).count() > loops.all().len();
        Context {
            module,
            symbol,
            function,
            cfg,
            loops,
            closed,
            is_irreducible,
            aliases,
            assumes_noalias: false,
            machine,
            settings,
            growth,
        }
    }

    /// A forced pair is for the input's loops, so it leaves them in their order.
    fn plan_nests(
        &self,
        function: &mut Function,
        Analyses { cfg, loops, closed, aliases }: &Analyses<'_>,
    ) -> Vec<NestReport> {
        let Task { machine, settings, .. } = *self;
        let is_unwanted = settings.is_quick && settings.nest_plan.is_none() || function.attributes.is_small;
        if settings.vf.or(settings.uf).is_some() || function.attributes.avoids_vectors || is_unwanted {
            return Vec::new();
        }
        nest::run(
            function,
            &Surroundings { name: self.module.name(self.symbol), cfg, loops, closed, aliases, machine, settings },
        )
    }
}

/// Adds a report for each nest and each loop to `reports`, and one for each stretch of other code that it packs.
pub(crate) fn run(
    module: &Module,
    (symbol, signature): (Symbol, &Signature),
    (function, flow): (&mut Function, Option<Flow>),
    machine: &dyn Machine,
    settings: &Settings,
    reports: &mut Reports,
) {
    let task = Task { module, symbol, signature, machine, settings, growth: Cell::new(0) };
    // The blocks of the input that have no vector code in front of them, and may have some.
    let mut is_open: Vec<bool> = function.blocks().map(|block| !function[block].cold).collect();
    let mut known = task.analyze(function, flow);
    // The input's loops keep their numbers, whatever others are added.
    let headers: SmallVec<[Block; 8]> = known.loops.all().map(|id| known.loops.header(id)).collect();
    let nests = task.plan_nests(function, &known);
    let has_new_loops = nests.iter().any(|nest| nest.chosen() > 0);
    if has_new_loops {
        known = task.analyze(function, None);
    }
    reports.nests.extend(nests);
    let numbered: SmallVec<[Block; 8]> = known.loops.all().map(|id| known.loops.header(id)).collect();
    let mut log = Log::new();
    let mut retries: Option<Vec<Retry>> = None;
    while known.loops.all().len() > 0 {
        let Analyses { cfg, loops, .. } = &known;
        let context = task.context(function, &known);
        let work = match retries.take() {
            None => first_round(&context, &mut log),
            Some(retries) => later_round(&context, retries, &mut log),
        };
        let planned = work.iter().filter(|(work, _)| work.peeled == 0).map(|(work, _)| work.id);
        let barred = loops.all().filter(|&id| context.hints(id).enable == Some(false) || context.is_kept_scalar(id));
        for block in planned.chain(barred).flat_map(|id| loops.blocks(id)) {
            if let Some(is_open) = is_open.get_mut(block.index()) {
                *is_open = false;
            }
        }
        if retries.insert(carry_out(function, cfg, loops, &task, work)).is_empty() {
            break;
        }
        known = task.analyze(function, None);
    }
    let stretches = open_stretches(function, &is_open, settings);
    if !stretches.is_empty() {
        known.aliases = Aliases::new(module, signature);
        for stretch in &pack_stretches(&task.context(function, &known), stretches, reports) {
            replace(function, stretch, machine);
        }
    }
    let number =
        |now: usize| if has_new_loops { headers.iter().position(|&it| it == numbered[now]) } else { Some(now) };
    reports.loops.extend(tell(log, number));
}

/// The reports on the input's loops, each with its fallbacks. `number` gives a loop's number in the input, if it was there.
fn tell(mut log: Log, number: impl Fn(usize) -> Option<usize>) -> impl Iterator<Item = LoopReport> {
    let mut reports = Vec::new();
    while let Some((mut report, leader)) = log.pop() {
        let Some(number) = number(report.number) else { continue };
        report.number = number;
        match leader {
            Some(leader) => log[leader].0.fallbacks.insert(0, report),
            None => reports.push(report),
        }
    }
    reports.into_iter().rev()
}

fn open_stretches(function: &Function, is_open: &[bool], settings: &Settings) -> Vec<(Block, Range<usize>)> {
    let is_scalar = settings.vf == Some(1) && settings.uf.is_none_or(|uf| uf == 1);
    if is_scalar || settings.is_quick || function.attributes.avoids_vectors {
        return Vec::new();
    }
    let blocks = function.blocks().zip(is_open).filter(|&(_, &is_open)| is_open);
    blocks.flat_map(|(block, _)| straight::candidates(function, block).into_iter().map(move |it| (block, it))).collect()
}

/// This needs nothing of the context that executing plans has made stale.
fn pack_stretches(context: &Context<'_>, stretches: Vec<(Block, Range<usize>)>, reports: &mut Reports) -> Vec<Stretch> {
    let uses = straight::count_uses(context.function);
    let packed = stretches.into_iter().filter_map(|(block, range)| context.pack_stretch(block, range, &uses));
    let (stretches, told): (_, Vec<_>) = packed.unzip();
    reports.blocks.extend(told);
    stretches
}

/// What is to be done, each with its loop's entry in the log.
type Agenda = SmallVec<[(Work, usize); 1]>;

fn first_round(context: &Context<'_>, log: &mut Log) -> Agenda {
    let mut agenda = Agenda::new();
    for mut decision in context.decide_all() {
        let fallbacks = std::mem::take(&mut decision.fallbacks);
        let leader = log.len();
        note(decision, None, log, &mut agenda);
        for fallback in fallbacks {
            note(fallback, Some(leader), log, &mut agenda);
        }
    }
    agenda
}

fn note(Decision { work, report, .. }: Decision, leader: Option<usize>, log: &mut Log, agenda: &mut Agenda) {
    agenda.extend(work.map(|work| (work, log.len())));
    let is_peeled = agenda.last().is_some_and(|(work, entry)| *entry == log.len() && work.peeled > 0);
    // Until it has come round again, it is as though the peeled iterations were all.
    let report = if is_peeled { report.into_scalar("it runs only a few iterations") } else { report };
    log.push((report, leader));
}

fn later_round(context: &Context<'_>, retries: Vec<Retry>, log: &mut Log) -> Agenda {
    let mut agenda = Agenda::new();
    for Retry { header, allowed, entry, is_fallback } in retries {
        let Some(id) = context.loops.around(header).filter(|&id| context.loops.header(id) == header) else { continue };
        let mut decision = context.decide(id, allowed, None);
        decision.report.number = log[entry].0.number;
        if !is_fallback {
            decision.report.peeled = if decision.work.is_some() { log[entry].0.peeled } else { 0 };
            agenda.extend(decision.work.map(|work| (work, entry)));
            log[entry].0 = decision.report;
        } else if decision.work.is_some() {
            note(decision, Some(entry), log, &mut agenda);
        }
    }
    agenda
}

/// Executes the plans, and peels the loops that need it first. Neither touches the blocks of another loop.
fn carry_out(function: &mut Function, cfg: &Cfg, loops: &Loops, task: &Task<'_>, agenda: Agenda) -> Vec<Retry> {
    let Task { machine, settings, .. } = *task;
    let mut retries = Vec::new();
    let mut repeater = Repeater::default();
    for (Work { id, plan, choice, peeled, doubt, allowed }, entry) in agenda {
        let header = loops.header(id);
        let was_peeled = !allowed.contains(Liberties::PEEL);
        let allowed = allowed.without(Liberties::PEEL);
        if peeled > 0 {
            repeater.peel(function, cfg, loops, id, peeled);
            retries.push(Retry { header, allowed, entry, is_fallback: false });
            continue;
        }
        let preheader = loops.entry(cfg, id).expect("a planned loop has a preheader");
        if choice.is_rare && plan.has_early_exit() && was_peeled {
            for &block in loops.blocks(id).iter().chain([&preheader]) {
                function[block].cold = true;
            }
        }
        let hints = function[header].hints;
        let is_worth_more = loops.is_innermost(id) && !hints.is_spare && !hints.is_minor && !settings.is_quick;
        if doubt >= Doubt::Size && is_worth_more {
            retries.push(Retry { header, allowed: allowed.without(Liberties::GUESS), entry, is_fallback: true });
        } else if !choice.is_rare {
            // Unless the scalar loop is what usually runs, no later pass works on it.
            function[header].hints.enable = Some(false);
            if is_worth_more && tune_rest(function, (cfg, loops), id, &choice, doubt) {
                if settings.unrolls_late {
                    function[header].hints.unrolling = Some(Unrolling { factor: REST_COPIES, divides: false });
                } else {
                    repeater.unroll(function, cfg, loops, id, REST_COPIES as usize);
                }
            }
        }
        execute(function, &plan, &choice, machine, Anchors { preheader, header });
    }
    repeater.finish(function);
    retries
}

/// Gives the scalar loop behind a plan the little tuning that is worth its compile time. Returns whether to unroll it.
fn tune_rest(function: &mut Function, (cfg, loops): (&Cfg, &Loops), id: LoopId, choice: &Choice, doubt: Doubt) -> bool {
    let may_run_long = doubt == Doubt::Overlap || choice.break_even >= LONG_REST;
    let may_run = may_run_long || !choice.stages.runs_all || choice.least_iterations() > 1;
    if may_run && unbranch(function, cfg, loops, &[id]) {
        return false;
    }
    may_run_long && body_size(function, loops.blocks(id)).is_some_and(|size| size <= SMALL_LOOP)
}
