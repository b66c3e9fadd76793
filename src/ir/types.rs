//! The types of values.

use std::fmt;

const VOID: u8 = 0;
const F32: u8 = 129;
const F64: u8 = 130;
const PTR: u8 = 131;
/// Stands for a type that cannot be represented; the verifier rejects it.
const INVALID: u8 = 255;

/// For each field of a pair, the bit which says that it is a scalar though the other is a vector.
const SCALAR_FIELD: [u32; 2] = [1 << 30, 1 << 31];

/// The width for each code.
static BITS: [u8; 256] = {
    let mut table = [0; 256];
    let mut bits = 1;
    while bits <= 128 {
        table[bits as usize] = bits;
        bits = bits + 1;
    }
    table[F32 as usize] = 32;
    table[F64 as usize] = 64;
    table[PTR as usize] = 64;
    table
};

/// The type of a value: nothing, a scalar, a vector of scalars, or a pair.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(u32);

impl Type {
    /// No value.
    pub const VOID: Type = Type::scalar(VOID);
    /// A condition.
    pub const I1: Type = Type::int(1);
    /// An 8-bit integer.
    pub const I8: Type = Type::int(8);
    /// A 16-bit integer.
    pub const I16: Type = Type::int(16);
    /// A 32-bit integer.
    pub const I32: Type = Type::int(32);
    /// A 64-bit integer.
    pub const I64: Type = Type::int(64);
    /// A 128-bit integer.
    pub const I128: Type = Type::int(128);
    /// An IEEE single.
    pub const F32: Type = Type::scalar(F32);
    /// An IEEE double.
    pub const F64: Type = Type::scalar(F64);
    /// A 64-bit address.
    pub const PTR: Type = Type::scalar(PTR);

    pub(crate) const MAX_LANES: u32 = 1024;
    pub(crate) const MAX_WIDE_LANES: u32 = 64;
    /// The size of the largest type in text. LLVM counts bits in a word.
    pub(crate) const MAX_BYTES: u64 = 1 << 60;
    pub(crate) const INVALID: Type = Type::scalar(INVALID);

    /// The parts share one word, so that a type is compared, hashed and passed in one step.
    const fn pack(code: u8, second: u8, count: u16) -> Type {
        Type(code as u32 | (second as u32) << 8 | (count as u32) << 16)
    }

    /// An integer's width from 1 to 128, or one of the codes above.
    fn code(self) -> u8 {
        self.0 as u8
    }

    /// The code of a pair's second element, else `VOID`. The vectors of a pair have the same lane count.
    fn second(self) -> u8 {
        (self.0 >> 8) as u8
    }

    /// The number of lanes, or zero for a scalar.
    fn count(self) -> u16 {
        ((self.0 & !(SCALAR_FIELD[0] | SCALAR_FIELD[1])) >> 16) as u16
    }

    fn with_count(self, count: u16) -> Type {
        Type::pack(self.code(), self.second(), count)
    }

    const fn scalar(code: u8) -> Type {
        Type::pack(code, VOID, 0)
    }

    /// An integer of 1 to 128 bits. A function that uses any other width is rejected.
    pub const fn int(bits: u32) -> Type {
        if bits >= 1 && bits <= 128 { Type::scalar(bits as u8) } else { Type::INVALID }
    }

    /// A vector of 1 to 1024 scalars. A function that uses any other vector is rejected.
    pub fn vector(element: Type, lanes: u32) -> Type {
        if element.is_scalar() && (1..=Type::MAX_LANES).contains(&lanes) {
            element.with_count(lanes as u16)
        } else {
            Type::INVALID
        }
    }

    /// Two scalars, or two vectors of one length. A function that uses any other pair is rejected.
    pub fn pair(first: Type, second: Type) -> Type {
        if first.element().is_scalar() && second.element().is_scalar() && first.count() == second.count() {
            Type::pack(first.code(), second.code(), first.count())
        } else {
            Type::INVALID
        }
    }

    /// A pair, or a vector beside a scalar, such as C returns for three floats.
    pub(crate) fn mixed_pair(first: Type, second: Type) -> Type {
        let elements = Type::pair(first.element(), second.element());
        match [first, second].map(Type::is_vector) {
            [true, false] if second.is_scalar() => Type(elements.with_count(first.count()).0 | SCALAR_FIELD[1]),
            [false, true] if first.is_scalar() => Type(elements.with_count(second.count()).0 | SCALAR_FIELD[0]),
            _ => Type::pair(first, second),
        }
    }

    /// The type of one lane; a scalar is its own element.
    pub fn element(self) -> Type {
        self.with_count(0)
    }

    /// The number of lanes; a scalar has one.
    pub fn lanes(self) -> u32 {
        u32::from(self.count().max(1))
    }

    /// The width of one lane in bits.
    pub fn bits(self) -> u32 {
        BITS[usize::from(self.code())].into()
    }

    /// Whether this is a vector.
    pub fn is_vector(self) -> bool {
        self.count() != 0 && !self.is_pair()
    }

    /// Whether this is an integer or a vector of integers.
    pub fn is_int(self) -> bool {
        (1..=128).contains(&self.code()) && !self.is_pair()
    }

    /// Whether this is a float or a vector of floats.
    pub fn is_float(self) -> bool {
        matches!(self.code(), F32 | F64) && !self.is_pair()
    }

    /// Whether this is a pointer or a vector of pointers.
    pub fn is_ptr(self) -> bool {
        self.code() == PTR && !self.is_pair()
    }

    pub(crate) fn is_pair(self) -> bool {
        self.second() != VOID
    }

    /// Whether this is a vector, or a pair that holds one.
    pub(crate) fn has_vectors(self) -> bool {
        self.count() != 0
    }

    pub(crate) fn is_scalar(self) -> bool {
        self.count() == 0 && !self.is_pair() && (1..=PTR).contains(&self.code())
    }

    /// Whether this is `i1` or a vector of it.
    pub(crate) fn is_bool(self) -> bool {
        self.code() == 1 && !self.is_pair()
    }

    /// Whether vectors of this element exist: odd and wide integers are scalar only.
    pub(crate) fn fits_a_lane(self) -> bool {
        matches!(self.code(), 1 | 8 | 16 | 32 | 64 | F32 | F64 | PTR) && !self.is_pair()
    }

    /// Whether this is a vector of `i128` that can be split into scalars, or such a vector with a flag for each lane.
    pub(crate) fn has_wide_lanes(self) -> bool {
        let is_mixed = self.0 & (SCALAR_FIELD[0] | SCALAR_FIELD[1]) != 0;
        let is_short = (1..=Type::MAX_WIDE_LANES).contains(&self.count().into());
        self.code() == 128 && matches!(self.second(), VOID | 1) && is_short && !is_mixed
    }

    /// Field 0 or 1 of a pair.
    pub(crate) fn field(self, index: u8) -> Type {
        let code = if index == 0 { self.code() } else { self.second() };
        let is_scalar = self.0 & SCALAR_FIELD[usize::from(index != 0)] != 0;
        Type::pack(code, VOID, if is_scalar { 0 } else { self.count() })
    }

    /// The two fields of a pair, or else the type itself.
    pub(crate) fn fields(self) -> impl Iterator<Item = Type> {
        (0..1 + u8::from(self.is_pair())).map(move |index| self.field(index))
    }

    /// Where the second field of a pair lies in memory.
    pub(crate) fn second_offset(self) -> u32 {
        self.field(0).bytes().max(self.field(1).bytes()).next_power_of_two()
    }

    /// The same shape with another element.
    pub(crate) fn with_element(self, element: Type) -> Type {
        element.with_count(self.count())
    }

    /// The same shape with integer lanes of this width.
    pub(crate) fn with_bits(self, bits: u32) -> Type {
        self.with_element(Type::int(bits))
    }

    /// The integer type of the same shape and size.
    pub(crate) fn as_int(self) -> Type {
        self.with_bits(self.bits())
    }

    /// The type of a comparison of two such values.
    pub(crate) fn as_bool(self) -> Type {
        self.with_element(Type::I1)
    }

    /// This element in `lanes` lanes, where one lane is a scalar.
    pub(crate) fn widened(self, lanes: u32) -> Type {
        self.with_count(if lanes == 1 { 0 } else { lanes as u16 })
    }

    /// This scalar or vector so many times over.
    pub(crate) fn times(self, copies: u32) -> Type {
        self.widened(self.lanes() * copies)
    }

    /// The bytes that a load or store of a scalar or vector touches.
    pub(crate) fn bytes(self) -> u32 {
        (self.bits() * self.lanes()).div_ceil(8)
    }

    /// All the bits of one lane.
    pub(crate) fn ones(self) -> u128 {
        low_bits(self.bits())
    }

    /// The top bit of one lane.
    pub(crate) fn sign_bit(self) -> u128 {
        1 << (self.bits() - 1)
    }

    /// The bits of `value` in this float type.
    pub(crate) fn float_bits(self, value: f64) -> u128 {
        if self.code() == F32 { (value as f32).to_bits().into() } else { value.to_bits().into() }
    }
}

/// A mask of the `bits` lowest bits.
pub(crate) fn low_bits(bits: u32) -> u128 {
    u128::MAX.checked_shr(128 - bits).unwrap_or(0)
}

/// Reads the `bits` lowest bits of `value` as a signed number.
pub(crate) fn sign_extend(value: u128, bits: u32) -> i128 {
    (value << (128 - bits)) as i128 >> (128 - bits)
}

/// Writes the type as LLVM does.
impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.code() {
            _ if self.is_pair() => write!(out, "{{ {}, {} }}", self.field(0), self.field(1)),
            _ if self.is_vector() => write!(out, "<{} x {}>", self.count(), self.element()),
            VOID => out.write_str("void"),
            F32 => out.write_str("float"),
            F64 => out.write_str("double"),
            PTR => out.write_str("ptr"),
            INVALID => out.write_str("<invalid type>"),
            bits => write!(out, "i{bits}"),
        }
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
