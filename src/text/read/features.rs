//! What the attributes that name a function's processor say about its calls. As in LLVM, a vector
//! travels in the widest registers that the function was built for, whatever target compiles it.

/// The x86-64 processors without AVX, by how their names start.
#[rustfmt::skip]
const WITHOUT_AVX: [&str; 22] = [
    "generic", "nocona", "core2", "core_2", "core_i7", "core_aes", "penryn", "nehalem", "westmere", "bonnell", "atom",
    "silvermont", "slm", "goldmont", "tremont", "k8", "opteron", "athlon", "amdfam10", "barcelona", "btver1",
    "x86-64-v2",
];

/// The processors with AVX-512, by how their names start.
#[rustfmt::skip]
const WITH_AVX_512: [&str; 20] = [
    "x86-64-v4", "knl", "knm", "mic_avx512", "skylake-avx512", "skylake_avx512", "skx", "cascadelake", "cooperlake",
    "cannonlake", "icelake", "rocketlake", "tigerlake", "sapphirerapids", "emeraldrapids", "graniterapids",
    "diamondrapids", "novalake", "znver4", "znver5",
];

/// Those of them for which LLVM prefers the widest registers, by how their names start.
const PREFERRING_512_BITS: [&str; 5] = ["knl", "knm", "mic_avx512", "novalake", "znver"];

/// The features that imply AVX without starting with its name.
const IMPLYING_AVX: [&str; 9] = ["fma", "fma4", "xop", "f16c", "vaes", "vpclmulqdq", "sha512", "sm3", "sm4"];

/// The features that AVX cannot do without.
const BELOW_AVX: [&str; 7] = ["sse", "sse2", "sse3", "ssse3", "sse4.1", "sse4.2", "avx"];

/// What a function's string attributes say about its processor.
#[derive(Clone, Copy, Default)]
pub(super) struct Processor<'s> {
    /// `"target-cpu"`.
    pub name: Option<&'s str>,
    /// `"tune-cpu"`.
    pub tuning: Option<&'s str>,
    /// `"target-features"`.
    pub features: Option<&'s str>,
    /// `"min-legal-vector-width"`.
    pub required_bits: Option<u32>,
    /// `"prefer-vector-width"`.
    pub preferred_bits: Option<u32>,
}

impl<'s> Processor<'s> {
    pub fn or(self, other: Processor<'s>) -> Processor<'s> {
        Processor {
            name: self.name.or(other.name),
            tuning: self.tuning.or(other.tuning),
            features: self.features.or(other.features),
            required_bits: self.required_bits.or(other.required_bits),
            preferred_bits: self.preferred_bits.or(other.preferred_bits),
        }
    }

    /// The width of the registers that carry vectors, if the processor is named or described.
    pub fn register_bits(self) -> Option<u16> {
        self.name.or(self.features)?;
        let features = self.features.unwrap_or_default().split(',');
        let widest = features.fold(self.name.map_or(128, widest_of), after_feature);
        let needs_all = self.required_bits.is_none_or(|bits| bits > 256);
        let prefers_all = match self.preferred_bits {
            Some(bits) => bits > 256,
            None => !self.tuning.or(self.name).is_some_and(prefers_256_bits),
        };
        Some(if needs_all || prefers_all { widest } else { widest.min(256) })
    }

    /// Whether the function is to leave the vector registers alone, as kernels do.
    pub fn lacks_vectors(self) -> bool {
        let features = self.features.unwrap_or_default().split(',');
        let mut lacks = false;
        for feature in features {
            match feature {
                "-sse" | "-sse2" | "-neon" | "+soft-float" => lacks = true,
                "+sse2" | "+neon" => lacks = false,
                _ => {}
            }
        }
        lacks
    }
}

fn widest_of(processor: &str) -> u16 {
    let is_among = |names: &[&str]| names.iter().any(|name| processor.starts_with(name));
    if is_among(&WITH_AVX_512) {
        512
    } else if is_among(&WITHOUT_AVX) || matches!(processor, "" | "x86-64" | "corei7") {
        128
    } else {
        256
    }
}

fn prefers_256_bits(processor: &str) -> bool {
    widest_of(processor) == 512 && !PREFERRING_512_BITS.iter().any(|name| processor.starts_with(name))
}

/// The widest registers once a feature such as `+avx2` or `-avx512f` is applied.
fn after_feature(bits: u16, feature: &str) -> u16 {
    match feature.split_at_checked(1) {
        Some(("+", name)) if name.starts_with("avx512") || name.starts_with("avx10") => 512,
        Some(("+", name)) if name.starts_with("avx") || IMPLYING_AVX.contains(&name) => bits.max(256),
        Some(("-", name)) if BELOW_AVX.contains(&name) => 128,
        Some(("-", "avx2" | "fma" | "f16c" | "avx512f")) => bits.min(256),
        _ => bits,
    }
}
