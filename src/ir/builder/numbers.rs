//! Plain numbers as operands. Each takes its type from where it is used.

use std::sync::PoisonError;

use super::Builder;
use crate::ir::{Type, Value};

/// An integer or a float of Rust, for [`Builder::num`].
pub trait Number: Into<Untyped> {}

/// A number that has no type of the IR yet.
#[derive(Clone, Copy, Debug)]
pub enum Untyped {
    Int(i128),
    Float(f64),
}

macro_rules! numbers {
    ($($kind:ident as $wide:ty: $($ty:ty)*;)*) => {$($(
        impl Number for $ty {}

        impl From<$ty> for Untyped {
            fn from(number: $ty) -> Untyped {
                Untyped::$kind(number as $wide)
            }
        }
    )*)*};
}

numbers! {
    Int as i128: i8 i16 i32 i64 i128 isize u8 u16 u32 u64 usize;
    Float as f64: f32 f64;
}

impl Builder<'_> {
    /// A plain number as an operand, as in `b.add(x, b.num(1))`.
    ///
    /// It takes the type of the operand beside it, or the one that the place asks for: an index's, a variable's, a
    /// parameter's or the result's. It is a mistake if it does not fit that type, or if nothing gives it one.
    pub fn num(&self, number: impl Number) -> Value {
        let mut numbers = self.numbers.lock().unwrap_or_else(PoisonError::into_inner);
        numbers.push(number.into());
        // These count down from the top, and the function's values up from zero.
        Value(self.salt.handle(!(numbers.len() as u32 - 1)))
    }

    pub(super) fn untyped(&mut self, handle: Value) -> Option<Untyped> {
        let numbers = self.numbers.get_mut().unwrap_or_else(PoisonError::into_inner);
        numbers.get(!self.salt.index(handle.0) as usize).copied()
    }

    /// A plain number as a constant of this type, or any other value as it is.
    #[track_caller]
    pub(super) fn typed(&mut self, handle: Value, ty: Type) -> Value {
        let fits = |number: i128| ty.bits() > 0 && matches!(number >> (ty.bits() - 1), -1..=1);
        match self.untyped(handle) {
            None => handle,
            Some(Untyped::Int(number)) if ty.is_float() => self.float(ty, number as f64),
            Some(Untyped::Float(number)) if ty.is_float() => self.float(ty, number),
            Some(Untyped::Int(number)) if fits(number) => self.int(ty, number),
            Some(Untyped::Int(number)) => self.fail(format!("the number {number} does not fit {ty}")),
            Some(Untyped::Float(number)) => self.fail(format!("the number {number:?} does not fit {ty}")),
        }
    }

    /// Operands, of which the plain numbers get the type of the others.
    #[track_caller]
    pub(super) fn alike<const N: usize>(&mut self, mut operands: [Value; N]) -> [Value; N] {
        if let Some(ty) = operands.iter().find_map(|&it| Some(self.function.ty(self.find(it)?))) {
            for operand in &mut operands {
                *operand = self.typed(*operand, ty);
            }
        }
        operands
    }
}
