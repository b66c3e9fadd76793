//! The timings of each core, as data. `docs/selection.md` says where they come from, and `tools/cores/run` checks a column.
//!
//! The figures are for vectors of 32 bytes. For a gather, a scatter and a store under a vector mask they are for each
//! of 8 lanes, and for a division or a root they are for singles. A core without AVX-512 has its neighbour's figures for that.

use crate::isa::x86::table::CostClass::{self, *};

/// A figure for each core, in the order of [`Core::X86_64`](crate::Core::ALL).
pub(super) type Row = [f32; 8];

/// The cycles that an instruction keeps its unit busy. Where that is the front end, they come on top of its share of it.
#[rustfmt::skip]
pub(super) fn cycles(class: CostClass) -> Row {
    match class {
        //                 Zen 2  Zen 3  Zen 4  Zen 5  Skyl.  Ice L. Gold.  Grace.
        Move           => [0.0,   0.0,   0.0,   0.0,   0.0,   0.0,   0.0,   0.0],
        Alu            => [0.05,  0.05,  0.05,  0.05,  0.02,  0.02,  0.02,  0.05],
        Shift          => [0.1,   0.1,   0.1,   0.1,   0.1,   0.1,   0.1,   0.05],
        BitCount       => [0.25,  0.25,  0.25,  0.2,   1.0,   1.0,   1.0,   1.0],
        Multiply       => [1.0,   1.0,   1.0,   0.33,  1.0,   1.0,   1.0,   0.5],
        Divide         => [14.0,  6.0,   6.0,   6.0,   10.0,  6.0,   6.0,   6.0],
        Control        => [8.0,   8.0,   8.0,   8.0,   8.0,   8.0,   8.0,   8.0],
        VectorAlu      => [0.33,  0.25,  0.25,  0.25,  0.33,  0.33,  0.33,  0.67],
        VectorShift    => [1.0,   0.5,   0.5,   0.5,   0.5,   0.5,   0.5,   0.67],
        VectorMultiply => [1.0,   0.5,   0.5,   0.5,   0.5,   0.5,   0.5,   1.0],
        LongMultiply   => [1.0,   0.5,   0.5,   0.5,   1.0,   1.0,   1.0,   2.0],
        FloatAdd       => [0.5,   0.5,   0.5,   0.5,   0.5,   0.5,   0.5,   1.0],
        FloatMultiply  => [0.5,   0.5,   0.5,   0.5,   0.5,   0.5,   0.5,   1.0],
        Fma            => [0.5,   0.5,   0.5,   0.5,   0.5,   0.5,   0.5,   1.0],
        FloatCompare   => [0.5,   0.5,   0.5,   0.5,   0.5,   0.5,   0.5,   1.0],
        FloatDivide    => [3.5,   3.5,   3.0,   2.5,   5.0,   5.0,   5.0,   10.0],
        SquareRoot     => [5.5,   5.0,   5.0,   4.3,   6.0,   6.0,   6.0,   12.0],
        Convert        => [1.0,   0.5,   0.5,   0.5,   0.5,   0.5,   0.5,   1.0],
        Shuffle        => [0.5,   0.5,   0.5,   0.5,   1.0,   0.6,   0.5,   1.0],
        Crossing       => [1.0,   1.0,   1.0,   0.5,   1.0,   1.0,   1.0,   2.0],
        Permute        => [2.0,   1.35,  1.0,   0.5,   1.0,   1.0,   1.0,   2.0],
        Blend          => [0.5,   0.5,   0.5,   0.5,   0.67,  0.67,  1.0,   4.0],
        Transfer       => [1.0,   1.0,   1.0,   0.6,   1.0,   1.0,   1.0,   1.5],
        MaskAlu        => [0.5,   0.5,   0.5,   0.5,   1.0,   1.0,   1.0,   1.0],
        CompareToMask  => [0.5,   0.5,   0.5,   0.6,   1.0,   1.0,   1.0,   1.0],
        MaskedMove     => [3.0,   1.5,   1.5,   0.07,  0.13,  0.13,  0.13,  0.75],
        Gather         => [2.0,   1.0,   1.3,   1.1,   0.65,  0.65,  0.4,   3.0],
        Scatter        => [2.7,   2.7,   2.7,   1.4,   1.0,   0.9,   0.7,   0.7],
        Compress       => [1.0,   1.0,   1.0,   1.0,   2.0,   2.0,   2.0,   2.0],
        Conflict       => [1.5,   1.5,   1.5,   1.0,   10.0,  9.0,   9.0,   9.0],
    }
}

#[rustfmt::skip]
pub(super) fn latency(class: CostClass) -> Row {
    match class {
        //                 Zen 2  Zen 3  Zen 4  Zen 5  Skyl.  Ice L. Gold.  Grace.
        Move           => [0.0,   0.0,   0.0,   0.0,   0.0,   0.0,   0.0,   0.0],
        Alu            => [1.0,   1.0,   1.0,   1.0,   1.0,   1.0,   1.0,   1.0],
        Shift          => [1.0,   1.0,   1.0,   1.0,   1.0,   1.0,   1.0,   1.0],
        BitCount       => [1.0,   1.0,   1.0,   1.0,   3.0,   3.0,   3.0,   3.0],
        Multiply       => [3.0,   3.0,   3.0,   3.0,   3.0,   3.0,   3.0,   4.0],
        Divide         => [20.0,  12.0,  12.0,  12.0,  26.0,  12.0,  12.0,  14.0],
        Control        => [25.0,  25.0,  25.0,  25.0,  25.0,  25.0,  25.0,  25.0],
        VectorAlu      => [1.0,   1.0,   1.0,   2.0,   1.0,   1.0,   1.0,   1.0],
        VectorShift    => [1.0,   1.0,   1.0,   2.0,   1.0,   1.0,   1.0,   1.0],
        VectorMultiply => [3.0,   3.0,   3.0,   3.0,   5.0,   5.0,   5.0,   4.0],
        LongMultiply   => [4.0,   3.0,   3.0,   3.0,   10.0,  10.0,  10.0,  4.0],
        FloatAdd       => [3.0,   3.0,   3.0,   2.0,   4.0,   4.0,   2.5,   3.0],
        FloatMultiply  => [3.0,   3.0,   3.0,   3.0,   4.0,   4.0,   4.0,   4.0],
        Fma            => [5.0,   4.0,   4.0,   4.0,   4.0,   4.0,   4.0,   6.0],
        FloatCompare   => [1.0,   1.0,   2.0,   2.0,   4.0,   4.0,   4.0,   3.0],
        FloatDivide    => [10.0,  11.0,  11.0,  10.0,  11.0,  11.0,  11.0,  15.0],
        SquareRoot     => [14.0,  15.0,  15.0,  13.0,  12.0,  12.0,  12.0,  18.0],
        Convert        => [3.0,   3.0,   3.0,   3.0,   4.0,   4.0,   4.0,   4.0],
        Shuffle        => [1.0,   1.0,   2.0,   2.0,   1.0,   1.0,   1.0,   1.0],
        Crossing       => [3.0,   3.0,   4.0,   4.0,   3.0,   3.0,   3.0,   6.0],
        Permute        => [8.0,   8.0,   4.0,   4.0,   3.0,   3.0,   3.0,   6.0],
        Blend          => [1.0,   1.0,   1.0,   2.0,   2.0,   2.0,   3.0,   4.0],
        Transfer       => [4.0,   4.0,   4.0,   5.0,   3.0,   3.0,   3.0,   5.0],
        MaskAlu        => [1.0,   1.0,   1.0,   1.0,   1.0,   1.0,   1.0,   1.0],
        CompareToMask  => [4.0,   4.0,   4.0,   4.0,   3.0,   3.0,   3.0,   3.0],
        MaskedMove     => [20.0,  18.0,  18.0,  10.0,  10.0,  10.0,  10.0,  12.0],
        Gather         => [28.0,  25.0,  25.0,  25.0,  22.0,  22.0,  26.0,  40.0],
        Scatter        => [25.0,  25.0,  25.0,  25.0,  12.0,  12.0,  12.0,  12.0],
        Compress       => [4.0,   4.0,   4.0,   4.0,   5.0,   5.0,   5.0,   5.0],
        Conflict       => [6.0,   6.0,   6.0,   6.5,   22.0,  20.0,  17.0,  17.0],
    }
}

/// The micro-operations that pass the front end.
#[rustfmt::skip]
pub(super) fn operations(class: CostClass) -> Row {
    match class {
        //                 Zen 2  Zen 3  Zen 4  Zen 5  Skyl.  Ice L. Gold.  Grace.
        Divide         => [2.0,   2.0,   2.0,   2.0,   10.0,  4.0,   4.0,   4.0],
        LongMultiply   => [1.0,   1.0,   1.0,   1.0,   2.0,   2.0,   2.0,   2.0],
        Blend          => [1.0,   1.0,   1.0,   1.0,   2.0,   2.0,   3.0,   8.0],
        Transfer       => [1.5,   1.5,   1.5,   1.5,   1.5,   1.5,   1.5,   2.0],
        MaskedMove     => [5.5,   5.3,   5.3,   0.25,  0.4,   0.4,   0.4,   2.0],
        Gather         => [8.0,   5.0,   5.0,   5.0,   0.6,   0.6,   0.8,   6.0],
        Scatter        => [6.0,   6.0,   6.0,   5.5,   2.3,   2.3,   2.3,   2.3],
        Compress       => [2.0,   2.0,   2.0,   2.0,   2.0,   2.0,   2.0,   2.0],
        Conflict       => [2.0,   2.0,   2.0,   2.0,   22.0,  22.0,  22.0,  22.0],
        _              => [1.0;   8],
    }
}

pub(super) use widths::*;

#[rustfmt::skip]
mod widths {
    use super::Row;
    //                                 Zen 2  Zen 3  Zen 4  Zen 5  Skyl.  Ice L. Gold.  Grace.
    /// The scalar and the vector micro-operations that start in a cycle.
    pub const SCALAR_ISSUE: Row =     [5.0,   6.0,   6.0,   8.0,   4.0,   5.0,   6.0,   5.0];
    pub const VECTOR_ISSUE: Row =     [5.0,   6.0,   6.0,   6.0,   4.0,   5.0,   6.0,   4.0];
    /// The cycles that a load or a store keeps its pipes busy.
    pub const SCALAR_LOAD: Row =      [0.5,   0.33,  0.33,  0.25,  0.5,   0.5,   0.33,  0.5];
    pub const VECTOR_LOAD: Row =      [0.5,   0.5,   0.5,   0.5,   0.5,   0.5,   0.33,  1.0];
    pub const SCALAR_STORE: Row =     [1.0,   0.5,   0.5,   0.5,   1.0,   0.5,   0.5,   0.5];
    pub const VECTOR_STORE: Row =     [1.0,   1.0,   1.0,   0.7,   1.0,   0.7,   0.7,   1.0];
    /// How much longer 64 bytes take than 32. Zen 4 takes them in two halves, and Intel's cores give up one of three pipes.
    pub const FULL_WIDTH: Row =       [1.6,   1.6,   1.6,   1.1,   1.6,   1.6,   1.6,   1.6];
}
