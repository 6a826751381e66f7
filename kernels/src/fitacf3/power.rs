//! Lag selection, and the exponential and Gaussian fits to the decay of power.

use super::line::{self, Line, Sums};
use super::{Fit, Scratch};
use crate::fitting::{Gate, Memory, Rows};
use crate::lanes::{Divisor, Lanes, Mask};
use crate::math;

/// The fewest lags that a gate may have.
const MIN_LAGS: f64 = 3.0;
/// A lag can end the ACF only if at least this share of its power is the gate's own.
const MIN_OWN_POWER_SHARE: f64 = 0.25;

pub(super) struct PowerFit<L: Lanes> {
    /// Log power against time.
    pub exponential: Line<L>,
    /// Log power against time squared.
    pub gaussian: Line<L>,
    pub lags: L,
    /// Whether the gate has enough lags, and they are not all equal.
    pub usable: L::Mask,
}

/// The sums of the exponential and the Gaussian fit.
#[derive(Clone, Copy)]
struct Decay<L>([Sums<L>; 2]);

impl<L: Lanes> Decay<L> {
    #[inline(always)]
    fn add(&mut self, t: f64, log_power: L, sigma: L) {
        let variance = line::variance(sigma);
        self.0[0].add(t, t * t, log_power, variance);
        self.0[1].add(t * t, t * t * t * t, log_power, variance);
    }
}

/// Fits the power, and leaves each lag's `listening` and `interference` in the scratch memory.
#[inline(always)]
pub(super) fn fit<L: Lanes>(
    Fit { sounding, period, .. }: &Fit<'_>,
    gates: &[Gate<'_>],
    acf: &Rows<'_, [f32; 2]>,
    scratch: &mut (impl Memory<Scratch<L>> + ?Sized),
) -> PowerFit<L> {
    let lags = period.mode.lags;
    let (lag0_power, listening) = (period.lag0_power_of::<L>(gates), period.listening::<L>(gates));
    for pulse in 0..period.mode.pulses {
        scratch[pulse].pulse_power = lag0_power + period.overlap_power_of::<L>(gates, pulse);
    }

    let has_averages = L::mask(sounding.averages > 0.0);
    let samples = L::splat(2.0 * sounding.averages);
    let fluctuation = lag0_power * 2.0 / samples.sqrt();
    let log_fluctuation = math::ln(fluctuation);
    let (by_samples, by_lag0_power) = (Divisor::new(samples), Divisor::new(lag0_power));

    // An ACF ends at its first lag that has faded. Logarithms decide that, and none are needed past
    // the lag where every lane's power says so.
    let (mut may_go_on, mut lags_reached) = (L::mask(true), 0);
    for (index, lag) in lags.iter().enumerate() {
        let [first, second] = lag.pulses;
        let own_share = lag0_power.square()
            / (scratch[first as usize].pulse_power * scratch[second as usize].pulse_power);
        let slot = &mut scratch[index];
        slot.interference = own_share.recip();
        slot.listening = listening.at(index);
        let (real, imaginary) = acf.at::<L>(index);
        let power = (real.square() + imaginary.square()).sqrt();
        let measured = L::zero().lt(slot.listening) & !power.le(L::zero());
        let can_end = measured & has_averages & L::splat(MIN_OWN_POWER_SHARE).le(own_share);
        slot.pending[3..6].copy_from_slice(&[
            power,
            L::splat(1.0).or_zero(measured),
            L::splat(1.0).or_zero(can_end),
        ]);
        may_go_on = may_go_on & !(can_end & power.le(fluctuation));
        lags_reached += usize::from(may_go_on.any());
    }
    for index in 0..lags_reached {
        let slot = &mut scratch[index];
        let power = slot.pending[3];
        slot.pending[..3].copy_from_slice(&math::begin_ln(power));
        slot.sigma =
            lag0_power * by_samples.divide(by_lag0_power.divide(power).square() + slot.interference).sqrt();
    }
    for index in 0..lags_reached {
        let slot = &mut scratch[index];
        let [exponent, fraction, ratio, ..] = slot.pending;
        (slot.value, slot.alternative) = math::finish_ln([exponent, fraction, ratio]);
    }

    let (mut count, mut first_log_power) = (L::zero(), L::zero());
    let (mut above_fluctuation, mut varies) = (L::mask(true), L::mask(false));
    for index in 0..lags_reached {
        let slot = &mut scratch[index];
        let ([_, _, _, power, measured, can_end, _], log_power, log_error) =
            (slot.pending, slot.value, slot.alternative);
        above_fluctuation = above_fluctuation & !(L::zero().lt(can_end) & log_power.le(log_fluctuation));
        let kept = L::zero().lt(measured) & above_fluctuation;

        first_log_power = L::select(count.eq(L::zero()), log_power, first_log_power);
        varies = varies | (kept & !log_power.eq(first_log_power));
        count = count + L::splat(1.0).or_zero(kept);

        // RST takes the exponential of the rounded logarithm, which is not quite the power.
        slot.alternative = (slot.sigma / power.neg_mul_add(log_error, power)).or_zero(kept);
        slot.value = log_power.or_zero(kept);
        slot.sigma = slot.sigma.or_zero(kept);
    }

    // The values come from weights in power, and their errors from weights in log power.
    let (mut values, mut errors) = (Decay([Sums::new(); 2]), Decay([Sums::new(); 2]));
    for (index, lag) in lags[..lags_reached].iter().enumerate() {
        values.add(lag.time_s, scratch[index].value, scratch[index].sigma);
    }
    for (index, lag) in lags[..lags_reached].iter().enumerate() {
        errors.add(lag.time_s, L::zero(), scratch[index].alternative);
    }

    let mut exponential = with_errors(values.0[0].line(), errors.0[0].line());
    let mut gaussian = with_errors(values.0[1].line(), errors.0[1].line());
    for (index, lag) in lags[..lags_reached].iter().enumerate() {
        let (t, log_power, sigma) = (lag.time_s, scratch[index].value, scratch[index].sigma);
        let residual = log_power - exponential.intercept - exponential.slope * t;
        exponential.chi_squared = exponential.chi_squared + line::misfit(residual, sigma);
        let residual = log_power - gaussian.intercept - gaussian.slope * t * t;
        gaussian.chi_squared = gaussian.chi_squared + line::misfit(residual, sigma);
    }
    let usable = !has_averages | (L::splat(MIN_LAGS).le(count) & varies);
    PowerFit { exponential, gaussian, lags: count, usable }
}

#[inline(always)]
fn with_errors<L: Lanes>(values: Line<L>, errors: Line<L>) -> Line<L> {
    Line { intercept_variance: errors.intercept_variance, slope_variance: errors.slope_variance, ..values }
}
