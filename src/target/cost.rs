//! Costs, as the time that work keeps each part of a core busy.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul};

/// A part of a core that can limit a loop.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Unit {
    /// The front end, which every operation passes.
    Issue,
    /// The pipes that load.
    Load,
    /// The pipes that store.
    Store,
    /// The vector pipes together.
    Vector,
    /// The pipes that move lanes.
    Shuffle,
    /// The multipliers.
    Multiply,
    /// The dividers.
    Divide,
    /// Moves between vector or mask registers and general ones.
    Transfer,
}

/// The cycles that some work takes on each [`Unit`], and from its inputs to its result.
#[derive(Clone, Copy, PartialEq, Debug, Default)]
pub struct Cost {
    busy: [f32; 8],
    latency: f32,
}

impl Cost {
    /// No work.
    pub const FREE: Cost = Cost { busy: [0.0; 8], latency: 0.0 };

    /// This cost with `cycles` more on one unit.
    pub const fn on(mut self, unit: Unit, cycles: f32) -> Cost {
        self.busy[unit as usize] += cycles;
        self
    }

    /// This cost with so many cycles from the inputs to the result.
    pub const fn with_latency(self, latency: f32) -> Cost {
        Cost { latency, ..self }
    }

    /// The cycles from the inputs to the result.
    pub fn latency(self) -> f32 {
        self.latency
    }

    /// The cycles on one unit.
    pub fn busy(self, unit: Unit) -> f32 {
        self.busy[unit as usize]
    }

    /// The cycles between repetitions that do not wait for each other: those of the busiest unit.
    pub fn throughput(self) -> f32 {
        self.busy.into_iter().fold(0.0, |most, cycles| if cycles > most { cycles } else { most })
    }
}

/// What a loop spends beside its operations.
pub(crate) struct Overheads {
    /// The cycles that going round takes even where the front end has time to spare.
    pub back_edge: f32,
    /// The cycles that a load waits for a store that holds all of it, and for one that holds only part.
    pub forwarding: f32,
    pub failed_forwarding: f32,
    /// The cycles that a mispredicted branch loses.
    pub misprediction: f32,
    /// A branch on whether any lane of a mask is set.
    pub lane_test: Cost,
    /// Keeping one vector on the stack.
    pub spill: Cost,
    /// Keeping the vectors of a part there across calls.
    pub saving_vectors: Cost,
    /// Making the mask for one more register of data.
    pub mask_split: Cost,
    /// Moving 16 lanes of a mask to a general register, or back.
    pub mask_to_integer: Cost,
    /// The shifts and masks around a read of a bitmap, and around a write.
    pub bit_load: Cost,
    pub bit_store: Cost,
    /// A write of less than a byte, which waits for the one before.
    pub shared_bit_store: Cost,
    /// Putting the bits of a bitmap's bytes in the other order.
    pub bit_reversal: Cost,
}

impl Overheads {
    pub const NONE: Overheads = Overheads {
        back_edge: 0.0,
        forwarding: 0.0,
        failed_forwarding: 0.0,
        misprediction: 0.0,
        lane_test: Cost::FREE,
        spill: Cost::FREE,
        saving_vectors: Cost::FREE,
        mask_split: Cost::FREE,
        mask_to_integer: Cost::FREE,
        bit_load: Cost::FREE,
        bit_store: Cost::FREE,
        shared_bit_store: Cost::FREE,
        bit_reversal: Cost::FREE,
    };
}

/// One piece of work after the other.
impl Add for Cost {
    type Output = Cost;
    fn add(self, other: Cost) -> Cost {
        Cost { busy: std::array::from_fn(|i| self.busy[i] + other.busy[i]), latency: self.latency + other.latency }
    }
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Cost) {
        *self = *self + other;
    }
}

/// Independent copies of the work: the latency stays.
impl Mul<f32> for Cost {
    type Output = Cost;
    fn mul(self, copies: f32) -> Cost {
        Cost { busy: self.busy.map(|cycles| cycles * copies), ..self }
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Cost>>(costs: I) -> Cost {
        costs.fold(Cost::FREE, Cost::add)
    }
}
