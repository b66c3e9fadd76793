//! Seeded choices, and the values at which arithmetic goes wrong.

use vplan::ir::Type;

/// A small generator whose sequence never changes, so that a seed means the same case for ever.
#[derive(Clone)]
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(seed)
    }

    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mix = |word: u64, factor: u64| (word ^ word >> 31).wrapping_mul(factor);
        mix(mix(mix(self.0, 0xd6e8_feb8_6659_fd93), 0xd6e8_feb8_6659_fd93), 1)
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (self.word() % limit as u64) as usize
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// Any bits; for a float, a number of moderate size.
    pub fn plain(&mut self, ty: Type) -> u128 {
        match ty.is_float() {
            true => float_bits(ty, (self.word() as i64) as f64 / 2_f64.powi(56)),
            false => (u128::from(self.word()) << 64 | u128::from(self.word())) & ones(ty),
        }
    }

    /// A whole number from -4 to 11, so that ties and zeros are common.
    pub fn small(&mut self, ty: Type) -> u128 {
        number(ty, self.below(16) as i64 - 4)
    }

    pub fn edge(&mut self, ty: Type) -> u128 {
        if ty.is_float() {
            return float_bits(ty, self.edge_float(ty));
        }
        let power = 1_u128 << self.below(ty.bits() as usize);
        let near = self.pick(&[0, 0, sign_bit(ty), power, power.wrapping_neg(), ty.bits().into()]);
        ones(ty)
            & match self.below(8) {
                0 => self.plain(ty),
                1 => self.plain(ty) & (power - 1),
                2 => self.small(ty),
                _ => near.wrapping_add_signed(self.pick(&[0, 0, 1, -1])),
            }
    }

    fn edge_float(&mut self, ty: Type) -> f64 {
        let (largest, least) = if ty == Type::F32 { (f32::MAX.into(), 1.5e-45) } else { (f64::MAX, 5e-324) };
        let power = 2_f64.powi(self.pick(&[-1, 0, 7, 8, 15, 16, 23, 24, 31, 32, 52, 53, 63, 64, 100]));
        let neighbour = |step: i128| float_value(ty, float_bits(ty, power).wrapping_add_signed(step));
        let magnitude = match self.below(8) {
            0 | 1 => self.pick(&[0.0, 0.0, f64::NAN, f64::INFINITY, largest, least]),
            2 => self.below(12) as f64 / 2.0,
            3 => power + self.pick(&[-1.0, -0.5, 0.5, 1.0]),
            4 => neighbour(self.pick(&[-1, 0, 1])),
            5 => power * (self.word() as f64 / 2_f64.powi(64)),
            _ => float_value(ty, self.plain(ty)),
        };
        if self.below(3) == 0 { -magnitude } else { magnitude }
    }
}

pub fn ones(ty: Type) -> u128 {
    u128::MAX >> (128 - ty.bits())
}

pub fn sign_bit(ty: Type) -> u128 {
    1 << (ty.bits() - 1)
}

pub fn signed(ty: Type, bits: u128) -> i128 {
    (bits << (128 - ty.bits())) as i128 >> (128 - ty.bits())
}

/// The bytes from one element of an array to the next.
pub fn size(ty: Type) -> usize {
    ty.bits().div_ceil(8).next_power_of_two() as usize
}

pub fn number(ty: Type, value: i64) -> u128 {
    if ty.is_float() { float_bits(ty, value as f64) } else { value as u128 & ones(ty) }
}

pub fn float_bits(ty: Type, value: f64) -> u128 {
    if ty.bits() == 32 { (value as f32).to_bits().into() } else { value.to_bits().into() }
}

pub fn float_value(ty: Type, bits: u128) -> f64 {
    if ty.bits() == 32 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits as u64) }
}

/// A scalar constant as LLVM IR spells it.
pub fn literal(ty: Type, bits: u128) -> String {
    match ty.bits() {
        _ if ty.is_float() => format!("0x{:016X}", float_value(ty, bits).to_bits()),
        1 => (bits & 1 != 0).to_string(),
        _ => signed(ty, bits).to_string(),
    }
}

/// A type as it appears in the name of an intrinsic.
pub fn suffix(ty: Type) -> String {
    let lanes = if ty.is_vector() { format!("v{}", ty.lanes()) } else { String::new() };
    match ty.is_ptr() {
        true => format!("{lanes}p0"),
        false => format!("{lanes}{}{}", if ty.is_float() { 'f' } else { 'i' }, ty.bits()),
    }
}
