//! In a loop of one block, a load of what was stored a few iterations before becomes a value that
//! phis carry, which takes store forwarding off the critical path. Scalar and vector loops alike.

use smallvec::SmallVec;

use super::memory::{Place, accessed_type, may_not_return, writes};
use crate::analysis::{Aliases, Linear};
use crate::ir::{Block, Cursor, Flags, Function, Op, Type, Value};

const MAX_DISTANCE: i64 = 8;
/// The most phis that one loop gains; more would spill.
const MAX_PHIS: i64 = 10;
const MAX_ACCESSES: usize = 48;
/// The first values are loaded from between two addresses that are accessed, less than a page apart.
const MAX_GAP_BYTES: i64 = 4096;
const MAX_DEPTH: u32 = 8;

struct Access {
    value: Value,
    /// In terms of the block's phis and of values from outside it; `None` if it is no plain access.
    address: Option<Linear<Value>>,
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
    let stores: SmallVec<[_; 8]> = addresses(|op| matches!(op, Op::Store(_))).map(|it| (it, base(it))).collect();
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
        Access { value, address: is_plain.then(|| linear(function, function.args(value)[0], MAX_DEPTH)) }
    };
    let accesses: Vec<Access> = touching.iter().map(describe).collect();
    let mut phis = 0;
    let mut count = 0;
    for (position, Access { value: load, address }) in accesses.iter().enumerate() {
        let (Op::Load(_), Some(address)) = (function[*load].op, address) else { continue };
        let Some(step) = step(function, block, address) else { continue };
        let Some((store, distance)) = source(function, aliases, &accesses, position, step) else { continue };
        if phis + distance <= MAX_PHIS {
            phis += distance;
            count += 1;
            carry(function, entry, *load, address, step, distance, function.args(store)[1]);
        }
    }
    Some(count)
}

fn linear(function: &Function, value: Value, depth: u32) -> Linear<Value> {
    let sum = |a: Value, a_factor: i64, b: Value, b_factor: i64| {
        let mut sum = linear(function, a, depth - 1).scaled(a_factor);
        sum.add(&linear(function, b, depth - 1), b_factor);
        sum
    };
    match (function[value].op, function.args(value)) {
        (Op::Const(bits), _) => Linear::constant(bits as i64),
        (op, &[a, b]) if depth > 0 && function.ty(b) == Type::I64 => match (op, function.as_int(b)) {
            (Op::Gep(scale), _) => sum(a, 1, b, scale as i64),
            (Op::Add, _) => sum(a, 1, b, 1),
            (Op::Or, _) if function[value].flags.contains(Flags::DISJOINT) => sum(a, 1, b, 1),
            (Op::Sub, _) => sum(a, 1, b, -1),
            (Op::Mul, Some(factor)) => sum(a, factor, b, 0),
            (Op::Shl, Some(count @ 0..63)) => sum(a, 1 << count, b, 0),
            _ => Linear::term(value),
        },
        _ => Linear::term(value),
    }
}

/// The bytes by which an address moves in each iteration, if it has one base and moves steadily.
fn step(function: &Function, block: Block, address: &Linear<Value>) -> Option<i64> {
    let mut total = 0_i64;
    for &(term, factor) in address.terms.iter().filter(|(term, _)| function[*term].block == block) {
        let next = if function[term].op == Op::Phi { function.incoming(term, block)? } else { return None };
        total = total.checked_add(Linear::term(term).distance_to(&linear(function, next, 2))?.checked_mul(factor)?)?;
    }
    let mut bases = address.terms.iter().filter(|(term, _)| function.ty(*term).is_ptr());
    (total != 0
        && total.unsigned_abs() < MAX_GAP_BYTES as u64
        && matches!((bases.next(), bases.next()), (Some((_, 1)), None)))
    .then_some(total)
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
    let place = Place::of(function, load);
    let ty = function.ty(load);
    let mut found = None;
    for (at, writer) in accesses.iter().enumerate().filter(|(_, it)| writes(function, it.value)) {
        let Some(gap) = writer.address.as_ref().and_then(|written| address.distance_to(written)) else {
            if place.may_be_written(function, aliases, writer.value, true) {
                return None;
            }
            continue;
        };
        let written = accessed_type(function, writer.value);
        let phase = gap.rem_euclid(step.abs());
        if phase >= place.bytes && phase + i64::from(written.bytes()) <= step.abs() {
            continue;
        }
        let is_exact =
            phase == 0 && written == ty && place.bytes <= step.abs() && gap.unsigned_abs() < MAX_GAP_BYTES as u64;
        let is_earlier = is_exact && (i64::from(at > position)..=MAX_DISTANCE).contains(&(gap / step));
        if !is_earlier || found.replace((writer.value, gap / step)).is_some() {
            return None;
        }
    }
    found
}

/// Makes `load` the value that `stored` had `distance` iterations before.
fn carry(
    function: &mut Function,
    entry: Block,
    load: Value,
    address: &Linear<Value>,
    step: i64,
    distance: i64,
    stored: Value,
) {
    let block = function[load].block;
    let ty = function.ty(load);
    let mut cursor = Cursor::new(function, entry);
    let mut terms = address.terms.clone();
    terms.sort_by_key(|&(term, _)| !cursor.ty(term).is_ptr());
    let at_start = |function: &Function, term: Value| {
        if function[term].block == block { function.incoming(term, entry).unwrap_or(term) } else { term }
    };
    let first = terms[1..].iter().fold(at_start(cursor.function, terms[0].0), |base, &(term, factor)| {
        let index = at_start(cursor.function, term);
        let factor = cursor.int(Type::I64, factor);
        let bytes = cursor.binary(Op::Mul, index, factor);
        cursor.emit(Op::Gep(1), Type::PTR, &[base, bytes])
    });
    let carried = (0..distance).rev().fold(stored, |younger, iteration| {
        cursor.block = entry;
        let address = cursor.offset(first, address.constant.wrapping_add(iteration * step));
        // The loop may end before this iteration, so nothing that its load promises need hold.
        let initial = cursor.emit(Op::Load(Default::default()), ty, &[address]);
        cursor.block = block;
        cursor.phi(ty, &[(initial, entry), (younger, block)])
    });
    function.redefine(load, Op::Bitcast, Flags::NONE, &[carried]);
}
