//! Facts about a function or a plan. Nothing here changes either.
//!
//! | Analysis | Answers |
//! |---|---|
//! | [`fold`] | what an operation comes to, if that is a constant or one of its operands |
//! | [`bounds`] | value ranges and known bits |
//! | [`mod@float_range`] | the interval of a float, and whether it may be NaN |
//! | [`linear`] | a value as a sum of multiples |
//! | [`affine`] | scalar evolution: a value as a function of the iterations of a nest |
//! | [`dependence`] | how many iterations apart two accesses meet |
//! | [`alias`] | whether two accesses, or an access and a call, can meet at all |
//! | [`loops`] | the loop forest |

mod affine;
mod alias;
mod bounds;
mod dependence;
mod float_range;
mod fold;
mod graph;
mod known_bits;
mod linear;
mod loops;
mod polynomial;
mod range;
#[cfg(test)]
mod tests;

pub(crate) use affine::{Affine, Reading, Scope};
pub(crate) use alias::{Aliases, Location, roots};
pub(crate) use bounds::{Bounds, bounds, range, signed_bits, unsigned_bits};
pub(crate) use dependence::{Dependence, Distance, dependence};
pub(crate) use float_range::{FloatRange, float_range};
pub(crate) use fold::{evaluate, simplify};
pub(crate) use graph::{Graph, Values, WithoutFlags};
pub(crate) use linear::{Linear, Step, Terms, split_offset};
pub(crate) use loops::{Flow, LoopId, Loops};
pub(crate) use range::Range;
