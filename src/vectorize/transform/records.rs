//! Spares a group of stores its shuffles where every field is computed alike: the same operations then work on
//! *slices*, the vectors of whole records as they lie in memory.
//!
//! Needs a scheduled plan with interleave groups. Leaves such stores sliced, with regroupings where the fields come from.

use smallvec::SmallVec;

use crate::ir::{Flags, Op};
use crate::plan::{Group, Kind, Plan, Recipe, RecipeId, Regroup, Shape, VPValue};
use crate::target::Permutation;
use crate::vectorize::draft::Draft;

const MAX_NODES: usize = 32;

/// A value for each field of a record, or each slice of a part.
type Values = SmallVec<[VPValue; 8]>;

/// How a value for each field becomes slices.
#[derive(PartialEq)]
enum Source {
    Regrouped(Regroup),
    /// One operation on these nodes.
    Operation(SmallVec<[usize; 3]>),
    /// The sum of two float nodes, but their difference in the fields whose bits are set.
    Alternating(u8, [usize; 2]),
    /// The fields whose bits are set come from the first node, and the others from the second.
    Mixed(u8, [usize; 2]),
}

struct Node {
    /// A field that is not wanted has the value of one that is.
    fields: Values,
    wanted: u8,
    source: Source,
}

struct Search<'a> {
    plan: &'a Plan,
    /// Whether taking records apart costs more than a few shuffles within them.
    parts_slowly: bool,
    /// Each comes after its operands.
    nodes: Vec<Node>,
    budget: usize,
}

pub(super) fn slice(draft: &mut Draft<'_>) {
    if !draft.plan.loop_recipes().any(|id| matches!(draft.plan[id].kind, Kind::InterleavedStore(..))) {
        return;
    }
    draft.rewrite(|draft, id| {
        let Kind::InterleavedStore(access, group) = draft.plan[id].kind else { return None };
        let nodes = find(draft, id, group)?;
        let mut made: Vec<Values> = Vec::with_capacity(nodes.len());
        for node in &nodes {
            made.push(write(draft, node, group, &made));
        }
        let mut operands = made.pop()?;
        operands.extend(draft.plan[id].operands().last().copied());
        draft.plan[id].kind = Kind::InterleavedStore(access, Group { is_sliced: true, ..group });
        draft.plan.set_inputs(id, &operands, draft.plan[id].mask());
        None
    });
    draft.plan.remove_dead(|recipe| draft.context.has_effect(recipe));
}

/// The nodes that lead to a store's fields, if they need fewer shuffles than interleaving these does.
fn find(draft: &Draft<'_>, store: RecipeId, group: Group) -> Option<Vec<Node>> {
    let (_, fields) = draft.plan[store].operands().split_last()?;
    if group.has_gaps() {
        return None;
    }
    let vector = draft.context.natural(draft.ty(fields[0]));
    let cycles = |permutation| draft.context.machine.permutation_cost(permutation, vector).throughput();
    // A machine with mask registers takes a field out of two vectors in one instruction.
    let parts_slowly = group.factor == 2
        && !draft.context.machine.has_mask_registers()
        && cycles(Permutation::Deinterleave(2)) > 1.5 * cycles(Permutation::Swap);
    let mut search = Search { plan: &draft.plan, parts_slowly, nodes: Vec::new(), budget: MAX_NODES };
    search.add(fields, u8::MAX).or_else(|| search.add_mixed(fields))?;
    let count = |is_counted: fn(&Source) -> bool| search.nodes.iter().filter(|node| is_counted(&node.source)).count();
    let spread = count(|source| *source == Source::Regrouped(Regroup::Shared));
    let loaded = count(|source| matches!(source, Source::Regrouped(Regroup::Loaded { .. })));
    (spread <= loaded).then_some(search.nodes)
}

impl Search<'_> {
    fn add(&mut self, fields: &[VPValue], wanted: u8) -> Option<usize> {
        let plan = self.plan;
        let is_wanted = |field: usize| wanted >> field & 1 != 0;
        let model = fields[wanted.trailing_zeros() as usize];
        let fields: Values = (0..fields.len()).map(|at| if is_wanted(at) { fields[at] } else { model }).collect();
        if let Some(known) = self.nodes.iter().position(|node| node.fields == fields && node.wanted == wanted) {
            return Some(known);
        }
        self.budget = self.budget.checked_sub(1)?;
        let all = |holds: &dyn Fn(VPValue) -> bool| fields.iter().all(|&field| holds(field));
        let is_lone = (0..fields.len()).filter(|&at| is_wanted(at)).count() == 1;
        let extends_field =
            matches!(plan.operation(model), Some((Op::ZExt | Op::SExt, &[it])) if self.load_of(it).is_some());
        // These are cheaper to compute again than to spread.
        let is_repeated = is_lone && is_alike(plan, model, model) || extends_field;
        let is_sum = |value: VPValue| matches!(self.kind(value), Some(Kind::Widen(Op::FAdd | Op::FSub)));
        let source = if all(&|it| !plan.varies(it)) {
            Source::Regrouped(Regroup::Pattern)
        } else if self.load_of(model).is_some_and(|group| usize::from(group.factor) <= 2 * fields.len())
            && all(&|it| plan.definer(it) == plan.definer(model))
        {
            Source::Regrouped(Regroup::Loaded { wanted })
        } else if all(&|it| it == model) && !is_repeated {
            Source::Regrouped(Regroup::Shared)
        } else if all(&|it| is_alike(plan, it, model)) {
            let operands = 0..self.operands(model).len();
            Source::Operation(operands.map(|at| self.add_operand(&fields, wanted, at)).collect::<Option<_>>()?)
        } else if self.parts_slowly && all(&is_sum) {
            let subtracting = bits_of(&fields, |it| self.kind(it) == Some(Kind::Widen(Op::FSub)));
            Source::Alternating(
                subtracting,
                [self.add_operand(&fields, wanted, 0)?, self.add_operand(&fields, wanted, 1)?],
            )
        } else {
            return None;
        };
        self.nodes.push(Node { fields, wanted, source });
        Some(self.nodes.len() - 1)
    }

    /// Adds one operand of each field, after commuting those that have it on the other side.
    fn add_operand(&mut self, fields: &[VPValue], wanted: u8, index: usize) -> Option<usize> {
        let first = self.operands(fields[0])[0];
        let is_like_first = |it: VPValue| match self.load_of(first) {
            Some(_) => self.plan.definer(it) == self.plan.definer(first),
            None => self.kind(it) == self.kind(first),
        };
        let operand = |&field: &VPValue| {
            let operands = self.operands(field);
            let commutes = index < 2 && matches!(self.kind(field), Some(Kind::Widen(op)) if op.commutes());
            let swaps = commutes && !is_like_first(operands[0]) && is_like_first(operands[1]);
            operands[index ^ usize::from(swaps)]
        };
        let operands: Values = fields.iter().map(operand).collect();
        self.add(&operands, wanted)
    }

    /// Up to half of the fields may be copied or fixed instead, as an alpha channel often is.
    fn add_mixed(&mut self, fields: &[VPValue]) -> Option<usize> {
        let plain = bits_of(fields, |it| !self.plan.varies(it) || self.load_of(it).is_some());
        if plain == 0 || 2 * plain.count_ones() as usize > fields.len() {
            return None;
        }
        self.nodes.clear();
        let source = Source::Mixed(plain, [self.add(fields, plain)?, self.add(fields, !plain)?]);
        self.nodes.push(Node { fields: fields.into(), wanted: u8::MAX, source });
        Some(self.nodes.len() - 1)
    }

    /// What makes a value that varies.
    fn kind(&self, value: VPValue) -> Option<Kind> {
        let id = self.plan.definer(value)?;
        self.plan.varies(value).then_some(self.plan[id].kind)
    }

    fn operands(&self, value: VPValue) -> &[VPValue] {
        self.plan.definer(value).map_or(&[], |id| self.plan[id].operands())
    }

    fn load_of(&self, value: VPValue) -> Option<Group> {
        let Kind::InterleavedLoad(_, group) = self.kind(value)? else { return None };
        Some(group)
    }
}

fn bits_of(fields: &[VPValue], is_set: impl Fn(VPValue) -> bool) -> u8 {
    fields.iter().rev().fold(0, |bits, &field| bits << 1 | u8::from(is_set(field)))
}

/// Whether two values come from one operation on the same types, which costs no more when their lanes are mixed.
fn is_alike(plan: &Plan, value: VPValue, model: VPValue) -> bool {
    let [Some(own), Some(other)] = [value, model].map(|it| plan.definer(it).map(|id| &plan[id])) else { return false };
    let has_same_types =
        own.operands().iter().map(|&it| plan.ty(it)).eq(other.operands().iter().map(|&it| plan.ty(it)));
    let has_same_count = own.operands().last() == other.operands().last();
    let can_mix = match own.kind {
        Kind::Widen(op) if op.is_division() => has_same_count && plan.as_int(own.operands()[1]) > Some(0),
        Kind::Widen(Op::Shl | Op::LShr | Op::AShr | Op::Fshl | Op::Fshr) => has_same_count,
        Kind::Widen(op) => !matches!(op, Op::Gep(_)),
        Kind::Blend => !own.joins,
        _ => false,
    };
    own.kind == other.kind && own.mask().is_none() && has_same_types && can_mix
}

/// Writes the slices of a node, given those of the nodes before it.
fn write(draft: &mut Draft<'_>, Node { fields, source, .. }: &Node, group: Group, made: &[Values]) -> Values {
    let ty = draft.ty(fields[0]);
    let slices = 0..fields.len();
    match source {
        Source::Regrouped(how) => regroup(draft, *how, group, fields),
        Source::Mixed(first, [a, b]) => {
            regroup(draft, Regroup::Merge { first: *first }, group, &[&made[*a][..], &made[*b]].concat())
        }
        Source::Operation(nodes) => {
            let recipes = || fields.iter().map(|&field| &draft.plan[draft.recipe_id(field)]);
            let flags = recipes().map(|recipe| recipe.flags).reduce(|a, b| a & b).unwrap_or(Flags::NONE);
            let kind = draft.plan[draft.recipe_id(fields[0])].kind;
            let slice = |at: usize| {
                let operands: Values = nodes.iter().map(|&node| made[node][at]).collect();
                draft.plan.define(draft.block, Recipe::new(kind, &operands).flagged(flags), ty, Shape::Varying)
            };
            slices.map(slice).collect()
        }
        Source::Alternating(subtracting, [left, right]) => {
            let sign =
                |field: usize| draft.constant(ty.as_int(), ty.sign_bit() as u64 * u64::from(subtracting >> field & 1));
            let signs: Values = slices.clone().map(sign).collect();
            let signs = regroup(draft, Regroup::Pattern, group, &signs);
            let slice = |at: usize| {
                let bits = draft.op(Op::Bitcast, ty.as_int(), &[made[*right][at]]);
                let flipped = draft.binary(Op::Xor, bits, signs[at]);
                let addend = draft.op(Op::Bitcast, ty, &[flipped]);
                draft.binary(Op::FAdd, made[*left][at], addend)
            };
            slices.map(slice).collect()
        }
    }
}

fn regroup(draft: &mut Draft<'_>, how: Regroup, group: Group, operands: &[VPValue]) -> Values {
    if how == Regroup::Pattern && operands.iter().all(|&operand| operand == operands[0]) {
        return operands.into();
    }
    let ty = draft.ty(operands[0]);
    let id = draft.plan.append(draft.block, Recipe::new(Kind::Regroup(how, group), operands));
    (0..group.factor).map(|_| draft.plan.add_result(id, ty, Shape::Varying)).collect()
}
