//! Choosing the lags to fit, and their weights.

use super::{Fit, Scratch, as_complex, is_set, truth};
use crate::fitting::{Gate, Memory, Period, Rows};
use crate::lanes::{Lanes, Mask};
use crate::math;

/// The fewest lags that a fit may have.
const MIN_LAGS: f64 = 5.0;
/// The weight of a lag that is lost in noise.
pub(super) const NEGLIGIBLE: f64 = 0.1;

#[derive(Clone, Copy)]
pub(super) struct Selection<L: Lanes> {
    /// Where lag zero is below the noise floor.
    pub is_silent: L::Mask,
    /// Where it is within its own fluctuation of the floor.
    pub is_weak: L::Mask,
    /// That fluctuation.
    pub fluctuation: L,
    /// The number of good lags.
    pub count: L,
    /// No lane has a good lag from here on.
    pub end: usize,
}

/// Sums of the squared weights, times the lag to the power of 0, 1 and 2.
pub(super) type Moments<L> = [L; 3];

#[inline(always)]
pub(super) fn find_drowned_pulses<L: Lanes>(
    period: &Period<'_>,
    gates: &[Gate<'_>],
    scratch: &mut (impl Memory<Scratch<L>> + ?Sized),
) {
    let own = period.lag0_power_of::<L>(gates);
    for pulse in 0..period.mode.pulses {
        scratch[pulse].drowned = truth(own.lt(period.overlap_power_of(gates, pulse)));
    }
    // This stands for a time that is not in the pulse table.
    scratch[period.mode.pulses].drowned = L::zero();
}

/// Marks the good lags: those that were heard clearly, do not stand out above the one before, and come
/// before two in a row have faded.
#[inline(always)]
pub(super) fn select<L: Lanes>(
    Fit { sounding, period, floor, .. }: &Fit<'_>,
    gates: &[Gate<'_>],
    products: &Rows<'_, [f32; 2]>,
    scratch: &mut (impl Memory<Scratch<L>> + ?Sized),
) -> Selection<L> {
    let (lags, listening, floor) = (period.mode.lags, period.listening::<L>(gates), L::splat(*floor));
    let first = measure(products, 0, floor, &mut scratch[0]);
    let fluctuation = first / Lanes::sqrt(sounding.averages);
    let (is_silent, is_weak) = (scratch[0].magnitude.lt(floor), (first - fluctuation).lt(floor));

    let slack = first / Lanes::sqrt(2.0 * sounding.averages);
    let mut ceiling = first + floor * 2.0 + slack;
    let (mut earlier_ceiling, mut count, mut end) = (ceiling, L::zero(), 0);
    let (mut has_faded, mut has_ended, mut any_displaced) =
        (L::mask(false), is_silent | is_weak, L::mask(false));
    while end < lags.len() && (!has_ended).any() {
        let (weight, [early, late]) = (scratch[end].weight, lags[end].pulses);
        let next = if end + 1 < lags.len() {
            measure(products, end + 1, floor, &mut scratch[end + 1])
        } else {
            weight
        };
        let drowned = scratch[early as usize].drowned + scratch[late as usize].drowned;
        let is_clear = drowned.lt(listening.at(end)) & !has_ended;
        let fades = is_clear & weight.le(fluctuation);
        let is_strong = is_clear & !fades;
        has_ended = has_ended | (fades & has_faded);
        has_faded = fades | (has_faded & !is_clear);

        // If the next lag stands out too, while falling, it was the one before that was too low.
        let stands_out = is_strong & ceiling.lt(weight);
        let displaces = stands_out & weight.lt(earlier_ceiling) & ceiling.lt(next) & next.lt(weight);
        let is_added = is_strong & !stands_out;
        (scratch[end].good, scratch[end].flag) = (truth(is_added | displaces), truth(displaces));
        (count, any_displaced) = (count + truth::<L>(is_added), any_displaced | displaces);
        earlier_ceiling = L::select(is_strong, ceiling, earlier_ceiling);
        ceiling = L::select(is_strong, floor * 2.0 + weight + slack, ceiling);
        end += 1;
    }
    if any_displaced.any() {
        let mut is_displaced = L::mask(false);
        for index in (0..end).rev() {
            let slot = &mut scratch[index];
            let was_good = is_set(slot.good);
            slot.good = slot.good.or_zero(!is_displaced);
            is_displaced = is_set(slot.flag) | (is_displaced & !was_good);
        }
    }
    Selection { is_silent, is_weak, fluctuation, count, end }
}

#[inline(always)]
fn measure<L: Lanes>(products: &Rows<'_, [f32; 2]>, lag: usize, floor: L, slot: &mut Scratch<L>) -> L {
    let (real, imaginary) = as_complex(products.at::<L>(lag));
    slot.magnitude = math::hypot(real, imaginary);
    slot.weight = above(slot.magnitude, floor);
    slot.weight
}

#[inline(always)]
fn above<L: Lanes>(weight: L, least: L) -> L {
    L::select(weight.le(least), L::splat(NEGLIGIBLE), weight)
}

impl<L: Lanes> Selection<L> {
    #[inline(always)]
    pub fn is_usable(&self) -> L::Mask {
        L::splat(MIN_LAGS).le(self.count)
    }

    /// Settles the weights, and sums them. Lag zero always counts, and the other bad lags weigh nothing.
    #[inline(always)]
    pub fn weigh(&self, fit: &Fit<'_>, scratch: &mut (impl Memory<Scratch<L>> + ?Sized)) -> Moments<L> {
        let first = above(scratch[0].weight - fit.sounding.search_noise, self.fluctuation);
        scratch[0].weight = first;
        let mut moments = [first.square(), L::zero(), L::zero()];
        for (index, lag) in fit.period.mode.lags[..self.end].iter().enumerate().skip(1) {
            let slot = &mut scratch[index];
            slot.weight = slot.weight.or_zero(is_set(slot.good));
            let terms = terms(slot.weight, lag.units);
            moments = [moments[0] + terms[0], moments[1] + terms[1], moments[2] + terms[2]];
        }
        moments
    }
}

/// What one lag adds to the moments.
#[inline(always)]
pub(super) fn terms<L: Lanes>(weight: L, lag: f64) -> Moments<L> {
    [weight.square(), weight.square() * lag, weight.square() * lag * lag]
}
