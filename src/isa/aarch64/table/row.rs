//! What a row says about an operation.

use crate::isa::aarch64::mir::{Class, Width, slot};
use crate::processor::Feature;

/// How an instruction's width shows in its encoding.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Sizing {
    /// These bits are set for 8 bytes.
    Double(u32),
    /// Its logarithm, at this position.
    Log(u8),
    /// The same less two, at the top.
    FromFour,
    /// As for a load or a store of a vector register.
    VectorAccess,
    /// The bytes themselves, at bit 16.
    Bytes,
}

/// How a register is spelled. Unless a name says otherwise, it has the instruction's width.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Look {
    /// Number 31 is zero.
    General,
    /// Number 31 is the stack pointer.
    Stack,
    Word,
    Doubleword,
    Scalar,
    Single,
    Double,
    Lanes,
    /// The lanes of the low 8 bytes.
    HalfLanes,
    /// Lanes of twice the width.
    WideLanes,
    TwoLanes,
    Bytes,
    /// Its lanes, as a list of one register.
    Listed,
    /// It repeats another operand, and is not spelled.
    Hidden,
}

impl Look {
    pub const fn class(self) -> Class {
        match self {
            Look::General | Look::Stack | Look::Word | Look::Doubleword => Class::General,
            _ => Class::Vector,
        }
    }
}

/// What an instruction's `imm`, or a part of it, holds.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Field {
    /// One of its bytes, in so many bits at a position.
    Plain {
        byte: u8,
        bits: u8,
        at: u8,
    },
    /// In the lowest byte.
    Condition {
        at: u8,
        inverted: bool,
    },
    /// 12 bits, perhaps shifted by 12.
    Arithmetic,
    /// A run of ones, rotated and repeated.
    Logical,
    /// How far the last register is shifted, and in the second byte which way: left, right, or right with its sign.
    Shift,
    /// How far it is shifted left, and in the second byte how it is extended first.
    Extension,
    /// 16 bits, and above them which quarter of the register they go to.
    Quarter,
    Left,
    Right,
    /// The lowest bit of a field, and in the second byte its length: where it comes from, or where it goes.
    Extracted,
    Inserted,
    /// The number of a bit.
    Bit,
    LanesLeft,
    LanesRight,
    /// The number of a lane.
    Lane,
    /// Another, in the second byte.
    SourceLane,
    /// The lane that multiplies.
    Element,
    /// The lane that is loaded or stored.
    MovedLane,
    /// A byte for each lane, and in the second byte how many bytes up it goes.
    LaneByte,
    /// A bit for each byte of a doubleword.
    ByteMask,
    /// A float in 8 bits, for each lane or for a scalar.
    LaneFloat,
    ScalarFloat,
}

/// The addresses that an access can take.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Mode {
    /// A base with an offset or an index, or one that is stepped.
    Any,
    /// A base with a short offset, or one that is stepped.
    Pair,
    /// A base that may be stepped past the access.
    Structure,
    Base,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Operand {
    /// The register in a slot, at a position of the encoding.
    Reg(usize, u8, Look),
    /// One lane of such a register.
    Lane(usize, u8, Field),
    /// So many consecutive physical registers, whose set is in `imm`.
    List(u8, u8, Look),
    Imm(Field),
    Memory(Mode),
    /// The distance in the memory operand, as a count of instructions in so many bits at a position.
    Target(u8, u8),
    /// The same in bytes, as `adr` has it.
    Place,
    Text(&'static str),
}

/// Operations that take about the same time on the same units.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum CostClass {
    /// A move within a register file, or a plain load or store.
    Move,
    Alu,
    Multiply,
    Divide,
    Control,
    VectorAlu,
    VectorShift,
    /// A shift, a distance or a sum of pairs that is added to its first source; or a saturating pack.
    Accumulate,
    VectorMultiply,
    LongMultiply,
    Dot,
    FloatAdd,
    FloatMultiply,
    Fma,
    FloatDivide,
    SquareRoot,
    Convert,
    Shuffle,
    Table,
    Across,
    /// From a general register, and to one.
    TransferIn,
    TransferOut,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Trait {
    /// It has no encoding, and its registers may be of any class.
    Pseudo,
    /// It stands for a few instructions, which are written last.
    Macro,
    ReadsFlags,
    WritesFlags,
    Effect,
    Stores,
    /// Its first source is tied to its result.
    Tied,
    /// Its mnemonic ends in `b` or `h` for a narrow access.
    Suffixed,
    /// It extends a narrow operand's sign to all 64 bits.
    Widens,
    ReadsList,
    WritesList,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    /// Its encoding with every field at zero.
    pub bits: u32,
    pub sizing: Sizing,
    /// A bit for each [`Width`] that exists.
    pub widths: u8,
    pub operands: &'static [Operand],
    pub cost: CostClass,
    pub needs: Feature,
    /// The register that it defines.
    pub result: Option<(Class, Width)>,
    pub(super) traits: u16,
}

impl Row {
    #[inline]
    pub const fn is(&self, it: Trait) -> bool {
        self.traits & 1 << it as u16 != 0
    }

    pub fn has_width(&self, width: Width) -> bool {
        self.widths & 1 << width as u8 != 0
    }

    pub fn mode(&self) -> Option<Mode> {
        if let Some(&Operand::Memory(mode)) = self.operands.last() { Some(mode) } else { None }
    }

    /// How many registers its list has, and whether they are whole.
    pub fn list(&self) -> Option<(u32, bool)> {
        self.operands.iter().find_map(|operand| match *operand {
            Operand::List(count, _, look) => Some((count.into(), look != Look::HalfLanes)),
            _ => None,
        })
    }

    /// Works out what follows from its operands.
    pub(super) const fn finished(mut self) -> Row {
        if let [Operand::Reg(slot::RESULT, _, look), ..] = *self.operands {
            let is_short = matches!(look, Look::Scalar | Look::Single | Look::Double);
            self.result = Some((look.class(), if is_short { Width::B8 } else { Width::B16 }));
        } else if let [Operand::Lane(slot::RESULT, ..), ..] = *self.operands {
            self.result = Some((Class::Vector, Width::B16));
        }
        self
    }
}
