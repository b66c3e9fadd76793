//! Plans a nest of loops as a whole: their order, which gives the lanes, and the tile that stays in registers.
//!
//! ```text
//! nest ─▶ formulas ─▶ arrays ─▶ kernels ─▶ schedules ─▶ prices ─▶ checks, and the new loops
//! ```
//!
//! The new loops go in front of the input's. Those run where a check fails, and are planned one by one as ever.
//! Each value is computed by the same operations in the same order, so no fast-math flag is needed.

mod algebra;
mod arrays;
mod blocks;
mod clip;
mod forms;
mod generate;
mod kernel;
mod model;
mod path;
mod plan;
mod price;
mod read;
mod report;
mod schedule;
mod skew;
mod triangle;

use smallvec::SmallVec;

use crate::analysis::LoopId;
use crate::ir::{Block, Cursor, Function, IntPredicate, Label, Op, Value};
use algebra::Algebra;
use blocks::Slots;
use forms::Forms;
use model::{Check, Checks};
use path::Path;
use plan::NestPlan;
pub(super) use plan::Surroundings;
pub use report::{NestCandidate, NestReport};

/// Plans the nests of a function, from the outermost loops. Where one has no plan, those within it may.
pub(super) fn run(function: &mut Function, around: &Surroundings<'_>) -> Vec<NestReport> {
    let loops = around.loops;
    let mut roots: SmallVec<[LoopId; 4]> = loops.all().filter(|&id| !loops.is_innermost(id)).collect();
    roots.sort_by_key(|&id| around.cfg.rank(loops.header(id)));
    let mut reports = Vec::new();
    let mut taken: Option<LoopId> = None;
    let mut spare: Option<Block> = None;
    let mut slots = Slots::default();
    for root in roots {
        let is_free = taken.is_none_or(|outer| !loops.contains(outer, loops.header(root))) && reports.len() < MAX_NESTS;
        let Some(path) = is_free.then(|| Path::through(function, around.cfg, loops, root)).flatten() else { continue };
        if !path.loops.iter().all(|it| around.closed[it.id.index()]) {
            continue;
        }
        let setup = *spare.get_or_insert_with(|| function.add_block(Label::Generated("nest.setup")));
        function[setup].insts.clear();
        let mut algebra = Algebra::new(function, setup);
        let mut checks = Checks::default();
        let nest = read::read(&mut Forms::new(&mut algebra, &path, &mut checks), around.settings.approximate_math);
        let Some(plan) = nest.and_then(|nest| plan::choose(nest, checks, &mut algebra, around)) else { continue };
        reports.push(report::describe(&plan, function, around));
        if !plan.schedules.is_empty() {
            execute(&mut Cursor::new(function, setup), &path, &plan, around, &mut slots);
            spare = None;
        }
        if !plan.schedules.is_empty() || around.settings.nest_plan == Some(0) {
            taken = Some(root);
        }
    }
    if let Some(spare) = spare {
        function[spare].insts.clear();
        Cursor::new(function, spare).terminate(Op::Unreachable, &[], &[]);
    }
    reports
}

/// The most nests in a function that are planned, which bounds its growth.
const MAX_NESTS: usize = 64;

/// Writes the checks and the kernels. The cursor is in the block that computes the terms of the plan.
fn execute(cursor: &mut Cursor<'_>, path: &Path, plan: &NestPlan, around: &Surroundings<'_>, slots: &mut Slots) {
    let root = &path.loops[0];
    let fallback = cursor.function.split_edge(root.entry, root.header, "nest.fallback");
    cursor.function.redirect(root.entry, fallback, cursor.block);
    let cursor = &mut Cursor::folding(cursor.function, cursor.block, crate::opt::fold);
    for &(condition, holds) in &plan.nest.guards {
        go_on_if(cursor, condition, holds, fallback);
    }
    let faults: SmallVec<[Value; 8]> = plan.checks.0.iter().map(|(check, _)| fault(cursor, check)).collect();
    if let Some(any) = faults.into_iter().reduce(|a, b| cursor.binary(Op::Or, a, b)) {
        let passes = cursor.compare_constant(IntPredicate::Eq, any, 0);
        go_on_if(cursor, passes, true, fallback);
    }
    for input in &path.loops {
        cursor.function[input.header].hints.is_spare = true;
    }
    for (schedule, counts) in plan.schedules.iter().zip(&plan.counts) {
        let counts: SmallVec<[Value; 8]> = counts.iter().map(|count| algebra::value(cursor, count)).collect();
        let innermost = generate::generate(cursor, &plan.nest, schedule, &counts, around.machine, slots);
        cursor.function[innermost].hints.independent = plan.is_independent(schedule);
    }
    for (end, schedule) in &plan.ends {
        let counts: SmallVec<[Value; 2]> = end.loops.iter().map(|it| algebra::value(cursor, &it.count)).collect();
        let innermost = generate::generate(cursor, end, schedule, &counts, around.machine, slots);
        cursor.function[innermost].hints.independent = true;
    }
    for phi in cursor.function.phis(path.exit).to_vec() {
        let value = cursor.function.incoming(phi, root.latch).expect("the latch leads to the exit");
        cursor.function.add_incoming(phi, value, cursor.block);
    }
    cursor.jump(path.exit);
}

fn go_on_if(cursor: &mut Cursor<'_>, condition: Value, holds: bool, otherwise: Block) {
    let next = cursor.function.add_block(Label::Generated("nest.checked"));
    let [then, otherwise] = if holds { [next, otherwise] } else { [otherwise, next] };
    cursor.branch(condition, then, otherwise);
    cursor.block = next;
}

/// A number that is zero just if a check holds.
fn fault(cursor: &mut Cursor<'_>, check: &Check) -> Value {
    let (sum, bits) = match check {
        Check::AtLeast(a, b) => (model::plus(a, -1, b), 63),
        Check::Equal(a, b) => (model::plus(a, -1, b), 0),
        Check::Small(sum, bits) => (sum.clone(), *bits),
    };
    let value = algebra::value(cursor, &sum);
    cursor.with_constant(Op::LShr, value, bits.into())
}
