//! Scalar promotion: keeps in a phi each fixed place that the loop writes, a *cell*, and stores it once, after the loop.

use super::fields::field_at;
use super::{Lifter, Mask};
use crate::ir::{Access, Block, Flags, Op, Type, Value};
use crate::plan::{Carried, Emit, Kind, Recipe, Shape, VPValue};
use crate::vectorize::condition::choices;
use crate::vectorize::liberties::Liberties;

const MAX_CELLS: usize = 16;

pub(super) struct Cell {
    store: Value,
    address: VPValue,
    ty: Type,
    start: Start,
    /// What it holds as an iteration begins, if that is read.
    phi: Option<VPValue>,
    current: Option<VPValue>,
    /// For a place that not every iteration writes: a phi that says whether any has, and its latest value.
    written: Option<[VPValue; 2]>,
}

/// What a cell holds before the first iteration.
#[derive(Clone, Copy, PartialEq)]
enum Start {
    Loaded,
    /// The loop does not read it.
    Unread,
    /// It may not be readable, but the loop only adds to it: the phi holds what was added.
    Zero,
}

impl Lifter<'_, '_> {
    pub(super) fn open_cells(&mut self, latch: Block) {
        let context = self.draft.context;
        let function = self.function;
        let blocks = self.loops.blocks(self.draft.id);
        let id = self.draft.id;
        let insts = || context.instructions(id);
        let leaves = |&block: &Block| function.successors(block).iter().any(|&to| self.position(to).is_none());
        if self.draft.is_nest() || !blocks.iter().copied().filter(leaves).eq([latch]) {
            return;
        }
        for store in insts().filter(|&inst| matches!(function[inst].op, Op::Store(_))) {
            let [place, value] = [0, 1].map(|i| function.args(store)[i]);
            if self.position(function[place].block).is_some() {
                continue;
            }
            let address = self.draft.live_in(place);
            let ty = function.ty(value);
            if self.cell(address, ty).is_some() || self.cells.len() == MAX_CELLS {
                continue;
            }
            let accesses = insts().filter(|&it| {
                let last = *function.args(it).get(1).unwrap_or(&it);
                matches!(function[it].op, Op::Load(_) | Op::Store(_))
                    && (function.args(it)[0], function.ty(last)) == (place, ty)
            });
            let (stores, loads): (Vec<_>, Vec<_>) = accesses.partition(|&it| function.ty(it) == Type::VOID);
            let certain = stores.iter().find(|&&it| context.cfg.dominates(function[it].block, latch));
            let start = match certain {
                Some(_) => Start::Loaded,
                None if !ty.fits_a_lane() => continue,
                None if loads.is_empty() => Start::Unread,
                None if self.is_readable(field_at(function, place), ty) => Start::Loaded,
                None if self.only_add(&loads, &stores) => Start::Zero,
                None => continue,
            };
            if !self.draft.take(Liberties::MOVE_ACCESSES) {
                return;
            }
            let written = certain.is_none().then(|| {
                let never = self.draft.constant(Type::I1, 0);
                [self.draft.phi(Carried::Unknown, &[never]); 2]
            });
            let store = certain.copied().unwrap_or(store);
            self.cells.push(Cell { store, address, ty, start, phi: None, current: None, written });
        }
    }

    /// Whether each store is of one of the loads plus something, and nothing else sees these.
    fn only_add(&self, loads: &[Value], stores: &[Value]) -> bool {
        let function = self.function;
        let uses =
            |value: Value| function.instructions().flat_map(|it| function.args(it)).filter(|&&it| it == value).count();
        let adds = |(&load, &store): (&Value, &Value)| {
            let sum = function.args(store)[1];
            let is_addition = match (function[sum].op, function.args(sum)) {
                (Op::Add, &[a, b]) => a == load || b == load,
                (Op::Sub, &[a, _]) => a == load,
                _ => false,
            };
            is_addition && uses(load) == 1 && uses(sum) == 1
        };
        loads.len() == stores.len() && loads.len() <= MAX_CELLS && loads.iter().zip(stores).all(adds)
    }

    pub(super) fn adds_to_cell_after(&self) -> bool {
        self.cells.iter().any(|cell| cell.start == Start::Zero)
    }

    pub(super) fn close_cells(&mut self) {
        for cell in std::mem::take(&mut self.cells) {
            let current = cell.current.expect("the loop writes the cell");
            if let Some(phi) = cell.phi {
                self.draft.close_phi(phi, &[current]);
            }
            let last = if cell.start == Start::Unread { self.twin_of(&cell).unwrap_or(current) } else { current };
            let mut last = self.last_value(last);
            let mut access = self.access(cell.store);
            let mut address = cell.address;
            let middle = self.draft.plan.middle;
            // If no iteration has written, the store goes to the stack.
            if let Some([phi, next]) = cell.written {
                self.draft.close_phi(phi, &[next]);
                let any = self.draft.final_value(phi);
                let zero = self.draft.constant(cell.ty, 0);
                let spare = self.draft.emit(Emit::Stored, Type::PTR, &[zero]);
                access = Access::default();
                address = self.draft.select(any, address, spare);
            }
            if cell.start == Start::Zero {
                let load = Recipe::new(Kind::Clone(Op::Load(access)), &[address]);
                let before = self.draft.plan.define(middle, load, cell.ty, Shape::After);
                last = self.draft.binary(Op::Add, before, last);
            }
            let id = self.draft.plan.append(middle, Recipe::new(Kind::Clone(Op::Store(access)), &[address, last]));
            self.add_site(id, cell.store, cell.ty, cell.written.map(|written| written[1]));
            self.place_last_site(cell.address);
        }
    }

    /// The next value of a phi that takes what the cell does, in the same iterations: a counter that is kept in memory too.
    fn twin_of(&self, cell: &Cell) -> Option<VPValue> {
        let plan = &self.draft.plan;
        let (old, arms) = choices(plan, cell.current?).filter(|it| Some(it.0) == cell.phi)?;
        let is_twin = |phi: &&Recipe| {
            let own = phi.operands().get(1).and_then(|&next| choices(plan, next));
            phi.result() != old && own.is_some_and(|own| own.0 == phi.result() && own.1 == arms)
        };
        Some(plan.phis(plan.header()).iter().map(|&id| &plan[id]).find(is_twin)?.operands()[1])
    }

    pub(super) fn cell(&self, address: VPValue, ty: Type) -> Option<usize> {
        self.cells.iter().position(|cell| cell.address == address && cell.ty == ty)
    }

    pub(super) fn has_written_cell(&self) -> bool {
        self.cells.iter().any(|cell| cell.current.is_some())
    }

    pub(super) fn read_cell(&mut self, index: usize) -> VPValue {
        let Cell { store, address, ty, start, current, .. } = self.cells[index];
        current.unwrap_or_else(|| {
            let start = if start == Start::Loaded {
                self.draft.load_before(self.access(store), ty, address)
            } else {
                self.draft.constant(ty, 0)
            };
            let phi = self.draft.phi(Carried::Unknown, &[start]);
            self.cells[index].phi = Some(phi);
            self.cells[index].current = Some(phi);
            phi
        })
    }

    pub(super) fn write_cell(&mut self, index: usize, value: VPValue, mask: Mask) {
        // A part of the sum may overflow where the whole does not.
        if self.cells[index].start == Start::Zero
            && let Some(sum) = self.draft.plan.definer(value)
        {
            self.draft.plan[sum].flags = Flags::NONE;
        }
        let old = mask.map(|mask| (self.read_cell(index), mask));
        self.cells[index].current = Some(old.map_or(value, |(old, mask)| self.blend(&[old, value, mask])));
        if let Some([phi, so_far]) = self.cells[index].written {
            let always = self.draft.constant(Type::I1, 1);
            self.cells[index].written = Some([phi, mask.map_or(always, |mask| self.draft.or(mask, so_far))]);
        }
    }
}
