//! Reads `invoke`, `landingpad` and `resume`.

use std::sync::Arc;

use super::body::{Body, Made};
use super::constants::Constant;
use super::{Layout, Position, Result};
use crate::ir::{Block, Builtin, Clause, ExceptionType, Flags, Handler, Op, Type, Value};

/// A call that catches, whose landing pad may come later in the text.
pub(super) struct Invoke {
    site: u32,
    pad: Block,
    at: Position,
}

impl Body<'_, '_> {
    pub(super) fn invoke(&mut self, flags: Flags) -> Result<Made> {
        let at = self.reader.tokens.position - 1;
        let site = self.function.calls.len() as u32;
        let made = self.call(flags)?;
        self.reader.tokens.expect("to")?;
        let normal = self.label()?;
        self.reader.tokens.expect("unwind")?;
        let pad = self.label()?;
        let thrown = if self.function.calls.get(site as usize).is_some_and(|site| site.may_unwind) {
            self.invokes.push(Invoke { site, pad, at });
            self.cursor().builtin(Builtin::Thrown, Type::I1, &[])
        } else {
            self.function.constant(Type::I1, 0)
        };
        self.append(Op::Branch, Type::VOID, Flags::NONE, &[thrown], &[pad, normal]);
        Ok(made)
    }

    pub(super) fn landing_pad(&mut self) -> Result<Value> {
        let at = self.reader.tokens.position;
        if self.reader.operand_type()? != Builtin::exception() {
            return self.reader.tokens.unsupported(at, "a `landingpad` of another type than `{ ptr, i32 }`");
        }
        if self.function.first_non_phi(self.block) != self.function[self.block].insts.len() {
            return self.reader.tokens.fail_at(at - 1, "only phis may come before a `landingpad` in its block");
        }
        self.need_personality(at - 1)?;
        let mut handler = Handler { cleans_up: self.reader.tokens.eat("cleanup"), clauses: Vec::new() };
        while matches!(self.reader.tokens.peek(), "catch" | "filter") {
            let catches = self.reader.tokens.advance() == "catch";
            handler.clauses.push(match (catches, self.exception_types()?) {
                (true, types) if types.len() == 1 => Clause::Catch(types[0]),
                (true, _) => return self.reader.tokens.fail_at(at - 1, "a `catch` names one type"),
                (false, types) => Clause::Filter(types),
            });
        }
        self.pads.insert(self.block, Arc::new(handler));
        self.function[self.block].cold = true;
        Ok(self.cursor().builtin(Builtin::Landing, Builtin::exception(), &[]))
    }

    /// Reads a constant pointer, or an array of them.
    fn exception_types(&mut self) -> Result<Vec<ExceptionType>> {
        let at = self.reader.tokens.position;
        let layout: Layout = self.reader.whole()?.layout;
        let members = match self.reader.constant(&layout)? {
            Constant::Members(members) => members,
            only if layout.value_type() == Some(Type::PTR) => vec![only],
            uniform => vec![uniform; layout.size as usize / 8],
        };
        let described = |member: Constant| match member {
            Constant::Bits(0) => Ok(None),
            Constant::Address(symbol, 0) => Ok(Some(symbol)),
            _ => self.reader.tokens.unsupported(at, "a type of exception that is neither a name nor null"),
        };
        members.into_iter().map(described).collect()
    }

    pub(super) fn resume(&mut self) -> Result<Value> {
        self.need_personality(self.reader.tokens.position - 1)?;
        let exception = self.operand()?;
        self.cursor().builtin(Builtin::Resume, Type::VOID, &[exception]);
        self.function[self.block].cold |= self.block != Block::ENTRY;
        Ok(self.append(Op::Unreachable, Type::VOID, Flags::NONE, &[], &[]))
    }

    fn need_personality(&mut self, at: Position) -> Result<()> {
        self.function.attributes.personality = self.personality;
        let message = format_args!("a function that has a `{}` needs a `personality`", self.reader.tokens.text_at(at));
        if self.personality.is_some() { Ok(()) } else { self.reader.tokens.fail_at(at, message) }
    }

    /// Gives each invoke the handler of its pad.
    pub(super) fn connect_pads(&mut self) -> Result<()> {
        for &Invoke { site, pad, at } in &self.invokes {
            let Some(handler) = self.pads.get(&pad) else {
                return self.reader.tokens.fail_at(at, "the block that this unwinds to has no `landingpad`");
            };
            self.function.calls[site as usize].catch_with(handler.clone());
        }
        Ok(())
    }
}
