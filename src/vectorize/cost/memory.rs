//! The prices of loads and stores, and of the shuffles that groups of them need.

use super::Prices;
use crate::ir::{Access, Op, Type};
use crate::plan::{Addressing, BitOrder, Group, Recipe, Unmasked};
use crate::target::{Cost, Permutation};

impl Prices<'_> {
    pub(super) fn access(&self, recipe: &Recipe, access: Access, addressing: Addressing, data: Type) -> Cost {
        let [plain, masked, scattered, packed] = match recipe.kind.stores() {
            true => [Op::Store, Op::MaskedStore, Op::Scatter, Op::CompressStore],
            false => [Op::Load, Op::MaskedLoad, Op::Gather, Op::ExpandLoad],
        };
        if let Addressing::Shared { shift, is_staggered, .. } = addressing {
            return self.shared_load(access, shift, is_staggered, data);
        }
        let has_own_mask = self.mask(recipe).is_some_and(|mask| self.plan.varies(mask));
        let is_packable = self.machine.supports(Op::ExpandLoad(access), data);
        let op = match addressing {
            _ if self.vf == 1 => plain,
            Addressing::Uniform => plain,
            _ if matches!(recipe.unmasked, Unmasked::IfAny | Unmasked::IfInPage) => plain,
            Addressing::Scattered => scattered,
            Addressing::Packed | Addressing::PackedDown => packed,
            Addressing::Consecutive { reversed: true, .. } if self.is_masked && !has_own_mask && is_packable => packed,
            _ if has_own_mask || self.is_masked && self.machine.has_mask_registers() => masked,
            _ => plain,
        };
        let cost = self.scalar(op(access), data) + self.mask(recipe).map_or(Cost::FREE, |_| self.mask_split(data));
        let cost = match addressing {
            // Each lane's address waits for the one before.
            _ if op(access) == packed(access) && !self.machine.supports(op(access), data) => cost * 2.0,
            Addressing::Consecutive { reversed: true, .. } if !self.plan.mirrored => {
                cost + self.permute(Permutation::Reverse, data)
            }
            Addressing::PackedDown => cost + self.permute(Permutation::Reverse, data) * 3.0,
            _ => cost,
        };
        if !has_own_mask || self.vf == 1 {
            return cost;
        }
        let Prices { odds, vf, .. } = *self;
        let is_skipped = recipe.skip.applies_at(vf);
        let test = if is_skipped { self.lane_test(recipe) } else { Cost::FREE };
        let weighed = match recipe.unmasked {
            Unmasked::IfAll if !self.is_masked => {
                let whole = Prices { full_mask: recipe.mask(), ..*self }.access(recipe, access, addressing, data);
                let whole = whole * odds.all(recipe.chance, vf);
                cost * odds.mixed(recipe.chance, vf) + whole + self.lane_test(recipe)
            }
            Unmasked::IfInPage => {
                let by_lane = self.scalar(masked(access), data) * odds.crossing(data.bytes());
                (cost + by_lane + self.scalar(Op::Add, Type::I64) * 3.0) * odds.any(recipe.chance, vf)
            }
            _ if is_skipped => cost * odds.any(recipe.chance, vf),
            _ => cost,
        };
        (weighed + test).with_latency(cost.latency())
    }

    fn shared_load(&self, access: Access, shift: u8, is_staggered: bool, data: Type) -> Cost {
        let elements = data.element().widened((self.vf >> shift).max(1));
        let loads = if is_staggered && self.vf > 1 { 2.0 } else { 1.0 };
        let spread = if elements.is_vector() { Permutation::Reverse } else { Permutation::Broadcast };
        (self.scalar(Op::Load(access), elements) + self.scalar(Op::LShr, Type::I64) + self.permute(spread, data))
            * loads
    }

    pub(super) fn group_load(&self, recipe: &Recipe, access: Access, group: Group, data: Type) -> Cost {
        let is_masked = self.vf > 1 && (self.mask(recipe).is_some() || self.is_masked);
        let load = if is_masked { Op::MaskedLoad(access) } else { Op::Load(access) };
        (self.scalar(load, data) + self.mask_spread(recipe, data)) * self.vectors_of(group)
            + self.permute(Permutation::Deinterleave(group.factor.into()), data) * recipe.results().len() as f32
    }

    pub(super) fn group_store(&self, recipe: &Recipe, access: Access, group: Group, data: Type) -> Cost {
        let is_masked = self.vf > 1 && (group.has_gaps() || self.mask(recipe).is_some() || self.is_masked);
        let store = if is_masked { Op::MaskedStore(access) } else { Op::Store(access) };
        let shuffle = self.permute(Permutation::Interleave(group.factor.into()), data);
        (self.scalar(store, data) + self.mask_spread(recipe, data) + shuffle) * self.vectors_of(group)
    }

    pub(super) fn bit_load(&self, recipe: &Recipe, order: BitOrder) -> Cost {
        let is_masked = self.is_masked || self.mask(recipe).is_some_and(|mask| self.plan.varies(mask));
        let read = self.window(is_masked && self.vf > 1, Op::Load, Op::MaskedLoad);
        read + self.mask_to_integer() + self.machine.overheads().bit_load + self.bit_reversal(order)
    }

    pub(super) fn bit_store(&self, recipe: &Recipe, order: BitOrder) -> Cost {
        let overheads = self.machine.overheads();
        let is_masked = self.is_masked || self.mask(recipe).is_some();
        let read = self.window(is_masked, Op::Load, Op::MaskedLoad);
        let write = self.window(is_masked, Op::Store, Op::MaskedStore);
        let merge = if self.vf < 8 { overheads.shared_bit_store } else { overheads.bit_store };
        let packings = if recipe.operands().len() > 4 { 3.0 } else { 0.0 };
        let packing = self.scalar(Op::BitCompress, Type::int(self.vf.max(8))) * packings;
        read + write + self.mask_to_integer() + merge + packing + self.bit_reversal(order) * 2.0
    }

    /// One access to the bytes that hold a part's bits. They may straddle two integers.
    fn window(&self, is_masked: bool, plain: fn(Access) -> Op, masked: fn(Access) -> Op) -> Cost {
        match is_masked {
            true => self.scalar(masked(Access::default()), Type::I8.widened(self.vf.max(8) / 4)),
            false => self.scalar(plain(Access::default()), Type::I8) * 2.0,
        }
    }

    fn bit_reversal(&self, order: BitOrder) -> Cost {
        if order == BitOrder::HighFirst { self.machine.overheads().bit_reversal } else { Cost::FREE }
    }

    /// The accesses that a part of a group makes.
    fn vectors_of(&self, group: Group) -> f32 {
        if self.vf == 1 { group.members.count_ones() as f32 } else { group.factor.into() }
    }

    /// Cutting a mask up for data that takes several registers.
    fn mask_split(&self, data: Type) -> Cost {
        let pieces = (8 * data.bytes()).div_ceil(self.machine.vector_bits()) - 1;
        let spilled = if self.machine.has_mask_registers() { pieces.saturating_sub(3) } else { 0 };
        self.machine.overheads().mask_split * (pieces + spilled) as f32
    }

    /// Repeating each lane of a group's mask for the fields of its record.
    fn mask_spread(&self, recipe: &Recipe, data: Type) -> Cost {
        if self.mask(recipe).is_none() {
            return Cost::FREE;
        }
        self.permute(Permutation::Reverse, data) + self.scalar(Op::And, data.as_int()) * 2.0
    }
}
