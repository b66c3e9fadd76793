//! The operations. Unless its comment says otherwise, each means what its namesake in LLVM means.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use super::{DotKind, Flags, FloatPredicate, IntPredicate, MathFn, Overflow, ReduceOp, Span, Symbol, Type};

/// What is known about a memory access.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub(crate) struct Access {
    pub align_log2: u8,
    pub volatile: bool,
    /// A load may pass the end of its object within a 4096-byte page that holds a readable byte, and gets
    /// any value there, but not poison. A compressing store may write junk up to the size of its vector.
    pub ahead: bool,
    /// The memory holds the same value whenever the function can read it: `!invariant.load`.
    pub invariant: bool,
    /// An index into the module's alias tags; tag 0 says nothing.
    pub tag: u16,
}

impl Access {
    /// Whether it may be moved, repeated, merged with others or left out like any access.
    pub fn is_plain(self) -> bool {
        !self.volatile && !self.ahead
    }
}

/// An operation. Those from `Add` to `Gep` work lane by lane, on scalars and vectors alike.
/// A variant that holds something must be listed in [`Op::payload`].
#[derive(Clone, Copy, Eq, Debug)]
pub(crate) enum Op {
    // Leaves, which lie in no block.
    Param(u32),
    /// These bits, zero-extended, in every lane. Of a pair only zero exists.
    Const(u64),
    /// A word for each lane of a vector, or the low and high words of a wide integer.
    Literal(Span),
    Poison,
    /// Any value, but not poison.
    Undef,
    Address(Symbol),

    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
    SMin,
    SMax,
    UMin,
    UMax,
    SAddSat,
    UAddSat,
    SSubSat,
    USubSat,
    /// The most negative number gives itself.
    Abs,
    Ctpop,
    /// Zero gives the width.
    Ctlz,
    /// Zero gives the width.
    Cttz,
    Bswap,
    BitReverse,
    Fshl,
    Fshr,
    SCmp,
    UCmp,
    /// The second field of `llvm.*.with.overflow`.
    Overflows(Overflow),
    /// Idiom: the high half of the signed product.
    SMulHigh,
    /// Idiom: the high half of the unsigned product.
    UMulHigh,
    /// Idiom: `(a + b + 1) >> 1` of unsigned numbers, without overflow.
    Average,
    /// Idiom: the distance between two unsigned numbers.
    AbsDiff,
    /// Idiom: `(a * b + 2^14) >> 15` of signed 16-bit numbers.
    MulRounded,
    /// Idiom, `(value, mask)`: the bits that the mask picks, moved together at the low end. Of scalars only.
    BitCompress,

    FAdd,
    FSub,
    FMul,
    FDiv,
    FRem,
    FNeg,
    FAbs,
    Sqrt,
    CopySign,
    MinNum,
    MaxNum,
    Minimum,
    Maximum,
    Floor,
    Ceil,
    /// `llvm.trunc`.
    FTrunc,
    /// Halves go away from zero.
    Round,
    /// Also `llvm.rint` and `llvm.nearbyint`.
    RoundEven,
    Fma,
    FMulAdd,
    Math(MathFn),
    /// Idiom: `1 / x` to at least 11 bits.
    RoughReciprocal,
    /// Idiom: `1 / sqrt(x)` to at least 11 bits.
    RoughReciprocalRoot,
    /// `llvm.arithmetic.fence`: its operand, which nothing is fused or regrouped across.
    Fence,

    Trunc,
    ZExt,
    SExt,
    FpTrunc,
    FpExt,
    FpToSi,
    FpToUi,
    FpToSiSat,
    FpToUiSat,
    /// Idiom: the low 32 bits of a saturating conversion to `i64`.
    FpToSiWrap,
    SiToFp,
    UiToFp,
    PtrToInt,
    IntToPtr,
    /// Idiom: clamps a signed number to the narrower signed range, and truncates.
    PackSigned,
    /// Idiom: clamps a signed number to the narrower unsigned range, and truncates.
    PackUnsigned,
    /// Works lane by lane only if the lane counts agree.
    Bitcast,
    Freeze,

    ICmp(IntPredicate),
    FCmp(FloatPredicate),
    /// The condition may be a scalar when the rest are vectors.
    Select,
    /// `(base, index)`: the base plus the sign-extended index times this many bytes.
    /// Either operand may be a scalar when the other is a vector.
    Gep(u64),

    /// Idiom: a scalar in every lane.
    Splat,
    /// Picks lanes from its operands laid end to end. With other than two operands it is an idiom.
    Shuffle(Span),
    /// `(vector, index)`.
    ExtractLane,
    /// `(vector, scalar, index)`.
    InsertLane,
    /// `(vector)`, or `(start, vector)` if the operation rounds: then in order, unless `reassoc` is set.
    Reduce(ReduceOp),
    /// `(base, count)`, both `i64`: lane `i` is set if `base + i < count`, without overflow.
    LaneMask,
    /// Idiom: how many of a mask's lanes are set, as an `i64`. Like the next, it takes at most 64 lanes.
    CountLanes,
    /// Idiom: the number of the first lane that is set; if none is, some number from the mask's length up to 64.
    FirstLane,
    /// Idiom, `(sums, a, b)`: adds to each 32-bit sum the products of its group of lanes.
    Dot(DotKind),
    /// Idiom: each 64-bit lane is the sum of the distances between eight pairs of unsigned bytes.
    SumAbsDiff,
    /// Idiom, `(table, index)`: for each lane of the index, that lane of the table, modulo its length. That is a power of two.
    Lookup,
    /// `(table)`: the address of a constant vector. Only a back end writes it.
    TableAddress,
    ExtractValue(u8),
    /// `(pair, field)`.
    InsertValue(u8),

    /// `(address)`. A volatile load may read [ahead](Access::ahead) too.
    Load(Access),
    /// `(address, value)`.
    Store(Access),
    /// `(address, mask, passthrough)`.
    MaskedLoad(Access),
    /// `(address, value, mask)`.
    MaskedStore(Access),
    /// `(addresses, mask, passthrough)`.
    Gather(Access),
    /// `(addresses, value, mask)`, from the first lane to the last.
    Scatter(Access),
    /// `(address, mask, passthrough)`: fills the enabled lanes from consecutive elements.
    ExpandLoad(Access),
    /// `(address, value, mask)`: writes the enabled lanes to consecutive elements.
    CompressStore(Access),
    /// Stack memory of a fixed size; only in the entry block.
    Alloca {
        bytes: u32,
        align_log2: u8,
    },
    /// `(address, byte, length)`.
    MemSet,
    /// `(to, from, length)`.
    MemCpy,
    /// `(to, from, length)`.
    MemMove,
    /// `(address)`, with LLVM's locality from 0 to 3.
    Prefetch(u8),
    /// `(callee, arguments...)`, with an index into the function's call sites.
    Call(u32),
    /// A `noalias` scope begins anew here. It generates nothing.
    DeclareScope(u32),

    /// One operand for each distinct predecessor; the targets say which.
    Phi,

    Jump,
    /// `(condition)`, with targets `[then, else]`.
    Branch,
    /// `(value, cases...)`, with targets `[default, cases...]`.
    Switch,
    Return,
    Unreachable,
}

/// A derived comparison is too large to be inlined; this one shrinks to a test of one byte when
/// either side is a constant, as it nearly always is.
impl PartialEq for Op {
    #[inline(always)]
    fn eq(&self, other: &Op) -> bool {
        discriminant(self) == discriminant(other) && self.payload() == other.payload()
    }
}

impl Hash for Op {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        (discriminant(self), self.payload()).hash(state);
    }
}

impl Op {
    /// All that the variant holds, in one word.
    #[inline(always)]
    fn payload(&self) -> u64 {
        use Op::*;
        match *self {
            Const(word) | Gep(word) => word,
            Param(number) | Address(Symbol(number)) | Call(number) | DeclareScope(number) => number.into(),
            Literal(span) | Shuffle(span) => span.as_word(),
            Overflows(kind) => kind as u64,
            Math(kind) => kind as u64,
            ICmp(kind) => kind as u64,
            FCmp(kind) => kind as u64,
            Reduce(kind) => kind as u64,
            Dot(kind) => kind as u64,
            ExtractValue(byte) | InsertValue(byte) | Prefetch(byte) => byte.into(),
            Alloca { bytes, align_log2 } => u64::from(bytes) << 8 | u64::from(align_log2),
            Load(it) | Store(it) | MaskedLoad(it) | MaskedStore(it) | Gather(it) | Scatter(it) | ExpandLoad(it)
            | CompressStore(it) => {
                let Access { align_log2, volatile, ahead, invariant, tag } = it;
                let bytes = u32::from_le_bytes([align_log2, volatile.into(), ahead.into(), invariant.into()]);
                u64::from(tag) << 32 | u64::from(bytes)
            }
            _ => 0,
        }
    }
}

/// Gives each operation that needs no payload its name.
macro_rules! names {
    ($($table:ident: $($op:ident $name:literal)*;)*) => {
        impl Op {
            $(pub(crate) const $table: &'static [(Op, &'static str)] = &[$((Op::$op, $name)),*];)*
        }
    };
}

names! {
    BINARY_INSTRUCTIONS:
        Add "add" Sub "sub" Mul "mul" UDiv "udiv" SDiv "sdiv" URem "urem" SRem "srem" Shl "shl" LShr "lshr"
        AShr "ashr" And "and" Or "or" Xor "xor" FAdd "fadd" FSub "fsub" FMul "fmul" FDiv "fdiv" FRem "frem";
    CAST_INSTRUCTIONS:
        Trunc "trunc" ZExt "zext" SExt "sext" FpTrunc "fptrunc" FpExt "fpext" FpToSi "fptosi" FpToUi "fptoui"
        SiToFp "sitofp" UiToFp "uitofp" PtrToInt "ptrtoint" IntToPtr "inttoptr" Bitcast "bitcast";
    INTRINSICS:
        SMin "smin" SMax "smax" UMin "umin" UMax "umax" SAddSat "sadd.sat" UAddSat "uadd.sat" SSubSat "ssub.sat"
        USubSat "usub.sat" Abs "abs" Ctpop "ctpop" Ctlz "ctlz" Cttz "cttz" Bswap "bswap" BitReverse "bitreverse"
        Fshl "fshl" Fshr "fshr" SCmp "scmp" UCmp "ucmp" FAbs "fabs" Sqrt "sqrt" CopySign "copysign" MinNum "minnum"
        MaxNum "maxnum" Minimum "minimum" Maximum "maximum" Floor "floor" Ceil "ceil" FTrunc "trunc" Round "round"
        RoundEven "roundeven" Fma "fma" FMulAdd "fmuladd" FpToSiSat "fptosi.sat" FpToUiSat "fptoui.sat"
        Fence "arithmetic.fence" LaneMask "get.active.lane.mask" MemSet "memset" MemCpy "memcpy" MemMove "memmove";
    OTHERS:
        SMulHigh "smulhigh" UMulHigh "umulhigh" Average "average" AbsDiff "absdiff" PackSigned "packsigned"
        PackUnsigned "packunsigned" Splat "splat" SumAbsDiff "sumabsdiff" FNeg "fneg" Freeze "freeze"
        Select "select" ExtractLane "extractelement" InsertLane "insertelement" Phi "phi" Jump "br" Branch "br"
        Switch "switch" Return "ret" Unreachable "unreachable" MulRounded "mulrounded" BitCompress "bitcompress"
        RoughReciprocal "roughreciprocal" RoughReciprocalRoot "roughreciprocalroot" FpToSiWrap "fptosi.wrap"
        Lookup "lookup" TableAddress "tableaddress" CountLanes "countlanes" FirstLane "firstlane";
}

impl Op {
    /// A short name, for messages and plans.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Op::ICmp(_) => "icmp",
            Op::FCmp(_) => "fcmp",
            Op::Overflows(_) => "overflows",
            Op::Math(function) => function.keyword(),
            Op::Gep(_) => "getelementptr",
            Op::Shuffle(_) => "shufflevector",
            Op::Reduce(_) => "reduce",
            Op::Dot(_) => "dot",
            Op::ExtractValue(_) => "extractvalue",
            Op::InsertValue(_) => "insertvalue",
            Op::Load(_) => "load",
            Op::Store(_) => "store",
            Op::MaskedLoad(_) => "masked.load",
            Op::MaskedStore(_) => "masked.store",
            Op::Gather(_) => "masked.gather",
            Op::Scatter(_) => "masked.scatter",
            Op::ExpandLoad(_) => "masked.expandload",
            Op::CompressStore(_) => "masked.compressstore",
            Op::Alloca { .. } => "alloca",
            Op::Prefetch(_) => "prefetch",
            Op::Call(_) => "call",
            Op::DeclareScope(_) => "noalias.scope.decl",
            _ => [Op::BINARY_INSTRUCTIONS, Op::CAST_INSTRUCTIONS, Op::INTRINSICS, Op::OTHERS]
                .into_iter()
                .flatten()
                .find(|(op, _)| *op == self)
                .map_or("constant", |(_, name)| name),
        }
    }

    /// The word for its predicate or its kind.
    pub(crate) fn variant(self) -> Option<&'static str> {
        Some(match self {
            Op::ICmp(predicate) => predicate.keyword(),
            Op::FCmp(predicate) => predicate.keyword(),
            Op::Reduce(kind) => kind.keyword(),
            Op::Overflows(kind) => kind.keyword(),
            Op::Dot(kind) => ["words", "bytes", "unsignedwords", "signedbytes", "unsignedbytes"][kind as usize],
            _ => return None,
        })
    }

    /// Whether this is a parameter or a constant, which lies in no block.
    pub(crate) fn is_leaf(self) -> bool {
        matches!(self, Op::Param(_) | Op::Const(_) | Op::Literal(_) | Op::Poison | Op::Undef | Op::Address(_))
    }

    pub(crate) fn is_terminator(self) -> bool {
        matches!(self, Op::Jump | Op::Branch | Op::Switch | Op::Return | Op::Unreachable)
    }

    pub(crate) fn is_division(self) -> bool {
        matches!(self, Op::UDiv | Op::SDiv | Op::URem | Op::SRem)
    }

    /// Whether the first two operands may be exchanged.
    pub(crate) fn commutes(self) -> bool {
        use Op::*;
        matches!(self, Add | Mul | And | Or | Xor | SMin | SMax | UMin | UMax | SAddSat | UAddSat)
            || matches!(self, SMulHigh | UMulHigh | Average | AbsDiff | FAdd | FMul | MinNum | MaxNum | Fma | FMulAdd)
    }

    /// Whether the result depends on the operands alone. A division is pure, though it may trap.
    pub(crate) fn is_pure(self) -> bool {
        use Op::*;
        let special =
            matches!(self, Alloca { .. } | MemSet | MemCpy | MemMove | Prefetch(_) | Call(_) | DeclareScope(_) | Phi);
        !(special || self.access().is_some() || self.is_terminator())
    }

    /// What is known about the access, if this is a load or store of any kind.
    pub(crate) fn access(mut self) -> Option<Access> {
        self.access_mut().copied()
    }

    pub(crate) fn access_mut(&mut self) -> Option<&mut Access> {
        use Op::*;
        match self {
            Load(it) | Store(it) | MaskedLoad(it) | MaskedStore(it) | Gather(it) | Scatter(it) => Some(it),
            ExpandLoad(it) | CompressStore(it) => Some(it),
            _ => None,
        }
    }

    /// The flags that mean something on this operation, given its result type.
    pub(crate) fn allowed_flags(self, ty: Type) -> Flags {
        match self {
            Op::Add | Op::Sub | Op::Mul | Op::Shl | Op::Trunc => Flags::NUW | Flags::NSW,
            Op::UDiv | Op::SDiv | Op::LShr | Op::AShr => Flags::EXACT,
            Op::Or => Flags::DISJOINT,
            Op::ZExt | Op::UiToFp => Flags::NNEG,
            Op::Gep(_) => Flags::INBOUNDS,
            Op::FCmp(_) => Flags::FAST,
            Op::SiToFp | Op::Bitcast | Op::Freeze | Op::Splat | Op::Shuffle(_) => Flags::NONE,
            Op::ExtractLane | Op::InsertLane | Op::ExtractValue(_) | Op::Lookup => Flags::NONE,
            _ if ty.is_float() && self.access().is_none() && !self.is_leaf() => Flags::FAST,
            _ => Flags::NONE,
        }
    }
}
