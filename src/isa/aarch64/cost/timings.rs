//! The timings of each core, as data. `docs/aarch64.md` says where they come from, and `tools/cores/aarch64` checks them.
//!
//! The figures are for whole vectors of 32-bit lanes.

use crate::isa::aarch64::table::CostClass::{self, *};

/// A figure for Neoverse N1, V1 and V2, and for Apple's performance cores.
pub(super) type Row = [f32; 4];

/// The cycles that an instruction keeps its unit busy. Where that is the front end, they come on top of its share of it.
#[rustfmt::skip]
pub(super) fn cycles(class: CostClass) -> Row {
    match class {
        //                 N1     V1     V2     Apple
        Move           => [0.0,   0.0,   0.0,   0.0],
        Alu            => [0.08,  0.05,  0.02,  0.04],
        Multiply       => [1.0,   0.5,   0.5,   0.5],
        Divide         => [9.0,   9.0,   9.0,   2.0],
        Control        => [6.0,   6.0,   6.0,   6.0],
        VectorAlu      => [0.5,   0.25,  0.25,  0.25],
        VectorShift    => [1.0,   0.5,   0.5,   0.25],
        Accumulate     => [1.0,   0.5,   0.5,   0.25],
        VectorMultiply => [2.0,   1.0,   1.0,   0.25],
        LongMultiply   => [1.0,   0.5,   0.5,   0.25],
        Dot            => [0.5,   0.25,  0.25,  0.25],
        FloatAdd       => [0.5,   0.25,  0.25,  0.25],
        FloatMultiply  => [0.5,   0.25,  0.25,  0.25],
        Fma            => [0.5,   0.25,  0.25,  0.25],
        FloatDivide    => [8.0,   4.0,   4.0,   1.0],
        SquareRoot     => [8.0,   4.0,   4.0,   2.0],
        Convert        => [2.0,   1.0,   1.0,   0.25],
        Shuffle        => [0.5,   0.25,  0.25,  0.25],
        Table          => [0.5,   0.5,   0.5,   0.25],
        Across         => [1.0,   0.5,   0.5,   0.25],
        TransferIn     => [1.0,   1.0,   1.0,   0.33],
        TransferOut    => [1.0,   1.0,   1.0,   0.5],
    }
}

#[rustfmt::skip]
pub(super) fn latency(class: CostClass) -> Row {
    match class {
        //                 N1     V1     V2     Apple
        Move           => [0.0,   0.0,   0.0,   0.0],
        Alu            => [1.0,   1.0,   1.0,   1.0],
        Multiply       => [2.0,   2.0,   2.0,   3.0],
        Divide         => [12.0,  12.0,  12.0,  8.0],
        Control        => [20.0,  20.0,  20.0,  20.0],
        VectorAlu      => [2.0,   2.0,   2.0,   2.0],
        VectorShift    => [2.0,   2.0,   2.0,   2.0],
        Accumulate     => [4.0,   4.0,   4.0,   3.0],
        VectorMultiply => [5.0,   4.0,   4.0,   3.0],
        LongMultiply   => [4.0,   3.0,   3.0,   3.0],
        Dot            => [2.0,   2.0,   3.0,   3.0],
        FloatAdd       => [2.0,   2.0,   2.0,   3.0],
        FloatMultiply  => [3.0,   3.0,   3.0,   4.0],
        Fma            => [4.0,   4.0,   4.0,   4.0],
        FloatDivide    => [10.0,  10.0,  10.0,  8.0],
        SquareRoot     => [10.0,  10.0,  10.0,  10.0],
        Convert        => [4.0,   4.0,   4.0,   3.0],
        Shuffle        => [2.0,   2.0,   2.0,   2.0],
        Table          => [2.0,   2.0,   2.0,   2.0],
        Across         => [3.0,   2.0,   2.0,   3.0],
        TransferIn     => [3.0,   3.0,   3.0,   6.0],
        TransferOut    => [2.0,   2.0,   2.0,   4.0],
    }
}

pub(super) use widths::*;

#[rustfmt::skip]
mod widths {
    use super::Row;
    //                      N1     V1     V2     Apple
    /// The operations that start in a cycle.
    pub const ISSUE: Row = [4.0,   8.0,   6.0,   8.0];
    /// The cycles that a load or a store keeps its pipes busy.
    pub const LOAD: Row =  [0.5,   0.33,  0.33,  0.33];
    pub const STORE: Row = [1.0,   0.5,   0.5,   0.5];
}
