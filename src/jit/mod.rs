//! Executable memory. It takes the code and data of a module, and leaves them linked and callable.

mod function;
mod guest;
mod host;
mod image;
mod memory;
mod tables;

use std::io;
use std::marker::PhantomData;
use std::ptr::NonNull;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

pub use function::{JitFunction, NativeFn};

use crate::codegen::Code;
use crate::ir::{Abi, Module, Signature, Symbol};
use crate::isa;
use crate::object::Format;
use crate::processor::{Os, Target};

/// Who is told about loaded code.
#[derive(Clone, Copy, PartialEq, Debug, Default)]
pub(crate) struct Tools {
    pub perf_map: bool,
    pub jitdump: bool,
    pub debugger: bool,
}

/// The announcement of code on a system that has none of the tools.
#[cfg(not(all(any(target_arch = "x86_64", target_arch = "aarch64"), target_os = "linux")))]
enum NoTools {}

#[cfg(not(all(any(target_arch = "x86_64", target_arch = "aarch64"), target_os = "linux")))]
impl NoTools {
    fn new(_: &[Loaded<'_>], _: Tools, _: &Format) -> Result<NoTools, JitError> {
        Err(JitError::UnsupportedTool)
    }
}

/// A function at its address.
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux has tools to tell"))]
struct Loaded<'a> {
    name: &'a str,
    address: u64,
    code: &'a Code,
}

/// The addresses of the functions that run as a module starts and ends, in order.
#[derive(Default)]
pub(crate) struct Startup {
    constructors: Vec<usize>,
    destructors: Vec<usize>,
    /// The name of the first datum that lists any.
    first_list: Option<String>,
}

impl Startup {
    /// An error unless there is nothing to run.
    pub fn refuse(self) -> Result<(), JitError> {
        self.first_list.map_or(Ok(()), |name| Err(JitError::NeedsLoader(name)))
    }
}

/// The addresses of the host's functions and data, by name.
pub(crate) type Bindings = IndexMap<String, usize, FxBuildHasher>;

/// Why code cannot be loaded, or a function cannot be had.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JitError {
    /// The host is neither Linux nor macOS on x86-64 or AArch64, nor Windows on x86-64.
    #[error("the JIT needs Linux or macOS on x86-64 or AArch64, or Windows on x86-64")]
    UnsupportedHost,
    /// The processor lacks instructions of the target, or that is for another system.
    #[error("{}", why_not_here(*.0))]
    UnsupportedTarget(Target),
    /// A perf map, a jitdump file or registering with GDB was asked for, outside Linux.
    #[error("perf and GDB can be told about code only on Linux")]
    UnsupportedTool,
    /// The code refers to a name that is not defined, bound or built in.
    #[error("@{0} is used, but neither defined nor bound")]
    Unbound(String),
    /// This datum or function lies in a section that a program's loader runs. For `.init_array` and `.fini_array`,
    /// [`Compiled::load_and_construct`](crate::Compiled::load_and_construct) does that.
    #[error("@{0} is to run as the program starts or ends, which needs an object file or `load_and_construct`")]
    NeedsLoader(String),
    /// A table holds the 32-bit distance to this name, which the host has placed farther away.
    #[error("@{0} lies too far from a table that holds the distance to it")]
    OutOfReach(String),
    /// The module has so much code that a call in this function cannot reach its callee: on AArch64, over 128 MiB.
    #[error("the module has too much code for the calls of @{0} to reach")]
    TooLarge(String),
    /// The system refuses the memory.
    #[error("cannot map executable memory: {0}")]
    Memory(io::Error),
    /// The perf map cannot be written.
    #[error("cannot write the perf map: {0}")]
    PerfMap(io::Error),
    /// The jitdump file cannot be written.
    #[error("cannot write the jitdump file: {0}")]
    Jitdump(io::Error),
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

fn why_not_here(target: Target) -> String {
    if target.for_os(Os::HOST).runs_here() {
        return format!("this system cannot run code for {}", target.os());
    }
    format!("this processor cannot run code for {target}")
}

struct Export {
    address: usize,
    /// `None` for a datum.
    signature: Option<Signature>,
}

/// A compiled module in executable memory, which it frees on drop.
///
/// It is `Send` and `Sync`, and needs neither its compiler nor its module. No page of it is ever
/// writable and executable at once; on Apple silicon that holds for each thread.
pub struct Jit {
    /// It must be dropped before the memory.
    guest: guest::Guest,
    _memory: host::Memory,
    /// What the module was read for.
    abi: Abi,
    exports: IndexMap<String, Export, FxBuildHasher>,
}

impl Jit {
    pub(crate) fn load(
        module: &Module,
        functions: &[(Symbol, Code)],
        target: Target,
        bindings: &Bindings,
        tools: Tools,
    ) -> Result<(Jit, Startup), JitError> {
        if !host::IS_SUPPORTED {
            return Err(JitError::UnsupportedHost);
        }
        if !target.runs_here() {
            return Err(JitError::UnsupportedTarget(target));
        }
        let format = isa::format(target);
        let (mut jit, startup) = image::link(module, functions, bindings, format)?;
        if tools != Tools::default() {
            let mut loaded = Vec::new();
            for (symbol, code) in functions {
                let name = module.name(*symbol);
                loaded.extend(jit.address(name).map(|address| Loaded { name, address: address.addr() as u64, code }));
            }
            jit.guest.announce(&loaded, tools, format)?;
        }
        Ok((jit, startup))
    }

    /// # Safety
    /// The startup is this code's own, and each of its functions is sound to call in its time.
    pub(crate) unsafe fn construct(&mut self, startup: Startup) {
        // SAFETY: the caller promises it.
        unsafe { self.guest.construct(&startup.constructors, startup.destructors) }
    }

    /// The address of a function or datum that the module defines.
    pub fn address(&self, name: &str) -> Option<*const u8> {
        self.exports.get(name).map(|export| std::ptr::with_exposed_provenance(export.address))
    }

    /// A function, as a pointer of type `F`, which must match its signature in the IR. Any pointer
    /// type matches `ptr`, and either signedness an integer unless that is `signext` or `zeroext`.
    pub fn function<F: NativeFn>(&self, name: &str) -> Result<JitFunction<'_, F>, JitError> {
        let signature = self.exports.get(name).and_then(|export| export.signature.as_ref());
        let address = self.address(name).and_then(|address| NonNull::new(address.cast_mut()));
        let (signature, address) = signature.zip(address).ok_or_else(|| JitError::NoSuchFunction(name.into()))?;
        match function::mismatch::<F>(signature, self.abi) {
            Some(difference) => Err(JitError::Signature { function: name.into(), difference }),
            None => Ok(JitFunction { pointer: F::from_address(address), code: PhantomData }),
        }
    }
}

impl std::fmt::Debug for Jit {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_map().entries(self.exports.keys().map(|name| (name, self.address(name)))).finish()
    }
}
