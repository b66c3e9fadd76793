//! A flat address space in which each access is checked against its allocation.

use std::collections::BTreeMap;

use super::Fault;
use super::lanes::JUNK;

const PAGE: u64 = 4096;
const LARGEST_OBJECT: u64 = 1 << 30;

/// A byte, or `None` for poison.
pub(super) type Byte = Option<u8>;

struct Allocation {
    bytes: Vec<Byte>,
    writable: bool,
}

/// The allocations of one [`Interpreter`](super::Interpreter).
pub struct Memory {
    allocations: BTreeMap<u64, Allocation>,
    /// Above the addresses of a real process, so that [`Memory::allocate_at`] can mirror those.
    next: u64,
}

impl Memory {
    pub(super) fn new() -> Memory {
        Memory { allocations: BTreeMap::new(), next: 1 << 60 }
    }

    /// Allocates a copy of `bytes` at the start of a page, and gives its address.
    pub fn allocate(&mut self, bytes: &[u8]) -> u64 {
        self.place(bytes.iter().copied().map(Some).collect(), 0)
    }

    /// Allocates a copy of `bytes` at a given address below 2⁶⁰, such as that of a real buffer.
    pub fn allocate_at(&mut self, address: u64, bytes: &[u8]) -> Result<(), Fault> {
        let end = address.checked_add(bytes.len() as u64).filter(|&end| end < 1 << 60).ok_or(Fault::OutOfBounds)?;
        if self.overlaps(address, end) || self.allocations.contains_key(&address) {
            return Err(Fault::Overlap);
        }
        let bytes = bytes.iter().copied().map(Some).collect();
        self.allocations.insert(address, Allocation { bytes, writable: true });
        Ok(())
    }

    /// Makes the allocation that starts at `address` constant.
    pub fn protect(&mut self, address: u64) {
        if let Some(allocation) = self.allocations.get_mut(&address) {
            allocation.writable = false;
        }
    }

    /// Copies out bytes, none of which may be poison.
    pub fn read(&self, address: u64, length: usize) -> Result<Vec<u8>, Fault> {
        self.bytes(address, length as u64)?.iter().map(|byte| byte.ok_or(Fault::Poison)).collect()
    }

    /// Overwrites bytes.
    pub fn write(&mut self, address: u64, bytes: &[u8]) -> Result<(), Fault> {
        for (old, &new) in self.bytes_mut(address, bytes.len() as u64)?.iter_mut().zip(bytes) {
            *old = Some(new);
        }
        Ok(())
    }

    pub(super) fn reserve(&mut self, size: u64, align_log2: u8, fill: u8) -> Result<u64, Fault> {
        if size > LARGEST_OBJECT || u32::from(align_log2) > LARGEST_OBJECT.ilog2() {
            return Err(Fault::OutOfMemory);
        }
        Ok(self.place(vec![Some(fill); size as usize], align_log2))
    }

    /// Leaves an empty page after each allocation, and never uses an address again.
    fn place(&mut self, bytes: Vec<Byte>, align_log2: u8) -> u64 {
        let start = self.next.next_multiple_of(PAGE.max(1 << align_log2));
        self.next = start + bytes.len() as u64 + PAGE;
        self.allocations.insert(start, Allocation { bytes, writable: true });
        start
    }

    pub(super) fn free(&mut self, address: u64) {
        self.allocations.remove(&address);
    }

    pub(super) fn bytes(&self, address: u64, length: u64) -> Result<&[Byte], Fault> {
        let (start, allocation) = self.allocations.range(..=address).next_back().ok_or(Fault::OutOfBounds)?;
        let tail = allocation.bytes.get((address - start) as usize..);
        tail.and_then(|tail| tail.get(..length as usize)).ok_or(Fault::OutOfBounds)
    }

    pub(super) fn bytes_mut(&mut self, address: u64, length: u64) -> Result<&mut [Byte], Fault> {
        let (start, allocation) = self.allocations.range_mut(..=address).next_back().ok_or(Fault::OutOfBounds)?;
        let tail = allocation.bytes.get_mut((address - start) as usize..);
        let bytes = tail.and_then(|tail| tail.get_mut(..length as usize)).ok_or(Fault::OutOfBounds)?;
        if allocation.writable { Ok(bytes) } else { Err(Fault::ReadOnly) }
    }

    /// A byte of any page that holds some allocated byte; never poison.
    pub(super) fn byte_ahead(&self, address: u64) -> Result<u8, Fault> {
        let page = address & !(PAGE - 1);
        match self.bytes(address, 1) {
            Ok(bytes) => Ok(bytes[0].unwrap_or(JUNK as u8)),
            Err(_) if self.overlaps(page, page.saturating_add(PAGE)) => Ok(JUNK as u8),
            Err(fault) => Err(fault),
        }
    }

    /// Whether two addresses lie within, or just past the end of, one allocation.
    pub(super) fn in_one_object(&self, first: u64, second: u64) -> bool {
        let low = first.min(second);
        let high = first.max(second);
        self.bytes(low, high - low).is_ok()
    }

    fn overlaps(&self, start: u64, end: u64) -> bool {
        let last = self.allocations.range(..end).rfind(|(_, allocation)| !allocation.bytes.is_empty());
        last.is_some_and(|(at, allocation)| at + allocation.bytes.len() as u64 > start)
    }
}
