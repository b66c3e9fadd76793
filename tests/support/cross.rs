//! Builds and runs programs for the architecture of the tests, which Cargo may be running under an emulator.

use std::ffi::OsStr;
use std::process::Command;

fn setting(name: &str) -> Option<String> {
    let architecture = std::env::consts::ARCH.to_uppercase();
    std::env::var(format!("CARGO_TARGET_{architecture}_UNKNOWN_LINUX_GNU_{name}")).ok()
}

/// A GNU tool, with the prefix that Cargo's linker has.
#[allow(dead_code, reason = "some tests build nothing")]
pub fn tool(name: &str) -> String {
    format!("{}{name}", setting("LINKER").unwrap_or_default().strip_suffix("gcc").unwrap_or_default())
}

/// Starts a program as Cargo has started this one.
pub fn program(path: impl AsRef<OsStr>) -> Command {
    let runner = setting("RUNNER").unwrap_or_default();
    let mut words = runner.split_whitespace().map(OsStr::new).chain([path.as_ref()]);
    let mut command = Command::new(words.next().unwrap());
    command.args(words);
    command
}

#[allow(dead_code, reason = "few tests can tell")]
pub fn is_emulated() -> bool {
    setting("RUNNER").is_some()
}
