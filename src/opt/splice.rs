//! Puts a copy of a callee in the place of a call. If the call catches, so does each in the copy that may unwind.
//!
//! Needs the callee's signature to match the call.
//! Leaves its stack slots in the entry block, and a phi for the result.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::ir::{Block, Builtin, Cursor, Flags, Function, Handler, Module, Op, Type, Value};

/// Where a catching call goes if its callee unwinds.
struct Catcher {
    handler: Arc<Handler>,
    pad: Block,
    /// The block whose branch leads there.
    from: Block,
}

/// Whether one personality serves both, and the call lets exceptions pass or else is followed by the test for one.
pub(super) fn is_possible(function: &Function, call: Value, callee: &Function) -> bool {
    let personalities = [function, callee].map(|it| it.attributes.personality);
    let agree = personalities[0] == personalities[1] || personalities.contains(&None);
    agree
        && (function.call_site(call).is_some_and(|site| site.handler.is_none()) || test_after(function, call).is_some())
}

/// The test for an exception that ends the block of a call, if nothing between has an effect.
fn test_after(function: &Function, call: Value) -> Option<Value> {
    let block = function[call].block;
    let branch = function.terminator(block)?;
    let [thrown] = function.made_by(branch, Op::Branch)?;
    let insts = &function[block].insts;
    let mut effects = insts[..insts.len() - 1].iter().rev().filter(|&&value| function.has_effect(value));
    let is_next = function.builtin(thrown) == Some(Builtin::Thrown)
        && effects.next() == Some(&thrown)
        && effects.next() == Some(&call);
    is_next.then_some(thrown)
}

pub(super) fn inline(module: &Module, function: &mut Function, call: Value, callee: &Function) {
    let block = function[call].block;
    let site = function.call_site(call).expect("it is a call").clone();
    let thrown = site.handler.as_ref().and_then(|_| test_after(function, call));
    let rest = function.split_block_at(call, "returned");
    function[rest].cold = function[block].cold;
    function.attributes.ignores_zero_sign &= callee.attributes.ignores_zero_sign;
    function.attributes.personality = function.attributes.personality.or(callee.attributes.personality);
    for &(position, extent) in &site.copies {
        let slot = Op::Alloca { bytes: extent.bytes, align_log2: extent.align_log2 };
        let copy = Cursor::new(function, Block::ENTRY).emit(slot, Type::PTR, &[]);
        let original = std::mem::replace(&mut function.args_mut(call)[position + 1], copy);
        let length = function.constant(Type::I64, extent.bytes.into());
        Cursor::new(function, block).emit(Op::MemCpy, Type::VOID, &[copy, original, length]);
    }
    let first_block = function.block_count() as u32;
    let first_value = function.value_count() as u32;
    let results = copy_body(module, function, call, callee, rest);
    Cursor::new(function, block).jump(Block(first_block));
    if function.ty(call) != Type::VOID {
        function.redefine(call, Op::Phi, Flags::NONE, &[]);
        function.place(rest, call);
        for (result, from) in results {
            function.add_incoming(call, result, from);
        }
    }
    if let Some((thrown, handler)) = thrown.zip(site.handler) {
        let catcher = Catcher { handler, pad: function.successors(rest)[0], from: rest };
        for value in (first_value..function.value_count() as u32).rev().map(Value) {
            catcher.take_over(function, value);
        }
        let never = function.constant(Type::I1, 0);
        function.redefine(thrown, Op::Freeze, Flags::NONE, &[never]);
        let normal = function.successors(rest)[1];
        function.remove_predecessor(catcher.pad, rest);
        Cursor::new(function, rest).jump(normal);
    }
}

/// Returns what each return gives, and where from. They lead to `rest`.
fn copy_body(
    module: &Module,
    function: &mut Function,
    call: Value,
    callee: &Function,
    rest: Block,
) -> SmallVec<[(Value, Block); 2]> {
    let mut blocks = vec![Block::NONE; callee.block_count()];
    for original in callee.blocks().filter(|&block| !callee[block].insts.is_empty()) {
        let copy = function.add_block(callee[original].label.clone());
        function[copy].cold = callee[original].cold;
        function[copy].hints = callee[original].hints;
        blocks[original.index()] = copy;
    }
    let mut copies: Vec<Option<Value>> = vec![None; callee.value_count()];
    for original in callee.instructions() {
        copies[original.index()] = Some(copy_instruction(module, function, callee, original));
    }
    let mut results = SmallVec::new();
    for original in callee.instructions() {
        let copy = copies[original.index()].expect("each instruction has a copy");
        let home = blocks[callee[original].block.index()];
        function[copy].line = function[call].line;
        for (position, &arg) in callee.args(original).iter().enumerate() {
            function.args_mut(copy)[position] =
                copies[arg.index()].unwrap_or_else(|| copy_leaf(function, call, callee, arg));
        }
        for target in function.targets_mut(copy) {
            *target = blocks[target.index()];
        }
        match function[copy].op {
            Op::Alloca { .. } => function.place(Block::ENTRY, copy),
            Op::Return => {
                results.extend(function.args(copy).first().map(|&result| (result, home)));
                Cursor::new(function, home).jump(rest);
            }
            Op::DeclareScope(_) => {}
            _ => function.append(home, copy),
        }
    }
    results
}

fn copy_leaf(function: &mut Function, call: Value, callee: &Function, leaf: Value) -> Value {
    let ty = callee.ty(leaf);
    match callee[leaf].op {
        Op::Param(index) => function.args(call)[index as usize + 1],
        Op::Literal(span) => {
            let words = function.store_words(callee.words(span).iter().copied());
            function.create(Op::Literal(words), ty, Flags::NONE, &[], &[])
        }
        op if op.is_leaf() => function.leaf(op, ty),
        // Only a block that is never reached can use what lies in none.
        _ => function.poison(ty),
    }
}

/// Its operands and targets are still the callee's.
fn copy_instruction(module: &Module, function: &mut Function, callee: &Function, original: Value) -> Value {
    let inst = callee[original];
    let mut op = match inst.op {
        Op::Shuffle(span) => Op::Shuffle(function.store_words(callee.words(span).iter().copied())),
        Op::Call(site) => function.add_call_site(callee.calls[site as usize].clone()),
        op => op,
    };
    // Scopes and invariance hold for one call, not for all that the caller makes.
    if let Some(access) = op.access_mut() {
        let tag = &module.alias_tags[usize::from(access.tag)];
        if !tag.scopes.is_empty() || !tag.disjoint_from.is_empty() {
            access.tag = 0;
        }
        access.invariant = false;
    }
    let copy = function.create(op, inst.ty, inst.flags, callee.args(original), callee.targets(original));
    function[copy].chance = inst.chance;
    copy
}

impl Catcher {
    /// Makes an instruction that would unwind lead to the pad.
    fn take_over(&self, function: &mut Function, value: Value) {
        let Op::Call(number) = function[value].op else { return };
        let site = &mut function.calls[number as usize];
        match (site.builtin, &site.handler) {
            (Some(Builtin::Resume), _) => {
                site.builtin = Some(Builtin::Raise);
                let block = function[value].block;
                Cursor::new(function, block).jump(self.pad);
                self.join_pad(function, block);
            }
            (_, Some(inner)) => site.handler = Some(Arc::new(inner.within(&self.handler))),
            _ if site.may_unwind => {
                site.catch_with(self.handler.clone());
                let block = function[value].block;
                let returned = function.split_block_at(value, "returned");
                function[returned].cold = function[block].cold;
                function.append(block, value);
                let mut cursor = Cursor::new(function, block);
                let thrown = cursor.builtin(Builtin::Thrown, Type::I1, &[]);
                cursor.branch(thrown, self.pad, returned);
                self.join_pad(function, block);
            }
            _ => {}
        }
    }

    fn join_pad(&self, function: &mut Function, block: Block) {
        for phi in function.phis(self.pad).to_vec() {
            let value = function.incoming(phi, self.from).expect("a phi has a value for each way in");
            function.add_incoming(phi, value, block);
        }
    }
}
