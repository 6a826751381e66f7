//! The median and spread of some echoes, without their outliers.
//!
//! Gates that have equally many echoes are worked on together. A slot holds one echo of each gate,
//! and each lane follows one field of one gate down the slots, so every sum keeps RST's order.

use core::ops::Range;

use super::{Sample, sort};
use crate::lanes::{Lanes, MAX_WIDTH, Mask};

/// The most gates that are worked on together.
pub(super) const GROUP: usize = MAX_WIDTH;
/// Velocity, power and width.
pub(super) const FIELDS: usize = 3;
/// The least standard deviation that each is taken to have: 100 m/s, 1 dB and 1 m/s.
const MIN_SPREAD: [f64; FIELDS] = [100.0, 1.0, 1.0];

/// The fields of each gate in turn, and room for the rest of the last one's [`Sample`].
pub(super) type Values = [f32; 4 * GROUP];
/// A number for each field of each gate.
type Totals = [f64; FIELDS * GROUP];

plain_data! {
    /// A filtered echo.
    pub struct Median {
        /// Its velocity, power and width.
        pub value: [f64; FIELDS],
        /// The variance of each, by which it is weighted.
        pub variance: [f64; FIELDS],
    }
}

impl Median {
    /// An echo as it is gridded without the filter. As in RST, only its velocity has an error.
    #[inline(always)]
    pub(super) fn unfiltered([velocity, power, width, error]: Sample) -> Self {
        Self {
            value: [velocity.into(), power.into(), width.into()],
            variance: [f64::from(error).at_least(MIN_SPREAD[0]).square(), 1.0, 1.0],
        }
    }
}

/// Working memory for one echo of each gate of a group.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
#[cfg_attr(not(target_arch = "nvptx64"), repr(align(64)))]
pub struct Slot {
    pub(super) values: Values,
    pub(super) sorted: Values,
    /// 1 if the sorted value is an inlier, and 0 if not.
    weights: Totals,
    pub(super) order: sort::Order,
}

impl Slot {
    /// Stores a gate's echo with one move. That spills into the next column, so fill them in order.
    #[inline(always)]
    pub(super) fn set(&mut self, column: usize, sample: &Sample) {
        self.values[FIELDS * column..][..sample.len()].copy_from_slice(sample);
    }
}

/// The values that are in one of the three vectors that start at `first`.
#[inline(always)]
fn widen<L: Lanes>(values: &Values, first: usize, vector: usize) -> L {
    let values = &values[first + vector * L::WIDTH..][..L::WIDTH];
    L::from_fn(|lane| values[lane].into())
}

#[inline(always)]
fn load<L: Lanes>(totals: &Totals, first: usize) -> [L; FIELDS] {
    [L::load(totals, first), L::load(totals, first + L::WIDTH), L::load(totals, first + 2 * L::WIDTH)]
}

/// The standard deviation, or zero if it is not a number.
#[inline(always)]
fn deviation<L: Lanes>(squares: L, count: L) -> L {
    let variance = squares / count;
    L::zero().at_least(variance).sqrt()
}

/// What is known of each field of a group's gates.
#[derive(Default)]
#[cfg_attr(not(target_arch = "nvptx64"), repr(C, align(64)))]
pub(super) struct Statistics {
    mean: Totals,
    /// Two standard deviations. The values within this of the mean are the inliers.
    reach: Totals,
    inliers: Totals,
    inlier_mean: Totals,
    /// The number of inliers before the slots that the middle one is looked for in.
    early_inliers: Totals,
    middle: Totals,
    variance: Totals,
}

impl Statistics {
    /// Those of the first `gates` columns of the slots.
    ///
    /// RST quirk (`FilterRadarScan`): unless `sorts_each_field`, power and width are put in order of
    /// velocity too, so theirs is not a true median.
    #[inline(always)]
    pub fn of<L: Lanes>(slots: &mut [Slot], gates: usize, sorts_each_field: bool) -> Self {
        // A step takes three vectors, from the field with the index `first` on, once down the slots. All go
        // through one step before any takes the next, so that none waits for its divisions.
        let mut found = Self::default();
        let firsts = (0..gates.min(GROUP).div_ceil(L::WIDTH)).map(|part| part * FIELDS * L::WIDTH);
        for first in firsts.clone() {
            found.find_mean::<L>(slots, first);
        }
        for first in firsts.clone() {
            found.find_reach::<L>(slots, first);
        }
        let unsorted = sort::by_keys::<L::Singles>(slots, sorts_each_field);
        if unsorted != 0 {
            let Self { mean, reach, .. } = found;
            for field in (0..FIELDS * gates).filter(|field| unsorted >> (field / FIELDS) & 1 == 1) {
                let key = if sorts_each_field { field } else { field - field % FIELDS };
                let is_outlier = |value| Lanes::abs(f64::from(value) - mean[field]) > reach[field];
                sort::by_merging(slots, field, key, is_outlier);
            }
        }
        for first in firsts.clone() {
            found.find_inliers::<L>(slots, first);
        }
        for first in firsts.clone() {
            found.find_variance::<L>(slots, first);
        }
        for first in firsts {
            found.find_middle::<L>(slots, first);
        }
        found
    }

    /// The result for one column.
    #[inline(always)]
    pub fn median(&self, column: usize) -> Median {
        let (middle, variance) = (&self.middle[FIELDS * column..], &self.variance[FIELDS * column..]);
        Median { value: [middle[0], middle[1], middle[2]], variance: [variance[0], variance[1], variance[2]] }
    }

    #[inline(always)]
    fn find_mean<L: Lanes>(&mut self, slots: &[Slot], first: usize) {
        let mut totals = [L::zero(); FIELDS];
        for slot in slots {
            for (vector, total) in totals.iter_mut().enumerate() {
                *total = *total + widen::<L>(&slot.values, first, vector);
            }
        }
        for (vector, &total) in totals.iter().enumerate() {
            (total / slots.len() as f64).store(&mut self.mean, first + vector * L::WIDTH);
        }
    }

    #[inline(always)]
    fn find_reach<L: Lanes>(&mut self, slots: &[Slot], first: usize) {
        let (mean, mut squares) = (load::<L>(&self.mean, first), [L::zero(); FIELDS]);
        for slot in slots {
            for (vector, squares) in squares.iter_mut().enumerate() {
                *squares = *squares + (widen::<L>(&slot.values, first, vector) - mean[vector]).square();
            }
        }
        for (vector, &squares) in squares.iter().enumerate() {
            let reach = deviation(squares, L::splat(slots.len() as f64)) * 2.0;
            reach.store(&mut self.reach, first + vector * L::WIDTH);
        }
    }

    #[inline(always)]
    fn find_inliers<L: Lanes>(&mut self, slots: &mut [Slot], first: usize) {
        let (early, late) = slots.split_at_mut(middle_slots(slots.len()).start);
        let early @ [_, early_counts] = self.weigh(early, first, [[L::zero(); FIELDS]; 2]);
        let [totals, counts] = self.weigh(late, first, early);
        for vector in 0..FIELDS {
            let first = first + vector * L::WIDTH;
            early_counts[vector].store(&mut self.early_inliers, first);
            counts[vector].store(&mut self.inliers, first);
            (totals[vector] / counts[vector]).store(&mut self.inlier_mean, first);
        }
    }

    /// Gives each value its weight, and goes on with the inliers' totals and counts.
    ///
    /// Outliers are removed by a weight of zero, which works because they are finite. A product with 0 or 1
    /// is exact, so the fused multiply-adds here and in the variance round as RST's plain sums do.
    #[inline(always)]
    fn weigh<L: Lanes>(
        &self,
        slots: &mut [Slot],
        first: usize,
        [mut totals, mut counts]: [[L; FIELDS]; 2],
    ) -> [[L; FIELDS]; 2] {
        let (mean, reach) = (load::<L>(&self.mean, first), load::<L>(&self.reach, first));
        for slot in slots {
            for vector in 0..FIELDS {
                let value = widen::<L>(&slot.sorted, first, vector);
                let weight = L::splat(1.0).or_zero(!reach[vector].lt((value - mean[vector]).abs()));
                (totals[vector], counts[vector]) =
                    (value.mul_add(weight, totals[vector]), counts[vector] + weight);
                weight.store(&mut slot.weights, first + vector * L::WIDTH);
            }
        }
        [totals, counts]
    }

    #[inline(always)]
    fn find_variance<L: Lanes>(&mut self, slots: &[Slot], first: usize) {
        let (mean, counts) = (load::<L>(&self.inlier_mean, first), load::<L>(&self.inliers, first));
        let mut squares = [L::zero(); FIELDS];
        for slot in slots {
            let weights = load::<L>(&slot.weights, first);
            for vector in 0..FIELDS {
                let distance = widen::<L>(&slot.sorted, first, vector) - mean[vector];
                squares[vector] = distance.square().mul_add(weights[vector], squares[vector]);
            }
        }
        for vector in 0..FIELDS {
            let least = L::from_fn(|lane| MIN_SPREAD[(vector * L::WIDTH + lane) % FIELDS]);
            let spread = deviation(squares[vector], counts[vector]).at_least(least);
            spread.square().store(&mut self.variance, first + vector * L::WIDTH);
        }
    }

    /// Finds the inlier that has half of the others before it.
    #[inline(always)]
    fn find_middle<L: Lanes>(&mut self, slots: &[Slot], first: usize) {
        let (counts, mut early) = (load::<L>(&self.inliers, first), load::<L>(&self.early_inliers, first));
        let (fewest, mut searched) =
            (counts[0].at_most(counts[1]).at_most(counts[2]), middle_slots(slots.len()));
        // Only an infinite value makes for so many outliers.
        if fewest.lt(L::splat(0.75 * slots.len() as f64)).any() {
            (searched, early) = (0..slots.len(), [L::zero(); FIELDS]);
        }
        let [mut middle, mut to_middle] = [[L::zero(); FIELDS]; 2];
        for vector in 0..FIELDS {
            to_middle[vector] = counts[vector] * 0.5 - early[vector];
        }
        for slot in &slots[searched] {
            let weights = load::<L>(&slot.weights, first);
            for vector in 0..FIELDS {
                let value = widen::<L>(&slot.sorted, first, vector);
                middle[vector] = L::select(L::zero().le(to_middle[vector]), value, middle[vector]);
                to_middle[vector] = to_middle[vector] - weights[vector];
            }
        }
        for (vector, &middle) in middle.iter().enumerate() {
            middle.store(&mut self.middle, first + vector * L::WIDTH);
        }
    }
}

/// The slots that the middle inlier can be in. By Chebyshev's inequality, at most a quarter are outliers.
#[inline(always)]
fn middle_slots(slots: usize) -> Range<usize> {
    3 * slots / 8..5 * slots / 8 + 1
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::lanes::{Isa, Task};

    /// The samples of some gates, and whether to sort each field.
    struct Gates<'a>(&'a [Vec<Sample>], bool);

    impl Task for Gates<'_> {
        type Output = Vec<Median>;

        #[inline(always)]
        fn run<L: Lanes>(self) -> Vec<Median> {
            let mut slots = std::vec![Slot::default(); self.0[0].len()];
            for (column, samples) in self.0.iter().enumerate() {
                slots.iter_mut().zip(samples).for_each(|(slot, sample)| slot.set(column, sample));
            }
            let found = Statistics::of::<L>(&mut slots, self.0.len(), self.1);
            (0..self.0.len()).map(|column| found.median(column)).collect()
        }
    }

    /// The median and variance of one field, by the definition.
    fn plainly(samples: &[Sample], field: usize, key: usize) -> (f64, f64) {
        let moments = |samples: &[Sample]| {
            let mean = |of: &dyn Fn(f64) -> f64| {
                samples.iter().map(|sample| of(sample[field].into())).sum::<f64>() / samples.len() as f64
            };
            let centre = mean(&|value| value);
            (centre, mean(&|value| (value - centre).square()).sqrt())
        };
        let ((mean, spread), mut kept) = (moments(samples), samples.to_vec());
        kept.retain(|sample| (f64::from(sample[field]) - mean).abs() <= 2.0 * spread);
        kept.sort_by(|a, b| a[key].partial_cmp(&b[key]).unwrap());
        (kept[kept.len() / 2][field].into(), moments(&kept).1.max(MIN_SPREAD[field]).square())
    }

    #[test]
    fn an_outlier_is_left_out_and_power_follows_velocity() {
        let velocities = [500.0, 100.0, 9000.0, 300.0, 700.0, 900.0, 1100.0, 1300.0];
        let powers = [10.0, 12.0, 10.0, 12.0, 10.0, 12.0, 10.0, 12.0];
        let samples = velocities.iter().zip(powers).map(|(&v, p)| [v, p, 50.0, 0.0]).collect();
        let expected = Median { value: [700.0, 12.0, 50.0], variance: [160_000.0, 1.0, 1.0] };
        assert_eq!(Isa::detect().run(Gates(&[samples], false)), [expected]);
    }

    #[test]
    fn a_nan_velocity_leaves_the_least_variance_and_spares_other_gates() {
        let gate = |first| std::vec![[first, 1.0, 1.0, 0.0], [900.0, 2.0, 1.0, 0.0], [50.0, 3.0, 1.0, 0.0]];
        let medians = Isa::detect().run(Gates(&[gate(f32::NAN), gate(70.0)], false));
        assert_eq!((medians[0].value, medians[0].variance[0]), ([50.0, 3.0, 1.0], 10_000.0));
        assert_eq!(medians[1].value, [70.0, 1.0, 1.0]);
    }

    #[test]
    fn velocities_that_differ_in_their_last_bit_are_put_in_order_and_both_zeros_are_equal() {
        let gate = |velocities: [f32; 3]| {
            Vec::from_iter((1..).zip(velocities).map(|(p, v)| [v, p as f32, 1.0, 0.0]))
        };
        let gates = [gate([64_f32.next_up(), 64.0, 9.0]), gate([0.0, -0.0, 9.0]), gate([9.0, 8.0, 7.0])];
        for isa in Isa::available() {
            let powers = Vec::from_iter(isa.run(Gates(&gates, false)).iter().map(|median| median.value[1]));
            assert_eq!(powers, [2.0; 3]);
        }
    }

    #[test]
    fn an_infinite_power_makes_outliers_of_all_the_others() {
        let mut gate = Vec::from_iter((0..16).map(|velocity| [velocity as f32, 5.0, 1.0, 0.0]));
        gate[0][1] = f32::INFINITY;
        assert_eq!(Isa::detect().run(Gates(&[gate], false))[0].value, [8.0, f64::INFINITY, 1.0]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(60) })]

        #[test]
        fn every_width_and_either_sort_follow_the_definition(
            gates in (1..40_usize).prop_union(sort::MAX_KEYED..sort::MAX_KEYED + 9).prop_flat_map(|len| {
                // Few values, so that there are ties, and far apart, so that there are outliers.
                let value = (-9..9_i8).prop_map(|step| f32::from(step).powi(5) / 7.0);
                prop::collection::vec(prop::collection::vec(prop::array::uniform4(value), len), 1..=GROUP)
            }),
            sorts_each_field: bool,
        ) {
            let expected = Vec::from_iter(gates.iter().map(|samples| {
                let fields = [0, 1, 2].map(|field| plainly(samples, field, field * usize::from(sorts_each_field)));
                Median { value: fields.map(|field| field.0), variance: fields.map(|field| field.1) }
            }));
            for isa in Isa::available() {
                prop_assert_eq!(&isa.run(Gates(&gates, sorts_each_field)), &expected);
            }
        }
    }
}
