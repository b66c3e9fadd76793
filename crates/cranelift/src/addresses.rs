//! Cranelift's addresses are integers, and vplan's are offsets from a pointer. This finds that pointer.
//!
//! Which operand of a sum is taken for it changes no address, but does tell the vectorizer which object that lies in.
//! So a length such as `end - cursor` is never traced back to `end`.

use cranelift_codegen::ir::{self as clif, InstructionData as Data, Opcode, ValueDef};
use vplan::ir::{Type, Value};

use crate::values::Translation;

/// How many definitions are followed back from one address.
const DEPTH: u32 = 8;
/// The most values that are searched for the origin of a block's parameter.
const SEARCH_LIMIT: usize = 32;
/// No object lies below this address.
const FIRST_ADDRESS: u64 = 1 << 16;

/// How much a value looks like an address.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    /// Something that may be an address has been subtracted in it.
    Difference,
    Offset,
    /// It changes in a loop, as both counters and pointers do.
    Carried,
    Unknown,
    Slot,
}

impl Translation<'_> {
    pub fn address(&mut self, value: clif::Value) -> Value {
        self.address_within(value, DEPTH, true)
    }

    /// Whether it lies in a stack slot.
    pub fn is_in_slot(&self, address: clif::Value) -> bool {
        self.origin(address).is_some_and(|origin| matches!(self.definition(origin), Some(Data::StackAddr { .. })))
    }

    /// The value is certain to be an address if it is all of one, or lacks only a small constant.
    fn address_within(&mut self, value: clif::Value, depth: u32, is_certain: bool) -> Value {
        let value = self.function.dfg.resolve_aliases(value);
        if let Some(&Data::StackAddr { stack_slot, offset, .. }) = self.definition(value) {
            let slot = self.slots[stack_slot].expect("its instruction has added it");
            return self.b.wrapping_offset(slot, self.b.num(i32::from(offset)));
        }
        if depth > 0
            && let Some((base, offset)) = self.split(value, is_certain)
        {
            let base = self.address_within(base, depth - 1, is_certain && self.is_small(offset));
            let mut offset = self.value(offset);
            if self.definition(value).is_some_and(|sum| sum.opcode() == Opcode::Isub) {
                offset = self.b.sub(self.b.num(0), offset);
            }
            return self.b.wrapping_offset(base, offset);
        }
        let number = self.value(value);
        match self.origin(value).filter(|&origin| origin != value) {
            Some(origin) => {
                let start = self.value(origin);
                let offset = self.b.sub(number, start);
                let base = self.address_within(origin, 0, false);
                self.b.wrapping_offset(base, offset)
            }
            None => self.b.inttoptr(number, Type::PTR),
        }
    }

    /// The base and the offset of a sum or a difference.
    fn split(&self, value: clif::Value, is_address: bool) -> Option<(clif::Value, clif::Value)> {
        let (opcode, x, y) = self.as_sum(value)?;
        if !is_address && !self.is_small(y) && self.likeness(value, DEPTH) == Likeness::Difference {
            return None;
        }
        let is_turned =
            opcode == Opcode::Iadd && !self.is_small(y) && self.likeness(y, DEPTH) > self.likeness(x, DEPTH);
        Some(if is_turned { (y, x) } else { (x, y) })
    }

    fn as_sum(&self, value: clif::Value) -> Option<(Opcode, clif::Value, clif::Value)> {
        let &Data::Binary { opcode: opcode @ (Opcode::Iadd | Opcode::Isub), args } = self.definition(value)? else {
            return None;
        };
        let [x, y] = args.map(|arg| self.function.dfg.resolve_aliases(arg));
        Some((opcode, x, y))
    }

    fn is_small(&self, value: clif::Value) -> bool {
        matches!(self.definition(value), Some(Data::UnaryImm { imm, .. }) if imm.bits().unsigned_abs() < FIRST_ADDRESS)
    }

    fn likeness(&self, value: clif::Value, depth: u32) -> Likeness {
        if let Some((opcode, x, y)) = self.as_sum(value) {
            return match depth.checked_sub(1) {
                Some(depth) if self.is_small(y) => self.likeness(x, depth),
                Some(depth) if opcode == Opcode::Iadd => match [x, y].map(|it| self.likeness(it, depth)) {
                    [Likeness::Difference, _] | [_, Likeness::Difference] => Likeness::Difference,
                    [first, second] => first.max(second),
                },
                _ => Likeness::Difference,
            };
        }
        match self.definition(value).map(Data::opcode) {
            None if self.incoming(value).is_empty() => Likeness::Unknown,
            None | Some(Opcode::Select) => Likeness::Carried,
            Some(Opcode::StackAddr) => Likeness::Slot,
            Some(Opcode::Iconst) if !self.is_small(value) => Likeness::Unknown,
            Some(Opcode::Load | Opcode::Call | Opcode::CallIndirect | Opcode::SymbolValue) => Likeness::Unknown,
            Some(Opcode::Ineg | Opcode::Bnot) => Likeness::Difference,
            Some(_) => Likeness::Offset,
        }
    }

    /// The one value that an address is made from on every path, if there is one.
    fn origin(&self, address: clif::Value) -> Option<clif::Value> {
        let mut found = vec![self.function.dfg.resolve_aliases(address)];
        let mut origin = None;
        let mut next = 0;
        while let Some(&value) = found.get(next) {
            let sources = self.split(value, false).map_or_else(|| self.incoming(value), |(base, _)| vec![base]);
            if found.len() + sources.len() > SEARCH_LIMIT || sources.is_empty() && origin.replace(value).is_some() {
                return None;
            }
            for source in sources {
                if !found.contains(&source) {
                    found.push(source);
                }
            }
            next += 1;
        }
        origin
    }

    /// What the branches pass to a block's parameter, up to one more than a search takes. Any other value has none.
    fn incoming(&self, value: clif::Value) -> Vec<clif::Value> {
        let dfg = &self.function.dfg;
        let ValueDef::Param(block, index) = dfg.value_def(value) else { return Vec::new() };
        let branches = self.cfg.pred_iter(block).filter(|from| self.dominators.is_reachable(from.block));
        let calls =
            branches.flat_map(|from| dfg.insts[from.inst].branch_destination(&dfg.jump_tables, &dfg.exception_tables));
        let passed = calls
            .filter(|call| call.block(&dfg.value_lists) == block)
            .map(|call| call.args(&dfg.value_lists).nth(index));
        passed.filter_map(|argument| Some(dfg.resolve_aliases(argument?.as_value()?))).take(SEARCH_LIMIT + 1).collect()
    }
}
