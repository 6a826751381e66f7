//! FITACF 3 and 2.5 on a GPU: a block for each integration period, and a thread for each gate.

use core::ops::{Index, IndexMut};

use super::{Input, Output, thread};
use crate::fitting::batch::PeriodPlace;
use crate::fitting::{Gate, GateFit, Lag, Mode, Overlap, Period};
use crate::{fitacf2, fitacf3, narrow};

/// Declares an entry point that finds each period's noise, and each gate's lag-zero power and fits.
///
/// `rows` has each gate's row of lag products. `by_lag` and `powers` are split evenly among the blocks,
/// and `scratch` has the longest [`Mode::scratch_len`] for each thread.
macro_rules! entry_point {
    ($fitter:ident, $power:expr, $fit_period:ident) => {
        /// # Safety
        /// No two periods share gates.
        #[unsafe(no_mangle)]
        pub unsafe extern "ptx-kernel" fn $fitter(
            periods: Input<PeriodPlace>,
            soundings: Input<$fitter::Sounding>,
            lags: Input<Lag>,
            overlaps: Input<Overlap>,
            listening: Input<u32>,
            lag0_power: Input<f32>,
            rows: Input<u16>,
            products: Input<[f32; 2]>,
            by_lag: Output<[f32; 2]>,
            powers: Output<f64>,
            scratch: Output<$fitter::Scratch<f64>>,
            noises: Output<f32>,
            powers_db: Output<f32>,
            fits: Output<GateFit>,
            cross_fits: Output<GateFit>,
        ) {
            let batch = Batch { lags, overlaps, listening, lag0_power, rows, products, by_lag, powers };
            let (mut number, blocks) = (thread::block_index(), thread::block_count());
            let first = number * thread::count() + thread::index();
            let mut scratch = Interleaved { all: scratch, first, stride: blocks * thread::count() };
            while let Some(place) = periods.get(number) {
                let results = Results { first: place.data.gates.start as usize, powers_db, fits, cross_fits };
                // SAFETY: the threads of a block all go through the same periods, which are that block's
                // alone, and finish with one before they stage the next.
                unsafe {
                    let noise =
                        $fit_period(&soundings[number], batch.stage(place, $power), &mut scratch, results);
                    if thread::index() == 0 {
                        *noises.at(number) = narrow(noise);
                    }
                    thread::barrier();
                }
                number += blocks;
            }
        }
    };
}

entry_point!(fitacf3, f64::from, fitacf3_period);
entry_point!(fitacf2, fitacf2::whole, fitacf2_period);

/// # Safety
/// The period is this block's.
#[inline(always)]
unsafe fn fitacf3_period(
    sounding: &fitacf3::Sounding,
    staged: Staged<'_>,
    scratch: &mut Interleaved<fitacf3::Scratch<f64>>,
    results: Results,
) -> f64 {
    let fit = fitacf3::Fit::new(*sounding, staged.period);
    for gate in thread::block_stride(staged.period.lag0_power.len()) {
        // SAFETY: the gate is this thread's.
        let result = unsafe { results.begin(gate, fit.lag0_power_db(staged.period.lag0_power[gate])) };
        if fit.is_candidate(gate) {
            fitacf3::Fit::gates::<f64>(&[staged.gate(&fit, gate)], scratch, |_, acf| *result = acf);
        }
    }
    fit.noise
}

/// # Safety
/// The period is this block's.
#[inline(always)]
unsafe fn fitacf2_period(
    sounding: &fitacf2::Sounding,
    staged: Staged<'_>,
    scratch: &mut Interleaved<fitacf2::Scratch<f64>>,
    results: Results,
) -> f64 {
    let fit = fitacf2::Fit::new(*sounding, staged.period, &[], |gate| &staged.acf[gate..], |_, _| !0);
    for gate in thread::block_stride(staged.period.lag0_power.len()) {
        let power_db = fit.lag0_power_db(staged.period.lag0_power[gate]);
        // SAFETY: the gate is this thread's.
        let (result, cross) =
            unsafe { (results.begin(gate, power_db), results.cross_fits.at(results.first + gate)) };
        if fit.is_candidate(&staged.acf[gate..]) {
            fitacf2::Fit::gates::<f64>(&[staged.gate(&fit, gate)], scratch, |_, [acf, xcf]| {
                (*result, *cross) = (acf, xcf)
            });
        }
    }
    fit.noise
}

/// The arrays of a launch that every period is read from.
struct Batch {
    lags: Input<Lag>,
    overlaps: Input<Overlap>,
    listening: Input<u32>,
    lag0_power: Input<f32>,
    rows: Input<u16>,
    products: Input<[f32; 2]>,
    by_lag: Output<[f32; 2]>,
    powers: Output<f64>,
}

/// A period in its block's own memory, lag by lag, so that threads read side by side.
struct Staged<'a> {
    period: Period<'a>,
    acf: &'a [[f32; 2]],
    xcf: &'a [[f32; 2]],
}

impl Batch {
    /// # Safety
    /// Every thread of the block makes this call, and none still uses an earlier result.
    #[inline(always)]
    unsafe fn stage(&self, place: &PeriodPlace, convert: impl Fn(f32) -> f64) -> Staged<'_> {
        let mode = Mode {
            pulses: place.mode.pulses as usize,
            lags: &self.lags[place.mode.lags.range()],
            overlaps: &self.overlaps[place.mode.overlaps.range()],
            listening: &self.listening[place.mode.listening.range()],
        };
        let (lag0_power, rows) =
            (&self.lag0_power[place.data.gates.range()], &self.rows[place.data.gates.range()]);
        let (gates, lags) = (rows.len(), mode.lags.len());
        let share = |len: usize| thread::block_index() * (len / thread::block_count());
        // A gate's products are a slice that starts at its first, so each part has a spare row.
        let (acf, powers) = (share(self.by_lag.len()), share(self.powers.len()));
        let (xcf, sums) = (acf + gates * (lags + 1), powers + gates);

        for item in thread::block_stride(gates * lags) {
            let (gate, lag) = ((item as u32 / lags as u32) as usize, (item as u32 % lags as u32) as usize);
            let from = usize::from(rows[gate]) * lags + lag;
            for (part, span) in [(acf, place.data.acf), (xcf, place.data.xcf)] {
                let [real, imaginary] = *self.products[span.range()].get(from).unwrap_or(&[0.0; 2]);
                // SAFETY: each item is one thread's, in a part that is this block's.
                unsafe { *self.by_lag.at(part + lag * gates + gate) = [real, imaginary] };
            }
        }
        for gate in thread::block_stride(gates) {
            // SAFETY: each gate's column is one thread's, in a part that is this block's.
            let cell = |row: usize| unsafe { self.powers.at(powers + row * gates + gate) };
            *cell(0) = convert(lag0_power[gate]);
            (0..mode.pulses + 1).for_each(|pulse| *cell(1 + pulse) = 0.0);
            for overlap in mode.overlaps {
                let other = lag0_power.get(gate.wrapping_add_signed(overlap.gate_offset as isize));
                *cell(1 + overlap.pulse as usize) += other.map_or(0.0, |&power| convert(power));
            }
        }
        // SAFETY: the caller's promise. From the barrier on, these parts are only read.
        unsafe {
            thread::barrier();
            let period = Period {
                mode,
                lag0_power: self.powers.view(powers..sums),
                overlap_power: self.powers.view(sums..sums + (mode.pulses + 1) * gates),
                has_xcf: place.has_xcf != 0,
            };
            Staged { period, acf: self.by_lag.view(acf..xcf), xcf: self.by_lag.view(xcf..2 * xcf - acf) }
        }
    }
}

impl Staged<'_> {
    #[inline(always)]
    fn gate<'a, F>(&'a self, fit: &'a F, number: usize) -> Gate<'a, F> {
        Gate { fit, number, acf: &self.acf[number..], xcf: &self.xcf[number..] }
    }
}

/// The arrays of a launch that have an item for each gate, and where a period's gates start.
struct Results {
    first: usize,
    powers_db: Output<f32>,
    fits: Output<GateFit>,
    cross_fits: Output<GateFit>,
}

impl Results {
    /// Stores a gate's power, and returns its fit, marked as rejected.
    ///
    /// # Safety
    /// The gate is this thread's.
    #[inline(always)]
    unsafe fn begin<'a>(&self, gate: usize, power_db: f64) -> &'a mut GateFit {
        // SAFETY: the caller's promise.
        let (power, fit) = unsafe { (self.powers_db.at(self.first + gate), self.fits.at(self.first + gate)) };
        (*power, fit.flags) = (narrow(power_db), 0);
        fit
    }
}

/// One thread's scratch memory, interleaved with that of the launch's other threads.
struct Interleaved<T> {
    all: Output<T>,
    first: usize,
    stride: usize,
}

impl<T> Index<usize> for Interleaved<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        // SAFETY: no other thread has the same `first`, and this one is borrowing `self`.
        unsafe { self.all.at(self.first + index * self.stride) }
    }
}

impl<T> IndexMut<usize> for Interleaved<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        // SAFETY: no other thread has the same `first`, and this one is borrowing `self`.
        unsafe { self.all.at(self.first + index * self.stride) }
    }
}
