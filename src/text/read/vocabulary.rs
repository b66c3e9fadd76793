//! The attributes, metadata and operand bundles of LLVM 22 that vplan does not act on, by what follows from that.
//! The readers honour the others.

/// What becomes of a word that no reader acts on.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) enum Treatment {
    /// Code is right without it.
    Harmless,
    /// It hardens or instruments, and changes no result. The module lists it by this name.
    Omitted(&'static str),
    Refused,
}

#[rustfmt::skip]
const HARMLESS_KEYWORDS: &[&str] = &[
    // Promises that only let an optimizer do more.
    "allocalign", "allockind", "allocptr", "allocsize", "byref", "captures", "dead_on_return", "dead_on_unwind",
    "dereferenceable_or_null", "elementtype", "immarg", "initializes", "mustprogress", "nocallback", "nocapture",
    "nocreateundeforpoison", "nodivergencesource", "noext", "nofpclass", "nofree", "nonnull", "norecurse", "nosync",
    "noundef", "range", "returned", "vscale_range", "writable", "builtin", "denormal_fpenv",
    "dso_preemptable", "local_unnamed_addr", "unnamed_addr",
    // Wishes about speed and size.
    "alwaysinline", "flatten", "hot", "inlinehint", "jumptable", "nonlazybind", "nooutline", "optdebug",
    "optforfuzzing",
    // They forbid what vplan does not do, or what no x86-64 program can tell.
    "convergent", "noduplicate", "nomerge", "null_pointer_is_valid",
    // They turn off instrumenting that vplan does not do.
    "disable_sanitizer_instrumentation", "nocf_check", "noprofile", "nosanitize_bounds", "nosanitize_coverage",
    "no_sanitize_address", "no_sanitize_hwaddress", "no_sanitize_memtag", "skipprofile",
    // They speak to passes that run before a back end does, or to other systems.
    "coro_elide_safe", "coro_only_destroy_when_complete", "presplitcoroutine", "sanitize_address",
    "sanitize_address_dyninit", "sanitize_alloc_token", "sanitize_hwaddress", "sanitize_memory", "sanitize_memtag",
    "sanitize_numerical_stability", "sanitize_realtime", "sanitize_realtime_blocking", "sanitize_thread",
    "sanitize_type", "hybrid_patchable",
    // All code has unwind tables.
    "uwtable",
];

const OMITTED_KEYWORDS: &[&str] = &[
    "fn_ret_thunk_extern",
    "safestack",
    "shadowcallstack",
    "speculative_load_hardening",
    "ssp",
    "sspreq",
    "sspstrong",
];

#[rustfmt::skip]
const OMITTED_STRINGS: &[&str] = &[
    "dontcall-error", "dontcall-warn", "fentry-call", "function-instrument", "instrument-function-entry-inlined",
    "instrument-function-exit-inlined", "patchable-function", "patchable-function-entry", "patchable-function-prefix",
    "split-stack", "xray-instruction-threshold", "zero-call-used-regs",
];

/// Any other metadata may be dropped, as LLVM's own passes do.
const OMITTED_METADATA: &[&str] =
    &["!func_sanitize", "!kcfi_type", "!llvm.dependent-libraries", "!llvm.linker.options", "!pcsections"];

/// Module flags.
const OMITTED_FLAGS: &[&str] = &["cf-protection-branch", "cf-protection-return"];

/// Any other bundle only keeps values alive or describes them.
const REFUSED_BUNDLES: &[&str] =
    &["clang.arc.attachedcall", "deactivation-symbol", "deopt", "gc-live", "gc-transition", "preallocated", "ptrauth"];

impl Treatment {
    /// LLVM alone defines keywords, so one that is not known here has some meaning.
    pub fn of_keyword(word: &str) -> Treatment {
        if HARMLESS_KEYWORDS.contains(&word) {
            return Treatment::Harmless;
        }
        omitted(OMITTED_KEYWORDS, word).unwrap_or(Treatment::Refused)
    }

    /// A front end may add strings of its own.
    pub fn of_string(key: &str, value: &str) -> Treatment {
        if matches!(value, "0" | "false" | "skip" | "xray-never") {
            return Treatment::Harmless;
        }
        omitted(OMITTED_STRINGS, key).unwrap_or(Treatment::Harmless)
    }

    pub fn of_metadata(name: &str) -> Treatment {
        omitted(OMITTED_METADATA, name).unwrap_or(Treatment::Harmless)
    }

    pub fn of_module_flag(name: &str) -> Treatment {
        omitted(OMITTED_FLAGS, name).unwrap_or(Treatment::Harmless)
    }

    pub fn of_bundle(tag: &str) -> Treatment {
        if REFUSED_BUNDLES.contains(&tag) {
            return Treatment::Refused;
        }
        omitted(&["kcfi"], tag).unwrap_or(Treatment::Harmless)
    }
}

fn omitted(names: &[&'static str], word: &str) -> Option<Treatment> {
    names.iter().find(|&&name| name == word).map(|name| Treatment::Omitted(name))
}
