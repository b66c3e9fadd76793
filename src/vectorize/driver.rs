//! Takes the loops of a function through planning and executing, and those that need it through both again.
//!
//! A loop comes round again after its first iterations have been peeled, or as the scalar loop behind a plan that
//! rests on a guess. Each time it has a liberty less, so there are at most three rounds.

use std::cell::Cell;

use smallvec::SmallVec;

use super::context::{Context, Settings};
use super::decide::{Decision, Work};
use super::draft::Doubt;
use super::execute::{Anchors, execute};
use super::liberties::Liberties;
use super::report::LoopReport;
use crate::analysis::{Aliases, Loops};
use crate::ir::{Block, Cfg, Function, Module, Signature, Symbol};
use crate::opt::{Peeler, close_loops};
use crate::target::Machine;

/// A scalar loop that runs for counts below this is not worth unrolling.
const LONG_REST: u32 = 8;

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

/// Adds a report for each loop to `reports`.
pub(crate) fn run(
    module: &Module,
    (symbol, signature): (Symbol, &Signature),
    function: &mut Function,
    machine: &dyn Machine,
    settings: &Settings,
    reports: &mut Vec<LoopReport>,
) {
    let growth = &Cell::new(0);
    let mut log = Log::new();
    let mut retries: Option<Vec<Retry>> = None;
    while retries.as_ref().is_none_or(|retries| !retries.is_empty()) {
        let cfg = &Cfg::new(function);
        let loops = &Loops::new(cfg);
        if loops.all().len() == 0 {
            break;
        }
        let closed = &close_loops(function, cfg, loops);
        let aliases = &Aliases::new(module, signature);
        let is_irreducible = cfg.order().iter().filter(|&&block| cfg.heads_cycle(block)).count() > loops.all().len();
        let context = Context {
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
        };
        let work = match retries {
            None => first_round(&context, &mut log),
            Some(retries) => later_round(&context, retries, &mut log),
        };
        retries = Some(carry_out(function, cfg, loops, machine, work));
    }
    let first = reports.len();
    while let Some((report, leader)) = log.pop() {
        match leader {
            Some(leader) => log[leader].0.fallbacks.insert(0, report),
            None => reports.push(report),
        }
    }
    reports[first..].reverse();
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
    let mut peeler: Option<Peeler> = None;
    for (Work { id, plan, choice, peeled, doubt, allowed }, entry) in agenda {
        let header = loops.header(id);
        let was_peeled = !allowed.contains(Liberties::PEEL);
        let allowed = allowed.without(Liberties::PEEL);
        if peeled > 0 {
            peeler.get_or_insert_default().peel(function, cfg, loops, id, peeled);
            retries.push(Retry { header, allowed, entry, is_fallback: false });
            continue;
        }
        let preheader = loops.entry(cfg, id).expect("a planned loop has a preheader");
        if choice.is_rare && plan.has_early_exit() && was_peeled {
            for &block in loops.blocks(id).iter().chain([&preheader]) {
                function[block].cold = true;
            }
        }
        execute(function, &plan, &choice, machine, Anchors { preheader, header });
        // A scalar loop that only finishes what the vector code leaves must not grow. One that may run in its place is tuned.
        if doubt == Doubt::Remote && choice.break_even < LONG_REST {
            function[header].hints.enable = Some(false);
        } else if doubt >= Doubt::Size && loops.is_innermost(id) {
            retries.push(Retry { header, allowed: allowed.without(Liberties::GUESS), entry, is_fallback: true });
        }
    }
    if let Some(peeler) = peeler {
        peeler.finish(function);
    }
    retries
}
