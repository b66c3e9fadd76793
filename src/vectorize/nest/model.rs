//! A nest as formulas: a count for each loop, an address for each access, and a graph of what is stored.
//!
//! Loops are numbered in the order of the input, as *levels*. Each counts from zero, and runs at least once unless it says otherwise.

use std::ops::{BitAnd, BitOr};

use smallvec::SmallVec;

use crate::analysis::{Affine, Linear, Location, LoopId};
use crate::ir::{self, Flags, Op, Type, Value};

/// The most loops in a nest, and the most around one another.
pub(super) const MAX_LEVELS: usize = 8;
pub(super) const MAX_DEPTH: usize = 5;

pub(super) type Level = usize;
/// A constant plus multiples of values from before the nest.
pub(super) type Sum = Linear<Value>;

/// A set of levels.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub(super) struct Levels(u8);

impl Levels {
    pub fn only(level: Level) -> Levels {
        Levels(1 << level)
    }

    pub fn has(self, level: Level) -> bool {
        self.0 >> level & 1 != 0
    }

    pub fn without(self, other: Levels) -> Levels {
        Levels(self.0 & !other.0)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn is_within(self, other: Levels) -> bool {
        self.without(other).is_empty()
    }

    /// From the outermost.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Level> + Clone {
        (0..MAX_LEVELS).filter(move |&level| self.has(level))
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }
}

impl BitOr for Levels {
    type Output = Levels;
    fn bitor(self, other: Levels) -> Levels {
        Levels(self.0 | other.0)
    }
}

impl BitAnd for Levels {
    type Output = Levels;
    fn bitand(self, other: Levels) -> Levels {
        Levels(self.0 & other.0)
    }
}

impl FromIterator<Level> for Levels {
    fn from_iter<I: IntoIterator<Item = Level>>(levels: I) -> Levels {
        levels.into_iter().fold(Levels::default(), |all, level| all | Levels::only(level))
    }
}

#[derive(Clone)]
pub(super) struct Loop {
    pub id: LoopId,
    /// Itself and those around it.
    pub chain: Levels,
    pub count: Sum,
    /// If it has one, it runs only some of those iterations.
    pub diagonal: Option<Diagonal>,
    /// Whether those may be none. Its last values are then what it starts with.
    pub may_be_empty: bool,
}

impl Loop {
    /// One that runs once.
    pub fn new(id: LoopId, chain: Levels) -> Loop {
        Loop { id, chain, count: Sum::constant(1), diagonal: None, may_be_empty: false }
    }
}

/// A bound that moves with the counter of an outer loop.
#[derive(Clone)]
pub(super) struct Diagonal {
    pub source: Level,
    /// The loop ends at the sum of this and that counter. If there is none, it starts at that counter.
    pub first_count: Option<Sum>,
}

/// A number or an address as `start + stride * counter` for each level.
#[derive(Clone, PartialEq, Debug)]
pub(super) struct Form {
    pub start: Sum,
    pub strides: SmallVec<[Sum; 4]>,
}

impl Form {
    pub fn of(affine: Affine<Value>, levels: usize) -> Form {
        let zeros = std::iter::repeat(Sum::constant(0));
        Form {
            start: affine.start,
            strides: [affine.step].into_iter().chain(affine.inner_steps).chain(zeros).take(levels).collect(),
        }
    }

    /// The levels that it moves with.
    pub fn levels(&self) -> Levels {
        (0..self.strides.len()).filter(|&level| !self.strides[level].is_zero()).collect()
    }
}

#[derive(Clone)]
pub(super) struct Access {
    pub address: Form,
    pub ty: Type,
    pub facts: ir::Access,
    pub location: Location,
    /// The loops around it.
    pub chain: Levels,
    /// Its place in the order of the input.
    pub position: usize,
    /// What it stores, if it is a store.
    pub stored: Option<NodeId>,
}

impl Access {
    pub fn bytes(&self) -> i64 {
        self.ty.bytes().into()
    }

    /// Whether a level takes it from one element to the next.
    pub fn is_consecutive_in(&self, level: Level) -> bool {
        self.address.strides[level].as_constant() == Some(self.bytes())
    }
}

pub(super) type NodeId = usize;

#[derive(Clone, Debug)]
pub(super) enum Formula {
    /// A value from before the nest, with its bits if it is a constant.
    Fixed(Value, Option<u64>),
    /// A counter, cut down to the node's type.
    Counter(Box<Form>),
    Operation(Op, Flags),
    /// With the number of the access.
    Load(usize),
    /// `(start, next)`: what a loop hands from one iteration to the next.
    Carried(Level),
    /// `(value)`: what that is in a loop's last iteration.
    Last(Level),
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub formula: Formula,
    pub ty: Type,
    pub operands: SmallVec<[NodeId; 3]>,
}

#[derive(Clone)]
pub(super) struct Nest {
    pub loops: Vec<Loop>,
    pub accesses: Vec<Access>,
    pub nodes: Vec<Node>,
    /// The branches that the formulas take for granted, from the first: each condition, and what it must be.
    pub guards: Vec<(Value, bool)>,
}

impl Nest {
    /// Each loop that has a diagonal, with that.
    pub fn diagonals(&self) -> impl Iterator<Item = (Level, &Diagonal)> {
        self.loops.iter().enumerate().filter_map(|(level, it)| Some((level, it.diagonal.as_ref()?)))
    }

    /// Its addresses and its counters.
    pub fn forms_mut(&mut self) -> impl Iterator<Item = &mut Form> {
        let counters = self
            .nodes
            .iter_mut()
            .filter_map(|node| if let Formula::Counter(form) = &mut node.formula { Some(&mut **form) } else { None });
        self.accesses.iter_mut().map(|access| &mut access.address).chain(counters)
    }
}

/// What must hold at run time for a plan to run.
#[derive(Clone, PartialEq, Debug)]
pub(super) enum Check {
    /// As signed numbers, which other checks keep small.
    AtLeast(Sum, Sum),
    Equal(Sum, Sum),
    /// It is from zero to below this power of two.
    Small(Sum, u32),
}

impl Check {
    /// Whether another holds wherever this one does.
    fn implies(&self, other: &Check) -> bool {
        match (self, other) {
            (Check::AtLeast(a, b), Check::AtLeast(c, d)) => a == c && d.distance_to(b).is_some_and(|more| more >= 0),
            (Check::Small(a, fewer), Check::Small(b, more)) => a == b && fewer <= more,
            _ => self == other,
        }
    }

    /// Whether it holds, if that is known now.
    pub fn outcome(&self) -> Option<bool> {
        match self {
            Check::AtLeast(a, b) => b.distance_to(a).map(|excess| excess >= 0),
            Check::Equal(a, b) => a.distance_to(b).map(|distance| distance == 0),
            Check::Small(sum, bits) => sum.as_constant().map(|number| (0..1 << bits).contains(&number)),
        }
    }
}

/// Checks, each with what it makes sure of.
#[derive(Clone, Default)]
pub(super) struct Checks(pub Vec<(Check, &'static str)>);

impl Checks {
    /// Gives nothing if the check could never pass.
    pub fn require(&mut self, check: Check, purpose: &'static str) -> Option<()> {
        let outcome = check.outcome();
        if outcome.is_none() && !self.0.iter().any(|known| known.0.implies(&check)) {
            self.0.retain(|known| !check.implies(&known.0));
            self.0.push((check, purpose));
        }
        outcome.unwrap_or(true).then_some(())
    }
}

/// `a + factor * b`.
pub(super) fn plus(a: &Sum, factor: i64, b: &Sum) -> Sum {
    let mut sum = a.clone();
    sum.add(b, factor);
    sum
}

pub(super) fn offset(sum: &Sum, by: i64) -> Sum {
    plus(sum, by, &Sum::constant(1))
}
