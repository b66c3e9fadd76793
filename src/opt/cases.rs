//! A long `IN` list or `CASE`: a switch that only tests for membership, or picks constants, becomes lookups in tables.
//!
//! Keys that lie close together index a table directly. Others are hashed to one of two places (cuckoo hashing).

use super::switch::{Range, test};
use crate::ir::{Block, Cursor, Function, IntPredicate, Label, Op, Type, Value};

const MAX_ENTRIES: u128 = Type::MAX_LANES as u128;
/// The most entries that are worth keeping narrow, since a machine may permute them.
const MAX_NARROW_ENTRIES: usize = 128;
/// The most ranges that are quicker to test one by one: beside a bit set, and beside hashing.
const FEW_RANGES: usize = 6;
const FEW_SPARSE_RANGES: usize = 24;
const HASH_TRIALS: u32 = 16;
const MAX_EVICTIONS: usize = 64;

/// Replaces a switch with these ranges of cases, if it is of either kind.
pub(super) fn tabulate(function: &mut Function, switch: Value, ranges: &[Range]) -> Option<()> {
    let block = function[switch].block;
    let tested = function.args(switch)[0];
    let default = function.targets(switch)[0];
    if function.ty(tested).bits() > 64 {
        return None;
    }
    if ranges.iter().all(|range| range.target == ranges[0].target) {
        let cursor = &mut Cursor::new(function, block);
        let is_member = membership(cursor, tested, ranges)?;
        cursor.branch(is_member, ranges[0].target, default);
        return Some(());
    }
    let (join, _) = way_on(function, block, ranges[0].target);
    let phis = function.phis(join).to_vec();
    // No table holds more.
    if ranges.len() as u128 > MAX_ENTRIES {
        return None;
    }
    let rows: Vec<Vec<u64>> =
        ranges.iter().map(|it| constants(function, block, it.target, join)).collect::<Option<_>>()?;
    let otherwise = constants(function, block, default, join);
    let index = Index::new(ranges, function.ty(tested))?;
    let mut targets = function.targets(switch).to_vec();
    targets.sort_unstable();
    targets.dedup();
    for target in targets.into_iter().filter(|&target| target != default || otherwise.is_some()) {
        function.remove_predecessor(target, block);
    }
    let found = function.add_block(Label::Generated("case"));
    let cursor = &mut Cursor::new(function, block);
    let places = index.places(cursor, tested);
    for (column, phi) in phis.into_iter().enumerate() {
        let filler = otherwise.as_ref().map_or(0, |row| row[column]);
        let value = pick(cursor, &places, cursor.ty(phi), &|range| rows[range][column], filler);
        cursor.function.add_incoming(phi, value, found);
    }
    if otherwise.is_some() {
        cursor.jump(found);
    } else {
        let is_member = pick(cursor, &places, Type::I1, &|_| 1, 0);
        cursor.branch(is_member, found, default);
    }
    Cursor::new(function, found).jump(join);
    Some(())
}

/// The first block with any work on the way from `block` through `target`, and the one before that.
fn way_on(function: &Function, block: Block, target: Block) -> (Block, Block) {
    match function[target].insts[..] {
        [only] if function[only].op == Op::Jump => (function.targets(only)[0], target),
        _ => (target, block),
    }
}

/// What the phis of `join` get by way of `target`, if those are all numbers.
fn constants(function: &Function, block: Block, target: Block, join: Block) -> Option<Vec<u64>> {
    let (_, from) = Some(way_on(function, block, target)).filter(|way| way.0 == join)?;
    let constant = |&phi: &Value| {
        let ty = function.ty(phi);
        let is_number = ty.is_scalar() && !ty.is_ptr() && ty.bits() <= 64;
        Some(function.as_constant(function.incoming(phi, from).filter(|_| is_number)?)? as u64)
    };
    function.phis(join).iter().map(constant).collect()
}

/// The lowest key, and the number of keys from there to the highest. Negative keys may come first.
fn span(ranges: &[Range], ones: u128) -> (u128, u128) {
    let gap = |at: usize| ranges[at].first.wrapping_sub(ranges[(at + ranges.len() - 1) % ranges.len()].last) & ones;
    let lowest = (0..ranges.len()).rev().max_by_key(|&at| gap(at)).unwrap_or(0);
    (ranges[lowest].first, ones + 2 - gap(lowest))
}

fn keys(ranges: &[Range]) -> impl Iterator<Item = (u128, usize)> {
    ranges.iter().enumerate().flat_map(|(number, range)| (range.first..=range.last).map(move |key| (key, number)))
}

/// How far a value lies above the lowest key, but at most `count`. It is as narrow as may be.
fn distance(cursor: &mut Cursor<'_>, tested: Value, (lowest, count): (u128, u128)) -> Value {
    let distance = cursor.with_constant(Op::Sub, tested, lowest);
    let distance = cursor.with_constant(Op::UMin, distance, count.min(cursor.ty(tested).ones()));
    cursor.resize(
        Op::ZExt,
        distance,
        if count < 256 {
            8
        } else if count < MAX_ENTRIES {
            16
        } else {
            32
        },
    )
}

fn look_up(cursor: &mut Cursor<'_>, ty: Type, entries: &[u64], index: Value) -> Value {
    let room = entries.len().next_power_of_two().max(2);
    let lanes = entries.iter().copied().chain(std::iter::repeat(0)).take(room);
    let table = cursor.function.vector_constant(Type::vector(ty, room as u32), lanes);
    let index = cursor.resize(Op::ZExt, index, ty.bits());
    cursor.emit(Op::Lookup, ty, &[table, index])
}

fn membership(cursor: &mut Cursor<'_>, tested: Value, ranges: &[Range]) -> Option<Value> {
    let span = span(ranges, cursor.ty(tested).ones());
    let fits_a_set = span.1 < MAX_ENTRIES || span.1 < 32 * MAX_ENTRIES && ranges.len() > FEW_SPARSE_RANGES / 2;
    if fits_a_set && ranges.len() > FEW_RANGES {
        return Some(in_bit_set(cursor, tested, ranges, span));
    }
    if ranges.len() <= FEW_SPARSE_RANGES {
        let tests: Vec<Value> = ranges.iter().map(|range| test(cursor, tested, range)).collect();
        return tests.into_iter().reduce(|any, test| cursor.binary(Op::Or, any, test));
    }
    let index = Index::hashed(ranges)?;
    let hits = index.places(cursor, tested).into_iter().filter_map(|place| place.is_hit);
    hits.reduce(|any, hit| cursor.binary(Op::Or, any, hit))
}

/// A short set is kept in bytes, of which a register has the most.
fn in_bit_set(cursor: &mut Cursor<'_>, tested: Value, ranges: &[Range], span: (u128, u128)) -> Value {
    let ty = if span.1 < MAX_ENTRIES { Type::I8 } else { Type::I32 };
    let width = u128::from(ty.bits());
    let ones = cursor.ty(tested).ones();
    let mut words = vec![0; (span.1.min(ones) / width + 1) as usize];
    for bit in keys(ranges).map(|(key, _)| key.wrapping_sub(span.0) & ones) {
        words[(bit / width) as usize] |= 1 << (bit % width);
    }
    let bit = distance(cursor, tested, span);
    let number = cursor.with_constant(Op::LShr, bit, width.ilog2().into());
    let word = look_up(cursor, ty, &words, number);
    let bit = cursor.resize(Op::ZExt, bit, ty.bits());
    let place = cursor.with_constant(Op::And, bit, width - 1);
    let mask = if ty == Type::I8 {
        look_up(cursor, ty, &[1, 2, 4, 8, 16, 32, 64, 128], place)
    } else {
        let one = cursor.constant(ty, 1);
        cursor.binary(Op::Shl, one, place)
    };
    let kept = cursor.binary(Op::And, word, mask);
    cursor.compare_constant(IntPredicate::Ne, kept, 0)
}

/// The key in each place of a table, with the number of its range.
type Slots = Vec<Option<(u128, usize)>>;

/// Where each key is kept.
enum Index {
    /// By its distance from the lowest. The last place is for all others.
    Direct(u128, Slots),
    /// In either of two tables, by a hash with these factors.
    Hashed([u32; 3], [Slots; 2]),
}

/// Where a value is sought in one table, and whether the key there is that value, unless it must be.
struct Place<'s> {
    slots: &'s Slots,
    index: Value,
    is_hit: Option<Value>,
}

impl Index {
    fn new(ranges: &[Range], ty: Type) -> Option<Index> {
        let (lowest, count) = span(ranges, ty.ones());
        if count >= MAX_ENTRIES {
            return (ranges.len() > FEW_SPARSE_RANGES / 2).then(|| Index::hashed(ranges))?;
        }
        let mut slots = vec![None; count.min(ty.ones()) as usize + 1];
        for (key, range) in keys(ranges) {
            slots[(key.wrapping_sub(lowest) & ty.ones()) as usize] = Some((key, range));
        }
        Some(Index::Direct(lowest, slots))
    }

    fn hashed(ranges: &[Range]) -> Option<Index> {
        let count: u128 = ranges.iter().map(|range| range.last - range.first + 1).sum();
        let room = Some((count + count / 8).next_power_of_two()).filter(|&room| room <= MAX_ENTRIES)?;
        (0..HASH_TRIALS).find_map(|trial| {
            let factors = [0x9e37_79b1_u32, 0x85eb_ca6b, 0xc2b2_ae35].map(|odd| odd.wrapping_pow(trial + 1));
            let mut tables = [(); 2].map(|()| vec![None; room as usize]);
            keys(ranges).try_for_each(|key| settle(&mut tables, factors, key))?;
            Some(Index::Hashed(factors, tables))
        })
    }

    fn places(&self, cursor: &mut Cursor<'_>, tested: Value) -> Vec<Place<'_>> {
        let (factors, tables) = match self {
            Index::Direct(lowest, slots) => {
                let index = distance(cursor, tested, (*lowest, slots.len() as u128 - 1));
                return vec![Place { slots, index, is_hit: None }];
            }
            Index::Hashed(factors, tables) => (factors, tables),
        };
        let key = cursor.resize(Op::ZExt, tested, cursor.ty(tested).bits().next_power_of_two().max(32));
        let mut word = cursor.resize(Op::ZExt, key, 32);
        if word != key {
            let high = cursor.with_constant(Op::LShr, key, 32);
            let high = cursor.resize(Op::ZExt, high, 32);
            let mixed = cursor.with_constant(Op::Mul, high, factors[2].into());
            word = cursor.binary(Op::Add, word, mixed);
        }
        // An empty place holds a key that belongs elsewhere, and so has that key's values.
        let any = tables.iter().flatten().flatten().next().map_or(0, |slot| slot.0);
        let place = |(slots, &factor): (_, &u32)| {
            let slots: &Slots = slots;
            let product = cursor.with_constant(Op::Mul, word, factor.into());
            let index = cursor.with_constant(Op::LShr, product, (32 - slots.len().ilog2()).into());
            let keys: Vec<u64> = slots.iter().map(|slot| slot.map_or(any, |slot| slot.0) as u64).collect();
            let there = look_up(cursor, cursor.ty(key), &keys, index);
            Place { slots, index, is_hit: Some(cursor.compare(IntPredicate::Eq, there, key)) }
        };
        tables.iter().zip(factors).map(place).collect()
    }
}

/// Puts a key in its place in the first table, and each key that it evicts in its place in the other.
fn settle(tables: &mut [Slots; 2], factors: [u32; 3], mut key: (u128, usize)) -> Option<()> {
    for side in (0..2).cycle().take(MAX_EVICTIONS) {
        let word = (key.0 as u32).wrapping_add(((key.0 >> 32) as u32).wrapping_mul(factors[2]));
        let place = word.wrapping_mul(factors[side]) >> (32 - tables[side].len().ilog2());
        match tables[side][place as usize].replace(key) {
            Some(evicted) => key = evicted,
            None => return Some(()),
        }
    }
    None
}

/// The constant of the range that a value is found in, or else `filler`.
fn pick(cursor: &mut Cursor<'_>, places: &[Place<'_>], ty: Type, of: &dyn Fn(usize) -> u64, filler: u64) -> Value {
    let any = places.iter().flat_map(|place| place.slots).flatten().next().map_or(filler, |slot| of(slot.1));
    let otherwise = cursor.constant(ty, filler.into());
    places.iter().fold(otherwise, |otherwise, place| {
        let empty = if place.is_hit.is_some() { any } else { filler };
        let entries: Vec<u64> = place.slots.iter().map(|slot| slot.map_or(empty, |slot| of(slot.1))).collect();
        let needed = 64 - entries.iter().fold(0, |all, entry| all | entry).leading_zeros();
        let least = if entries.len() <= MAX_NARROW_ENTRIES { 8 } else { 32 };
        let entry = if ty.is_float() { ty } else { Type::int(needed.next_power_of_two().max(least)) };
        let found = look_up(cursor, entry, &entries, place.index);
        let found = cursor.resize(Op::ZExt, found, ty.bits());
        place.is_hit.map_or(found, |is_hit| cursor.select(is_hit, found, otherwise))
    })
}
