//! The table for global value numbering (GVN): finds the latest instruction that computes the same as another,
//! by open addressing.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use rustc_hash::FxHasher;

use crate::ir::{Function, Op, Value};

const EMPTY: Value = Value(u32::MAX);

/// An instruction must not change while it is in the table.
pub(super) struct Numbering {
    slots: Vec<Value>,
    used: usize,
}

impl Numbering {
    pub fn with_capacity(count: usize) -> Numbering {
        Numbering { slots: vec![EMPTY; (2 * count + 2).next_power_of_two()], used: 0 }
    }

    /// The slot of the instructions that equal `value`. If there has been none, it now holds `value`.
    pub fn entry(&mut self, function: &Function, value: Value) -> &mut Value {
        if 2 * self.used >= self.slots.len() {
            self.grow(function);
        }
        let inst = &function[value];
        let args = function.args(value);
        let seed = match inst.op {
            // Nothing else tells many of these apart.
            Op::Shuffle(picks) => picks.range().start as u64,
            Op::Gep(scale) => scale,
            _ => 0,
        };
        let operands = args.iter().fold(seed, |all, arg| all.rotate_left(21) ^ u64::from(arg.0));
        let mut hasher = FxHasher::default();
        (discriminant(&inst.op), operands).hash(&mut hasher);
        let mut at = hasher.finish() as usize;
        loop {
            at &= self.slots.len() - 1;
            match self.slots[at] {
                EMPTY => {
                    self.slots[at] = value;
                    self.used += 1;
                    break;
                }
                other
                    if function.ty(other) == inst.ty
                        && function.args(other) == args
                        && function[other].op == inst.op =>
                {
                    break;
                }
                _ => at += 1,
            }
        }
        &mut self.slots[at]
    }

    #[cold]
    fn grow(&mut self, function: &Function) {
        let old = std::mem::replace(self, Numbering::with_capacity(self.slots.len()));
        for value in old.slots.into_iter().filter(|&value| value != EMPTY) {
            self.entry(function, value);
        }
    }
}
