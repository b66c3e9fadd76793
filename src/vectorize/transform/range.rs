//! Bounds on integers, from the operations that make them.

use crate::ir::{Op, Type};
use crate::plan::{Plan, VPValue};
use crate::vectorize::condition::choices;

/// The most values that are looked at for one range.
const BUDGET: u32 = 32;

/// The least and the greatest value, read as a signed number. Integers over 64 bits get the full `i64` range.
#[derive(Clone, Copy, Debug)]
pub(in crate::vectorize) struct Range {
    pub low: i64,
    pub high: i64,
}

impl Range {
    fn full(ty: Type) -> Range {
        let high = i64::MAX >> (64 - ty.bits().min(64));
        Range { low: !high, high }
    }

    pub fn fits_signed(self, bits: u32) -> bool {
        let full = Range::full(Type::int(bits));
        self.low >= full.low && self.high <= full.high
    }

    pub fn fits_unsigned(self, bits: u32) -> bool {
        self.low >= 0 && self.high.checked_shr(bits).unwrap_or(0) == 0
    }

    fn union(self, other: Range) -> Range {
        Range { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The range of an operation that is monotonic in each operand.
    fn corners(self, other: Range, op: fn(i64, i64) -> Option<i64>) -> Option<Range> {
        let corners = [(self.low, other.low), (self.low, other.high), (self.high, other.low), (self.high, other.high)];
        let [a, b, c, d] = corners.map(|(a, b)| op(a, b).map(|value| Range { low: value, high: value }));
        Some(a?.union(b?).union(c?).union(d?))
    }
}

pub(in crate::vectorize) fn range(plan: &Plan, value: VPValue) -> Range {
    bounded(plan, value, &mut { BUDGET })
}

fn bounded(plan: &Plan, value: VPValue, budget: &mut u32) -> Range {
    let ty = plan.ty(value);
    let found = (ty.is_int() && ty.bits() <= 64).then(|| derive(plan, value, budget)).flatten();
    found.filter(|range| range.fits_signed(ty.bits())).unwrap_or(Range::full(ty))
}

fn derive(plan: &Plan, value: VPValue, budget: &mut u32) -> Option<Range> {
    if let Some(number) = plan.as_int(value) {
        return Some(Range { low: number, high: number });
    }
    *budget = budget.checked_sub(1)?;
    if let Some((first, arms)) = choices(plan, value) {
        return Some(
            arms.iter().fold(bounded(plan, first, budget), |all, arm| all.union(bounded(plan, arm.0, budget))),
        );
    }
    let (op, operands) =
        plan.operation(value).filter(|(_, operands)| operands.iter().all(|&it| plan.ty(it).is_int()))?;
    let source = Some(plan.ty(*operands.first()?)).filter(|ty| ty.bits() <= 64)?;
    let a = bounded(plan, operands[0], budget);
    let b = operands.get(1).map_or(a, |&second| bounded(plan, second, budget));
    let up_to = |high: i64| Some(Range { low: 0, high });
    let count = (b.low == b.high && (0..source.bits().min(63).into()).contains(&b.low)).then_some(b.low);
    match op {
        Op::SExt | Op::Trunc => Some(a),
        Op::ZExt if a.low >= 0 => Some(a),
        Op::ZExt => up_to(source.ones().try_into().ok()?),
        Op::Add => a.corners(b, i64::checked_add),
        Op::Sub => a.corners(b, i64::checked_sub),
        Op::Mul => a.corners(b, i64::checked_mul),
        Op::Shl => count.and_then(|_| a.corners(b, |value, count| value.checked_mul(1 << count))),
        Op::AShr => count.and_then(|_| a.corners(b, |value, count| Some(value >> count))),
        Op::LShr if a.low >= 0 => up_to(a.high >> count.unwrap_or(0)),
        Op::LShr => up_to((source.ones() >> count?).try_into().ok()?),
        Op::SMin => a.corners(b, |a, b| Some(a.min(b))),
        Op::SMax => a.corners(b, |a, b| Some(a.max(b))),
        Op::And | Op::UMin => up_to([a, b].into_iter().filter(|it| it.low >= 0).map(|it| it.high).min()?),
        Op::Or | Op::Xor | Op::UMax if a.low >= 0 && b.low >= 0 => {
            up_to(u64::MAX.checked_shr((a.high | b.high).leading_zeros()).unwrap_or(0) as i64)
        }
        Op::UDiv if a.low >= 0 && b.low > 0 => up_to(a.high / b.low),
        Op::SDiv if b.low > 0 => a.corners(b, i64::checked_div),
        Op::URem if b.low > 0 => up_to(b.high - 1),
        Op::Abs => up_to(a.low.checked_neg()?.max(a.high)),
        Op::Ctpop | Op::Ctlz | Op::Cttz => up_to(source.bits().into()),
        _ => None,
    }
}
