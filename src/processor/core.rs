//! The cores that code can be tuned for, and how a processor says which it has.

use std::fmt;
use std::str::FromStr;

/// A design of processor core. It steers choices only: the [`Target`](crate::Target) says which instructions may be used.
///
/// Its names are `zen2`, `zen3`, `zen4`, `zen5`, `skylake`, `ice-lake`, `golden-cove`, `gracemont`, `neoverse-n1`,
/// `neoverse-v1`, `neoverse-v2` and `apple`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Core {
    /// AMD's Zen 2. It also stands for earlier cores.
    Zen2,
    /// AMD's Zen 3.
    Zen3,
    /// AMD's Zen 4.
    Zen4,
    /// AMD's Zen 5. It also stands for later cores.
    Zen5,
    /// Intel's Skylake, with its heirs up to Cascade Lake and Comet Lake. It also stands for Haswell and Broadwell.
    Skylake,
    /// Intel's Ice Lake, Tiger Lake and Rocket Lake.
    IceLake,
    /// Intel's performance cores from Alder Lake and Sapphire Rapids on.
    GoldenCove,
    /// Intel's efficiency cores, where a processor has no others.
    Gracemont,
    /// Arm's Neoverse N1, as in Graviton 2 and Ampere Altra. It also stands for other cores with two vector pipes.
    NeoverseN1,
    /// Arm's Neoverse V1, as in Graviton 3.
    NeoverseV1,
    /// Arm's Neoverse V2, as in Graviton 4 and Grace. It also stands for later cores.
    NeoverseV2,
    /// Apple's performance cores, from the M1 on.
    Apple,
}

const NAMES: [&str; 12] = [
    "zen2",
    "zen3",
    "zen4",
    "zen5",
    "skylake",
    "ice-lake",
    "golden-cove",
    "gracemont",
    "neoverse-n1",
    "neoverse-v1",
    "neoverse-v2",
    "apple",
];

impl Core {
    /// In the order of the columns of the timings.
    pub(crate) const X86_64: [Core; 8] = {
        use Core::*;
        [Zen2, Zen3, Zen4, Zen5, Skylake, IceLake, GoldenCove, Gracemont]
    };

    pub(crate) const AARCH64: [Core; 4] = [Core::NeoverseN1, Core::NeoverseV1, Core::NeoverseV2, Core::Apple];

    pub(crate) const fn is_arm(self) -> bool {
        self as usize >= Core::X86_64.len()
    }

    /// The core whose `MIDR_EL1` has this implementer and part.
    #[cfg(any(test, target_arch = "aarch64"))]
    pub(super) fn with_identity(identity: u32) -> Option<Core> {
        Some(match (identity >> 24, identity >> 4 & 0xfff) {
            (0x61, _) => Core::Apple,
            (0x41, 0xd40 | 0xd44 | 0xd48) => Core::NeoverseV1,
            (0x41, 0xd4e | 0xd4f | 0xd82..=0xd85) => Core::NeoverseV2,
            (0x41 | 0xc0, _) => Core::NeoverseN1,
            _ => return None,
        })
    }

    pub(crate) fn is_zen(self) -> bool {
        matches!(self, Core::Zen2 | Core::Zen3 | Core::Zen4 | Core::Zen5)
    }

    pub(crate) fn has_avx512(self) -> bool {
        !matches!(self, Core::Zen2 | Core::Zen3 | Core::Gracemont)
    }

    /// The core of a processor for which leaf 1 of `cpuid` gives this `eax`.
    #[cfg(any(test, target_arch = "x86_64"))]
    pub(super) fn with_signature(signature: u32, is_amd: bool) -> Option<Core> {
        let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
        let model = signature >> 4 & 0xf | signature >> 12 & 0xf0;
        Some(match (is_amd, family, model) {
            (true, ..0x19, _) => Core::Zen2,
            (true, 0x19, 0x00..0x10 | 0x20..0x60) => Core::Zen3,
            (true, 0x19, _) => Core::Zen4,
            (true, ..) => Core::Zen5,
            (false, 6, 0x3c | 0x3d | 0x3f | 0x45..=0x47 | 0x4e | 0x4f | 0x55 | 0x56 | 0x5e | 0x66) => Core::Skylake,
            (false, 6, 0x8e | 0x9e | 0xa5 | 0xa6) => Core::Skylake,
            (false, 6, 0x6a | 0x6c | 0x7d | 0x7e | 0x8c | 0x8d | 0xa7) => Core::IceLake,
            (false, 6, 0x86 | 0x96 | 0x9c | 0xaf | 0xb6 | 0xbe | 0xdd) => Core::Gracemont,
            (false, 6, 0x8f..) | (false, 0x12.., _) => Core::GoldenCove,
            _ => return None,
        })
    }
}

impl fmt::Display for Core {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(NAMES[*self as usize])
    }
}

/// The error for a name that is no [`Core`]'s.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("unknown core `{0}`: the cores are {names}", names = NAMES.join(", "))]
pub struct UnknownCore(String);

impl FromStr for Core {
    type Err = UnknownCore;

    fn from_str(name: &str) -> Result<Core, UnknownCore> {
        let mut cores = Core::X86_64.into_iter().chain(Core::AARCH64);
        cores.find(|&core| NAMES[core as usize] == name).ok_or_else(|| UnknownCore(name.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signatures_give_their_cores() {
        let amd = [(0x83_0f10, "zen2"), (0xa0_0f11, "zen3"), (0xa5_0f00, "zen3"), (0xa1_0f11, "zen4")];
        for (signature, name) in amd.into_iter().chain([(0xa6_0f12, "zen4"), (0xb0_0f21, "zen5")]) {
            assert_eq!(Core::with_signature(signature, true), name.parse().ok());
        }
        let intel = [(0x5_0657, "skylake"), (0x9_06ea, "skylake"), (0x6_06a6, "ice-lake"), (0x8_06f8, "golden-cove")];
        for (signature, name) in intel.into_iter().chain([(0xb_0671, "golden-cove"), (0xb_06e0, "gracemont")]) {
            assert_eq!(Core::with_signature(signature, false), name.parse().ok());
        }
        assert_eq!(Core::with_signature(0x2_06a7, false), None);
        let arm = [
            (0x413f_d0c1, "neoverse-n1"),
            (0x411f_d401, "neoverse-v1"),
            (0x410f_d4f1, "neoverse-v2"),
            (0x611f_0231, "apple"),
        ];
        for (identity, name) in arm.into_iter().chain([(0x000f_0510, "unknown")]) {
            assert_eq!(Core::with_identity(identity), name.parse().ok());
        }
    }
}
