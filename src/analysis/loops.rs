//! The natural loops of a function, and how they nest. An irreducible cycle is not a loop.

use smallvec::SmallVec;

use crate::ir::{Block, Cfg, Function};

/// A loop of one [`Loops`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct LoopId(u32);

impl LoopId {
    /// Stands for no loop. Nothing may be asked about it.
    pub const NONE: LoopId = LoopId(u32::MAX);
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

struct Loop {
    header: Block,
    parent: Option<LoopId>,
    depth: u32,
    is_innermost: bool,
    /// The loop's run of [`Loops::order`].
    start: u32,
    len: u32,
}

#[derive(Clone, Copy)]
struct Place {
    innermost: Option<LoopId>,
    position: u32,
}

/// A snapshot of the loop forest. Blocks added later lie in no loop.
pub(crate) struct Loops {
    /// Each loop comes before the one around it.
    loops: SmallVec<[Loop; 4]>,
    places: Vec<Place>,
    order: Vec<Block>,
}

/// The control flow of a function, as one stage hands it to the next.
pub(crate) struct Flow {
    pub cfg: Cfg,
    pub loops: Loops,
}

impl Flow {
    pub fn new(function: &Function) -> Flow {
        Flow::of(Cfg::new(function))
    }

    pub fn of(cfg: Cfg) -> Flow {
        Flow { loops: Loops::new(&cfg), cfg }
    }
}

impl Loops {
    pub fn new(cfg: &Cfg) -> Loops {
        let places = vec![Place { innermost: None, position: u32::MAX }; cfg.block_count()];
        let mut loops = Loops { loops: SmallVec::new(), places, order: vec![Block::NONE; cfg.order().len()] };
        for &header in cfg.order().iter().rev().filter(|&&block| cfg.heads_cycle(block)) {
            loops.discover(cfg, header);
        }
        loops.lay_out(cfg);
        loops
    }

    /// All loops, each before the one around it, and later ones first.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = LoopId> + ExactSizeIterator + use<> {
        (0..self.loops.len() as u32).map(LoopId)
    }

    /// The reachable blocks in a reverse postorder that keeps each loop together.
    pub fn order(&self) -> &[Block] {
        &self.order
    }

    /// The loop's part of [`Loops::order`]: the header first, nested loops included.
    pub fn blocks(&self, id: LoopId) -> &[Block] {
        let Loop { start, len, .. } = self.loops[id.index()];
        &self.order[start as usize..(start + len) as usize]
    }

    pub fn header(&self, id: LoopId) -> Block {
        self.loops[id.index()].header
    }

    pub fn parent(&self, id: LoopId) -> Option<LoopId> {
        self.loops[id.index()].parent
    }

    pub fn is_innermost(&self, id: LoopId) -> bool {
        self.loops[id.index()].is_innermost
    }

    /// The innermost loop around a block.
    pub fn around(&self, block: Block) -> Option<LoopId> {
        self.places.get(block.index())?.innermost
    }

    /// The number of loops around a block.
    pub fn depth(&self, block: Block) -> u32 {
        self.around(block).map_or(0, |id| self.loops[id.index()].depth)
    }

    /// Where a block stands in [`Loops::blocks`], if it is there.
    pub fn position(&self, id: LoopId, block: Block) -> Option<usize> {
        let Loop { start, len, .. } = self.loops[id.index()];
        let offset = self.places.get(block.index())?.position.wrapping_sub(start);
        (offset < len).then_some(offset as usize)
    }

    pub fn contains(&self, id: LoopId, block: Block) -> bool {
        self.position(id, block).is_some()
    }

    /// The only block outside the loop that leads to its header, if there is just one.
    pub fn entry(&self, cfg: &Cfg, id: LoopId) -> Option<Block> {
        only(cfg.predecessors(self.header(id)).iter().copied().filter(|&from| !self.contains(id, from)))
    }

    /// The only block of the loop that leads back to its header, if there is just one.
    pub fn latch(&self, cfg: &Cfg, id: LoopId) -> Option<Block> {
        only(cfg.predecessors(self.header(id)).iter().copied().filter(|&from| self.contains(id, from)))
    }

    /// Walks back from the latches of `header`, claiming blocks and the loops found so far.
    fn discover(&mut self, cfg: &Cfg, header: Block) {
        let latches = cfg.predecessors(header).iter().copied().filter(|&from| cfg.dominates(header, from));
        let mut pending: SmallVec<[Block; 16]> = latches.collect();
        if pending.is_empty() {
            return;
        }
        let id = LoopId(self.loops.len() as u32);
        self.loops.push(Loop { header, parent: None, depth: 0, is_innermost: true, start: 0, len: 1 });
        self.places[header.index()].innermost = Some(id);
        while let Some(block) = pending.pop() {
            let (first, len) = match std::iter::successors(self.around(block), |&it| self.parent(it)).last() {
                Some(outermost) if outermost == id => continue,
                Some(inner) => {
                    self.loops[inner.index()].parent = Some(id);
                    self.loops[id.index()].is_innermost = false;
                    (self.header(inner), self.loops[inner.index()].len)
                }
                None => {
                    self.places[block.index()].innermost = Some(id);
                    (block, 1)
                }
            };
            self.loops[id.index()].len += len;
            pending.extend(cfg.predecessors(first).iter().copied());
        }
    }

    /// Gives each loop room for all its blocks at the place of its header.
    fn lay_out(&mut self, cfg: &Cfg) {
        let slot = |id: Option<LoopId>| id.map_or(0, |id| id.index() + 1);
        let mut next: SmallVec<[u32; 8]> = SmallVec::from_elem(0, self.loops.len() + 1);
        for &block in cfg.order() {
            let around = self.around(block);
            if let Some(id) = around.filter(|&id| self.header(id) == block) {
                let parent = self.parent(id);
                let depth = parent.map_or(1, |parent| self.loops[parent.index()].depth + 1);
                let it = &mut self.loops[id.index()];
                it.depth = depth;
                it.start = next[slot(parent)];
                next[slot(parent)] += it.len;
                next[slot(around)] = it.start;
            }
            let position = &mut next[slot(around)];
            self.places[block.index()].position = *position;
            self.order[*position as usize] = block;
            *position += 1;
        }
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let first = items.next()?;
    items.next().is_none().then_some(first)
}
