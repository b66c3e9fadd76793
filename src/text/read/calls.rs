//! Reads calls. One of an intrinsic, or of a math function that has no effect, becomes an operation.

use super::attributes::Attributes;
use super::body::Body;
use super::instructions::find;
use super::{Kind, Position, Result};
use crate::ir::{Block, CallSite, Effects, Flags, MathFn, Op, Type, Value};

/// A call as it is written.
pub(super) struct Call<'s> {
    /// Where the callee stands.
    pub at: Position,
    pub ty: Type,
    pub flags: Flags,
    pub args: Vec<Value>,
    pub arg_attributes: Vec<Attributes<'s>>,
}

/// The intrinsics that tell an optimizer something, and do nothing.
#[rustfmt::skip]
const DROPPED: [&str; 9] = [
    "assume", "lifetime.", "dbg.", "prefetch", "donothing", "sideeffect", "fake.use", "pseudoprobe", "var.annotation",
];

impl<'s> Body<'_, 's> {
    pub(super) fn call(&mut self, flags: Flags) -> Result<Option<Value>> {
        self.reader.attributes()?;
        let ty = self.reader.value_type()?;
        let variadic = self.fixed_parameters()?;
        let at = self.reader.tokens.position;
        if self.reader.tokens.peek() == "asm" {
            return self.reader.tokens.unsupported(at, "inline `asm`");
        }
        let name = (self.reader.tokens.kind() == Kind::Global).then(|| self.reader.tokens.name_at(at));
        let mut call = Call { at, ty, flags, args: Vec::new(), arg_attributes: Vec::new() };
        if let Some(intrinsic) = name.as_deref().and_then(|name| name.strip_prefix("llvm.")) {
            self.reader.tokens.advance();
            return self.intrinsic_call(intrinsic, call);
        }
        let callee = self.value(Type::PTR)?;
        self.arguments(&mut call)?;
        let mut attributes = self.call_attributes()?;
        if let Op::Address(symbol) = self.function[callee].op {
            attributes.include(self.reader.declared.get(&symbol).copied().unwrap_or_default());
        }
        let effects = attributes.effects();
        let is_builtin = !attributes.no_builtin && Effects { speculatable: false, ..effects } == Effects::PURE;
        if let Some(op) = name.filter(|_| is_builtin).and_then(|name| self.library_operation(&name, &call)) {
            return Ok(Some(self.append(op, ty, flags, &call.args, &[])));
        }
        if let (Op::Address(symbol), Some(list)) = (self.function[callee].op, attributes.variants) {
            self.reader.variant_lists.insert((symbol, list));
        }
        self.function[self.block].cold |= attributes.cold && self.block != Block::ENTRY;
        Ok(Some(self.emit_call(callee, call, effects, variadic)))
    }

    fn intrinsic_call(&mut self, name: &str, mut call: Call<'s>) -> Result<Option<Value>> {
        let value = if DROPPED.iter().any(|prefix| name.starts_with(prefix)) {
            self.reader.tokens.skip().map(|()| None)?
        } else if name == "experimental.noalias.scope.decl" {
            self.scope_declaration()?
        } else {
            self.arguments(&mut call)?;
            Some(self.intrinsic(name, call)?)
        };
        self.call_attributes().map(|_| value)
    }

    fn scope_declaration(&mut self) -> Result<Option<Value>> {
        self.reader.tokens.expect("(")?;
        self.reader.tokens.expect("metadata")?;
        let list = self.reader.node()?;
        self.reader.tokens.expect(")")?;
        let scope = self.reader.members_of(list).pop();
        Ok(scope.map(|scope| self.append(Op::DeclareScope(scope as u32), Type::VOID, Flags::NONE, &[], &[])))
    }

    /// Reads a list of parameter types, if there is one. Counts them if more arguments may follow.
    fn fixed_parameters(&mut self) -> Result<Option<u32>> {
        if !self.reader.tokens.eat("(") {
            return Ok(None);
        }
        let ellipses =
            self.reader.list(")", |it| if it.tokens.eat("...") { Ok(true) } else { it.layout().map(|_| false) })?;
        Ok(ellipses.iter().position(|&is_ellipsis| is_ellipsis).map(|count| count as u32))
    }

    fn arguments(&mut self, call: &mut Call<'s>) -> Result<()> {
        self.reader.tokens.expect("(")?;
        while self.reader.tokens.next_item(")", call.args.is_empty())? {
            let ty = self.reader.operand_type()?;
            call.arg_attributes.push(self.reader.attributes()?);
            call.args.push(self.value(ty)?);
        }
        Ok(())
    }

    /// Reads the attributes after a call, and passes its operand bundles.
    fn call_attributes(&mut self) -> Result<Attributes<'s>> {
        let attributes = self.reader.attributes()?;
        if self.reader.tokens.peek() == "[" {
            self.reader.tokens.skip()?;
        }
        Ok(attributes)
    }

    pub(super) fn emit_call(
        &mut self,
        callee: Value,
        mut call: Call<'s>,
        effects: Effects,
        variadic: Option<u32>,
    ) -> Value {
        let declared = match self.function[callee].op {
            Op::Address(symbol) => self.reader.module.signature(self.reader.module.name(symbol)),
            _ => None,
        };
        let extension = |(index, written): (usize, &Attributes)| match declared.and_then(|it| it.params.get(index)) {
            Some(param) if written.extension == Default::default() => param.extension,
            _ => written.extension,
        };
        let extensions = call.arg_attributes.iter().enumerate().map(extension).collect();
        let variadic = variadic.or(declared.filter(|it| it.variadic).map(|it| it.params.len() as u32));
        self.called_for_struct = call.ty == Type::VOID
            && declared.is_some_and(|it| it.result.ty == Type::PTR)
            && call.arg_attributes.iter().any(|it| it.returns_struct);
        let ty = if self.called_for_struct { Type::PTR } else { call.ty };
        self.function.calls.push(CallSite { effects, extensions, variadic, register_bits: self.register_bits });
        call.args.insert(0, callee);
        self.append(Op::Call(self.function.calls.len() as u32 - 1), ty, call.flags, &call.args, &[])
    }

    /// The operation that a function of the C math library performs.
    fn library_operation(&self, name: &str, call: &Call) -> Option<Op> {
        let name = match call.ty {
            Type::F32 => name.strip_suffix('f')?,
            Type::F64 => name,
            _ => return None,
        };
        let (op, arity) = match name {
            "sqrt" | "fabs" | "floor" | "ceil" | "trunc" | "round" | "roundeven" => (find(Op::INTRINSICS, name)?, 1),
            "rint" | "nearbyint" => (Op::RoundEven, 1),
            "copysign" => (Op::CopySign, 2),
            "fmin" => (Op::MinNum, 2),
            "fmax" => (Op::MaxNum, 2),
            "fmod" => (Op::FRem, 2),
            "fma" => (Op::Fma, 3),
            _ => MathFn::from_keyword(name).map(|math| (Op::Math(math), math.arity()))?,
        };
        (call.args.len() == arity && call.args.iter().all(|&arg| self.function.ty(arg) == call.ty)).then_some(op)
    }
}
