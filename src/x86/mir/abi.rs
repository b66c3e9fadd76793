//! The System V calling convention: parameters, calls and returns.

use smallvec::SmallVec;

use super::{Address, Anchor, Builder, Class, Inst, Reg, RegSet, Width};
use crate::x86::table::Opcode;
use crate::x86::{Error, Reference};

/// All but `rbx`, `rsp`, `rbp` and `r12` to `r15`.
pub(crate) const CALLER_SAVED: RegSet = ((1 << 56) - 1) & !0xF038;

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
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Callee {
    Direct(Reference),
    Indirect(Reg),
}

pub(crate) type Regs = SmallVec<[Reg; 8]>;

/// Where one register's worth of a value travels: in `reg`, or if that is absent, at `offset` on the stack.
#[derive(Clone, Copy)]
struct Place {
    class: Class,
    width: Width,
    reg: Reg,
    offset: u32,
}

struct Places(SmallVec<[Place; 8]>);

impl Places {
    /// A vector beyond `widest` goes on the stack even if a register is free.
    fn assign(values: &[Passed], mut integers: &[Reg], vector_count: u32, widest: Width) -> Places {
        let mut places = SmallVec::new();
        let mut vectors = 0..vector_count;
        let mut end = 0u32;
        for &value in values {
            let (class, width, count) = match value {
                Passed::Integer => (Class::General, Width::B8, 1),
                Passed::WideInteger => (Class::General, Width::B8, 2),
                Passed::Vector(width) => (Class::Vector, width.max(Width::B8), 1),
            };
            let place = |reg, offset| Place { class, width, reg, offset };
            if class == Class::General && integers.len() >= count {
                places.extend(integers[..count].iter().map(|&reg| place(reg, 0)));
                integers = &integers[count..];
            } else if class == Class::Vector
                && width <= widest
                && let Some(number) = vectors.next()
            {
                places.push(place(Reg::vector(number), 0));
            } else {
                let bytes = width.bytes() * count as u32;
                let start = end.next_multiple_of(bytes);
                places.extend((0..count as u32).map(|half| place(Reg::NONE, start + 8 * half)));
                end = start + bytes;
            }
        }
        Places(places)
    }

    fn of_arguments(values: &[Passed], variadic: bool) -> Places {
        // A variadic function saves just 16 bytes of each vector register.
        let widest = if variadic { Width::B16 } else { Width::B64 };
        Places::assign(values, &INTEGER_ARGUMENTS, VECTOR_ARGUMENTS, widest)
    }

    fn of_results(values: &[Passed]) -> Result<Places, Error> {
        let places = Places::assign(values, &INTEGER_RESULTS, VECTOR_RESULTS, Width::B64);
        if places.0.iter().all(|place| place.reg.is_some()) {
            Ok(places)
        } else {
            Err(Error::Unsupported("a result that does not fit the result registers".into()))
        }
    }

    /// An instruction that stands for these registers. Its width is that of the widest.
    fn boundary(&self, op: Opcode, sources: &[Reg]) -> Inst {
        let in_registers = || self.0.iter().filter(|place| place.reg.is_some());
        let width = in_registers().map(|place| place.width).fold(Width::B8, Width::max);
        Inst::new(op, width, sources).imm(in_registers().fold(0, |set, place| set | place.reg.bit()) as i64)
    }
}

impl Builder {
    /// Begins the first block, and returns a register for each parameter, or two for a wide integer.
    pub fn parameters(&mut self, parameters: &[Passed]) -> Regs {
        let places = Places::of_arguments(parameters, false);
        self.push(places.boundary(Opcode::Entry, &[]));
        self.receive(&places)
    }

    /// Calls a function, and returns the registers of its results.
    pub fn call(
        &mut self,
        callee: Callee,
        (passed, arguments): (&[Passed], &[Reg]),
        results: &[Passed],
        variadic: bool,
    ) -> Result<Regs, Error> {
        let places = Places::of_arguments(passed, variadic);
        let results = Places::of_results(results)?;
        self.send(&places, arguments);
        let mut call = match callee {
            Callee::Indirect(address) => places.boundary(Opcode::CallIndirect, &[address]),
            Callee::Direct(reference) => {
                let memory = Some(Address::at(Anchor::Symbol(self.reference(reference))).memory);
                Inst { memory, ..places.boundary(Opcode::Call, &[]) }
            }
        };
        if variadic {
            let vectors = places.0.iter().filter(|place| place.class == Class::Vector && place.reg.is_some());
            self.push(Inst::new(Opcode::MovImm, Width::B4, &[]).imm(vectors.count() as i64).defining(Reg::RAX));
            call.imm |= Reg::RAX.bit() as i64;
        }
        self.push(call);
        Ok(self.receive(&results))
    }

    /// Ends the block with a return.
    pub fn ret(&mut self, passed: &[Passed], values: &[Reg]) -> Result<(), Error> {
        let places = Places::of_results(passed)?;
        self.send(&places, values);
        self.push(places.boundary(Opcode::Ret, &[]));
        Ok(())
    }

    fn receive(&mut self, places: &Places) -> Regs {
        let regs: Regs = places.0.iter().map(|place| self.function.new_reg(place.class, place.width)).collect();
        for (place, &reg) in places.0.iter().zip(&regs).filter(|(place, _)| place.reg.is_some()) {
            self.copy_to(reg, place.reg);
        }
        for (place, &reg) in places.0.iter().zip(&regs).filter(|(place, _)| !place.reg.is_some()) {
            let address = Address::at(Anchor::Incoming).offset(place.offset as i32);
            self.push(Inst::load(place.class, place.width, address).defining(reg));
        }
        regs
    }

    fn send(&mut self, places: &Places, values: &[Reg]) {
        for (place, &value) in places.0.iter().zip(values).filter(|(place, _)| !place.reg.is_some()) {
            let address = Address::at(Anchor::Outgoing).offset(place.offset as i32);
            self.push(Inst::store(place.class, place.width, address, value));
            let outgoing = &mut self.function.outgoing;
            outgoing.bytes = outgoing.bytes.max(place.offset + place.width.bytes());
            outgoing.align_log2 = outgoing.align_log2.max(place.width as u8);
        }
        for (place, &value) in places.0.iter().zip(values).filter(|(place, _)| place.reg.is_some()) {
            let width = self.function.width(value).min(place.width.max(Width::B16));
            self.push(Inst::copy(width, place.reg, value));
        }
    }
}
