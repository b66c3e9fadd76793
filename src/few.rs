//! Copies the short lists that compiling is full of.

use smallvec::SmallVec;

/// Like [`SmallVec::from_slice`], but with no call to `memcpy` and no branch on the length where the items fit.
#[inline]
pub(crate) fn few<T: Copy, const N: usize>(items: &[T]) -> SmallVec<[T; N]> {
    match items.len().checked_sub(1).filter(|&last| last < N) {
        Some(last) => SmallVec::from_buf_and_len(std::array::from_fn(|index| items[index.min(last)]), items.len()),
        None => SmallVec::from_slice(items),
    }
}
