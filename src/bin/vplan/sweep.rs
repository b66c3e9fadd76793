//! `vplan sweep`: times each VF × UF, and shows the table as text, as JSON or as a heat map.

use std::io::IsTerminal;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde_json::json;
use vplan::{Compiler, Options, Target, Trial, Tuning};

use crate::flags::{Input, Machine};
use crate::workload::{Call, Workload, nanoseconds};
use crate::{Failure, files};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    call: Call,
    /// What to write [default: by the extension of OUT, else table]
    #[arg(long)]
    format: Option<Format>,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Where to write it [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    machine: Machine,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Table,
    Json,
    Svg,
}

impl Arguments {
    pub fn execute(&self) -> Result<(), Failure> {
        let module = self.input.read_for_calling()?;
        let mut workload = Workload::new(&self.input, &module, &self.call, &self.machine)?;
        let mut mismatch = None;
        let mut progress = Progress::default();
        let tuning = Compiler::new(self.machine.options()).tune_by(&module, |jit, done| {
            progress.show(done);
            mismatch = mismatch.take().or_else(|| workload.check(jit).err());
            workload.time(jit)
        });
        drop(progress);
        let tuning = tuning.map_err(|error| self.input.failure(error))?;
        if let Some(why) = mismatch {
            return Err(self.input.failure(format_args!("with some pair, {why}")));
        }
        let table = Table { function: workload.function(), target: self.machine.target, tuning };
        let text = match self.format() {
            Format::Table => table.text(),
            Format::Json => table.json(),
            Format::Svg => table.svg(),
        };
        files::write(self.output.as_deref(), text.as_bytes())
    }

    fn format(&self) -> Format {
        let by_extension =
            self.output.as_ref().and_then(|path| Format::from_str(path.extension()?.to_str()?, true).ok());
        self.json.then_some(Format::Json).or(self.format).or(by_extension).unwrap_or(Format::Table)
    }
}

/// A percentage on standard error, if that is a terminal.
#[derive(Default)]
struct Progress(Option<u32>);

impl Progress {
    fn show(&mut self, done: f64) {
        let percent = (100.0 * done) as u32;
        if self.0 != Some(percent) && std::io::stderr().is_terminal() {
            files::note(&format!("\rtiming {percent:3}%"));
            self.0 = Some(percent);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        files::note(if self.0.is_some() { "\r           \r" } else { "" });
    }
}

struct Table<'a> {
    function: &'a str,
    target: Target,
    tuning: Tuning,
}

fn pair(trial: Trial) -> (u32, u32) {
    (trial.vf(), trial.uf())
}

fn vfs() -> impl Iterator<Item = u32> {
    (0..=Options::MAX_VF.ilog2()).map(|log| 1 << log)
}

impl Table<'_> {
    fn cell(&self, vf: u32, uf: u32) -> Option<Trial> {
        self.tuning.trials().iter().copied().find(|&trial| pair(trial) == (vf, uf))
    }

    fn speedup(&self, trial: Trial) -> f64 {
        self.cell(1, 1).expect("scalar code is always timed").time().div_duration_f64(trial.time())
    }

    fn title(&self) -> String {
        format!("@{} on {}: speed-up over scalar code", self.function.escape_debug(), self.target)
    }

    fn summary(&self, trial: Trial) -> String {
        let choice =
            trial.nest_plan().map_or(format!("VF {} UF {}", trial.vf(), trial.uf()), |it| format!("nest plan {it}"));
        format!("{choice}, {:.1} ns, {:.2}x", nanoseconds(trial.time()), self.speedup(trial))
    }

    fn text(&self) -> String {
        let model = self.tuning.model();
        let winner = self.tuning.winner();
        let mut text = format!("{}\n\n      ", self.title());
        text.extend((1..=Options::MAX_UF).map(|uf| format!("    UF {uf}  ")));
        for vf in vfs() {
            text = format!("{}\nVF {vf:2} ", text.trim_end());
            text.extend((1..=Options::MAX_UF).map(|uf| {
                let marks = [(winner, '*'), (model, 'm')]
                    .into_iter()
                    .filter(|&(it, _)| pair(it) == (vf, uf) && it.nest_plan().is_none());
                let figure = self.cell(vf, uf).map_or("-".into(), |trial| format!("{:.2}", self.speedup(trial)));
                format!("{figure:>8}{:2}", String::from_iter(marks.map(|(_, mark)| mark)))
            }));
        }
        let nests: String =
            self.tuning.nest_trials().iter().map(|&trial| format!("  {}\n", self.summary(trial))).collect();
        format!("{}\n\n{nests}* winner: {}\nm model:  {}\n", text.trim_end(), self.summary(winner), self.summary(model))
    }

    fn json(&self) -> String {
        let row = |it: Trial| {
            let time = nanoseconds(it.time());
            json!({"vf": it.vf(), "uf": it.uf(), "nest_plan": it.nest_plan(), "ns": time, "speedup": self.speedup(it)})
        };
        let document = json!({
            "function": self.function,
            "target": self.target.to_string(),
            "winner": row(self.tuning.winner()),
            "model": row(self.tuning.model()),
            "nest_plans": Vec::from_iter(self.tuning.nest_trials().iter().copied().map(row)),
            "pairs": Vec::from_iter(self.tuning.trials().iter().copied().map(row)),
        });
        format!("{document:#}\n")
    }

    fn svg(&self) -> String {
        const WINNER: &str = r##"fill="none" stroke="#e8590c" stroke-width="3""##;
        const MODEL: &str = r##"fill="none" stroke="#ffd43b" stroke-width="3" stroke-dasharray="5 3""##;
        let corner = |(vf, uf): (u32, u32)| (64 * uf, 64 + 34 * vf.ilog2());
        let label = |x: u32, y: u32, style: &str, text: &str| {
            format!(
                "<text x=\"{x}\" y=\"{y}\" {style}>{}</text>\n",
                text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
            )
        };
        let frame = |(x, y): (u32, u32), inset: u32, style: &str| {
            format!(
                "<rect x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" {style}/>\n",
                x + inset,
                y + inset,
                64 - 2 * inset,
                34 - 2 * inset
            )
        };
        let mut svg = String::from(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"592\" height=\"392\" font-family=\"sans-serif\" font-size=\"13\">\n\
             <rect width=\"592\" height=\"392\" fill=\"white\"/>\n",
        );
        svg += &label(14, 26, r#"font-size="15" font-weight="bold""#, &self.title());
        svg.extend(
            (1..=Options::MAX_UF).map(|uf| label(64 * uf + 32, 56, r#"text-anchor="middle""#, &format!("UF {uf}"))),
        );
        svg.extend(vfs().map(|vf| label(14, corner((vf, 1)).1 + 22, "", &format!("VF {vf}"))));
        for &trial in self.tuning.trials() {
            let heat = self.tuning.winner().time().div_duration_f64(trial.time());
            let (x, y) = corner(pair(trial));
            let [red, green, blue] =
                [(240.0, 8.0), (246.0, 69.0), (252.0, 148.0)].map(|(cold, hot)| (cold + heat * (hot - cold)) as u8);
            svg += &frame((x, y), 1, &format!("fill=\"#{red:02x}{green:02x}{blue:02x}\""));
            let style = format!("text-anchor=\"middle\" fill=\"{}\"", if heat > 0.55 { "white" } else { "black" });
            svg += &label(x + 32, y + 22, &style, &format!("{:.1}×", self.speedup(trial)));
        }
        let marks =
            [("winner", self.tuning.winner(), 1, WINNER, 312), ("cost model", self.tuning.model(), 4, MODEL, 348)];
        for (name, trial, inset, style, y) in marks {
            if trial.nest_plan().is_none() {
                svg += &frame(corner(pair(trial)), inset, style);
            }
            svg += &frame((64, y), 5, style);
            svg += &label(136, y + 22, "", &format!("{name}: {}", self.summary(trial)));
        }
        svg + "</svg>\n"
    }
}
