//! The memory accesses and calls of the input loop, as the dependence tests see them.

use super::Context;
use super::draft::Draft;
use crate::analysis::{Linear, Location, roots};
use crate::ir::{Access, Op, Value};
use crate::plan::{BitOrder, RecipeId, VPValue};

/// The bytes that an access touches from iteration to iteration.
#[derive(Clone, PartialEq, Debug)]
pub(super) enum Place {
    Unknown,
    /// From `start + stride * iteration`.
    Strided {
        start: Linear<VPValue>,
        stride: i64,
    },
    /// From there too, moving on by `sweep` in each round of a nested loop, and by `reach` in all.
    Swept {
        start: Linear<VPValue>,
        stride: i64,
        sweep: Linear<VPValue>,
        reach: VPValue,
    },
    /// From `start`, moving on by one element in some iterations.
    Packed {
        start: Linear<VPValue>,
        descends: bool,
    },
    /// Any element that begins up to `reach` bytes after `start`.
    Within {
        start: Linear<VPValue>,
        reach: i64,
    },
    /// The word around bit `first + iteration` from `base`.
    Bit {
        base: VPValue,
        first: VPValue,
        shift: Op,
        order: BitOrder,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Site {
    /// What makes the access. It lies outside the loop if the access was hoisted or sunk.
    pub recipe: RecipeId,
    pub source: Value,
    pub writes: bool,
    pub bytes: i64,
    /// There is none for a call.
    pub location: Option<Location>,
    pub place: Place,
    /// Whether the scalar loop may skip the access in its first iteration, so that its address may be poison.
    pub is_guarded: bool,
    /// A condition from before the loop without which the access has no effect.
    pub only_if: Option<VPValue>,
    /// Whether it may share memory with another site, where one of the two writes.
    pub is_entangled: bool,
}

impl Draft<'_> {
    /// Whether two sites may touch the same thing, wherever their addresses point within their objects.
    pub fn may_alias(&self, a: &Site, b: &Site) -> bool {
        let Context { function, aliases, .. } = *self.context;
        match (&a.location, &b.location) {
            (Some(a), Some(b)) => {
                aliases.may_alias(function, a, b, self.scopes_hold)
                    && ![a, b].iter().any(|it| aliases.is_constant(function, it))
            }
            (Some(location), None) => self.call_may_touch(b.source, location, a.writes),
            (None, Some(location)) => self.call_may_touch(a.source, location, b.writes),
            (None, None) => true,
        }
    }

    fn call_may_touch(&self, call: Value, location: &Location, is_written: bool) -> bool {
        let Context { function, aliases, .. } = *self.context;
        let Op::Call(site) = function[call].op else { return true };
        let effects = function.calls[site as usize].effects;
        let may_point_there = |&pointer: &Value| {
            let passed = Location { roots: roots(function, pointer), access: Access::default() };
            function.ty(pointer).is_ptr() && aliases.may_alias(function, &passed, location, false)
        };
        (effects.writes || effects.reads && is_written)
            && !aliases.is_constant(function, location)
            && aliases.is_visible(function, location)
            && (!effects.arguments_only || function.args(call)[1..].iter().any(may_point_there))
    }
}
