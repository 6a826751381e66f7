//! A complex number for each of several neighbouring gates.

use core::ops::Add;

use crate::lanes::{MAX_WIDTH, Singles};

#[derive(Clone, Copy)]
pub struct Complex<S> {
    pub re: S,
    pub im: S,
}

/// `value / divisor`, where a divisor of zero stands for none.
#[inline(always)]
pub fn over<S: Singles>(value: S, divisor: f32) -> S {
    if divisor == 0.0 { value } else { value / S::splat(divisor) }
}

impl<S: Singles> Complex<S> {
    #[inline(always)]
    pub fn zero() -> Self {
        Self { re: S::splat(0.0), im: S::splat(0.0) }
    }

    /// The pairs of values that the slice starts with.
    #[inline(always)]
    pub fn unzip(values: &[i16]) -> Self {
        let [re, im] = S::unzip(values);
        Self { re, im }
    }

    /// The difference from one number.
    #[inline(always)]
    pub fn less(self, [re, im]: [f32; 2]) -> Self {
        Self { re: self.re - S::splat(re), im: self.im - S::splat(im) }
    }

    /// The pairs of values at `first`, `first + stride` and so on. Values outside the slice are zero.
    #[inline(always)]
    pub fn gather(values: &[i16], first: i64, stride: i64) -> Self {
        // A negative index becomes one that is far too large.
        let run = values.get(first as usize..(first + stride * S::WIDTH as i64) as usize);
        let mut pairs = [[0; 2]; 2 * MAX_WIDTH];
        let [re, im] = match (stride, run) {
            (2, Some(run)) => S::unzip(run),
            (4, Some(run)) => {
                for (pair, both) in pairs[..S::WIDTH].iter_mut().zip(run[..4 * S::WIDTH].as_chunks::<4>().0) {
                    *pair = [both[0], both[1]];
                }
                S::unzip(pairs.as_flattened())
            }
            _ => {
                for (gate, pair) in pairs[..S::WIDTH].iter_mut().enumerate() {
                    let at = first + gate as i64 * stride;
                    *pair = [
                        *values.get(at as usize).unwrap_or(&0),
                        *values.get((at + 1) as usize).unwrap_or(&0),
                    ];
                }
                S::unzip(pairs.as_flattened())
            }
        };
        Self { re, im }
    }

    /// The conjugate of `self`, times `other`.
    #[inline(always)]
    pub fn correlate(self, other: Self) -> Self {
        Self { re: self.re * other.re + self.im * other.im, im: self.re * other.im - other.re * self.im }
    }

    /// The product with one number.
    #[inline(always)]
    pub fn times(self, [re, im]: [f32; 2]) -> Self {
        let (re, im) = (S::splat(re), S::splat(im));
        Self { re: self.re * re - self.im * im, im: self.re * im + self.im * re }
    }

    /// Both parts [`over`] the divisor.
    #[inline(always)]
    pub fn over(self, divisor: f32) -> Self {
        Self { re: over(self.re, divisor), im: over(self.im, divisor) }
    }
}

impl<S: Singles> Add for Complex<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { re: self.re + other.re, im: self.im + other.im }
    }
}
