//! The machines and calling conventions that a front end may have had in mind.

use std::fmt;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Architecture {
    X86_64,
    AArch64,
}

impl fmt::Display for Architecture {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(if *self == Architecture::X86_64 { "x86-64" } else { "AArch64" })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub(crate) enum Abi {
    /// x86-64 on Linux and macOS.
    #[default]
    SystemV,
    /// x86-64 on Windows.
    Microsoft,
    Aapcs64,
    /// Apple's variant of AAPCS64.
    Apple,
}

impl Abi {
    pub fn architecture(self) -> Architecture {
        match self {
            Abi::SystemV | Abi::Microsoft => Architecture::X86_64,
            Abi::Aapcs64 | Abi::Apple => Architecture::AArch64,
        }
    }

    /// What a text states to have it. One without a triple has System V.
    pub fn triple(self) -> Option<&'static str> {
        match self {
            Abi::SystemV => None,
            Abi::Microsoft => Some("x86_64-pc-windows-gnu"),
            Abi::Aapcs64 => Some("aarch64-unknown-linux-gnu"),
            Abi::Apple => Some("arm64-apple-macosx"),
        }
    }

    /// Whether a `va_list` is just the address of the next argument.
    pub fn has_plain_argument_list(self) -> bool {
        matches!(self, Abi::Microsoft | Abi::Apple)
    }

    /// The size of a `va_list`.
    pub fn argument_list_bytes(self) -> u32 {
        match self {
            Abi::SystemV => 24,
            Abi::Aapcs64 => 32,
            Abi::Microsoft | Abi::Apple => 8,
        }
    }
}

impl fmt::Display for Abi {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let system = match self {
            Abi::SystemV | Abi::Aapcs64 => "",
            Abi::Microsoft => " on Windows",
            Abi::Apple => " on macOS",
        };
        write!(out, "{}{system}", self.architecture())
    }
}
