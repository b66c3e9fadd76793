//! Holds compiled code against the interpreter.
//!
//! | Variable | Meaning |
//! |---|---|
//! | `VPLAN_SEED` | the seed of all choices; 0 by default |
//! | `VPLAN_CASES` | how many loops to generate, and how many nests |
//! | `VPLAN_MACHINE_CODE_ONLY` | if 1, nothing is verified and no loop's vector IR is interpreted, which saves time under an emulator |
//! | `VPLAN_ONLY` | runs only those cases of the operation sweep whose names contain this |
//!
//! A failing case is left in `target/tmp/differential`, with its flags and its input in a comment.

mod arena;
mod loops;
mod nests;
mod operations;
mod oracle;
mod regressions;
mod trampoline;
mod values;
