//! What Linux and macOS have in common.

use std::ffi::c_void;
use std::io;

use crate::jit::JitError;
use crate::jit::tables::Registry;

// SAFETY: these are the signatures that the unwinder and the C library give them.
unsafe extern "C" {
    fn __register_frame(frames: *const u8);
    fn __deregister_frame(frames: *const u8);
    fn __cxa_finalize(module: *const c_void);
}

pub(in crate::jit) fn page_size() -> usize {
    // SAFETY: it only reads a figure of the system.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

/// # Safety
/// They are whole pages of the JIT's, and nothing uses them in a way that `rights` forbids.
#[cfg_attr(all(target_os = "macos", target_arch = "aarch64"), expect(dead_code, reason = "threads have the rights"))]
pub(in crate::jit) unsafe fn set_rights(pages: *const [u8], rights: i32) -> io::Result<()> {
    // SAFETY: the caller promises it.
    let status = unsafe { libc::mprotect(pages.cast_mut().cast(), pages.len(), rights) };
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// Tables that the unwinder knows until this is dropped.
pub(in crate::jit) struct Unwinding(Vec<usize>);

impl Unwinding {
    /// # Safety
    /// The tables are filled, and outlive it.
    pub unsafe fn new(tables: Registry) -> Result<Unwinding, JitError> {
        // GCC's unwinder takes a whole `.eh_frame`, and Apple's one entry at a time.
        let known = if cfg!(target_os = "macos") { tables.entries } else { vec![tables.start] };
        for &address in &known {
            // SAFETY: the caller promises it.
            unsafe { __register_frame(std::ptr::with_exposed_provenance(address)) };
        }
        Ok(Unwinding(known))
    }
}

impl Drop for Unwinding {
    fn drop(&mut self) {
        for &address in &self.0 {
            // SAFETY: it was registered, and is still there.
            unsafe { __deregister_frame(std::ptr::with_exposed_provenance(address)) };
        }
    }
}

/// Runs what a module has given to `__cxa_atexit` under its handle.
///
/// # Safety
/// Each of those is sound to call.
pub(in crate::jit) unsafe fn finalize(handle: usize) {
    // SAFETY: the caller promises it.
    unsafe { __cxa_finalize(std::ptr::with_exposed_provenance(handle)) }
}
