//! A loop vectorizer to embed.
#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

mod analysis;

pub mod interp;

pub mod ir;
pub mod text;

mod opt;

mod target;

mod x86;

pub use x86::{Target, TwoAddress, UnknownTarget};
