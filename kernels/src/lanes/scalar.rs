//! One lane: the reference path on the CPU, and one thread on a GPU.

use super::{Lanes, Mask};

impl Mask for bool {
    #[inline(always)]
    fn any(self) -> bool {
        self
    }
}

impl Lanes for f64 {
    type Mask = bool;
    type Singles = f32;
    const WIDTH: usize = 1;

    #[inline(always)]
    fn splat(value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn from_fn(mut value: impl FnMut(usize) -> f64) -> Self {
        value(0)
    }

    #[inline(always)]
    fn lane(&self, _: usize) -> f64 {
        *self
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        #[cfg(target_arch = "nvptx64")]
        return core::f64::math::sqrt(self);
        #[cfg(not(target_arch = "nvptx64"))]
        f64::sqrt(self)
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, term: Self) -> Self {
        #[cfg(target_arch = "nvptx64")]
        return core::f64::math::mul_add(self, factor, term);
        #[cfg(not(target_arch = "nvptx64"))]
        f64::mul_add(self, factor, term)
    }

    #[inline(always)]
    fn neg_mul_add(self, factor: Self, term: Self) -> Self {
        Lanes::mul_add(-self, factor, term)
    }

    #[inline(always)]
    fn lt(self, other: Self) -> bool {
        self < other
    }

    #[inline(always)]
    fn le(self, other: Self) -> bool {
        self <= other
    }

    #[inline(always)]
    fn eq(self, other: Self) -> bool {
        self == other
    }

    #[inline(always)]
    fn select(mask: bool, yes: Self, no: Self) -> Self {
        if mask { yes } else { no }
    }

    #[inline(always)]
    fn and_bits(self, other: Self) -> Self {
        f64::from_bits(self.to_bits() & other.to_bits())
    }

    #[inline(always)]
    fn xor_bits(self, other: Self) -> Self {
        f64::from_bits(self.to_bits() ^ other.to_bits())
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        f64::from_bits(self.to_bits() << bits)
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        f64::from_bits(self.to_bits() >> bits)
    }
}
