//! The words in which rows are written.

pub(super) use super::CostClass::*;
pub(super) use super::Look::*;
pub(super) use super::Operand::{Imm, Lane, List, Memory, Place, Target, Text};
pub(super) use super::Trait::*;
use super::{CostClass, Field, Look, Mode, Operand, Row, Sizing, Trait};
pub(super) use crate::isa::aarch64::mir::slot::{RESULT, SECOND_RESULT, SOURCE};
use crate::processor::Feature;
pub(super) use crate::processor::Feature::{DotProduct, I8mm};

/// Bit 31, which picks 64-bit general registers; bit 22, which picks doubles; and bit 30, which picks all of a vector.
pub(super) const SF: u32 = 1 << 31;
pub(super) const SZ: u32 = 1 << 22;
const Q: u32 = 1 << 30;

pub(super) const fn d(look: Look) -> Operand {
    Operand::Reg(RESULT, 0, look)
}

/// The source with this index, in the field `Rn`, `Rm`, `Ra` or `Rt`.
pub(super) const fn n(index: usize, look: Look) -> Operand {
    Operand::Reg(SOURCE + index, 5, look)
}

pub(super) const fn m(index: usize, look: Look) -> Operand {
    Operand::Reg(SOURCE + index, 16, look)
}

pub(super) const fn a(index: usize, look: Look) -> Operand {
    Operand::Reg(SOURCE + index, 10, look)
}

pub(super) const fn t(index: usize, look: Look) -> Operand {
    Operand::Reg(SOURCE + index, 0, look)
}

pub(super) const fn plain(byte: u8, bits: u8, at: u8) -> Operand {
    Imm(Field::Plain { byte, bits, at })
}

pub(super) const CONDITION: Operand = Imm(Field::Condition { at: 12, inverted: false });
pub(super) const FLAGS: Operand = plain(1, 4, 0);
pub(super) const ANY: Operand = Memory(Mode::Any);
pub(super) const BASE: Operand = Memory(Mode::Base);
pub(super) const STRUCTURE: Operand = Memory(Mode::Structure);

/// A row whose operands are listed in place.
macro_rules! row {
    ($kind:ident $bits:expr, [$($operand:expr),*], $cost:expr) => {
        $kind($bits, const { &[$($operand),*] }, $cost)
    };
}
pub(super) use row;

/// One encoding, for any width.
pub(super) const fn fixed(bits: u32, operands: &'static [Operand], cost: CostClass) -> Row {
    Row { bits, sizing: Sizing::Double(0), widths: 0x1F, operands, cost, needs: Feature::Neon, result: None, traits: 0 }
}

pub(super) const fn general(bits: u32, operands: &'static [Operand], cost: CostClass) -> Row {
    fixed(bits, operands, cost).sized(Sizing::Double(SF)).widths(4, 8)
}

pub(super) const fn float(bits: u32, operands: &'static [Operand], cost: CostClass) -> Row {
    general(bits, operands, cost).sized(Sizing::Double(SZ))
}

pub(super) const fn lanes(bits: u32, operands: &'static [Operand], cost: CostClass) -> Row {
    fixed(bits, operands, cost).sized(Sizing::Log(22)).widths(1, 8)
}

/// A load or a store of a general register.
pub(super) const fn access(bits: u32, operands: &'static [Operand], cost: CostClass) -> Row {
    lanes(bits, operands, cost).sized(Sizing::Log(30)).and(Suffixed)
}

pub(super) const fn pseudo(operands: &'static [Operand]) -> Row {
    fixed(0, operands, Move).and(Pseudo)
}

pub(super) const fn shifted(bits: u32) -> Row {
    row!(general bits, [d(General), n(0, General), m(1, General), Imm(Field::Shift)], Alu)
}

pub(super) const fn binary(bits: u32, cost: CostClass) -> Row {
    row!(general bits, [d(General), n(0, General), m(1, General)], cost)
}

pub(super) const fn arithmetic(bits: u32) -> Row {
    row!(general bits, [d(Stack), n(0, Stack), Imm(Field::Arithmetic)], Alu)
}

pub(super) const fn logical(bits: u32) -> Row {
    row!(general bits, [d(Stack), n(0, General), Imm(Field::Logical)], Alu)
}

pub(super) const fn extending(bits: u32) -> Row {
    row!(general bits, [d(Stack), n(0, Stack), m(1, Word), Imm(Field::Extension)], Alu)
}

pub(super) const fn bitfield(bits: u32, operands: &'static [Operand], cost: CostClass) -> Row {
    general(bits, operands, cost).sized(Sizing::Double(SF | SZ))
}

/// The first source if the condition holds, else something made of the second.
pub(super) const fn conditional(bits: u32) -> Row {
    row!(general bits, [d(General), n(0, General), m(1, General), CONDITION], Alu).and(ReadsFlags)
}

pub(super) const fn scalar(bits: u32, sources: usize, cost: CostClass) -> Row {
    const ALL: &[Operand] = &[d(Scalar), n(0, Scalar), m(1, Scalar), a(2, Scalar)];
    float(bits, ALL.split_at(sources + 1).0, cost)
}

/// On integer lanes that all have one width.
pub(super) const fn same(bits: u32, sources: usize, cost: CostClass) -> Row {
    const ALL: &[Operand] = &[d(Lanes), n(0, Lanes), m(1, Lanes)];
    lanes(bits, ALL.split_at(sources + 1).0, cost)
}

pub(super) const fn floats(bits: u32, sources: usize, cost: CostClass) -> Row {
    float(bits, same(bits, sources, cost).operands, cost)
}

/// It adds to its first source.
pub(super) const fn adding(bits: u32, cost: CostClass) -> Row {
    row!(lanes bits, [d(Lanes), n(1, Lanes), m(2, Lanes)], cost).and(Tied)
}

pub(super) const fn bitwise(bits: u32) -> Row {
    row!(fixed bits, [d(Bytes), n(0, Bytes), m(1, Bytes)], VectorAlu)
}

pub(super) const fn with_zero(bits: u32) -> Row {
    row!(lanes bits, [d(Lanes), n(0, Lanes), Text("#0")], VectorAlu)
}

pub(super) const fn across(bits: u32) -> Row {
    row!(lanes bits, [d(Scalar), n(0, Lanes)], Across).widths(1, 4)
}

pub(super) const fn of_two_lanes(bits: u32) -> Row {
    row!(float bits, [d(Scalar), n(0, TwoLanes)], FloatAdd)
}

/// The form for the lower half of the narrow operands, or that for the upper half.
const fn by_half(bits: u32, forms: [&'static [Operand]; 2], cost: CostClass) -> Row {
    lanes(bits, forms[(bits & Q != 0) as usize], cost).widths(1, 4)
}

pub(super) const fn long(bits: u32, cost: CostClass) -> Row {
    const LOWER: &[Operand] = &[d(WideLanes), n(0, HalfLanes), m(1, HalfLanes)];
    by_half(bits, [LOWER, const { &[d(WideLanes), n(0, Lanes), m(1, Lanes)] }], cost)
}

pub(super) const fn long_adding(bits: u32) -> Row {
    const LOWER: &[Operand] = &[d(WideLanes), n(1, HalfLanes), m(2, HalfLanes)];
    by_half(bits, [LOWER, const { &[d(WideLanes), n(1, Lanes), m(2, Lanes)] }], LongMultiply).and(Tied)
}

/// Only its second source is narrow.
pub(super) const fn wide(bits: u32) -> Row {
    const LOWER: &[Operand] = &[d(WideLanes), n(0, WideLanes), m(1, HalfLanes)];
    by_half(bits, [LOWER, const { &[d(WideLanes), n(0, WideLanes), m(1, Lanes)] }], VectorAlu)
}

pub(super) const fn long_shift(bits: u32) -> Row {
    const LOWER: &[Operand] = &[d(WideLanes), n(0, HalfLanes), Imm(Field::LanesLeft)];
    by_half(bits, [LOWER, const { &[d(WideLanes), n(0, Lanes), Imm(Field::LanesLeft)] }], VectorShift)
        .sized(Sizing::Double(0))
}

/// The form for the upper half keeps the lower half of its first source.
const fn narrowing(bits: u32, forms: [&'static [Operand]; 2], cost: CostClass) -> Row {
    if bits & Q != 0 { by_half(bits, forms, cost).and(Tied) } else { by_half(bits, forms, cost) }
}

pub(super) const fn narrow(bits: u32, cost: CostClass) -> Row {
    narrowing(bits, [const { &[d(HalfLanes), n(0, WideLanes)] }, const { &[d(Lanes), n(1, WideLanes)] }], cost)
}

pub(super) const fn narrow_shift(bits: u32, cost: CostClass) -> Row {
    const LOWER: &[Operand] = &[d(HalfLanes), n(0, WideLanes), Imm(Field::LanesRight)];
    narrowing(bits, [LOWER, const { &[d(Lanes), n(1, WideLanes), Imm(Field::LanesRight)] }], cost)
        .sized(Sizing::Double(0))
}

pub(super) const fn right_shift(bits: u32) -> Row {
    row!(fixed bits, [d(Lanes), n(0, Lanes), Imm(Field::LanesRight)], VectorShift).widths(1, 8)
}

/// It combines a shifted second source with its first.
pub(super) const fn shifting_in(bits: u32, cost: CostClass) -> Row {
    row!(fixed bits, [d(Lanes), n(1, Lanes), Imm(Field::LanesRight)], cost).widths(1, 8).and(Tied)
}

pub(super) const fn dot(bits: u32, needs: Feature) -> Row {
    Row { needs, ..row!(fixed bits, [d(Lanes), n(1, Bytes), m(2, Bytes)], Dot).widths(4, 4).and(Tied) }
}

/// Records of as many fields as its list has registers. They are an effect, since no slot shows what they write.
pub(super) const fn records(bits: u32, operands: &'static [Operand], cost: CostClass) -> Row {
    const LOADS: u32 = 1 << 22;
    let row = lanes(bits, operands, cost).sized(Sizing::Log(10)).widths(1, if bits & Q != 0 { 8 } else { 4 });
    if bits & LOADS != 0 { row.and(WritesList).and(Effect) } else { row.and(ReadsList).and(Stores) }
}

impl Row {
    pub(super) const fn and(self, it: Trait) -> Row {
        Row { traits: self.traits | 1 << it as u16, ..self }
    }

    pub(super) const fn sized(self, sizing: Sizing) -> Row {
        Row { sizing, ..self }
    }

    /// The least and the most bytes.
    pub(super) const fn widths(self, least: u8, most: u8) -> Row {
        Row { widths: 2 * most - least, ..self }
    }
}
