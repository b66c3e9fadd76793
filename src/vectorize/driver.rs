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
use super::report::{LoopReport, Reports};
use super::straight::{self, Stretch};
use crate::analysis::{Aliases, LoopId, Loops};
use crate::ir::{Block, Cfg, Function, Module, Signature, Symbol};
use crate::opt::{Repeater, body_size, close_loops, unbranch};
use crate::target::Machine;

/// A scalar loop that runs for counts below this is not worth unrolling.
const LONG_REST: u32 = 12;

/// Nor is one of more instructions.
const SMALL_LOOP: usize = 12;
const REST_COPIES: usize = 4;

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

/// Adds a report for each loop to `reports`, and one for each stretch of other code that it packs.
pub(crate) fn run(
    module: &Module,
    (symbol, signature): (Symbol, &Signature),
    function: &mut Function,
    machine: &dyn Machine,
    settings: &Settings,
    reports: &mut Reports,
) {
    // The blocks of the input that have no vector code in front of them, and may have some.
    let mut is_open: Vec<bool> = function.blocks().map(|block| !function[block].cold).collect();
    let growth = &Cell::new(0);
    let mut log = Log::new();
    let mut retries: Option<Vec<Retry>> = None;
    let mut cfg = Cfg::new(function);
    let mut loops = Loops::new(&cfg);
    let mut is_done = loops.all().len() == 0;
    loop {
        let stretches = if is_done { open_stretches(function, &is_open, settings) } else { Vec::new() };
        if is_done && stretches.is_empty() {
            break;
        }
        let closed = &if is_done { SmallVec::new() } else { close_loops(function, &cfg, &loops) };
        let aliases = &Aliases::new(module, signature);
        let is_irreducible = cfg.order().iter().filter(|&&block| cfg.heads_cycle(block)).count() > loops.all().len();
        let context = Context {
            module,
            symbol,
            function,
            cfg: &cfg,
            loops: &loops,
            closed,
            is_irreducible,
            aliases,
            assumes_noalias: false,
            machine,
            settings,
            growth,
        };
        if is_done {
            for stretch in &pack_stretches(&context, stretches, reports) {
                replace(function, stretch, machine);
            }
            break;
        }
        let work = match retries.take() {
            None => first_round(&context, &mut log),
            Some(retries) => later_round(&context, retries, &mut log),
        };
        let planned = work.iter().filter(|(work, _)| work.peeled == 0).map(|(work, _)| work.id);
        let barred = loops.all().filter(|&id| context.hints(id).enable == Some(false) || context.is_kept_scalar(id));
        for block in planned.chain(barred).flat_map(|id| loops.blocks(id)) {
            is_open.get_mut(block.index()).into_iter().for_each(|is_open| *is_open = false);
        }
        is_done = retries.insert(carry_out(function, &cfg, &loops, machine, work)).is_empty();
        if !is_done {
            cfg = Cfg::new(function);
            loops = Loops::new(&cfg);
            is_done = loops.all().len() == 0;
        }
    }
    let reports = &mut reports.loops;
    let first = reports.len();
    while let Some((report, leader)) = log.pop() {
        match leader {
            Some(leader) => log[leader].0.fallbacks.insert(0, report),
            None => reports.push(report),
        }
    }
    reports[first..].reverse();
}

fn open_stretches(function: &Function, is_open: &[bool], settings: &Settings) -> Vec<(Block, Range<usize>)> {
    let is_scalar =
        settings.vf == Some(1) && settings.uf.is_none_or(|uf| uf == 1) || function.attributes.avoids_vectors;
    let blocks = function.blocks().zip(is_open).filter(|&(_, &is_open)| is_open && !is_scalar);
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
fn carry_out(function: &mut Function, cfg: &Cfg, loops: &Loops, machine: &dyn Machine, agenda: Agenda) -> Vec<Retry> {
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
        if doubt >= Doubt::Size && loops.is_innermost(id) {
            retries.push(Retry { header, allowed: allowed.without(Liberties::GUESS), entry, is_fallback: true });
        } else if !choice.is_rare {
            // Unless the scalar loop is what usually runs, no later pass works on it.
            function[header].hints.enable = Some(false);
            if loops.is_innermost(id) {
                tune_rest(function, (cfg, loops), id, &choice, doubt, &mut repeater);
            }
        }
        execute(function, &plan, &choice, machine, Anchors { preheader, header });
    }
    repeater.finish(function);
    retries
}

/// Gives the scalar loop behind a plan the little tuning that is worth its compile time.
fn tune_rest(
    function: &mut Function,
    (cfg, loops): (&Cfg, &Loops),
    id: LoopId,
    choice: &Choice,
    doubt: Doubt,
    repeater: &mut Repeater,
) {
    let may_run_long = doubt == Doubt::Overlap || choice.break_even >= LONG_REST;
    let may_run = may_run_long || !choice.stages.runs_all || choice.least_iterations() > 1;
    if may_run && unbranch(function, cfg, loops, &[id]) {
        return;
    }
    if may_run_long && body_size(function, loops.blocks(id)).is_some_and(|size| size <= SMALL_LOOP) {
        repeater.unroll(function, cfg, loops, id, REST_COPIES);
    }
}
