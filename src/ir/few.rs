//! The short lists and small tables that compiling is full of, kept off the heap.

use smallvec::SmallVec;

/// A flag for each value, register or block, for the length of one pass.
pub(crate) type Marks = SmallVec<[bool; 512]>;

/// Like [`SmallVec::from_slice`], but with no call to `memcpy` and no branch on the length where the items fit.
#[inline]
pub(crate) fn few<T: Copy, const N: usize>(items: &[T]) -> SmallVec<[T; N]> {
    match items.len().checked_sub(1).filter(|&last| last < N) {
        Some(last) => SmallVec::from_buf_and_len(std::array::from_fn(|index| items[index.min(last)]), items.len()),
        None => SmallVec::from_slice(items),
    }
}

/// Like `collect`, which takes a hundred instructions to make room for the few items that there mostly are.
#[inline]
pub(crate) fn few_of<T, const N: usize>(items: impl Iterator<Item = T>) -> SmallVec<[T; N]> {
    let mut list = SmallVec::new();
    for item in items {
        list.push(item);
    }
    list
}
