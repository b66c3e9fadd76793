//! `vplan explain`: what became of each loop, and why.

use clap::Args;
use vplan::{BlockReport, Compiler, LoopReport, NestReport};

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
        let blocks = vectorized.packed_blocks().iter();
        let text = if self.json {
            vplan::reports_to_json(
                &self.machine.options(),
                vectorized.nests(),
                vectorized.loops(),
                vectorized.packed_blocks(),
                self.steps,
            )
        } else if loops.len() + blocks.len() == 0 {
            format!(
                "{} has no loop that is left after clean-up; a cycle with several entrances is not one\n",
                self.input.name()
            )
        } else {
            let nests = vectorized.nests().iter().map(nest_text);
            Vec::from_iter(
                nests.chain(loops.map(|report| self.text(report))).chain(blocks.map(|report| self.block_text(report))),
            )
            .join("\n")
        };
        files::write(None, text.as_bytes())
    }

    fn text(&self, report: &LoopReport) -> String {
        let mut text = headline(report);
        text += &cases(report, "  ");
        if !report.candidates().is_empty() {
            text += "    VF  UF  cycles an iteration\n";
        }
        text.extend(report.candidates().iter().map(|candidate| {
            let vf = candidate.vf();
            let uf = candidate.uf();
            let cycles = candidate.cycles();
            let size = candidate.pack_size();
            let packs = if size > 1 { format!("  packs of {size}") } else { String::new() };
            let is_chosen = (vf, uf, size) == (report.vf(), report.uf(), report.pack_size());
            format!("  {vf:4}{uf:4}{cycles:9.3}{packs}{}\n", if is_chosen { "  chosen" } else { "" })
        }));
        text.extend(self.plans(report).into_iter().map(|(transform, plan)| format!("\nafter `{transform}`:\n{plan}")));
        text
    }

    fn block_text(&self, report: &BlockReport) -> String {
        let function = report.function().escape_debug();
        let block = report.block().map(|block| format!(" %{}", block.escape_debug())).unwrap_or_default();
        let plan = report.plan_text().filter(|_| self.steps).unwrap_or_default();
        format!("@{function}, block{block}: packs of {}\n{plan}", report.pack_size())
    }

    fn plans<'a>(&self, report: &'a LoopReport) -> Vec<(&'a str, &'a str)> {
        if self.steps { report.plan_steps().collect() } else { Vec::new() }
    }
}

fn nest_text(report: &NestReport) -> String {
    let header = report.header().map(|header| format!(" %{}", header.escape_debug())).unwrap_or_default();
    let order =
        if report.chosen() == 0 { "as written".into() } else { report.candidates()[report.chosen()].to_string() };
    let mut text = format!("@{}, nest{header}: {order}\n", report.function().escape_debug());
    text.extend(report.checks().iter().map(|check| format!("  checks at run time that {check}\n")));
    if report.chosen() > 0 {
        text += "  otherwise its loops run as below\n";
    }
    text += "  plan   cycles  order\n";
    for (number, candidate) in report.candidates().iter().enumerate() {
        let mark = if number == report.chosen() { "  chosen" } else { "" };
        text += &format!("  {number:4}{:9.3}  {candidate}{mark}\n", candidate.cycles());
    }
    text
}

/// Which calls reach the vector code, and what runs in the others.
fn cases(report: &LoopReport, indent: &str) -> String {
    let mut lines = Vec::new();
    match report.peeled_iterations() {
        0 => {}
        1 => lines.push("runs its first iteration as scalar code".into()),
        count => lines.push(format!("runs its first {count} iterations as scalar code")),
    }
    if report.least_iterations() > 1 {
        lines.push(format!("needs at least {} iterations", report.least_iterations()));
    }
    lines.extend(report.checks().iter().map(|check| format!("checks at run time that {check}")));
    let may_fail = report.least_iterations() > 1 || !report.checks().is_empty();
    if may_fail && report.fallbacks().is_empty() {
        lines.push("otherwise the scalar loop runs".into());
    }
    let mut text: String = lines.iter().map(|line| format!("{indent}{line}\n")).collect();
    for fallback in report.fallbacks() {
        text += &format!("{indent}otherwise {}\n{}", outcome(fallback), cases(fallback, &format!("{indent}  ")));
    }
    text
}

fn outcome(report: &LoopReport) -> String {
    let header = report.header().map(|header| format!(" %{}", header.escape_debug())).unwrap_or_default();
    match (report.vf(), report.uf()) {
        (vf, uf) if report.pack_size() > 1 => {
            format!("loop{header}: VF {vf}, UF {uf}, packs of {}", report.pack_size())
        }
        (1, 1) => format!("loop{header}: scalar"),
        (vf @ 2.., uf) if !report.is_vectorized() => format!("loop{header}: not in vectors, at VF {vf}, UF {uf}"),
        (vf, uf) => format!("loop{header}: VF {vf}, UF {uf}"),
    }
}

/// The loop's pair, and its remark if it has one.
pub fn headline(report: &LoopReport) -> String {
    let remark = report.remark().map(|remark| format!("  {remark}\n")).unwrap_or_default();
    format!("@{}, {}\n{remark}", report.function().escape_debug(), outcome(report))
}
