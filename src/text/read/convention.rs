//! What in a text depends on the architecture that its front end had in mind.

use super::aggregates::Whole;
use super::attributes::Attributes;
use super::{Position, Reader, Result};
use crate::ir::{Architecture, Type};

/// Arguments have so many registers of each kind, and so have results.
pub(super) const AAPCS64_REGISTERS: u32 = 8;

/// The architecture of a `triple` or a `datalayout`, if its calling convention is a known one.
pub(super) fn architecture_of(what: &str, text: &str) -> Option<Architecture> {
    let has_any = |words: &[&str]| text.split('-').any(|part| words.contains(&part));
    let (architecture, is_foreign) = match (what, text.split('-').next()) {
        ("triple", Some("x86_64" | "amd64")) => {
            (Architecture::X86_64, has_any(&["windows", "mingw32", "uefi", "gnux32", "muslx32"]))
        }
        ("triple", Some("aarch64" | "arm64")) => {
            (Architecture::AArch64, has_any(&["windows", "mingw32", "uefi", "apple", "gnu_ilp32"]))
        }
        ("triple", _) => return None,
        // Only x86 has the 80-bit float, and only x86-64 aligns it so.
        _ if text.contains("f80:128") => (Architecture::X86_64, has_any(&["E", "m:w"]) || text.contains("-p:32")),
        // Of the machines with these integers, only AArch64 would rather align a byte to 4.
        _ if has_any(&["i8:8:32"]) && has_any(&["n32:64"]) => {
            (Architecture::AArch64, has_any(&["E"]) || text.contains("-p:32"))
        }
        _ => return None,
    };
    (!is_foreign).then_some(architecture)
}

impl Reader<'_> {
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
        if self.module.architecture != Architecture::AArch64 || !is_aggregate && attributes.stack_alignment.is_none() {
            return Ok(());
        }
        self.depends_on_target("a parameter of several members");
        let members = Vec::from_iter(whole.parts.iter().flat_map(|&(_, ty)| ty.fields()));
        if whole.plain().is_none() && members.iter().any(|ty| ty.bits() > 64) {
            return self.tokens.unsupported(at, "an aggregate argument with a wide integer");
        }
        // An array goes to the stack as a whole, packed, and leaves no register of its kind to later arguments.
        let is_general = |ty: &Type| ty.is_scalar() && !ty.is_float();
        let before = earlier
            .flat_map(Type::fields)
            .filter(|ty| members.first().map(is_general) == Some(is_general(ty)))
            .fold(0, take_registers);
        let fits = members.iter().copied().fold(before, take_registers) <= AAPCS64_REGISTERS;
        let alignment = attributes.code.stack_align_log2.map_or(8, |log2| 1 << log2);
        let lies_as_scalars_would = members.iter().all(|ty| ty.bytes() >= alignment.max(8));
        if fits || before >= AAPCS64_REGISTERS && lies_as_scalars_would {
            return Ok(());
        }
        self.tokens.unsupported(at, "an aggregate argument for which too few registers are left")
    }
}

/// How many registers of its kind are taken once a value has its own.
fn take_registers(taken: u32, ty: Type) -> u32 {
    if ty.bits() > 64 { taken.next_multiple_of(2) + 2 } else { taken + ty.bytes().div_ceil(16) }
}
