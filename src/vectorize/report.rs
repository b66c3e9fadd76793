//! What became of each loop.

use std::fmt;

use super::liberties::Liberties;
use super::nest::NestReport;
use crate::ir::{Function, Label, Op, Quoted, Value};
use crate::plan::PlanRecipe;

pub(super) type Outcome<T> = Result<T, Refusal>;

/// This advice is tried out before it is given.
pub(super) const NOALIAS: &str = "mark the pointers that do not overlap `noalias`";

/// Why a loop stays scalar, or gets less than was asked for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Refusal {
    reason: &'static str,
    at: Option<Value>,
    advice: Option<&'static str>,
    /// The liberties that may have caused it.
    pub blames: Liberties,
}

impl Refusal {
    pub const fn new(reason: &'static str) -> Refusal {
        Refusal { reason, at: None, advice: None, blames: Liberties::NONE }
    }

    pub fn at(self, instruction: Value) -> Refusal {
        self.near(Some(instruction))
    }

    pub fn near(self, at: Option<Value>) -> Refusal {
        Refusal { at, ..self }
    }

    pub const fn advise(self, advice: &'static str) -> Refusal {
        Refusal { advice: Some(advice), ..self }
    }

    pub fn advise_if(self, helps: bool, advice: &'static str) -> Refusal {
        Refusal { advice: helps.then_some(advice), ..self }
    }

    pub fn blaming(self, blames: Liberties) -> Refusal {
        Refusal { blames, ..self }
    }

    pub fn remark(self, function: &Function) -> Remark {
        let describe = |at: Value| match function.name(at) {
            Some(name) => format!("%{} = {}", Quoted(name), function[at].op.name()),
            None => function[at].op.name().into(),
        };
        // Debug info seldom places a phi, so the last of its operands stands in for it.
        let stand_in = |at: Value| {
            if function[at].op != Op::Phi {
                return None;
            }
            function.source_line(*function.args(at).iter().max_by_key(|&&it| function[it].line)?)
        };
        Remark {
            reason: self.reason,
            advice: self.advice,
            instruction: self.at.map(describe),
            line: self.at.map(|at| function[at].line).filter(|&line| line != 0),
            source_line: self.at.and_then(|at| function.source_line(at).or_else(|| stand_in(at))),
        }
    }
}

/// Why a loop stayed scalar, or got a smaller VF or UF than was asked for. The wording may change.
#[derive(Clone, Debug)]
pub struct Remark {
    reason: &'static str,
    pub(super) advice: Option<&'static str>,
    instruction: Option<String>,
    line: Option<u32>,
    source_line: Option<u32>,
}

impl Remark {
    /// The cause, as a clause about the loop.
    pub fn reason(&self) -> &str {
        self.reason
    }

    /// What would remove the cause.
    pub fn advice(&self) -> Option<&str> {
        self.advice
    }

    /// The name and the operation of the instruction at fault.
    pub fn instruction(&self) -> Option<&str> {
        self.instruction.as_deref()
    }

    /// That instruction's line in the IR text.
    pub fn line(&self) -> Option<u32> {
        self.line
    }

    /// Its line in the front end's source, from debug info.
    pub fn source_line(&self) -> Option<u32> {
        self.source_line
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.reason)?;
        if let Some(instruction) = &self.instruction {
            write!(out, ", at `{instruction}`")?;
        }
        if let Some(line) = self.line {
            write!(out, " on line {line}")?;
        }
        if let Some(line) = self.source_line {
            write!(out, " (source line {line})")?;
        }
        if let Some(advice) = self.advice {
            write!(out, "; it may help to {advice}")?;
        }
        Ok(())
    }
}

/// A pair that the cost model weighed.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    vf: u32,
    uf: u32,
    pack_size: u32,
    cycles: f32,
}

impl Candidate {
    pub(super) fn new(vf: u32, uf: u32, pack_size: u32, cycles: f32) -> Candidate {
        Candidate { vf, uf, pack_size, cycles }
    }

    /// As [`LoopReport::pack_size`]. A pair may have been weighed with packs and without.
    pub fn pack_size(&self) -> u32 {
        self.pack_size
    }

    /// The number of lanes in a vector.
    pub fn vf(&self) -> u32 {
        self.vf
    }

    /// The number of vectors in a round.
    pub fn uf(&self) -> u32 {
        self.uf
    }

    /// The estimated cycles for each iteration of the input loop.
    pub fn cycles(&self) -> f64 {
        self.cycles.into()
    }
}

/// What is kept about a plan when it is described.
#[derive(Clone, Debug, Default)]
pub(super) struct Description {
    pub candidates: Vec<Candidate>,
    pub steps: Vec<(&'static str, String)>,
    pub recipes: Vec<PlanRecipe>,
    pub text: Option<String>,
    pub dot: Option<String>,
}

/// What became of one loop: an innermost one, or one that was put in lanes together with the loops in it.
#[derive(Clone, Debug)]
pub struct LoopReport {
    pub(super) function: Box<str>,
    pub(super) number: usize,
    pub(super) header: Label,
    pub(super) pair: (u32, u32),
    pub(super) pack_size: u32,
    pub(super) remark: Option<Remark>,
    pub(super) checks: Vec<&'static str>,
    pub(super) has_lanes: bool,
    pub(super) least_iterations: u32,
    pub(super) peeled: u32,
    pub(super) fallbacks: Vec<LoopReport>,
    pub(super) description: Description,
}

impl LoopReport {
    /// The same for a loop that has no plan after all.
    pub(super) fn into_scalar(self, reason: &'static str) -> LoopReport {
        let remark = Some(Remark { reason, advice: None, instruction: None, line: None, source_line: None });
        let description = Description::default();
        LoopReport {
            pair: (1, 1),
            pack_size: 1,
            remark,
            checks: Vec::new(),
            has_lanes: false,
            least_iterations: 0,
            description,
            ..self
        }
    }

    /// The same under another name of the function. Its plan is drawn only once.
    pub(crate) fn for_alias(&self, name: &str) -> LoopReport {
        let description = Description { dot: None, ..self.description.clone() };
        let fallbacks = self.fallbacks.iter().map(|fallback| fallback.for_alias(name)).collect();
        LoopReport { function: name.into(), description, fallbacks, ..self.clone() }
    }

    /// The name of the function that holds the loop.
    pub fn function(&self) -> &str {
        &self.function
    }

    /// Its number among the function's loops after clean-up, for [`Options::loop_pair`](crate::Options::loop_pair).
    /// It depends on the module alone.
    pub fn number(&self) -> usize {
        self.number
    }

    /// The name of the loop's first block, if it has one.
    pub fn header(&self) -> Option<&str> {
        self.header.text()
    }

    /// The number of iterations in a vector of the main loop; 1 if it is scalar. Without packs, each has one lane.
    pub fn vf(&self) -> u32 {
        self.pair.0
    }

    /// The number of vectors in a round of the main loop.
    pub fn uf(&self) -> u32 {
        self.pair.1
    }

    /// The most like scalars of one iteration that share a vector, as a *pack*; 1 if none do. With packs, even a VF
    /// of 1 gives vector code.
    pub fn pack_size(&self) -> u32 {
        self.pack_size
    }

    /// Whether some of its work is done in vectors. A forced VF can be over 1 though all of it goes lane by lane.
    pub fn is_vectorized(&self) -> bool {
        self.has_lanes
    }

    /// The first iterations, which always run as scalar code.
    pub fn peeled_iterations(&self) -> u32 {
        self.peeled
    }

    /// The fewest iterations after those for which the vector code runs; 0 if there is none.
    pub fn least_iterations(&self) -> u32 {
        self.least_iterations
    }

    /// The next best plans, for where a check fails or too few iterations are left: those of its inner loops, or its own
    /// without a guess. What these leave too runs as scalar code.
    pub fn fallbacks(&self) -> &[LoopReport] {
        &self.fallbacks
    }

    /// Why the loop stayed scalar, or got less than was asked for.
    pub fn remark(&self) -> Option<&Remark> {
        self.remark.as_ref()
    }

    /// What each run-time check makes sure of. If one fails, a [fallback](LoopReport::fallbacks) or the scalar loop runs.
    pub fn checks(&self) -> &[&'static str] {
        &self.checks
    }

    /// The scalar loop, then each pair that was weighed. This and the plan's texts need
    /// [`Options::describe`](crate::Options::describe).
    pub fn candidates(&self) -> &[Candidate] {
        &self.description.candidates
    }

    /// The plan that was executed, or that lost to the scalar loop.
    pub fn plan_text(&self) -> Option<&str> {
        self.description.text.as_deref()
    }

    /// That plan's recipes, in order.
    pub fn recipes(&self) -> &[PlanRecipe] {
        &self.description.recipes
    }

    /// The name of each transform, with the plan as it left it.
    pub fn plan_steps(&self) -> impl Iterator<Item = (&str, &str)> {
        self.description.steps.iter().map(|(name, text)| (*name, text.as_str()))
    }
}

/// Straight-line code in which like operations were packed into vectors. It may lie in a loop that stayed scalar.
#[derive(Clone, Debug)]
pub struct BlockReport {
    pub(super) function: Box<str>,
    pub(super) label: Label,
    pub(super) pack_size: u32,
    pub(super) description: Description,
}

impl BlockReport {
    /// The name of the function that holds it.
    pub fn function(&self) -> &str {
        &self.function
    }

    /// The name of its block, if that has one. A block may have several reports, if calls divide it.
    pub fn block(&self) -> Option<&str> {
        self.label.text()
    }

    /// The most scalars that share a vector.
    pub fn pack_size(&self) -> u32 {
        self.pack_size
    }

    /// Its plan. This and the recipes need [`Options::describe`](crate::Options::describe).
    pub fn plan_text(&self) -> Option<&str> {
        self.description.text.as_deref()
    }

    /// That plan's recipes, in order.
    pub fn recipes(&self) -> &[PlanRecipe] {
        &self.description.recipes
    }
}

/// All that the vectorizer tells of some functions.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reports {
    pub nests: Vec<NestReport>,
    pub loops: Vec<LoopReport>,
    pub blocks: Vec<BlockReport>,
}

/// A Graphviz graph of the plans of some loops, which must have been [described](crate::Options::describe).
pub fn plans_to_dot(loops: &[LoopReport]) -> String {
    all_plans_to_dot(&[], loops, &[])
}

/// The same with the plans of nests and of straight-line code too.
pub fn all_plans_to_dot(nests: &[NestReport], loops: &[LoopReport], blocks: &[BlockReport]) -> String {
    let style =
        "  graph [fontname=Courier];\n  node [shape=box, fontname=Courier, margin=0.05];\n  edge [fontname=Courier];\n";
    let descriptions = loops.iter().map(|it| &it.description).chain(blocks.iter().map(|it| &it.description));
    let plans: String = descriptions.filter_map(|description| description.dot.as_deref()).collect();
    let nests: String = nests.iter().enumerate().map(|(number, nest)| nest.dot(&format!("nest{number}"))).collect();
    format!("digraph plans {{\n{style}{nests}{plans}}}\n")
}
