//! What a user may choose about a compilation.

use super::Error;
use super::passes::printable_names;
use crate::codegen::TwoAddress;
use crate::ir::Architecture;
use crate::jit::Tools;
use crate::processor::{Core, Os, Target};

/// How much compile time to spend on the speed of the code.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[non_exhaustive]
pub enum Effort {
    /// Several strategies and pairs compete for each loop.
    #[default]
    Full,
    /// Each innermost loop gets one plan, which becomes one small loop and its tail. The results are the same, bit for
    /// bit, wherever no fast-math flag allows a difference.
    Quick,
}

/// The choices for a [`Compiler`](super::Compiler).
///
/// ```
/// use vplan::{Options, Target};
///
/// let options = Options::new().target(Target::X86_64_V3).vf(8).uf(2);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    /// It is tuned for `core`, if there is one.
    pub(super) target: Target,
    core: Option<Core>,
    pub(super) effort: Effort,
    pub(super) vf: Option<u32>,
    pub(super) uf: Option<u32>,
    pub(super) loop_pairs: Vec<LoopPair>,
    pub(super) nest_plan: Option<u32>,
    pub(super) two_address: TwoAddress,
    pub(super) read_ahead: bool,
    pub(super) approximate_math: bool,
    pub(super) verify: bool,
    pub(super) describe: bool,
    pub(super) time_passes: bool,
    pub(super) print_after: Vec<String>,
    pub(super) tools: Tools,
}

#[derive(Clone, Debug)]
pub(super) struct LoopPair {
    pub function: String,
    pub number: usize,
    pub vf: u32,
    pub uf: u32,
}

impl Default for Options {
    fn default() -> Options {
        Options::new()
    }
}

impl Options {
    /// The largest number of lanes in a vector.
    pub const MAX_VF: u32 = 64;
    /// The largest number of vectors in one iteration.
    pub const MAX_UF: u32 = 8;

    /// The options for this processor, where the cost model picks VF and UF.
    pub fn new() -> Options {
        Options {
            target: Target::native(),
            core: None,
            effort: Effort::Full,
            vf: None,
            uf: None,
            loop_pairs: Vec::new(),
            nest_plan: None,
            two_address: TwoAddress::Full,
            read_ahead: true,
            approximate_math: false,
            verify: false,
            describe: false,
            time_passes: false,
            print_after: Vec::new(),
            tools: Tools::default(),
        }
    }

    /// Sets the instructions that the code may use, and the system that it is for.
    pub fn target(self, target: Target) -> Options {
        Options { target: self.core.map_or(target, |core| target.tuned_for(core)), ..self }
    }

    /// Makes choices by the timings of this core, whatever the target is. The code runs wherever the target's does.
    pub fn tune(self, core: Core) -> Options {
        Options { target: self.target.tuned_for(core), core: Some(core), ..self }
    }

    /// Sets how much compile time to spend. What is forced, here or by a loop's hints, is done at any effort.
    pub fn effort(self, effort: Effort) -> Options {
        Options { effort, ..self }
    }

    /// Forces the number of lanes: a power of two up to 64, or else compiling is an error. It
    /// overrides cost but never safety, so a loop may get fewer. A loop's own hint overrides it, except
    /// that VF 1 with UF 1 is always scalar code.
    pub fn vf(self, vf: u32) -> Options {
        Options { vf: Some(vf), ..self }
    }

    /// Forces the number of vectors in one iteration: 1 to 8, or else compiling is an error.
    pub fn uf(self, uf: u32) -> Options {
        Options { uf: Some(uf), ..self }
    }

    /// Forces VF and UF for one loop, over its own hints and the options for all loops. `number` is
    /// that of its [`LoopReport`](crate::LoopReport); if there is no such loop, compiling is an error.
    pub fn loop_pair(mut self, function: &str, number: usize, vf: u32, uf: u32) -> Options {
        self.loop_pairs.push(LoopPair { function: function.into(), number, vf, uf });
        self
    }

    /// Forces one of the [candidates](crate::NestReport::candidates) for each nest: 0 for the input's order, 1 for the best
    /// other one, and so on. A nest with fewer takes its last. It overrides cost but never safety.
    pub fn nest_plan(self, number: u32) -> Options {
        Options { nest_plan: Some(number), ..self }
    }

    /// Sets how hard the back end tries to avoid register copies.
    pub fn two_address(self, two_address: TwoAddress) -> Options {
        Options { two_address, ..self }
    }

    /// Sets whether a loop may load past an early exit or a mask, within a page that the
    /// scalar loop touches. It is on at first; turn it off under a memory checker.
    pub fn read_ahead(self, read_ahead: bool) -> Options {
        Options { read_ahead, ..self }
    }

    /// Lets `exp`, `log` and their kin be approximated even where they lack the `afn` flag.
    pub fn approximate_math(self, approximate_math: bool) -> Options {
        Options { approximate_math, ..self }
    }

    /// Checks the result of each pass. The input is always checked.
    pub fn verify(self, verify: bool) -> Options {
        Options { verify, ..self }
    }

    /// Keeps what explains the result: each loop's plan, candidates and checks, and the machine IR.
    pub fn describe(self, describe: bool) -> Options {
        Options { describe, ..self }
    }

    /// Keeps the time that each pass takes.
    pub fn time_passes(self, time_passes: bool) -> Options {
        Options { time_passes, ..self }
    }

    /// Keeps the IR of each function as a pass leaves it, for [`Compiled::printed_ir`](crate::Compiled::printed_ir)
    /// and [`Vectorized::printed_ir`](crate::Vectorized::printed_ir). Each call adds a name: `prepare`, `vectorize`,
    /// `finish`, or that of a clean-up pass, which may change. With any other, compiling is an error that lists them.
    pub fn print_after(mut self, pass: &str) -> Options {
        self.print_after.push(pass.into());
        self
    }

    /// Makes the JIT list its functions in `/tmp/perf-PID.map`, where `perf` looks for their names.
    pub fn perf_map(self, perf_map: bool) -> Options {
        Options { tools: Tools { perf_map, ..self.tools }, ..self }
    }

    /// Makes the JIT write its functions, with their code and source lines, to `jit-PID.dump` for `perf inject --jit`. The file
    /// lies in the folder that the variable `JITDUMPDIR` names, or else in that for temporary files.
    pub fn jitdump(self, jitdump: bool) -> Options {
        Options { tools: Tools { jitdump, ..self.tools }, ..self }
    }

    /// Makes the JIT tell GDB the names, the frames and the source lines of its functions, while they are loaded.
    pub fn debugger(self, debugger: bool) -> Options {
        Options { tools: Tools { debugger, ..self.tools }, ..self }
    }

    /// Says whether the target, the forced VF and UF and the named passes exist, as compiling does first.
    pub fn check(&self) -> Result<(), Error> {
        if self.target.os() == Os::Windows && self.target.architecture() == Architecture::AArch64 {
            return Err(Error::Unsupported("Windows is supported on x86-64 only".into()));
        }
        for pair in &self.loop_pairs {
            check_pair(Some(pair.vf), Some(pair.uf))?;
        }
        check_pair(self.vf, self.uf)?;
        match self.print_after.iter().find(|name| !printable_names().contains(&name.as_str())) {
            Some(name) => Err(Error::UnknownPass(name.clone())),
            None => Ok(()),
        }
    }
}

fn check_pair(vf: Option<u32>, uf: Option<u32>) -> Result<(), Error> {
    match (vf, uf) {
        (Some(vf), _) if !vf.is_power_of_two() || vf > Options::MAX_VF => Err(Error::InvalidVf(vf)),
        (_, Some(uf)) if !(1..=Options::MAX_UF).contains(&uf) => Err(Error::InvalidUf(uf)),
        _ => Ok(()),
    }
}
