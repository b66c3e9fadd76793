//! The dominators of any graph in nearly linear time, by way of semidominators. Only irreducible
//! control flow needs this.

use crate::ir::{Block, Cfg, Function};

const NONE: usize = usize::MAX;

/// Each reachable block but the entry, with its immediate dominator. `cfg` gives only the predecessors.
pub(super) fn find(function: &Function, cfg: &Cfg) -> Vec<(Block, Block)> {
    // From here on a block is its number in a depth-first preorder.
    let mut numbers = vec![NONE; cfg.block_count()];
    let mut blocks = Vec::new();
    let mut parents = Vec::new();
    let mut pending = vec![(Block::ENTRY, 0)];
    while let Some((block, parent)) = pending.pop() {
        if numbers[block.index()] == NONE {
            numbers[block.index()] = blocks.len();
            pending.extend(function.successors(block).iter().map(|&next| (next, blocks.len())));
            blocks.push(block);
            parents.push(parent);
        }
    }

    let mut semidominators = Vec::from_iter(0..blocks.len());
    // For each block that is done: an ancestor, and the least semidominator on the way up to below it.
    let mut shortcuts = Vec::from_iter(parents.iter().copied().zip(0..));
    let mut path = Vec::new();
    for block in (1..blocks.len()).rev() {
        for from in cfg.predecessors(blocks[block]).iter().map(|from| numbers[from.index()]) {
            let mut top = from;
            while top > block && shortcuts[top].0 > block {
                path.push(top);
                top = shortcuts[top].0;
            }
            for below in path.drain(..).rev() {
                let (ancestor, least) = shortcuts[shortcuts[below].0];
                shortcuts[below] = (ancestor, least.min(shortcuts[below].1));
            }
            semidominators[block] = semidominators[block].min(shortcuts[from].1);
        }
        shortcuts[block].1 = semidominators[block];
    }

    let mut dominators = parents;
    for block in 1..blocks.len() {
        while dominators[block] > semidominators[block] {
            dominators[block] = dominators[dominators[block]];
        }
    }
    (1..blocks.len()).map(|block| (blocks[block], blocks[dominators[block]])).collect()
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn a_block_dominates_just_what_cannot_be_reached_without_it(edges: [[u8; 2]; 12]) {
        use crate::ir::{Flags, Label, Op, Signature, Type, Value};

        let mut function = Function::new(&Signature::new([Type::I1], Type::VOID));
        for targets in edges {
            let block = function.add_block(Label::Unnamed);
            let targets = targets.map(|to| Block(1 + u32::from(to) % 11));
            let branch = function.create(Op::Branch, Type::VOID, Flags::NONE, &[Value(0)], &targets);
            function.append(block, branch);
        }
        let cfg = Cfg::new(&function);
        for &avoided in &cfg.order()[1..] {
            let mut reached = [false; 12];
            let mut pending = vec![Block::ENTRY];
            while let Some(block) = pending.pop() {
                if block != avoided && !std::mem::replace(&mut reached[block.index()], true) {
                    pending.extend(function.successors(block));
                }
            }
            assert!(cfg.order().iter().all(|&block| cfg.dominates(avoided, block) != reached[block.index()]));
        }
    }
}
