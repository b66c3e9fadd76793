//! Scalar evolution for a plan: what its counters and invariants are, and what to assume where an index may wrap.
//! The rules for operations are those of [`Scope`].
//!
//! No term of a form varies by lane, except the count of a [`Tally`].

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::draft::{Doubt, Draft, Turnaround};
use super::liberties::Liberties;
use super::sums::{Affine, Sum};
use crate::analysis::{Reading, Scope, split_offset};
use crate::ir::{Flags, IntPredicate, Op, low_bits, sign_extend};
use crate::plan::{Carried, Kind, Origin, Plan, Shape, VPValue};

const MAX_DEPTH: u32 = 24;
/// An index that wraps sooner than this is not worth a segment.
const MIN_PERIOD: i64 = 16;
/// The same for a ring whose size is known only at run time, so that no price can allow for it.
const MIN_UNKNOWN_PERIOD: i64 = 64;

/// A counter that moves only in some iterations: `value = start + step * count`.
#[derive(Clone, Copy)]
pub(super) struct Tally {
    pub value: VPValue,
    pub start: VPValue,
    pub step: i64,
    pub flags: Flags,
    pub count: VPValue,
}

/// A counter that is cut down to `((counter + bias) & mask) - bias`, or to its remainder by one more than the mask.
struct Ring {
    step: i64,
    mask: VPValue,
    divides: bool,
    bias: i64,
    /// Whether a new segment begins where it wraps. Else the scalar loop takes over there.
    restarts: bool,
    period: Option<u64>,
    /// What holds if the ring is not as it was taken to be, and what that is.
    check: Option<(VPValue, &'static str, Doubt)>,
}

/// The point at which a ring starts over.
struct Wrap {
    ring: Ring,
    /// The iterations until then: from the segment's origin if it depends on that, else from the first.
    length: VPValue,
    /// The counter there, and where it started from.
    place: VPValue,
    unwrapped: Sum,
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

    pub fn affine(&mut self, draft: &mut Draft<'_>, value: VPValue, reading: Reading) -> Option<Affine> {
        Walk { evolution: self, draft, depth: 0 }.form(value, reading)
    }

    /// The form of a value whose terms all come from before the loop, and that rests on no assumption.
    pub fn exact(&mut self, draft: &mut Draft<'_>, value: VPValue) -> Option<Affine> {
        let affine = self.affine(draft, value, Reading::Wrapping)?;
        (affine.wraps == 0 && draft.is_known_before(&affine, Shape::Invariant)).then_some(affine)
    }

    /// The low `bits` of a form, for as long as they do not wrap.
    pub fn low_bits(&mut self, draft: &mut Draft<'_>, affine: &Affine, bits: u32) -> Option<Affine> {
        Walk { evolution: self, draft, depth: 0 }.until_wrap(affine, bits, false)
    }

    /// Keeps the vector code short of the wraps that a form rests on.
    pub fn assume(&mut self, draft: &mut Draft<'_>, affine: &Affine) {
        let new = affine.wraps & !self.assumed;
        self.assumed |= new;
        for (_, Wrap { ring, length, place, unwrapped }) in
            self.wraps.iter().enumerate().filter(|(index, _)| new >> index & 1 != 0)
        {
            let guards = &mut draft.guards;
            let limits = if draft.plan.is_invariant(*length) { &mut guards.limits } else { &mut guards.segment_limits };
            limits.push(*length);
            guards.period = guards.period.into_iter().chain(ring.period).min();
            if ring.restarts && guards.rings.iter().all(|other| other.place != *place) {
                guards.rings.push(Turnaround { place: *place, unwrapped: unwrapped.clone(), mask: ring.mask });
            }
            if let Some((failure, purpose, doubt)) = ring.check {
                draft.check(failure, purpose, doubt);
            }
        }
    }
}

/// One question, on its way from a value to the counters.
struct Walk<'w, 'a> {
    evolution: &'w mut Evolution,
    draft: &'w mut Draft<'a>,
    depth: u32,
}

impl Scope for Walk<'_, '_> {
    type Value = VPValue;
    type Graph = Plan;

    fn graph(&self) -> &Plan {
        &self.draft.plan
    }

    fn form(&mut self, value: VPValue, reading: Reading) -> Option<Affine> {
        let ty = self.draft.ty(value);
        if !(ty.is_int() || ty.is_ptr()) || ty.bits() > 64 {
            return None;
        }
        let reading = if ty.bits() == 64 { Reading::Wrapping } else { reading };
        if self.evolution.nested == Some(value) {
            return Some(Affine::new(Sum::constant(0), Sum::constant(1)));
        }
        let moving = if self.evolution.nested.is_some() { Shape::Uniform } else { Shape::Varying };
        let shape = self.draft.plan[value].shape;
        if shape < moving {
            return Some(Affine::fixed(self.uniform_sum(value, reading)));
        }
        if let Some(known) = self.evolution.known.get(&(value, reading)) {
            return known.clone();
        }
        if shape > moving || self.depth > MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        let mut affine = self.recipe_form(value, reading);
        if affine.is_none()
            && reading != Reading::Wrapping
            && let Some(wrapping) = self.form(value, Reading::Wrapping)
        {
            affine = self.until_wrap(&wrapping, ty.bits(), reading == Reading::Signed);
        }
        self.depth -= 1;
        self.evolution.known.insert((value, reading), affine.clone());
        affine
    }

    fn product(&mut self, form: Affine, by: &Sum) -> Option<Affine> {
        let draft = &mut *self.draft;
        if !draft.is_known_before(&form, Shape::Segment) || draft.shape_of(by) > Shape::Segment {
            return None;
        }
        let [start, step] = [&form.start, &form.step].map(|sum| {
            let mut product = by.scaled(sum.constant);
            if !sum.terms.is_empty() {
                let terms = draft.integer(&Sum { constant: 0, ..sum.clone() });
                let factor = draft.integer(by);
                product.add_term(draft.binary(Op::Mul, terms, factor), 1);
            }
            product
        });
        Some(Affine { start, step, ..form })
    }

    fn until_wrap(&mut self, form: &Affine, bits: u32, signed: bool) -> Option<Affine> {
        if bits == 0 {
            return None;
        }
        let step = sign_extend(form.step.as_constant()? as u128, bits) as i64;
        let period = (1u64 << bits).checked_div(step.unsigned_abs()).filter(|&period| period >= MIN_PERIOD as u64)?;
        let mask = self.draft.int(low_bits(bits) as i64);
        let bias = i64::from(signed) << (bits - 1);
        let restarts = bits < 32;
        let period = restarts.then_some(period);
        self.add_wrap(form, Ring { step, mask, divides: false, bias, restarts, period, check: None })
    }

    fn masked(&mut self, form: &Affine, mask: VPValue) -> Option<Affine> {
        let draft = &mut *self.draft;
        let step = form.step.as_constant()?;
        if step.unsigned_abs() != 1 || !draft.plan.is_invariant(mask) || !draft.take(Liberties::GUESS) {
            return None;
        }
        let mask = draft.resize(Op::ZExt, mask, 64);
        let mask = draft.unary(Op::Freeze, mask);
        let above = draft.with_constant(Op::Add, mask, 1);
        let stray = draft.binary(Op::And, mask, above);
        let needed = draft.with_constant(Op::And, mask, MIN_UNKNOWN_PERIOD - 1);
        let stray = draft.binary(Op::Xor, stray, needed);
        let failure = draft.compare_constant(IntPredicate::Ne, stray, MIN_UNKNOWN_PERIOD - 1);
        let check = Some((failure, "an index mask is a large power of two less one", Doubt::Size));
        self.add_wrap(form, Ring { step, mask, divides: false, bias: 0, restarts: true, period: None, check })
    }

    fn remainder(&mut self, form: &Affine, divisor: VPValue) -> Option<Affine> {
        let draft = &mut *self.draft;
        let is_counter = form.step.as_constant() == Some(1) && draft.is_known_before(form, Shape::Invariant);
        if !is_counter || !draft.plan.is_invariant(divisor) {
            return None;
        }
        // Up to here, signed and unsigned numbers are the same, and no counter gets past twice as much.
        let most = 1 << (draft.ty(divisor).bits() - 2);
        let period = draft.plan.as_constant(divisor);
        let (least, doubt) = match period {
            Some(period) if (MIN_PERIOD as u64..=most as u64).contains(&period) => (MIN_PERIOD, Doubt::Remote),
            None if most > MIN_UNKNOWN_PERIOD && draft.take(Liberties::GUESS) => (MIN_UNKNOWN_PERIOD / 2, Doubt::Size),
            _ => return None,
        };
        let size = draft.resize(Op::ZExt, divisor, 64);
        let size = if period.is_some() { size } else { draft.unary(Op::Freeze, size) };
        let spare = draft.with_constant(Op::Sub, size, least);
        let mut failure = draft.compare_constant(IntPredicate::Ugt, spare, most - least);
        if form.start.as_constant().is_none_or(|start| !(0..=1 << 62).contains(&start)) {
            let start = draft.integer(&form.start);
            let start = draft.unary(Op::Freeze, start);
            let is_negative = draft.compare_constant(IntPredicate::Ugt, start, 1 << 62);
            failure = draft.binary(Op::Or, failure, is_negative);
        }
        let size = draft.with_constant(Op::UMax, size, 1);
        let mask = draft.with_constant(Op::Sub, size, 1);
        let check = Some((failure, "a ring is large, and its counter is not negative", doubt));
        self.add_wrap(form, Ring { step: 1, mask, divides: true, bias: 0, restarts: true, period, check })
    }
}

impl Walk<'_, '_> {
    /// A value that all lanes share, as a term with any constant offset taken out.
    fn uniform_sum(&mut self, value: VPValue, reading: Reading) -> Sum {
        let draft = &mut *self.draft;
        let wide = if draft.ty(value).is_ptr() { value } else { draft.resize(reading.extension(), value, 64) };
        let (mut term, mut offset) = split_offset(&draft.plan, wide);
        if let Origin::LiveIn(input) = draft.plan[term].origin {
            let (rest, more) = split_offset(draft.context.function, input);
            term = draft.live_in(rest);
            offset = offset.wrapping_add(more);
        }
        match draft.plan.as_int(term) {
            Some(number) if draft.ty(term).is_int() => Sum::constant(offset.wrapping_add(number)),
            _ => Sum { constant: offset, ..Sum::term(term) },
        }
    }

    fn recipe_form(&mut self, value: VPValue, reading: Reading) -> Option<Affine> {
        if let Some(&tally) = self.evolution.tallies.iter().find(|tally| tally.value == value) {
            return self.tally_form(tally, reading);
        }
        let recipe = &self.draft.plan[self.draft.plan.definer(value)?];
        let (Kind::Phi(Carried::Induction), &[start, step]) = (recipe.kind, recipe.operands()) else {
            return self.operation_form(value, reading);
        };
        if !reading.survives(recipe.flags) {
            return None;
        }
        Some(Affine::new(self.uniform_sum(start, reading), self.uniform_sum(step, reading)))
    }

    fn tally_form(&mut self, tally: Tally, reading: Reading) -> Option<Affine> {
        let mut affine = Affine::fixed(self.uniform_sum(tally.start, reading));
        if !reading.survives(tally.flags) || reading == Reading::Unsigned && tally.step < 0 {
            let fastest = Affine { step: Sum::constant(tally.step), ..affine.clone() };
            let bits = self.draft.ty(tally.value).bits();
            if bits < 32 {
                return None;
            }
            affine.wraps = self.until_wrap(&fastest, bits, reading == Reading::Signed)?.wraps;
        }
        affine.start.add_term(tally.count, tally.step);
        Some(affine)
    }

    /// The form of a counter on a ring, up to its next wrap.
    fn add_wrap(&mut self, counter: &Affine, ring: Ring) -> Option<Affine> {
        let Ring { step, mask, bias, restarts, .. } = ring;
        let draft = &mut *self.draft;
        let index = self.evolution.wraps.len();
        if index == 32 || self.evolution.nested.is_some() || !draft.is_known_before(counter, Shape::Segment) {
            return None;
        }
        let origin = draft.plan.bounds.origin;
        let from_origin = if restarts || !draft.is_known_before(counter, Shape::Invariant) { step } else { 0 };
        let mut first = counter.start.clone();
        first.constant = first.constant.wrapping_add(bias);
        first.add_term(origin, from_origin);
        let first = draft.integer(&first);
        let first = draft.unary(Op::Freeze, first);
        let first = if ring.divides {
            let size = draft.with_constant(Op::Add, mask, 1);
            draft.binary(Op::URem, first, size)
        } else {
            draft.binary(Op::And, first, mask)
        };
        let room = if step > 0 { draft.binary(Op::Sub, mask, first) } else { first };
        let steps = draft.with_constant(Op::UDiv, room, step.abs());
        let length = draft.with_constant(Op::Add, steps, 1);
        self.evolution.wraps.push(Wrap { ring, length, place: first, unwrapped: counter.start.clone() });
        let mut start = self.uniform_sum(first, Reading::Wrapping);
        start.constant = start.constant.wrapping_sub(bias);
        start.add_term(origin, -from_origin);
        Some(Affine { wraps: counter.wraps | 1 << index, ..Affine::new(start, Sum::constant(step)) })
    }
}
