//! The formulas in which expansions are written. They know the target, and how many bits a value needs.

use crate::processor::{Feature, Target};
use crate::term;

pub(crate) type Writer<'w> = term::Writer<'w, Target>;
pub(crate) type Term<'w> = term::Term<'w, Target>;

impl Writer<'_> {
    pub fn target(&self) -> Target {
        self.context
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.target().has(feature)
    }
}

impl Term<'_> {
    pub fn has(self, feature: Feature) -> bool {
        self.writer.has(feature)
    }

    pub fn unsigned_bits(self) -> u32 {
        self.writer.read(|function| crate::analysis::unsigned_bits(function, self.value))
    }

    pub fn float_range(self) -> crate::analysis::FloatRange {
        self.writer.read(|function| crate::analysis::float_range(function, self.value))
    }

    pub fn signed_bits(self) -> u32 {
        self.writer.read(|function| crate::analysis::signed_bits(function, self.value))
    }
}
