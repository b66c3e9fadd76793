//! Packs the terms of a sum, or of any tree of one operation that may be regrouped.

use smallvec::{SmallVec, smallvec};

use super::accesses::is_number;
use super::{MAX_MEMBERS, Members, Packer};
use crate::ir::{Flags, Op, ReduceOp};
use crate::plan::{Accumulator, Carried, Kind, Recipe, RecipeId, Shape, VPValue};
use crate::vectorize::transform::partial;

/// The fewest like terms that are worth combining across lanes in each iteration.
const LEAST_TERMS: usize = 4;

type Terms = SmallVec<[VPValue; 16]>;

impl Packer<'_, '_> {
    pub(super) fn seed_sums(&mut self) {
        let recipes = self.draft.plan.recipes_of(self.draft.block).to_vec();
        let mut inner = self.draft.plan.value_map();
        for id in recipes.into_iter().rev() {
            let recipe = &self.draft.plan[id];
            let (op, root) = match (recipe.kind, recipe.kind.op().and_then(ReduceOp::of)) {
                (Kind::Accumulate(op, Accumulator::Lanes), _) => (op, recipe.operands()[1]),
                (Kind::Widen(_), Some(op)) if !inner.contains_key(recipe.result()) => (op, recipe.result()),
                _ => continue,
            };
            if !is_number(self.draft.ty(root)) || self.homes.contains_key(&root) {
                continue;
            }
            let (mut terms, flags) = self.terms(op, root, |link| _ = inner.insert(link, ()));
            if terms.len() > 1 {
                terms.sort_by_cached_key(|&term| (self.outline(term), self.order(term)));
                let _ = match self.draft.plan[id].kind {
                    Kind::Accumulate(..) => self.accumulate(id, op, &terms),
                    _ => self.combine(root, op, flags, &terms),
                };
            }
        }
    }

    /// The leaves of a tree, and the flags that all its operations have. `visit` gets the values of those.
    fn terms(&self, op: ReduceOp, root: VPValue, mut visit: impl FnMut(VPValue)) -> (Terms, Flags) {
        let plan = &self.draft.plan;
        let mut pending: Terms = smallvec![root];
        let mut terms = Terms::new();
        let mut flags = Flags::FAST;
        while let Some(value) = pending.pop() {
            let is_private = value == root || plan[value].users.len() == 1;
            let own = plan.definer(value).map_or(Flags::NONE, |id| plan[id].flags);
            let may_regroup = !op.rounds() || own.contains(Flags::REASSOC);
            let has_room = terms.len() + pending.len() + 2 <= MAX_MEMBERS;
            match plan.made_by::<2>(value, op.op()) {
                Some([a, b]) if is_private && may_regroup && has_room && plan.varies(value) => {
                    visit(value);
                    flags = flags & own;
                    pending.extend([b, a]);
                }
                _ => terms.push(value),
            }
        }
        (terms, flags)
    }

    /// Lets a reduction take in its terms side by side. They only meet after the loop.
    fn accumulate(&mut self, id: RecipeId, op: ReduceOp, terms: &[VPValue]) -> Option<()> {
        let phi = self.draft.plan[id].operands()[0];
        let forms: Option<SmallVec<[_; 16]>> =
            terms.iter().map(|&term| partial::narrow_form(self.draft, op, term)).collect();
        let forms = forms.filter(|forms| terms.len().is_power_of_two() && forms.iter().all(|it| it.0 == forms[0].0));
        let (accumulator, columns): (_, SmallVec<[Members; 2]>) = match forms {
            Some(forms) => (forms[0].0, (0..2).map(|side| forms.iter().map(|it| Some(it.1[side])).collect()).collect()),
            None => (Accumulator::Lanes, smallvec![terms.iter().copied().map(Some).collect()]),
        };
        let masks = self.draft.plan[id].mask().map(|mask| Members::from_elem(Some(mask), terms.len()));
        let (operands, mask) = self.attempt((terms.len() - 1) as f32, |this| {
            let operands: SmallVec<[VPValue; 3]> =
                [phi].into_iter().chain(columns.iter().map(|it| this.pack_all(it))).collect();
            Some((operands, masks.map(|masks| this.pack_all(&masks))))
        })?;
        let header = self.draft.recipe_id(phi);
        let plan = &mut self.draft.plan;
        plan[header].kind = Kind::Phi(Carried::Reduction(op, accumulator));
        plan[id].kind = Kind::Accumulate(op, accumulator);
        plan.set_inputs(id, &operands, mask);
        self.settle(id, 0);
        Some(())
    }

    /// Replaces a tree with the total of a pack of its most common kind of term, and then the others.
    fn combine(&mut self, root: VPValue, op: ReduceOp, flags: Flags, terms: &[VPValue]) -> Option<()> {
        let alike = terms.chunk_by(|&a, &b| self.outline(a) == self.outline(b)).max_by_key(|alike| alike.len())?;
        let alike = &alike[..1 << alike.len().ilog2()];
        if alike.len() < LEAST_TERMS {
            return None;
        }
        // Each halving takes a shuffle and an operation.
        let saved = (alike.len() - 1) as f32 - 2.0 * alike.len().ilog2() as f32;
        let latest = self.position(root);
        let members: Members = alike.iter().copied().map(Some).collect();
        let pack =
            self.attempt(saved, |this| Some(this.pack_all(&members)).filter(|&it| this.position(it) <= latest))?;
        let ty = self.draft.ty(root);
        let recipe = Recipe::new(Kind::replicate(Op::Reduce(op)), &[pack]).flagged(flags);
        let mut total = self.draft.plan.define(self.draft.block, recipe, ty, Shape::Varying);
        for &term in terms.iter().filter(|&term| !alike.as_ptr_range().contains(&std::ptr::from_ref(term))) {
            total = self.draft.flagged(op.op(), ty, flags, &[total, term]);
        }
        self.position(total);
        self.draft.plan.replace_uses(root, total);
        Some(())
    }
}
