//! Gathers a tree of tests of one value against constants into a dense switch, which becomes a jump table.
//!
//! Needs nothing of the function.
//! Leaves dead code, and switches whose cases count up from 1 and whose operand, an `i64`, is at most the last of them.

use smallvec::SmallVec;

use super::switch::{self, Range};
use super::{blocks, dead};
use crate::ir::{Block, Cfg, Cursor, Function, IntPredicate, Label, Op, Type, Value};

/// A smaller tree is as quick as the jump.
const LEAST_TESTS: usize = 6;
const MAX_TESTS: usize = 512;
const MAX_ENTRIES_PER_TEST: u128 = 8;
const MAX_TEST_SIZE: usize = 8;
/// A tree that is too sparse may have a dense one within it. On average, a block is tried only so often.
const TRIES: usize = 4;

struct Tree {
    tested: Value,
    /// The root, then blocks that only test.
    nodes: Vec<Block>,
    /// The values at which the outcome of some test may change.
    borders: Vec<u128>,
}

/// Values for which the tree is left by one edge.
struct Outcome {
    range: Range,
    from: Block,
}

/// Returns whether it made a switch.
pub(super) fn run(function: &mut Function) -> bool {
    if !function.attributes.is_intricate {
        return false;
    }
    let cfg = Cfg::new(function);
    let mut is_taken = vec![false; function.block_count()];
    let mut changed = false;
    let mut patience = TRIES * cfg.order().len();
    for &root in cfg.order() {
        let Some(tree) = Tree::grow(function, &cfg, root, &is_taken) else { continue };
        let Some(left) = patience.checked_sub(tree.nodes.len()) else { break };
        patience = left;
        if tree.nodes.len() >= LEAST_TESTS && tree.replace(function).is_some() {
            tree.nodes.iter().for_each(|node| is_taken[node.index()] = true);
            changed = true;
        }
    }
    if changed {
        function.remove_unreachable(&Cfg::new(function));
        dead::remove(function);
        blocks::merge(function);
    }
    changed
}

fn condition(function: &Function, block: Block) -> Option<Value> {
    function.made_by(function.terminator(block)?, Op::Branch).map(|[condition]| condition)
}

/// A value as another one plus a constant.
fn with_offset(function: &Function, value: Value) -> (Value, u128) {
    match (function[value].op, function.args(value)) {
        (Op::Add, &[base, offset]) => function.as_constant(offset).map(|offset| (base, offset)),
        (Op::Sub, &[base, offset]) => function.as_constant(offset).map(|offset| (base, offset.wrapping_neg())),
        _ => None,
    }
    .unwrap_or((value, 0))
}

/// The comparisons with constants that a condition is made of, each as its value, its offset and its constant.
fn comparisons(function: &Function, condition: Value, found: &mut SmallVec<[(Value, u128, u128); 4]>) -> Option<()> {
    match (function[condition].op, function.args(condition)) {
        _ if found.len() >= MAX_TEST_SIZE => None,
        (Op::ICmp(_), &[value, constant]) => {
            let (base, offset) = with_offset(function, value);
            found.push((base, offset, function.as_constant(constant)?));
            Some(())
        }
        (Op::And | Op::Or, &[a, b]) if matches!(function[b].op, Op::ICmp(_)) => {
            comparisons(function, b, found).and_then(|()| comparisons(function, a, found))
        }
        _ => None,
    }
}

/// The outcome of such a condition, if the value that it tests is `bits`.
fn holds(function: &Function, condition: Value, bits: u128) -> bool {
    let [a, b] = [0, 1].map(|index| function.args(condition)[index]);
    match function[condition].op {
        Op::ICmp(predicate) => {
            let ty = function.ty(a);
            let value = bits.wrapping_add(with_offset(function, a).1) & ty.ones();
            function.as_constant(b).is_some_and(|constant| predicate.holds(ty, value, constant))
        }
        Op::And => holds(function, a, bits) && holds(function, b, bits),
        _ => holds(function, a, bits) || holds(function, b, bits),
    }
}

impl Tree {
    fn grow(function: &Function, cfg: &Cfg, root: Block, is_taken: &[bool]) -> Option<Tree> {
        let mut first = SmallVec::new();
        comparisons(function, condition(function, root).filter(|_| !is_taken[root.index()])?, &mut first)?;
        let tested = first[0].0;
        let ty = function.ty(tested);
        let mut tree = Tree { tested, nodes: Vec::new(), borders: vec![0] };
        (ty.is_int() && ty.bits() <= 64).then(|| tree.add(function, root))??;
        let only_tests = |block: Block| {
            let insts = &function[block].insts;
            let is_cheap = |&it: &Value| {
                matches!(function[it].op, Op::ICmp(_) | Op::Add | Op::Sub | Op::And | Op::Or | Op::Branch)
            };
            insts.len() <= MAX_TEST_SIZE && insts.iter().all(is_cheap)
        };
        let mut next = 0;
        while let Some(&node) = tree.nodes.get(next).filter(|_| tree.nodes.len() < MAX_TESTS) {
            for &child in function.successors(node).iter().filter(|child| child.index() < is_taken.len()) {
                if cfg.predecessors(child) == [node] && only_tests(child) && !tree.nodes.contains(&child) {
                    tree.add(function, child);
                }
            }
            next += 1;
        }
        Some(tree)
    }

    /// Takes in a block if it tests nothing else.
    fn add(&mut self, function: &Function, block: Block) -> Option<()> {
        let mut tests = SmallVec::new();
        comparisons(function, condition(function, block)?, &mut tests)?;
        tests.iter().all(|test| test.0 == self.tested).then(|| self.nodes.push(block))?;
        let ones = function.ty(self.tested).ones();
        for (_, offset, constant) in tests {
            let turns = [0, ones / 2 + 1, constant, constant + 1];
            self.borders.extend(turns.map(|turn| turn.wrapping_sub(offset) & ones));
        }
        Some(())
    }

    /// For all values, in order.
    fn outcomes(&self, function: &Function) -> Vec<Outcome> {
        let mut borders = self.borders.clone();
        borders.sort_unstable();
        borders.dedup();
        let lasts = borders[1..].iter().map(|next| next - 1).chain([function.ty(self.tested).ones()]);
        let mut inner = self.nodes[1..].to_vec();
        inner.sort_unstable();
        let outcome = |(&first, last): (&u128, u128)| {
            let mut from = self.nodes[0];
            loop {
                let is_met = condition(function, from).is_some_and(|it| holds(function, it, first));
                let target = function.successors(from)[usize::from(!is_met)];
                if inner.binary_search(&target).is_err() {
                    return Outcome { range: Range { first, last, target }, from };
                }
                from = target;
            }
        };
        borders.iter().zip(lasts).map(outcome).collect()
    }

    /// Fails if the table would be too sparse.
    fn replace(&self, function: &mut Function) -> Option<()> {
        let root = self.nodes[0];
        let mut outcomes = self.outcomes(function);
        let default = outcomes.iter().max_by_key(|it| it.range.last - it.range.first)?;
        let default = Outcome { ..*default };
        let is_case = |it: &Outcome| !it.is_like(function, &default);
        let (first, last) = (outcomes.iter().position(is_case)?, outcomes.iter().rposition(is_case)?);
        let span = Range { last: outcomes[last].range.last, ..outcomes[first].range };
        (span.last - span.first < MAX_ENTRIES_PER_TEST * self.nodes.len() as u128).then_some(())?;
        outcomes.truncate(last + 1);

        // What the inner tests computed may have other users, and is harmless anywhere.
        for &node in &self.nodes[1..] {
            let count = function[node].insts.len() - 1;
            for value in function[node].insts.drain(..count).collect::<SmallVec<[_; 4]>>() {
                function.place(root, value);
            }
        }
        let mut ways: Vec<(&Outcome, Block)> = Vec::new();
        let mut way_for = |function: &mut Function, outcome| {
            let known = ways.iter().find(|way| way.0.is_like(function, outcome)).map(|way| way.1);
            let way = known.unwrap_or_else(|| outcome.new_way(function));
            ways.extend(known.is_none().then_some((outcome, way)));
            way
        };
        let outside = way_for(function, &default);
        let mut targets = Vec::new();
        for outcome in &outcomes[first..] {
            targets.resize((outcome.range.last - span.first) as usize + 1, way_for(function, outcome));
        }
        for successor in SmallVec::<[Block; 2]>::from_slice(function.successors(root)) {
            function.remove_predecessor(successor, root);
        }
        let table = switch::block_like(function, root);
        let mut cursor = Cursor::new(function, root);
        let index = cursor.with_constant(Op::Sub, self.tested, span.first);
        let is_within = cursor.compare_constant(IntPredicate::Ule, index, span.last - span.first);
        cursor.branch(is_within, table, outside);
        cursor.block = table;
        let index = cursor.resize(Op::ZExt, index, 64);
        let cases = (1..targets.len()).map(|case| cursor.int(Type::I64, case as i64));
        let args = Vec::from_iter(std::iter::once(index).chain(cases));
        cursor.terminate(Op::Switch, &args, &targets);
        Some(())
    }
}

impl Outcome {
    /// Whether both lead to one block, with the same values for its phis.
    fn is_like(&self, function: &Function, other: &Outcome) -> bool {
        let agree = |&phi: &Value| function.incoming(phi, self.from) == function.incoming(phi, other.from);
        self.range.target == other.range.target && function.phis(self.range.target).iter().all(agree)
    }

    /// A block that leads to the target as this edge does.
    fn new_way(&self, function: &mut Function) -> Block {
        let target = self.range.target;
        let way = function.add_block(Label::Generated("case"));
        function[way].cold = function[target].cold || function[self.from].cold;
        for phi in SmallVec::<[Value; 8]>::from_slice(function.phis(target)) {
            let value = function.incoming(phi, self.from).expect("a phi has an operand for each way in");
            function.add_incoming(phi, value, way);
        }
        Cursor::new(function, way).jump(target);
        way
    }
}
