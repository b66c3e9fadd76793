//! The flags that the subcommands share.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use vplan::ir::{Module, Signature};
use vplan::text::ParseError;
use vplan::{Core, Effort, Options, Os, Target, TwoAddress};

use crate::{Failure, files};

/// What to read.
#[derive(Args)]
pub struct Input {
    /// A file of LLVM IR text, or - for standard input
    #[arg(value_name = "IN.ll")]
    path: PathBuf,
    /// Take only this function, and what it refers to
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Leave out and list each definition that has something unsupported, for another compiler to take
    #[arg(long)]
    skip_unsupported: bool,
}

impl Input {
    pub fn read(&self) -> Result<Module, Failure> {
        let source = files::read(&self.path).map_err(|error| self.failure(error))?;
        let mut module = vplan::text::parse_supported(&source).map_err(|error| self.failure_at(&error))?;
        if let Some(name) = &self.function {
            let missing = || match module.skipped().find(|skipped| skipped.name() == name) {
                Some(skipped) => self.failure_at(&skipped.into()),
                None => self.failure(format_args!("no function @{name} is defined{}", list_functions(&module))),
            };
            module = module.extract(name).ok_or_else(missing)?;
        }
        if let Some(skipped) = module.skipped().next().filter(|_| !self.skip_unsupported) {
            return Err(self.failure_at(&skipped.into()));
        }
        self.warn(&module);
        Ok(module)
    }

    fn failure_at(&self, error: &ParseError) -> Failure {
        Failure::at(format_args!("{}:{}:{}", self.name(), error.line(), error.column()), error.message())
    }

    fn warn(&self, module: &Module) {
        let warn = |what: &str| files::note(&format!("{}: warning: {what}\n", self.name()));
        for skipped in module.skipped() {
            let place = format!("{}:{}:{}", self.name(), skipped.line(), skipped.column());
            files::note(&format!("{place}: skipped {:?}: {}\n", skipped.name(), skipped.message()));
        }
        if module.is_empty() && module.skipped().next().is_none() {
            warn("the file defines nothing");
        }
        for name in module.omissions() {
            warn(&format!("`{name}` is left out, which changes no result"));
        }
    }

    /// The function to call: the one that `--function` names, or else the only one.
    pub fn entry<'m>(&'m self, module: &'m Module) -> Result<(&'m str, &'m Signature), Failure> {
        let only = || if module.function_names().count() == 1 { module.function_names().next() } else { None };
        let entry = self.function.as_deref().or_else(only).and_then(|name| Some((name, module.signature(name)?)));
        entry.ok_or_else(|| {
            self.failure(format_args!("name the function to call with --function{}", list_functions(module)))
        })
    }

    /// Reads a module in which the function to call is global.
    pub fn read_for_calling(&self) -> Result<Module, Failure> {
        let module = self.read()?;
        Ok(module.extract(self.entry(&module)?.0).expect("the entry has a body"))
    }

    pub fn name(&self) -> String {
        if files::is_standard_stream(&self.path) { "<stdin>".into() } else { self.path.display().to_string() }
    }

    pub fn failure(&self, cause: impl std::fmt::Display) -> Failure {
        Failure::at(self.name(), cause)
    }
}

fn list_functions(module: &Module) -> String {
    let names: Vec<&str> = module.function_names().collect();
    match names.len() {
        0 => "; the file defines none".into(),
        1..=10 => format!("; the file defines {}", names.join(", ")),
        count => format!("; the file defines {} and {} more", names[..10].join(", "), count - 10),
    }
}

/// How to compile, apart from VF and UF.
#[derive(Args)]
pub struct Machine {
    /// x86-64-v2, x86-64-v3, x86-64-v4, aarch64, aarch64-dotprod, aarch64-i8mm or native
    #[arg(long, default_value = "native", value_name = "T")]
    pub target: Target,
    /// linux, windows or macos [default: this system]
    #[arg(long, value_name = "OS")]
    os: Option<Os>,
    /// Choose by the timings of zen2, zen3, zen4, zen5, skylake, ice-lake, golden-cove, gracemont, neoverse-n1,
    /// neoverse-v1, neoverse-v2 or apple
    #[arg(long, value_name = "CORE")]
    tune: Option<Core>,
    /// How much compile time to spend on the speed of the code
    #[arg(long, default_value = "full", value_name = "LEVEL")]
    effort: Level,
    /// How hard to try to avoid register copies
    #[arg(long, default_value = "full", value_name = "MODE")]
    two_address: Mode,
    /// Never load past an early exit or a mask
    #[arg(long)]
    no_read_ahead: bool,
    /// Approximate exp, log and their kin even without the afn flag
    #[arg(long)]
    pub approximate_math: bool,
    /// Check the result of each pass
    #[arg(long)]
    verify: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Level {
    Full,
    Quick,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mode {
    Full,
    NoReschedule,
    Plain,
}

impl Machine {
    pub fn options(&self) -> Options {
        let two_address = match self.two_address {
            Mode::Full => TwoAddress::Full,
            Mode::NoReschedule => TwoAddress::NoReschedule,
            Mode::Plain => TwoAddress::Plain,
        };
        let effort = match self.effort {
            Level::Full => Effort::Full,
            Level::Quick => Effort::Quick,
        };
        let target = self.os.map_or(self.target, |os| self.target.for_os(os));
        let options = Options::new().target(target).effort(effort).two_address(two_address).verify(self.verify);
        let options = options.read_ahead(!self.no_read_ahead).approximate_math(self.approximate_math);
        self.tune.into_iter().fold(options, Options::tune)
    }
}

/// A forced VF and UF.
#[derive(Args)]
pub struct Pair {
    /// Force the lanes in a vector: 1, 2, 4 ... 64
    #[arg(long, value_name = "N")]
    vf: Option<u32>,
    /// Force the vectors in an iteration: 1 to 8
    #[arg(long, value_name = "N")]
    uf: Option<u32>,
    /// Force a plan for each nest, as `explain` numbers them: 0 keeps the input's order
    #[arg(long, value_name = "N", conflicts_with_all = ["vf", "uf"])]
    nest_plan: Option<u32>,
}

impl Pair {
    /// Also checks the other options, since a mistake in any is misuse.
    pub fn force(&self, mut options: Options) -> Result<Options, Failure> {
        if let Some(vf) = self.vf {
            options = options.vf(vf);
        }
        if let Some(uf) = self.uf {
            options = options.uf(uf);
        }
        if let Some(number) = self.nest_plan {
            options = options.nest_plan(number);
        }
        options.check().map_err(|error| Failure::Misuse(error.to_string()))?;
        Ok(options)
    }
}
