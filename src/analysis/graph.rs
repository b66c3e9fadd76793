//! What the analyses need to know of a function or a plan: values, and the operations that make them.

use smallvec::SmallVec;

use super::Bounds;
use crate::ir::{Flags, Function, Op, Type, Value, sign_extend};

/// How many operations and merges may lie between a counter and its next value.
const MAX_STEPS: u32 = 3;

pub(crate) type Values<V> = SmallVec<[V; 4]>;

/// Values in SSA form. Each answer holds in every lane.
pub(crate) trait Graph {
    type Value: Copy + Ord;

    /// Whether flags stay as they are. Else nothing that lasts may rest on one.
    const KEEPS_FLAGS: bool;

    fn ty(&self, value: Self::Value) -> Type;

    /// The bits of a constant, zero-extended.
    fn constant(&self, value: Self::Value) -> Option<u128>;

    /// The operation that makes a value, and its operands.
    fn operation(&self, value: Self::Value) -> Option<(Op, &[Self::Value])>;

    fn flags(&self, value: Self::Value) -> Flags;

    /// The values of which each lane is one, unless the operation is a plain select.
    fn alternatives(&self, value: Self::Value) -> Option<Values<Self::Value>>;

    /// Bounds that do not follow from the value's operands.
    fn given_bounds(&self, value: Self::Value) -> Option<Bounds>;

    /// A constant as a signed number, if it fits.
    fn int(&self, value: Self::Value) -> Option<i64> {
        let ty = self.ty(value);
        if ty.is_pair() {
            return None;
        }
        sign_extend(self.constant(value)?, ty.bits()).try_into().ok()
    }
}

impl Graph for Function {
    type Value = Value;
    const KEEPS_FLAGS: bool = true;

    #[inline]
    fn ty(&self, value: Value) -> Type {
        self[value].ty
    }

    #[inline]
    fn constant(&self, value: Value) -> Option<u128> {
        self.as_constant(value)
    }

    #[inline]
    fn operation(&self, value: Value) -> Option<(Op, &[Value])> {
        Some((self[value].op, self.args(value)))
    }

    #[inline]
    fn flags(&self, value: Value) -> Flags {
        self[value].flags
    }

    fn alternatives(&self, value: Value) -> Option<Values<Value>> {
        (self[value].op == Op::Splat).then(|| self.args(value).into())
    }

    fn given_bounds(&self, value: Value) -> Option<Bounds> {
        let bits = self[value].ty.bits();
        match (self[value].op, self.args(value)) {
            (Op::Literal(lanes), _) => {
                self.words(lanes).iter().map(|&lane| Bounds::exactly(lane.into(), bits)).reduce(Bounds::union)
            }
            (Op::Phi, &[a, b]) if counts_up(self, value, a, b) || counts_up(self, value, b, a) => {
                Some(Bounds::natural(bits))
            }
            _ => None,
        }
    }
}

/// A function without what its flags promise. What follows from it also holds where the function would have made poison.
pub(crate) struct WithoutFlags<'f>(pub &'f Function);

impl Graph for WithoutFlags<'_> {
    type Value = Value;
    const KEEPS_FLAGS: bool = false;

    fn ty(&self, value: Value) -> Type {
        self.0.ty(value)
    }

    fn constant(&self, value: Value) -> Option<u128> {
        self.0.as_constant(value)
    }

    fn operation(&self, value: Value) -> Option<(Op, &[Value])> {
        Graph::operation(self.0, value)
    }

    fn flags(&self, _: Value) -> Flags {
        Flags::NONE
    }

    fn alternatives(&self, _: Value) -> Option<Values<Value>> {
        None
    }

    fn given_bounds(&self, _: Value) -> Option<Bounds> {
        None
    }
}

/// Whether a phi starts as a number that is not negative, and never falls or wraps.
fn counts_up(function: &Function, phi: Value, start: Value, next: Value) -> bool {
    is_plainly_natural(function, start) && grows_from(function, phi, next, MAX_STEPS)
}

fn is_plainly_natural(function: &Function, value: Value) -> bool {
    function.as_int(value) >= Some(0) || function[value].op == Op::ZExt
}

fn grows_from(function: &Function, phi: Value, value: Value, steps: u32) -> bool {
    let grows = |&value: &Value| grows_from(function, phi, value, steps - 1);
    match (function[value].op, function.args(value)) {
        _ if value == phi => true,
        _ if steps == 0 => false,
        (Op::Add, [a, b]) if function[value].flags.contains(Flags::NSW) => {
            is_plainly_natural(function, *b) && grows(a) || is_plainly_natural(function, *a) && grows(b)
        }
        (Op::Phi, arms) | (Op::Select, [_, arms @ ..]) => arms.len() <= 4 && arms.iter().all(grows),
        _ => false,
    }
}
