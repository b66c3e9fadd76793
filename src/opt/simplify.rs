//! Constant folding, global value numbering (GVN), redundant load elimination and the hoisting of invariant
//! arithmetic (LICM), in one pass over the blocks.
//!
//! Needs canonical loops and their analyses.
//! Leaves dead instructions behind, and empties the blocks that constant branches cut off.

use smallvec::SmallVec;

use super::memory;
use super::numbering::Numbering;
use crate::analysis::{Aliases, Loops};
use crate::ir::{Access, Block, Cfg, Chance, Cursor, Fold, Function, Op, Value, few};

const NO_VALUE: Value = Value(u32::MAX);
/// How many new values the tables leave room for.
const ROOM: usize = 32;

#[derive(Clone, Copy)]
pub(super) enum Rules<'a> {
    /// Those that keep the vectorizer's forms. It takes an instruction's word for having been through them.
    Plain,
    /// All, and it reuses what was loaded or stored.
    All(&'a Aliases<'a>),
}

/// Returns whether it changed an edge.
pub(super) fn run(function: &mut Function, cfg: &Cfg, loops: &Loops, rules: Rules<'_>) -> bool {
    let (fold, aliases): (Fold, _) = match rules {
        Rules::Plain => (super::fold, None),
        Rules::All(aliases) => (super::combine::combine, Some(aliases)),
    };
    let count = function.value_count();
    let mut pass = Simplifier {
        cfg,
        loops,
        fold,
        aliases,
        changed_edge: false,
        replacements: vec![NO_VALUE; count + ROOM],
        known: Numbering::with_capacity(function.blocks().map(|block| function[block].insts.len()).sum()),
        last_accesses: Vec::new(),
        listed: Vec::with_capacity(64),
        reached: SmallVec::from_elem(false, function.block_count()),
        function,
    };
    pass.reached[Block::ENTRY.index()] = true;
    let mut has_guessed = false;
    for &block in loops.order() {
        if pass.reached[block.index()] || pass.has_side_entrance(block) {
            has_guessed |= !pass.reached[block.index()];
            pass.reached[block.index()] = true;
            pass.simplify_block(block);
        }
    }
    for block in pass.function.blocks() {
        pass.finish_block(block);
    }
    // The side entrance may have been cut off too.
    if has_guessed {
        pass.function.remove_unreachable(&Cfg::new(pass.function));
    }
    pass.changed_edge
}

struct Simplifier<'a> {
    function: &'a mut Function,
    cfg: &'a Cfg,
    loops: &'a Loops,
    fold: Fold,
    aliases: Option<&'a Aliases<'a>>,
    changed_edge: bool,
    replacements: Vec<Value>,
    known: Numbering,
    /// The latest load or store of each address.
    last_accesses: Vec<Value>,
    /// What the current block held before.
    listed: Vec<Value>,
    reached: SmallVec<[bool; 32]>,
}

impl Simplifier<'_> {
    /// Whether an irreducible cycle may lead here from a block that is yet to come.
    fn has_side_entrance(&self, block: Block) -> bool {
        let later = |from: Block| self.cfg.rank(from) > self.cfg.rank(block);
        self.cfg.predecessors(block).iter().any(|&from| later(from) && !self.cfg.dominates(block, from))
            && self.reached[self.cfg.immediate_dominator(block).index()]
    }

    fn resolve(&self, value: Value) -> Value {
        resolve(&self.replacements, value)
    }

    #[inline]
    fn resolve_args(&mut self, value: Value) {
        let is_replaced = |arg: &Value| self.replacements.get(arg.index()).is_some_and(|&it| it != NO_VALUE);
        if !self.function.args(value).iter().any(is_replaced) {
            return;
        }
        for arg in self.function.args_mut(value) {
            *arg = resolve(&self.replacements, *arg);
        }
    }

    fn replace(&mut self, value: Value, replacement: Value) {
        if value.index() >= self.replacements.len() {
            self.replacements.resize(self.function.value_count() + ROOM, NO_VALUE);
        }
        self.replacements[value.index()] = replacement;
        let chance = self.function[value].chance;
        if chance != Chance::UNKNOWN {
            self.function.expect(replacement, chance);
        }
        self.function[value].block = Block::NONE;
    }

    fn simplify_block(&mut self, block: Block) {
        let mut listed = std::mem::take(&mut self.listed);
        listed.clear();
        listed.extend_from_slice(&self.function[block].insts);
        self.function[block].insts.clear();
        for &value in &listed {
            let op = self.function[value].op;
            let replacement = if op == Op::Phi { self.only_input(value) } else { self.fold(value, block) };
            match replacement {
                Some(replacement) => self.replace(value, replacement),
                None => self.place(value, block),
            }
            if op == Op::Branch {
                self.simplify_branch(value, block);
            }
        }
        self.listed = listed;
        for to in self.function.successors(block) {
            self.reached[to.index()] = true;
        }
    }

    /// Folds an instruction, and places the ones that it turns into.
    fn fold(&mut self, value: Value, block: Block) -> Option<Value> {
        self.resolve_args(value);
        let inst = &self.function[value];
        let op = inst.op;
        let ty = inst.ty;
        let flags = inst.flags;
        let line = inst.line;
        if !op.is_pure() {
            let (Op::Load(access) | Op::Store(access)) = op else { return None };
            return self.reuse_memory(self.aliases?, value, access);
        }
        if inst.is_folded && self.aliases.is_none() {
            return None;
        }
        self.function[value].is_folded = true;
        let args = few::<_, 4>(self.function.args(value));
        let start = self.function[block].insts.len();
        let folded = (self.fold)(&mut Cursor::folding(self.function, block, self.fold), op, ty, flags, &args)?;
        for written in self.function[block].insts.drain(start..).collect::<SmallVec<[Value; 4]>>() {
            self.function[written].line = line;
            self.resolve_args(written);
            self.place(written, block);
        }
        Some(folded)
    }

    /// Notes a load or a store, and returns what a load gets if the last such access still tells.
    fn reuse_memory(&mut self, aliases: &Aliases<'_>, value: Value, access: Access) -> Option<Value> {
        let function = &*self.function;
        let contents = |access: Value| function.args(access).get(1).copied().unwrap_or(access);
        if self.last_accesses.len() < function.value_count() {
            self.last_accesses.resize(function.value_count() + ROOM, NO_VALUE);
        }
        if !access.is_plain() {
            return None;
        }
        let earlier = self.last_accesses.get_mut(function.args(value)[0].index())?;
        if *earlier != NO_VALUE
            && contents(value) == value
            && function.ty(contents(*earlier)) == function.ty(value)
            && memory::still_holds(function, self.cfg, aliases, *earlier, value)
        {
            return Some(contents(*earlier));
        }
        *earlier = value;
        None
    }

    /// Whether the edge may still be taken, as far as is known when `to` is visited.
    fn is_open(&self, from: Block, to: Block) -> bool {
        self.cfg.reaches(from) && (self.reached[from.index()] || self.cfg.rank(from) >= self.cfg.rank(to))
    }

    fn only_input(&self, phi: Value) -> Option<Value> {
        let block = self.function[phi].block;
        let incoming = self.function.args(phi).iter().zip(self.function.targets(phi));
        let mut inputs = incoming.filter(|(_, from)| self.is_open(**from, block)).map(|(&it, _)| self.resolve(it));
        let first = inputs.find(|&input| input != phi)?;
        // Where only a side entrance is left, the input is yet to be visited, and may itself be replaced.
        let is_behind = |from: &Block| self.reached[from.index()] && self.cfg.rank(*from) < self.cfg.rank(block);
        let is_only = inputs.all(|input| input == first || input == phi);
        (is_only && self.function.targets(phi).iter().any(is_behind)).then_some(first)
    }

    /// Puts the instruction where it runs least often, unless an equal one is at hand.
    fn place(&mut self, value: Value, block: Block) {
        let inst = &self.function[value];
        let args = self.function.args(value);
        let mut home = block;
        if inst.op.is_pure() {
            let earlier = self.known.entry(self.function, value);
            if *earlier != value && self.cfg.dominates(self.function[*earlier].block, block) {
                let earlier = *earlier;
                let flags = inst.flags;
                self.function[earlier].flags = self.function[earlier].flags & flags;
                return self.replace(value, earlier);
            }
            *earlier = value;
            if !self.function[block].cold && self.function.is_speculatable(inst.op, args) {
                home = self.outermost_home(args, block);
            }
        }
        if home == block { self.function.append(block, value) } else { self.function.place(home, value) }
    }

    fn outermost_home(&self, args: &[Value], mut home: Block) -> Block {
        while let Some(id) = self.loops.around(home) {
            if args.iter().any(|&arg| self.loops.contains(id, self.function[arg].block)) {
                break;
            }
            let Some(preheader) = self.loops.entry(self.cfg, id) else { break };
            home = preheader;
        }
        home
    }

    fn simplify_branch(&mut self, branch: Value, block: Block) {
        let condition = self.function.args(branch)[0];
        let [then, otherwise] = [0, 1].map(|i| self.function.targets(branch)[i]);
        let (taken, dropped) = match self.function.as_constant(condition) {
            Some(0) => (otherwise, then),
            None if then != otherwise => {
                if let Some([inner, ones]) = self.function.made_by(condition, Op::Xor)
                    && self.function.as_constant(ones) == Some(1)
                {
                    Cursor::new(self.function, block).branch(inner, otherwise, then);
                    self.changed_edge = true;
                }
                return;
            }
            _ => (then, otherwise),
        };
        Cursor::new(self.function, block).jump(taken);
        self.changed_edge = true;
        if dropped != taken {
            let insts = self.function[dropped].insts.clone();
            for phi in insts {
                if self.function[phi].op == Op::Phi {
                    self.function.remove_incoming(phi, block);
                }
            }
        }
    }

    /// Empties an unreached block, or brings the phis of a reached one up to date.
    fn finish_block(&mut self, block: Block) {
        if !self.reached[block.index()] {
            for value in std::mem::take(&mut self.function[block].insts) {
                self.function[value].block = Block::NONE;
            }
            return;
        }
        for position in 0..self.function.first_non_phi(block) {
            let phi = self.function[block].insts[position];
            for index in (0..self.function.args(phi).len()).rev() {
                let from = self.function.targets(phi)[index];
                if self.reached[from.index()] {
                    self.function.args_mut(phi)[index] = self.resolve(self.function.args(phi)[index]);
                } else {
                    self.function.remove_incoming(phi, from);
                }
            }
        }
    }
}

fn resolve(replacements: &[Value], mut value: Value) -> Value {
    while let Some(&next) = replacements.get(value.index())
        && next != NO_VALUE
    {
        value = next;
    }
    value
}
