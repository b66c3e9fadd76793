//! Structured loads and stores, and the lists of consecutive registers that they and `tbl` take.

use smallvec::SmallVec;

use super::{Key, Layout, Pieces, Selector, each};
use crate::ir::{Op, POISON_LANE, Value};
use crate::isa::aarch64::mir::{Address, Class, Inst, Reg, RegSet, Width, members};
use crate::isa::aarch64::reg::v;
use crate::isa::aarch64::table::Opcode::{self, *};

/// By the number of fields, from two on: the forms for whole registers and for their low halves.
const LOADS: [[Opcode; 2]; 3] = [[Ld2, Ld2Half], [Ld3, Ld3Half], [Ld4, Ld4Half]];
const STORES: [[Opcode; 2]; 3] = [[St2, St2Half], [St3, St3Half], [St4, St4Half]];
/// How many instructions may lie between two stores of one group.
const STORES_APART: usize = 6;

fn form(forms: [[Opcode; 2]; 3], fields: usize, layout: Layout) -> Option<Opcode> {
    let is_half = layout.bytes() == 8 && layout.lanes > 1;
    (is_half || !layout.has_junk()).then_some(forms.get(fields.checked_sub(2)?)?[usize::from(is_half)])
}

impl Selector<'_> {
    /// Lists take turns, so that the values of one can stay where they are while the next is in use.
    fn next_list(&mut self, count: usize) -> RegSet {
        self.notes.lists += 1;
        ((1 << count) - 1) << v(16 + 4 * (self.notes.lists % 4)).0
    }

    /// Emits an instruction that reads these registers as its list.
    pub(super) fn emit_with_list(&mut self, inst: Inst, regs: &[Reg]) -> Reg {
        let list = self.next_list(regs.len());
        for (place, &reg) in members(list).zip(regs) {
            self.out.push(Inst::copy(Width::B16, place, reg));
        }
        self.emit(inst.imm(list as i64))
    }

    /// A pointer as another one and a constant distance from that.
    fn root(&self, mut pointer: Value) -> (Value, i64) {
        let mut distance = 0_i64;
        for _ in 0..4 {
            let Op::Gep(scale) = self.op(pointer) else { break };
            let Some(index) = self.small(self.arg(pointer, 1)) else { break };
            distance = distance.wrapping_add(index.wrapping_mul(scale as i64));
            pointer = self.arg(pointer, 0);
        }
        (pointer, distance)
    }

    /// Whether an access starts so many bytes after another.
    fn lies_after(&self, access: Value, first: Value, bytes: usize) -> bool {
        let [(root, distance), start] = [access, first].map(|it| self.root(self.arg(it, 0)));
        (root, distance.wrapping_sub(bytes as i64)) == start
    }

    /// Where the records of one piece start.
    fn records_at(&mut self, access: Value, piece: usize, fields: usize) -> Address {
        let address = self.address(self.arg(access, 0), 16);
        self.collapse(address.offset(16 * (piece * fields) as i32))
    }

    /// A shuffle that takes one field from records that have just been loaded.
    pub(super) fn load_field_of_records(&mut self, shuffle: Value) -> Option<Pieces> {
        let layout = self.layout(self.ty(shuffle));
        let picks = self.picks(shuffle);
        let loads = self.args(shuffle);
        let loads = &loads[..loads.iter().take_while(|&&load| self.repeatable_load(load).is_some()).count()];
        let source = self.ty(*loads.first()?);
        let fields = loads.len() * source.lanes() as usize / picks.len();
        let op = form(LOADS, fields, layout)?;
        let field = picks[0];
        let is_field = field < fields as u64 && picks.iter().copied().eq((field..).step_by(fields).take(picks.len()));
        let are_joined =
            || (0..).zip(loads).all(|(at, &load)| self.lies_after(load, loads[0], at * source.bytes() as usize));
        if !is_field || !are_joined() {
            return None;
        }
        let block = self.block;
        let key =
            |piece: usize, field: u64| Key::new(block, op, layout.lane(), [Reg(loads[0].0), Reg(piece as u32)], field);
        Some(each(layout.count, |piece| {
            if !self.shared.contains_key(&key(piece, field)) {
                let address = self.records_at(loads[0], piece, fields);
                let list = self.next_list(fields);
                self.emit(Inst::with_memory(op, layout.lane(), &[], address).imm(list as i64));
                for (field, place) in (0..).zip(members(list)) {
                    let reg = self.out.function.new_reg(Class::Vector, Width::B16);
                    self.out.copy_to(reg, place);
                    self.shared.insert(key(piece, field), reg);
                }
            }
            self.shared[&key(piece, field)]
        }))
    }

    /// The first of the lanes that a shuffle takes from its operands in turn, if it does so.
    fn interleaves_from(&self, shuffle: Value) -> Option<u64> {
        let fields = self.args(shuffle).len() as u64;
        let lanes = u64::from(self.ty(*self.args(shuffle).first()?).lanes());
        let picks = matches!(self.op(shuffle), Op::Shuffle(_)).then(|| self.picks(shuffle))?;
        let start = (picks[0] != POISON_LANE).then(|| picks[0] % lanes * fields + picks[0] / lanes)?;
        let in_turn = (start..).map(|at| at % fields * lanes + at / fields).take(picks.len());
        ((2..=4).contains(&fields) && picks.iter().copied().eq(in_turn)).then_some(start)
    }

    /// Puts off a shuffle that a structured store may do, once its operands are there.
    pub(super) fn waits_for_store(&mut self, shuffle: Value) -> bool {
        let waits = self.is_private(shuffle) && !self.is_mask(shuffle) && self.interleaves_from(shuffle).is_some();
        for &arg in self.args(shuffle).iter().filter(|_| waits) {
            self.pieces(arg);
        }
        waits
    }

    /// Does this store along with those that follow, if they write whole records. Says whether it has been done.
    pub(super) fn store_records(&mut self, store: Value) -> bool {
        if let Some(position) = self.notes.done.iter().position(|&done| done == store) {
            self.notes.done.swap_remove(position);
            return true;
        }
        let data = self.arg(store, 1);
        if self.entries[data.index()].is_computed() || self.interleaves_from(data) != Some(0) {
            return false;
        }
        let fields = self.args(data);
        let layout = self.layout(self.ty(fields[0]));
        let Some((op, others)) = form(STORES, fields.len(), layout).zip(self.rest_of_group(store)) else {
            return false;
        };
        self.notes.done.extend(others);
        let fields: SmallVec<[Pieces; 4]> = fields.iter().map(|&field| self.pieces(field)).collect();
        for piece in 0..layout.count {
            let address = self.records_at(store, piece, fields.len());
            let regs = each(fields.len(), |field| fields[field][piece]);
            self.emit_with_list(Inst::with_memory(op, layout.lane(), &[], address), &regs);
        }
        true
    }

    /// The stores that write the other lanes of the same fields, with no other access between.
    fn rest_of_group(&self, first: Value) -> Option<SmallVec<[Value; 3]>> {
        let data = self.arg(first, 1);
        let ty = self.ty(data);
        let lanes = self.args(data).len() * self.ty(self.arg(data, 0)).lanes() as usize;
        let count = lanes.is_multiple_of(ty.lanes() as usize).then_some(lanes / ty.lanes() as usize)?;
        let following = self.function[self.block].insts[self.position..].iter().take(count * STORES_APART);
        let mut accesses = following.copied().filter(|&value| !self.op(value).is_pure());
        let part = |index: usize| {
            accesses.next().filter(|&store| match (self.op(store), self.args(store)) {
                (Op::Store(access), &[_, part]) => {
                    access.is_plain()
                        && (self.ty(part), self.args(part)) == (ty, self.args(data))
                        && self.interleaves_from(part) == Some(index as u64 * u64::from(ty.lanes()))
                        && self.lies_after(store, first, index * ty.bytes() as usize)
                }
                _ => false,
            })
        };
        let group: SmallVec<[Value; 4]> = (0..count).map(part).collect::<Option<_>>()?;
        Some(group[1..].into())
    }
}
