//! How passes write instructions.

use std::cmp::Ordering;

use super::{Block, Flags, FloatPredicate, Function, IntPredicate, Op, Type, Value};

/// Looks for a value that makes a new instruction needless; it may write simpler ones.
pub(crate) type Fold = fn(&mut Cursor<'_>, Op, Type, Flags, &[Value]) -> Option<Value>;

/// Writes instructions into a block, before its terminator if it has one.
pub(crate) struct Cursor<'f> {
    pub function: &'f mut Function,
    pub block: Block,
    fold: Option<Fold>,
}

impl<'f> Cursor<'f> {
    /// A cursor that writes exactly what it is told.
    pub fn new(function: &'f mut Function, block: Block) -> Cursor<'f> {
        Cursor { function, block, fold: None }
    }

    /// A cursor that asks `fold` before it writes.
    pub fn folding(function: &'f mut Function, block: Block, fold: Fold) -> Cursor<'f> {
        Cursor { function, block, fold: Some(fold) }
    }

    pub fn flagged(&mut self, op: Op, ty: Type, flags: Flags, args: &[Value]) -> Value {
        if let Some(value) = self.fold.and_then(|fold| fold(self, op, ty, flags, args)) {
            return value;
        }
        let flags = if flags == Flags::NONE { flags } else { flags & op.allowed_flags(ty) };
        let value = self.function.create(op, ty, flags, args, &[]);
        self.function[value].is_folded = self.fold.is_some();
        self.function.place(self.block, value);
        value
    }

    pub fn emit(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        self.flagged(op, ty, Flags::NONE, args)
    }

    pub fn ty(&self, value: Value) -> Type {
        self.function.ty(value)
    }

    pub fn constant(&mut self, ty: Type, bits: u128) -> Value {
        self.function.constant(ty, bits)
    }

    pub fn int(&mut self, ty: Type, number: i64) -> Value {
        self.function.int(ty, number)
    }

    pub fn float(&mut self, ty: Type, number: f64) -> Value {
        self.constant(ty, ty.float_bits(number))
    }

    pub fn unary(&mut self, op: Op, value: Value) -> Value {
        self.emit(op, self.ty(value), &[value])
    }

    pub fn binary(&mut self, op: Op, left: Value, right: Value) -> Value {
        self.emit(op, self.ty(left), &[left, right])
    }

    /// A binary operation whose right operand is a constant.
    pub fn with_constant(&mut self, op: Op, left: Value, bits: u128) -> Value {
        let right = self.constant(self.ty(left), bits);
        self.binary(op, left, right)
    }

    pub fn not(&mut self, value: Value) -> Value {
        self.with_constant(Op::Xor, value, u128::MAX)
    }

    pub fn negate(&mut self, value: Value) -> Value {
        let zero = self.constant(self.ty(value), 0);
        self.binary(Op::Sub, zero, value)
    }

    pub fn compare(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        self.emit(Op::ICmp(predicate), self.ty(left).as_bool(), &[left, right])
    }

    pub fn compare_constant(&mut self, predicate: IntPredicate, left: Value, bits: u128) -> Value {
        let right = self.constant(self.ty(left), bits);
        self.compare(predicate, left, right)
    }

    pub fn compare_floats(&mut self, predicate: FloatPredicate, left: Value, right: Value) -> Value {
        self.emit(Op::FCmp(predicate), self.ty(left).as_bool(), &[left, right])
    }

    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.emit(Op::Select, self.ty(then), &[condition, then, otherwise])
    }

    /// Converts each lane to the element of `to`.
    pub fn cast(&mut self, op: Op, value: Value, to: Type) -> Value {
        let ty = self.ty(value).with_element(to);
        if ty == self.ty(value) { value } else { self.emit(op, ty, &[value]) }
    }

    /// Truncates each lane to `bits`, or extends it with `extend`.
    pub fn resize(&mut self, extend: Op, value: Value, bits: u32) -> Value {
        match bits.cmp(&self.ty(value).bits()) {
            Ordering::Less => self.cast(Op::Trunc, value, Type::int(bits)),
            Ordering::Equal => value,
            Ordering::Greater => self.cast(extend, value, Type::int(bits)),
        }
    }

    /// The bits of each lane as an integer.
    pub fn as_bits(&mut self, value: Value) -> Value {
        let ty = self.ty(value);
        self.cast(if ty.is_ptr() { Op::PtrToInt } else { Op::Bitcast }, value, ty.as_int())
    }

    /// An address some bytes further.
    pub fn offset(&mut self, address: Value, bytes: i64) -> Value {
        let bytes = self.int(Type::I64, bytes);
        self.emit(Op::Gep(1), self.ty(address), &[address, bytes])
    }

    /// A scalar in every lane of the shape of `shape`.
    pub fn splat(&mut self, scalar: Value, shape: Type) -> Value {
        self.emit(Op::Splat, shape.with_element(self.ty(scalar)), &[scalar])
    }

    pub fn extract_lane(&mut self, vector: Value, lane: u32) -> Value {
        let lane = self.int(Type::I64, lane.into());
        self.emit(Op::ExtractLane, self.ty(vector).element(), &[vector, lane])
    }

    pub fn insert_lane(&mut self, vector: Value, scalar: Value, lane: u32) -> Value {
        let lane = self.int(Type::I64, lane.into());
        self.emit(Op::InsertLane, self.ty(vector), &[vector, scalar, lane])
    }

    /// Picks `lanes` from `sources` laid end to end.
    pub fn shuffle(&mut self, sources: &[Value], lanes: impl IntoIterator<Item = u64>) -> Value {
        let mask = self.function.store_words(lanes);
        let ty = Type::vector(self.ty(sources[0]).element(), self.function.words(mask).len() as u32);
        self.emit(Op::Shuffle(mask), ty, sources)
    }

    pub fn phi(&mut self, ty: Type, incoming: &[(Value, Block)]) -> Value {
        let phi = self.function.create(Op::Phi, ty, Flags::NONE, &[], &[]);
        self.function.place(self.block, phi);
        for &(value, from) in incoming {
            self.function.add_incoming(phi, value, from);
        }
        phi
    }

    /// Ends the block, in place of any terminator that it had.
    pub fn terminate(&mut self, op: Op, args: &[Value], targets: &[Block]) {
        if self.function.terminator(self.block).is_some() {
            self.function[self.block].insts.pop();
        }
        let last = self.function.create(op, Type::VOID, Flags::NONE, args, targets);
        self.function.append(self.block, last);
    }

    pub fn jump(&mut self, to: Block) {
        self.terminate(Op::Jump, &[], &[to]);
    }

    pub fn branch(&mut self, condition: Value, then: Block, otherwise: Block) {
        self.terminate(Op::Branch, &[condition], &[then, otherwise]);
    }
}

impl Function {
    /// Offers each instruction to `expand`, which may write others and return the value that
    /// replaces it. What it writes is offered in turn. Users keep their operands: the old value
    /// takes over the definition of the new one.
    pub fn expand_all(&mut self, expand: impl FnMut(&mut Cursor<'_>, Value) -> Option<Value>) {
        self.expand_blocks(self.blocks(), expand);
    }

    /// The same for these blocks, in this order.
    pub fn expand_blocks(
        &mut self,
        blocks: impl Iterator<Item = Block>,
        mut expand: impl FnMut(&mut Cursor<'_>, Value) -> Option<Value>,
    ) {
        let mut pending: Vec<Value> = Vec::new();
        for block in blocks {
            let listed = std::mem::take(&mut self[block].insts);
            // So many of those have their place again. Most blocks stay as they are.
            let mut settled = 0;
            for (position, &value) in listed.iter().enumerate() {
                let start = self[block].insts.len();
                let new = expand(&mut Cursor::new(self, block), value);
                if new.is_none() && self[block].insts.len() == start {
                    continue;
                }
                self[block].insts.insert_from_slice(start, &listed[settled..position]);
                self.settle(block, start + position - settled, (value, new), &mut pending);
                settled = position + 1;
                while let Some(old) = pending.pop() {
                    let start = self[block].insts.len();
                    let new = expand(&mut Cursor::new(self, block), old);
                    self.settle(block, start, (old, new), &mut pending);
                }
            }
            if settled == 0 {
                self[block].insts = listed;
            } else {
                self[block].insts.extend_from_slice(&listed[settled..]);
            }
        }
    }

    /// Puts an instruction back. Or else it takes over the definition of a new one, and joins the pending ones with all
    /// that the block holds from `start` on.
    fn settle(&mut self, block: Block, start: usize, (old, new): (Value, Option<Value>), pending: &mut Vec<Value>) {
        let Some(new) = new else { return self[block].insts.push(old) };
        if self[block].insts[start..].last() != Some(&new) {
            Cursor::new(self, block).unary(Op::Freeze, new);
        }
        let last = self[block].insts.pop().expect("an instruction was just written");
        self[old] = self[last];
        self[last].block = Block::NONE;
        pending.push(old);
        pending.extend(self[block].insts.drain(start..).rev());
    }
}
