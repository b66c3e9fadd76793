//! Inlining: replaces a call with the body of its callee, where that helps a loop or no optimizer has had its say.
//!
//! Needs nothing of the function.
//! Leaves the callees' stack slots in the entry block, and a phi for each result.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Inputs, passes, slots, splice};
use crate::analysis::{LoopId, Loops};
use crate::ir::{Builtin, Cfg, Definition, Function, Op, Signature, Symbol, Value};

/// Sizes count the instructions of a callee that has been cleaned up, without its cold blocks.
const MAX_CALLEE_SIZE: usize = 200;
/// The most that a callee may have with those blocks, and before its clean-up.
const MAX_WHOLE_SIZE: usize = 600;
const MAX_CALLEE_VALUES: usize = 4000;
/// A callee of this size is no larger than a call of it.
const TINY: usize = 8;
const MAX_CALLEE_FRAME: u64 = 1024;
const MAX_GROWTH: usize = 4000;
/// How many callees may be waiting for the clean-up of their own callees.
const MAX_DEPTH: u32 = 32;

/// The callees of one module, each cleaned up once.
#[derive(Default)]
pub(crate) struct Callees {
    known: RefCell<FxHashMap<Symbol, Option<Rc<Callee>>>>,
    depth: Cell<u32>,
}

struct Callee {
    body: Function,
    size: usize,
    whole_size: usize,
    is_raw: bool,
    has_loop: bool,
    /// Whether its usual path has a call that no vector loop can make.
    has_opaque_call: bool,
}

/// Returns whether it inlined a call.
pub(super) fn run(function: &mut Function, inputs: &Inputs<'_>) -> bool {
    if function.calls.is_empty() {
        return false;
    }

    let mut room = MAX_GROWTH;
    // Later calls first, so that no instruction moves to a new block twice.
    for (call, callee) in choose(function, inputs).into_iter().rev() {
        if callee.whole_size <= room && splice::is_possible(function, call, &callee.body) {
            room -= callee.whole_size;
            splice::inline(inputs.module, function, call, &callee.body);
        }
    }
    room < MAX_GROWTH
}

/// Whether no optimizer has seen a function.
fn is_raw(function: &Function, inputs: &Inputs<'_>) -> bool {
    !inputs.module.is_optimized || slots::has_variables(function)
}

/// The calls to inline, in the order of the function.
fn choose(function: &Function, inputs: &Inputs<'_>) -> Vec<(Value, Rc<Callee>)> {
    let calls = function.instructions().filter(|&call| !function[function[call].block].cold);
    let mut chosen = Vec::from_iter(calls.filter_map(|call| Some((call, callee(function, inputs, call)?))));
    let is_raw = !chosen.is_empty() && is_raw(function, inputs);
    let is_due =
        |callee: &Callee| callee.whole_size <= TINY || (is_raw || callee.is_raw) && !function.attributes.is_small;
    if chosen.iter().all(|(_, callee)| is_due(callee)) {
        return chosen;
    }
    let loops = Loops::new(&Cfg::new(function));
    let helped = loops_to_help(function, &loops, &chosen);
    chosen.retain(|(call, callee)| {
        is_due(callee) || loops.around(function[*call].block).is_some_and(|id| helped[id.index()])
    });
    chosen
}

/// For each loop, whether it could vectorize without its calls: it is innermost, and each on its usual path can go.
fn loops_to_help(function: &Function, loops: &Loops, inlinable: &[(Value, Rc<Callee>)]) -> Vec<bool> {
    let callees: FxHashMap<Value, &Callee> = inlinable.iter().map(|(call, callee)| (*call, &**callee)).collect();
    let is_helped = |id: LoopId| {
        let blocks = loops.blocks(id).iter().filter(|&&block| !function[block].cold);
        let mut size = 0;
        loops.is_innermost(id)
            && blocks.flat_map(|&block| &function[block].insts).all(|value| {
                let callee = callees.get(value);
                size += callee.map_or(1, |callee| callee.size);
                size <= 2 * MAX_CALLEE_SIZE
                    && callee.map_or(!is_opaque_call(function, *value), |it| !it.has_opaque_call && !it.has_loop)
            })
    };
    let mut helped = vec![false; loops.all().count()];
    loops.all().filter(|_| !function.attributes.is_small).for_each(|id| helped[id.index()] = is_helped(id));
    helped
}

/// The test that follows an `invoke` goes with it.
fn is_opaque_call(function: &Function, value: Value) -> bool {
    function.call_site(value).is_some_and(|site| !site.effects.returns && site.builtin != Some(Builtin::Thrown))
}

/// The callee of a call, if it could be inlined there.
fn callee(function: &Function, inputs: &Inputs<'_>, call: Value) -> Option<Rc<Callee>> {
    let site = function.call_site(call)?;
    let Op::Address(symbol) = function[function.args(call)[0]].op else { return None };
    let item = inputs.module.item(symbol);
    let Definition::Function { body: Some(body), signature, .. } = &item.definition else { return None };
    // A call through a pointer that turned out to be known has not been checked against its callee.
    let passed = function.args(call)[1..].iter().enumerate().map(|(at, &arg)| (function.ty(arg), site.copy_of(at)));
    let matches = passed.eq(signature.params.iter().map(|param| (param.ty, param.copied)))
        && (signature.result.ty, &signature.spread) == (function.ty(call), &site.spread);
    let may_go =
        !item.may_differ_elsewhere() && !body.attributes.stays_a_call && body.attributes.stack_align_log2.is_none();
    if !matches || !may_go || signature.variadic || body.value_count() > MAX_CALLEE_VALUES {
        return None;
    }
    let callee = inputs.callees.get(symbol, signature, body, inputs)?;
    suits(&callee.body, inputs.signature).then_some(callee)
}

/// Whether the callee's own calls would pass their vectors in the same way from within the caller.
fn suits(callee: &Function, caller: &Signature) -> bool {
    let is_wide = |value: Value| callee.ty(value).lanes() > 1 && callee.ty(value).bytes() > 16;
    callee.instructions().all(|value| match callee.call_site(value) {
        Some(site) if site.register_bits != caller.register_bits => {
            !is_wide(value) && !callee.args(value).iter().copied().any(is_wide)
        }
        _ => true,
    })
}

impl Callees {
    /// A function that calls itself finds nothing here while it is being cleaned up.
    fn get(&self, symbol: Symbol, signature: &Signature, body: &Function, inputs: &Inputs<'_>) -> Option<Rc<Callee>> {
        if let Some(known) = self.known.borrow().get(&symbol) {
            return known.clone();
        }
        if self.depth.get() == MAX_DEPTH {
            return None;
        }
        self.known.borrow_mut().insert(symbol, None);
        self.depth.update(|depth| depth + 1);
        let callee = Callee::new(symbol, body, &Inputs { signature, ..*inputs }).map(Rc::new);
        self.depth.update(|depth| depth - 1);
        self.known.borrow_mut().insert(symbol, callee.clone());
        callee
    }
}

impl Callee {
    fn new(symbol: Symbol, original: &Function, inputs: &Inputs<'_>) -> Option<Callee> {
        let is_raw = is_raw(original, inputs);
        if !is_raw && original.instructions().count() > MAX_WHOLE_SIZE {
            return None;
        }
        let mut body = original.clone();
        let Ok(_) = passes::FOR_INLINING.run(&mut body, inputs, |_, _, _| Ok::<(), std::convert::Infallible>(()));
        let usual = || body.instructions().filter(|&value| !body[body[value].block].cold);
        let slot_bytes = |value: Value| if let Op::Alloca { bytes, .. } = body[value].op { bytes.into() } else { 0 };
        let needs_own_frame = |value: Value| {
            matches!(body.builtin(value), Some(Builtin::Allocate { .. } | Builtin::SaveStack | Builtin::RestoreStack))
                || body.args(value).iter().any(|&arg| body[arg].op == Op::Address(symbol))
        };
        let [size, whole_size] = [usual().count(), body.instructions().count()];
        let fits = size <= MAX_CALLEE_SIZE
            && whole_size <= MAX_WHOLE_SIZE
            && body.instructions().map(slot_bytes).sum::<u64>() <= MAX_CALLEE_FRAME
            && !body.instructions().any(needs_own_frame);
        let has_opaque_call = usual().any(|value| is_opaque_call(&body, value));
        let has_loop = fits && Loops::new(&Cfg::new(&body)).all().next().is_some();
        fits.then_some(Callee { body, size, whole_size, is_raw, has_loop, has_opaque_call })
    }
}
