//! The shape of the control flow: loops, predecessors, and blocks on edges.

use smallvec::SmallVec;

use super::{BlockId, Exit, Function, Isa};

/// A run of the order that a back edge spans. An irreducible cycle counts too.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Loop {
    pub parent: u32,
    pub depth: u32,
    pub is_innermost: bool,
}

impl<I: Isa> Function<I> {
    /// Each block's position in the order.
    pub fn ranks(&self) -> Vec<u32> {
        let mut ranks = vec![u32::MAX; self.blocks.len()];
        for (block, rank) in self.order.iter().zip(0..) {
            ranks[block.index()] = rank;
        }
        ranks
    }

    /// Moves the blocks that leave the function to the end, where they interrupt the life of no value.
    pub fn sink_returns(&mut self) {
        self.order[1..].sort_by_key(|block| self.blocks[block.index()].exit.targets().is_empty());
    }

    /// Fills in [`Function::loops`], and the loop around each block.
    pub fn find_loops(&mut self) {
        let ranks = self.ranks();
        let last_latch = &mut SmallVec::<[_; 64]>::from_elem(None, self.order.len())[..];
        for (rank, &block) in self.order.iter().enumerate() {
            let targets = self[block].exit.targets().iter().map(|target| ranks[target.index()] as usize);
            for header in targets {
                if header <= rank {
                    last_latch[header] = Some(rank);
                }
            }
        }
        let mut open: SmallVec<[(u32, usize); 8]> = SmallVec::new();
        for (rank, &block) in self.order.iter().enumerate() {
            while open.last().is_some_and(|&(_, last)| last < rank) {
                open.pop();
            }
            let mut around = open.last().map_or(0, |&(id, _)| id);
            if let Some(last) = last_latch[rank] {
                self.loops[around as usize].is_innermost = false;
                self.loops.push(Loop {
                    parent: around,
                    depth: self.loops[around as usize].depth + 1,
                    is_innermost: true,
                });
                around = self.loops.len() as u32 - 1;
                open.push((around, last));
            }
            self.blocks[block.index()].around = around;
        }
    }

    /// The number of loops around a block, where a cold block counts as outside them all.
    #[inline]
    pub fn heat(&self, block: BlockId) -> u32 {
        if self[block].cold { 0 } else { self.loops[self[block].around as usize].depth }
    }

    /// Puts a new block on an edge. It joins the order in [`Function::place_edge_blocks`].
    pub fn split_edge(&mut self, from: BlockId, to: BlockId) -> BlockId {
        let mut around = self[from].around;
        let mut other = self[to].around;
        while around != other {
            // A loop's number is greater than its parent's.
            let inner = if around > other { &mut around } else { &mut other };
            *inner = self.loops[*inner as usize].parent;
        }
        let between = self.new_block(self[from].cold || self[to].cold);
        let block = &mut self[between];
        block.exit = Exit::Jump(to);
        block.around = around;
        block.on_edge = true;
        for target in self[from].exit.targets_mut() {
            if *target == to {
                *target = between;
            }
        }
        between
    }

    /// Moves the instructions from a position on to a new block, which the old one jumps to. It is not in the order yet.
    pub fn split_block(&mut self, block: BlockId, position: usize) -> BlockId {
        let rest = self.new_block(self[block].cold);
        self[rest].insts = self[block].insts.drain(position..).collect();
        self[rest].around = self[block].around;
        self[rest].exit = std::mem::replace(&mut self[block].exit, Exit::Jump(rest));
        rest
    }

    /// Puts each block numbered `first` or higher after the block whose edge it splits.
    pub fn place_edge_blocks(&mut self, first: usize) {
        if first == self.blocks.len() {
            return;
        }
        let mut order = Vec::with_capacity(self.blocks.len());
        for &block in &self.order {
            order.push(block);
            let start = order.len();
            order.extend(self[block].exit.targets().iter().filter(|target| target.index() >= first));
            // A back edge stays with its loop.
            order[start..].sort_by_key(|&edge| std::cmp::Reverse(self[edge].around));
        }
        self.order = order;
    }
}

/// A snapshot of the edges, with blocks known by their ranks in the order.
pub(crate) struct Flow {
    ranks: Vec<u32>,
    starts: SmallVec<[u32; 32]>,
    predecessors: SmallVec<[u32; 48]>,
}

impl Flow {
    pub fn new<I: Isa>(function: &Function<I>) -> Flow {
        let ranks = function.ranks();
        let targets = |block: BlockId| function[block].exit.targets().iter().map(|to| ranks[to.index()] as usize);
        let mut starts = SmallVec::from_elem(0, function.order.len() + 1);
        for &block in &function.order {
            for to in targets(block) {
                starts[to] += 1;
            }
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut predecessors = SmallVec::from_elem(0, total as usize);
        for (&block, rank) in function.order.iter().zip(0..) {
            for to in targets(block) {
                starts[to] -= 1;
                predecessors[starts[to] as usize] = rank;
            }
        }
        Flow { ranks, starts, predecessors }
    }

    pub fn rank(&self, block: BlockId) -> usize {
        self.ranks[block.index()] as usize
    }

    pub fn predecessors(&self, rank: usize) -> impl ExactSizeIterator<Item = usize> + '_ {
        self.predecessors[self.starts[rank] as usize..self.starts[rank + 1] as usize].iter().map(|&from| from as usize)
    }
}
