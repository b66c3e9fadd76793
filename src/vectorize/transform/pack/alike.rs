//! How alike scalars are, and in which order they had best lie in a pack.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

use super::Packer;
use crate::ir::{Flags, Op, Type};
use crate::plan::{Carried, Kind, VPValue};

/// How many operations deep two values are compared, and a value's outline is taken.
const LOOK_AHEAD: u32 = 3;
const OUTLINE_DEPTH: u32 = 4;
/// The most values that are visited to find a value's loads.
const MAX_VISITS: usize = 32;

pub(super) type Operands = SmallVec<[VPValue; 3]>;

/// A scalar as the result of some operation.
#[derive(Clone)]
pub(super) struct Spelling {
    pub operands: Operands,
    pub flags: Flags,
}

impl Packer<'_, '_> {
    /// The kind of the operation that gives a value, if a pack can do that.
    pub(super) fn operation(&self, value: VPValue) -> Option<Kind> {
        let plan = &self.draft.plan;
        let recipe = &plan[plan.definer(value)?];
        let fits = |&it: &VPValue| plan.members(it) == 1 && !plan.ty(it).is_ptr() && plan.ty(it).fits_a_lane();
        let can_pack = match recipe.kind {
            // A lane that nothing wants must not trap.
            Kind::Widen(op) if op.is_division() => plan.as_int(recipe.operands()[1]) > Some(0),
            Kind::Widen(_) => true,
            kind => kind == Kind::Blend,
        };
        (can_pack && fits(&value) && recipe.operands().iter().all(fits)).then_some(recipe.kind)
    }

    /// A value as the result of the same operation that gives `model`, if it is one or can be written so.
    pub(super) fn spell(&mut self, value: VPValue, model: VPValue) -> Option<Spelling> {
        let [own, wanted] = [self.operation(value)?, self.operation(model)?];
        let plan = &self.draft.plan;
        let [recipe, other] = [value, model].map(|it| &plan[self.draft.recipe_id(it)]);
        let operands = recipe.operands();
        let flags = recipe.flags;
        let types = |operands: &[VPValue]| operands.iter().map(|&it| plan.ty(it)).collect::<SmallVec<[Type; 3]>>();
        let ty = plan.ty(value);
        if types(operands) != types(other.operands()) {
            return None;
        }
        let (operands, flags) = match (own.op(), wanted.op(), operands) {
            (Some(op), _, &[_, divisor]) if op.is_division() && divisor != other.operands()[1] => return None,
            _ if own == wanted => (operands.into(), flags),
            (Some(Op::ICmp(a)), Some(Op::ICmp(b)), &[x, y]) if a.swapped() == b => (smallvec![y, x], flags),
            (Some(Op::FCmp(a)), Some(Op::FCmp(b)), &[x, y]) if a.swapped() == b => (smallvec![y, x], flags),
            (Some(Op::Or), Some(Op::Add), _) if flags.contains(Flags::DISJOINT) => (operands.into(), Flags::NONE),
            (Some(Op::Shl), Some(Op::Mul), &[x, count]) => {
                let factor = 1u64.checked_shl(plan.as_constant(count)?.try_into().ok()?)?;
                (smallvec![x, self.draft.constant(ty, factor)], Flags::NONE)
            }
            (Some(Op::FAdd), Some(Op::FMul), &[x, y]) if x == y => {
                (smallvec![x, self.draft.constant(ty, ty.float_bits(2.0) as u64)], flags)
            }
            _ => return None,
        };
        Some(Spelling { operands, flags })
    }

    /// Commutes the operands of a lane if they are then more like those of the lane before.
    pub(super) fn align(&self, operands: &mut [VPValue], before: &[VPValue]) {
        let score = |a: usize, b: usize| {
            self.likeness(before[0], operands[a], LOOK_AHEAD) + self.likeness(before[1], operands[b], LOOK_AHEAD)
        };
        if score(1, 0) > score(0, 1) {
            operands.swap(0, 1);
        }
    }

    /// How well `b` would go in the lane after `a`. With 0 they have nothing in common.
    pub(super) fn likeness(&self, a: VPValue, b: VPValue, depth: u32) -> u32 {
        let plan = &self.draft.plan;
        let loads = [a, b].map(|it| self.accesses.load_of(plan, it).map(|(_, field)| field));
        let homes = [a, b].map(|it| self.homes.get(&it));
        match (loads, homes) {
            _ if !plan.varies(a) || !plan.varies(b) => 3 * u32::from(plan.varies(a) == plan.varies(b)),
            _ if a == b => 6,
            ([Some(a), Some(b)], _) => a.distance_to(&b).map_or(1, |distance| if distance == 1 { 8 } else { 4 }),
            (_, [Some(a), Some(b)]) if a.0 == b.0 => 5 + 3 * u32::from(a.1 + 1 == b.1),
            _ => {
                let [own, other] = [a, b].map(|it| &plan[self.draft.recipe_id(it)]);
                let (own, other) = match (own.kind, other.kind) {
                    (Kind::Phi(own), Kind::Phi(other)) => {
                        return 4 * u32::from(own == other && own != Carried::Induction);
                    }
                    (kind, _) if kind != other.kind => return 0,
                    _ if depth == 0 => return 1,
                    _ => (own, other),
                };
                let pair = |x: usize, y: usize| match (own.operands().get(x), other.operands().get(y)) {
                    (Some(&x), Some(&y)) => self.likeness(x, y, depth - 1),
                    _ => 0,
                };
                let commuted = if own.kind.op().is_some_and(Op::commutes) { pair(0, 1) + pair(1, 0) } else { 0 };
                2 + commuted.max(pair(0, 0) + pair(1, 1)).div_ceil(2)
            }
        }
    }

    /// A number that is the same for values that are computed alike.
    pub(super) fn outline(&self, value: VPValue) -> u64 {
        self.outline_to(value, OUTLINE_DEPTH)
    }

    fn outline_to(&self, value: VPValue, depth: u32) -> u64 {
        let plan = &self.draft.plan;
        let Some(recipe) = plan.definer(value).filter(|_| plan.varies(value)).map(|id| &plan[id]) else { return 0 };
        let op = recipe.kind.op().map(|op| if op == Op::FSub { Op::FAdd } else { op });
        let own = FxBuildHasher.hash_one((std::mem::discriminant(&recipe.kind), op, plan.ty(value)));
        if depth == 0 || self.operation(value).is_none() {
            return own;
        }
        let operands = recipe.operands().iter().map(|&operand| self.outline_to(operand, depth - 1));
        FxBuildHasher.hash_one((own, operands.fold(0, u64::wrapping_add)))
    }

    /// What to sort like values by, so that their loads lie in order: the places of those, from the deepest.
    pub(super) fn order(&self, value: VPValue) -> SmallVec<[(usize, i64); 4]> {
        let plan = &self.draft.plan;
        let mut queue: SmallVec<[(VPValue, u32); MAX_VISITS]> = smallvec![(value, 0)];
        let mut loads: SmallVec<[(Reverse<u32>, usize, i64); 4]> = SmallVec::new();
        for next in 0..MAX_VISITS {
            let Some(&(value, depth)) = queue.get(next) else { break };
            if let Some((_, field)) = self.accesses.load_of(plan, value) {
                loads.push((Reverse(depth), field.base, field.offset));
            } else if self.operation(value).is_some() {
                queue.extend(plan[self.draft.recipe_id(value)].operands().iter().map(|&it| (it, depth + 1)));
            }
        }
        loads.sort_unstable();
        loads.into_iter().map(|(_, base, offset)| (base, offset)).collect()
    }
}
