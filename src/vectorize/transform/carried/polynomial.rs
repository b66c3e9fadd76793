//! Linear recurrences `phi * factor + addend`: polynomial hashes, random number generators, filters
//! with one pole, and sums that start over under a condition, where the factor is 0 or 1.

use smallvec::SmallVec;

use super::accumulate::{name_after, scan};
use super::{Cycle, chain};
use crate::ir::{Flags, FloatPredicate, Op, Type};
use crate::plan::{Carried, Kind, Recipe, Shape, VPValue};
use crate::vectorize::condition::choices;
use crate::vectorize::draft::Draft;

/// `phi * factor + addend`.
#[derive(Clone, Copy)]
struct Form {
    factor: VPValue,
    addend: VPValue,
}

/// What lets a float recurrence be regrouped, and its terms be multiplied by zero.
fn float_flags() -> Flags {
    Flags::REASSOC | Flags::NNAN | Flags::NINF | Flags::NSZ
}

pub(super) fn evaluate(draft: &mut Draft<'_>, cycle: &Cycle) -> Option<()> {
    let ty = draft.ty(cycle.phi);
    if ty.is_ptr() || ty.is_bool() {
        return None;
    }
    let links = chain::links(&draft.plan, cycle)?;
    let Form { factor, addend } = form(draft, cycle, &links)?;
    let is_steady = draft.plan.is_invariant(factor);
    let phi = if is_steady && ty.is_int() && !cycle.is_observed(&draft.plan, &links) {
        let phi = draft.phi(Carried::Polynomial, &[cycle.start]);
        let next =
            draft.plan.define(draft.block, Recipe::new(Kind::Horner, &[phi, addend, factor]), ty, Shape::Varying);
        draft.close_phi(phi, &[next, factor]);
        phi
    } else if draft.is_nest() || ty.is_float() && !(is_steady && expect_decay(draft, factor)) {
        return None;
    } else {
        // A factor of zero must wipe out poison, as the select that it stands for does.
        let inputs = [cycle.start, addend, factor].map(|it| if is_steady { it } else { draft.unary(Op::Freeze, it) });
        let [before, after, phi] = scan(draft, Recipe::new(Kind::LinearScan, &inputs[1..]), inputs[0]);
        cycle.replace(&mut draft.plan, before, after);
        phi
    };
    name_after(draft, phi, cycle.phi);
    let total = draft.final_value(phi);
    draft.replace_final_value(cycle.phi, total);
    Some(())
}

/// Makes sure that the powers of a float factor cannot overflow, unless they are known to.
fn expect_decay(draft: &mut Draft<'_>, factor: VPValue) -> bool {
    let ty = draft.ty(factor);
    if let Some(bits) = draft.plan.as_constant(factor) {
        return bits & !ty.sign_bit() as u64 <= one(ty);
    }
    let frozen = draft.unary(Op::Freeze, factor);
    let one = draft.constant(ty, one(ty));
    let size = draft.unary(Op::FAbs, frozen);
    let grows = draft.op(Op::FCmp(FloatPredicate::Ugt), Type::I1, &[size, one]);
    draft.bail_if(grows, "a recurrence decays");
    true
}

fn one(ty: Type) -> u64 {
    match ty {
        Type::F32 => 1_f32.to_bits().into(),
        Type::F64 => 1_f64.to_bits(),
        _ => 1,
    }
}

/// The form of the last link.
fn form(draft: &mut Draft<'_>, cycle: &Cycle, links: &[VPValue]) -> Option<Form> {
    let ty = draft.ty(cycle.phi);
    let arithmetic = Arithmetic { zero: draft.constant(ty, 0), one: draft.constant(ty, one(ty)), ty };
    let mut forms: SmallVec<[Form; 8]> = SmallVec::new();
    for &link in links {
        let known = |value: VPValue| match links.iter().position(|&it| it == value) {
            Some(at) => forms[at],
            None if value == cycle.phi => Form { factor: arithmetic.one, addend: arithmetic.zero },
            None => Form { factor: arithmetic.zero, addend: value },
        };
        let form = match choices(&draft.plan, link) {
            _ if draft.ty(link) != ty => return None,
            Some((_, arms)) if arms.iter().any(|arm| cycle.reaches(arm.1)) => return None,
            Some((first, arms)) => arms.iter().fold(known(first), |rest, &(arm, mask)| Form {
                factor: draft.select(mask, known(arm).factor, rest.factor),
                addend: draft.select(mask, known(arm).addend, rest.addend),
            }),
            None => arithmetic.operation(draft, cycle, link, known)?,
        };
        forms.push(form);
    }
    forms.pop()
}

/// Computes with forms of one type, and leaves out what a zero or a one makes needless.
struct Arithmetic {
    ty: Type,
    zero: VPValue,
    one: VPValue,
}

impl Arithmetic {
    fn operation(
        &self,
        draft: &mut Draft<'_>,
        cycle: &Cycle,
        link: VPValue,
        known: impl Fn(VPValue) -> Form,
    ) -> Option<Form> {
        let (op, operands) = draft.plan.operation(link)?;
        let operands = SmallVec::<[VPValue; 3]>::from_slice(operands);
        let flags = draft.plan[draft.recipe_id(link)].flags;
        let mut product = |a: VPValue, b: VPValue| {
            let (own, by) = if cycle.reaches(b) { (b, a) } else { (a, b) };
            (!cycle.reaches(by)).then(|| self.scaled(draft, known(own), by))
        };
        match (op, &operands[..]) {
            _ if self.ty.is_float() && !flags.contains(float_flags()) => None,
            (Op::Mul | Op::FMul, &[a, b]) => product(a, b),
            (Op::FMulAdd | Op::Fma, &[a, b, c]) => product(a, b).map(|it| self.joined(draft, Op::FAdd, it, known(c))),
            (Op::Add | Op::Sub | Op::FAdd | Op::FSub, &[a, b]) => Some(self.joined(draft, op, known(a), known(b))),
            (Op::Or, &[a, b]) if flags.contains(Flags::DISJOINT) => {
                Some(self.joined(draft, Op::Add, known(a), known(b)))
            }
            (Op::Shl, &[a, count]) => {
                let count = draft.plan.as_constant(count).filter(|&count| count < self.ty.bits().into())?;
                let by = draft.constant(self.ty, 1 << count);
                Some(self.scaled(draft, known(a), by))
            }
            _ => None,
        }
    }

    fn joined(&self, draft: &mut Draft<'_>, op: Op, a: Form, b: Form) -> Form {
        let mut join = |a: VPValue, b: VPValue| match op {
            _ if b == self.zero => a,
            Op::FAdd if a == self.zero => b,
            _ => draft.binary(op, a, b),
        };
        Form { factor: join(a.factor, b.factor), addend: join(a.addend, b.addend) }
    }

    fn scaled(&self, draft: &mut Draft<'_>, form: Form, by: VPValue) -> Form {
        let mut scale = |value: VPValue| match value {
            _ if value == self.zero => value,
            _ if value == self.one => by,
            _ => draft.binary(if self.ty.is_float() { Op::FMul } else { Op::Mul }, value, by),
        };
        Form { factor: scale(form.factor), addend: scale(form.addend) }
    }
}
