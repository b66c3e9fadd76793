//! What the JIT needs of its host: page protection, and the routines that code may call without a
//! binding. Those are the C math and memory functions, and the unwinding and the 128-bit arithmetic that C compilers
//! leave to their support library.

use std::io;

pub(super) const AVAILABLE: bool = true;

pub(super) fn routine(name: &str) -> Option<usize> {
    c_library(name).or_else(|| support_library(name)).map(<*const ()>::expose_provenance)
}

pub(super) fn page_size() -> usize {
    // SAFETY: it only reads a figure of the system.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

/// Takes away the right to write to whole pages of a mapping, and may give the right to execute.
pub(super) fn protect(pages: *const [u8], executable: bool) -> io::Result<()> {
    #[cfg(target_arch = "aarch64")]
    if executable {
        // SAFETY: this is its signature in the C compiler's support library.
        unsafe extern "C" {
            fn __clear_cache(start: *const u8, end: *const u8);
        }
        let start = pages.cast::<u8>();
        // SAFETY: the pages are mapped. It makes every core fetch what has been written to them.
        unsafe { __clear_cache(start, start.wrapping_add(pages.len())) };
    }
    let rights = if executable { libc::PROT_READ | libc::PROT_EXEC } else { libc::PROT_READ };
    // SAFETY: the pages belong to a mapping of the JIT, which from now on only reads them.
    let failed = !pages.is_empty() && unsafe { libc::mprotect(pages.cast_mut().cast(), pages.len(), rights) } != 0;
    if failed { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Declares C functions, and a function that finds their addresses by name.
macro_rules! c_library {
    ($($($name:ident)*: $params:tt -> $result:ty;)*) => {
        // SAFETY: these are the functions' C signatures, and Rust only takes their addresses.
        unsafe extern "C" {
            $($(fn $name $params -> $result;)*)*
        }

        fn c_library(name: &str) -> Option<*const ()> {
            match name {
                $($(stringify!($name) => Some($name as *const ()),)*)*
                _ => None,
            }
        }
    };
}

c_library! {
    exp exp2 exp10 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh
        sqrt cbrt erf erfc fabs floor ceil trunc round rint nearbyint: (x: f64) -> f64;
    expf exp2f exp10f expm1f logf log2f log10f log1pf sinf cosf tanf asinf acosf atanf sinhf coshf tanhf asinhf acoshf
        atanhf sqrtf cbrtf erff erfcf fabsf floorf ceilf truncf roundf rintf nearbyintf: (x: f32) -> f32;
    pow atan2 fmod hypot fmin fmax fdim copysign remainder: (x: f64, y: f64) -> f64;
    powf atan2f fmodf hypotf fminf fmaxf fdimf copysignf remainderf: (x: f32, y: f32) -> f32;
    fma: (x: f64, y: f64, z: f64) -> f64;
    fmaf: (x: f32, y: f32, z: f32) -> f32;
    ldexp: (x: f64, power: i32) -> f64;
    ldexpf: (x: f32, power: i32) -> f32;
    memcpy memmove: (to: *mut u8, from: *const u8, length: usize) -> *mut u8;
    memset memchr: (start: *mut u8, byte: i32, length: usize) -> *mut u8;
    memcmp bcmp: (left: *const u8, right: *const u8, length: usize) -> i32;
    strlen: (text: *const u8) -> usize;
    _Unwind_Resume: (exception: *mut u8) -> ();
    __gcc_personality_v0: (version: i32, actions: i32, class: u64, exception: *mut u8, context: *mut u8) -> i32;
}

/// Defines functions in the C calling convention, and a function that finds them by name.
macro_rules! support_library {
    ($($name:literal $params:tt -> $result:ty $body:block)*) => {
        fn support_library(name: &str) -> Option<*const ()> {
            match name {
                $($name => {
                    extern "C" fn routine $params -> $result $body
                    Some(routine as *const ())
                })*
                _ => None,
            }
        }
    };
}

// Division by zero is undefined in the IR, so any result will do; a panic here would abort the host.
support_library! {
    "__divti3"(a: i128, b: i128) -> i128 { a.checked_div(b).unwrap_or(0) }
    "__modti3"(a: i128, b: i128) -> i128 { a.checked_rem(b).unwrap_or(0) }
    "__udivti3"(a: u128, b: u128) -> u128 { a.checked_div(b).unwrap_or(0) }
    "__umodti3"(a: u128, b: u128) -> u128 { a.checked_rem(b).unwrap_or(0) }
    "__floattisf"(a: i128) -> f32 { a as f32 }
    "__floattidf"(a: i128) -> f64 { a as f64 }
    "__floatuntisf"(a: u128) -> f32 { a as f32 }
    "__floatuntidf"(a: u128) -> f64 { a as f64 }
    "__fixsfti"(a: f32) -> i128 { a as i128 }
    "__fixdfti"(a: f64) -> i128 { a as i128 }
    "__fixunssfti"(a: f32) -> u128 { a as u128 }
    "__fixunsdfti"(a: f64) -> u128 { a as u128 }
}
