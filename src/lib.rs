//! A loop vectorizer to embed: scalar SSA in, x86-64 or AArch64 vector code out, in microseconds.
//!
//! Make a module with [`ir::Builder`] or [`text::parse`], and give it to a [`Compiler`].
//!
//! ```
//! use vplan::ir::{Builder, Module, Signature, Type};
//! use vplan::{Compiler, Options};
//!
//! let mut module = Module::new();
//! let mut b = Builder::new(&mut module, "double", Signature::new([Type::PTR, Type::I64], Type::VOID));
//! let [numbers, count] = b.params();
//! let first = b.int(Type::I64, 0);
//! b.for_range(first, count, |b, i| {
//!     let number = b.load_element(Type::I32, numbers, i);
//!     let twice = b.add(number, number);
//!     b.store_element(numbers, i, twice);
//! });
//! b.finish()?;
//!
//! let jit = Compiler::new(Options::new()).jit(&module)?;
//! let double = jit.function::<unsafe extern "C" fn(*mut i32, usize)>("double")?;
//! let mut numbers = [21; 100];
//! // SAFETY: the function touches just these numbers.
//! unsafe { double(numbers.as_mut_ptr(), numbers.len()) };
//! assert_eq!(numbers, [42; 100]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | run code in this process | [`Compiler::jit`], or [`Compiler::tune`] to pick VF and UF by measuring |
//! | write an object or assembly | [`Compiler::compile`] |
//! | stop at vector IR | [`Compiler::vectorize`], or [`Compiler::vectorize_for`] with a machine of your own |
//! | see what became of each loop | [`LoopReport`] |
//! | find undefined behaviour in the input | [`interp`] |
//!
//! The JIT needs Linux or macOS on x86-64 or AArch64, or Windows on x86-64. All the rest works on any host.
#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

pub mod interp;
pub mod ir;
pub mod target;
pub mod text;

mod analysis;
mod codegen;
mod compiler;
mod isa;
mod jit;
mod object;
mod opt;
mod plan;
mod processor;
mod term;
mod vectorize;

pub use codegen::TwoAddress;
#[cfg(feature = "json")]
pub use compiler::reports_to_json;
pub use compiler::{Compiled, Compiler, Effort, Error, Options, Trial, Tuning, Vectorized};
pub use jit::{Jit, JitError, JitFunction, NativeFn};
pub use plan::{PlanRecipe, PlanValue};
pub use processor::{Core, Os, Target, UnknownCore, UnknownOs, UnknownTarget};
pub use vectorize::{
    BlockReport, Candidate, LoopReport, NestCandidate, NestReport, Remark, all_plans_to_dot, plans_to_dot,
};

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingGuide;

#[cfg(doctest)]
#[doc = include_str!("../docs/cookbook.md")]
struct Cookbook;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
