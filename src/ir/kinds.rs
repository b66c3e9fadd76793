//! The small enums that tell the variants of an operation apart.

use super::{Flags, Op, Type};

/// Declares an enum together with the word that LLVM IR uses for each variant.
macro_rules! keywords {
    ($(#[$meta:meta])* $vis:vis enum $name:ident { $($(#[$doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        $vis enum $name { $($(#[$doc])* $variant,)* }

        impl $name {
            pub(crate) const ALL: &'static [$name] = &[$($name::$variant),*];

            pub(crate) fn keyword(self) -> &'static str {
                match self { $($name::$variant => $word,)* }
            }

            pub(crate) fn from_keyword(word: &str) -> Option<$name> {
                $name::ALL.iter().copied().find(|it| it.keyword() == word)
            }
        }
    };
}

keywords! {
    /// How two integers or pointers are compared.
    #[non_exhaustive]
    pub enum IntPredicate {
        /// Equal.
        Eq = "eq",
        /// Not equal.
        Ne = "ne",
        /// Less, as unsigned numbers.
        Ult = "ult",
        /// Less or equal, as unsigned numbers.
        Ule = "ule",
        /// Greater, as unsigned numbers.
        Ugt = "ugt",
        /// Greater or equal, as unsigned numbers.
        Uge = "uge",
        /// Less, as signed numbers.
        Slt = "slt",
        /// Less or equal, as signed numbers.
        Sle = "sle",
        /// Greater, as signed numbers.
        Sgt = "sgt",
        /// Greater or equal, as signed numbers.
        Sge = "sge",
    }
}

impl IntPredicate {
    /// The predicate that holds exactly when this one does not.
    pub(crate) fn inverted(self) -> IntPredicate {
        use IntPredicate::*;
        [Ne, Eq, Uge, Ugt, Ule, Ult, Sge, Sgt, Sle, Slt][self as usize]
    }

    /// The same test with its operands exchanged.
    pub(crate) fn swapped(self) -> IntPredicate {
        use IntPredicate::*;
        [Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle][self as usize]
    }

    /// The same relation between unsigned numbers.
    pub(crate) fn unsigned(self) -> IntPredicate {
        if self.is_signed() { IntPredicate::ALL[self as usize - 4] } else { self }
    }

    /// The same relation between signed numbers.
    pub(crate) fn signed(self) -> IntPredicate {
        if self.is_signed() || self.is_equality() { self } else { IntPredicate::ALL[self as usize + 4] }
    }

    pub(crate) fn is_signed(self) -> bool {
        self as u8 >= IntPredicate::Slt as u8
    }

    pub(crate) fn is_equality(self) -> bool {
        matches!(self, IntPredicate::Eq | IntPredicate::Ne)
    }

    /// Compares two zero-extended values of type `ty`.
    pub(crate) fn holds(self, ty: Type, left: u128, right: u128) -> bool {
        let bias = if self.is_signed() { ty.sign_bit() } else { 0 };
        let order = (left ^ bias).cmp(&(right ^ bias));
        match self.unsigned() {
            IntPredicate::Eq => order.is_eq(),
            IntPredicate::Ne => order.is_ne(),
            IntPredicate::Ult => order.is_lt(),
            IntPredicate::Ule => order.is_le(),
            IntPredicate::Ugt => order.is_gt(),
            _ => order.is_ge(),
        }
    }
}

keywords! {
    /// How two floats are compared. With a NaN, an `O` test fails and a `U` test holds.
    // A variant's number is the set of outcomes that it accepts: 1 equal, 2 greater, 4 less, 8 unordered.
    #[non_exhaustive]
    pub enum FloatPredicate {
        /// Never.
        False = "false",
        /// Equal.
        Oeq = "oeq",
        /// Greater.
        Ogt = "ogt",
        /// Greater or equal.
        Oge = "oge",
        /// Less.
        Olt = "olt",
        /// Less or equal.
        Ole = "ole",
        /// Less or greater.
        One = "one",
        /// Neither is a NaN.
        Ord = "ord",
        /// Either is a NaN.
        Uno = "uno",
        /// Equal or unordered.
        Ueq = "ueq",
        /// Greater or unordered.
        Ugt = "ugt",
        /// Not less.
        Uge = "uge",
        /// Less or unordered.
        Ult = "ult",
        /// Not greater.
        Ule = "ule",
        /// Not equal.
        Une = "une",
        /// Always.
        True = "true",
    }
}

impl FloatPredicate {
    pub(crate) fn inverted(self) -> FloatPredicate {
        FloatPredicate::ALL[self as usize ^ 15]
    }

    pub(crate) fn swapped(self) -> FloatPredicate {
        let set = self as usize;
        FloatPredicate::ALL[set & 9 | (set & 2) << 1 | (set & 4) >> 1]
    }

    pub(crate) fn holds(self, left: f64, right: f64) -> bool {
        let outcome = left.partial_cmp(&right).map_or(8, |order| [4, 1, 2][(order as i8 + 1) as usize]);
        self as u8 & outcome != 0
    }
}

keywords! {
    /// A function of the C math library that has no effect. The keyword is both the name of its
    /// `double` form and, after `llvm.`, that of its intrinsic.
    pub(crate) enum MathFn {
        Exp = "exp", Exp2 = "exp2", Exp10 = "exp10", Log = "log", Log2 = "log2", Log10 = "log10",
        Sin = "sin", Cos = "cos", Tan = "tan", Asin = "asin", Acos = "acos", Atan = "atan",
        Sinh = "sinh", Cosh = "cosh", Tanh = "tanh", Pow = "pow", Atan2 = "atan2",
        Erf = "erf", Log1p = "log1p", Expm1 = "expm1",
    }
}

impl MathFn {
    /// The one that `llvm.NAME` is. The others stay calls in the IR, and become operations only in a plan.
    pub(crate) fn of_intrinsic(name: &str) -> Option<MathFn> {
        MathFn::from_keyword(name).filter(|function| function.has_intrinsic())
    }

    pub(crate) fn has_intrinsic(self) -> bool {
        !matches!(self, MathFn::Erf | MathFn::Log1p | MathFn::Expm1)
    }

    pub(crate) fn arity(self) -> usize {
        if matches!(self, MathFn::Pow | MathFn::Atan2) { 2 } else { 1 }
    }
}

keywords! {
    /// An operation whose overflow is tested, as in `llvm.KEYWORD.with.overflow`.
    pub(crate) enum Overflow {
        SAdd = "sadd", UAdd = "uadd", SSub = "ssub", USub = "usub", SMul = "smul", UMul = "umul",
    }
}

impl Overflow {
    /// The operation that gives the wrapped result.
    pub(crate) fn op(self) -> Op {
        [Op::Add, Op::Sub, Op::Mul][self as usize / 2]
    }
}

keywords! {
    /// An associative operation, as in `llvm.vector.reduce.KEYWORD`.
    pub(crate) enum ReduceOp {
        Add = "add", Mul = "mul", And = "and", Or = "or", Xor = "xor",
        SMin = "smin", SMax = "smax", UMin = "umin", UMax = "umax",
        FAdd = "fadd", FMul = "fmul", MinNum = "fmin", MaxNum = "fmax", Minimum = "fminimum", Maximum = "fmaximum",
    }
}

impl ReduceOp {
    /// The operation that combines two lanes.
    pub(crate) fn op(self) -> Op {
        use Op::*;
        [Add, Mul, And, Or, Xor, SMin, SMax, UMin, UMax, FAdd, FMul, MinNum, MaxNum, Minimum, Maximum][self as usize]
    }

    pub(crate) fn of(op: Op) -> Option<ReduceOp> {
        ReduceOp::ALL.iter().copied().find(|kind| kind.op() == op)
    }

    /// Whether the order of the operands changes the result. [`Op::Reduce`] then takes a start value too.
    pub(crate) fn rounds(self) -> bool {
        matches!(self, ReduceOp::FAdd | ReduceOp::FMul)
    }

    /// Whether combining a value with itself gives it back.
    pub(crate) fn is_idempotent(self) -> bool {
        !matches!(self, ReduceOp::Add | ReduceOp::Mul | ReduceOp::Xor | ReduceOp::FAdd | ReduceOp::FMul)
    }

    /// The bits of the operand that changes nothing, and that `flags` do not make poison.
    pub(crate) fn identity(self, ty: Type, flags: Flags) -> u128 {
        let infinity = ty.float_bits(f64::INFINITY);
        let largest = if flags.contains(Flags::NINF) { infinity - 1 } else { infinity };
        match self {
            ReduceOp::Add | ReduceOp::Or | ReduceOp::Xor | ReduceOp::UMax => 0,
            ReduceOp::Mul => 1,
            ReduceOp::And | ReduceOp::UMin => ty.ones(),
            ReduceOp::SMin => ty.ones() >> 1,
            ReduceOp::SMax | ReduceOp::FAdd => ty.sign_bit(),
            ReduceOp::FMul => ty.float_bits(1.0),
            ReduceOp::MinNum | ReduceOp::MaxNum if !flags.contains(Flags::NNAN) => ty.float_bits(f64::NAN),
            ReduceOp::MinNum | ReduceOp::Minimum => largest,
            ReduceOp::MaxNum | ReduceOp::Maximum => largest | ty.sign_bit(),
        }
    }
}

/// What [`Op::Dot`] multiplies.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum DotKind {
    /// Two neighbouring signed 16-bit lanes of each factor.
    Words,
    /// Four neighbouring bytes of each factor: unsigned in the first, signed in the second.
    Bytes,
    UnsignedWords,
    SignedBytes,
    UnsignedBytes,
}

impl DotKind {
    /// How many products go into one 32-bit sum.
    pub(crate) fn group(self) -> u32 {
        if matches!(self, DotKind::Words | DotKind::UnsignedWords) { 2 } else { 4 }
    }

    /// Whether each factor is signed.
    pub(crate) fn signs(self) -> [bool; 2] {
        let both = matches!(self, DotKind::Words | DotKind::SignedBytes);
        [both, both || self == DotKind::Bytes]
    }

    /// How each factor is widened.
    pub(crate) fn extensions(self) -> [Op; 2] {
        self.signs().map(|signed| if signed { Op::SExt } else { Op::ZExt })
    }
}
