//! The processors that code is made for.

mod core;

use std::fmt;
use std::str::FromStr;
use std::sync::OnceLock;

pub use self::core::{Core, UnknownCore};

/// A level of the x86-64 architecture, or an extension beyond the levels.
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
}

/// The instructions that generated code may use, and the cores that it is tuned for.
///
/// Its names are `x86-64-v2`, `x86-64-v3`, `x86-64-v4` and `native`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Target {
    features: u16,
    core: Option<Core>,
    native: bool,
}

impl Target {
    /// SSE4.2, with 128-bit vectors.
    pub const X86_64_V2: Target = Target { features: 0, core: None, native: false }.with(Feature::V2);
    /// AVX2 and FMA, with 256-bit vectors.
    pub const X86_64_V3: Target = Target::X86_64_V2.with(Feature::V3);
    /// AVX-512, with 512-bit vectors and masks.
    pub const X86_64_V4: Target = Target::X86_64_V3.with(Feature::V4);

    /// The highest level that this processor has, with the extensions that it has beyond it.
    /// On a host below `x86-64-v2`, or of another architecture, it has the instructions of that level.
    pub fn native() -> Target {
        Target { native: true, ..host().unwrap_or(Target::X86_64_V2) }
    }

    /// Whether this processor can run code made for the target.
    pub fn runs_here(self) -> bool {
        host().is_some_and(|host| self.features & !host.features == 0)
    }

    /// Whether it has FMA, so that `llvm.fmuladd` rounds once.
    pub fn fuses_multiply_add(self) -> bool {
        self.has(Feature::V3)
    }

    pub(crate) fn architecture(self) -> &'static str {
        "x86-64"
    }

    pub(crate) const fn has(self, feature: Feature) -> bool {
        self.features & 1 << feature as u16 != 0
    }

    pub(crate) const fn with(self, feature: Feature) -> Target {
        Target { features: self.features | 1 << feature as u16, ..self }
    }

    pub(crate) const fn tuned_for(self, core: Core) -> Target {
        Target { core: Some(core), ..self }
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

#[cfg(not(target_arch = "x86_64"))]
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
        out.pad(match self.vector_bytes() {
            _ if self.native => "native",
            16 => "x86-64-v2",
            32 => "x86-64-v3",
            _ => "x86-64-v4",
        })
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// The error for a name that is no [`Target`]'s.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("unknown target `{0}`: the targets are x86-64-v2, x86-64-v3, x86-64-v4 and native")]
pub struct UnknownTarget(String);

impl FromStr for Target {
    type Err = UnknownTarget;

    fn from_str(name: &str) -> Result<Target, UnknownTarget> {
        match name {
            "x86-64-v2" => Ok(Target::X86_64_V2),
            "x86-64-v3" => Ok(Target::X86_64_V3),
            "x86-64-v4" => Ok(Target::X86_64_V4),
            "native" => Ok(Target::native()),
            _ => Err(UnknownTarget(name.into())),
        }
    }
}
