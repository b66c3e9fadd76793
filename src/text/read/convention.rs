//! What in a text depends on the architecture that its front end had in mind.

use super::aggregates::Whole;
use super::attributes::Attributes;
use super::types::Shape;
use super::{Kind, Position, Reader, Result};
use crate::ir::{Abi, Architecture, Type};

/// Arguments have so many registers of each kind, and so have results.
pub(super) const AAPCS64_REGISTERS: u32 = 8;

/// The calling convention of a `triple` or a `datalayout`, if it is a known one.
fn abi_of(what: &str, text: &str) -> Option<Abi> {
    let has_any = |words: &[&str]| text.split('-').any(|part| words.contains(&part));
    let is_windows = has_any(&["windows", "mingw32", "uefi", "m:w"]);
    let is_apple = has_any(&["apple", "m:o"]);
    let architecture = match (what, text.split('-').next()) {
        ("triple", Some("x86_64" | "amd64")) => Architecture::X86_64,
        ("triple", Some("aarch64" | "arm64")) => Architecture::AArch64,
        ("triple", _) => return None,
        // Only x86 has the 80-bit float, and only x86-64 aligns it so.
        _ if text.contains("f80:128") => Architecture::X86_64,
        // Of the machines with these integers, only AArch64 is Apple's, or would rather align a byte to 4.
        _ if has_any(&["n32:64"]) && (is_apple || has_any(&["i8:8:32"])) => Architecture::AArch64,
        _ => return None,
    };
    match architecture {
        _ if has_any(&["gnux32", "muslx32", "gnu_ilp32", "E"]) || text.contains("-p:32") => None,
        Architecture::X86_64 => Some(if is_windows { Abi::Microsoft } else { Abi::SystemV }),
        Architecture::AArch64 if is_windows => None,
        Architecture::AArch64 => Some(if is_apple { Abi::Apple } else { Abi::Aapcs64 }),
    }
}

impl Reader<'_> {
    /// Reads the rest of a `target triple` or a `target datalayout`.
    pub(super) fn target(&mut self) -> Result<()> {
        let what = self.tokens.advance();
        self.tokens.expect("=")?;
        let at = self.tokens.take(Kind::String, "a string")?;
        let text = self.tokens.name_at(at);
        let Some(abi) = abi_of(what, &text) else {
            let known = "x86-64, or AArch64 outside Windows, with 64-bit pointers";
            let message = format_args!("the target {what} \"{text}\" is not supported: it must be {known}");
            return if text.is_empty() { Ok(()) } else { self.tokens.fail_at(at, message) };
        };
        let earlier = self.module.abi;
        if self.states_target && abi.architecture() != earlier.architecture() {
            return self
                .tokens
                .fail_at(at, format_args!("the target {what} is for {abi}, but an earlier line says {earlier}"));
        }
        // A layout need not tell the system.
        if what == "triple" || !self.states_target {
            self.module.abi = abi;
        }
        self.states_target = true;
        Ok(())
    }

    /// Whether a variadic argument is an array of floats that lie side by side on the stack, and not each in a word.
    pub(super) fn packs_floats(&self, whole: &Whole) -> bool {
        let is_array = matches!(whole.layout.shape, Shape::Array(..));
        self.module.abi == Abi::Apple
            && is_array
            && whole.parts.iter().flat_map(|&(_, ty)| ty.fields()).all(|ty| ty == Type::F32)
    }

    /// Notes a construct that any machine can do, but that a front end writes differently for each.
    pub(super) fn depends_on_target(&mut self, construct: &'static str) {
        if self.states_target {
            self.module.bound_by = Some(construct);
        }
    }

    /// Looks at a parameter or an argument at `at`, which comes after values of these types.
    pub(super) fn check_passing(
        &mut self,
        whole: &Whole,
        attributes: &Attributes<'_>,
        earlier: impl Iterator<Item = Type>,
        at: Position,
    ) -> Result<()> {
        if attributes.param(Type::PTR).copied.is_some() {
            self.depends_on_target("`byval`");
        }
        let is_aggregate = whole.layout.member_count() > 0 && !whole.plain().is_some_and(Type::is_vector);
        if self.module.abi.architecture() != Architecture::AArch64
            || !is_aggregate && attributes.stack_alignment.is_none()
        {
            return Ok(());
        }
        self.depends_on_target("a parameter of several members");
        let members = Vec::from_iter(whole.parts.iter().flat_map(|&(_, ty)| ty.fields()));
        if whole.plain().is_none() && members.iter().any(|ty| ty.bits() > 64) {
            return self.tokens.unsupported(at, "an aggregate argument with a wide integer");
        }
        // An array goes to the stack as a whole, packed, and leaves no register of its kind to later arguments.
        let is_general = |ty: &Type| ty.is_scalar() && !ty.is_float();
        let take = |taken, ty| take_registers(self.module.abi, taken, ty);
        let is_of_its_kind = |ty: &Type| members.first().map(is_general) == Some(is_general(ty));
        let before = earlier.flat_map(Type::fields).filter(is_of_its_kind).fold(0, take);
        let fits = members.iter().copied().fold(before, take) <= AAPCS64_REGISTERS;
        let alignment = attributes.code.stack_align_log2.map_or(8, |log2| 1 << log2);
        let least_bytes = if self.module.abi == Abi::Apple { 4 } else { alignment.max(8) };
        let lies_as_scalars_would = members.iter().all(|ty| ty.bytes() >= least_bytes);
        if fits || before >= AAPCS64_REGISTERS && lies_as_scalars_would {
            return Ok(());
        }
        self.tokens.unsupported(at, "an aggregate argument for which too few registers are left")
    }
}

/// How many registers of its kind are taken once a value has its own.
fn take_registers(abi: Abi, taken: u32, ty: Type) -> u32 {
    match ty.bits() {
        ..=64 => taken + ty.bytes().div_ceil(16),
        _ if abi == Abi::Apple => taken + 2,
        _ => taken.next_multiple_of(2) + 2,
    }
}
