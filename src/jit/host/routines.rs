//! The routines that loaded code may call without a binding. Those are the C math and memory functions, and the
//! unwinding and the 128-bit arithmetic that C compilers leave to their support library.

pub(crate) fn routine(name: &str) -> Option<*const ()> {
    #[cfg(all(windows, target_env = "gnu"))]
    if let Some(routine) = corrected(name) {
        return Some(routine);
    }
    c_library(name).or_else(|| beyond_c(name)).or_else(|| unwinder(name)).or_else(|| support_library(name))
}

/// Declares C functions, and a function that finds their addresses by name.
macro_rules! declare {
    (fn $finder:ident, $abi:literal; $($($name:ident)*: $params:tt -> $result:ty;)*) => {
        fn $finder(name: &str) -> Option<*const ()> {
            // SAFETY: these are the functions' C signatures, and Rust only takes their addresses.
            unsafe extern $abi {
                $($(fn $name $params -> $result;)*)*
            }
            match name {
                $($(stringify!($name) => Some($name as *const ()),)*)*
                _ => None,
            }
        }
    };
}

declare! {
    fn c_library, "C";
    exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh
        sqrt cbrt erf erfc fabs floor ceil trunc round rint nearbyint: (x: f64) -> f64;
    expf exp2f expm1f logf log2f log10f log1pf sinf cosf tanf asinf acosf atanf sinhf coshf tanhf asinhf acoshf
        atanhf sqrtf cbrtf erff erfcf floorf ceilf truncf roundf rintf nearbyintf: (x: f32) -> f32;
    pow atan2 fmod hypot fmin fmax fdim copysign remainder: (x: f64, y: f64) -> f64;
    powf atan2f fmodf fminf fmaxf fdimf copysignf remainderf: (x: f32, y: f32) -> f32;
    fma: (x: f64, y: f64, z: f64) -> f64;
    fmaf: (x: f32, y: f32, z: f32) -> f32;
    ldexp: (x: f64, power: i32) -> f64;
    memcpy memmove: (to: *mut u8, from: *const u8, length: usize) -> *mut u8;
    memset memchr: (start: *mut u8, byte: i32, length: usize) -> *mut u8;
    memcmp: (left: *const u8, right: *const u8, length: usize) -> i32;
    strlen: (text: *const u8) -> usize;
}

#[cfg(target_os = "linux")]
declare! {
    fn beyond_c, "C";
    exp10: (x: f64) -> f64;
    exp10f fabsf: (x: f32) -> f32;
    hypotf: (x: f32, y: f32) -> f32;
    ldexpf: (x: f32, power: i32) -> f32;
    bcmp: (left: *const u8, right: *const u8, length: usize) -> i32;
}

// With link-time optimization the host's own clean-ups share this declaration, so it must say that it unwinds.
#[cfg(unix)]
declare! {
    fn unwinder, "C-unwind";
    _Unwind_Resume: (exception: *mut u8) -> ();
    __gcc_personality_v0: (version: i32, actions: i32, class: u64, exception: *mut u8, context: *mut u8) -> i32;
}

#[cfg(all(windows, not(target_env = "msvc")))]
declare! {
    fn unwinder, "C-unwind";
    _Unwind_Resume: (exception: *mut u8) -> ();
    __gcc_personality_seh0: (exception: *mut u8, frame: *mut u8, context: *mut u8, dispatcher: *mut u8) -> i32;
}

/// Microsoft's run time has nothing for landing pads.
#[cfg(all(windows, target_env = "msvc"))]
fn unwinder(_: &str) -> Option<*const ()> {
    None
}

/// Defines functions in the C calling convention, and a function that finds them by name.
macro_rules! define {
    (fn $finder:ident; $($name:literal $params:tt -> $result:ty $body:block)*) => {
        fn $finder(name: &str) -> Option<*const ()> {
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

// The C libraries of other systems lack some of these, or have them only in their headers.
#[cfg(not(target_os = "linux"))]
define! {
    fn substitute;
    "exp10"(x: f64) -> f64 { 10_f64.powf(x) }
    "exp10f"(x: f32) -> f32 { 10_f32.powf(x) }
    "fabsf"(x: f32) -> f32 { x.abs() }
    "hypotf"(x: f32, y: f32) -> f32 { x.hypot(y) }
    "ldexpf"(x: f32, power: i32) -> f32 { (f64::from(x) * 2_f64.powi(power.clamp(-400, 400))) as f32 }
}

#[cfg(not(target_os = "linux"))]
fn beyond_c(name: &str) -> Option<*const ()> {
    if name == "bcmp" { c_library("memcmp") } else { substitute(name) }
}

#[cfg(all(windows, target_env = "gnu"))]
define! {
    fn corrected;
    "fma"(x: f64, y: f64, z: f64) -> f64 { crate::ir::exact::fma(x, y, z) }
    "fmaf"(x: f32, y: f32, z: f32) -> f32 { crate::ir::exact::fmaf(x, y, z) }
    "round"(x: f64) -> f64 { crate::ir::exact::round(x) }
    "roundf"(x: f32) -> f32 { crate::ir::exact::round(x.into()) as f32 }
}

// Division by zero is undefined in the IR, so any result will do; a panic here would abort the host.
define! {
    fn support_library;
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
