//! Turns pseudo instructions into real ones. It needs physical registers, and drops what makes no code.

use super::Counters;
use super::mir::{BlockId, Function, Inst, Isa};

/// `lower` sees each instruction, the last first, and whether the flags are live after it. It says whether that stays.
#[inline]
pub(crate) fn lower_block<I: Isa>(
    function: &mut Function<I>,
    block: BlockId,
    counters: &mut Counters,
    mut lower: impl FnMut(&mut Inst<I>, bool) -> bool,
) {
    let block = &mut function.blocks[block.index()];
    let list = block.insts.as_mut_slice();
    let mut flags_live = block.exit.reads_flags();
    let mut first_kept = list.len();
    for position in (0..list.len()).rev() {
        let inst = &mut function.insts[list[position].index()];
        let op = inst.op;
        counters.copies += u32::from(op == I::COPY && inst.result() != inst.source(0));
        if lower(inst, flags_live) {
            flags_live = I::reads_flags(op) || flags_live && !I::writes_flags(op);
            first_kept -= 1;
            list[first_kept] = list[position];
        }
    }
    if first_kept > 0 {
        block.insts.drain(..first_kept);
    }
}
