//! The instruction sets, and the one place that picks among them.

mod aarch64;
mod x86;

use self::aarch64::AArch64;
use self::x86::X86;
use crate::analysis::Flow;
use crate::codegen::cost::Costs;
use crate::codegen::{self, Code, Error, Observer, Settings};
use crate::ir::{Architecture, Function, Module, Signature, Symbol};
use crate::object::Format;
use crate::processor::{Os, Target};
use crate::target::Machine;

/// Compiles one function of a module.
pub(crate) fn compile(
    module: &Module,
    symbol: Symbol,
    signature: &Signature,
    function: (Function, Option<Flow>),
    settings: &Settings,
    observer: Observer<'_>,
) -> Result<Code, Error> {
    if let Some(construct) = module.bound_by.filter(|_| settings.target.abi() != module.abi) {
        return Err(Error::Unsupported(format!("{construct} in a module that was read for {}", module.abi)));
    }
    match settings.target.architecture() {
        Architecture::X86_64 => codegen::compile::<X86>(module, symbol, signature, function, settings, observer),
        Architecture::AArch64 => codegen::compile::<AArch64>(module, symbol, signature, function, settings, observer),
    }
}

/// The planner's view of a target, which is the same on every system.
pub(crate) fn machine(target: Target) -> Box<dyn Machine> {
    let target = target.for_os(Os::Linux);
    match target.architecture() {
        Architecture::X86_64 => Box::new(Costs::<X86>::new(target)),
        Architecture::AArch64 => Box::new(Costs::<AArch64>::new(target)),
    }
}

pub(crate) fn format(target: Target) -> &'static Format {
    match target.architecture() {
        Architecture::X86_64 => &x86::FORMAT,
        Architecture::AArch64 => &aarch64::FORMAT,
    }
}
