//! The builder's methods that only compute.

use super::Builder;
use crate::ir::{FloatPredicate, IntPredicate, MathFn, Op, Overflow, Type, Value};

/// Defines methods whose result has the type of their operands.
macro_rules! operations {
    ($($name:ident($first:ident $(, $rest:ident)*) = $op:expr, $doc:literal;)*) => {$(
        #[doc = $doc]
        #[track_caller]
        pub fn $name(&mut self, $first: Value $(, $rest: Value)*) -> Value {
            let operands = self.alike([$first $(, $rest)*]);
            self.emit($op, self.type_of(operands[0]), &operands)
        }
    )*};
}

macro_rules! casts {
    ($($name:ident = $op:expr, $doc:literal;)*) => {$(
        #[doc = $doc]
        #[track_caller]
        pub fn $name(&mut self, value: Value, to: Type) -> Value {
            self.emit($op, to, &[value])
        }
    )*};
}

macro_rules! checked {
    ($($name:ident = $kind:expr, $doc:literal;)*) => {$(
        #[doc = concat!("The wrapped ", $doc, ", and whether it overflowed.")]
        #[track_caller]
        pub fn $name(&mut self, a: Value, b: Value) -> (Value, Value) {
            let [a, b] = self.alike([a, b]);
            let ty = self.type_of(a);
            (self.emit($kind.op(), ty, &[a, b]), self.emit(Op::Overflows($kind), ty.as_bool(), &[a, b]))
        }
    )*};
}

/// Each operation means what its namesake in LLVM means, and works lane by lane on vectors.
impl Builder<'_> {
    operations! {
        add(a, b) = Op::Add, "The wrapping sum.";
        sub(a, b) = Op::Sub, "The wrapping difference.";
        mul(a, b) = Op::Mul, "The wrapping product.";
        sdiv(a, b) = Op::SDiv, "The signed quotient. Dividing by zero, or the minimum by -1, is undefined.";
        udiv(a, b) = Op::UDiv, "The unsigned quotient. Dividing by zero is undefined.";
        srem(a, b) = Op::SRem, "The signed remainder, undefined where the quotient is.";
        urem(a, b) = Op::URem, "The unsigned remainder, undefined where the quotient is.";
        shl(a, count) = Op::Shl, "A left shift. A count of the width or more gives poison.";
        lshr(a, count) = Op::LShr, "A right shift that fills with zeros. A count of the width or more gives poison.";
        ashr(a, count) = Op::AShr, "A right shift that fills with the sign. A count of the width or more gives poison.";
        and(a, b) = Op::And, "The bits that both have.";
        or(a, b) = Op::Or, "The bits that either has.";
        xor(a, b) = Op::Xor, "The bits that differ.";
        smin(a, b) = Op::SMin, "The smaller signed number.";
        smax(a, b) = Op::SMax, "The larger signed number.";
        umin(a, b) = Op::UMin, "The smaller unsigned number.";
        umax(a, b) = Op::UMax, "The larger unsigned number.";
        sadd_sat(a, b) = Op::SAddSat, "The signed sum, clamped to the type's range.";
        uadd_sat(a, b) = Op::UAddSat, "The unsigned sum, clamped to the type's range.";
        ssub_sat(a, b) = Op::SSubSat, "The signed difference, clamped to the type's range.";
        usub_sat(a, b) = Op::USubSat, "The unsigned difference, clamped to zero.";
        abs(a) = Op::Abs, "The magnitude. The minimum gives itself.";
        ctpop(a) = Op::Ctpop, "The number of set bits.";
        ctlz(a) = Op::Ctlz, "The number of leading zeros. Zero gives the width.";
        cttz(a) = Op::Cttz, "The number of trailing zeros. Zero gives the width.";
        bswap(a) = Op::Bswap, "The bytes in reverse order.";
        bitreverse(a) = Op::BitReverse, "The bits in reverse order.";
        fshl(high, low, count) = Op::Fshl, "The high half of the pair shifted left; a rotation if both are the same.";
        fshr(high, low, count) = Op::Fshr, "The low half of the pair shifted right; a rotation if both are the same.";
        fadd(a, b) = Op::FAdd, "The float sum.";
        fsub(a, b) = Op::FSub, "The float difference.";
        fmul(a, b) = Op::FMul, "The float product.";
        fdiv(a, b) = Op::FDiv, "The float quotient.";
        frem(a, b) = Op::FRem, "The float remainder, as C's `fmod`.";
        fneg(a) = Op::FNeg, "The float with its sign flipped.";
        fabs(a) = Op::FAbs, "The float with its sign cleared.";
        sqrt(a) = Op::Sqrt, "The square root.";
        copysign(magnitude, sign) = Op::CopySign, "The first float with the sign of the second.";
        minnum(a, b) = Op::MinNum, "The smaller float; a NaN loses.";
        maxnum(a, b) = Op::MaxNum, "The larger float; a NaN loses.";
        minimum(a, b) = Op::Minimum, "The smaller float; a NaN wins, and -0 is below +0.";
        maximum(a, b) = Op::Maximum, "The larger float; a NaN wins, and -0 is below +0.";
        floor(a) = Op::Floor, "The float rounded down.";
        ceil(a) = Op::Ceil, "The float rounded up.";
        ftrunc(a) = Op::FTrunc, "The float rounded towards zero.";
        round(a) = Op::Round, "The nearest whole float; halves go away from zero.";
        roundeven(a) = Op::RoundEven, "The nearest whole float; halves go to the even one.";
        fma(a, b, c) = Op::Fma, "`a * b + c`, rounded once.";
        fmuladd(a, b, c) = Op::FMulAdd, "`a * b + c`, rounded once if the target has FMA, and else twice.";
        exp(a) = Op::Math(MathFn::Exp), "The exponential.";
        exp2(a) = Op::Math(MathFn::Exp2), "Two to this power.";
        exp10(a) = Op::Math(MathFn::Exp10), "Ten to this power.";
        log(a) = Op::Math(MathFn::Log), "The natural logarithm.";
        log2(a) = Op::Math(MathFn::Log2), "The logarithm to base 2.";
        log10(a) = Op::Math(MathFn::Log10), "The logarithm to base 10.";
        sin(a) = Op::Math(MathFn::Sin), "The sine.";
        cos(a) = Op::Math(MathFn::Cos), "The cosine.";
        tan(a) = Op::Math(MathFn::Tan), "The tangent.";
        atan(a) = Op::Math(MathFn::Atan), "The angle that has this tangent.";
        atan2(y, x) = Op::Math(MathFn::Atan2), "The angle of a point, from -π to π.";
        tanh(a) = Op::Math(MathFn::Tanh), "The hyperbolic tangent.";
        pow(base, exponent) = Op::Math(MathFn::Pow), "The power.";
        freeze(a) = Op::Freeze, "The value, or some fixed value if it is poison.";
    }

    casts! {
        trunc = Op::Trunc, "The low bits of an integer.";
        zext = Op::ZExt, "An unsigned integer in a wider type.";
        sext = Op::SExt, "A signed integer in a wider type.";
        fptrunc = Op::FpTrunc, "A float rounded to a narrower type.";
        fpext = Op::FpExt, "A float in a wider type.";
        fptosi = Op::FpToSi, "A float rounded towards zero to a signed integer; poison if it does not fit.";
        fptoui = Op::FpToUi, "A float rounded towards zero to an unsigned integer; poison if it does not fit.";
        fptosi_sat = Op::FpToSiSat, "A float as a signed integer, like Rust's `as`.";
        fptoui_sat = Op::FpToUiSat, "A float as an unsigned integer, like Rust's `as`.";
        sitofp = Op::SiToFp, "The float nearest to a signed integer.";
        uitofp = Op::UiToFp, "The float nearest to an unsigned integer.";
        ptrtoint = Op::PtrToInt, "An address as an integer.";
        inttoptr = Op::IntToPtr, "An integer as an address.";
        bitcast = Op::Bitcast, "The same bits in another type of the same size.";
    }

    checked! {
        checked_sadd = Overflow::SAdd, "signed sum";
        checked_uadd = Overflow::UAdd, "unsigned sum";
        checked_ssub = Overflow::SSub, "signed difference";
        checked_usub = Overflow::USub, "unsigned difference";
        checked_smul = Overflow::SMul, "signed product";
        checked_umul = Overflow::UMul, "unsigned product";
    }

    /// The signed quotient, and whether it is undefined. It never traps: such a division gives `a`.
    #[track_caller]
    pub fn checked_sdiv(&mut self, a: Value, b: Value) -> (Value, Value) {
        let [a, b] = self.alike([a, b]);
        let minimum = i128::MIN >> (128 - self.type_of(a).bits().max(1));
        let by_zero = self.equals(b, 0);
        let by_minus_one = self.equals(b, -1);
        let is_minimum = self.equals(a, minimum);
        let overflows = self.and(by_minus_one, is_minimum);
        let fails = self.or(by_zero, overflows);
        (self.divide_unless(Op::SDiv, a, b, fails), fails)
    }

    /// The unsigned quotient, and whether `b` is zero. It never traps: such a division gives `a`.
    #[track_caller]
    pub fn checked_udiv(&mut self, a: Value, b: Value) -> (Value, Value) {
        let [a, b] = self.alike([a, b]);
        let fails = self.equals(b, 0);
        (self.divide_unless(Op::UDiv, a, b, fails), fails)
    }

    /// The low bits of a signed integer, and whether it did not fit.
    #[track_caller]
    pub fn checked_strunc(&mut self, value: Value, to: Type) -> (Value, Value) {
        self.checked_trunc(Op::SExt, value, to)
    }

    /// The low bits of an unsigned integer, and whether it did not fit.
    #[track_caller]
    pub fn checked_utrunc(&mut self, value: Value, to: Type) -> (Value, Value) {
        self.checked_trunc(Op::ZExt, value, to)
    }

    /// The integer or condition with all its bits flipped.
    #[track_caller]
    pub fn not(&mut self, value: Value) -> Value {
        self.with_number(Op::Xor, value, -1)
    }

    /// Compares two integers or pointers.
    #[track_caller]
    pub fn icmp(&mut self, predicate: IntPredicate, a: Value, b: Value) -> Value {
        let [a, b] = self.alike([a, b]);
        self.emit(Op::ICmp(predicate), self.type_of(a).as_bool(), &[a, b])
    }

    /// Compares two floats.
    #[track_caller]
    pub fn fcmp(&mut self, predicate: FloatPredicate, a: Value, b: Value) -> Value {
        let [a, b] = self.alike([a, b]);
        self.emit(Op::FCmp(predicate), self.type_of(a).as_bool(), &[a, b])
    }

    /// One of two values.
    #[track_caller]
    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        let [then, otherwise] = self.alike([then, otherwise]);
        self.emit(Op::Select, self.type_of(then), &[condition, then, otherwise])
    }

    /// A struct of two fields, as a function may take or return it.
    #[track_caller]
    pub fn pair(&mut self, first: Value, second: Value) -> Value {
        let ty = Type::pair(self.type_of(first), self.type_of(second));
        let blank = self.leaf(Op::Poison, ty);
        let half = self.emit(Op::InsertValue(0), ty, &[blank, first]);
        self.emit(Op::InsertValue(1), ty, &[half, second])
    }

    /// The two fields of a pair.
    #[track_caller]
    pub fn fields(&mut self, pair: Value) -> (Value, Value) {
        let ty = self.type_of(pair);
        (self.emit(Op::ExtractValue(0), ty.field(0), &[pair]), self.emit(Op::ExtractValue(1), ty.field(1), &[pair]))
    }

    #[track_caller]
    pub(super) fn with_number(&mut self, op: Op, value: Value, number: i128) -> Value {
        let number = self.int(self.type_of(value), number);
        self.emit(op, self.type_of(value), &[value, number])
    }

    #[track_caller]
    fn equals(&mut self, value: Value, number: i128) -> Value {
        let number = self.int(self.type_of(value), number);
        self.icmp(IntPredicate::Eq, value, number)
    }

    #[track_caller]
    fn divide_unless(&mut self, op: Op, a: Value, b: Value, fails: Value) -> Value {
        let one = self.int(self.type_of(b), 1);
        let divisor = self.select(fails, one, b);
        self.emit(op, self.type_of(a), &[a, divisor])
    }

    #[track_caller]
    fn checked_trunc(&mut self, extend: Op, value: Value, to: Type) -> (Value, Value) {
        let narrow = self.trunc(value, to);
        let back = self.emit(extend, self.type_of(value), &[narrow]);
        (narrow, self.icmp(IntPredicate::Ne, back, value))
    }
}
