//! The control-flow graph of a function, with its dominator tree.

mod dominators;

use smallvec::SmallVec;

use super::{Block, Function};

const UNREACHED: u32 = u32::MAX;

struct Node {
    predecessors: SmallVec<[Block; 4]>,
    /// The position in reverse postorder.
    rank: u32,
    dominator: Block,
    /// The block's subtree of the dominator tree, as a range of preorder numbers.
    first: u32,
    size: u32,
}

/// A snapshot of the blocks that the entry reaches.
pub(crate) struct Cfg {
    order: Vec<Block>,
    nodes: Vec<Node>,
}

impl Cfg {
    pub fn new(function: &Function) -> Cfg {
        let blank =
            |_| Node { predecessors: SmallVec::new(), rank: UNREACHED, dominator: Block::NONE, first: 0, size: 1 };
        let count = function.block_count();
        let mut cfg = Cfg { order: Vec::with_capacity(count), nodes: (0..count).map(blank).collect() };
        cfg.order_blocks(function);
        cfg.find_dominators(function);
        cfg
    }

    /// The reachable blocks in reverse postorder, where a branch's first target tends to follow it.
    pub fn order(&self) -> &[Block] {
        &self.order
    }

    /// The number of block handles when the snapshot was taken.
    pub fn block_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn rank(&self, block: Block) -> u32 {
        self.nodes[block.index()].rank
    }

    pub fn reaches(&self, block: Block) -> bool {
        self.rank(block) != UNREACHED
    }

    /// The distinct reachable predecessors, in reverse postorder.
    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.nodes[block.index()].predecessors
    }

    /// Whether an edge leads back to the block, from itself or from a later one.
    pub fn heads_cycle(&self, block: Block) -> bool {
        self.predecessors(block).last().is_some_and(|&from| self.rank(from) >= self.rank(block))
    }

    pub fn immediate_dominator(&self, block: Block) -> Block {
        self.nodes[block.index()].dominator
    }

    /// Whether every path to `block` passes `dominator`. Both must be reachable.
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        let above = &self.nodes[dominator.index()];
        let below = &self.nodes[block.index()];
        below.first.wrapping_sub(above.first) < above.size
    }

    /// The reachable blocks, each followed at once by all that it dominates.
    pub fn dominator_order(&self) -> SmallVec<[Block; 32]> {
        let mut order = SmallVec::from_elem(Block::NONE, self.order.len());
        for &block in &self.order {
            order[self.nodes[block.index()].first as usize] = block;
        }
        order
    }

    fn order_blocks(&mut self, function: &Function) {
        let mut stack: SmallVec<[(Block, &[Block]); 32]> = SmallVec::new();
        stack.push((Block::ENTRY, function.successors(Block::ENTRY)));
        self.nodes[0].rank = 0;
        while let Some((block, left)) = stack.last_mut() {
            let Some((&next, rest)) = left.split_last() else {
                self.order.push(*block);
                stack.pop();
                continue;
            };
            *left = rest;
            if !self.reaches(next) {
                self.nodes[next.index()].rank = 0;
                stack.push((next, function.successors(next)));
            }
        }
        self.order.reverse();
        for (rank, &block) in self.order.iter().enumerate() {
            self.nodes[block.index()].rank = rank as u32;
            for successor in function.successors(block) {
                let predecessors = &mut self.nodes[successor.index()].predecessors;
                if predecessors.last() != Some(&block) {
                    predecessors.push(block);
                }
            }
        }
    }

    /// Meets the dominators of each block's predecessors. One round is exact for a reducible graph,
    /// and it is enough to confirm that on the edges that lead back.
    fn find_dominators(&mut self, function: &Function) {
        self.nodes[0].dominator = Block::ENTRY;
        let mut cycle_heads: SmallVec<[Block; 8]> = SmallVec::new();
        for rank in 1..self.order.len() {
            let block = self.order[rank];
            self.nodes[block.index()].dominator = self.meet_predecessors(block);
            if self.heads_cycle(block) {
                cycle_heads.push(block);
            }
        }
        self.number_tree();
        let is_right = |&head: &Block| {
            self.predecessors(head).iter().all(|&from| self.dominates(self.immediate_dominator(head), from))
        };
        if !cycle_heads.iter().all(is_right) {
            self.settle_dominators(function);
        }
    }

    #[cold]
    fn settle_dominators(&mut self, function: &Function) {
        for (block, dominator) in dominators::find(function, self) {
            self.nodes[block.index()].dominator = dominator;
        }
        for node in &mut self.nodes {
            node.size = 1;
        }
        self.number_tree();
    }

    fn meet_predecessors(&self, block: Block) -> Block {
        let known = self.predecessors(block).iter().rev().copied();
        let known = known.filter(|&from| self.immediate_dominator(from) != Block::NONE);
        known.reduce(|a, b| self.common_dominator(a, b)).unwrap_or(Block::ENTRY)
    }

    /// The last block that dominates both.
    pub fn common_dominator(&self, mut a: Block, mut b: Block) -> Block {
        while a != b {
            let later = if self.rank(a) > self.rank(b) { &mut a } else { &mut b };
            *later = self.immediate_dominator(*later);
        }
        a
    }

    fn number_tree(&mut self) {
        // Backwards, each block learns its offset within its parent's subtree; forwards, its number.
        for block in self.order[1..].iter().rev() {
            let Node { dominator, size, .. } = self.nodes[block.index()];
            self.nodes[block.index()].first = self.nodes[dominator.index()].size;
            self.nodes[dominator.index()].size += size;
        }
        for block in &self.order[1..] {
            let dominator = self.nodes[block.index()].dominator;
            self.nodes[block.index()].first += self.nodes[dominator.index()].first;
        }
    }
}
