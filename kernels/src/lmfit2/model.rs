//! Chi-squared and its derivatives, without a residual being formed.
//!
//! The model at lag `n` is `P zⁿ` for one complex `z`. So every sum of the normal equations is a
//! polynomial in `z`, `z²` or `|z|²`, whose coefficients depend only on the data and their weights. Sums with a
//! factor of `n` or `n²` come from its derivatives, so a lag needs four numbers and the cache holds many gates.
//! An evaluation then costs one exponential and one angle, and 11 or 17 multiply-adds for each lag.

use crate::lanes::{Lanes, Mask};
use crate::levenberg_marquardt::Normal;
use crate::math;
use crate::phasor::{cos_sin, small_cos_sin, times};

/// The decay over one lag is held here, before its powers underflow. Only the derivatives' ratios
/// matter by then, and those are kept.
const STEEPEST_DECAY: f64 = 100.0;
/// Past this decay, the exponential underflows to zero.
const TOTAL_DECAY: f64 = 745.0;

/// The coefficients that one lag gives to the polynomials. On a CPU, no vector straddles a cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
#[cfg_attr(not(target_arch = "nvptx64"), repr(align(64)))]
pub struct Term<L> {
    /// The weighted real and imaginary parts of the lag product.
    pub(super) data: [L; 2],
    /// The mean of the two parts' weights.
    pub(super) mean: L,
    /// Half the difference between the real and the imaginary part's weight.
    pub(super) skew: L,
}

/// What chi-squared depends on, besides the parameters and the [`Term`]s.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Misfit<L> {
    /// Chi-squared for a model of no power: the weighted sum of the squares of the data.
    pub(super) data_chi_squared: L,
    pub(super) rate_s_m: L,
    /// The lag of the first term.
    pub(super) first_lag: L,
    /// Whether the real and imaginary parts have weights of their own.
    pub(super) has_two_weights: bool,
}

/// What the model is multiplied by over one lag unit: `z = exp(-decay + i turn)`.
#[derive(Clone, Copy)]
pub(super) struct Factor<L> {
    z: [L; 2],
    /// Its squared magnitude.
    norm: L,
    decay: L,
    turn: L,
}

impl<L: Lanes> Misfit<L> {
    /// The model's factor at a power, width and velocity.
    #[inline(always)]
    pub(super) fn factor(&self, &[_, width, velocity]: &[L; 3]) -> Factor<L> {
        let decay = width * self.rate_s_m;
        let turn = velocity * (self.rate_s_m * 2.0);
        let has_signal = decay.lt(L::splat(TOTAL_DECAY));
        let decay = decay.at_most(L::splat(STEEPEST_DECAY));
        let magnitude = math::exp(-decay).or_zero(has_signal);
        let [cosine, sine] = small_cos_sin(turn);
        Factor { z: [magnitude * cosine, magnitude * sine], norm: magnitude.square(), decay, turn }
    }

    /// The normal equations for a model of this power and factor.
    ///
    /// There is an even number of terms, the latest lag first. Terms of zeros before it change nothing.
    #[inline(always)]
    pub(super) fn at(
        &self,
        power: L,
        &Factor { z, norm, decay, turn }: &Factor<L>,
        terms: &[Term<L>],
    ) -> Normal<L, 3> {
        let (mut real, mut imaginary) = (Polynomial::<L, 2>::new(z, norm), Polynomial::<L, 2>::new(z, norm));
        let ((pairs, _), mut mean) = (terms.as_chunks(), RealPolynomial::new(norm));
        for [higher, lower] in pairs {
            real.push(higher.data[0], lower.data[0]);
            imaginary.push(higher.data[1], lower.data[1]);
            mean.push(higher.mean);
            mean.push(lower.mean);
        }
        let (mut real, mut imaginary, mut mean) = (real.moments(), imaginary.moments(), mean.moments());
        let mut skew = [[L::zero(); 2]; 3];
        if self.has_two_weights {
            let mut polynomial = Polynomial::<L, 3>::new(times(z, z), norm.square());
            for [higher, lower] in pairs {
                polynomial.push(higher.skew, lower.skew);
            }
            skew = polynomial.moments();
        }

        // With a negative lag in the table, the polynomials have counted from that lag and not from zero.
        if self.first_lag.lt(L::zero()).any() {
            let magnitude = math::exp(-decay * self.first_lag);
            let [cosine, sine] = cos_sin(turn * self.first_lag);
            let first = [magnitude * cosine, magnitude * sine];
            (real, imaginary) = (moved(real, self.first_lag, first), moved(imaginary, self.first_lag, first));
            skew = moved(skew, self.first_lag, times(first, first));
            let zero = L::zero();
            let complex = [[mean[0], zero], [mean[1], zero], [mean[2], zero]];
            let complex = moved(complex, self.first_lag, [magnitude.square(), zero]);
            mean = [complex[0][0], complex[1][0], complex[2][0]];
        }

        // The sums of the data times the model, and times its derivatives by decay and by turn.
        let ([real, real_n], [imaginary, imaginary_n]) = (real, imaginary);
        let overlap = [real[0] + imaginary[1], real_n[0] + imaginary_n[1], imaginary_n[0] - real_n[1]];
        let radial = [mean[0] + skew[0][0], mean[1] + skew[1][0], mean[2] + skew[2][0]];
        let (by_width, by_velocity) = (-(power * self.rate_s_m), power * self.rate_s_m * 2.0);
        let descent = [
            power.neg_mul_add(radial[0], overlap[0]),
            power.neg_mul_add(radial[1], overlap[1]) * by_width,
            power.mul_add(skew[1][1], overlap[2]) * by_velocity,
        ];
        let zero = L::zero();
        let curvature = [
            [radial[0], zero, zero],
            [radial[1] * by_width, radial[2] * by_width.square(), zero],
            [
                -(skew[1][1] * by_velocity),
                -(skew[2][1] * by_velocity * by_width),
                (mean[2] - skew[2][0]) * by_velocity.square(),
            ],
        ];
        // Rounding can take a perfect fit's chi-squared below zero.
        let chi_squared = power.neg_mul_add(overlap[0] + descent[0], self.data_chi_squared).abs();
        Normal { chi_squared, descent, curvature }
    }
}

/// The sums of `a zⁿ`, `n a zⁿ` and `n² a zⁿ` over a polynomial's coefficients `a`, or the first `N` of those.
type Moments<L, const N: usize> = [[L; 2]; N];

/// The moments that there would be if every `n` were greater by `lag`, where `factor` is `z` to that power.
#[inline(always)]
fn moved<L: Lanes, const N: usize>(mut moments: Moments<L, N>, lag: L, factor: [L; 2]) -> Moments<L, N> {
    // Each round multiplies out one more factor of `n + lag`.
    for round in 1..N {
        for power in (round..N).rev() {
            for part in 0..2 {
                moments[power][part] = lag.mul_add(moments[power - 1][part], moments[power][part]);
            }
        }
    }
    for moment in &mut moments {
        *moment = times(*moment, factor);
    }
    moments
}

/// A polynomial and its first two derivatives at a real point, by Horner's rule.
struct RealPolynomial<L> {
    point: L,
    /// The value, the derivative, and half the second derivative.
    sums: [L; 3],
}

impl<L: Lanes> RealPolynomial<L> {
    #[inline(always)]
    fn new(point: L) -> Self {
        Self { point, sums: [L::zero(); 3] }
    }

    /// Takes the next coefficient down.
    #[inline(always)]
    fn push(&mut self, coefficient: L) {
        let Self { point, sums: [value, slope, bend] } = *self;
        self.sums =
            [value.mul_add(point, coefficient), slope.mul_add(point, value), bend.mul_add(point, slope)];
    }

    #[inline(always)]
    fn moments(&self) -> [L; 3] {
        let Self { point, sums: [value, slope, bend] } = *self;
        [value, slope * point, bend.mul_add(point * 2.0, slope) * point]
    }
}

/// A polynomial with real coefficients at a complex point `z`, for two or three [`Moments`].
///
/// Goertzel's recurrence divides it by the real quadratic whose roots are `z` and its conjugate, and the remainder
/// gives its value. The quotient is divided in turn, once for each derivative.
struct Polynomial<L, const N: usize> {
    point: [L; 2],
    twice_real: L,
    norm: L,
    /// The last two numbers of each division.
    latest: [L; N],
    earlier: [L; N],
}

impl<L: Lanes, const N: usize> Polynomial<L, N> {
    /// `norm` is the point's squared magnitude.
    #[inline(always)]
    fn new(point: [L; 2], norm: L) -> Self {
        Self { point, twice_real: point[0] * 2.0, norm, latest: [L::zero(); N], earlier: [L::zero(); N] }
    }

    /// Takes the next two coefficients down. With two at a time, `latest` and `earlier` need never be swapped, and
    /// are the next two of the quotient.
    #[inline(always)]
    fn push(&mut self, higher: L, lower: L) {
        let Self { twice_real, norm, latest, earlier, .. } = self;
        for index in (0..N).rev() {
            let (higher, lower) =
                if index == 0 { (higher, lower) } else { (earlier[index - 1], latest[index - 1]) };
            earlier[index] = twice_real.mul_add(latest[index], norm.neg_mul_add(earlier[index], higher));
            latest[index] = twice_real.mul_add(earlier[index], norm.neg_mul_add(latest[index], lower));
        }
    }

    /// The value of what one of the divisions divided.
    #[inline(always)]
    fn value(&self, index: usize) -> [L; 2] {
        let [x, y] = self.point;
        [x.neg_mul_add(self.earlier[index], self.latest[index]), y * self.earlier[index]]
    }

    /// Its derivative. That of the quadratic is `2 i y`.
    #[inline(always)]
    fn slope(&self, index: usize) -> [L; 2] {
        let ([real, imaginary], twice_y) = (self.value(index + 1), self.point[1] * 2.0);
        [twice_y.neg_mul_add(imaginary, self.earlier[index]), twice_y * real]
    }

    #[inline(always)]
    fn moments(&self) -> Moments<L, N> {
        let (z, slope, mut moments) = (self.point, self.slope(0), [self.value(0); N]);
        moments[1] = times(z, slope);
        if let [_, _, second] = &mut moments[..] {
            let (quotient, its_slope, twice_y) = (self.value(1), self.slope(1), z[1] * 2.0);
            // Half the second derivative.
            let bend =
                [twice_y.neg_mul_add(its_slope[1], quotient[0]), twice_y.mul_add(its_slope[0], quotient[1])];
            let [real, imaginary] = times([self.twice_real, twice_y], bend);
            *second = times(z, [real + slope[0], imaginary + slope[1]]);
        }
        moments
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moments_are_the_plain_sums_from_any_first_lag() {
        let coefficients = [0.0, 0.7, -1.3, 0.0, 2.1, 0.4, -0.9, 1.6];
        for (size, angle, first_lag) in [(0.9, 0.0, 0), (1.02, 1.1, 0), (0.5, -3.0, -2), (0.8, 0.3, -5)] {
            let power = |n: i32| cos_sin(angle * f64::from(n)).map(|part| part * f64::powi(size, n));
            let plain = |moment: i32, part: usize, power: &dyn Fn(i32) -> [f64; 2]| -> f64 {
                let terms = (first_lag..).zip(coefficients.iter().rev());
                terms.map(|(n, a)| a * f64::from(n).powi(moment) * power(n)[part]).sum()
            };
            let (mut complex, mut real) =
                (Polynomial::<f64, 3>::new(power(1), size * size), RealPolynomial::new(size));
            coefficients.as_chunks().0.iter().for_each(|&[higher, lower]| complex.push(higher, lower));
            coefficients.iter().for_each(|&coefficient| real.push(coefficient));
            let on_axis = |n: i32| [size.powi(n), 0.0];
            let all: [(_, &dyn Fn(i32) -> [f64; 2]); 2] =
                [(complex.moments(), &power), (real.moments().map(|moment| [moment, 0.0]), &on_axis)];
            for (moments, power) in all {
                for (moment, found) in (0..).zip(moved(moments, first_lag.into(), power(first_lag))) {
                    assert!((0..2).all(|part| Lanes::abs(found[part] - plain(moment, part, power)) < 1e-11));
                }
            }
        }
    }
}
