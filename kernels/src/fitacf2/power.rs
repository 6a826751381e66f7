//! The exponential and Gaussian fits to the decay of power.

use super::selection::{Moments, terms};
use super::{Line, Scratch, is_set, replace, truth};
use crate::fitting::Memory;
use crate::lanes::Lanes;
use crate::math;

/// With fewer strong lags, the decay is read from the first lag and the last.
const MIN_LAGS: f64 = 3.0;

/// Log power at lag zero, and its rate of decay.
pub(super) struct PowerFit<L: Lanes> {
    /// Against time.
    pub exponential: Line<L>,
    /// Against time squared.
    pub gaussian: Line<L>,
    /// The number of good lags that are clear of the noise.
    pub lags: L,
    /// Where those are too few, and the power at lag zero is under 1.
    pub is_faint: L::Mask,
}

#[inline(always)]
pub(super) fn fit<L: Lanes>(
    lags: usize,
    unit: f64,
    least_weight: L,
    [mut m0, mut m1, mut m2]: Moments<L>,
    scratch: &mut (impl Memory<Scratch<L>> + ?Sized),
) -> PowerFit<L> {
    for index in 0..lags {
        let slot = &mut scratch[index];
        slot.pending[..3].copy_from_slice(&math::begin_ln(slot.weight));
        slot.flag = slot.good.or_zero(slot.weight.lt(least_weight));
    }
    for index in 0..lags {
        let slot = &mut scratch[index];
        let (log, _) = math::finish_ln([slot.pending[0], slot.pending[1], slot.pending[2]]);
        slot.value = L::select(slot.weight.lt(L::splat(f64::INFINITY)), log, slot.weight);
    }

    // Lag zero is always in the sums, and the weak lags are taken out of the moments again.
    let Scratch { weight, value: lag0_log, good, flag, .. } = scratch[0];
    let (mut logs, mut m4) = ([weight.square() * lag0_log, L::zero(), L::zero()], L::zero());
    let (mut later_lags, mut last_lag) = (L::zero(), L::zero());
    for index in 1..lags {
        let slot = &scratch[index];
        let is_strong = slot.flag.lt(slot.good);
        let (log, strong) =
            (slot.value.or_zero(is_strong), terms(slot.weight.or_zero(is_strong), slot.units));
        logs = [logs[0] + strong[0] * log, logs[1] + strong[1] * log, logs[2] + strong[2] * log];
        m4 = m4 + strong[2] * (slot.units * slot.units);
        let weak = terms(slot.weight.or_zero(is_set(slot.flag)), slot.units);
        (m0, m1, m2) = (m0 - weak[0], m1 - weak[1], m2 - weak[2]);
        later_lags = later_lags + truth::<L>(is_strong);
        last_lag = L::select(is_set(slot.good), slot.units, last_lag);
    }
    let count = later_lags + good - flag;
    let mut decays = [
        Decay::new(unit, [m0, m1, m2], [logs[0], logs[1]]),
        Decay::new(unit * unit, [m0, m2, m4], [logs[0], logs[2]]),
    ];

    let mut weights = L::zero();
    for index in 0..lags {
        let slot = &scratch[index];
        let is_strong = slot.flag.lt(slot.good);
        decays[0].add_residual(slot.units, slot, is_strong);
        decays[1].add_residual(slot.units * slot.units, slot, is_strong);
        weights = weights + slot.weight.or_zero(is_strong);
    }
    let is_sparse = count.lt(L::splat(MIN_LAGS));
    let has_errors = !is_sparse & L::splat(MIN_LAGS).le(later_lags);
    let mut exponential = decays[0].line(weights / count, count, has_errors);
    let mut gaussian = decays[1].line(weights / count, count, has_errors);
    for (line, span) in
        [(&mut exponential, last_lag * unit), (&mut gaussian, last_lag.square() * (unit * unit))]
    {
        let unknown = L::splat(f64::INFINITY);
        replace(is_sparse, &mut line.intercept, [lag0_log, unknown]);
        replace(is_sparse, &mut line.slope, [lag0_log / span, unknown]);
    }
    PowerFit { exponential, gaussian, lags: count, is_faint: is_sparse & lag0_log.lt(L::zero()) }
}

/// The fit of `log = intercept - rate * x * unit`, where `x` is the lag or its square.
struct Decay<L> {
    unit: f64,
    moments: Moments<L>,
    intercept: L,
    rate: L,
    squares: L,
}

impl<L: Lanes> Decay<L> {
    /// From the moments in `x`, and the weighted sums of `log` and of `x * log`.
    #[inline(always)]
    fn new(unit: f64, moments @ [m0, m1, m2]: Moments<L>, [y, xy]: [L; 2]) -> Self {
        let determinant = m1 * unit * unit * m1 - m0 * (unit * unit) * m2;
        let intercept = (m1 * unit * unit * xy - y * (unit * unit) * m2) / determinant;
        let rate = (m0 * unit * xy - y * unit * m1) / determinant;
        Self { unit, moments, intercept, rate, squares: L::zero() }
    }

    #[inline(always)]
    fn add_residual(&mut self, x: L, slot: &Scratch<L>, counts: L::Mask) {
        let residual = slot.value - (self.intercept - self.rate * (x * self.unit));
        self.squares = self.squares + (slot.weight.square() * residual.square()).or_zero(counts);
    }

    #[inline(always)]
    fn line(&self, mean_weight: L, count: L, has_errors: L::Mask) -> Line<L> {
        let ([m0, m1, m2], unknown) = (self.moments, L::splat(f64::INFINITY));
        let (deviation, spread) = ((self.squares / m0 * count / (count - 2.0)).sqrt(), m0 * m2 - m1 * m1);
        let (error, is_known) = (deviation * mean_weight, has_errors & !spread.le(L::zero()));
        let rate_error = error * (m0 / (spread * (self.unit * self.unit))).sqrt();
        Line {
            intercept: [self.intercept, L::select(is_known, error * (m2 / spread).sqrt(), unknown)],
            slope: [self.rate, L::select(is_known, rate_error, unknown)],
            deviation: L::select(is_known, deviation, unknown),
        }
    }
}
