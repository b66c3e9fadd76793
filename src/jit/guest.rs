//! What loaded code has lodged with its process, and takes back before it is unmapped.

use std::ffi::c_void;

use super::debugger::Registration;
use super::{Format, JitError, Loaded, Tools, perf};

// SAFETY: these are the signatures that libgcc and the C library give them.
unsafe extern "C" {
    fn __register_frame(frames: *const u8);
    fn __deregister_frame(frames: *const u8);
    fn __cxa_finalize(module: *const c_void);
}

pub(super) struct Guest {
    /// The address of its `.eh_frame`, which also stands for the module in `__cxa_atexit`.
    frames: usize,
    debugger: Option<Registration>,
    /// The addresses of the functions to run at the end, once the constructors have run.
    destructors: Option<Vec<usize>>,
}

impl Guest {
    /// # Safety
    /// `frames` is the address of an `.eh_frame` that ends in four zeros, and that outlives the guest.
    pub unsafe fn new(frames: usize) -> Guest {
        // SAFETY: the caller promises it.
        unsafe { __register_frame(std::ptr::with_exposed_provenance(frames)) };
        Guest { frames, debugger: None, destructors: None }
    }

    pub fn announce(&mut self, functions: &[Loaded<'_>], tools: Tools, format: &Format) -> Result<(), JitError> {
        self.debugger = tools.debugger.then(|| Registration::new(functions, format));
        if tools.perf_map {
            perf::append_to_map(functions).map_err(JitError::PerfMap)?;
        }
        if tools.jitdump { perf::append_to_dump(functions, format).map_err(JitError::Jitdump) } else { Ok(()) }
    }

    /// # Safety
    /// Each address is that of a function which is sound to call without arguments: the constructors now, and the others later.
    pub unsafe fn construct(&mut self, constructors: &[usize], destructors: Vec<usize>) {
        self.destructors = Some(destructors);
        // SAFETY: the caller promises it.
        unsafe { call_each(constructors) }
    }
}

/// # Safety
/// Each address is that of a function which is sound to call without arguments.
unsafe fn call_each(addresses: &[usize]) {
    for &address in addresses {
        // SAFETY: the caller promises it.
        unsafe { std::mem::transmute::<*const (), extern "C" fn()>(std::ptr::with_exposed_provenance(address))() }
    }
}

impl Drop for Guest {
    fn drop(&mut self) {
        let frames = std::ptr::with_exposed_provenance::<u8>(self.frames);
        if let Some(destructors) = &self.destructors {
            // SAFETY: whoever had the constructors run has promised that the destructors may.
            unsafe {
                __cxa_finalize(frames.cast());
                call_each(destructors);
            }
        }
        // SAFETY: the frames were registered, and are still there.
        unsafe { __deregister_frame(frames) }
    }
}
