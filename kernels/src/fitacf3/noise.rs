//! The sky noise, and each gate's power above it.

use super::Sounding;
use crate::lanes::Lanes;
use crate::math;

/// The number of gates that the noise is averaged over.
const QUIET_GATES: usize = 10;

/// The mean power of the weakest gates that have any, among the weakest third of all gates.
#[inline(always)]
pub fn sky_noise(sounding: &Sounding, lag0_power: &[f32]) -> f64 {
    if sounding.averages <= 0.0 {
        return 1.0;
    }
    // The weakest gates in ascending order. Far gates tend to be weak, so starting there moves fewer.
    let mut weakest = [f32::INFINITY; QUIET_GATES];
    let (mut silent, mut unknown) = (0, 0);
    for &power in lag0_power.iter().rev() {
        silent += usize::from(power == 0.0);
        unknown += usize::from(power.is_nan());
        if (power < weakest[QUIET_GATES - 1]) & (power != 0.0) {
            let mut carried = power;
            for slot in &mut weakest {
                let kept = *slot;
                *slot = if carried < kept { carried } else { kept };
                carried = if kept < power { power } else { kept };
            }
        }
    }
    // NaN sorts last, so it counts only when the numbers run out.
    let numbers = lag0_power.len() - silent - unknown;

    let (mut total, mut count) = (0.0, 0u32);
    for (rank, &power) in weakest.iter().enumerate() {
        let rank_among_all = if power < 0.0 { rank } else { rank + silent };
        if rank_among_all < lag0_power.len() / 3 {
            total += if rank < numbers { power.into() } else { f64::NAN };
            count += 1;
        }
    }
    let noise = total / f64::from(count.max(1)) * sounding.noise_bias;
    if noise < 1.0 && sounding.search_noise != 0.0 { sounding.search_noise } else { noise }
}

/// A gate's signal-to-noise ratio at lag zero, or -50 dB if it is not above the noise.
#[inline(always)]
pub fn lag0_power_db<L: Lanes>(power: L, noise: f64) -> L {
    let signal = power - noise;
    L::select(L::zero().lt(signal), math::log10(signal / noise) * 10.0, L::splat(-50.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unbiased() -> Sounding {
        Sounding { averages: 20.0, noise_bias: 1.0, ..Sounding::default() }
    }

    #[test]
    fn noise_is_the_mean_of_the_ten_weakest_gates() {
        let powers: [f32; 75] = core::array::from_fn(|gate| (gate * 7 % 75 + 1) as f32);
        assert_eq!(sky_noise(&unbiased(), &powers), 5.5);
    }

    #[test]
    fn silent_gates_use_up_the_weakest_third() {
        let powers: [f32; 30] = core::array::from_fn(|gate| if gate < 8 { 0.0 } else { gate as f32 });
        assert_eq!(sky_noise(&unbiased(), &powers), 8.5);
        assert_eq!(sky_noise(&Sounding { search_noise: 3.0, ..unbiased() }, &[0.0; 30]), 3.0);
    }
}
