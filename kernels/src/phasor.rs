//! Sines and cosines, as points on the unit circle.

use core::f64::consts::{FRAC_1_PI, PI};

use crate::lanes::Lanes;

const TERMS: usize = 11;

/// The Taylor series of the cosine (from power 0) or of the sine over its argument (from power 1),
/// in the argument's square. Within a right angle, the terms that are left out are below 1e-16.
const fn series(first_power: usize) -> [f64; TERMS] {
    let (mut series, mut index) = ([1.0; TERMS], 1);
    while index < series.len() {
        let power = first_power + 2 * index;
        series[index] = -series[index - 1] / (power * (power - 1)) as f64;
        index += 1;
    }
    series
}

/// The cosine and the sine of an angle within ±π/2.
#[inline(always)]
pub fn small_cos_sin<L: Lanes>(angle: L) -> [L; 2] {
    const SERIES: [[f64; TERMS]; 2] = [series(0), series(1)];
    let (square, [mut cosine, mut sine]) =
        (angle.square(), [L::splat(SERIES[0][TERMS - 1]), L::splat(SERIES[1][TERMS - 1])]);
    for index in (0..TERMS - 1).rev() {
        cosine = cosine.mul_add(square, L::splat(SERIES[0][index]));
        sine = sine.mul_add(square, L::splat(SERIES[1][index]));
    }
    [cosine, sine * angle]
}

/// The cosine and the sine of an angle, with an error of about its own rounding.
#[inline(always)]
pub fn cos_sin<L: Lanes>(angle: L) -> [L; 2] {
    let half_turns = (angle * FRAC_1_PI).nearest();
    let is_odd = (half_turns - (half_turns * 0.5).nearest() * 2.0).abs();
    let sign = L::splat(1.0) - is_odd * 2.0;
    let [cosine, sine] = small_cos_sin(half_turns.neg_mul_add(L::splat(PI), angle));
    [cosine * sign, sine * sign]
}

/// The product of two complex numbers.
#[inline(always)]
pub fn times<L: Lanes>([a, b]: [L; 2], [c, d]: [L; 2]) -> [L; 2] {
    [b.neg_mul_add(d, a * c), b.mul_add(c, a * d)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cosines_and_sines_are_the_platforms() {
        for angle in (-5000..5000).map(|step| f64::from(step) * 0.0123) {
            let ([cosine, sine], allowed) = (cos_sin(angle), 4e-16 * angle.abs().max(1.0));
            assert!(
                (cosine - angle.cos()).abs() < allowed && (sine - angle.sin()).abs() < allowed,
                "{angle}"
            );
        }
    }
}
