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
        if self.module.architecture != Architecture::AArch64
            || whole.layout.member_count() == 0 && attributes.stack_alignment.is_none()
        {
            return Ok(());
        }
        self.depends_on_target("a parameter of several members");
        // An array goes to the stack as a whole, and leaves no register of its kind to later arguments.
        let pieces = whole.pieces();
        let is_general = |ty: &Type| ty.is_scalar() && !ty.is_float();
        let alike = earlier
            .flat_map(super::aggregates::fields)
            .chain(pieces.iter().copied().flat_map(super::aggregates::fields))
            .filter(|ty| pieces.first().is_some_and(|first| is_general(&first.field(0)) == is_general(ty)));
        let counts = alike.scan(0_u32, |taken, ty| {
            let count = if ty == Type::I128 { 2 + *taken % 2 } else { ty.bytes().div_ceil(16) };
            *taken += count;
            Some(*taken)
        });
        let taken = counts.last().unwrap_or(0);
        let members: Vec<Type> = pieces.into_iter().flat_map(super::aggregates::fields).collect();
        let is_packed_alike =
            members.iter().all(|ty| ty.bytes() >= 8) && attributes.code.stack_align_log2.is_none_or(|log2| log2 <= 3);
        if taken <= AAPCS64_REGISTERS || is_packed_alike && taken >= AAPCS64_REGISTERS + members.len() as u32 {
            return Ok(());
        }
        self.tokens.unsupported(at, "an aggregate argument for which too few registers are left")
    }
}
