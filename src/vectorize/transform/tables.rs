//! Replaces a load from one of a few places with a choice among their contents: a small table, or a short pattern that
//! repeats, such as `key[i & 3]`.
//!
//! Needs the count, and loads that still have an address for each lane. Leaves selects or a lookup in their place.

use smallvec::SmallVec;

use super::remove_dead;
use crate::analysis::{Range, Reading, range};
use crate::ir::{Access, Data, IntPredicate, Op, Type};
use crate::plan::{Addressing, Emit, Kind, Origin, RecipeId, VPValue};
use crate::target::{Operand, PAGE};
use crate::vectorize::draft::{Doubt, Draft};
use crate::vectorize::evolution::Evolution;
use crate::vectorize::liberties::Liberties;
use crate::vectorize::site::{Place, Site, Sites};

/// The most entries for selects, and for a lookup.
const MAX_ENTRIES: u64 = 16;
const MAX_LOOKED_UP: i128 = 256;
/// A longer pattern is read as consecutive elements, in segments.
const MAX_PERIOD: u64 = 8;

/// Each index that may occur, with what it finds.
type Entries = SmallVec<[(VPValue, VPValue); 8]>;

enum Contents {
    Entries(Entries),
    /// A vector, and the index of its first lane.
    Table(VPValue, i64),
}

/// A load of `base[index]`, in steps of `scale` bytes.
#[derive(Clone, Copy)]
struct Indexed {
    base: VPValue,
    scale: u64,
    index: VPValue,
    ty: Type,
}

pub(super) fn lower(
    draft: &mut Draft<'_>,
    evolution: &mut Evolution,
    sites: &mut Sites<'_>,
    last_iteration: Option<VPValue>,
) {
    let mut tables: SmallVec<[(RecipeId, VPValue, Contents); 2]> = SmallVec::new();
    let mut loaded = Vec::new();
    let first_iteration_runs = draft.guards.is_empty() && !draft.plan.has_early_exit() && !sites.has_unsettled_loads;
    for at in 0..sites.len() {
        let id = sites[at].recipe;
        if let (Kind::Load(_, Addressing::Scattered), &[address]) = (draft.plan[id].kind, draft.plan[id].operands())
            && let Some((Op::Gep(scale), &[base, index])) = draft.plan.operation(address)
            && draft.plan.is_invariant(base)
        {
            let load = Indexed { base, scale, index, ty: draft.ty(draft.plan[id].result()) };
            // The narrower the lanes that are compared, the more of them at once.
            let narrow = draft.plan.made_by(index, Op::ZExt).map_or(index, |[narrow]| narrow);
            let roots = |site: &Site| site.location.as_ref().map(|it| it.roots.clone());
            let is_written = sites.iter().any(|other| other.writes && roots(other) == roots(&sites[at]));
            let surely_runs = first_iteration_runs && !sites[at].is_guarded;
            let mut entries = constants(draft, load, narrow).map(|entries| (narrow, entries));
            if let (None, Some(last), true) = (&entries, last_iteration, surely_runs && !is_written) {
                entries = pattern(draft, evolution, sites, at, last, load).map(|entries| (index, entries));
                if let Some((index, entries)) = entries {
                    tables.push((id, index, Contents::Entries(entries)));
                    continue;
                }
            }
            let extent =
                extent(draft, load).filter(|&(_, count)| !is_written && pays(draft, load, count, entries.is_some()));
            if let Some(extent) = extent
                && evolution.affine(draft, address, Reading::Wrapping).is_none()
                && let Some(table) = load_table(draft, evolution, sites, at, (load, extent), surely_runs, &mut loaded)
            {
                tables.push((id, narrow, Contents::Table(table, extent.0)));
            } else {
                tables.extend(entries.map(|(index, entries)| (id, index, Contents::Entries(entries))));
            }
        }
    }
    if !tables.is_empty() {
        draft.rewrite(|draft, id| tables.iter().find(|table| table.0 == id).map(|it| it.2.find(draft, it.1)));
        remove_dead(draft, evolution, sites);
    }
}

impl Contents {
    fn find(&self, draft: &mut Draft<'_>, index: VPValue) -> VPValue {
        match *self {
            Contents::Entries(ref entries) => entries[1..].iter().fold(entries[0].1, |rest, &(key, entry)| {
                let is_wanted = draft.compare(IntPredicate::Eq, index, key);
                draft.select(is_wanted, entry, rest)
            }),
            Contents::Table(table, first) => {
                let ty = draft.ty(table).element();
                let index = draft.resize(Op::ZExt, index, ty.bits());
                let lane = draft.with_constant(Op::Sub, index, first);
                draft.op(Op::Lookup, ty, &[table, lane])
            }
        }
    }
}

/// The bytes of a constant table that starts here, as far as they are not zero, and its size.
fn constant_table<'a>(draft: &Draft<'a>, base: VPValue) -> Option<(&'a [u8], u64)> {
    let Origin::LiveIn(table) = draft.plan[base].origin else { return None };
    let Op::Address(symbol) = draft.context.function[table].op else { return None };
    let (Data { size, .. }, bytes) = draft.context.module.item(symbol).constant_table()?;
    Some((bytes, *size))
}

/// The first index that a load may have, and how many there are, if they are few and their entries are neighbours.
fn extent(draft: &Draft<'_>, Indexed { base, scale, index, ty }: Indexed) -> Option<(i64, u32)> {
    let mut indices = range(&draft.plan, index);
    if !is_number(ty) || scale != u64::from(ty.bytes()) {
        return None;
    }
    // Any other index would be out of bounds.
    if let Some(size) = draft.object_size(base) {
        indices = indices.intersection(Range::up_to(i128::from(size / scale) - 1));
    }
    let count = indices.high.checked_sub(indices.low).filter(|last| (1..MAX_LOOKED_UP).contains(last))? + 1;
    (0..1 << 20).contains(&indices.low).then_some((indices.low as i64, count as u32))
}

fn is_number(ty: Type) -> bool {
    ty.fits_a_lane() && !ty.is_ptr() && !ty.is_bool()
}

/// Whether a lookup beats loading each lane, and selects if they are on offer.
fn pays(draft: &Draft<'_>, Indexed { ty, .. }: Indexed, count: u32, has_selects: bool) -> bool {
    let machine = draft.context.machine;
    let lanes = draft.context.natural(ty);
    let table = Type::vector(ty, count.next_power_of_two());
    let cycles = |op: Op, operand: Type| machine.cost(op, lanes, operand, Operand::Varying).throughput();
    let rival = match has_selects {
        true => cycles(Op::Select, lanes) * (count - 1) as f32,
        false => cycles(Op::Gather(Access::default()), lanes),
    };
    machine.has_idiom(Op::Lookup, table) && cycles(Op::Lookup, table) < rival
}

/// Loads a whole table before the loop. Of one that is not known to be readable, the loop may read a single entry,
/// so it must lie within one page. `loaded` has the tables so far, by address.
fn load_table(
    draft: &mut Draft<'_>,
    evolution: &mut Evolution,
    sites: &mut Sites<'_>,
    at: usize,
    (load, (first, count)): (Indexed, (i64, u32)),
    surely_runs: bool,
    loaded: &mut Vec<((VPValue, Type), VPValue)>,
) -> Option<VPValue> {
    let ty = Type::vector(load.ty, count);
    let offset = first * load.scale as i64;
    let is_readable = match draft.plan[load.base].origin {
        Origin::LiveIn(base) => draft.context.is_readable(base, offset, ty.bytes().into()),
        _ => false,
    };
    let is_constant = constant_table(draft, load.base).is_some();
    let may_read = is_readable || surely_runs && draft.context.settings.read_ahead;
    if !may_read || !is_constant && !draft.take(Liberties::MOVE_ACCESSES) {
        return None;
    }
    let offset = draft.int(offset);
    let address = draft.binary(Op::Gep(1), load.base, offset);
    let start = evolution.exact(draft, address)?.start;
    let known = loaded.iter().find(|table| table.0 == (address, ty)).map(|table| table.1);
    let entries = known.unwrap_or_else(|| {
        let source = if is_readable { address } else { within_one_page(draft, address, ty) };
        draft.load_before(Access { ahead: !is_readable, ..Access::default() }, ty, source)
    });
    loaded.push(((address, ty), entries));
    let place = Place::Strided { start, stride: 0 };
    let site = Site { recipe: draft.recipe_id(entries), bytes: ty.bytes().into(), place, ..sites[at].clone() };
    sites.push(site);
    if count.is_power_of_two() {
        return Some(entries);
    }
    let room = count.next_power_of_two();
    let padding = draft.plan.shuffle((0..room).map(|lane| Some(lane.min(count - 1))));
    Some(draft.op(padding, Type::vector(load.ty, room), &[entries]))
}

/// The address, unless a value there would reach into a second page. Then the scalar loop runs, and this is a stack slot.
fn within_one_page(draft: &mut Draft<'_>, address: VPValue, ty: Type) -> VPValue {
    let number = draft.op(Op::PtrToInt, Type::I64, &[address]);
    let offset = draft.with_constant(Op::And, number, PAGE - 1);
    let straddles = draft.compare_constant(IntPredicate::Ugt, offset, PAGE - i64::from(ty.bytes()));
    draft.check(straddles, "a table lies within one page", Doubt::Overlap);
    let blank = draft.poison(ty);
    let spare = draft.emit(Emit::Stored, Type::PTR, &[blank]);
    draft.select(straddles, spare, address)
}

/// The entries have keys of the type of `key`, which equals the index.
fn constants(draft: &mut Draft<'_>, Indexed { base, scale, index, ty }: Indexed, key: VPValue) -> Option<Entries> {
    let (bytes, size) = constant_table(draft, base)?;
    // Any other index would be out of bounds.
    let last =
        size.checked_sub(ty.bytes().into())?.checked_div(scale)?.min(range(&draft.plan, index).high.try_into().ok()?);
    let entry = |at: u64| {
        let byte = |offset: u64| bytes.get((at * scale + offset) as usize).copied().unwrap_or(0);
        let bits = (0..ty.bytes().into()).rev().fold(0, |bits, offset| bits << 8 | u64::from(byte(offset)));
        (draft.constant(draft.ty(key), at), draft.constant(ty, bits))
    };
    (is_number(ty) && last < MAX_ENTRIES).then(|| (0..=last).map(entry).collect())
}

/// Loads before the loop what its first iterations do. The loop may be shorter than the pattern.
fn pattern(
    draft: &mut Draft<'_>,
    evolution: &mut Evolution,
    sites: &mut Sites<'_>,
    at: usize,
    last: VPValue,
    Indexed { base, scale, index, ty }: Indexed,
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
    if !ty.fits_a_lane() {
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
