//! Reads atomic accesses and fences. Each gets the weakest of the back end's forms that is at least as strong.

use super::body::Body;
use super::instructions::find;
use super::{Layout, Position, Result};
use crate::ir::{Access, Builtin, Cursor, Flags, Function, IntPredicate, Label, Op, Type, Value};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ordering {
    /// It orders nothing, and only may not tear. No plain access of its size does.
    Unordered,
    /// From `monotonic` to `acq_rel`.
    Weak,
    Sequential,
}

/// What an `atomicrmw` makes of the old value and its operand, where no instruction does that.
#[derive(Clone, Copy)]
pub(super) enum Update {
    Binary(Op),
    Nand,
    IncrementWrapping,
    DecrementWrapping,
    SubtractIfAbove,
}

impl Update {
    fn named(word: &str) -> Option<Update> {
        Some(match word {
            "nand" => Update::Nand,
            "uinc_wrap" => Update::IncrementWrapping,
            "udec_wrap" => Update::DecrementWrapping,
            "usub_cond" => Update::SubtractIfAbove,
            "max" => Update::Binary(Op::SMax),
            "min" => Update::Binary(Op::SMin),
            "umax" => Update::Binary(Op::UMax),
            "umin" => Update::Binary(Op::UMin),
            "usub_sat" => Update::Binary(Op::USubSat),
            "fmax" => Update::Binary(Op::MaxNum),
            "fmin" => Update::Binary(Op::MinNum),
            "fmaximum" => Update::Binary(Op::Maximum),
            "fminimum" => Update::Binary(Op::Minimum),
            "add" | "sub" | "and" | "or" | "xor" | "fadd" | "fsub" => {
                Update::Binary(find(Op::BINARY_INSTRUCTIONS, word)?)
            }
            _ => return None,
        })
    }

    fn apply(self, cursor: &mut Cursor<'_>, old: Value, operand: Value) -> Value {
        match self {
            Update::Binary(op) => cursor.binary(op, old, operand),
            Update::Nand => {
                let both = cursor.binary(Op::And, old, operand);
                cursor.not(both)
            }
            Update::IncrementWrapping => {
                let wraps = cursor.compare(IntPredicate::Uge, old, operand);
                let zero = cursor.constant(cursor.ty(old), 0);
                let next = cursor.with_constant(Op::Add, old, 1);
                cursor.select(wraps, zero, next)
            }
            Update::DecrementWrapping => {
                let previous = cursor.with_constant(Op::Sub, old, 1);
                cursor.binary(Op::UMin, previous, operand)
            }
            Update::SubtractIfAbove => {
                let fits = cursor.compare(IntPredicate::Uge, old, operand);
                let rest = cursor.binary(Op::Sub, old, operand);
                cursor.select(fits, rest, old)
            }
        }
    }
}

impl Body<'_, '_> {
    /// Reads a scope, if there is one, and an ordering.
    pub(super) fn ordering(&mut self) -> Result<Ordering> {
        let tokens = &mut self.reader.tokens;
        let mut is_local = false;
        if tokens.eat("syncscope") {
            is_local = tokens.text_at(tokens.position + 1) == "\"singlethread\"";
            tokens.skip()?;
        }
        let ordering = match tokens.peek() {
            "unordered" => Ordering::Unordered,
            "seq_cst" if !is_local => Ordering::Sequential,
            "seq_cst" | "monotonic" | "acquire" | "release" | "acq_rel" => Ordering::Weak,
            _ => return tokens.expected("an atomic ordering"),
        };
        tokens.advance();
        Ok(ordering)
    }

    /// Refuses an access that no instruction makes at once. Its type is written at `at`.
    pub(super) fn check_atomic(&self, ty: Type, align_log2: u8, at: Position) -> Result<()> {
        let is_word = !ty.is_pair() && matches!(ty.bits() * ty.lanes(), 8 | 16 | 32 | 64) && !ty.is_bool();
        if !is_word || ty.is_vector() && ty.is_ptr() {
            return self.reader.tokens.unsupported(at, format_args!("an atomic access of {ty}"));
        }
        if 1_u64 << align_log2 < ty.bytes().into() {
            return self.reader.tokens.unsupported(at, "an atomic access that is not aligned");
        }
        Ok(())
    }

    pub(super) fn atomic_load(&mut self, ty: Type, address: Value) -> Value {
        let word = self.cursor().builtin(Builtin::AtomicLoad, word_for(ty), &[address]);
        self.cursor().cast(Op::Bitcast, word, ty)
    }

    pub(super) fn atomic_store(&mut self, value: Value, address: Value, ordering: Ordering) {
        let cursor = &mut self.cursor();
        let word = cursor.cast(Op::Bitcast, value, word_for(cursor.ty(value)));
        match ordering {
            Ordering::Sequential => cursor.builtin(Builtin::Exchange, cursor.ty(word), &[address, word]),
            _ => cursor.builtin(Builtin::ReleaseStore, Type::VOID, &[address, word]),
        };
    }

    pub(super) fn fence(&mut self) -> Result<Value> {
        let builtin = if self.ordering()? == Ordering::Sequential { Builtin::Fence } else { Builtin::WeakFence };
        Ok(self.cursor().builtin(builtin, Type::VOID, &[]))
    }

    /// Reads the address and the values of a `cmpxchg` or an `atomicrmw`, and then so many orderings.
    fn atomic_operands(&mut self, values: usize) -> Result<Vec<Value>> {
        let at = self.reader.tokens.position;
        let operands = self.operands(1 + values)?;
        for _ in 0..values {
            self.ordering()?;
        }
        let ty = self.function.ty(operands[1]);
        let align_log2 = self.reader.trailing_alignment(&Layout::of(ty))?;
        self.check_atomic(ty, align_log2, at).map(|()| operands)
    }

    pub(super) fn compare_exchange(&mut self) -> Result<Value> {
        self.reader.tokens.eat("weak");
        self.reader.tokens.eat("volatile");
        let operands = self.atomic_operands(2)?;
        let cursor = &mut self.cursor();
        let ty = cursor.ty(operands[1]);
        let old = cursor.builtin(Builtin::CompareExchange, ty, &operands);
        let is_done = cursor.compare(IntPredicate::Eq, old, operands[1]);
        let both = Type::pair(ty, Type::I1);
        let blank = cursor.function.poison(both);
        let half = cursor.emit(Op::InsertValue(0), both, &[blank, old]);
        Ok(cursor.emit(Op::InsertValue(1), both, &[half, is_done]))
    }

    pub(super) fn atomic_update(&mut self) -> Result<Value> {
        self.reader.tokens.eat("volatile");
        let word = self.reader.tokens.peek();
        let update = Update::named(word);
        if update.is_none() && word != "xchg" {
            return self.reader.tokens.expected("an atomic operation");
        }
        let at = self.reader.tokens.position;
        self.reader.tokens.advance();
        let [address, operand] = self.atomic_operands(1)?[..] else { unreachable!("two operands were read") };
        let ty = self.function.ty(operand);
        if update.is_some() && (ty.is_ptr() || ty.is_float() != word.starts_with('f') || ty.is_vector()) {
            return self.reader.tokens.fail_at(at, format_args!("`atomicrmw {word}` cannot take {ty}"));
        }
        Ok(self.emit_update(update, address, operand))
    }

    /// Gives the old value. Without an update, it is an exchange.
    fn emit_update(&mut self, update: Option<Update>, address: Value, operand: Value) -> Value {
        let cursor = &mut self.cursor();
        let ty = cursor.ty(operand);
        let (builtin, operand) = match update {
            Some(Update::Binary(Op::Add)) => (Builtin::FetchAdd, operand),
            Some(Update::Binary(Op::Sub)) => (Builtin::FetchAdd, cursor.negate(operand)),
            _ => (Builtin::Exchange, operand),
        };
        let bits = cursor.cast(Op::Bitcast, operand, word_for(ty));
        let old = cursor.builtin(builtin, word_for(ty), &[address, bits]);
        self.updates.extend(update.filter(|_| builtin == Builtin::Exchange).map(|update| (old, update, ty)));
        self.cursor().cast(Op::Bitcast, old, ty)
    }

    /// `llvm.x86.atomic.OP.cc`, which numba's IR has once LLVM has compiled it: an update, and a test of the new value.
    pub(super) fn tested_update(&mut self, name: &str, [address, operand, condition]: [Value; 3]) -> Option<Value> {
        let op = find(Op::BINARY_INSTRUCTIONS, name.strip_prefix("x86.atomic.")?.strip_suffix(".cc")?)?;
        let predicate = match self.function.as_constant(condition)? {
            4 => IntPredicate::Eq,
            5 => IntPredicate::Ne,
            8 => IntPredicate::Slt,
            9 => IntPredicate::Sge,
            _ => return None,
        };
        let is_known = matches!(op, Op::Add | Op::Sub | Op::And | Op::Or | Op::Xor);
        if !is_known || !matches!(self.function.ty(operand), Type::I8 | Type::I16 | Type::I32 | Type::I64) {
            return None;
        }
        let old = self.emit_update(Some(Update::Binary(op)), address, operand);
        let cursor = &mut self.cursor();
        let new = cursor.binary(op, old, operand);
        let holds = cursor.compare_constant(predicate, new, 0);
        Some(cursor.cast(Op::ZExt, holds, Type::I8))
    }
}

/// A pointer, or else the integer of the same size.
fn word_for(ty: Type) -> Type {
    if ty == Type::PTR { ty } else { Type::int(8 * ty.bytes()) }
}

/// Turns the exchange that stood for an update of a verified function into a loop, which tries until no other thread interferes.
pub(super) fn spell_out(function: &mut Function, exchange: Value, update: Update, ty: Type) {
    let &[_, address, operand] = function.args(exchange) else { return };
    let word = function.ty(exchange);
    let before = function[exchange].block;
    let after = function.split_block_at(exchange, "updated");
    let retry = function.add_block(Label::Generated("update"));
    for block in [retry, after] {
        function[block].cold = function[before].cold;
    }

    let mut cursor = Cursor::new(function, before);
    let first = cursor.builtin(Builtin::AtomicLoad, word, &[address]);
    cursor.jump(retry);

    cursor.block = retry;
    let expected = cursor.phi(word, &[(first, before)]);
    let [old, operand] = [expected, operand].map(|bits| cursor.cast(Op::Bitcast, bits, ty));
    let new = update.apply(&mut cursor, old, operand);
    let new = cursor.cast(Op::Bitcast, new, word);
    let found = cursor.builtin(Builtin::CompareExchange, word, &[address, expected, new]);
    cursor.function.add_incoming(expected, found, retry);
    let is_done = cursor.compare(IntPredicate::Eq, found, expected);
    cursor.branch(is_done, after, retry);

    function.redefine(exchange, Op::Phi, Flags::NONE, &[]);
    function.place(after, exchange);
    function.add_incoming(exchange, found, retry);
}

impl Body<'_, '_> {
    /// The access of a load or a store whose address has been read, with its ordering if it is atomic.
    pub(super) fn access_tail(&mut self, layout: &Layout, words: AccessWords) -> Result<(Access, Ordering)> {
        let ordering = if words.is_atomic { self.ordering()? } else { Ordering::Unordered };
        let align_log2 = self.reader.trailing_alignment(layout)?;
        if words.is_atomic {
            self.check_atomic(layout.value_type().unwrap_or(Type::INVALID), align_log2, words.type_at)?;
        }
        Ok((Access { align_log2, volatile: words.volatile, ..Access::default() }, ordering))
    }

    pub(super) fn access_words(&mut self) -> AccessWords {
        let tokens = &mut self.reader.tokens;
        AccessWords { is_atomic: tokens.eat("atomic"), volatile: tokens.eat("volatile"), type_at: tokens.position }
    }
}

/// What a load or a store says before its type.
#[derive(Clone, Copy)]
pub(super) struct AccessWords {
    is_atomic: bool,
    volatile: bool,
    type_at: Position,
}
