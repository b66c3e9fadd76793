//! Reads runs of attributes and linkage words. The vocabulary says what becomes of those that are not kept here.

use super::features::Processor;
use super::vocabulary::Treatment;
use super::{Kind, Position, Reader, Result, instructions, types};
use crate::ir::{Abi, Architecture, Effects, Extension, Extent, FunctionAttributes, Linkage, Param, Type, Visibility};

const MAX_COPIED_BYTES: u64 = 16 << 20;

// A set of accesses has a read bit and a write bit for each of three kinds of memory.
const READ: u8 = 0b01_01_01;
const WRITE: u8 = 0b10_10_10;
const ARGUMENTS: u8 = 0b00_00_11;
const HIDDEN: u8 = 0b00_11_00;
const OTHER: u8 = 0b11_00_00;

/// The strings that `#pragma clang section` gives a datum, for zeros, variables, constants, and constants with pointers.
const SECTION_KEYS: [&str; 4] = ["bss-section", "data-section", "rodata-section", "relro-section"];

/// The words that end a run, besides types and operations.
#[rustfmt::skip]
const ENDINGS: [&str; 17] = [
    "true", "false", "null", "poison", "undef", "zeroinitializer", "splat", "blockaddress", "dso_local_equivalent",
    "global", "constant", "alias", "personality", "ptrtoaddr", "to", "asm", "...",
];

#[derive(Clone, Copy, Default)]
pub(super) struct Attributes<'s> {
    pub processor: Processor<'s>,
    pub linkage: Option<Linkage>,
    pub is_one_definition: bool,
    /// It has a word that an optimizer adds to functions, and front ends do not.
    pub is_optimized: bool,
    pub visibility: Visibility,
    /// The string that names its section.
    pub section: Option<Position>,
    /// The same for each of [`SECTION_KEYS`].
    pub sections_by_kind: [Option<Position>; 4],
    /// The name of its comdat, if it is in one; a bare `comdat` has the item's own.
    pub comdat: Option<Option<Position>>,
    /// `dso_local`: no other shared object's definition takes its place.
    pub is_bound_here: bool,
    /// `externally_initialized`.
    pub starts_unknown: bool,
    /// A datum has no initializer.
    pub external: bool,
    noalias: bool,
    pub extension: Extension,
    pub readable_bytes: u64,
    pub align_log2: Option<u8>,
    pub returns_struct: bool,
    /// `byval`, with the alignment of its type.
    copied: Option<Extent>,
    /// The accesses that a function does not make.
    excluded: u8,
    will_return: bool,
    pub no_unwind: bool,
    speculatable: bool,
    pub cold: bool,
    pub no_builtin: bool,
    /// `"no-builtins"`, or that for some function: names say nothing in its own calls.
    pub calls_no_builtins: bool,
    /// The string that names what a trap calls.
    pub trap_function: Option<Position>,
    /// Where it says `"no_callee_saved_registers"`.
    pub spoils_registers: Option<Position>,
    /// Where it says `"use-soft-float"`.
    pub soft_float: Option<Position>,
    /// Where it says `alignstack`, which on a parameter would move that.
    pub stack_alignment: Option<Position>,
    pub code: FunctionAttributes,
    no_inline: bool,
    unoptimized: bool,
    /// The string that lists its vector variants.
    pub variants: Option<Position>,
}

impl<'s> Attributes<'s> {
    pub fn param(self, ty: Type) -> Param {
        let copied = self.copied.filter(|_| ty == Type::PTR);
        let copied = copied.map(|it| Extent { align_log2: self.align_log2.unwrap_or(it.align_log2), ..it });
        Param { ty, noalias: self.noalias && ty == Type::PTR || copied.is_some(), extension: self.extension, copied }
    }

    /// Adds what `other` says about a function.
    pub fn include(&mut self, other: Attributes<'s>) {
        self.processor = self.processor.or(other.processor);
        self.excluded |= other.excluded;
        self.will_return |= other.will_return;
        self.no_unwind |= other.no_unwind;
        self.speculatable |= other.speculatable;
        self.no_inline |= other.no_inline;
        self.unoptimized |= other.unoptimized;
        self.variants = self.variants.or(other.variants);
        self.cold |= other.cold;
        self.no_builtin |= other.no_builtin;
        self.calls_no_builtins |= other.calls_no_builtins;
        self.trap_function = self.trap_function.or(other.trap_function);
        self.spoils_registers = self.spoils_registers.or(other.spoils_registers);
        self.soft_float = self.soft_float.or(other.soft_float);
        self.section = self.section.or(other.section);
        self.align_log2 = self.align_log2.or(other.align_log2);
        for (own, other) in self.sections_by_kind.iter_mut().zip(other.sections_by_kind) {
            *own = own.or(other);
        }
        self.code.is_small |= other.code.is_small;
        self.code.ignores_zero_sign |= other.code.ignores_zero_sign;
        self.code.avoids_vectors |= other.code.avoids_vectors;
        self.code.avoids_red_zone |= other.code.avoids_red_zone;
        self.code.keeps_all_registers |= other.code.keeps_all_registers;
        self.code.stack_align_log2 = self.code.stack_align_log2.max(other.code.stack_align_log2);
    }

    /// What they ask of a function's code.
    pub fn code(self) -> FunctionAttributes {
        FunctionAttributes {
            // clang at -O0 marks every function `noinline`, which then says nothing about this one.
            stays_a_call: self.no_inline && !self.unoptimized,
            avoids_vectors: self.code.avoids_vectors || self.processor.lacks_vectors(),
            align_log2: self.align_log2.unwrap_or(0),
            ..self.code
        }
    }

    /// Allows for what the text does not count as an access: copying a `byval` argument, and writing a large result.
    pub fn reach_arguments(&mut self, reads: bool, writes: bool) {
        self.excluded &= !(ARGUMENTS & ((u8::from(reads) * READ) | (u8::from(writes) * WRITE)));
    }

    pub fn effects(self) -> Effects {
        let may = |accesses: u8| accesses & !self.excluded != 0;
        let touches_memory = may(READ | WRITE);
        Effects {
            reads: may(READ & !HIDDEN),
            writes: may(WRITE & !HIDDEN),
            arguments_only: may(ARGUMENTS) && !may(OTHER),
            hidden_state: may(HIDDEN & WRITE) || may(HIDDEN) && !may(OTHER),
            returns: self.will_return && self.no_unwind || self.speculatable && !touches_memory,
            speculatable: self.speculatable && !touches_memory,
        }
    }
}

impl<'s> Reader<'s> {
    /// Reads `#0 = { ... }`, and says whether the group is new.
    pub(super) fn attribute_group(&mut self) -> Result<bool> {
        let name = self.tokens.take(Kind::Hash, "an attribute group")?;
        self.tokens.expect("=")?;
        let start = self.tokens.position;
        self.tokens.expect("{")?;
        let attributes = self.attributes();
        if let Err(error) = &attributes {
            error.clone().unless_fatal()?;
            self.tokens.position = start;
            self.tokens.skip()?;
        } else {
            self.tokens.expect("}")?;
        }
        Ok(self.groups.insert(self.tokens.text_at(name), attributes).is_none())
    }

    pub(super) fn attributes(&mut self) -> Result<Attributes<'s>> {
        let mut attributes = Attributes::default();
        loop {
            let word = self.tokens.peek();
            match self.tokens.kind() {
                Kind::Hash if !word.starts_with("#dbg") => {
                    attributes.include(self.groups.get(word).cloned().transpose()?.unwrap_or_default());
                    self.tokens.advance();
                }
                Kind::String => self.string_attribute(&mut attributes)?,
                Kind::Word if self.at_attribute(word) => self.attribute(word, &mut attributes)?,
                _ => return Ok(attributes),
            }
        }
    }

    pub(super) fn parameter_attributes(&mut self) -> Result<Attributes<'s>> {
        let attributes = self.attributes()?;
        match attributes.stack_alignment {
            Some(at) if self.module.abi.architecture() == Architecture::X86_64 => {
                self.tokens.unsupported(at, "`alignstack` on a parameter")
            }
            _ => Ok(attributes),
        }
    }

    fn at_attribute(&self, word: &str) -> bool {
        word.starts_with(|first: char| first.is_ascii_lowercase())
            && !(types::starts_type(word) || instructions::is_operation(word) || ENDINGS.contains(&word))
            && !self.at_top_level()
    }

    fn attribute(&mut self, word: &str, it: &mut Attributes) -> Result<()> {
        let at = self.tokens.position;
        it.is_optimized |= matches!(word, "local_unnamed_addr" | "fastcc");
        match word {
            "align" => {
                self.tokens.advance();
                let is_bracketed = !self.tokens.eat("=") && self.tokens.eat("(");
                it.align_log2 = Some(self.tokens.alignment()?);
                return if is_bracketed { self.tokens.expect(")") } else { Ok(()) };
            }
            "memory" => return self.memory_effects().map(|allowed| it.excluded |= !allowed),
            "dereferenceable" => it.readable_bytes = self.tokens.text_at(at + 2).parse().unwrap_or(0),
            "private" | "internal" => it.linkage = Some(Linkage::Local),
            "weak" | "weak_odr" | "linkonce" | "linkonce_odr" => {
                it.linkage = Some(Linkage::Weak);
                it.is_one_definition = word.ends_with("_odr");
            }
            "common" => it.linkage = Some(Linkage::Common),
            "available_externally" => it.linkage = Some(Linkage::AvailableExternally),
            "extern_weak" => {
                it.linkage = Some(Linkage::Weak);
                it.external = true;
            }
            "external" => it.external = true,
            "default" => it.visibility = Visibility::Default,
            "hidden" => it.visibility = Visibility::Hidden,
            "protected" => it.visibility = Visibility::Protected,
            "dllimport" if it.visibility == Visibility::Default => it.visibility = Visibility::Imported,
            "dllexport" if it.visibility == Visibility::Default => it.visibility = Visibility::Exported,
            "dllimport" | "dllexport" => {}
            "dso_local" => it.is_bound_here = true,
            "code_model" => {
                self.tokens.advance();
                return self.tokens.take(Kind::String, "a code model").map(drop);
            }
            "externally_initialized" => it.starts_unknown = true,
            "comdat" => it.comdat = Some((self.tokens.text_at(at + 1) == "(").then_some(at + 2)),
            "section" => {
                self.tokens.advance();
                it.section = Some(self.tokens.take(Kind::String, "the section's name")?);
                return Ok(());
            }
            "alignstack" => return self.stack_alignment(it),
            "noimplicitfloat" => it.code.avoids_vectors = true,
            "noredzone" => it.code.avoids_red_zone = true,
            "noalias" => it.noalias = true,
            "signext" => it.extension = Extension::Sign,
            "zeroext" => it.extension = Extension::Zero,
            "sret" => it.returns_struct = true,
            "byval" => return self.copied_type().map(|extent| it.copied = Some(extent)),
            "optsize" | "minsize" => it.code.is_small = true,
            "readnone" => it.excluded |= READ | WRITE,
            "readonly" => it.excluded |= WRITE,
            "writeonly" => it.excluded |= READ,
            "argmemonly" => it.excluded |= HIDDEN | OTHER,
            "inaccessiblememonly" => it.excluded |= ARGUMENTS | OTHER,
            "inaccessiblemem_or_argmemonly" => it.excluded |= OTHER,
            "willreturn" => it.will_return = true,
            "nounwind" => it.no_unwind = true,
            "speculatable" => it.speculatable = true,
            "noreturn" => it.cold = true,
            "cold" => {
                it.cold = true;
                it.code.is_small = true;
            }
            "noinline" | "noipa" => it.no_inline = true,
            "optnone" => it.unoptimized = true,
            "nobuiltin" => it.no_builtin = true,
            _ if word.ends_with("cc") || word.strip_prefix("cc").is_some_and(|it| it.parse::<u32>().is_ok()) => {
                return self.convention();
            }
            _ => self.treat(Treatment::of_keyword(word), at)?,
        }
        self.skip_attribute()
    }

    /// Reads `byval(T)`.
    fn copied_type(&mut self) -> Result<Extent> {
        let at = self.tokens.position;
        self.tokens.advance();
        self.tokens.expect("(")?;
        let layout = self.layout()?;
        if layout.size > MAX_COPIED_BYTES {
            return self.tokens.unsupported(at, format_args!("a `byval` over {} MiB", MAX_COPIED_BYTES >> 20));
        }
        self.tokens.expect(")").map(|()| Extent { bytes: layout.size as u32, align_log2: layout.align.ilog2() as u8 })
    }

    /// Reads `"key"` or `"key"="value"`.
    fn string_attribute(&mut self, it: &mut Attributes<'s>) -> Result<()> {
        let at = self.tokens.position;
        let key = self.tokens.advance().trim_matches('"');
        let value_at = if self.tokens.eat("=") { Some(self.tokens.take(Kind::String, "a string")?) } else { None };
        let value = value_at.map_or("", |at| self.tokens.text_at(at).trim_matches('"'));
        match key {
            "vector-function-abi-variant" => it.variants = value_at,
            "target-cpu" => it.processor.name = Some(value),
            "tune-cpu" => it.processor.tuning = Some(value),
            "target-features" => it.processor.features = Some(value),
            "min-legal-vector-width" => it.processor.required_bits = value.parse().ok(),
            "prefer-vector-width" => it.processor.preferred_bits = value.parse().ok(),
            "no-signed-zeros-fp-math" => it.code.ignores_zero_sign = value == "true",
            "no_caller_saved_registers" => it.code.keeps_all_registers = true,
            "no_callee_saved_registers" => it.spoils_registers = Some(at),
            "stackrealign" => it.code.stack_align_log2 = it.code.stack_align_log2.max(Some(4)),
            "use-soft-float" if value == "true" => it.soft_float = Some(at),
            "trap-func-name" => it.trap_function = value_at,
            "implicit-section-name" => it.section = it.section.or(value_at),
            _ if key.starts_with("no-builtin") => it.calls_no_builtins = true,
            _ => match SECTION_KEYS.iter().position(|&known| known == key) {
                Some(kind) => it.sections_by_kind[kind] = value_at,
                None => self.treat(Treatment::of_string(key, value), at)?,
            },
        }
        Ok(())
    }

    /// Lists or refuses the word at `at`, unless it is harmless.
    pub(super) fn treat(&mut self, treatment: Treatment, at: Position) -> Result<()> {
        match treatment {
            Treatment::Harmless => {}
            Treatment::Omitted(name) => _ = self.module.omissions.insert(name),
            Treatment::Refused => return self.tokens.unsupported(at, format_args!("`{}`", self.tokens.text_at(at))),
        }
        Ok(())
    }

    /// Passes a calling convention, by name or by number, if it is the C convention of the module's target.
    fn convention(&mut self) -> Result<()> {
        let at = self.tokens.position;
        let mut name = self.tokens.advance().to_string();
        if name == "cc" {
            name += self.tokens.advance();
        }
        match &*name {
            "ccc" | "cc0" | "fastcc" | "cc8" => {}
            "x86_64_sysvcc" | "cc78" if self.module.abi == Abi::SystemV => {
                self.module.bound_by = Some("`x86_64_sysvcc`")
            }
            "win64cc" | "cc79" if self.module.abi == Abi::Microsoft => self.module.bound_by = Some("`win64cc`"),
            _ => return self.tokens.unsupported(at, format_args!("the calling convention `{name}`")),
        }
        Ok(())
    }

    /// Reads `alignstack(N)`, or `alignstack=N` as groups have it.
    fn stack_alignment(&mut self, it: &mut Attributes<'_>) -> Result<()> {
        it.stack_alignment = Some(self.tokens.position);
        self.tokens.advance();
        let is_bracketed = !self.tokens.eat("=");
        if is_bracketed {
            self.tokens.expect("(")?;
        }
        it.code.stack_align_log2 = Some(self.tokens.alignment()?);
        if is_bracketed { self.tokens.expect(")") } else { Ok(()) }
    }

    /// Passes `word`, `word(...)` or `word=value`.
    fn skip_attribute(&mut self) -> Result<()> {
        self.tokens.advance();
        if self.tokens.eat("=") || self.tokens.peek() == "(" { self.tokens.skip() } else { Ok(()) }
    }

    /// The accesses that `memory(...)` allows.
    fn memory_effects(&mut self) -> Result<u8> {
        self.tokens.advance();
        self.tokens.expect("(")?;
        let mut allowed = 0;
        self.list(")", |reader| {
            let tokens = &mut reader.tokens;
            // A finer kind of memory, such as `errnomem`, can only add to the kind that holds it.
            let label = (tokens.kind() == Kind::Label).then(|| tokens.text_at(tokens.position));
            tokens.position += usize::from(label.is_some());
            let (memory, replaces) = match label {
                None => (ARGUMENTS | HIDDEN | OTHER, true),
                Some("argmem") => (ARGUMENTS, true),
                Some("inaccessiblemem") => (HIDDEN, true),
                Some(name) => (if name.starts_with("target_mem") { HIDDEN } else { OTHER }, false),
            };
            let accesses = match tokens.peek() {
                "none" => 0,
                "read" => READ,
                "write" => WRITE,
                "readwrite" => READ | WRITE,
                _ => return tokens.expected("`none`, `read`, `write` or `readwrite`"),
            };
            tokens.advance();
            allowed = allowed & !(if replaces { memory } else { 0 }) | accesses & memory;
            Ok(())
        })?;
        Ok(allowed)
    }
}
