//! The operating systems that code is made for.

use std::fmt;
use std::str::FromStr;

/// It decides the calling convention, the format of objects and the dialect of assembly.
///
/// Its names are `linux`, `windows` and `macos`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Os {
    /// System V or AAPCS64, and ELF.
    Linux,
    /// Microsoft's convention, and COFF. It is for x86-64 only.
    Windows,
    /// System V or Apple's variant of AAPCS64, and Mach-O.
    MacOs,
}

const NAMES: [(&str, Os); 3] = [("linux", Os::Linux), ("windows", Os::Windows), ("macos", Os::MacOs)];

impl Os {
    /// Any other host counts as Linux.
    pub(crate) const HOST: Os = if cfg!(all(windows, target_arch = "x86_64")) {
        Os::Windows
    } else if cfg!(target_os = "macos") {
        Os::MacOs
    } else {
        Os::Linux
    };
}

impl fmt::Display for Os {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(NAMES[*self as usize].0)
    }
}

/// The error for a name that is no [`Os`]'s.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("unknown operating system `{0}`: the systems are {names}", names = NAMES.map(|(name, _)| name).join(", "))]
pub struct UnknownOs(String);

impl FromStr for Os {
    type Err = UnknownOs;

    fn from_str(name: &str) -> Result<Os, UnknownOs> {
        NAMES.into_iter().find(|known| known.0 == name).map(|(_, os)| os).ok_or_else(|| UnknownOs(name.into()))
    }
}
