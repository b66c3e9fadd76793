//! Why a compilation fails.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::passes::printable_names;
use crate::codegen;
use crate::ir::VerifyError;
use crate::jit::JitError;
use crate::processor::Target;

/// Why a module cannot be compiled.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The forced VF does not exist.
    #[error("VF must be 1, 2, 4, 8, 16, 32 or 64, not {0}")]
    InvalidVf(u32),
    /// The forced UF does not exist.
    #[error("UF must be from 1 to 8, not {0}")]
    InvalidUf(u32),
    /// A pair is forced for a loop that is not compiled, given by its function and its number.
    #[error("a pair is forced for loop {1} of @{0}, but there is no such loop")]
    NoSuchLoop(String, usize),
    /// A function is not well formed.
    #[error(transparent)]
    Verify(#[from] VerifyError),
    /// The module is well formed, but it or the machine has something that vplan cannot handle.
    #[error("{0}")]
    Unsupported(String),
    /// The code cannot be loaded.
    #[error(transparent)]
    Jit(#[from] JitError),
    /// A fault in vplan itself. It made no code, and the compiler is still usable.
    #[error("internal error: {0}")]
    Internal(String),
    /// The IR is to be printed after a pass that does not exist.
    #[error("no pass is named `{0}`; the names are {names}", names = printable_names().join(", "))]
    UnknownPass(String),
}

impl Error {
    pub(super) fn from_back_end(error: codegen::Error, target: Target, place: &str) -> Error {
        match error {
            codegen::Error::Unsupported(_) => {
                Error::Unsupported(format!("{place}the {} {error}", target.architecture()))
            }
            codegen::Error::Internal { pass, message } => {
                Error::Internal(format!("{place}after the pass `{pass}`, {message}"))
            }
        }
    }
}

/// Turns a panic into an error. The work changes nothing that outlives it, so none is left half done.
pub(super) fn contain<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(Error::Internal(message.unwrap_or("a panic").into()))
    })
}

#[test]
fn a_panic_becomes_an_error() {
    let message = |result: Result<(), Error>| result.unwrap_err().to_string();
    assert_eq!(message(contain(|| panic!("no lane"))), "internal error: no lane");
    assert_eq!(message(contain(|| panic!("no lane {}", std::hint::black_box(7)))), "internal error: no lane 7");
}
