//! Turns scalar loops into vector loops.

mod math;
