//! A thread's place in its launch, and what the threads of a block share.

use core::arch::{asm, global_asm, nvptx};

use super::Output;

/// A panic stops the kernel, and the host sees its scope fail.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: a trap has no preconditions.
    unsafe { nvptx::trap() }
}

/// This thread's number in its block.
#[inline(always)]
pub fn index() -> usize {
    // SAFETY: it reads a special register.
    unsafe { nvptx::_thread_idx_x() as usize }
}

/// The number of threads in a block.
#[inline(always)]
pub fn count() -> usize {
    // SAFETY: it reads a special register.
    unsafe { nvptx::_block_dim_x() as usize }
}

/// This block's number, which is its item's in a launch with one block for each item.
#[inline(always)]
pub fn block_index() -> usize {
    // SAFETY: it reads a special register.
    unsafe { nvptx::_block_idx_x() as usize }
}

/// The number of blocks in the launch.
#[inline(always)]
pub fn block_count() -> usize {
    // SAFETY: it reads a special register.
    unsafe { nvptx::_grid_dim_x() as usize }
}

/// This thread's share of `0..items`, which the whole launch covers once.
/// Neighbouring threads get neighbouring items.
#[inline(always)]
pub fn grid_stride(items: usize) -> impl Iterator<Item = usize> {
    Stride { next: block_index() * count() + index(), step: block_count() * count(), end: items }
}

/// This thread's share of `0..items`, which its block covers once.
#[inline(always)]
pub fn block_stride(items: usize) -> impl Iterator<Item = usize> {
    Stride { next: index(), step: count(), end: items }
}

/// `(first..end).step_by(step)` without its division, which is slow on a GPU.
#[inline(always)]
pub fn stride(first: usize, step: usize, end: usize) -> impl Iterator<Item = usize> {
    Stride { next: first, step, end }
}

struct Stride {
    next: usize,
    step: usize,
    end: usize,
}

impl Iterator for Stride {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let item = self.next;
        self.next += self.step;
        (item < self.end).then_some(item)
    }
}

/// Waits for the other threads of the block, and makes their writes visible.
///
/// # Safety
/// Every thread of the block reaches this same call.
#[inline(always)]
pub unsafe fn barrier() {
    // SAFETY: the caller's promise.
    unsafe { nvptx::_syncthreads() }
}

const SHARED_ALIGNMENT: usize = 16;

global_asm!(".extern .shared .align {} .b8 dynamic_shared[];", const SHARED_ALIGNMENT);

/// All the shared memory that the launch gave this block. Its values start out unspecified.
#[inline(always)]
pub fn shared<T>() -> Output<T> {
    const { assert!(align_of::<T>() <= SHARED_ALIGNMENT) };
    let (first, bytes): (*mut T, u32);
    // SAFETY: the instructions only find the memory, which lasts as long as the block.
    unsafe {
        asm!("cvta.shared.u64 {}, dynamic_shared;", out(reg64) first, options(pure, nomem, nostack));
        asm!("mov.u32 {}, %dynamic_smem_size;", out(reg32) bytes, options(pure, nomem, nostack));
        Output::new(first, bytes as usize / size_of::<T>())
    }
}
