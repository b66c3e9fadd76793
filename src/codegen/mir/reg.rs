//! Registers, their widths, and the conditions that the flags can be tested for.

use std::fmt;

/// A register file.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Class {
    General,
    Vector,
    Mask,
}

/// A size in bytes: an integer operation's operands, a vector operation's widest operand, or the
/// bits that a mask operation works on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub(crate) enum Width {
    B1,
    B2,
    B4,
    B8,
    B16,
    B32,
    B64,
}

impl Width {
    pub const ALL: [Width; 7] = [Width::B1, Width::B2, Width::B4, Width::B8, Width::B16, Width::B32, Width::B64];

    /// The narrowest width that holds up to 64 bytes.
    pub const fn holding(bytes: u32) -> Width {
        Width::ALL[bytes.next_power_of_two().trailing_zeros() as usize]
    }

    pub const fn bytes(self) -> u32 {
        1 << self as u32
    }
}

/// A physical or a virtual register. All the widths of a register are one register.
///
/// An instruction set numbers up to 63 physical ones as it likes, so that any set of them is one word.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Reg(pub u32);

impl Reg {
    /// An absent operand.
    pub const NONE: Reg = Reg(63);
    pub const FIRST_VIRTUAL: u32 = 64;

    pub const fn general(number: u32) -> Reg {
        Reg(number)
    }

    /// The index in tables that cover physical and virtual registers alike.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub const fn is_some(self) -> bool {
        self.0 != Reg::NONE.0
    }

    pub const fn is_virtual(self) -> bool {
        self.0 >= Reg::FIRST_VIRTUAL
    }

    pub const fn is_physical(self) -> bool {
        self.0 < Reg::NONE.0
    }

    /// The set of just this physical register.
    pub const fn bit(self) -> RegSet {
        1 << self.0
    }
}

/// A set of physical registers, one bit for each.
pub(crate) type RegSet = u64;

/// The registers from `first` to `last`, with both.
pub(crate) const fn span(first: Reg, last: Reg) -> RegSet {
    (last.bit() << 1) - first.bit()
}

/// The positions of the set bits, lowest first.
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        position
    })
}

pub(crate) fn members(set: RegSet) -> impl Iterator<Item = Reg> {
    set_bits(set).map(|position| Reg(position as u32))
}

impl fmt::Debug for Reg {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            _ if self.is_virtual() => write!(out, "%{}", self.0 - Reg::FIRST_VIRTUAL),
            &Reg::NONE => out.write_str("_"),
            _ => write!(out, "physical{}", self.0),
        }
    }
}

/// A test of the flags, named for what it means after a comparison of integers. Each is beside its inverse.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Condition {
    Overflow,
    NoOverflow,
    Below,
    AboveOrEqual,
    Equal,
    NotEqual,
    BelowOrEqual,
    Above,
    Sign,
    NoSign,
    Parity,
    NoParity,
    Less,
    GreaterOrEqual,
    LessOrEqual,
    Greater,
    /// Ordered equality of floats. On x86-64 it takes two jumps, so only a branch can test it.
    EqualAndNoParity,
    /// Its inverse.
    NotEqualOrParity,
}

impl Condition {
    pub const ALL: [Condition; 18] = {
        use Condition::*;
        [
            Overflow,
            NoOverflow,
            Below,
            AboveOrEqual,
            Equal,
            NotEqual,
            BelowOrEqual,
            Above,
            Sign,
            NoSign,
            Parity,
            NoParity,
            Less,
            GreaterOrEqual,
            LessOrEqual,
            Greater,
            EqualAndNoParity,
            NotEqualOrParity,
        ]
    };

    pub fn inverted(self) -> Condition {
        Condition::ALL[self as usize ^ 1]
    }
}
