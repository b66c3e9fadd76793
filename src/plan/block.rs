//! The graph of a plan: basic blocks, and regions that nest.

use std::borrow::Cow;
use std::ops::Index;

use smallvec::SmallVec;

use super::{Kind, Plan, RecipeId};

super::table::handle!(BlockId);

pub(crate) type RecipeList = SmallVec<[RecipeId; 16]>;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum RegionKind {
    /// Its last block leads back to its first.
    Loop,
    /// It runs once for each lane.
    Replicate,
}

pub(crate) enum Contents {
    Recipes(RecipeList),
    /// The blocks in the order in which they run.
    Region(RegionKind, SmallVec<[BlockId; 4]>),
}

pub(crate) struct PlanBlock {
    pub name: &'static str,
    pub contents: Contents,
    /// Where a block branches, the target for true comes first.
    pub successors: SmallVec<[BlockId; 2]>,
}

impl PlanBlock {
    pub fn basic(name: &'static str) -> PlanBlock {
        PlanBlock { name, contents: Contents::Recipes(SmallVec::new()), successors: SmallVec::new() }
    }

    pub fn region(name: &'static str, kind: RegionKind) -> PlanBlock {
        PlanBlock { name, contents: Contents::Region(kind, SmallVec::new()), successors: SmallVec::new() }
    }
}

impl Plan {
    /// The blocks outside all regions, in order.
    pub fn top_blocks(&self) -> [BlockId; 6] {
        [self.entry, self.segment, self.body, self.middle, self.exit, self.scalar_preheader]
    }

    /// Those that mean something to a reader.
    pub fn shown_blocks(&self) -> Vec<BlockId> {
        if self.is_straight { vec![self.entry, self.header()] } else { self.top_blocks().into() }
    }

    pub fn add_block(&mut self, region: BlockId, block: PlanBlock) -> BlockId {
        let id = self.blocks.push(block);
        self.adopt(region, id);
        id
    }

    /// Puts a block at the end of a region, as the successor of the one that was last.
    pub fn adopt(&mut self, region: BlockId, id: BlockId) {
        if let Some(&last) = self.children(region).last() {
            self.connect(last, &[id]);
        }
        self.connect(id, &[]);
        self.children_mut(region).push(id);
    }

    /// Takes the blocks out of a region, so that it can be filled anew.
    pub fn take_children(&mut self, region: BlockId) -> SmallVec<[BlockId; 4]> {
        std::mem::take(self.children_mut(region))
    }

    pub fn connect(&mut self, from: BlockId, to: &[BlockId]) {
        self.blocks[from].successors = SmallVec::from_slice(to);
    }

    pub fn children(&self, region: BlockId) -> &[BlockId] {
        match &self[region].contents {
            Contents::Region(_, children) => children,
            Contents::Recipes(_) => &[],
        }
    }

    pub fn recipes_of(&self, block: BlockId) -> &[RecipeId] {
        match &self[block].contents {
            Contents::Recipes(recipes) => recipes,
            Contents::Region(..) => &[],
        }
    }

    pub fn first_non_phi(&self, block: BlockId) -> usize {
        const FEW: usize = 32;
        let recipes = self.recipes_of(block);
        let is_phi = |id: &RecipeId| self[*id].kind.is_phi();
        match recipes.get(FEW) {
            Some(id) if is_phi(id) => recipes.partition_point(is_phi),
            _ => recipes.iter().take_while(|id| is_phi(id)).count(),
        }
    }

    pub fn phis(&self, block: BlockId) -> &[RecipeId] {
        &self.recipes_of(block)[..self.first_non_phi(block)]
    }

    /// The first block of the loop region.
    pub fn header(&self) -> BlockId {
        self.children(self.body)[0]
    }

    /// The basic blocks within a block, in order, each with the number of nested loops around it.
    pub fn basic_blocks(&self, block: BlockId) -> SmallVec<[(BlockId, u32); 4]> {
        let mut found = SmallVec::new();
        self.collect_basic_blocks(block, 0, &mut found);
        found
    }

    /// The recipes of the loop region, in order.
    pub fn loop_recipes(&self) -> impl Iterator<Item = RecipeId> {
        let recipes = self.all_in_loop();
        (0..recipes.len()).map(move |position| recipes[position])
    }

    fn all_in_loop(&self) -> Cow<'_, [RecipeId]> {
        if let &[only] = self.children(self.body)
            && let Contents::Recipes(recipes) = &self[only].contents
        {
            return Cow::Borrowed(recipes);
        }
        self.basic_blocks(self.body).iter().flat_map(|&(block, _)| self.recipes_of(block)).copied().collect()
    }

    /// Whether the loop tests for an exit that no count stands for.
    pub fn has_early_exit(&self) -> bool {
        self.has_kind(Kind::is_exit)
    }

    /// Whether the loop has a recipe of some kinds.
    pub fn has_kind(&self, is_wanted: impl Fn(Kind) -> bool) -> bool {
        self.all_in_loop().iter().any(|&id| is_wanted(self[id].kind))
    }

    /// Takes the recipes after the phis out of a block. Each must be put back with [`Plan::place`].
    pub fn take_recipes(&mut self, block: BlockId) -> RecipeList {
        let first = self.first_non_phi(block);
        let recipes = self.recipes_mut(block);
        let taken = RecipeList::from_slice(&recipes[first..]);
        recipes.truncate(first);
        taken
    }

    /// Puts a recipe that no block holds at the end of one.
    pub fn place(&mut self, block: BlockId, id: RecipeId) {
        self[id].block = block;
        self.recipes_mut(block).push(id);
    }

    pub fn place_all(&mut self, block: BlockId, ids: &[RecipeId]) {
        for &id in ids {
            self.place(block, id);
        }
    }

    /// Moves a recipe behind those that were added to its block after it.
    pub fn move_to_end(&mut self, id: RecipeId) {
        let recipes = self.recipes_mut(self[id].block);
        let position = recipes.iter().rposition(|&it| it == id).expect("a recipe is in its block");
        recipes[position..].rotate_left(1);
    }

    fn collect_basic_blocks(&self, block: BlockId, depth: u32, found: &mut SmallVec<[(BlockId, u32); 4]>) {
        match &self[block].contents {
            Contents::Recipes(_) => found.push((block, depth)),
            Contents::Region(kind, children) => {
                let depth = depth + u32::from(*kind == RegionKind::Loop && block != self.body);
                for &child in children {
                    self.collect_basic_blocks(child, depth, found);
                }
            }
        }
    }

    pub(super) fn recipes_mut(&mut self, block: BlockId) -> &mut RecipeList {
        match &mut self.blocks[block].contents {
            Contents::Recipes(recipes) => recipes,
            Contents::Region(..) => unreachable!("a region holds blocks"),
        }
    }

    fn children_mut(&mut self, region: BlockId) -> &mut SmallVec<[BlockId; 4]> {
        match &mut self.blocks[region].contents {
            Contents::Region(_, children) => children,
            Contents::Recipes(_) => unreachable!("a basic block holds recipes"),
        }
    }
}

impl Index<BlockId> for Plan {
    type Output = PlanBlock;
    fn index(&self, id: BlockId) -> &PlanBlock {
        &self.blocks[id]
    }
}
