//! How LLVM IR spells names and constants, for everything that prints them.

use std::fmt::{self, Write};

use super::{Function, Module, Op, Type, Value, sign_extend};

/// Displays a name without its sigil, in quotes if it needs them.
pub(crate) struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = self.0.as_bytes();
        let is_word = bytes.first().is_some_and(|first| !first.is_ascii_digit() && *first != b'-')
            && bytes.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-$._".contains(byte));
        let is_number = !bytes.is_empty() && bytes.iter().all(u8::is_ascii_digit);
        if is_word || is_number { out.write_str(self.0) } else { Escaped(bytes).fmt(out) }
    }
}

/// Displays bytes as a string in quotes.
pub(crate) struct Escaped<'a>(pub &'a [u8]);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_char('"')?;
        for &byte in self.0 {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => out.write_char(byte.into())?,
                _ => write!(out, "\\{byte:02X}")?,
            }
        }
        out.write_char('"')
    }
}

/// A constant or an address, without its type.
pub(crate) fn constant_text(module: &Module, function: &Function, value: Value) -> String {
    let ty = function.ty(value);
    let element = ty.element();
    match (function[value].op, function.as_constant(value)) {
        (_, Some(0)) if ty.is_vector() || ty.is_pair() => "zeroinitializer".into(),
        (_, Some(bits)) if ty.is_vector() => format!("splat ({element} {})", scalar_text(element, bits)),
        (_, Some(bits)) => scalar_text(ty, bits),
        (Op::Literal(span), _) => {
            let lane = |&word: &u64| format!("{element} {}", scalar_text(element, word.into()));
            format!("<{}>", function.words(span).iter().map(lane).collect::<Vec<_>>().join(", "))
        }
        (Op::Address(symbol), _) => module.symbol_text(symbol),
        (Op::Undef, _) => "undef".into(),
        _ => "poison".into(),
    }
}

impl Module {
    /// The symbol's name with its sigil. Bare numbers would have to ascend, so they are quoted.
    pub(crate) fn symbol_text(&self, symbol: super::Symbol) -> String {
        match self.name(symbol) {
            name if name.starts_with(|first: char| first.is_ascii_digit()) => format!("@{}", Escaped(name.as_bytes())),
            name => format!("@{}", Quoted(name)),
        }
    }
}

fn scalar_text(ty: Type, bits: u128) -> String {
    match ty {
        Type::I1 => (bits != 0).to_string(),
        Type::PTR if bits == 0 => "null".into(),
        Type::PTR => format!("inttoptr (i64 {} to ptr)", bits as i64),
        Type::F32 => float_text(widen_exactly(bits as u32)),
        Type::F64 => float_text(bits as u64),
        _ => sign_extend(bits, ty.bits()).to_string(),
    }
}

/// The double that spells a float. A conversion would make a signalling NaN quiet.
fn widen_exactly(bits: u32) -> u64 {
    let number = f32::from_bits(bits);
    if number.is_nan() {
        u64::from(bits >> 31) << 63 | 0x7ff << 52 | u64::from(bits & 0x7f_ffff) << 29
    } else {
        f64::from(number).to_bits()
    }
}

/// Decimal where a few digits are exact, else hexadecimal.
fn float_text(bits: u64) -> String {
    let number = f64::from_bits(bits);
    let decimal = format!("{number:?}");
    let is_short = decimal.len() <= 10 && decimal.contains('.');
    if is_short { decimal } else { format!("0x{bits:016X}") }
}
