//! Linear forms over a plan's values, and the recipes that compute them.

use super::draft::Draft;
use crate::analysis::{self, Linear};
use crate::ir::{Op, Type};
use crate::plan::{Shape, VPValue};

pub(super) type Sum = Linear<VPValue>;
pub(super) type Affine = analysis::Affine<VPValue>;

impl Draft<'_> {
    /// Whether no term changes more often than `shape`.
    pub fn is_known_before(&self, affine: &Affine, shape: Shape) -> bool {
        self.shape_of(&affine.start).max(self.shape_of(&affine.step)) <= shape
    }

    pub fn shape_of(&self, sum: &Sum) -> Shape {
        sum.terms.iter().map(|&(term, _)| self.plan[term].shape).max().unwrap_or(Shape::Invariant)
    }

    /// The one pointer among the terms of an address.
    pub fn base_of(&self, sum: &Sum) -> Option<VPValue> {
        let mut pointers = sum.terms.iter().filter(|&&(term, _)| self.ty(term).is_ptr());
        match (pointers.next(), pointers.next()) {
            (Some(&(base, 1)), None) => Some(base),
            _ => None,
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

    /// Computes an affine form in one iteration.
    pub fn at_iteration(&mut self, affine: &Affine, ty: Type, iteration: VPValue) -> Option<VPValue> {
        let start = self.materialize(&affine.start, ty)?;
        let step = self.materialize(&affine.step, ty.as_int())?;
        Some(self.advance(start, step, iteration))
    }
}
