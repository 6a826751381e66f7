//! A first guess at the slope of the ACF's phase, from the steps between neighbouring lags.

use core::f64::consts::{PI, TAU};

use super::{Scratch, truth};
use crate::fitting::Memory;
use crate::lanes::{Lanes, Mask};

/// The mean step of phase in a lag unit, without the steps that are two standard errors from it; or zero
/// if there are not three.
#[inline(always)]
pub(super) fn step_rad<L: Lanes>(lags: usize, scratch: &mut (impl Memory<Scratch<L>> + ?Sized)) -> L {
    const MIN_STEPS: f64 = 3.0;
    // Each lag keeps its step from the next lag back in the mode, and from the one before that.
    for index in 0..lags {
        scratch[index].pending[6] = L::from_fn(|lane| scratch[index].lag[lane].into());
    }
    for index in 1..lags {
        let [late, early, earlier] = [index, index - 1, index.saturating_sub(2)];
        let near = Step::between(&scratch[early], &scratch[late]);
        let far = Step::between(&scratch[earlier], &scratch[late]);
        let is_near = near.apart.eq(L::splat(2.0));
        scratch[index].pending[..6].copy_from_slice(&[
            near.units.or_zero(near.apart.eq(L::splat(1.0))),
            near.phase,
            near.weight,
            L::select(is_near, near.units, far.units.or_zero(far.apart.eq(L::splat(2.0)))),
            L::select(is_near, near.phase, far.phase),
            L::select(is_near, near.weight, far.weight),
        ]);
    }

    let (mut mean, mut tolerance, mut has_enough) = (L::zero(), L::zero(), L::mask(true));
    for _ in 0..2 {
        let [mut count, mut weights, mut sum, mut squares] = [L::zero(); 4];
        let mut is_wanted = L::mask(true);
        // Steps over two lag units count only where those over one are too few.
        for (units, first) in [(1.0, 0), (2.0, 0), (2.0, 3)] {
            if first == 0 {
                is_wanted = has_enough & count.lt(L::splat(MIN_STEPS));
            }
            for index in 1..if is_wanted.any() { lags } else { 0 } {
                let step = &scratch[index].pending[first..first + 3];
                let is_outlier = !mean.eq(L::zero()) & tolerance.lt((step[1] - mean).abs());
                let counts = is_wanted & step[0].eq(L::splat(units)) & !is_outlier;
                let (rate, weight) = ((step[1] * (1.0 / units)).or_zero(counts), step[2].or_zero(counts));
                (count, weights) = (count + truth::<L>(counts), weights + weight);
                (sum, squares) = (sum + rate * weight, squares + weight * rate.square());
            }
        }
        (mean, has_enough) = (sum / weights, L::splat(MIN_STEPS).le(count));
        let variance = (squares / weights - mean.square()) / (count - 1.0);
        tolerance = variance.sqrt().or_zero(L::zero().lt(variance)) * 2.0;
    }
    mean.or_zero(has_enough)
}

/// The change from one lag to a later one.
struct Step<L> {
    /// How far apart they are in the mode's lags.
    apart: L,
    /// The time between them, or zero unless both are good.
    units: L,
    phase: L,
    weight: L,
}

impl<L: Lanes> Step<L> {
    #[inline(always)]
    fn between(early: &Scratch<L>, late: &Scratch<L>) -> Self {
        let phase = late.value - early.value;
        Self {
            apart: late.pending[6] - early.pending[6],
            units: (late.units - early.units) * early.good * late.good,
            phase: phase - L::splat(TAU).times_sign_of(phase).or_zero(L::splat(PI).lt(phase.abs())),
            weight: ((early.magnitude + late.magnitude) * 0.5).square(),
        }
    }
}
