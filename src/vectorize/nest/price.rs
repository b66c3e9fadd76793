//! The cycles that a schedule takes, for sizes that are known or else assumed.

use super::kernel::Kernel;
use super::model::{Access, Formula, Level, Levels, Loop, Nest, NodeId};
use super::schedule::{Schedule, Strategy, Tile};
use crate::ir::{self, Flags, Op, ReduceOp, Type};
use crate::target::{Cost, Machine, Operand, Permutation, Unit};
use crate::vectorize::math;

/// The iterations that a loop of a nest is taken to run, unless more is known.
const USUAL_COUNT: f32 = 96.0;
/// The cycles that entering and leaving an inner loop takes, and the same if it is vector code with tails.
const LOOP_ENTRY: f32 = 3.0;
const VECTOR_LOOP_ENTRY: f32 = 16.0;
/// The cycles that an access loses by going to another cache line each time.
const NEW_LINE: f32 = 1.0;
/// The operations that make the mask for one vector at the diagonal of a triangle.
const MASK_STEPS: f32 = 6.0;
/// The general registers that a tile may fill with addresses.
const POINTERS: u32 = 10;
/// What each hundred vectors in a tile's body must gain to be worth compiling.
const SIZE_PENALTY: f32 = 0.04;

pub(super) struct Prices<'a> {
    pub nest: &'a Nest,
    pub machine: &'a dyn Machine,
    /// For each loop, the count that the front end has stated.
    pub stated: &'a [Option<f32>],
}

impl Prices<'_> {
    /// There are none if its tile does not fit the registers.
    pub fn cycles(&self, schedule: &Schedule) -> Option<f32> {
        match &schedule.strategy {
            Strategy::Stream { collapsed } => Some(self.stream(schedule, *collapsed)),
            Strategy::Tile(tile) => self.fits(schedule, tile).then(|| self.tiled(schedule, tile)),
        }
    }

    /// The iterations of all the loops around a kernel's deepest work.
    pub fn points(&self, kernel: &Kernel) -> f32 {
        let folds = kernel.folds().iter().map(|level| self.product(self.nest.loops[level].chain | kernel.chain));
        folds.fold(self.product(kernel.chain), f32::max)
    }

    fn count(&self, level: Level) -> f32 {
        let Loop { count, diagonal, .. } = &self.nest.loops[level];
        let share = if diagonal.is_some() { 0.5 } else { 1.0 };
        let known = count.as_constant().map(|count| count as f32 * share);
        known.or(self.stated[level]).unwrap_or(USUAL_COUNT * share)
    }

    fn product(&self, levels: Levels) -> f32 {
        levels.iter().map(|level| self.count(level)).product()
    }

    /// The steps of a size that cover a loop. On average half of the last is wasted.
    fn steps(&self, level: Level, size: u32) -> f32 {
        let steps = self.count(level) / size as f32;
        if self.nest.loops[level].count.as_constant().is_some() {
            steps.ceil()
        } else {
            (steps + 0.5 - 0.5 / size as f32).max(1.0)
        }
    }

    /// Each innermost loop runs in vectors if it can, as the planner of single loops would have it.
    fn stream(&self, schedule: &Schedule, collapsed: Levels) -> f32 {
        let kernel = &schedule.kernel;
        let folds = kernel.folds();
        let is_innermost =
            |&level: &Level| folds.iter().all(|other| other == level || !self.nest.loops[other].chain.has(level));
        let inner =
            folds.iter().filter(is_innermost).chain(schedule.order.last().copied().filter(|_| folds.is_empty()));
        let cycles = |level: Level| {
            let stores = kernel.chain.has(level);
            let may_regroup = |id: NodeId| self.is_reduction(kernel, id);
            let is_free = kernel.parallel.has(level)
                || kernel.carried(level).all(may_regroup) && !self.stores_in_turn(kernel, level);
            let body = || kernel.live.iter().copied().filter(|&id| kernel.levels[id].has(level));
            let widest = body().map(|id| kernel.nodes[id].ty.bits()).fold(8, u32::max);
            let each = |vf: u32| {
                let stored = kernel
                    .stores
                    .iter()
                    .filter(|_| stores)
                    .map(|&(at, _)| self.access(&self.nest.accesses[at], level, vf, level));
                let work: Cost = body().map(|id| self.node(kernel, id, level, vf, level)).chain(stored).sum();
                let latency = if vf == 1 { self.latency(kernel, level, level, 1) } else { 0.0 };
                (self.busy(work).max(latency)) / vf as f32
            };
            let vector = if is_free { each(self.machine.vector_bits() / widest) } else { f32::INFINITY };
            let count = self.product(Levels::only(level) | collapsed);
            let around = (kernel.chain | self.nest.loops[level].chain).without(Levels::only(level) | collapsed);
            self.product(around) * (each(1) * count + LOOP_ENTRY).min(vector * count + VECTOR_LOOP_ENTRY)
        };
        inner.map(cycles).sum()
    }

    fn is_reduction(&self, kernel: &Kernel, carried: NodeId) -> bool {
        let next = &kernel.nodes[kernel.nodes[carried].operands[1]];
        let Formula::Operation(op, flags) = next.formula else { return false };
        let op = if matches!(op, Op::Fma | Op::FMulAdd) { Op::FAdd } else { op };
        ReduceOp::of(op).is_some_and(|op| !op.rounds() || flags.contains(Flags::REASSOC))
            && next.operands.contains(&carried)
    }

    /// Whether a loop's iterations may depend on each other through memory.
    fn stores_in_turn(&self, kernel: &Kernel, level: Level) -> bool {
        let is_own = |store: &Access| {
            let is_elsewhere =
                |(_, at): (NodeId, usize)| kernel.is_mutable[at] && self.nest.accesses[at].address != store.address;
            store.address.levels().has(level) && !kernel.loads().any(is_elsewhere)
        };
        kernel.chain.has(level) && !kernel.stores.iter().all(|&(at, _)| is_own(&self.nest.accesses[at]))
    }

    fn tiled(&self, schedule: &Schedule, tile: &Tile) -> f32 {
        let kernel = &schedule.kernel;
        let serial = schedule.serial();
        let copies = |levels: Levels| {
            let (rows, parts) = tile.shape(levels);
            (rows * parts) as f32
        };
        let stores_within: Levels = schedule.order.iter().copied().collect();
        // The work in one tile that lies directly in a serial loop, or in none.
        let work = |level: Option<Level>| -> Cost {
            let along = level.unwrap_or(tile.lanes);
            let lies_here = |levels: Levels| (levels & serial).iter().next_back() == level;
            let priced = |at: usize| match &self.nest.accesses[at] {
                access if tile.is_panelled(at) => self.plain(access, tile.vf),
                access if tile.is_masked(self.nest, access) => self.masked(access, tile),
                access => self.access(access, tile.lanes, tile.vf, along),
            };
            let nodes = kernel.live.iter().filter(|&&id| lies_here(kernel.levels[id])).map(|&id| {
                let cost = match kernel.nodes[id].formula {
                    Formula::Load(at) => priced(at),
                    _ => self.node(kernel, id, tile.lanes, tile.vf, along),
                };
                cost * copies(kernel.levels[id])
            });
            let stores = kernel
                .stores
                .iter()
                .filter(|_| lies_here(stores_within))
                .map(|&(at, _)| priced(at) * copies(kernel.chain));
            nodes.chain(stores).sum()
        };
        let in_loop = |level: Level| {
            let around = self.product(self.nest.loops[level].chain & serial.without(Levels::only(level)));
            let round = self.busy(work(Some(level))).max(self.latency(kernel, level, tile.lanes, tile.vf));
            // A loop that the lanes have no part in runs once for all the columns.
            let is_hoisted =
                !kernel.chain.has(level) && kernel.lasts(level).all(|id| !kernel.levels[id].has(tile.lanes));
            let share =
                if is_hoisted && tile.blocking.is_none() { self.steps(tile.lanes, tile.width()).recip() } else { 1.0 };
            share * around * (round * self.count(level) + LOOP_ENTRY)
        };
        let each =
            self.busy(work(None)) + 2.0 * (tile.rows + tile.parts) as f32 + serial.iter().map(in_loop).sum::<f32>();
        let rows = tile.jammed.map_or(1.0, |level| self.steps(level, tile.rows));
        let tiled: Levels = [tile.lanes].into_iter().chain(tile.jammed).collect();
        let columns = self.product(kernel.chain.without(tiled | serial)) * self.steps(tile.lanes, tile.width());
        let size = kernel.live.iter().map(|&id| copies(kernel.levels[id])).sum::<f32>();
        columns * (rows * each + self.copying(tile)) * (1.0 + SIZE_PENALTY * size / 100.0)
    }

    /// Filling and emptying the panels for one column of tiles.
    fn copying(&self, tile: &Tile) -> f32 {
        let Some(blocking) = &tile.blocking else { return 0.0 };
        let copy = |&at: &usize| {
            let access = &self.nest.accesses[at];
            let vector = access.ty.widened(tile.vf);
            let moved = self.scalar(Op::Load(ir::Access::default()), vector)
                + self.scalar(Op::Store(ir::Access::default()), vector);
            let steps = if access.is_consecutive_in(tile.lanes) { 0 } else { tile.vf.ilog2() };
            self.busy(moved + self.machine.permutation_cost(Permutation::Swap, vector) * steps as f32)
        };
        (blocking.panels.iter().map(copy).sum::<f32>() * self.count(blocking.level) + LOOP_ENTRY) * tile.parts as f32
    }

    /// Whether the carried vectors, the loads that the rows share, and the addresses all have registers.
    fn fits(&self, schedule: &Schedule, tile: &Tile) -> bool {
        let kernel = &schedule.kernel;
        schedule.serial().iter().all(|level| {
            let shape = |id: NodeId| tile.shape(kernel.levels[id]);
            let inside = |id: &NodeId| kernel.levels[*id].has(level);
            let is_used_inside = |id: NodeId| {
                let is_operation = |it: &&NodeId| matches!(kernel.nodes[**it].formula, Formula::Operation(..));
                kernel
                    .live
                    .iter()
                    .filter(|it| inside(it))
                    .filter(is_operation)
                    .any(|&user| kernel.nodes[user].operands.contains(&id))
            };
            let held = |&id: &NodeId| match (shape(id), &kernel.nodes[id].formula) {
                ((rows, parts), Formula::Carried(own)) => rows * parts * u32::from(*own == level),
                ((rows, parts), _) if !inside(&id) => rows * parts * u32::from(is_used_inside(id)),
                ((1, parts), Formula::Load(_)) if tile.rows > 1 => parts,
                _ => 0,
            };
            let stored = if kernel.chain.has(level) && kernel.carried(level).next().is_none() {
                tile.rows * tile.parts
            } else {
                0
            };
            let direct =
                kernel.accesses().filter(|&at| !tile.is_panelled(at)).map(|at| self.nest.accesses[at].address.levels());
            let direct = || direct.clone().filter(|levels| levels.has(level));
            let pointers = direct().map(|levels| tile.shape(levels).0).sum::<u32>()
                + direct().map(|levels| tile.shape(levels).1 - 1).max().unwrap_or(0);
            let is_least = tile.rows == 1 && tile.parts <= 2;
            is_least
                || kernel.live.iter().map(held).sum::<u32>() + stored + 2 <= self.machine.vector_registers()
                    && pointers <= POINTERS
        })
    }

    /// The longest way from a value that a loop carries to the next.
    fn latency(&self, kernel: &Kernel, level: Level, lanes: Level, vf: u32) -> f32 {
        let mut depths: Vec<Option<f32>> = vec![None; kernel.nodes.len()];
        for &id in &kernel.live {
            let node = &kernel.nodes[id];
            depths[id] = match node.formula {
                Formula::Carried(own) => (own == level).then_some(0.0),
                // What an earlier iteration stored comes through memory.
                Formula::Load(at) if kernel.is_mutable[at] && self.stores_in_turn(kernel, level) => {
                    Some(self.machine.overheads().forwarding)
                }
                _ => node
                    .operands
                    .iter()
                    .filter_map(|&it| depths[it])
                    .reduce(f32::max)
                    .map(|it| it + self.node(kernel, id, lanes, vf, lanes).latency()),
            };
        }
        let stored = kernel.stores.iter().filter(|_| self.stores_in_turn(kernel, level)).map(|store| store.1);
        kernel
            .carried(level)
            .map(|id| kernel.nodes[id].operands[1])
            .chain(stored)
            .filter_map(|id| depths[id])
            .fold(0.0, f32::max)
    }

    /// One vector of a node, in a loop over `along`.
    fn node(&self, kernel: &Kernel, id: NodeId, lanes: Level, vf: u32, along: Level) -> Cost {
        let node = &kernel.nodes[id];
        let vf = if kernel.levels[id].has(lanes) { vf } else { 1 };
        let ty = node.ty.widened(vf);
        match node.formula {
            Formula::Load(at) => self.access(&self.nest.accesses[at], lanes, vf, along),
            Formula::Counter(_) => self.scalar(Op::Add, ty),
            Formula::Operation(Op::Math(function), _) => {
                self.scalar(Op::FAdd, ty) * (0.5 * math::operation_count(function, node.ty) as f32)
            }
            Formula::Operation(op, _) => {
                let operand = kernel.nodes[node.operands[usize::from(op == Op::Select)]].ty.widened(vf);
                let second = match node.operands.get(1).map(|&it| &kernel.nodes[it].formula) {
                    Some(&Formula::Fixed(_, Some(bits))) => Operand::Constant(bits),
                    _ => Operand::Varying,
                };
                self.machine.cost(op, ty, operand, second)
            }
            Formula::Fixed(..) | Formula::Carried(_) | Formula::Last(_) => Cost::FREE,
        }
    }

    fn access(&self, access: &Access, lanes: Level, vf: u32, along: Level) -> Cost {
        let jumps = |level: Level| access.address.strides[level].as_constant().is_none_or(|stride| stride.abs() >= 64);
        let unit = if access.stored.is_some() { Unit::Store } else { Unit::Load };
        let line = Cost::FREE.on(unit, if jumps(along) { NEW_LINE } else { 0.0 });
        let vector = access.ty.widened(vf);
        match access.address.strides[lanes].as_constant() {
            Some(0) => self.plain(access, 1) + line,
            _ if vf == 1 => self.plain(access, 1) + line,
            Some(stride) if stride.abs() == access.bytes() => {
                self.plain(access, vf) + line * (vector.bytes() as f32 / 64.0)
            }
            _ => {
                let transfer = if access.stored.is_some() { Op::ExtractLane } else { Op::InsertLane };
                let lane = self.machine.cost(transfer, access.ty, vector, Operand::Varying);
                (self.plain(access, 1) + lane + self.scalar(Op::Add, Type::I64) + line) * vf as f32
            }
        }
    }

    fn masked(&self, access: &Access, tile: &Tile) -> Cost {
        let [consecutive, apart] =
            if access.stored.is_some() { [Op::MaskedStore, Op::Scatter] } else { [Op::MaskedLoad, Op::Gather] };
        let op = if access.is_consecutive_in(tile.lanes) { consecutive } else { apart };
        let mask = self.scalar(Op::Add, Type::I64) * MASK_STEPS;
        self.scalar(op(ir::Access::default()), access.ty.widened(tile.vf)) + mask
    }

    fn plain(&self, access: &Access, lanes: u32) -> Cost {
        let op = if access.stored.is_some() { Op::Store } else { Op::Load };
        self.scalar(op(ir::Access::default()), access.ty.widened(lanes))
    }

    fn scalar(&self, op: Op, ty: Type) -> Cost {
        self.machine.cost(op, ty, ty, Operand::Varying)
    }

    /// A round of a loop with this work in it.
    fn busy(&self, work: Cost) -> f32 {
        let work = work + self.scalar(Op::Add, Type::I64) * 2.0;
        work.throughput() + 0.25 * work.busy(Unit::Issue)
    }
}
