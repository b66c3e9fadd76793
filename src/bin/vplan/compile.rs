//! `vplan compile`.

use std::hint::black_box;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use vplan::ir::Module;
use vplan::{Compiler, Error};

use crate::flags::{Input, Machine, Pair};
use crate::{Failure, files};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// What to write [default: by the extension of OUT, else asm]
    #[arg(long, value_name = "KIND")]
    emit: Option<Emit>,
    /// Where to write it [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    pair: Pair,
    #[command(flatten)]
    machine: Machine,
    /// Parse once, then do the whole compilation N times
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    repeat: u32,
    /// Print the back end's counters to standard error
    #[arg(long)]
    stats: bool,
    /// Print the mean time of each pass to standard error
    #[arg(long)]
    timings: bool,
    /// Print the IR after this pass to standard error: prepare, vectorize, finish or a clean-up pass
    #[arg(long, value_name = "NAME")]
    print_after: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Emit {
    /// An object file: ELF, COFF or Mach-O
    Obj,
    /// Assembly in Intel syntax
    Asm,
    /// Vector LLVM IR
    Ir,
    /// Machine IR
    Mir,
    /// Each loop's plan, as text
    Plan,
    /// Each loop's plan, for Graphviz
    Dot,
}

/// What one compilation gives.
#[derive(Default)]
struct Product {
    bytes: Vec<u8>,
    printed_ir: String,
    counters: Vec<(&'static str, u32)>,
    timings: Vec<(&'static str, Duration)>,
}

impl Arguments {
    pub fn execute(&self) -> Result<(), Failure> {
        let emit = self.kind()?;
        let mut options = self.machine.options();
        for pass in &self.print_after {
            options = options.print_after(pass);
        }
        let options = self.pair.force(options)?;
        let describe = matches!(emit, Emit::Mir | Emit::Plan | Emit::Dot);
        let compiler = Compiler::new(options.describe(describe).time_passes(self.timings));
        let module = self.input.read()?;
        let produce = || self.produce(emit, &compiler, black_box(&module)).map_err(|error| self.input.failure(error));
        let mut product = produce()?;
        for _ in 1..self.repeat {
            let again = black_box(produce()?);
            for ((_, total), (_, time)) in product.timings.iter_mut().zip(again.timings) {
                *total += time;
            }
        }
        files::write(self.output.as_deref(), &product.bytes)?;
        self.report(&product);
        Ok(())
    }

    fn kind(&self) -> Result<Emit, Failure> {
        let emit = self.emit.unwrap_or(match self.output.as_ref().and_then(|path| path.extension()?.to_str()) {
            Some("o" | "obj") => Emit::Obj,
            Some("ll") => Emit::Ir,
            Some("dot") => Emit::Dot,
            _ => Emit::Asm,
        });
        if emit == Emit::Obj && self.output.is_none() && std::io::stdout().is_terminal() {
            return Err(Failure::Misuse("an object is not text: name a file with -o".into()));
        }
        Ok(emit)
    }

    fn produce(&self, emit: Emit, compiler: &Compiler, module: &Module) -> Result<Product, Error> {
        let mut product = Product::default();
        let needs_code = matches!(emit, Emit::Obj | Emit::Asm | Emit::Mir);
        if !needs_code {
            let vectorized = compiler.vectorize(module)?;
            product.timings = vectorized.timings().into();
            product.printed_ir = vectorized.printed_ir().into();
            product.bytes = match emit {
                Emit::Plan => {
                    let blocks =
                        vectorized.packed_blocks().iter().filter_map(|block| block.plan_text().map(String::from));
                    vectorized.loops().iter().map(plan_or_remark).chain(blocks).collect()
                }
                Emit::Dot => {
                    vplan::all_plans_to_dot(vectorized.nests(), vectorized.loops(), vectorized.packed_blocks())
                }
                _ => vplan::text::print(vectorized.module()),
            }
            .into();
        }
        if needs_code || self.stats {
            let compiled = compiler.compile(module)?;
            product.timings = compiled.timings().into();
            product.printed_ir = compiled.printed_ir().into();
            product.counters = if self.stats { compiled.counters() } else { Vec::new() };
            match emit {
                Emit::Obj => product.bytes = compiled.object()?,
                Emit::Asm => product.bytes = compiled.assembly()?.into(),
                Emit::Mir => product.bytes = compiled.machine_ir().unwrap_or_default().into(),
                Emit::Ir | Emit::Plan | Emit::Dot => {}
            }
        }
        Ok(product)
    }

    fn report(&self, product: &Product) {
        files::note(&product.printed_ir);
        for (name, count) in &product.counters {
            files::note(&format!("{count:8}  {name}\n"));
        }
        let total: Duration = product.timings.iter().map(|&(_, time)| time).sum();
        for (pass, time) in product.timings.iter().copied().chain(self.timings.then_some(("total", total))) {
            let microseconds = time.as_secs_f64() * 1e6 / f64::from(self.repeat);
            files::note(&format!("{microseconds:8.1} µs {:3.0}%  {pass}\n", 100.0 * time.div_duration_f64(total)));
        }
    }
}

fn plan_or_remark(report: &vplan::LoopReport) -> String {
    let outcome = if report.vf() * report.uf() * report.pack_size() == 1 { "stays scalar" } else { "is lowered" };
    let place = format!("the loop at {:?} in {:?}", report.header().unwrap_or_default(), report.function());
    let remark = report.remark().map(|remark| format!("; {place} {outcome}: {remark}\n"));
    remark.unwrap_or_default() + report.plan_text().unwrap_or_default()
}
