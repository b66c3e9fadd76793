//! The cost model: what a plan takes per round at some VF, and what the scalar loop takes.

mod census;
mod memory;
mod odds;
mod pack;
mod pressure;
mod scalar;

pub(super) use odds::{COLD, Odds};
pub(super) use scalar::scalar_cycles;

use super::math;
use crate::ir::{Op, ReduceOp, Type};
use crate::plan::{
    Accumulator, Addressing, Advance, Carried, Emit, Kind, Plan, Recipe, RecipeId, Shape, Skip, Table, Unmasked,
    VPValue,
};
use crate::target::{Cost, Machine, Operand, Permutation, Unit};

/// What a round loses where its work takes just as long as its carried chain.
const OVERLAP_LOSS: f32 = 0.25;

/// One round of a loop.
#[derive(Clone, Copy, Default, Debug)]
pub(super) struct Round {
    /// The work of one part.
    pub part: Cost,
    /// The work that the parts share.
    pub shared: Cost,
    /// The longest carried latency that the parts wait out side by side, and the longest that they pass on.
    pub parallel_latency: f32,
    pub serial_latency: f32,
    /// The vector registers that one part needs at most, and those that each part holds throughout.
    pub peak_registers: u32,
    pub held_registers: u32,
}

impl Round {
    pub fn cycles(&self, machine: &dyn Machine, uf: u32) -> f32 {
        let parts = uf as f32;
        let spilled = (self.peak_registers + 1 + self.held_registers * uf).saturating_sub(machine.vector_registers());
        let spills = machine.overheads().spill * spilled as f32;
        let work = (self.part + spills) * parts + self.shared;
        // No core keeps its busiest unit full while the others have work too.
        let busy =
            (work.throughput() + 0.25 * self.part.busy(Unit::Issue) * parts + machine.overheads().back_edge).max(1.0);
        // Nor does it keep to the pace of a carried chain that has only just enough time.
        let latency = self.parallel_latency.max(self.serial_latency * parts);
        busy.max(latency) + OVERLAP_LOSS * busy.min(latency).powi(2) / busy.max(latency)
    }
}

/// Prices the recipes of a plan for one stage.
#[derive(Clone, Copy)]
pub(super) struct Prices<'a> {
    pub machine: &'a dyn Machine,
    pub plan: &'a Plan,
    pub vf: u32,
    /// Whether the whole round runs under a mask.
    pub is_masked: bool,
    /// A mask that is known to be set in every lane.
    pub full_mask: Option<VPValue>,
    pub odds: Odds,
}

impl<'a> Prices<'a> {
    /// For a whole round, on usual data.
    pub fn usual(machine: &'a dyn Machine, plan: &'a Plan, vf: u32) -> Prices<'a> {
        Prices { machine, plan, vf, is_masked: false, full_mask: None, odds: Odds::USUAL }
    }
    /// A round at the same VF, if one is known, spares working out the registers again.
    pub fn round(&self, alike: Option<&Round>) -> Round {
        let plan = self.plan;
        let times = |nesting: u32| if nesting == 0 { 1.0 } else { self.odds.nested_rounds };
        let mut round =
            Round { shared: self.scalar(Op::Add, Type::I64) + self.scalar(Op::Branch, Type::VOID), ..Round::default() };
        // The latency from the carried phis to each value that depends on one.
        let mut depths: Table<VPValue, f32> = plan.value_map();
        let mut arm: Option<&Recipe> = None;
        for (block, nesting) in plan.basic_blocks(plan.body) {
            for recipe in plan.recipes_of(block).iter().map(|&id| &plan[id]) {
                let cost = self.recipe(recipe);
                let work = if matches!(recipe.kind, Kind::Clone(_)) { &mut round.shared } else { &mut round.part };
                *work += arm.map_or(cost, |test| self.in_arm(test, recipe, cost)) * times(nesting);
                match recipe.kind {
                    Kind::Emit(Emit::IfAny) => arm = Some(recipe),
                    Kind::Emit(Emit::EndIf) => arm = None,
                    _ => {}
                }
                let depth = match recipe.kind {
                    Kind::Phi(Carried::Induction | Carried::Recurrence) => None,
                    Kind::Phi(_) => Some(0.0),
                    _ => recipe.inputs().filter_map(|it| Some(depths.get(it)? + cost.latency())).reduce(f32::max),
                };
                if let Some(depth) = depth {
                    depths.extend(recipe.results().iter().map(|&value| (value, depth)));
                }
            }
        }
        for (block, nesting) in plan.basic_blocks(plan.body) {
            for phi in plan.phis(block).iter().map(|&id| &plan[id]) {
                let latency = phi.operands().get(1).and_then(|&next| depths.get(next)).copied().unwrap_or(0.0);
                let (slot, latency) = match phi.kind {
                    Kind::Phi(Carried::Serial) => (&mut round.serial_latency, latency * self.vf as f32),
                    Kind::Phi(Carried::Chained | Carried::Total) => (&mut round.serial_latency, latency),
                    Kind::Phi(Carried::Recurrence) => continue,
                    _ => (&mut round.parallel_latency, latency * times(nesting)),
                };
                *slot = slot.max(latency);
            }
        }
        (round.peak_registers, round.held_registers) =
            alike.map_or_else(|| self.pressure(), |alike| (alike.peak_registers, alike.held_registers));
        round
    }

    /// The cycles of one part of a recipe, for display.
    pub fn cycles(&self, id: RecipeId) -> f32 {
        self.recipe(&self.plan[id]).throughput()
    }

    fn wide(&self, value: VPValue) -> Type {
        self.plan.ty(value).times(self.vf)
    }

    pub fn scalar(&self, op: Op, ty: Type) -> Cost {
        self.machine.cost(op, ty, ty, Operand::Varying)
    }

    fn permute(&self, permutation: Permutation, ty: Type) -> Cost {
        if self.vf == 1 { Cost::FREE } else { self.machine.permutation_cost(permutation, ty) }
    }

    fn mask_to_integer(&self) -> Cost {
        self.machine.overheads().mask_to_integer * self.vf.div_ceil(16) as f32
    }

    /// What a recipe behind a test takes on average, given its price under the mask.
    fn in_arm(&self, test: &Recipe, recipe: &Recipe, masked: Cost) -> Cost {
        let Prices { odds, vf, .. } = *self;
        if test.unmasked != Unmasked::IfAll || self.is_masked {
            return masked * odds.any(test.chance, vf);
        }
        let has_mask = recipe.mask() == test.mask();
        let whole = if has_mask { Prices { full_mask: test.mask(), ..*self }.recipe(recipe) } else { masked };
        masked * odds.mixed(test.chance, vf) + whole * odds.all(test.chance, vf)
    }

    /// A recipe's mask, unless that is full.
    fn mask(&self, recipe: &Recipe) -> Option<VPValue> {
        recipe.mask().filter(|&mask| Some(mask) != self.full_mask)
    }

    /// A branch on whether a recipe's mask holds in any of so many lanes, apart from finding that out.
    fn surprise(&self, recipe: &Recipe, lanes: u32) -> Cost {
        Cost::FREE.on(Unit::Issue, self.machine.overheads().misprediction * self.odds.surprise(recipe.chance, lanes))
    }

    fn lane_test(&self, recipe: &Recipe) -> Cost {
        self.machine.overheads().lane_test + self.surprise(recipe, self.vf)
    }

    /// One part of a recipe.
    pub fn recipe(&self, recipe: &Recipe) -> Cost {
        let data = || self.plan.data_type(recipe).times(self.vf);
        let own = match recipe.kind {
            Kind::Phi(Carried::Induction)
                if data().element().fits_a_lane() && self.has_vector_user(recipe.result()) =>
            {
                self.scalar(Op::Add, data().as_int())
            }
            Kind::Phi(_) | Kind::PredicatedPhi | Kind::BranchOnMask => return Cost::FREE,
            Kind::Clone(op) => return self.operation(recipe, op, 1),
            Kind::Replicate { op, .. } => return self.replicated(recipe, op),
            Kind::Widen(op) if recipe.skip.applies_at(self.vf) => {
                self.operation(recipe, op, self.vf) * self.odds.any(recipe.chance, self.vf) + self.lane_test(recipe)
            }
            Kind::Widen(op) => self.operation(recipe, op, self.vf),
            Kind::Blend if recipe.joins => {
                return self.scalar(Op::Select, self.plan.data_type(recipe)) * self.vf as f32;
            }
            Kind::Blend => (1..recipe.operands().len()).step_by(2).map(|_| self.scalar(Op::Select, data())).sum(),
            Kind::CallVariant { variant, .. } => {
                self.scalar(Op::Call(0), data().element()) * self.vf.div_ceil(variant.lanes.into()) as f32
            }
            Kind::Load(access, how) | Kind::Store(access, how) => self.access(recipe, access, how, data()),
            Kind::InterleavedLoad(access, group) => self.group_load(recipe, access, group, data()),
            Kind::InterleavedStore(access, group) => self.group_store(recipe, access, group, data()),
            Kind::LoadBit { order, .. } => self.bit_load(recipe, order),
            Kind::StoreBit { order, .. } => self.bit_store(recipe, order),
            Kind::Accumulate(op, accumulator) => self.accumulation(recipe, op, accumulator),
            Kind::Horner => self.scalar(Op::Mul, data()) + self.scalar(Op::Add, data()),
            Kind::Advance(Advance::InOrder(op)) => {
                let step = self.scalar(op.op(), data().element());
                ((step + self.transfer(Op::ExtractLane, data())) * self.vf as f32)
                    .with_latency(step.latency() * self.vf as f32)
            }
            Kind::Advance(_) => (self.mask_to_integer() + self.scalar(Op::Add, Type::I64) * 2.0).with_latency(1.0),
            Kind::LinearScan => {
                let [add, multiply] = if data().is_float() { [Op::FAdd, Op::FMul] } else { [Op::Add, Op::Mul] };
                let step = self.scalar(add, data()) + self.scalar(multiply, data());
                let vectors = if self.plan.varies(recipe.operands()[2]) { 2 } else { 1 };
                let steps = (vectors * self.vf.ilog2() + 2) as f32;
                ((step + self.permute(Permutation::Splice, data())) * steps).with_latency(step.latency())
            }
            Kind::RunningBest(_) => {
                let step = self.scalar(Op::FAdd, data());
                ((step + self.permute(Permutation::Splice, data())) * (self.vf.ilog2() + 2) as f32)
                    .with_latency(step.latency())
            }
            Kind::Scan(op) => {
                let add = self.scalar(op.op(), data());
                ((add + self.permute(Permutation::Splice, data())) * (self.vf.ilog2() + 1) as f32 + add)
                    .with_latency(add.latency())
            }
            Kind::Fill => {
                let select = self.scalar(Op::Select, data());
                let shift = self.permute(Permutation::Reverse, data());
                ((select + shift) * (2 * self.vf.ilog2() + 1) as f32).with_latency((select + shift).latency())
            }
            Kind::Previous if self.is_scalar(recipe.result()) => return Cost::FREE,
            Kind::Previous => self.permute(Permutation::Splice, data()),
            Kind::Emit(Emit::Clock) => self.scalar(Op::Add, data()),
            Kind::Emit(Emit::ExitIf | Emit::Repeat) => self.machine.overheads().lane_test,
            Kind::Emit(Emit::IfAny) if recipe.unmasked == Unmasked::IfAll => self.lane_test(recipe) * 2.0,
            Kind::Emit(Emit::IfAny) => self.lane_test(recipe),
            Kind::Emit(_) => return Cost::FREE,
        };
        let packed = recipe.inputs().filter(|&input| self.is_scalar(input) && !matches!(recipe.kind, Kind::Phi(_)));
        packed.fold(own, |all, input| {
            all + (self.iteration_transfer(Op::InsertLane, input) * self.vf as f32).with_latency(0.0)
        })
    }

    fn transfer(&self, op: Op, vector: Type) -> Cost {
        if vector.is_vector() { self.machine.cost(op, vector.element(), vector, Operand::Varying) } else { Cost::FREE }
    }

    /// Whether a value is made lane by lane.
    fn is_scalar(&self, value: VPValue) -> bool {
        self.plan.definer(value).map(|id| &self.plan[id]).is_some_and(|recipe| match recipe.kind {
            Kind::Replicate { .. } | Kind::PredicatedPhi => true,
            Kind::Previous => self
                .plan
                .definer(recipe.operands()[0])
                .is_some_and(|it| self.plan[it].kind == Kind::Phi(Carried::Serial)),
            _ => recipe.joins,
        })
    }

    fn has_vector_user(&self, value: VPValue) -> bool {
        self.plan[value].users.iter().any(|&user| !matches!(self.plan[user].kind, Kind::Replicate { .. }))
    }

    /// An operation for so many iterations at once.
    fn operation(&self, recipe: &Recipe, op: Op, lanes: u32) -> Cost {
        let plan = self.plan;
        let operands = recipe.operands();
        let result = recipe.results().first().map_or(Type::VOID, |&value| plan.ty(value).times(lanes));
        let operand = match op {
            Op::Select | Op::Load(_) => result,
            Op::Store(_) => plan.ty(operands[1]),
            Op::Lookup => plan.ty(operands[0]),
            _ => plan.ty(operands[0]).times(lanes),
        };
        let second = operands.get(1).map(|&it| plan.unsplatted(it)).filter(|&it| plan.members(it) == 1);
        let second = match second.map(|it| (plan.as_constant(it), plan[it].shape)) {
            Some((Some(bits), _)) => Operand::Constant(bits),
            Some((_, shape)) if shape <= Shape::Segment => Operand::Invariant,
            _ => Operand::Varying,
        };
        match op {
            Op::Math(function) if recipe.kind == Kind::Widen(op) => {
                let step = self.scalar(Op::FAdd, result);
                step * (0.5 * math::operation_count(function, result.element()) as f32)
                    + self.scalar(Op::FDiv, result) * f32::from(math::divides(function))
            }
            Op::Shuffle(picks) => self.shuffle(recipe, picks, lanes),
            _ if !result.is_vector() => self.machine.cost(op, result, operand, second),
            // A negation goes into the comparison or the select beside it, and an address into its gather.
            Op::Xor if result.is_bool() && second == Operand::Constant(1) => Cost::FREE,
            Op::Gep(_) if !plan.varies(operands[0]) => Cost::FREE,
            // Each register of the result loads its own part, so that nothing crosses a register.
            Op::ZExt | Op::SExt if self.is_extended_as_loaded(operands[0]) => {
                self.machine.permutation_cost(Permutation::Swap, result)
            }
            Op::Select if result.is_bool() && operands.iter().any(|&it| plan.as_constant(it).is_some()) => {
                self.scalar(Op::And, result)
            }
            _ => self.machine.cost(op, result, operand, second),
        }
    }

    /// Whether a value is loaded whole and in order, only to be extended.
    fn is_extended_as_loaded(&self, value: VPValue) -> bool {
        let plan = self.plan;
        let is_plain = |load: &Recipe| {
            matches!(load.kind, Kind::Load(_, Addressing::Consecutive { reversed: false, .. })) && load.mask().is_none()
        };
        !self.is_masked
            && plan.definer(value).is_some_and(|id| is_plain(&plan[id]))
            && plan[value].users.iter().all(|&user| matches!(plan[user].kind, Kind::Widen(Op::ZExt | Op::SExt)))
    }

    fn replicated(&self, recipe: &Recipe, op: Op) -> Cost {
        let plan = self.plan;
        let is_counter =
            |value: VPValue| plan.definer(value).is_some_and(|id| plan[id].kind == Kind::Phi(Carried::Induction));
        let extracted =
            recipe.operands().iter().filter(|&&it| plan.varies(it) && !self.is_scalar(it) && !is_counter(it));
        // A run of members comes straight from the vector.
        let is_run = matches!(op, Op::Shuffle(picks) if self.vf > 1 && plan.as_run(recipe.operands(), picks).is_some());
        let own =
            if is_run && !self.is_scalar(recipe.operands()[0]) { Cost::FREE } else { self.operation(recipe, op, 1) };
        let lane = extracted.fold(own, |all, &operand| all + self.iteration_transfer(Op::ExtractLane, operand));
        let overheads = self.machine.overheads();
        let is_skipped = recipe.skip.applies_at(self.vf);
        let Some(mask) = recipe.mask() else {
            let saving = if matches!(op, Op::Call(_)) { overheads.saving_vectors } else { Cost::FREE };
            return (lane * self.vf as f32 + saving).with_latency(own.latency());
        };
        let work = lane * (self.odds.any(recipe.chance, 1) * self.vf as f32);
        if recipe.joins && plan.varies(mask) {
            return work.with_latency(own.latency());
        }
        let saving = if matches!(op, Op::Call(_)) { overheads.saving_vectors } else { Cost::FREE };
        let tests = self.scalar(Op::Branch, Type::VOID) * (3 * self.vf) as f32 + saving;
        let tests =
            if is_skipped { self.mask_to_integer() + tests * self.odds.any(recipe.chance, self.vf) } else { tests };
        let surprises = if plan.varies(mask) { self.surprise(recipe, 1) * self.vf as f32 } else { Cost::FREE };
        let latency = if recipe.skip == Skip::Usually { 0.0 } else { own.latency() };
        (work + tests + surprises).with_latency(latency)
    }

    fn accumulation(&self, recipe: &Recipe, op: ReduceOp, accumulator: Accumulator) -> Cost {
        let input = self.wide(recipe.operands()[1]);
        let sums = accumulator.sums(self.plan.ty(recipe.result()), input.lanes());
        let add = self.scalar(op.op(), sums);
        let is_masked =
            recipe.mask().is_some() && !(self.machine.has_mask_registers() && accumulator == Accumulator::Lanes);
        let masking = if is_masked { self.scalar(Op::And, input.as_int()) } else { Cost::FREE };
        let work = match accumulator {
            // A product may fuse with the addition, which lengthens the carried path.
            Accumulator::Lanes if self.plan.made_by::<2>(recipe.operands()[1], Op::FMul).is_some() => {
                self.scalar(Op::FMulAdd, sums)
            }
            Accumulator::Lanes => add,
            _ if sums.lanes() == input.lanes() => (self.scalar(Op::Mul, sums) + add * 3.0).with_latency(add.latency()),
            Accumulator::Dot(kind)
                if self.machine.adds_neighbours() && self.plan.as_constant(recipe.operands()[2]) == Some(1) =>
            {
                self.machine.cost(Op::Dot(kind), sums, sums, Operand::Constant(1))
            }
            Accumulator::Dot(kind) => self.scalar(Op::Dot(kind), sums),
            Accumulator::Distances => {
                (self.machine.cost(Op::SumAbsDiff, sums, input, Operand::Varying) + add).with_latency(add.latency())
            }
        };
        work + masking.with_latency(0.0)
    }
}
