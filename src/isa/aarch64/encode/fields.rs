//! The immediates: how each kind goes into an instruction, and comes out of it.

use crate::ir::low_bits;
use crate::isa::aarch64::mir::{Condition, Width};
use crate::isa::aarch64::table::Field;

/// By [`Condition`]. Nothing tests for parity here.
const CONDITIONS: [u32; 16] = [6, 7, 3, 2, 0, 1, 9, 8, 4, 5, 14, 15, 11, 10, 13, 12];

pub(in crate::isa::aarch64) fn condition_code(condition: Condition) -> u32 {
    CONDITIONS[condition as usize]
}

fn bits_of(word: u32, at: u8, count: u8) -> u32 {
    word >> at & ((1 << count) - 1)
}

impl Field {
    /// Whether it can hold a number.
    pub fn fits(self, imm: i64, width: Width) -> bool {
        self.encode(imm, width).is_some()
    }

    #[inline]
    pub fn encode(self, imm: i64, width: Width) -> Option<u32> {
        let [low, second] = [imm as u8, (imm >> 8) as u8].map(u32::from);
        let size = 8 * width.bytes();
        let log = width as u32;
        let lane = |index: u32| (index < 16 >> log).then_some(index);
        let rotated = |immr: u32, imms: u32| (immr % size) << 16 | imms << 10;
        let spread = (low >> 5) << 16 | (low & 31) << 5;
        match self {
            Field::Plain { byte, bits, at } => {
                Some((imm >> (8 * byte)) as u8).filter(|it| it >> bits == 0).map(|it| u32::from(it) << at)
            }
            Field::Condition { at, inverted } => {
                CONDITIONS.get(low as usize).filter(|&&code| code < 14).map(|code| (code ^ u32::from(inverted)) << at)
            }
            Field::Arithmetic if (0..1 << 12).contains(&imm) => Some((imm as u32) << 10),
            Field::Arithmetic => (imm & !0xFF_F000 == 0).then_some(1 << 22 | (imm as u32 >> 12) << 10),
            Field::Logical => logical(imm as u64, width),
            Field::Shift => (low < size && second < 3).then_some(second << 22 | low << 10),
            Field::Extension => (low <= 4 && second < 7 && second != 3).then_some(second << 13 | low << 10),
            Field::Quarter => (0..i64::from(size) << 12).contains(&imm).then_some((imm as u32) << 5),
            Field::Left => (1..size).contains(&low).then(|| rotated(size - low, size - 1 - low)),
            Field::Right => (low < size).then(|| rotated(low, size - 1)),
            Field::Extracted => (second > 0 && low + second <= size).then(|| rotated(low, low + second - 1)),
            Field::Inserted => (second > 0 && low + second <= size).then(|| rotated(size - low, second - 1)),
            Field::Bit => (low / 32 == size / 64).then_some((low % 32) << 19),
            Field::LanesLeft => (low < size).then(|| (size + low) << 16),
            Field::LanesRight => (1..=size).contains(&low).then(|| (2 * size - low) << 16),
            Field::Lane => lane(low).map(|index| (2 * index + 1) << log << 16),
            Field::SourceLane => lane(second).map(|index| index << log << 11),
            Field::Element => lane(low).map(|index| index << log).map(|byte| (byte >> 3) << 11 | (byte >> 2 & 1) << 21),
            Field::MovedLane => {
                let byte = lane(low)? << log;
                Some((byte >> 3) << 30 | (byte & 7 | u32::from(log == 3)) << 10 | log.min(2) << 14)
            }
            Field::LaneByte => (second < width.bytes()).then_some(spread | second << 13),
            Field::ByteMask | Field::LaneFloat => Some(spread),
            Field::ScalarFloat => Some(low << 13),
        }
    }

    /// The number that a word has, if it is of an instruction with this field. Encoding that again tells whether it is.
    pub fn decode(self, word: u32, width: Width) -> i64 {
        let of = |at, count| i64::from(bits_of(word, at, count));
        let size = i64::from(8 * width.bytes());
        let log = width as u8;
        let [immr, imms] = [of(16, 6), of(10, 6)];
        let spread = of(16, 3) << 5 | of(5, 5);
        match self {
            Field::Plain { byte, bits, at } => of(at, bits) << (8 * byte),
            Field::Condition { at, inverted } => {
                CONDITIONS.iter().position(|&code| code == bits_of(word, at, 4) ^ u32::from(inverted)).unwrap_or(0)
                    as i64
            }
            Field::Arithmetic => of(10, 12) << (12 * of(22, 1)),
            Field::Logical => run_of_ones(word) as i64 & low_bits(size as u32) as i64,
            Field::Shift => imms | of(22, 2) << 8,
            Field::Extension => of(10, 3) | of(13, 3) << 8,
            Field::Quarter => of(5, 18),
            Field::Left => (size - immr) & 63,
            Field::Right => immr,
            Field::Extracted => immr | ((imms - immr + 1) & 0xFF) << 8,
            Field::Inserted => (size - immr) & 63 | (imms + 1) << 8,
            Field::Bit => of(31, 1) << 5 | of(19, 5),
            Field::LanesLeft => (of(16, 7) - size) & 0xFF,
            Field::LanesRight => (2 * size - of(16, 7)) & 0xFF,
            Field::Lane => of(16, 5) >> (log + 1),
            Field::SourceLane => (of(11, 4) >> log) << 8,
            Field::Element => (of(11, 1) << 3 | of(21, 1) << 2) >> log,
            Field::MovedLane => (of(30, 1) << 3 | of(10, 3)) >> log,
            Field::LaneByte => spread | (of(13, 2) % i64::from(width.bytes())) << 8,
            Field::ByteMask | Field::LaneFloat => spread,
            Field::ScalarFloat => of(13, 8),
        }
    }
}

fn logical(number: u64, width: Width) -> Option<u32> {
    let word = if width == Width::B8 { number } else { (number & 0xFFFF_FFFF) * 0x1_0000_0001 };
    if word == 0 || word == u64::MAX {
        return None;
    }
    let period = [2, 4, 8, 16, 32, 64].into_iter().find(|&period| word == word.rotate_right(period))?;
    let start = (word & !word.rotate_left(1)).trailing_zeros();
    let run = word.rotate_right(start);
    let ones = run.trailing_ones();
    // The leading ones of the last field tell the period.
    let last = !(2 * period - 1) & 63 | (ones - 1);
    (u128::from(run) & low_bits(period) == low_bits(ones))
        .then_some((period / 64) << 22 | ((period - start) % period) << 16 | last << 10)
}

fn run_of_ones(word: u32) -> u64 {
    let last = bits_of(word, 10, 6);
    let period = 1 << (bits_of(word, 22, 1) << 6 | !last & 63 | 1).ilog2();
    let run = low_bits(last % period + 1) as u64;
    (run * (u64::MAX / low_bits(period) as u64)).rotate_right(bits_of(word, 16, 6))
}

/// The float that 8 bits stand for.
pub(in crate::isa::aarch64) fn small_float(byte: u8) -> f64 {
    let exponent = i32::from((byte >> 4 & 7) ^ 4) - 3;
    f64::from(16 + byte % 16) / 16.0 * 2f64.powi(exponent) * if byte >= 0x80 { -1.0 } else { 1.0 }
}

/// The 8 bits for the float with these bits, if there are such.
pub(in crate::isa::aarch64) fn as_small_float(bits: u64, width: Width) -> Option<u8> {
    let number = if width == Width::B8 { f64::from_bits(bits) } else { f32::from_bits(bits as u32).into() };
    let byte = (number.to_bits() >> 56 & 0x80 | number.to_bits() >> 48 & 0x7F) as u8;
    (small_float(byte) == number).then_some(byte)
}
