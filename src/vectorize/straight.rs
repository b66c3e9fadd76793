//! Packs straight-line code, as the one iteration of a plan with no loop around it.
//!
//! A *stretch* is a part of a block that has only pure operations and plain accesses, all on scalars.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::context::Context;
use super::cost::Prices;
use super::draft::Draft;
use super::report::BlockReport;
use super::site::{Site, Sites};
use super::transform::{self, MAX_PACKED_ACCESSES};
use crate::analysis::split_offset;
use crate::ir::{Block, Function, Op, ReduceOp, Type, Value};
use crate::plan::{Addressing, Emit, Kind, Order, Plan, PlanBlock, Recipe, Shape, VPValue};
use crate::target::{Cost, Unit};

/// A longer stretch is cut.
const MAX_INSTRUCTIONS: usize = 2048;
/// So many operations that could be regrouped, beside so many loads, may be a sum of like terms.
const LEAST_TERMS: usize = 4;
/// The cycles of the front end that packs must save. That leaves room for what no price shows, such as a load of
/// several things that were just stored one by one.
const LEAST_SAVING: f32 = 0.5;

/// A stretch, and the plan that is to take its place.
pub(super) struct Stretch {
    pub block: Block,
    pub first: Value,
    pub length: usize,
    pub plan: Plan,
}

/// The stretches of a block that may have seeds.
pub(super) fn candidates(function: &Function, block: Block) -> SmallVec<[Range<usize>; 2]> {
    let mut found = SmallVec::new();
    let mut start = 0;
    let [mut loads, mut stores, mut links] = [0; 3];
    for (at, &value) in function[block].insts.iter().enumerate() {
        let op = function[value].op;
        let is_full = at - start == MAX_INSTRUCTIONS || loads + stores == MAX_PACKED_ACCESSES;
        let belongs = is_plain(function, value);
        if is_full || !belongs {
            found.extend((stores > 1 || loads.min(links + 1) >= LEAST_TERMS).then_some(start..at));
            start = at + usize::from(!belongs);
            [loads, stores, links] = [0; 3];
        }
        loads += usize::from(belongs && matches!(op, Op::Load(_)));
        stores += usize::from(belongs && matches!(op, Op::Store(_)));
        links += usize::from(loads > 0 && ReduceOp::of(op).is_some());
    }
    found
}

fn is_plain(function: &Function, value: Value) -> bool {
    let is_scalar = |&it: &Value| function.ty(it).is_scalar() || function.ty(it) == Type::VOID;
    let is_plain = match function[value].op {
        Op::Load(access) | Op::Store(access) => access.is_plain(),
        op => op.is_pure(),
    };
    is_plain && is_scalar(&value) && function.args(value).iter().all(is_scalar)
}

/// The number of uses of each value. An address from another block uses its base too, since it is lifted as an offset.
pub(super) fn count_uses(function: &Function) -> Vec<u32> {
    let mut uses = vec![0; function.value_count()];
    for &arg in function.instructions().flat_map(|value| function.args(value)) {
        uses[arg.index()] += 1;
    }
    for (base, _) in function.instructions().filter_map(|value| outer_address(function, value)) {
        uses[base.index()] += 1;
    }
    uses
}

fn outer_address(function: &Function, access: Value) -> Option<(Value, i64)> {
    let address = function[access].op.access().map(|_| function.args(access)[0])?;
    (function[address].block != function[access].block).then(|| split_offset(function, address))
}

impl Context<'_> {
    /// Plans a stretch, if packs make it faster.
    pub(super) fn pack_stretch(
        &self,
        block: Block,
        range: Range<usize>,
        uses: &[u32],
    ) -> Option<(Stretch, BlockReport)> {
        let instructions = &self.function[block].insts[range.clone()];
        let mut draft = Draft::outside_loops(self, instructions.len());
        let mut sites = Sites::of_stretch(self);
        lift(&mut draft, &mut sites, instructions, uses);
        let scalar = self.price(&draft.plan);
        if !transform::pack_once(&mut draft, &mut sites) {
            return None;
        }
        let plan = draft.plan;
        self.verify("pack", &plan, Order::Scheduled);
        let packed = self.price(&plan);
        let saving = scalar.busy(Unit::Issue) - packed.busy(Unit::Issue);
        if saving < LEAST_SAVING || packed.throughput() > scalar.throughput() {
            return None;
        }
        let report = self.report_stretch(block, range.start, &plan);
        Some((Stretch { block, first: instructions[0], length: range.len(), plan }, report))
    }

    fn price(&self, plan: &Plan) -> Cost {
        let prices = Prices::usual(self.machine, plan, 1);
        // With no loop to be hoisted from, each pack of constants is a load.
        let constants =
            plan.recipes_of(plan.entry).iter().flat_map(|&id| plan[id].results()).filter(|&&it| plan.members(it) > 1);
        let loads = constants.map(|&pack| prices.scalar(Op::Load(Default::default()), plan.ty(pack)));
        plan.loop_recipes().map(|id| prices.recipe(&plan[id])).chain(loads).sum()
    }

    fn report_stretch(&self, block: Block, start: usize, plan: &Plan) -> BlockReport {
        let function = self.module.name(self.symbol);
        let pack_size = plan.pack_size();
        let description = self.settings.describe.then(|| {
            let title = format!("{}: straight-line, packs of {pack_size}", self.title(block));
            self.describe_plan(plan, 1, &format!("block{}_{start}", block.0), &title)
        });
        let label = self.function[block].label.clone();
        BlockReport { function: function.into(), label, pack_size, description: description.unwrap_or_default() }
    }
}

/// Writes a recipe for each instruction. Only constants are invariant, since nothing else comes for free.
fn lift(draft: &mut Draft<'_>, sites: &mut Sites<'_>, instructions: &[Value], uses: &[u32]) {
    let function = draft.context.function;
    let block = draft.plan.add_block(draft.plan.body, PlanBlock::basic("straight"));
    draft.block = block;
    draft.plan.is_straight = true;
    draft.plan.connect(draft.plan.entry, &[block]);
    // What stands for each value, and how often the stretch has used it.
    let mut values: FxHashMap<Value, (VPValue, u32)> = FxHashMap::default();
    for &input in instructions {
        let inst = function[input];
        let operand = |&arg: &Value| {
            let (value, uses) = values.entry(arg).or_insert_with(|| (lift_input(draft, arg), 0));
            *uses += 1;
            *value
        };
        let mut operands: SmallVec<[VPValue; 3]> = function.args(input).iter().map(operand).collect();
        if let Some((base, offset)) = outer_address(function, input) {
            let (base, _) = *values.entry(base).or_insert_with(|| (lift_input(draft, base), 0));
            let offset = draft.int(offset);
            operands[0] = draft.binary(Op::Gep(1), base, offset);
        }
        let kind = match inst.op {
            Op::Load(access) => Kind::Load(access, Addressing::Scattered),
            Op::Store(access) => {
                operands.reverse();
                Kind::Store(access, Addressing::Scattered)
            }
            op @ Op::Math(_) => Kind::replicate(op),
            op => draft.lane_wise(op, inst.ty, &operands),
        };
        let id = draft.plan.append(block, Recipe::new(kind, &operands).flagged(inst.flags).standing_for(Some(input)));
        if inst.ty != Type::VOID {
            let value = draft.plan.add_result(id, inst.ty, Shape::Varying);
            draft.plan.set_name(value, input);
            values.insert(input, (value, 0));
        }
        if inst.op.access().is_some() {
            sites.push(Site::new(function, id, input, draft.plan.data_type(&draft.plan[id])));
        }
    }
    for input in instructions {
        if let Some(&(value, _)) = values.get(input).filter(|own| own.1 < uses[input.index()]) {
            draft.plan.append(block, Recipe::new(Kind::Emit(Emit::LiveOut(*input)), &[value]));
        }
    }
}

fn lift_input(draft: &mut Draft<'_>, input: Value) -> VPValue {
    let outer = draft.live_in(input);
    if draft.plan.as_constant(outer).is_some() {
        return outer;
    }
    let recipe = Recipe::new(Kind::Emit(Emit::LiveIn), &[outer]);
    draft.plan.define(draft.block, recipe, draft.plan.ty(outer), Shape::Varying)
}
