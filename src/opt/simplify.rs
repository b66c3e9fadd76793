//! Folds, numbers and hoists values in one pass over the blocks, and empties those that constant
//! branches cut off. It needs preheaders, and leaves dead instructions behind.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::memory;
use crate::analysis::{Aliases, Loops};
use crate::ir::{Access, Block, Cfg, Cursor, Fold, Function, Op, Type, Value};

const NO_VALUE: Value = Value(u32::MAX);

/// Given `aliases`, it also reuses what was loaded or stored. Returns whether it removed an edge.
pub(super) fn run(
    function: &mut Function,
    cfg: &Cfg,
    loops: &Loops,
    fold: Fold,
    aliases: Option<&Aliases<'_>>,
) -> bool {
    let count = function.value_count();
    let mut pass = Simplifier {
        cfg,
        loops,
        fold,
        aliases,
        removed_edge: false,
        replacements: vec![NO_VALUE; count],
        known: FxHashMap::with_capacity_and_hasher(count, Default::default()),
        reached: SmallVec::from_elem(false, function.block_count()),
        function,
    };
    pass.reached[Block::ENTRY.index()] = true;
    for &block in loops.order() {
        if pass.reached[block.index()] || pass.has_side_entrance(block) {
            pass.reached[block.index()] = true;
            pass.simplify_block(block);
        }
    }
    for block in pass.function.blocks() {
        pass.finish_block(block);
    }
    pass.removed_edge
}

struct Simplifier<'a> {
    function: &'a mut Function,
    cfg: &'a Cfg,
    loops: &'a Loops,
    fold: Fold,
    aliases: Option<&'a Aliases<'a>>,
    removed_edge: bool,
    replacements: Vec<Value>,
    known: FxHashMap<(Op, Type, [Value; 3]), Value>,
    reached: SmallVec<[bool; 32]>,
}

impl Simplifier<'_> {
    /// Whether an irreducible cycle may lead here from a block that is yet to come.
    fn has_side_entrance(&self, block: Block) -> bool {
        let later = |from: Block| self.cfg.rank(from) > self.cfg.rank(block);
        self.cfg.predecessors(block).iter().any(|&from| later(from) && !self.cfg.dominates(block, from))
            && self.reached[self.cfg.immediate_dominator(block).index()]
    }

    fn resolve(&self, mut value: Value) -> Value {
        while let Some(&next) = self.replacements.get(value.index()).filter(|&&next| next != NO_VALUE) {
            value = next;
        }
        value
    }

    fn resolve_args(&mut self, value: Value) {
        for index in 0..self.function.args(value).len() {
            self.function.args_mut(value)[index] = self.resolve(self.function.args(value)[index]);
        }
    }

    fn replace(&mut self, value: Value, replacement: Value) {
        self.replacements.resize(self.function.value_count(), NO_VALUE);
        self.replacements[value.index()] = replacement;
        self.function[value].block = Block::NONE;
    }

    fn simplify_block(&mut self, block: Block) {
        for value in std::mem::take(&mut self.function[block].insts) {
            let op = self.function[value].op;
            match if op == Op::Phi { self.only_input(value) } else { self.fold(value, block) } {
                Some(replacement) => self.replace(value, replacement),
                None => self.place(value, block),
            }
            if op == Op::Branch {
                self.simplify_branch(value, block);
            }
        }
        self.function.successors(block).iter().for_each(|to| self.reached[to.index()] = true);
    }

    /// Folds an instruction, and places the ones that it turns into.
    fn fold(&mut self, value: Value, block: Block) -> Option<Value> {
        self.resolve_args(value);
        let (inst, start) = (self.function[value], self.function[block].insts.len());
        let args: SmallVec<[Value; 4]> = SmallVec::from_slice(self.function.args(value));
        if let (Op::Load(access) | Op::Store(access), Some(aliases)) = (inst.op, self.aliases) {
            return self.reuse_memory(aliases, value, access);
        }
        let mut cursor = Cursor::folding(self.function, block, self.fold);
        let folded = (self.fold)(&mut cursor, inst.op, inst.ty, inst.flags, &args)?;
        for written in self.function[block].insts.drain(start..).collect::<SmallVec<[Value; 4]>>() {
            self.function[written].line = inst.line;
            self.resolve_args(written);
            self.place(written, block);
        }
        Some(folded)
    }

    /// Notes a load or a store, and returns what a load gets if the last such access still tells.
    fn reuse_memory(&mut self, aliases: &Aliases<'_>, value: Value, access: Access) -> Option<Value> {
        let function = &*self.function;
        let contents = |access: Value| function.args(access).get(1).copied().unwrap_or(access);
        let key =
            (Op::Load(Access::default()), function.ty(contents(value)), [function.args(value)[0], NO_VALUE, NO_VALUE]);
        if access.volatile {
            return None;
        }
        let earlier = self.known.entry(key).or_insert(value);
        if *earlier != value
            && contents(value) == value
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
        inputs.all(|input| input == first || input == phi).then_some(first)
    }

    /// Puts the instruction where it runs least often, unless an equal one is at hand.
    fn place(&mut self, value: Value, block: Block) {
        let inst = self.function[value];
        let args = self.function.args(value);
        let mut home = block;
        if inst.op.is_pure() && args.len() <= 3 {
            let key = (inst.op, inst.ty, std::array::from_fn(|i| args.get(i).copied().unwrap_or(NO_VALUE)));
            let earlier = self.known.entry(key).or_insert(value);
            if *earlier != value && self.cfg.dominates(self.function[*earlier].block, block) {
                let earlier = *earlier;
                self.function[earlier].flags = self.function[earlier].flags & inst.flags;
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
            let varies = args.iter().any(|&arg| self.loops.contains(id, self.function[arg].block));
            match self.loops.entry(self.cfg, id) {
                Some(preheader) if !varies => home = preheader,
                _ => break,
            }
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
                }
                return;
            }
            _ => (then, otherwise),
        };
        Cursor::new(self.function, block).jump(taken);
        self.removed_edge = true;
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
