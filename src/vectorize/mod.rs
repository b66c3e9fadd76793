//! Plans each loop, and writes the best plan in front of it.
//!
//! ```text
//! loop ─▶ lift ─▶ transforms ─▶ plan ─▶ cost, choose VF and UF ─▶ expand regions ─▶ execute
//! ```
//!
//! Only executing changes the function. It needs loops with preheaders and single latches, and no switch.

mod choose;
mod condition;
mod cost;
mod draft;
mod evolution;
mod execute;
mod lift;
mod math;
mod report;
mod site;
mod transform;

use std::cell::Cell;

use smallvec::SmallVec;

pub use report::{Candidate, LoopReport, Remark, plans_to_dot};

use crate::analysis::{Aliases, Location, LoopId, Loops};
use crate::ir::{Block, Cfg, Function, LoopHints, Module, Op, Quoted, Signature, Symbol, Type, Value};
use crate::plan::{Emit, Kind, Plan, Printer, Recipe};
use crate::target::Machine;
use choose::{Choice, Verdict};
use draft::Draft;
use report::{Description, Refusal};

/// The most instructions, blocks and carried values in a loop that is planned.
const MAX_INSTRUCTIONS: usize = 20_000;
const MAX_BLOCKS: usize = 1024;
const MAX_CARRIED: usize = 256;
/// An inner loop that gains less is weighed against the loop around it.
const AMPLE_GAIN: f32 = 12.0;

type Outcome<T> = Result<T, Refusal>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub vf: Option<u32>,
    pub uf: Option<u32>,
    pub read_ahead: bool,
    pub approximate_math: bool,
    pub verify: bool,
    pub describe: bool,
}

/// What planning may look at.
#[derive(Clone, Copy)]
struct Context<'a> {
    module: &'a Module,
    symbol: Symbol,
    function: &'a Function,
    cfg: &'a Cfg,
    loops: &'a Loops,
    closed: &'a [bool],
    aliases: &'a Aliases<'a>,
    machine: &'a dyn Machine,
    settings: &'a Settings,
    /// The instructions that the loops chosen so far come to.
    growth: &'a Cell<usize>,
}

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
            execute::execute(function, plan, choice, execute::Anchors { preheader, header: loops.header(id) });
        }
        reports.push(report);
    }
}

/// Whether a recipe must stay even if nothing uses its values.
fn has_effect(function: &Function, recipe: &Recipe) -> bool {
    match (recipe.kind, recipe.kind.op()) {
        (_, Some(Op::Call(site))) => function.calls[site as usize].effects.is_observable(),
        (Kind::Emit(emit), _) => {
            matches!(
                emit,
                Emit::BailIf | Emit::ExitIf | Emit::Enter | Emit::Repeat | Emit::LiveOut(_) | Emit::Resume(_)
            )
        }
        (kind, _) => kind.stores(),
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
            let holds_only_these = |&parent: &LoopId| {
                loops
                    .blocks(parent)
                    .iter()
                    .filter_map(|&block| loops.around(block))
                    .all(|id| id == parent || siblings.contains(&id))
            };
            let is_asked_for = |parent: LoopId| {
                self.hints(parent).enable == Some(true) || self.hints(parent).vf.is_some_and(|vf| vf > 1)
            };
            if let Some(parent) =
                loops.parent(siblings[0]).filter(|&it| gain < AMPLE_GAIN || is_asked_for(it)).filter(holds_only_these)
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
        let steps = &mut decision.report.description.steps;
        let built = self
            .build(id, false, steps)
            .or_else(|refusal| if refusal.may_retry { self.build(id, true, steps) } else { Err(refusal) });
        let mut draft = match built {
            Ok(draft) => draft,
            Err(refusal) => {
                decision.report.remark = Some(refusal.remark(self.function));
                return decision;
            }
        };
        let Verdict { choice, remark, speedup, candidates } = choose::choose(&draft);
        let report = &mut decision.report;
        report.remark = remark.map(|it| it.remark(self.function));
        report.description.candidates = candidates;
        if let Some(choice) = &choice {
            report.pair = (choice.vf, choice.uf);
            report.checks = draft.checks.iter().map(|check| check.purpose).collect();
            decision.gain = if draft.traits.guesses_stride { 1.0 } else { speedup };
            transform::expand_regions(&mut draft.plan);
        }
        if self.settings.verify {
            draft.plan.verify().unwrap_or_else(|fault| panic!("the plan is broken: {fault}"));
        }
        if self.settings.describe {
            self.describe(&draft, choice.as_ref(), report);
        }
        decision.work = choice.map(|choice| (draft.plan, choice));
        decision
    }

    fn build(&self, id: LoopId, cautious: bool, steps: &mut Vec<(&'static str, String)>) -> Outcome<Draft<'_>> {
        let blocks = self.loops.blocks(id);
        let size = blocks.iter().map(|&block| self.function[block].insts.len()).sum();
        if self.hints(id).enable == Some(false) {
            return Err(Refusal::new("its metadata turns vectorizing off"));
        }
        if self.function.attributes.avoids_vectors {
            return Err(Refusal::new("its function is to leave the vector registers alone"));
        }
        if size > MAX_INSTRUCTIONS || blocks.len() > MAX_BLOCKS {
            return Err(Refusal::new("it has more than 20,000 instructions or 1,024 blocks"));
        }
        if self.function.phis(self.loops.header(id)).len() > MAX_CARRIED {
            return Err(Refusal::new("it carries more than 256 values"));
        }
        let mut draft = Draft::new(self, id, size, cautious);
        steps.clear();
        for (name, transform) in transform::TRANSFORMS {
            transform(&mut draft)?;
            if self.settings.describe {
                steps.push((name, Printer::new(&draft.plan, self.module, self.function).text(&self.title(id))));
            }
        }
        Ok(draft)
    }

    fn describe(&self, draft: &Draft<'_>, choice: Option<&Choice>, report: &mut LoopReport) {
        let stages = choice
            .iter()
            .flat_map(|choice| &choice.stages)
            .map(|it| format!("{}x{} {:?}", it.vf, it.uf, it.mode).to_lowercase());
        let outcome = match choice {
            Some(Choice { vf, uf, .. }) => format!("VF={vf} UF={uf} ({})", stages.collect::<Vec<_>>().join(", ")),
            None => "not used".into(),
        };
        let title = format!("{}: {outcome}", self.title(draft.id));
        let plan = &draft.plan;
        let printer = Printer::new(plan, self.module, self.function);
        let prices = cost::Prices { machine: self.machine, plan, vf: report.vf(), mirrored: draft.traits.mirrored };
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

    /// The preheader and the latch of a loop.
    fn ends(&self, id: LoopId) -> Outcome<(Block, Block)> {
        let preheader = self.loops.entry(self.cfg, id).filter(|&block| self.function.successors(block).len() == 1);
        preheader.zip(self.loops.latch(self.cfg, id)).ok_or(Refusal::new("it has several entrances or latches"))
    }

    fn hints(&self, id: LoopId) -> LoopHints {
        let hints = self.function[self.loops.header(id)].hints;
        let vf = hints.vf.filter(|vf| vf.is_power_of_two()).map(|vf| vf.min(choose::MAX_VF));
        LoopHints { vf, uf: hints.uf.map(|uf| uf.clamp(1, choose::MAX_UF)), ..hints }
    }

    /// Whether the values that leave a loop do so through phis.
    fn is_closed(&self, id: LoopId) -> bool {
        self.closed[id.index()]
    }

    fn is_constant(&self, location: &Location) -> bool {
        self.aliases.is_constant(self.function, location)
    }

    /// Whether so many bytes at an offset from a pointer can be read at any time.
    fn is_readable(&self, base: Value, offset: i64, bytes: u64) -> bool {
        let end = u64::try_from(offset).ok().and_then(|offset| offset.checked_add(bytes));
        end.is_some_and(|end| end <= self.aliases.readable_bytes(self.function, base))
    }

    /// The vector of an element that fills a register.
    fn natural(&self, element: Type) -> Type {
        element.widened((self.machine.vector_bits() / element.bits()).clamp(2, choose::MAX_VF))
    }
}
