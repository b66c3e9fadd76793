//! Moves a value between the registers that hold it and the parts, or the memory, in which it travels.

use super::convention::{Convention, fields};
use super::layout::flat_lane_bits;
use super::memory::piece_at;
use super::{Layout, Pieces, Selector, each, one};
use crate::ir::Type;
use crate::x86::mir::{Address, Reg, Width};
use crate::x86::table::Opcode::*;

/// The room that a scalar or a vector has in memory, which is also its alignment.
fn room(ty: Type) -> u32 {
    let bytes = if ty.is_vector() { ty.lanes() * flat_lane_bits(ty) / 8 } else { ty.bytes() };
    bytes.next_power_of_two()
}

/// Both fields of a pair are aligned to their sizes, so the second starts after the larger one's room.
fn field_stride(ty: Type) -> u32 {
    fields(ty).map(room).fold(1, u32::max)
}

/// The scalar as which one lane travels.
fn lane_type(vector: Type) -> Type {
    if vector.is_bool() { Type::int(flat_lane_bits(vector)) } else { vector.element() }
}

impl Selector<'_> {
    /// The parts in which a value travels.
    pub(super) fn take_apart(&mut self, convention: Convention, ty: Type, pieces: Pieces) -> Pieces {
        if ty.is_pair() {
            let (first, second) = pieces.split_at(self.shapes(ty.field(0)).len());
            let mut parts = self.take_apart(convention, ty.field(0), first.into());
            parts.extend(self.take_apart(convention, ty.field(1), second.into()));
            return parts;
        }
        if !ty.is_vector() {
            return pieces;
        }
        match convention.registers(ty) {
            Some(layout) => self.split_registers(ty, layout, &pieces),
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
        if !ty.is_vector() {
            return parts.into();
        }
        match convention.registers(ty) {
            Some(layout) => self.join_registers(ty, layout, parts),
            None => self.join_lanes(ty, parts),
        }
    }

    fn split_registers(&mut self, ty: Type, passed: Layout, pieces: &[Reg]) -> Pieces {
        let held = self.flat_layout(ty).width;
        if held == passed.width {
            return pieces.into();
        }
        each(passed.count, |index| {
            let offset = index as u32 * passed.width.bytes();
            let piece = pieces[(offset / held.bytes()) as usize];
            self.lower_part(piece, offset % held.bytes(), passed.width.bytes(), ty.is_float())
        })
    }

    fn join_registers(&mut self, ty: Type, passed: Layout, parts: &[Reg]) -> Pieces {
        let held = self.flat_layout(ty).width;
        let insert = match (passed.width, ty.is_float()) {
            (Width::B16, true) => Insertf32x4,
            (Width::B16, false) => Inserti32x4,
            (_, true) => Insertf64x4,
            (_, false) => Inserti64x4,
        };
        let mut pieces = Pieces::new();
        for group in parts.chunks((held.bytes() / passed.width.bytes()) as usize) {
            let mut piece = group[0];
            for (index, &part) in (1..).zip(&group[1..]) {
                piece = self.inst_imm(insert, held, &[piece, part], index);
            }
            pieces.push(piece);
        }
        pieces
    }

    fn split_into_lanes(&mut self, ty: Type, pieces: &[Reg]) -> Pieces {
        let address = self.new_room(ty);
        self.store_flat(ty, pieces, address);
        let lane = lane_type(ty);
        each(ty.lanes() as usize, |index| self.load_scalar(lane, address.offset(index as i32 * lane.bytes() as i32)))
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
        self.out.function.new_stack_object(stride * fields(ty).count() as u32, align.ilog2() as u8)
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
                halves[last] = self.extend(halves[last], ty.bits() % 64, false);
            }
            for (index, half) in (0..).zip(halves) {
                self.inst_at(MovStore, Width::holding(room(ty).min(8)), &[half], address.offset(8 * index));
            }
            return;
        }
        if room(ty) < 16 {
            return self.store_lane(pieces[0], room(ty), 0, address);
        }
        let layout = self.flat_layout(ty);
        for (index, &piece) in pieces.iter().enumerate() {
            self.inst_at(MovupsStore, layout.width, &[piece], piece_at(address, layout, index));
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
                self.load_scalar(word, address.offset(8 * half as i32))
            });
        }
        if room(ty) < 16 {
            return one(self.load_low(room(ty), address));
        }
        let layout = self.flat_layout(ty);
        each(layout.count, |index| self.inst_at(Movups, layout.width, &[], piece_at(address, layout, index)))
    }
}
