//! What loaded code has lodged with its process, and takes back before it is unmapped.

use super::host::{self, Announcement, Unwinding};
use super::tables::Registry;
use super::{Format, JitError, Loaded, Tools};

pub(super) struct Guest {
    /// What stands for the module in `__cxa_atexit`.
    handle: usize,
    /// The addresses of the functions to run at the end, once the constructors have run.
    destructors: Option<Vec<usize>>,
    announcement: Option<Announcement>,
    _unwinding: Unwinding,
}

impl Guest {
    /// # Safety
    /// The tables are filled, and outlive the guest.
    pub unsafe fn new(tables: Registry) -> Result<Guest, JitError> {
        let handle = tables.start;
        // SAFETY: the caller promises it.
        let unwinding = unsafe { Unwinding::new(tables) }?;
        Ok(Guest { handle, destructors: None, announcement: None, _unwinding: unwinding })
    }

    pub fn announce(&mut self, functions: &[Loaded<'_>], tools: Tools, format: &Format) -> Result<(), JitError> {
        self.announcement = Some(Announcement::new(functions, tools, format)?);
        Ok(())
    }

    /// # Safety
    /// Each address is that of a function which is sound to call without arguments: the constructors now, and the others later.
    pub unsafe fn construct(&mut self, constructors: &[usize], destructors: Vec<usize>) {
        self.destructors = Some(destructors);
        // SAFETY: the caller promises it.
        unsafe { call_each(constructors) }
    }
}

/// An exception from one ends the process, as it does in a program's loader.
///
/// # Safety
/// Each address is that of a function which is sound to call without arguments.
#[expect(improper_ctypes_definitions, reason = "only Rust calls it")]
unsafe extern "C" fn call_each(addresses: &[usize]) {
    for &address in addresses {
        // SAFETY: the caller promises it.
        unsafe {
            std::mem::transmute::<*const (), extern "C-unwind" fn()>(std::ptr::with_exposed_provenance(address))()
        }
    }
}

impl Drop for Guest {
    fn drop(&mut self) {
        if let Some(destructors) = &self.destructors {
            // SAFETY: whoever had the constructors run has promised that the destructors may.
            unsafe {
                host::finalize(self.handle);
                call_each(destructors);
            }
        }
    }
}
