//! A handle that a user holds is an index plus a number that its owner has for itself, so that one from
//! another function or module falls outside this one's tables. No output depends on the number.

use std::sync::atomic::{AtomicU32, Ordering};

/// Tells the handles of one owner from those of others.
#[derive(Clone, Copy, Debug)]
pub(super) struct Salt(u32);

impl Salt {
    /// Multiples of the golden ratio spread evenly: any 1,000 salts in a row lie over a million apart.
    pub fn new() -> Salt {
        const GOLDEN: u32 = 0x9e37_79b9;
        static NEXT: AtomicU32 = AtomicU32::new(GOLDEN);
        Salt(NEXT.fetch_add(GOLDEN, Ordering::Relaxed))
    }

    pub fn handle(self, index: u32) -> u32 {
        index.wrapping_add(self.0)
    }

    pub fn index(self, handle: u32) -> u32 {
        handle.wrapping_sub(self.0)
    }
}
