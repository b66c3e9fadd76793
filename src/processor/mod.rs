//! The processors and systems that code is made for.

mod core;
mod os;

use std::fmt;
use std::str::FromStr;
use std::sync::OnceLock;

pub use self::core::{Core, UnknownCore};
pub use self::os::{Os, UnknownOs};
use crate::ir::{Abi, Architecture};

/// A level of an architecture, or an extension beyond the levels.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Feature {
    /// SSE4.2 and `popcnt`.
    V2,
    /// AVX2, FMA, BMI1, BMI2, `lzcnt` and `movbe`.
    V3,
    /// AVX-512 F, BW, CD, DQ and VL.
    V4,
    Vnni,
    AvxVnni,
    Vbmi,
    Vbmi2,
    Vpopcntdq,
    Bitalg,
    Gfni,
    /// Armv8.0.
    Neon,
    DotProduct,
    I8mm,
}

/// The instructions that generated code may use, the cores that it is tuned for, and the system that it runs on.
/// That is the host's until [`Target::for_os`] names another, except that AArch64 means Linux on a Windows host.
///
/// Its names are `x86-64-v2`, `x86-64-v3`, `x86-64-v4`, `aarch64`, `aarch64-dotprod`, `aarch64-i8mm` and `native`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Target {
    features: u16,
    core: Option<Core>,
    native: bool,
    os: Os,
}

impl Target {
    /// SSE4.2, with 128-bit vectors.
    pub const X86_64_V2: Target = Target { features: 0, core: None, native: false, os: Os::HOST }.with(Feature::V2);
    /// AVX2 and FMA, with 256-bit vectors.
    pub const X86_64_V3: Target = Target::X86_64_V2.with(Feature::V3);
    /// AVX-512, with 512-bit vectors and masks.
    pub const X86_64_V4: Target = Target::X86_64_V3.with(Feature::V4);

    /// Armv8.0 with NEON.
    pub const AARCH64: Target = {
        let os = if matches!(Os::HOST, Os::Windows) { Os::Linux } else { Os::HOST };
        Target { features: 0, core: None, native: false, os }.with(Feature::Neon)
    };
    /// With `sdot` and `udot`, as from Graviton 2 and Apple's M1 on.
    pub const AARCH64_DOTPROD: Target = Target::AARCH64.with(Feature::DotProduct);
    /// Also with `usdot`, as from Graviton 3 and Apple's M2 on.
    pub const AARCH64_I8MM: Target = Target::AARCH64_DOTPROD.with(Feature::I8mm);

    /// The highest level that this processor has, with the extensions that it has beyond it.
    /// On a host that has none of the levels, it has the instructions of `x86-64-v2`.
    pub fn native() -> Target {
        Target { native: true, ..host().unwrap_or(Target::X86_64_V2) }
    }

    /// The same instructions and tuning, for another operating system.
    pub const fn for_os(self, os: Os) -> Target {
        Target { os, ..self }
    }

    /// Its operating system.
    pub fn os(self) -> Os {
        self.os
    }

    /// Whether this processor and this system can run code made for the target.
    pub fn runs_here(self) -> bool {
        host().is_some_and(|host| self.features & !host.features == 0) && self.os == Os::HOST
    }

    pub(crate) fn abi(self) -> Abi {
        match (self.architecture(), self.os) {
            (Architecture::X86_64, Os::Windows) => Abi::Microsoft,
            (Architecture::X86_64, _) => Abi::SystemV,
            (Architecture::AArch64, Os::MacOs) => Abi::Apple,
            (Architecture::AArch64, _) => Abi::Aapcs64,
        }
    }

    /// Whether it has FMA, so that `llvm.fmuladd` rounds once.
    pub fn fuses_multiply_add(self) -> bool {
        self.has(Feature::V3) || self.has(Feature::Neon)
    }

    pub(crate) const fn architecture(self) -> Architecture {
        if self.has(Feature::Neon) { Architecture::AArch64 } else { Architecture::X86_64 }
    }

    pub(crate) const fn has(self, feature: Feature) -> bool {
        self.features & 1 << feature as u16 != 0
    }

    pub(crate) const fn with(self, feature: Feature) -> Target {
        Target { features: self.features | 1 << feature as u16, ..self }
    }

    /// A core of another architecture says nothing.
    pub(crate) const fn tuned_for(self, core: Core) -> Target {
        if core.is_arm() == self.has(Feature::Neon) { Target { core: Some(core), ..self } } else { self }
    }

    /// The core that it is tuned for: for `native` this processor's, if that is known. A named level has none, and avoids
    /// what is slow on any core that has it.
    pub fn core(self) -> Option<Core> {
        self.core
    }

    pub(crate) fn is_for_zen(self) -> bool {
        self.core.is_some_and(Core::is_zen)
    }

    /// The size of the widest vector register.
    pub(crate) fn vector_bytes(self) -> u32 {
        16 << (u32::from(self.has(Feature::V3)) + u32::from(self.has(Feature::V4)))
    }
}

const LEVELS: [(&str, Target); 6] = [
    ("x86-64-v2", Target::X86_64_V2),
    ("x86-64-v3", Target::X86_64_V3),
    ("x86-64-v4", Target::X86_64_V4),
    ("aarch64", Target::AARCH64),
    ("aarch64-dotprod", Target::AARCH64_DOTPROD),
    ("aarch64-i8mm", Target::AARCH64_I8MM),
];

fn host() -> Option<Target> {
    static HOST: OnceLock<Option<Target>> = OnceLock::new();
    *HOST.get_or_init(detect)
}

#[cfg(target_arch = "x86_64")]
fn detect() -> Option<Target> {
    macro_rules! all {
        ($($name:tt)*) => { $(std::arch::is_x86_feature_detected!($name))&&* };
    }
    let v2 = all!("ssse3" "sse4.1" "sse4.2" "popcnt");
    let v3 = v2 && all!("avx2" "fma" "bmi1" "bmi2" "lzcnt" "movbe");
    let v4 = v3 && all!("avx512f" "avx512bw" "avx512cd" "avx512dq" "avx512vl");
    let features = [
        (Feature::V3, v3),
        (Feature::V4, v4),
        (Feature::Vnni, v4 && all!("avx512vnni")),
        (Feature::AvxVnni, v3 && all!("avxvnni")),
        (Feature::Vbmi, v4 && all!("avx512vbmi")),
        (Feature::Vbmi2, v4 && all!("avx512vbmi2")),
        (Feature::Vpopcntdq, v4 && all!("avx512vpopcntdq")),
        (Feature::Bitalg, v4 && all!("avx512bitalg")),
        (Feature::Gfni, all!("gfni")),
    ];
    #[allow(unused_unsafe, reason = "newer compilers take `cpuid` to be safe")]
    // SAFETY: every x86-64 processor has leaf 1 of `cpuid`.
    let signature = unsafe { std::arch::x86_64::__cpuid(1) }.eax;
    // Only AMD's cores have SSE4a, and asking for it spares a second `cpuid`, which is slow under a hypervisor.
    let base = Target { core: Core::with_signature(signature, all!("sse4a")), ..Target::X86_64_V2 };
    v2.then(|| features.into_iter().filter(|it| it.1).fold(base, |target, (feature, _)| target.with(feature)))
}

#[cfg(target_arch = "aarch64")]
fn detect() -> Option<Target> {
    use std::arch::is_aarch64_feature_detected as has;
    let level = match (has!("dotprod"), has!("i8mm")) {
        (true, true) => Target::AARCH64_I8MM,
        (true, false) => Target::AARCH64_DOTPROD,
        (false, _) => Target::AARCH64,
    };
    let identity = std::fs::read_to_string("/sys/devices/system/cpu/cpu0/regs/identification/midr_el1").ok();
    let identity = identity.and_then(|text| u32::from_str_radix(text.trim().trim_start_matches("0x"), 16).ok());
    let core = if cfg!(target_vendor = "apple") { Some(Core::Apple) } else { identity.and_then(Core::with_identity) };
    Some(Target { core, ..level })
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn detect() -> Option<Target> {
    None
}

impl Default for Target {
    fn default() -> Target {
        Target::native()
    }
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = LEVELS.iter().rfind(|(_, level)| level.features & !self.features == 0);
        out.pad(level.filter(|_| !self.native).map_or("native", |(name, _)| name))
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// The error for a name that is no [`Target`]'s.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("unknown target `{0}`: the targets are {names} and native", names = LEVELS.map(|(name, _)| name).join(", "))]
pub struct UnknownTarget(String);

impl FromStr for Target {
    type Err = UnknownTarget;

    fn from_str(name: &str) -> Result<Target, UnknownTarget> {
        let level = LEVELS.into_iter().find(|level| level.0 == name).map(|(_, level)| level);
        level.or_else(|| (name == "native").then(Target::native)).ok_or_else(|| UnknownTarget(name.into()))
    }
}
