//! The values of a plan.

use std::ops::Index;

use smallvec::SmallVec;

use super::{Plan, RecipeId};
use crate::ir::{Type, Value, sign_extend};

super::table::handle! {
    /// A value for each iteration of the input loop. A recipe owns it, or the plan if it comes from outside.
    VPValue
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Origin {
    /// A value from before the loop.
    LiveIn(Value),
    /// These bits, zero-extended.
    Constant(u64),
    Poison,
    Recipe(RecipeId),
}

/// How often a value changes. An operation changes as often as the last of its operands in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum Shape {
    Invariant,
    /// From segment to segment.
    Segment,
    /// A scalar that is known after the loop.
    After,
    /// Within a nested loop, but not from lane to lane.
    Uniform,
    Varying,
}

pub(crate) struct ValueData {
    pub origin: Origin,
    /// The type in one iteration. That of a pack is a vector.
    pub ty: Type,
    pub shape: Shape,
    /// One entry for each use.
    pub users: SmallVec<[RecipeId; 4]>,
    /// The input's value, whose name this prints with.
    pub name: Option<Value>,
}

impl Plan {
    pub fn add_value(&mut self, origin: Origin, ty: Type, shape: Shape) -> VPValue {
        self.values.push(ValueData { origin, ty, shape, users: SmallVec::new(), name: None })
    }

    pub fn has_value(&self, value: VPValue) -> bool {
        self.values.contains_key(value)
    }

    pub fn set_name(&mut self, value: VPValue, name: Value) {
        self.values[value].name.get_or_insert(name);
    }

    pub fn ty(&self, value: VPValue) -> Type {
        self[value].ty
    }

    pub fn is_invariant(&self, value: VPValue) -> bool {
        self[value].shape == Shape::Invariant
    }

    pub fn varies(&self, value: VPValue) -> bool {
        self[value].shape == Shape::Varying
    }

    pub fn as_constant(&self, value: VPValue) -> Option<u64> {
        match self[value].origin {
            Origin::Constant(bits) => Some(bits),
            _ => None,
        }
    }

    /// A constant as a signed number.
    pub fn as_int(&self, value: VPValue) -> Option<i64> {
        sign_extend(self.as_constant(value)?.into(), self.ty(value).bits()).try_into().ok()
    }
}

impl Index<VPValue> for Plan {
    type Output = ValueData;
    fn index(&self, value: VPValue) -> &ValueData {
        &self.values[value]
    }
}
