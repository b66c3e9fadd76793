//! Turns pseudo instructions into real ones, and clears the vector registers' upper halves where
//! control leaves the function. It needs physical registers, and leaves only instructions that can be encoded.

use super::mir::{Address, BlockId, Class, Function, Inst, Reg, Width};
use super::table::{Opcode, Trait};
use super::{Counters, Feature, false_dependences};
use crate::codegen::lower::lower_block;
use crate::codegen::mir::StackObject;
use crate::ir::Marks;

pub(super) fn run(function: &mut Function, counters: &mut Counters) {
    let Function { target, outgoing, .. } = *function;
    // The blocks that work on wide vectors after their last call.
    let mut dirtying = Vec::with_capacity(function.order.len());
    for rank in 0..function.order.len() {
        let block = function.order[rank];
        let mut dirties = false;
        let mut called = false;
        let mut waits = false;
        lower_block(function, block, counters, |inst, flags_live| {
            let is_wide = inst.width > Width::B16;
            dirties |= is_wide && !called;
            called |= inst.is_call();
            waits |= false_dependences::waits_for_result(target, inst);
            if !inst.row().is(Trait::Pseudo) && inst.op != Opcode::MovImm {
                return true;
            }
            // A wide one that makes no code still shows that the upper halves are in use.
            real_form(inst, flags_live, outgoing).map(|real| *inst = real).is_some() || is_wide
        });
        dirtying.extend(dirties.then_some(block));
        if waits {
            false_dependences::run(function, block);
        }
    }
    clear_upper_halves(function, dirtying);
}

fn real_form(inst: &Inst, flags_live: bool, outgoing: StackObject) -> Option<Inst> {
    use Opcode::*;
    let result = inst.result();
    let source = inst.source(0);
    let vector = inst.width.max(Width::B16);
    let real = match (inst.op, result.class()) {
        (ReadStack, _) => Inst::new(Mov, Width::B8, &[Reg::RSP]),
        (WriteStack, _) => return Some(Inst::new(Mov, Width::B8, &[source]).defining(Reg::RSP)),
        (GrowStack, _) => {
            let room = u64::from(outgoing.bytes).next_multiple_of(1 << outgoing.align_log2) as i32;
            return Some(
                Inst::with_memory(Lea, Width::B8, &[], Address::based(source).offset(room.wrapping_neg()))
                    .defining(Reg::RSP),
            );
        }
        (Copy, _) if result == source => return None,
        (Copy, Class::General) => Inst::new(Mov, inst.width.clamp(Width::B4, Width::B8), &[source]),
        (Copy, Class::Vector) => Inst::new(Movaps, vector, &[source]),
        (Copy, Class::Mask) => Inst::new(Kmov, Width::B8, &[source]),
        (MovImm, _) if inst.imm == 0 && !flags_live => Inst::new(Xor, Width::B4, &[result; 2]),
        (MovImm, _) => *inst,
        (Zero, _) => Inst::new(Pxord, Width::B16, &[result; 2]),
        (Ones, _) if vector == Width::B64 || result.needs_evex() => {
            Inst::new(Pternlogd, vector, &[result; 3]).imm(0xFF)
        }
        (Ones, _) => Inst::new(Pcmpeqd, vector, &[result; 2]),
        // `k0` is seldom written, so reading it seldom waits.
        (MaskZero, _) => Inst::new(Kxor, Width::B2, &[Reg::k(0); 2]),
        (MaskOnes, _) => Inst::new(Kxnor, inst.width.min(Width::B8), &[Reg::k(0); 2]),
        _ => return None,
    };
    Some(real.defining(result))
}

/// Puts `vzeroupper` before each call and return that wide work can reach, unless it passes wide vectors.
fn clear_upper_halves(function: &mut Function, mut ending_dirty: Vec<BlockId>) {
    if !function.target.has(Feature::V3) {
        return;
    }
    let starts_dirty = &mut Marks::from_elem(false, function.blocks.len())[..];
    let calls = |block: BlockId| function[block].insts.iter().any(|&id| function[id].is_call());
    while let Some(block) = ending_dirty.pop() {
        for &next in function[block].exit.targets() {
            if !std::mem::replace(&mut starts_dirty[next.index()], true) && !calls(next) {
                ending_dirty.push(next);
            }
        }
    }
    let clear = function.create(Inst::new(Opcode::Vzeroupper, Width::B4, &[]));
    for block in &function.order {
        let list = &mut function.blocks[block.index()].insts;
        let mut dirty = starts_dirty[block.index()];
        let leaves = |inst: &Inst| inst.is_call() || inst.op == Opcode::Ret;
        if !list.iter().any(|id| leaves(&function.insts[id.index()])) {
            continue;
        }
        for id in std::mem::take(list) {
            let inst = &function.insts[id.index()];
            if inst.width > Width::B16 {
                dirty = true;
            } else if leaves(inst) && dirty {
                list.push(clear);
                dirty = false;
            }
            list.push(id);
        }
    }
}
