//! What the planner may ask of a machine: its registers, what it can mask, and what things cost.
//!
//! A back end outside this crate answers through [`MachineModel`].

mod cost;
mod model;

pub(crate) use cost::Overheads;
pub use cost::{Cost, Unit};
pub(crate) use model::Modelled;
pub use model::{MachineModel, Operation};

use crate::ir::{Architecture, Op, POISON_LANE, Type};

/// The bytes of the smallest page. If one of them can be read, all can.
pub(crate) const PAGE: i64 = 4096;

/// What is known about an operation's second operand, such as a shift count or a divisor.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Operand {
    Varying,
    /// The same in every lane and every iteration.
    Invariant,
    /// These bits in every lane.
    Constant(u64),
}

/// A movement of lanes that a plan makes.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Permutation {
    Reverse,
    /// Each lane and its neighbour change places. It stands for any movement within 16 bytes.
    Swap,
    /// A window into two vectors laid end to end.
    Splice,
    /// One lane in every lane.
    Broadcast,
    /// Every n-th lane of n vectors.
    Deinterleave(u32),
    /// One of the n vectors that hold the lanes of n others in turn.
    Interleave(u32),
}

/// A machine that vector code is planned for. Any type may be asked about, however wide.
pub(crate) trait Machine {
    /// Whose mangled vector variants it can call.
    fn architecture(&self) -> Architecture {
        Architecture::X86_64
    }

    /// The width of the widest vector register.
    fn vector_bits(&self) -> u32;

    /// The number of vector registers.
    fn vector_registers(&self) -> u32;

    /// Whether masks have registers of their own, so that a masked operation costs no more than a plain one.
    fn has_mask_registers(&self) -> bool;

    /// Whether it makes a jump table of a dense switch. Else it is given none.
    fn has_jump_tables(&self) -> bool {
        false
    }

    /// Whether an address can have a constant offset beside its index, so that late unrolling loses nothing.
    fn displaces_indexed_addresses(&self) -> bool {
        false
    }

    /// Whether a multiplication and an addition can be one instruction with one rounding.
    fn fuses_multiply_add(&self) -> bool;

    /// Whether a masked, gathering, scattering, compressing or expanding access to `data` has a
    /// vector form. The plan works lane by lane where it has none.
    fn supports(&self, access: Op, data: Type) -> bool;

    /// Whether a masked access that has no vector form is still made without branches. Else the plan branches for each lane.
    fn emulates_masks(&self) -> bool {
        false
    }

    /// Whether it adds neighbouring lanes into wider sums, so that a dot product with ones is cheap whatever its kind.
    fn adds_neighbours(&self) -> bool {
        false
    }

    /// Whether a table lookup, an estimate, a wrapping conversion, a dot product or a question about a mask has a form that
    /// is better than its definition.
    fn has_idiom(&self, _op: Op, _operand: Type) -> bool {
        false
    }

    /// The cost of one scalar or vector operation. `operand` is the type of the first operand, except
    /// that it is the data's for a memory access or a select.
    fn cost(&self, op: Op, result: Type, operand: Type, second: Operand) -> Cost;

    /// The cost of making one vector of type `ty` by moving lanes.
    fn permutation_cost(&self, permutation: Permutation, ty: Type) -> Cost;

    /// The cost of picking these lanes from vectors of type `source` laid end to end.
    fn shuffle_cost(&self, source: Type, picks: &[u64]) -> Cost {
        let sources =
            picks.iter().filter(|&&pick| pick != POISON_LANE).max().map_or(0, |last| *last as u32 / source.lanes());
        self.permutation_cost(Permutation::Deinterleave(sources + 1), source.widened(picks.len() as u32))
    }

    fn overheads(&self) -> &Overheads;
}
