//! Decides what is to become of each loop: which of a nest gets the lanes, by which plan, and what runs where that does not.

use smallvec::SmallVec;

use super::choose::{self, Choice, Verdict};
use super::context::Context;
use super::draft::{Doubt, Draft};
use super::liberties::Liberties;
use super::report::{Description, LoopReport, NOALIAS, Outcome, Refusal};
use super::transform;
use super::{cost, short};
use crate::analysis::LoopId;
use crate::ir::{Block, Quoted};
use crate::plan::{Order, Plan, Printer};

/// The most instructions, blocks and carried values in a loop that is planned.
const MAX_INSTRUCTIONS: usize = 20_000;
const MAX_BLOCKS: usize = 1024;
const MAX_CARRIED: usize = 256;
/// An inner loop that gains less is weighed against the loop around it.
const AMPLE_GAIN: f32 = 12.0;

/// What is to become of a loop.
pub(super) struct Decision {
    pub work: Option<Work>,
    /// The expected speed-up, where a bet on a stride counts for nothing.
    gain: f32,
    /// The same if it runs long.
    full_gain: f32,
    pub report: LoopReport,
    /// For an outer loop, the plans of its inner loops in the iterations that it leaves.
    pub fallbacks: Vec<Decision>,
}

pub(super) struct Work {
    pub id: LoopId,
    pub plan: Plan,
    pub choice: Choice,
    /// The iterations to peel. If there are any, the plan only shows that to be worthwhile, and must not run.
    pub peeled: u32,
    /// The gravest among its checks.
    pub doubt: Doubt,
    pub allowed: Liberties,
}

/// What one strategy makes of a loop.
struct Contender<'a> {
    outcome: Outcome<(Draft<'a>, Verdict)>,
    /// The plan's text after each transform.
    steps: Vec<(&'static str, String)>,
    has_seeds: bool,
}

impl Contender<'_> {
    /// The iterations in a round. A forced pair goes to the plan that comes nearer to it.
    fn width(&self) -> u32 {
        let choice = self.outcome.as_ref().ok().and_then(|(_, verdict)| verdict.choice.as_ref());
        choice.map_or(0, |choice| choice.vf * choice.uf)
    }
    /// The lower, the better. A bet on a stride counts for nothing beside a plan that needs none.
    fn score(&self) -> f32 {
        let Ok((draft, verdict)) = &self.outcome else { return f32::INFINITY };
        let bets = draft.guards.checks.iter().any(|check| check.doubt == Doubt::Stride);
        if bets { verdict.score.max(f32::MAX) } else { verdict.score }
    }
}

impl Context<'_> {
    /// Decides on the innermost loops in order, and lets a loop around some take their place if it does better.
    pub(super) fn decide_all(&self) -> Vec<Decision> {
        let loops = self.loops;
        let mut innermost: SmallVec<[LoopId; 4]> = loops.all().filter(|&id| loops.is_innermost(id)).collect();
        innermost.sort_by_key(|&id| self.cfg.rank(loops.header(id)));
        let mut decisions = Vec::with_capacity(innermost.len());
        let is_quick = self.settings.is_quick;
        // Each of these has a loop planned again.
        let allowed = if is_quick { Liberties::ALL.without(Liberties::PEEL | Liberties::PACK) } else { Liberties::ALL };
        for siblings in innermost.chunk_by(|&a, &b| loops.parent(a) == loops.parent(b)) {
            let first = decisions.len();
            decisions.extend(siblings.iter().map(|&id| self.decide(id, allowed, None)));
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
                && (gain < AMPLE_GAIN && !is_quick || is_asked_for(parent))
                && holds_only_these(parent)
                && (is_asked_for(parent) || !siblings.iter().all(|&id| self.is_minor(id)))
            {
                let rival = decisions[first..].iter().map(|decision| decision.full_gain).fold(1.0, f32::max);
                let mut outer = self.decide(parent, allowed, Some(rival));
                let is_alone = decisions[first..].iter().all(|decision| decision.work.is_none());
                if outer.work.is_some() && (outer.gain > gain || is_alone || is_asked_for(parent)) {
                    let is_sure = |inner: &Decision| inner.work.as_ref().is_some_and(|work| work.doubt < Doubt::Stride);
                    outer.fallbacks = decisions.drain(first..).filter(is_sure).collect();
                    decisions.push(outer);
                }
            }
        }
        decisions
    }

    /// For an outer loop, `rival` is the speed-up that its inner loops can reach by themselves.
    pub(super) fn decide(&self, id: LoopId, allowed: Liberties, rival: Option<f32>) -> Decision {
        let mut decision = self.weigh(id, allowed, rival);
        // No report tells of an outer loop that stays scalar.
        if let Some(remark) = &mut decision.report.remark
            && remark.advice == Some(NOALIAS)
            && rival.is_none()
            && !self.settings.is_quick
        {
            let trial = Context { assumes_noalias: true, growth: &self.growth.clone(), ..*self };
            if !trial.weigh(id, allowed, None).report.has_lanes {
                remark.advice = None;
            }
        }
        decision
    }

    fn weigh(&self, id: LoopId, allowed: Liberties, rival: Option<f32>) -> Decision {
        let header = self.function[self.loops.header(id)].label.clone();
        let function = self.module.name(self.symbol).into();
        let description = Description::default();
        let report = LoopReport {
            function,
            number: id.index(),
            header,
            pair: (1, 1),
            pack_size: 1,
            remark: None,
            checks: Vec::new(),
            has_lanes: false,
            least_iterations: 0,
            peeled: 0,
            fallbacks: Vec::new(),
            description,
        };
        let mut decision = Decision { work: None, gain: 1.0, full_gain: 1.0, report, fallbacks: Vec::new() };
        let Contender { steps, outcome, .. } = self.best_strategy(id, allowed, rival);
        decision.report.description.steps = steps;
        let (mut draft, Verdict { mut choice, mut remark, speedup, full_speedup, candidates, .. }) = match outcome {
            Ok(planned) => planned,
            Err(refusal) => {
                decision.report.remark = Some(refusal.remark(self.function));
                return decision;
            }
        };
        self.growth.update(|before| before + choice.as_ref().map_or(0, |choice| choice.growth));
        // Only a search that would otherwise be vectorized gets this remark, so that its advice holds.
        if choice.is_some()
            && !self.is_forced(id)
            && (allowed.contains(Liberties::PEEL) || self.settings.is_quick)
            && let Err(refusal) = short::start_search(&mut draft)
        {
            choice = None;
            remark = Some(refusal);
        }
        let doubt = draft.guards.checks.iter().map(|check| check.doubt).max().unwrap_or(Doubt::Remote);
        if let Some(choice) = &mut choice
            && !self.is_forced(id)
        {
            short::stand_aside(&draft, choice);
        }
        let report = &mut decision.report;
        report.remark = remark.map(|it| it.remark(self.function));
        report.description.candidates = candidates;
        if let Some(choice) = &choice {
            report.pair = (choice.vf, choice.uf);
            report.checks = draft.guards.checks.iter().map(|check| check.purpose).collect();
            report.pack_size = draft.plan.pack_size();
            report.has_lanes = choice.vf * report.pack_size > 1 && draft.plan.has_lanes();
            report.least_iterations = choice.least_iterations();
            if doubt < Doubt::Stride {
                decision.gain = speedup;
                decision.full_gain = full_speedup;
            }
            report.peeled = draft.peeled();
            transform::expand_regions(&mut draft.plan);
            self.verify("expand regions", &draft.plan, Order::Scheduled);
        }
        if self.settings.describe {
            self.describe(&draft, choice.as_ref(), report);
        }
        let peeled = draft.peeled();
        decision.work = choice.map(|choice| Work { id, plan: draft.plan, choice, peeled, doubt, allowed });
        decision
    }

    /// Plans a loop without packs, and with them if it has any seeds. The plan with packs wins only if it is the faster.
    fn best_strategy(&self, id: LoopId, allowed: Liberties, rival: Option<f32>) -> Contender<'_> {
        let mut plain = self.plan(id, allowed.without(Liberties::PACK), rival);
        if !plain.has_seeds || !allowed.contains(Liberties::PACK) || self.is_kept_scalar(id) {
            return plain;
        }
        // A guess at a stride would take the rows of a block for one.
        let mut packed = self.plan(id, allowed.without(Liberties::GUESS | Liberties::PEEL), rival);
        if let (Ok((_, plain)), Ok((_, packed))) = (&mut plain.outcome, &mut packed.outcome) {
            plain.candidates.extend(packed.candidates.iter().skip(1));
            packed.candidates.clone_from(&plain.candidates);
        }
        let falls_short = self.hints(id).vf.or(self.settings.vf).is_some() && packed.width() < plain.width();
        if packed.score() < plain.score() && !falls_short { packed } else { plain }
    }

    /// Builds a plan and prices it. It starts over without any liberty that it fails by.
    fn plan(&self, id: LoopId, mut allowed: Liberties, rival: Option<f32>) -> Contender<'_> {
        let mut steps = Vec::new();
        let mut has_seeds = false;
        let outcome = self.admit(id).and_then(|()| {
            loop {
                let mut draft = Draft::new(self, id, allowed);
                steps.clear();
                let built = transform::build(&mut draft, |name, plan, order| {
                    self.verify(name, plan, order);
                    if self.settings.describe {
                        steps.push((
                            name,
                            Printer::new(plan, self.module, self.function).text(&self.title(self.loops.header(id))),
                        ));
                    }
                });
                has_seeds |= draft.has_seeds;
                match built {
                    Ok(findings) => {
                        let verdict = choose::choose(&draft, &findings, rival);
                        return Ok((draft, verdict));
                    }
                    Err(refusal) if refusal.blames.among(draft.taken()) == Liberties::NONE => return Err(refusal),
                    Err(refusal) => allowed = allowed.without(refusal.blames.among(draft.taken())),
                }
            }
        });
        Contender { outcome, steps, has_seeds }
    }

    pub(super) fn verify(&self, transform: &str, plan: &Plan, order: Order) {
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
        if self.function.attributes.is_small && self.is_minor(id) {
            return Err(Refusal::new("its function is to be small"));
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
        let packs = Some(draft.plan.pack_size()).filter(|&size| size > 1).map(|size| format!(", packs of {size}"));
        let title = format!("{}: {outcome}{}", self.title(self.loops.header(draft.id)), packs.unwrap_or_default());
        let plan = self.describe_plan(&draft.plan, report.vf(), &format!("loop{}", draft.id.index()), &title);
        let Description { candidates, steps, .. } = std::mem::take(&mut report.description);
        report.description = Description { candidates, steps, ..plan };
    }

    /// A plan as text, as data and as a drawing. `name` tells it from the function's others.
    pub(super) fn describe_plan(&self, plan: &Plan, vf: u32, name: &str, title: &str) -> Description {
        let printer = Printer::new(plan, self.module, self.function);
        let prices = cost::Prices::usual(self.machine, plan, vf);
        let in_loop: Vec<_> = plan.loop_recipes().collect();
        let cycles = |id| in_loop.contains(&id).then(|| prices.cycles(id));
        Description {
            dot: Some(printer.dot(&format!("f{}_{name}", self.symbol.0), title, &cycles)),
            recipes: printer.snapshot(&cycles),
            text: Some(printer.text(title)),
            ..Description::default()
        }
    }

    pub(super) fn title(&self, block: Block) -> String {
        let label =
            self.function[block].label.text().map_or_else(|| block.0.to_string(), |label| Quoted(label).to_string());
        format!("for %{label} in @{}", Quoted(self.module.name(self.symbol)))
    }
}
