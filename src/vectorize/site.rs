//! The memory accesses and calls of the input loop, as the dependence tests see them.

use std::ops::{Deref, DerefMut};

use super::context::Context;
use crate::analysis::{Affine, Linear, Location, LoopId, roots};
use crate::ir::{Function, Op, Type, Value};
use crate::plan::{Addressing, BitOrder, Kind, Plan, RecipeId, VPValue};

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
    /// The word around bit `first + iteration` from `base`, or `first + count` if there is such a count of iterations.
    Bit {
        base: VPValue,
        first: VPValue,
        count: Option<VPValue>,
        shift: Op,
        order: BitOrder,
    },
}

impl Place {
    /// The address in each iteration of the nest, if that is affine.
    pub fn address(&self) -> Option<Affine<VPValue>> {
        match self {
            Place::Strided { start, stride } => Some(Affine::new(start.clone(), Linear::constant(*stride))),
            Place::Swept { start, stride, sweep, .. } => Some(Affine {
                inner_steps: vec![sweep.clone()],
                ..Affine::new(start.clone(), Linear::constant(*stride))
            }),
            _ => None,
        }
    }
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

impl Site {
    /// That of an access to a type, or of a call, about which nothing is known yet.
    pub fn new(function: &Function, recipe: RecipeId, source: Value, ty: Type) -> Site {
        Site {
            recipe,
            source,
            writes: function.has_effect(source),
            bytes: ty.bytes().into(),
            location: location(function, source),
            place: Place::Unknown,
            is_guarded: false,
            only_if: None,
            is_entangled: false,
        }
    }
}

pub(super) fn location(function: &Function, input: Value) -> Option<Location> {
    let access = function[input].op.access()?;
    Some(Location { roots: roots(function, function.args(input)[0]), access })
}

/// The sites of a loop, in the order of the input.
pub(super) struct Sites<'a> {
    context: &'a Context<'a>,
    list: Vec<Site>,
    /// Whether `noalias` scopes hold from one iteration to the next.
    pub scopes_hold: bool,
    /// Whether a hoisted load may be stale until the checks have passed, so that nothing may be loaded through it before.
    pub has_unsettled_loads: bool,
}

impl<'a> Sites<'a> {
    pub fn new(context: &'a Context<'a>, id: LoopId) -> Sites<'a> {
        let scopes_hold = !context.instructions(id).any(|it| matches!(context.function[it].op, Op::DeclareScope(_)));
        Sites { scopes_hold, ..Sites::of_stretch(context) }
    }

    /// Those of code in which no scope begins anew.
    pub fn of_stretch(context: &'a Context<'a>) -> Sites<'a> {
        Sites { context, list: Vec::with_capacity(8), scopes_hold: true, has_unsettled_loads: false }
    }

    /// Whether two sites may touch the same thing, wherever their addresses point within their objects.
    pub fn may_alias(&self, a: &Site, b: &Site) -> bool {
        let Context { function, aliases, .. } = *self.context;
        let is_variable = |location: &Location| !aliases.is_constant(function, location);
        let meets_call = |site: &Site, location: &Location, call: &Site| {
            (site.writes || call.writes)
                && is_variable(location)
                && aliases.call_may_touch(function, call.source, location)
        };
        let is_parameter = |&root: &Value| matches!(function[root].op, Op::Param(_));
        let are_parameters =
            |location: &Location| !location.roots.is_empty() && location.roots.iter().all(is_parameter);
        match (&a.location, &b.location) {
            (Some(a), Some(b)) if self.context.assumes_noalias && are_parameters(a) && are_parameters(b) => {
                a.roots.iter().any(|root| b.roots.contains(root))
            }
            (Some(a), Some(b)) => {
                aliases.may_alias(function, a, b, self.scopes_hold) && is_variable(a) && is_variable(b)
            }
            (Some(location), None) => meets_call(a, location, b),
            (None, Some(location)) => meets_call(b, location, a),
            (None, None) => true,
        }
    }

    /// Whether some store or call of the loop may change what a site touches.
    pub fn may_be_written(&self, site: &Site) -> bool {
        self.iter().any(|other| other.writes && self.may_alias(site, other))
    }

    /// Whether every iteration moves on through memory, of which there is not enough for 2^64.
    pub fn bound_the_count(&self, plan: &Plan) -> bool {
        let moves_on = |site: &Site| {
            let may_stay = matches!(plan[site.recipe].kind, Kind::Load(_, Addressing::Stepped));
            !site.is_guarded && !may_stay && matches!(site.place, Place::Strided { stride, .. } if stride != 0)
        };
        self.iter().any(moves_on) && !plan.has_early_exit()
    }
}

impl Deref for Sites<'_> {
    type Target = Vec<Site>;
    fn deref(&self) -> &Vec<Site> {
        &self.list
    }
}

impl DerefMut for Sites<'_> {
    fn deref_mut(&mut self) -> &mut Vec<Site> {
        &mut self.list
    }
}
