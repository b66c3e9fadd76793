//! The one way through a nest that enters all its loops. The only other branches test values from before it, or counters.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::model::{Level, Levels, MAX_DEPTH, MAX_LEVELS};
use crate::analysis::{LoopId, Loops};
use crate::ir::{Block, Cfg, Function, LoopHints, Op, Value};

/// The most instructions in a nest that is planned as a whole.
const MAX_INSTRUCTIONS: usize = 512;

pub(super) struct Visited {
    pub id: LoopId,
    pub chain: Levels,
    pub header: Block,
    pub entry: Block,
    pub latch: Block,
    /// The condition at its latch, and what that is if the loop goes on.
    pub test: (Value, bool),
}

pub(super) struct Path {
    pub loops: Vec<Visited>,
    pub blocks: Vec<Block>,
    /// Where it leaves the nest to.
    pub exit: Block,
    /// Each condition that it takes for granted, and what that must be.
    pub guards: Vec<(Value, bool)>,
    /// The same for the conditions that are computed within the nest, each with the side that it takes and the other.
    pub skips: Vec<((Value, bool), [Block; 2])>,
    /// For each block of the nest: the loops around it, and if it is on the path, the block before.
    places: FxHashMap<Block, (Levels, Option<Block>)>,
}

impl Path {
    pub fn through(function: &Function, cfg: &Cfg, loops: &Loops, root: LoopId) -> Option<Path> {
        let all = loops.blocks(root);
        if all.iter().map(|&block| function[block].insts.len()).sum::<usize>() > MAX_INSTRUCTIONS {
            return None;
        }
        let places = all.iter().map(|&block| (block, (Levels::default(), None))).collect();
        let (guards, skips) = (Vec::new(), Vec::new());
        let mut path = Path { loops: Vec::new(), blocks: Vec::new(), exit: loops.header(root), guards, skips, places };
        let mut chain = Levels::default();
        loop {
            let block = path.exit;
            let id = loops.around(block).filter(|_| loops.contains(root, block) && !path.blocks.contains(&block))?;
            if loops.header(id) == block {
                chain = chain | Levels::only(path.loops.len().min(MAX_LEVELS - 1));
                path.enter(function, (cfg, loops), id, chain)?;
            }
            let level = chain.iter().next_back().filter(|&level| path.loops[level].id == id)?;
            if function[block].cold || !function[block].insts.iter().all(|&value| is_simple(function, value)) {
                return None;
            }
            path.places.insert(block, (chain, path.blocks.last().copied()));
            path.blocks.push(block);
            path.exit = match *function.successors(block) {
                [next] => next,
                [then, otherwise] if block == path.loops[level].latch => {
                    chain = chain.without(Levels::only(level));
                    if then == loops.header(id) { otherwise } else { then }
                }
                [then, otherwise] => path.pass_guard(function, (cfg, loops), block, [then, otherwise])?,
                _ => return None,
            };
            if chain.is_empty() {
                return (path.loops.len() > 1).then_some(path);
            }
        }
    }

    fn enter(&mut self, function: &Function, (cfg, loops): (&Cfg, &Loops), id: LoopId, chain: Levels) -> Option<()> {
        let header = loops.header(id);
        let latch = loops.latch(cfg, id)?;
        let [test] = function.made_by(function.terminator(latch)?, Op::Branch)?;
        // A front end that says how to treat a loop gets just that.
        let is_free = LoopHints { count: None, independent: false, ..function[header].hints } == LoopHints::default();
        let leaves = function.successors(latch).iter().any(|&to| !loops.contains(id, to));
        let test = (test, function.successors(latch)[0] == header);
        let entry = loops.entry(cfg, id).filter(|&entry| function.successors(entry).len() == 1)?;
        self.loops.push(Visited { id, chain, header, entry, latch, test });
        (is_free && leaves && self.loops.len() <= MAX_LEVELS && chain.len() <= MAX_DEPTH).then_some(())
    }

    /// Takes the side of a branch that leads to the deeper loops.
    fn pass_guard(
        &mut self,
        function: &Function,
        (cfg, loops): (&Cfg, &Loops),
        block: Block,
        sides: [Block; 2],
    ) -> Option<Block> {
        let [condition] = function.made_by(function.terminator(block)?, Op::Branch)?;
        let within = loops.blocks(loops.around(block)?);
        let [then, otherwise] = sides.map(|side| {
            let behind = within.iter().filter(|&&it| cfg.predecessors(side).len() == 1 && cfg.dominates(side, it));
            behind.map(|&it| loops.depth(it)).max().unwrap_or(0)
        });
        let holds = then >= otherwise;
        if !self.is_outside(function, condition) {
            let sides = if holds { sides } else { [sides[1], sides[0]] };
            self.skips.push(((condition, holds), sides));
            return (then.max(otherwise) > loops.depth(block)).then_some(sides[0]);
        }
        // An earlier guard may have settled it.
        let known = self.guards.iter().find(|guard| guard.0 == condition).map(|guard| guard.1);
        self.guards.extend(known.is_none().then_some((condition, holds)));
        let is_guard = known.is_some() || then.max(otherwise) > loops.depth(block);
        is_guard.then_some(sides[usize::from(!known.unwrap_or(holds))])
    }

    /// The blocks of the path that a branch passes by if it takes the second of these sides.
    fn skipped(&self, function: &Function, [taken, mut other]: [Block; 2]) -> Option<Range<usize>> {
        let place = |block: Block| self.blocks.iter().position(|&it| it == block);
        if let ([_], &[next], None) = (&function[other].insts[..], function.successors(other), place(other)) {
            other = next;
        }
        Some(place(taken)?..place(other)?).filter(|range| !range.is_empty() && self.headed_by(other).is_none())
    }

    /// Whether an iteration of a loop then does nothing but count.
    pub fn is_idle_without(&self, function: &Function, level: Level, sides: [Block; 2]) -> bool {
        let Some(skipped) = self.skipped(function, sides) else { return false };
        let is_inside = |block: &Block| self.places[block].0.has(level);
        let is_idle = |&block: &Block| {
            let merges = self.headed_by(block).is_none() && !function.phis(block).is_empty();
            let stores = |&it: &Value| function.touches_memory(it) && function.has_effect(it);
            !merges && !function[block].insts.iter().any(stores)
        };
        let others = self.blocks[..skipped.start].iter().chain(&self.blocks[skipped.end..]);
        is_inside(&self.blocks[skipped.end]) && others.filter(|it| is_inside(it)).all(is_idle)
    }

    /// The one loop that is then passed by, if it only carries values and those stay as they start.
    pub fn fold_behind(&self, function: &Function, sides: [Block; 2]) -> Option<Level> {
        let skipped = self.skipped(function, sides)?;
        let (merge, blocks) = (self.blocks[skipped.end], &self.blocks[skipped]);
        let mut levels = blocks.iter().filter_map(|&block| self.headed_by(block));
        let level = levels.next().filter(|_| levels.next().is_none())?;
        let is_harmless = |&value: &Value| match function[value].op {
            Op::Load(_) => self.chain_of(function, value).has(level),
            op => !function.touches_memory(value) && !op.is_division(),
        };
        let is_carried = |&phi: &Value| {
            let last = std::iter::successors(Some(phi), |&it| {
                let leaves = function[it].op == Op::Phi && !self.chain_of(function, it).has(level);
                leaves.then(|| self.taken(function, it)).flatten()
            });
            let last = last.last().filter(|&last| self.chain_of(function, last).has(level));
            let taken = self.taken(function, phi);
            let header = function.phis(self.loops[level].header).iter();
            let carriers = header.filter_map(|&carried| self.start_and_next(function, carried, level));
            let mut starts = carriers.filter(|&[_, next]| Some(next) == last).map(|[start, _]| start).peekable();
            let is_kept = |start: Value| function.args(phi).iter().all(|&it| it == start || Some(it) == taken);
            let count = function.args(phi).iter().filter(|&&it| Some(it) == taken).count();
            count == 1 && starts.peek().is_some() && starts.all(is_kept)
        };
        let mut instructions = blocks.iter().flat_map(|&block| &function[block].insts);
        (instructions.all(is_harmless) && function.phis(merge).iter().all(is_carried)).then_some(level)
    }

    pub fn is_outside(&self, function: &Function, value: Value) -> bool {
        function[value].op.is_leaf() || !self.places.contains_key(&function[value].block)
    }

    /// The loops around a value's instruction.
    pub fn chain_of(&self, function: &Function, value: Value) -> Levels {
        if self.is_outside(function, value) { Levels::default() } else { self.places[&function[value].block].0 }
    }

    pub fn headed_by(&self, block: Block) -> Option<Level> {
        self.loops.iter().position(|it| it.header == block)
    }

    /// What a phi that heads no loop gets on the path.
    pub fn taken(&self, function: &Function, phi: Value) -> Option<Value> {
        function.incoming(phi, self.places.get(&function[phi].block)?.1?)
    }

    pub fn start_and_next(&self, function: &Function, phi: Value, level: Level) -> Option<[Value; 2]> {
        let Visited { entry, latch, .. } = self.loops[level];
        Some([function.incoming(phi, entry)?, function.incoming(phi, latch)?])
    }
}

fn is_simple(function: &Function, value: Value) -> bool {
    let op = function[value].op;
    match op {
        Op::Load(access) | Op::Store(access) => access.is_plain(),
        Op::MemSet => function.as_constant(function.args(value)[1]) == Some(0),
        _ => op.is_pure() || matches!(op, Op::Phi | Op::Jump | Op::Branch),
    }
}
