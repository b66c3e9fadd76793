//! The reference semantics of scalar and vector IR.
//!
//! The interpreter is slow and strict. It tracks poison lane by lane and byte by byte, checks each
//! access against its allocation, and reports undefined behaviour as a [`Trap`].
//!
//! ```
//! use vplan::interp::{Interpreter, Lanes};
//!
//! let module = vplan::text::parse("define i32 @first(ptr %p) {\n %x = load i32, ptr %p\n ret i32 %x\n}")?;
//! let mut interpreter = Interpreter::new(&module)?;
//! let buffer = interpreter.memory().allocate(&7_i32.to_le_bytes());
//! assert_eq!(interpreter.call("first", &[buffer.into()])?, Lanes::from(7_u32));
//! assert!(interpreter.call("first", &[(buffer + 4).into()]).is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod access;
mod builtins;
mod control;
mod float;
mod integer;
mod lanes;
mod memory;
mod pure;

pub use builtins::Exception;
pub use lanes::Lanes;
pub use memory::Memory;

use crate::ir::{Definition, Module, Symbol, verify_module};

/// Why a run stopped.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// A divisor is zero or poison.
    #[error("division by zero or by poison")]
    DivisionByZero,
    /// The most negative number is divided by -1.
    #[error("division overflows")]
    DivisionOverflow,
    /// Poison decides a branch, is an address, a mask or a length, or reaches a host function.
    #[error("use of poison")]
    Poison,
    /// An access does not lie within one allocation.
    #[error("access outside an allocation")]
    OutOfBounds,
    /// An address is less aligned than its access claims.
    #[error("misaligned access")]
    Misaligned,
    /// A store reaches constant memory.
    #[error("write to a constant")]
    ReadOnly,
    /// Ranges that must be apart overlap.
    #[error("overlapping ranges")]
    Overlap,
    /// Control reaches `unreachable`.
    #[error("`unreachable` is reached")]
    Unreachable,
    /// The run takes more instructions than [`Interpreter::set_fuel`] allows.
    #[error("out of fuel")]
    OutOfFuel,
    /// Calls nest more than 4096 deep, or an object is larger than 1 GiB.
    #[error("out of memory")]
    OutOfMemory,
    /// The callee is not a function with a body or a binding.
    #[error("no such function")]
    NoSuchFunction,
    /// Arguments or a result do not match a signature.
    #[error("the values do not match the signature")]
    Signature,
    /// The module is not well formed.
    #[error("the module is not well formed")]
    Invalid,
    /// An exception leaves the function that was called.
    #[error("an exception is not caught")]
    Uncaught,
}

/// A [`Fault`], and where it happened.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("{place}: {fault}")]
pub struct Trap {
    fault: Fault,
    place: String,
}

impl Trap {
    /// What went wrong.
    pub fn fault(&self) -> Fault {
        self.fault
    }
}

type Host<'m> = Box<dyn FnMut(&mut Memory, &[Lanes]) -> Result<Lanes, Exception> + 'm>;

/// Where functions seem to lie: no allocation is there.
const FUNCTIONS: u64 = (1 << 60) - (1 << 28);

/// Runs the functions of one module.
pub struct Interpreter<'m> {
    module: &'m Module,
    memory: Memory,
    /// By symbol.
    addresses: Vec<u64>,
    /// By symbol.
    hosts: Vec<Option<Host<'m>>>,
    /// Those that have been thrown in this call.
    exceptions: Vec<Exception>,
    fuel: u64,
    /// Whether `llvm.fmuladd` rounds once, if the user has said.
    fuse: Option<bool>,
    exact: bool,
}

impl<'m> Interpreter<'m> {
    /// Verifies the module and allocates its data.
    pub fn new(module: &'m Module) -> Result<Interpreter<'m>, Trap> {
        verify_module(module).map_err(|error| Trap { fault: Fault::Invalid, place: error.to_string() })?;
        let mut memory = Memory::new();
        let mut addresses = Vec::new();
        for (symbol, item) in module.symbols() {
            addresses.push(match &item.definition {
                Definition::Data(data) if item.is_defined() => memory
                    .reserve(data.size, data.align_log2, 0)
                    .map_err(|fault| Trap { fault, place: format!("in @{}", module.name(symbol)) })?,
                _ => FUNCTIONS + u64::from(symbol.0),
            });
        }
        for (symbol, item) in module.symbols() {
            if let Some((target, offset)) = item.aliasee {
                addresses[symbol.0 as usize] = addresses[target.0 as usize].wrapping_add_signed(offset);
            }
        }
        let hosts = addresses.iter().map(|_| None).collect();
        let mut interpreter = Interpreter {
            module,
            memory,
            addresses,
            hosts,
            exceptions: Vec::new(),
            fuel: 100_000_000,
            fuse: None,
            exact: true,
        };
        interpreter.initialize_data()?;
        Ok(interpreter)
    }

    /// The memory that the program sees.
    pub fn memory(&mut self) -> &mut Memory {
        &mut self.memory
    }

    /// The address of a function or a datum.
    pub fn address(&self, name: &str) -> Option<u64> {
        self.module.lookup(name).map(|symbol| self.addresses[symbol.0 as usize])
    }

    /// Gives a declared function its meaning. A name that the module lacks is ignored. The C math
    /// functions, `memcmp` and `bcmp` need no binding.
    pub fn bind(&mut self, name: &str, mut host: impl FnMut(&mut Memory, &[Lanes]) -> Lanes + 'm) {
        self.bind_throwing(name, move |memory, arguments| Ok(host(memory, arguments)));
    }

    /// The same for a function that may throw.
    pub fn bind_throwing(
        &mut self,
        name: &str,
        host: impl FnMut(&mut Memory, &[Lanes]) -> Result<Lanes, Exception> + 'm,
    ) {
        if let Some(symbol) = self.module.lookup(name) {
            self.hosts[symbol.0 as usize] = Some(Box::new(host));
        }
    }

    /// Sets how many instructions one [`call`](Self::call) may run; 100 million at first.
    pub fn set_fuel(&mut self, instructions: u64) {
        self.fuel = instructions;
    }

    /// Sets whether `llvm.fmuladd` rounds once. At first it rounds twice.
    pub fn set_fused_multiply_add(&mut self, fuse: bool) {
        self.fuse = Some(fuse);
    }

    /// Runs a function. Each argument is truncated to its parameter's type.
    pub fn call(&mut self, name: &str, arguments: &[Lanes]) -> Result<Lanes, Trap> {
        let callee = self.address(name).ok_or(Fault::NoSuchFunction).and_then(|address| self.function_at(address));
        self.exceptions.clear();
        let first = callee.and_then(|symbol| self.enter(symbol, arguments.to_vec()));
        self.run(first.map_err(|fault| Trap { fault, place: format!("calling @{name}") })?)
    }

    /// Whether each float operation so far had one right result. If not, some flag lets compiled code round
    /// differently, or `llvm.fmuladd` ran before [its rounding](Self::set_fused_multiply_add) was set.
    pub fn is_exact(&self) -> bool {
        self.exact
    }

    fn initialize_data(&mut self) -> Result<(), Trap> {
        for (symbol, item) in self.module.symbols() {
            let Definition::Data(data) = &item.definition else { continue };
            let Some(bytes) = &data.bytes else { continue };
            let start = self.addresses[symbol.0 as usize];
            let trap = |fault| Trap { fault, place: format!("in @{}", self.module.name(symbol)) };
            self.memory.write(start, bytes).map_err(trap)?;
            for pointer in &data.pointers {
                let contents = pointer.contents(start, self.addresses[pointer.target.0 as usize]);
                let contents = contents.ok_or_else(|| trap(Fault::OutOfBounds))?;
                self.memory.write(start + pointer.offset, &contents).map_err(trap)?;
            }
            if data.constant {
                self.memory.protect(start);
            }
        }
        Ok(())
    }

    fn function_at(&self, address: u64) -> Result<Symbol, Fault> {
        let index = address.checked_sub(FUNCTIONS).filter(|&index| index < self.addresses.len() as u64);
        index.map(|index| Symbol(index as u32)).ok_or(Fault::NoSuchFunction)
    }
}
