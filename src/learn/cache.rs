//! Asks for memory before it is needed. What is learned from many melodies outgrows the cache, and work on it
//! would mostly be waiting.

/// Starts to bring the first bytes of an item into the cache. It changes no result.
#[inline(always)]
pub(crate) fn prefetch<T>(item: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has this instruction, and it is only a hint, which no address can make fail.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(item.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}

/// The same for the front of a slice. The processor foresees the rest.
#[inline(always)]
pub(crate) fn prefetch_front<T>(items: &[T]) {
    (0..size_of_val(items).min(1024)).step_by(64).for_each(|at| prefetch(items.as_ptr().wrapping_byte_add(at)));
}
