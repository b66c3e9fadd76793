//! Takes a module through all the stages.
//!
//! ```text
//! module ─▶ prepare ─▶ vectorize ─▶ finish ─▶ codegen ─▶ JIT | object | assembly
//!                                          └▶ vector IR
//! ```

mod error;
mod extract;
#[cfg(feature = "json")]
mod json;
mod options;
mod passes;
mod tune;

use std::time::Duration;

pub use error::Error;
#[cfg(feature = "json")]
pub use json::reports_to_json;
pub use options::{Effort, Options};
pub use tune::{Trial, Tuning};

use crate::codegen::{Code, Counters};
use crate::ir::{Definition, Module, Symbol};
use crate::isa;
use crate::jit::{Bindings, Jit, Startup};
use crate::object::{assembly, binary};
use crate::target::{Machine, MachineModel, Modelled};
use crate::vectorize::{BlockReport, LoopReport, NestReport};
use error::contain;
use passes::{BackEnd, Log, Session};

/// Compiles modules. No result depends on an earlier one, and threads may share it.
///
/// ```
/// use vplan::{Compiler, Options};
///
/// extern "C" fn twice(x: i32) -> i32 {
///     2 * x
/// }
///
/// let module = vplan::text::parse(
///     "declare i32 @twice(i32)
///      define i32 @f(i32 %x) {
///        %y = call i32 @twice(i32 %x)
///        ret i32 %y
///      }",
/// )?;
/// let jit = Compiler::new(Options::new()).bind("twice", twice as *const ()).jit(&module)?;
/// let f = jit.function::<unsafe extern "C" fn(i32) -> i32>("f")?;
/// // SAFETY: `f` accepts any number, and `twice` is what the module declares.
/// assert_eq!(unsafe { f(21) }, 42);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Compiler {
    options: Options,
    bindings: Bindings,
}

impl Compiler {
    /// A compiler with no bindings.
    pub fn new(options: Options) -> Compiler {
        Compiler { options, bindings: Bindings::default() }
    }

    /// Tells the JIT the address of a function or datum that modules declare. The C math and memory
    /// functions need no binding, though one overrides them.
    pub fn bind<T>(&mut self, name: &str, address: *const T) -> &mut Compiler {
        self.bindings.insert(name.into(), address.expose_provenance());
        self
    }

    /// Stops at vector IR, for another back end to take.
    pub fn vectorize(&self, module: &Module) -> Result<Vectorized, Error> {
        self.vectorize_on(module, &*isa::machine(self.options.target))
    }

    /// The same for a machine of the caller's own, in place of the options' target.
    pub fn vectorize_for(&self, module: &Module, machine: &dyn MachineModel) -> Result<Vectorized, Error> {
        self.vectorize_on(module, &Modelled::new(machine).map_err(Error::Unsupported)?)
    }

    fn vectorize_on(&self, module: &Module, machine: &dyn Machine) -> Result<Vectorized, Error> {
        contain(|| {
            let mut session = Session::start(module, self, machine)?;
            let mut output = module.clone();
            for (symbol, signature, body) in module.functions() {
                output.set_body(symbol, session.vectorize(symbol, signature, body, BackEnd::Other)?.0);
            }
            Ok(Vectorized { module: output, log: session.finish()? })
        })
    }

    /// Makes machine code. An `internal` function that nothing refers to any longer gets none.
    pub fn compile<'a>(&'a self, module: &'a Module) -> Result<Compiled<'a>, Error> {
        contain(|| {
            let machine = isa::machine(self.options.target);
            let mut session = Session::start(module, self, &*machine)?;
            let mut pending = roots(module);
            let mut seen = vec![false; module.items.len()];
            let mut functions = Vec::new();
            while let Some(symbol) = pending.pop().map(|symbol| module.unaliased(symbol)) {
                if let Definition::Function { signature, body: Some(body), .. } = &module.item(symbol).definition
                    && !std::mem::replace(&mut seen[symbol.0 as usize], true)
                {
                    let function = session.vectorize(symbol, signature, body, BackEnd::Own)?;
                    let code = session.generate(symbol, signature, function)?;
                    pending.extend(code.symbols());
                    functions.push((symbol, code));
                }
            }
            Ok(Compiled { compiler: self, module, functions, log: session.finish()? })
        })
    }

    /// Makes machine code and loads it into this process.
    pub fn jit(&self, module: &Module) -> Result<Jit, Error> {
        self.compile(module)?.load()
    }
}

/// The symbols that are reachable without running any code, the first one last.
fn roots(module: &Module) -> Vec<Symbol> {
    let exported = module.symbols().filter(|(_, item)| item.is_root()).map(|(symbol, _)| symbol);
    let in_tables = module.data().flat_map(|(_, data, _)| &data.pointers).map(|pointer| pointer.target);
    let mut roots: Vec<Symbol> = exported.chain(in_tables).collect();
    roots.reverse();
    roots
}

/// A module after vectorizing.
#[derive(Clone, Debug)]
pub struct Vectorized {
    module: Module,
    log: Log,
}

impl Vectorized {
    /// What became of each loop, in order.
    pub fn loops(&self) -> &[LoopReport] {
        &self.log.reports.loops
    }

    /// The nests of loops that could run in another order, and what became of each.
    pub fn nests(&self) -> &[NestReport] {
        &self.log.reports.nests
    }

    /// The straight-line code in which like operations were packed.
    pub fn packed_blocks(&self) -> &[BlockReport] {
        &self.log.reports.blocks
    }

    /// The vector IR.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// The IR after each pass that [`Options::print_after`] names, under a comment with the pass and the function.
    pub fn printed_ir(&self) -> &str {
        &self.log.printed_ir
    }

    /// The time that each pass took, in order, if [`Options::time_passes`] is set.
    pub fn timings(&self) -> &[(&'static str, Duration)] {
        &self.log.timings
    }
}

/// The machine code of a module.
#[derive(Clone, Debug)]
pub struct Compiled<'a> {
    compiler: &'a Compiler,
    module: &'a Module,
    functions: Vec<(Symbol, Code)>,
    log: Log,
}

impl Compiled<'_> {
    /// What became of each loop, in order.
    pub fn loops(&self) -> &[LoopReport] {
        &self.log.reports.loops
    }

    /// The nests of loops that could run in another order, and what became of each.
    pub fn nests(&self) -> &[NestReport] {
        &self.log.reports.nests
    }

    /// The straight-line code in which like operations were packed.
    pub fn packed_blocks(&self) -> &[BlockReport] {
        &self.log.reports.blocks
    }

    /// Loads the code into this process, and links it to the compiler's bindings.
    pub fn load(&self) -> Result<Jit, Error> {
        let (jit, startup) = self.link()?;
        Ok(startup.refuse().map(|()| jit)?)
    }

    /// The same for a module that may have constructors, which it runs. Dropping the `Jit` runs the module's destructors, and
    /// those that its code has given to `__cxa_atexit`.
    ///
    /// # Safety
    /// A call of each must be [sound](crate::JitFunction): of the constructors now, and of the others when the `Jit` is dropped.
    pub unsafe fn load_and_construct(&self) -> Result<Jit, Error> {
        let (mut jit, startup) = self.link()?;
        // SAFETY: the caller promises it.
        unsafe { jit.construct(startup) };
        Ok(jit)
    }

    fn link(&self) -> Result<(Jit, Startup), Error> {
        let Compiler { options, bindings } = self.compiler;
        contain(|| Ok(Jit::load(self.module, &self.functions, options.target, bindings, options.tools)?))
    }

    /// A position-independent object for the target's system: ELF, COFF or Mach-O.
    pub fn object(&self) -> Result<Vec<u8>, Error> {
        if let Some(name) = self.module.items.keys().find(|name| name.contains('\0')) {
            return Err(Error::Unsupported(format!("a symbol of an object cannot hold a zero byte, as {name:?} does")));
        }
        let target = self.compiler.options.target;
        let bytes = || binary::write(self.module, &self.functions, isa::format(target), target.os());
        contain(|| bytes().map_err(|error| Error::from_back_end(error, target, "")))
    }

    /// Text for the GNU assembler, or for macOS for clang's. On x86-64 it is in Intel syntax.
    pub fn assembly(&self) -> Result<String, Error> {
        let target = self.compiler.options.target;
        let text = || assembly::write(self.module, &self.functions, isa::format(target), target.os());
        contain(|| text().map_err(|error| Error::from_back_end(error, target, "")))
    }

    /// The machine IR as the last pass leaves it, if [`Options::describe`] is set. Its form may change.
    pub fn machine_ir(&self) -> Option<&str> {
        self.log.machine_ir.as_deref()
    }

    /// How often the machine passes did each thing, over all functions. The names may change.
    pub fn counters(&self) -> Vec<(&'static str, u32)> {
        let mut total = Counters::default();
        for (_, code) in &self.functions {
            total += code.counters;
        }
        total.named().collect()
    }

    /// The IR after each pass that [`Options::print_after`] names, under a comment with the pass and the function.
    pub fn printed_ir(&self) -> &str {
        &self.log.printed_ir
    }

    /// The time that each pass took, in order, if [`Options::time_passes`] is set.
    pub fn timings(&self) -> &[(&'static str, Duration)] {
        &self.log.timings
    }
}
