//! A loop vectorizer to embed.
#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

mod analysis;

pub mod interp;

pub mod ir;
pub mod text;

mod opt;
mod plan;

pub mod target;

mod vectorize;
mod x86;

pub use x86::{Target, TwoAddress, UnknownTarget};

mod compiler;
mod elf;
mod jit;

pub use compiler::{Compiled, Compiler, Error, Options, Trial, Tuning, Vectorized};
pub use jit::{Jit, JitError, JitFunction, NativeFn};
pub use plan::{PlanRecipe, PlanValue};
pub use vectorize::{Candidate, LoopReport, Remark, plans_to_dot};
