//! The tables by which Windows unwinds x86-64 code. They list what a prologue does, which its changes to the frame tell.

use gimli::write::CallFrameInstruction::{Cfa, CfaOffset, Offset};
use gimli::{Register, X86_64};

use crate::codegen::Code;

const VERSION: u8 = 1;
/// The personality is asked both in the search for a handler and as frames are left.
const HAS_HANDLER: u8 = 0b11 << 3;

const PUSH: u8 = 0;
const ALLOCATE_LARGE: u8 = 1;
const ALLOCATE_SMALL: u8 = 2;
const SET_FRAME_POINTER: u8 = 3;
const SAVE_VECTOR: u8 = 8;
const SAVE_VECTOR_FAR: u8 = 9;

#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) enum Step {
    Push(Register),
    Allocate(u32),
    /// The register takes the stack pointer's value.
    SetFramePointer(Register),
    /// So far above the stack pointer as the last allocation left it.
    SaveVector(Register, u32),
}

/// Each step comes with the offset at which its instruction ends.
pub(super) fn prologue(code: &Code) -> Vec<(u32, Step)> {
    let mut steps = Vec::new();
    let mut depth = 8;
    for (at, change) in &code.frame_changes {
        let step = match *change {
            CfaOffset(deeper) => Step::Allocate((deeper - std::mem::replace(&mut depth, deeper)) as u32),
            Cfa(register, _) => Step::SetFramePointer(register),
            Offset(register, offset) if register >= X86_64::XMM0 => Step::SaveVector(register, (depth + offset) as u32),
            Offset(register, _) => {
                // The word that has just been allocated was pushed.
                steps.pop();
                Step::Push(register)
            }
            _ => continue,
        };
        steps.push((*at, step));
    }
    steps
}

/// A function's `UNWIND_INFO`. If it catches, its personality's offset in the image and its LSDA are to follow.
pub(crate) fn unwind_info(code: &Code) -> Vec<u8> {
    let steps = prologue(code);
    let length = steps.last().map_or(0, |&(end, _)| end);
    let length = u8::try_from(length).expect("a prologue is short");
    let mut frame_pointer = 0;
    let mut slots = Vec::new();
    for &(at, step) in steps.iter().rev() {
        let mut add = |operation: u8, operand: u8, more: &[u8]| {
            slots.extend([at as u8, operand << 4 | operation]);
            slots.extend(more);
        };
        match step {
            Step::Push(register) => add(PUSH, number(register), &[]),
            Step::Allocate(bytes @ ..=128) => add(ALLOCATE_SMALL, (bytes / 8 - 1) as u8, &[]),
            Step::Allocate(bytes) => match u16::try_from(bytes / 8) {
                Ok(words) => add(ALLOCATE_LARGE, 0, &words.to_le_bytes()),
                Err(_) => add(ALLOCATE_LARGE, 1, &bytes.to_le_bytes()),
            },
            Step::SetFramePointer(register) => {
                frame_pointer = number(register);
                add(SET_FRAME_POINTER, 0, &[]);
            }
            Step::SaveVector(register, offset) => match u16::try_from(offset / 16) {
                Ok(vectors) => add(SAVE_VECTOR, number(register), &vectors.to_le_bytes()),
                Err(_) => add(SAVE_VECTOR_FAR, number(register), &offset.to_le_bytes()),
            },
        }
    }
    let flags = if code.catches.is_some() { HAS_HANDLER } else { 0 };
    let mut info = vec![VERSION | flags, length, (slots.len() / 2) as u8, frame_pointer];
    info.extend(slots);
    info.resize(info.len().next_multiple_of(4), 0);
    info
}

/// The number that instructions have for a register.
fn number(register: Register) -> u8 {
    if register >= X86_64::XMM0 {
        return (register.0 - X86_64::XMM0.0) as u8;
    }
    [0, 2, 1, 3, 6, 7, 5, 4].get(usize::from(register.0)).copied().unwrap_or(register.0 as u8)
}
