//! Puts loops in canonical form, as LLVM's loop-simplify does, though exit blocks may stay shared.
//!
//! Needs nothing of the function.
//! Leaves each loop with a preheader, which leads only to its header, and a single latch.

use smallvec::SmallVec;

use crate::analysis::Flow;
use crate::ir::{Block, Cfg, Cursor, Function, Label, Value};

/// Returns fresh analyses of the result.
pub(super) fn canonicalize(function: &mut Function) -> Flow {
    let cfg = Cfg::new(function);
    for &header in cfg.order().iter().rev().filter(|&&block| cfg.heads_cycle(block)) {
        let mut latches: SmallVec<[Block; 4]> = SmallVec::new();
        let mut entries: SmallVec<[Block; 4]> = SmallVec::new();
        for &from in cfg.predecessors(header) {
            if cfg.dominates(header, from) { latches.push(from) } else { entries.push(from) }
        }
        // An irreducible cycle is no loop.
        if latches.is_empty() {
            continue;
        }
        if entries.len() > 1 || function.successors(entries[0]).len() > 1 {
            funnel(function, &entries, header, "preheader");
        }
        if latches.len() > 1 {
            funnel(function, &latches, header, "latch");
        }
    }
    if function.block_count() == cfg.block_count() { Flow::of(cfg) } else { Flow::new(function) }
}

/// Makes the edges from `sources` to `target` meet in a new block.
fn funnel(function: &mut Function, sources: &[Block], target: Block, label: &'static str) {
    if let [source] = *sources {
        let block = function.split_edge(source, target, label);
        function[block].cold = function[target].cold;
        return;
    }
    let block = function.add_block(Label::Generated(label));
    function[block].cold = function[target].cold;
    let mut sorted = SmallVec::<[Block; 4]>::from_slice(sources);
    sorted.sort_unstable();
    for phi in SmallVec::<[Value; 8]>::from_slice(function.phis(target)) {
        let incoming = function.take_incoming(phi, |from| sorted.binary_search(&from).is_ok());
        let ty = function.ty(phi);
        let merged = Cursor::new(function, block).phi(ty, &incoming);
        function.add_incoming(phi, merged, block);
    }
    Cursor::new(function, block).jump(target);
    for &from in sources {
        function.redirect(from, target, block);
    }
}
