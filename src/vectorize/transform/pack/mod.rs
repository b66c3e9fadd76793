//! Packing: like scalars of one iteration become one value, a [pack](crate::plan::pack).
//!
//! The search starts from *seeds* and follows their operands, writing packs as it goes. The scalars stay, and die if
//! nothing else needs them, so a seed that does not pay is given up by forgetting what was written for it.
//!
//! Needs one block without exits, the places of its sites, and lanes that are as narrow as they will get. Leaves each
//! value defined before it is used, and the sites of a pack's members with the pack's recipe.

mod accesses;
mod alike;
mod carried;
mod memory;
mod search;
mod sums;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use smallvec::SmallVec;

use crate::ir::{Flags, Op, Type};
use crate::plan::{Carried, Emit, Kind, Recipe, RecipeId, Shape, Table, VPValue};
use crate::vectorize::draft::{Doubt, Draft};
use crate::vectorize::evolution::Evolution;
use crate::vectorize::site::{Place, Sites};
use accesses::Accesses;

/// The most accesses among which packs are sought, and the most members of one.
pub(in crate::vectorize) const MAX_ACCESSES: usize = 256;
const MAX_MEMBERS: usize = 64;
/// The most steps of the search for each recipe.
const STEPS_PER_RECIPE: usize = 4;
/// So many carried values are worth a search even if no two accesses are neighbours.
const MANY_PHIS: usize = 4;

/// A scalar for each lane of a pack, or none where any value will do.
type Members = SmallVec<[Option<VPValue>; 8]>;
/// A value, and one of its members.
type Source = (VPValue, u32);
/// Where a recipe goes: after the input's recipe at this position, and then in the order of writing.
type Rank = (u32, u32);
/// A map that can be cut back to an earlier length.
type Journal<K, V> = IndexMap<K, V, FxBuildHasher>;

struct Packer<'p, 'a> {
    draft: &'p mut Draft<'a>,
    evolution: &'p mut Evolution,
    sites: &'p mut Sites<'a>,
    /// The last iteration, if the recipes are those of a loop.
    last_iteration: Option<VPValue>,
    accesses: Accesses,
    ranks: Table<RecipeId, Rank>,
    /// How many recipes have been given a rank since the search began.
    settled: u32,
    /// The pack for some members.
    packs: Journal<Members, VPValue>,
    /// The first pack that computes or carries a scalar.
    homes: Journal<VPValue, Source>,
    written: Journal<(Op, Type, SmallVec<[VPValue; 3]>), VPValue>,
    windows: Vec<memory::Window>,
    /// Packs of phis that still lack their next values.
    open_phis: Vec<(VPValue, Members)>,
    /// The operations that the current seed saves in an iteration.
    gain: f32,
    steps_left: usize,
    depth: u32,
}

/// Whether a loop is worth planning again with packs. This is quick, and errs towards yes.
pub(super) fn has_seeds(draft: &Draft<'_>, sites: &Sites<'_>) -> bool {
    let plan = &draft.plan;
    let phis = plan.phis(plan.header()).iter().filter(|&&id| plan[id].kind != Kind::Phi(Carried::Induction)).count();
    let guesses = draft.guards.checks.iter().any(|check| check.doubt == Doubt::Stride);
    let is_dense = |place: &Place, bytes: i64| matches!(*place, Place::Strided { stride, .. } if stride.abs() <= bytes);
    let is_apt = |at: &usize| {
        let site = &sites[*at];
        (site.writes || phis > 0) && (guesses || !is_dense(&site.place, site.bytes))
    };
    if draft.is_nest() || plan.has_early_exit() || sites.len() > MAX_ACCESSES {
        return false;
    }
    let apt: SmallVec<[usize; 8]> = (0..sites.len()).filter(is_apt).collect();
    phis >= MANY_PHIS || apt.len() > 1 && Accesses::of(draft, sites, apt.into_iter()).has_neighbours()
}

/// Returns whether it made any pack.
pub(in crate::vectorize) fn pack<'a>(
    draft: &mut Draft<'a>,
    evolution: &mut Evolution,
    sites: &mut Sites<'a>,
    last_iteration: Option<VPValue>,
) -> bool {
    let block = draft.plan.header();
    draft.block = block;
    let recipes = draft.plan.recipes_of(block);
    let mut ranks = draft.plan.recipe_map();
    ranks.extend((0..).zip(recipes).map(|(at, &id)| (id, (if draft.plan[id].kind.is_phi() { 0 } else { at + 2 }, 0))));
    let mut packer = Packer {
        accesses: Accesses::of(draft, sites, 0..sites.len()),
        steps_left: STEPS_PER_RECIPE * recipes.len(),
        draft,
        evolution,
        sites,
        last_iteration,
        ranks,
        settled: 0,
        packs: Journal::default(),
        homes: Journal::default(),
        written: Journal::default(),
        windows: Vec::new(),
        open_phis: Vec::new(),
        gain: 0.0,
        depth: 0,
    };
    packer.seed_stores();
    packer.seed_sums();
    packer.seed_phis();
    if packer.draft.plan.has_packs {
        packer.finish();
    }
    packer.draft.plan.has_packs
}

impl Packer<'_, '_> {
    /// Searches from a seed that itself saves so many operations. Forgets all that it found unless that pays.
    fn attempt<T>(&mut self, saved: f32, search: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let [packs, homes, written, windows] =
            [self.packs.len(), self.homes.len(), self.written.len(), self.windows.len()];
        let accesses = self.accesses.len();
        self.gain = saved;
        let found = search(self).filter(|_| self.gain - self.extractions(homes) > 0.0);
        if found.is_none() {
            self.packs.truncate(packs);
            self.homes.truncate(homes);
            self.written.truncate(written);
            self.windows.truncate(windows);
            self.accesses.truncate(accesses);
        }
        self.draft.plan.has_packs |= found.is_some();
        found
    }

    /// What it takes to give scalar code the members that found a home since `first`. Some of that code will be packed yet.
    fn extractions(&self, first: usize) -> f32 {
        let plan = &self.draft.plan;
        let is_scalar = |&user: &RecipeId| match plan[user].kind {
            Kind::Emit(emit) => emit != Emit::Final,
            Kind::Widen(_) | Kind::Blend | Kind::Replicate { .. } => {
                plan[user].results().iter().any(|it| plan.members(*it) == 1 && !self.homes.contains_key(it))
            }
            _ => false,
        };
        0.5 * self.homes[first..].keys().filter(|&&member| plan[member].users.iter().any(is_scalar)).count() as f32
    }

    /// A recipe that has no rank yet goes just after its operands.
    fn rank(&mut self, id: RecipeId) -> Rank {
        match self.ranks.get(id) {
            Some(&rank) => rank,
            None if self.draft.plan[id].kind.is_phi() || self.draft.plan[id].block() != self.draft.block => (0, 0),
            None => self.settle(id, 0),
        }
    }

    /// Puts a recipe after its operands, and no sooner than a position.
    fn settle(&mut self, id: RecipeId, earliest: u32) -> Rank {
        let inputs: SmallVec<[VPValue; 4]> = self.draft.plan[id].inputs().collect();
        // Position 0 is kept for the phis and their lanes.
        let position = inputs.into_iter().map(|input| self.position(input)).fold(earliest.max(1), u32::max);
        self.settled += 1;
        self.ranks.insert(id, (position, self.settled));
        (position, self.settled)
    }

    fn position(&mut self, value: VPValue) -> u32 {
        self.draft.plan.definer(value).map_or(0, |id| self.rank(id).0)
    }

    /// Writes an operation on packs, in the block where it runs least often, unless it has been written before.
    fn write(&mut self, op: Op, ty: Type, flags: Flags, operands: &[VPValue]) -> VPValue {
        let plan = &mut self.draft.plan;
        if let Some(&known) = self.written.get(&(op, ty, operands.into())) {
            let id = plan.definer(known).expect("a recipe defines a pack");
            plan[id].flags = plan[id].flags & flags;
            return known;
        }
        let shape = operands.iter().map(|&operand| plan[operand].shape).max().unwrap_or(Shape::Invariant);
        let (block, kind) = match shape {
            Shape::Invariant => (plan.entry, Kind::Clone(op)),
            Shape::Segment => (plan.segment, Kind::Clone(op)),
            Shape::After => (plan.middle, Kind::Clone(op)),
            Shape::Uniform | Shape::Varying => (self.draft.block, Kind::Widen(op)),
        };
        let value = plan.define(block, Recipe::new(kind, operands).flagged(flags), ty, shape);
        self.written.insert((op, ty, operands.into()), value);
        self.gain -= if shape == Shape::Varying { self.registers(ty) } else { 0.0 };
        value
    }

    fn registers(&self, ty: Type) -> f32 {
        (8 * ty.bytes()).div_ceil(self.draft.context.machine.vector_bits()) as f32
    }

    /// So many scalars of a type fill a register.
    fn filling(&self, ty: Type) -> usize {
        self.draft.context.natural(ty).lanes() as usize
    }

    fn extract(&mut self, (pack, member): Source) -> VPValue {
        let op = self.draft.plan.shuffle([Some(member)]);
        self.write(op, self.draft.ty(pack).element(), Flags::NONE, &[pack])
    }

    /// Lets scalar code read from the packs, and puts the recipes in order.
    fn finish(&mut self) {
        for (member, home) in std::mem::take(&mut self.homes) {
            self.hand_over(member, home);
        }
        self.add_sites();
        self.draft.remove_dead();
        self.limit_overreads();
        let block = self.draft.block;
        let mut recipes = self.draft.plan.take_recipes(block);
        recipes.sort_by_cached_key(|&id| self.rank(id));
        self.draft.plan.place_all(block, &recipes);
    }

    /// A scalar that is used before its pack is made stays, for those uses.
    fn hand_over(&mut self, member: VPValue, home: Source) {
        let users = self.draft.plan[member].users.clone();
        let lane = self.extract(home);
        if self.is_phi(member) {
            self.ranks.insert(self.draft.recipe_id(lane), (0, 1));
        }
        let ready = self.position(lane);
        let mut later: SmallVec<[RecipeId; 4]> = SmallVec::new();
        for user in users {
            let kind = self.draft.plan[user].kind;
            if kind == Kind::Emit(Emit::Final) {
                let last = self.draft.final_value(home.0);
                let last = self.extract((last, home.1));
                self.draft.replace_final_value(member, last);
            } else if kind.is_phi() || self.rank(user).0 > ready {
                later.push(user);
            }
        }
        self.draft.plan.replace_uses_if(member, lane, |user, _| later.contains(&user));
    }

    fn is_phi(&self, value: VPValue) -> bool {
        self.draft.plan.definer(value).is_some_and(|id| self.draft.plan[id].kind.is_phi())
    }
}
