//! Many exact divisions by one number, for the price of one.

use super::Lanes;

/// A divisor with its reciprocal.
///
/// A product with the reciprocal, corrected by its own remainder, is the correctly rounded quotient
/// (Markstein's method). It has the bits of `/` for a non-zero divisor and finite, normal results.
#[derive(Clone, Copy, Debug)]
pub struct Divisor<L> {
    value: L,
    reciprocal: L,
}

impl<L: Lanes> Divisor<L> {
    /// Prepares to divide by `value`.
    #[inline(always)]
    pub fn new(value: L) -> Self {
        Self::masked(value, L::mask(true))
    }

    /// Like [`new`](Self::new), but finite numbers give zero where `keep` is false.
    #[inline(always)]
    pub fn masked(value: L, keep: L::Mask) -> Self {
        let reciprocal = value.recip().or_zero(keep);
        // An infinite divisor would make the remainder NaN, where the quotient should be zero.
        Self { value: L::select(reciprocal.eq(L::zero()), L::zero(), value), reciprocal }
    }

    /// `yes` where the mask is true and `no` elsewhere.
    #[inline(always)]
    pub fn select(mask: L::Mask, yes: Self, no: Self) -> Self {
        Self {
            value: L::select(mask, yes.value, no.value),
            reciprocal: L::select(mask, yes.reciprocal, no.reciprocal),
        }
    }

    /// One divided by the divisor.
    #[inline(always)]
    pub fn reciprocal(self) -> L {
        self.reciprocal
    }

    /// `dividend` divided by the divisor.
    #[inline(always)]
    pub fn divide(self, dividend: L) -> L {
        let estimate = dividend * self.reciprocal;
        estimate.neg_mul_add(self.value, dividend).mul_add(self.reciprocal, estimate)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(20_000) })]

        #[test]
        fn quotients_have_the_bits_of_division(a in -1e3..1e3, b in 1e-3..1e3, scale in -100..100) {
            let b: f64 = b * 10f64.powi(scale);
            prop_assert_eq!(Divisor::new(b).divide(a), a / b);
        }
    }

    #[test]
    fn infinite_and_masked_divisors_give_zero() {
        assert_eq!(Divisor::new(f64::INFINITY).divide(3.0), 0.0);
        assert_eq!(Divisor::masked(f64::NAN, false).divide(3.0), 0.0);
    }
}
