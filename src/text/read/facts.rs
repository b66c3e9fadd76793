//! Reads the metadata attached to instructions, and turns it into facts about accesses, blocks and
//! loops.

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::Body;
use super::metadata::{AliasNodes, Node};
use super::vocabulary::Treatment;
use super::{Kind, Position, Result};
use crate::ir::{Block, Cfg, Chance, Function, LoopHints, Op, Type, Value};

/// An edge is rare if it has at most this share of its branch's weight.
const RARE: u64 = 1000;

/// What can be applied only once the control flow is known.
#[derive(Default)]
pub(super) struct Facts {
    latches: Vec<Latch>,
    access_groups: FxHashMap<Value, Vec<Node>>,
    rarely_entered: Vec<Block>,
    /// Branches and selects, each with how often its condition holds.
    chances: Vec<(Value, Chance)>,
}

/// A block that ends in `!llvm.loop`.
struct Latch {
    block: Block,
    hints: LoopHints,
    /// The parallel access groups.
    groups: Vec<Node>,
}

impl Body<'_, '_> {
    /// Reads the likes of `, !tbaa !4` after the instruction that starts at `start`.
    pub(super) fn attachments(&mut self, made: Option<Value>, start: Position) -> Result<()> {
        let mut alias_nodes: AliasNodes = [None; 3];
        let mut invariant = false;
        let mut reads_ahead = false;
        while self.reader.tokens.eat(",") {
            let name = self.reader.tokens.take(Kind::Metadata, "metadata")?;
            self.reader.treat(Treatment::of_metadata(self.reader.tokens.text_at(name)), name)?;
            let (Some(node), Some(value)) = (self.reader.node()?, made) else { continue };
            match self.reader.tokens.text_at(name) {
                "!tbaa" => alias_nodes[0] = Some(node),
                "!alias.scope" => alias_nodes[1] = Some(node),
                "!noalias" => alias_nodes[2] = Some(node),
                "!invariant.load" => invariant = true,
                "!vplan.ahead" => {
                    reads_ahead =
                        matches!(self.function[value].op, Op::Load(_) | Op::MaskedLoad(_) | Op::ExpandLoad(_));
                }
                "!dbg" => {
                    if let Some(line) = self.reader.source_line(node) {
                        self.function.set_source_line(self.reader.tokens.line_at(start), line);
                    }
                }
                other => self.attach(other, node, value),
            }
        }
        if let Some(access) = made.and_then(|value| self.function[value].op.access_mut()) {
            access.tag = self.reader.alias_tag(alias_nodes);
            access.invariant = invariant;
            // Such a load is written as volatile only to keep LLVM from reasoning about it.
            access.volatile &= !reads_ahead;
            access.ahead = reads_ahead;
        }
        Ok(())
    }

    fn attach(&mut self, name: &str, node: Node, value: Value) {
        let op = self.function[value].op;
        match name {
            "!dereferenceable" if matches!(op, Op::Load(_)) && self.function.ty(value) == Type::PTR => {
                self.function.set_readable_bytes(value, self.reader.numbers_of(node).pop().unwrap_or(0));
            }
            "!llvm.access.group" => {
                let mut groups = self.reader.members_of(Some(node));
                groups.push(node);
                self.facts.access_groups.insert(value, groups);
            }
            "!llvm.loop" if op.is_terminator() => {
                let (hints, groups) = self.reader.loop_hints(node);
                if hints != LoopHints::default() || !groups.is_empty() {
                    self.facts.latches.push(Latch { block: self.block, hints, groups });
                }
            }
            "!prof" if op.is_terminator() || op == Op::Select => {
                let weights = self.reader.numbers_of(node);
                let targets = self.function.targets(value);
                let total = weights.iter().fold(0_u64, |sum, &weight| sum.saturating_add(weight));
                if weights.len() == targets.len() && total >= RARE {
                    let rare = targets.iter().zip(&weights).filter(|&(_, &weight)| weight <= total / RARE);
                    self.facts.rarely_entered.extend(rare.map(|(&block, _)| block));
                }
                if let (Op::Branch | Op::Select, &[holds, _], 1..) = (op, &weights[..], total) {
                    self.facts.chances.push((value, Chance::new(holds as f64 / total as f64)));
                }
            }
            _ => {}
        }
    }
}

impl Facts {
    /// Needs a verified function.
    pub fn apply(self, function: &mut Function) {
        for &(user, chance) in &self.chances {
            function.expect(function.args(user)[0], chance);
        }
        if self.latches.is_empty() && self.rarely_entered.is_empty() {
            return;
        }
        let cfg = Cfg::new(function);
        for &block in &self.rarely_entered {
            function[block].cold |= cfg.predecessors(block).len() == 1;
        }
        let mut seen = FxHashSet::default();
        for Latch { block: latch, hints, groups } in self.latches.iter().filter(|latch| cfg.reaches(latch.block)) {
            let headers = function.successors(*latch).iter().copied().filter(|&to| cfg.dominates(to, *latch));
            if let Some(header) = headers.max_by_key(|&header| cfg.rank(header))
                && seen.insert(header)
            {
                let independent = !groups.is_empty() && self.is_parallel(function, &cfg, header, groups);
                function[header].hints = LoopHints { independent, ..*hints };
            }
        }
    }

    /// Whether every access in the loop of `header` is in one of `groups`.
    fn is_parallel(&self, function: &Function, cfg: &Cfg, header: Block, groups: &[Node]) -> bool {
        let is_covered = |value: &Value| {
            let own = self.access_groups.get(value).map_or(&[][..], Vec::as_slice);
            !function.touches_memory(*value) || own.iter().any(|group| groups.contains(group))
        };
        let mut pending = vec![header];
        let mut seen = FxHashSet::from_iter([header]);
        while let Some(block) = pending.pop() {
            if !function[block].insts.iter().all(is_covered) {
                return false;
            }
            let inside = cfg.predecessors(block).iter().filter(|&&from| cfg.dominates(header, from));
            pending.extend(inside.filter(|&&from| seen.insert(from)));
        }
        true
    }
}
