//! Scalar evolution: a value as `start + step * iteration`, with a step for each loop of a nest.

use super::{Graph, Linear, Step};
use crate::ir::{Flags, Op, low_bits};

/// How a narrow integer relates to its 64-bit form.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Reading {
    /// They agree in the integer's own bits.
    Wrapping,
    Signed,
    Unsigned,
}

impl Reading {
    /// Whether an operation with these flags gives the same on the 64-bit forms.
    pub fn survives(self, flags: Flags) -> bool {
        match self {
            Reading::Wrapping => true,
            Reading::Signed => flags.contains(Flags::NSW),
            Reading::Unsigned => flags.contains(Flags::NUW),
        }
    }

    pub fn extension(self) -> Op {
        if self == Reading::Unsigned { Op::ZExt } else { Op::SExt }
    }
}

/// The 64-bit form of a value, wherever that is not poison. The terms are `i64` or pointers.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Affine<T> {
    pub start: Linear<T>,
    /// What an iteration of the loop in question adds.
    pub step: Linear<T>,
    /// What an iteration of each loop within it adds, from the outermost. Those that are missing add nothing.
    pub inner_steps: Vec<Linear<T>>,
    /// A bit for each wrap of a narrow counter that the form must stay short of. Its [`Scope`] numbers them.
    pub wraps: u32,
}

impl<T: Copy + Ord> Affine<T> {
    pub fn new(start: Linear<T>, step: Linear<T>) -> Affine<T> {
        Affine { start, step, inner_steps: Vec::new(), wraps: 0 }
    }

    pub fn fixed(start: Linear<T>) -> Affine<T> {
        Affine::new(start, Linear::constant(0))
    }

    /// Adds `factor` times `other`.
    pub fn plus(mut self, other: &Affine<T>, factor: i64) -> Affine<T> {
        self.start.add(&other.start, factor);
        self.step.add(&other.step, factor);
        for (level, step) in other.inner_steps.iter().enumerate() {
            if level == self.inner_steps.len() {
                self.inner_steps.push(Linear::constant(0));
            }
            self.inner_steps[level].add(step, factor);
        }
        self.wraps |= other.wraps;
        self
    }

    pub fn times(self, factor: i64) -> Affine<T> {
        if factor == 1 { self } else { Affine::fixed(Linear::constant(0)).plus(&self, factor) }
    }

    pub fn is_fixed(&self) -> bool {
        self.step.is_zero() && self.inner_steps.iter().all(Linear::is_zero)
    }
}

/// The loops that values evolve in. It knows their counters and invariants; the rules for operations are here.
pub(crate) trait Scope {
    type Value: Copy + Ord;
    type Graph: Graph<Value = Self::Value>;

    fn graph(&self) -> &Self::Graph;

    /// The form of any value. That of an operation in the loops is [`Scope::operation_form`].
    fn form(&mut self, value: Self::Value, reading: Reading) -> Option<Affine<Self::Value>>;

    /// A form times a fixed one that is no constant, if the scope can compute new terms.
    fn product(&mut self, _form: Affine<Self::Value>, _by: &Linear<Self::Value>) -> Option<Affine<Self::Value>> {
        None
    }

    /// The extension of the low `bits` of a form for as long as they do not wrap, if the scope can stop there.
    fn until_wrap(&mut self, _form: &Affine<Self::Value>, _bits: u32, _signed: bool) -> Option<Affine<Self::Value>> {
        None
    }

    /// The same under a mask that is no constant, which the scope must check to be of low bits.
    fn masked(&mut self, _form: &Affine<Self::Value>, _mask: Self::Value) -> Option<Affine<Self::Value>> {
        None
    }

    /// The remainder of a form by a divisor, for as long as it does not start over. The scope must check that neither is negative.
    fn remainder(&mut self, _form: &Affine<Self::Value>, _divisor: Self::Value) -> Option<Affine<Self::Value>> {
        None
    }

    fn operation_form(&mut self, value: Self::Value, reading: Reading) -> Option<Affine<Self::Value>> {
        let graph = self.graph();
        if let Some(step) = Step::of(graph, value) {
            return self.sum_form(step, reading);
        }
        let (op, operands) = graph.operation(value)?;
        let a = *operands.first()?;
        let b = *operands.last()?;
        let flags = graph.flags(value);
        let bits = graph.ty(value).bits();
        let constant = graph.constant(b);
        match op {
            Op::Mul if reading.survives(flags) => {
                let a = self.form(a, reading)?;
                let b = self.form(b, reading)?;
                let (form, by) = if b.is_fixed() { (a, b) } else { (b, a) };
                match by.start.as_constant() {
                    _ if !by.is_fixed() || by.wraps != 0 => None,
                    Some(factor) => Some(form.times(factor)),
                    None => self.product(form, &by.start),
                }
            }
            Op::PtrToInt | Op::Trunc if reading.survives(flags) => self.form(a, reading),
            Op::SExt if reading != Reading::Unsigned => self.form(a, Reading::Signed),
            Op::ZExt if flags.contains(Flags::NNEG) => {
                let exact = self.form(a, Reading::Signed).filter(|form| form.wraps == 0);
                exact.or_else(|| self.form(a, Reading::Unsigned))
            }
            Op::ZExt => self.form(a, Reading::Unsigned),
            Op::And if reading != Reading::Signed || constant.is_some_and(|mask| mask >> (bits - 1) == 0) => {
                let inner = self.form(a, Reading::Wrapping)?;
                match constant {
                    None => self.masked(&inner, b),
                    Some(mask) if mask & (mask + 1) != 0 || mask.count_ones() >= 64 => None,
                    Some(mask) => self.until_wrap(&inner, mask.count_ones(), false),
                }
            }
            Op::URem | Op::SRem if bits >= 8 => {
                let dividend = self.form(a, if op == Op::URem { Reading::Unsigned } else { Reading::Signed })?;
                self.remainder(&dividend, b)
            }
            // A shift up and down again extends the low bits.
            Op::AShr if reading != Reading::Unsigned => {
                let (Op::Shl, &[shifted, count]) = graph.operation(a)? else { return None };
                let kept = bits.checked_sub(constant?.try_into().ok()?)?;
                if count != b || !(1..64).contains(&kept) {
                    return None;
                }
                let inner = self.form(shifted, Reading::Wrapping)?;
                self.until_wrap(&inner, kept, true)
            }
            _ => None,
        }
    }

    fn sum_form(&mut self, step: Step<Self::Value>, reading: Reading) -> Option<Affine<Self::Value>> {
        if !reading.survives(step.no_wrap) {
            return None;
        }
        // The constants of a step are signed numbers.
        let unsigned = |number: i64| number & low_bits(step.bits) as i64;
        let read = |number: i64| if reading == Reading::Unsigned { unsigned(number) } else { number };
        let mut sum = Affine::fixed(Linear::constant(read(step.constant)));
        for (index, &(operand, factor)) in step.terms.iter().enumerate() {
            let reading = if step.is_address && index == 1 { Reading::Signed } else { reading };
            sum = sum.plus(&self.form(operand, reading)?, if step.is_product { read(factor) } else { factor });
        }
        Some(sum)
    }
}
