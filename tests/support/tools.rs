//! Finds the programs that some tests need.

use std::io::{ErrorKind, Write};
use std::process::{Command, Stdio};

/// Whether all these programs are installed. If one is not, the caller is to skip its test, and this says
/// so. Where the variable `CI` is set no test may be skipped, so it panics instead.
#[track_caller]
pub fn installed(programs: &[&str]) -> bool {
    // Wine cannot wait for a program of Linux. `tests/systems` links for Windows from outside.
    let is_wine = cfg!(windows) && std::env::var_os("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER").is_some();
    let Some(program) = programs.iter().find(|program| is_wine || is_missing(program)) else { return true };
    assert!(
        is_wine || std::env::var_os("CI").is_none(),
        "`{program}` is not installed, and under CI no test may be skipped"
    );
    let thread = std::thread::current();
    let note = format!("skipped {}: `{program}` is not installed\n", thread.name().unwrap_or("a test"));
    // The test harness would swallow what `eprintln!` says in a test that passes.
    std::io::stderr().write_all(note.as_bytes()).unwrap();
    false
}

fn is_missing(program: &str) -> bool {
    let answer = Command::new(program).arg("--version").stdin(Stdio::null()).output();
    answer.is_err_and(|error| error.kind() == ErrorKind::NotFound)
}
