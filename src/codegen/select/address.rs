//! Takes an address apart into a sum of multiples, of which each instruction set makes its own addressing modes.

use smallvec::SmallVec;

use super::{Select, Selector};
use crate::analysis::Step;
use crate::codegen::Reference;
use crate::codegen::mir::{Address, Anchor, Inst, Reg, Width};
use crate::ir::{Linkage, Op, Symbol, Value};
use crate::processor::Os;

/// How many instructions deep an address is taken apart.
const DEPTH: u32 = 6;

/// Sign-extended values, each times a factor, in the order in which they were found; and a constant.
#[derive(Default)]
pub(crate) struct Sum {
    pub terms: SmallVec<[(Value, i64); 4]>,
    pub displacement: i64,
}

impl<I: Select> Selector<'_, I> {
    pub fn sum(&self, pointer: Value) -> Sum {
        let mut sum = Sum::default();
        self.add_term(&mut sum, pointer, 1, DEPTH);
        sum
    }

    /// The same for a `getelementptr` that is being computed, and so cannot be its own term.
    pub fn sum_of_operands(&self, gep: Value) -> Sum {
        let mut sum = Sum::default();
        self.add_operands(&mut sum, &Step::of(self.function, gep).expect("an address is a sum"), 1, DEPTH);
        sum
    }

    pub fn allocate(&mut self, value: Value, bytes: u32, align_log2: u8) {
        self.entries[value.index()].note = self.out.function.stack.len() as u32;
        self.out.function.new_stack_object(bytes, align_log2);
    }

    /// The address of a symbol or a stack object, in a register.
    pub fn fixed_address(&mut self, value: Value) -> Reg {
        let inst = match (self.anchor(value), self.op(value)) {
            (Some(address), _) => Inst::with_memory(I::ADDRESS, Width::B8, &[], address),
            (None, Op::Address(symbol)) => {
                let cell = Anchor::Got(self.out.reference(Reference::Symbol(symbol)));
                Inst::with_memory(I::LOAD, Width::B8, &[], Address::at(cell))
            }
            _ => unreachable!("a stack object is an anchor"),
        };
        self.hoisted(|this| this.once(inst))
    }

    pub fn anchor(&mut self, value: Value) -> Option<Address> {
        match self.op(value) {
            Op::Alloca { .. } => Some(Address::at(Anchor::Stack(self.entries[value.index()].note))),
            Op::Address(symbol) if self.lies_near(symbol) => {
                Some(Address::at(Anchor::Symbol(self.out.reference(Reference::Symbol(symbol)))))
            }
            _ => None,
        }
    }

    /// Whether it is sure to lie within reach of the code. On macOS the JIT cannot keep variables there.
    fn lies_near(&self, symbol: Symbol) -> bool {
        let item = self.module.item(self.module.unaliased(symbol));
        let lies_apart = self.target.os() == Os::MacOs && item.data().is_some_and(|data| !data.constant);
        self.module.item(symbol).linkage == Linkage::Local && !lies_apart
    }

    fn add_term(&self, sum: &mut Sum, value: Value, factor: i64, depth: u32) {
        if let Some(number) = self.small(value) {
            sum.displacement = sum.displacement.wrapping_add(number.wrapping_mul(factor));
        } else if depth > 0
            && let Some(step) = Step::of(self.function, value)
            && self.opens(sum, value, &step, factor)
        {
            self.add_operands(sum, &step, factor, depth - 1);
        } else if factor != 0 {
            sum.terms.push((value, factor));
        }
    }

    fn add_operands(&self, sum: &mut Sum, step: &Step<Value>, factor: i64, depth: u32) {
        for &(operand, own) in step.terms.iter().rev() {
            self.add_term(sum, operand, factor.wrapping_mul(own), depth);
        }
    }

    /// The constant that a shift or a product multiplies by.
    pub fn multiplier(&self, value: Value) -> Option<i64> {
        Step::of(self.function, value)?.multiplier()
    }

    /// Whether a term is better replaced by its operands.
    fn opens(&self, sum: &Sum, value: Value, step: &Step<Value>, factor: i64) -> bool {
        if step.bits != 64 || !self.is_in_reach(value) {
            return false;
        }
        let [(left, _), (right, _)] = step.terms[..] else {
            let product = step.multiplier().map(|multiplier| multiplier.wrapping_mul(factor));
            return product.is_some_and(|it| matches!(it, 1 | 2 | 4 | 8) || !self.entries[value.index()].is_computed());
        };
        if matches!(self.op(right), Op::Const(_)) {
            return true;
        }
        let is_alone = || sum.terms.iter().all(|&(term, _)| self.is_invariant(term));
        !self.is_invariant(value)
            && is_alone()
            && (step.is_address || self.is_invariant(left) || self.is_invariant(right))
    }

    pub fn table_address(&mut self, table: Value) -> Reg {
        let Op::Literal(entries) = self.op(table) else { unreachable!("only a table of constants has an address") };
        let size = self.ty(table).element().bytes() as usize;
        let entries = self.function.words(entries).iter();
        let bytes: Vec<u8> = entries.flat_map(|entry| entry.to_le_bytes().into_iter().take(size)).collect();
        let address = self.out.constant(&bytes);
        self.once(Inst::with_memory(I::ADDRESS, Width::B8, &[], address))
    }
}
