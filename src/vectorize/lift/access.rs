//! Lifts loads, stores and calls. An access to one place leaves the loop where it can: a run-time
//! check will show that no other access touches that place.

use super::{Lifter, Mask};
use crate::analysis::{Location, roots};
use crate::ir::{Access, Block, Op, Type, Value};
use crate::plan::{Addressing, Carried, Kind, Recipe, RecipeId, Shape, VPValue};
use crate::vectorize::site::{Place, Site};
use crate::vectorize::{Outcome, Refusal};

/// A place that every iteration writes. A phi holds its contents, and it is stored after the loop.
pub(super) struct Cell {
    store: Value,
    address: VPValue,
    ty: Type,
    /// What it holds as an iteration begins, if that is read.
    phi: Option<VPValue>,
    current: Option<VPValue>,
}

impl Lifter<'_, '_> {
    pub(super) fn open_cells(&mut self, latch: Block) {
        let (context, function) = (self.draft.context, self.function);
        let blocks = self.loops.blocks(self.draft.id);
        let insts = || blocks.iter().flat_map(|&block| function[block].insts.iter().copied());
        self.draft.scopes_hold = !insts().any(|inst| matches!(function[inst].op, Op::DeclareScope(_)));
        let leaves = |&block: &Block| function.successors(block).iter().any(|&to| self.position(to).is_none());
        if self.draft.cautious || self.draft.is_nest() || !blocks.iter().copied().filter(leaves).eq([latch]) {
            return;
        }
        for store in insts().filter(|&inst| matches!(function[inst].op, Op::Store(_))) {
            let [address, value] = [0, 1].map(|i| function.args(store)[i]);
            if self.position(function[address].block).is_none() && context.cfg.dominates(function[store].block, latch) {
                let (address, ty) = (self.draft.live_in(address), function.ty(value));
                if self.cell(address, ty).is_none() {
                    self.cells.push(Cell { store, address, ty, phi: None, current: None });
                }
            }
        }
    }

    pub(super) fn close_cells(&mut self) {
        for cell in std::mem::take(&mut self.cells) {
            let current = cell.current.expect("every iteration writes the cell");
            if let Some(phi) = cell.phi {
                self.draft.close_phi(phi, &[current]);
            }
            let (last, access) = (self.last_value(current), self.access(cell.store));
            let recipe = Recipe::new(Kind::Clone(Op::Store(access)), &[cell.address, last]);
            let id = self.draft.plan.append(self.draft.plan.middle, recipe);
            self.add_site(id, cell.store, cell.ty, None);
        }
    }

    pub(super) fn lift_load(&mut self, input: Value, access: Access, address: VPValue, mask: Mask) -> VPValue {
        let (ty, access) = (self.function.ty(input), self.untagged(access));
        if let Some(cell) = self.cell(address, ty) {
            return self.read_cell(cell);
        }
        let (once, plan) = (Recipe::new(Kind::Clone(Op::Load(access)), &[address]), &self.draft.plan);
        let (block, recipe, shape) = if plan.is_invariant(address) && self.may_hoist(input, address, mask) {
            (plan.entry, once, Shape::Invariant)
        } else if plan.varies(address) {
            let recipe = Recipe::new(Kind::Load(access, Addressing::Scattered), &[address]);
            (self.draft.block, recipe.masked(mask), Shape::Varying)
        } else if self.nested_mask == Some(mask) {
            (self.draft.block, once, Shape::Uniform)
        } else {
            let recipe = Recipe::new(Kind::Load(access, Addressing::Uniform), &[address]);
            (self.draft.block, recipe.masked(mask), Shape::Varying)
        };
        let value = self.draft.plan.define(block, recipe, ty, shape);
        if shape == Shape::Invariant && self.follows_store(input) {
            self.unsettled.push(value);
        }
        self.add_site(self.draft.recipe_id(value), input, ty, mask);
        value
    }

    pub(super) fn lift_store(&mut self, input: Value, access: Access, address: VPValue, value: VPValue, mask: Mask) {
        let ty = self.draft.ty(value);
        if let Some(cell) = self.cell(address, ty) {
            let old = mask.map(|mask| (self.read_cell(cell), mask));
            self.cells[cell].current = Some(old.map_or(value, |(old, mask)| self.blend(&[old, value, mask])));
            return;
        }
        let recipe = Recipe::new(Kind::Store(self.untagged(access), Addressing::Scattered), &[value, address]);
        let id = self.draft.plan.append(self.draft.block, recipe.masked(mask).standing_for(Some(input)));
        self.add_site(id, input, ty, mask);
    }

    pub(super) fn lift_call(&mut self, input: Value, site: u32, operands: &[VPValue], mask: Mask) -> Outcome<VPValue> {
        let effects = self.function.calls[site as usize].effects;
        if !effects.returns {
            let refusal = Refusal::new("it has a call that may not return").at(input);
            return Err(refusal.advise("give the callee `willreturn`, `nounwind` and its `memory` effects"));
        }
        let mask = mask.filter(|_| !effects.speculatable);
        let value = self.lane_by_lane(Kind::replicate(Op::Call(site)), input, operands, mask);
        if self.function.touches_memory(input) {
            self.add_site(self.draft.recipe_id(value), input, Type::VOID, mask);
        }
        Ok(value)
    }

    /// Notes that a value is as doubtful as its operands.
    pub(super) fn inherit_doubt(&mut self, value: VPValue, operands: &[VPValue]) -> VPValue {
        if self.draft.plan.is_invariant(value) && operands.iter().any(|operand| self.unsettled.contains(operand)) {
            self.unsettled.push(value);
        }
        value
    }

    fn cell(&self, address: VPValue, ty: Type) -> Option<usize> {
        self.cells.iter().position(|cell| cell.address == address && cell.ty == ty)
    }

    fn read_cell(&mut self, index: usize) -> VPValue {
        let Cell { store, address, ty, current, .. } = self.cells[index];
        current.unwrap_or_else(|| {
            let recipe = Recipe::new(Kind::Clone(Op::Load(self.access(store))), &[address]);
            let start = self.draft.plan.define(self.draft.plan.entry, recipe, ty, Shape::Invariant);
            let phi = self.draft.phi(Carried::Unknown, &[start]);
            (self.cells[index].phi, self.cells[index].current) = (Some(phi), Some(phi));
            phi
        })
    }

    fn may_hoist(&self, input: Value, address: VPValue, mask: Mask) -> bool {
        let is_constant = || self.location(input).is_some_and(|it| self.draft.context.is_constant(&it));
        let is_certain = mask.is_none() && !self.has_passed_exit && self.nested_mask.is_none();
        (is_certain || self.is_readable(input))
            && !self.unsettled.contains(&address)
            && (!self.draft.cautious || is_constant())
    }

    fn is_readable(&self, load: Value) -> bool {
        let (function, address) = (self.function, self.function.args(load)[0]);
        let (base, offset) = match (function[address].op, function.args(address)) {
            (Op::Gep(scale), &[base, index]) => {
                (base, function.as_int(index).and_then(|it| it.checked_mul(scale as i64)))
            }
            _ => (address, Some(0)),
        };
        offset.is_some_and(|offset| self.draft.context.is_readable(base, offset, function.ty(load).bytes().into()))
    }

    /// Whether an earlier store or call of the first iteration may change what a load gives.
    fn follows_store(&self, load: Value) -> bool {
        let context = self.draft.context;
        let Some(own) = self.location(load).filter(|own| !context.is_constant(own)) else { return false };
        let may_change = |other: &Location| context.aliases.may_alias(self.function, &own, other, false);
        self.cells.iter().any(|cell| cell.current.is_some())
            || self.draft.sites.iter().any(|site| site.writes && site.location.as_ref().is_none_or(may_change))
    }

    fn access(&self, input: Value) -> Access {
        self.untagged(self.function[input].op.access().unwrap_or_default())
    }

    /// Drops the alias facts if they hold for one iteration only.
    fn untagged(&self, access: Access) -> Access {
        if self.draft.scopes_hold { access } else { Access { tag: 0, ..access } }
    }

    fn location(&self, input: Value) -> Option<Location> {
        let access = self.function[input].op.access()?;
        Some(Location { roots: roots(self.function, self.function.args(input)[0]), access })
    }

    fn add_site(&mut self, recipe: RecipeId, source: Value, ty: Type, mask: Mask) {
        self.draft.sites.push(Site {
            recipe,
            source,
            writes: self.function.has_effect(source),
            bytes: ty.bytes().into(),
            location: self.location(source),
            place: Place::Unknown,
            is_guarded: mask.is_some() || self.has_passed_exit || self.nested_mask.is_some(),
            only_if: None,
            is_entangled: false,
        });
    }
}
