//! Lets the ways into a block meet in a tree of blocks, if they are very many. Then no phi is long, and whatever
//! a later pass does for one way takes bounded time. Allocation merges the copies, and the empty blocks make no code.
//!
//! Needs nothing of the function.
//! Leaves the analyses stale.

use rustc_hash::FxHashMap;

use crate::ir::{Block, Cfg, Cursor, Function, Label, Type, Value};

/// It leaves alone any switch that may become a [table](super::cases).
const MAX_WAYS_IN: usize = 2 * Type::MAX_LANES as usize;
const GROUP: usize = 64;

/// Returns whether it added a block.
pub(super) fn run(function: &mut Function) -> bool {
    let before = function.block_count();
    if before <= MAX_WAYS_IN {
        return false;
    }
    let cfg = Cfg::new(function);
    function.remove_unreachable(&cfg);
    for &target in cfg.order().iter().filter(|&&block| cfg.predecessors(block).len() > MAX_WAYS_IN) {
        // A loop keeps its header only if its latches meet apart from its entries.
        let (latches, entries) = cfg.predecessors(target).iter().partition(|&&from| cfg.dominates(target, from));
        for mut sources in [entries, latches] {
            while Vec::len(&sources) > GROUP {
                sources = gather(function, &sources, target);
            }
        }
    }
    function.block_count() > before
}

/// Gives each group of sources a block on their way to `target`, and returns those.
fn gather(function: &mut Function, sources: &[Block], target: Block) -> Vec<Block> {
    let mut group_of = FxHashMap::default();
    let mut groups = Vec::new();
    for members in sources.chunks(GROUP) {
        let group = function.add_block(Label::Generated("ways"));
        function[group].cold = function[target].cold || members.iter().all(|&from| function[from].cold);
        Cursor::new(function, group).jump(target);
        for &from in members {
            function.redirect(from, target, group);
            group_of.insert(from, groups.len());
        }
        groups.push(group);
    }
    for phi in function.phis(target).to_vec() {
        let mut incoming: Vec<Vec<(Value, Block)>> = vec![Vec::new(); groups.len()];
        for (value, from) in function.take_incoming(phi, |from| group_of.contains_key(&from)) {
            incoming[group_of[&from]].push((value, from));
        }
        let ty = function.ty(phi);
        let merge = |(&group, own): (&Block, &Vec<_>)| Cursor::new(function, group).phi(ty, own);
        let merged = Vec::from_iter(groups.iter().zip(&incoming).map(merge));
        for (value, &group) in merged.into_iter().zip(&groups) {
            function.add_incoming(phi, value, group);
        }
    }
    groups
}
