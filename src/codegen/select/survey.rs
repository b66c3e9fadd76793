//! Counts the uses of each value that something needs, and notes at which lane width each mask is used.

use super::values::Entry;
use crate::ir::{Block, Function, Op, Value};

/// An entry for each value. An instruction that has an effect counts as used.
pub(super) fn survey(function: &Function, order: &[Block]) -> Vec<Entry> {
    let mut entries = vec![Entry::BLANK; function.value_count()];
    for &block in order {
        for &phi in function[block].insts.iter().take_while(|&&value| matches!(function[value].op, Op::Phi)) {
            entries[phi.index()].uses += 1;
            for arg in function.args(phi) {
                entries[arg.index()].uses += 1;
            }
        }
    }
    for &value in order.iter().rev().flat_map(|&block| function[block].insts.iter().rev()) {
        let entry = &mut entries[value.index()];
        if entry.uses == 0 && function.has_effect(value) {
            entry.uses = 1;
        }
        if entry.uses == 0 || matches!(function[value].op, Op::Phi) {
            continue;
        }
        let wanted = mask_use(function, value).unwrap_or(entry.lane_bits);
        let args = function.args(value);
        for arg in args {
            entries[arg.index()].uses += 1;
        }
        if wanted != 0 {
            for arg in args {
                entries[arg.index()].lane_bits = wanted;
            }
        }
    }
    entries
}

/// The lane width at which an instruction reads its mask, if it has one and is not a mask itself.
fn mask_use(function: &Function, value: Value) -> Option<u8> {
    let ty = match function[value].op {
        Op::MaskedStore(_) | Op::Scatter(_) | Op::CompressStore(_) => function.ty(function.args(value)[1]),
        Op::Select | Op::ZExt | Op::SExt | Op::MaskedLoad(_) | Op::Gather(_) | Op::ExpandLoad(_) => function.ty(value),
        _ if function.ty(value).is_bool() => return None,
        _ => return Some(0),
    };
    Some(if ty.is_vector() { ty.bits() as u8 } else { 0 })
}
