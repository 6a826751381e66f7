//! FITACF 3 on a GPU: a block for each integration period, and a thread for each gate.

use core::ops::{Index, IndexMut};

use super::{Input, Output, thread};
use crate::fitacf3::batch::PeriodPlace;
use crate::fitacf3::{Gate, GateFit, Lag, Mode, Overlap, Period, Scratch, lag0_power_db, sky_noise};
use crate::narrow;

/// One thread's scratch memory, interleaved with that of the launch's other threads.
struct Interleaved {
    all: Output<Scratch<f64>>,
    first: usize,
    stride: usize,
}

impl Index<usize> for Interleaved {
    type Output = Scratch<f64>;

    #[inline(always)]
    fn index(&self, index: usize) -> &Scratch<f64> {
        // SAFETY: no other thread has the same `first`, and this one is borrowing `self`.
        unsafe { self.all.at(self.first + index * self.stride) }
    }
}

impl IndexMut<usize> for Interleaved {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut Scratch<f64> {
        // SAFETY: no other thread has the same `first`, and this one is borrowing `self`.
        unsafe { self.all.at(self.first + index * self.stride) }
    }
}

/// Finds each period's noise, and each gate's lag-zero power and fit.
///
/// `rows` has each gate's row of lag products. `by_lag` has two parts of `by_lag_len` values for each
/// block, and `scratch` has the longest [`Mode::scratch_len`] for each thread.
///
/// # Safety
/// No two periods share gates.
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn fitacf3(
    periods: Input<PeriodPlace>,
    lags: Input<Lag>,
    overlaps: Input<Overlap>,
    listening: Input<f32>,
    lag0_power: Input<f32>,
    rows: Input<u16>,
    products: Input<[f32; 2]>,
    by_lag_len: usize,
    by_lag: Output<[f32; 2]>,
    scratch: Output<Scratch<f64>>,
    noises: Output<f32>,
    powers_db: Output<f32>,
    fits: Output<GateFit>,
) {
    let (block, blocks) = (thread::block_index(), thread::block_count());
    let first = block * thread::count() + thread::index();
    let mut scratch = Interleaved { all: scratch, first, stride: blocks * thread::count() };
    let (acf, xcf) = (2 * block * by_lag_len, (2 * block + 1) * by_lag_len);
    let mut number = block;
    while let Some(place) = periods.get(number) {
        let mode = Mode {
            pulses: place.mode.pulses as usize,
            lags: &lags[place.mode.lags.range()],
            overlaps: &overlaps[place.mode.overlaps.range()],
            listening: &listening[place.mode.listening.range()],
        };
        let (lag0_power, rows) = (&lag0_power[place.gates.range()], &rows[place.gates.range()]);

        // The products are turned from gate by gate to lag by lag, so that threads read side by side.
        let (gates, lag_count) = (rows.len(), mode.lags.len() as u32);
        for item in thread::block_stride(gates * mode.lags.len()) {
            let (gate, lag) = ((item as u32 / lag_count) as usize, (item as u32 % lag_count) as usize);
            let from = usize::from(rows[gate]) * mode.lags.len() + lag;
            for (part, span) in [(acf, place.acf), (xcf, place.xcf)] {
                let [real, imaginary] = *products[span.range()].get(from).unwrap_or(&[0.0; 2]);
                // SAFETY: each item is one thread's, in a part that is this block's.
                unsafe { *by_lag.at(part + lag * gates + gate) = [real, imaginary] };
            }
        }
        // SAFETY: the threads of a block all go through the same periods.
        unsafe { thread::barrier() };

        let noise = sky_noise(&place.sounding, lag0_power);
        let has_xcf = place.has_xcf != 0;
        let period =
            Period { sounding: &place.sounding, mode, lag0_power, noise, has_xcf, lag_stride: gates };
        for gate in thread::block_stride(gates) {
            let at = place.gates.start as usize + gate;
            // SAFETY: the gate is this thread's, and `by_lag` is only read until the next barrier.
            let (power_db, fit, acf, xcf) = unsafe {
                let view = |part| by_lag.view(part + gate..part + by_lag_len);
                (powers_db.at(at), fits.at(at), view(acf), view(xcf))
            };
            *power_db = narrow(lag0_power_db(f64::from(lag0_power[gate]), noise));
            fit.flags = 0;
            if period.is_candidate(gate) {
                period
                    .fit::<f64>(&[Gate { number: gate, acf, xcf }], &mut scratch, |_, result| *fit = result);
            }
        }
        if thread::index() == 0 {
            // SAFETY: the period is this block's.
            unsafe { *noises.at(number) = narrow(noise) };
        }
        // SAFETY: as above.
        unsafe { thread::barrier() };
        number += blocks;
    }
}
