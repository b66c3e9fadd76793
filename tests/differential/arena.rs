//! Buffers between unreadable pages.

use std::fs::File;
use std::path::Path;

use memmap2::{MmapOptions, MmapRaw};

/// The largest that a host has.
const PAGE: usize = 16 << 10;
const SLOTS: usize = 128;
const SLOT: usize = 512 << 10;
const STRIDE: usize = SLOT + PAGE;
/// How far on either side of a buffer a stray write is noticed.
const MARGIN: usize = 1024;
const FILLER: u8 = 0x5c;

#[derive(Clone, Copy, Debug)]
pub enum Placement {
    /// This many bytes before an unreadable page.
    End(usize),
    /// This many bytes after one.
    Start(usize),
}

/// A row of slots between guard pages, mapped twice: writable, and read-only.
pub struct Arena([MmapRaw; 2]);

/// Where one buffer lies.
pub struct Spot {
    slot: usize,
    start: usize,
    length: usize,
    pub address: u64,
}

#[cfg(unix)]
unsafe fn forbid(page: *mut u8) -> bool {
    // SAFETY: the caller owns the page.
    unsafe { libc::mprotect(page.cast(), PAGE, libc::PROT_NONE) == 0 }
}

#[cfg(windows)]
unsafe fn forbid(page: *mut u8) -> bool {
    const PAGE_NOACCESS: u32 = 1;
    // SAFETY: this is the signature that Windows gives it.
    unsafe extern "system" {
        fn VirtualProtect(start: *mut u8, size: usize, rights: u32, old_rights: &mut u32) -> i32;
    }
    // SAFETY: the caller owns the page.
    unsafe { VirtualProtect(page, PAGE, PAGE_NOACCESS, &mut 0) != 0 }
}

impl Arena {
    pub fn new() -> Arena {
        let name = format!("arena-{}-{:?}", std::process::id(), std::thread::current().id());
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        let file = File::options().read(true).write(true).create(true).truncate(true).open(&path).unwrap();
        std::fs::remove_file(path).unwrap();
        file.set_len((SLOTS * STRIDE + PAGE) as u64).unwrap();
        let views =
            [MmapOptions::new().map_raw(&file), MmapOptions::new().map_raw_read_only(&file)].map(Result::unwrap);
        for view in &views {
            for guard in 0..=SLOTS {
                // SAFETY: the page lies in the mapping, and nothing refers to it.
                assert!(unsafe { forbid(view.as_mut_ptr().add(guard * STRIDE)) });
            }
        }
        Arena(views)
    }

    pub fn locate(&self, slot: usize, length: usize, placement: Placement, writable: bool) -> Spot {
        let start = match placement {
            Placement::End(gap) => SLOT - length - gap,
            Placement::Start(gap) => gap,
        };
        let address = self.0[usize::from(!writable)].as_ptr().expose_provenance() + PAGE + slot * STRIDE + start;
        Spot { slot, start, length, address: address as u64 }
    }

    pub fn fill(&mut self, spot: &Spot, bytes: &[u8]) {
        let [before, buffer, after] = self.parts(spot);
        before.fill(FILLER);
        buffer.copy_from_slice(bytes);
        after.fill(FILLER);
    }

    /// The buffer, unless something wrote beside it.
    pub fn read(&mut self, spot: &Spot) -> Option<&[u8]> {
        let [before, buffer, after] = self.parts(spot);
        [before, after].iter().all(|margin| **margin == [FILLER; MARGIN][..margin.len()]).then_some(buffer)
    }

    fn parts(&mut self, spot: &Spot) -> [&mut [u8]; 3] {
        assert!(spot.slot < SLOTS);
        // SAFETY: the slot lies in the writable view, and no compiled code runs while the arena is borrowed.
        let slot =
            unsafe { std::slice::from_raw_parts_mut(self.0[0].as_mut_ptr().add(PAGE + spot.slot * STRIDE), SLOT) };
        let (before, rest) = slot.split_at_mut(spot.start);
        let (buffer, after) = rest.split_at_mut(spot.length);
        let kept = after.len().min(MARGIN);
        [&mut before[spot.start.saturating_sub(MARGIN)..], buffer, &mut after[..kept]]
    }
}
