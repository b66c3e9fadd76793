//! The bytes of instructions, jumps and padding.

mod fields;
mod word;

pub(super) use self::fields::{as_small_float, condition_code, small_float};
#[cfg(test)]
pub(super) use self::word::read_as;
pub(super) use self::word::{address_bits, decode, encode, place_bits, target_bits};
use super::AArch64;
use super::mir::{Anchor, Condition, Inst, Width};
use super::table::Opcode::*;
use crate::codegen::encode::{Encode, Encoded, Jump, ROOM};
use crate::processor::Target;

/// The bytes that a core fetches at once.
const FETCH: u32 = 32;
/// The most padding before a loop.
const MOST_PADDING: u32 = 16;
/// In the place of an `adr`'s distance, it says that the two additions after it take that.
pub(super) const FAR: i64 = 1;
/// These bits tell the load of a literal from an `adr`.
const LITERAL: u32 = 0x0C00_0000;
/// In a jump that tests a register, this bit makes it jump unless that is zero.
const UNLESS_ZERO: u32 = 1 << 24;

/// Sets some bits of the instruction with this index.
pub(super) fn include(bytes: &mut [u8], index: usize, bits: u32) {
    for (byte, new) in bytes[4 * index..].iter_mut().zip(bits.to_le_bytes()) {
        *byte |= new;
    }
}

fn tests_a_bit(jump: Jump) -> bool {
    jump.test.is_some_and(|word| word & Tbz.row().bits == Tbz.row().bits)
}

/// The conditional jump over a distance that it reaches.
fn conditional(jump: Jump, condition: Condition, distance: i32) -> u32 {
    let is_on_zero = matches!(condition, Condition::Equal | Condition::NoSign);
    let word = match jump.test {
        Some(word) => word | if is_on_zero { 0 } else { UNLESS_ZERO },
        None => BIf.row().bits | condition_code(condition),
    };
    word | target_bits(distance, if tests_a_bit(jump) { 14 } else { 19 }, 5)
        .expect("relaxation has seen that it reaches")
}

impl Encode for AArch64 {
    const LONGEST: usize = 4;
    /// A word of zeros is undefined for good.
    const FILLER: u8 = 0;

    #[inline]
    fn encode(inst: &Inst, _: Target, room: &mut [u8; ROOM]) -> Option<Encoded> {
        let mark = if inst.op == Adr { place_bits(inst.imm as i32)? } else { 0 };
        room[..4].copy_from_slice(&(encode(inst)? | mark).to_le_bytes());
        Some(Encoded { len: 4, relative: inst.memory.filter(|memory| memory.anchor != Anchor::None).map(|_| 0) })
    }

    fn addend(_: usize, _: usize) -> i64 {
        0
    }

    fn point(field: &mut [u8], distance: i64) {
        const NEAR: &str = "a function whose pool may lie farther takes the far form";
        let distance = distance as i32;
        let word = u32::from_le_bytes([field[0], field[1], field[2], field[3]]);
        if word & LITERAL == LITERAL {
            include(field, 0, target_bits(distance, 19, 5).expect(NEAR));
        } else if Some(word & !31) == place_bits(FAR as i32).map(|mark| Adr.row().bits | mark) {
            let rest = (distance - FAR as i32) as u32;
            include(field, 1, 1 << 22 | (rest >> 12) << 10);
            include(field, 2, (rest & 0xFFF) << 10);
        } else {
            include(field, 0, place_bits(distance).expect(NEAR));
        }
    }

    #[inline]
    fn absorbed(test: &Inst, condition: Condition) -> Option<u32> {
        use Condition::*;
        let bit = match (test.op, test.imm, condition) {
            (CmpImm, 0, Equal | NotEqual) => return encode(&Inst::jump(Cbz, test.width, test.source(0), 0)),
            (CmpImm, 0, Sign | NoSign) => 8 * test.width.bytes() - 1,
            (TstImm, bits, Equal | NotEqual) if bits.count_ones() == 1 => bits.trailing_zeros(),
            _ => return None,
        };
        let width = if bit >= 32 { Width::B8 } else { Width::B4 };
        encode(&Inst::jump(Tbz, width, test.source(0), 0).imm(bit.into()))
    }

    #[inline]
    fn jump_len(jump: Jump) -> u32 {
        if jump.is_long && jump.condition.is_some() { 8 } else { 4 }
    }

    #[inline]
    fn reaches(jump: Jump, distance: i32) -> bool {
        jump.condition.is_none() || target_bits(distance, if tests_a_bit(jump) { 14 } else { 19 }, 5).is_some()
    }

    fn write_jump(jump: Jump, distance: i32, bytes: &mut Vec<u8>) {
        let always = |distance| B.row().bits | target_bits(distance, 26, 0).expect("no function has 128 MiB of code");
        match jump.condition {
            None => bytes.extend(always(distance).to_le_bytes()),
            Some(condition) if !jump.is_long => bytes.extend(conditional(jump, condition, distance).to_le_bytes()),
            Some(condition) => {
                let words = [conditional(jump, condition.inverted(), 8), always(distance - 4)];
                bytes.extend(words.map(u32::to_le_bytes).as_flattened());
            }
        }
    }

    fn padding(_: usize) -> &'static [u8] {
        &[0x1F, 0x20, 0x03, 0xD5]
    }

    fn loop_start(earliest: u32, len: u32, is_thrifty: bool) -> u32 {
        let aligned = earliest.next_multiple_of(FETCH);
        let saves_a_fetch = (earliest % FETCH + len).div_ceil(FETCH) > len.div_ceil(FETCH);
        if !is_thrifty && saves_a_fetch && len <= 4 * FETCH && aligned - earliest <= MOST_PADDING {
            aligned
        } else {
            earliest
        }
    }
}
