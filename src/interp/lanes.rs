//! The values that the interpreter computes with.

use smallvec::{SmallVec, smallvec};

use crate::ir::Type;

/// The zero-extended bits of one lane, or `None` for poison.
pub(super) type Lane = Option<u128>;

/// What stands for "any value": unlikely to be right by accident.
pub(super) const JUNK: u128 = u128::from_le_bytes([0xa5; 16]);

/// A value: one lane for a scalar, several for a vector, none for `void`. A pair holds the lanes of
/// its first field, then those of its second. Each lane is some bits, or poison.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Lanes(pub(super) SmallVec<[Lane; 1]>);

impl Lanes {
    /// The zero-extended bits of each lane, with `None` for poison.
    pub fn as_slice(&self) -> &[Option<u128>] {
        &self.0
    }

    /// The bits of a scalar that is not poison.
    pub fn bits(&self) -> Option<u128> {
        if let [lane] = self.0[..] { lane } else { None }
    }

    pub(super) fn scalar(lane: Lane) -> Lanes {
        Lanes(smallvec![lane])
    }

    /// The same bits in each lane of a type, as far as they fit.
    pub(super) fn filled(ty: Type, lane: Lane) -> Lanes {
        lane_types(ty).map(|ty| lane.map(|bits| bits & ty.ones())).collect()
    }

    /// This value cut down to a type, if it has the right number of lanes.
    pub(super) fn fitted(&self, ty: Type) -> Option<Lanes> {
        let fitted = lane_types(ty).zip(&self.0).map(|(ty, lane)| lane.map(|bits| bits & ty.ones()));
        (lane_types(ty).count() == self.0.len()).then(|| fitted.collect())
    }

    /// Lane `index`, where a scalar stands for all lanes.
    pub(super) fn at(&self, index: usize) -> Lane {
        self.0[if self.0.len() == 1 { 0 } else { index }]
    }
}

/// The element type of each lane of a value.
pub(super) fn lane_types(ty: Type) -> impl Iterator<Item = Type> {
    let fields = [ty.field(0), ty.field(1)].into_iter().filter(|field| field.element() != Type::VOID);
    fields.flat_map(|field| std::iter::repeat_n(field.element(), field.lanes() as usize))
}

impl FromIterator<Option<u128>> for Lanes {
    fn from_iter<I: IntoIterator<Item = Option<u128>>>(lanes: I) -> Lanes {
        Lanes(lanes.into_iter().collect())
    }
}

macro_rules! scalars {
    ($($ty:ty: $bits:expr;)*) => {$(
        impl From<$ty> for Lanes {
            fn from(value: $ty) -> Lanes {
                Lanes::scalar(Some(u128::from($bits(value))))
            }
        }
    )*};
}

scalars! {
    bool: u128::from; u8: u128::from; u16: u128::from; u32: u128::from; u64: u128::from; u128: u128::from;
    i8: i8::cast_unsigned; i16: i16::cast_unsigned; i32: i32::cast_unsigned; i64: i64::cast_unsigned;
    i128: i128::cast_unsigned; f32: f32::to_bits; f64: f64::to_bits;
}
