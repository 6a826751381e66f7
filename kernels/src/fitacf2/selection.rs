//! Choosing the lags to fit, and their weights.

use super::clear::Lists;
use super::{Fit, Scratch, as_complex, is_set, truth};
use crate::fitting::{Gates, Memory, Products};
use crate::lanes::{Lanes, Mask};
use crate::math;

/// The fewest lags that a fit may have.
pub(super) const MIN_LAGS: f64 = 5.0;
/// The weight of a lag that is lost in noise.
pub(super) const NEGLIGIBLE: f64 = 0.1;

#[derive(Clone, Copy)]
pub(super) struct Selection<L: Lanes> {
    /// Where lag zero is below the noise floor.
    pub is_silent: L::Mask,
    /// Where it is within its own fluctuation of the floor.
    pub is_weak: L::Mask,
    /// That fluctuation.
    fluctuation: L,
    floor: L,
    /// The number of good lags.
    pub count: L,
    /// No lane has a good lag from this place in its list on.
    pub end: usize,
}

/// Sums of the squared weights, times the lag to the power of 0, 1 and 2.
pub(super) type Moments<L> = [L; 3];

/// Copies the listed lags until every lane's have surely faded, and returns their number.
#[inline(always)]
fn survey<'a, L: Lanes>(
    gates: &Gates<'a, Fit<'a>>,
    mut lists: Lists<L>,
    products: &Products<'_, L>,
    scratch: &mut (impl Memory<Scratch<L>> + ?Sized),
) -> usize {
    let (floor, (real, imaginary)) = (gates.each::<L>(|fit| fit.floor), products.at(0));
    // Squares of sizes. A lag in the noise is given a weight that a tiny fluctuation may not cover.
    let fluctuation = (real.square() + imaginary.square()) / gates.each::<L>(|fit| fit.sounding.averages);
    let can_fade = L::splat(2.0 * NEGLIGIBLE * NEGLIGIBLE).lt(fluctuation);
    let faded = (L::select(fluctuation.lt(floor * floor.abs()), floor.square(), fluctuation) * 0.999)
        .or_zero(can_fade);

    let (mut has_faded, mut goes_on, mut count) = (L::mask(false), L::mask(true), 0);
    let (mode_lags, mut is_clear, mut left) = (gates.layout.mode.lags, lists.has_lag0, lists.lengths);
    while goes_on.any() {
        let (slot, lags) = (&mut scratch[count], lists.next(gates, mode_lags.len()));
        let (real, imaginary) = products.each(|lane| lags[lane]);
        slot.units = L::from_fn(|lane| mode_lags[lags[lane]].units);
        slot.lag.iter_mut().zip(lags).take(L::WIDTH).for_each(|(slot, lag)| *slot = lag as u16);
        (slot.good, slot.product) = (truth(is_clear), as_complex([real, imaginary]));
        let fades = is_clear & (real.square() + imaginary.square()).lt(faded);
        (count, left) = (count + 1, left - 1.0);
        goes_on = goes_on & !(fades & has_faded) & L::zero().lt(left);
        (has_faded, is_clear) = (fades, goes_on);
    }
    count
}

/// Marks the good lags: those that were heard clearly, do not stand out above the one before, and come
/// before two in a row have faded.
#[inline(always)]
pub(super) fn select<'a, L: Lanes>(
    gates: &Gates<'a, Fit<'a>>,
    lists: Lists<L>,
    products: &Products<'_, L>,
    scratch: &mut (impl Memory<Scratch<L>> + ?Sized),
) -> Selection<L> {
    let (floor, averages) = (gates.each::<L>(|fit| fit.floor), gates.each::<L>(|fit| fit.sounding.averages));
    let reach = survey(gates, lists, products, scratch);
    for index in 0..reach {
        let slot = &mut scratch[index];
        slot.pending[..3].copy_from_slice(&math::begin_hypot(slot.product[0], slot.product[1]));
    }
    for index in 0..reach {
        let slot = &mut scratch[index];
        slot.magnitude = math::finish_hypot([slot.pending[0], slot.pending[1], slot.pending[2]]);
        slot.weight = above(slot.magnitude, floor);
    }
    let first = scratch[0].weight;
    let fluctuation = first / averages.sqrt();
    let (is_silent, is_weak) = (scratch[0].magnitude.lt(floor), (first - fluctuation).lt(floor));

    let slack = first / (averages * 2.0).sqrt();
    let mut ceiling = first + floor * 2.0 + slack;
    let (mut earlier_ceiling, mut count, mut end) = (ceiling, L::zero(), 1);
    let (mut has_faded, mut has_ended, mut any_displaced) =
        (L::mask(false), is_silent | is_weak, L::mask(false));
    for index in 0..reach {
        let weight = scratch[index].weight;
        let is_clear = is_set(scratch[index].good) & !has_ended;
        let fades = is_clear & weight.le(fluctuation);
        let is_strong = is_clear & !fades;
        has_ended = has_ended | (fades & has_faded);
        has_faded = fades;

        // If the next lag stands out too, while falling, it was the one before that was too low.
        let stands_out = is_strong & ceiling.lt(weight);
        let mut displaces = stands_out & weight.lt(earlier_ceiling);
        if displaces.any() {
            let (lag, last) = (scratch[index].lag, gates.layout.mode.lags.len() - 1);
            let [real, imaginary] =
                as_complex(products.each(|lane| last.min(usize::from(lag[lane]) + 1)).into());
            let next = above(math::hypot(real, imaginary), floor);
            displaces = displaces & ceiling.lt(next) & next.lt(weight);
        }
        let is_added = is_strong & !stands_out;
        (scratch[index].good, scratch[index].flag) = (truth(is_added | displaces), truth(displaces));
        (count, any_displaced) = (count + truth::<L>(is_added), any_displaced | displaces);
        earlier_ceiling = L::select(is_strong, ceiling, earlier_ceiling);
        ceiling = L::select(is_strong, floor * 2.0 + weight + slack, ceiling);
        end = if (is_added | displaces).any() { index + 1 } else { end };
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
    Selection { is_silent, is_weak, fluctuation, floor, count, end }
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

    /// The least weight of a lag that is clear of the noise.
    #[inline(always)]
    pub fn least_weight(&self) -> L {
        self.fluctuation + above(self.floor, L::zero())
    }

    /// Settles the weights, and sums them. Lag zero always counts, and the other bad lags weigh nothing.
    #[inline(always)]
    pub fn weigh<'a>(
        &self,
        gates: &Gates<'a, Fit<'a>>,
        scratch: &mut (impl Memory<Scratch<L>> + ?Sized),
    ) -> Moments<L> {
        let first =
            above(scratch[0].weight - gates.each::<L>(|fit| fit.sounding.search_noise), self.fluctuation);
        scratch[0].weight = first;
        let mut moments = [first.square(), L::zero(), L::zero()];
        for index in 1..self.end {
            let slot = &mut scratch[index];
            slot.weight = slot.weight.or_zero(is_set(slot.good));
            let terms = terms(slot.weight, slot.units);
            moments = [moments[0] + terms[0], moments[1] + terms[1], moments[2] + terms[2]];
        }
        moments
    }
}

/// What one lag adds to the moments.
#[inline(always)]
pub(super) fn terms<L: Lanes>(weight: L, lag: L) -> Moments<L> {
    [weight.square(), weight.square() * lag, weight.square() * lag * lag]
}
