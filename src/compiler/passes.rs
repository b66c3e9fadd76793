//! Runs the stages in order, and gives every pass its timing, verifying and printing.

use std::fmt::Write;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::options::LoopPair;
use super::{Compiler, Effort, Error, Options};
use crate::analysis::{Flow, Loops};
use crate::codegen::{self, Code};
use crate::ir::{Cfg, Function, Module, Signature, Symbol, verify_function, verify_module};
use crate::isa;
use crate::jit::Bindings;
use crate::opt::{self, Stage};
use crate::target::{Machine, Operand};
use crate::text;
use crate::vectorize::{self, Reports};

/// Total data stays within reach of a 32-bit displacement, with room left for code.
const MAX_DATA_BYTES: u64 = 1 << 30;
/// Several passes take time by the depth of each instruction.
const MAX_LOOP_DEPTH: u32 = 512;

const VECTORIZE: &str = "vectorize";

/// What the IR can be printed after, in order: each clean-up pass, and each stage as a whole.
pub(super) fn printable_names() -> Vec<&'static str> {
    let names_of = |stage: &Stage| stage.pass_names().chain([stage.name]).collect::<Vec<_>>();
    let mut names = Vec::new();
    for name in [names_of(&opt::PREPARE), vec![VECTORIZE], names_of(&opt::FINISH)].concat() {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

/// The function that the passes are at.
#[derive(Clone, Copy)]
struct Subject<'a> {
    symbol: Symbol,
    signature: &'a Signature,
}

/// Who takes the vector IR.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum BackEnd {
    Own,
    Other,
}

/// A function, with the analyses that the last stage has left.
type Analyzed = (Function, Option<Flow>);

/// One compilation of one module.
pub(super) struct Session<'a> {
    module: &'a Module,
    options: &'a Options,
    bindings: &'a Bindings,
    machine: &'a dyn Machine,
    callees: Rc<opt::Callees>,
    /// The pairs that have not met their loop yet.
    unused_pairs: Vec<&'a LoopPair>,
    /// When the last pass ended, if passes are timed.
    clock: Option<Instant>,
    log: Log,
}

/// What a compilation reports besides its code.
#[derive(Clone, Debug, Default)]
pub(super) struct Log {
    pub reports: Reports,
    pub timings: Vec<(&'static str, Duration)>,
    pub machine_ir: Option<String>,
    pub printed_ir: String,
}

impl<'a> Session<'a> {
    /// Checks the options and the input. The reader and the builder have verified each function already.
    pub fn start(module: &'a Module, compiler: &'a Compiler, machine: &'a dyn Machine) -> Result<Session<'a>, Error> {
        let Compiler { options, bindings } = compiler;
        let clock = options.time_passes.then(Instant::now);
        let unused_pairs = options.loop_pairs.iter().collect();
        let callees = Rc::default();
        let mut session =
            Session { module, options, bindings, machine, callees, unused_pairs, clock, log: Log::default() };
        options.check()?;
        if options.verify {
            verify_module(module)?;
        }
        check_limits(module)?;
        session.lap("check input");
        Ok(session)
    }

    pub fn vectorize(
        &mut self,
        symbol: Symbol,
        signature: &Signature,
        body: &Function,
        back_end: BackEnd,
    ) -> Result<Analyzed, Error> {
        let subject = Subject { symbol, signature };
        let mut function = body.working_copy();
        let flow = self.clean_up(&opt::PREPARE, subject, &mut function)?;

        self.force_pairs(symbol, &mut function);
        let &Options { vf, uf, nest_plan, read_ahead, approximate_math, verify, describe, .. } = self.options;
        let is_quick = self.options.effort == Effort::Quick;
        let unrolls_late = back_end == BackEnd::Own;
        let settings = &vectorize::Settings {
            vf,
            uf,
            nest_plan,
            is_quick,
            unrolls_late,
            read_ahead,
            approximate_math,
            verify,
            describe,
        };
        vectorize::run(
            self.module,
            (symbol, signature),
            (&mut function, flow),
            self.machine,
            settings,
            &mut self.log.reports,
        );
        self.after_pass(VECTORIZE, subject, &function, true)?;

        let flow = self.clean_up(&opt::FINISH, subject, &mut function)?;
        Ok((function, flow))
    }

    fn clean_up(
        &mut self,
        stage: &Stage,
        subject: Subject<'_>,
        function: &mut Function,
    ) -> Result<Option<Flow>, Error> {
        let Session { module, bindings, machine, .. } = *self;
        let inputs = opt::Inputs {
            module,
            callees: &self.callees.clone(),
            signature: subject.signature,
            has_jump_tables: machine.has_jump_tables(),
            is_quick: self.options.effort == Effort::Quick,
            is_bound: &|name| bindings.contains_key(name),
            latency: &|op, result, operand| machine.cost(op, result, operand, Operand::Varying).latency(),
        };
        let is_watched = self.options.verify || self.options.time_passes || !self.options.print_after.is_empty();
        let flow = stage.run(function, &inputs, |pass, function, changed| {
            if is_watched { self.after_pass(pass, subject, function, changed) } else { Ok(()) }
        })?;
        self.print_if_asked(stage.name, subject.symbol, function);
        Ok(flow)
    }

    fn after_pass(
        &mut self,
        pass: &'static str,
        subject: Subject<'_>,
        function: &Function,
        changed: bool,
    ) -> Result<(), Error> {
        self.lap(pass);
        if self.options.verify && changed {
            verify_function(self.module, self.module.name(subject.symbol), subject.signature, function)
                .map_err(|error| Error::Internal(format!("after the pass `{pass}`, {error}")))?;
            self.lap("verify");
        }
        self.print_if_asked(pass, subject.symbol, function);
        Ok(())
    }

    /// Prints a module with the function as it is now, and with what that refers to.
    fn print_if_asked(&mut self, pass: &str, symbol: Symbol, function: &Function) {
        if !self.options.print_after.iter().any(|name| name == pass) {
            return;
        }
        let name = self.module.name(symbol);
        let mut module = self.module.clone();
        module.set_body(symbol, function.clone());
        let module = module.extract(name).expect("the function has a body");
        writeln!(self.log.printed_ir, "; after `{pass}` in @{}\n{}", name.escape_debug(), text::print(&module))
            .expect("a string accepts any text");
        self.lap("print");
    }

    pub fn generate(&mut self, symbol: Symbol, signature: &Signature, function: Analyzed) -> Result<Code, Error> {
        let module = self.module;
        let &Options { target, two_address, verify, describe, .. } = self.options;
        let mut machine_ir = String::new();
        let settings = codegen::Settings { target, two_address, verify };
        let code = isa::compile(module, symbol, signature, function, &settings, &mut |pass, state| {
            self.lap(pass);
            if describe && let Some(state) = state {
                machine_ir = state.to_string();
                self.lap("describe");
            }
        });
        if describe {
            let log = self.log.machine_ir.get_or_insert_default();
            writeln!(log, "function {:?}\n{machine_ir}", module.name(symbol)).expect("a string accepts any text");
        }
        code.map_err(|error| Error::from_back_end(error, target, &format!("in @{}: ", module.name(symbol))))
    }

    pub fn finish(mut self) -> Result<Log, Error> {
        if let Some(pair) = self.unused_pairs.first() {
            return Err(Error::NoSuchLoop(pair.function.clone(), pair.number));
        }
        self.report_aliases();
        Ok(self.log)
    }

    /// Repeats the reports on a function for each of its other names: a front end may merge equal functions.
    fn report_aliases(&mut self) {
        let own = self.log.reports.loops.len();
        for (alias, item) in self.module.items.iter().filter(|(_, item)| item.data().is_none()) {
            let Some((target, _)) = item.aliasee else { continue };
            let reports = self.log.reports.loops[..own].iter().filter(|it| it.function() == self.module.name(target));
            let repeated: Vec<_> = reports.map(|report| report.for_alias(alias)).collect();
            self.log.reports.loops.extend(repeated);
        }
    }

    /// Turns the pairs that the options force for single loops into those loops' hints. Where the
    /// options ask for scalar code, no other hint may ask for more.
    fn force_pairs(&mut self, symbol: Symbol, function: &mut Function) {
        if self.options.vf == Some(1) && self.options.uf == Some(1) {
            for block in function.blocks() {
                let hints = &mut function[block].hints;
                hints.vf = hints.vf.map(|_| 1);
                hints.uf = hints.uf.map(|_| 1);
            }
        }
        if self.unused_pairs.is_empty() {
            return;
        }
        let loops = Loops::new(&Cfg::new(function));
        self.unused_pairs.retain(|pair| {
            if self.module.lookup(&pair.function).map(|it| self.module.unaliased(it)) != Some(symbol) {
                return true;
            }
            let Some(id) = loops.all().nth(pair.number) else { return true };
            let hints = &mut function[loops.header(id)].hints;
            hints.vf = Some(pair.vf);
            hints.uf = Some(pair.uf);
            hints.enable = None;
            false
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
    let data = module.data().map(|(symbol, data, _)| (symbol, data.size, data.align_log2));
    let padding = module.functions().map(|(symbol, _, body)| (symbol, 0, body.attributes.align_log2));
    for (symbol, size, align_log2) in data.chain(padding) {
        total = total.saturating_add(size).saturating_add((1 << align_log2) - 1);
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
