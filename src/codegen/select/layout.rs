//! How a value is spread over registers.
//!
//! A vector fills equal pieces in order, and whatever follows its last lane is junk. A mask is
//! laid out like a vector of some lane width, with a mask register for each piece if there are such.

use smallvec::SmallVec;

use super::{Select, Selector};
use crate::codegen::mir::{Address, Class, Reg, Width};
use crate::ir::Type;
use crate::processor::Target;

pub(crate) type Pieces = SmallVec<[Reg; 4]>;
pub(crate) type Shapes = SmallVec<[(Class, Width); 4]>;

#[inline]
pub(crate) fn one(reg: Reg) -> Pieces {
    Pieces::from_buf_and_len([reg; 4], 1)
}

/// A piece for each index. Most values have just one, and this is quicker for them than `collect`.
#[inline]
pub(crate) fn each(count: usize, mut piece: impl FnMut(usize) -> Reg) -> Pieces {
    let mut pieces = Pieces::new();
    for index in 0..count {
        pieces.push(piece(index));
    }
    pieces
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Layout {
    pub lanes: u32,
    pub lane_bytes: u32,
    pub width: Width,
    pub count: usize,
}

impl Layout {
    pub fn new(target: Target, lanes: u32, lane_bits: u32) -> Layout {
        Layout::within(target.vector_bytes(), lanes, lane_bits)
    }

    /// The layout in registers of at most this size.
    pub fn within(register_bytes: u32, lanes: u32, lane_bits: u32) -> Layout {
        let bytes = lanes * lane_bits / 8;
        let width = Width::holding(bytes.clamp(16, register_bytes));
        Layout {
            lanes,
            lane_bytes: lane_bits / 8,
            width,
            count: ((bytes + width.bytes() - 1) >> width as u32) as usize,
        }
    }

    pub fn bytes(self) -> u32 {
        self.lanes * self.lane_bytes
    }

    /// How many lanes a piece has room for.
    pub fn room(self) -> u32 {
        self.width.bytes() >> self.lane_bytes.trailing_zeros()
    }

    pub fn has_junk(self) -> bool {
        self.lanes & (self.room() - 1) != 0
    }

    /// The width of the mask operations that cover a piece.
    pub fn mask_width(self) -> Width {
        Width::holding(self.room().div_ceil(8))
    }

    /// The entry of a table for bytes, words, doublewords and quadwords.
    pub fn pick<T: Copy>(self, table: [T; 4]) -> T {
        table[self.lane_bytes.trailing_zeros() as usize]
    }
}

/// The address of one piece of a vector.
pub(crate) fn piece_at(address: Address, layout: Layout, index: usize) -> Address {
    address.offset((index as u32 * layout.width.bytes()) as i32)
}

/// The width at which an integer of at most 64 bits is computed. The bits above its own are junk.
pub(crate) fn general_width(bits: u32) -> Width {
    if bits > 32 { Width::B8 } else { Width::B4 }
}

/// The lane width of a mask where nothing suggests another, and in calls.
pub(crate) fn default_lane_bits(mask: Type) -> u32 {
    (128 / mask.lanes().next_power_of_two()).clamp(8, 64)
}

/// The lane width of a vector in a call or a pair, where a mask is held as numbers.
pub(crate) fn flat_lane_bits(vector: Type) -> u32 {
    if vector.is_bool() { default_lane_bits(vector) } else { vector.bits() }
}

impl<I: Select> Selector<'_, I> {
    pub fn flat_layout(&self, vector: Type) -> Layout {
        Layout::new(self.target, vector.lanes(), flat_lane_bits(vector))
    }

    pub fn mask_layout(&self, mask: Type, lane_bits: u32) -> Layout {
        Layout::new(self.target, mask.lanes(), lane_bits)
    }

    /// The registers of a value in a call or a pair, where a mask is always a vector.
    pub fn shapes(&self, ty: Type) -> Shapes {
        if ty.is_pair() {
            let mut shapes = self.shapes(ty.field(0));
            shapes.extend(self.shapes(ty.field(1)));
            shapes
        } else if ty.is_vector() {
            let layout = self.flat_layout(ty);
            Shapes::from_elem((Class::Vector, layout.width), layout.count)
        } else if ty.is_float() {
            Shapes::from_elem((Class::Vector, Width::holding(ty.bytes())), 1)
        } else {
            Shapes::from_buf_and_len([(Class::General, Width::B8); 4], ty.bits().div_ceil(64) as usize)
        }
    }

    pub fn mask_shapes(&self, mask: Type, lane_bits: u32) -> Shapes {
        let layout = self.mask_layout(mask, lane_bits);
        Shapes::from_elem((if self.has_masks() { Class::Mask } else { Class::Vector }, layout.width), layout.count)
    }
}
