//! Generates one recipe for one part, or for one lane of a replicate region.

use smallvec::SmallVec;

use super::generator::Generator;
use super::state::Instance;
use crate::ir::{Block, Op, Type, Value, few_of};
use crate::plan::{BlockId, Carried, Emit, Kind, Recipe, Skip, VPValue};
use crate::vectorize::math;

type Operands = SmallVec<[Value; 4]>;

impl Generator<'_> {
    pub fn run(&mut self, recipe: &Recipe, part: u32) {
        let output = match recipe.kind {
            Kind::Clone(op) if part == 0 => return self.clone_once(recipe, op),
            Kind::Clone(_) => return,
            Kind::Widen(op) if recipe.skip.applies_at(self.vf()) => {
                let mask = self.mask(recipe, part);
                self.if_any(mask, |this| this.widen(recipe, op, part))
            }
            Kind::Widen(op) => self.widen(recipe, op, part),
            Kind::Blend => self.blend(recipe, |this, value| this.vector(value, part)),
            Kind::CallVariant { variant, speculatable } => self.call_variant(recipe, variant, speculatable, part),
            Kind::Load(access, addressing) => self.load(recipe, access, addressing, part),
            Kind::Store(access, addressing) => return self.store(recipe, access, addressing, part),
            Kind::InterleavedLoad(access, group) => return self.load_group(recipe, access, group, part),
            Kind::InterleavedStore(access, group) => return self.store_group(recipe, access, group, part),
            Kind::LoadBit { shift, ahead, order } => self.load_bits(recipe, (shift, order), ahead, part),
            Kind::StoreBit { shift, order } => return self.store_bits(recipe, (shift, order), part),
            Kind::Accumulate(op, accumulator) => self.accumulate(recipe, op, accumulator, part),
            Kind::Horner => self.horner(recipe, part),
            Kind::Advance(how) => return self.advance_chain(recipe, how, part),
            Kind::Scan(op) => return self.scan(recipe, op, part),
            Kind::LinearScan => return self.linear_scan(recipe, part),
            Kind::RunningBest(extremum) => return self.running_best(recipe, extremum, part),
            Kind::Fill => return self.fill(recipe, part),
            Kind::Previous if !self.is_serial(recipe.operands()[0]) => self.splice(recipe, part),
            Kind::Emit(Emit::LastLane) => self.last_lane(part),
            Kind::Emit(Emit::Clock) => self.clock(recipe.result(), part),
            _ => return self.run_lanes(recipe, part),
        };
        self.state.set_vector(recipe.result(), part, output);
    }

    pub fn clone_once(&mut self, recipe: &Recipe, op: Op) {
        let operands: Operands = few_of(recipe.operands().iter().map(|&operand| self.uniform(operand)));
        let output = self.run_once(recipe, op, &operands);
        if let &[value] = recipe.results() {
            self.state.set_uniform(value, output);
        }
    }

    /// An operation for one iteration.
    fn run_once(&mut self, recipe: &Recipe, op: Op, operands: &[Value]) -> Value {
        let ty = recipe.results().first().map_or(Type::VOID, |&value| self.plan.ty(value));
        match op {
            Op::Shuffle(picks) => self.shuffle(recipe, picks, operands, 1),
            Op::Reduce(op) => self.reduce(op, recipe.flags, operands[0]),
            Op::Math(function) if ty.is_vector() || !function.has_intrinsic() => {
                math::expand(&mut self.cursor, function, recipe.flags, operands, self.machine.fuses_multiply_add())
            }
            _ => self.cursor.flagged(op, ty, recipe.flags, operands),
        }
    }

    fn is_serial(&self, phi: VPValue) -> bool {
        self.plan.definer(phi).is_some_and(|id| self.plan[id].kind == Kind::Phi(Carried::Serial))
    }

    fn widen(&mut self, recipe: &Recipe, op: Op, part: u32) -> Value {
        // An address may mix scalars with vectors, but needs one vector.
        let is_address = matches!(op, Op::Gep(_)) && recipe.operands().iter().any(|&it| self.plan.varies(it));
        let operand = |&value: &VPValue| {
            let is_table = op == Op::Lookup && value == recipe.operands()[0];
            if is_table || is_address && !self.plan.varies(value) {
                self.uniform(value)
            } else {
                self.vector(value, part)
            }
        };
        let mut operands: Operands = few_of(recipe.operands().iter().map(operand));
        let ty = self.wide(recipe.result());
        if op.is_division()
            && !self.cursor.function.is_speculatable(op, &operands)
            && let Some(mask) = self.mask(recipe, part)
        {
            let one = self.cursor.constant(ty, 1);
            operands[1] = self.cursor.select(mask, operands[1], one);
        }
        match op {
            Op::Math(function) => {
                math::expand(&mut self.cursor, function, recipe.flags, &operands, self.machine.fuses_multiply_add())
            }
            Op::Shuffle(picks) => self.shuffle(recipe, picks, &operands, self.vf()),
            _ => self.cursor.flagged(op, ty, recipe.flags, &operands),
        }
    }

    fn blend(&mut self, recipe: &Recipe, get: impl Fn(&mut Self, VPValue) -> Value) -> Value {
        let first = get(self, recipe.operands()[0]);
        recipe.operands()[1..].chunks(2).fold(first, |rest, arm| {
            let value = get(self, arm[0]);
            let mask = get(self, arm[1]);
            self.cursor.select(mask, value, rest)
        })
    }

    fn last_lane(&mut self, part: u32) -> Value {
        let vf = self.vf();
        let ty = Type::I1.widened(self.vf());
        let is_last = part + 1 == self.state.uf;
        let Some(active) = self.copy.active else {
            return self.cursor.function.vector_constant(ty, (1..=vf).map(|lane| (is_last && lane == vf).into()));
        };
        let one = self.number(1);
        let count = self.cursor.with_constant(Op::UMin, active.count, vf.into());
        let earlier = self.cursor.emit(Op::LaneMask, ty, &[one, count]);
        self.cursor.binary(Op::Xor, active.mask, earlier)
    }

    /// The last lane of the vector before, then all but the last of this part's.
    fn splice(&mut self, recipe: &Recipe, part: u32) -> Value {
        let [phi, next] = [0, 1].map(|index| recipe.operands()[index]);
        let before = if part == 0 { self.vector(phi, 0) } else { self.vector(next, part - 1) };
        let own = self.vector(next, part);
        self.shifted_in(before, own, 1)
    }

    /// The last `count` iterations of `before`, then the first of `vector`.
    pub fn shifted_in(&mut self, before: Value, vector: Value, count: u32) -> Value {
        if self.vf() == 1 {
            return before;
        }
        let lanes = self.cursor.ty(vector).lanes();
        let first = lanes - count * lanes / self.vf();
        self.cursor.shuffle(&[before, vector], (first..first + lanes).map(u64::from))
    }

    fn run_lanes(&mut self, recipe: &Recipe, part: u32) {
        for lane in 0..self.vf() {
            self.run_lane(recipe, Instance { part, lane });
        }
    }

    fn run_lane(&mut self, recipe: &Recipe, at: Instance) {
        let output = match (recipe.kind, recipe.operands()) {
            (Kind::Replicate { op, .. }, operands) => self.run_from_vector(recipe, op, at).unwrap_or_else(|| {
                let operands: Operands = few_of(operands.iter().map(|&operand| self.scalar(operand, at)));
                self.run_once(recipe, op, &operands)
            }),
            (Kind::Blend, _) => self.blend(recipe, |this, value| this.scalar(value, at)),
            (Kind::Previous, &[phi, next]) => match (at.part * self.vf() + at.lane).checked_sub(1) {
                Some(before) => self.scalar(next, Instance { part: before / self.vf(), lane: before % self.vf() }),
                None => self.uniform(phi),
            },
            (kind, _) => unreachable!("{kind:?} does not run lane by lane"),
        };
        let &[value] = recipe.results() else { return };
        self.state.set_scalar(value, at, output);
        if matches!(recipe.kind, Kind::Replicate { packs: true, .. }) && self.vf() > 1 {
            let before =
                self.state.vector(value, at.part).unwrap_or_else(|| self.cursor.function.poison(self.wide(value)));
            let packed = self.cursor.insert_lane(before, output, at.lane);
            if at.lane == 0 {
                self.state.set_vector(value, at.part, packed)
            } else {
                self.state.reset_vector(value, at.part, packed)
            }
        }
    }

    /// Runs a replicate region for each lane of a part.
    pub fn run_region(&mut self, region: BlockId, part: u32) {
        let plan = self.plan;
        let recipes = || plan.children(region).iter().flat_map(|&block| plan.recipes_of(block)).map(|&id| &plan[id]);
        let head = recipes().next().expect("a region has a recipe");
        let mut skip = None;
        if let (Some(mask), true) = (head.mask(), head.skip.applies_at(self.vf())) {
            let mask = self.vector(mask, part);
            let after = self.add_block("pred.end");
            let any = self.any(mask);
            let skipped = self.leave_if(any, false, after, "pred.any");
            self.cursor.function[self.cursor.block].cold |= head.skip >= Skip::Always && skipped.is_some();
            skip = Some((skipped, after));
        }
        self.branches += u32::from(skip.is_some());
        for lane in 0..self.vf() {
            self.state.instance = Some(Instance { part, lane });
            self.run_region_once(region);
        }
        self.state.instance = None;
        let Some((skipped, after)) = skip else { return };
        self.branches -= 1;
        let from = self.continue_in(after);
        for value in recipes().filter(|recipe| recipe.kind == Kind::PredicatedPhi).map(Recipe::result) {
            let packed = self.vector(value, part);
            let poison = self.cursor.function.poison(self.wide(value));
            let incoming: SmallVec<[_; 2]> =
                [(packed, from)].into_iter().chain(skipped.map(|it| (poison, it))).collect();
            let merged = self.merge(&incoming);
            self.state.reset_vector(value, part, merged);
        }
    }

    fn run_region_once(&mut self, region: BlockId) {
        let plan = self.plan;
        let at = self.state.instance.expect("a region runs for one lane");
        // The block that skips the open branch, and the one where it ends.
        let mut branch: Option<(Option<Block>, Block)> = None;
        let mut merge = None;
        for &block in plan.children(region) {
            if merge == Some(block)
                && let Some((skipped, after)) = branch.take()
            {
                self.branches -= 1;
                let from = self.continue_in(after);
                for &phi in plan.recipes_of(block) {
                    self.merge_lane(&plan[phi], at, from, skipped);
                }
                continue;
            }
            for recipe in plan.recipes_of(block).iter().map(|&id| &plan[id]) {
                let (Kind::BranchOnMask, Some(mask)) = (recipe.kind, recipe.mask()) else {
                    self.run_lane(recipe, at);
                    continue;
                };
                let bit = self.scalar(mask, at);
                let after = self.add_block("pred.continue");
                let cold = self.cursor.function[self.cursor.block].cold;
                merge = plan[block].successors.last().copied();
                branch = Some((self.leave_if(bit, false, after, "pred.if"), after));
                self.cursor.function[after].cold = cold;
                self.cursor.function[self.cursor.block].cold = cold;
                self.branches += 1;
            }
        }
    }

    /// Merges a replicated value, or the vector that it is packed into, after its lane's branch.
    fn merge_lane(&mut self, phi: &Recipe, at: Instance, from: Block, skipped: Option<Block>) {
        let value = phi.result();
        let operand = phi.operands()[0];
        let merge = |this: &mut Self, taken: Value, otherwise: Value| match skipped {
            Some(skipped) => this.cursor.phi(this.cursor.ty(taken), &[(otherwise, skipped), (taken, from)]),
            None => taken,
        };
        if let Some(packed) = self.state.vector(operand, at.part) {
            let earlier = self.state.vector(value, at.part).filter(|_| at.lane > 0);
            let earlier = earlier.unwrap_or_else(|| self.cursor.function.poison(self.wide(value)));
            let merged = merge(self, packed, earlier);
            if at.lane == 0 {
                self.state.set_vector(value, at.part, merged)
            } else {
                self.state.reset_vector(value, at.part, merged)
            }
            self.state.reset_vector(operand, at.part, merged);
        } else {
            let scalar = self.scalar(operand, at);
            let poison = self.cursor.function.poison(self.plan.ty(value));
            let merged = merge(self, scalar, poison);
            self.state.set_scalar(value, at, merged);
            self.state.reset_scalar(operand, at, merged);
        }
    }
}
