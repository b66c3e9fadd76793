//! Prints calls, and the instructions that builtins stand for.
//!
//! The pending exception becomes a stack slot. A catching call is an `invoke` whose pad fills that slot, and then joins
//! the normal way again.

use super::body::{Body, passing_text};
use super::{effects_text, joined};
use crate::ir::{
    Builtin, CallSite, Clause, Effects, ExceptionType, Handler, Op, Param, Spread, Type, Value, matches_callee,
};

/// The struct that a spread result is in the text.
pub(super) fn spread_text(spread: &Spread) -> String {
    format!("{{ {} }}", joined(spread.fields().map(|(_, ty)| ty.to_string())))
}

impl Body<'_> {
    /// Names the slot of the pending exception, and each block that a call or a `resume` begins.
    pub(super) fn name_continuations(&mut self) {
        let function = self.function;
        for value in self.cfg.order().iter().flat_map(|&block| &function[block].insts).copied() {
            let Some(site) = function.call_site(value) else { continue };
            let has_slot = matches!(site.builtin, Some(Builtin::Thrown | Builtin::Landing | Builtin::Raise));
            if (has_slot || site.handler.is_some()) && self.pending.is_empty() {
                self.pending = self.names.unique(Some("pending"));
            }
            if site.handler.is_some() || site.builtin == Some(Builtin::Resume) {
                let label = self.names.unique(Some("onward"));
                let before =
                    std::mem::replace(&mut self.names.block_ends[function[value].block.index()], label.clone());
                self.continuations.insert(value, [before, label]);
            }
        }
    }

    /// What must come first in the function.
    pub(super) fn slots(&self, spread: Option<&Spread>) -> Vec<String> {
        let mut lines =
            Vec::from_iter(spread.map(|it| format!("{} = alloca {}, align 16", self.value(Value(0)), spread_text(it))));
        if !self.pending.is_empty() {
            lines.push(format!("{} = alloca {}, align 8", self.pending, Builtin::exception()));
            lines.push(format!("store ptr null, ptr {}, align 8", self.pending));
        }
        lines
    }

    pub(super) fn return_spread(&mut self, spread: &Spread) -> String {
        let [ty, all] = [spread_text(spread), self.names.unique(Some("fields"))];
        format!("{all} = load {ty}, ptr {}, align 16\n  ret {ty} {all}", self.value(Value(0)))
    }

    pub(super) fn call_statement(&mut self, value: Value, site: &CallSite) -> String {
        if let Some(builtin) = site.builtin {
            return self.builtin(value, builtin);
        }
        let function = self.function;
        let ty = site.spread.as_ref().map_or(function.ty(value).to_string(), spread_text);
        let name = match site.spread {
            Some(_) => Some(self.names.unique(Some("fields"))),
            None => (function.ty(value) != Type::VOID).then(|| self.value(value)),
        };
        let call = format!("{ty} {}", self.callee_and_arguments(value, site));
        let flags = function[value].flags & function[value].op.allowed_flags(function.ty(value));
        let text = match &site.handler {
            Some(handler) => self.invoke(value, name.as_deref().map(|name| (name, &*ty)), &call, handler),
            None => format!("{}call{flags} {call}{}", assignment(name.as_deref()), self.attachments(value)),
        };
        match name.filter(|_| site.spread.is_some()) {
            Some(name) => format!("{text}\n  store {ty} {name}, {}, align 1", self.typed(function.args(value)[1])),
            None => text,
        }
    }

    /// `result` has the name and the type of what the call gives.
    fn invoke(&mut self, value: Value, result: Option<(&str, &str)>, call: &str, handler: &Handler) -> String {
        let [before, after] = self.continuations[&value].clone();
        let [pad, exception] = ["unwound", "exception"].map(|name| self.names.unique(Some(name)));
        let returned = result.map(|_| self.names.unique(Some("returned")));
        let pair = Builtin::exception();
        let mut lines = vec![
            format!("{}invoke {call} to label {after} unwind label {pad}", assignment(returned.as_deref())),
            format!("\n{}:", &pad[1..]),
            format!("  {exception} = landingpad {pair}{}", self.clauses(handler)),
            format!("  store {pair} {exception}, ptr {}, align 8", self.pending),
            format!("  br label {after}"),
            format!("\n{}:", &after[1..]),
        ];
        if let Some(((name, ty), returned)) = result.zip(returned) {
            lines.push(format!("  {name} = phi {ty} [ {returned}, {before} ], [ poison, {pad} ]"));
        }
        lines.join("\n")
    }

    fn clauses(&self, handler: &Handler) -> String {
        let pointer =
            |ty: &ExceptionType| format!("ptr {}", ty.map_or("null".into(), |it| self.module.symbol_text(it)));
        let clause = |clause: &Clause| match clause {
            Clause::Catch(ty) => format!(" catch {}", pointer(ty)),
            Clause::Filter(types) if types.is_empty() => " filter [0 x ptr] zeroinitializer".into(),
            Clause::Filter(types) => format!(" filter [{} x ptr] [{}]", types.len(), joined(types.iter().map(pointer))),
        };
        let cleanup = if handler.cleans_up || handler.clauses.is_empty() { " cleanup" } else { "" };
        cleanup.to_string() + &handler.clauses.iter().map(clause).collect::<String>()
    }

    fn callee_and_arguments(&self, value: Value, site: &CallSite) -> String {
        let args = self.function.args(value);
        let passed = || args[1..].iter().enumerate().skip(site.spread.is_some().into());
        let fixed = |count: u32| {
            passed().take_while(move |it| it.0 < count as usize).map(|it| self.function.ty(*it.1).to_string())
        };
        let variadic = site.variadic.map(|count| format!("({}) ", joined(fixed(count).chain(["...".into()]))));
        let passed = passed().map(|(index, &arg)| {
            let extension = site.extensions.get(index).copied().unwrap_or_default();
            let param = Param { copied: site.copy_of(index), ..Param::extended(self.function.ty(arg), extension) };
            let result = super::body::result_address_text(site.result_address == Some(index), self.function.ty(value));
            format!("{} {result}{}{}", param.ty, passing_text(param), self.value(arg))
        });
        // LLVM allows `speculatable` on a declaration alone.
        let effects = effects_text(Effects { speculatable: false, ..site.effects });
        let is_declared = matches!(self.function[args[0]].op, Op::Address(it) if !self.module.item(it).is_defined());
        // What is still a call here must not be taken for a C math function when it is read again.
        let may_pass_for_math = is_declared && !site.effects.writes && self.function.ty(value).is_float();
        let no_builtin = if site.no_builtin && may_pass_for_math { " nobuiltin" } else { "" };
        let mut callee = self.value(args[0]);
        // A call by name would be refused when it is read again.
        if !matches_callee(self.module, self.function, value) {
            callee = format!("getelementptr (i8, ptr {callee}, i64 0)");
        }
        format!("{}{callee}({}){effects}{no_builtin}", variadic.unwrap_or_default(), joined(passed))
    }

    fn builtin(&mut self, value: Value, builtin: Builtin) -> String {
        let function = self.function;
        let operands = &function.args(value)[1..];
        let [name, all, pending] = [self.value(value), self.all_typed(operands), self.pending.clone()];
        let ty = function.ty(value);
        let align = format!("align {}", operands.get(1).map_or(ty, |&it| function.ty(it)).bytes());
        match builtin {
            Builtin::AtomicLoad => format!("{name} = load atomic {ty}, {all} seq_cst, {align}"),
            Builtin::ReleaseStore => {
                format!("store atomic {} release, {align}", self.all_typed(&[operands[1], operands[0]]))
            }
            Builtin::Exchange => format!("{name} = atomicrmw xchg {all} seq_cst, {align}"),
            Builtin::FetchAdd => format!("{name} = atomicrmw add {all} seq_cst, {align}"),
            Builtin::CompareExchange => {
                let both = self.names.unique(Some("exchanged"));
                format!(
                    "{both} = cmpxchg {all} seq_cst seq_cst, {align}\n  {name} = extractvalue {{ {ty}, i1 }} {both}, 0"
                )
            }
            Builtin::Fence => "fence seq_cst".into(),
            Builtin::WeakFence => "fence acq_rel".into(),
            Builtin::Volatile(op) => format!("call void {}", self.intrinsic(op, ty, operands, true)),
            Builtin::Allocate { align_log2 } => format!("{name} = alloca i8, {all}, align {}", 1_u64 << align_log2),
            Builtin::ReturnAddress => {
                format!("{name} = call ptr {}(i32 0)", self.declare(builtin.name(), &[], ty, &[Type::I32]))
            }
            Builtin::StartArguments
            | Builtin::SaveStack
            | Builtin::RestoreStack
            | Builtin::TypeSelector
            | Builtin::ThreadPointer => {
                let callee = self.declare(builtin.name(), &[Type::PTR], ty, &vec![Type::PTR; operands.len()]);
                format!("{}call {ty} {callee}({all})", assignment((ty != Type::VOID).then_some(&name)))
            }
            Builtin::Thrown => {
                let exception = self.names.unique(Some("exception"));
                format!("{exception} = load ptr, ptr {pending}, align 8\n  {name} = icmp ne ptr {exception}, null")
            }
            Builtin::Landing => {
                format!("{name} = load {ty}, ptr {pending}, align 8\n  store ptr null, ptr {pending}, align 8")
            }
            Builtin::Raise => format!("store {all}, ptr {pending}, align 8"),
            Builtin::Resume => format!("resume {all}\n\n{}:", &self.continuations[&value][1][1..]),
        }
    }
}

fn assignment(name: Option<&str>) -> String {
    name.map(|name| format!("{name} = ")).unwrap_or_default()
}
