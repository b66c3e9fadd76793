//! Reads and prints a subset of LLVM IR.
//!
//! ```
//! let module = vplan::text::parse("define i32 @twice(i32 %x) { %y = add i32 %x, %x  ret i32 %y }")?;
//! assert!(vplan::text::print(&module).contains("%y = add i32 %x, %x"));
//! # Ok::<(), vplan::text::ParseError>(())
//! ```

mod read;
mod write;

use crate::ir::{Module, Skipped};

/// Reads a module and verifies its functions.
///
/// # Errors
/// If the text is not LLVM IR or is ill formed, or if what it exports needs a construct outside the subset.
pub fn parse(source: &str) -> Result<Module, ParseError> {
    parse_bytes(source.as_bytes())
}

/// Reads a module from the contents of a file.
///
/// # Errors
/// As [`parse`]; also if the bytes are not UTF-8, as bitcode is not.
pub fn parse_bytes(source: &[u8]) -> Result<Module, ParseError> {
    let module = read::module(source)?;
    let first = module.skipped().next().map(ParseError::from);
    first.map_or(Ok(module), Err)
}

/// Reads all of a module that is within the subset. [`Module::skipped`] lists the other definitions, for another
/// compiler to take. They are only declared, and each local that they are or name becomes a hidden global.
///
/// ```
/// let source = r#"
///     define void @pause() {
///       call void asm sideeffect "pause", ""()
///       ret void
///     }
///     define i32 @one() { ret i32 1 }"#;
/// let module = vplan::text::parse_supported(source.as_bytes())?;
/// assert_eq!(Vec::from_iter(module.skipped().map(|it| it.name())), ["pause"]);
/// assert_eq!(module.extract("one").unwrap().skipped().count(), 0);
/// # Ok::<(), vplan::text::ParseError>(())
/// ```
///
/// # Errors
/// If the text is not LLVM IR, or is ill formed.
pub fn parse_supported(source: &[u8]) -> Result<Module, ParseError> {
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
    /// The text may be right, but is outside the subset.
    is_unsupported: bool,
}

impl From<&Skipped> for ParseError {
    fn from(skipped: &Skipped) -> ParseError {
        ParseError { is_unsupported: true, ..ParseError::new(skipped.line, skipped.column, skipped.message.clone()) }
    }
}

impl ParseError {
    fn new(line: u32, column: u32, message: String) -> ParseError {
        ParseError { line, column, message, is_unsupported: false }
    }

    /// Passes on an error after which reading cannot go on.
    fn unless_fatal(self) -> Result<ParseError, ParseError> {
        if self.is_unsupported { Ok(self) } else { Err(self) }
    }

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
