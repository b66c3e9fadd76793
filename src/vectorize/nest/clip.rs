//! Keeps generated code within a triangle. A loop gets its bound from the diagonal. Where the diagonal cuts the tiles, those
//! beyond it are skipped, and the others touch memory under a mask.

use super::generate::{Cell, Generator, Values, facts};
use super::model::{Access, Diagonal, Level, Levels, NodeId, Sum};
use crate::ir::{IntPredicate, Label, Op, Type, Value};

impl Generator<'_, '_> {
    /// The counters of a loop that is not tiled: the first, and the one after the last.
    pub fn range(&mut self, level: Level) -> [Value; 2] {
        let zero = self.number(0);
        let Some(diagonal) = &self.nest.loops[level].diagonal else { return [zero, self.counts[level]] };
        let at = self.diagonal_at(diagonal, self.counters[diagonal.source][0]);
        if diagonal.first_count.is_some() { [zero, at] } else { [at, self.counts[level]] }
    }

    /// Where a loop starts or ends, for a counter of the one that it moves with.
    fn diagonal_at(&mut self, diagonal: &Diagonal, counter: Value) -> Value {
        let first = self.sum(diagonal.first_count.as_ref().unwrap_or(&Sum::constant(0)));
        self.cursor.binary(Op::Add, counter, first)
    }

    /// Runs a loop for its last values.
    pub fn run_fold(&mut self, level: Level, lasts: &[NodeId]) -> Values {
        let range = self.range(level);
        if !self.nest.loops[level].may_be_empty {
            return self.run_loop(level, range, &[], |_| ()).2;
        }
        let carriers: Vec<NodeId> = lasts.iter().filter_map(|&last| self.kernel.carrier_of(level, last)).collect();
        let starts = self.operands(&carriers, 0);
        let runs = self.cursor.compare(IntPredicate::Ne, range[0], range[1]);
        let before = self.cursor.block;
        let (results, last) =
            self.only_if(runs, |this| (this.run_loop(level, range, &[], |_| ()).2, this.cursor.block));
        let merge = |(start, result)| self.cursor.phi(self.cursor.ty(start), &[(start, before), (result, last)]);
        starts.into_iter().zip(results).map(merge).collect()
    }

    fn only_if<T>(&mut self, condition: Value, body: impl FnOnce(&mut Self) -> T) -> T {
        let [then, after] =
            ["nest.within", "nest.next"].map(|label| self.cursor.function.add_block(Label::Generated(label)));
        self.cursor.branch(condition, then, after);
        self.cursor.block = then;
        let known = self.values.clone();
        let result = body(self);
        self.values = known;
        self.cursor.jump(after);
        self.cursor.block = after;
        result
    }

    /// Runs `body` unless the whole tile lies beyond the diagonal.
    pub fn unless_beyond(&mut self, body: impl FnOnce(&mut Self)) {
        let Some((level, diagonal)) = self.tile.cut_by(self.nest) else { return body(self) };
        let [outer, inner] = [diagonal.source, level].map(|level| {
            let counters = &self.counters[level];
            let last = counters[counters.len() - 1];
            [counters[0], self.plus(last, if level == self.tile.lanes { self.tile.vf - 1 } else { 0 })]
        });
        let is_needed = if diagonal.first_count.is_some() {
            let end = self.diagonal_at(diagonal, outer[1]);
            self.cursor.compare(IntPredicate::Slt, inner[0], end)
        } else {
            self.cursor.compare(IntPredicate::Sge, inner[1], outer[0])
        };
        self.only_if(is_needed, body);
    }

    /// The lanes of a cell that lie within the triangle, if the access could leave it.
    pub fn mask(&mut self, access: &Access, cell: Cell) -> Option<Value> {
        let (level, diagonal) = self.tile.cut_by(self.nest).filter(|_| self.tile.is_masked(self.nest, access))?;
        let at = self.diagonal_at(diagonal, self.counter_of(diagonal.source, cell));
        let distance = self.cursor.binary(Op::Sub, at, self.counter_of(level, cell));
        // The lanes before a boundary are within the triangle, or those from it on are.
        let (boundary, is_before) = match level == self.tile.lanes {
            true => (distance, diagonal.first_count.is_some()),
            false => {
                let one = self.number(1);
                (self.cursor.binary(Op::Sub, one, distance), diagonal.first_count.is_none())
            }
        };
        let boundary = self.cursor.with_constant(Op::SMax, boundary, 0);
        let boundary = self.cursor.with_constant(Op::SMin, boundary, self.tile.vf.into());
        let boundary = self.cursor.resize(Op::ZExt, boundary, access.ty.bits());
        let ty = Type::int(access.ty.bits()).widened(self.tile.vf);
        let boundary = self.cursor.splat(boundary, ty);
        let lanes = self.cursor.function.vector_constant(ty, 0..self.tile.vf.into());
        Some(self.cursor.compare(if is_before { IntPredicate::Slt } else { IntPredicate::Sge }, lanes, boundary))
    }

    pub fn load_masked(&mut self, access: &Access, cell: Cell, mask: Value) -> Value {
        let ty = access.ty.widened(self.tile.vf);
        let op = if access.is_consecutive_in(self.tile.lanes) { Op::MaskedLoad } else { Op::Gather };
        let operands = [self.lane_addresses(access, cell), mask, self.cursor.constant(ty, 0)];
        self.cursor.emit(op(facts(access)), ty, &operands)
    }

    pub fn store_masked(&mut self, access: &Access, cell: Cell, value: Value, mask: Value) {
        let op = if access.is_consecutive_in(self.tile.lanes) { Op::MaskedStore } else { Op::Scatter };
        let address = self.lane_addresses(access, cell);
        self.cursor.emit(op(facts(access)), Type::VOID, &[address, value, mask]);
    }

    /// The first lane's if the others follow it, and else a vector of all.
    fn lane_addresses(&mut self, access: &Access, cell: Cell) -> Value {
        let first = self.address(&access.address, cell, Levels::default());
        if access.is_consecutive_in(self.tile.lanes) {
            return first;
        }
        let ty = Type::I64.widened(self.tile.vf);
        let stride = self.sum(&access.address.strides[self.tile.lanes]);
        let [first, stride] = [first, stride].map(|scalar| self.cursor.splat(scalar, ty));
        let lanes = self.cursor.function.vector_constant(ty, 0..self.tile.vf.into());
        let distances = self.cursor.binary(Op::Mul, stride, lanes);
        self.cursor.binary(Op::Gep(1), first, distances)
    }
}
