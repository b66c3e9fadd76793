//! Finds the pack for some scalars: from packs that hold them, by one load, or by one operation on other packs.

use smallvec::{SmallVec, smallvec};

use super::alike::{Operands, Spelling};
use super::{Members, Packer, Source};
use crate::ir::{Flags, Op, Type};
use crate::plan::{Emit, Kind, Origin, Recipe, Shape, VPValue};
use crate::vectorize::reunite::are_lanes;

/// The longest chain of operations that is packed from one seed.
const MAX_DEPTH: u32 = 200;
/// The most kinds of lanes that are packed each by itself, and then merged.
const MAX_PARTS: usize = 4;
/// A value that few operations make from a record's fields is computed again for each member, which spares its spreading.
const SHALLOW: u32 = 3;

/// Where each lane comes from, so far.
type Sources = SmallVec<[Option<Source>; 8]>;
/// Some scalars, each with its lane.
type Lanes = SmallVec<[(usize, VPValue); 8]>;

impl Packer<'_, '_> {
    /// The pack for some members, with all that the phis among its operands need.
    pub(super) fn pack_all(&mut self, members: &Members) -> VPValue {
        let pack = self.pack(members);
        while let Some((phi, next)) = self.open_phis.pop() {
            let next = self.pack(&next);
            self.draft.close_phi(phi, &[next]);
        }
        pack
    }

    pub(super) fn pack(&mut self, members: &Members) -> VPValue {
        if let Some(&known) = self.packs.get(members) {
            return known;
        }
        let size = members.len();
        let all = members.iter().enumerate().filter_map(|(lane, member)| Some((lane, (*member)?)));
        let (mut left, fixed): (Lanes, Lanes) = all.partition(|&(_, member)| self.draft.plan.varies(member));
        let mut sources: Sources = smallvec![None; size];
        if !fixed.is_empty() {
            let pack = self.gather(&spread(&fixed, size).iter().map(|it| Some(((*it)?, 0))).collect());
            fill(&mut sources, &fixed, (0..).map(|at| (pack, fixed[at].0 as u32)));
        }
        if let Some(pack) = self.reunited(members) {
            self.packs.insert(members.clone(), pack);
            return pack;
        }
        self.depth += 1;
        for _ in 0..MAX_PARTS {
            let is_done = left.iter().all(|(_, member)| self.homes.contains_key(member));
            if is_done || self.depth > MAX_DEPTH || self.steps_left == 0 {
                break;
            }
            self.steps_left -= 1;
            let (part, found) = self.pack_part(&left, size);
            left.retain(|lane| !part.contains(lane));
            let scalars = part.iter().map(|(_, member)| self.source(*member)).collect();
            fill(&mut sources, &part, found.unwrap_or(scalars).into_iter());
        }
        self.depth -= 1;
        fill(&mut sources, &left, left.iter().map(|(_, member)| self.source(*member)));
        let pack = self.gather(&sources);
        self.packs.insert(members.clone(), pack);
        pack
    }

    /// The pack of some values from before straight-line code, if they were one there.
    fn reunited(&mut self, members: &Members) -> Option<VPValue> {
        let plan = &self.draft.plan;
        let outer = |member: &Option<VPValue>| {
            let recipe = &plan[plan.definer((*member)?)?];
            let (Kind::Emit(Emit::LiveIn), &[outer]) = (recipe.kind, recipe.operands()) else { return None };
            let Origin::LiveIn(input) = plan[outer].origin else { return None };
            Some((outer, input))
        };
        let (outer, inputs): (Operands, SmallVec<[_; 8]>) = members.iter().map(outer).collect::<Option<_>>()?;
        if !are_lanes(self.draft.context.function, &inputs) {
            return None;
        }
        let ty = plan.ty(outer[0]).widened(members.len() as u32);
        Some(self.draft.plan.define(
            self.draft.block,
            Recipe::new(Kind::Emit(Emit::LiveIn), &outer),
            ty,
            Shape::Varying,
        ))
    }

    fn source(&self, scalar: VPValue) -> Source {
        self.homes.get(&scalar).copied().unwrap_or((scalar, 0))
    }

    /// A pack of these members of other packs, and of scalars.
    fn gather(&mut self, sources: &Sources) -> VPValue {
        let plan = &mut self.draft.plan;
        let mut operands = Operands::new();
        for &(value, _) in sources.iter().flatten() {
            operands.extend((!operands.contains(&value)).then_some(value));
        }
        let ty = plan.ty(operands[0]).widened(sources.len() as u32);
        let is_in_place = (0..).zip(sources).all(|(lane, source)| source.is_none_or(|(_, member)| member == lane));
        match operands[..] {
            [pack] if plan.ty(pack) == ty && is_in_place => return pack,
            [scalar] if !plan.varies(scalar) && plan.members(scalar) == 1 => {
                return self.write(Op::Splat, ty, Flags::NONE, &[scalar]);
            }
            _ => {}
        }
        let pick = |&(value, member): &Source| {
            operands.iter().take_while(|&&it| it != value).map(|&it| plan.members(it)).sum::<u32>() + member
        };
        let picks: SmallVec<[Option<u32>; 8]> = sources.iter().map(|source| source.as_ref().map(pick)).collect();
        self.gain -= operands.iter().filter(|&&it| plan.varies(it)).count().saturating_sub(1) as f32;
        let op = plan.shuffle(picks);
        self.write(op, ty, Flags::NONE, &operands)
    }

    /// Chooses the most lanes that are of one kind, and says where they can be had, if better than one by one.
    fn pack_part(&mut self, lanes: &Lanes, size: usize) -> (Lanes, Option<SmallVec<[Source; 8]>>) {
        let mut best = Lanes::new();
        let mut model = lanes[0].1;
        // A few models stand for all, so that the work stays linear.
        let mut tried = Lanes::new();
        for _ in 0..MAX_PARTS {
            let Some(&(_, candidate)) = lanes.iter().find(|lane| !tried.contains(lane)) else { break };
            let alike: Lanes = lanes.iter().copied().filter(|&(_, it)| self.is_alike(it, candidate, size)).collect();
            tried.extend(alike.iter().copied());
            // Of two kinds, the one that the other lacks an operation for comes first.
            let covers = |this: &Self| best.iter().all(|&(_, it)| this.lacks(it, candidate).is_some());
            if alike.len() > best.len() && !alike.iter().all(|&(_, it)| self.lacks(it, model).is_some()) || covers(self)
            {
                (best, model) = (alike, candidate);
            }
        }
        if self.accesses.load_of(&self.draft.plan, model).is_some() {
            let found = self.load(&best, size);
            return (best, found);
        }
        if self.is_phi(model) {
            let found = self.carry(&best, size);
            return (best, found);
        }
        let others = lanes.iter().copied().filter(|lane| !best.contains(lane));
        let near: Lanes =
            others.filter(|&(_, it)| self.alternates(it, model) || self.lacks(it, model).is_some()).collect();
        let is_lone = best.iter().chain(&near).all(|&(_, it)| it == model);
        if self.operation(model).is_none() || is_lone && !self.is_of_record(model, size, SHALLOW) {
            return (best, None);
        }
        let pack = self.compute(model, &best, &near, size);
        best.extend(near);
        for &(lane, member) in &best {
            let is_new = !self.homes.contains_key(&member) && self.operation(member).is_some() && !is_lone;
            if is_new {
                self.homes.insert(member, (pack, lane as u32));
                self.gain += 1.0;
            }
        }
        let found = best.iter().map(|&(lane, _)| (pack, lane as u32)).collect();
        (best, Some(found))
    }

    fn is_alike(&mut self, value: VPValue, model: VPValue, size: usize) -> bool {
        match [value, model].map(|it| self.accesses.load_of(&self.draft.plan, it)) {
            _ if value == model => true,
            [Some((_, own)), Some((_, other))] => own.distance_to(&other).is_some_and(|it| it.abs() < 2 * size as i64),
            _ => self.is_free_phi(value) && self.is_free_phi(model) || self.spell(value, model).is_some(),
        }
    }

    /// Whether one adds where the other subtracts.
    fn alternates(&self, value: VPValue, model: VPValue) -> bool {
        let ops = [value, model].map(|it| self.operation(it).and_then(Kind::op));
        [[Op::Add, Op::Sub], [Op::FAdd, Op::FSub]]
            .iter()
            .any(|&[a, b]| ops == [Some(a), Some(b)] || ops == [Some(b), Some(a)])
    }

    /// Which operand of `model` a value is like, if it is as that one would be without its last operation.
    fn lacks(&self, value: VPValue, model: VPValue) -> Option<usize> {
        let plan = &self.draft.plan;
        let op = self.operation(model)?.op()?;
        let operands = plan[self.draft.recipe_id(model)].operands();
        let sides = if op.commutes() && operands.len() == 2 { 0..2 } else { 0..1 };
        let score = |&side: &usize| self.likeness(operands[side], value, 1) * u32::from(operands[side] != value);
        let side = sides.filter(|&side| plan.ty(operands[side]) == plan.ty(value)).max_by_key(score)?;
        (operands.len() <= 2 && score(&side) > 2 && plan.varies(operands[side])).then_some(side)
    }

    /// Whether a value comes from the fields of a small record in a few operations.
    fn is_of_record(&self, value: VPValue, size: usize, depth: u32) -> bool {
        let plan = &self.draft.plan;
        if let Some((_, field)) = self.accesses.load_of(plan, value) {
            return size < self.filling(field.ty) && field.record() == Some(size as i64);
        }
        let operands = || plan[self.draft.recipe_id(value)].operands().iter();
        !plan.varies(value)
            || depth > 0
                && self.operation(value).is_some()
                && operands().all(|&it| self.is_of_record(it, size, depth - 1))
    }

    /// One operation for lanes that are like a model, and for those that are nearly so.
    fn compute(&mut self, model: VPValue, alike: &Lanes, near: &Lanes, size: usize) -> VPValue {
        let Recipe { kind, source, .. } = self.draft.plan[self.draft.recipe_id(model)];
        let ty = self.draft.ty(model).widened(size as u32);
        let (turned, lacking): (Lanes, Lanes) = near.iter().copied().partition(|&(_, it)| self.alternates(it, model));
        let mut rows: SmallVec<[(usize, Spelling, bool); 8]> = SmallVec::new();
        for &(lane, member) in alike.iter().chain(&turned) {
            let own = if turned.contains(&(lane, member)) { member } else { model };
            let commutes = self.operation(own).and_then(Kind::op).is_some_and(Op::commutes);
            rows.extend(self.spell(member, own).map(|spelling| (lane, spelling, commutes)));
        }
        rows.sort_by_key(|row| row.0);
        let leader = rows.iter().find(|row| !row.2).unwrap_or(&rows[0]);
        let mut before = leader.1.operands.clone();
        let mut columns: SmallVec<[Members; 3]> = smallvec![smallvec![None; size]; before.len()];
        let mut flags = leader.1.flags;
        for (lane, Spelling { mut operands, flags: own }, commutes) in rows {
            if commutes {
                self.align(&mut operands, &before);
            }
            for (column, &operand) in columns.iter_mut().zip(&operands) {
                column[lane] = Some(operand);
            }
            flags = flags & own;
            before = operands;
        }
        let identity = kind.op().and_then(|op| identity(op, ty)).map(|bits| self.draft.constant(ty.element(), bits));
        let side = lacking.first().map_or(0, |&(_, member)| {
            let swaps = kind.op().is_some_and(Op::commutes)
                && self.likeness(before[1], member, 1) > self.likeness(before[0], member, 1);
            usize::from(swaps)
        });
        for &(lane, member) in &lacking {
            columns[side][lane] = Some(member);
            if let Some(other) = columns.get_mut(1 - side) {
                other[lane] = identity;
            }
        }
        let operands: Operands = columns.iter().map(|column| self.pack(column)).collect();
        let pack = match kind.op() {
            None => {
                self.gain -= self.registers(ty);
                self.draft.plan.define(self.draft.block, Recipe::new(kind, &operands), ty, Shape::Varying)
            }
            Some(Op::FNeg) if !lacking.is_empty() => return self.negate(operands[0], alike),
            Some(op) if turned.is_empty() => self.write(op, ty, flags, &operands),
            Some(op) => self.alternate(op, flags, &operands, &turned),
        };
        let id = self.draft.recipe_id(pack);
        self.draft.plan[id].source = self.draft.plan[id].source.or(source);
        if lacking.is_empty() || identity.is_some() { pack } else { self.merge(pack, operands[side], &lacking) }
    }

    /// A sum or a difference, but the other of the two in some lanes.
    fn alternate(&mut self, op: Op, flags: Flags, operands: &[VPValue], turned: &Lanes) -> VPValue {
        let ty = self.draft.ty(operands[0]);
        if ty.is_float() {
            let right = self.negate(operands[1], turned);
            return self.write(op, ty, flags, &[operands[0], right]);
        }
        let other = if op == Op::Add { Op::Sub } else { Op::Add };
        let [own, other] = [op, other].map(|op| self.write(op, ty, Flags::NONE, operands));
        self.merge(own, other, turned)
    }

    /// Flips the signs of some lanes of floats.
    fn negate(&mut self, pack: VPValue, lanes: &Lanes) -> VPValue {
        let ty = self.draft.ty(pack);
        let sign = |lane: usize| ty.sign_bit() as u64 * u64::from(lanes.iter().any(|it| it.0 == lane));
        let signs =
            (0..ty.lanes() as usize).map(|lane| Some(self.draft.constant(ty.element().as_int(), sign(lane)))).collect();
        let signs = self.pack(&signs);
        let gain = self.gain;
        let bits = self.write(Op::Bitcast, ty.as_int(), Flags::NONE, &[pack]);
        let flipped = self.write(Op::Xor, ty.as_int(), Flags::NONE, &[bits, signs]);
        let negated = self.write(Op::Bitcast, ty, Flags::NONE, &[flipped]);
        // Only the flip takes any time.
        self.gain += (gain - self.gain) * 2.0 / 3.0;
        negated
    }

    /// One pack, but the other in some lanes.
    fn merge(&mut self, own: VPValue, other: VPValue, lanes: &Lanes) -> VPValue {
        let source = |lane: u32| Some((if lanes.iter().any(|it| it.0 == lane as usize) { other } else { own }, lane));
        self.gain += 1.0;
        self.gather(&(0..self.draft.plan.members(own)).map(source).collect())
    }
}

/// The second operand with which an operation changes no bit. Floats have none, since a NaN may change.
fn identity(op: Op, ty: Type) -> Option<u64> {
    match op {
        Op::Add | Op::Sub | Op::Or | Op::Xor | Op::Shl | Op::LShr | Op::AShr => Some(0),
        Op::Mul => Some(1),
        Op::And => Some(ty.ones() as u64),
        _ => None,
    }
}

pub(super) fn spread(lanes: &[(usize, VPValue)], size: usize) -> Members {
    (0..size).map(|lane| lanes.iter().find(|it| it.0 == lane).map(|it| it.1)).collect()
}

fn fill(sources: &mut Sources, lanes: &Lanes, found: impl Iterator<Item = Source>) {
    for (&(lane, _), source) in lanes.iter().zip(found) {
        sources[lane] = Some(source);
    }
}
