//! If-conversion by speculation: runs small, harmless arms of branches unconditionally. Later blocks go first, so
//! nests fold from the inside.
//!
//! Needs a tidy function and its analyses.
//! Leaves selects for the phis where the arms met, one test for two that shared a target, and the analyses stale.

use smallvec::SmallVec;

use super::{Context, blocks};
use crate::analysis::Loops;
use crate::ir::{Block, Cursor, Function, Op, Type, Value};

/// The most operations in one arm, not counting casts.
const MAX_ARM_COST: usize = 5;
const MAX_ARM_INSTRUCTIONS: usize = 16;
const MAX_SELECTS: usize = 6;

struct Flattener<'a> {
    function: &'a mut Function,
    loops: &'a Loops,
    /// The number of predecessors of each block.
    entries: SmallVec<[u32; 32]>,
}

pub(super) fn run(function: &mut Function, Context { cfg, loops, .. }: &Context<'_>) -> bool {
    let entries = function.blocks().map(|block| cfg.predecessors(block).len() as u32).collect();
    let mut pass = Flattener { function, loops, entries };
    let mut changed = false;
    for &block in cfg.order().iter().rev() {
        // Selects serve vectorizing. In program logic a branch is shorter, and is mostly predicted.
        if pass.function.attributes.is_intricate && !loops.around(block).is_some_and(|id| loops.is_innermost(id)) {
            continue;
        }
        // Joining two tests leaves a branch that may fold in turn, but each join costs an arm.
        for _ in 0..MAX_ARM_COST {
            if !pass.flatten(block) {
                break;
            }
            changed = true;
        }
    }
    changed
}

impl Flattener<'_> {
    /// Returns whether it removed the branch that ends `block`.
    fn flatten(&mut self, block: Block) -> bool {
        let Some(branch) = self.function.terminator(block) else { return false };
        let Some([condition]) = self.function.made_by(branch, Op::Branch) else { return false };
        let [then, otherwise] = [0, 1].map(|i| self.function.targets(branch)[i]);
        let successors = |arm: Block| if self.is_harmless(block, arm) { self.function.successors(arm) } else { &[] };
        let (join, sources) = match (successors(then), successors(otherwise)) {
            (&[a], &[b]) if a == b => (a, [then, otherwise]),
            (next, _) if next.contains(&otherwise) => (otherwise, [then, block]),
            (_, next) if next.contains(&then) => (then, [block, otherwise]),
            _ => return false,
        };
        // Exits stay apart: the vectorizer must tell a counted one from the others.
        let arm = if sources[0] == block { sources[1] } else { sources[0] };
        let around = self.loops.around(block);
        let stays =
            |&to: &Block| self.loops.around(to) == around && around.is_none_or(|id| self.loops.header(id) != to);
        let differs =
            |&&phi: &&Value| self.function.incoming(phi, sources[0]) != self.function.incoming(phi, sources[1]);
        let is_crowded =
            self.entries[join.index()] > 32 || self.function.phis(join).iter().filter(differs).count() > MAX_SELECTS;
        if is_crowded || then == otherwise || !self.function.successors(arm).iter().all(stays) {
            return false;
        }
        let Some(last) = self.function.terminator(arm) else { return false };
        for source in sources {
            if source != block {
                self.absorb(block, source);
            }
        }
        self.select_phis(block, join, condition, sources);
        match *self.function.args(last) {
            [second] => self.join_tests(block, arm, join, [condition, second], last),
            _ => self.jump(block, join),
        }
        true
    }

    /// Whether only `block` leads to `arm`, and running it needlessly costs little.
    fn is_harmless(&self, block: Block, arm: Block) -> bool {
        let function = &*self.function;
        let Some((_, body)) = function[arm].insts.split_last() else { return false };
        let is_cheap = |&value: &Value| {
            let op = function[value].op;
            let is_slow = matches!(op, Op::FDiv | Op::FRem | Op::Sqrt | Op::Math(_) | Op::Call(_)) || op.is_division();
            !is_slow && op.is_pure()
        };
        let costs = |&&value: &&Value| !matches!(function[value].op, Op::ZExt | Op::SExt | Op::Trunc | Op::Bitcast);
        self.entries[arm.index()] == 1
            && function[arm].cold == function[block].cold
            && self.loops.around(arm) == self.loops.around(block)
            && body.len() <= MAX_ARM_INSTRUCTIONS
            && body.iter().all(is_cheap)
            && body.iter().filter(costs).count() <= MAX_ARM_COST
    }

    /// Moves all but the terminator of `arm` into `block`, and empties `arm`.
    fn absorb(&mut self, block: Block, arm: Block) {
        let mut insts = std::mem::take(&mut self.function[arm].insts);
        insts.pop();
        for value in insts {
            self.function.place(block, value);
        }
    }

    fn select_phis(&mut self, block: Block, join: Block, condition: Value, sources: [Block; 2]) {
        for phi in SmallVec::<[Value; 8]>::from_slice(self.function.phis(join)) {
            if let [Some(a), Some(b)] = sources.map(|from| self.function.remove_incoming(phi, from)) {
                let ty = self.function.ty(phi);
                let flags = self.function[phi].flags;
                let mut cursor = Cursor::new(self.function, block);
                let value = if a == b { a } else { cursor.flagged(Op::Select, ty, flags, &[condition, a, b]) };
                self.function.add_incoming(phi, value, block);
            }
        }
        self.entries[join.index()] -= 1;
    }

    /// `last` ended `arm`, and led either to `join` or further.
    fn join_tests(&mut self, block: Block, arm: Block, join: Block, [first, second]: [Value; 2], last: Value) {
        let [then, otherwise] = [0, 1].map(|i| self.function.targets(last)[i]);
        let skips_when_true = self.function.successors(block)[0] == join;
        self.function.rename_predecessor(if then == join { otherwise } else { then }, arm, block);
        let mut cursor = Cursor::new(self.function, block);
        let to_join = cursor.constant(Type::I1, (then == join).into());
        let both =
            if skips_when_true { cursor.select(first, to_join, second) } else { cursor.select(first, second, to_join) };
        cursor.branch(both, then, otherwise);
    }

    /// Ends `block` with a jump, or with all of `join` if that is small and has no other way in.
    fn jump(&mut self, block: Block, join: Block) {
        Cursor::new(self.function, block).jump(join);
        if self.entries[join.index()] == 1 && self.function[join].insts.len() <= MAX_ARM_INSTRUCTIONS {
            blocks::join(self.function, block, join);
        }
    }
}
