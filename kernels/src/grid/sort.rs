//! Putting echoes in order of velocity. Equal velocities keep their order.

use super::Sample;

/// The most echoes that [`few`] takes. An ordinary scan gives a gate up to 27.
pub const FEW: usize = 32;

/// Sorts finite velocities by counting the echoes that come before each, which needs no branches.
#[inline(always)]
pub fn few(samples: &[Sample], places: &[u32], order: &mut [u32]) {
    let mut keys = [0_i32; FEW];
    for (key, &place) in keys.iter_mut().zip(places) {
        let bits = samples[place as usize][0].to_bits() as i32;
        *key = if bits < 0 { -(bits & i32::MAX) } else { bits };
    }
    let mut ranks = [0_u32; FEW];
    for (other, &other_key) in (0..).zip(&keys[..places.len()]) {
        for index in 0..FEW {
            ranks[index] += u32::from(other_key - i32::from(other < index as i32) < keys[index]);
        }
    }
    for (&rank, &place) in ranks.iter().zip(places) {
        order[rank as usize] = place;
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
            let samples: Vec<Sample> = speeds.iter().map(|speed| [signed(speed); 4]).collect();
            let places: Vec<u32> = (0..samples.len() as u32).collect();
            let mut expected = places.clone();
            expected.sort_by_key(|&place| samples[place as usize][0] as i32);

            let mut order = places.clone();
            merging(&samples, &mut order, &mut places.clone());
            prop_assert_eq!(&order, &expected);
            if places.len() <= FEW {
                order.fill(0);
                few(&samples, &places, &mut order);
                prop_assert_eq!(&order, &expected);
            }
        }
    }
}
