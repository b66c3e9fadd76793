//! Vector variants: functions that do for several lanes at once what another does for one.

use super::{Definition, Module, Signature, Symbol, Type, VerifyError};

/// The most parameters of a function that has variants.
const MAX_PARAMS: usize = 16;

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) struct Variant {
    pub scalar: Symbol,
    pub symbol: Symbol,
    pub lanes: u8,
    /// A bit for each parameter that stays a scalar.
    pub uniform: u16,
    /// The width of the mask's lanes, if a mask comes last.
    pub mask_bits: Option<u8>,
    /// The narrowest vector registers with which it may be called.
    pub register_bits: u16,
}

impl Module {
    /// Lets a loop call `variant` for several iterations at once, in place of the function `scalar`.
    ///
    /// The variant returns a vector of what `scalar` returns, and takes a vector for each of its
    /// parameters, or the scalar itself where all lanes must share it. It may take a mask last: a vector of
    /// `i1`, or of integers that have all bits set in the enabled lanes. The two must agree in each
    /// enabled lane. Only calls that are [`PURE`](super::Effects::PURE) or
    /// [`SPECULATABLE`](super::Effects::SPECULATABLE) are replaced.
    ///
    /// # Errors
    /// If either is not a function of this module, or their signatures do not match in that way.
    pub fn add_vector_variant(&mut self, scalar: Symbol, variant: Symbol) -> Result<(), VerifyError> {
        let variant =
            self.match_variant(scalar, variant).map_err(|cause| VerifyError::new(self.name(variant), cause))?;
        self.insert_variant(variant);
        Ok(())
    }

    pub(crate) fn insert_variant(&mut self, variant: Variant) {
        if !self.variants_of(variant.scalar).any(|known| known.symbol == variant.symbol) {
            self.variants.entry(variant.scalar).or_default().push(variant);
        }
    }

    pub(crate) fn variants_of(&self, scalar: Symbol) -> impl Iterator<Item = Variant> {
        self.variants.get(&scalar).into_iter().flatten().copied()
    }

    pub(crate) fn match_variant(&self, scalar: Symbol, symbol: Symbol) -> Result<Variant, String> {
        let (Some(one), Some(many)) = (self.fixed_signature(scalar), self.fixed_signature(symbol)) else {
            return Err("a variant and what it stands for must be functions of this module, and not variadic".into());
        };
        if [scalar, symbol].iter().any(|&it| self.name(it).contains([',', '(', ')'])) {
            return Err("the names of a variant and what it stands for may not hold a comma or a parenthesis".into());
        }
        let (name, lanes, count) = (self.name(scalar), many.result.ty.lanes(), one.params.len());
        let is_widened =
            |narrow: Type, wide: Type| wide.is_vector() && (wide.element(), wide.lanes()) == (narrow, lanes);
        if !is_widened(one.result.ty, many.result.ty) || !lanes.is_power_of_two() || !(2..=64).contains(&lanes) {
            return Err(format!("it must return a vector of 2, 4, 8, 16, 32 or 64 of what @{name} returns"));
        }
        if count > MAX_PARAMS || !(count..=count + 1).contains(&many.params.len()) {
            return Err(format!("it must take the parameters of @{name}, at most {MAX_PARAMS}, and perhaps a mask"));
        }
        let mut uniform = 0;
        for (at, (narrow, wide)) in one.params.iter().zip(&many.params).map(|(a, b)| (a.ty, b.ty)).enumerate() {
            if !narrow.is_scalar() || wide != narrow && !is_widened(narrow, wide) {
                return Err(format!("parameter {at} is {wide}, where @{name} needs {narrow} or {lanes} lanes of that"));
            }
            if wide == narrow && narrow.bits() < 32 {
                return Err(format!("parameter {at} is {wide}, but one that all lanes share needs at least 32 bits"));
            }
            uniform |= u16::from(wide == narrow) << at;
        }
        let mask = many.params.get(count).map(|param| param.ty);
        if let Some(mask) = mask.filter(|&mask| !mask.is_int() || !is_widened(mask.element(), mask)) {
            return Err(format!("its mask is {mask}, and must be a vector of {lanes} integers"));
        }
        let vectors = many.params.iter().chain([&many.result]).map(|it| it.ty).filter(|ty| ty.is_vector());
        let register_bits = vectors.map(|ty| ty.bits().max(8) * lanes).fold(128, u32::max) as u16;
        let mask_bits = mask.map(|mask| mask.bits() as u8);
        Ok(Variant { scalar, symbol, lanes: lanes as u8, uniform, mask_bits, register_bits })
    }

    fn fixed_signature(&self, symbol: Symbol) -> Option<&Signature> {
        match &self.items.get_index(symbol.0 as usize)?.1.definition {
            Definition::Function { signature, .. } => Some(signature).filter(|signature| !signature.variadic),
            Definition::Data(_) => None,
        }
    }
}
