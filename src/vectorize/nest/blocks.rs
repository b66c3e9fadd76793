//! Cache blocking. The serial loop of a tile runs in blocks, so that its panels fit the cache while all rows use them.
//!
//! ```text
//! for each band of rows, for each column of parts:
//!     for each tile: save what the loop starts from
//!     for each block: fill the panels; for each tile: restore, run the block, save; empty the panels
//!     for each tile: restore, and store
//! ```

use smallvec::SmallVec;

use super::generate::{Generator, Values, facts};
use super::model::{Levels, NodeId, Sum};
use super::schedule::{BLOCK_BYTES, Blocking, Tile};
use crate::ir::{Access, Block, Flags, IntPredicate, Op, Type, Value};

/// The bytes for what the tiles of one band carry from block to block.
const SAVED_BYTES: u32 = 12 << 10;

/// The stack slots that all the nests of a function share, once they are made.
pub(super) type Slots = [Option<Value>; 2];
const SAVED: usize = 0;
const PANELS: usize = 1;

/// Where the tiles of a band keep some nodes.
struct Saved {
    /// What the loop carries, and then the last values that are not among their next ones.
    nodes: SmallVec<[NodeId; 4]>,
    /// The bytes for each value, and for each tile.
    slot: u32,
    bytes: u32,
    memory: Value,
}

impl Generator<'_, '_> {
    pub fn run_blocks(&mut self) -> Block {
        let kernel = self.kernel;
        let level = self.blocking().level;
        let own_lasts = kernel.lasts(level).filter(|&last| self.carrier_of(last).is_none());
        let nodes: SmallVec<[NodeId; 4]> = kernel.carried(level).chain(own_lasts).collect();
        let slot = self.machine.vector_bits() / 8;
        let bytes = slot * nodes.iter().map(|&id| self.cells(kernel.levels[id]).count() as u32).sum::<u32>();
        let tiles = if self.tile.jammed.is_some() { (SAVED_BYTES / bytes.max(slot)).max(1) } else { 1 };
        let saved = &Saved { nodes, slot, bytes, memory: self.on_stack(SAVED, bytes.max(slot) * tiles) };
        let Some(jammed) = self.tile.jammed else {
            return self.for_parts(|this, first| this.run_column(first, None, saved));
        };
        let rows = [self.number(0), self.counts[jammed]];
        self.repeat(rows, |this, start| {
            let next = this.plus(start, tiles * this.tile.rows);
            let end = this.cursor.binary(Op::SMin, next, rows[1]);
            this.for_parts(|this, first| this.run_column(first, Some([start, end]), saved));
            next
        })
    }

    fn blocking(&self) -> &Blocking {
        self.tile.blocking.as_ref().expect("the tile has blocks")
    }

    fn carrier_of(&self, last: NodeId) -> Option<NodeId> {
        self.kernel.carrier_of(self.blocking().level, last)
    }

    /// One of the function's two slots, made large enough.
    fn on_stack(&mut self, number: usize, bytes: u32) -> Value {
        let function = &mut *self.cursor.function;
        let slot = *self.slots[number].get_or_insert_with(|| {
            let slot = function.create(Op::Alloca { bytes, align_log2: 6 }, Type::PTR, Flags::NONE, &[], &[]);
            function[slot].block = Block::ENTRY;
            function[Block::ENTRY].insts.insert(0, slot);
            slot
        });
        if let Op::Alloca { bytes: size, .. } = &mut function[slot].op {
            *size = bytes.max(*size);
        }
        slot
    }

    fn run_column(&mut self, first: Value, band: Option<[Value; 2]>, saved: &Saved) {
        let kernel = self.kernel;
        let Blocking { level, length, panels } = self.blocking().clone();
        let carried: SmallVec<[NodeId; 4]> = kernel.carried(level).collect();
        if !carried.is_empty() {
            self.for_tiles(band, saved, |this, memory| {
                let starts = this.operands(&carried, 0);
                this.save(memory, saved, &starts);
            });
        }
        let row_bytes = |this: &Self, at: usize| this.nest.accesses[at].ty.bytes() * this.tile.width();
        let mut used = 0;
        let panel = |&at: &usize| {
            let start = used;
            used += row_bytes(self, at) * length;
            let slot = self.on_stack(PANELS, used);
            self.cursor.offset(slot, start.into())
        };
        let memories: Values = panels.iter().map(panel).collect();
        let all = [self.number(0), self.counts[level]];
        self.repeat(all, |this, start| {
            let block = [start, this.block_end(start)];
            let back = this.cursor.negate(start);
            let origin = |(&at, &memory)| (at, this.step(memory, &Sum::constant(row_bytes(this, at).into()), back));
            this.panels = panels.iter().zip(&memories).map(origin).collect();
            this.copy_panels(first, block, false);
            this.for_tiles(band, saved, |this, memory| this.run_block(block, memory, saved));
            this.copy_panels(first, block, true);
            block[1]
        });
        if !kernel.chain.has(level) {
            self.for_tiles(band, saved, |this, memory| {
                let values = this.restore(memory, saved, &saved.nodes);
                this.bind(&saved.nodes, &values);
                for (last, carrier) in
                    kernel.lasts(level).filter_map(|last| Some((last, this.carrier_of(last)?))).collect::<Vec<_>>()
                {
                    this.share(carrier, last);
                }
                this.run_stores();
            });
        }
    }

    /// Where a block ends. It leaves the next enough iterations to transpose.
    fn block_end(&mut self, start: Value) -> Value {
        let Blocking { level, length, .. } = *self.blocking();
        let count = self.counts[level];
        let full = self.plus(start, length);
        let early = self.plus(count, -i64::from(BLOCK_BYTES));
        let cut = self.cursor.binary(Op::SMin, full, early);
        let is_last = self.cursor.compare(IntPredicate::Sge, full, count);
        self.cursor.select(is_last, count, cut)
    }

    /// Runs `body` for each tile of a band. It gets the memory in which that tile saves its values.
    fn for_tiles(&mut self, band: Option<[Value; 2]>, saved: &Saved, body: impl FnOnce(&mut Self, Value)) {
        self.forget();
        let Some(band) = band else { return body(self, saved.memory) };
        let entry = self.cursor.block;
        self.for_rows(band, |this, _| {
            let memory = this.cursor.phi(Type::PTR, &[(saved.memory, entry)]);
            this.unless_beyond(|this| body(this, memory));
            let next = this.cursor.offset(memory, saved.bytes.into());
            this.cursor.function.add_incoming(memory, next, this.cursor.block);
        });
    }

    fn run_block(&mut self, block: [Value; 2], memory: Value, saved: &Saved) {
        let level = self.blocking().level;
        let carried = self.carried(level);
        let lasts = self.lasts(level);
        let starts = self.restore(memory, saved, &carried);
        let has_stores = self.kernel.chain.has(level);
        let (_, mut values, results) = self.run_loop(level, block, &starts, |this| {
            if has_stores {
                this.run_stores();
            }
        });
        let owners = lasts.iter().flat_map(|&last| self.cells(self.kernel.levels[last]).map(move |_| last));
        values.extend(owners.zip(results).filter(|(last, _)| saved.nodes.contains(last)).map(|(_, result)| result));
        self.save(memory, saved, &values);
    }

    fn save(&mut self, memory: Value, saved: &Saved, values: &[Value]) {
        for (number, &value) in (0..).zip(values) {
            let address = self.cursor.offset(memory, (number * saved.slot).into());
            self.cursor.emit(Op::Store(aligned(self.cursor.ty(value))), Type::VOID, &[address, value]);
        }
    }

    /// The values of the first few of the saved nodes.
    fn restore(&mut self, memory: Value, saved: &Saved, nodes: &[NodeId]) -> Values {
        let types: Vec<Type> = nodes
            .iter()
            .flat_map(|&id| self.cells(self.kernel.levels[id]).map(move |_| id))
            .map(|id| self.ty(id))
            .collect();
        let load = |(number, ty): (u32, Type)| {
            let address = self.cursor.offset(memory, (number * saved.slot).into());
            self.cursor.emit(Op::Load(aligned(ty)), ty, &[address])
        };
        (0..).zip(types).map(load).collect()
    }

    /// Fills the panels of the loads for a block, or empties those of the stores.
    fn copy_panels(&mut self, first: Value, block: [Value; 2], stores: bool) {
        let Tile { lanes, vf, .. } = self.tile;
        let level = self.blocking().level;
        for (at, origin) in self.panels.clone() {
            let access = &self.nest.accesses[at];
            if access.stored.is_some() != stores {
                continue;
            }
            let row = &Sum::constant(access.bytes() * i64::from(self.tile.width()));
            if access.is_consecutive_in(lanes) {
                self.copy_rows(at, origin, block);
                continue;
            }
            self.for_each_part(|this, part| {
                let lane = this.cursor.binary(Op::Add, first, part);
                let lane = this.first_lane(lane);
                let array = this.address(&access.address, (0, 0), Levels::only(lanes) | Levels::only(level));
                let array = this.step(array, &access.address.strides[lanes], lane);
                let rows: Values =
                    (0..vf).map(|lane| this.lane_address(array, &access.address.strides[lanes], lane)).collect();
                let panel = this.cursor.binary(Op::Gep(access.bytes() as u64), origin, part);
                let square = this.tile.square(access.ty);
                let last = this.plus(block[1], -i64::from(square));
                this.repeat(block, |this, wanted| {
                    let column = this.cursor.binary(Op::SMin, wanted, last);
                    let rows: Values = rows
                        .iter()
                        .map(|&row| this.cursor.binary(Op::Gep(access.bytes() as u64), row, column))
                        .collect();
                    let panel = this.step(panel, row, column);
                    let columns: Values =
                        (0..square).map(|next| this.cursor.offset(panel, row.constant * i64::from(next))).collect();
                    this.copy_transposed(at, &rows, &columns);
                    this.plus(wanted, square)
                });
            });
        }
    }

    /// Runs `body` with the first lane of each part of a tile, in a loop if there are several.
    fn for_each_part(&mut self, body: impl FnOnce(&mut Self, Value)) {
        let lanes = [self.number(0), self.number(self.tile.width())];
        if self.tile.parts == 1 {
            return body(self, lanes[0]);
        }
        self.repeat(lanes, |this, lane| {
            body(this, lane);
            this.plus(lane, this.tile.vf)
        });
    }

    /// Fills a panel from an array whose lanes are in order.
    fn copy_rows(&mut self, at: usize, origin: Value, block: [Value; 2]) {
        let access = &self.nest.accesses[at];
        let level = self.blocking().level;
        let ty = access.ty.widened(self.tile.vf);
        self.repeat(block, |this, iteration| {
            this.counters[level] = SmallVec::from_elem(iteration, 1);
            let row = this.step(origin, &Sum::constant((ty.bytes() * this.tile.parts).into()), iteration);
            for part in 0..this.tile.parts {
                let from = this.address(&access.address, (0, part), Levels::default());
                let vector = this.cursor.emit(Op::Load(facts(access)), ty, &[from]);
                let to = this.cursor.offset(row, (part * ty.bytes()).into());
                this.cursor.emit(Op::Store(aligned(ty)), Type::VOID, &[to, vector]);
            }
            this.plus(iteration, 1)
        });
    }

    /// Copies a few elements of each lane's row to as many vectors of a panel, or back. Rows that are a square apart share a
    /// vector, so that no lane has to leave its block.
    fn copy_transposed(&mut self, at: usize, rows: &[Value], columns: &[Value]) {
        let access = &self.nest.accesses[at];
        let square = columns.len();
        let [piece, whole] = [square, rows.len()].map(|lanes| access.ty.widened(lanes as u32));
        let sharing = |first: usize| rows[first..].iter().copied().step_by(square);
        if access.stored.is_some() {
            let vectors =
                columns.iter().map(|&column| self.cursor.emit(Op::Load(aligned(whole)), whole, &[column])).collect();
            for (first, vector) in self.transposed(vectors).into_iter().enumerate() {
                for (row, start) in sharing(first).zip((0..).step_by(square)) {
                    let piece = self.cursor.shuffle(&[vector], start..start + square as u64);
                    self.cursor.emit(Op::Store(facts(access)), Type::VOID, &[row, piece]);
                }
            }
            return;
        }
        let load = |first: usize| {
            let pieces: Values =
                sharing(first).map(|row| self.cursor.emit(Op::Load(facts(access)), piece, &[row])).collect();
            self.cursor.shuffle(&pieces, 0..rows.len() as u64)
        };
        let vectors = (0..square).map(load).collect();
        for (vector, &column) in self.transposed(vectors).into_iter().zip(columns) {
            self.cursor.emit(Op::Store(aligned(whole)), Type::VOID, &[column, vector]);
        }
    }

    /// Transposes the square in each block of some vectors, by interleaving them again and again.
    fn transposed(&mut self, vectors: Values) -> Values {
        let square = vectors.len() as u64;
        let lanes = u64::from(self.tile.vf);
        (0..square.ilog2()).fold(vectors, |vectors, _| {
            let interleave = |number: u64| {
                let pair = [number / 2, number / 2 + square / 2].map(|at| vectors[at as usize]);
                let pick =
                    |lane: u64| lane % 2 * lanes + lane / square * square + number % 2 * square / 2 + lane % square / 2;
                self.cursor.shuffle(&pair, (0..lanes).map(pick))
            };
            (0..square).map(interleave).collect()
        })
    }
}

/// For a vector or a scalar in the stack memory of a block.
fn aligned(ty: Type) -> Access {
    Access { align_log2: ty.bytes().ilog2() as u8, ..Access::default() }
}
