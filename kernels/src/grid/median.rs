//! The median and spread of some echoes, without their outliers.
//!
//! Velocity, power and width are worked on side by side. The spare fourth value goes through every
//! step and is stored, since the compiler makes whole vectors only of values that are all used.

use super::{Sample, sort};
use crate::lanes::Lanes;

/// The least spread that velocity, power and width are taken to have.
const MIN_SPREAD: Fields = [100.0, 1.0, 1.0, 1.0];

/// A value for velocity, power and width, and a spare one.
type Fields = [f64; 4];

plain_data! {
    /// A filtered echo.
    pub struct Median {
        /// Its velocity, power and width.
        pub value: Sample,
        /// The variance of each, by which it is weighted. The first is zero if there is no echo.
        pub variance: Fields,
    }
}

impl Median {
    /// Whether there is an echo. If not, the values mean nothing.
    #[inline(always)]
    pub fn is_present(&self) -> bool {
        self.variance[0] != 0.0
    }

    /// Marks it as no echo.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.variance[0] = 0.0;
    }
}

/// Working memory for the median of one gate.
#[derive(Debug)]
pub struct Scratch<'a> {
    pub(super) found: &'a mut [u32],
    sorted: &'a mut [u32],
    spare: &'a mut [u32],
    few: [[Sample; sort::FEW]; 2],
}

impl<'a> Scratch<'a> {
    /// Uses `memory`, which has at least [`Beam::scratch_len`](super::Beam::scratch_len) values.
    #[inline(always)]
    pub fn new(memory: &'a mut [u32]) -> Self {
        let (found, rest) = memory.split_at_mut(memory.len() / 3);
        let (sorted, spare) = rest.split_at_mut(found.len());
        Self { found, sorted, spare, few: [[[0.0; 4]; sort::FEW]; 2] }
    }
}

#[inline(always)]
fn each<T>(value: impl Fn(usize) -> T) -> [T; 4] {
    [value(0), value(1), value(2), value(3)]
}

#[inline(always)]
fn widen(sample: &Sample) -> Fields {
    each(|field| sample[field].into())
}

/// The standard deviation, or zero if it is not a number.
#[inline(always)]
fn deviation(squares: f64, count: f64) -> f64 {
    let variance = squares / count;
    Lanes::sqrt(if variance > 0.0 { variance } else { 0.0 })
}

/// The values within two standard deviations of the mean.
struct Inliers {
    mean: Fields,
    reach: Fields,
}

impl Inliers {
    #[inline(always)]
    fn of<'a>(samples: impl ExactSizeIterator<Item = &'a Sample> + Clone) -> Self {
        let (mut total, mut squares, count) = ([0.0; 4], [0.0; 4], samples.len() as f64);
        for value in samples.clone().map(widen) {
            total = each(|field| total[field] + value[field]);
        }
        let mean = each(|field| total[field] / count);
        for value in samples.map(widen) {
            squares = each(|field| squares[field] + (value[field] - mean[field]).square());
        }
        Self { mean, reach: each(|field| 2.0 * deviation(squares[field], count)) }
    }

    /// For each field, `amount` if the value is an inlier and zero if not.
    #[inline(always)]
    fn keep(&self, value: Fields, amount: Fields) -> Fields {
        each(|field| {
            let is_outlier = Lanes::abs(value[field] - self.mean[field]) > self.reach[field];
            if is_outlier { 0.0 } else { amount[field] }
        })
    }

    /// The middle inlier of each field in this order, and the inliers' variance.
    #[inline(always)]
    fn summarise<'a>(&self, sorted: impl Iterator<Item = &'a Sample> + Clone) -> Median {
        let (mut total, mut count) = ([0.0; 4], [0.0; 4]);
        for value in sorted.clone().map(widen) {
            let (kept, one) = (self.keep(value, value), self.keep(value, [1.0; 4]));
            total = each(|field| total[field] + kept[field]);
            count = each(|field| count[field] + one[field]);
        }
        let mean = each(|field| total[field] / count[field]);
        let (mut middle, mut squares, mut to_middle) = ([0.0; 4], [0.0; 4], count);
        for value in sorted.map(widen) {
            let square = self.keep(value, each(|field| (value[field] - mean[field]).square()));
            let step = self.keep(value, [2.0; 4]);
            squares = each(|field| squares[field] + square[field]);
            // The last value to be taken is the inlier that has half of the others before it.
            middle = each(|field| if to_middle[field] >= 0.0 { value[field] } else { middle[field] });
            to_middle = each(|field| to_middle[field] - step[field]);
        }
        let spread = each(|field| deviation(squares[field], count[field]));
        let spread =
            each(|field| if spread[field] < MIN_SPREAD[field] { MIN_SPREAD[field] } else { spread[field] });
        Median { value: each(|field| middle[field] as f32), variance: each(|field| spread[field].square()) }
    }
}

/// Finds the median of the samples at the first `count` places that the scratch memory has found.
///
/// RST quirk (`FilterRadarScan`): power and width are put in order of velocity too, so theirs is
/// not a true median. Sorting each by itself would change nearly every `vector.pwr.median`.
#[inline(always)]
pub(super) fn find<L: Lanes>(
    samples: &[Sample],
    count: usize,
    scratch: &mut Scratch<'_>,
    median: &mut Median,
) {
    let Scratch { found, sorted, spare, few: [few, few_sorted] } = scratch;
    let at = |&place: &u32| &samples[place as usize];
    if count <= sort::FEW {
        let mut velocities = [0.0; sort::FEW];
        for (index, sample) in found[..count].iter().map(at).enumerate() {
            (few[index], velocities[index]) = (*sample, sample[0]);
        }
        let inliers = Inliers::of(few[..count].iter());
        if !inliers.mean[0].is_nan() {
            sort::few::<L>(&velocities, &few[..count], few_sorted);
            *median = inliers.summarise(few_sorted[..count].iter());
            return;
        }
    }

    // With a NaN velocity the order depends on which echoes are sorted, so each field needs its own.
    let inliers = Inliers::of(found[..count].iter().map(at));
    let is_ordered = !inliers.mean[0].is_nan();
    for field in 0..if is_ordered { 1 } else { 3 } {
        let mut len = 0;
        for place in &found[..count] {
            sorted[len] = *place;
            len += usize::from(is_ordered || inliers.keep(widen(at(place)), [1.0; 4])[field] != 0.0);
        }
        sort::merging(samples, &mut sorted[..len], spare);
        let summary = inliers.summarise(sorted[..len].iter().map(at));
        if is_ordered {
            *median = summary;
        } else {
            (median.value[field], median.variance[field]) = (summary.value[field], summary.variance[field]);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;

    fn median(samples: &[Sample]) -> Median {
        let (mut memory, mut median) = (Vec::from_iter(0..3 * samples.len() as u32), Median::default());
        find::<f64>(samples, samples.len(), &mut Scratch::new(&mut memory), &mut median);
        median
    }

    #[test]
    fn an_outlier_is_left_out_and_power_follows_velocity() {
        let velocities = [500.0, 100.0, 9000.0, 300.0, 700.0, 900.0, 1100.0, 1300.0];
        let powers = [10.0, 12.0, 10.0, 12.0, 10.0, 12.0, 10.0, 12.0];
        let samples: Vec<Sample> = velocities.iter().zip(powers).map(|(&v, p)| [v, p, 50.0, 0.0]).collect();
        let expected = Median { value: [700.0, 12.0, 50.0, 0.0], variance: [160_000.0, 1.0, 1.0, 1.0] };
        assert_eq!(median(&samples), expected);
    }

    #[test]
    fn a_nan_velocity_leaves_the_least_variance() {
        let result = median(&[[f32::NAN, 1.0, 1.0, 0.0], [900.0, 2.0, 1.0, 0.0], [50.0, 3.0, 1.0, 0.0]]);
        assert_eq!((result.value, result.variance[0]), ([50.0, 3.0, 1.0, 0.0], 10_000.0));
    }
}
