//! The instruction sets, and the one place that picks among them.

mod x86;

use self::x86::X86;
use crate::codegen::cost::Costs;
use crate::codegen::{self, Code, Error, Observer, Settings};
use crate::ir::{Function, Module, Signature, Symbol};
use crate::object::Format;
use crate::processor::Target;
use crate::target::Machine;

/// Compiles one function of a module.
pub(crate) fn compile(
    module: &Module,
    symbol: Symbol,
    signature: &Signature,
    function: Function,
    settings: &Settings,
    observer: Observer<'_>,
) -> Result<Code, Error> {
    codegen::compile::<X86>(module, symbol, signature, function, settings, observer)
}

/// The planner's view of a target.
pub(crate) fn machine(target: Target) -> Box<dyn Machine> {
    Box::new(Costs::<X86>::new(target))
}

pub(crate) fn format(target: Target) -> &'static Format {
    &x86::FORMAT
}
