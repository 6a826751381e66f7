//! Chi-squared and its derivatives, without a residual being formed.
//!
//! The model at lag `n` is `P zⁿ` for one complex `z`. So every sum of the normal equations is a
//! polynomial in `z`, `z²` or `|z|²`, whose coefficients depend only on the data and their weights.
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

/// The coefficients that one lag `n` gives to the polynomials. On a CPU, no vector straddles a cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
#[cfg_attr(not(target_arch = "nvptx64"), repr(align(64)))]
pub struct Term<L> {
    /// The weighted real and imaginary parts of the lag product, and then those times `n`.
    pub(super) data: [L; 4],
    /// The mean of the two parts' weights, times 1, `n` and `n²`.
    pub(super) mean: [L; 3],
    /// Half the difference between the real and the imaginary part's weight, times 1, `n` and `n²`.
    pub(super) skew: [L; 3],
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
        let (mut data, mut mean) = (Polynomials::<L, 4>::new(z, norm), [L::zero(); 3]);
        let (pairs, _) = terms.as_chunks();
        for [higher, lower] in pairs {
            data.push(&higher.data, &lower.data);
            for index in 0..3 {
                mean[index] = mean[index].mul_add(norm, higher.mean[index]).mul_add(norm, lower.mean[index]);
            }
        }
        let mut skew = Polynomials::<L, 3>::new(times(z, z), norm.square());
        if self.has_two_weights {
            for [higher, lower] in pairs {
                skew.push(&higher.skew, &lower.skew);
            }
        }
        let (mut data, mut skew) = (data.values(), skew.values());

        // With a negative lag in the table, the polynomials lack a factor of its power of `z`.
        if self.first_lag.lt(L::zero()).any() {
            let magnitude = math::exp(-decay * self.first_lag);
            let [cosine, sine] = cos_sin(turn * self.first_lag);
            let first = [magnitude * cosine, magnitude * sine];
            for value in &mut data {
                *value = times(*value, first);
            }
            for index in 0..3 {
                mean[index] = mean[index] * magnitude.square();
                skew[index] = times(skew[index], times(first, first));
            }
        }

        // The sums of the data times the model, and times its derivatives by decay and by turn.
        let [real, imaginary, real_n, imaginary_n] = data;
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

/// `N` polynomials with real coefficients at one complex point, by Goertzel's recurrence.
struct Polynomials<L, const N: usize> {
    point: [L; 2],
    twice_real: L,
    norm: L,
    latest: [L; N],
    earlier: [L; N],
}

impl<L: Lanes, const N: usize> Polynomials<L, N> {
    /// `norm` is the point's squared magnitude.
    #[inline(always)]
    fn new(point: [L; 2], norm: L) -> Self {
        Self { point, twice_real: point[0] * 2.0, norm, latest: [L::zero(); N], earlier: [L::zero(); N] }
    }

    /// Takes the next two coefficients of each. With two at a time, `latest` and `earlier` need never be
    /// swapped.
    #[inline(always)]
    fn push(&mut self, higher: &[L; N], lower: &[L; N]) {
        let Self { twice_real, norm, latest, earlier, .. } = self;
        for index in 0..N {
            earlier[index] =
                twice_real.mul_add(latest[index], norm.neg_mul_add(earlier[index], higher[index]));
            latest[index] = twice_real.mul_add(earlier[index], norm.neg_mul_add(latest[index], lower[index]));
        }
    }

    #[inline(always)]
    fn values(&self) -> [[L; 2]; N] {
        let ([x, y], mut values) = (self.point, [self.point; N]);
        for index in 0..N {
            values[index] = [x.neg_mul_add(self.earlier[index], self.latest[index]), y * self.earlier[index]];
        }
        values
    }
}
