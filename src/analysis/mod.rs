//! Facts about a function. Nothing here changes it.

mod alias;
mod linear;
mod loops;

pub(crate) use alias::{Aliases, Location, roots};
pub(crate) use linear::{Linear, Terms};
pub(crate) use loops::{LoopId, Loops};
