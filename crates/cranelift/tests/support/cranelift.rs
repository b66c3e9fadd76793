//! Builds functions, and compiles them with Cranelift's own JIT.

use cranelift_codegen::Context;
use cranelift_codegen::ir::{AbiParam, Function, Signature, TrapCode, Type, UserFuncName, Value};
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable, Flags};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Linkage, Module, default_libcall_names};

/// For this processor, and without the verifier, as a JIT would have it in production.
pub fn isa(opt_level: &str) -> OwnedTargetIsa {
    let mut flags = settings::builder();
    flags.set("opt_level", opt_level).unwrap();
    flags.set("enable_verifier", "false").unwrap();
    cranelift_native::builder().unwrap().finish(Flags::new(flags)).unwrap()
}

pub fn signature(params: &[Type], results: &[Type]) -> Signature {
    let [params, returns] = [params, results].map(|types| types.iter().copied().map(AbiParam::new).collect());
    Signature { params, returns, call_conv: isa("none").default_call_conv() }
}

/// `body` starts in the entry block, and gets the parameters.
pub fn build(signature: Signature, body: impl FnOnce(&mut FunctionBuilder<'_>, &[Value])) -> Function {
    let mut function = Function::with_name_signature(UserFuncName::default(), signature);
    let mut context = FunctionBuilderContext::new();
    let mut b = FunctionBuilder::new(&mut function, &mut context);
    let entry = b.create_block();
    b.append_block_params_for_function_params(entry);
    b.switch_to_block(entry);
    let params = b.block_params(entry).to_vec();
    body(&mut b, &params);
    b.seal_all_blocks();
    b.finalize(isa("none").frontend_config());
    function
}

pub struct Compiled {
    module: Option<JITModule>,
    pub address: *const u8,
    /// The address of each instruction that may trap.
    #[allow(dead_code, reason = "only one test expects traps")]
    pub traps: Vec<(usize, TrapCode)>,
}

/// The function knows the imports as `u0:0`, `u0:1` and so on.
pub fn compile(isa: &OwnedTargetIsa, function: &Function, imports: &[(*const u8, Signature)]) -> Compiled {
    let mut builder = JITBuilder::with_isa(isa.clone(), default_libcall_names());
    builder.symbols(imports.iter().enumerate().map(|(number, import)| (format!("import{number}"), import.0)));
    let mut module = JITModule::new(builder);
    for (number, (_, signature)) in imports.iter().enumerate() {
        module.declare_function(&format!("import{number}"), Linkage::Import, signature).unwrap();
    }
    let id = module.declare_anonymous_function(&function.signature).unwrap();
    let mut context = Context::for_function(function.clone());
    module.define_function(id, &mut context).unwrap();
    module.finalize_definitions().unwrap();
    let address = module.get_finalized_function(id);
    let traps = context.compiled_code().unwrap().buffer.traps().iter();
    let traps = traps.map(|trap| (address.addr() + trap.offset as usize, trap.code)).collect();
    Compiled { module: Some(module), address, traps }
}

impl Drop for Compiled {
    fn drop(&mut self) {
        // SAFETY: no code of it runs once it is dropped.
        unsafe { self.module.take().unwrap().free_memory() }
    }
}
