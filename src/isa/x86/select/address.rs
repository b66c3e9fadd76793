//! Addressing modes. An address is taken apart into a sum of multiples; what does not change in the
//! loop is added up before it, and the rest becomes the base, the index and the displacement.

use smallvec::SmallVec;

use super::Selector;
use crate::codegen::select::Sum;
use crate::ir::{Op, Value};
use crate::isa::x86::mir::{Address, Inst, Reg, Width};
use crate::isa::x86::table::Opcode;

/// Leaves room for the offsets of pieces and stack objects, and for the distance to a symbol.
const LARGEST_DISPLACEMENT: u64 = 1 << 24;

type Scaled = (Reg, u8);

impl Selector<'_> {
    /// The memory operand for a pointer.
    pub(super) fn address(&mut self, pointer: Value) -> Address {
        self.assemble(self.sum(pointer))
    }

    /// The value of a scalar `getelementptr`.
    pub(super) fn pointer(&mut self, gep: Value) -> Reg {
        let address = self.assemble(self.sum_of_operands(gep));
        let Address { base, index, memory } = address;
        let displacement = address.memory.displacement;
        match (base.is_some(), index.is_some(), displacement) {
            (true, false, 0) => base,
            (true, false, _) => self.inst_imm(Opcode::AddImm, Width::B8, &[base], displacement.into()),
            (true, true, 0) if memory.scale == 1 => self.inst(Opcode::Add, Width::B8, &[base, index]),
            _ => self.inst_at(Opcode::Lea, Width::B8, &[], address),
        }
    }

    fn assemble(&mut self, Sum { mut terms, displacement }: Sum) -> Address {
        let is_near = displacement.unsigned_abs() < LARGEST_DISPLACEMENT;
        if is_near && let Some(address) = self.anchored(&terms) {
            return address.offset(displacement as i32);
        }
        if is_near
            && let [(index, factor), (base, 1)] = terms[..]
            && matches!(factor, 1 | 2 | 4 | 8)
        {
            let (index, scale) = self.scaled(index, factor);
            let (base, _) = self.scaled(base, 1);
            return Address::based(base).indexed(index, scale).offset(displacement as i32);
        }
        let mut parts: SmallVec<[Scaled; 4]> = SmallVec::new();
        let fits = terms.len() <= 2 && terms.iter().any(|term| term.1 == 1);
        if !fits && terms.iter().any(|term| self.is_invariant(term.0)) {
            let fixed: SmallVec<[_; 4]> = terms.iter().copied().filter(|term| self.is_invariant(term.0)).collect();
            terms.retain(|term| !self.is_invariant(term.0));
            let base = self.hoisted(|this| {
                let parts = fixed.iter().map(|&(value, factor)| this.scaled(value, factor)).collect();
                let address = this.combine(parts);
                this.collapse(address)
            });
            parts.push((base, 1));
        }
        parts.extend(terms.into_iter().map(|(value, factor)| self.scaled(value, factor)));
        if !is_near {
            parts.push((self.integer(displacement as u64), 1));
        }
        self.combine(parts).offset(if is_near { displacement as i32 } else { 0 })
    }

    /// The address relative to a symbol or a stack object, where the encoding allows it.
    fn anchored(&mut self, terms: &[(Value, i64)]) -> Option<Address> {
        match *terms {
            [(value, 1)] => self.anchor(value),
            [(index, factor), (value, 1)] if matches!(self.op(value), Op::Alloca { .. }) => {
                let (index, scale) = self.scaled(index, factor);
                Some(self.anchor(value)?.indexed(index, scale))
            }
            _ => None,
        }
    }

    /// Leaves as much of the factor to the scale as it can take.
    fn scaled(&mut self, value: Value, factor: i64) -> Scaled {
        let shift = factor.trailing_zeros().min(3);
        let reg = if self.ty(value).bits() >= 64 { self.reg(value) } else { self.extended(value, true) };
        if factor >> shift == 1 {
            return (reg, 1 << shift);
        }
        (self.within(self.home_for(&[value]), |this| this.times(reg, Width::B8, factor >> shift)), 1 << shift)
    }

    /// Adds up parts until a base and an index are left.
    fn combine(&mut self, mut parts: SmallVec<[Scaled; 4]>) -> Address {
        let base = match parts.iter().rposition(|part| part.1 == 1) {
            Some(position) => parts.remove(position).0,
            None => match parts.pop() {
                Some((index, scale)) => self.times(index, Width::B8, scale.into()),
                None => self.integer(0),
            },
        };
        parts.into_iter().fold(Address::based(base), |address, (index, scale)| {
            Address::based(self.collapse(address)).indexed(index, scale)
        })
    }

    /// An address in one register.
    pub(super) fn collapse(&mut self, address: Address) -> Reg {
        if address.base.is_some() && !address.index.is_some() && address.memory.displacement == 0 {
            return address.base;
        }
        self.once(Inst::with_memory(Opcode::Lea, Width::B8, &[], address))
    }
}
