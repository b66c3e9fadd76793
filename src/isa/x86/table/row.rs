//! What a row says about an operation.

use super::Opcode;
use crate::isa::x86::mir::{Class, Reg, Width};
use crate::isa::x86::{Feature, Target};

/// Where the encoding puts an operand.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Field {
    Absent,
    Reg,
    /// A register or memory.
    Rm,
    /// The legacy encoding lacks this field, so there the first source is tied to the result.
    Vvvv,
    /// The first source, tied to the result in every encoding.
    Tied,
    /// The upper half of an immediate byte, or `xmm0` in the legacy encoding.
    Selector,
    /// The low bits of the opcode.
    Opcode,
    /// Nowhere: it is always this general register.
    Fixed(u8),
    /// Nowhere: the instruction is a pseudo instruction.
    Any,
}

impl Field {
    /// Its place among the fields that hold a register's number.
    pub(super) const fn index(self) -> Option<usize> {
        match self {
            Field::Reg => Some(0),
            Field::Rm => Some(1),
            Field::Vvvv => Some(2),
            Field::Selector => Some(3),
            Field::Opcode => Some(4),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Encoding {
    Legacy,
    Vex,
    Evex,
}

/// How an instruction's width shows in its encoding.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Sizing {
    /// In the vector length, if at all.
    Vector,
    /// In W, the 66 prefix, or the opcode's low bit.
    Integer,
    /// In W and the prefix.
    Mask,
    /// In W and the prefix, in another way.
    MaskTransfer,
    /// In W and the prefix, in a third way.
    MaskPair,
    /// In W and the opcode's low bit.
    MaskShift,
}

/// The size of an operand, given the instruction's width.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Size {
    Full,
    Half,
    Quarter,
    Eighth,
    Bytes(u8),
    /// Half of 16 bytes, or all of more.
    Duplicated,
}

impl Size {
    pub fn bytes(self, width: Width) -> u32 {
        match self {
            Size::Duplicated if width == Width::B16 => 8,
            Size::Full | Size::Duplicated => width.bytes(),
            Size::Half => width.bytes() / 2,
            Size::Quarter => width.bytes() / 4,
            Size::Eighth => width.bytes() / 8,
            Size::Bytes(bytes) => bytes.into(),
        }
    }
}

/// What an instruction's `imm` holds.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Immediate {
    None,
    Byte,
    /// As wide as the operands, but at most 32 bits, which are sign-extended.
    Sized,
    /// The same, with a shorter encoding if it fits a signed byte.
    Shrinking,
    /// Any 64 bits.
    Wide,
    Condition,
    /// Which source is the addend: 0 is the third (213), 1 the first (231), 2 the second (132).
    FmaForm,
    /// A set of physical registers.
    Registers,
}

/// How sources can change places.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Commute {
    Never,
    /// The first two, freely.
    Swap,
    /// The last two of three, freely.
    Factors,
    /// The first two, by becoming another row.
    Into(Opcode),
    /// The first two, by mirroring the predicate in the immediate.
    FloatPredicate,
    IntPredicate,
    /// The first two, by inverting the condition.
    Condition,
    /// The first two, by inverting the immediate's bit for each lane.
    BlendBits,
    /// Any two, by changing the form.
    Fma,
    /// Any two, by permuting the truth table.
    TruthTable,
}

/// Operations that take about the same time on the same units.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum CostClass {
    /// A move within a register file, a plain load or store, or an idiom that makes a constant.
    Move,
    Alu,
    Shift,
    BitCount,
    Multiply,
    Divide,
    Control,
    VectorAlu,
    VectorShift,
    VectorMultiply,
    /// A multiplication of 32-bit or 64-bit lanes that keeps the low half.
    LongMultiply,
    FloatAdd,
    FloatMultiply,
    Fma,
    FloatCompare,
    FloatDivide,
    SquareRoot,
    Convert,
    /// Within 128-bit lanes.
    Shuffle,
    /// Of whole 128-bit lanes, or out of the lowest.
    Crossing,
    /// Of any element to any place.
    Permute,
    Blend,
    /// Between register files.
    Transfer,
    MaskAlu,
    CompareToMask,
    MaskedMove,
    Gather,
    Scatter,
    Compress,
    Conflict,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Trait {
    /// It has no encoding of its own, and takes registers of any class.
    Pseudo,
    ReadsFlags,
    /// It sets or spoils the flags.
    WritesFlags,
    /// It transfers control or changes state beyond its operands.
    Effect,
    /// It writes its memory operand although that is not its result.
    Updates,
    NoMemory,
    MemoryOnly,
    /// Its EVEX form takes a predicate.
    Maskable,
    /// The predicate picks between its sources.
    Blends,
    /// It works on the lowest lane, and leaves the others undefined unless its comment says more.
    Scalar,
    /// Its legacy form accepts 16 bytes of memory at any address.
    Unaligned,
    /// A gather or scatter.
    VectorIndex,
    /// It touches as many consecutive elements as the predicate has bits set.
    Packs,
    FixedRegisters,
    WritesRdx,
    /// It has the `lock` prefix.
    Locked,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    /// 0, or 1 to 3 for 66, F3 and F2.
    pub prefix: u8,
    /// 0, or 1 to 3 for 0F, 0F38 and 0F3A.
    pub map: u8,
    pub opcode: u8,
    /// The opcode in the 0F3A map, where VEX differs from the legacy encoding.
    pub vex_opcode: Option<u8>,
    /// What the `reg` field holds when no operand is there.
    pub digit: u8,
    /// W in each [`Encoding`].
    pub w: [bool; 3],
    pub sizing: Sizing,
    /// What each [`Encoding`] needs beyond its own level, if the row has it.
    pub needs: [Option<Feature>; 3],
    /// A bit for each [`Width`] that exists.
    pub widths: u8,
    /// The result and the three sources.
    pub fields: [Field; 4],
    pub classes: [Class; 4],
    /// The bytes of the lane that one bit of a predicate governs.
    pub element: u8,
    /// The bytes that a broadcast operand reads, or 0 if it takes none.
    pub broadcast: u8,
    /// The size of the operand in [`Field::Rm`].
    pub memory: Size,
    pub result: Size,
    pub immediate: Immediate,
    pub commute: Commute,
    pub cost: CostClass,
    pub(super) traits: u16,
    /// The slots of the operands in `Reg`, `Rm`, `Vvvv`, `Selector` and `Opcode`.
    pub(super) field_slots: [Option<u8>; 5],
    pub(super) memory_slot: Option<u8>,
    /// Whether the first source is tied below `x86-64-v3`, and from there on.
    pub(super) tied: [bool; 2],
}

impl Row {
    #[inline]
    pub const fn is(&self, it: Trait) -> bool {
        self.traits & 1 << it as u16 != 0
    }

    pub fn reads_flags(&self) -> bool {
        self.is(Trait::ReadsFlags)
    }

    pub fn writes_flags(&self) -> bool {
        self.is(Trait::WritesFlags)
    }

    /// Whether the target uses the row's legacy encoding.
    #[inline]
    pub fn is_legacy(&self, target: Target) -> bool {
        self.needs[0].is_some() && (self.needs[1].is_none() || !target.has(Feature::V3))
    }

    /// Whether the target has this encoding of the row and would use it.
    #[inline]
    pub fn has(&self, encoding: Encoding, target: Target) -> bool {
        let level = match encoding {
            Encoding::Legacy => self.is_legacy(target),
            Encoding::Vex => target.has(Feature::V3),
            Encoding::Evex => target.has(Feature::V4),
        };
        level && self.needs[encoding as usize].is_some_and(|feature| target.has(feature))
    }

    /// Whether the target has the operation at this width.
    pub fn exists(&self, width: Width, target: Target) -> bool {
        // The width of a call or a return is that of the widest register that it passes.
        if self.immediate == Immediate::Registers {
            return width.bytes() <= target.vector_bytes();
        }
        let encodings = [(Encoding::Legacy, Width::B16), (Encoding::Vex, Width::B32), (Encoding::Evex, Width::B64)];
        self.widths & 1 << width as u8 != 0
            && encodings.into_iter().any(|(encoding, widest)| width <= widest && self.has(encoding, target))
    }

    /// The slot of the operand that the encoding puts in a field.
    #[inline]
    pub fn slot_in(&self, field: Field) -> Option<usize> {
        self.field_slots[field.index()?].map(usize::from)
    }

    /// The slot of the operand that can be in memory.
    #[inline]
    pub fn memory_slot(&self) -> Option<usize> {
        self.memory_slot.map(usize::from)
    }

    #[inline]
    pub fn ties_first_source(&self, target: Target) -> bool {
        self.tied[usize::from(target.has(Feature::V3))]
    }

    /// The register that the result (0) or a source (1 to 3) must be in.
    pub fn fixed_register(&self, operand: usize, target: Target) -> Option<Reg> {
        match self.fields[operand] {
            Field::Fixed(number) => Some(Reg::general(number.into())),
            Field::Selector if self.is_legacy(target) => Some(Reg::XMM0),
            _ => None,
        }
    }

    #[inline]
    pub fn result_width(&self, width: Width) -> Width {
        if self.result == Size::Full { width } else { Width::holding(self.result.bytes(width)) }
    }

    /// Whether each lane of the result depends only on that lane of the memory operand, so that a
    /// predicate keeps the other lanes from being read.
    pub fn is_lanewise(&self) -> bool {
        use CostClass::*;
        let arithmetic = matches!(self.cost, VectorAlu | FloatAdd | FloatMultiply | Fma | FloatCompare | FloatDivide);
        (arithmetic || matches!(self.cost, LongMultiply | SquareRoot | CompareToMask)) && self.memory == Size::Full
    }
}
