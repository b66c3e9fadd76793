//! Executable memory. It takes the code and data of a module, and leaves them linked and callable.

mod function;
mod image;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod runtime;

use std::io::{self, Write};
use std::marker::PhantomData;
use std::ptr::NonNull;

use indexmap::IndexMap;
use memmap2::MmapRaw;
use rustc_hash::FxBuildHasher;

pub use function::{JitFunction, NativeFn};

use crate::ir::{Module, Signature, Symbol};
use crate::x86::{Code, Target};

#[cfg(not(all(target_arch = "x86_64", target_os = "linux")))]
mod runtime {
    pub(super) const AVAILABLE: bool = false;

    pub(super) fn routine(_: &str) -> Option<usize> {
        None
    }

    pub(super) fn protect(_: *const [u8], _: bool) -> std::io::Result<()> {
        Err(std::io::ErrorKind::Unsupported.into())
    }
}

/// The addresses of the host's functions and data, by name.
pub(crate) type Bindings = IndexMap<String, usize, FxBuildHasher>;

/// Why code cannot be loaded, or a function cannot be had.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JitError {
    /// The host is not Linux on x86-64.
    #[error("the JIT needs Linux on x86-64")]
    UnsupportedHost,
    /// The processor lacks instructions of the target.
    #[error("this processor cannot run code for {0}")]
    UnsupportedTarget(Target),
    /// The code refers to a name that is not defined, bound or built in.
    #[error("@{0} is used, but neither defined nor bound")]
    Unbound(String),
    /// This datum or function lies in a section such as `.init_array`, which only a program's loader runs.
    #[error("@{0} is to run as the program starts or ends, which needs an object file")]
    NeedsLoader(String),
    /// A table holds the 32-bit distance to this name, which the host has placed farther away.
    #[error("@{0} lies too far from a table that holds the distance to it")]
    OutOfReach(String),
    /// The system refuses the memory.
    #[error("cannot map executable memory: {0}")]
    Memory(io::Error),
    /// The perf map cannot be written.
    #[error("cannot write the perf map: {0}")]
    PerfMap(io::Error),
    /// No compiled function has this name.
    #[error("no function @{0} was compiled")]
    NoSuchFunction(String),
    /// The requested type is not that of the function.
    #[error("@{function} does not have the requested type: {difference}")]
    #[non_exhaustive]
    Signature {
        /// The function's name.
        function: String,
        /// The first difference.
        difference: String,
    },
}

struct Export {
    offset: usize,
    size: usize,
    /// `None` for a datum.
    signature: Option<Signature>,
}

/// A compiled module in executable memory, which it frees on drop.
///
/// It is `Send` and `Sync`, and needs neither its compiler nor its module. No page of it is ever
/// writable and executable at once.
pub struct Jit {
    memory: MmapRaw,
    exports: IndexMap<String, Export, FxBuildHasher>,
}

impl Jit {
    pub(crate) fn load(
        module: &Module,
        functions: &[(Symbol, Code)],
        target: Target,
        bindings: &Bindings,
    ) -> Result<Jit, JitError> {
        if !runtime::AVAILABLE {
            return Err(JitError::UnsupportedHost);
        }
        if !target.runs_here() {
            return Err(JitError::UnsupportedTarget(target));
        }
        image::link(module, functions, bindings)
    }

    /// The address of a function or datum that the module defines.
    pub fn address(&self, name: &str) -> Option<*const u8> {
        self.exports.get(name).map(|export| self.memory.as_ptr().wrapping_add(export.offset))
    }

    /// A function, as a pointer of type `F`, which must match its signature in the IR. Any pointer
    /// type matches `ptr`, and either signedness an integer unless that is `signext` or `zeroext`.
    pub fn function<F: NativeFn>(&self, name: &str) -> Result<JitFunction<'_, F>, JitError> {
        let signature = self.exports.get(name).and_then(|export| export.signature.as_ref());
        let address = self.address(name).and_then(|address| NonNull::new(address.cast_mut()));
        let (signature, address) = signature.zip(address).ok_or_else(|| JitError::NoSuchFunction(name.into()))?;
        match function::mismatch::<F>(signature) {
            Some(difference) => Err(JitError::Signature { function: name.into(), difference }),
            None => Ok(JitFunction { pointer: F::from_address(address), code: PhantomData }),
        }
    }

    /// Appends the functions to the file from which `perf` names code that has no object file.
    pub(crate) fn write_perf_map(&self) -> Result<(), JitError> {
        let functions = self.exports.iter().filter(|(_, export)| export.signature.is_some());
        let line = |(name, export): (&String, &Export)| {
            format!("{:x} {:x} {}\n", self.memory.as_ptr().addr() + export.offset, export.size, name.escape_debug())
        };
        let path = format!("/tmp/perf-{}.map", std::process::id());
        let file = std::fs::OpenOptions::new().create(true).append(true).open(path);
        file.and_then(|mut file| file.write_all(functions.map(line).collect::<String>().as_bytes()))
            .map_err(JitError::PerfMap)
    }
}

impl std::fmt::Debug for Jit {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_map().entries(self.exports.keys().map(|name| (name, self.address(name)))).finish()
    }
}
