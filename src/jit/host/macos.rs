//! macOS. It follows Apple's "Porting just-in-time compilers to Apple silicon", by which a hardened process
//! has one `MAP_JIT` region. Variables cannot lie in that, since running code may not write to it.

use std::io;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use memmap2::MmapRaw;

use super::arena::Arena;
pub(in crate::jit) use super::routines::routine;
pub(in crate::jit) use super::unix::{Unwinding, finalize, page_size};
use crate::jit::JitError;
pub(in crate::jit) use crate::jit::NoTools as Announcement;
use crate::jit::memory::{self, Fill, Part, Shape};

/// Only the pages in use take memory.
const REGION_BYTES: usize = 1 << 30;

static REGION: Mutex<Option<Arena>> = Mutex::new(None);

pub(in crate::jit) const IS_SUPPORTED: bool = true;

pub(in crate::jit) struct Memory {
    sealed: Range<usize>,
    variables: Option<MmapRaw>,
}

impl Memory {
    pub fn new(shape: Shape, fill: Fill<'_>) -> Result<Memory, JitError> {
        let mut image = vec![0; (shape.code + shape.constants).max(page_size())];
        let mut memory =
            Memory { sealed: take(image.len(), shape.alignment).map_err(JitError::Memory)?, variables: None };
        let (mut variables, start) = memory::map(shape.variables, shape.alignment)?;
        fill([Part { address: memory.sealed.start, bytes: &mut image }, Part::in_place(&mut variables[start..])])?;
        memory.variables = Some(variables.into());
        // SAFETY: the pages have just been taken from the region, and are as many as the image needs.
        unsafe { install(&image, std::ptr::with_exposed_provenance_mut(memory.sealed.start)) }
            .map_err(JitError::Memory)?;
        Ok(memory)
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if let Some(arena) = &mut *REGION.lock().unwrap_or_else(PoisonError::into_inner) {
            arena.give_back(self.sealed.clone());
        }
    }
}

fn take(size: usize, alignment: usize) -> io::Result<Range<usize>> {
    let mut region = REGION.lock().unwrap_or_else(PoisonError::into_inner);
    let arena = region.take().map_or_else(map_region, Ok)?;
    region.insert(arena).take(size, alignment).ok_or(io::ErrorKind::OutOfMemory.into())
}

fn map_region() -> io::Result<Arena> {
    let rights = libc::PROT_READ | libc::PROT_WRITE | libc::PROT_EXEC;
    let flags = libc::MAP_PRIVATE | libc::MAP_ANON | libc::MAP_JIT;
    // SAFETY: it makes a new mapping, wherever the system likes.
    let start = unsafe { libc::mmap(std::ptr::null_mut(), REGION_BYTES, rights, flags, -1, 0) };
    if start == libc::MAP_FAILED {
        return Err(io::Error::last_os_error());
    }
    #[cfg(target_arch = "aarch64")]
    give_header_to(start.addr());
    Ok(Arena::new(start.expose_provenance()..start.addr() + REGION_BYTES))
}

/// To enter a landing pad, the unwinder reads the Mach-O header of its code. From macOS 14 on it asks a JIT for that.
#[cfg(target_arch = "aarch64")]
fn give_header_to(region: usize) {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use object::macho::{CPU_TYPE_ARM64, MH_DYLIB, MH_MAGIC_64};

    static START: AtomicUsize = AtomicUsize::new(0);
    static HEADER: [u32; 8] = [MH_MAGIC_64, CPU_TYPE_ARM64, 0, MH_DYLIB, 0, 0, 0, 0];

    /// The header is the first field of its answer. The tables are found as registered.
    extern "C" fn find(address: usize, header: &mut *const u32) -> i32 {
        let is_ours = address.wrapping_sub(START.load(Ordering::Acquire)) < REGION_BYTES;
        if is_ours {
            *header = HEADER.as_ptr();
        }
        is_ours.into()
    }

    type Add = extern "C" fn(extern "C" fn(usize, &mut *const u32) -> i32) -> i32;
    START.store(region, Ordering::Release);
    // SAFETY: the name ends in a zero, and where libunwind has the function, this is its type.
    let add: Option<Add> = unsafe {
        std::mem::transmute(libc::dlsym(libc::RTLD_DEFAULT, c"__unw_add_find_dynamic_unwind_sections".as_ptr()))
    };
    if let Some(add) = add {
        add(find);
    }
}

/// Each thread may either write to the region or run it.
///
/// # Safety
/// The pages are the region's, and the caller's alone.
#[cfg(target_arch = "aarch64")]
unsafe fn install(image: &[u8], pages: *mut u8) -> io::Result<()> {
    // SAFETY: this is its signature in `libkern/OSCacheControl.h`.
    unsafe extern "C" {
        fn sys_icache_invalidate(start: *mut u8, length: usize);
    }
    // SAFETY: the caller promises it, and this thread runs nothing in the region while it may write.
    unsafe {
        libc::pthread_jit_write_protect_np(0);
        pages.copy_from_nonoverlapping(image.as_ptr(), image.len());
        libc::pthread_jit_write_protect_np(1);
        sys_icache_invalidate(pages, image.len());
    }
    Ok(())
}

/// # Safety
/// The pages are the region's, and the caller's alone.
#[cfg(target_arch = "x86_64")]
unsafe fn install(image: &[u8], pages: *mut u8) -> io::Result<()> {
    let whole = std::ptr::slice_from_raw_parts(pages, image.len());
    // SAFETY: the caller promises it.
    unsafe {
        super::unix::set_rights(whole, libc::PROT_READ | libc::PROT_WRITE)?;
        pages.copy_from_nonoverlapping(image.as_ptr(), image.len());
        super::unix::set_rights(whole, libc::PROT_READ | libc::PROT_EXEC)
    }
}
