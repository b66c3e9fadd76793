//! Reads the body of a function: its blocks, and names that may be used before they are defined.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::aggregates::{Parts, Returned, Whole};
use super::atomics::{self, Update};
use super::attributes::Attributes;
use super::constants::Constant;
use super::exceptions::Invoke;
use super::facts::Facts;
use super::items::Head;
use super::{Kind, Layout, MAX_VALUES, Position, Reader, Result, copies, stack};
use crate::ir::{
    Block, Cursor, Flags, Function, FunctionAttributes, Handler, Label, Linkage, Op, Symbol, Type, Value, Visibility,
    verify_function,
};

/// What an instruction of the text has become.
pub(super) enum Made {
    Nothing,
    /// One that gives no value in the text, whatever it does in the IR.
    Effect(Value),
    Value(Value),
    Parts(Parts),
}

impl Made {
    pub fn of(whole: &Whole, parts: Parts) -> Made {
        if whole.plain().is_some() { Made::Value(parts[0]) } else { Made::Parts(parts) }
    }
}

pub(super) struct Body<'r, 's> {
    pub reader: &'r mut Reader<'s>,
    pub head: &'r Head<'s>,
    pub function: Function,
    pub block: Block,
    pub facts: Facts,
    /// The parameter that points to a struct returned in memory.
    pub returned_struct: Option<Value>,
    pub personality: Option<Symbol>,
    pub invokes: Vec<Invoke>,
    pub pads: FxHashMap<Block, Arc<Handler>>,
    /// The atomic exchanges that stand for updates, each with the type that it computes in.
    pub updates: Vec<(Value, Update, Type)>,
    /// The slots of a fixed size outside the entry block.
    pub late_slots: Vec<Value>,
    /// The attributes of the function itself.
    pub attributes: Attributes<'s>,
    /// The copies and fills that may not become calls, and whether each is volatile.
    pub inline_copies: Vec<(Value, bool)>,
    values: FxHashMap<Cow<'s, str>, Value>,
    pub aggregates: FxHashMap<Cow<'s, str>, Rc<[Value]>>,
    /// Each block, and where it was first mentioned.
    blocks: FxHashMap<Cow<'s, str>, (Block, Position)>,
    /// The stand-ins for names that were used before their definition: where, and for which part of an aggregate.
    stand_ins: FxHashMap<Value, (Position, Option<usize>)>,
    /// Where the instruction that made each value starts.
    origins: Vec<Position>,
    /// The name of the next value or block that has none.
    next_number: u64,
}

impl<'s> Reader<'s> {
    pub(super) fn body(&mut self, head: &Head<'s>) -> Result<()> {
        let Head { symbol, ref signature, .. } = *head;
        let personality = self.personality()?;
        let source_file = self.skip_attachments()?.and_then(|subprogram| self.source_file(subprogram));
        let start = self.tokens.position;
        let attributes = self.declared[&symbol];
        let mut body = Body {
            reader: self,
            head,
            attributes,
            inline_copies: Vec::new(),
            function: Function::new(signature),
            block: Block::ENTRY,
            facts: Facts::default(),
            returned_struct: None,
            personality,
            invokes: Vec::new(),
            pads: FxHashMap::default(),
            updates: Vec::new(),
            late_slots: Vec::new(),
            aggregates: FxHashMap::default(),
            values: FxHashMap::default(),
            blocks: FxHashMap::default(),
            stand_ins: FxHashMap::default(),
            origins: vec![start; signature.params.len()],
            next_number: 0,
        };

        body.read_blocks()?;
        body.resolve_names()?;
        body.connect_pads()?;
        let Body { mut function, facts, origins, inline_copies, updates, late_slots, .. } = body;
        if let Err(error) = verify_function(&self.module, self.module.name(symbol), signature, &function) {
            return self.tokens.fail_at(error.value.map_or(start, |value| origins[value.index()]), error.cause);
        }
        facts.apply(&mut function);
        self.count_values(start, function.wide_lane_count())?;
        function.split_wide_vectors();
        for (copy, volatile) in inline_copies {
            copies::spell_out(&mut function, copy, volatile);
        }
        for (exchange, update, ty) in updates.into_iter().rev() {
            atomics::spell_out(&mut function, exchange, update, ty);
        }
        stack::hoist(&mut function, &late_slots);
        if let Some(path) = source_file {
            function.set_source_file(&path);
        }
        if let Some(at) = attributes.soft_float
            && (0..function.value_count() as u32).any(|index| function.ty(Value(index)).is_float())
        {
            return self.tokens.unsupported(at, "`\"use-soft-float\"` on a function that has floats");
        }
        let personality = function.attributes.personality;
        function.attributes = FunctionAttributes { personality, ..self.code_attributes(symbol, attributes) };
        self.count_values(start, function.value_count())?;
        self.module.set_body(symbol, function);
        Ok(())
    }

    fn personality(&mut self) -> Result<Option<Symbol>> {
        if !self.tokens.eat("personality") {
            return Ok(None);
        }
        self.tokens.expect("ptr")?;
        let at = self.tokens.position;
        match self.constant(&Layout::plain(Type::PTR))? {
            Constant::Address(symbol, 0) => Ok(Some(symbol)),
            Constant::Bits(0) => Ok(None),
            _ => self.tokens.unsupported(at, "a `personality` that is not a name"),
        }
    }

    /// What a function's own attributes and the module's flags ask of its code.
    fn code_attributes(&self, symbol: Symbol, attributes: Attributes<'_>) -> FunctionAttributes {
        let mut code = attributes.code();
        let item = self.module.item(symbol);
        let is_visible =
            item.linkage != Linkage::Local && !matches!(item.visibility, Visibility::Hidden | Visibility::Protected);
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

/// A parameter that is an aggregate: its name, its type and the values in which it comes.
type WholeParameter<'r, 's> = (Cow<'s, str>, &'r Whole, Vec<Value>);

impl<'r, 's> Body<'r, 's> {
    /// Returns those that are aggregates.
    fn name_parameters(&mut self) -> Result<Vec<WholeParameter<'r, 's>>> {
        let mut values = (0..).map(Value);
        if !matches!(self.head.returned, Returned::Direct(_)) {
            self.function.set_name(values.next().expect("the numbers never end"), "result");
        }
        let mut aggregates = Vec::new();
        for parameter in &self.head.parameters {
            let pieces = Vec::from_iter(values.by_ref().take(parameter.whole.pieces().len()));
            if parameter.whole.plain().is_none() {
                aggregates.push((self.next_name(parameter.name), &parameter.whole, pieces));
                continue;
            }
            let value = pieces[0];
            self.define(parameter.name, value, true)?;
            let copied = self.head.signature.params[value.index()].copied.map_or(0, |it| it.bytes.into());
            if let bytes @ 1.. = parameter.attributes.readable_bytes.max(copied) {
                self.function.set_readable_bytes(value, bytes);
            }
            if parameter.attributes.returns_struct && self.head.signature.result.ty == Type::PTR {
                self.returned_struct = Some(value);
            }
        }
        Ok(aggregates)
    }

    fn read_blocks(&mut self) -> Result<()> {
        let mut aggregates = self.name_parameters()?;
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
            for (name, whole, pieces) in aggregates.drain(..) {
                let parts = self.put_together(whole, &pieces);
                self.aggregates.insert(name, parts[..].into());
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
        let made = self.instruction()?;
        let own = match made {
            Made::Value(value) | Made::Effect(value) => Some(value),
            Made::Nothing | Made::Parts(_) => None,
        };
        let own = own.filter(|&value| value.index() >= first_new && self.function[value].block == self.block);
        self.attachments(own, start)?;
        match made {
            Made::Parts(parts) => self.define_aggregate(name, parts)?,
            Made::Value(value) if self.function.ty(value) != Type::VOID => {
                let value = self.unchanged(value);
                self.define(name, value, own.is_some())?;
            }
            _ if name.is_some() => return self.reader.tokens.fail_at(start, "this instruction gives no value"),
            _ => {}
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
            Some(earlier) if !self.stand_ins.contains_key(&earlier) => self.defined_twice(at, &name),
            _ if self.aggregates.contains_key(&name) => self.defined_twice(at, &name),
            _ => Ok(()),
        }
    }

    fn define_aggregate(&mut self, at: Option<Position>, parts: Parts) -> Result<()> {
        let name = self.next_name(at);
        let parts = parts.into_iter().map(|part| self.unchanged(part)).collect();
        let is_taken = self.values.get(&name).is_some_and(|earlier| !self.stand_ins.contains_key(earlier));
        if self.aggregates.insert(name.clone(), parts).is_some() || is_taken {
            self.defined_twice(at, &name)
        } else {
            Ok(())
        }
    }

    fn defined_twice(&self, at: Option<Position>, name: &str) -> Result<()> {
        self.reader
            .tokens
            .fail_at(at.unwrap_or(self.reader.tokens.position), format_args!("`%{name}` is defined twice"))
    }

    /// Replaces each stand-in with the value that its name turned out to have.
    fn resolve_names(&mut self) -> Result<()> {
        let tokens = &self.reader.tokens;
        let missing = self.blocks.values().filter(|(block, _)| self.function[*block].insts.is_empty());
        if let Some(at) = missing.map(|&(_, at)| at).min() {
            return tokens.fail_at(at, format_args!("the block `{}` is not defined", tokens.text_at(at)));
        }
        let mut stand_ins = Vec::from_iter(self.stand_ins.iter().map(|(&value, &usage)| (value, usage)));
        stand_ins.sort_unstable();
        let mut resolved: Vec<Value> = (0..self.function.value_count() as u32).map(Value).collect();
        for (stand_in, (at, part)) in stand_ins {
            let name = tokens.name_at(at);
            let value = match part {
                Some(part) => self.aggregates.get(&name).and_then(|parts| parts.get(part)),
                None => self.values.get(&name),
            };
            let Some(&value) = value.filter(|&&value| value != stand_in) else {
                let is_known = self.aggregates.contains_key(&name) || part.is_some() && self.values.contains_key(&name);
                let fault = if is_known { "has another type" } else { "is not defined" };
                return tokens.fail_at(at, format_args!("`{}` {fault}", tokens.text_at(at)));
            };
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
            let constant = self.reader.constant(&Layout::of(ty))?;
            return Ok(constant.value(ty, &mut Cursor::new(&mut self.function, Block::ENTRY)));
        }
        self.reader.tokens.advance();
        let name = self.reader.tokens.name_at(at);
        let value = self.values.get(&name).copied().unwrap_or_else(|| {
            let stand_in = self.stand_in(ty, at, None);
            self.values.insert(name, stand_in);
            stand_in
        });
        self.typed(value, ty, at)
    }

    /// Stands for a value, or for a part of one, whose name at `at` is not defined yet.
    pub fn stand_in(&mut self, ty: Type, at: Position, part: Option<usize>) -> Value {
        let stand_in = self.function.create(Op::Poison, ty, Flags::NONE, &[], &[]);
        self.stand_ins.insert(stand_in, (at, part));
        stand_in
    }

    /// The result of an instruction that gives back its operand.
    fn unchanged(&mut self, value: Value) -> Value {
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
