//! The median and spread of some echoes, without their outliers.
//!
//! Velocity, power and width are worked on side by side, so that the compiler makes a vector of them.

use super::{Sample, sort};
use crate::lanes::Lanes;

/// The least spread that velocity, power and width are taken to have.
const MIN_SPREAD: Triple = [100.0, 1.0, 1.0, 1.0];

/// A value for velocity, power and width, and a spare one.
type Triple = [f64; 4];

plain_data! {
    /// A filtered echo.
    pub struct Median {
        /// Its velocity, power and width.
        pub value: [f32; 3],
        /// 1 if there is an echo. If 0, the other fields mean nothing.
        pub present: u32,
        /// The variance of each, by which it is weighted.
        pub variance: [f64; 3],
    }
}

/// Working memory for the median of one gate.
#[derive(Debug)]
pub struct Scratch<'a> {
    pub(super) found: &'a mut [u32],
    pub(super) sorted: &'a mut [u32],
    pub(super) spare: &'a mut [u32],
}

impl<'a> Scratch<'a> {
    /// Uses `memory`, which has at least [`Beam::scratch_len`](super::Beam::scratch_len) values.
    #[inline(always)]
    pub fn new(memory: &'a mut [u32]) -> Self {
        let (found, rest) = memory.split_at_mut(memory.len() / 3);
        let (sorted, spare) = rest.split_at_mut(found.len());
        Self { found, sorted, spare }
    }
}

#[inline(always)]
fn each<T>(value: impl Fn(usize) -> T) -> [T; 4] {
    [value(0), value(1), value(2), value(3)]
}

#[inline(always)]
fn widen(sample: &Sample) -> Triple {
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
    mean: Triple,
    reach: Triple,
}

impl Inliers {
    #[inline(always)]
    fn of(samples: &[Sample], places: &[u32]) -> Self {
        let (mut total, mut squares, count) = ([0.0; 4], [0.0; 4], places.len() as f64);
        for &place in places {
            let value = widen(&samples[place as usize]);
            total = each(|field| total[field] + value[field]);
        }
        let mean = each(|field| total[field] / count);
        for &place in places {
            let value = widen(&samples[place as usize]);
            squares = each(|field| squares[field] + (value[field] - mean[field]).square());
        }
        Self { mean, reach: each(|field| 2.0 * deviation(squares[field], count)) }
    }

    /// For each field, `amount` if the value is an inlier and zero if not.
    #[inline(always)]
    fn keep(&self, value: Triple, amount: Triple) -> Triple {
        each(|field| {
            let is_outlier = Lanes::abs(value[field] - self.mean[field]) > self.reach[field];
            if is_outlier { 0.0 } else { amount[field] }
        })
    }

    /// The middle inlier of each field in this order, and the inliers' variance.
    #[inline(always)]
    fn summarise(&self, samples: &[Sample], order: &[u32]) -> (Triple, Triple) {
        let (mut total, mut count) = ([0.0; 4], [0.0; 4]);
        for &place in order {
            let value = widen(&samples[place as usize]);
            let (kept, one) = (self.keep(value, value), self.keep(value, [1.0; 4]));
            total = each(|field| total[field] + kept[field]);
            count = each(|field| count[field] + one[field]);
        }
        let mean = each(|field| total[field] / count[field]);
        let (mut middle, mut squares, mut to_middle) = ([0.0; 4], [0.0; 4], count);
        for &place in order {
            let value = widen(&samples[place as usize]);
            let square = self.keep(value, each(|field| (value[field] - mean[field]).square()));
            let step = self.keep(value, [2.0; 4]);
            squares = each(|field| squares[field] + square[field]);
            // The last value to be taken is the inlier that has half of the others before it.
            middle = each(|field| if to_middle[field] >= 0.0 { value[field] } else { middle[field] });
            to_middle = each(|field| to_middle[field] - step[field]);
        }
        let spread = each(|field| deviation(squares[field], count[field]));
        (
            middle,
            each(|field| {
                if spread[field] < MIN_SPREAD[field] { MIN_SPREAD[field] } else { spread[field] }.square()
            }),
        )
    }
}

/// The median of the samples at these places.
///
/// RST quirk (`FilterRadarScan`): power and width are put in order of velocity too, so theirs is
/// not a true median. Sorting each by itself would change nearly every `vector.pwr.median`.
#[inline(always)]
pub(super) fn of(samples: &[Sample], places: &[u32], order: &mut [u32], spare: &mut [u32]) -> Median {
    let inliers = Inliers::of(samples, places);
    let mut median = Median { present: 1, ..Median::default() };
    // With a NaN velocity the order depends on which echoes are sorted, so each field needs its own.
    let is_ordered = inliers.mean[0].is_finite();
    for pass in 0..if is_ordered { 1 } else { 3 } {
        let mut count = places.len();
        if is_ordered && count <= sort::FEW {
            sort::few(samples, places, order);
        } else {
            count = 0;
            for &place in places {
                let [velocity, power, width, _] = inliers.keep(widen(&samples[place as usize]), [1.0; 4]);
                order[count] = place;
                count += usize::from(is_ordered || [velocity, power, width][pass] != 0.0);
            }
            sort::merging(samples, &mut order[..count], spare);
        }
        let (middle, variance) = inliers.summarise(samples, &order[..count]);
        for field in 0..3 {
            if is_ordered || field == pass {
                (median.value[field], median.variance[field]) = (middle[field] as f32, variance[field]);
            }
        }
    }
    median
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;

    fn median(samples: &[Sample]) -> Median {
        let places: Vec<u32> = (0..samples.len() as u32).collect();
        of(samples, &places, &mut places.clone(), &mut places.clone())
    }

    #[test]
    fn an_outlier_is_left_out_and_power_follows_velocity() {
        let velocities = [500.0, 100.0, 9000.0, 300.0, 700.0, 900.0, 1100.0, 1300.0];
        let powers = [10.0, 12.0, 10.0, 12.0, 10.0, 12.0, 10.0, 12.0];
        let samples: Vec<Sample> = velocities.iter().zip(powers).map(|(&v, p)| [v, p, 50.0, 0.0]).collect();
        let expected = Median { value: [700.0, 12.0, 50.0], present: 1, variance: [160_000.0, 1.0, 1.0] };
        assert_eq!(median(&samples), expected);
    }

    #[test]
    fn a_nan_velocity_leaves_the_least_variance() {
        let result = median(&[[f32::NAN, 1.0, 1.0, 0.0], [900.0, 2.0, 1.0, 0.0], [50.0, 3.0, 1.0, 0.0]]);
        assert_eq!((result.value, result.variance[0]), ([50.0, 3.0, 1.0], 10_000.0));
    }
}
