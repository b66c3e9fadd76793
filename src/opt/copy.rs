//! Copies blocks, and afterwards repairs SSA form: each use of a copied value gets the version that reaches it.
//!
//! Needs one call of [`Copier::finish`] after the last copy.
//! Leaves unreachable blocks empty, and the analyses stale.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir::{Access, Block, Cfg, Cursor, Flags, Function, Marks, Op, Type, Value};

/// Until [`Copier::finish`], uses may lack a definition that dominates them.
#[derive(Default)]
pub(super) struct Copier {
    /// What each value is in the latest copy.
    versions: FxHashMap<Value, Value>,
    definitions: Vec<Definition>,
}

/// At the end of `block`, the copied `value` is `version`.
struct Definition {
    value: Value,
    version: Value,
    block: Block,
}

impl Copier {
    /// Gives the edge from `from` its own copy of `block`, which ends in a jump to `only`, if given.
    pub fn copy_for_edge(&mut self, function: &mut Function, from: Block, block: Block, only: Option<Block>) -> Block {
        self.versions.clear();
        let copy = block_like(function, block);
        for value in function[block].insts.clone() {
            let incoming = if function[value].op == Op::Phi { function.remove_incoming(value, from) } else { None };
            let version = match incoming {
                Some(incoming) => incoming,
                None => {
                    let version = function.duplicate(value);
                    self.rename_args(function, version);
                    function.append(copy, version);
                    version
                }
            };
            self.define(function, value, version, copy);
        }
        if let Some(target) = only {
            Cursor::new(function, copy).jump(target);
        }
        function.redirect(from, block, copy);
        self.join_successors(function, block, copy, |_| true);
        copy
    }

    /// Copies a loop that is entered from `entry`, and returns a block that leads into the copy,
    /// followed by the copies. `position` says where a block stands in `blocks`.
    pub fn copy_loop(
        &mut self,
        function: &mut Function,
        entry: Block,
        blocks: &[Block],
        position: impl Fn(Block) -> Option<usize>,
    ) -> Vec<Block> {
        self.versions.clear();
        let copies: Vec<Block> = [entry].iter().chain(blocks).map(|&block| block_like(function, block)).collect();
        Cursor::new(function, copies[0]).jump(copies[1]);
        for (&block, &copy) in blocks.iter().zip(&copies[1..]) {
            function[copy].hints = function[block].hints;
            for value in function[block].insts.clone() {
                let version = function.duplicate(value);
                function.append(copy, version);
                self.define(function, value, version, copy);
            }
        }
        // An exit may lead to the entry, if that heads an outer loop, and then does so in the copy too.
        let renamed = |block: Block, in_phi: bool| match position(block) {
            Some(at) => copies[at + 1],
            None if in_phi && block == entry => copies[0],
            None => block,
        };
        for (&block, &copy) in blocks.iter().zip(&copies[1..]) {
            self.join_successors(function, block, copy, |to| position(to).is_none());
            for version in function[copy].insts.clone() {
                self.rename_args(function, version);
                let is_phi = function[version].op == Op::Phi;
                for target in function.targets_mut(version) {
                    *target = renamed(*target, is_phi);
                }
            }
        }
        copies
    }

    fn define(&mut self, function: &Function, value: Value, version: Value, block: Block) {
        if function.ty(value) != Type::VOID {
            self.versions.insert(value, version);
            self.definitions.push(Definition { value, version, block });
        }
    }

    /// What a value is in the latest copy.
    pub fn version(&self, value: Value) -> Value {
        self.versions.get(&value).copied().unwrap_or(value)
    }

    fn rename_args(&self, function: &mut Function, user: Value) {
        for arg in function.args_mut(user) {
            *arg = self.version(*arg);
        }
    }

    /// Gives the phis after `copy` what they get from `original`.
    fn join_successors(
        &self,
        function: &mut Function,
        original: Block,
        copy: Block,
        is_outside: impl Fn(Block) -> bool,
    ) {
        let mut successors: SmallVec<[Block; 2]> = function.successors(copy).into();
        successors.dedup();
        for to in successors.into_iter().filter(|&to| is_outside(to)) {
            for phi in SmallVec::<[Value; 8]>::from_slice(function.phis(to)) {
                if let Some(value) = function.incoming(phi, original) {
                    function.add_incoming(phi, self.version(value), copy);
                }
            }
        }
    }

    /// Passes each copied value that leaves its block through a variable, and promotes those.
    pub fn finish(self, function: &mut Function) {
        let mut slots: Vec<Option<Value>> = vec![None; function.value_count()];
        let mut variables = Vec::new();
        let store = |function: &mut Function, slot, value, block| {
            Cursor::new(function, block).emit(Op::Store(Access::default()), Type::VOID, &[slot, value]);
        };
        let mut travels = used_in_other_blocks(function);
        // The version of a phi is its operand, which may be a copied value too.
        for Definition { version, block, .. } in &self.definitions {
            travels[version.index()] |= function[*version].block != *block;
        }
        for Definition { value, version, block } in self.definitions.into_iter().filter(|it| travels[it.value.index()])
        {
            let slot = *slots[value.index()].get_or_insert_with(|| {
                let slot = new_variable(function);
                variables.push((slot, function.ty(value)));
                store(function, slot, value, function[value].block);
                slot
            });
            store(function, slot, version, block);
        }
        let cfg = Cfg::new(function);
        function.remove_unreachable(&cfg);
        for &block in cfg.order() {
            load_from_slots(function, block, &slots);
        }
        function.promote(&cfg, &variables);
    }
}

/// For each value, whether it is used outside its block. A phi uses a value at the end of the block that it comes from.
fn used_in_other_blocks(function: &Function) -> Marks {
    let mut travels = Marks::from_elem(false, function.value_count());
    for user in function.instructions() {
        let is_phi = function[user].op == Op::Phi;
        for (index, &value) in function.args(user).iter().enumerate() {
            let at = if is_phi { function.targets(user)[index] } else { function[user].block };
            travels[value.index()] |= at != function[value].block;
        }
    }
    travels
}

/// A slot for [`Function::promote`], which lies in no block.
pub(super) fn new_variable(function: &mut Function) -> Value {
    function.create(Op::Alloca { bytes: 0, align_log2: 0 }, Type::PTR, Flags::NONE, &[], &[])
}

/// Makes the uses in `block`, and on the edges from it, of values from other blocks read their slots.
fn load_from_slots(function: &mut Function, block: Block, slots: &[Option<Value>]) {
    let reload = |function: &mut Function, user: Value, index: usize| {
        let value = function.args(user)[index];
        if let Some(&Some(slot)) = slots.get(value.index())
            && function[value].block != block
        {
            let ty = function.ty(value);
            function.args_mut(user)[index] =
                Cursor::new(function, block).emit(Op::Load(Access::default()), ty, &[slot]);
        }
    };
    for user in std::mem::take(&mut function[block].insts) {
        if function[user].op != Op::Phi {
            for index in 0..function.args(user).len() {
                reload(function, user, index);
            }
        }
        function.append(block, user);
    }
    for to in SmallVec::<[Block; 2]>::from_slice(function.successors(block)) {
        for phi in SmallVec::<[Value; 8]>::from_slice(function.phis(to)) {
            if let Some(index) = function.targets(phi).iter().position(|&from| from == block) {
                reload(function, phi, index);
            }
        }
    }
}

fn block_like(function: &mut Function, original: Block) -> Block {
    let block = function.add_block(function[original].label.clone());
    function[block].cold = function[original].cold;
    block
}
