//! Entry points for the tests of the device layer and of the stand-in driver.
//!
//! `cargo xtask ptx` compiles this to `kernels.ptx` beside it.
#![no_std]
#![feature(abi_ptx, asm_experimental_arch, core_float_math, stdarch_nvptx)]
#![allow(dead_code, reason = "the tests use only part of the borrowed modules")]

#[path = "../../../kernels/src/gpu/array.rs"]
mod array;
mod operations;
#[path = "../../../kernels/src/gpu/thread.rs"]
mod thread;

use core::sync::atomic::{AtomicU32, Ordering};

use array::{Input, Output};
use operations::Float;

impl Float for f64 {
    fn root(self) -> Self {
        core::f64::math::sqrt(self)
    }

    fn fused(self, factor: Self, term: Self) -> Self {
        core::f64::math::mul_add(self, factor, term)
    }

    fn whole(self) -> [Self; 4] {
        use core::f64::math::{ceil, floor, round_ties_even, trunc};
        [floor(self), ceil(self), trunc(self), round_ties_even(self)]
    }
}

/// `sums += factor * terms`. It traps if `terms` is the shorter.
#[unsafe(no_mangle)]
unsafe extern "ptx-kernel" fn add_scaled(factor: f64, terms: Input<f64>, sums: Output<f64>) {
    for index in thread::grid_stride(sums.len()) {
        // SAFETY: each index goes to one thread.
        unsafe { *sums.at(index) += factor * terms[index] };
    }
}

/// Numbers the values from `first`.
#[unsafe(no_mangle)]
unsafe extern "ptx-kernel" fn count_from(first: u32, values: Output<f64>) {
    for index in thread::grid_stride(values.len()) {
        // SAFETY: each index goes to one thread.
        unsafe { *values.at(index) = f64::from(first + index as u32) };
    }
}

/// Sums each row with one block, as a tree in shared memory. The block's size is a power of two.
#[unsafe(no_mangle)]
unsafe extern "ptx-kernel" fn sum_rows(rows: Input<f64>, sums: Output<f64>) {
    let (partial, me) = (thread::shared::<f64>(), thread::index());
    let columns = rows.len() / sums.len();
    let row = &rows[thread::block_index() * columns..][..columns];
    // SAFETY: a thread writes only its own slot, and a barrier that all reach precedes each read.
    unsafe {
        *partial.at(me) = thread::block_stride(columns).map(|column| row[column]).sum();
        let mut half = thread::count() / 2;
        while half > 0 {
            thread::barrier();
            if me < half {
                *partial.at(me) += partial.get(me + half);
            }
            half /= 2;
        }
        if me == 0 {
            *sums.at(thread::block_index()) = partial.get(0);
        }
    }
}

/// Counts how often each value occurs.
#[unsafe(no_mangle)]
unsafe extern "ptx-kernel" fn histogram(values: Input<u32>, counts: Input<AtomicU32>) {
    for index in thread::grid_stride(values.len()) {
        counts[values[index] as usize].fetch_add(1, Ordering::Relaxed);
    }
}

/// Applies every operation to every pair of operands.
#[unsafe(no_mangle)]
unsafe extern "ptx-kernel" fn operate(operands: Input<u64>, results: Output<u64>) {
    for index in thread::grid_stride(results.len()) {
        // SAFETY: each index goes to one thread.
        unsafe { *results.at(index) = operations::case(&operands, index) };
    }
}

/// Faulty: it reads one value past the end.
#[unsafe(no_mangle)]
unsafe extern "ptx-kernel" fn overrun(terms: Input<f64>, sums: Output<f64>) {
    // SAFETY: none. Only the stand-in driver runs this, to show that it notices.
    unsafe { *sums.at(0) = terms.as_ptr().add(terms.len()).read_volatile() };
}
