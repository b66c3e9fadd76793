//! What became of a nest.

use super::model::{Level, Loop, Nest};
use super::plan::{NestPlan, Surroundings};
use super::schedule::{Schedule, Strategy};
use crate::ir::{Function, Quoted};
use crate::plan::escape;

/// A nest of loops that was planned as a whole. Its loops have [reports](crate::LoopReport) too, which tell what runs where
/// this plan does not.
#[derive(Clone, Debug)]
pub struct NestReport {
    function: Box<str>,
    number: usize,
    header: Option<Box<str>>,
    chosen: usize,
    candidates: Vec<NestCandidate>,
    checks: Vec<&'static str>,
}

/// A way to run a nest.
#[derive(Clone, Debug)]
pub struct NestCandidate {
    kernels: Vec<Vec<String>>,
    cycles: f32,
}

impl NestCandidate {
    /// For each part of the nest that runs by itself, its loops from the outermost. Each has its name, and then any of
    /// its rows, lanes and blocks. The wording may change.
    pub fn orders(&self) -> impl Iterator<Item = &[String]> {
        self.kernels.iter().map(Vec::as_slice)
    }

    /// The estimated cycles for each innermost iteration of the input.
    pub fn cycles(&self) -> f64 {
        self.cycles.into()
    }
}

impl std::fmt::Display for NestCandidate {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&Vec::from_iter(self.orders().map(|order| order.join(" > "))).join("; then "))
    }
}

impl NestReport {
    /// The name of the function that holds it.
    pub fn function(&self) -> &str {
        &self.function
    }

    /// The number of its outermost loop, as [`LoopReport::number`](crate::LoopReport::number) counts.
    pub fn number(&self) -> usize {
        self.number
    }

    /// The name of that loop's first block, if it has one.
    pub fn header(&self) -> Option<&str> {
        self.header.as_deref()
    }

    /// The input's own order, and then the best others, as [`Options::nest_plan`](crate::Options::nest_plan) numbers them.
    /// Those after the chosen one need [`Options::describe`](crate::Options::describe).
    pub fn candidates(&self) -> &[NestCandidate] {
        &self.candidates
    }

    /// The number of the candidate that runs. With 0 the nest is left to its loops.
    pub fn chosen(&self) -> usize {
        self.chosen
    }

    /// What the run-time checks make sure of. If one fails, the input's loops run.
    pub fn checks(&self) -> &[&'static str] {
        &self.checks
    }

    /// A `subgraph` with a box for each loop, from the outermost. `name` tells it from others.
    pub(in crate::vectorize) fn dot(&self, name: &str) -> String {
        let title = escape(&format!("nest {} in @{}", self.number, Quoted(&self.function)));
        let mut out = format!("  subgraph cluster_{name} {{\n    label=<<b>{title}</b>>;\n");
        for (kernel, order) in self.candidates[self.chosen].orders().enumerate() {
            for (depth, text) in order.iter().enumerate() {
                out += &format!("    {name}_{kernel}_{depth} [label=<{}>];\n", escape(text));
            }
            out.extend(
                (1..order.len())
                    .map(|depth| format!("    {name}_{kernel}_{} -> {name}_{kernel}_{depth};\n", depth - 1)),
            );
        }
        out + "  }\n"
    }
}

pub(super) fn describe(plan: &NestPlan, function: &Function, around: &Surroundings<'_>) -> NestReport {
    let label = |level: Level| function[around.loops.header(plan.nest.loops[level].id)].label.text();
    let name = |level: Level| {
        let id = plan.nest.loops[level].id;
        let is_shared = |(other, it): (Level, &Loop)| it.id != id && label(other) == label(level);
        let own = label(level).filter(|_| !plan.nest.loops.iter().enumerate().any(is_shared));
        own.map_or(format!("loop {}", id.index()), |it| format!("%{}", Quoted(it)))
    };
    let candidate = |(schedules, cycles): &(Vec<Schedule>, f32)| NestCandidate {
        kernels: schedules.iter().map(|schedule| order(&plan.nest, schedule, &name)).collect(),
        cycles: *cycles,
    };
    let mut candidates: Vec<NestCandidate> = plan.candidates.iter().map(candidate).collect();
    for candidate in candidates[1..].iter_mut().filter(|_| !plan.ends.is_empty()) {
        candidate.kernels.push(vec![name(0), name(1) + " at the ends that skewing leaves"]);
    }
    let mut checks: Vec<&str> = Vec::new();
    for (_, purpose) in plan.checks.0.iter().filter(|_| plan.chosen > 0) {
        checks.extend((!checks.contains(purpose)).then_some(purpose));
    }
    NestReport {
        function: around.name.into(),
        number: plan.nest.loops[0].id.index(),
        header: label(0).map(Box::from),
        chosen: plan.chosen,
        candidates,
        checks,
    }
}

fn order(nest: &Nest, schedule: &Schedule, name: &dyn Fn(Level) -> String) -> Vec<String> {
    let role = |level: Level| match &schedule.strategy {
        Strategy::Stream { collapsed } if collapsed.has(level) => " collapsed".into(),
        Strategy::Tile(tile) if tile.lanes == level => format!(" in {} x {} lanes", tile.parts, tile.vf),
        Strategy::Tile(tile) if tile.jammed == Some(level) => format!(" in {} rows", tile.rows),
        Strategy::Tile(tile) => {
            tile.blocking.as_ref().filter(|it| it.level == level).map_or(String::new(), |blocking| {
                let transposes = blocking.panels.iter().any(|&at| !nest.accesses[at].is_consecutive_in(tile.lanes));
                format!(" in blocks of {}{}", blocking.length, if transposes { ", transposed" } else { "" })
            })
        }
        Strategy::Stream { .. } => String::new(),
    };
    schedule
        .order
        .iter()
        .copied()
        .chain(schedule.kernel.folds().iter())
        .map(|level| {
            name(level) + &role(level) + if nest.loops[level].diagonal.is_some() { ", triangular" } else { "" }
        })
        .collect()
}
