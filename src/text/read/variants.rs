//! Reads the names in a `"vector-function-abi-variant"` attribute, such as `_ZGVdN8vu_scale(scale8)`.

use super::{Position, Reader, Result};
use crate::ir::{IsaClass, Symbol, Variant};

/// What a mangled name says.
struct Mangled<'t> {
    architecture: &'t str,
    is_masked: bool,
    lanes: &'t str,
    parameters: &'t str,
    function: &'t str,
}

impl Mangled<'_> {
    fn read(text: &str) -> Option<Mangled<'_>> {
        let rest = text.strip_prefix("_ZGV")?;
        let (architecture, rest) = rest.split_at_checked(if rest.starts_with("_LLVM_") { 6 } else { 1 })?;
        let (shape, names) = rest.strip_prefix(['M', 'N'])?.split_once('_')?;
        let (lanes, parameters) = shape.split_at(shape.find(|it: char| !it.is_ascii_digit()).unwrap_or(shape.len()));
        let function = names.split_once('(').map_or(Some(text), |(_, name)| name.strip_suffix(')'))?;
        Some(Mangled { architecture, is_masked: rest.starts_with('M'), lanes, parameters, function })
    }
}

impl Reader<'_> {
    /// Notes the variants of `scalar` that the string at `at` lists. Those for other architectures, and
    /// those with linear or aligned parameters, are of no use.
    pub(super) fn variants(&mut self, scalar: Symbol, at: Position) -> Result<()> {
        for text in self.tokens.name_at(at).split(',').filter(|text| !text.is_empty()) {
            let Some(name) = Mangled::read(text) else {
                return self.tokens.fail_at(at, format_args!("`{text}` is not the mangled name of a vector variant"));
            };
            let class = IsaClass::of_name(text);
            if class.is_none() && name.architecture != "_LLVM_" {
                continue;
            }
            if name.parameters.contains(|it| it != 'v' && it != 'u') {
                continue;
            }
            match self.match_mangled(scalar, &name) {
                Ok(variant) => self.module.insert_variant(Variant { class: class.or(variant.class), ..variant }),
                Err(_) if class.is_some_and(|class| class.architecture() != self.module.abi.architecture()) => {}
                Err(cause) => {
                    return self.tokens.fail_at(at, format_args!("the variant `@{}`: {cause}", name.function));
                }
            }
        }
        Ok(())
    }

    fn match_mangled(&self, scalar: Symbol, name: &Mangled<'_>) -> std::result::Result<Variant, String> {
        let symbol = self.module.lookup(name.function).ok_or("it is not declared")?;
        let variant = self.module.match_variant(scalar, symbol)?;
        if agrees(name, &variant) { Ok(variant) } else { Err("its mangled name does not match its signature".into()) }
    }
}

fn agrees(name: &Mangled<'_>, variant: &Variant) -> bool {
    let is_uniform = |at: u32| variant.uniform.checked_shr(at).is_some_and(|bits| bits & 1 == 1);
    name.lanes.parse() == Ok(variant.lanes)
        && name.is_masked == variant.mask_bits.is_some()
        && name.parameters.chars().zip(0..).all(|(letter, at)| (letter == 'u') == is_uniform(at))
}
