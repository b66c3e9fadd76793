//! Lifts loads, stores and calls. An access to one place leaves the loop where it can: a run-time
//! check will show that no other access touches that place.

use super::fields::{Field, field_at};
use super::{Lifter, Mask};
use crate::analysis::{Location, Reading};
use crate::ir::{Access, CallSite, Effects, Op, Type, Value, Variant};
use crate::plan::{Addressing, Kind, Recipe, RecipeId, Shape, VPValue};
use crate::vectorize::liberties::Liberties;
use crate::vectorize::report::{Outcome, Refusal};
use crate::vectorize::site::{Place, Site, location};

impl Lifter<'_, '_> {
    pub(super) fn lift_load(&mut self, input: Value, access: Access, address: VPValue, mask: Mask) -> VPValue {
        let ty = self.function.ty(input);
        let access = self.untagged(access);
        if let Some(cell) = self.cell(address, ty) {
            return self.read_cell(cell);
        }
        let early = if self.draft.plan.is_invariant(address) {
            let is_certain = mask.is_none() && !self.has_passed_exit && self.nested_mask.is_none();
            let field = (!is_certain).then(|| field_at(self.function, self.function.args(input)[0]));
            self.hoist(input, address, field).map(|value| self.as_reloaded(input, value))
        } else {
            self.hoist_choices(input, address)
        };
        if let Some(value) = early {
            return value;
        }
        let (recipe, shape) = if self.draft.plan.varies(address) {
            (Recipe::new(Kind::Load(access, Addressing::Scattered), &[address]).masked(mask), Shape::Varying)
        } else if self.nested_mask == Some(mask) {
            (Recipe::new(Kind::Clone(Op::Load(access)), &[address]), Shape::Uniform)
        } else {
            (Recipe::new(Kind::Load(access, Addressing::Uniform), &[address]).masked(mask), Shape::Varying)
        };
        let value = self.draft.plan.define(self.draft.block, recipe, ty, shape);
        self.add_site(self.draft.recipe_id(value), input, ty, mask);
        value
    }

    pub(super) fn lift_store(&mut self, input: Value, access: Access, address: VPValue, value: VPValue, mask: Mask) {
        let ty = self.draft.ty(value);
        if let Some(cell) = self.cell(address, ty) {
            return self.write_cell(cell, value, mask);
        }
        let recipe = Recipe::new(Kind::Store(self.untagged(access), Addressing::Scattered), &[value, address]);
        let id = self.draft.plan.append(self.draft.block, recipe.masked(mask).standing_for(Some(input)));
        self.add_site(id, input, ty, mask);
    }

    pub(super) fn lift_call(&mut self, input: Value, site: u32, operands: &[VPValue], mask: Mask) -> Outcome<VPValue> {
        let CallSite { effects, math, .. } = self.function.calls[site as usize];
        if let Some(math) = math.filter(|_| self.may_approximate(input) && self.draft.plan.varies(operands[1])) {
            return Ok(self.draft.flagged(
                Op::Math(math),
                self.function.ty(input),
                self.function[input].flags,
                &operands[1..],
            ));
        }
        if !effects.returns {
            let refusal = Refusal::new("it has a call that may not return").at(input);
            return Err(refusal.advise("give the callee `willreturn`, `nounwind` and its `memory` effects"));
        }
        let mask = if effects.speculatable { None } else { mask };
        if let Some(variant) = self.variant(input, effects, &operands[1..], mask)
            && self.draft.take(Liberties::CALL_VARIANTS)
        {
            let kind = Kind::CallVariant { variant, speculatable: effects.speculatable };
            return Ok(self.lane_by_lane(kind, input, &operands[1..], mask));
        }
        let value = self.lane_by_lane(Kind::replicate(Op::Call(site)), input, operands, mask);
        if self.function.touches_memory(input) {
            self.add_site(self.draft.recipe_id(value), input, Type::VOID, mask);
        }
        Ok(value)
    }

    /// The widest vector variant that can stand for a call. Of two, the one with a mask also serves in the loop's tail.
    fn variant(&self, call: Value, effects: Effects, arguments: &[VPValue], mask: Mask) -> Option<Variant> {
        let draft = &*self.draft;
        let module = self.draft.context.module;
        let Op::Address(callee) = self.function[self.function.args(call)[0]].op else { return None };
        let fits = |variant: &Variant| {
            let shares =
                |(at, &argument): (usize, &VPValue)| variant.uniform >> at & 1 == 0 || !draft.plan.varies(argument);
            u32::from(variant.register_bits) <= draft.context.machine.vector_bits()
                && variant.class.is_none_or(|class| class.architecture() == draft.context.machine.architecture())
                && (mask.is_none() || variant.mask_bits.is_some())
                && arguments.iter().enumerate().all(shares)
        };
        let is_declared_so = || {
            module.signature(module.name(callee)).is_some_and(|signature| {
                signature.result.ty == self.function.ty(call)
                    && signature.params.iter().map(|param| param.ty).eq(arguments.iter().map(|&it| draft.ty(it)))
            })
        };
        let is_pure = Effects { speculatable: false, ..effects } == Effects::PURE;
        let merit = |it: &Variant| (it.lanes, it.uniform.count_ones(), it.mask_bits.is_some() != effects.speculatable);
        let best = module.variants_of(callee).filter(fits).max_by_key(merit)?;
        (is_pure && is_declared_so()).then_some(best)
    }

    /// Notes that a value is as doubtful as its operands.
    pub(super) fn inherit_doubt(&mut self, value: VPValue, operands: &[VPValue]) -> VPValue {
        if self.draft.plan.is_invariant(value) && operands.iter().any(|operand| self.unsettled.contains(operand)) {
            self.unsettled.push(value);
        }
        value
    }

    /// Makes a load from a fixed address before the loop, if that is safe. `doubtful` is given unless the
    /// first iteration surely makes it.
    fn hoist(&mut self, input: Value, address: VPValue, doubtful: Option<Field>) -> Option<VPValue> {
        let ty = self.function.ty(input);
        let access = self.access(input);
        let is_constant = self.location(input).is_some_and(|it| self.draft.context.is_constant(&it));
        if self.unsettled.contains(&address) || !is_constant && !self.draft.take(Liberties::MOVE_ACCESSES) {
            return None;
        }
        let (access, source) = match doubtful.filter(|&field| !self.is_readable(field, ty)) {
            Some(field) => (Access { ahead: true, ..Access::default() }, self.within_known_page(field, ty)?),
            // What the load promises holds only where the loop runs it.
            None if doubtful.is_some() => (Access::default(), address),
            None => (access, address),
        };
        let value = self.draft.load_before(access, ty, source);
        // What is promised about a loaded pointer holds only if the load runs.
        if self.follows_store(input) || doubtful.is_some() && self.function.readable_bytes(input) > 0 {
            self.unsettled.push(value);
        }
        self.add_site(self.draft.recipe_id(value), input, ty, doubtful.map(|_| value));
        self.place_last_site(address);
        Some(value)
    }

    /// Turns a load from one of several fields into a choice among loads before the loop.
    fn hoist_choices(&mut self, input: Value, address: VPValue) -> Option<VPValue> {
        let (first, others) = self.chosen_fields(address)?;
        let load = |this: &mut Self, (base, offset): Field| {
            let pointer = this.draft.live_in(base);
            if this.unsettled.contains(&pointer) {
                return None;
            }
            let bytes = this.draft.int(offset);
            let address = this.draft.binary(Op::Gep(1), pointer, bytes);
            this.hoist(input, address, Some((base, offset)))
        };
        let first = load(self, first)?;
        others.into_iter().try_fold(first, |rest, (field, mask)| {
            let value = load(self, field)?;
            Some(self.draft.select(mask, value, rest))
        })
    }

    /// Whether an earlier store or call of the first iteration may change what a load gives.
    fn follows_store(&self, load: Value) -> bool {
        let context = self.draft.context;
        let Some(own) = self.location(load).filter(|own| !context.is_constant(own)) else { return false };
        let may_change = |other: &Location| context.aliases.may_alias(self.function, &own, other, false);
        self.has_written_cell()
            || self.sites.iter().any(|site| site.writes && site.location.as_ref().is_none_or(may_change))
    }

    pub(super) fn access(&self, input: Value) -> Access {
        self.untagged(self.function[input].op.access().unwrap_or_default())
    }

    /// Drops the alias facts if they hold for one iteration only.
    fn untagged(&self, access: Access) -> Access {
        if self.sites.scopes_hold { access } else { Access { tag: 0, ..access } }
    }

    fn location(&self, input: Value) -> Option<Location> {
        location(self.function, input)
    }

    /// Notes that the site just added stays at one address.
    pub(super) fn place_last_site(&mut self, address: VPValue) {
        let start = self.evolution.affine(self.draft, address, Reading::Wrapping).map(|affine| affine.start);
        if let (Some(site), Some(start)) = (self.sites.last_mut(), start) {
            site.place = Place::Strided { start, stride: 0 };
        }
    }

    pub(super) fn add_site(&mut self, recipe: RecipeId, source: Value, ty: Type, mask: Mask) {
        let is_guarded = mask.is_some() || self.has_passed_exit || self.nested_mask.is_some();
        self.sites.push(Site { is_guarded, ..Site::new(self.function, recipe, source, ty) });
    }
}
