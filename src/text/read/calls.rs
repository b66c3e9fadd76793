//! Reads calls. One of an intrinsic, or of a math function that has no effect, becomes an operation.

use super::attributes::Attributes;
use super::body::Body;
use super::vocabulary::Treatment;
use super::{Kind, Position, Result};
use crate::ir::{Block, CallSite, Flags, Op, Type, Value};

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
const DROPPED: [&str; 8] = [
    "assume", "lifetime.", "dbg.", "donothing", "sideeffect", "fake.use", "pseudoprobe", "var.annotation",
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
        // The module's own functions keep the registers that they should.
        let is_defined = matches!(self.function[callee].op, Op::Address(it) if self.reader.is_defined(it));
        if let Some(at) = attributes.spoils_registers
            && !is_defined
        {
            return self.reader.tokens.unsupported(at, "calling a function with `\"no_callee_saved_registers\"`");
        }
        attributes.no_builtin |= self.attributes.calls_no_builtins;
        self.function[self.block].cold |= attributes.cold && self.block != Block::ENTRY;
        let value = self.emit_call(callee, call, attributes, variadic);
        if let Op::Address(symbol) = self.function[callee].op {
            self.function.recognize_library_call(value, self.reader.module.name(symbol));
            if let (Op::Call(_), Some(list)) = (self.function[value].op, attributes.variants) {
                self.reader.variant_lists.insert((symbol, list));
            }
        }
        Ok(Some(value))
    }

    fn intrinsic_call(&mut self, name: &str, mut call: Call<'s>) -> Result<Option<Value>> {
        if DROPPED.iter().any(|prefix| name.starts_with(prefix)) {
            self.reader.tokens.skip()?;
            self.reader.attributes()?;
            // The bundles of `llvm.assume` are promises.
            if self.reader.tokens.peek() == "[" {
                self.reader.tokens.skip()?;
            }
            return Ok(None);
        }
        if name == "experimental.noalias.scope.decl" {
            let declaration = self.scope_declaration()?;
            return self.call_attributes().map(|_| declaration);
        }
        self.arguments(&mut call)?;
        let attributes = self.call_attributes()?;
        self.intrinsic(name, call, attributes).map(Some)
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
            call.arg_attributes.push(self.reader.parameter_attributes()?);
            call.args.push(self.value(ty)?);
        }
        Ok(())
    }

    /// Reads the attributes after a call, and passes its operand bundles.
    fn call_attributes(&mut self) -> Result<Attributes<'s>> {
        let attributes = self.reader.attributes()?;
        if self.reader.tokens.eat("[") {
            self.reader.list("]", |reader| {
                let tag = reader.tokens.take(Kind::String, "the tag of an operand bundle")?;
                reader.treat(Treatment::of_bundle(&reader.tokens.name_at(tag)), tag)?;
                reader.tokens.skip()
            })?;
        }
        Ok(attributes)
    }

    pub(super) fn emit_call(
        &mut self,
        callee: Value,
        mut call: Call<'s>,
        attributes: Attributes<'_>,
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
        self.function.calls.push(CallSite {
            math: None,
            effects: attributes.effects(),
            extensions,
            variadic,
            register_bits: self.register_bits,
            no_builtin: attributes.no_builtin,
        });
        call.args.insert(0, callee);
        self.append(Op::Call(self.function.calls.len() as u32 - 1), ty, call.flags, &call.args, &[])
    }
}
