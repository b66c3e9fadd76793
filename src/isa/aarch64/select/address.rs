//! Addressing modes. An access takes a base with an offset or with an index, but never both.
//! What does not change in the loop is added up before it, and neighbouring accesses share the rest of the sum.

use smallvec::SmallVec;

use super::Selector;
use crate::codegen::select::Sum;
use crate::ir::{Op, Value};
use crate::isa::aarch64::mir::{Address, Indexing, Inst, Reg, Width};
use crate::isa::aarch64::table::Opcode::*;

/// Leaves room for the offsets of pieces and of stack objects.
const LARGEST_DISPLACEMENT: u64 = 1 << 24;
/// Any access can take an offset below this, with some room for its later pieces.
const SHORT_OFFSET: i64 = 208;
/// These bits of an offset suit any access, and any pair of vectors.
const ALIGNED_OFFSET: i64 = 0x3F0;

/// A register, extended and then shifted left.
#[derive(Clone, Copy)]
struct Index {
    reg: Reg,
    indexing: Indexing,
    shift: u32,
}

impl Index {
    fn plain(reg: Reg) -> Index {
        Index { reg, indexing: Indexing::Plain, shift: 0 }
    }

    fn is_plain(self) -> bool {
        self.indexing == Indexing::Plain && self.shift == 0
    }
}

type Parts = SmallVec<[Index; 4]>;

impl Selector<'_> {
    /// A base with an offset, for accesses of so many bytes each.
    pub(super) fn address(&mut self, pointer: Value, bytes: u32) -> Address {
        self.assemble(self.sum(pointer), bytes, false)
    }

    /// The same for one access, which may as well have an index.
    pub(super) fn whole_address(&mut self, pointer: Value, bytes: u32) -> Address {
        self.assemble(self.sum(pointer), bytes, true)
    }

    /// The value of a scalar `getelementptr`.
    pub(super) fn pointer(&mut self, gep: Value) -> Reg {
        let Sum { terms, displacement } = self.sum_of_operands(gep);
        let parts = self.parts(&terms, 0);
        let base = self.add_up(parts);
        self.add_number(base, Width::B8, displacement)
    }

    /// An address in one register.
    pub(super) fn collapse(&mut self, address: Address) -> Address {
        let base = match address.base {
            Reg::NONE => self.once(Inst::with_memory(super::Opcode::Address, Width::B8, &[], address)),
            base => self.add_number(base, Width::B8, address.memory.displacement.into()),
        };
        Address::based(base).volatile(address.memory.volatile)
    }

    fn assemble(&mut self, Sum { terms, displacement }: Sum, bytes: u32, may_index: bool) -> Address {
        if let [(object, 1)] = terms[..]
            && matches!(self.op(object), Op::Alloca { .. })
            && displacement.unsigned_abs() < LARGEST_DISPLACEMENT
            && let Some(address) = self.anchor(object)
        {
            return address.offset(displacement as i32);
        }
        let size = i64::from(bytes);
        let is_scaled = displacement % size == 0 && (0..4000).contains(&(displacement / size));
        let fits = is_scaled || (-256..SHORT_OFFSET).contains(&displacement);
        let offset = if fits { displacement } else { displacement & ALIGNED_OFFSET };
        let mut parts = self.parts(&terms, displacement - offset);
        if may_index
            && offset == 0
            && let [_, .., index] = parts[..]
            && let Some(index) = self.as_index(index, bytes)
        {
            parts.pop();
            let base = self.add_up(parts);
            return Address::based(base).indexed(index.reg, 1 << index.shift).with(index.indexing);
        }
        Address::based(self.add_up(parts)).offset(offset as i32)
    }

    /// Accesses of vectors share one shift of their index.
    fn as_index(&mut self, index: Index, bytes: u32) -> Option<Index> {
        if index.shift == 0 || 1_u64 << index.shift == u64::from(bytes) {
            return Some(index);
        }
        (bytes >= 8 && index.indexing == Indexing::Plain)
            .then(|| Index::plain(self.add_up([index].into_iter().collect())))
    }

    /// What is left to add, with a base first if there is one.
    fn parts(&mut self, terms: &[(Value, i64)], number: i64) -> Parts {
        let mut fixed = Parts::new();
        let mut parts = Parts::new();
        for &(value, factor) in terms.iter().rev() {
            let index = self.scaled(value, factor);
            if self.is_invariant(value) { fixed.push(index) } else { parts.push(index) }
        }
        if fixed.len() > 1 || !fixed.is_empty() && number != 0 {
            let base = self.hoisted(|this| {
                let base = this.add_up(fixed);
                this.add_number(base, Width::B8, number)
            });
            parts.insert(0, Index::plain(base));
        } else if number != 0 {
            let base = self.add_up(std::mem::take(&mut parts));
            parts.push(Index::plain(self.add_number(base, Width::B8, number)));
        } else {
            parts.insert_from_slice(0, &fixed);
        }
        if let Some(base) = parts.iter().position(|part| part.is_plain()) {
            parts.swap(0, base);
        }
        parts
    }

    fn scaled(&mut self, value: Value, factor: i64) -> Index {
        let shift = factor.trailing_zeros();
        let (narrow, signed) = match self.op(value) {
            op @ (Op::SExt | Op::ZExt)
                if self.ty(value).bits() == 64 && self.entries[value.index()].home == self.block =>
            {
                (self.arg(value, 0), op == Op::SExt)
            }
            _ => (value, true),
        };
        if factor >> shift == 1 && shift <= 4 && self.ty(narrow).bits() == 32 && !self.is_invariant(narrow) {
            let reg = self.reg(narrow);
            let extending = if signed { Indexing::Signed } else { Indexing::Unsigned };
            return Index {
                reg,
                indexing: if self.is_extended(reg, 32, signed) { Indexing::Plain } else { extending },
                shift,
            };
        }
        let reg = if self.ty(value).bits() >= 64 { self.reg(value) } else { self.extended(value, true) };
        let reg = self.within(self.home_for(&[value]), |this| this.times(reg, Width::B8, factor >> shift));
        Index { shift, ..Index::plain(reg) }
    }

    fn add_up(&mut self, mut parts: Parts) -> Reg {
        let first = match parts.iter().position(|part| part.is_plain()) {
            Some(base) => parts.remove(base).reg,
            None if parts.is_empty() => self.integer(0),
            None => {
                let Index { reg, indexing, shift } = parts.remove(0);
                let reg =
                    if indexing == Indexing::Plain { reg } else { self.extend(reg, 32, indexing == Indexing::Signed) };
                self.times(reg, Width::B8, 1 << shift)
            }
        };
        parts.into_iter().fold(first, |base, Index { reg, indexing, shift }| {
            let (op, how) = match indexing {
                Indexing::Signed => (AddExtended, 6),
                Indexing::Unsigned => (AddExtended, 2),
                _ => (Add, 0),
            };
            self.once(Inst::new(op, Width::B8, &[base, reg]).imm(how << 8 | i64::from(shift)))
        })
    }
}
