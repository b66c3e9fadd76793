//! Windows on x86-64.

use std::ffi::c_void;
use std::io;

pub(in crate::jit) use super::routines::routine;
use crate::jit::JitError;
pub(in crate::jit) use crate::jit::NoTools as Announcement;
pub(in crate::jit) use crate::jit::memory::Mapping as Memory;
use crate::jit::tables::Registry;

const PAGE_READONLY: u32 = 0x02;
const PAGE_EXECUTE_READ: u32 = 0x20;

// SAFETY: these are the signatures that Windows gives them.
#[link(name = "kernel32")]
unsafe extern "system" {
    fn VirtualProtect(start: *const u8, size: usize, rights: u32, old_rights: &mut u32) -> i32;
    fn FlushInstructionCache(process: *mut c_void, start: *const u8, size: usize) -> i32;
    fn GetCurrentProcess() -> *mut c_void;
    fn RtlAddFunctionTable(table: *const u8, count: u32, image: u64) -> u8;
    fn RtlDeleteFunctionTable(table: *const u8) -> u8;
}

pub(in crate::jit) const IS_SUPPORTED: bool = true;

pub(in crate::jit) fn page_size() -> usize {
    crate::target::PAGE as usize
}

pub(in crate::jit) fn protect(pages: &[u8], is_code: bool) -> io::Result<()> {
    let rights = if is_code { PAGE_EXECUTE_READ } else { PAGE_READONLY };
    // SAFETY: the pages belong to a mapping of the JIT, which from now on only reads them.
    let is_done = unsafe {
        VirtualProtect(pages.as_ptr(), pages.len(), rights, &mut 0) != 0
            && FlushInstructionCache(GetCurrentProcess(), pages.as_ptr(), pages.len()) != 0
    };
    if is_done { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// The address of a table of functions that the unwinder knows until this is dropped.
pub(in crate::jit) struct Unwinding(Option<usize>);

impl Unwinding {
    /// # Safety
    /// The tables are filled, and outlive it.
    pub unsafe fn new(tables: Registry) -> Result<Unwinding, JitError> {
        if tables.entries.is_empty() {
            return Ok(Unwinding(None));
        }
        let table = std::ptr::with_exposed_provenance(tables.start);
        // SAFETY: the caller promises it.
        if unsafe { RtlAddFunctionTable(table, tables.entries.len() as u32, tables.image as u64) } == 0 {
            return Err(JitError::Memory(io::ErrorKind::OutOfMemory.into()));
        }
        Ok(Unwinding(Some(tables.start)))
    }
}

impl Drop for Unwinding {
    fn drop(&mut self) {
        if let Some(table) = self.0 {
            // SAFETY: it was registered, and is still there.
            unsafe { RtlDeleteFunctionTable(std::ptr::with_exposed_provenance(table)) };
        }
    }
}

/// Windows has no `__cxa_atexit`, so a module has left nothing with it.
pub(in crate::jit) unsafe fn finalize(_handle: usize) {}
