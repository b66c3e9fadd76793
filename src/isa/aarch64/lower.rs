//! Turns pseudo instructions into real ones, or into macros. It needs physical registers.

use super::encode::as_small_float;
use super::mir::{Address, Class, Function, Inst, Width};
use super::reg::{SP, class};
use super::table::{Opcode::*, Trait};
use crate::codegen::Counters;
use crate::codegen::lower::lower_block;
use crate::codegen::mir::StackObject;

pub(super) fn run(function: &mut Function, counters: &mut Counters) {
    let outgoing = function.outgoing;
    for rank in 0..function.order.len() {
        lower_block(function, function.order[rank], counters, |inst, _| {
            !inst.op.row().is(Trait::Pseudo) || real_form(inst, outgoing).map(|real| *inst = real).is_some()
        });
    }
}

fn real_form(inst: &Inst, outgoing: StackObject) -> Option<Inst> {
    let source = inst.source(0);
    let real = match inst.op {
        Copy if inst.result() == source => return None,
        Copy if class(source) == Class::Vector => Inst::new(MovLanes, Width::B16, &[source]),
        Copy => Inst::new(Mov, Width::B8, &[source]),
        Pattern => pattern(inst.imm as u64, inst.width).expect("selection has seen that an instruction makes it"),
        ReadStack => Inst::new(AddImm, Width::B8, &[SP]),
        WriteStack => Inst::new(AddImm, Width::B8, &[source]),
        GrowStack => {
            let room = u64::from(outgoing.bytes).next_multiple_of(1 << outgoing.align_log2) as i32;
            Inst::with_memory(Address, Width::B8, &[], Address::based(source).offset(room.wrapping_neg()))
        }
        _ => return None,
    };
    // One that has no result sets the stack pointer.
    Some(real.defining(inst.result()))
}

/// The instruction that makes a vector of one repeated word; or, at less than 16 bytes, a scalar float.
pub(super) fn pattern(word: u64, width: Width) -> Option<Inst> {
    let make = |op, width, imm: u64| Inst::new(op, width, &[]).imm(imm as i64);
    let bytes = word.to_le_bytes();
    if bytes.iter().all(|byte| matches!(byte, 0 | 0xFF)) {
        return Some(make(MoviMask, Width::B8, bytes.iter().rfold(0, |mask, &byte| mask << 1 | u64::from(byte & 1))));
    }
    let repeats = |lane: Width| word == word.rotate_left(8 * lane.bytes());
    let forms = [(MoviBytes, Width::B1, word), (MoviHalves, Width::B2, word), (MoviWords, Width::B4, word)];
    let with_one_byte = |(op, lane, word): (_, Width, u64)| {
        let place = word.trailing_zeros() / 8;
        let rest = word << (64 - 8 * lane.bytes()) >> (64 - 8 * lane.bytes()) >> (8 * place);
        (repeats(lane) && rest < 256).then(|| make(op, lane, rest | u64::from(place) << 8))
    };
    let as_float = |lane: Width| {
        let op = if width == lane { FmovImm } else { FmovLanes };
        as_small_float(word, lane).filter(|_| repeats(lane)).map(|byte| make(op, lane, byte.into()))
    };
    let inverted = [(MvniHalves, Width::B2, !word), (MvniWords, Width::B4, !word)];
    as_float(Width::B4)
        .or_else(|| as_float(Width::B8))
        .or_else(|| forms.into_iter().chain(inverted).find_map(with_one_byte))
}
