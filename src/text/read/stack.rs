//! Reads what lies on the stack: slots, arrays of run-time length, and variadic arguments.

use super::body::Body;
use super::{Position, Result};
use crate::ir::{Abi, Access, Block, Builtin, Cfg, Flags, Function, IntPredicate, Op, Type, Value};

const MAX_ALLOCA_BYTES: u64 = 256 << 20;

impl Body<'_, '_> {
    pub(super) fn alloca(&mut self) -> Result<Value> {
        let at = self.reader.tokens.position - 1;
        let layout = self.reader.layout()?;
        let count = if self.reader.tokens.eat_operand_comma() { Some(self.operand()?) } else { None };
        let align_log2 = self.reader.trailing_alignment(&layout)?;
        let count = count.unwrap_or_else(|| self.function.constant(Type::I64, 1));
        if !self.function.ty(count).is_int() || !self.function.ty(count).is_scalar() {
            return self.reader.tokens.fail_at(at, "the length of an `alloca` must be an integer");
        }
        let known = self.function.as_constant(count).map(|count| count.saturating_mul(layout.size.into()));
        if known.is_some_and(|bytes| bytes > MAX_ALLOCA_BYTES.into()) {
            return self.reader.tokens.unsupported(at, format_args!("an `alloca` over {} MiB", MAX_ALLOCA_BYTES >> 20));
        }
        let bytes = match known {
            Some(bytes) if self.block == Block::ENTRY => {
                return Ok(self.append(
                    Op::Alloca { bytes: bytes as u32, align_log2 },
                    Type::PTR,
                    Flags::NONE,
                    &[],
                    &[],
                ));
            }
            Some(bytes) => self.function.constant(Type::I64, bytes),
            None => {
                let count = self.cursor().resize(Op::ZExt, count, 64);
                self.cursor().with_constant(Op::Mul, count, layout.size.into())
            }
        };
        let address = self.cursor().builtin(Builtin::Allocate { align_log2 }, Type::PTR, &[bytes]);
        self.late_slots.extend(known.map(|_| address));
        Ok(address)
    }

    /// Reads a `va_arg`, which takes the next word from the saved registers, or else from the stack.
    pub(super) fn next_argument(&mut self) -> Result<Value> {
        let list = self.operand()?;
        self.reader.tokens.expect(",")?;
        let at: Position = self.reader.tokens.position;
        let ty = self.reader.operand_type()?;
        let abi = self.reader.module.abi;
        if !abi.has_plain_argument_list() && (!ty.is_scalar() || ty.bits() > 64) || ty.is_pair() || ty.bytes() > 16 {
            return self.reader.tokens.unsupported(at, format_args!("a `va_arg` of {ty}"));
        }
        if abi == Abi::Aapcs64 {
            return self.reader.tokens.unsupported(at, "a `va_arg` on AArch64, which front ends write out themselves");
        }
        self.reader.module.bound_by = Some("`va_arg`");
        if abi.has_plain_argument_list() {
            return Ok(self.next_in_memory(list, ty));
        }
        // Where the list counts the saved bytes that have been taken, where those end, and how many each register has.
        let (counter, end, step) = if ty.is_float() { (4, 176, 16) } else { (0, 48, 8) };
        let cursor = &mut self.cursor();
        let [load, store] = [Op::Load, Op::Store].map(|op| op(Access::default()));
        let [counter, stack, saved] = [counter, 8, 16].map(|field| cursor.offset(list, field));
        let taken = cursor.emit(load, Type::I32, &[counter]);
        let [on_stack, registers] = [stack, saved].map(|field| cursor.emit(load, Type::PTR, &[field]));
        let is_saved = cursor.compare_constant(IntPredicate::Ult, taken, end);
        let in_register = cursor.emit(Op::Gep(1), Type::PTR, &[registers, taken]);
        let more_taken = cursor.with_constant(Op::Add, taken, step);
        let next_on_stack = cursor.offset(on_stack, 8);
        for (field, if_saved, otherwise) in [(counter, more_taken, taken), (stack, on_stack, next_on_stack)] {
            let new = cursor.select(is_saved, if_saved, otherwise);
            cursor.emit(store, Type::VOID, &[field, new]);
        }
        let address = cursor.select(is_saved, in_register, on_stack);
        Ok(cursor.emit(load, ty, &[address]))
    }

    /// Where the list is an address. Each argument takes whole words, and is aligned to those.
    fn next_in_memory(&mut self, list: Value, ty: Type) -> Value {
        let bytes = ty.bytes().next_multiple_of(8);
        let cursor = &mut self.cursor();
        let [load, store] = [Op::Load, Op::Store].map(|op| op(Access::default()));
        let mut address = cursor.emit(load, Type::PTR, &[list]);
        if bytes > 8 {
            let number = cursor.emit(Op::PtrToInt, Type::I64, &[address]);
            let padding = cursor.with_constant(Op::And, number, 8);
            address = cursor.emit(Op::Gep(1), Type::PTR, &[address, padding]);
        }
        let next = cursor.offset(address, bytes.into());
        cursor.emit(store, Type::VOID, &[list, next]);
        cursor.emit(load, ty, &[address])
    }
}

/// Moves to the entry block each slot of a fixed size that is made at most once.
pub(super) fn hoist(function: &mut Function, slots: &[Value]) {
    if slots.is_empty() {
        return;
    }
    let cfg = Cfg::new(function);
    // A block on a cycle lies between the ends of an edge that goes back.
    let mut repeats = vec![false; function.block_count()];
    let mut lowest = u32::MAX;
    for &block in cfg.order().iter().rev() {
        lowest = function.successors(block).iter().fold(lowest, |lowest, &to| lowest.min(cfg.rank(to)));
        repeats[block.index()] = lowest <= cfg.rank(block);
    }
    let once = Vec::from_iter(slots.iter().copied().filter(|&slot| !repeats[function[slot].block.index()]));
    function.retain(|value| once.binary_search(&value).is_err());
    for slot in once {
        let Some(Builtin::Allocate { align_log2 }) = function.builtin(slot) else { continue };
        let bytes = function.as_constant(function.args(slot)[1]).unwrap_or(0) as u32;
        function.redefine(slot, Op::Alloca { bytes, align_log2 }, Flags::NONE, &[]);
        function.place(Block::ENTRY, slot);
    }
}
