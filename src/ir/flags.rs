//! What an instruction may assume about its operands.

use std::fmt;
use std::ops::{BitAnd, BitOr};

/// A set of LLVM's instruction flags. Combine them with `|`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct Flags(u16);

impl Flags {
    /// No assumption.
    pub const NONE: Flags = Flags(0);
    /// Unsigned overflow gives poison.
    pub const NUW: Flags = Flags(1);
    /// Signed overflow gives poison.
    pub const NSW: Flags = Flags(1 << 1);
    /// A division or right shift that loses bits gives poison.
    pub const EXACT: Flags = Flags(1 << 2);
    /// An `or` of operands that share a bit gives poison.
    pub const DISJOINT: Flags = Flags(1 << 3);
    /// The address stays within one object.
    pub const INBOUNDS: Flags = Flags(1 << 4);
    /// A negative operand of `zext` or `uitofp` gives poison.
    pub const NNEG: Flags = Flags(1 << 5);
    /// Float operations may be regrouped.
    pub const REASSOC: Flags = Flags(1 << 6);
    /// A NaN operand or result gives poison.
    pub const NNAN: Flags = Flags(1 << 7);
    /// An infinite operand or result gives poison.
    pub const NINF: Flags = Flags(1 << 8);
    /// The sign of a zero does not matter.
    pub const NSZ: Flags = Flags(1 << 9);
    /// A division may become a multiplication by the reciprocal.
    pub const ARCP: Flags = Flags(1 << 10);
    /// A multiplication and an addition may fuse.
    pub const CONTRACT: Flags = Flags(1 << 11);
    /// Math functions may be approximated.
    pub const AFN: Flags = Flags(1 << 12);
    /// All the fast-math flags.
    pub const FAST: Flags = Flags(0x7f << 6);

    /// Each flag with its keyword, in the order that LLVM reads them.
    pub(crate) const KEYWORDS: [(Flags, &'static str); 14] = [
        (Flags::INBOUNDS, "inbounds"),
        (Flags::NUW, "nuw"),
        (Flags::NSW, "nsw"),
        (Flags::EXACT, "exact"),
        (Flags::DISJOINT, "disjoint"),
        (Flags::NNEG, "nneg"),
        (Flags::FAST, "fast"),
        (Flags::REASSOC, "reassoc"),
        (Flags::NNAN, "nnan"),
        (Flags::NINF, "ninf"),
        (Flags::NSZ, "nsz"),
        (Flags::ARCP, "arcp"),
        (Flags::CONTRACT, "contract"),
        (Flags::AFN, "afn"),
    ];

    /// Whether all of `other` is set.
    pub fn contains(self, other: Flags) -> bool {
        self.0 & other.0 == other.0
    }

    pub(crate) fn without(self, other: Flags) -> Flags {
        Flags(self.0 & !other.0)
    }
}

impl BitOr for Flags {
    type Output = Flags;
    fn bitor(self, other: Flags) -> Flags {
        Flags(self.0 | other.0)
    }
}

impl BitAnd for Flags {
    type Output = Flags;
    fn bitand(self, other: Flags) -> Flags {
        Flags(self.0 & other.0)
    }
}

/// Writes each keyword with a space before it.
impl fmt::Display for Flags {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut left = *self;
        for (flag, keyword) in Flags::KEYWORDS {
            if left.contains(flag) {
                write!(out, " {keyword}")?;
                left = left.without(flag);
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Flags {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Flags({})", self.to_string().trim_start())
    }
}
