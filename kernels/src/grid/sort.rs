//! Putting echoes in order of velocity. Equal velocities keep their order.

use super::Sample;
use crate::lanes::{COUNTED, Lanes};

/// The most echoes that [`few`] takes. An ordinary scan gives a gate up to 27.
pub const FEW: usize = COUNTED;

/// Sorts echoes with no NaN velocity by counting those that are slower than each, without branches.
#[inline(always)]
pub fn few<L: Lanes>(velocities: &[f32; FEW], samples: &[Sample], sorted: &mut [Sample; FEW]) {
    let mut ties = [0_u8; FEW];
    for (&rank, sample) in L::count_less(velocities, samples.len()).iter().zip(samples) {
        let rank = rank as usize % FEW;
        sorted[(rank + usize::from(ties[rank])) % FEW] = *sample;
        ties[rank] += 1;
    }
}

/// Sorts any velocities by merging halves. A NaN counts as equal to everything, so where it ends up
/// depends on the method, and this is the method of the `qsort` that RST gets from glibc.
#[inline(always)]
pub fn merging(samples: &[Sample], places: &mut [u32], spare: &mut [u32]) {
    let mut levels = 0;
    while 1 << levels < places.len() {
        levels += 1;
    }
    for level in (0..levels).rev() {
        for part in 0..1_usize << level {
            // The bits of `part` say which half to take at each level above this one.
            let (mut start, mut len) = (0, places.len());
            for bit in (0..level).rev() {
                (start, len) =
                    if part >> bit & 1 == 0 { (start, len / 2) } else { (start + len / 2, len - len / 2) };
            }
            merge_halves(samples, &mut places[start..start + len], spare);
        }
    }
}

#[inline(always)]
fn merge_halves(samples: &[Sample], places: &mut [u32], spare: &mut [u32]) {
    let velocity = |place: u32| samples[place as usize][0];
    let half = places.len() / 2;
    for (copy, &place) in spare[..half].iter_mut().zip(&*places) {
        *copy = place;
    }
    let (mut left, mut right) = (0, half);
    while left < half {
        let takes_right = right < places.len() && velocity(places[right]) < velocity(spare[left]);
        places[left + right - half] = if takes_right { places[right] } else { spare[left] };
        (left, right) = if takes_right { (left, right + 1) } else { (left + 1, right) };
    }
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn both_methods_are_a_stable_sort(speeds in prop::collection::vec((0..6_u8, any::<bool>()), 0..70)) {
            let signed = |&(speed, away): &(u8, bool)| f32::from(speed) * if away { -1.0 } else { 1.0 };
            let samples: Vec<Sample> = (0_u8..).zip(&speeds).map(|(at, speed)| [signed(speed), at.into(), 0.0, 0.0]).collect();
            let places: Vec<u32> = (0..samples.len() as u32).collect();
            let mut expected = places.clone();
            expected.sort_by_key(|&place| samples[place as usize][0] as i32);

            let mut order = places.clone();
            merging(&samples, &mut order, &mut places.clone());
            prop_assert_eq!(&order, &expected);
            if places.len() <= FEW {
                let velocities = core::array::from_fn(|index| samples.get(index).map_or(0.0, |sample| sample[0]));
                let mut sorted = [[0.0; 4]; FEW];
                few::<f64>(&velocities, &samples, &mut sorted);
                prop_assert!(sorted[..places.len()].iter().map(|sample| sample[1] as u32).eq(expected));
            }
        }
    }
}
