//! Calling conventions: parameters, calls and returns.

use smallvec::SmallVec;

use super::{Address, Anchor, Builder, Class, Inst, Isa, Reg, RegSet, Width};
use crate::codegen::{Error, Reference};
use crate::ir::Extent;

/// What a calling convention does with each register.
pub(crate) struct CallingConvention {
    pub caller_saved: RegSet,
    /// The vector registers of which a callee keeps only the low `kept_width`.
    pub partly_kept: RegSet,
    pub kept_width: Width,
    /// Those that are never handed out.
    pub reserved: RegSet,
    /// It remembers the stack pointer from before that is aligned or moved.
    pub frame_pointer: Reg,
    /// It stands in for a stack pointer that moves after the prologue.
    pub base_pointer: Reg,
    /// The bytes below the stack pointer that a function without calls may use.
    pub red_zone: i64,
    pub integer_arguments: &'static [Reg],
    /// The first two also bring an exception to its landing pad.
    pub integer_results: &'static [Reg],
    /// Arguments and results take so many vector registers from this one on.
    pub first_vector: Reg,
    pub vector_arguments: u32,
    pub vector_results: u32,
    /// How many of those LLVM returns scalar floats in.
    pub float_results: u32,
    /// Whether a wide argument starts at an even register, and leaves none to later arguments if it does not fit.
    pub aligns_pairs: bool,
    /// Where the address of a result in memory is passed, unless that is as the first argument.
    pub result_address: Reg,
    /// Where a variadic callee is told how many vector registers it gets, if it is.
    pub vector_count: Reg,
}

/// How a value travels.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Passed {
    Integer,
    /// An `i128`: two registers, low half first, or else an aligned place on the stack.
    WideInteger,
    /// The address of a result in memory.
    ResultAddress,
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
    pub fn by<I: Isa>(parameters: &[Passed]) -> Taken {
        let parts = Assignments::of_arguments::<I>(parameters, true).0;
        let is_taken = |reg: &Reg| parts.iter().any(|part| part.reg == *reg);
        let registers = I::CONVENTION.integer_arguments;
        let is_spilled =
            parts.iter().any(|part| !part.reg.is_some() && part.copied.is_none() && part.class == Class::General);
        let integers = match is_spilled && I::CONVENTION.aligns_pairs {
            true => registers.len(),
            false => registers.iter().rposition(is_taken).map_or(0, |last| last + 1),
        };
        let vectors = parts.iter().filter(|part| part.reg.is_some() && part.class == Class::Vector).count();
        let stack_bytes = parts.iter().filter(|part| !part.reg.is_some()).map(Assignment::end).fold(0, u32::max);
        Taken { integers: integers as u32, vectors: vectors as u32, stack_bytes }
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
    fn new<I: Isa>(
        values: &[Passed],
        mut integers: &[Reg],
        vector_count: u32,
        widest: Width,
        aligns_pairs: bool,
    ) -> Assignments {
        let mut parts: SmallVec<[Assignment; 8]> = SmallVec::new();
        let mut vectors = 0..vector_count;
        let mut end = 0u32;
        for &value in values {
            let (class, width, count) = match value {
                Passed::Integer | Passed::ResultAddress => (Class::General, Width::B8, 1),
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
            if count == 2 && aligns_pairs {
                integers = &integers[integers.len() % 2..];
            }
            if value == Passed::ResultAddress && I::CONVENTION.result_address.is_some() {
                parts.push(part(I::CONVENTION.result_address, 0));
            } else if class == Class::General && integers.len() >= count {
                parts.extend(integers[..count].iter().map(|&reg| part(reg, 0)));
                integers = &integers[count..];
            } else if class == Class::Vector
                && width <= widest
                && let Some(number) = vectors.next()
            {
                parts.push(part(Reg(I::CONVENTION.first_vector.0 + number), 0));
            } else {
                let bytes = width.bytes() * count as u32;
                let start = end.next_multiple_of(bytes);
                parts.extend((0..count as u32).map(|half| part(Reg::NONE, start + 8 * half)));
                end = start + bytes;
            }
        }
        Assignments(parts)
    }

    fn of_arguments<I: Isa>(values: &[Passed], variadic: bool) -> Assignments {
        // A variadic function saves just 16 bytes of each vector register.
        let widest = if variadic { Width::B16 } else { Width::B64 };
        Assignments::new::<I>(
            values,
            I::CONVENTION.integer_arguments,
            I::CONVENTION.vector_arguments,
            widest,
            I::CONVENTION.aligns_pairs,
        )
    }

    fn of_results<I: Isa>(values: &[Passed]) -> Result<Assignments, Error> {
        let parts = Assignments::new::<I>(
            values,
            I::CONVENTION.integer_results,
            I::CONVENTION.vector_results,
            Width::B64,
            false,
        );
        if parts.0.iter().all(|part| part.reg.is_some()) {
            Ok(parts)
        } else {
            Err(Error::Unsupported("a result that does not fit the result registers".into()))
        }
    }

    /// An instruction that stands for these registers. Its width is that of the widest.
    fn boundary<I: Isa>(&self, op: I::Opcode, sources: &[Reg]) -> Inst<I> {
        let in_registers = || self.0.iter().filter(|part| part.reg.is_some());
        let width = in_registers().map(|part| part.width).fold(Width::B8, Width::max);
        Inst::new(op, width, sources).imm(in_registers().fold(0, |set, part| set | part.reg.bit()) as i64)
    }
}

impl<I: Isa> Builder<I> {
    /// Begins the first block, and returns a register for each parameter, or two for a wide integer.
    pub fn parameters(&mut self, parameters: &[Passed], variadic: bool) -> Regs {
        let parts = Assignments::of_arguments::<I>(parameters, variadic);
        self.push(parts.boundary(I::ENTRY, &[]));
        self.receive(&parts)
    }

    /// The copies that must be made before a call: where to, from where, and of what.
    pub fn copies(passed: &[Passed], arguments: &[Reg], variadic: bool) -> Vec<(Address, Reg, Extent)> {
        let copy = |(part, &from): (Assignment, &Reg)| {
            Some((Address::at(Anchor::Outgoing).offset(part.offset as i32), from, part.copied?))
        };
        Assignments::of_arguments::<I>(passed, variadic).0.into_iter().zip(arguments).filter_map(copy).collect()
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
        let parts = Assignments::of_arguments::<I>(passed, variadic);
        let results = Assignments::of_results::<I>(results)?;
        self.send(&parts, arguments);
        let mut call = match callee {
            Callee::Indirect(address) => parts.boundary(I::CALL_INDIRECT, &[address]),
            Callee::Direct(reference) => {
                let memory = Some(Address::at(Anchor::Symbol(self.reference(reference))).memory);
                Inst { memory, ..parts.boundary(I::CALL, &[]) }
            }
        };
        if variadic && I::CONVENTION.vector_count.is_some() {
            let vectors = parts.0.iter().filter(|part| part.class == Class::Vector && part.reg.is_some());
            self.push(
                Inst::new(I::NUMBER, Width::B4, &[]).imm(vectors.count() as i64).defining(I::CONVENTION.vector_count),
            );
            call.imm |= I::CONVENTION.vector_count.bit() as i64;
        }
        self.push(call);
        Ok(self.receive(&results))
    }

    /// Ends the block with a return.
    pub fn ret(&mut self, passed: &[Passed], values: &[Reg]) -> Result<(), Error> {
        let parts = Assignments::of_results::<I>(passed)?;
        self.send(&parts, values);
        self.push(parts.boundary(I::RETURN, &[]));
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
                Some(_) => Inst::with_memory(I::ADDRESS, Width::B8, &[], address),
                None => I::load(part.class, part.width, address),
            };
            self.push(fetch.defining(reg));
        }
        regs
    }

    fn send(&mut self, parts: &Assignments, values: &[Reg]) {
        for (part, &value) in parts.0.iter().zip(values).filter(|(part, _)| !part.reg.is_some()) {
            let address = Address::at(Anchor::Outgoing).offset(part.offset as i32);
            if part.copied.is_none() {
                self.push(I::store(part.class, part.width, address, value));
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
