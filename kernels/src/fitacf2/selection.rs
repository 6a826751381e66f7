//! Choosing the lags to fit, and their weights.

use super::{Fit, Scratch, as_complex, is_set, truth};
use crate::fitting::{Gates, Lag, Memory, Products};
use crate::lanes::{Lanes, MAX_WIDTH, Mask};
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

/// Lists for each lane lag zero, and then the lags that were heard and not drowned by another gate's
/// echo. About a third are not, and every later loop is shorter by that. Returns the lists' lengths.
#[inline(always)]
pub(super) fn list_clear_lags<'a, L: Lanes>(
    gates: &Gates<'a, Fit<'a>>,
    scratch: &mut (impl Memory<Scratch<L>> + ?Sized),
) -> Lists<L> {
    let (mode, own) = (gates.layout.mode, gates.lag0_power::<L>());
    for pulse in 0..mode.pulses {
        scratch[pulse].flag = truth(own.lt(gates.overlap_power(pulse)));
    }
    // This stands for a time that is not in the pulse table.
    scratch[mode.pulses].flag = L::zero();

    let (mut word, mut lengths, mut has_lag0) = (L::zero(), [0; MAX_WIDTH], L::mask(false));
    for (index, &Lag { pulses: [early, late], .. }) in mode.lags.iter().enumerate() {
        let drowned = scratch[early as usize].flag + scratch[late as usize].flag;
        let is_clear = gates.listening(index, &mut word) & !is_set(drowned);
        has_lag0 = if index == 0 { is_clear } else { has_lag0 };
        // The rest of a short list holds lags too, which are read and then ignored.
        scratch[index].lag = [index as u16; MAX_WIDTH];
        let is_listed = truth::<L>(is_clear | L::mask(index == 0));
        for (lane, length) in lengths.iter_mut().enumerate().take(L::WIDTH) {
            scratch[*length].lag[lane] = index as u16;
            *length += usize::from(is_listed.lane(lane) > 0.0);
        }
    }
    Lists { lengths: L::from_fn(|lane| lengths[lane] as f64), has_lag0 }
}

#[derive(Clone, Copy)]
pub(super) struct Lists<L: Lanes> {
    lengths: L,
    /// Where lag zero is clear.
    has_lag0: L::Mask,
}

/// Copies the listed lags until every lane's have surely faded, and returns their number.
#[inline(always)]
fn survey<'a, L: Lanes>(
    gates: &Gates<'a, Fit<'a>>,
    lists: Lists<L>,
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
    while goes_on.any() {
        let (slot, is_clear) = (&mut scratch[count], if count == 0 { lists.has_lag0 } else { goes_on });
        let (real, imaginary) = products.each(|lane| slot.lag[lane].into());
        slot.units = L::from_fn(|lane| gates.layout.mode.lags[usize::from(slot.lag[lane])].units);
        (slot.good, slot.product) = (truth(is_clear), [real, imaginary]);
        let fades = is_clear & (real.square() + imaginary.square()).lt(faded);
        count += 1;
        (goes_on, has_faded) =
            (goes_on & !(fades & has_faded) & L::splat(count as f64).lt(lists.lengths), fades);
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
        slot.product = as_complex(slot.product);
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
