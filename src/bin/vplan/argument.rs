//! The words after `--args`: numbers, and buffers to generate.

use std::str::FromStr;

use vplan::ir::Type;

const LARGEST_BUFFER: usize = 256 << 20;

/// A number, or `TYPE[LENGTH]` with an optional `=LOW..HIGH` or `=VALUE`.
#[derive(Clone)]
pub enum Argument {
    Number(String),
    Buffer { element: Element, length: usize, range: Range },
}

/// The type of a buffer's elements or of a result.
#[derive(Clone, Copy)]
pub struct Element {
    pub ty: Type,
    pub signed: bool,
}

/// Both ends are included.
#[derive(Clone, Copy)]
pub enum Range {
    Integers(i128, i128),
    Floats(f64, f64),
}

impl FromStr for Argument {
    type Err = String;

    fn from_str(word: &str) -> Result<Argument, String> {
        let Some((element, rest)) = word.split_once('[') else { return Ok(Argument::Number(word.into())) };
        let element: Element = element.parse()?;
        let (length, range) = rest.split_once(']').ok_or("a buffer is written like f32[1000] or u8[64]=0..9")?;
        let length: usize = length.parse().map_err(|_| format!("`{length}` is not a length"))?;
        if length > LARGEST_BUFFER / element.size() {
            return Err(format!("a buffer may have at most {} MiB", LARGEST_BUFFER >> 20));
        }
        let range = match range.strip_prefix('=') {
            Some(range) => element.parse_range(range)?,
            None if range.is_empty() => element.default_range(),
            None => return Err(format!("expected `=LOW..HIGH` after the length, not `{range}`")),
        };
        Ok(Argument::Buffer { element, length, range })
    }
}

impl FromStr for Element {
    type Err = String;

    fn from_str(name: &str) -> Result<Element, String> {
        let ty = match name.split_at_checked(1) {
            Some(("i" | "u", "8")) => Type::I8,
            Some(("i" | "u", "16")) => Type::I16,
            Some(("i" | "u", "32")) => Type::I32,
            Some(("i" | "u", "64")) => Type::I64,
            Some(("f", "32")) => Type::F32,
            Some(("f", "64")) => Type::F64,
            _ => return Err(format!("`{name}` is none of i8 to i64, u8 to u64, f32 and f64")),
        };
        Ok(Element { ty, signed: !name.starts_with('u') })
    }
}

impl Element {
    pub fn size(self) -> usize {
        self.ty.bits().div_ceil(8) as usize
    }

    /// The bits of a number. An integer may be written signed or unsigned.
    pub fn parse_number(self, word: &str) -> Result<u64, String> {
        if self.ty.is_float() {
            return word.parse().map(|number| self.float_bits(number)).map_err(|_| self.complaint(word));
        }
        self.parse_integer(word).map(|number| number as u64)
    }

    pub fn float_value(self, bits: u64) -> f64 {
        if self.ty == Type::F32 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) }
    }

    pub fn show(self, bits: u64) -> String {
        let unused = 64 - self.ty.bits();
        match self.ty {
            Type::F32 => format!("{:?}", f32::from_bits(bits as u32)),
            Type::F64 => format!("{:?}", f64::from_bits(bits)),
            Type::PTR => format!("{bits:#x}"),
            _ if self.signed && self.ty != Type::I1 => ((bits << unused) as i64 >> unused).to_string(),
            _ => (bits << unused >> unused).to_string(),
        }
    }

    /// The bits of a number in the range, given 64 random bits.
    pub fn draw(self, range: Range, random: u64) -> u64 {
        match range {
            Range::Integers(low, high) => (low + i128::from(random) % (high - low + 1)) as u64,
            Range::Floats(low, high) if low < high => {
                self.float_bits(low + (high - low) * (random as f64 / u64::MAX as f64))
            }
            Range::Floats(only, _) => self.float_bits(only),
        }
    }

    fn float_bits(self, number: f64) -> u64 {
        if self.ty == Type::F32 { (number as f32).to_bits().into() } else { number.to_bits() }
    }

    fn parse_integer(self, word: &str) -> Result<i128, String> {
        let fits = |number: &i128| (-1 << (self.ty.bits() - 1)..1 << self.ty.bits()).contains(number);
        word.parse().ok().filter(fits).ok_or_else(|| self.complaint(word))
    }

    fn parse_range(self, text: &str) -> Result<Range, String> {
        let (low, high) = text.split_once("..").unwrap_or((text, text));
        let float = |word: &str| word.parse().map_err(|_| self.complaint(word));
        let range = match self.ty.is_float() {
            true => Range::Floats(float(low)?, float(high)?),
            false => Range::Integers(self.parse_integer(low)?, self.parse_integer(high)?),
        };
        let is_empty = matches!(range, Range::Integers(low, high) if low > high)
            || matches!(range, Range::Floats(low, high) if low > high);
        if is_empty { Err(format!("the range {text} is empty")) } else { Ok(range) }
    }

    /// Wide integers stay small, so that the `nsw` arithmetic of C does not overflow on them.
    fn default_range(self) -> Range {
        match (self.ty, self.signed) {
            (Type::F32 | Type::F64, _) => Range::Floats(-4.0, 4.0),
            (Type::I8, _) => Range::Integers(0, 255),
            (_, true) => Range::Integers(-1000, 1000),
            (_, false) => Range::Integers(0, 1000),
        }
    }

    fn complaint(self, word: &str) -> String {
        format!("`{word}` is not a value of type {}", self.ty)
    }
}
