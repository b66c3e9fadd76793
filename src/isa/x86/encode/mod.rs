//! The bytes of instructions, jumps and padding.

mod inst;
#[cfg(test)]
mod tests;

use super::mir::Inst;
use super::{Target, X86};
use crate::codegen::encode::{Encode, Encoded, FETCH, Jump, LINE, ROOM};

const NOPS: [&[u8]; 10] = [
    &[0x90],
    &[0x66, 0x90],
    &[0x0F, 0x1F, 0x00],
    &[0x0F, 0x1F, 0x40, 0x00],
    &[0x0F, 0x1F, 0x44, 0x00, 0x00],
    &[0x66, 0x0F, 0x1F, 0x44, 0x00, 0x00],
    &[0x0F, 0x1F, 0x80, 0x00, 0x00, 0x00, 0x00],
    &[0x0F, 0x1F, 0x84, 0x00, 0x00, 0x00, 0x00, 0x00],
    &[0x66, 0x0F, 0x1F, 0x84, 0x00, 0x00, 0x00, 0x00, 0x00],
    &[0x66, 0x2E, 0x0F, 0x1F, 0x84, 0x00, 0x00, 0x00, 0x00, 0x00],
];

/// Where a loop should start so as to touch few cache lines. The longer it is, the less padding that is worth.
fn loop_start(earliest: u32, len: u32) -> u32 {
    let saves_a_line = |start: u32| (start % LINE + len).div_ceil(LINE) > len.div_ceil(LINE);
    let line = earliest.next_multiple_of(LINE);
    let aligned = earliest.next_multiple_of(16);
    if saves_a_line(earliest) && (len <= 2 * LINE || line - earliest < LINE / 2) {
        line
    } else if saves_a_line(aligned) && !saves_a_line(earliest) {
        earliest
    } else {
        aligned
    }
}

/// The same where padding is dear, and the function does not start on a line.
fn thrifty_loop_start(earliest: u32, len: u32) -> u32 {
    if len <= 4 * LINE { earliest.next_multiple_of(FETCH) } else { earliest }
}

#[cfg(test)]
pub(super) fn bytes_of(inst: &Inst, target: Target) -> Option<Vec<u8>> {
    let mut bytes = [0; ROOM];
    let len = inst::encode(inst, target, &mut bytes)?.len;
    Some(bytes[..len].to_vec())
}

impl Encode for X86 {
    const LONGEST: usize = 15;
    const FILLER: u8 = 0xCC;

    #[inline]
    fn encode(inst: &Inst, target: Target, room: &mut [u8; ROOM]) -> Option<Encoded> {
        inst::encode(inst, target, room)
    }

    /// A distance counts from the end of its instruction.
    fn addend(field: usize, len: usize) -> i64 {
        field as i64 - len as i64
    }

    fn point(field: &mut [u8], distance: i64) {
        field[..4].copy_from_slice(&(distance as i32).to_le_bytes());
    }

    #[inline]
    fn jump_len(jump: Jump) -> u32 {
        if jump.is_long { 5 + u32::from(jump.condition.is_some()) } else { 2 }
    }

    #[inline]
    fn reaches(_: Jump, distance: i32) -> bool {
        i8::try_from(distance - 2).is_ok()
    }

    #[inline]
    fn write_jump(jump: Jump, distance: i32, bytes: &mut Vec<u8>) {
        let distance = (distance - Self::jump_len(jump) as i32).to_le_bytes();
        match (jump.condition, jump.is_long) {
            (None, false) => bytes.extend([0xEB, distance[0]]),
            (Some(condition), false) => bytes.extend([0x70 + condition as u8, distance[0]]),
            (None, true) => bytes.push(0xE9),
            (Some(condition), true) => bytes.extend([0x0F, 0x80 + condition as u8]),
        }
        if jump.is_long {
            bytes.extend(distance);
        }
    }

    fn padding(most: usize) -> &'static [u8] {
        NOPS[most.min(NOPS.len()) - 1]
    }

    fn loop_start(earliest: u32, len: u32, is_thrifty: bool) -> u32 {
        if is_thrifty { thrifty_loop_start(earliest, len) } else { loop_start(earliest, len) }
    }
}
