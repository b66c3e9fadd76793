//! The functions that are known by name. Those of the C math library must be declared to have no effect.

use super::{CallSite, Function, MathFn, Op, Type, Value, few};

/// The function that stops in a debugger. No library has it: a call is an instruction.
pub(crate) const DEBUG_TRAP: &str = "llvm.debugtrap";
/// Likewise for the builder's trap. In a text it stands for `abort`.
pub(crate) const TRAP: &str = "llvm.trap";

/// Those that no operation stands for.
#[rustfmt::skip]
const WITHOUT_OPERATION: [&str; 15] = [
    "expm1", "log1p", "logb", "asinh", "acosh", "atanh", "cbrt", "erf", "erfc", "tgamma", "hypot", "fdim", "remainder",
    "nextafter", "ldexp",
];

impl Function {
    /// Notes on a call of the function of this name whether it is one that a plan may write inline.
    pub fn note_math_call(&mut self, call: Value, name: &str) {
        let (Op::Call(site), &[_, argument]) = (self[call].op, self.args(call)) else { return };
        if let Some(name) = self.library_name(call, name).filter(|_| self.ty(argument) == self.ty(call)) {
            self.calls[site as usize].math = MathFn::from_keyword(name).filter(|function| !function.has_intrinsic());
        }
    }

    /// The name of the `double` form, if a call may be one of the C math library.
    fn library_name<'n>(&self, call: Value, name: &'n str) -> Option<&'n str> {
        let Op::Call(site) = self[call].op else { return None };
        let CallSite { effects, no_builtin, .. } = self.calls[site as usize];
        name_for_doubles(name, self.ty(call)).filter(|_| !no_builtin && !effects.writes && !effects.hidden_state)
    }

    /// Turns a call of the function of this name into the operation that it performs, or notes that it returns.
    pub fn recognize_library_call(&mut self, call: Value, name: &str) {
        let (Op::Call(site), Some(name)) = (self[call].op, self.library_name(call, name)) else { return };
        let ty = self.ty(call);
        let arguments = few::<_, 3>(&self.args(call)[1..]);
        match operation(name) {
            Some((op, arity)) if arguments.len() == arity && arguments.iter().all(|&it| self.ty(it) == ty) => {
                self.redefine(call, op, self[call].flags, &arguments);
            }
            None if WITHOUT_OPERATION.contains(&name) => self.calls[site as usize].effects.returns = true,
            _ => {}
        }
    }
}

fn name_for_doubles(name: &str, result: Type) -> Option<&str> {
    match result {
        Type::F32 => name.strip_suffix('f'),
        Type::F64 => Some(name),
        _ => None,
    }
}

/// The operation that the `double` function of this name performs, and the number of its operands.
fn operation(name: &str) -> Option<(Op, usize)> {
    Some(match name {
        "sqrt" => (Op::Sqrt, 1),
        "fabs" => (Op::FAbs, 1),
        "floor" => (Op::Floor, 1),
        "ceil" => (Op::Ceil, 1),
        "trunc" => (Op::FTrunc, 1),
        "round" => (Op::Round, 1),
        "roundeven" | "rint" | "nearbyint" => (Op::RoundEven, 1),
        "copysign" => (Op::CopySign, 2),
        "fmin" => (Op::MinNum, 2),
        "fmax" => (Op::MaxNum, 2),
        "fmod" => (Op::FRem, 2),
        "fma" => (Op::Fma, 3),
        _ => MathFn::of_intrinsic(name).map(|math| (Op::Math(math), math.arity()))?,
    })
}
