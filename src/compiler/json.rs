//! The reports of a compilation as JSON.

use serde_json::{Value, json};

use super::Options;
use crate::vectorize::{BlockReport, LoopReport, NestReport};

/// What `vplan explain --json` prints. `with_steps` adds each plan after each transform, if it has been
/// [described](Options::describe). It needs the feature `json`.
pub fn reports_to_json(
    options: &Options,
    nests: &[NestReport],
    loops: &[LoopReport],
    blocks: &[BlockReport],
    with_steps: bool,
) -> String {
    let all = json!({
        "target": options.target.to_string(),
        "core": options.target.core().map(|core| core.to_string()),
        "nests": Vec::from_iter(nests.iter().map(of_nest)),
        "loops": Vec::from_iter(loops.iter().map(|report| of_loop(report, with_steps))),
        "packed_blocks": Vec::from_iter(blocks.iter().map(of_block)),
    });
    format!("{all:#}\n")
}

fn of_loop(report: &LoopReport, with_steps: bool) -> Value {
    let remark = report.remark().map(|remark| {
        json!({
            "reason": remark.reason(),
            "instruction": remark.instruction(),
            "line": remark.line(),
            "source_line": remark.source_line(),
            "advice": remark.advice(),
        })
    });
    let candidates = report
        .candidates()
        .iter()
        .map(|it| json!({"vf": it.vf(), "uf": it.uf(), "pack_size": it.pack_size(), "cycles": it.cycles()}));
    let steps = report.plan_steps().filter(|_| with_steps);
    json!({
        "function": report.function(),
        "number": report.number(),
        "header": report.header(),
        "vectorized": report.is_vectorized(),
        "vf": report.vf(),
        "uf": report.uf(),
        "pack_size": report.pack_size(),
        "remark": remark,
        "checks": report.checks(),
        "peeled_iterations": report.peeled_iterations(),
        "least_iterations": report.least_iterations(),
        "fallbacks": Vec::from_iter(report.fallbacks().iter().map(|fallback| of_loop(fallback, with_steps))),
        "candidates": Vec::from_iter(candidates),
        "steps": Vec::from_iter(steps.map(|(transform, plan)| json!({"transform": transform, "plan": plan}))),
    })
}

fn of_nest(report: &NestReport) -> Value {
    let candidates =
        report.candidates().iter().map(|it| json!({"orders": Vec::from_iter(it.orders()), "cycles": it.cycles()}));
    json!({
        "function": report.function(),
        "number": report.number(),
        "header": report.header(),
        "chosen": report.chosen(),
        "checks": report.checks(),
        "candidates": Vec::from_iter(candidates),
    })
}

fn of_block(report: &BlockReport) -> Value {
    json!({"function": report.function(), "block": report.block(), "pack_size": report.pack_size()})
}
