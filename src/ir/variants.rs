//! Vector variants: functions that do for several lanes at once what another does for one.

use super::{Architecture, Definition, Module, Signature, Symbol, Type, VerifyError};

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
    /// Without a class, each vector travels in one register.
    pub class: Option<IsaClass>,
}

/// The instruction set that a vector function ABI names in a variant.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum IsaClass {
    Sse,
    Avx,
    Avx2,
    Avx512,
    Neon,
}

impl IsaClass {
    /// The class that a mangled name such as `_ZGVdN8v_sinf` states.
    pub fn of_name(name: &str) -> Option<IsaClass> {
        let rest = name.strip_prefix("_ZGV")?;
        let classes = [IsaClass::Sse, IsaClass::Avx, IsaClass::Avx2, IsaClass::Avx512, IsaClass::Neon];
        classes.into_iter().find(|class| rest.starts_with(class.letter()))
    }

    pub fn letter(self) -> &'static str {
        ["b", "c", "d", "e", "n"][self as usize]
    }

    pub fn architecture(self) -> Architecture {
        if self == IsaClass::Neon { Architecture::AArch64 } else { Architecture::X86_64 }
    }

    /// The width of the registers that carry its vectors.
    pub fn register_bits(self) -> u16 {
        [128, 256, 256, 512, 128][self as usize]
    }

    /// Whether GCC and LLVM look for each value of such a variant in the same place.
    fn is_unambiguous(self, signature: &Signature, is_masked: bool) -> bool {
        let width = |ty: Type| ty.bits() * ty.lanes();
        let register_bits = u32::from(self.register_bits());
        let result = signature.result.ty;
        // GCC returns several registers' worth in memory.
        if width(result) > register_bits {
            return false;
        }
        let vectors = || signature.params.iter().map(|param| param.ty).filter(|ty| ty.is_vector());
        // For NEON, GCC passes several registers' worth as an array, and sizes the mask's lanes by the narrowest vector.
        if self == IsaClass::Neon && vectors().any(|ty| width(ty) > 128 || is_masked && width(ty) != width(result)) {
            return false;
        }
        // GCC packs the stack more tightly.
        let floats = signature.params.iter().filter(|param| param.ty.is_scalar() && param.ty.is_float()).count();
        if floats as u32 + vectors().map(|ty| width(ty).div_ceil(register_bits)).sum::<u32>() > 8 {
            return false;
        }
        let (data, mask) = signature.params.split_at(signature.params.len() - usize::from(is_masked));
        if let [mask] = mask {
            // GCC's mask is shaped like the result, or for AVX-512 is the bits of an integer.
            let is_shaped_so = if mask.ty.is_bool() { width(result) == 128 } else { mask.ty.bits() == result.bits() };
            if self == IsaClass::Avx512 || !is_shaped_so {
                return false;
            }
        }
        // GCC passes the shortest vectors as integers, and under AVX gives integer lanes 128 bits only.
        let agrees =
            |ty: Type| !ty.is_bool() && width(ty) >= 64 && (self != IsaClass::Avx || ty.is_float() || width(ty) <= 128);
        data.iter().map(|param| param.ty).chain([result]).filter(|ty| ty.is_vector()).all(agrees)
    }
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
    /// Each vector travels in one register, unless `variant` has a mangled name such as `_ZGVbN4v_sinf`.
    /// Then it is called as that class requires, or not at all if GCC and LLVM would pass its values differently.
    ///
    /// # Errors
    /// If either is not a function of this module, or their signatures do not match in that way.
    pub fn add_vector_variant(&mut self, scalar: Symbol, variant: Symbol) -> Result<(), VerifyError> {
        let (Some(scalar), Some(variant)) = (self.find(scalar), self.find(variant)) else {
            let cause = "a variant and what it stands for must be functions of this module";
            return Err(VerifyError::new(self.find(variant).map_or("", |it| self.name(it)), cause.into()));
        };
        let variant =
            self.match_variant(scalar, variant).map_err(|cause| VerifyError::new(self.name(variant), cause))?;
        self.insert_variant(variant);
        Ok(())
    }

    /// Leaves out a variant that compilers call in different ways.
    pub(crate) fn insert_variant(&mut self, mut variant: Variant) {
        if let Some(class) = variant.class {
            let signature = self.fixed_signature(variant.symbol).expect("the variant has been matched");
            if !class.is_unambiguous(signature, variant.mask_bits.is_some()) {
                return;
            }
            variant.register_bits = class.register_bits();
        }
        if !self.variants_of(variant.scalar).any(|known| known.symbol == variant.symbol) {
            self.variants.entry(variant.scalar).or_default().push(variant);
        }
    }

    pub(crate) fn variants_of(&self, scalar: Symbol) -> impl Iterator<Item = Variant> {
        self.variants.get(&scalar).into_iter().flatten().copied()
    }

    /// What is known of a function that is a variant of some other.
    pub(crate) fn as_variant(&self, function: Symbol) -> Option<Variant> {
        self.variants.values().flatten().find(|variant| variant.symbol == function).copied()
    }

    pub(crate) fn match_variant(&self, scalar: Symbol, symbol: Symbol) -> Result<Variant, String> {
        let (Some(one), Some(many)) = (self.fixed_signature(scalar), self.fixed_signature(symbol)) else {
            return Err("a variant and what it stands for must be functions of this module, and not variadic".into());
        };
        if [scalar, symbol].iter().any(|&it| self.name(it).contains([',', '(', ')'])) {
            return Err("the names of a variant and what it stands for may not hold a comma or a parenthesis".into());
        }
        let name = self.name(scalar);
        let lanes = many.result.ty.lanes();
        let count = one.params.len();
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
        if let Some(mask) = mask
            && (!mask.is_int() || !is_widened(mask.element(), mask))
        {
            return Err(format!("its mask is {mask}, and must be a vector of {lanes} integers"));
        }
        let vectors = many.params.iter().chain([&many.result]).map(|it| it.ty).filter(|ty| ty.is_vector());
        let register_bits = vectors.map(|ty| ty.bits().max(8) * lanes).fold(128, u32::max) as u16;
        let mask_bits = mask.map(|mask| mask.bits() as u8);
        let class = IsaClass::of_name(self.name(symbol));
        Ok(Variant { scalar, symbol, lanes: lanes as u8, uniform, mask_bits, register_bits, class })
    }

    fn fixed_signature(&self, symbol: Symbol) -> Option<&Signature> {
        match &self.items.get_index(symbol.0 as usize)?.1.definition {
            Definition::Function { signature, .. } if !signature.variadic => Some(signature),
            _ => None,
        }
    }
}
