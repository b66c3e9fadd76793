//! The System V calling convention: parameters, calls and returns.

use smallvec::SmallVec;

use super::reg::{GENERAL, HIGH_VECTORS, LOW_VECTORS, MASKS, span};
use super::{Address, Anchor, Builder, Class, Inst, Reg, RegSet, Width};
use crate::ir::Extent;
use crate::x86::table::Opcode;
use crate::x86::{Error, Reference};

const CALLEE_SAVED: RegSet =
    Reg::RBX.bit() | Reg::RSP.bit() | Reg::RBP.bit() | span(Reg::general(12), Reg::general(15));
pub(crate) const CALLER_SAVED: RegSet = (GENERAL | MASKS | LOW_VECTORS | HIGH_VECTORS) & !CALLEE_SAVED;

const INTEGER_ARGUMENTS: [Reg; 6] = [Reg::RDI, Reg::RSI, Reg::RDX, Reg::RCX, Reg::general(8), Reg::general(9)];
const VECTOR_ARGUMENTS: u32 = 8;
pub(crate) const INTEGER_RESULTS: [Reg; 3] = [Reg::RAX, Reg::RDX, Reg::RCX];
pub(crate) const VECTOR_RESULTS: u32 = 4;

/// How a value travels.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Passed {
    Integer,
    /// An `i128`: two registers, low half first, or else an aligned place on the stack.
    WideInteger,
    /// A float (`B4` or `B8`) or a vector.
    Vector(Width),
    /// Memory that is copied to the stack. Its register holds its address.
    Copied(Extent),
}

/// What some parameters take up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Taken {
    pub integers: u32,
    pub vectors: u32,
    pub stack_bytes: u32,
}

impl Taken {
    /// By the fixed parameters of a variadic function.
    pub fn by(parameters: &[Passed]) -> Taken {
        let parts = Assignments::of_arguments(parameters, true).0;
        let count = |class| parts.iter().filter(|part| part.reg.is_some() && part.class == class).count() as u32;
        let stack_bytes = parts.iter().filter(|part| !part.reg.is_some()).map(Assignment::end).fold(0, u32::max);
        Taken { integers: count(Class::General), vectors: count(Class::Vector), stack_bytes }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Callee {
    Direct(Reference),
    Indirect(Reg),
}

pub(crate) type Regs = SmallVec<[Reg; 8]>;

/// Where one register's worth of a value travels: in `reg`, or if that is absent, at `offset` on the stack.
#[derive(Clone, Copy)]
struct Assignment {
    class: Class,
    width: Width,
    reg: Reg,
    offset: u32,
    copied: Option<Extent>,
}

impl Assignment {
    /// Where it ends on the stack.
    fn end(&self) -> u32 {
        self.offset.saturating_add(self.copied.map_or(self.width.bytes(), |it| it.bytes.max(1).next_multiple_of(8)))
    }
}

struct Assignments(SmallVec<[Assignment; 8]>);

impl Assignments {
    /// A vector beyond `widest` goes on the stack even if a register is free.
    fn new(values: &[Passed], mut integers: &[Reg], vector_count: u32, widest: Width) -> Assignments {
        let mut parts: SmallVec<[Assignment; 8]> = SmallVec::new();
        let mut vectors = 0..vector_count;
        let mut end = 0u32;
        for &value in values {
            let (class, width, count) = match value {
                Passed::Integer => (Class::General, Width::B8, 1),
                Passed::WideInteger => (Class::General, Width::B8, 2),
                Passed::Vector(width) => (Class::Vector, width.max(Width::B8), 1),
                Passed::Copied(extent) => {
                    let offset = end.next_multiple_of(1 << extent.align_log2.min(30));
                    parts.push(Assignment {
                        class: Class::General,
                        width: Width::B8,
                        reg: Reg::NONE,
                        offset,
                        copied: Some(extent),
                    });
                    // A frame of this size is refused.
                    end = parts[parts.len() - 1].end().min(1 << 31);
                    continue;
                }
            };
            let part = |reg, offset| Assignment { class, width, reg, offset, copied: None };
            if class == Class::General && integers.len() >= count {
                parts.extend(integers[..count].iter().map(|&reg| part(reg, 0)));
                integers = &integers[count..];
            } else if class == Class::Vector
                && width <= widest
                && let Some(number) = vectors.next()
            {
                parts.push(part(Reg::vector(number), 0));
            } else {
                let bytes = width.bytes() * count as u32;
                let start = end.next_multiple_of(bytes);
                parts.extend((0..count as u32).map(|half| part(Reg::NONE, start + 8 * half)));
                end = start + bytes;
            }
        }
        Assignments(parts)
    }

    fn of_arguments(values: &[Passed], variadic: bool) -> Assignments {
        // A variadic function saves just 16 bytes of each vector register.
        let widest = if variadic { Width::B16 } else { Width::B64 };
        Assignments::new(values, &INTEGER_ARGUMENTS, VECTOR_ARGUMENTS, widest)
    }

    fn of_results(values: &[Passed]) -> Result<Assignments, Error> {
        let parts = Assignments::new(values, &INTEGER_RESULTS, VECTOR_RESULTS, Width::B64);
        if parts.0.iter().all(|part| part.reg.is_some()) {
            Ok(parts)
        } else {
            Err(Error::Unsupported("a result that does not fit the result registers".into()))
        }
    }

    /// An instruction that stands for these registers. Its width is that of the widest.
    fn boundary(&self, op: Opcode, sources: &[Reg]) -> Inst {
        let in_registers = || self.0.iter().filter(|part| part.reg.is_some());
        let width = in_registers().map(|part| part.width).fold(Width::B8, Width::max);
        Inst::new(op, width, sources).imm(in_registers().fold(0, |set, part| set | part.reg.bit()) as i64)
    }
}

impl Builder {
    /// Begins the first block, and returns a register for each parameter, or two for a wide integer.
    pub fn parameters(&mut self, parameters: &[Passed], variadic: bool) -> Regs {
        let parts = Assignments::of_arguments(parameters, variadic);
        self.push(parts.boundary(Opcode::Entry, &[]));
        self.receive(&parts)
    }

    /// The copies that must be made before a call: where to, from where, and of what.
    pub fn copies(passed: &[Passed], arguments: &[Reg], variadic: bool) -> Vec<(Address, Reg, Extent)> {
        let copy = |(part, &from): (Assignment, &Reg)| {
            Some((Address::at(Anchor::Outgoing).offset(part.offset as i32), from, part.copied?))
        };
        Assignments::of_arguments(passed, variadic).0.into_iter().zip(arguments).filter_map(copy).collect()
    }

    /// Calls a function, and returns the registers of its results.
    pub fn call(
        &mut self,
        callee: Callee,
        passed: &[Passed],
        arguments: &[Reg],
        results: &[Passed],
        variadic: bool,
    ) -> Result<Regs, Error> {
        let parts = Assignments::of_arguments(passed, variadic);
        let results = Assignments::of_results(results)?;
        self.send(&parts, arguments);
        let mut call = match callee {
            Callee::Indirect(address) => parts.boundary(Opcode::CallIndirect, &[address]),
            Callee::Direct(reference) => {
                let memory = Some(Address::at(Anchor::Symbol(self.reference(reference))).memory);
                Inst { memory, ..parts.boundary(Opcode::Call, &[]) }
            }
        };
        if variadic {
            let vectors = parts.0.iter().filter(|part| part.class == Class::Vector && part.reg.is_some());
            self.push(Inst::new(Opcode::MovImm, Width::B4, &[]).imm(vectors.count() as i64).defining(Reg::RAX));
            call.imm |= Reg::RAX.bit() as i64;
        }
        self.push(call);
        Ok(self.receive(&results))
    }

    /// Ends the block with a return.
    pub fn ret(&mut self, passed: &[Passed], values: &[Reg]) -> Result<(), Error> {
        let parts = Assignments::of_results(passed)?;
        self.send(&parts, values);
        self.push(parts.boundary(Opcode::Ret, &[]));
        Ok(())
    }

    fn receive(&mut self, parts: &Assignments) -> Regs {
        let regs: Regs = parts.0.iter().map(|part| self.function.new_reg(part.class, part.width)).collect();
        for (part, &reg) in parts.0.iter().zip(&regs).filter(|(part, _)| part.reg.is_some()) {
            self.copy_to(reg, part.reg);
        }
        for (part, &reg) in parts.0.iter().zip(&regs).filter(|(part, _)| !part.reg.is_some()) {
            let address = Address::at(Anchor::Incoming).offset(part.offset as i32);
            let fetch = match part.copied {
                Some(_) => Inst::with_memory(Opcode::Lea, Width::B8, &[], address),
                None => Inst::load(part.class, part.width, address),
            };
            self.push(fetch.defining(reg));
        }
        regs
    }

    fn send(&mut self, parts: &Assignments, values: &[Reg]) {
        for (part, &value) in parts.0.iter().zip(values).filter(|(part, _)| !part.reg.is_some()) {
            let address = Address::at(Anchor::Outgoing).offset(part.offset as i32);
            if part.copied.is_none() {
                self.push(Inst::store(part.class, part.width, address, value));
            }
            let outgoing = &mut self.function.outgoing;
            outgoing.bytes = outgoing.bytes.max(part.end());
            outgoing.align_log2 = outgoing.align_log2.max(part.copied.map_or(part.width as u8, |it| it.align_log2));
        }
        for (part, &value) in parts.0.iter().zip(values).filter(|(part, _)| part.reg.is_some()) {
            let width = self.function.width(value).min(part.width.max(Width::B16));
            self.push(Inst::copy(width, part.reg, value));
        }
    }
}
