//! Replaces a load from one of a few places with a choice among their contents: a small constant table,
//! such as a `switch` leaves, or a short pattern that repeats, such as `key[i & 3]`.
//!
//! Needs the count, and loads that still have an address for each lane. Leaves selects in their place.

use smallvec::SmallVec;

use super::remove_dead;
use crate::analysis::range;
use crate::ir::{Data, IntPredicate, Op, Type};
use crate::plan::{Addressing, Kind, Origin, RecipeId, VPValue};
use crate::vectorize::draft::Draft;
use crate::vectorize::evolution::Evolution;
use crate::vectorize::liberties::Liberties;
use crate::vectorize::site::{Site, Sites};

const MAX_ENTRIES: u64 = 16;
/// A longer pattern is read as consecutive elements, in segments.
const MAX_PERIOD: u64 = 8;

/// Each index that may occur, with what it finds.
type Entries = SmallVec<[(VPValue, VPValue); 8]>;

pub(super) fn lower(
    draft: &mut Draft<'_>,
    evolution: &mut Evolution,
    sites: &mut Sites<'_>,
    last_iteration: Option<VPValue>,
) {
    let mut tables: SmallVec<[(RecipeId, VPValue, Entries); 2]> = SmallVec::new();
    for at in 0..sites.len() {
        let id = sites[at].recipe;
        if let (Kind::Load(_, Addressing::Scattered), &[address]) = (draft.plan[id].kind, draft.plan[id].operands())
            && let Some((Op::Gep(scale), &[base, index])) = draft.plan.operation(address)
            && draft.plan.is_invariant(base)
        {
            // The narrower the lanes that are compared, the more of them at once.
            let narrow = draft.plan.made_by(index, Op::ZExt).map_or(index, |[narrow]| narrow);
            if let Some(entries) = constants(draft, id, (base, scale, narrow), index) {
                tables.push((id, narrow, entries));
            } else if let Some(last) = last_iteration {
                tables
                    .extend(pattern(draft, evolution, sites, at, last, (base, scale, index)).map(|it| (id, index, it)));
            }
        }
    }
    if !tables.is_empty() {
        draft.rewrite(|draft, id| {
            let (_, index, entries) = tables.iter().find(|table| table.0 == id)?;
            Some(entries[1..].iter().fold(entries[0].1, |rest, &(key, entry)| {
                let is_wanted = draft.compare(IntPredicate::Eq, *index, key);
                draft.select(is_wanted, entry, rest)
            }))
        });
        remove_dead(draft, evolution, sites);
    }
}

/// The entries have keys of the type of `key`, which equals the index.
fn constants(
    draft: &mut Draft<'_>,
    id: RecipeId,
    (base, scale, key): (VPValue, u64, VPValue),
    index: VPValue,
) -> Option<Entries> {
    let Origin::LiveIn(table) = draft.plan[base].origin else { return None };
    let Op::Address(symbol) = draft.context.function[table].op else { return None };
    let (Data { size, .. }, bytes) = draft.context.module.item(symbol).constant_table()?;
    let ty = draft.ty(draft.plan[id].result());
    let is_plain = ty.fits_a_lane() && !ty.is_ptr() && !ty.is_bool();
    // Any other index would be out of bounds.
    let last =
        size.checked_sub(ty.bytes().into())?.checked_div(scale)?.min(range(&draft.plan, index).high.try_into().ok()?);
    let entry = |at: u64| {
        let byte = |offset: u64| bytes.get((at * scale + offset) as usize).copied().unwrap_or(0);
        let bits = (0..ty.bytes().into()).rev().fold(0, |bits, offset| bits << 8 | u64::from(byte(offset)));
        (draft.constant(draft.ty(key), at), draft.constant(ty, bits))
    };
    (is_plain && last < MAX_ENTRIES).then(|| (0..=last).map(entry).collect())
}

/// Loads before the loop what its first iterations do. The loop may be shorter than the pattern.
fn pattern(
    draft: &mut Draft<'_>,
    evolution: &mut Evolution,
    sites: &mut Sites<'_>,
    at: usize,
    last: VPValue,
    (base, scale, index): (VPValue, u64, VPValue),
) -> Option<Entries> {
    let narrow = match draft.plan.operation(index)? {
        (Op::ZExt | Op::SExt, &[narrow]) => narrow,
        _ => index,
    };
    let [counter, mask] = draft.plan.made_by(narrow, Op::And)?;
    let bits =
        draft.plan.as_int(mask).filter(|&bits| (1..MAX_PERIOD as i64).contains(&bits) && bits & (bits + 1) == 0)?;
    let site = sites[at].clone();
    let Kind::Load(access, _) = draft.plan[site.recipe].kind else { return None };
    let ty = draft.ty(draft.plan[site.recipe].result());
    let roots = |site: &Site| site.location.as_ref().map(|it| it.roots.clone());
    let is_written = sites.iter().any(|other| other.writes && roots(other) == roots(&site));
    let surely_runs = !site.is_guarded && draft.guards.is_empty() && !draft.plan.has_early_exit();
    if !surely_runs || is_written || sites.has_unsettled_loads || !ty.fits_a_lane() {
        return None;
    }
    let counter = evolution.exact(draft, counter)?;
    if !draft.take(Liberties::MOVE_ACCESSES) {
        return None;
    }
    let entry = |iteration: i64| {
        let iteration = draft.with_constant(Op::UMin, last, iteration);
        let count = draft.at_iteration(&counter, Type::I64, iteration)?;
        let key = draft.with_constant(Op::And, count, bits);
        let address = draft.binary(Op::Gep(scale), base, key);
        let entry = draft.load_before(access, ty, address);
        sites.push(Site { recipe: draft.recipe_id(entry), ..site.clone() });
        Some((draft.resize(Op::ZExt, key, draft.ty(index).bits()), entry))
    };
    (0..=bits).map(entry).collect()
}
