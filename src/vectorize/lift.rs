//! Turns the instructions of a loop into recipes, and its branches into masks and blends (if-conversion).
//!
//! Needs a loop with a preheader and one latch. Leaves a plan in which every phi is unknown, every access has an
//! address for each lane, and every exit is a test.

mod access;
mod cells;
mod fields;
mod flags;
mod nested;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::draft::Draft;
use crate::analysis::{LoopId, Loops};
use crate::ir::{Block, Flags, Function, Op, Value, few_of};
use crate::plan::{Carried, Emit, Kind, PlanBlock, Recipe, RecipeId, Shape, Skip, VPValue};
use crate::vectorize::evolution::Evolution;
use crate::vectorize::liberties::Liberties;
use crate::vectorize::report::{Outcome, Refusal};
use crate::vectorize::site::Sites;

/// The lanes that run something; `None` for all.
type Mask = Option<VPValue>;

pub(super) struct Lifted<'a> {
    pub sites: Sites<'a>,
    /// The latch's test, if the vector code may leave by it.
    pub latch_exit: Option<RecipeId>,
    /// Whether a sum is added to memory after the loop, which must then run as one segment.
    pub adds_after: bool,
}

struct Lifter<'d, 'a> {
    draft: &'d mut Draft<'a>,
    evolution: &'d mut Evolution,
    sites: Sites<'a>,
    latch_exit: Option<RecipeId>,
    function: &'a Function,
    loops: &'a Loops,
    values: FxHashMap<Value, VPValue>,
    /// The mask of each block of the loop, by position.
    masks: SmallVec<[Mask; 8]>,
    edges: SmallVec<[(Block, Block, VPValue); 8]>,
    cells: SmallVec<[cells::Cell; 1]>,
    /// Loads that are taken to give what they gave before the loop, until they have been hoisted and checked.
    reloads: SmallVec<[(Value, VPValue); 2]>,
    /// Hoisted loads that an earlier store may change, and what is computed from them.
    unsettled: SmallVec<[VPValue; 4]>,
    /// Within a nested loop, the mask of its header, which always has a lane set.
    nested_mask: Option<Mask>,
    /// What each phi after a nested loop takes from it.
    nested_results: SmallVec<[(Value, LoopId, VPValue); 2]>,
    has_passed_exit: bool,
}

pub(super) fn lift<'a>(draft: &mut Draft<'a>, evolution: &mut Evolution) -> Outcome<Lifted<'a>> {
    let context = draft.context;
    let id = draft.id;
    let function = context.function;
    let loops = context.loops;
    let (preheader, latch) = context.ends(id)?;

    let is_vector = |&value: &Value| function.ty(value).has_vectors();
    let lane_operands = |input: Value| &function.args(input)[usize::from(function[input].op == Op::Lookup)..];
    let has_vectors = |input: &Value| is_vector(input) || lane_operands(*input).iter().any(is_vector);
    if let Some(input) = context.instructions(id).find(has_vectors) {
        return Err(Refusal::new("it works on vectors already").at(input));
    }
    draft.block = draft.plan.add_block(draft.plan.body, PlanBlock::basic("vector.body"));
    let mut lifter = Lifter {
        function,
        loops,
        values: FxHashMap::with_capacity_and_hasher(28, Default::default()),
        masks: smallvec![None; loops.blocks(id).len()],
        edges: SmallVec::new(),
        cells: SmallVec::new(),
        reloads: SmallVec::new(),
        unsettled: SmallVec::new(),
        nested_mask: None,
        nested_results: SmallVec::new(),
        has_passed_exit: false,
        sites: Sites::new(context, id),
        latch_exit: None,
        evolution,
        draft,
    };
    let inputs = function.phis(loops.header(id));
    let mut flags: SmallVec<[Value; 2]> = SmallVec::new();
    for &input in inputs {
        if lifter.is_flag(input, [preheader, latch]) && lifter.draft.take(Liberties::ADD_EXITS) {
            flags.push(input);
            let start = lifter.incoming(input, preheader);
            lifter.values.insert(input, start);
        } else if lifter.follow_reloads(input, preheader).is_none() {
            let start = lifter.incoming(input, preheader);
            let phi = lifter.draft.phi(Carried::Unknown, &[start]);
            lifter.bind(input, phi);
        }
    }
    lifter.open_cells(latch);
    lifter.lift_blocks(id)?;
    if let Some(&(load, _)) = lifter.reloads.first() {
        return Err(Refusal::new("a store may change what another access touches")
            .at(load)
            .blaming(Liberties::MOVE_ACCESSES));
    }
    for flag in flags {
        lifter.leave_on_change(flag, latch);
    }
    for &input in inputs {
        let mut last = lifter.value(input);
        let next = lifter.incoming(input, latch);
        if lifter.draft.plan.varies(last) {
            lifter.draft.close_phi(last, &[next]);
            last = lifter.draft.final_value(last);
        }
        let plan = &mut lifter.draft.plan;
        plan.append(plan.scalar_preheader, Recipe::new(Kind::Emit(Emit::Resume(input)), &[last]));
    }
    let adds_after = lifter.adds_to_cell_after();
    lifter.close_cells();
    lifter.lift_live_outs(latch);
    lifter.sites.has_unsettled_loads = !lifter.unsettled.is_empty();
    Ok(Lifted { sites: lifter.sites, latch_exit: lifter.latch_exit, adds_after })
}

impl Lifter<'_, '_> {
    fn value(&mut self, value: Value) -> VPValue {
        self.values.get(&value).copied().unwrap_or_else(|| self.draft.live_in(value))
    }

    fn incoming(&mut self, phi: Value, from: Block) -> VPValue {
        self.value(self.function.incoming(phi, from).expect("a phi has a value for each predecessor"))
    }

    fn bind(&mut self, input: Value, value: VPValue) {
        self.values.insert(input, value);
        if let Some(id) = self.draft.plan.definer(value) {
            self.draft.plan.set_name(value, input);
            self.draft.plan[id].source.get_or_insert(input);
        }
    }

    fn position(&self, block: Block) -> Option<usize> {
        self.loops.position(self.draft.id, block)
    }

    fn mask(&self, block: Block) -> Mask {
        self.masks[self.position(block)?]
    }

    fn set_mask(&mut self, block: Block, mask: Mask) {
        if let Some(position) = self.position(block) {
            self.masks[position] = mask;
        }
    }

    /// Lifts the blocks of a loop, whose header already has its phis and its mask.
    fn lift_blocks(&mut self, level: LoopId) -> Outcome<()> {
        for &block in self.loops.blocks(level) {
            if let Some(inner) = self.loops.around(block).filter(|&around| around != level) {
                if self.loops.header(inner) == block {
                    self.lift_nested(inner)?;
                }
                continue;
            }
            if block != self.loops.header(level) {
                self.enter(level, block)?;
            }
            for &input in &self.function[block].insts[self.function.first_non_phi(block)..] {
                self.lift_instruction(input, self.mask(block))?;
            }
            if level == self.draft.id {
                self.lift_exit(block);
            }
        }
        Ok(())
    }

    /// Finds the mask of a block, and blends its phis.
    fn enter(&mut self, level: LoopId, block: Block) -> Outcome<()> {
        let cfg = self.draft.context.cfg;
        let predecessors = cfg.predecessors(block);
        if predecessors.iter().any(|&from| self.position(from) >= self.position(block)) {
            return Err(Refusal::new("its control flow is irreducible"));
        }
        let dominator = self.outside_nested(level, cfg.immediate_dominator(block));
        let between = &self.loops.blocks(self.draft.id)[self.position(dominator).unwrap_or(0)..];
        let mut targets = between.iter().take_while(|&&it| it != block).flat_map(|&it| self.function.successors(it));
        let mask = if targets.all(|&target| self.position(target) <= self.position(block)) {
            self.mask(dominator)
        } else {
            let edges: Option<SmallVec<[_; 4]>> = predecessors.iter().map(|&it| self.edge(level, it, block)).collect();
            edges.and_then(|edges| edges.into_iter().reduce(|all, edge| self.draft.or(all, edge)))
        };
        self.set_mask(block, mask);
        for &phi in self.function.phis(block) {
            let blend = self.lift_phi(level, phi, block);
            self.bind(phi, blend);
        }
        Ok(())
    }

    /// The block itself, or the preheader of the nested loop that holds it.
    fn outside_nested(&self, level: LoopId, block: Block) -> Block {
        let inner = self.loops.around(block).filter(|&around| around != level);
        inner.and_then(|inner| self.loops.entry(self.draft.context.cfg, inner)).unwrap_or(block)
    }

    /// The lanes that take an edge. An exit from the planned loop disables none, since it ends the vector code.
    fn edge(&mut self, level: LoopId, from: Block, to: Block) -> Mask {
        let source = self.outside_nested(level, from);
        let successors = self.function.successors(source);
        if successors.len() == 1 || successors.iter().any(|&target| self.position(target).is_none()) {
            return self.mask(source);
        }
        let mask = self.taken(from, to);
        (self.draft.plan.as_constant(mask) != Some(1)).then_some(mask)
    }

    /// The lanes in which the branch that ends `from` leads to `to`.
    fn taken(&mut self, from: Block, to: Block) -> VPValue {
        if let Some(&(.., mask)) = self.edges.iter().find(|edge| (edge.0, edge.1) == (from, to)) {
            return mask;
        }
        let condition = self.condition(from, to);
        let mask = self.draft.and(self.mask(from), condition);
        self.edges.push((from, to, mask));
        mask
    }

    fn condition(&mut self, from: Block, to: Block) -> VPValue {
        let branch = self.function.terminator(from).expect("a block in a loop has a terminator");
        let condition = self.value(self.function.args(branch)[0]);
        if self.function.targets(branch)[0] == to { condition } else { self.draft.not(condition) }
    }

    fn lift_phi(&mut self, level: LoopId, phi: Value, block: Block) -> VPValue {
        let mut arms: SmallVec<[(VPValue, Block); 4]> = SmallVec::new();
        for &from in self.draft.context.cfg.predecessors(block) {
            let value = match self.nested_results.iter().find(|it| it.0 == phi && Some(it.1) == self.loops.around(from))
            {
                Some(&(.., result)) => result,
                None => self.incoming(phi, from),
            };
            arms.push((value, from));
        }
        // The first value needs no mask: let that be the one whose masks cost most.
        let saving = |value: VPValue| {
            let own = arms.iter().filter(|arm| arm.0 == value);
            own.map(|arm| self.function.successors(arm.1).len()).sum::<usize>()
        };
        let first = arms.iter().map(|arm| arm.0).max_by_key(|&value| saving(value)).expect("a phi has a value");
        let mut operands: SmallVec<[VPValue; 5]> = smallvec![first];
        for (value, from) in arms.into_iter().filter(|arm| arm.0 != first) {
            match self.edge(level, from, block) {
                Some(mask) => operands.extend([value, mask]),
                None => operands = smallvec![value],
            }
        }
        let value = self.blend(&operands);
        if let Some(id) = self.draft.plan.definer(value)
            && !operands.contains(&value)
            && self.draft.plan[id].kind == Kind::Blend
        {
            self.draft.plan[id].flags = self.function[phi].flags & Flags::NSZ;
        }
        value
    }

    fn blend(&mut self, operands: &[VPValue]) -> VPValue {
        let draft = &mut *self.draft;
        let ty = draft.ty(operands[0]);
        if operands.len() > 1 && ty.fits_a_lane() && operands.iter().any(|&operand| draft.plan.varies(operand)) {
            return draft.plan.define(draft.block, Recipe::new(Kind::Blend, operands), ty, Shape::Varying);
        }
        let value = operands[1..].chunks(2).fold(operands[0], |rest, arm| draft.select(arm[1], arm[0], rest));
        self.inherit_doubt(value, operands)
    }

    fn lift_instruction(&mut self, input: Value, mask: Mask) -> Outcome<()> {
        let inst = self.function[input];
        let args = self.function.args(input);
        if inst.op.is_terminator() {
            return Ok(());
        }
        let operands: SmallVec<[VPValue; 4]> = few_of(args.iter().map(|&arg| self.value(arg)));
        let value = match inst.op {
            Op::Load(access) | Op::Store(access) if !access.is_plain() => {
                return Err(Refusal::new("it has a volatile access").at(input));
            }
            Op::Load(access) => self.lift_load(input, access, operands[0], mask),
            Op::Store(access) => {
                self.lift_store(input, access, operands[0], operands[1], mask);
                return Ok(());
            }
            Op::Call(site) => self.lift_call(input, site, &operands, mask)?,
            Op::DeclareScope(_) => return Ok(()),
            Op::Prefetch(_) => {
                let recipe = Recipe::new(Kind::replicate(inst.op), &operands).standing_for(Some(input));
                self.draft.plan.append(self.draft.block, recipe);
                return Ok(());
            }
            op if !op.is_pure() => return Err(Refusal::new("it fills or copies a block of memory").at(input)),
            Op::Math(_) if !self.may_approximate(input) => {
                self.lane_by_lane(Kind::replicate(inst.op), input, &operands, mask)
            }
            op if self.function.is_speculatable(op, args) => {
                let value = self.draft.flagged(op, inst.ty, inst.flags, &operands);
                self.inherit_doubt(value, &operands)
            }
            op => self.lane_by_lane(self.draft.lane_wise(op, inst.ty, &operands), input, &operands, mask),
        };
        self.bind(input, value);
        Ok(())
    }

    fn may_approximate(&self, input: Value) -> bool {
        self.function[input].flags.contains(Flags::AFN) || self.draft.context.settings.approximate_math
    }

    /// A recipe that stays in the loop and under its mask, even if its operands do not vary.
    fn lane_by_lane(&mut self, kind: Kind, input: Value, operands: &[VPValue], mask: Mask) -> VPValue {
        let inst = &self.function[input];
        let mut recipe = Recipe::new(kind, operands).flagged(inst.flags).masked(mask);
        if self.function[inst.block].cold && mask.is_some() {
            recipe.skip = Skip::Usually;
            recipe.chance = Some(super::cost::COLD);
        }
        self.draft.plan.define(self.draft.block, recipe, inst.ty, Shape::Varying)
    }

    fn lift_exit(&mut self, block: Block) {
        let successors = self.function.successors(block);
        let Some(&exit) = successors.iter().find(|&&target| self.position(target).is_none()) else { return };
        let condition = self.taken(block, exit);
        let recipe = Recipe::new(Kind::Emit(Emit::ExitIf), &[condition]).standing_for(self.function.terminator(block));
        let id = self.draft.plan.append(self.draft.block, recipe);
        self.has_passed_exit = true;
        if successors.contains(&self.loops.header(self.draft.id)) && self.draft.context.is_closed(self.draft.id) {
            self.latch_exit = Some(id);
        }
    }

    fn lift_live_outs(&mut self, latch: Block) {
        let exit = self.function.successors(latch).iter().find(|&&target| self.position(target).is_none());
        let (Some(&exit), Some(_)) = (exit, self.latch_exit) else { return };
        for &phi in self.function.phis(exit) {
            let value = self.incoming(phi, latch);
            let last = self.last_value(value);
            let plan = &mut self.draft.plan;
            plan.append(plan.exit, Recipe::new(Kind::Emit(Emit::LiveOut(phi)), &[last]));
        }
    }

    /// The value of the last iteration: the final value of a phi that carries it.
    fn last_value(&mut self, value: VPValue) -> VPValue {
        let draft = &mut *self.draft;
        if draft.plan.is_invariant(value) {
            return value;
        }
        let plan = &draft.plan;
        let carrier = plan.phis(plan.header()).iter().find(|&&phi| plan[phi].operands().get(1) == Some(&value));
        let phi = carrier.map(|&phi| plan[phi].result()).unwrap_or_else(|| {
            let start = draft.poison(draft.ty(value));
            draft.phi(Carried::Unknown, &[start, value])
        });
        draft.final_value(phi)
    }
}
