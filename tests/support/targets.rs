//! The targets whose code this processor can run.

use vplan::Target;

/// From the least up, for each architecture.
pub fn runnable() -> impl Iterator<Item = Target> {
    let x86 = [Target::X86_64_V2, Target::X86_64_V3, Target::X86_64_V4];
    x86.into_iter()
        .chain([Target::AARCH64, Target::AARCH64_DOTPROD, Target::AARCH64_I8MM])
        .filter(|target| target.runs_here())
}
