//! What the handles stand for.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_void};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use vplan::ir::Module;
use vplan::text::ParseError;
use vplan::{BlockReport, Compiler, Effort, Jit, LoopReport, NestReport, Options};

use crate::boundary::{Failure, to_c};
use crate::handles::Object;

impl Object for Module {
    const KIND: &str = "vplan_module";
}

pub fn parse(source: &[u8], function: Option<&str>) -> Result<Module, Failure> {
    let Some(name) = function else { return Ok(vplan::text::parse_bytes(source)?) };
    let whole = vplan::text::parse_supported(source)?;
    let kept = whole.extract(name);
    let skipped = match &kept {
        Some(kept) => kept.skipped().next(),
        None => whole.skipped().find(|skipped| skipped.name() == name),
    };
    if let Some(skipped) = skipped {
        return Err(ParseError::from(skipped).into());
    }
    kept.ok_or_else(|| format!("no function @{name} is defined").into())
}

#[derive(Default)]
pub struct Settings(Mutex<Choices>);

#[derive(Default)]
struct Choices {
    options: Options,
    addresses: BTreeMap<String, usize>,
}

impl Object for Settings {
    const KIND: &str = "vplan_compiler";
}

impl Settings {
    fn choices(&self) -> MutexGuard<'_, Choices> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn set(&self, name: &str, value: &str) -> Result<(), Failure> {
        let mut choices = self.choices();
        let changed = with_option(choices.options.clone(), name, value);
        choices.options = changed.map_err(|cause| format!("cannot set `{name}` to `{value}`: {cause}"))?;
        Ok(())
    }

    pub fn bind(&self, name: &str, address: *const c_void) {
        self.choices().addresses.insert(name.into(), address.expose_provenance());
    }

    fn compiler(&self) -> (Compiler, Options) {
        let choices = self.choices();
        let mut compiler = Compiler::new(choices.options.clone());
        for (name, &address) in &choices.addresses {
            compiler.bind(name, std::ptr::with_exposed_provenance::<c_void>(address));
        }
        (compiler, choices.options.clone())
    }
}

fn with_option(options: Options, name: &str, value: &str) -> Result<Options, Failure> {
    let options = match name {
        "target" => options.target(value.parse()?),
        "tune" => options.tune(value.parse()?),
        "effort" => options.effort(match value {
            "full" => Effort::Full,
            "quick" => Effort::Quick,
            _ => return Err("the efforts are full and quick".into()),
        }),
        "vf" => options.vf(value.parse()?),
        "uf" => options.uf(value.parse()?),
        "read-ahead" => options.read_ahead(value.parse()?),
        "approximate-math" => options.approximate_math(value.parse()?),
        "verify" => options.verify(value.parse()?),
        "perf-map" => options.perf_map(value.parse()?),
        "jitdump" => options.jitdump(value.parse()?),
        "debugger" => options.debugger(value.parse()?),
        _ => return Err("there is no such option".into()),
    };
    options.check()?;
    Ok(options)
}

pub struct Code {
    jit: Jit,
    options: Options,
    nests: Vec<NestReport>,
    loops: Vec<LoopReport>,
    blocks: Vec<BlockReport>,
    /// It is written when it is first asked for.
    report: OnceLock<CString>,
}

impl Object for Code {
    const KIND: &str = "vplan_code";
}

impl Code {
    /// # Safety
    /// The module's constructors are sound to call now, and its destructors when this is dropped.
    pub unsafe fn new(settings: &Settings, module: &Module) -> Result<Code, Failure> {
        let (compiler, options) = settings.compiler();
        let compiled = compiler.compile(module)?;
        Ok(Code {
            // SAFETY: the caller promises it.
            jit: unsafe { compiled.load_and_construct() }?,
            options,
            nests: compiled.nests().into(),
            loops: compiled.loops().into(),
            blocks: compiled.packed_blocks().into(),
            report: OnceLock::new(),
        })
    }

    pub fn address(&self, name: &str) -> Result<*mut c_void, Failure> {
        let address = self.jit.address(name).ok_or_else(|| format!("the code has no @{name}"))?;
        Ok(address.cast_mut().cast())
    }

    pub fn report(&self) -> &CStr {
        self.report
            .get_or_init(|| to_c(&vplan::reports_to_json(&self.options, &self.nests, &self.loops, &self.blocks, false)))
    }
}
