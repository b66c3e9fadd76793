//! Emits what a calling convention asks for: the copies for parameters, calls and returns.

use smallvec::SmallVec;

use super::convention::{Assignment, Assignments};
use super::{Address, Anchor, Builder, Class, Inst, Isa, Passed, Reg, Width};
use crate::codegen::{Error, Reference};
use crate::ir::Extent;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Callee {
    Direct(Reference),
    Indirect(Reg),
}

pub(crate) type Regs = SmallVec<[Reg; 8]>;

/// An instruction that stands for the registers of these parts. Its width is that of the widest.
fn boundary<I: Isa>(parts: &Assignments, op: I::Opcode, sources: &[Reg]) -> Inst<I> {
    let in_registers = || parts.iter().filter(|part| part.reg.is_some());
    let width = in_registers().map(|part| part.width).fold(Width::B8, Width::max);
    Inst::new(op, width, sources).imm(in_registers().fold(0, |set, part| set | part.reg.bit()) as i64)
}

/// In these, `fixed` counts the values that are no variadic arguments, if the function is variadic.
impl<I: Isa> Builder<I> {
    /// Begins the first block, and returns a register for each parameter, or two for a wide integer.
    pub fn parameters(&mut self, parameters: &[Passed], fixed: Option<usize>) -> Regs {
        let parts = self.function.convention.arguments(parameters, fixed);
        self.push(boundary(&parts, I::ENTRY, &[]));
        let mut regs = self.receive(&parts);
        for (part, reg) in parts.iter().zip(&mut regs) {
            if let Some(width) = part.points_to {
                let vector = self.function.new_reg(Class::Vector, width);
                self.push(I::load(Class::Vector, width, Address::based(*reg)).defining(vector));
                *reg = vector;
            }
        }
        regs
    }

    /// The copies that must be made before a call: where to, from where, and of what.
    pub fn copies(&self, passed: &[Passed], arguments: &[Reg], fixed: Option<usize>) -> Vec<(Address, Reg, Extent)> {
        let copy = |(part, &from): (Assignment, &Reg)| {
            Some((Address::at(Anchor::Outgoing).offset(part.offset as i32), from, part.copied?))
        };
        self.function.convention.arguments(passed, fixed).into_iter().zip(arguments).filter_map(copy).collect()
    }

    /// Calls a function, and returns the registers of its results.
    pub fn call(
        &mut self,
        callee: Callee,
        passed: &[Passed],
        arguments: &[Reg],
        results: &[Passed],
        fixed: Option<usize>,
    ) -> Result<Regs, Error> {
        let convention = self.function.convention;
        let mut parts = convention.arguments(passed, fixed);
        let results = convention.results(results)?;
        let arguments = self.pass_through_memory(&mut parts, arguments);
        self.send(&parts, &arguments);
        self.function.outgoing.bytes = self.function.outgoing.bytes.max(convention.home_bytes());
        let mut call = match callee {
            Callee::Indirect(address) => boundary(&parts, I::CALL_INDIRECT, &[address]),
            Callee::Direct(reference) => {
                let memory = Some(Address::at(Anchor::Symbol(self.reference(reference))).memory);
                Inst { memory, ..boundary(&parts, I::CALL, &[]) }
            }
        };
        if fixed.is_some() && convention.vector_count.is_some() {
            let vectors = parts.iter().filter(|part| part.class == Class::Vector && part.reg.is_some());
            self.push(
                Inst::new(I::NUMBER, Width::B4, &[]).imm(vectors.count() as i64).defining(convention.vector_count),
            );
            call.imm |= convention.vector_count.bit() as i64;
        }
        self.push(call);
        Ok(self.receive(&results))
    }

    /// Ends the block with a return.
    pub fn ret(&mut self, passed: &[Passed], values: &[Reg]) -> Result<(), Error> {
        let parts = self.function.convention.results(passed)?;
        self.send(&parts, values);
        self.push(boundary(&parts, I::RETURN, &[]));
        Ok(())
    }

    /// Gives what travels in each part: for a vector perhaps the address of a copy. A float's twin becomes one more part.
    fn pass_through_memory(&mut self, parts: &mut Assignments, arguments: &[Reg]) -> Regs {
        let mut values = Regs::from_slice(arguments);
        for (index, &argument) in arguments.iter().enumerate() {
            let part = parts[index];
            if part.points_to.is_none() && !part.twin.is_some() {
                continue;
            }
            let width = part.points_to.unwrap_or(Width::B8);
            let copy = self.function.new_stack_object(width.bytes(), width as u8);
            self.push(I::store(Class::Vector, width, copy, argument));
            let word = self.function.new_reg(Class::General, Width::B8);
            if part.twin.is_some() {
                self.push(I::load(Class::General, Width::B8, copy).defining(word));
                parts.push(Assignment { class: Class::General, reg: part.twin, ..part });
                values.push(word);
            } else {
                self.push(Inst::with_memory(I::ADDRESS, Width::B8, &[], copy).defining(word));
                values[index] = word;
            }
        }
        values
    }

    fn receive(&mut self, parts: &Assignments) -> Regs {
        let regs: Regs = parts.iter().map(|part| self.function.new_reg(part.class, part.width)).collect();
        for (part, &reg) in parts.iter().zip(&regs).filter(|(part, _)| part.reg.is_some()) {
            self.copy_to(reg, part.reg);
        }
        for (part, &reg) in parts.iter().zip(&regs).filter(|(part, _)| !part.reg.is_some()) {
            let address = Address::at(Anchor::Incoming).offset(part.offset as i32);
            let fetch = match part.copied {
                Some(_) => Inst::with_memory(I::ADDRESS, Width::B8, &[], address),
                None => I::load(part.class, part.width, address),
            };
            self.push(fetch.defining(reg));
        }
        regs
    }

    fn send(&mut self, parts: &Assignments, values: &[Reg]) {
        for (part, &value) in parts.iter().zip(values).filter(|(part, _)| !part.reg.is_some()) {
            let address = Address::at(Anchor::Outgoing).offset(part.offset as i32);
            if part.copied.is_none() {
                self.push(I::store(part.class, part.width, address, value));
            }
            let outgoing = &mut self.function.outgoing;
            outgoing.bytes = outgoing.bytes.max(part.end());
            outgoing.align_log2 = outgoing.align_log2.max(part.copied.map_or(part.width as u8, |it| it.align_log2));
        }
        for (part, &value) in parts.iter().zip(values).filter(|(part, _)| part.reg.is_some()) {
            let width = self.function.width(value).min(part.width.max(Width::B16));
            self.push(Inst::copy(width, part.reg, value));
        }
    }
}
