//! `vplan explain`: what became of each loop, and why.

use clap::Args;
use serde_json::{Value, json};
use vplan::{Compiler, LoopReport};

use crate::flags::{Input, Machine, Pair};
use crate::{Failure, files};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Write JSON
    #[arg(long)]
    json: bool,
    /// Also show the plan after each transform
    #[arg(long)]
    steps: bool,
    #[command(flatten)]
    pair: Pair,
    #[command(flatten)]
    machine: Machine,
}

impl Arguments {
    pub fn execute(&self) -> Result<(), Failure> {
        let compiler = Compiler::new(self.pair.force(self.machine.options())?.describe(true));
        let vectorized = compiler.vectorize(&self.input.read()?).map_err(|error| self.input.failure(error))?;
        let loops = vectorized.loops().iter();
        let text = if self.json {
            let loops = Vec::from_iter(loops.map(|report| self.data(report)));
            format!("{:#}\n", json!({"target": self.machine.target.to_string(), "loops": loops}))
        } else if loops.len() == 0 {
            format!(
                "{} has no loop that is left after clean-up; a cycle with several entrances is not one\n",
                self.input.name()
            )
        } else {
            Vec::from_iter(loops.map(|report| self.text(report))).join("\n")
        };
        files::write(None, text.as_bytes())
    }

    fn text(&self, report: &LoopReport) -> String {
        let mut text = headline(report);
        text.extend(report.checks().iter().map(|check| format!("  checks at run time that {check}\n")));
        if !report.candidates().is_empty() {
            text += "    VF  UF  cycles an iteration\n";
        }
        text.extend(report.candidates().iter().map(|candidate| {
            let vf = candidate.vf();
            let uf = candidate.uf();
            let cycles = candidate.cycles();
            format!(
                "  {vf:4}{uf:4}{cycles:9.3}{}\n",
                if (vf, uf) == (report.vf(), report.uf()) { "  chosen" } else { "" }
            )
        }));
        text.extend(self.plans(report).into_iter().map(|(transform, plan)| format!("\nafter `{transform}`:\n{plan}")));
        text
    }

    fn data(&self, report: &LoopReport) -> Value {
        let remark = report.remark().map(|remark| {
            json!({
                "reason": remark.reason(),
                "instruction": remark.instruction(),
                "line": remark.line(),
                "source_line": remark.source_line(),
                "advice": remark.advice(),
            })
        });
        let candidates =
            report.candidates().iter().map(|it| json!({"vf": it.vf(), "uf": it.uf(), "cycles": it.cycles()}));
        let steps =
            self.plans(report).into_iter().map(|(transform, plan)| json!({"transform": transform, "plan": plan}));
        json!({
            "function": report.function(),
            "number": report.number(),
            "header": report.header(),
            "vectorized": report.is_vectorized(),
            "vf": report.vf(),
            "uf": report.uf(),
            "remark": remark,
            "checks": report.checks(),
            "candidates": Vec::from_iter(candidates),
            "steps": Vec::from_iter(steps),
        })
    }

    fn plans<'a>(&self, report: &'a LoopReport) -> Vec<(&'a str, &'a str)> {
        if self.steps { report.plan_steps().collect() } else { Vec::new() }
    }
}

/// The loop's pair, and its remark if it has one.
pub fn headline(report: &LoopReport) -> String {
    let header = report.header().map(|header| format!(" %{}", header.escape_debug())).unwrap_or_default();
    let outcome = match (report.vf(), report.uf()) {
        (1, 1) => "scalar".into(),
        (vf, uf) => format!("VF {vf}, UF {uf}"),
    };
    let remark = report.remark().map(|remark| format!("  {remark}\n")).unwrap_or_default();
    format!("@{}, loop{header}: {outcome}\n{remark}", report.function().escape_debug())
}
