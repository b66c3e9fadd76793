//! Aggregates over a few groups, as in `totals[group[i] & 3] += x[i]`: each group's total is carried in lanes, under the
//! mask of its rows, and joins the table after the loop. A group that has had no effect is not touched.
//!
//! Needs the count, and accesses that still have an address for each lane. Leaves unknown phis, which are plain reductions.

use smallvec::SmallVec;

use super::remove_dead;
use crate::analysis::{Location, Range, range};
use crate::ir::{Access, Flags, IntPredicate, Op, ReduceOp, Type};
use crate::plan::{Addressing, Carried, Emit, Kind, Plan, Recipe, RecipeId, Shape, VPValue};
use crate::vectorize::draft::Draft;
use crate::vectorize::evolution::Evolution;
use crate::vectorize::liberties::Liberties;
use crate::vectorize::site::{Place, Site, Sites};
use crate::vectorize::sums::Sum;

/// The most totals of one table.
const MAX_TOTALS: usize = 48;
/// How many operations may lie between a group's number and its address.
const MAX_PATH: usize = 8;

/// Whether, under a mask, a group's number is this one.
type Question = (Option<VPValue>, VPValue, i64);

/// `table[key] OP= addend`.
struct Update {
    store: RecipeId,
    /// The operation as it is written, and as it combines totals.
    op: Op,
    combination: ReduceOp,
    flags: Flags,
    addend: VPValue,
    key: VPValue,
    groups: Range,
    /// The operations from the address down to the key.
    path: SmallVec<[VPValue; 4]>,
}

/// One place of a table, and the updates and groups that lead to it.
struct Total {
    address: VPValue,
    /// From the table's first total.
    offset: i64,
    ty: Type,
    combination: ReduceOp,
    sources: SmallVec<[(usize, i64); 1]>,
}

/// Returns whether it found any.
pub(super) fn carry(draft: &mut Draft<'_>, evolution: &mut Evolution, sites: &mut Sites<'_>) -> bool {
    let mut updates: Vec<Update> = sites.iter().filter_map(|site| Update::of(draft, site.recipe)).collect();
    if updates.is_empty() || draft.is_nest() || draft.plan.has_early_exit() || sites.has_unsettled_loads {
        return false;
    }
    let mut found = false;
    while let Some(first) = updates.first() {
        let roots = |site: &Site| site.location.as_ref().map(|it| it.roots.clone());
        let Some(site) = sites.iter().find(|site| site.recipe == first.store).cloned() else { break };
        let accesses: Vec<RecipeId> = sites.iter().filter(|it| roots(it) == roots(&site)).map(|it| it.recipe).collect();
        let table: Vec<Update> = updates.extract_if(.., |update| accesses.contains(&update.store)).collect();
        if accesses.len() == 2 * table.len()
            && let Some((start, totals)) = totals(draft, evolution, &table)
            && draft.take(Liberties::MOVE_ACCESSES)
        {
            sites.retain(|site| !accesses.contains(&site.recipe));
            sites.push(carry_table(draft, &table, start, &totals, site));
            found = true;
        }
    }
    if found {
        remove_dead(draft, evolution, sites);
    }
    found
}

impl Update {
    fn of(draft: &Draft<'_>, store: RecipeId) -> Option<Update> {
        let plan = &draft.plan;
        let (Kind::Store(_, Addressing::Scattered), &[value, address]) = (plan[store].kind, plan[store].operands())
        else {
            return None;
        };
        let (op, &[a, b]) = plan.operation(value)? else { return None };
        let is_old =
            |it: VPValue| plan.definer(it).filter(|&id| plan[id].kind.loads() && plan[id].operands() == [address]);
        let (load, addend) =
            is_old(a).map(|load| (load, b)).or_else(|| Some((is_old(b).filter(|_| op.commutes())?, a)))?;
        let combination = if op == Op::Sub { ReduceOp::Add } else { ReduceOp::of(op)? };
        let ty = plan.ty(value);
        let flags = plan[plan.definer(value)?].flags & Flags::FAST;
        let may_regroup =
            ty.is_int() && !ty.is_bool() || combination == ReduceOp::FAdd && flags.contains(Flags::REASSOC);
        let is_private = [value, plan[load].result()].iter().all(|&it| plan[it].users.len() == 1);
        if !may_regroup || !is_private || !ty.fits_a_lane() {
            return None;
        }
        // With more groups than lanes, each row would take more than an instruction.
        let (key, groups, path) = find_key(draft, address, draft.context.natural(ty).lanes().clamp(2, 16))?;
        (!takes_turns(plan, key)).then_some(Update { store, op, combination, flags, addend, key, groups, path })
    }

    /// The address for one group. It may lie outside the table, so it promises nothing.
    fn address(&self, draft: &mut Draft<'_>, group: i64) -> VPValue {
        let key = draft.constant(draft.ty(self.key), group as u64);
        self.path.iter().rev().fold(key, |inner, &step| {
            let (op, operands) = draft.plan.operation(step).expect("the path has plain operations");
            let fixed = |&it: &VPValue| if draft.plan.varies(it) { inner } else { it };
            let operands: SmallVec<[VPValue; 2]> = operands.iter().map(fixed).collect();
            draft.op(op, draft.ty(step), &operands)
        })
    }
}

/// Whether a key only cycles with the counter. Each group then has a lane of its own, which is better.
fn takes_turns(plan: &Plan, key: VPValue) -> bool {
    let inner = |&value: &VPValue| match plan.operation(value)? {
        (Op::And | Op::URem | Op::Trunc, &[inner, ref rest @ ..]) if !rest.iter().any(|&it| plan.varies(it)) => {
            Some(inner)
        }
        _ => step_down(plan, value).map(|(_, inner)| inner),
    };
    let root = std::iter::successors(Some(key), inner).take(8).last();
    root.and_then(|root| plan.definer(root))
        .is_some_and(|id| matches!(plan[id].kind, Kind::Phi(crate::plan::Carried::Induction)))
}

/// The value with the fewest possibilities, and at most so many, that alone makes an address vary.
fn find_key(draft: &Draft<'_>, address: VPValue, most: u32) -> Option<(VPValue, Range, SmallVec<[VPValue; 4]>)> {
    let plan = &draft.plan;
    let mut path: SmallVec<[VPValue; 4]> = SmallVec::new();
    let mut best: Option<(VPValue, Range, usize)> = None;
    let mut value = address;
    // The indices that stay within an array of known size.
    let mut within = None;
    while let Some((op, inner)) = step_down(plan, value).filter(|_| path.len() < MAX_PATH) {
        within = match (op, plan.operation(value)?.1) {
            (Op::Gep(scale @ 1..), &[base, _]) => draft.object_size(base).map(|size| size.div_ceil(scale)),
            (Op::ZExt | Op::SExt, _) => within.filter(|_| draft.ty(inner).bits() >= 8),
            _ => None,
        };
        path.push(value);
        value = inner;
        let own = range(plan, value);
        let groups = within
            .filter(|&count| count <= most.into())
            .map_or(own, |count| own.intersection(Range::up_to(i128::from(count) - 1)));
        let spread = |range: Range| range.high.abs_diff(range.low);
        if draft.ty(value).is_int() && spread(groups) < best.map_or(most.into(), |best| spread(best.1) + 1) {
            best = Some((value, groups, path.len()));
        }
    }
    let (key, groups, length) = best.filter(|best| best.1.fits_signed(32) && best.1.low <= best.1.high)?;
    path.truncate(length);
    Some((key, groups, path))
}

/// The operation that makes a value, and the only operand of it that varies.
fn step_down(plan: &Plan, value: VPValue) -> Option<(Op, VPValue)> {
    use Op::*;
    let (op @ (Gep(_) | Add | Sub | Mul | Shl | Or | ZExt | SExt), operands) = plan.operation(value)? else {
        return None;
    };
    match *operands {
        [inner] => Some((op, inner)),
        [_, inner] if op == Shl && plan.varies(inner) => None,
        [inner, other] | [other, inner] if plan.varies(inner) && plan.is_invariant(other) => Some((op, inner)),
        _ => None,
    }
}

/// Where the first total lies, and all of them, if any two are either one or apart.
fn totals(draft: &mut Draft<'_>, evolution: &mut Evolution, table: &[Update]) -> Option<(Sum, Vec<Total>)> {
    let mut first = None;
    let mut totals: Vec<Total> = Vec::new();
    for (number, update) in table.iter().enumerate() {
        let ty = draft.ty(update.addend);
        let combination = update.combination;
        for group in update.groups.low as i64..=update.groups.high as i64 {
            let address = update.address(draft, group);
            let place = evolution.exact(draft, address)?.start;
            let offset = first
                .get_or_insert_with(|| place.clone())
                .distance_to(&place)
                .filter(|it| it.unsigned_abs() < 1 << 20)?;
            let overlaps =
                |it: &&mut Total| (1 - i64::from(ty.bytes())..it.ty.bytes().into()).contains(&(offset - it.offset));
            match totals.iter_mut().find(overlaps) {
                Some(same) if (same.offset, same.ty, same.combination) == (offset, ty, combination) => {
                    same.sources.push((number, group));
                }
                Some(_) => return None,
                None => totals.push(Total { address, offset, ty, combination, sources: [(number, group)].into() }),
            }
        }
        if totals.len() > MAX_TOTALS {
            return None;
        }
    }
    Some((first?, totals))
}

/// Returns one site for all the accesses after the loop, given that of some store within it.
fn carry_table(draft: &mut Draft<'_>, table: &[Update], mut start: Sum, totals: &[Total], site: Site) -> Site {
    let zero = draft.int(0);
    let spare = draft.emit(Emit::Stored, Type::PTR, &[zero]);
    let mut masks = Vec::new();
    let mut recipe = site.recipe;
    for total in totals {
        let flags = table[total.sources[0].0].flags;
        let identity = draft.constant(total.ty, total.combination.identity(total.ty, flags) as u64);
        let phi = draft.phi(Carried::Unknown, &[identity]);
        let next = total.sources.iter().fold(phi, |old, &(number, group)| {
            let update = &table[number];
            let is_member = rows_of(draft, update, group, &mut masks);
            let new = draft.flagged(update.op, total.ty, update.flags, &[old, update.addend]);
            draft.select(is_member, new, old)
        });
        draft.close_phi(phi, &[next]);
        let last = draft.final_value(phi);
        recipe = join_after(draft, total, [last, identity], spare);
    }
    draft.plan.erase_all(&Vec::from_iter(table.iter().map(|update| update.store)));
    let low = totals.iter().map(|it| it.offset).min().unwrap_or(0);
    let end = totals.iter().map(|it| it.offset + i64::from(it.ty.bytes())).max().unwrap_or(0);
    start.constant = start.constant.wrapping_add(low);
    let location = site.location.clone().map(|location| Location { access: Access::default(), ..location });
    Site { recipe, location, place: Place::Within { start, reach: 0 }, bytes: end - low, is_guarded: true, ..site }
}

/// The mask of a group's rows. `known` has those so far, by the store's mask, the key and the group.
fn rows_of(draft: &mut Draft<'_>, update: &Update, group: i64, known: &mut Vec<(Question, VPValue)>) -> VPValue {
    let name = (draft.plan[update.store].mask(), update.key, group);
    known.iter().find(|it| it.0 == name).map(|it| it.1).unwrap_or_else(|| {
        let is_member = draft.compare_constant(IntPredicate::Eq, update.key, group);
        let mask = draft.and(name.0, is_member);
        known.push((name, mask));
        mask
    })
}

/// Combines a total with its place in the table, or with `spare` if it is still the identity. Returns the store.
fn join_after(draft: &mut Draft<'_>, total: &Total, [last, identity]: [VPValue; 2], spare: VPValue) -> RecipeId {
    let middle = draft.plan.middle;
    let ty = total.ty;
    let [bits, idle] =
        [last, identity].map(|it| if ty.is_float() { draft.op(Op::Bitcast, ty.as_int(), &[it]) } else { it });
    let has_effect = draft.compare(IntPredicate::Ne, bits, idle);
    let address = draft.select(has_effect, total.address, spare);
    let old =
        draft.plan.define(middle, Recipe::new(Kind::Clone(Op::Load(Access::default())), &[address]), ty, Shape::After);
    let new = draft.binary(total.combination.op(), old, last);
    draft.plan.append(middle, Recipe::new(Kind::Clone(Op::Store(Access::default())), &[address, new]))
}
