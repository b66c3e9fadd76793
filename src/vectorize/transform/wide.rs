//! Splits each `i128` of a loop into two lanes of 64 bits, if all that the loop does with them has such a form.
//! A running sum becomes three that need no carries.
//!
//! Needs a lifted plan. Leaves wide values only before and after the loop, or else everything as it was.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::remove_dead;
use crate::analysis::signed_bits;
use crate::ir::{Access, IntPredicate, Op, Overflow, Type, few_of};
use crate::plan::{Addressing, Carried, Emit, Kind, Plan, Recipe, RecipeId, Shape, VPValue};
use crate::vectorize::condition::choices;
use crate::vectorize::draft::Draft;
use crate::vectorize::evolution::Evolution;
use crate::vectorize::site::{Site, Sites};

/// The low half, and the high one.
type Halves = [VPValue; 2];

/// A phi that only adds to itself, and that nothing looks at before the loop ends.
struct Sum {
    phi: VPValue,
    added: VPValue,
    next: VPValue,
    addend: VPValue,
    /// A mask, and what it is where the addition counts.
    condition: Option<(VPValue, bool)>,
}

struct Splitter<'s, 'a> {
    sites: &'s mut Sites<'a>,
    halves: FxHashMap<VPValue, Halves>,
}

pub(super) fn split<'a>(draft: &mut Draft<'a>, evolution: &mut Evolution, sites: &mut Sites<'a>) {
    let plan = &draft.plan;
    let is_wide =
        |&id: &RecipeId| plan[id].operands().iter().chain(plan[id].results()).any(|&it| plan.ty(it) == Type::I128);
    let wide: SmallVec<[RecipeId; 8]> = few_of(plan.loop_recipes().filter(is_wide));
    if wide.is_empty() || draft.is_nest() {
        return;
    }
    let sums: SmallVec<[Sum; 2]> = wide.iter().filter_map(|&id| Sum::of(plan, id)).collect();
    let is_summing = |id: RecipeId| {
        sums.iter().any(|sum| [sum.phi, sum.added, sum.next].map(|it| plan.definer(it)).contains(&Some(id)))
    };
    let others: SmallVec<[RecipeId; 8]> = wide.iter().copied().filter(|&id| !is_summing(id)).collect();
    if !others.iter().all(|&id| has_halves(plan, &plan[id])) {
        return;
    }
    let mut splitter = Splitter { sites, halves: FxHashMap::default() };
    draft.rewrite(|draft, id| others.contains(&id).then(|| splitter.split(draft, id))?);
    for sum in sums {
        splitter.carry(draft, &sum);
    }
    remove_dead(draft, evolution, sites);
}

impl Sum {
    fn of(plan: &Plan, id: RecipeId) -> Option<Sum> {
        let (Kind::Phi(_), &[_, next]) = (plan[id].kind, plan[id].operands()) else { return None };
        let phi = plan[id].result();
        let (added, condition) = match choices(plan, next) {
            Some((first, arms)) if arms.len() == 1 && first == phi => (arms[0].0, Some((arms[0].1, true))),
            Some((first, arms)) if arms.len() == 1 && arms[0].0 == phi => (first, Some((arms[0].1, false))),
            _ => (next, None),
        };
        let addend = match plan.made_by(added, Op::Add)? {
            [a, b] | [b, a] if a == phi && b != phi => b,
            _ => return None,
        };
        let own = [phi, added, next];
        let is_own = |&user: &RecipeId| match plan[user].results() {
            _ if plan[user].kind == Kind::Emit(Emit::Final) => true,
            results => matches!(results, [result] if own.contains(result)),
        };
        own.iter().all(|&it| plan[it].users.iter().all(is_own)).then_some(Sum { phi, added, next, addend, condition })
    }
}

fn has_halves(plan: &Plan, recipe: &Recipe) -> bool {
    use Op::*;
    let is_split = |&it: &VPValue| plan.ty(it) == Type::I128 || plan.ty(it).fits_a_lane();
    let operands = recipe.operands();
    let has_form = match recipe.kind {
        Kind::Load(_, how) | Kind::Store(_, how) => how == Addressing::Scattered,
        Kind::Replicate { op, .. } => match op {
            Add | Sub | And | Or | Xor | Select | ZExt | SExt | Trunc | ICmp(_) | SMin | SMax | Freeze => true,
            Overflows(kind) => matches!(kind, Overflow::SAdd | Overflow::SSub),
            Shl | LShr | AShr => plan.as_constant(operands[1]).is_some_and(|count| (1..128).contains(&count)),
            Mul => signed_bits(plan, operands[0]) + signed_bits(plan, operands[1]) <= 64,
            _ => false,
        },
        _ => false,
    };
    has_form && operands.iter().chain(recipe.results()).all(is_split)
}

impl<'a> Splitter<'_, 'a> {
    fn halves(&self, draft: &mut Draft<'a>, value: VPValue) -> Halves {
        self.halves.get(&value).copied().unwrap_or_else(|| {
            let high = draft.with_constant(Op::LShr, value, 64);
            [value, high].map(|half| draft.resize(Op::ZExt, half, 64))
        })
    }

    /// Writes a recipe for halves. Returns its value, if that is not wide.
    fn split(&mut self, draft: &mut Draft<'a>, id: RecipeId) -> Option<VPValue> {
        let recipe = draft.plan[id].clone();
        let operands = recipe.operands();
        let op = match recipe.kind {
            Kind::Load(..) | Kind::Store(..) => return self.access(draft, id, &recipe),
            kind => kind.op()?,
        };
        let last = operands[operands.len() - 1];
        let halves = match op {
            Op::ZExt | Op::SExt => {
                let low = draft.resize(op, last, 64);
                [low, if op == Op::SExt { sign(draft, low) } else { draft.int(0) }]
            }
            Op::Select => {
                let [then, otherwise] = [operands[1], last].map(|arm| self.halves(draft, arm));
                [0, 1].map(|half| draft.select(operands[0], then[half], otherwise[half]))
            }
            Op::Shl | Op::LShr | Op::AShr => {
                let whole = self.halves(draft, operands[0]);
                shift(draft, op, whole, draft.plan.as_int(last)?)
            }
            _ => {
                let [a, b] = [operands[0], last].map(|operand| self.halves(draft, operand));
                match op {
                    Op::Trunc => return Some(draft.resize(Op::ZExt, a[0], draft.ty(recipe.result()).bits())),
                    Op::ICmp(predicate) => return Some(compare(draft, predicate, a, b)),
                    Op::Overflows(kind) => return Some(overflows(draft, kind.op(), a, b)),
                    _ => arithmetic(draft, op, a, b),
                }
            }
        };
        self.halves.insert(recipe.result(), halves);
        None
    }

    fn access(&mut self, draft: &mut Draft<'a>, id: RecipeId, whole: &Recipe) -> Option<VPValue> {
        let (Kind::Load(access, how) | Kind::Store(access, how)) = whole.kind else { return None };
        let access = Access { align_log2: access.align_log2.min(3), ..access };
        let stored = whole.kind.stores().then(|| self.halves(draft, whole.operands()[0]));
        let address = whole.operands()[whole.operands().len() - 1];
        let at = self.sites.iter().position(|site| site.recipe == id)?;
        let site = self.sites.remove(at);
        let parts = [0, 1].map(|half| {
            let offset = draft.int(8 * half as i64);
            let address = draft.binary(Op::Gep(1), address, offset);
            let recipe = match stored {
                Some(stored) => Recipe::new(Kind::Store(access, how), &[stored[half], address]),
                None => Recipe::new(Kind::Load(access, how), &[address]),
            };
            let recipe = draft.plan.append(draft.block, recipe.masked(whole.mask()).standing_for(whole.source));
            self.sites.insert(at + half, Site { recipe, bytes: 8, ..site.clone() });
            recipe
        });
        match stored {
            Some(_) => draft.plan.erase(id),
            None => {
                _ = self
                    .halves
                    .insert(whole.result(), parts.map(|it| draft.plan.add_result(it, Type::I64, Shape::Varying)))
            }
        }
        None
    }

    /// Sums the low halves, their upper 32 bits, and the high halves. Below 2^32 iterations, those tell all the carries.
    fn carry(&mut self, draft: &mut Draft<'a>, sum: &Sum) {
        let zero = draft.int(0);
        let [low, high] = self.halves(draft, sum.addend).map(|half| match sum.condition {
            Some((mask, true)) => draft.select(mask, half, zero),
            Some((mask, false)) => draft.select(mask, zero, half),
            None => half,
        });
        let middle = draft.with_constant(Op::LShr, low, 32);
        let [low, middle, high] = [low, middle, high].map(|addend| {
            let phi = draft.phi(Carried::Unknown, &[zero]);
            let next = draft.binary(Op::Add, phi, addend);
            draft.close_phi(phi, &[next]);
            draft.final_value(phi)
        });
        let counted_twice = draft.with_constant(Op::Shl, middle, 32);
        let low = draft.binary(Op::Sub, low, counted_twice);
        let start = draft.plan[draft.recipe_id(sum.phi)].operands()[0];
        let total = [(low, 0), (middle, 32), (high, 64)].into_iter().fold(start, |total, (part, place)| {
            let part = draft.resize(Op::ZExt, part, 128);
            let part = draft.with_constant(Op::Shl, part, place);
            draft.binary(Op::Add, total, part)
        });
        draft.replace_final_value(sum.phi, total);
        let limit = draft.int(u32::MAX.into());
        draft.guards.limits.push(limit);
    }
}

fn sign(draft: &mut Draft<'_>, half: VPValue) -> VPValue {
    let is_negative = draft.compare_constant(IntPredicate::Slt, half, 0);
    draft.resize(Op::SExt, is_negative, 64)
}

fn arithmetic(draft: &mut Draft<'_>, op: Op, a: Halves, b: Halves) -> Halves {
    match op {
        Op::Add | Op::Sub => {
            let [low, high] = [0, 1].map(|half| draft.binary(op, a[half], b[half]));
            let carries = draft.compare(IntPredicate::Ult, if op == Op::Add { low } else { a[0] }, b[0]);
            let carry = draft.resize(Op::ZExt, carries, 64);
            [low, draft.binary(op, high, carry)]
        }
        Op::Mul => {
            let low = draft.binary(op, a[0], b[0]);
            [low, sign(draft, low)]
        }
        Op::SMin | Op::SMax => {
            let wins = compare(draft, if op == Op::SMin { IntPredicate::Slt } else { IntPredicate::Sgt }, a, b);
            [0, 1].map(|half| draft.select(wins, a[half], b[half]))
        }
        Op::Freeze => a.map(|half| draft.unary(op, half)),
        _ => [0, 1].map(|half| draft.binary(op, a[half], b[half])),
    }
}

/// The low halves decide only where the high ones are equal.
fn compare(draft: &mut Draft<'_>, predicate: IntPredicate, a: Halves, b: Halves) -> VPValue {
    let by_low = draft.compare(predicate.unsigned(), a[0], b[0]);
    let by_high = draft.compare(predicate, a[1], b[1]);
    if predicate.is_equality() {
        return draft.binary(if predicate == IntPredicate::Eq { Op::And } else { Op::Or }, by_low, by_high);
    }
    let is_tie = draft.compare(IntPredicate::Eq, a[1], b[1]);
    draft.select(is_tie, by_low, by_high)
}

/// A signed result overflows if it leaves the first operand's sign, where the second should have led further that way.
fn overflows(draft: &mut Draft<'_>, op: Op, a: Halves, b: Halves) -> VPValue {
    let [_, high] = arithmetic(draft, op, a, b);
    let changed = draft.binary(Op::Xor, high, a[1]);
    let unexpected = draft.binary(Op::Xor, if op == Op::Add { high } else { a[1] }, b[1]);
    let both = draft.binary(Op::And, changed, unexpected);
    draft.compare_constant(IntPredicate::Slt, both, 0)
}

fn shift(draft: &mut Draft<'_>, op: Op, [low, high]: Halves, count: i64) -> Halves {
    // Bits move from the `source` half towards the `sink` half.
    let [source, sink] = if op == Op::Shl { [low, high] } else { [high, low] };
    let [forward, backward] = if op == Op::Shl { [Op::Shl, Op::LShr] } else { [Op::LShr, Op::Shl] };
    let moved = draft.with_constant(op, source, count % 64);
    let [source, sink] = if count >= 64 {
        [if op == Op::AShr { sign(draft, source) } else { draft.int(0) }, moved]
    } else {
        let staying = draft.with_constant(forward, sink, count);
        let crossing = draft.with_constant(backward, source, 64 - count);
        [moved, draft.binary(Op::Or, staying, crossing)]
    };
    if op == Op::Shl { [source, sink] } else { [sink, source] }
}
