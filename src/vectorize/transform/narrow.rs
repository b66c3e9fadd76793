//! Computes in the narrowest lanes that give the same bits, with the idioms made for them.
//!
//! Needs only ranges. Leaves narrow copies of what feeds a truncation, a comparison or an index; the wide ones may be dead.

use smallvec::SmallVec;

use crate::analysis::{Range, range};
use crate::ir::{IntPredicate, Op, Type};
use crate::plan::{Carried, Kind, RecipeId, VPValue};
use crate::target::Operand;
use crate::vectorize::condition::choices;
use crate::vectorize::draft::Draft;

/// The most values that are narrowed for one result.
const BUDGET: usize = 48;

pub(super) fn narrow(draft: &mut Draft<'_>) {
    draft.rewrite(|draft, id| {
        let (Kind::Widen(op), &[value]) = (draft.plan[id].kind, draft.plan[id].results()) else { return None };
        match op {
            Op::Trunc if !draft.ty(value).is_bool() => {
                let source = draft.plan[id].operands()[0];
                let bits = draft.ty(value).bits();
                let narrow = Narrower::new(draft).within(1, |narrower| narrower.narrow(source, bits))?;
                (draft.plan.made_by(narrow, Op::Trunc) != Some([source])).then_some(narrow)
            }
            Op::ZExt | Op::SExt => share_extension(draft, id, op),
            Op::ICmp(predicate) => compare(draft, id, predicate),
            Op::Gep(_) => index(draft, id, op),
            Op::Select if matches!(draft.ty(value), Type::I8 | Type::I16 | Type::I32) => {
                let bits = draft.ty(value).bits();
                Narrower::new(draft).distance(value, bits)
            }
            _ => None,
        }
    });
}

/// Logic with a constant is done in the wide type if its operand is extended in any case, which saves an extension.
fn share_extension(draft: &mut Draft<'_>, id: RecipeId, extend: Op) -> Option<VPValue> {
    let plan = &draft.plan;
    let logic = plan[id].operands()[0];
    let ty = plan.ty(plan[id].result());
    let (op @ (Op::And | Op::Or | Op::Xor), &[operand, constant]) = plan.operation(logic)? else { return None };
    let is_twin = |&user: &RecipeId| plan[user].kind == Kind::Widen(extend) && plan.ty(plan[user].result()) == ty;
    let is_lone = plan[logic].users.len() == 1 && !plan.ty(logic).is_bool();
    if !is_lone || plan.as_constant(constant).is_none() || !plan[operand].users.iter().any(is_twin) {
        return None;
    }
    let operands = [operand, constant].map(|it| draft.resize(extend, it, ty.bits()));
    Some(draft.op(op, ty, &operands))
}

fn compare(draft: &mut Draft<'_>, id: RecipeId, predicate: IntPredicate) -> Option<VPValue> {
    let [a, b] = [0, 1].map(|i| draft.plan[id].operands()[i]);
    let wide = draft.ty(a).bits();
    if !draft.ty(a).is_int() || wide <= 8 {
        return None;
    }
    let ranges = [a, b].map(|operand| range(&draft.plan, operand));
    // What leads to the operands may need wider lanes than they do.
    let (signed, [a, b]) = [8, 16].into_iter().find_map(|least| {
        let (bits, signed) = fitting(&ranges, least, wide).filter(|&(bits, _)| least == 8 || bits == least)?;
        Some((signed, Narrower::new(draft).within(0, |narrower| [a, b].map(|it| narrower.narrow(it, bits)))?))
    })?;
    let predicate = match signed {
        // Where it makes no difference, more machines have the signed one.
        true if ranges.iter().all(|range| range.low >= 0) => predicate.signed(),
        true => predicate,
        false => predicate.unsigned(),
    };
    Some(draft.compare(predicate, a, b))
}

/// Gathers take 32-bit indices.
fn index(draft: &mut Draft<'_>, id: RecipeId, op: Op) -> Option<VPValue> {
    let [base, index] = [0, 1].map(|i| draft.plan[id].operands()[i]);
    let is_wide = draft.ty(index) == Type::I64 && draft.plan.varies(index) && !draft.plan.varies(base);
    if !is_wide || draft.plan[draft.plan[id].result()].users.is_empty() || !range(&draft.plan, index).fits_signed(32) {
        return None;
    }
    let index = Narrower::new(draft).within(0, |narrower| narrower.narrow(index, 32))?;
    Some(draft.op(op, Type::PTR, &[base, index]))
}

/// The least lane width from `from` and below `to` that holds all the ranges, and whether as signed numbers.
fn fitting(ranges: &[Range], from: u32, to: u32) -> Option<(u32, bool)> {
    [8, 16, 32].into_iter().filter(|bits| (from..to).contains(bits)).find_map(|bits| {
        let signed = ranges.iter().all(|range| range.fits_signed(bits));
        (signed || ranges.iter().all(|range| range.fits_unsigned(bits))).then_some((bits, signed))
    })
}

pub(super) struct Narrower<'d, 'a> {
    draft: &'d mut Draft<'a>,
    done: SmallVec<[(VPValue, u32, VPValue); 8]>,
    /// How many wide values had to be truncated after all.
    truncations: u32,
    budget: usize,
}

impl<'d, 'a> Narrower<'d, 'a> {
    pub fn new(draft: &'d mut Draft<'a>) -> Narrower<'d, 'a> {
        Narrower { draft, done: SmallVec::new(), truncations: 0, budget: BUDGET }
    }

    /// The result of some narrowing, unless that takes more than so many truncations.
    pub fn within<T>(mut self, truncations: u32, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let result = work(&mut self);
        (self.truncations <= truncations).then_some(result)
    }

    /// The low `bits` of a value.
    pub fn narrow(&mut self, value: VPValue, bits: u32) -> VPValue {
        if !self.draft.plan.varies(value) || self.draft.ty(value).bits() <= bits {
            return self.draft.resize(Op::ZExt, value, bits);
        }
        if let Some(done) = self.done.iter().find(|done| (done.0, done.1) == (value, bits)) {
            return done.2;
        }
        self.budget = self.budget.saturating_sub(1);
        let narrow = (self.budget > 0).then(|| self.rebuild(value, bits)).flatten().unwrap_or_else(|| {
            let is_counter = self.draft.plan[self.draft.recipe_id(value)].kind == Kind::Phi(Carried::Induction);
            self.truncations += u32::from(!is_counter);
            self.draft.resize(Op::ZExt, value, bits)
        });
        self.done.push((value, bits, narrow));
        narrow
    }

    fn range(&self, value: VPValue) -> Range {
        range(&self.draft.plan, value)
    }

    fn rebuild(&mut self, value: VPValue, bits: u32) -> Option<VPValue> {
        let idiom = self.conversion(value, bits).or_else(|| self.saturation(value, bits));
        if let Some(idiom) = idiom.or_else(|| self.distance(value, bits)) {
            return Some(idiom);
        }
        if let Some((first, arms)) = choices(&self.draft.plan, value) {
            let first = self.narrow(first, bits);
            return Some(arms.into_iter().fold(first, |rest, (arm, mask)| {
                let arm = self.narrow(arm, bits);
                self.draft.select(mask, arm, rest)
            }));
        }
        let recipe = &self.draft.plan[self.draft.recipe_id(value)];
        let (Kind::Widen(op), None) = (recipe.kind, recipe.mask()) else { return None };
        match (op, recipe.operands()) {
            (Op::ZExt | Op::SExt, &[source]) if self.draft.ty(source).bits() <= bits => {
                Some(self.draft.resize(op, source, bits))
            }
            (Op::ZExt | Op::SExt | Op::Trunc, &[source]) => Some(self.narrow(source, bits)),
            (Op::Add | Op::Sub | Op::Mul | Op::And | Op::Or | Op::Xor, &[a, b]) => Some(self.apply(op, [a, b], bits)),
            (Op::Shl, &[a, count]) if self.is_below(count, bits) => Some(self.apply(op, [a, count], bits)),
            (Op::LShr | Op::AShr, &[a, count]) => self.shift(op, a, count, bits),
            (Op::SMin | Op::SMax | Op::UMin | Op::UMax, &[a, b]) => self.exact(op, a, b, bits),
            (Op::UDiv | Op::URem | Op::SDiv | Op::SRem, &[a, b])
                if self.range(b).low > 0 && !self.draft.plan.varies(b) =>
            {
                self.exact(op, a, b, bits)
            }
            (Op::Abs, &[a]) => {
                let (wide, _) = fitting(&[self.range(a), Range { low: -1, high: 0 }], bits, self.draft.ty(a).bits())?;
                let result = self.apply(op, [a], wide);
                Some(self.truncate(result, bits))
            }
            _ => None,
        }
    }

    fn apply<const N: usize>(&mut self, op: Op, operands: [VPValue; N], bits: u32) -> VPValue {
        let operands = operands.map(|operand| self.narrow(operand, bits));
        self.draft.op(op, Type::int(bits), &operands)
    }

    fn truncate(&mut self, value: VPValue, bits: u32) -> VPValue {
        self.truncations += u32::from(self.draft.ty(value).bits() > bits);
        self.draft.resize(Op::ZExt, value, bits)
    }

    fn is_below(&self, count: VPValue, bits: u32) -> bool {
        let range = self.range(count);
        range.low >= 0 && range.high < bits.into()
    }

    /// An operation that needs its operands whole.
    fn exact(&mut self, op: Op, a: VPValue, b: VPValue, bits: u32) -> Option<VPValue> {
        let ranges = [self.range(a), self.range(b)];
        let (wide, _) = fitting(&ranges, bits, self.draft.ty(a).bits())?;
        let may_be_negative = ranges.iter().any(|range| range.low < 0);
        let op = match op {
            Op::UDiv | Op::URem if may_be_negative => return None,
            _ if may_be_negative => op,
            Op::SMin => Op::UMin,
            Op::SMax => Op::UMax,
            Op::SDiv => Op::UDiv,
            Op::SRem => Op::URem,
            _ => op,
        };
        let result = self.apply(op, [a, b], wide);
        Some(self.truncate(result, bits))
    }

    fn shift(&mut self, op: Op, source: VPValue, count: VPValue, bits: u32) -> Option<VPValue> {
        let own = self.draft.ty(source).bits();
        let Range { low: 0.., high: most } = self.range(count) else { return None };
        // Whether the result ends below the bits that the shift brings in.
        let is_inner = most.saturating_add(bits.into()) <= own.into();
        let range = self.range(source);
        if (is_inner || range.low >= 0 || op == Op::AShr)
            && let Some(constant) = self.draft.plan.as_constant(count)
            && let Some(idiom) = self
                .average(source, constant, bits)
                .or_else(|| self.high_product(source, constant, bits))
                .or_else(|| self.rounded_product(source, constant, bits))
        {
            return Some(self.truncate(idiom, bits));
        }
        let fits_a_word = range.fits_signed(16) || range.fits_unsigned(16) || most + i128::from(bits) <= 16;
        if is_inner
            && !fits_a_word
            && bits <= 16
            && let Some(count @ 1..=14) = self.draft.plan.as_int(count)
            && let Some(sum) = self.weighted_sum(source, count)
        {
            return Some(self.truncate(sum, bits));
        }
        let (wide, op) = [8, 16, 32]
            .into_iter()
            .filter(|&wide| (bits..own).contains(&wide) && most < wide.into())
            .find_map(|wide| {
                if most + i128::from(bits) <= wide.into() || range.fits_unsigned(wide) {
                    return Some((wide, Op::LShr));
                }
                (range.fits_signed(wide) && (is_inner || op == Op::AShr)).then_some((wide, Op::AShr))
            })?;
        let result = self.apply(op, [source, count], wide);
        Some(self.truncate(result, bits))
    }

    /// `(a + b + 1) >> 1`, or without the 1.
    fn average(&mut self, sum: VPValue, count: u64, bits: u32) -> Option<VPValue> {
        let plan = &self.draft.plan;
        if count != 1 {
            return None;
        }
        let mut terms: SmallVec<[VPValue; 3]> = plan.made_by::<2>(sum, Op::Add)?[..].into();
        if let Some((at, inner)) =
            terms.iter().enumerate().find_map(|(at, &it)| Some((at, plan.made_by::<2>(it, Op::Add)?)))
        {
            terms.remove(at);
            terms.extend(inner);
        }
        let one = terms.iter().position(|&term| plan.as_constant(term) == Some(1)).map(|at| terms.remove(at));
        let &[a, b] = &terms[..] else { return None };
        let (_, signed) = fitting(&[self.range(a), self.range(b)], bits, bits + 1)?;
        if bits > 16 || self.range(a).low < 0 || self.range(b).low < 0 {
            // The bits that they share, and half of those that they do not.
            let differing = self.apply(Op::Xor, [a, b], bits);
            let half = self.draft.with_constant(if signed { Op::AShr } else { Op::LShr }, differing, 1);
            let [join, mend] = if one.is_some() { [Op::Or, Op::Sub] } else { [Op::And, Op::Add] };
            let joined = self.apply(join, [a, b], bits);
            return Some(self.draft.binary(mend, joined, half));
        }
        let up = self.apply(Op::Average, [a, b], bits);
        Some(if one.is_some() {
            up
        } else {
            let differing = self.apply(Op::Xor, [a, b], bits);
            let odd = self.draft.with_constant(Op::And, differing, 1);
            self.draft.binary(Op::Sub, up, odd)
        })
    }

    /// The 16 bits from bit `count` of a product of 16-bit numbers.
    fn high_product(&mut self, product: VPValue, count: u64, bits: u32) -> Option<VPValue> {
        if bits > 16 || !(1..32).contains(&count) {
            return None;
        }
        let [a, b] = self.draft.plan.made_by(product, Op::Mul)?;
        let (_, signed) = fitting(&[self.range(a), self.range(b)], 16, 17)?;
        let whole = self.range(product);
        let own = self.draft.ty(product).bits();
        if own < 32
            || whole.fits_signed(16)
            || whole.fits_unsigned(16)
            || !signed && own == 32 && count + u64::from(bits) > 32
        {
            return None;
        }
        let high = self.apply(if signed { Op::SMulHigh } else { Op::UMulHigh }, [a, b], 16);
        if count >= 16 {
            return Some(self.draft.with_constant(if signed { Op::AShr } else { Op::LShr }, high, count as i64 - 16));
        }
        let low = self.apply(Op::Mul, [a, b], 16);
        let high = self.draft.with_constant(Op::Shl, high, 16 - count as i64);
        let low = self.draft.with_constant(Op::LShr, low, count as i64);
        Some(self.draft.binary(Op::Or, high, low))
    }

    /// The 16 bits from bit `point` of a sum of 16-bit numbers times weights that have no more bits than that.
    /// Each product's whole part is the high half of a product, and the fractions are summed by themselves.
    fn weighted_sum(&mut self, sum: VPValue, point: i64) -> Option<VPValue> {
        let plan = &self.draft.plan;
        let mut terms: SmallVec<[VPValue; 4]> = SmallVec::from_elem(sum, 1);
        while let Some(at) =
            terms.iter().position(|&it| plan.made_by::<2>(it, Op::Add).is_some()).filter(|_| terms.len() < 4)
        {
            let [a, b] = plan.made_by(terms.swap_remove(at), Op::Add)?;
            terms.extend([a, b]);
        }
        let bias = terms
            .iter()
            .position(|&it| plan.as_int(it).is_some())
            .and_then(|at| plan.as_int(terms.remove(at)))
            .unwrap_or(0);
        let product = |&term: &VPValue| {
            let [a, b] = plan.made_by(term, Op::Mul)?;
            [[a, b], [b, a]].into_iter().find_map(|[sample, weight]| {
                let [samples, weights] = [sample, weight].map(|it| self.range(it));
                let is_unsigned = samples.fits_unsigned(16) && weights.fits_unsigned(point as u32);
                let is_signed = samples.fits_signed(16) && weights.fits_signed(point as u32);
                (is_unsigned || is_signed).then_some((
                    if is_unsigned { Op::UMulHigh } else { Op::SMulHigh },
                    sample,
                    weight,
                ))
            })
        };
        let products: SmallVec<[_; 4]> = terms.iter().map(product).collect::<Option<_>>()?;
        let fraction = (1 << point) - 1;
        let [mut wholes, mut fractions] =
            [bias >> point, bias & fraction].map(|it| self.draft.constant(Type::I16, it as u64));
        for (high, sample, weight) in products {
            let [sample, weight] = [sample, weight].map(|it| self.narrow(it, 16));
            let raised = self.draft.with_constant(Op::Shl, weight, 16 - point);
            let whole = self.draft.binary(high, sample, raised);
            let low = self.draft.binary(Op::Mul, sample, weight);
            let low = self.draft.with_constant(Op::And, low, fraction);
            wholes = self.draft.binary(Op::Add, whole, wholes);
            fractions = self.draft.binary(Op::Add, low, fractions);
        }
        let carried = self.draft.with_constant(Op::LShr, fractions, point);
        Some(self.draft.binary(Op::Add, wholes, carried))
    }

    /// The 16 bits from bit 15 of a product of signed 16-bit numbers, rounded. Part of the shift may come before the rounding.
    fn rounded_product(&mut self, sum: VPValue, count: u64, bits: u32) -> Option<VPValue> {
        let plan = &self.draft.plan;
        let [addend, half] = plan.made_by(sum, Op::Add).filter(|_| (1..=15).contains(&count) && bits <= 16)?;
        let product = match plan.operation(addend)? {
            (Op::LShr | Op::AShr, &[product, early]) if plan.as_constant(early) == Some(15 - count) => product,
            _ if count == 15 => addend,
            _ => return None,
        };
        let factors: [VPValue; 2] = plan.made_by(product, Op::Mul).filter(|_| plan.ty(sum).bits() >= 32)?;
        let is_half = plan.as_constant(half) == Some(1 << (count - 1));
        let fits = is_half && factors.iter().all(|&it| self.range(it).fits_signed(16));
        fits.then(|| self.apply(Op::MulRounded, factors, 16))
    }

    /// A float as a 64-bit integer, of which the low bits are wanted, or that is clamped to fewer.
    fn conversion(&mut self, value: VPValue, bits: u32) -> Option<VPValue> {
        if self.draft.ty(value) != Type::I64 {
            return None;
        }
        let (inner, low, high) = self.clamp(value);
        let (op @ (Op::FpToSi | Op::FpToSiSat), &[float]) = self.draft.plan.operation(inner)? else { return None };
        let whole = match (low, high) {
            (-0x80, 0x7f) | (-0x8000, 0x7fff) if high >> (bits - 1) == 0 => {
                let saturated = self.draft.op(Op::FpToSiSat, Type::int(high.count_ones() + 1), &[float]);
                return Some(self.draft.resize(Op::SExt, saturated, bits));
            }
            (0, 0xff | 0xffff) => self.draft.op(Op::FpToUiSat, Type::int(high.count_ones()), &[float]),
            _ if inner == value => self.wrapped(op, float)?,
            _ if low <= high && i32::try_from(low).is_ok() && i32::try_from(high).is_ok() => {
                let saturated = self.draft.op(Op::FpToSiSat, Type::I32, &[float]);
                let raised = self.draft.with_constant(Op::SMax, saturated, low);
                self.draft.with_constant(Op::SMin, raised, high)
            }
            _ => return None,
        };
        Some(self.truncate(whole, bits))
    }

    fn wrapped(&mut self, conversion: Op, float: VPValue) -> Option<VPValue> {
        let context = self.draft.context;
        let floats = self.draft.ty(float).widened(context.natural(Type::I32).lanes());
        let cycles = |op, ty| context.machine.cost(op, floats.with_element(ty), floats, Operand::Varying).throughput();
        let pays = context.machine.has_idiom(Op::FpToSiWrap, floats)
            && cycles(Op::FpToSiWrap, Type::I32) < cycles(conversion, Type::I64);
        pays.then(|| self.draft.op(Op::FpToSiWrap, Type::I32, &[float]))
    }

    /// A value without the minimum and the maximum with constants around it, and those.
    fn clamp(&self, value: VPValue) -> (VPValue, i64, i64) {
        let mut inner = value;
        let mut low = i64::MIN;
        let mut high = i64::MAX;
        for _ in 0..2 {
            let Some((op, &[rest, bound])) = self.draft.plan.operation(inner) else { break };
            match (op, self.draft.plan.as_int(bound)) {
                (Op::SMax, Some(bound)) if low == i64::MIN => low = bound,
                (Op::SMin, Some(bound)) if high == i64::MAX => high = bound,
                (Op::UMin, Some(bound)) if high == i64::MAX && bound >= 0 && self.range(rest).low >= 0 => high = bound,
                _ => break,
            }
            inner = rest;
        }
        (inner, low, high)
    }

    /// A clamp to all that `bits` can hold.
    fn saturation(&mut self, value: VPValue, bits: u32) -> Option<VPValue> {
        let (inner, low, high) = self.clamp(value);
        if inner == value || bits > 16 {
            return None;
        }
        let range = self.range(inner);
        let ty = Type::int(bits);
        let covers = |least: i64, most: i64| {
            let holds_below = low == least || low < least && range.low >= least.into();
            let holds_above = high == most || high > most && range.high <= most.into();
            holds_below && holds_above
        };
        let signed = covers(-(1 << (bits - 1)), (1 << (bits - 1)) - 1);
        if !signed && !covers(0, (1 << bits) - 1) {
            return None;
        }
        let fits = |range: Range| if signed { range.fits_signed(bits) } else { range.fits_unsigned(bits) };
        if let Some((op @ (Op::Add | Op::Sub), &[a, b])) = self.draft.plan.operation(inner)
            && fits(self.range(a))
            && fits(self.range(b))
        {
            let [add, sub] = if signed { [Op::SAddSat, Op::SSubSat] } else { [Op::UAddSat, Op::USubSat] };
            return Some(self.apply(if op == Op::Add { add } else { sub }, [a, b], bits));
        }
        let pack = if signed { Op::PackSigned } else { Op::PackUnsigned };
        // Saturating on the way changes nothing, since the clamp is tighter.
        if let Some((op @ (Op::Add | Op::Sub), &[a, b])) = self.draft.plan.operation(inner)
            && bits == 8
            && self.draft.ty(inner).bits() > 16
            && !range.fits_signed(16)
            && [a, b].iter().all(|&it| self.range(it).fits_signed(16))
        {
            let sum = self.apply(if op == Op::Add { Op::SAddSat } else { Op::SSubSat }, [a, b], 16);
            return Some(self.draft.op(pack, ty, &[sum]));
        }
        let own = self.draft.ty(inner).bits();
        let wide = [16, 32].into_iter().find(|&wide| wide > bits && wide <= own && range.fits_signed(wide))?;
        let before = self.truncations;
        let source = self.narrow(inner, wide);
        self.truncations = self.truncations.max(before + 1);
        Some(self.draft.op(pack, ty, &[source]))
    }

    fn distance(&mut self, value: VPValue, bits: u32) -> Option<VPValue> {
        let operands = distance_between(self.draft, value, bits)?;
        Some(self.apply(Op::AbsDiff, operands, bits))
    }
}

/// The two unsigned numbers of `bits` that a value is the distance between.
pub(super) fn distance_between(draft: &Draft<'_>, value: VPValue, bits: u32) -> Option<[VPValue; 2]> {
    let plan = &draft.plan;
    let unextended = |value: VPValue| plan.made_by(value, Op::ZExt).map_or(value, |[narrow]| narrow);
    let is_small = |value: VPValue| plan.ty(value).bits() > bits && range(plan, value).fits_unsigned(bits);
    if let Some([difference]) = plan.made_by(value, Op::Abs) {
        return plan.made_by(difference, Op::Sub).filter(|operands| operands.iter().all(|&it| is_small(it)));
    }
    let fits = |operands: &[VPValue; 2]| operands.iter().all(|&it| plan.ty(it).bits() == bits || is_small(it));
    if let Some(operands) = plan.made_by(value, Op::AbsDiff) {
        return fits(&operands).then_some(operands);
    }
    if let Some([high, low]) = plan.made_by(value, Op::Sub) {
        let [a, b] = plan.made_by(high, Op::UMax)?;
        let least = plan.made_by(low, Op::UMin)?;
        return ((least == [a, b] || least == [b, a]) && fits(&[a, b])).then_some([a, b]);
    }
    let (otherwise, arms) = choices(plan, value)?;
    let &[(then, mask)] = &arms[..] else { return None };
    let ([a, b], (Op::ICmp(predicate), &[left, right])) = (plan.made_by(then, Op::Sub)?, plan.operation(mask)?) else {
        return None;
    };
    let predicate = match [left, right].map(unextended) {
        compared if compared == [a, b].map(unextended) => predicate,
        compared if compared == [b, a].map(unextended) => predicate.swapped(),
        _ => return None,
    };
    let is_ordered = matches!(predicate.unsigned(), IntPredicate::Ugt | IntPredicate::Uge)
        && (!predicate.is_signed() || is_small(left) && is_small(right));
    (is_ordered && plan.made_by(otherwise, Op::Sub) == Some([b, a]) && fits(&[a, b])).then_some([a, b])
}
