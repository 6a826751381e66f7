//! Phase unwrapping, and the fits to the phase of the ACF and the XCF.
//!
//! Sums that only choose whole turns, or the better of two fits, need not round as RST's do.

use core::f64::consts::{PI, TAU};

use super::Scratch;
use super::line::{self, Line, Sums};
use crate::fitting::{Lag, Memory, Products};
use crate::lanes::{Divisor, Lanes, Mask};
use crate::math;

/// Fits a line through the origin to the ACF's phase, and leaves its weights in the scratch memory.
#[inline(always)]
pub(super) fn fit_acf<L: Lanes>(
    lags: &[Lag],
    samples: L,
    decay_rate: L,
    scratch: &mut (impl Memory<Scratch<L>> + ?Sized),
) -> Line<L> {
    for (index, lag) in lags.iter().enumerate() {
        scratch[index].sigma = math::exp(-decay_rate.abs() * lag.time_s);
    }
    // The divider works on the one while the other keeps the rest of the core busy.
    let by_samples = Divisor::new(samples);
    for index in 0..lags.len() {
        let slot = &mut scratch[index];
        let sigma = by_samples.divide_any(slot.interference * slot.sigma.square().recip() - 1.0).sqrt();
        slot.sigma = sigma.or_zero(L::zero().lt(slot.listening));
        slot.pending = math::begin_atan2(slot.product[1], slot.product[0]);
    }
    finish_phases(lags, scratch);

    let rough_slope = slope_between_neighbours(lags, scratch);
    let (mut wrapped, mut unwrapped) = (Sums::new(), Sums::new());
    for (index, &Lag { time_s: t, .. }) in lags.iter().enumerate() {
        let slot = &mut scratch[index];
        slot.variance = line::variance(slot.sigma);
        slot.alternative = nearest_turn(slot.value, rough_slope * t);
        wrapped.add(t, t * t, slot.value, slot.variance);
        unwrapped.add(t, t * t, slot.alternative, slot.variance);
    }

    // Keep the unwrapped phases only where they fit a line better.
    let (wrapped_slope, unwrapped_slope) = (wrapped.slope_through_origin(), unwrapped.slope_through_origin());
    let (mut wrapped_misfit, mut unwrapped_misfit) = (L::zero(), L::zero());
    for (index, &Lag { time_s: t, .. }) in lags.iter().enumerate() {
        let (slot, weight) = (&scratch[index], scratch[index].variance.reciprocal());
        wrapped_misfit = (wrapped_slope * t - slot.value).square().mul_add(weight, wrapped_misfit);
        unwrapped_misfit =
            (unwrapped_slope * t - slot.alternative).square().mul_add(weight, unwrapped_misfit);
    }
    let better = unwrapped_misfit.lt(wrapped_misfit);
    let slope = L::select(better, unwrapped_slope, wrapped_slope);

    let mut chi_squared = L::zero();
    for (index, lag) in lags.iter().enumerate() {
        let slot = &scratch[index];
        let phase = L::select(better, slot.alternative, slot.value);
        chi_squared = chi_squared + line::misfit(phase - slope * lag.time_s, slot.sigma, slot.variance);
    }
    Line {
        intercept: L::zero(),
        slope,
        intercept_variance: L::zero(),
        slope_variance: wrapped.xx.recip(),
        chi_squared,
    }
}

/// Returns the XCF's phase at lag zero and a line fitted to its phase, with the ACF's weights.
#[inline(always)]
pub(super) fn fit_xcf<L: Lanes>(
    lags: &[Lag],
    xcf: &Products<'_, L>,
    acf_slope: L,
    scratch: &mut (impl Memory<Scratch<L>> + ?Sized),
) -> (L, Line<L>) {
    for index in 0..lags.len() {
        let (real, imaginary) = xcf.at(index);
        scratch[index].pending = math::begin_atan2(imaginary, real);
    }
    let lag0_phase = finish_phases(lags, scratch);
    give_first_lag_the_seconds_weight(lags.len(), scratch);

    let (mut moment, mut inertia) = (L::zero(), L::zero());
    for (index, &Lag { time_s: t, .. }) in lags.iter().enumerate() {
        let slot = &mut scratch[index];
        slot.value = nearest_turn(slot.value, acf_slope * t);
        let lever = slot.variance.reciprocal() * t;
        (moment, inertia) = (lever.mul_add(slot.value, moment), lever.mul_add(L::splat(t), inertia));
    }
    let slope = moment / inertia;

    let mut sums = Sums::new();
    for (index, &Lag { time_s: t, .. }) in lags.iter().enumerate() {
        let slot = &mut scratch[index];
        slot.value = nearest_turn(slot.value, slope * t);
        sums.add(t, t * t, slot.value, slot.variance);
    }
    let mut fit = sums.line();
    for (index, lag) in lags.iter().enumerate() {
        let slot = &scratch[index];
        fit.chi_squared = fit.chi_squared
            + line::misfit(slot.value - fit.intercept - fit.slope * lag.time_s, slot.sigma, slot.variance);
    }
    (lag0_phase, fit)
}

/// Stores the phase of each lag that was received, and returns the first lag's, received or not.
#[inline(always)]
fn finish_phases<L: Lanes>(lags: &[Lag], scratch: &mut (impl Memory<Scratch<L>> + ?Sized)) -> L {
    let mut phase = L::zero();
    for index in (0..lags.len()).rev() {
        let slot = &mut scratch[index];
        phase = math::finish_atan2(slot.pending);
        slot.value = phase.or_zero(L::zero().lt(slot.listening));
    }
    phase
}

/// The weighted mean slope between successive received lags, leaving out steps that wrap.
#[inline(always)]
fn slope_between_neighbours<L: Lanes>(lags: &[Lag], scratch: &(impl Memory<Scratch<L>> + ?Sized)) -> L {
    let (mut slopes, mut weights) = (L::zero(), L::zero());
    // A NaN phase makes no step, which is what a lane needs until it has received a lag.
    let (mut last_phase, mut last_sigma, mut last_time) = (L::splat(f64::NAN), L::zero(), L::zero());
    for (index, lag) in lags.iter().enumerate() {
        let (slot, time) = (&scratch[index], L::splat(lag.time_s));
        let received = L::zero().lt(slot.listening);
        let step = slot.value - last_phase;
        let counted = received & step.abs().lt(L::splat(PI));
        let weight_per_s = ((slot.sigma + last_sigma).square() * (time - last_time)).recip();
        slopes = slopes + (weight_per_s * step).or_zero(counted);
        weights = weights + (weight_per_s * (time - last_time)).or_zero(counted);
        last_phase = L::select(received, slot.value, last_phase);
        last_sigma = L::select(received, slot.sigma, last_sigma);
        last_time = L::select(received, time, last_time);
    }
    slopes / weights
}

/// The XCF's phase is uncertain even at lag zero, where the ACF's is not.
#[inline(always)]
fn give_first_lag_the_seconds_weight<L: Lanes>(
    lags: usize,
    scratch: &mut (impl Memory<Scratch<L>> + ?Sized),
) {
    let (mut received, mut sigma, mut end) = (L::zero(), L::zero(), 0);
    while end < lags && received.lt(L::splat(2.0)).any() {
        let slot = &scratch[end];
        sigma = L::select(received.lt(L::splat(2.0)) & L::zero().lt(slot.listening), slot.sigma, sigma);
        received = received + slot.listening;
        end += 1;
    }
    let (variance, mut waiting) = (line::variance(sigma), L::mask(true));
    for index in 0..end {
        let slot = &mut scratch[index];
        let first = waiting & L::zero().lt(slot.listening);
        slot.sigma.replace(first, sigma);
        slot.variance.replace(first, variance);
        waiting = waiting & !first;
    }
}

/// Adds to `phase` the whole turns that bring it nearest to `predicted`.
#[inline(always)]
fn nearest_turn<L: Lanes>(phase: L, predicted: L) -> L {
    // RST quirk (`phase_correction`): the turns are rounded to five decimals first, so that the
    // step to the next whole turn comes at 0.499995 and not at a half.
    let turns = (predicted - phase) * (1.0 / TAU);
    phase + (turns + L::splat(5e-6).times_sign_of(turns)).nearest() * TAU
}
