//! The steps from a lifted loop to a plan that can run at any VF and UF.

mod addresses;
mod bitmaps;
mod carried;
mod checks;
mod count;
mod dependences;
mod divide;
mod exits;
mod inductions;
mod interleave;
mod lanes;
mod masks;
mod narrow;
mod partial;
mod range;
mod regions;
mod schedule;
mod sweeps;
mod tables;
mod turns;

pub(super) use range::range;
pub(super) use regions::expand_regions;

use super::Outcome;
use super::draft::Draft;

pub(super) type Transform = fn(&mut Draft<'_>) -> Outcome<()>;

pub(super) const TRANSFORMS: [(&str, Transform); 18] = [
    ("lift", super::lift::lift),
    ("find inductions", inductions::find),
    ("count iterations", count::count),
    ("classify carried values", carried::classify),
    ("match bitmaps", bitmaps::lower),
    ("match small tables", tables::lower),
    ("analyze addresses", addresses::lower),
    ("bound nested addresses", sweeps::bound),
    ("relax masks", masks::relax),
    ("split at turns", turns::split),
    ("group fields", interleave::group),
    ("guard exits", exits::guard),
    ("reduce partially", partial::reduce),
    ("narrow lanes", narrow::narrow),
    ("widen inductions", inductions::widen),
    ("divide by invariants", divide::divide),
    ("schedule", schedule::schedule),
    ("scalarize", lanes::scalarize),
];
