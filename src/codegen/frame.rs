//! What all stack frames have: the places of their objects, and sequences of instructions that say how they change the frame.

use gimli::write::CallFrameInstruction;

use super::Error;
use super::mir::{Anchor, BlockId, Function, Inst, InstId, InstList, Isa};
use crate::target::PAGE;

/// The spill slots that the shortest displacement reaches.
const NEAR_OBJECTS: usize = 16;

const LARGEST_FRAME: i64 = 1 << 30;

/// Instructions that are being made, and how each changes the frame.
pub(crate) struct Sequence<'f, I: Isa> {
    pub function: &'f mut Function<I>,
    pub insts: InstList,
}

impl<I: Isa> Sequence<'_, I> {
    pub fn add(&mut self, inst: Inst<I>, changes: impl IntoIterator<Item = CallFrameInstruction>) {
        let id = self.function.create(inst);
        self.insts.push(id);
        self.function.frame_changes.extend(changes.into_iter().map(|change| (id, change)));
    }

    /// Makes a block of the instructions so far.
    pub fn close(&mut self) -> BlockId {
        let block = self.function.new_block(false);
        self.function[block].insts = std::mem::take(&mut self.insts);
        block
    }
}

pub(crate) fn insert_before_returns<I: Isa>(function: &mut Function<I>, ids: &[InstId]) {
    for block in &mut function.blocks {
        if block.insts.last().is_some_and(|last| function.insts[last.index()].op == I::RETURN) {
            block.insts.insert_from_slice(block.insts.len() - 1, ids);
        }
    }
}

/// How many instructions name each stack object.
fn count_uses<I: Isa>(function: &Function<I>) -> Vec<u32> {
    let mut uses = vec![0; function.stack.len()];
    for memory in function.all_insts().filter_map(|inst| inst.memory) {
        if let Anchor::Stack(index) = memory.anchor {
            uses[index as usize] += 1;
        }
    }
    uses
}

pub(crate) fn round_up(bytes: i64, alignment: i64) -> i64 {
    (bytes + alignment - 1) & -alignment
}

/// The stack objects, above the outgoing arguments.
pub(crate) struct Objects {
    /// From the bottom of the frame.
    pub offsets: Vec<i64>,
    pub end: i64,
    pub align_log2: u8,
}

impl Objects {
    pub fn place<I: Isa>(function: &Function<I>) -> Result<Objects, Error> {
        let least =
            function.attributes.stack_align_log2.map_or(0, |log2| log2.max(4)).max(function.outgoing.align_log2);
        let align_log2 = function.stack.iter().fold(least, |most, it| most.max(it.align_log2));
        if align_log2 > PAGE.ilog2() as u8 {
            return Err(Error::Unsupported(format!("stack memory aligned to more than {PAGE} bytes")));
        }
        let mut offsets = vec![0; function.stack.len()];
        let mut by_size: Vec<usize> = (0..offsets.len()).collect();
        let uses = if offsets.len() > NEAR_OBJECTS { count_uses(function) } else { Vec::new() };
        // Small objects lie where a short displacement reaches them, and so do those that are named most.
        by_size.sort_by_key(|&index| (function.stack[index].bytes, std::cmp::Reverse(uses.get(index))));
        let mut end = i64::from(function.outgoing.bytes);
        for index in by_size {
            offsets[index] = round_up(end, 1 << function.stack[index].align_log2);
            end = offsets[index] + i64::from(function.stack[index].bytes);
        }
        if end > LARGEST_FRAME {
            return Err(Error::Unsupported(format!(
                "a stack frame of {end} bytes, where the limit is {LARGEST_FRAME}"
            )));
        }
        Ok(Objects { offsets, end, align_log2 })
    }
}
