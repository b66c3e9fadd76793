//! The `vplan` command, a thin client of the library. It exits with 1 on an error and 2 on misuse.

mod argument;
mod compile;
mod explain;
mod files;
mod flags;
mod run;
mod sweep;
mod workload;

use std::fmt::Display;
use std::process::ExitCode;

use clap::Parser;

/// Vectorizes the loops of LLVM IR and compiles them for x86-64 or AArch64
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Compile a module, or stop at one of the stages on the way
    Compile(compile::Arguments),
    /// Say what becomes of each loop, and why
    Explain(explain::Arguments),
    /// Call a function on generated buffers, check it against the scalar code and time both
    Run(run::Arguments),
    /// Time a function with every VF and UF
    Sweep(sweep::Arguments),
}

/// Why the command fails.
enum Failure {
    /// A message that starts with its place.
    Error(String),
    Misuse(String),
}

impl Failure {
    fn at(place: impl Display, cause: impl Display) -> Failure {
        Failure::Error(format!("{place}: error: {cause}"))
    }
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Compile(arguments) => arguments.execute(),
        Command::Explain(arguments) => arguments.execute(),
        Command::Run(arguments) => arguments.execute(),
        Command::Sweep(arguments) => arguments.execute(),
    };
    let (message, code) = match outcome {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Error(message)) => (message + "\n", 1),
        Err(Failure::Misuse(message)) => (format!("error: {message}\n\nFor more information, try '--help'.\n"), 2),
    };
    files::note(&message);
    ExitCode::from(code)
}
