#![doc = include_str!("../../../docs/cranelift.md")]
#![warn(missing_docs)]

mod addresses;
mod arithmetic;
mod calls;
mod control;
mod memory;
mod traps;
mod values;

pub use cranelift_codegen;
use cranelift_codegen::ir::Function;
use cranelift_codegen::settings::{self, Flags};
use vplan::ir::{Module, Symbol, VerifyError};

/// Why a function is left to Cranelift.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It has this instruction, type or signature, which is not translated.
    #[error("{0} is not supported")]
    Unsupported(String),
    /// Cranelift's verifier refuses it.
    #[error("the function is not valid: {0}")]
    Invalid(String),
    /// The module cannot take it, as when one name has two signatures.
    #[error(transparent)]
    Module(#[from] VerifyError),
}

/// Makes a module of one function, with the default [`Translator`].
///
/// # Errors
/// If the function is not valid, or has anything that is not supported.
pub fn translate(function: &Function, name: &str) -> Result<Module, Error> {
    let mut module = Module::new();
    Translator::new().define(&mut module, name, function)?;
    Ok(module)
}

/// The choices of a translation.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Translator {
    trusts_memory: bool,
    trap_handler: Option<String>,
}

impl Translator {
    /// Any access without `notrap` may fault, and a trap is an instruction that does.
    pub fn new() -> Translator {
        Translator::default()
    }

    /// Takes every load and store to be `notrap`. It is for a JIT that does not catch faults.
    pub fn trust_memory(self, trusts_memory: bool) -> Translator {
        Translator { trusts_memory, ..self }
    }

    /// Makes each trap but an access's call the `extern "C" fn(u8)` that is bound to this name, with its raw `TrapCode`.
    /// That may unwind. If it returns, the code faults.
    pub fn trap_handler(self, name: &str) -> Translator {
        Translator { trap_handler: Some(name.into()), ..self }
    }

    /// Adds a function to a module, and declares what it refers to by the names that Cranelift prints, such as `u0:3`.
    ///
    /// # Errors
    /// If the function is not valid, or has anything that is not supported. The module may then have more declarations.
    pub fn define(&self, module: &mut Module, name: &str, function: &Function) -> Result<Symbol, Error> {
        let verified = cranelift_codegen::verify_function(function, &Flags::new(settings::builder()));
        verified.map_err(|errors| Error::Invalid(errors.to_string().trim().into()))?;
        control::translate(self, module, name, function)
    }
}
