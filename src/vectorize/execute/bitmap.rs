//! Generates the accesses to bitmaps. Each touches exactly the bytes that hold an enabled lane's bit.

use super::generator::Generator;
use super::state::Instance;
use crate::ir::{Access, IntPredicate, Op, Type, Value};
use crate::plan::{BitOrder, Recipe, VPValue};

/// The bytes that hold one part's bits, as one integer.
struct Window {
    address: Value,
    /// Where lane 0 lies in the integer.
    offset: Value,
    bytes: Bytes,
}

enum Bytes {
    /// Exactly the lanes.
    Whole,
    /// As many bytes as the lanes would fill, then the byte of the last lane, at this address.
    Straddling(Value),
    /// Those of a vector of bytes that this mask enables.
    Masked(Value),
}

impl Generator<'_> {
    pub fn load_bits(&mut self, recipe: &Recipe, (shift, order): (Op, BitOrder), ahead: bool, part: u32) -> Value {
        let access = Access { ahead, ..Access::default() };
        let lanes = self.mask(recipe, part);
        let is_uniform =
            self.vf() == 1 || self.copy.active.is_none() && recipe.mask().is_some_and(|it| !self.plan.varies(it));
        let uniform = recipe.mask().filter(|&mask| !self.plan.varies(mask)).map(|mask| self.uniform(mask));
        let guard = if is_uniform { uniform.or(lanes) } else { None };
        let lanes = if is_uniform { None } else { lanes };
        let bits = self.if_any(guard, |this| {
            let touched = lanes.map(|lanes| this.mask_bits(lanes));
            let window = this.window(recipe.operands(), shift, touched, part);
            let word = this.read_window(&window, access);
            let word = this.in_order(word, order);
            let bits = this.cursor.binary(Op::LShr, word, window.offset);
            this.cursor.resize(Op::ZExt, bits, this.vf())
        });
        self.cursor.emit(Op::Bitcast, self.wide(recipe.result()), &[bits])
    }

    pub fn store_bits(&mut self, recipe: &Recipe, (shift, order): (Op, BitOrder), part: u32) {
        let access = Access::default();
        let lanes = self.mask(recipe, part);
        // The lanes whose bits follow each other, if not all do.
        let counted = recipe.operands().get(5).map(|&counted| {
            let counted = self.vector(counted, part);
            let counted = self.while_active(counted);
            self.mask_bits(counted)
        });
        let bits_of = |this: &mut Self, mask: Value| {
            let bits = this.mask_bits(mask);
            counted.map_or(bits, |counted| this.cursor.binary(Op::BitCompress, bits, counted))
        };
        let touched = lanes.map(|lanes| bits_of(self, lanes));
        let window = self.window(&recipe.operands()[2..], shift, touched, part);
        let old = self.read_window(&window, access);
        let old = self.in_order(old, order);
        let enabled = lanes.unwrap_or_else(|| self.cursor.constant(Type::I1.widened(self.vf()), 1));
        let none = self.cursor.constant(self.cursor.ty(enabled), 0);
        let [if_clear, if_set] = [0, 1].map(|index| self.vector(recipe.operands()[index], part));
        let clears = self.cursor.not(if_set);
        let [sets, clears] = [if_clear, clears].map(|mask| {
            let mask = self.cursor.select(enabled, mask, none);
            let bits = bits_of(self, mask);
            self.in_window(bits, window.offset)
        });
        let keeps = self.cursor.not(clears);
        let kept = self.cursor.binary(Op::And, old, keeps);
        let is_same =
            recipe.operands()[0] == recipe.operands()[1] || self.plan.as_constant(recipe.operands()[1]) == Some(1);
        let sets = if is_same {
            sets
        } else {
            let was_clear = self.cursor.not(old);
            self.cursor.binary(Op::And, sets, was_clear)
        };
        let new = self.cursor.binary(Op::Or, kept, sets);
        let new = self.in_order(new, order);
        self.write_window(&window, access, new);
    }

    /// Reverses the bits of each byte, if the highest is the first.
    fn in_order(&mut self, word: Value, order: BitOrder) -> Value {
        if order == BitOrder::LowFirst {
            return word;
        }
        [4, 2, 1].into_iter().fold(word, |word, distance| {
            let lower = (u128::MAX / ((1 << distance) + 1)) & self.cursor.ty(word).ones();
            let low = self.cursor.with_constant(Op::And, word, lower);
            let high = self.cursor.with_constant(Op::LShr, word, distance);
            let raised = self.cursor.with_constant(Op::Shl, low, distance);
            let lowered = self.cursor.with_constant(Op::And, high, lower);
            self.cursor.binary(Op::Or, raised, lowered)
        })
    }

    fn whole_bits(&self) -> u32 {
        self.vf().max(8)
    }

    /// `lanes` has a bit for each that is touched, unless all are.
    fn window(&mut self, operands: &[VPValue], shift: Op, lanes: Option<Value>, part: u32) -> Window {
        let [base, first] = [0, 1].map(|index| self.uniform(operands[index]));
        let vf = self.vf();
        let count = operands.get(2).map(|&count| self.scalar(count, Instance { part, lane: 0 }));
        let starts_a_byte = count.is_none() && self.plan.as_int(operands[1]).is_some_and(|first| first % 8 == 0);
        let is_aligned = self.copy.is_aligned && vf >= 8 && starts_a_byte;
        let position = self.cursor.binary(Op::Add, first, count.unwrap_or(self.copy.index));
        let part = if count.is_some() { 0 } else { part };
        let mut byte_of = |lane: u32| {
            let bit = self.cursor.with_constant(Op::Add, position, lane.into());
            let byte = self.cursor.with_constant(shift, bit, 3);
            (self.cursor.binary(Op::Gep(1), base, byte), bit)
        };
        let whole = vf.max(8);
        if is_aligned {
            let address = byte_of(0).0;
            let address = self.cursor.offset(address, (part * vf / 8).into());
            let offset = self.cursor.constant(Type::int(if lanes.is_some() { whole.max(16) } else { whole }), 0);
            return Window {
                address,
                offset,
                bytes: lanes.map_or(Bytes::Whole, |lanes| self.enabled_bytes(lanes, offset)),
            };
        }
        let (address, bit) = byte_of(part * vf);
        let (last, _) = byte_of(part * vf + vf - 1);
        let offset = self.cursor.with_constant(Op::And, bit, 7);
        let offset = self.cursor.resize(Op::ZExt, offset, 2 * whole);
        Window {
            address,
            offset,
            bytes: lanes.map_or(Bytes::Straddling(last), |lanes| self.enabled_bytes(lanes, offset)),
        }
    }

    /// The bits of a part where they lie in a window.
    fn in_window(&mut self, bits: Value, offset: Value) -> Value {
        let bits = self.cursor.resize(Op::ZExt, bits, self.cursor.ty(offset).bits());
        self.cursor.binary(Op::Shl, bits, offset)
    }

    fn enabled_bytes(&mut self, lanes: Value, offset: Value) -> Bytes {
        let bits = self.in_window(lanes, offset);
        let bytes = self.cursor.emit(Op::Bitcast, Type::I8.widened(self.cursor.ty(bits).bytes()), &[bits]);
        Bytes::Masked(self.cursor.compare_constant(IntPredicate::Ne, bytes, 0))
    }

    fn read_window(&mut self, window: &Window, access: Access) -> Value {
        let ty = self.cursor.ty(window.offset);
        let whole = self.whole_bits();
        match window.bytes {
            Bytes::Whole => self.read(access, ty, window.address, None),
            Bytes::Masked(mask) => {
                let bytes = self.read(access, Type::I8.widened(ty.bytes()), window.address, Some(mask));
                self.cursor.emit(Op::Bitcast, ty, &[bytes])
            }
            Bytes::Straddling(last) => {
                let [low, high] = [(window.address, whole), (last, 8)].map(|(address, bits)| {
                    let loaded = self.read(access, Type::int(bits), address, None);
                    self.cursor.resize(Op::ZExt, loaded, ty.bits())
                });
                let high = self.cursor.with_constant(Op::Shl, high, whole.into());
                self.cursor.binary(Op::Or, low, high)
            }
        }
    }

    fn write_window(&mut self, window: &Window, access: Access, word: Value) {
        match window.bytes {
            Bytes::Whole => _ = self.write(access, window.address, word, None),
            Bytes::Masked(mask) => {
                let bytes = self.cursor.emit(Op::Bitcast, Type::I8.widened(self.cursor.ty(word).bytes()), &[word]);
                self.write(access, window.address, bytes, Some(mask));
            }
            // If the last byte is one of the others, the second store puts it right.
            Bytes::Straddling(last) => {
                let whole = self.whole_bits();
                let high = self.cursor.with_constant(Op::LShr, word, whole.into());
                for (address, value, bits) in [(last, high, 8), (window.address, word, whole)] {
                    let value = self.cursor.resize(Op::ZExt, value, bits);
                    self.write(access, address, value, None);
                }
            }
        }
    }
}
