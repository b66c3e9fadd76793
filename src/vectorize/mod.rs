//! Plans each loop, and writes the best plan in front of it.
//!
//! ```text
//! loop ─▶ lift ─▶ transforms ─▶ plan ─▶ cost, choose VF and UF ─▶ expand regions ─▶ execute
//! ```
//!
//! Only executing changes the function. It needs loops with preheaders and single latches, and no switch.

mod choose;
mod condition;
mod context;
mod cost;
mod draft;
mod evolution;
mod execute;
mod liberties;
mod lift;
mod math;
mod report;
mod site;
mod sums;
mod transform;

use std::cell::Cell;

use smallvec::SmallVec;

pub(crate) use context::Settings;
pub use report::{Candidate, LoopReport, Remark, plans_to_dot};

use crate::analysis::{Aliases, LoopId, Loops};
use crate::ir::{Cfg, Function, Module, Quoted, Signature, Symbol};
use crate::plan::{Order, Plan, Printer};
use crate::target::Machine;
use choose::{Choice, Verdict};
use context::Context;
use draft::Draft;
use liberties::Liberties;
use report::{Description, Outcome, Refusal};
use transform::Findings;

/// The most instructions, blocks and carried values in a loop that is planned.
const MAX_INSTRUCTIONS: usize = 20_000;
const MAX_BLOCKS: usize = 1024;
const MAX_CARRIED: usize = 256;
/// An inner loop that gains less is weighed against the loop around it.
const AMPLE_GAIN: f32 = 12.0;

/// A loop with what is to become of it.
struct Decision {
    id: LoopId,
    work: Option<(Plan, Choice)>,
    /// The expected speed-up, where a bet on a stride counts for nothing.
    gain: f32,
    report: LoopReport,
}

/// Adds a report for each loop to `reports`.
pub(crate) fn run(
    module: &Module,
    (symbol, signature): (Symbol, &Signature),
    function: &mut Function,
    machine: &dyn Machine,
    settings: &Settings,
    reports: &mut Vec<LoopReport>,
) {
    let cfg = Cfg::new(function);
    let loops = Loops::new(&cfg);
    if loops.all().len() == 0 {
        return;
    }
    let closed = crate::opt::close_loops(function, &cfg, &loops);
    let aliases = Aliases::new(module, signature);
    let context = Context {
        module,
        symbol,
        function,
        cfg: &cfg,
        loops: &loops,
        closed: &closed,
        aliases: &aliases,
        machine,
        settings,
        growth: &Cell::new(0),
    };
    for Decision { id, work, report, .. } in context.decide_all() {
        if let (Some((plan, choice)), Some(preheader)) = (&work, loops.entry(&cfg, id)) {
            execute::execute(function, plan, choice, machine, execute::Anchors { preheader, header: loops.header(id) });
        }
        reports.push(report);
    }
}

impl Context<'_> {
    /// Decides on the innermost loops in order, and lets a loop around some take their place if it does better.
    fn decide_all(&self) -> Vec<Decision> {
        let loops = self.loops;
        let mut innermost: SmallVec<[LoopId; 4]> = loops.all().filter(|&id| loops.is_innermost(id)).collect();
        innermost.sort_by_key(|&id| self.cfg.rank(loops.header(id)));
        let mut decisions = Vec::with_capacity(innermost.len());
        for siblings in innermost.chunk_by(|&a, &b| loops.parent(a) == loops.parent(b)) {
            let first = decisions.len();
            decisions.extend(siblings.iter().map(|&id| self.decide(id)));
            let gain = decisions[first..].iter().map(|decision: &Decision| decision.gain).fold(1.0, f32::max);
            let holds_only_these = |parent: LoopId| {
                loops
                    .blocks(parent)
                    .iter()
                    .filter_map(|&block| loops.around(block))
                    .all(|id| id == parent || siblings.contains(&id))
            };
            let is_asked_for = |parent: LoopId| {
                self.hints(parent).enable == Some(true) || self.hints(parent).vf.is_some_and(|vf| vf > 1)
            };
            if let Some(parent) = loops.parent(siblings[0])
                && (gain < AMPLE_GAIN || is_asked_for(parent))
                && holds_only_these(parent)
            {
                let outer = self.decide(parent);
                let is_alone = decisions[first..].iter().all(|decision| decision.work.is_none());
                if outer.work.is_some() && (outer.gain > gain || is_alone || is_asked_for(parent)) {
                    decisions.truncate(first);
                    decisions.push(outer);
                }
            }
        }
        decisions
    }

    fn decide(&self, id: LoopId) -> Decision {
        let header = self.function[self.loops.header(id)].label.clone();
        let function = self.module.name(self.symbol).into();
        let description = Description::default();
        let report = LoopReport {
            function,
            number: id.index(),
            header,
            pair: (1, 1),
            remark: None,
            checks: Vec::new(),
            description,
        };
        let mut decision = Decision { id, work: None, gain: 1.0, report };
        let (mut draft, findings) = match self.plan(id, &mut decision.report.description.steps) {
            Ok(planned) => planned,
            Err(refusal) => {
                decision.report.remark = Some(refusal.remark(self.function));
                return decision;
            }
        };
        let Verdict { choice, remark, speedup, candidates } = choose::choose(&draft, &findings);
        let report = &mut decision.report;
        report.remark = remark.map(|it| it.remark(self.function));
        report.description.candidates = candidates;
        if let Some(choice) = &choice {
            report.pair = (choice.vf, choice.uf);
            let checks = &draft.guards.checks;
            report.checks = checks.iter().map(|check| check.purpose).collect();
            decision.gain = if checks.iter().any(|check| check.is_guess) { 1.0 } else { speedup };
            transform::expand_regions(&mut draft.plan);
            self.verify("expand regions", &draft.plan, Order::Scheduled);
        }
        if self.settings.describe {
            self.describe(&draft, choice.as_ref(), report);
        }
        decision.work = choice.map(|choice| (draft.plan, choice));
        decision
    }

    /// Builds a plan, and starts over without any liberty that it fails by. `steps` gets its text after each transform.
    fn plan(&self, id: LoopId, steps: &mut Vec<(&'static str, String)>) -> Outcome<(Draft<'_>, Findings)> {
        self.admit(id)?;
        let mut allowed = Liberties::ALL;
        loop {
            let mut draft = Draft::new(self, id, allowed);
            steps.clear();
            let built = transform::build(&mut draft, |name, plan, order| {
                self.verify(name, plan, order);
                if self.settings.describe {
                    steps.push((name, Printer::new(plan, self.module, self.function).text(&self.title(id))));
                }
            });
            match built {
                Ok(findings) => return Ok((draft, findings)),
                Err(refusal) if refusal.blames.among(draft.taken()) == Liberties::NONE => return Err(refusal),
                Err(refusal) => allowed = allowed.without(refusal.blames.among(draft.taken())),
            }
        }
    }

    fn verify(&self, transform: &str, plan: &Plan, order: Order) {
        if self.settings.verify
            && let Err(fault) = plan.verify(order)
        {
            panic!("the plan is broken after `{transform}`: {fault}");
        }
    }

    fn admit(&self, id: LoopId) -> Outcome<()> {
        if self.hints(id).enable == Some(false) {
            return Err(Refusal::new("its metadata turns vectorizing off"));
        }
        if self.function.attributes.avoids_vectors {
            return Err(Refusal::new("its function is to leave the vector registers alone"));
        }
        if self.size(id) > MAX_INSTRUCTIONS || self.loops.blocks(id).len() > MAX_BLOCKS {
            return Err(Refusal::new("it has more than 20,000 instructions or 1,024 blocks"));
        }
        if self.function.phis(self.loops.header(id)).len() > MAX_CARRIED {
            return Err(Refusal::new("it carries more than 256 values"));
        }
        Ok(())
    }

    fn describe(&self, draft: &Draft<'_>, choice: Option<&Choice>, report: &mut LoopReport) {
        let stages = choice
            .iter()
            .flat_map(|choice| &choice.stages.list)
            .map(|it| format!("{}x{} {:?}", it.vf, it.uf, it.mode).to_lowercase());
        let outcome = match choice {
            Some(Choice { vf, uf, .. }) => format!("VF={vf} UF={uf} ({})", stages.collect::<Vec<_>>().join(", ")),
            None => "not used".into(),
        };
        let title = format!("{}: {outcome}", self.title(draft.id));
        let plan = &draft.plan;
        let printer = Printer::new(plan, self.module, self.function);
        let prices =
            cost::Prices { machine: self.machine, plan, vf: report.vf(), is_masked: false, odds: cost::Odds::USUAL };
        let in_loop: Vec<_> = plan.loop_recipes().collect();
        let prefix = format!("f{}_loop{}", self.symbol.0, draft.id.index());
        let cycles = |id| in_loop.contains(&id).then(|| prices.cycles(id));
        report.description.dot = Some(printer.dot(&prefix, &title, &cycles));
        report.description.recipes = printer.snapshot(&cycles);
        report.description.text = Some(printer.text(&title));
    }

    fn title(&self, id: LoopId) -> String {
        let header = self.loops.header(id);
        let label =
            self.function[header].label.text().map_or_else(|| header.0.to_string(), |label| Quoted(label).to_string());
        format!("for %{label} in @{}", Quoted(self.module.name(self.symbol)))
    }
}
