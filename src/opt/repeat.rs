//! The copies of scalar iterations that the vectorizer asks for: the first ones peeled in front of a loop, or a few in
//! each round of a loop that may run in the place of vector code.
//!
//! Needs canonical loops and their analyses, which several loops may share.
//! Leaves each loop its header. After [`Repeater::finish`], a function with a peeled loop is folded and canonical.

use smallvec::SmallVec;

use super::copy::Copier;
use super::simplify::Rules;
use super::unroll::{Body, repeat_body};
use super::{dead, loops, simplify};
use crate::analysis::{Flow, LoopId, Loops};
use crate::ir::{Cfg, Function, LoopHints, Value};

#[derive(Default)]
pub(crate) struct Repeater {
    copier: Option<Copier>,
    has_peeled: bool,
}

fn body(cfg: &Cfg, loops: &Loops, id: LoopId) -> Body {
    let entry = loops.entry(cfg, id).expect("a canonical loop has a preheader");
    Body { id, entry, latch: loops.latch(cfg, id).expect("a canonical loop has one latch") }
}

impl Repeater {
    /// Each copy keeps its exit tests, which takes far less time to compile than the pass `unroll` does.
    pub fn unroll(&mut self, function: &mut Function, cfg: &Cfg, loops: &Loops, id: LoopId, factor: usize) {
        repeat_body(
            function,
            self.copier.get_or_insert_default(),
            loops,
            body(cfg, loops, id),
            factor,
            None,
            |_, _| {},
        );
    }

    pub fn peel(&mut self, function: &mut Function, cfg: &Cfg, loops: &Loops, id: LoopId, iterations: u32) {
        let header = loops.header(id);
        let Body { entry, latch, .. } = body(cfg, loops, id);
        let copier = self.copier.get_or_insert_default();
        self.has_peeled = true;
        let latch_at = loops.position(id, latch).expect("a latch lies in its loop");
        let copy = |_| copier.copy_loop(function, entry, loops.blocks(id), |block| loops.position(id, block));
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
        if let Some(copier) = self.copier {
            copier.finish(function);
        }
        if !self.has_peeled {
            return;
        }
        let Flow { cfg, loops } = loops::canonicalize(function);
        if simplify::run(function, &cfg, &loops, Rules::Plain) {
            loops::canonicalize(function);
        }
        dead::remove(function);
    }
}
