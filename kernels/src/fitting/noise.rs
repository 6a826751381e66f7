//! The sky noise.

use crate::lanes::Lanes;

/// The number of gates that the noise is averaged over.
const QUIET_GATES: usize = 10;

/// The mean lag-zero power of the ten weakest gates.
///
/// Only the weakest third of all gates are considered, and those with a power of exactly zero are passed
/// over.
#[inline(always)]
pub fn quiet_power(lag0_power: &[f64]) -> f64 {
    // The weakest gates in ascending order. Far gates tend to be weak, so starting there moves fewer.
    let mut weakest = [f64::INFINITY; QUIET_GATES];
    for &power in lag0_power.iter().rev() {
        if power < weakest[QUIET_GATES - 1] && power != 0.0 {
            for rank in (1..QUIET_GATES).rev() {
                weakest[rank] = weakest[rank].at_most(weakest[rank - 1].at_least(power));
            }
            weakest[0] = weakest[0].at_most(power);
        }
    }
    let (mut silent, mut unknown) = (0, 0);
    for &power in lag0_power {
        silent += usize::from(power == 0.0);
        unknown += usize::from(power.is_nan());
    }
    // NaN sorts last, so it counts only when the numbers run out.
    let numbers = lag0_power.len() - silent - unknown;

    let (mut total, mut count) = (0.0, 0u32);
    for (rank, &power) in weakest.iter().enumerate() {
        let rank_among_all = if power < 0.0 { rank } else { rank + silent };
        if rank_among_all < lag0_power.len() / 3 {
            total += if rank < numbers { power } else { f64::NAN };
            count += 1;
        }
    }
    total / f64::from(count.max(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noise_is_the_mean_of_the_ten_weakest_gates() {
        let powers: [f64; 75] = core::array::from_fn(|gate| (gate * 7 % 75 + 1) as f64);
        assert_eq!(quiet_power(&powers), 5.5);
    }

    #[test]
    fn silent_gates_use_up_the_weakest_third() {
        let powers: [f64; 30] = core::array::from_fn(|gate| if gate < 8 { 0.0 } else { gate as f64 });
        assert_eq!(quiet_power(&powers), 8.5);
        assert_eq!(quiet_power(&[0.0; 30]), 0.0);
    }
}
