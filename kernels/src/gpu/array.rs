//! Arrays as a launch passes them: an address and a length. Indices are checked.

use core::ops::{Deref, Range};
use core::slice;

/// An array that no thread writes. It is used as a slice.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Input<T> {
    first: *const T,
    len: usize,
}

impl<T> Deref for Input<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: only a launch makes this value, from an array that outlasts the kernel.
        unsafe { slice::from_raw_parts(self.first, self.len) }
    }
}

/// An array that threads write, each to its own part.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Output<T> {
    first: *mut T,
    len: usize,
}

impl<T> Output<T> {
    /// # Safety
    /// The `len` values at `first` stay allocated while the result is used.
    #[inline(always)]
    pub(super) unsafe fn new(first: *mut T, len: usize) -> Self {
        Self { first, len }
    }

    /// The number of values.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no values.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// A part of the array, for reading and writing.
    ///
    /// # Safety
    /// Nothing else uses that part while the result lives.
    #[inline(always)]
    pub unsafe fn part<'a>(&self, range: Range<usize>) -> &'a mut [T] {
        assert!(range.start <= range.end && range.end <= self.len);
        // SAFETY: the range is in bounds, and the caller has it to itself.
        unsafe { slice::from_raw_parts_mut(self.first.add(range.start), range.end - range.start) }
    }

    /// A part of the array that other threads may be reading too.
    ///
    /// # Safety
    /// Nothing writes that part while the result lives.
    #[inline(always)]
    pub unsafe fn view<'a>(&self, range: Range<usize>) -> &'a [T] {
        assert!(range.start <= range.end && range.end <= self.len);
        // SAFETY: the range is in bounds, and the caller rules out a race.
        unsafe { slice::from_raw_parts(self.first.add(range.start), range.end - range.start) }
    }

    /// One value, for reading and writing.
    ///
    /// # Safety
    /// Nothing else uses that value while the result lives.
    #[inline(always)]
    pub unsafe fn at<'a>(&self, index: usize) -> &'a mut T {
        assert!(index < self.len);
        // SAFETY: the index is in bounds, and the caller has it to itself.
        unsafe { &mut *self.first.add(index) }
    }

    /// A copy of one value, which other threads may be reading too.
    ///
    /// # Safety
    /// Another thread's write to it is separated from this read by a barrier.
    #[inline(always)]
    pub unsafe fn get(&self, index: usize) -> T
    where
        T: Copy,
    {
        assert!(index < self.len);
        // SAFETY: the index is in bounds, and the caller rules out a race.
        unsafe { *self.first.add(index) }
    }
}
