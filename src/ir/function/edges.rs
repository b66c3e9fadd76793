//! Changes the edges of a function, and keeps its phis in step.

use smallvec::SmallVec;

use super::{Block, Function, Label, Value};
use crate::ir::{Cfg, Flags, Op, Type};

impl Function {
    /// The value that `phi` takes when control comes from `from`.
    pub fn incoming(&self, phi: Value, from: Block) -> Option<Value> {
        self.targets(phi).iter().position(|&block| block == from).map(|at| self.args(phi)[at])
    }

    pub fn add_incoming(&mut self, phi: Value, value: Value, from: Block) {
        let inst = &mut self.insts[phi.index()];
        inst.args.push(&mut self.operands, value);
        inst.targets.push(&mut self.targets, from);
    }

    /// Forgets, and returns, the value that `phi` takes when control comes from `from`.
    pub fn remove_incoming(&mut self, phi: Value, from: Block) -> Option<Value> {
        let at = self.targets(phi).iter().position(|&block| block == from)?;
        let value = self.args(phi)[at];
        self.args_mut(phi)[at..].rotate_left(1);
        self.targets_mut(phi)[at..].rotate_left(1);
        self[phi].args.len -= 1;
        self[phi].targets.len -= 1;
        Some(value)
    }

    /// Forgets, and returns, what `phi` takes from some blocks.
    pub fn take_incoming(&mut self, phi: Value, is_taken: impl Fn(Block) -> bool) -> SmallVec<[(Value, Block); 4]> {
        let mut taken = SmallVec::new();
        let count = self.args(phi).len();
        for at in 0..count {
            let value = self.args(phi)[at];
            let from = self.targets(phi)[at];
            if is_taken(from) {
                taken.push((value, from));
            } else {
                self.args_mut(phi)[at - taken.len()] = value;
                self.targets_mut(phi)[at - taken.len()] = from;
            }
        }
        self[phi].args.len -= taken.len() as u32;
        self[phi].targets.len -= taken.len() as u32;
        taken
    }

    /// Makes the terminator of `block` lead to `new` wherever it led to `old`.
    pub fn redirect(&mut self, block: Block, old: Block, new: Block) {
        if let Some(last) = self.terminator(block) {
            self.retarget(last, old, new);
        }
    }

    /// Tells the phis of `block` that what came from `old` now comes from `new`.
    pub fn rename_predecessor(&mut self, block: Block, old: Block, new: Block) {
        for position in 0..self.first_non_phi(block) {
            self.retarget(self[block].insts[position], old, new);
        }
    }

    fn retarget(&mut self, value: Value, old: Block, new: Block) {
        for target in self.targets_mut(value) {
            if *target == old {
                *target = new;
            }
        }
    }

    /// Puts a new block on the edge between two blocks.
    pub fn split_edge(&mut self, from: Block, to: Block, label: &'static str) -> Block {
        let between = self.add_block(Label::Generated(label));
        let jump = self.create(Op::Jump, Type::VOID, Flags::NONE, &[], &[to]);
        self.append(between, jump);
        self.redirect(from, to, between);
        self.rename_predecessor(to, from, between);
        between
    }

    /// Takes an instruction out of its block, and moves what follows it to a new one; stack slots stay.
    pub fn split_block_at(&mut self, value: Value, label: &'static str) -> Block {
        let block = self[value].block;
        let rest = self.add_block(Label::Generated(label));
        let position = self[block].insts.iter().rposition(|&it| it == value).unwrap_or(0);
        for later in self[block].insts.drain(position..).skip(1).collect::<Vec<_>>() {
            let is_slot = matches!(self[later].op, Op::Alloca { .. });
            self.append(if is_slot { block } else { rest }, later);
        }
        for successor in self.successors(rest).to_vec() {
            self.rename_predecessor(successor, block, rest);
        }
        self[value].block = Block::NONE;
        rest
    }

    /// Empties the blocks that the entry does not reach.
    pub fn remove_unreachable(&mut self, cfg: &Cfg) {
        let is_dead = |block: Block| !cfg.reaches(block);
        let mut bordering =
            Vec::from_iter(self.blocks().filter(|&it| is_dead(it)).flat_map(|it| self.successors(it)).copied());
        bordering.sort_unstable();
        bordering.dedup();
        for block in bordering {
            for position in 0..self.first_non_phi(block) {
                self.take_incoming(self[block].insts[position], is_dead);
            }
        }
        for block in self.blocks().filter(|&block| is_dead(block)) {
            for value in std::mem::take(&mut self[block].insts) {
                self[value].block = Block::NONE;
            }
        }
    }

    /// Tells the phis of `block` that nothing comes from `from` any more.
    pub fn remove_predecessor(&mut self, block: Block, from: Block) {
        for position in 0..self.first_non_phi(block) {
            self.remove_incoming(self[block].insts[position], from);
        }
    }
}
