//! Reads and prints a subset of LLVM IR.
//!
//! ```
//! let module = vplan::text::parse("define i32 @twice(i32 %x) { %y = add i32 %x, %x  ret i32 %y }")?;
//! assert!(vplan::text::print(&module).contains("%y = add i32 %x, %x"));
//! # Ok::<(), vplan::text::ParseError>(())
//! ```

mod read;
mod write;

use crate::ir::Module;

/// Reads a module and verifies its functions.
///
/// # Errors
/// If the text is not LLVM IR, is ill formed, or uses a construct outside the subset.
pub fn parse(source: &str) -> Result<Module, ParseError> {
    read::module(source.as_bytes())
}

/// Reads a module from the contents of a file.
///
/// # Errors
/// As [`parse`]; also if the bytes are not UTF-8, as bitcode is not.
pub fn parse_bytes(source: &[u8]) -> Result<Module, ParseError> {
    read::module(source)
}

/// Prints a module as LLVM IR that both LLVM 22 and [`parse`] read.
pub fn print(module: &Module) -> String {
    write::ModuleText(module).to_string()
}

/// Why a text could not be read, and where.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("{line}:{column}: {message}")]
pub struct ParseError {
    line: u32,
    column: u32,
    message: String,
}

impl ParseError {
    /// The line, counted from 1.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// The column in characters, counted from 1.
    pub fn column(&self) -> u32 {
        self.column
    }

    /// The cause, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }
}
