//! Reads calls. One of an intrinsic, or of a math function that has no effect, becomes an operation.

use super::aggregates::{Parts, Returned};
use super::attributes::Attributes;
use super::body::{Body, Made};
use super::vocabulary::Treatment;
use super::{Kind, Position, Result};
use crate::ir::{Block, Builtin, CallSite, Flags, Op, Param, Spread, Type, Value};

/// A call as it is written.
pub(super) struct Call<'s> {
    /// Where the callee stands.
    pub at: Position,
    pub ty: Type,
    pub flags: Flags,
    pub args: Vec<Value>,
    pub arg_attributes: Vec<Attributes<'s>>,
    /// The number of fixed arguments, if more may follow.
    pub variadic: Option<u32>,
    pub spread: Option<Spread>,
    /// Whether the callee is anything but a global's name.
    pub is_indirect: bool,
}

/// The intrinsics that tell an optimizer something, and do nothing.
#[rustfmt::skip]
const DROPPED: [&str; 11] = [
    "assume", "lifetime.", "dbg.", "donothing", "sideeffect", "fake.use", "pseudoprobe", "var.annotation", "va_end",
    "invariant.end", "julia.gc_preserve_",
];

/// What Julia declares for its own passes, and no library defines. Each gives back its last argument.
const JULIA_CASTS: [&str; 2] = ["julia.gc_loaded", "julia.pointer_from_objref"];

impl<'s> Body<'_, 's> {
    pub(super) fn call(&mut self, flags: Flags) -> Result<Made> {
        self.reader.attributes()?;
        let result_at = self.reader.tokens.position;
        let result = self.reader.whole()?;
        let returned = self.reader.returned(&result, result_at)?;
        let room = self.room_for_result(&result, &returned);
        let variadic = self.fixed_parameters()?.map(|count| count + u32::from(room.is_some()));
        let at = self.reader.tokens.position;
        if self.reader.tokens.peek() == "asm" {
            return self.thread_pointer(returned.ty()).map(Made::Value);
        }
        let name = (self.reader.tokens.kind() == Kind::Global).then(|| self.reader.tokens.name_at(at));
        let args = Vec::from_iter(room);
        let mut arg_attributes = vec![Attributes::default(); args.len()];
        arg_attributes.iter_mut().for_each(|room| room.returns_struct = returned.spread().is_none());
        let is_indirect = name.is_none();
        let mut call = Call {
            at,
            ty: returned.ty(),
            flags,
            args,
            arg_attributes,
            variadic,
            spread: returned.spread(),
            is_indirect,
        };
        if let Some(intrinsic) = name.as_deref().and_then(|name| name.strip_prefix("llvm.")) {
            if result.plain().is_none() && !result.parts.is_empty() {
                return self
                    .reader
                    .tokens
                    .unsupported(at, format_args!("the intrinsic `llvm.{intrinsic}` with this result"));
            }
            self.reader.tokens.advance();
            let nothing = if result.parts.is_empty() { Made::Parts(Parts::new()) } else { Made::Nothing };
            return Ok(self.intrinsic_call(intrinsic, call)?.map_or(nothing, Made::Value));
        }
        let callee = self.value(Type::PTR)?;
        self.arguments(&mut call)?;
        let mut attributes = self.call_attributes()?;
        if let Op::Address(symbol) = self.function[callee].op {
            attributes.include(self.reader.declared.get(&symbol).copied().unwrap_or_default());
        }
        // The module's own functions keep the registers that they should.
        let is_defined = matches!(self.function[callee].op, Op::Address(it) if self.reader.is_defined(it));
        if let Some(&last) = call.args.last().filter(|&&last| self.function.ty(last) == call.ty && !is_defined)
            && name.is_some_and(|name| JULIA_CASTS.contains(&&*name))
        {
            return Ok(Made::Value(last));
        }
        if let Some(at) = attributes.spoils_registers
            && !is_defined
        {
            return self.reader.tokens.unsupported(at, "calling a function with `\"no_callee_saved_registers\"`");
        }
        attributes.no_builtin |= self.attributes.calls_no_builtins;
        self.function[self.block].cold |= attributes.cold && self.block != Block::ENTRY;
        attributes.reach_arguments(false, room.is_some());
        let value = self.emit_call(callee, call, attributes);
        if let Op::Address(symbol) = self.function[callee].op {
            self.function.recognize_library_call(value, self.reader.module.name(symbol));
            if let (Op::Call(_), Some(list)) = (self.function[value].op, attributes.variants) {
                self.reader.variant_lists.insert((symbol, list));
            }
        }
        Ok(match (result.plain(), &returned) {
            (Some(Type::VOID), Returned::Direct(_)) => Made::Effect(value),
            _ => Made::of(&result, self.take_result(&result, &returned, value, room)),
        })
    }

    /// Reads the only inline assembly that is known, by which Julia finds its thread's data.
    fn thread_pointer(&mut self, ty: Type) -> Result<Value> {
        let at = self.reader.tokens.position;
        let words = ["asm", "\"movq %fs:0, $0\"", ",", "\"=r\"", "(", ")"];
        if ty != Type::PTR || !words.iter().all(|word| self.reader.tokens.eat(word)) {
            return self.reader.tokens.unsupported(at, "inline `asm`");
        }
        self.call_attributes()?;
        Ok(self.cursor().builtin(Builtin::ThreadPointer, ty, &[]))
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
        let pieces = self.reader.list(")", |reader| match reader.tokens.eat("...") {
            true => Ok(None),
            false => reader.whole().map(|whole| Some(whole.pieces().len() as u32)),
        })?;
        Ok(pieces.contains(&None).then(|| pieces.into_iter().flatten().sum()))
    }

    fn arguments(&mut self, call: &mut Call<'s>) -> Result<()> {
        self.reader.tokens.expect("(")?;
        let mut is_first = true;
        while self.reader.tokens.next_item(")", std::mem::take(&mut is_first))? {
            let at = self.reader.tokens.position;
            let whole = self.reader.operand_whole()?;
            let attributes = self.reader.parameter_attributes()?;
            let passed = call
                .args
                .iter()
                .zip(&call.arg_attributes)
                .skip(call.spread.is_some().into())
                .filter(|it| !it.1.returns_struct);
            self.reader.check_passing(&whole, &attributes, passed.map(|it| self.function.ty(*it.0)), at)?;
            let parts = self.parts(&whole)?;
            if call.variadic.is_some_and(|fixed| call.args.len() >= fixed as usize) && self.reader.packs_floats(&whole)
            {
                let floats = self.flatten(&whole, &parts);
                call.args.extend(floats.chunks(2).map(|floats| self.word_of_floats(floats)));
            } else {
                call.args.extend(self.take_apart(&whole, &parts));
            }
            call.arg_attributes.resize(call.args.len(), attributes);
        }
        Ok(())
    }

    /// One or two floats, as they would lie in memory.
    fn word_of_floats(&mut self, floats: &[Value]) -> Value {
        let mut cursor = self.cursor();
        let mut word = cursor.function.constant(Type::I64, 0);
        for &float in floats.iter().rev() {
            let bits = cursor.cast(Op::Bitcast, float, Type::I32);
            let low = cursor.cast(Op::ZExt, bits, Type::I64);
            let high = cursor.with_constant(Op::Shl, word, 32);
            word = cursor.emit(Op::Or, Type::I64, &[high, low]);
        }
        word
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

    pub(super) fn emit_call(&mut self, callee: Value, mut call: Call<'s>, mut attributes: Attributes<'_>) -> Value {
        let declared = match self.function[callee].op {
            Op::Address(symbol) => self.reader.module.signature(self.reader.module.name(symbol)),
            _ => None,
        };
        let declared = declared.filter(|it| it.takes(call.args.iter().map(|&arg| self.function.ty(arg))));
        let passed = |(index, (&arg, attributes)): (usize, (&Value, &Attributes))| {
            let written = attributes.param(self.function.ty(arg));
            match declared.and_then(|it| it.params.get(index)) {
                Some(&param) if written.extension == Default::default() && written.copied.is_none() => param,
                _ => written,
            }
        };
        let params: Vec<Param> = call.args.iter().zip(&call.arg_attributes).enumerate().map(passed).collect();
        let copies = Vec::from_iter(params.iter().enumerate().filter_map(|(at, param)| Some((at, param.copied?))));
        attributes.reach_arguments(!copies.is_empty(), false);
        let is_for_struct = call.ty == Type::VOID
            && declared.is_some_and(|it| it.result.ty == Type::PTR)
            && call.arg_attributes.iter().any(|it| it.returns_struct);
        let ty = if is_for_struct { Type::PTR } else { call.ty };
        let site = CallSite {
            extensions: params.iter().map(|param| param.extension).collect(),
            copies,
            spread: call.spread,
            result_address: call
                .arg_attributes
                .iter()
                .position(|it| it.returns_struct)
                .or(declared.and_then(|it| it.result_address))
                .filter(|&at| params.get(at).is_some_and(|it| it.ty == Type::PTR && it.copied.is_none())),
            variadic: call.variadic.or(declared.filter(|it| it.variadic).map(|it| it.params.len() as u32)),
            register_bits: self.head.signature.register_bits,
            is_indirect: call.is_indirect,
            no_builtin: attributes.no_builtin,
            may_unwind: !attributes.no_unwind && !attributes.effects().returns,
            ..CallSite::new(attributes.effects())
        };
        call.args.insert(0, callee);
        let op = self.function.add_call_site(site);
        self.append(op, ty, call.flags, &call.args, &[])
    }
}
