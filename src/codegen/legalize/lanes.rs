//! Operations across lanes, on masks, and on pairs.

use super::memory::Slot;
use super::{Site, Term};
use crate::ir::{Flags, IntPredicate, Op, ReduceOp, Type};

/// The most lanes of a mask that selection moves to or from a general register.
const WORD: u32 = 64;

pub(super) fn select<'w>(site: &Site<'w>) -> Option<Term<'w>> {
    let condition = site.args[0];
    let then = site.args[1];
    let otherwise = site.args[2];
    Some(match (condition.as_constant(), then.as_constant(), otherwise.as_constant()) {
        (Some(holds), ..) => site.args[2 - holds as usize],
        _ if site.ty.is_pair() => {
            let mut pair = site.writer.poison(site.ty);
            for field in 0..2 {
                let of = |arm| site.writer.emit(Op::ExtractValue(field), site.ty.field(field), &[arm]);
                let chosen = condition.select(of(then), of(otherwise));
                pair = site.writer.emit(Op::InsertValue(field), site.ty, &[pair, chosen]);
            }
            pair
        }
        _ if site.ty.is_vector() && !condition.ty.is_vector() => condition.splat(site.ty).select(then, otherwise),
        _ if !site.ty.is_bool() => return None,
        (_, _, Some(0)) => condition & then,
        (_, _, Some(_)) => !condition | then,
        (_, Some(0), _) => !condition & otherwise,
        (_, Some(_), _) => condition | otherwise,
        _ if site.ty.is_vector() => condition & then | !condition & otherwise,
        _ => return None,
    })
}

/// The field of a pair, if it has just been put there.
pub(super) fn field(mut pair: Term<'_>, field: u8) -> Option<Term<'_>> {
    for _ in 0..2 {
        let Op::InsertValue(inserted) = pair.made_by() else { break };
        if inserted == field {
            return Some(pair.arg(1));
        }
        pair = pair.arg(0);
    }
    None
}

/// Leaves the accesses whose lane is a constant, except insertions into masks.
pub(super) fn access<'w>(site: &Site<'w>, slot: &mut Slot) -> Option<Term<'w>> {
    let vector = site.args[0];
    let index = site.args[site.args.len() - 1];
    let lanes = vector.lanes();
    let is_mask = vector.ty.is_bool();
    let known = index.as_constant();
    Some(match site.op {
        _ if known.is_some_and(|lane| lane >= lanes.into()) => site.writer.constant(site.ty, 0),
        Op::ExtractLane if known.is_some() && vector.made_by() == Op::Splat => vector.arg(0),
        Op::ExtractLane if known.is_some() && is_extension(vector) && !vector.arg(0).ty.is_bool() => {
            site.repeat(vector.arg(0).ty.element(), &[vector.arg(0), index]).cast(vector.made_by(), site.ty)
        }
        Op::ExtractLane if known.is_some() && (!is_mask || lanes <= WORD) => return None,
        Op::ExtractLane if is_mask && lanes <= WORD => {
            vector.bitcast(Type::int(lanes)).zext(WORD).binary(Op::LShr, index.zext(WORD)).trunc(1)
        }
        Op::ExtractLane if is_mask => site.repeat(Type::I8, &[vector.sext(8), index]).trunc(1),
        Op::ExtractLane => {
            let room = vector.take(0, lanes.next_power_of_two());
            let copy = slot.reserve(site.writer, room.ty.bytes());
            copy.store(room);
            copy.index(index.zext(64) & u128::from(room.lanes() - 1), site.ty).load(site.ty)
        }
        _ if is_mask && lanes <= WORD => {
            let word = vector.bitcast(Type::int(lanes)).zext(WORD);
            let at = index.zext(WORD);
            let others = word & !word.constant(1).binary(Op::Shl, at);
            (others | site.args[1].zext(WORD).binary(Op::Shl, at)).trunc(lanes).bitcast(site.ty)
        }
        _ if known.is_some() && !is_mask => {
            let (rest, new) = vector.as_constant().zip(site.args[1].as_constant())?;
            let at = known? as u32;
            site.writer.literal(site.ty, (0..lanes).map(|lane| if lane == at { new } else { rest } as u64))
        }
        _ => {
            let numbers = numbered(site, vector.bits());
            let is_there = numbers.compare(IntPredicate::Eq, index.zext(numbers.bits()).splat(site.ty));
            is_there.select(site.args[1].splat(site.ty), vector)
        }
    })
}

fn is_extension(term: Term<'_>) -> bool {
    matches!(term.made_by(), Op::SExt | Op::ZExt)
}

/// Leaves the addresses that a gather can take: a scalar base, and indices of 32 or 64 bits times 1, 2, 4 or 8.
pub(super) fn pointers<'w>(site: &Site<'w>, scale: u64) -> Option<Term<'w>> {
    let base = site.args[0];
    let index = site.args[1];
    let gep = |scale, ty, base, index| site.writer.emit(Op::Gep(scale), ty, &[base, index]);
    if let Op::Gep(inner) = base.made_by()
        && base.ty.is_vector()
        && !base.arg(0).ty.is_vector()
        && (!index.ty.is_vector() || index.is_uniform())
    {
        let moved = gep(scale, Type::PTR, base.arg(0), if index.ty.is_vector() { index.lane(0) } else { index });
        return Some(gep(inner, site.ty, moved, base.arg(1)));
    }
    if base.ty.is_vector() && !(base.is_uniform() && index.ty.is_vector()) {
        let offset = index.sext(64) * u128::from(scale);
        let offsets = if index.ty.is_vector() { offset } else { offset.splat(site.ty) };
        return Some((base.as_bits() + offsets).cast(Op::IntToPtr, Type::PTR));
    }
    let shift = scale.trailing_zeros().min(3);
    let factor = scale >> shift;
    let is_narrow = index.signed_bits() + (64 - factor.saturating_sub(1).leading_zeros()) <= 32;
    let indices = match is_narrow && (index.bits() <= 32 || is_extension(index)) {
        true if index.bits() == 64 => index.arg(0).resize(index.made_by() == Op::SExt, 32),
        true => index.sext(32),
        false => index.sext(64),
    } * u128::from(factor);
    let is_changed = base.ty.is_vector() || indices.value != index.value || factor != 1;
    is_changed.then(|| gep(1 << shift, site.ty, if base.ty.is_vector() { base.lane(0) } else { base }, indices))
}

/// Each lane's own number, in at least `bits`.
fn numbered<'w>(site: &Site<'w>, bits: u32) -> Term<'w> {
    let lanes = site.ty.lanes();
    site.writer.literal(site.ty.with_bits(bits.max(if lanes > 128 { 16 } else { 8 })), 0..lanes.into())
}

/// Leaves masks of at most a word that start at zero.
pub(super) fn lane_mask<'w>(site: &Site<'w>) -> Option<Term<'w>> {
    let base = site.args[0];
    let count = site.args[1];
    let lanes = site.ty.lanes();
    if base.as_constant() != Some(0) {
        return Some(site.repeat(site.ty, &[base.constant(0), count.binary(Op::USubSat, base)]));
    }
    if let Some(count) = count.as_constant() {
        return Some(site.writer.literal(site.ty, (0..lanes).map(|lane| u64::from(u128::from(lane) < count))));
    }
    (lanes > WORD).then(|| {
        let count = count.binary(Op::UMin, u128::from(lanes)).trunc(16);
        numbered(site, 16).compare(IntPredicate::Slt, count.splat(site.ty))
    })
}

/// Leaves masks to be cast only to and from integers of at most a word.
pub(super) fn bitcast<'w>(site: &Site<'w>) -> Option<Term<'w>> {
    let a = site.args[0];
    let ty = site.ty;
    let is_mask = |ty: Type| ty.is_vector() && ty.is_bool();
    let bits = ty.bits() * ty.lanes();
    let other = if is_mask(ty) { a.ty } else { ty };
    if a.ty == ty {
        return Some(a);
    }
    if !is_mask(a.ty) && !is_mask(ty) || bits <= WORD && other == Type::int(bits) {
        return None;
    }
    if bits <= WORD {
        return Some(a.bitcast(Type::int(bits)).bitcast(ty));
    }
    let count = bits.div_ceil(WORD);
    if is_mask(a.ty) {
        let words =
            site.writer.pack(Type::vector(Type::I64, count), |word| a.take(word * WORD, WORD).bitcast(Type::I64));
        return Some(if ty.is_vector() { words.unview(ty) } else { words.bitcast(Type::I128).trunc(bits) });
    }
    let words = if a.ty.is_vector() { a.view(WORD) } else { a.zext(128).bitcast(Type::vector(Type::I64, 2)) };
    let masks: Vec<_> = (0..count).map(|word| words.lane(word).bitcast(Type::vector(Type::I1, WORD)).value).collect();
    Some(site.writer.write(|cursor| cursor.shuffle(&masks, 0..bits.into())))
}

/// Combines halves, until `at_once` gives the total of what is left.
pub(crate) fn reduce<'w>(site: &Site<'w>, kind: ReduceOp, at_once: impl Fn(Term<'w>) -> Option<Term<'w>>) -> Term<'w> {
    let mut vector = site.args[site.args.len() - 1];
    let flags = site.flags & Flags::FAST;
    let combine = |a: Term<'w>, b| site.writer.flagged(kind.op(), a.ty, flags, &[a, b]);
    if kind.rounds() && !flags.contains(Flags::REASSOC) {
        return (0..vector.lanes()).fold(site.args[0], |total, lane| combine(total, vector.lane(lane)));
    }
    if site.ty.is_bool() && vector.lanes() <= WORD {
        return reduce_mask(kind, vector.bitcast(Type::int(vector.lanes())));
    }
    let identity = kind.identity(site.ty, flags);
    if !vector.lanes().is_power_of_two() {
        vector = vector.pad(vector.lanes().next_power_of_two(), identity);
    }
    let total = loop {
        if vector.lanes() == 1 {
            break vector.lane(0);
        }
        if site.ty.is_bool() && vector.lanes() == WORD {
            break reduce_mask(kind, vector.bitcast(Type::I64));
        }
        if let Some(total) = at_once(vector) {
            break total;
        }
        let half = vector.lanes() / 2;
        vector = combine(vector.take(0, half), vector.take(half, half));
    };
    let has_start = kind.rounds() && site.args[0].as_constant() != Some(identity);
    if has_start { combine(site.args[0], total) } else { total }
}

fn reduce_mask(kind: ReduceOp, word: Term<'_>) -> Term<'_> {
    match kind {
        ReduceOp::Add | ReduceOp::Xor => word.unary(Op::Ctpop).trunc(1),
        ReduceOp::Or | ReduceOp::UMax | ReduceOp::SMin => word.compare(IntPredicate::Ne, 0),
        _ => word.compare(IntPredicate::Eq, u128::MAX),
    }
}
