//! vplan's C API. The header is generated from this file, so its comments are for a reader of C.
#![warn(clippy::undocumented_unsafe_blocks)]
#![allow(clippy::missing_safety_doc, reason = "each says in C's terms what its pointers must be")]

mod boundary;
mod handles;
mod objects;

use std::ffi::{c_char, c_int, c_void};
use std::ptr::{null, null_mut};

use crate::boundary::{Failure, guarded, status, text};
use crate::objects::{Code, Settings};

/// LLVM IR that has been read.
pub struct ModuleHandle;
/// Options, and the addresses of the host's functions and data.
pub struct CompilerHandle;
/// A module in executable memory. It needs neither its module nor its compiler.
pub struct CodeHandle;

/// Reads `length` bytes of LLVM IR text. If `function` is not NULL, only that function and what it refers to are
/// kept, and the rest may hold what is not supported.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vplan_parse(text: *const c_char, length: usize, function: *const c_char) -> *mut ModuleHandle {
    guarded(null_mut(), || {
        // SAFETY: the caller gives so many bytes, and a name that ends in a zero.
        let (source, function) = unsafe { (boundary::bytes(text, length)?, boundary::optional(function, "function")?) };
        Ok(handles::add(objects::parse(source, function)?))
    })
}

/// A compiler for this processor.
#[unsafe(no_mangle)]
pub extern "C" fn vplan_compiler_new() -> *mut CompilerHandle {
    guarded(null_mut(), || Ok(handles::add(Settings::default())))
}

/// Sets an option, and gives 0. One that is refused changes nothing.
///
///     target   x86-64-v2, x86-64-v3, x86-64-v4, aarch64, aarch64-dotprod, aarch64-i8mm or native
///     tune     a core, such as zen4 or neoverse-v2
///     effort   full, or quick for less compile time
///     vf, uf   a number, which is forced for every loop
///     read-ahead, approximate-math, verify, perf-map, jitdump, debugger   true or false
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vplan_set_option(
    compiler: *mut CompilerHandle,
    name: *const c_char,
    value: *const c_char,
) -> c_int {
    status(|| {
        // SAFETY: the caller gives texts that end in a zero.
        let (name, value) = unsafe { (text(name, "name")?, text(value, "value")?) };
        handles::get::<Settings, _>(compiler)?.set(name, value)
    })
}

/// Makes a name that a module declares stand for a function or a datum of the host, and gives 0.
/// The C library's math and memory functions need no binding.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vplan_bind(
    compiler: *mut CompilerHandle,
    name: *const c_char,
    address: *const c_void,
) -> c_int {
    status(|| {
        // SAFETY: the caller gives a name that ends in a zero.
        let name = unsafe { text(name, "name") }?;
        if address.is_null() {
            return Err(Failure::from("`address` is null"));
        }
        handles::get::<Settings, _>(compiler)?.bind(name, address);
        Ok(())
    })
}

/// Compiles a module, loads it into this process, and runs its constructors. Freeing the code runs its destructors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vplan_compile(
    compiler: *const CompilerHandle,
    module: *const ModuleHandle,
) -> *mut CodeHandle {
    guarded(null_mut(), || {
        let settings = handles::get::<Settings, _>(compiler)?;
        let module = handles::get(module)?;
        // SAFETY: the caller vouches for the module's constructors and destructors, as for any of its code.
        Ok(handles::add(unsafe { Code::new(&settings, &module) }?))
    })
}

/// The address of a function or a datum that the module defines. It is valid until the code is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vplan_lookup(code: *const CodeHandle, name: *const c_char) -> *mut c_void {
    guarded(null_mut(), || {
        // SAFETY: the caller gives a name that ends in a zero.
        let name = unsafe { text(name, "name") }?;
        handles::get::<Code, _>(code)?.address(name)
    })
}

/// What became of each loop, and why, in the JSON of `vplan explain --json`. It is valid until the code is freed.
#[unsafe(no_mangle)]
pub extern "C" fn vplan_report(code: *const CodeHandle) -> *const c_char {
    guarded(null(), || Ok(handles::get::<Code, _>(code)?.report().as_ptr()))
}

/// Why this thread's last failed call failed, or an empty text. It is valid until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn vplan_last_error() -> *const c_char {
    boundary::last_error()
}

/// Frees a handle of any kind, and gives 0. NULL is ignored. No thread may still be running code that is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vplan_free(handle: *mut c_void) -> c_int {
    status(|| if handle.is_null() { Ok(()) } else { handles::remove(handle) })
}
