//! Clears a result's register first, where an instruction would otherwise wait for whatever wrote it last.
//! It needs physical registers and no pseudo instructions.
//!
//! Scalar conversions and roots merge into a source of their own, so selection gives them one that is ready.

use super::mir::{BlockId, Class, Function, Inst, InstList, Width, slot};
use super::table::Opcode::*;
use super::{Core, Target};

#[inline]
pub(super) fn waits_for_result(target: Target, inst: &Inst) -> bool {
    let merges = match inst.op {
        // It writes one byte, and these may write nothing.
        Set | Bsf | Bsr => true,
        Popcnt | Lzcnt | Tzcnt => matches!(target.core(), None | Some(Core::Skylake)),
        Pmullq | Permd | Permq | Permps | Permpd | PermqImm | PermpdImm => target.core() == Some(Core::GoldenCove),
        _ => return false,
    };
    merges && inst.result().is_some() && !inst.reads(inst.result()) && !inst.regs[slot::PASSTHROUGH].is_some()
}

pub(super) fn run(function: &mut Function, block: BlockId) {
    let mut list = InstList::new();
    let mut listed = std::mem::take(&mut function[block].insts).into_iter().peekable();
    while let Some(id) = listed.next() {
        let inst = function[id];
        let result = inst.result();
        if waits_for_result(function.target, &inst) {
            let sets_flags = |it: &Inst| it.row().writes_flags() && !it.row().reads_flags() && !it.is_call();
            let is_apart = |it: &Inst| !it.reads(result) && !it.writes(result);
            let follows_test =
                list.last().is_some_and(|&last| sets_flags(&function[last]) && is_apart(&function[last]));
            // An `xor` is free, but must not come between a test and its use.
            let (clear, position) = match inst.op {
                _ if result.class() == Class::Vector => (Inst::new(Pxord, Width::B16, &[result; 2]), list.len()),
                Set if follows_test => (Inst::new(Xor, Width::B4, &[result; 2]), list.len() - 1),
                Set => (Inst::new(MovImm, Width::B4, &[]), list.len()),
                _ => (Inst::new(Xor, Width::B4, &[result; 2]), list.len()),
            };
            list.insert(position, function.create(clear.defining(result)));
        }
        list.push(id);
        if inst.op == Set {
            let extension = Inst::new(MovzxByte, Width::B4, &[result]).defining(result);
            listed.next_if(|&next| (function[next].op, function[next].regs) == (extension.op, extension.regs));
        }
    }
    function[block].insts = list;
}
