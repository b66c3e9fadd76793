//! Writes the loops of a schedule, and the values of a tile.
//!
//! There is one copy of the tile and no tail. Rows past the last repeat the last one, and so do parts; a remainder of
//! lanes makes the first two parts overlap. A tile loads before it stores, so what is done twice comes out the same.

use smallvec::{SmallVec, smallvec};

use super::algebra::{self, base};
use super::blocks::Slots;
use super::kernel::Kernel;
use super::model::{Access, Form, Formula, Level, Levels, Nest, NodeId, Sum};
use super::schedule::{Schedule, Strategy, Tile};
use crate::ir::{self, Block, Cursor, Flags, IntPredicate, Label, Op, Type, Value};
use crate::target::Machine;
use crate::vectorize::math;

pub(super) type Values = SmallVec<[Value; 8]>;

/// A row of a tile, and a part of that.
pub(super) type Cell = (u32, u32);

pub(super) struct Generator<'g, 'f> {
    pub cursor: &'g mut Cursor<'f>,
    pub nest: &'g Nest,
    pub kernel: &'g Kernel,
    pub machine: &'g dyn Machine,
    /// Scalar loops have one with a single lane.
    pub tile: Tile,
    /// How often each loop runs.
    pub counts: &'g [Value],
    /// For each open loop its counter, or one for each row or part.
    pub counters: SmallVec<[Values; 8]>,
    pub open: Levels,
    /// What has been computed of each node, row after row.
    pub values: Vec<SmallVec<[Option<Value>; 2]>>,
    /// For each access with a panel, where that holds the current iteration.
    pub panels: SmallVec<[(usize, Value); 2]>,
    pub slots: &'g mut Slots,
}

/// Returns the header of the innermost loop around the stores.
pub(super) fn generate(
    cursor: &mut Cursor<'_>,
    nest: &Nest,
    schedule: &Schedule,
    counts: &[Value],
    machine: &dyn Machine,
    slots: &mut Slots,
) -> Block {
    let kernel = &*schedule.kernel;
    let tile = match &schedule.strategy {
        Strategy::Tile(tile) => tile.clone(),
        Strategy::Stream { .. } => {
            Tile { lanes: schedule.order[0], vf: 1, parts: 1, jammed: None, rows: 1, blocking: None }
        }
    };
    let counters = smallvec![Values::new(); nest.loops.len()];
    let values = vec![SmallVec::new(); kernel.nodes.len()];
    let open = Levels::default();
    Generator { cursor, nest, kernel, machine, tile, counts, counters, open, values, panels: SmallVec::new(), slots }
        .run_loops(&schedule.order)
}

impl Generator<'_, '_> {
    fn run_loops(&mut self, order: &[Level]) -> Block {
        let (&level, inner) = order.split_first().expect("a store lies in a loop");
        let is_tiled = self.tile.vf > 1 && (level == self.tile.lanes || Some(level) == self.tile.jammed);
        let zero = self.number(0);
        let mut innermost = None;
        if is_tiled && self.tile.blocking.is_some() {
            return self.run_blocks();
        }
        if is_tiled {
            self.hoist(level);
        }
        let mut run_inner = |this: &mut Self| match inner {
            [] => this.run_stores(),
            _ => innermost = Some(this.run_loops(inner)),
        };
        let header = match level {
            _ if !is_tiled => {
                let range = self.range(level);
                self.run_loop(level, range, &[], run_inner).0
            }
            _ if level == self.tile.lanes => self.for_parts(|this, _| this.unless_beyond(run_inner)),
            _ => self.for_rows([zero, self.counts[level]], |this, _| run_inner(this)),
        };
        innermost.unwrap_or(header)
    }

    pub fn number(&mut self, number: impl Into<i64>) -> Value {
        self.cursor.int(Type::I64, number.into())
    }

    pub fn plus(&mut self, value: Value, number: impl Into<i64>) -> Value {
        let number = self.number(number);
        self.cursor.binary(Op::Add, value, number)
    }

    /// A loop that runs at least once. `body` gets the counter, and gives its next value. Returns the header.
    pub fn repeat(&mut self, [start, end]: [Value; 2], body: impl FnOnce(&mut Self, Value) -> Value) -> Block {
        let [header, after] =
            ["nest.loop", "nest.next"].map(|label| self.cursor.function.add_block(Label::Generated(label)));
        self.cursor.function[header].hints.enable = (self.tile.vf > 1).then_some(false);
        self.cursor.jump(header);
        let entry = std::mem::replace(&mut self.cursor.block, header);
        let counter = self.cursor.phi(Type::I64, &[(start, entry)]);
        let next = body(self, counter);
        self.cursor.function.add_incoming(counter, next, self.cursor.block);
        let goes_on =
            self.cursor.compare(if self.tile.vf > 1 { IntPredicate::Slt } else { IntPredicate::Ne }, next, end);
        self.cursor.branch(goes_on, header, after);
        self.cursor.block = after;
        header
    }

    /// Runs `body` with the counters of a level, and then forgets all that changes with it.
    fn within<T>(&mut self, level: Level, counters: Values, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.open;
        self.open = outer | Levels::only(level);
        self.counters[level] = counters;
        let result = body(self);
        self.open = outer;
        for &id in self.kernel.live.iter().filter(|&&id| self.kernel.levels[id].has(level)) {
            self.values[id].clear();
        }
        result
    }

    /// Forgets all that has been computed.
    pub fn forget(&mut self) {
        self.values.iter_mut().for_each(SmallVec::clear);
    }

    /// Runs `body` for each tile's rows within a range. It gets the first of them.
    pub fn for_rows(&mut self, range: [Value; 2], body: impl FnOnce(&mut Self, Value)) -> Block {
        let level = self.tile.jammed.expect("the tile has rows");
        let rows = self.tile.rows;
        let last = self.plus(self.counts[level], -1);
        self.repeat(range, |this, first| {
            let row = |row: u32| {
                let wanted = this.plus(first, row);
                if row == 0 { wanted } else { this.cursor.binary(Op::SMin, wanted, last) }
            };
            let rows = (0..rows).map(row).collect();
            this.within(level, rows, |this| body(this, first));
            this.plus(first, this.tile.rows)
        })
    }

    /// Runs `body` for each tile's parts. It gets where the first of them would begin if none were moved.
    pub fn for_parts(&mut self, body: impl FnOnce(&mut Self, Value)) -> Block {
        let Tile { lanes, vf, parts, .. } = self.tile;
        let count = self.counts[lanes];
        let remainder = self.cursor.negate(count);
        let remainder = self.cursor.with_constant(Op::And, remainder, (vf - 1).into());
        let start = self.cursor.negate(remainder);
        self.repeat([start, count], |this, first| {
            let part = |part: u32| {
                let wanted = this.plus(first, part * vf);
                this.first_lane(wanted)
            };
            let parts = (0..parts).map(part).collect();
            this.within(lanes, parts, |this| body(this, first));
            this.plus(first, this.tile.width())
        })
    }

    /// Moves a part so that all its lanes are iterations of the loop.
    pub fn first_lane(&mut self, wanted: Value) -> Value {
        let last = self.plus(self.counts[self.tile.lanes], -i64::from(self.tile.vf));
        let first = self.cursor.with_constant(Op::SMax, wanted, 0);
        self.cursor.binary(Op::SMin, first, last)
    }

    /// The rows and parts in which a value differs.
    pub fn cells(&self, levels: Levels) -> impl Iterator<Item = Cell> + use<> {
        let (rows, parts) = self.tile.shape(levels);
        (0..rows).flat_map(move |row| (0..parts).map(move |part| (row, part)))
    }

    /// The values that a loop can carry now, given those that are open.
    pub fn carried(&self, level: Level) -> SmallVec<[NodeId; 4]> {
        self.kernel
            .carried(level)
            .filter(|&id| self.kernel.levels[id].is_within(self.open | Levels::only(level)))
            .collect()
    }

    /// The last values that a loop can give now, and has not given yet.
    pub fn lasts(&self, level: Level) -> SmallVec<[NodeId; 4]> {
        self.kernel
            .lasts(level)
            .filter(|&id| self.kernel.levels[id].is_within(self.open) && self.values[id].is_empty())
            .collect()
    }

    /// One operand of each of some nodes, in all their cells.
    pub fn operands(&mut self, nodes: &[NodeId], index: usize) -> Values {
        let cells: Vec<(NodeId, Cell)> =
            nodes.iter().flat_map(|&id| self.cells(self.kernel.levels[id]).map(move |cell| (id, cell))).collect();
        cells.into_iter().map(|(id, cell)| self.operand(id, index, cell)).collect()
    }

    /// Gives some nodes their values in all cells.
    pub fn bind(&mut self, nodes: &[NodeId], mut values: &[Value]) {
        for &id in nodes {
            let own = values.split_off(..self.cells(self.kernel.levels[id]).count()).expect("each cell has a value");
            self.values[id] = own.iter().copied().map(Some).collect();
        }
    }

    /// Gives a node the values of another.
    pub fn share(&mut self, from: NodeId, to: NodeId) {
        self.values[to] = self.values[from].clone();
    }

    /// Runs a loop that is not tiled over a range. What it carries begins as `starts` say, if they are given. Returns its
    /// header, then the next values of what it carries, and the last values that it gives.
    pub fn run_loop(
        &mut self,
        level: Level,
        range: [Value; 2],
        starts: &[Value],
        body: impl FnOnce(&mut Self),
    ) -> (Block, Values, Values) {
        let carried = self.carried(level);
        let lasts = self.lasts(level);
        let starts = if starts.is_empty() { self.operands(&carried, 0) } else { starts.into() };
        self.hoist(level);
        let entry = self.cursor.block;
        let [mut nexts, mut results] = [Values::new(), Values::new()];
        let header = self.repeat(range, |this, counter| {
            let phis: Values =
                starts.iter().map(|&start| this.cursor.phi(this.cursor.ty(start), &[(start, entry)])).collect();
            this.within(level, smallvec![counter], |this| {
                this.bind(&carried, &phis);
                nexts = this.operands(&carried, 1);
                results = this.operands(&lasts, 0);
                body(this);
            });
            for (&phi, &next) in phis.iter().zip(&nexts) {
                this.cursor.function.add_incoming(phi, next, this.cursor.block);
            }
            let one = this.number(1);
            this.cursor.flagged(Op::Add, Type::I64, Flags::NSW | Flags::NUW, &[counter, one])
        });
        (header, nexts, results)
    }

    /// Computes what a loop uses and does not change, and reads what its stores could overwrite.
    fn hoist(&mut self, level: Level) {
        let kernel = self.kernel;
        let inner = kernel.live.iter().filter(|&&id| kernel.levels[id].has(level));
        let used = inner.flat_map(|&id| {
            &kernel.nodes[id].operands
                [usize::from(matches!(kernel.nodes[id].formula, Formula::Carried(own) if own == level))..]
        });
        let stored = kernel.stores.iter().map(|store| &store.1).filter(|_| kernel.chain.has(level));
        let is_exposed = |&&id: &&NodeId| {
            let reads = matches!(kernel.nodes[id].formula, Formula::Load(_) | Formula::Last(_));
            kernel.chain.has(level) && reads && kernel.reads_memory_that_changes(id)
        };
        for &id in used.chain(stored).chain(kernel.live.iter().filter(is_exposed)) {
            if kernel.levels[id].is_within(self.open) {
                for cell in self.cells(kernel.levels[id]) {
                    self.value(id, cell);
                }
            }
        }
    }

    /// A node's value in one cell. It is a scalar unless it changes with the lanes.
    fn value(&mut self, id: NodeId, (row, part): Cell) -> Value {
        let (rows, parts) = self.tile.shape(self.kernel.levels[id]);
        let cell = (row % rows, part % parts);
        let slot = (cell.0 * parts + cell.1) as usize;
        if let Some(&Some(known)) = self.values[id].get(slot) {
            return known;
        }
        let node = &self.kernel.nodes[id];
        let ty = self.ty(id);
        let value = match node.formula {
            Formula::Fixed(value, _) => value,
            Formula::Counter(ref form) => self.counter(form, ty, cell),
            Formula::Load(at) => self.load(at, ty, cell),
            Formula::Operation(op, flags) => {
                let operands: Values = (0..node.operands.len()).map(|index| self.operand(id, index, cell)).collect();
                match op {
                    Op::Math(function) if ty.is_vector() => {
                        math::expand(self.cursor, function, flags, &operands, self.machine.fuses_multiply_add())
                    }
                    _ => self.cursor.flagged(op, ty, flags, &operands),
                }
            }
            Formula::Last(level) => {
                let lasts = self.lasts(level);
                let results = self.run_fold(level, &lasts);
                self.bind(&lasts, &results);
                return self.values[id][slot].expect("the loop gives all its last values");
            }
            Formula::Carried(_) => unreachable!("its loop binds a carried value"),
        };
        self.values[id].resize((rows * parts) as usize, None);
        self.values[id][slot] = Some(value);
        value
    }

    pub fn ty(&self, id: NodeId) -> Type {
        self.kernel.nodes[id].ty.widened(if self.kernel.levels[id].has(self.tile.lanes) { self.tile.vf } else { 1 })
    }

    /// An operand in as many lanes as its user has.
    fn operand(&mut self, user: NodeId, index: usize, cell: Cell) -> Value {
        let value = self.value(self.kernel.nodes[user].operands[index], cell);
        self.spread(value, self.ty(user))
    }

    fn spread(&mut self, value: Value, shape: Type) -> Value {
        if self.cursor.ty(value).lanes() == shape.lanes() { value } else { self.cursor.splat(value, shape) }
    }

    /// The counter of a loop in one cell: for the loop of the lanes, in the first lane.
    pub fn counter_of(&self, level: Level, (row, part): Cell) -> Value {
        let counters = &self.counters[level];
        counters[if level == self.tile.lanes { part } else { row } as usize % counters.len()]
    }

    fn counter(&mut self, form: &Form, ty: Type, cell: Cell) -> Value {
        let start = self.sum(&form.start);
        let first = form.levels().iter().fold(start, |total, level| {
            let stride = self.sum(&form.strides[level]);
            let distance = self.cursor.binary(Op::Mul, self.counter_of(level, cell), stride);
            self.cursor.binary(Op::Add, total, distance)
        });
        let first = self.cursor.resize(Op::SExt, first, ty.bits());
        if !ty.is_vector() {
            return first;
        }
        let stride = self.sum(&form.strides[self.tile.lanes]);
        let stride = self.cursor.resize(Op::SExt, stride, ty.bits());
        let [first, stride] = [first, stride].map(|scalar| self.cursor.splat(scalar, ty));
        let lanes =
            self.cursor.function.vector_constant(ty, (0..ty.lanes().into()).map(|lane: u64| lane & ty.ones() as u64));
        let distances = self.cursor.binary(Op::Mul, stride, lanes);
        self.cursor.binary(Op::Add, first, distances)
    }

    pub fn sum(&mut self, sum: &Sum) -> Value {
        algebra::value(self.cursor, sum)
    }

    /// An address, but for the loops that are left out. The lanes come last, so that the parts share the rest.
    pub fn address(&mut self, form: &Form, cell: Cell, left_out: Levels) -> Value {
        let pointer = base(self.cursor.function, &form.start).expect("an address has a base");
        let offset = self.sum(&super::model::plus(&form.start, -1, &Sum::term(pointer)));
        let start = self.cursor.binary(Op::Gep(1), pointer, offset);
        let mut levels: SmallVec<[Level; 5]> = form.levels().without(left_out).iter().collect();
        levels.sort_by_key(|&level| (self.tile.vf > 1 && level == self.tile.lanes, self.depth(level)));
        levels
            .into_iter()
            .fold(start, |address, level| self.step(address, &form.strides[level], self.counter_of(level, cell)))
    }

    /// Counters are made from the outermost, and so are in the order of their loops.
    fn depth(&self, level: Level) -> Value {
        self.counters[level][0]
    }

    /// `address + stride * count`.
    pub fn step(&mut self, address: Value, stride: &Sum, count: Value) -> Value {
        if let Some(stride @ 1..) = stride.as_constant() {
            return self.cursor.binary(Op::Gep(stride as u64), address, count);
        }
        let stride = self.sum(stride);
        let distance = self.cursor.binary(Op::Mul, count, stride);
        self.cursor.binary(Op::Gep(1), address, distance)
    }

    /// Where the first lane of a cell lies, and how far apart the lanes are.
    fn place(&mut self, at: usize, cell: Cell) -> (Value, Sum) {
        let access = &self.nest.accesses[at];
        match self.panels.iter().find(|panel| panel.0 == at) {
            Some(&(_, first)) => {
                let level = self.tile.blocking.as_ref().expect("a panel is for a block").level;
                let row = self.step(
                    first,
                    &Sum::constant(access.bytes() * i64::from(self.tile.width())),
                    self.counters[level][0],
                );
                (
                    self.cursor.offset(row, access.bytes() * i64::from(cell.1 * self.tile.vf)),
                    Sum::constant(access.bytes()),
                )
            }
            None => (
                self.address(&access.address, cell, Levels::default()),
                access.address.strides[self.tile.lanes].clone(),
            ),
        }
    }

    fn load(&mut self, at: usize, ty: Type, cell: Cell) -> Value {
        let access = &self.nest.accesses[at];
        if let Some(mask) = self.mask(access, cell) {
            return self.load_masked(access, cell, mask);
        }
        let op = Op::Load(facts(access));
        let (address, stride) = self.place(at, cell);
        match stride.as_constant() {
            _ if !ty.is_vector() || stride.is_zero() => {
                let element = self.cursor.emit(op, access.ty, &[address]);
                self.spread(element, ty)
            }
            Some(stride) if stride == access.bytes() => self.cursor.emit(op, ty, &[address]),
            Some(stride) if stride == -access.bytes() => {
                let lowest = self.cursor.offset(address, stride * i64::from(ty.lanes() - 1));
                let loaded = self.cursor.emit(op, ty, &[lowest]);
                self.reversed(loaded)
            }
            _ => (0..ty.lanes()).fold(self.cursor.function.poison(ty), |vector, lane| {
                let address = self.lane_address(address, &stride, lane);
                let element = self.cursor.emit(op, access.ty, &[address]);
                self.cursor.insert_lane(vector, element, lane)
            }),
        }
    }

    pub fn run_stores(&mut self) {
        let kernel = self.kernel;
        let cells = kernel.stores.iter().flat_map(|&store| self.cells(kernel.chain).map(move |cell| (store, cell)));
        let values: Vec<_> =
            cells.collect::<Vec<_>>().into_iter().map(|((at, id), cell)| (at, cell, self.value(id, cell))).collect();
        for (at, cell, value) in values {
            let value = self.spread(value, Type::I1.widened(self.tile.vf));
            self.store(at, value, cell);
        }
    }

    fn store(&mut self, at: usize, value: Value, cell: Cell) {
        let access = &self.nest.accesses[at];
        if let Some(mask) = self.mask(access, cell) {
            return self.store_masked(access, cell, value, mask);
        }
        let op = Op::Store(facts(access));
        let vf = self.tile.vf;
        let (address, stride) = self.place(at, cell);
        match stride.as_constant() {
            _ if vf == 1 || stride.as_constant() == Some(access.bytes()) => {
                _ = self.cursor.emit(op, Type::VOID, &[address, value])
            }
            Some(stride) if stride == -access.bytes() => {
                let lowest = self.cursor.offset(address, stride * i64::from(vf - 1));
                let reversed = self.reversed(value);
                self.cursor.emit(op, Type::VOID, &[lowest, reversed]);
            }
            _ => {
                for lane in 0..vf {
                    let address = self.lane_address(address, &stride, lane);
                    let element = self.cursor.extract_lane(value, lane);
                    self.cursor.emit(op, Type::VOID, &[address, element]);
                }
            }
        }
    }

    pub fn lane_address(&mut self, first: Value, stride: &Sum, lane: u32) -> Value {
        let lane = self.number(lane);
        self.step(first, stride, lane)
    }

    fn reversed(&mut self, vector: Value) -> Value {
        self.cursor.shuffle(&[vector], (0..self.tile.vf.into()).rev())
    }
}

/// What holds for any of an access's elements, and for its panel too.
pub(super) fn facts(access: &Access) -> ir::Access {
    ir::Access { align_log2: access.facts.align_log2.min(access.ty.bytes().ilog2() as u8), ..ir::Access::default() }
}
