//! What others need to know about places in the code: how the frame changes, what each call catches, and the source lines.

use std::ops::Range;

use gimli::write::CallFrameInstruction;

use super::Chunk;
use crate::codegen::Code;
use crate::codegen::exceptions::Catches;
use crate::codegen::mir::{Function, InstId, Isa, Pad};

/// The rank of a block, and an offset in it.
type Place = (usize, u32);

pub(super) struct Notes<'f, I: Isa> {
    function: &'f Function<I>,
    /// The lowest number of an instruction that changes the frame.
    first_change: u32,
    changes: Vec<(Place, CallFrameInstruction)>,
    lines: Vec<(Place, u32)>,
}

impl<'f, I: Isa> Notes<'f, I> {
    pub fn new(function: &'f Function<I>) -> Self {
        let first_change = function.frame_changes.first().map_or(u32::MAX, |change| change.0.0);
        Notes { function, first_change, changes: Vec::new(), lines: Vec::new() }
    }

    /// Takes note of an instruction, given its bytes within its block.
    #[inline]
    pub fn pass(&mut self, id: InstId, rank: usize, bytes: Range<u32>) {
        let function = self.function;
        if id.0 >= self.first_change {
            let own = function.frame_changes.iter().filter(|change| change.0 == id);
            self.changes.extend(own.map(|(_, change)| ((rank, bytes.end), change.clone())));
        } else if function[id].op == I::RETURN && !function.frame_changes.is_empty() {
            self.changes.push(((rank, bytes.end), CallFrameInstruction::RestoreState));
        }
        if !function.lines.is_empty() {
            let line = function.line_of(id);
            if line != 0 && self.lines.last().is_none_or(|last| last.1 != line) {
                // The first line takes the prologue too.
                self.lines.push((if self.lines.is_empty() { (0, 0) } else { (rank, bytes.start) }, line));
            }
        }
    }

    pub fn place(self, chunks: &[Chunk], ranks: &[u32], code: &mut Code) {
        let function = self.function;
        let end = code.text_len as u32;
        let offset = |(rank, offset): Place| chunks[rank].offset + offset;
        let changes = self.changes.into_iter().map(|(place, change)| (offset(place), change));
        code.frame_changes = changes.filter(|change| change.0 < end).collect();
        code.lines = self.lines.into_iter().map(|(place, line)| (offset(place), line)).collect();
        code.source_file = function.source_file.clone();
        let site = |pad: &'f Pad| {
            let [call, landing] = [pad.call, pad.landing].map(|block| &chunks[ranks[block.index()] as usize]);
            let [start, end] = [call.last, call.body.end].map(|at| call.offset + (at - call.body.start) as u32);
            (start..end, landing.offset, &*pad.handler)
        };
        let sites = Vec::from_iter(function.pads.iter().map(site));
        let personality = function.attributes.personality.filter(|_| !sites.is_empty());
        code.catches = personality.map(|it| Box::new(Catches::new(it, &sites, function.exception_types.clone(), end)));
    }
}
