//! The lane trait that every kernel is written against.
//!
//! A [`Lanes`] value is one `f64` on a GPU thread and a SIMD vector of them on the CPU. Each
//! operation is a correctly rounded IEEE 754 one, so all widths give the same bits.

use core::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

mod divisor;
mod scalar;
#[cfg(not(target_arch = "nvptx64"))]
mod simd;
mod singles;

pub use divisor::Divisor;
#[cfg(not(target_arch = "nvptx64"))]
pub use simd::{Isa, Task};
pub use singles::Singles;

/// The most lanes that any instruction set has. A GPU's thread is one lane.
pub const MAX_WIDTH: usize = if cfg!(target_arch = "nvptx64") { 1 } else { 8 };

const SIGN_BIT: u64 = 1 << 63;
/// Adding this rounds a smaller number to a whole one.
pub(crate) const NO_FRACTION_BITS: f64 = (3u64 << 51) as f64;

/// One truth value for each lane.
pub trait Mask: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self> {
    /// Whether any lane is true.
    fn any(self) -> bool;
}

/// Several `f64` values that are worked on together.
pub trait Lanes:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f64, Output = Self>
    + Sub<f64, Output = Self>
    + Mul<f64, Output = Self>
    + Div<f64, Output = Self>
    + Neg<Output = Self>
{
    /// The result of a comparison.
    type Mask: Mask;
    /// The lanes of `f32` that the same instruction set has.
    type Singles: Singles;
    /// The number of lanes.
    const WIDTH: usize;

    /// The same value in every lane.
    fn splat(value: f64) -> Self;
    /// `value(lane)` in each lane.
    fn from_fn(value: impl FnMut(usize) -> f64) -> Self;
    /// The value in one lane.
    fn lane(&self, lane: usize) -> f64;

    /// The square root.
    fn sqrt(self) -> Self;
    /// `self * factor + term`, rounded once.
    fn mul_add(self, factor: Self, term: Self) -> Self;
    /// `term - self * factor`, rounded once.
    fn neg_mul_add(self, factor: Self, term: Self) -> Self;

    /// `self < other`; false for NaN.
    fn lt(self, other: Self) -> Self::Mask;
    /// `self <= other`; false for NaN.
    fn le(self, other: Self) -> Self::Mask;
    /// `self == other`; false for NaN.
    fn eq(self, other: Self) -> Self::Mask;
    /// `yes` where the mask is true and `no` elsewhere.
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;

    /// Bitwise and.
    fn and_bits(self, other: Self) -> Self;
    /// Bitwise exclusive or.
    fn xor_bits(self, other: Self) -> Self;
    /// The bits shifted left. The low 32 bits must be zero.
    fn shift_left(self, bits: u32) -> Self;
    /// The bits shifted right. The low `32 + bits` bits must be zero.
    fn shift_right(self, bits: u32) -> Self;

    /// The first and the second parts of `pair(lane)` in each lane.
    #[inline(always)]
    fn from_pairs(pair: impl Fn(usize) -> [f32; 2]) -> (Self, Self) {
        (Self::from_fn(|lane| pair(lane)[0].into()), Self::from_fn(|lane| pair(lane)[1].into()))
    }

    /// The values from `first` on.
    #[inline(always)]
    fn load(values: &[f64], first: usize) -> Self {
        let values = &values[first..first + Self::WIDTH];
        Self::from_fn(|lane| values[lane])
    }

    /// Replaces the values from `first` on.
    #[inline(always)]
    fn store(self, values: &mut [f64], first: usize) {
        for (lane, value) in values[first..first + Self::WIDTH].iter_mut().enumerate() {
            *value = self.lane(lane);
        }
    }

    /// Each lane as [`narrow`](crate::narrow) stores it, and then zeros.
    #[inline(always)]
    fn narrow(self) -> [f32; MAX_WIDTH] {
        let mut singles = [0.0; MAX_WIDTH];
        for (lane, single) in singles.iter_mut().enumerate().take(Self::WIDTH) {
            *single = crate::narrow(self.lane(lane));
        }
        singles
    }

    /// The sum of the lanes, in an order that depends on their number.
    #[inline(always)]
    fn total(&self) -> f64 {
        let mut sums = [0.0; MAX_WIDTH];
        self.store(&mut sums, 0);
        let mut half = Self::WIDTH / 2;
        while half > 0 {
            for lane in 0..half {
                sums[lane] += sums[half + lane];
            }
            half /= 2;
        }
        sums[0]
    }

    /// The value with these bits in every lane.
    #[inline(always)]
    fn splat_bits(bits: u64) -> Self {
        Self::splat(f64::from_bits(bits))
    }

    /// Zero in every lane.
    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0.0)
    }

    /// A mask with the same truth value in every lane.
    #[inline(always)]
    fn mask(value: bool) -> Self::Mask {
        Self::zero().lt(Self::splat(if value { 1.0 } else { 0.0 }))
    }

    /// `self` where the mask is true and zero elsewhere.
    #[inline(always)]
    fn or_zero(self, mask: Self::Mask) -> Self {
        Self::select(mask, self, Self::zero())
    }

    /// Replaces the lanes where the mask is true. For a value in memory, use this and not `select`.
    #[inline(always)]
    fn replace(&mut self, mask: Self::Mask, new: Self) {
        *self = Self::select(mask, new, *self);
    }

    /// `1 / self`.
    #[inline(always)]
    fn recip(self) -> Self {
        Self::splat(1.0) / self
    }

    /// `self * self`.
    #[inline(always)]
    fn square(self) -> Self {
        self * self
    }

    /// The magnitude.
    #[inline(always)]
    fn abs(self) -> Self {
        self.and_bits(Self::splat_bits(!SIGN_BIT))
    }

    /// `-self` where `other` has its sign bit set, and `self` elsewhere.
    #[inline(always)]
    fn times_sign_of(self, other: Self) -> Self {
        self.xor_bits(other.and_bits(Self::splat_bits(SIGN_BIT)))
    }

    /// The smaller of `self` and `limit`; `self` if either is NaN.
    #[inline(always)]
    fn at_most(self, limit: Self) -> Self {
        Self::select(limit.lt(self), limit, self)
    }

    /// The larger of `self` and `limit`; `self` if either is NaN.
    #[inline(always)]
    fn at_least(self, limit: Self) -> Self {
        Self::select(self.lt(limit), limit, self)
    }

    /// The nearest whole number, ties to even, for magnitudes below 2^51.
    #[inline(always)]
    fn nearest(self) -> Self {
        self + NO_FRACTION_BITS - NO_FRACTION_BITS
    }

    /// The largest whole number not above `self`, for magnitudes below 2^51.
    #[inline(always)]
    fn floor(self) -> Self {
        let nearest = self.nearest();
        nearest - Self::splat(1.0).or_zero(self.lt(nearest))
    }
}
