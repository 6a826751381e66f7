//! Lanes of `f32`, for the work that RST does in single precision. A vector holds twice as many.

use core::ops::{Add, Div, Mul, Sub};

/// Several `f32` values that are worked on together.
pub trait Singles:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    /// The number of lanes.
    const WIDTH: usize;

    /// The same value in every lane.
    fn splat(value: f32) -> Self;
    /// The even and the odd ones among the first `2 * WIDTH` values.
    fn unzip(values: &[i16]) -> [Self; 2];
    /// The first `WIDTH` values.
    fn load(values: &[f32]) -> Self;
    /// The first and the second parts of the first `WIDTH` pairs.
    fn load_pairs(pairs: &[[f32; 2]]) -> [Self; 2];
    /// The value in each lane.
    fn lanes(&self) -> &[f32];
    /// `self` with every NaN the same NaN, whatever device made it.
    fn with_one_nan(self) -> Self;

    /// `self + a * b`, rounded once or twice, whichever is quicker. Use it where that makes no difference.
    #[inline(always)]
    fn plus_product(self, a: Self, b: Self) -> Self {
        self + a * b
    }

    /// `self - a * b`, likewise.
    #[inline(always)]
    fn minus_product(self, a: Self, b: Self) -> Self {
        self - a * b
    }

    /// A bit for each lane, from the lowest up, which is set if it is less than `limit`.
    #[inline(always)]
    fn bits_below(self, limit: f32) -> u32 {
        self.lanes().iter().rev().fold(0, |bits, &value| bits << 1 | u32::from(value < limit))
    }

    /// The same for the lanes that are no greater than those of `limits`.
    #[inline(always)]
    fn bits_at_most(self, limits: Self) -> u32 {
        let lanes = self.lanes().iter().zip(limits.lanes());
        lanes.rev().fold(0, |bits, (value, limit)| bits << 1 | u32::from(value <= limit))
    }
}

impl Singles for f32 {
    const WIDTH: usize = 1;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn unzip(values: &[i16]) -> [Self; 2] {
        [values[0].into(), values[1].into()]
    }

    #[inline(always)]
    fn load(values: &[f32]) -> Self {
        values[0]
    }

    #[inline(always)]
    fn load_pairs(pairs: &[[f32; 2]]) -> [Self; 2] {
        pairs[0]
    }

    #[inline(always)]
    fn lanes(&self) -> &[f32] {
        core::slice::from_ref(self)
    }

    #[inline(always)]
    fn with_one_nan(self) -> Self {
        crate::narrow(self.into())
    }
}

#[cfg(not(target_arch = "nvptx64"))]
pub(super) mod vector {
    use bytemuck::cast;
    use pulp::Simd;

    use super::*;
    use crate::lanes::simd::simd;

    /// It is named only by the `f64` vector of the same instruction set, so the CPU has that set.
    #[derive(Clone, Copy)]
    pub struct Vector<S: Simd>(S::f32s);

    macro_rules! arithmetic {
        ($($operator:ident $method:ident $instruction:ident),*) => {$(
            impl<S: Simd> $operator for Vector<S> {
                type Output = Self;

                #[inline(always)]
                fn $method(self, other: Self) -> Self {
                    Self(simd::<S>().$instruction(self.0, other.0))
                }
            }
        )*};
    }

    arithmetic!(Add add add_f32s, Sub sub sub_f32s, Mul mul mul_f32s, Div div div_f32s);

    impl<S: Simd> Vector<S> {
        /// The signed numbers in the low halves of words whose high halves are zero.
        #[inline(always)]
        fn from_halves(halves: S::u32s) -> Self {
            // The last bit of this number is worth one, and its low half is the sign bit of an `i16`.
            const BIAS: f32 = ((1 << 23) + (1 << 15)) as f32;
            Self(cast(simd::<S>().xor_u32s(halves, cast(Self::splat(BIAS).0)))) - Self::splat(BIAS)
        }

        #[cfg(target_arch = "x86_64")]
        #[inline(always)]
        fn bits(mask: S::m32s) -> u32 {
            // AVX2's masks have a word for each lane, and AVX-512's a bit.
            match bytemuck::try_cast(mask) {
                Ok(words) => simd::<pulp::x86::V3>().avx._mm256_movemask_ps(words) as u32,
                Err(_) => cast::<_, u16>(mask).into(),
            }
        }
    }

    impl<S: Simd> Singles for Vector<S> {
        const WIDTH: usize = S::F32_LANES;

        #[inline(always)]
        fn splat(value: f32) -> Self {
            Self(simd::<S>().splat_f32s(value))
        }

        #[inline(always)]
        fn unzip(values: &[i16]) -> [Self; 2] {
            let simd = simd::<S>();
            let words = bytemuck::pod_read_unaligned(bytemuck::cast_slice(&values[..2 * Self::WIDTH]));
            let even = simd.and_u32s(words, simd.splat_u32s(0xffff));
            [
                Self::from_halves(even),
                Self::from_halves(simd.wrapping_dyn_shr_u32s(words, simd.splat_u32s(16))),
            ]
        }

        #[inline(always)]
        fn load(values: &[f32]) -> Self {
            Self(bytemuck::pod_read_unaligned(bytemuck::cast_slice(&values[..Self::WIDTH])))
        }

        #[inline(always)]
        fn load_pairs(pairs: &[[f32; 2]]) -> [Self; 2] {
            // The compiler makes shuffles of this. pulp's own would leave the lanes out of order.
            let mut parts = [[0.0; 2 * crate::lanes::MAX_WIDTH]; 2];
            for (lane, &[first, second]) in pairs[..Self::WIDTH].iter().enumerate() {
                (parts[0][lane], parts[1][lane]) = (first, second);
            }
            [Self::load(&parts[0]), Self::load(&parts[1])]
        }

        #[inline(always)]
        fn lanes(&self) -> &[f32] {
            bytemuck::cast_slice(core::slice::from_ref(&self.0))
        }

        #[inline(always)]
        fn with_one_nan(self) -> Self {
            let (simd, nan) = (simd::<S>(), Self::splat(f32::NAN.with_one_nan()));
            Self(cast(simd.select_u32s(simd.equal_f32s(self.0, self.0), cast(self.0), cast(nan.0))))
        }

        #[cfg(target_arch = "x86_64")]
        #[inline(always)]
        fn bits_below(self, limit: f32) -> u32 {
            Self::bits(simd::<S>().less_than_f32s(self.0, Self::splat(limit).0))
        }

        #[cfg(target_arch = "x86_64")]
        #[inline(always)]
        fn bits_at_most(self, limits: Self) -> u32 {
            Self::bits(simd::<S>().less_than_or_equal_f32s(self.0, limits.0))
        }

        #[inline(always)]
        fn plus_product(self, a: Self, b: Self) -> Self {
            Self(simd::<S>().mul_add_f32s(a.0, b.0, self.0))
        }

        #[inline(always)]
        fn minus_product(self, a: Self, b: Self) -> Self {
            Self(simd::<S>().negate_mul_add_f32s(a.0, b.0, self.0))
        }
    }
}
