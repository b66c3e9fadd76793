//! Recipes: what to generate for each operation of the loop.

use std::ops::{Index, IndexMut};

use smallvec::SmallVec;

use super::{BlockId, Plan, VPValue};
use crate::ir::{Access, DotKind, Flags, Op, ReduceOp, Value, Variant, few};

super::table::handle!(RecipeId);

/// What a loop carries from one iteration to the next. Unless noted, a phi's operands are its
/// start and the value for the next iteration.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Carried {
    /// Not classified yet.
    Unknown,
    /// `(start, step)`. A pointer steps in bytes.
    Induction,
    /// Partial results, one for each lane and part, that only meet after the loop.
    Reduction(ReduceOp, Accumulator),
    /// `(start, next, factor)`: `value * factor + addend`, evaluated in each lane with a power of the factor.
    Polynomial,
    /// One scalar that an [`Advance`] takes through the parts.
    Chained,
    /// The running total of a [`Kind::Scan`].
    Total,
    /// The vector of the iteration before.
    Recurrence,
    /// The scalar of the lane before.
    Serial,
    /// `(start, next, stamp)`: a value that each lane keeps from the iteration that it selected.
    Selected,
    /// `(start, next, key)`, or without a key: when each lane last selected, in vectors counted from 1.
    /// After the loop it is the iteration that the scalar loop selects, or -1.
    Stamp(Option<Extremum>),
    /// A value of a nested loop.
    Nested,
    /// The lanes that still run a nested loop.
    Running,
}

/// The key that a selection looks for.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) struct Extremum {
    pub op: ReduceOp,
    /// Whether an equal key replaces an earlier one.
    pub last_wins: bool,
}

/// How a reduction takes in one vector.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Accumulator {
    /// `(sums, value)`.
    Lanes,
    /// `(sums, a, b)`: several products go to each 32-bit lane.
    Dot(DotKind),
    /// `(sums, a, b)`: eight distances between bytes go to each 64-bit lane.
    Distances,
}

/// How a chained scalar takes in one vector. The results are the scalar before and after.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Advance {
    /// `(phi)`: counts the enabled lanes.
    Count,
    /// `(phi, value)`: combines the lanes from first to last.
    InOrder(ReduceOp),
    /// `(phi, first)`: combines the mask, as bits that start at position `first` in iteration 0.
    Pack(ReduceOp),
}

/// Where the lanes of an access lie. A store's value comes before these operands.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Addressing {
    /// `(addresses)`.
    Scattered,
    /// `(address)`: all in one place.
    Uniform,
    /// `(base)`: one after the other, from `offset` in iteration 0.
    Consecutive { offset: i64, reversed: bool },
    /// `(base)`: as those, but each element serves `1 << shift` iterations. If it `is_staggered`, the first serves only one.
    Shared { offset: i64, shift: u8, is_staggered: bool },
    /// `(base, stride)`: one after the other, from the iteration times the stride.
    Stepped,
    /// `(base, count)`: the enabled ones after each other, from `count` elements on.
    Packed,
    /// `(base, count)`: the enabled ones below each other, from `count` elements down.
    PackedDown,
}

/// Accesses to the fields of consecutive records. The operands are the stored values, then the base.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) struct Group {
    /// Where the first member lies in iteration 0.
    pub offset: i64,
    /// The number of fields in a record.
    pub factor: u8,
    /// A bit for each field that is accessed. Bit 0 is set.
    pub members: u8,
    /// Whether each iteration's record lies below the one before.
    pub descends: bool,
}

/// When to branch around a masked recipe if no lane is enabled.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum Skip {
    Never,
    /// Only where there are so many lanes that testing each takes long.
    Wide,
    /// It is slow, or its address is far from any memory then.
    Always,
    /// Always, and that is the usual case.
    Usually,
}

/// When a masked load, or an arm, is made whole instead.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Unmasked {
    Never,
    /// A branch finds that every lane is enabled.
    IfAll,
    /// It is a load within one page, and is skipped unless some lane is enabled.
    IfAny,
    /// The same, where a branch has to find that it lies within one page.
    IfInPage,
}

impl Skip {
    pub fn applies_at(self, vf: u32) -> bool {
        match self {
            Skip::Never => false,
            Skip::Wide => vf >= 16,
            Skip::Always | Skip::Usually => vf > 1,
        }
    }
}

impl Group {
    pub fn fields(self) -> impl Iterator<Item = u32> {
        (0..8).filter(move |field| self.members >> field & 1 != 0)
    }

    /// The number of fields after the last member.
    pub fn trailing_gap(self) -> u32 {
        u32::from(self.factor) - 1 - self.members.ilog2()
    }

    pub fn has_gaps(self) -> bool {
        self.members.count_ones() < self.factor.into()
    }
}

/// Which end of each byte holds its first bit.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum BitOrder {
    LowFirst,
    HighFirst,
}

/// What the plan adds to the loop's own work.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Emit {
    /// The first iteration of the segment.
    Origin,
    /// VF.
    Lanes,
    /// The number of iterations whose accesses may be reordered.
    Span,
    /// `(value)`: the address of stack memory that holds the value VF × UF times.
    Repeated,
    /// `(value)`: the address of stack memory that holds the value once.
    Stored,
    /// The last lane that a round runs.
    LastLane,
    /// `(conditions...)`: leaves the rest to the scalar loop if any holds.
    BailIf,
    /// `(condition)`: no lane takes effect from the first one where it holds.
    ExitIf,
    /// Skips the recipes up to the next [`Emit::EndIf`] unless a lane of the mask is set. Nothing after that uses their values.
    IfAny,
    EndIf,
    /// The number of each vector since the phis started, from 1.
    Clock,
    /// Skips the nested loop that follows unless a lane of the mask is set.
    Enter,
    /// `(condition, values...)`: repeats a nested loop while the uniform condition and any lane of the mask hold.
    /// Gives the last values.
    Repeat,
    /// The number of iterations that the vector code has run.
    Done,
    /// `(phi)`: its scalar value after those.
    Final,
    /// `(values...)`: one from before some straight-line code, or the pack of several that were lanes of a vector there.
    LiveIn,
    /// `(value)`: for this phi of the exit block, or for this instruction of straight-line code.
    LiveOut(Value),
    /// `(value)`: for this phi of the scalar loop.
    Resume(Value),
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Kind {
    Phi(Carried),
    /// An operation on vectors. A division's mask gives the disabled lanes a safe divisor.
    Widen(Op),
    /// An operation on scalars, once for all lanes.
    Clone(Op),
    /// An operation on scalars, for each lane. It may also pack its results into a vector as it goes.
    Replicate {
        op: Op,
        packs: bool,
    },
    /// `(value, value, mask, value, mask...)`: the last value whose mask is set, or else the first.
    Blend,
    /// `(arguments...)`: calls of a vector variant. Unless it is `speculatable`, it sees a disabled lane only with a mask.
    CallVariant {
        variant: Variant,
        speculatable: bool,
    },
    Load(Access, Addressing),
    Store(Access, Addressing),
    InterleavedLoad(Access, Group),
    InterleavedStore(Access, Group),
    /// `(base, first)`: bit `first + iteration` of a bitmap. `shift` turns a bit's number into its byte's.
    LoadBit {
        shift: Op,
        ahead: bool,
        order: BitOrder,
    },
    /// `(if_clear, if_set, base, first)`: gives that bit one of two values, by what it was.
    /// With `(count, counted)` after those, the bit is `first + count`, which moves on in the counted lanes.
    StoreBit {
        shift: Op,
        order: BitOrder,
    },
    Accumulate(ReduceOp, Accumulator),
    /// `(phi, addend, factor)`: one step of a [`Carried::Polynomial`].
    Horner,
    Advance(Advance),
    /// `(phi, value)`: the total before and after each lane's value, and what to carry.
    Scan(ReduceOp),
    /// `(phi, addend, factor)`: a scan in which each lane multiplies the total before it adds.
    LinearScan,
    /// `(phi, value)`: a scan in which a float that compares better replaces the total. No value is NaN.
    RunningBest(Extremum),
    /// `(phi, value)`: a scan in which each enabled lane's value replaces the total.
    Fill,
    /// `(phi, next)`: the value that `next` had one iteration earlier.
    Previous,
    /// Heads a replicate region, and tests one lane of its mask.
    BranchOnMask,
    /// `(value)`: merges a replicated value after its lane's branch.
    PredicatedPhi,
    Emit(Emit),
}

impl Kind {
    pub fn replicate(op: Op) -> Kind {
        Kind::Replicate { op, packs: false }
    }

    pub fn is_phi(self) -> bool {
        matches!(self, Kind::Phi(_) | Kind::PredicatedPhi)
    }

    /// The operation, if this is a plain one.
    pub fn op(self) -> Option<Op> {
        match self {
            Kind::Widen(op) | Kind::Clone(op) | Kind::Replicate { op, .. } => Some(op),
            _ => None,
        }
    }

    pub fn is_exit(self) -> bool {
        matches!(self, Kind::Emit(Emit::ExitIf))
    }

    pub fn stores(self) -> bool {
        matches!(self, Kind::Store(..) | Kind::InterleavedStore(..) | Kind::StoreBit { .. })
            || matches!(self.op(), Some(Op::Store(_)))
    }

    pub fn loads(self) -> bool {
        matches!(self, Kind::Load(..) | Kind::InterleavedLoad(..) | Kind::LoadBit { .. })
            || matches!(self.op(), Some(Op::Load(_)))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Recipe {
    pub kind: Kind,
    pub flags: Flags,
    /// Whether it runs lane by lane together with the recipe before it.
    pub joins: bool,
    pub skip: Skip,
    pub unmasked: Unmasked,
    /// The share of lanes in which its mask holds, if that is known.
    pub chance: Option<f32>,
    /// The input instruction that it stands for, for remarks.
    pub source: Option<Value>,
    /// The mark of [`Plan::remove_dead`].
    pub(super) is_reached: bool,
    pub(super) block: BlockId,
    pub(super) operands: SmallVec<[VPValue; 4]>,
    pub(super) mask: Option<VPValue>,
    pub(super) results: SmallVec<[VPValue; 2]>,
}

impl Recipe {
    pub fn new(kind: Kind, operands: &[VPValue]) -> Recipe {
        Recipe {
            kind,
            flags: Flags::NONE,
            joins: false,
            skip: Skip::Never,
            unmasked: Unmasked::Never,
            chance: None,
            source: None,
            is_reached: false,
            block: BlockId::default(),
            operands: few(operands),
            mask: None,
            results: SmallVec::new(),
        }
    }

    pub fn masked(self, mask: Option<VPValue>) -> Recipe {
        Recipe { mask, ..self }
    }

    pub fn flagged(self, flags: Flags) -> Recipe {
        Recipe { flags, ..self }
    }

    pub fn standing_for(self, source: Option<Value>) -> Recipe {
        Recipe { source, ..self }
    }

    pub fn block(&self) -> BlockId {
        self.block
    }

    pub fn operands(&self) -> &[VPValue] {
        &self.operands
    }

    /// The lanes in which it runs, unless that is all.
    pub fn mask(&self) -> Option<VPValue> {
        self.mask
    }

    /// The operands and the mask.
    pub fn inputs(&self) -> impl Iterator<Item = VPValue> {
        self.operands.iter().copied().chain(self.mask)
    }

    /// The values that it owns.
    pub fn results(&self) -> &[VPValue] {
        &self.results
    }

    pub fn result(&self) -> VPValue {
        self.results[0]
    }

    pub(super) fn replace_first_input(&mut self, old: VPValue, new: VPValue) {
        if let Some(input) = self.operands.iter_mut().chain(&mut self.mask).find(|input| **input == old) {
            *input = new;
        }
    }
}

impl Index<RecipeId> for Plan {
    type Output = Recipe;
    fn index(&self, id: RecipeId) -> &Recipe {
        &self.recipes[id]
    }
}

impl IndexMut<RecipeId> for Plan {
    fn index_mut(&mut self, id: RecipeId) -> &mut Recipe {
        &mut self.recipes[id]
    }
}
