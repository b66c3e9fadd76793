//! `vplan run`.

use std::time::Duration;

use clap::Args;
use vplan::Compiler;

use crate::flags::{Input, Machine, Pair};
use crate::workload::{Call, Workload, nanoseconds};
use crate::{Failure, explain, files};

const ROUNDS: usize = 11;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    call: Call,
    #[command(flatten)]
    pair: Pair,
    #[command(flatten)]
    machine: Machine,
    /// Name the compiled functions for perf, in /tmp/perf-PID.map
    #[arg(long)]
    perf_map: bool,
    /// Write their code and source lines to jit-PID.dump, for perf inject --jit
    #[arg(long)]
    jitdump: bool,
}

impl Arguments {
    pub fn execute(&self) -> Result<(), Failure> {
        let options = self.pair.force(self.machine.options())?.perf_map(self.perf_map).jitdump(self.jitdump);
        let module = self.input.read_for_calling()?;
        let fail = |error| self.input.failure(error);
        let compiler = Compiler::new(options.clone());
        let scalar_compiler = Compiler::new(options.vf(1).uf(1));
        let compiled = compiler.compile(&module).map_err(fail)?;
        let jits = [compiled.load().map_err(fail)?, scalar_compiler.jit(&module).map_err(fail)?];
        let mut workload = Workload::new(&self.input, &module, &self.call, &self.machine)?;

        let is_exact = workload.check(&jits[0]).map_err(|why| self.input.failure(why))?;
        let mut text = String::from_iter(compiled.loops().iter().map(explain::headline));
        text +=
            &workload.result().map(|result| format!("@{} returns {result}\n", workload.function())).unwrap_or_default();
        text += if is_exact {
            "matches the scalar code\n"
        } else {
            "matches the scalar code, as far as its float operations fix the result\n"
        };

        let mut best = [Duration::MAX; 2];
        for at in (0..2).cycle().take(2 * ROUNDS) {
            best[at] = best[at].min(workload.time(&jits[at]));
        }
        let [ours, scalar] = best.map(nanoseconds);
        text += &format!("{ours:.1} ns a call, against {scalar:.1} ns for scalar code: {:.2}x\n", scalar / ours);
        files::write(None, text.as_bytes())
    }
}
