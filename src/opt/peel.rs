//! Loop peeling: runs the first iterations of a loop as straight code in front of it. The vectorizer asks for this.
//!
//! Needs a canonical loop and its analyses, which later peelings of other loops may share.
//! Leaves the function folded and its loops canonical, after [`Peeler::finish`]. The loop keeps its header.

use smallvec::SmallVec;

use super::copy::Copier;
use super::{dead, fold, loops, simplify};
use crate::analysis::{LoopId, Loops};
use crate::ir::{Cfg, Function, LoopHints, Value};

#[derive(Default)]
pub(crate) struct Peeler(Copier);

impl Peeler {
    pub fn peel(&mut self, function: &mut Function, cfg: &Cfg, loops: &Loops, id: LoopId, iterations: u32) {
        let header = loops.header(id);
        let entry = loops.entry(cfg, id).expect("a canonical loop has a preheader");
        let latch = loops.latch(cfg, id).expect("a canonical loop has one latch");
        let latch_at = loops.position(id, latch).expect("a latch lies in its loop");
        let copy = |_| self.0.copy_loop(function, entry, loops.blocks(id), |block| loops.position(id, block));
        let copies: SmallVec<[_; 8]> = (0..iterations).map(copy).collect();
        // Each header takes the original values from the latch before it; the copier finds their versions.
        let carried: SmallVec<[Value; 8]> =
            function.phis(header).iter().filter_map(|&phi| function.incoming(phi, latch)).collect();
        function.redirect(entry, header, copies[0][0]);
        function.remove_predecessor(header, entry);
        for (index, blocks) in copies.iter().enumerate() {
            let own_header = blocks[1];
            let own_latch = blocks[latch_at + 1];
            let next = copies.get(index + 1).map_or(header, |next| next[1]);
            function[own_header].hints = LoopHints::default();
            function.remove_predecessor(own_header, own_latch);
            function.redirect(own_latch, own_header, next);
            for (at, &value) in carried.iter().enumerate() {
                function.add_incoming(function[next].insts[at], value, own_latch);
            }
        }
    }

    pub fn finish(self, function: &mut Function) {
        self.0.finish(function);
        let (cfg, loops) = loops::canonicalize(function);
        if simplify::run(function, &cfg, &loops, fold, None) {
            loops::canonicalize(function);
        }
        dead::remove(function);
    }
}
