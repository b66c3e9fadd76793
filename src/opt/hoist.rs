//! Loop-invariant code motion (LICM) for memory, where nothing else in the loop can touch a fixed address: a load
//! moves to the preheader, and so does a division that surely runs. Scalar promotion keeps in a register what is
//! also stored.
//!
//! Needs a tidy function with rotated loops, and its analyses.
//! Leaves the edges as they were, except that promotion stores back in a new block on each exit.

use smallvec::SmallVec;

use super::Context;
use super::copy::new_variable;
use super::memory::{Footprint, accessed_type, may_not_return};
use crate::analysis::{LoopId, split_offset};
use crate::ir::{Access, Block, Cfg, Cursor, Function, Op, Type, Value};

/// Loops with more accesses, or nested deeper, are left alone.
const MAX_ACCESSES: usize = 256;
const MAX_DEPTH: u32 = 8;
/// Promotion stores back on each exit.
const MAX_EXITS: usize = 8;

/// What one loop does to memory.
struct Survey {
    preheader: Block,
    accesses: SmallVec<[Value; 16]>,
    use_scopes: bool,
    /// The first iteration surely runs each block that dominates this one, up to a call that may not return.
    surely_reached: Block,
    exits: SmallVec<[(Block, Block); 2]>,
}

pub(super) fn run(function: &mut Function, context: &Context<'_>) -> bool {
    let mut changed = false;
    for id in context.loops.all() {
        if let Some(survey) = Survey::new(function, context, id, |op| matches!(op, Op::Load(_)) || op.is_division()) {
            changed |= survey.hoist_loads(function, context, id);
        }
    }
    changed
}

pub(super) fn keep_in_registers(function: &mut Function, context: &Context<'_>) -> bool {
    let mut variables = Vec::new();
    for id in context.loops.all().filter(|&id| context.loops.is_innermost(id)) {
        if let Some(mut survey) = Survey::new(function, context, id, |op| matches!(op, Op::Store(_))) {
            survey.promote_places(function, context, id, &mut variables);
        }
    }
    if !variables.is_empty() {
        function.promote(&Cfg::new(function), &variables);
    }
    !variables.is_empty()
}

/// What is promised about a load, and about the pointer that it gives, holds only where the program runs it.
fn forget_promises(function: &mut Function, value: Value) {
    if let Some(access) = function[value].op.access_mut() {
        *access = Access::default();
    }
    if function.readable_bytes(value) > 0 {
        function.set_readable_bytes(value, 0);
    }
}

impl Survey {
    /// Gives nothing unless the first operand of an instruction of the wanted kind is fixed.
    fn new(
        function: &Function,
        Context { cfg, loops, .. }: &Context<'_>,
        id: LoopId,
        is_wanted: fn(Op) -> bool,
    ) -> Option<Survey> {
        let blocks = loops.blocks(id);
        if loops.depth(blocks[0]) > MAX_DEPTH {
            return None;
        }
        let values = || blocks.iter().flat_map(|&block| function[block].insts.iter().copied());
        if !values().any(|it| is_wanted(function[it].op) && !loops.contains(id, function[function.args(it)[0]].block)) {
            return None;
        }
        let edges = blocks.iter().flat_map(|&from| function.successors(from).iter().map(move |&to| (from, to)));
        // An inner cycle may never end, so it bounds what surely runs as an exit does.
        let ends = edges.clone().filter(|&(from, to)| !loops.contains(id, to) || cfg.rank(to) <= cfg.rank(from));
        let stops = values().filter(|&value| may_not_return(function, value)).map(|call| function[call].block);
        let survey = Survey {
            preheader: loops.entry(cfg, id)?,
            accesses: values().filter(|&value| function.touches_memory(value)).collect(),
            use_scopes: values().all(|value| !matches!(function[value].op, Op::DeclareScope(_))),
            surely_reached: ends.map(|(from, _)| from).chain(stops).reduce(|a, b| cfg.common_dominator(a, b))?,
            exits: edges.filter(|&(_, to)| !loops.contains(id, to)).collect(),
        };
        (survey.accesses.len() <= MAX_ACCESSES).then_some(survey)
    }

    fn hoist_loads(&self, function: &mut Function, context: &Context<'_>, id: LoopId) -> bool {
        let mut changed = false;
        for &block in context.loops.blocks(id) {
            let mut surely_runs = context.cfg.dominates(block, self.surely_reached);
            let mut insts = std::mem::take(&mut function[block].insts);
            insts.retain(|&mut value| {
                let op = function[value].op;
                let args = function.args(value);
                surely_runs &= !may_not_return(function, value);
                let moves = args.iter().all(|&arg| !context.loops.contains(id, function[arg].block))
                    && match op {
                        Op::Load(access) => access.is_plain() && self.can_hoist(function, context, value, surely_runs),
                        _ => {
                            op.is_pure() && !function[block].cold && (surely_runs || function.is_speculatable(op, args))
                        }
                    };
                if moves {
                    if !surely_runs {
                        forget_promises(function, value);
                    }
                    function.place(self.preheader, value);
                }
                changed |= moves;
                !moves
            });
            function[block].insts = insts;
        }
        changed
    }

    fn can_hoist(
        &self,
        function: &Function,
        Context { aliases, .. }: &Context<'_>,
        load: Value,
        surely_runs: bool,
    ) -> bool {
        let place = Footprint::of(function, load);
        let end = u64::try_from(place.offset).map_or(u64::MAX, |offset| offset + place.bytes as u64);
        let is_written = |&by: &Value| place.may_be_written(function, aliases, by, self.use_scopes);
        (surely_runs || end <= aliases.readable_bytes(function, place.base))
            && (place.is_constant(function, aliases) || !self.accesses.iter().any(is_written))
    }

    fn promote_places(
        &mut self,
        function: &mut Function,
        context: &Context<'_>,
        id: LoopId,
        variables: &mut Vec<(Value, Type)>,
    ) {
        let blocks = context.loops.blocks(id);
        if self.exits.len() > MAX_EXITS
            || blocks.iter().flat_map(|&block| &function[block].insts).any(|&it| may_not_return(function, it))
        {
            return;
        }
        let mut exits: Option<SmallVec<[Block; 2]>> = None;
        for store in self.accesses.clone() {
            let Some(members) = self.sole_accesses(function, context, id, store) else { continue };
            let address = function.args(store)[0];
            let ty = accessed_type(function, store);
            let slot = new_variable(function);
            for &member in &members {
                function.args_mut(member)[0] = slot;
            }
            self.accesses.retain(|access| !members.contains(access));
            variables.push((slot, ty));
            let transfer = |function: &mut Function, block: Block, from: Value, to: Value| {
                let mut cursor = Cursor::new(function, block);
                let contents = cursor.emit(Op::Load(Access::default()), ty, &[from]);
                cursor.emit(Op::Store(Access::default()), Type::VOID, &[to, contents]);
            };
            transfer(function, self.preheader, address, slot);
            let split = || self.exits.iter().map(|&(from, to)| function.split_edge(from, to, "write.back")).collect();
            for &exit in &*exits.get_or_insert_with(split) {
                transfer(function, exit, slot, address);
            }
        }
    }

    /// The loads and stores of the fixed address of `store`, if that surely runs and nothing else touches it.
    fn sole_accesses(
        &self,
        function: &Function,
        context: &Context<'_>,
        id: LoopId,
        store: Value,
    ) -> Option<SmallVec<[Value; 4]>> {
        let (Op::Store(_), &[address, contents]) = (function[store].op, function.args(store)) else { return None };
        let is_fixed = !context.loops.contains(id, function[address].block) && self.accesses.contains(&store);
        if !is_fixed || !context.cfg.dominates(function[store].block, self.surely_reached) {
            return None;
        }
        let place = split_offset(function, address);
        let is_member = |&it: &Value| {
            matches!(function[it].op, Op::Load(access) | Op::Store(access) if access.is_plain())
                && split_offset(function, function.args(it)[0]) == place
                && accessed_type(function, it) == function.ty(contents)
        };
        let (members, others): (SmallVec<[Value; 4]>, SmallVec<[Value; 4]>) =
            self.accesses.iter().copied().partition(is_member);
        let is_alone = |&member: &Value| {
            let place = Footprint::of(function, member);
            !others.iter().any(|&other| place.may_be_touched(function, context.aliases, other, self.use_scopes))
        };
        (members.contains(&store) && members.iter().all(is_alone)).then_some(members)
    }
}
