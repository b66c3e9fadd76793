//! Facts about a function. Nothing here changes it.

mod loops;

pub(crate) use loops::{LoopId, Loops};
