//! Lag selection, and the exponential and Gaussian fits to the decay of power.

use super::line::{self, Line, Sums};
use super::{Fit, Scratch};
use crate::fitting::{Gates, Memory, Period};
use crate::lanes::{Divisor, Lanes, Mask};
use crate::math;

/// The fewest lags that a gate may have.
const MIN_LAGS: f64 = 3.0;
/// A lag can end the ACF only if at least this share of its power is the gate's own.
pub const MIN_OWN_POWER_SHARE: f64 = 0.25;

pub(super) struct PowerFit<L: Lanes> {
    /// Log power against time.
    pub exponential: Line<L>,
    /// Log power against time squared.
    pub gaussian: Line<L>,
    pub lags: L,
    /// Whether the gate has enough lags, and they are not all equal.
    pub usable: L::Mask,
}

impl Fit<'_> {
    /// About how many lags the power fit of a candidate will go through; or `None` if surely too few.
    #[inline(always)]
    pub fn length(&self, gate: usize, acf: &[[f32; 2]]) -> Option<usize> {
        let Period { mode, lag0_power, overlap_power, .. } = self.period;
        let own = lag0_power[gate];
        let all_power = |pulse: u32| own + overlap_power[pulse as usize * lag0_power.len() + gate];
        // The margins leave every close case to the fit.
        let faded =
            if self.sounding.averages > 0.0 { 1.999 * own * own / self.sounding.averages } else { 0.0 };
        for (index, (lag, &[real, imaginary])) in mode.lags.iter().zip(acf).enumerate() {
            let square = f64::from(real * real + imaginary * imaginary);
            if square < faded && square > 1e-30 && mode.is_listening(gate, index) {
                let own_share = own * own / (all_power(lag.pulses[0]) * all_power(lag.pulses[1]));
                if own > 0.0 && MIN_OWN_POWER_SHARE <= own_share {
                    return (index as f64 >= MIN_LAGS).then_some(index);
                }
            }
        }
        Some(mode.lags.len())
    }
}

/// The sums of the exponential and the Gaussian fit.
#[derive(Clone, Copy)]
struct Decay<L>([Sums<L>; 2]);

impl<L: Lanes> Decay<L> {
    #[inline(always)]
    fn add(&mut self, t: f64, log_power: L, variance: Divisor<L>) {
        self.0[0].add(t, t * t, log_power, variance);
        self.0[1].add(t * t, t * t * t * t, log_power, variance);
    }
}

/// Fits the power, and leaves each lag's `product`, `listening` and `interference` in the scratch memory.
#[inline(always)]
pub(super) fn fit<'a, L: Lanes>(
    gates: &Gates<'a, Fit<'a>>,
    samples: L,
    scratch: &mut (impl Memory<Scratch<L>> + ?Sized),
) -> PowerFit<L> {
    let (lags, lag0_power, acf) =
        (gates.layout.mode.lags, gates.lag0_power::<L>(), gates.products::<L>(false));
    for pulse in 0..gates.layout.mode.pulses {
        scratch[pulse].value = lag0_power + gates.overlap_power::<L>(pulse);
    }

    let (has_averages, fluctuation) = (L::zero().lt(samples), lag0_power * 2.0 / samples.sqrt());
    let log_fluctuation = math::ln(fluctuation);
    let (by_samples, by_lag0_power) = (Divisor::new(samples), Divisor::new(lag0_power));

    // An ACF ends at its first lag that has faded. Logarithms decide that, and none are needed past
    // the lag where every lane's power says so.
    let (mut may_go_on, mut lags_reached, mut word) = (L::mask(true), 0, L::zero());
    for (index, lag) in lags.iter().enumerate() {
        let all_power = scratch[lag.pulses[0] as usize].value * scratch[lag.pulses[1] as usize].value;
        let (own_share, slot) = (lag0_power.square() / all_power, &mut scratch[index]);
        let estimate = all_power * by_lag0_power.reciprocal().square();
        slot.interference = Divisor::near(own_share, estimate, L::mask(true)).reciprocal();
        let (is_listening, (real, imaginary)) = (gates.listening(index, &mut word), acf.at(index));
        (slot.listening, slot.product) = (L::splat(1.0).or_zero(is_listening), [real, imaginary]);
        let power = (real.square() + imaginary.square()).sqrt();
        let measured = is_listening & !power.le(L::zero());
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
        let slot = &mut scratch[index];
        slot.variance = line::variance(slot.sigma);
        values.add(lag.time_s, slot.value, slot.variance);
    }
    for (index, lag) in lags[..lags_reached].iter().enumerate() {
        let Scratch { alternative: sigma, variance, pending, .. } = &scratch[index];
        let estimate = variance.reciprocal() * pending[3].square();
        errors.add(lag.time_s, L::zero(), Divisor::near(sigma.square(), estimate, line::counts(*sigma)));
    }

    let mut exponential = with_errors(values.0[0].line(), errors.0[0].line());
    let mut gaussian = with_errors(values.0[1].line(), errors.0[1].line());
    for (index, lag) in lags[..lags_reached].iter().enumerate() {
        let (t, Scratch { value: log_power, sigma, variance, .. }) = (lag.time_s, scratch[index]);
        let residual = log_power - exponential.intercept - exponential.slope * t;
        exponential.chi_squared = exponential.chi_squared + line::misfit(residual, sigma, variance);
        let residual = log_power - gaussian.intercept - gaussian.slope * t * t;
        gaussian.chi_squared = gaussian.chi_squared + line::misfit(residual, sigma, variance);
    }
    let usable = !has_averages | (L::splat(MIN_LAGS).le(count) & varies);
    PowerFit { exponential, gaussian, lags: count, usable }
}

#[inline(always)]
fn with_errors<L: Lanes>(values: Line<L>, errors: Line<L>) -> Line<L> {
    Line { intercept_variance: errors.intercept_variance, slope_variance: errors.slope_variance, ..values }
}
