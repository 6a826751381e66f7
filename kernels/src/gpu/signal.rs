//! Doppler spectra and periodograms on a GPU.

use super::{Input, Output, thread};
use crate::signal::{LagFactors, sinusoid, times};

/// Fits a sinusoid at one frequency with each thread.
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn periodogram(
    samples: Input<[f64; 2]>,
    frequencies_rad_s: Input<f64>,
    fits: Output<[f64; 2]>,
) {
    for index in thread::grid_stride(fits.len()) {
        // SAFETY: each frequency goes to one thread.
        unsafe { *fits.at(index) = sinusoid(&samples, frequencies_rad_s[index]) };
    }
}

/// Transforms one ACF with each block, by a radix-2 FFT in shared memory. `turns` are the first half of
/// the FFT's roots of unity, and `spectra` has twice as many pairs of bins for each ACF.
///
/// # Safety
/// There is a block for each ACF, with shared memory for its spectrum.
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn spectra(
    factors: Input<LagFactors>,
    turns: Input<[f32; 2]>,
    acfs: Input<[f32; 2]>,
    spectra: Output<[f32; 2]>,
) {
    let (lags, len, values) = (factors.len(), 2 * turns.len(), thread::shared::<[f32; 2]>());
    let acf = &acfs[thread::block_index() * lags..][..lags];
    for place in thread::block_stride(len) {
        let mirror = (len - place) & (len - 1);
        let [a, b] = if place < lags { factors[place].ahead(acf[place]) } else { [0.0; 2] };
        let [c, d] = if mirror < lags { factors[mirror].behind(acf[mirror]) } else { [0.0; 2] };
        // SAFETY: each place goes to one thread.
        unsafe { *values.at(place) = [a + c, b + d] };
    }

    // Each pass halves the transforms, until they are single values in bit-reversed order.
    let (mut half, mut stride) = (turns.len(), 1);
    while half > 0 {
        // SAFETY: every thread makes every pass.
        unsafe { thread::barrier() };
        for pair in thread::block_stride(turns.len()) {
            let offset = pair & (half - 1);
            let first = 2 * pair - offset;
            // SAFETY: within a pass, each value is in one pair.
            let (low, high) = unsafe { (values.at(first), values.at(first + half)) };
            let ([a, b], [c, d]) = (*low, *high);
            (*low, *high) = ([a + c, b + d], times([a - c, b - d], turns[offset * stride]));
        }
        (half, stride) = (half / 2, stride * 2);
    }
    // SAFETY: every thread gets here.
    unsafe { thread::barrier() };
    for place in thread::block_stride(len) {
        let (mut reversed, mut bit) = (0, 1);
        while bit < len {
            (reversed, bit) = (2 * reversed + usize::from(place & bit != 0), 2 * bit);
        }
        // SAFETY: nothing writes the shared values now, and each place goes to one thread.
        unsafe { *spectra.at(thread::block_index() * len + place) = values.get(reversed) };
    }
}
