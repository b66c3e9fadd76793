//! Linux, where `perf` and GDB can be told about code too.

mod debugger;
mod perf;

use std::io;

use self::debugger::Registration;
pub(in crate::jit) use super::routines::routine;
pub(in crate::jit) use super::unix::{Unwinding, finalize, page_size};
pub(in crate::jit) use crate::jit::memory::Mapping as Memory;
use crate::jit::{JitError, Loaded, Tools};
use crate::object::Format;

pub(in crate::jit) const IS_SUPPORTED: bool = true;

pub(in crate::jit) fn protect(pages: &[u8], is_code: bool) -> io::Result<()> {
    #[cfg(target_arch = "aarch64")]
    if is_code {
        // SAFETY: this is its signature in the C compiler's support library.
        unsafe extern "C" {
            fn __clear_cache(start: *const u8, end: *const u8);
        }
        let range = pages.as_ptr_range();
        // SAFETY: the pages are mapped. It makes every core fetch what has been written to them.
        unsafe { __clear_cache(range.start, range.end) };
    }
    let rights = if is_code { libc::PROT_READ | libc::PROT_EXEC } else { libc::PROT_READ };
    // SAFETY: the pages belong to a mapping of the JIT, which from now on only reads them.
    unsafe { super::unix::set_rights(pages, rights) }
}

/// What tools know of some code until this is dropped.
pub(in crate::jit) struct Announcement {
    _debugger: Option<Registration>,
}

impl Announcement {
    pub fn new(functions: &[Loaded<'_>], tools: Tools, format: &Format) -> Result<Announcement, JitError> {
        let announcement = Announcement { _debugger: tools.debugger.then(|| Registration::new(functions, format)) };
        if tools.perf_map {
            perf::append_to_map(functions).map_err(JitError::PerfMap)?;
        }
        if tools.jitdump {
            perf::append_to_dump(functions).map_err(JitError::Jitdump)?;
        }
        Ok(announcement)
    }
}
