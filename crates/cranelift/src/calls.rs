//! Signatures, calls, and the names of what lies outside the function.

use cranelift_codegen::ir::{self as clif, AbiParam, ArgumentExtension, ArgumentPurpose, ExternalName, LibCall};
use cranelift_codegen::isa::CallConv;
use vplan::ir::{Effects, Extension, Param, Signature, Symbol, Type, Value};

use crate::Error;
use crate::values::{Translation, scalar, unsupported};

/// Those that are the host's convention for C.
const CONVENTIONS: &[CallConv] = if cfg!(windows) {
    &[CallConv::WindowsFastcall]
} else if cfg!(all(target_os = "macos", target_arch = "aarch64")) {
    &[CallConv::AppleAarch64]
} else {
    &[CallConv::SystemV, CallConv::Fast]
};

pub fn signature(signature: &clif::Signature) -> Result<Signature, Error> {
    if !CONVENTIONS.contains(&signature.call_conv) {
        return unsupported(format_args!("on this host the calling convention `{}`", signature.call_conv));
    }
    let params: Vec<Param> = signature.params.iter().map(param).collect::<Result<_, _>>()?;
    let result = match &signature.returns[..] {
        [] => Type::VOID.into(),
        [only] => param(only)?,
        [first, second] if !cfg!(windows) => Type::pair(param(first)?.ty(), param(second)?.ty()).into(),
        many => return unsupported(format_args!("a signature with {} results", many.len())),
    };
    Ok(Signature::new(params, result))
}

fn param(param: &AbiParam) -> Result<Param, Error> {
    let ty = scalar(param.value_type)?;
    if ty == Type::I128 || !matches!(param.purpose, ArgumentPurpose::Normal | ArgumentPurpose::VMContext) {
        return unsupported(format_args!("passing `{param}`"));
    }
    Ok(match param.extension {
        ArgumentExtension::Uext if ty.bits() < 32 => Param::extended(ty, Extension::Zero),
        ArgumentExtension::Sext if ty.bits() < 32 => Param::extended(ty, Extension::Sign),
        _ => ty.into(),
    })
}

impl Translation<'_> {
    pub fn call(&mut self, inst: clif::Inst, callee: clif::FuncRef) -> Result<Vec<Value>, Error> {
        self.check_call(inst)?;
        if let ExternalName::LibCall(routine) = self.function.dfg.ext_funcs[callee].name {
            return self.call_library(inst, routine);
        }
        let callee = self.declare(inst, callee)?;
        let arguments = self.operands(inst);
        let result = self.b.call(callee, &arguments);
        Ok(self.results(inst, result))
    }

    pub fn call_indirect(&mut self, inst: clif::Inst, sig_ref: clif::SigRef) -> Result<Vec<Value>, Error> {
        self.check_call(inst)?;
        let signature = signature(&self.function.dfg.signatures[sig_ref])?;
        let operands = self.operands(inst);
        let callee = self.b.inttoptr(operands[0], Type::PTR);
        let result = self.b.call_indirect(callee, &signature, Effects::UNKNOWN, &operands[1..]);
        Ok(self.results(inst, result))
    }

    /// A collector would look in vain for a call's stack map.
    fn check_call(&self, inst: clif::Inst) -> Result<(), Error> {
        match self.function.dfg.user_stack_map_entries(inst) {
            Some(_) => unsupported(format_args!("the stack map of {inst}")),
            None => Ok(()),
        }
    }

    fn results(&mut self, inst: clif::Inst, result: Value) -> Vec<Value> {
        match self.function.dfg.inst_results(inst) {
            [_, _] => <[Value; 2]>::from(self.b.fields(result)).into(),
            _ => vec![result],
        }
    }

    /// The calls that `FunctionBuilder` makes to copy, fill and compare memory.
    fn call_library(&mut self, inst: clif::Inst, routine: LibCall) -> Result<Vec<Value>, Error> {
        let &[first, second, length] = self.function.dfg.inst_args(inst) else { return self.refuse(inst) };
        let to = self.address(first);
        let length = self.value(length);
        if routine == LibCall::Memset {
            let byte = self.value(second);
            let byte = self.resize(byte, Type::I8);
            self.b.memset(to, byte, length);
            return Ok(vec![self.value(first)]);
        }
        let from = self.address(second);
        match routine {
            LibCall::Memcpy => self.b.memcpy(to, from, length),
            LibCall::Memmove => self.b.memmove(to, from, length),
            LibCall::Memcmp => return Ok(vec![self.b.compare_bytes(to, from, length)]),
            _ => return self.refuse(inst),
        }
        Ok(vec![self.value(first)])
    }

    pub fn function_address(&mut self, inst: clif::Inst, function: clif::FuncRef) -> Result<Value, Error> {
        let symbol = self.declare(inst, function)?;
        self.number_of(inst, symbol, 0)
    }

    pub fn symbol_address(&mut self, inst: clif::Inst, global: clif::GlobalValue) -> Result<Value, Error> {
        let clif::GlobalValueData::Symbol { name, offset, tls: false, .. } = &self.function.global_values[global]
        else {
            return self.refuse(inst);
        };
        let name = self.name(inst, name)?;
        let module = self.b.module();
        let symbol = module.symbol(&name).map_or_else(|| module.declare_data(&name), Ok)?;
        self.number_of(inst, symbol, offset.bits())
    }

    fn number_of(&mut self, inst: clif::Inst, symbol: Symbol, offset: i64) -> Result<Value, Error> {
        let address = self.b.address(symbol);
        let address = self.b.wrapping_offset(address, self.b.num(offset));
        Ok(self.b.ptrtoint(address, self.result_type(inst)?))
    }

    fn declare(&mut self, inst: clif::Inst, function: clif::FuncRef) -> Result<Symbol, Error> {
        let dfg = &self.function.dfg;
        let function = &dfg.ext_funcs[function];
        if function.patchable {
            return self.refuse(inst);
        }
        let name = self.name(inst, &function.name)?;
        Ok(self.b.module().declare_function(
            &name,
            signature(&dfg.signatures[function.signature])?,
            Effects::UNKNOWN,
        )?)
    }

    fn name(&self, inst: clif::Inst, name: &ExternalName) -> Result<String, Error> {
        match name {
            ExternalName::User(user) => match self.function.params.user_named_funcs().get(*user) {
                Some(name) => Ok(name.to_string()),
                None => Err(Error::Invalid(format!("{inst} refers to a name that has not been declared"))),
            },
            ExternalName::TestCase(name) => Ok(name.to_string()),
            ExternalName::LibCall(_) | ExternalName::KnownSymbol(_) => self.refuse(inst),
        }
    }
}
