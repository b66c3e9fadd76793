//! Inlining: replaces calls of small functions with their bodies, within a budget.
//!
//! Needs nothing of the function.
//! Leaves the callees' stack slots in the entry block, and a phi for each result.

use smallvec::SmallVec;

use crate::ir::{Block, Cursor, Definition, Flags, Function, Module, Op, Signature, Type, Value};

/// Sizes count values before any clean-up, so a callee of this size has a few dozen operations.
const MAX_CALLEE_VALUES: usize = 300;
const MAX_CALLEE_FRAME: u64 = 1024;
const MAX_GROWTH: usize = 4000;
const MAX_DEPTH: u32 = 6;

/// Returns whether it inlined a call.
pub(super) fn run(module: &Module, signature: &Signature, function: &mut Function) -> bool {
    if function.calls.is_empty() {
        return false;
    }
    let mut changed = false;
    let limit = function.value_count() + MAX_GROWTH;
    let callee = |function: &Function, call: Value| callee(module, function, call).filter(|it| suits(it, signature));
    let mut calls: Vec<Value> = function.instructions().filter(|&value| callee(function, value).is_some()).collect();
    for _ in 0..MAX_DEPTH {
        let first_new = function.value_count() as u32;
        // Later calls first, so that no instruction moves to a new block twice.
        for call in calls.drain(..).rev() {
            if let Some(callee) = callee(function, call)
                && function.value_count() + callee.value_count() <= limit
            {
                inline(module, function, call, callee);
                changed = true;
            }
        }
        let new = (first_new..function.value_count() as u32).map(Value);
        calls.extend(new.filter(|&value| callee(function, value).is_some()));
    }
    changed
}

/// Whether the callee's own calls would pass their vectors in the same way from within the caller.
fn suits(callee: &Function, caller: &Signature) -> bool {
    let is_wide = |value: Value| callee.ty(value).lanes() > 1 && callee.ty(value).bytes() > 16;
    callee.instructions().all(|value| match callee[value].op {
        Op::Call(site) if callee.calls[site as usize].register_bits != caller.register_bits => {
            !is_wide(value) && !callee.args(value).iter().copied().any(is_wide)
        }
        _ => true,
    })
}

/// The body of the function that `call` calls, if it is worth inlining.
fn callee<'m>(module: &'m Module, function: &Function, call: Value) -> Option<&'m Function> {
    let Op::Call(_) = function[call].op else { return None };
    let target = function[function.args(call)[0]].op;
    let Op::Address(symbol) = target else { return None };
    let item = module.item(symbol);
    let Definition::Function { body: Some(body), signature, .. } = &item.definition else { return None };
    if item.linkage.may_be_replaced()
        || body.attributes.stays_a_call
        || body.attributes.stack_align_log2.is_some()
        || body.value_count() > MAX_CALLEE_VALUES
    {
        return None;
    }
    let ops = || (0..body.value_count() as u32).map(|index| body[Value(index)].op);
    let frame: u64 = ops().map(|op| if let Op::Alloca { bytes, .. } = op { bytes.into() } else { 0 }).sum();
    // A call through a pointer that turned out to be known has not been checked against its callee.
    let passed = function.args(call)[1..].iter().map(|&arg| function.ty(arg));
    let matches = passed.eq(signature.params.iter().map(|param| param.ty)) && signature.result.ty == function.ty(call);
    (matches && frame <= MAX_CALLEE_FRAME && !function[function[call].block].cold && ops().all(|op| op != target))
        .then_some(body)
}

fn inline(module: &Module, function: &mut Function, call: Value, callee: &Function) {
    let block = function[call].block;
    let rest = function.split_block_at(call, "returned");
    function.attributes.ignores_zero_sign &= callee.attributes.ignores_zero_sign;
    let first_block = function.block_count() as u32;
    for original in callee.blocks() {
        let copy = function.add_block(callee[original].label.clone());
        function[copy].cold = callee[original].cold;
        function[copy].hints = callee[original].hints;
    }
    let values = copy_values(module, function, call, callee);
    let mut results: SmallVec<[(Value, Block); 2]> = SmallVec::new();
    for original in callee.instructions() {
        let copy = values[original.index()];
        let home = Block(first_block + callee[original].block.0);
        for arg in function.args_mut(copy) {
            *arg = values[arg.index()];
        }
        for target in function.targets_mut(copy) {
            target.0 += first_block;
        }
        match function[copy].op {
            Op::Alloca { .. } => function.place(Block::ENTRY, copy),
            Op::Return => {
                if let &[result] = function.args(copy) {
                    results.push((result, home));
                }
                Cursor::new(function, home).jump(rest);
            }
            Op::DeclareScope(_) => {}
            _ => function.append(home, copy),
        }
    }
    Cursor::new(function, block).jump(Block(first_block));
    if function.ty(call) != Type::VOID {
        function.redefine(call, Op::Phi, Flags::NONE, &[]);
        function.place(rest, call);
        for (result, from) in results {
            function.add_incoming(call, result, from);
        }
    }
}

/// A value of the caller for each of the callee; the operands are still the callee's.
fn copy_values(module: &Module, function: &mut Function, call: Value, callee: &Function) -> Vec<Value> {
    let copy = |original: Value| {
        let inst = callee[original];
        let mut op = match inst.op {
            Op::Param(index) => return function.args(call)[index as usize + 1],
            Op::Literal(span) => Op::Literal(function.store_words(callee.words(span).iter().copied())),
            Op::Shuffle(span) => Op::Shuffle(function.store_words(callee.words(span).iter().copied())),
            Op::Call(site) if inst.block != Block::NONE => {
                function.calls.push(callee.calls[site as usize].clone());
                Op::Call(function.calls.len() as u32 - 1)
            }
            op if op.is_leaf() => return function.leaf(op, inst.ty),
            _ if inst.block == Block::NONE => return function.poison(inst.ty),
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
        function[copy].line = function[call].line;
        copy
    };
    (0..callee.value_count() as u32).map(Value).map(copy).collect()
}
