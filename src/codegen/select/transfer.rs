//! Moves a value between the registers that hold it and the parts, or the memory, in which it travels.

use super::convention::Convention;
use super::layout::{flat_lane_bits, piece_at};
use super::{Layout, Pieces, Select, Selector, each};
use crate::codegen::mir::{Address, Reg, Width};
use crate::ir::Type;

/// The room that a scalar or a vector has in memory, which is also its alignment.
fn room(ty: Type) -> u32 {
    let bytes = if ty.is_vector() { ty.lanes() * flat_lane_bits(ty) / 8 } else { ty.bytes() };
    bytes.next_power_of_two()
}

/// Both fields of a pair are aligned to their sizes, so the second starts after the larger one's room.
fn field_stride(ty: Type) -> u32 {
    ty.fields().map(room).fold(1, u32::max)
}

/// What one register of a float or a vector is loaded and stored as.
fn piece_type(ty: Type, layout: Layout) -> Type {
    Type::vector(Type::I8, room(ty).min(layout.width.bytes()))
}

/// The scalar as which one lane travels.
fn lane_type(vector: Type) -> Type {
    if vector.is_bool() { Type::int(flat_lane_bits(vector)) } else { vector.element() }
}

impl<I: Select> Selector<'_, I> {
    /// The parts in which a value travels.
    pub(super) fn take_apart(&mut self, convention: Convention, ty: Type, pieces: Pieces) -> Pieces {
        if ty.is_pair() {
            let (first, second) = pieces.split_at(self.shapes(ty.field(0)).len());
            let mut parts = self.take_apart(convention, ty.field(0), first.into());
            parts.extend(self.take_apart(convention, ty.field(1), second.into()));
            return parts;
        }
        if convention.boxes(ty) {
            return self.reinterpret(ty, &pieces, Type::vector(Type::I64, 2));
        }
        if !ty.is_vector() {
            return pieces;
        }
        match convention.registers(ty) {
            Some(layout) if layout == self.flat_layout(ty) => pieces,
            Some(layout) => I::split_registers(self, ty, layout, &pieces),
            None => self.split_into_lanes(ty, &pieces),
        }
    }

    /// The registers of a value that came in these parts.
    pub(super) fn put_together(&mut self, convention: Convention, ty: Type, parts: &[Reg]) -> Pieces {
        if ty.is_pair() {
            let (first, second) = parts.split_at(convention.parts(ty.field(0)).1);
            let mut pieces = self.put_together(convention, ty.field(0), first);
            pieces.extend(self.put_together(convention, ty.field(1), second));
            return pieces;
        }
        if convention.boxes(ty) {
            return self.reinterpret(Type::vector(Type::I64, 2), parts, ty);
        }
        if !ty.is_vector() {
            return parts.into();
        }
        match convention.registers(ty) {
            Some(layout) => I::join_registers(self, ty, layout, parts),
            None => self.join_lanes(ty, parts),
        }
    }

    fn reinterpret(&mut self, from: Type, pieces: &[Reg], to: Type) -> Pieces {
        let address = self.new_room(from);
        self.store_flat(from, pieces, address);
        self.load_flat(to, address)
    }

    fn split_into_lanes(&mut self, ty: Type, pieces: &[Reg]) -> Pieces {
        let address = self.new_room(ty);
        self.store_flat(ty, pieces, address);
        let lane = lane_type(ty);
        each(ty.lanes() as usize, |index| I::load_field(self, lane, address.offset(index as i32 * lane.bytes() as i32)))
    }

    fn join_lanes(&mut self, ty: Type, parts: &[Reg]) -> Pieces {
        let address = self.new_room(ty);
        let lane = lane_type(ty);
        for (index, &part) in (0..).zip(parts) {
            self.store_flat(lane, &[part], address.offset(index * lane.bytes() as i32));
        }
        self.load_flat(ty, address)
    }

    /// A place on the stack for a value, aligned as any callee may expect.
    pub(super) fn new_room(&mut self, ty: Type) -> Address {
        let stride = field_stride(ty);
        let align = stride.min(Width::B64.bytes());
        self.out.function.new_stack_object(stride * ty.fields().count() as u32, align.ilog2() as u8)
    }

    /// Stores the registers of a value, and touches nothing outside its room.
    pub(super) fn store_flat(&mut self, ty: Type, pieces: &[Reg], address: Address) {
        if ty.is_pair() {
            let (first, second) = pieces.split_at(self.shapes(ty.field(0)).len());
            self.store_flat(ty.field(0), first, address);
            return self.store_flat(ty.field(1), second, address.offset(field_stride(ty) as i32));
        }
        if ty.is_scalar() && !ty.is_float() {
            let mut halves = Pieces::from_slice(pieces);
            // LLVM takes the rest of an integer's last byte to be zero.
            if !ty.bits().is_multiple_of(8) {
                let last = halves.len() - 1;
                halves[last] = I::extend(self, halves[last], ty.bits() % 64, false);
            }
            for (index, half) in (0..).zip(halves) {
                self.inst_at(I::STORE, Width::holding(room(ty).min(8)), &[half], address.offset(8 * index));
            }
            return;
        }
        let layout = self.flat_layout(ty);
        for (index, &piece) in pieces.iter().enumerate() {
            I::store_field(self, piece_type(ty, layout), piece, piece_at(address, layout, index));
        }
    }

    pub(super) fn load_flat(&mut self, ty: Type, address: Address) -> Pieces {
        if ty.is_pair() {
            let mut pieces = self.load_flat(ty.field(0), address);
            pieces.extend(self.load_flat(ty.field(1), address.offset(field_stride(ty) as i32)));
            return pieces;
        }
        if ty.is_scalar() && !ty.is_float() {
            let word = Type::int(8 * room(ty).min(8));
            return each(ty.bits().div_ceil(64) as usize, |half| {
                I::load_field(self, word, address.offset(8 * half as i32))
            });
        }
        let layout = self.flat_layout(ty);
        each(layout.count, |index| I::load_field(self, piece_type(ty, layout), piece_at(address, layout, index)))
    }
}
