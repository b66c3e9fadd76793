//! In a loop of one block, a load of what was stored a few iterations before becomes a value that
//! phis carry, which takes store forwarding off the critical path. Scalar and vector loops alike.
//!
//! Needs rotated loops. Leaves the edges as they were, with the first values loaded in the preheader.

use smallvec::SmallVec;

use super::memory::{Footprint, accessed_type, may_not_return, writes};
use crate::analysis::{Affine, Aliases, Dependence, Linear, Reading, Scope, dependence, split_offset};
use crate::ir::{Block, Cursor, Flags, Function, Op, Type, Value, few_of};

const MAX_DISTANCE: i64 = 8;
/// The most phis that one loop gains; more would spill.
const MAX_PHIS: i64 = 10;
const MAX_ACCESSES: usize = 48;
/// The first values are loaded from between two addresses that are accessed, less than a page apart.
const MAX_GAP_BYTES: i64 = 4096;
const MAX_DEPTH: u32 = 8;

struct Access {
    value: Value,
    /// There is none unless it is a plain access that moves steadily.
    address: Option<Affine<Value>>,
}

/// Returns whether it replaced a load; the folder must then run.
pub(super) fn run(function: &mut Function, aliases: &Aliases<'_>) -> bool {
    let mut changed = false;
    for block in function.blocks() {
        if function.successors(block).contains(&block) && reloads_a_stored_array(function, block) {
            changed |= carry_loads(function, aliases, block).is_some_and(|count| count > 0);
        }
    }
    changed
}

/// A quick test: some load has the base of a store, but the address of none.
fn reloads_a_stored_array(function: &Function, block: Block) -> bool {
    let base = |address: Value| {
        let inner = |&it: &Value| matches!(function[it].op, Op::Gep(_)).then(|| function.args(it)[0]);
        std::iter::successors(Some(address), inner).take(MAX_DEPTH as usize).last()
    };
    let addresses = |is_kind: fn(Op) -> bool| {
        let accesses = function[block].insts.iter().filter(move |&&value| is_kind(function[value].op));
        accesses.take(MAX_ACCESSES).map(|&value| function.args(value)[0])
    };
    let stores: SmallVec<[_; 8]> = few_of(addresses(|op| matches!(op, Op::Store(_))).map(|it| (it, base(it))));
    let is_reloaded = |address: Value| {
        let own = base(address);
        stores.iter().any(|&(_, other)| other == own) && stores.iter().all(|&(other, _)| other != address)
    };
    !stores.is_empty() && addresses(|op| matches!(op, Op::Load(_))).any(is_reloaded)
}

fn carry_loads(function: &mut Function, aliases: &Aliases<'_>, block: Block) -> Option<usize> {
    let &[a, b] = function.targets(*function.phis(block).first()?) else { return None };
    let entry = if a == block { b } else { a };
    let insts = &function[block].insts;
    let is_obstacle =
        |&value: &Value| may_not_return(function, value) || matches!(function[value].op, Op::DeclareScope(_));
    let touching: SmallVec<[Value; 16]> =
        insts.iter().copied().filter(|&value| function.touches_memory(value)).collect();
    if touching.len() > MAX_ACCESSES || function.successors(entry).len() != 1 || insts.iter().any(is_obstacle) {
        return None;
    }
    let describe = |&value: &Value| {
        let is_plain = matches!(function[value].op, Op::Load(it) | Op::Store(it) if it.is_plain());
        let is_plain = is_plain && !accessed_type(function, value).is_pair();
        let mut scope = OneBlock { function, block, entry, depth: 0 };
        Access { value, address: if is_plain { scope.form(function.args(value)[0], Reading::Wrapping) } else { None } }
    };
    let accesses: Vec<Access> = touching.iter().map(describe).collect();
    let mut phis = 0;
    let mut count = 0;
    for (position, Access { value: load, address }) in accesses.iter().enumerate() {
        let (Op::Load(_), Some(address)) = (function[*load].op, address) else { continue };
        let Some(step) = step(function, address) else { continue };
        let Some((store, distance)) = source(function, aliases, &accesses, position, step) else { continue };
        if phis + distance <= MAX_PHIS {
            phis += distance;
            count += 1;
            carry(function, entry, *load, address, distance, function.args(store)[1]);
        }
    }
    Some(count)
}

/// A loop of one block, and the block that it is entered from.
struct OneBlock<'f> {
    function: &'f Function,
    block: Block,
    entry: Block,
    depth: u32,
}

impl Scope for OneBlock<'_> {
    type Value = Value;
    type Graph = Function;

    fn graph(&self) -> &Function {
        self.function
    }

    fn form(&mut self, value: Value, reading: Reading) -> Option<Affine<Value>> {
        let function = self.function;
        if let Some(number) = function.as_int(value) {
            return Some(Affine::fixed(Linear::constant(number)));
        }
        if !matches!(function.ty(value), Type::I64 | Type::PTR) {
            return None;
        }
        let is_inside = function[value].block == self.block;
        if is_inside && function[value].op == Op::Phi {
            let (counter, step) = split_offset(function, function.incoming(value, self.block)?);
            let start = self.form(function.incoming(value, self.entry)?, reading)?.start;
            return (counter == value).then(|| Affine::new(start, Linear::constant(step)));
        }
        self.depth += 1;
        let form = if self.depth <= MAX_DEPTH { self.operation_form(value, reading) } else { None };
        self.depth -= 1;
        form.or_else(|| (!is_inside).then(|| Affine::fixed(Linear::term(value))))
    }
}

/// The bytes by which an address moves in each iteration, if it has one base and moves steadily.
fn step(function: &Function, address: &Affine<Value>) -> Option<i64> {
    let step = address.step.as_constant()?;
    let mut bases = address.start.terms.iter().filter(|(term, _)| function.ty(*term).is_ptr());
    let has_one_base = matches!((bases.next(), bases.next()), (Some((_, 1)), None));
    (has_one_base && (1..MAX_GAP_BYTES as u64).contains(&step.unsigned_abs())).then_some(step)
}

/// The only store that writes what the load at `position` reads, and how many iterations earlier.
fn source(
    function: &Function,
    aliases: &Aliases<'_>,
    accesses: &[Access],
    position: usize,
    step: i64,
) -> Option<(Value, i64)> {
    let load = accesses[position].value;
    let address = accesses[position].address.as_ref()?;
    let place = Footprint::of(function, load);
    let mut found = None;
    for (at, writer) in accesses.iter().enumerate().filter(|(_, it)| writes(function, it.value)) {
        let relation = writer.address.as_ref().map_or(Dependence::Unknown, |written| {
            dependence((address, place.bytes), (written, accessed_type(function, writer.value).bytes().into()))
        });
        let iterations = match relation {
            Dependence::None => continue,
            Dependence::Unknown if !place.may_be_written(function, aliases, writer.value, true) => continue,
            Dependence::At(distances) if distances[0].least == distances[0].most => distances[0].least,
            _ => return None,
        };
        let gap = address.start.distance_to(&writer.address.as_ref()?.start)?;
        let is_exact = gap == iterations * step && accessed_type(function, writer.value) == function.ty(load);
        let is_earlier = (i64::from(at > position)..=MAX_DISTANCE).contains(&iterations);
        if !is_exact || !is_earlier || gap.abs() >= MAX_GAP_BYTES || found.is_some() {
            return None;
        }
        found = Some((writer.value, iterations));
    }
    found
}

/// Makes `load` the value that `stored` had `distance` iterations before.
fn carry(function: &mut Function, entry: Block, load: Value, address: &Affine<Value>, distance: i64, stored: Value) {
    let block = function[load].block;
    let ty = function.ty(load);
    let mut cursor = Cursor::new(function, entry);
    let mut terms = address.start.terms.clone();
    terms.sort_by_key(|&(term, _)| !cursor.ty(term).is_ptr());
    let mut first = terms[0].0;
    for &(index, factor) in &terms[1..] {
        let bytes = cursor.with_constant(Op::Mul, index, factor as u128);
        first = cursor.emit(Op::Gep(1), Type::PTR, &[first, bytes]);
    }
    let mut carried = stored;
    for iteration in (0..distance).rev() {
        cursor.block = entry;
        let address = cursor.offset(first, address.start.constant.wrapping_add(iteration * address.step.constant));
        // The loop may end before this iteration, so nothing that its load promises need hold.
        let initial = cursor.emit(Op::Load(Default::default()), ty, &[address]);
        cursor.block = block;
        carried = cursor.phi(ty, &[(initial, entry), (carried, block)]);
    }
    function.redefine(load, Op::Bitcast, Flags::NONE, &[carried]);
}
