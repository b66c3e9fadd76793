//! Uses the planner alone, for a 128-bit machine that vplan has no back end for.
//!
//! `cargo run --example planner [IN.ll] > plan.dot` lists each loop's candidates, picks one, walks its
//! recipes and the vector IR, and writes the plans for Graphviz. With `--ir` it writes the vector IR instead.

use std::collections::BTreeMap;
use std::error::Error;

use vplan::ir::Module;
use vplan::target::{Cost, MachineModel, Operation, Unit};
use vplan::{Candidate, Compiler, LoopReport, Options};

/// `b[i] = a[i] > 0 ? a[i] * 3 : b[i]`.
const SAMPLE: &str = "
define void @triple(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %from = getelementptr inbounds i16, ptr %a, i64 %i
  %x = load i16, ptr %from
  %to = getelementptr inbounds i16, ptr %b, i64 %i
  %old = load i16, ptr %to
  %positive = icmp sgt i16 %x, 0
  br i1 %positive, label %then, label %latch
then:
  %tripled = mul i16 %x, 3
  br label %latch
latch:
  %new = phi i16 [ %tripled, %then ], [ %old, %loop ]
  store i16 %new, ptr %to
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}";

/// Much like an AArch64 core with NEON: no masked accesses, and no multiplier for 64-bit lanes.
struct Neon;

impl MachineModel for Neon {
    fn vector_bits(&self) -> u32 {
        128
    }

    fn vector_registers(&self) -> u32 {
        32
    }

    fn fuses_multiply_add(&self) -> bool {
        true
    }

    fn cost(&self, operation: &Operation) -> Cost {
        let ty = operation.result();
        match operation.name() {
            "mul" if ty.is_vector() && ty.bits() == 64 => {
                Cost::FREE.on(Unit::Transfer, 3.0).on(Unit::Multiply, 1.0).with_latency(9.0) * ty.lanes() as f32
            }
            _ => operation.typical_cost(128),
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let (flags, paths): (Vec<String>, Vec<String>) = std::env::args().skip(1).partition(|word| word == "--ir");
    let module = vplan::text::parse(&paths.first().map_or(Ok(SAMPLE.into()), std::fs::read_to_string)?)?;

    let mut options = Options::new().describe(true);
    for report in Compiler::new(options.clone()).vectorize_for(&module, &Neon)?.loops() {
        if let Some(candidate) = pick(report) {
            options = options.loop_pair(report.function(), report.number(), candidate.vf(), candidate.uf());
        }
    }
    let vectorized = Compiler::new(options).vectorize_for(&module, &Neon)?;
    vectorized.loops().iter().for_each(list_recipes);
    count_vector_operations(vectorized.module());
    match flags.is_empty() {
        true => print!("{}", vplan::plans_to_dot(vectorized.loops())),
        false => print!("{}", vplan::text::print(vectorized.module())),
    }
    Ok(())
}

/// This back end wants small code: it takes the narrowest candidate within a quarter of the best.
fn pick(report: &LoopReport) -> Option<Candidate> {
    eprintln!("candidates for loop {} of @{}:", report.number(), report.function());
    let candidates = report.candidates().iter().copied();
    candidates
        .clone()
        .for_each(|it| eprintln!("  VF {:2} UF {}: {:.3} cycles an iteration", it.vf(), it.uf(), it.cycles()));
    let best = candidates.clone().map(|it| it.cycles()).reduce(f64::min)?;
    candidates.filter(|it| it.cycles() <= 1.25 * best).min_by_key(|it| it.vf() * it.uf())
}

fn list_recipes(report: &LoopReport) {
    eprintln!(
        "recipes of loop {} of @{}, at VF {} UF {}:",
        report.number(),
        report.function(),
        report.vf(),
        report.uf()
    );
    for (recipe, cycles) in report.recipes().iter().filter_map(|recipe| Some((recipe, recipe.cycles()?))) {
        let operands = Vec::from_iter(recipe.operands().iter().map(|value| value.name())).join(", ");
        eprintln!("  {cycles:5.2} cycles: {} {} {operands}", recipe.kind(), recipe.operation());
    }
}

fn count_vector_operations(module: &Module) {
    let mut counts = BTreeMap::new();
    for block in module.function_names().flat_map(|name| module.blocks(name)).flatten() {
        for instruction in block.instructions().filter(|instruction| instruction.ty().is_vector()) {
            *counts.entry(format!("{} {}", instruction.operation(), instruction.ty())).or_insert(0) += 1;
        }
    }
    eprintln!("vector operations to select:");
    counts.iter().for_each(|(operation, count)| eprintln!("  {count:3} {operation}"));
}
