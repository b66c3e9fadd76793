//! A host on which no code is loaded.

use std::io;

use crate::jit::JitError;
pub(in crate::jit) use crate::jit::NoTools as Announcement;
pub(in crate::jit) use crate::jit::memory::Mapping as Memory;
use crate::jit::tables::Registry;

pub(in crate::jit) const IS_SUPPORTED: bool = false;

pub(in crate::jit) fn page_size() -> usize {
    crate::target::PAGE as usize
}

pub(in crate::jit) fn routine(_: &str) -> Option<*const ()> {
    None
}

pub(in crate::jit) fn protect(_: &[u8], _: bool) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(in crate::jit) struct Unwinding;

impl Unwinding {
    pub unsafe fn new(_: Registry) -> Result<Unwinding, JitError> {
        Err(JitError::UnsupportedHost)
    }
}

pub(in crate::jit) unsafe fn finalize(_: usize) {}
