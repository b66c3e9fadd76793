//! The bits of an integer that are surely clear or surely set.

use crate::ir::{Op, low_bits};

/// Bits beyond the integer's width are in neither set.
#[derive(Clone, Copy, PartialEq, Debug, Default)]
pub(crate) struct KnownBits {
    pub zeros: u128,
    pub ones: u128,
}

impl KnownBits {
    pub fn exactly(value: u128, bits: u32) -> KnownBits {
        KnownBits { zeros: !value & low_bits(bits), ones: value }
    }

    /// What holds for both.
    pub fn common(self, other: KnownBits) -> KnownBits {
        KnownBits { zeros: self.zeros & other.zeros, ones: self.ones & other.ones }
    }

    pub fn trailing_zeros(self) -> u32 {
        self.zeros.trailing_ones()
    }

    /// Those of an operation's result of `bits`, whose first operand has `from`. `count` is the second, if it is a constant.
    pub(super) fn after(op: Op, [a, b]: [KnownBits; 2], from: u32, bits: u32, count: Option<u32>) -> KnownBits {
        let ending_in_zeros = |count: u32| KnownBits { zeros: low_bits(count.min(bits)), ones: 0 };
        let known = match (op, count) {
            (Op::And, _) => KnownBits { zeros: a.zeros | b.zeros, ones: a.ones & b.ones },
            (Op::Or, _) => KnownBits { zeros: a.zeros & b.zeros, ones: a.ones | b.ones },
            (Op::Xor, _) => {
                KnownBits { zeros: a.zeros & b.zeros | a.ones & b.ones, ones: a.zeros & b.ones | a.ones & b.zeros }
            }
            (Op::Add | Op::Sub, _) => ending_in_zeros(a.trailing_zeros().min(b.trailing_zeros())),
            (Op::Mul, _) => ending_in_zeros(a.trailing_zeros() + b.trailing_zeros()),
            (Op::Shl, Some(count)) => KnownBits { zeros: a.zeros << count | low_bits(count), ones: a.ones << count },
            (Op::Shl, None) => ending_in_zeros(a.trailing_zeros()),
            (Op::LShr | Op::AShr, Some(count)) => KnownBits { zeros: a.zeros >> count, ones: a.ones >> count },
            (Op::ZExt, _) => KnownBits { zeros: a.zeros | !low_bits(from), ..a },
            (Op::Trunc | Op::SExt, _) => a,
            _ => KnownBits::default(),
        };
        KnownBits { zeros: known.zeros & low_bits(bits), ones: known.ones & low_bits(bits) }
    }
}
