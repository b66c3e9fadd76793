//! Reads the body of a function: its blocks, and names that may be used before they are defined.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::attributes::Attributes;
use super::facts::Facts;
use super::items::Parameter;
use super::{Kind, MAX_VALUES, Position, Reader, Result, copies};
use crate::ir::{
    Block, Cursor, Flags, Function, FunctionAttributes, Label, Linkage, Op, Signature, Symbol, Type, Value, Visibility,
    verify_function,
};

pub(super) struct Body<'r, 's> {
    pub reader: &'r mut Reader<'s>,
    pub function: Function,
    pub block: Block,
    pub facts: Facts,
    /// The parameter that points to a struct returned in memory.
    pub returned_struct: Option<Value>,
    /// The last call is written as `void`, but gives the address of a struct returned in memory.
    pub called_for_struct: bool,
    /// The widest registers that carry vectors in this function's calls.
    pub register_bits: Option<u16>,
    /// The attributes of the function itself.
    pub attributes: Attributes<'s>,
    /// The copies and fills that may not become calls.
    pub inline_copies: Vec<Value>,
    values: FxHashMap<Cow<'s, str>, Value>,
    /// Each block, and where it was first mentioned.
    blocks: FxHashMap<Cow<'s, str>, (Block, Position)>,
    /// The stand-ins for names that were used before their definition, and where.
    stand_ins: FxHashMap<Value, Position>,
    /// Where the instruction that made each value starts.
    origins: Vec<Position>,
    /// The name of the next value or block that has none.
    next_number: u64,
}

impl Reader<'_> {
    pub(super) fn body(&mut self, symbol: Symbol, signature: &Signature, parameters: &[Parameter]) -> Result<()> {
        let start = self.tokens.position;
        let attributes = self.declared[&symbol];
        let mut body = Body {
            reader: self,
            attributes,
            inline_copies: Vec::new(),
            function: Function::new(signature),
            block: Block::ENTRY,
            facts: Facts::default(),
            returned_struct: None,
            called_for_struct: false,
            register_bits: signature.register_bits,
            values: FxHashMap::default(),
            blocks: FxHashMap::default(),
            stand_ins: FxHashMap::default(),
            origins: vec![start; parameters.len()],
            next_number: 0,
        };
        body.name_parameters(parameters)?;
        body.read_blocks()?;
        body.resolve_names()?;
        let Body { mut function, facts, origins, inline_copies, .. } = body;
        if let Err(error) = verify_function(&self.module, self.module.name(symbol), signature, &function) {
            return self.tokens.fail_at(error.value.map_or(start, |value| origins[value.index()]), error.cause);
        }
        facts.apply(&mut function);
        self.count_values(start, function.wide_lane_count())?;
        function.split_wide_vectors();
        for copy in inline_copies {
            copies::spell_out(&mut function, copy);
        }
        if let Some(at) = attributes.soft_float
            && (0..function.value_count() as u32).any(|index| function.ty(Value(index)).is_float())
        {
            return self.tokens.unsupported(at, "`\"use-soft-float\"` on a function that has floats");
        }
        function.attributes = self.code_attributes(symbol, attributes);
        self.count_values(start, function.value_count())?;
        self.module.set_body(symbol, function);
        Ok(())
    }

    /// What a function's own attributes and the module's flags ask of its code.
    fn code_attributes(&self, symbol: Symbol, attributes: Attributes<'_>) -> FunctionAttributes {
        let mut code = attributes.code();
        let item = self.module.item(symbol);
        let is_visible = item.linkage != Linkage::Local && item.visibility == Visibility::Default;
        code.stays_a_call |= self.flags.is_interposable && is_visible && !attributes.is_bound_here;
        code.stack_align_log2 = code.stack_align_log2.max(self.flags.stack_align_log2);
        code.avoids_vectors |= attributes.soft_float.is_some();
        code
    }

    /// The type of a value, which cannot be `void`.
    pub(super) fn operand_type(&mut self) -> Result<Type> {
        if self.tokens.peek() == "void" { self.tokens.expected("the type of a value") } else { self.value_type() }
    }
}

impl<'s> Body<'_, 's> {
    fn name_parameters(&mut self, parameters: &[Parameter]) -> Result<()> {
        for (value, parameter) in (0..).map(Value).zip(parameters) {
            self.define(parameter.name, value, true)?;
            if parameter.attributes.readable_bytes > 0 {
                self.function.set_readable_bytes(value, parameter.attributes.readable_bytes);
            }
            if parameter.attributes.returns_struct {
                self.returned_struct = Some(value);
            }
        }
        Ok(())
    }

    fn read_blocks(&mut self) -> Result<()> {
        self.reader.tokens.expect("{")?;
        while self.function.block_count() == 0 || !self.reader.tokens.eat("}") {
            let at = self.reader.tokens.position;
            let label = (self.reader.tokens.kind() == Kind::Label).then_some(at);
            self.reader.tokens.position += usize::from(label.is_some());
            let name = self.next_name(label);
            self.block = self.block_named(name.clone(), at);
            if !self.function[self.block].insts.is_empty() {
                return self.reader.tokens.fail_at(at, format_args!("the block `%{name}` is defined twice"));
            }
            while self.function.terminator(self.block).is_none() {
                self.statement()?;
            }
        }
        Ok(())
    }

    fn statement(&mut self) -> Result<()> {
        let tokens = &mut self.reader.tokens;
        let start = tokens.position;
        let first_new = self.function.value_count();
        match tokens.kind() {
            Kind::Hash if tokens.advance().starts_with("#dbg") => return tokens.skip(),
            Kind::Label | Kind::Close => return tokens.fail("the block before this has no terminator"),
            _ => tokens.position = start,
        }
        let name = (tokens.kind() == Kind::Local).then_some(start);
        if name.is_some() {
            tokens.advance();
            tokens.expect("=")?;
        }
        let value = self.instruction()?;
        let is_void_call = std::mem::take(&mut self.called_for_struct);
        let made = value.filter(|&value| value.index() >= first_new && self.function[value].block == self.block);
        self.attachments(made, start)?;
        match value.filter(|&value| self.function.ty(value) != Type::VOID) {
            Some(_) if name.is_none() && is_void_call => {}
            Some(value) => self.define(name, value, made.is_some())?,
            None if name.is_some() => return self.reader.tokens.fail_at(start, "this instruction gives no value"),
            None => {}
        }
        self.origins.resize(self.function.value_count(), start);
        for index in first_new..self.function.value_count() {
            self.function[Value(index as u32)].line = self.reader.tokens.line_at(start);
        }
        if self.function.value_count() > MAX_VALUES {
            self.reader.count_values(start, self.function.value_count())?;
        }
        Ok(())
    }

    /// The name at `at`, or the next number if there is none.
    fn next_name(&mut self, at: Option<Position>) -> Cow<'s, str> {
        let name = at.map_or_else(|| self.next_number.to_string().into(), |at| self.reader.tokens.name_at(at));
        if let Ok(number) = name.parse::<u32>() {
            self.next_number = u64::from(number) + 1;
        }
        name
    }

    fn define(&mut self, at: Option<Position>, value: Value, is_new: bool) -> Result<()> {
        let name = self.next_name(at);
        if is_new {
            self.function.set_name(value, &name);
        }
        match self.values.insert(name.clone(), value) {
            Some(earlier) if !self.stand_ins.contains_key(&earlier) => {
                let at = at.unwrap_or(self.reader.tokens.position);
                self.reader.tokens.fail_at(at, format_args!("`%{name}` is defined twice"))
            }
            _ => Ok(()),
        }
    }

    /// Replaces each stand-in with the value that its name turned out to have.
    fn resolve_names(&mut self) -> Result<()> {
        let tokens = &self.reader.tokens;
        let missing = self.blocks.values().filter(|(block, _)| self.function[*block].insts.is_empty());
        if let Some(at) = missing.map(|&(_, at)| at).min() {
            return tokens.fail_at(at, format_args!("the block `{}` is not defined", tokens.text_at(at)));
        }
        let mut stand_ins: Vec<(Value, Position)> = self.stand_ins.iter().map(|(&value, &at)| (value, at)).collect();
        stand_ins.sort_unstable();
        let mut resolved: Vec<Value> = (0..self.function.value_count() as u32).map(Value).collect();
        for (stand_in, at) in stand_ins {
            let value = self.values[&tokens.name_at(at)];
            if value == stand_in {
                return tokens.fail_at(at, format_args!("`{}` is not defined", tokens.text_at(at)));
            }
            resolved[stand_in.index()] = self.typed(value, self.function.ty(stand_in), at)?;
        }
        for index in 0..resolved.len() {
            for arg in self.function.args_mut(Value(index as u32)) {
                *arg = resolved[arg.index()];
            }
        }
        Ok(())
    }

    fn typed(&self, value: Value, ty: Type, at: Position) -> Result<Value> {
        let tokens = &self.reader.tokens;
        let actual = self.function.ty(value);
        let message = format_args!("`{}` has type {actual}, not {ty}", tokens.text_at(at));
        if actual == ty { Ok(value) } else { tokens.fail_at(at, message) }
    }

    fn block_named(&mut self, name: Cow<'s, str>, at: Position) -> Block {
        let add = |name: &Cow<'_, str>| (self.function.add_block(Label::Given((**name).into())), at);
        self.blocks.entry(name).or_insert_with_key(add).0
    }

    pub fn block_reference(&mut self) -> Result<Block> {
        let at = self.reader.tokens.take(Kind::Local, "a block")?;
        Ok(self.block_named(self.reader.tokens.name_at(at), at))
    }

    /// Reads a type and a value.
    pub fn operand(&mut self) -> Result<Value> {
        let ty = self.reader.operand_type()?;
        self.value(ty)
    }

    pub fn value(&mut self, ty: Type) -> Result<Value> {
        let at = self.reader.tokens.position;
        if self.reader.tokens.kind() != Kind::Local {
            let constant = self.reader.constant(&super::Layout::of(ty))?;
            return Ok(constant.value(ty, &mut Cursor::new(&mut self.function, Block::ENTRY)));
        }
        self.reader.tokens.advance();
        let value = *self.values.entry(self.reader.tokens.name_at(at)).or_insert_with(|| {
            let stand_in = self.function.create(Op::Poison, ty, Flags::NONE, &[], &[]);
            self.stand_ins.insert(stand_in, at);
            stand_in
        });
        self.typed(value, ty, at)
    }

    /// The result of an instruction that gives back its operand.
    pub fn unchanged(&mut self, value: Value) -> Value {
        if self.stand_ins.contains_key(&value) { self.cursor().unary(Op::Freeze, value) } else { value }
    }

    pub fn cursor(&mut self) -> Cursor<'_> {
        Cursor::new(&mut self.function, self.block)
    }

    /// Adds an instruction at the very end, even a misplaced phi, for the verifier to judge.
    pub fn append(&mut self, op: Op, ty: Type, flags: Flags, args: &[Value], targets: &[Block]) -> Value {
        let value = self.function.create(op, ty, flags & op.allowed_flags(ty), args, targets);
        self.function.append(self.block, value);
        value
    }
}
