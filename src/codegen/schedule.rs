//! Reorders vector code in loops where it would run out of registers. It needs SSA form and leaves it.
//!
//! Selection does each operation for all pieces and parts before the next, which keeps independent
//! chains side by side but all of them alive. Where they are too many, a run of vector instructions
//! is put in depth-first order instead, so that each chain ends before the next begins.

use smallvec::SmallVec;

use super::mir::{Class, Function, Inst, InstId, Isa};

/// The mask registers that can be predicates.
const PREDICATES: usize = 7;
const OUTSIDE: u32 = u32::MAX;

/// An instruction, with the copy to the [selector](Isa::SELECTOR) before it if it has one.
struct Node {
    insts: SmallVec<[InstId; 2]>,
    /// The nodes of the run that it reads, the one with the longest chain last.
    inputs: SmallVec<[u32; 4]>,
    height: u32,
    /// The last node that reads it.
    last_use: u32,
    is_mask: bool,
}

pub(super) fn run<I: Isa>(function: &mut Function<I>) {
    let mut node_of = Vec::new();
    for rank in 0..function.order.len() {
        let block = function.order[rank];
        if function.heat(block) == 0 {
            continue;
        }
        let mut start = function.first_non_phi(block);
        while start + PREDICATES < function[block].insts.len() {
            let insts = &function[block].insts[start..];
            let length = movable_run(function, insts);
            if may_be_crowded(function, &insts[..length]) {
                node_of.resize(function.reg_count(), OUTSIDE);
                let nodes = connect(function, &insts[..length], &mut node_of);
                if is_crowded(function, &nodes) {
                    function[block].insts[start..start + length].copy_from_slice(&depth_first(nodes));
                }
            }
            start += length + 1;
        }
    }
}

/// How many leading instructions only compute vectors and masks, and so may change places.
fn movable_run<I: Isa>(function: &Function<I>, insts: &[InstId]) -> usize {
    let mut length = 0;
    while let Some(&id) = insts.get(length) {
        let reader = insts.get(length + 1).map(|&next| &function[next]);
        let is_pair = is_selector(&function[id])
            && reader.is_some_and(|next| next.reads(I::SELECTOR) && is_movable(function, next));
        if !is_pair && (!is_movable(function, &function[id]) || function[id].regs.iter().any(|reg| reg.is_physical())) {
            break;
        }
        length += 1 + usize::from(is_pair);
    }
    length
}

fn is_selector<I: Isa>(inst: &Inst<I>) -> bool {
    inst.op == I::COPY && inst.result() == I::SELECTOR
}

fn is_movable<I: Isa>(function: &Function<I>, inst: &Inst<I>) -> bool {
    inst.result().is_virtual() && function.class(inst.result()) != Class::General && !inst.has_effect()
}

/// Finds who reads whom. `node_of` is by register, and is left as it was found.
fn connect<I: Isa>(function: &Function<I>, insts: &[InstId], node_of: &mut [u32]) -> Vec<Node> {
    let mut nodes: Vec<Node> = Vec::with_capacity(insts.len());
    for insts in insts.split_inclusive(|&id| !is_selector(&function[id])) {
        let index = nodes.len() as u32;
        let result = function[insts[insts.len() - 1]].result();
        let read = insts.iter().flat_map(|&id| function[id].inputs()).map(|(_, reg)| node_of[reg.index()]);
        let mut inputs: SmallVec<[u32; 4]> = read.filter(|&node| node != OUTSIDE).collect();
        inputs.sort_unstable_by_key(|&input| (nodes[input as usize].height, !input));
        for &input in &inputs {
            nodes[input as usize].last_use = index;
        }
        let height = inputs.last().map_or(0, |&input| nodes[input as usize].height + 1);
        let is_mask = function.class(result) == Class::Mask;
        nodes.push(Node { insts: insts.into(), inputs, height, last_use: OUTSIDE, is_mask });
        node_of[result.index()] = index;
    }
    for &id in insts {
        node_of[function[id].result().index()] = OUTSIDE;
    }
    nodes
}

/// A count of values, by register file.
#[derive(Default)]
struct Held {
    vectors: usize,
    masks: usize,
}

impl Held {
    fn count_for(&mut self, node: &Node) -> &mut usize {
        if node.is_mask { &mut self.masks } else { &mut self.vectors }
    }

    /// Whether they leave too few registers for the loop's invariants.
    fn is_too_many<I: Isa>(&self, function: &Function<I>) -> bool {
        let most_vectors = if I::members(Class::Vector, function.target).count_ones() > 16 { 22 } else { 10 };
        self.vectors > most_vectors || self.masks > PREDICATES
    }
}

/// Whether the run makes more values than it may hold.
fn may_be_crowded<I: Isa>(function: &Function<I>, insts: &[InstId]) -> bool {
    let masks = insts.iter().filter(|&&id| function.class(function[id].result()) == Class::Mask).count();
    Held { vectors: insts.len() - masks, masks }.is_too_many(function)
}

fn is_crowded<I: Isa>(function: &Function<I>, nodes: &[Node]) -> bool {
    let mut live = Held::default();
    for (index, node) in (0..).zip(nodes) {
        for same in node.inputs.chunk_by(u32::eq) {
            let input = &nodes[same[0] as usize];
            if input.last_use == index {
                *live.count_for(input) -= 1;
            }
        }
        *live.count_for(node) += 1;
        if live.is_too_many(function) {
            return true;
        }
    }
    false
}

/// Each node that the run does not read, in order, after all that it needs.
fn depth_first(mut nodes: Vec<Node>) -> Vec<InstId> {
    let mut order = Vec::with_capacity(nodes.len());
    let mut stack: Vec<u32> =
        (0..nodes.len() as u32).rev().filter(|&it| nodes[it as usize].last_use == OUTSIDE).collect();
    while let Some(&top) = stack.last() {
        let node = &mut nodes[top as usize];
        match node.inputs.pop() {
            Some(input) => stack.push(input),
            None => {
                order.extend(node.insts.drain(..));
                stack.pop();
            }
        }
    }
    order
}
