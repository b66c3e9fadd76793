//! Turns the builder's values and blocks into the handles that it gives out, and back.

use smallvec::SmallVec;

use super::Builder;
use crate::ir::{Block, Value};

impl Builder<'_> {
    pub(super) fn handle(&self, value: Value) -> Value {
        Value(self.salt.handle(value.0))
    }

    pub(super) fn block_handle(&self, block: Block) -> Block {
        Block(self.salt.handle(block.0))
    }

    /// The value behind a handle, if that is one of this function's.
    pub(super) fn find(&self, handle: Value) -> Option<Value> {
        let value = Value(self.salt.index(handle.0));
        (value.index() < self.function.value_count()).then_some(value)
    }

    /// The value behind a handle, unless this or an earlier call is a mistake.
    #[track_caller]
    pub(super) fn own(&mut self, handle: Value) -> Option<Value> {
        let value = self.find(handle);
        if value.is_none() {
            let is_number = self.untyped(handle).is_some();
            let cause = if is_number {
                "nothing here gives a plain number its type"
            } else {
                "a value belongs to another function"
            };
            self.fail(cause.into());
        }
        if self.mistake.is_none() { value } else { None }
    }

    #[track_caller]
    pub(super) fn own_all(&mut self, handles: &[Value]) -> Option<SmallVec<[Value; 4]>> {
        let mut values = SmallVec::new();
        for &handle in handles {
            values.push(self.own(handle)?);
        }
        Some(values)
    }

    #[track_caller]
    pub(super) fn own_block(&mut self, handle: Block) -> Option<Block> {
        let block = Block(self.salt.index(handle.0));
        if block.index() >= self.function.block_count() {
            self.fail("a block belongs to another function".into());
        }
        self.mistake.is_none().then_some(block)
    }
}
