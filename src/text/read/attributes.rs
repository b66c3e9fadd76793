//! Reads runs of attributes and linkage words: keeps those that carry meaning, refuses those that
//! would change the calling convention, and skips the rest.

use super::features::Processor;
use super::{Kind, Position, Reader, Result, instructions, types};
use crate::ir::{Effects, Extension, Linkage, Param, Type};

// A set of accesses has a read bit and a write bit for each of three kinds of memory.
const READ: u8 = 0b01_01_01;
const WRITE: u8 = 0b10_10_10;
const ARGUMENTS: u8 = 0b00_00_11;
const HIDDEN: u8 = 0b00_11_00;
const OTHER: u8 = 0b11_00_00;

#[rustfmt::skip]
const REFUSED: [&str; 19] = [
    "byval", "inalloca", "preallocated", "inreg", "nest", "swiftself", "swifterror", "swiftasync", "thread_local",
    "addrspace", "returns_twice", "naked", "prefix", "prologue", "gc", "ifunc", "asm", "musttail", "strictfp",
];

/// The words that end a run, besides types and operations.
#[rustfmt::skip]
const ENDINGS: [&str; 15] = [
    "true", "false", "null", "poison", "undef", "zeroinitializer", "splat", "blockaddress", "dso_local_equivalent",
    "global", "constant", "alias", "personality", "ptrtoaddr", "...",
];

#[derive(Clone, Copy, Default)]
pub(super) struct Attributes<'s> {
    pub processor: Processor<'s>,
    pub linkage: Option<Linkage>,
    /// A datum has no initializer.
    pub external: bool,
    noalias: bool,
    pub extension: Extension,
    pub readable_bytes: u64,
    pub align_log2: Option<u8>,
    pub returns_struct: bool,
    /// The accesses that a function does not make.
    excluded: u8,
    will_return: bool,
    no_unwind: bool,
    speculatable: bool,
    pub cold: bool,
    pub no_builtin: bool,
    no_inline: bool,
    unoptimized: bool,
    /// The string that lists its vector variants.
    pub variants: Option<Position>,
}

impl<'s> Attributes<'s> {
    pub fn param(self, ty: Type) -> Param {
        Param { ty, noalias: self.noalias && ty == Type::PTR, extension: self.extension }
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
    }

    /// clang at -O0 marks every function `noinline`, which then says nothing about this one.
    pub fn stays_a_call(self) -> bool {
        self.no_inline && !self.unoptimized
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
        self.tokens.expect("{")?;
        let attributes = self.attributes()?;
        self.tokens.expect("}")?;
        Ok(self.groups.insert(self.tokens.text_at(name), attributes).is_none())
    }

    pub(super) fn attributes(&mut self) -> Result<Attributes<'s>> {
        let mut attributes = Attributes::default();
        loop {
            let word = self.tokens.peek();
            match self.tokens.kind() {
                Kind::Hash if !word.starts_with("#dbg") => {
                    attributes.include(self.groups.get(word).copied().unwrap_or_default());
                    self.tokens.advance();
                }
                Kind::String if word == "\"vector-function-abi-variant\"" => {
                    self.tokens.advance();
                    self.tokens.expect("=")?;
                    attributes.variants = Some(self.tokens.take(Kind::String, "a string")?);
                }
                Kind::String => {
                    let value = self.tokens.text_at(self.tokens.position + 2).trim_matches('"');
                    match word.trim_matches('"') {
                        "target-cpu" => attributes.processor.name = Some(value),
                        "target-features" => attributes.processor.features = Some(value),
                        "min-legal-vector-width" => attributes.processor.required_bits = value.parse().ok(),
                        "prefer-vector-width" => attributes.processor.preferred_bits = value.parse().ok(),
                        _ => {}
                    }
                    self.skip_attribute()?;
                }
                Kind::Word if self.at_attribute(word) => self.attribute(word, &mut attributes)?,
                _ => return Ok(attributes),
            }
        }
    }

    fn at_attribute(&self, word: &str) -> bool {
        word.starts_with(|first: char| first.is_ascii_lowercase())
            && !(types::starts_type(word) || instructions::is_operation(word) || ENDINGS.contains(&word))
            && !self.at_top_level()
    }

    fn attribute(&mut self, word: &str, it: &mut Attributes) -> Result<()> {
        let at = self.tokens.position;
        match word {
            "align" if self.tokens.kind_at(at + 1) == Kind::Word => {
                self.tokens.advance();
                return self.tokens.alignment().map(|log2| it.align_log2 = Some(log2));
            }
            "memory" => return self.memory_effects().map(|allowed| it.excluded |= !allowed),
            "dereferenceable" => it.readable_bytes = self.tokens.text_at(at + 2).parse().unwrap_or(0),
            "private" | "internal" => it.linkage = Some(Linkage::Local),
            "weak" | "weak_odr" | "linkonce" | "linkonce_odr" | "common" | "available_externally" => {
                it.linkage = Some(Linkage::Weak);
            }
            "extern_weak" => (it.linkage, it.external) = (Some(Linkage::Weak), true),
            "external" => it.external = true,
            "noalias" => it.noalias = true,
            "signext" => it.extension = Extension::Sign,
            "zeroext" => it.extension = Extension::Zero,
            "sret" => it.returns_struct = true,
            "readnone" => it.excluded |= READ | WRITE,
            "readonly" => it.excluded |= WRITE,
            "writeonly" => it.excluded |= READ,
            "argmemonly" => it.excluded |= HIDDEN | OTHER,
            "inaccessiblememonly" => it.excluded |= ARGUMENTS | OTHER,
            "inaccessiblemem_or_argmemonly" => it.excluded |= OTHER,
            "willreturn" => it.will_return = true,
            "nounwind" => it.no_unwind = true,
            "speculatable" => it.speculatable = true,
            "cold" | "noreturn" => it.cold = true,
            "noinline" => it.no_inline = true,
            "optnone" => it.unoptimized = true,
            "nobuiltin" => it.no_builtin = true,
            // On x86-64 all three are the C convention.
            "ccc" | "fastcc" | "x86_64_sysvcc" => {}
            _ if word.ends_with("cc") => {
                return self.tokens.unsupported(at, format_args!("the calling convention `{word}`"));
            }
            _ if REFUSED.contains(&word) => return self.tokens.unsupported(at, format_args!("`{word}`")),
            _ => {}
        }
        self.skip_attribute()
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
