//! Packs of loads and stores. A pack loads where its first member did and stores where its last did.

use std::ops::Range;

use smallvec::SmallVec;

use super::accesses::{self, Field};
use super::{MAX_MEMBERS, Members, Packer, Source};
use crate::ir::{Access, Flags, Op, Type};
use crate::plan::{Addressing, Carried, Kind, Recipe, RecipeId, Shape, VPValue};
use crate::vectorize::site::{Place, Site};
use crate::vectorize::sums::Sum;

/// A record of up to so many fields is one pack, however many registers that takes.
const SMALL_RECORD: usize = 8;
/// The largest pack of an odd size that is worth accessing by itself.
const RAGGED_BYTES: i64 = 16;
/// A store is still on its way to memory for about so many iterations.
const RECENT: i64 = 4;

/// Neighbouring elements that are loaded as one pack, whether or not the input loads them all.
pub(super) struct Window {
    first: Field,
    value: VPValue,
    /// Whether it reaches past all that its iteration touches, so that there must be another.
    overreads: bool,
}

/// A store's position among the accesses, and its field.
type Store = (usize, Field);

impl Packer<'_, '_> {
    /// Packs the stores to neighbouring places.
    pub(super) fn seed_stores(&mut self) {
        let numbered = self.accesses.iter().enumerate().filter(|(_, access)| access.writes);
        let mut stores: Vec<Store> = numbered.filter_map(|(at, access)| Some((at, access.field?))).collect();
        stores.sort_by_key(|(_, field)| (field.base, field.mask, field.offset));
        for together in stores.chunk_by(|a, b| a.1.distance_to(&b.1).is_some()) {
            if self.store_record(together).is_some() {
                continue;
            }
            for run in together.chunk_by(|a, b| a.1.distance_to(&b.1) == Some(1)) {
                for part in run.chunks(self.filling(run[0].1.ty)) {
                    self.store_run(part);
                }
            }
        }
    }

    /// Stores most fields of a small record from one pack, so that several iterations can share a register.
    fn store_record(&mut self, stores: &[Store]) -> Option<()> {
        let first = stores[0].1;
        let size = usize::try_from(first.record()?).ok()?;
        let filling = self.filling(first.ty);
        let is_small = size <= filling || size <= SMALL_RECORD && size % filling != 0;
        let is_distinct = stores.windows(2).all(|pair| pair[0].1.offset != pair[1].1.offset);
        let is_within = first.distance_to(&stores[stores.len() - 1].1)? < size as i64;
        (is_small && is_distinct && is_within && 2 * stores.len() > size.max(2)).then(|| self.store(stores, size))?
    }

    /// Tries the halves of a run that does not pay as a whole, or that would be accessed in halves anyway.
    fn store_run(&mut self, run: &[Store]) {
        let is_ragged = !run.len().is_power_of_two() && run.len() as i64 * run[0].1.bytes() > RAGGED_BYTES;
        if run.len() > 1 && (is_ragged || self.store(run, run.len()).is_none()) {
            let (low, high) = run.split_at(run.len().next_power_of_two() / 2);
            self.store_run(low);
            self.store_run(high);
        }
    }

    /// Replaces stores with one of a pack of `size` members. Where they leave gaps, each run between is stored by itself.
    fn store(&mut self, stores: &[Store], size: usize) -> Option<()> {
        let first = stores[0].1;
        let olds: SmallVec<[RecipeId; 8]> = stores.iter().map(|&(at, _)| self.accesses[at].recipe).collect();
        let mut members = Members::from_elem(None, size);
        for (&(_, field), &old) in stores.iter().zip(&olds) {
            members[first.distance_to(&field)? as usize] = Some(self.draft.plan[old].operands()[0]);
        }
        let runs = runs(&members);
        let last = olds.iter().map(|&old| self.rank(old).0).max()?;
        let (pack, position) = self.attempt((stores.len() - runs.len()) as f32, |this| {
            let pack = this.pack_all(&members);
            let position = this.position(pack).max(last);
            stores.iter().all(|&(at, _)| this.may_move(at, (position, u32::MAX), &olds)).then_some((pack, position))
        })?;
        let mut stores = stores;
        for run in runs {
            let own = stores.split_off(..run.len())?;
            let data = if run.len() == size { pack } else { self.run_of(pack, &run) };
            let id = self.access(own[0].0, own[0].1, self.draft.ty(data), Some(data));
            self.settle(id, position);
            for &(at, _) in own {
                self.accesses.transfer(at, id);
                self.sites[self.accesses[at].site].recipe = id;
            }
        }
        self.draft.plan.erase_all(&olds);
        Some(())
    }

    /// Some neighbouring members, for one iteration at a time.
    fn run_of(&mut self, pack: VPValue, run: &Range<usize>) -> VPValue {
        let op = self.draft.plan.shuffle(run.clone().map(|member| Some(member as u32)));
        let ty = self.draft.ty(pack).widened(run.len() as u32);
        let value = self.write(op, ty, Flags::NONE, &[pack]);
        if self.draft.plan.varies(value) {
            let id = self.draft.recipe_id(value);
            self.draft.plan[id].kind = Kind::replicate(op);
        }
        value
    }

    /// Where some loads from one base can be had. `size` is that of the pack which wants them, and each comes with its lane there.
    pub(super) fn load(&mut self, loads: &[(usize, VPValue)], size: usize) -> Option<SmallVec<[Source; 8]>> {
        let found = loads.iter().map(|&(_, value)| self.accesses.load_of(&self.draft.plan, value));
        let found: SmallVec<[(usize, Field); 8]> = found.collect::<Option<_>>()?;
        let lanes = loads.iter().zip(&found).map(|(&(lane, _), &(_, field))| (lane as i64, field));
        let leader = found.iter().map(|&(at, _)| at).min()?;
        let (first, length) = self.choose_window(&lanes.collect::<SmallVec<[_; 8]>>(), size as i64, leader)?;
        let ty = first.ty.widened(length as u32);
        let is_there = |this: &mut Self, window: VPValue| {
            let rank = this.rank(this.draft.recipe_id(window));
            found.iter().all(|&(at, _)| this.may_move(at, rank, &[]))
        };
        let known =
            self.windows.iter().rfind(|it| it.first == first && self.draft.ty(it.value) == ty).map(|it| it.value);
        let value = match known.filter(|&known| is_there(self, known)) {
            Some(known) => known,
            None => {
                let id = self.access(leader, first, ty, None);
                let position = self.rank(self.accesses[leader].recipe).0;
                self.settle(id, position);
                let value = self.draft.plan.add_result(id, ty, Shape::Varying);
                is_there(self, value).then_some(())?;
                let overreads = first.offset + i64::from(ty.bytes()) > self.accesses.extent(&first).end;
                self.windows.push(Window { first, value, overreads });
                self.gain -= self.registers(ty);
                value
            }
        };
        for &(at, _) in &found {
            self.gain += f32::from(self.accesses.repeats().iter().all(|it| it.site != self.accesses[at].site));
            self.accesses.repeat(at, self.draft.recipe_id(value));
        }
        found.iter().map(|(_, field)| Some((value, first.distance_to(field)? as u32))).collect()
    }

    /// The first element to load, and how many. Best is to have the lanes in place, then a whole record, then just enough.
    fn choose_window(&self, lanes: &[(i64, Field)], size: i64, leader: usize) -> Option<(Field, i64)> {
        let (lane, model) = lanes[0];
        let distances = || lanes.iter().map(|(_, field)| model.distance_to(field).unwrap_or(0));
        let low = distances().min()?;
        let high = distances().max()? + 1;
        let is_in_place = lanes.iter().zip(distances()).all(|(&(own, _), distance)| own - lane == distance);
        let shares_register = size < self.filling(model.ty) as i64;
        let record =
            model.record().filter(|&record| record > 1 && record <= size * if shares_register { 2 } else { 1 });
        let is_lone = high - low == 1;
        let in_place = (is_in_place && (!is_lone || record == Some(size))).then_some((-lane, size));
        let whole = record.filter(|_| !is_lone || shares_register).map(|record| {
            let start = (self.accesses.extent(&model).start - model.offset) / model.bytes();
            (start + (low - start) / record * record, record)
        });
        let rounded = (!is_lone).then(|| (low, ((high - low) as u64).next_power_of_two() as i64));
        let exact = (!is_lone).then_some((low, high - low));
        // Records of another size than the pack are loaded whole too, since several will share a register.
        let is_resized = shares_register && record.is_some_and(|record| record % size != 0);
        let windows = [whole.filter(|_| is_resized), in_place, whole, rounded, exact].into_iter().flatten();
        let mut windows = windows
            .filter(|&(start, length)| high <= start + length && length <= MAX_MEMBERS as i64)
            .map(|(start, length)| (Field { offset: model.offset + start * model.bytes(), ..model }, length));
        windows.find(|(first, length)| self.is_readable(first, *length) && !self.would_stall(first, *length, leader))
    }

    /// Whether so many elements lie between things that are touched: in this iteration, or in this and the next.
    fn is_readable(&self, first: &Field, length: i64) -> bool {
        let touched = self.accesses.extent(first);
        // Past a limit, the next iteration may touch something else, as where an index wraps.
        let is_limited = !self.draft.guards.limits.is_empty() || !self.draft.guards.segment_limits.is_empty();
        let goes_on = self.last_iteration.is_some() && first.mask.is_none() && !is_limited;
        let beyond = first.stride.filter(|_| goes_on).map_or(0, |stride| stride.clamp(0, length * first.bytes()));
        touched.start <= first.offset && first.offset + length * first.bytes() <= touched.end + beyond
    }

    /// Whether a load would take in part of what has just been stored, and so wait for that to reach memory.
    fn would_stall(&self, first: &Field, length: i64, leader: usize) -> bool {
        let bytes = length * first.bytes();
        let stored = |accesses: &[accesses::Access]| -> SmallVec<[i64; 8]> {
            let fields = accesses.iter().filter(|it| it.writes).filter_map(|it| it.field);
            fields.filter(|it| it.base == first.base).map(|it| it.offset).collect()
        };
        // The stores are taken to be packs of the same size.
        let straddles = |stored: &[i64], start: i64| {
            stored.iter().any(|offset| (start..start + bytes).contains(offset))
                && stored.iter().min().is_some_and(|lowest| (start - lowest) % bytes != 0)
        };
        let all = stored(&self.accesses);
        straddles(&stored(&self.accesses[..leader]), first.offset)
            || (1..=RECENT).any(|back| straddles(&all, first.offset + back * first.stride.unwrap_or(0)))
    }

    /// Whether an access keeps its order with those that it is bound to, if it gets this rank. `along` go with it.
    fn may_move(&mut self, at: usize, to: super::Rank, along: &[RecipeId]) -> bool {
        let own = self.accesses[at];
        let can_check = self.last_iteration.is_some() && !self.draft.context.hints(self.draft.id).independent;
        (0..self.accesses.len()).all(|other| {
            let other = self.accesses[other];
            let keeps_order = (own.site < other.site) == (to < self.rank(other.recipe));
            keeps_order || along.contains(&other.recipe) || !own.is_bound_to(&other, self.sites, can_check)
        })
    }

    /// Writes a load or a store of a pack that begins at `first`, beside one of the input's accesses.
    fn access(&mut self, beside: usize, first: Field, ty: Type, stored: Option<VPValue>) -> RecipeId {
        let Site { recipe, source, place, .. } = self.sites[self.accesses[beside].site].clone();
        let [old, new] = [self.accesses[beside].field.map_or(0, |it| it.offset), first.offset];
        let aligned = self.draft.context.function[source].op.access().map_or(0, |access| access.align_log2);
        let access = Access { align_log2: aligned.min(first.bytes().ilog2() as u8), ..Access::default() };
        let draft = &mut *self.draft;
        let address = match (place, first.stride) {
            (Place::Strided { start, .. }, Some(stride)) => {
                if let Some(base) =
                    draft.pointer(&start).filter(|_| stride.abs() == i64::from(ty.bytes()) && first.mask.is_none())
                {
                    let how = Addressing::Consecutive { offset: new, reversed: stride < 0 };
                    let kind = if stored.is_some() { Kind::Store(access, how) } else { Kind::Load(access, how) };
                    let operands: SmallVec<[VPValue; 2]> = stored.into_iter().chain([base]).collect();
                    return draft.plan.append(draft.block, Recipe::new(kind, &operands).standing_for(Some(source)));
                }
                self.counter(Sum { constant: new, ..start }, &Sum::constant(stride))
            }
            _ => {
                let address = draft.plan[recipe].operands()[usize::from(stored.is_some())];
                match self.evolution.exact(draft, address).filter(|form| draft.base_of(&form.start).is_some()) {
                    Some(form) => self.counter(
                        Sum { constant: form.start.constant.wrapping_add(new - old), ..form.start },
                        &form.step,
                    ),
                    None => self.accesses.address(draft, &first).unwrap_or_else(|| {
                        let distance = draft.int(new - old);
                        draft.binary(Op::Gep(1), address, distance)
                    }),
                }
            }
        };
        let op = if stored.is_some() { Op::Store(access) } else { Op::Load(access) };
        let operands: SmallVec<[VPValue; 2]> = [address].into_iter().chain(stored).collect();
        let recipe = Recipe::new(Kind::replicate(op), &operands).masked(first.mask).standing_for(Some(source));
        self.draft.plan.append(self.draft.block, recipe)
    }

    /// A pointer that moves by the same step in each iteration.
    fn counter(&mut self, start: Sum, step: &Sum) -> VPValue {
        let start = self.draft.materialize(&start, Type::PTR).expect("a place has a base");
        let step = self.draft.integer(step);
        let plan = &self.draft.plan;
        let is_twin =
            |&&id: &&RecipeId| plan[id].kind == Kind::Phi(Carried::Induction) && plan[id].operands() == [start, step];
        match plan[start].users.iter().find(is_twin) {
            _ if plan.as_int(step) == Some(0) => start,
            Some(&twin) => plan[twin].result(),
            None => self.draft.phi(Carried::Induction, &[start, step]),
        }
    }

    /// Gives each load that a pack repeats a site of its own, just after the input's.
    pub(super) fn add_sites(&mut self) {
        let mut repeats: Vec<(usize, RecipeId)> =
            self.accesses.repeats().iter().map(|it| (it.site, it.recipe)).collect();
        repeats.sort_unstable();
        repeats.dedup();
        for &(at, recipe) in repeats.iter().rev() {
            let site = Site { recipe, ..self.sites[at].clone() };
            self.sites.insert(at + 1, site);
        }
    }

    /// Leaves the last iteration to the scalar loop if a window needs one to follow.
    pub(super) fn limit_overreads(&mut self) {
        if self.windows.iter().any(|window| window.overreads && self.draft.plan.has_value(window.value)) {
            self.draft.guards.limits.extend(self.last_iteration);
        }
    }
}

/// The members that are there: as one run if that is all, else in aligned runs of a power of two.
fn runs(members: &Members) -> SmallVec<[Range<usize>; 4]> {
    let is_there = |run: &Range<usize>| members.get(run.clone()).is_some_and(|run| run.iter().all(Option::is_some));
    let mut runs = SmallVec::new();
    let mut start = 0;
    while start < members.len() {
        let lengths = (0..=members.len().ilog2()).rev().map(|log| 1 << log).filter(|length| start % length == 0);
        let run = [members.len()].into_iter().chain(lengths).map(|length| start..start + length).find(is_there);
        start = run.as_ref().map_or(start + 1, |run| run.end);
        runs.extend(run);
    }
    runs
}
