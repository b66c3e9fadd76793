//! What the JIT needs of the system that it runs on. Each system's module has the same items.

#[cfg(any(test, target_os = "macos"))]
mod arena;
#[cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), target_os = "linux"))]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(any(target_os = "linux", target_os = "macos", windows))]
mod routines;
#[cfg(any(target_os = "linux", target_os = "macos"))]
mod unix;
#[cfg(not(any(
    all(any(target_arch = "x86_64", target_arch = "aarch64"), target_os = "linux"),
    target_os = "macos",
    all(target_arch = "x86_64", windows)
)))]
mod unsupported;
#[cfg(all(target_arch = "x86_64", windows))]
mod windows;

#[cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), target_os = "linux"))]
pub(super) use self::linux::*;
#[cfg(target_os = "macos")]
pub(super) use self::macos::*;
#[cfg(not(any(
    all(any(target_arch = "x86_64", target_arch = "aarch64"), target_os = "linux"),
    target_os = "macos",
    all(target_arch = "x86_64", windows)
)))]
pub(super) use self::unsupported::*;
#[cfg(all(target_arch = "x86_64", windows))]
pub(super) use self::windows::*;
