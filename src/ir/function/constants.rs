//! Makes and reads the constants of a function.

use super::{Function, Span, Value};
use crate::ir::{Flags, Op, Type, sign_extend};

impl Function {
    /// The one value that stands for this constant or address.
    pub fn leaf(&mut self, op: Op, ty: Type) -> Value {
        if let Op::Const(word) = op {
            return self.word(ty, word);
        }
        let next = Value(self.insts.len() as u32);
        let value = *self.leaves.entry((op, ty)).or_insert(next);
        if value == next { self.create(op, ty, Flags::NONE, &[], &[]) } else { value }
    }

    fn word(&mut self, ty: Type, word: u64) -> Value {
        let next = Value(self.insts.len() as u32);
        let value = *self.constants.entry((word, ty)).or_insert(next);
        if value == next { self.create(Op::Const(word), ty, Flags::NONE, &[], &[]) } else { value }
    }

    /// The low bits of `bits` in every lane of `ty`.
    pub fn constant(&mut self, ty: Type, bits: u128) -> Value {
        let bits = bits & ty.ones();
        if let Ok(word) = u64::try_from(bits) {
            return self.word(ty, word);
        }
        let span = self.store_words([bits as u64, (bits >> 64) as u64]);
        self.leaf(Op::Literal(span), ty)
    }

    pub fn int(&mut self, ty: Type, number: i64) -> Value {
        self.constant(ty, number as u128)
    }

    pub fn poison(&mut self, ty: Type) -> Value {
        self.leaf(Op::Poison, ty)
    }

    /// A vector with the low bits of each word in a lane.
    pub fn vector_constant(&mut self, ty: Type, lanes: impl IntoIterator<Item = u64>) -> Value {
        let span = self.store_words(lanes.into_iter().map(|lane| lane & ty.ones() as u64));
        match *self.words(span) {
            [first, ref rest @ ..] if rest.iter().all(|&lane| lane == first) => self.word(ty, first),
            _ => self.create(Op::Literal(span), ty, Flags::NONE, &[], &[]),
        }
    }

    /// Keeps the words of a literal or a shuffle mask.
    pub fn store_words(&mut self, words: impl IntoIterator<Item = u64>) -> Span {
        Span::store(&mut self.words, words)
    }

    pub fn words(&self, span: Span) -> &[u64] {
        &self.words[span.range()]
    }

    /// The bits of a constant that is the same in every lane.
    #[inline]
    pub fn as_constant(&self, value: Value) -> Option<u128> {
        match self[value].op {
            Op::Const(word) => Some(word.into()),
            Op::Literal(span) if self.ty(value).bits() > 64 => Some(self.wide_constant(span)),
            _ => None,
        }
    }

    #[cold]
    fn wide_constant(&self, span: Span) -> u128 {
        u128::from(self.words(span)[0]) | u128::from(self.words(span)[1]) << 64
    }

    /// Such a constant as a signed number, if it fits.
    pub fn as_int(&self, value: Value) -> Option<i64> {
        if self.ty(value).is_pair() {
            return None;
        }
        let bits = self.as_constant(value)?;
        sign_extend(bits, self.ty(value).bits()).try_into().ok()
    }
}
