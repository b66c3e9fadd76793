//! Rewrites the way from a phi to its next value as `phi OP addend`, where the addend does not depend on the phi.

use smallvec::SmallVec;

use super::{Cycle, only};
use crate::ir::{Flags, Op, ReduceOp};
use crate::plan::{Plan, VPValue};
use crate::vectorize::condition::choices;
use crate::vectorize::draft::Draft;

/// The most values on the way.
pub(super) const MAX_LINKS: usize = 128;

pub(super) type Links = SmallVec<[VPValue; 8]>;

pub(super) struct Chain {
    pub op: ReduceOp,
    /// The flags that every operation has.
    pub flags: Flags,
    /// The values on the way, each after those that it uses. The last is the phi's next value.
    pub links: Links,
    /// The most operations on any path.
    pub depth: u32,
}

/// The values that `next` is made from and that depend on the phi, each after those that it uses.
pub(super) fn links(plan: &Plan, cycle: &Cycle) -> Option<Links> {
    fn visit(plan: &Plan, cycle: &Cycle, value: VPValue, links: &mut Links, budget: &mut usize) -> Option<()> {
        if value != cycle.phi && cycle.reaches(value) && !links.contains(&value) {
            *budget = budget.checked_sub(1)?;
            let recipe = &plan[plan.definer(value)?];
            if recipe.kind.is_phi() {
                return None;
            }
            recipe.inputs().try_for_each(|input| visit(plan, cycle, input, links, budget))?;
            links.push(value);
        }
        Some(())
    }
    let mut links = Links::new();
    visit(plan, cycle, cycle.next, &mut links, &mut { MAX_LINKS })?;
    Some(links)
}

/// One operation on the way: how it combines, and which operand comes from the phi.
fn operation(plan: &Plan, cycle: &Cycle, link: VPValue) -> Option<(ReduceOp, VPValue)> {
    let (op, operands) = plan.operation(link)?;
    let index = only((0..operands.len()).filter(|&index| cycle.reaches(operands[index])))?;
    let kind = match (op, index) {
        (Op::Sub | Op::Gep(_), 0) => ReduceOp::Add,
        (Op::FSub, 0) => ReduceOp::FAdd,
        // Taking the product out rounds it.
        (Op::Fma | Op::FMulAdd, 2) if plan[plan.definer(link)?].flags.contains(Flags::REASSOC) => ReduceOp::FAdd,
        (Op::Select, 0) if plan.ty(link).is_bool() && plan.as_constant(operands[2]) == Some(0) => ReduceOp::And,
        (Op::Select, 0) if plan.ty(link).is_bool() && plan.as_constant(operands[1]) == Some(1) => ReduceOp::Or,
        _ => ReduceOp::of(op)?,
    };
    Some((kind, operands[index]))
}

impl Chain {
    pub fn find(plan: &Plan, cycle: &Cycle) -> Option<Chain> {
        let links = links(plan, cycle)?;
        let mut op = None;
        let mut flags = Flags::FAST | Flags::NSW | Flags::NUW;
        let mut depths: SmallVec<[u32; 8]> = SmallVec::new();
        for &link in &links {
            let depth = |value: VPValue| links.iter().position(|&it| it == value).map_or(0, |at| depths[at]);
            let own = if let Some((kind, from)) = operation(plan, cycle, link) {
                if *op.get_or_insert(kind) != kind {
                    return None;
                }
                let is_plain = plan.operation(link)?.0 != Op::Sub;
                flags = flags & if is_plain { plan[plan.definer(link)?].flags } else { Flags::NONE };
                depth(from) + 1
            } else {
                let (first, arms) = choices(plan, link)?;
                if !cycle.reaches(first) || arms.iter().any(|&(arm, mask)| !cycle.reaches(arm) || cycle.reaches(mask)) {
                    return None;
                }
                arms.iter().map(|arm| depth(arm.0)).fold(depth(first), u32::max)
            };
            depths.push(own);
        }
        Some(Chain { op: op?, flags, depth: *depths.last()?, links })
    }

    /// Writes the addend. It is `None` if the phi never changes.
    pub fn addend(&self, draft: &mut Draft<'_>, cycle: &Cycle) -> Option<VPValue> {
        let ty = if draft.ty(cycle.phi).is_ptr() { draft.ty(cycle.phi).as_int() } else { draft.ty(cycle.phi) };
        let flags = self.flags & Flags::FAST & self.op.op().allowed_flags(ty);
        let identity = draft.constant(ty, self.op.identity(ty, flags) as u64);
        let mut addends: SmallVec<[VPValue; 8]> = SmallVec::new();
        for &link in &self.links {
            let known =
                |value: VPValue| self.links.iter().position(|&it| it == value).map_or(identity, |at| addends[at]);
            let addend = if let Some((_, from)) = operation(&draft.plan, cycle, link) {
                let before = known(from);
                let own = term(draft, link, from);
                if before == identity { own } else { draft.flagged(self.op.op(), ty, flags, &[before, own]) }
            } else {
                let (first, arms) = choices(&draft.plan, link)?;
                arms.iter().fold(known(first), |rest, &(arm, mask)| draft.select(mask, known(arm), rest))
            };
            addends.push(addend);
        }
        addends.last().copied().filter(|&addend| addend != identity)
    }
}

/// What one operation combines with the value `from` the phi.
fn term(draft: &mut Draft<'_>, link: VPValue, from: VPValue) -> VPValue {
    let recipe = &draft.plan[draft.recipe_id(link)];
    let flags = recipe.flags;
    let operands = SmallVec::<[VPValue; 3]>::from_slice(recipe.operands());
    match recipe.kind.op() {
        Some(Op::Sub) => draft.negate(operands[1]),
        Some(Op::FSub) => draft.unary(Op::FNeg, operands[1]),
        Some(Op::Fma | Op::FMulAdd) => draft.flagged(Op::FMul, draft.ty(link), flags | Flags::CONTRACT, &operands[..2]),
        Some(Op::Gep(scale)) => {
            let index = draft.resize(Op::SExt, operands[1], 64);
            draft.with_constant(Op::Mul, index, scale as i64)
        }
        Some(Op::Select) => {
            let is_and = draft.plan.as_constant(operands[2]) == Some(0);
            draft.unary(Op::Freeze, operands[if is_and { 1 } else { 2 }])
        }
        _ => operands[usize::from(operands[0] == from)],
    }
}
