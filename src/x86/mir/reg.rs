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
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Reg(pub u32);

impl Reg {
    pub const RAX: Reg = Reg(0);
    pub const RCX: Reg = Reg(1);
    pub const RDX: Reg = Reg(2);
    pub const RBX: Reg = Reg(3);
    pub const RSP: Reg = Reg(4);
    pub const RBP: Reg = Reg(5);
    pub const RSI: Reg = Reg(6);
    pub const RDI: Reg = Reg(7);
    pub const XMM0: Reg = Reg::vector(0);
    /// An absent operand.
    pub const NONE: Reg = Reg(63);
    pub const FIRST_VIRTUAL: u32 = 64;

    pub const fn general(number: u32) -> Reg {
        Reg(number)
    }

    pub const fn mask(number: u32) -> Reg {
        Reg(16 + number)
    }

    pub const fn vector(number: u32) -> Reg {
        Reg(24 + number)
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

    /// Whether this is one of the upper 16 vector registers.
    pub const fn needs_evex(self) -> bool {
        self.0.wrapping_sub(Reg::vector(16).0) < 16
    }

    /// The class of a physical register.
    pub const fn class(self) -> Class {
        match self.0 {
            0..16 => Class::General,
            16..24 => Class::Mask,
            _ => Class::Vector,
        }
    }

    /// A physical register's number within its class; zero for an absent one.
    #[inline]
    pub fn number(self) -> u8 {
        // By groups of eight: two of general registers, one of masks, four of vectors.
        [0, 8, 0, 0, 8, 16, 24, 0][self.index() / 8 % 8] + if self.is_some() { self.0 as u8 % 8 } else { 0 }
    }

    /// The set of just this physical register.
    pub const fn bit(self) -> RegSet {
        1 << self.0
    }
}

/// A set of physical registers, one bit for each.
pub(crate) type RegSet = u64;

pub(crate) const GENERAL: RegSet = span(Reg::RAX, Reg::general(15));
pub(crate) const MASKS: RegSet = span(Reg::mask(0), Reg::mask(7));
pub(crate) const LOW_VECTORS: RegSet = span(Reg::XMM0, Reg::vector(15));
/// Those that only EVEX can name.
pub(crate) const HIGH_VECTORS: RegSet = span(Reg::vector(16), Reg::vector(31));

/// The registers from `first` to `last`, with both.
pub(super) const fn span(first: Reg, last: Reg) -> RegSet {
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
        match self.class() {
            _ if self.is_virtual() => write!(out, "%{}", self.0 - Reg::FIRST_VIRTUAL),
            _ if !self.is_some() => out.write_str("_"),
            Class::General => match ["rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi"].get(self.index()) {
                Some(name) => out.write_str(name),
                None => write!(out, "r{}", self.0),
            },
            Class::Vector => write!(out, "xmm{}", self.number()),
            Class::Mask => write!(out, "k{}", self.number()),
        }
    }
}

/// A test of the flags, numbered as in the encoding.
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
    /// Ordered equality of floats. It takes two jumps, so only a branch can test it.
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
