//! The one list of passes, and the timing and verifying that all of them get.

use std::fmt::Write;
use std::time::{Duration, Instant};

use super::options::LoopPair;
use super::{Error, Options};
use crate::analysis::Loops;
use crate::ir::{Cfg, Function, Module, Signature, Symbol, verify_function, verify_module};
use crate::opt;
use crate::target::Machine;
use crate::vectorize::{self, LoopReport};
use crate::x86::{self, Code};

/// Total data stays within reach of a 32-bit displacement, with room left for code.
const MAX_DATA_BYTES: u64 = 1 << 30;
/// Several passes take time by the depth of each instruction.
const MAX_LOOP_DEPTH: u32 = 512;

type Pass = fn(&mut Session<'_>, (Symbol, &Signature), &mut Function);

/// What happens to a function before the back end takes it.
const PASSES: &[(&str, Pass)] = &[
    ("prepare", |session, (_, signature), function| opt::prepare(session.module, signature, function)),
    ("vectorize", |session, declaration, function| {
        let &Options { vf, uf, read_ahead, approximate_math, verify, describe, .. } = session.options;
        session.force_pairs(declaration.0, function);
        let settings = vectorize::Settings { vf, uf, read_ahead, approximate_math, verify, describe };
        vectorize::run(session.module, declaration, function, session.machine, &settings, &mut session.log.loops);
    }),
    ("finish", |session, (_, signature), function| opt::finish(session.module, signature, function)),
];

/// One compilation of one module.
pub(super) struct Session<'a> {
    module: &'a Module,
    options: &'a Options,
    machine: &'a dyn Machine,
    /// The pairs that have not met their loop yet.
    unused_pairs: Vec<&'a LoopPair>,
    /// When the last pass ended, if passes are timed.
    clock: Option<Instant>,
    log: Log,
}

/// What a compilation reports besides its code.
#[derive(Clone, Debug, Default)]
pub(super) struct Log {
    pub loops: Vec<LoopReport>,
    pub timings: Vec<(&'static str, Duration)>,
    pub machine_ir: Option<String>,
}

impl<'a> Session<'a> {
    /// Checks the options and the input. The reader and the builder have verified each function already.
    pub fn start(module: &'a Module, options: &'a Options, machine: &'a dyn Machine) -> Result<Session<'a>, Error> {
        let (clock, unused_pairs) = (options.time_passes.then(Instant::now), options.loop_pairs.iter().collect());
        let mut session = Session { module, options, machine, unused_pairs, clock, log: Log::default() };
        options.check()?;
        if options.verify {
            verify_module(module)?;
        }
        check_limits(module)?;
        session.lap("check input");
        Ok(session)
    }

    pub fn vectorize(&mut self, symbol: Symbol, signature: &Signature, body: &Function) -> Result<Function, Error> {
        let mut function = body.working_copy();
        for &(name, pass) in PASSES {
            pass(self, (symbol, signature), &mut function);
            self.lap(name);
            if self.options.verify {
                verify_function(self.module, self.module.name(symbol), signature, &function)
                    .map_err(|error| Error::Internal(format!("after the pass `{name}`, {error}")))?;
                self.lap("verify");
            }
        }
        Ok(function)
    }

    pub fn generate(&mut self, symbol: Symbol, signature: &Signature, function: Function) -> Result<Code, Error> {
        let (module, &Options { target, two_address, verify, describe, .. }) = (self.module, self.options);
        let mut machine_ir = String::new();
        let settings = x86::Settings { target, two_address, verify };
        let code = x86::compile(module, signature, function, &settings, &mut |pass, state| {
            self.lap(pass);
            if let Some(state) = state.filter(|_| describe) {
                machine_ir = state.to_string();
                self.lap("describe");
            }
        });
        if describe {
            let log = self.log.machine_ir.get_or_insert_default();
            writeln!(log, "function {:?}\n{machine_ir}", module.name(symbol)).expect("a string accepts any text");
        }
        code.map_err(|error| Error::from_back_end(error, &format!("in @{}: ", module.name(symbol))))
    }

    pub fn finish(self) -> Result<Log, Error> {
        self.unused_pairs
            .first()
            .map_or(Ok(self.log), |pair| Err(Error::NoSuchLoop(pair.function.clone(), pair.number)))
    }

    /// Turns the pairs that the options force for single loops into those loops' hints. Where the
    /// options ask for scalar code, no other hint may ask for more.
    fn force_pairs(&mut self, symbol: Symbol, function: &mut Function) {
        if (self.options.vf, self.options.uf) == (Some(1), Some(1)) {
            for block in function.blocks() {
                let hints = &mut function[block].hints;
                (hints.vf, hints.uf) = (hints.vf.map(|_| 1), hints.uf.map(|_| 1));
            }
        }
        if self.unused_pairs.is_empty() {
            return;
        }
        let loops = Loops::new(&Cfg::new(function));
        self.unused_pairs.retain(|pair| {
            let id = loops.all().nth(pair.number).filter(|_| pair.function == self.module.name(symbol));
            if let Some(id) = id {
                let hints = &mut function[loops.header(id)].hints;
                (hints.vf, hints.uf, hints.enable) = (Some(pair.vf), Some(pair.uf), None);
            }
            id.is_none()
        });
    }

    /// Charges the time since the last lap to a pass.
    fn lap(&mut self, pass: &'static str) {
        let Some(clock) = &mut self.clock else { return };
        let before = std::mem::replace(clock, Instant::now());
        match self.log.timings.iter_mut().find(|(name, _)| *name == pass) {
            Some((_, total)) => *total += *clock - before,
            None => self.log.timings.push((pass, *clock - before)),
        }
    }
}

fn check_limits(module: &Module) -> Result<(), Error> {
    let mut total = 0_u64;
    for (symbol, data, _) in module.data() {
        total = total.saturating_add(data.size).saturating_add((1 << data.align_log2) - 1);
        if total > MAX_DATA_BYTES {
            return Err(Error::Unsupported(format!("with @{}, the module's data exceed 1 GiB", module.name(symbol))));
        }
    }
    for (symbol, _, body) in module.functions().filter(|(.., body)| body.block_count() > MAX_LOOP_DEPTH as usize) {
        let loops = Loops::new(&Cfg::new(body));
        if loops.all().any(|id| loops.depth(loops.header(id)) > MAX_LOOP_DEPTH) {
            let name = module.name(symbol);
            return Err(Error::Unsupported(format!("in @{name}: loops may not nest deeper than {MAX_LOOP_DEPTH}")));
        }
    }
    Ok(())
}
