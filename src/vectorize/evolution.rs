//! Values as `start + step * iteration`.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::draft::Draft;
use crate::analysis::Linear;
use crate::ir::{Flags, IntPredicate, Op, Type, low_bits, sign_extend};
use crate::plan::{Carried, Kind, Origin, Shape, VPValue};

const MAX_DEPTH: u32 = 24;
/// An index that wraps sooner than this is not worth a segment.
const MIN_PERIOD: i64 = 16;

pub(super) type Sum = Linear<VPValue>;

/// How a narrow integer relates to its 64-bit form.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) enum Reading {
    /// They agree in the integer's own bits.
    Wrapping,
    Signed,
    Unsigned,
}

/// The 64-bit form of a value, wherever that is not poison. The terms are `i64` or pointers, and
/// none varies by lane, except the count of a [`Tally`].
#[derive(Clone, PartialEq, Debug)]
pub(super) struct Affine {
    pub start: Sum,
    pub step: Sum,
    /// A bit for each [`Wrap`] that the form must stay short of.
    pub wraps: u32,
}

/// A counter that moves only in some iterations: `value = start + step * count`.
#[derive(Clone, Copy)]
pub(super) struct Tally {
    pub value: VPValue,
    pub start: VPValue,
    pub step: i64,
    pub flags: Flags,
    pub count: VPValue,
}

/// The point at which a narrow or masked counter starts over.
#[derive(Clone, Copy)]
struct Wrap {
    /// The iterations until then: from the segment's origin if it depends on that, else from the first.
    length: VPValue,
    period: Option<u64>,
    failure: Option<VPValue>,
}

#[derive(Default)]
pub(super) struct Evolution {
    known: FxHashMap<(VPValue, Reading), Option<Affine>>,
    wraps: SmallVec<[Wrap; 2]>,
    assumed: u32,
    /// The counter of the nested loop whose rounds stand in for the iterations, if any does.
    nested: Option<VPValue>,
    pub tallies: SmallVec<[Tally; 1]>,
}

impl Evolution {
    pub fn new() -> Evolution {
        Evolution { known: FxHashMap::with_capacity_and_hasher(7, Default::default()), ..Evolution::default() }
    }

    pub fn forget(&mut self) {
        self.known.clear();
    }

    /// Turns to the uniform values of the nested loop that has this counter, or back to the planned loop.
    pub fn follow(&mut self, nested: Option<VPValue>) {
        self.forget();
        self.nested = nested;
    }
}

impl Affine {
    fn fixed(start: Sum) -> Affine {
        Affine { start, step: Sum::constant(0), wraps: 0 }
    }

    pub fn plus(mut self, other: &Affine, factor: i64) -> Affine {
        self.start.add(&other.start, factor);
        self.step.add(&other.step, factor);
        self.wraps |= other.wraps;
        self
    }

    fn times(&self, factor: i64) -> Affine {
        Affine { start: self.start.scaled(factor), step: self.step.scaled(factor), wraps: self.wraps }
    }

    pub fn is_fixed(&self) -> bool {
        self.step.as_constant() == Some(0)
    }
}

impl Reading {
    fn survives(self, flags: Flags) -> bool {
        match self {
            Reading::Wrapping => true,
            Reading::Signed => flags.contains(Flags::NSW),
            Reading::Unsigned => flags.contains(Flags::NUW),
        }
    }

    fn extension(self) -> Op {
        if self == Reading::Unsigned { Op::ZExt } else { Op::SExt }
    }
}

impl Draft<'_> {
    pub fn affine(&mut self, value: VPValue, reading: Reading) -> Option<Affine> {
        self.evolve(value, reading, 0)
    }

    /// The form of a value whose terms all come from before the loop, and that rests on no assumption.
    pub fn exact_affine(&mut self, value: VPValue) -> Option<Affine> {
        self.affine(value, Reading::Wrapping).filter(|it| it.wraps == 0 && self.is_known_before(it, Shape::Invariant))
    }

    /// Whether no term changes more often than `shape`.
    pub fn is_known_before(&self, affine: &Affine, shape: Shape) -> bool {
        self.shape_of(&affine.start).max(self.shape_of(&affine.step)) <= shape
    }

    pub fn shape_of(&self, sum: &Sum) -> Shape {
        sum.terms.iter().map(|&(term, _)| self.plan[term].shape).max().unwrap_or(Shape::Invariant)
    }

    /// Keeps the vector code short of the wraps that a form rests on.
    pub fn assume(&mut self, affine: &Affine) {
        let new = affine.wraps & !self.evolution.assumed;
        self.evolution.assumed |= new;
        for index in (0..self.evolution.wraps.len()).filter(|index| new >> index & 1 != 0) {
            let Wrap { length, period, failure } = self.evolution.wraps[index];
            let limits = if self.plan.is_invariant(length) { &mut self.limits } else { &mut self.segment_limits };
            limits.push(length);
            self.traits.period = self.traits.period.into_iter().chain(period).min();
            failure
                .into_iter()
                .for_each(|failure| self.bail_if(failure, "an index mask is a large power of two less one"));
        }
    }

    /// Computes a sum as an `i64`.
    pub fn integer(&mut self, sum: &Sum) -> VPValue {
        let mut total = self.int(0);
        for negative in [false, true] {
            for &(term, factor) in sum.terms.iter().filter(|(_, factor)| (*factor < 0) == negative) {
                let term = if self.ty(term).is_ptr() { self.op(Op::PtrToInt, Type::I64, &[term]) } else { term };
                let multiple = self.with_constant(Op::Mul, term, factor.wrapping_abs());
                total = self.binary(if negative { Op::Sub } else { Op::Add }, total, multiple);
            }
        }
        self.with_constant(Op::Add, total, sum.constant)
    }

    /// The one pointer among the terms of an address.
    pub fn base_of(&self, sum: &Sum) -> Option<VPValue> {
        let mut pointers = sum.terms.iter().filter(|&&(term, _)| self.ty(term).is_ptr());
        pointers.next().filter(|first| first.1 == 1 && pointers.next().is_none()).map(|first| first.0)
    }

    /// Computes the terms of an address, without its constant.
    pub fn pointer(&mut self, sum: &Sum) -> Option<VPValue> {
        let base = self.base_of(sum)?;
        Some(sum.terms.iter().filter(|it| it.0 != base).fold(base, |pointer, &(term, factor)| {
            let index = if factor < 0 { self.negate(term) } else { term };
            self.op(Op::Gep(factor.unsigned_abs()), Type::PTR, &[pointer, index])
        }))
    }

    /// Computes a sum as a value of an integer or pointer type.
    pub fn materialize(&mut self, sum: &Sum, ty: Type) -> Option<VPValue> {
        if ty.is_ptr() {
            let pointer = self.pointer(sum)?;
            let offset = self.int(sum.constant);
            return Some(self.op(Op::Gep(1), ty, &[pointer, offset]));
        }
        let wide = self.integer(sum);
        Some(self.resize(Op::SExt, wide, ty.bits()))
    }

    fn evolve(&mut self, value: VPValue, reading: Reading, depth: u32) -> Option<Affine> {
        let ty = self.ty(value);
        if !(ty.is_int() || ty.is_ptr()) || ty.bits() > 64 {
            return None;
        }
        let reading = if ty.bits() == 64 { Reading::Wrapping } else { reading };
        if self.evolution.nested == Some(value) {
            return Some(Affine { start: Sum::constant(0), step: Sum::constant(1), wraps: 0 });
        }
        if self.evolution.nested.is_some() && self.plan.varies(value) {
            return None;
        }
        if self.plan[value].shape < if self.evolution.nested.is_some() { Shape::Uniform } else { Shape::Varying } {
            return Some(Affine::fixed(self.uniform_sum(value, reading)));
        }
        if let Some(known) = self.evolution.known.get(&(value, reading)) {
            return known.clone();
        }
        if depth > MAX_DEPTH {
            return None;
        }
        let affine = self.evolve_recipe(value, reading, depth + 1).or_else(|| {
            let wrapping =
                (reading != Reading::Wrapping).then(|| self.evolve(value, Reading::Wrapping, depth + 1))??;
            self.until_wrap(&wrapping, ty.bits(), reading == Reading::Signed)
        });
        self.evolution.known.insert((value, reading), affine.clone());
        affine
    }

    /// A value that all lanes share, as a term with any constant offset taken out.
    fn uniform_sum(&mut self, value: VPValue, reading: Reading) -> Sum {
        let mut wide = if self.ty(value).is_ptr() { value } else { self.resize(reading.extension(), value, 64) };
        let mut sum = Sum::constant(0);
        for _ in 0..MAX_DEPTH {
            let Some((rest, offset)) = self.split_offset(wide) else { break };
            wide = rest;
            sum.constant = sum.constant.wrapping_add(offset);
        }
        match self.plan.as_int(wide).filter(|_| self.ty(wide).is_int()) {
            Some(number) => sum.constant = sum.constant.wrapping_add(number),
            None => sum.add_term(wide, 1),
        }
        sum
    }

    fn split_offset(&mut self, value: VPValue) -> Option<(VPValue, i64)> {
        let scaled = |op: Op, offset: Option<i64>| match op {
            Op::Add => offset,
            Op::Gep(scale) => Some(offset?.wrapping_mul(scale as i64)),
            _ => None,
        };
        if let Origin::LiveIn(input) = self.plan[value].origin {
            let function = self.context.function;
            let &[rest, offset] = function.args(input) else { return None };
            let offset = scaled(function[input].op, function.as_int(offset))?;
            return Some((self.live_in(rest), offset));
        }
        let (op, &[rest, offset]) = self.plan.operation(value)? else { return None };
        Some((rest, scaled(op, self.plan.as_int(offset))?))
    }

    fn evolve_recipe(&mut self, value: VPValue, reading: Reading, depth: u32) -> Option<Affine> {
        if let Some(&tally) = self.evolution.tallies.iter().find(|tally| tally.value == value) {
            return self.evolve_tally(tally, reading);
        }
        let recipe = &self.plan[self.plan.definer(value)?];
        let kind = recipe.kind;
        let flags = recipe.flags;
        let bits = self.ty(value).bits();
        let a = *recipe.operands().first()?;
        let b = *recipe.operands().last()?;
        let exact = reading.survives(flags);
        let constant = self.plan.as_constant(b);
        if kind == Kind::Phi(Carried::Induction) {
            return exact.then(|| Affine {
                start: self.uniform_sum(a, reading),
                step: self.uniform_sum(b, reading),
                wraps: 0,
            });
        }
        let mut operand = |value: VPValue, reading: Reading| self.evolve(value, reading, depth);
        match kind.op()? {
            Op::Add if exact => Some(operand(a, reading)?.plus(&operand(b, reading)?, 1)),
            Op::Or if flags.contains(Flags::DISJOINT) => Some(operand(a, reading)?.plus(&operand(b, reading)?, 1)),
            Op::Sub if exact => Some(operand(a, reading)?.plus(&operand(b, reading)?, -1)),
            Op::Xor if constant == Some(low_bits(bits) as u64) => {
                Some(operand(b, reading)?.plus(&operand(a, reading)?, -1))
            }
            Op::Shl if exact => Some(operand(a, reading)?.times(1 << constant.filter(|&count| count < bits.into())?)),
            Op::Mul if exact => {
                let a = operand(a, reading)?;
                let b = operand(b, reading)?;
                if b.is_fixed() { self.product(&a, &b) } else { self.product(&b, &a) }
            }
            Op::Gep(scale) => Some(operand(a, reading)?.plus(&operand(b, Reading::Signed)?, scale as i64)),
            Op::PtrToInt | Op::Trunc if exact => operand(a, reading),
            Op::SExt if reading != Reading::Unsigned => operand(a, Reading::Signed),
            Op::ZExt if flags.contains(Flags::NNEG) => {
                operand(a, Reading::Signed).filter(|it| it.wraps == 0).or_else(|| operand(a, Reading::Unsigned))
            }
            Op::ZExt => operand(a, Reading::Unsigned),
            Op::And if reading != Reading::Signed || constant.is_some_and(|mask| mask >> (bits - 1) == 0) => {
                let inner = operand(a, Reading::Wrapping)?;
                self.masked(&inner, b)
            }
            Op::AShr if reading != Reading::Unsigned => {
                let [shifted, _] = self.plan.made_by(a, Op::Shl).filter(|shift| shift[1] == b)?;
                let inner = self.evolve(shifted, Reading::Wrapping, depth)?;
                self.until_wrap(
                    &inner,
                    bits.checked_sub(constant?.try_into().ok()?).filter(|kept| (1..64).contains(kept))?,
                    true,
                )
            }
            _ => None,
        }
    }

    fn evolve_tally(&mut self, tally: Tally, reading: Reading) -> Option<Affine> {
        let mut affine = Affine::fixed(self.uniform_sum(tally.start, reading));
        if !reading.survives(tally.flags) || reading == Reading::Unsigned && tally.step < 0 {
            let fastest = Affine { step: Sum::constant(tally.step), ..affine.clone() };
            let bits = Some(self.ty(tally.value).bits()).filter(|&bits| bits >= 32)?;
            affine.wraps = self.until_wrap(&fastest, bits, reading == Reading::Signed)?.wraps;
        }
        affine.start.add_term(tally.count, tally.step);
        Some(affine)
    }

    fn product(&mut self, affine: &Affine, factor: &Affine) -> Option<Affine> {
        if !factor.is_fixed() || factor.wraps != 0 {
            return None;
        }
        if let Some(factor) = factor.start.as_constant() {
            return Some(affine.times(factor));
        }
        if !self.is_known_before(affine, Shape::Segment) || !self.is_known_before(factor, Shape::Segment) {
            return None;
        }
        let [start, step] = [&affine.start, &affine.step].map(|sum| {
            let mut product = factor.start.scaled(sum.constant);
            if !sum.terms.is_empty() {
                let terms = self.integer(&Sum { constant: 0, ..sum.clone() });
                let factor = self.integer(&factor.start);
                product.add_term(self.binary(Op::Mul, terms, factor), 1);
            }
            product
        });
        Some(Affine { start, step, wraps: affine.wraps })
    }

    /// `inner & mask`, for a mask of low bits.
    fn masked(&mut self, inner: &Affine, mask: VPValue) -> Option<Affine> {
        if let Some(bits) = self.plan.as_constant(mask) {
            return bits.checked_add(1)?.is_power_of_two().then(|| self.until_wrap(inner, bits.count_ones(), false))?;
        }
        let step = inner.step.as_constant().filter(|step| step.unsigned_abs() == 1 && self.plan.is_invariant(mask))?;
        let mask = self.resize(Op::ZExt, mask, 64);
        let mask = self.unary(Op::Freeze, mask);
        let above = self.with_constant(Op::Add, mask, 1);
        let stray = self.binary(Op::And, mask, above);
        let needed = self.with_constant(Op::And, mask, MIN_PERIOD - 1);
        let stray = self.binary(Op::Xor, stray, needed);
        let failure = self.compare_constant(IntPredicate::Ne, stray, MIN_PERIOD - 1);
        self.add_wrap(inner, step, mask, 0, true, Wrap { length: mask, period: None, failure: Some(failure) })
    }

    /// The extension of the low `bits` of `inner`, for as long as they do not wrap.
    pub fn until_wrap(&mut self, inner: &Affine, bits: u32, signed: bool) -> Option<Affine> {
        let step = sign_extend(inner.step.as_constant().filter(|_| bits > 0)? as u128, bits) as i64;
        let period = (1u64 << bits).checked_div(step.unsigned_abs()).filter(|&period| period >= MIN_PERIOD as u64)?;
        let mask = self.int(low_bits(bits) as i64);
        let restarts = bits < 32;
        let wrap = Wrap { length: mask, period: restarts.then_some(period), failure: None };
        self.add_wrap(inner, step, mask, i64::from(signed) << (bits - 1), restarts, wrap)
    }

    /// The form of `((inner + bias) & mask) - bias`.
    fn add_wrap(
        &mut self,
        inner: &Affine,
        step: i64,
        mask: VPValue,
        bias: i64,
        restarts: bool,
        wrap: Wrap,
    ) -> Option<Affine> {
        let index = self.evolution.wraps.len();
        if index == 32 || self.evolution.nested.is_some() || !self.is_known_before(inner, Shape::Segment) {
            return None;
        }
        let from_origin = if restarts || !self.is_known_before(inner, Shape::Invariant) { step } else { 0 };
        let mut first = inner.start.clone();
        first.constant = first.constant.wrapping_add(bias);
        first.add_term(self.plan.bounds.origin, from_origin);
        let first = self.integer(&first);
        let first = self.unary(Op::Freeze, first);
        let first = self.binary(Op::And, first, mask);
        let room = if step > 0 { self.binary(Op::Sub, mask, first) } else { first };
        let steps = self.with_constant(Op::UDiv, room, step.abs());
        let length = self.with_constant(Op::Add, steps, 1);
        self.evolution.wraps.push(Wrap { length, ..wrap });
        let mut start = self.uniform_sum(first, Reading::Wrapping);
        start.constant = start.constant.wrapping_sub(bias);
        start.add_term(self.plan.bounds.origin, -from_origin);
        Some(Affine { start, step: Sum::constant(step), wraps: inner.wraps | 1 << index })
    }
}
