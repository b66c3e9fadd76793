//! Generates loads and stores. Their addresses carry no flags, since disabled lanes may point anywhere.

use super::generator::Generator;
use super::state::Instance;
use crate::ir::{Access, IntPredicate, Op, ReduceOp, Type, Value};
use crate::plan::{Addressing, Kind, Recipe, Unmasked, VPValue};
use crate::target::PAGE;

impl Generator<'_> {
    pub fn load(&mut self, recipe: &Recipe, access: Access, addressing: Addressing, part: u32) -> Value {
        let ty = self.wide(recipe.result());
        if let Addressing::Shared { offset, shift, is_staggered } = addressing {
            let base = self.uniform(recipe.operands()[0]);
            let base = self.cursor.offset(base, offset);
            return self.load_shared(access, ty, base, (shift, is_staggered), part);
        }
        let address = self.address(recipe.operands(), addressing, ty, part);
        if self.copy.active.is_some() && !self.machine.has_mask_registers() {
            let loaded = self.read(Access { ahead: true, ..access }, ty, address, None);
            return self.cursor.unary(Op::Freeze, loaded);
        }
        let (guard, mask) = self.guard_and_mask(recipe, part);
        self.if_any(guard, |this| match this.form(recipe, addressing, ty, (address, mask)) {
            (Addressing::Uniform, _) => {
                let element = this.if_any(mask, |this| this.cursor.emit(Op::Load(access), ty.element(), &[address]));
                this.splat(element)
            }
            (form @ (Addressing::Scattered | Addressing::Packed), address) if ty.is_vector() => {
                let op = if form == Addressing::Packed { Op::ExpandLoad(access) } else { Op::Gather(access) };
                let loaded = this.sparing_mask(recipe, mask, |this, mask| {
                    let mask = this.whole_mask(mask, addressing, ty);
                    let zero = this.cursor.constant(ty, 0);
                    this.cursor.emit(op, ty, &[address, mask, zero])
                });
                this.in_memory_order(loaded, addressing)
            }
            _ => {
                let mask = mask.map(|mask| this.in_memory_order(mask, addressing));
                let checks_page = recipe.unmasked == Unmasked::IfInPage && ty.is_vector() && this.copy.active.is_none();
                let loaded = match mask {
                    Some(mask) if checks_page => this.read_within_page(access, ty, address, mask),
                    _ => this.sparing_mask(recipe, mask, |this, mask| this.read(access, ty, address, mask)),
                };
                this.in_memory_order(loaded, addressing)
            }
        })
    }

    pub fn store(&mut self, recipe: &Recipe, access: Access, addressing: Addressing, part: u32) {
        let value = self.vector(recipe.operands()[0], part);
        let (guard, mask) = self.guard_and_mask(recipe, part);
        let ty = self.cursor.ty(value);
        let value = self.in_memory_order(value, addressing);
        let address = self.address(&recipe.operands()[1..], addressing, ty, part);
        self.if_any(guard, |this| match this.form(recipe, addressing, ty, (address, mask)) {
            (form @ (Addressing::Scattered | Addressing::Packed), address) if ty.is_vector() => {
                let op = if form == Addressing::Packed { Op::CompressStore(access) } else { Op::Scatter(access) };
                let mask = this.whole_mask(mask, addressing, ty);
                this.cursor.emit(op, Type::VOID, &[address, value, mask])
            }
            _ => {
                let mask = mask.map(|mask| this.in_memory_order(mask, addressing));
                this.write(access, address, value, mask)
            }
        });
    }

    /// Whether a vector that one of the loop's loads reads from this iteration on would lie in two pages.
    pub fn crosses_a_page(&mut self, index: Value) -> Value {
        let plan = self.plan;
        let mut crosses = self.cursor.constant(Type::I1, 0);
        for recipe in plan.loop_recipes().map(|id| &plan[id]) {
            let Kind::Load(_, Addressing::Consecutive { offset, .. }) = recipe.kind else { continue };
            let ty = self.wide(recipe.result());
            let base = self.uniform(recipe.operands()[0]);
            let element = self.cursor.binary(Op::Gep(ty.element().bytes().into()), base, index);
            let address = self.cursor.offset(element, offset);
            let is_late = self.lies_in_two_pages(address, ty);
            crosses = self.cursor.binary(Op::Or, crosses, is_late);
        }
        crosses
    }

    fn lies_in_two_pages(&mut self, address: Value, ty: Type) -> Value {
        let number = self.cursor.emit(Op::PtrToInt, Type::I64, &[address]);
        let within = self.cursor.with_constant(Op::And, number, (PAGE - 1) as u128);
        self.cursor.compare_constant(IntPredicate::Ugt, within, PAGE as u128 - u128::from(ty.bytes()))
    }

    /// Some lane is enabled, so its page can be read.
    fn read_within_page(&mut self, access: Access, ty: Type, address: Value, mask: Value) -> Value {
        let crosses = self.lies_in_two_pages(address, ty);
        let is_safe = self.cursor.not(crosses);
        self.whole_if(is_safe, mask, |this, mask| {
            this.read(Access { ahead: access.ahead || mask.is_none(), ..access }, ty, address, mask)
        })
    }

    /// Makes a load, without its mask where the plan says so.
    fn sparing_mask(
        &mut self,
        recipe: &Recipe,
        mask: Option<Value>,
        make: impl Fn(&mut Self, Option<Value>) -> Value,
    ) -> Value {
        match (recipe.unmasked, mask) {
            _ if self.vf() == 1 || self.copy.active.is_some() => make(self, mask),
            (Unmasked::IfAny, _) => make(self, None),
            (Unmasked::IfAll, Some(mask)) => {
                let all = self.cursor.emit(Op::Reduce(ReduceOp::And), Type::I1, &[mask]);
                self.whole_if(all, mask, make)
            }
            _ => make(self, mask),
        }
    }

    /// Loads the elements that a part's lanes share, and spreads them. The part starts at a multiple of VF.
    fn load_shared(
        &mut self,
        access: Access,
        ty: Type,
        base: Value,
        (shift, is_staggered): (u8, bool),
        part: u32,
    ) -> Value {
        let vf = self.vf();
        let bytes = ty.element().bytes();
        let count = vf >> shift;
        // Where a part has whole elements, those of the later parts lie at constant offsets.
        let (ahead, skipped) = if count > 0 { (0, part * count) } else { (part * vf + u32::from(is_staggered), 0) };
        let iteration = self.cursor.with_constant(Op::Add, self.copy.index, ahead.into());
        let index = self.cursor.with_constant(Op::LShr, iteration, shift.into());
        let address = self.cursor.binary(Op::Gep(bytes.into()), base, index);
        let load = |this: &mut Self, first: u32| {
            let address = this.cursor.offset(address, ((skipped + first) * bytes).into());
            let loaded = this.read(access, ty.element().widened(count.max(1)), address, None);
            if count > 1 { loaded } else { this.splat(loaded) }
        };
        let own = load(self, 0);
        if is_staggered && vf > 1 {
            let next = load(self, 1);
            let lanes = self.cursor.ty(own).lanes();
            return self.cursor.shuffle(&[own, next], (0..vf).map(|lane| (lane / 2 + lane % 2 * lanes).into()));
        }
        if count > 1 { self.cursor.shuffle(&[own], (0..vf).map(|lane| (lane >> shift).into())) } else { own }
    }

    /// What must hold in some lane for an access to be made at all, and the mask that it then needs.
    fn guard_and_mask(&mut self, recipe: &Recipe, part: u32) -> (Option<Value>, Option<Value>) {
        if let Some(mask) = recipe.mask().filter(|&mask| !self.plan.varies(mask)) {
            return (Some(self.uniform(mask)), self.copy.active.map(|active| active.mask));
        }
        let mask = self.mask(recipe, part);
        // Even an empty store holds up a load of the same place, as when a short loop is run again.
        let may_stall = self.copy.active.is_some()
            && recipe.kind.stores()
            && recipe.mask().is_some()
            && self.choice.updates_in_place;
        let is_guarded = recipe.skip.applies_at(self.vf()) || may_stall;
        (if is_guarded { mask } else { None }, mask)
    }

    /// The tail of a descending loop starts at its lowest element: disabled lanes below it, in a
    /// page that is not mapped, would take hundreds of cycles.
    fn form(
        &mut self,
        recipe: &Recipe,
        addressing: Addressing,
        ty: Type,
        (address, mask): (Value, Option<Value>),
    ) -> (Addressing, Value) {
        if addressing == Addressing::PackedDown {
            return (Addressing::Packed, self.lowest_packed(ty, address, mask));
        }
        let (Addressing::Consecutive { reversed: true, .. }, Some(active)) = (addressing, self.copy.active) else {
            return (addressing, address);
        };
        let is_packable = self.machine.supports(Op::ExpandLoad(Access::default()), ty);
        if recipe.mask().is_some_and(|mask| self.plan.varies(mask)) || !is_packable {
            return (addressing, address);
        }
        let vf = self.number(self.vf());
        let count = self.cursor.binary(Op::UMin, active.count, vf);
        let disabled = self.cursor.binary(Op::Sub, vf, count);
        (Addressing::Packed, self.cursor.binary(Op::Gep(ty.element().bytes().into()), address, disabled))
    }

    /// Where the last enabled lane lies, if the first is at `address` and each lies below the one before.
    fn lowest_packed(&mut self, ty: Type, address: Value, mask: Option<Value>) -> Value {
        let mask = mask.unwrap_or_else(|| self.cursor.constant(ty.as_bool(), 1));
        let count = self.ask(Op::CountLanes, mask);
        let one = self.number(1);
        let offset = self.cursor.binary(Op::Sub, one, count);
        self.cursor.binary(Op::Gep(ty.element().bytes().into()), address, offset)
    }

    fn whole_mask(&mut self, mask: Option<Value>, addressing: Addressing, ty: Type) -> Value {
        mask.map(|mask| self.in_memory_order(mask, addressing)).unwrap_or_else(|| self.cursor.constant(ty.as_bool(), 1))
    }

    pub fn read(&mut self, access: Access, ty: Type, address: Value, mask: Option<Value>) -> Value {
        match mask.filter(|&mask| self.cursor.function.as_constant(mask) != Some(1)) {
            Some(mask) if ty.is_vector() => {
                let zero = self.cursor.constant(ty, 0);
                self.cursor.emit(Op::MaskedLoad(element_aligned(access, ty)), ty, &[address, mask, zero])
            }
            mask => self.if_any(mask, |this| this.cursor.emit(Op::Load(element_aligned(access, ty)), ty, &[address])),
        }
    }

    pub fn write(&mut self, access: Access, address: Value, value: Value, mask: Option<Value>) -> Value {
        let ty = self.cursor.ty(value);
        let access = element_aligned(access, ty);
        match mask.filter(|&mask| self.cursor.function.as_constant(mask) != Some(1)) {
            Some(mask) if ty.is_vector() => {
                self.cursor.emit(Op::MaskedStore(access), Type::VOID, &[address, value, mask])
            }
            mask => self.if_any(mask, |this| this.cursor.emit(Op::Store(access), Type::VOID, &[address, value])),
        }
    }

    fn in_memory_order(&mut self, vector: Value, addressing: Addressing) -> Value {
        let descends = matches!(addressing, Addressing::Consecutive { reversed: true, .. } | Addressing::PackedDown);
        if descends && !self.plan.mirrored { self.reversed(vector) } else { vector }
    }

    pub fn reversed(&mut self, vector: Value) -> Value {
        if self.vf() == 1 {
            return vector;
        }
        let members = self.cursor.ty(vector).lanes() / self.vf();
        let lanes = (0..self.vf()).rev().flat_map(|iteration| iteration * members..(iteration + 1) * members);
        self.cursor.shuffle(&[vector], lanes.map(u64::from))
    }

    /// The lowest address of a part's lanes, or the addresses of all if they are scattered.
    fn address(&mut self, operands: &[VPValue], addressing: Addressing, data: Type, part: u32) -> Value {
        let bytes = i64::from(data.element().bytes() * data.lanes() / self.vf());
        let vf = i64::from(self.vf());
        let first = i64::from(part) * vf;
        match addressing {
            Addressing::Scattered => self.vector(operands[0], part),
            Addressing::Uniform => self.uniform(operands[0]),
            Addressing::Consecutive { offset, reversed: false } => {
                self.element(operands[0], bytes, offset.wrapping_add(first * bytes))
            }
            Addressing::Consecutive { offset, .. } => {
                self.element(operands[0], -bytes, offset.wrapping_sub((first + vf - 1) * bytes))
            }
            Addressing::Shared { .. } => unreachable!("a shared load finds its own address"),
            Addressing::Stepped => {
                let [base, stride] = [0, 1].map(|index| self.uniform(operands[index]));
                let distance = self.cursor.binary(Op::Mul, self.copy.index, stride);
                let address = self.cursor.binary(Op::Gep(1), base, distance);
                self.cursor.offset(address, first * bytes)
            }
            Addressing::Packed | Addressing::PackedDown => {
                let base = self.uniform(operands[0]);
                let count = self.scalar(operands[1], Instance { part, lane: 0 });
                let index = if addressing == Addressing::Packed { count } else { self.cursor.negate(count) };
                self.cursor.binary(Op::Gep(bytes as u64), base, index)
            }
        }
    }

    /// `base + index * stride + offset`.
    pub fn element(&mut self, base: VPValue, stride: i64, offset: i64) -> Value {
        let known = self.copy.addresses.iter().find(|known| (known.0, known.1) == (base, stride)).map(|known| known.2);
        let address = known.unwrap_or_else(|| {
            let pointer = self.uniform(base);
            let index = self.copy.index;
            let index = if stride < 0 { self.cursor.negate(index) } else { index };
            let address = self.cursor.binary(Op::Gep(stride.unsigned_abs()), pointer, index);
            if self.branches == 0 {
                self.copy.addresses.push((base, stride, address));
            }
            address
        });
        self.cursor.offset(address, offset)
    }
}

/// An alignment that the input promises for one iteration holds for all, but never beyond an element.
fn element_aligned(access: Access, ty: Type) -> Access {
    Access { align_log2: access.align_log2.min(ty.element().bytes().ilog2() as u8), ..access }
}
