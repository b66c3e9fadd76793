//! Turns variables in stack slots into SSA values: phis go to the iterated dominance frontier of the
//! stores, and one walk down the dominator tree gives each load its value. It needs unreachable
//! blocks to be empty, and leaves no phi that is unused.

use smallvec::SmallVec;

use super::{Block, Cfg, Flags, Function, Op, Type, Value};

const NONE: u32 = u32::MAX;
/// SSA form can be quadratic in size. Past so many phi operands, and two for each value, variables stay in memory.
const BUDGET: usize = 50_000;

/// Many linked lists in one vector.
struct Lists<T> {
    heads: Vec<u32>,
    links: Vec<(T, u32)>,
}

impl<T: Copy> Lists<T> {
    fn new(count: usize) -> Lists<T> {
        Lists { heads: vec![NONE; count], links: Vec::with_capacity(4 * count) }
    }

    fn push(&mut self, list: usize, item: T) {
        self.links.push((item, self.heads[list]));
        self.heads[list] = self.links.len() as u32 - 1;
    }

    fn pop(&mut self, list: usize) {
        self.heads[list] = self.links[self.heads[list] as usize].1;
    }

    /// The latest item first.
    fn iter(&self, list: usize) -> impl Iterator<Item = T> {
        let link = |index: u32| self.links.get(index as usize);
        std::iter::successors(link(self.heads[list]), move |&&(_, next)| link(next)).map(|&(item, _)| item)
    }
}

struct Promotion<'a> {
    function: &'a mut Function,
    cfg: &'a Cfg,
    variables: &'a [(Value, Type)],
    /// For a slot, its variable; for a load that is gone, the value in its place.
    meanings: Vec<u32>,
    /// The new phis of each block, with their variables.
    phis: Lists<(Value, usize)>,
    /// What each variable was given, and in which block, on the way down the dominator tree.
    assigned: Lists<(Value, Block)>,
}

impl Function {
    /// Each slot must be used only as the address of plain loads and stores of its type. Returns whether
    /// all were promoted; the others are then ordinary slots.
    pub fn promote(&mut self, cfg: &Cfg, variables: &[(Value, Type)]) -> bool {
        let first_new = self.value_count();
        let mut meanings = vec![NONE; self.value_count()];
        for (variable, (slot, _)) in (0..).zip(variables) {
            meanings[slot.index()] = variable;
        }
        let phis = Lists::new(self.block_count());
        let assigned = Lists::new(variables.len());
        let mut promotion = Promotion { function: self, cfg, variables, meanings, phis, assigned };
        let (promoted, left) = variables.split_at(promotion.create_phis());
        promotion.variables = promoted;
        for block in cfg.dominator_order() {
            promotion.rename(block);
        }
        promotion.place_used_phis(first_new);
        if !left.is_empty() {
            self.give_room(left);
        }
        left.is_empty()
    }

    /// Makes real slots of those that have no size or lie in no block.
    #[cold]
    fn give_room(&mut self, variables: &[(Value, Type)]) {
        let mut unplaced = Vec::new();
        for &(slot, ty) in variables {
            let needed = if ty.is_pair() { 2 * Type::I128.bytes() } else { ty.bytes().next_power_of_two() };
            if let Op::Alloca { bytes, align_log2 } = &mut self[slot].op {
                *bytes = needed.max(*bytes);
                *align_log2 = (needed.ilog2().min(4) as u8).max(*align_log2);
            }
            if std::mem::replace(&mut self[slot].block, Block::ENTRY) == Block::NONE {
                unplaced.push(slot);
            }
        }
        self[Block::ENTRY].insts.insert_from_slice(0, &unplaced);
    }
}

impl Promotion<'_> {
    /// The variable that a load or a store accesses.
    fn variable(&self, value: Value) -> Option<usize> {
        let is_access = matches!(self.function[value].op, Op::Load(_) | Op::Store(_));
        let slot = if is_access { self.function.args(value)[0] } else { value };
        let variable = *self.meanings.get(slot.index())? as usize;
        self.variables.get(variable).is_some_and(|&(it, _)| it == slot).then_some(variable)
    }

    fn frontiers(&self, budget: usize) -> Option<Lists<Block>> {
        let mut frontiers = Lists::new(self.function.block_count());
        for &join in &self.cfg.order()[1..] {
            for mut block in self.cfg.predecessors(join).iter().copied() {
                while block != self.cfg.immediate_dominator(join) && frontiers.iter(block.index()).next() != Some(join)
                {
                    frontiers.push(block.index(), join);
                    block = self.cfg.immediate_dominator(block);
                }
            }
            if frontiers.links.len() > budget {
                return None;
            }
        }
        Some(frontiers)
    }

    /// Returns how many of the variables have their phis.
    fn create_phis(&mut self) -> usize {
        let mut stores = Lists::new(self.variables.len());
        let mut crosses_blocks: SmallVec<[bool; 32]> = SmallVec::from_elem(false, self.variables.len());
        for &block in &self.cfg.order()[1..] {
            for &value in &self.function[block].insts {
                match self.variable(value) {
                    Some(variable) if stores.iter(variable).next() == Some(block) => {}
                    Some(variable) if self.function.ty(value) == Type::VOID => stores.push(variable, block),
                    Some(variable) => crosses_blocks[variable] = true,
                    None => {}
                }
            }
        }
        // A slot has no room for a pair of vectors.
        let fits_memory = |&(_, ty): &(Value, Type)| !ty.is_pair() || ty.lanes() == 1;
        let may_stop = self.variables.iter().all(fits_memory);
        let mut budget = if may_stop { BUDGET + 2 * self.function.value_count() } else { usize::MAX };
        let Some(frontiers) = self.frontiers(budget) else { return 0 };
        for variable in (0..self.variables.len()).filter(|&variable| crosses_blocks[variable]) {
            if budget == 0 {
                return variable;
            }
            let mut pending: SmallVec<[Block; 16]> = stores.iter(variable).collect();
            while let Some(block) = pending.pop() {
                for join in frontiers.iter(block.index()) {
                    if self.phis.iter(join.index()).next().is_none_or(|(_, latest)| latest != variable) {
                        self.create_phi(join, variable);
                        budget = budget.saturating_sub(self.cfg.predecessors(join).len());
                        pending.push(join);
                    }
                }
            }
        }
        self.variables.len()
    }

    fn create_phi(&mut self, block: Block, variable: usize) {
        let (slot, ty) = self.variables[variable];
        let sources = self.cfg.predecessors(block);
        let args: SmallVec<[Value; 4]> = SmallVec::from_elem(slot, sources.len());
        let phi = self.function.create(Op::Phi, ty, Flags::NONE, &args, sources);
        self.function[phi].line = self.function[slot].line;
        self.phis.push(block.index(), (phi, variable));
    }

    fn current(&mut self, variable: usize, block: Block) -> Value {
        loop {
            let latest = self.assigned.iter(variable).next();
            match latest {
                Some((value, at)) if self.cfg.dominates(at, block) => return value,
                Some(_) => self.assigned.pop(variable),
                None => return self.function.leaf(Op::Undef, self.variables[variable].1),
            }
        }
    }

    fn resolve_args(&mut self, user: Value) {
        for index in 0..self.function.args(user).len() {
            let arg = self.function.args(user)[index];
            if matches!(self.function[arg].op, Op::Load(_)) && self.meanings[arg.index()] != NONE {
                self.function.args_mut(user)[index] = Value(self.meanings[arg.index()]);
            }
        }
    }

    fn rename(&mut self, block: Block) {
        for (phi, variable) in self.phis.iter(block.index()) {
            self.assigned.push(variable, (phi, block));
        }
        let mut insts = std::mem::take(&mut self.function[block].insts);
        insts.retain(|&mut value| {
            self.resolve_args(value);
            let Some(variable) = self.variable(value) else { return true };
            match self.function[value].op {
                Op::Load(_) => self.meanings[value.index()] = self.current(variable, block).0,
                Op::Store(_) => self.assigned.push(variable, (self.function.args(value)[1], block)),
                _ => {}
            }
            self.function[value].block = Block::NONE;
            false
        });
        self.function[block].insts = insts;
        for index in 0..self.function.successors(block).len() {
            let to = self.function.successors(block)[index];
            let at = self.cfg.predecessors(to).partition_point(|&from| self.cfg.rank(from) < self.cfg.rank(block));
            for (phi, variable) in self.phis.iter(to.index()).collect::<SmallVec<[_; 16]>>() {
                self.function.args_mut(phi)[at] = self.current(variable, block);
            }
        }
    }

    fn place_used_phis(&mut self, first_new: usize) {
        let mut is_used: SmallVec<[bool; 64]> = SmallVec::from_elem(false, self.function.value_count() - first_new);
        let mut pending: SmallVec<[Value; 32]> = SmallVec::new();
        for &block in self.cfg.order() {
            for position in 0..self.function[block].insts.len() {
                pending.push(self.function[block].insts[position]);
                if self.function[pending[0]].op == Op::Phi {
                    self.resolve_args(pending[0]);
                }
                while let Some(user) = pending.pop() {
                    let new = self.function.args(user).iter().filter(|arg| arg.index() >= first_new);
                    pending.extend(
                        new.filter(|arg| !std::mem::replace(&mut is_used[arg.index() - first_new], true)).copied(),
                    );
                }
            }
        }
        for &block in self.cfg.order() {
            let phis = self.phis.iter(block.index()).map(|(phi, _)| phi).filter(|phi| is_used[phi.index() - first_new]);
            let phis: SmallVec<[Value; 16]> = phis.collect();
            for &phi in phis.iter() {
                self.function[phi].block = block;
            }
            self.function[block].insts.insert_from_slice(0, &phis);
        }
    }
}
