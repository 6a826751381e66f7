//! SIMD lanes on pulp, and the choice of instruction set at run time.

use core::fmt;
use core::marker::PhantomData;
use core::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use pulp::{Simd, WithSimd};

use super::{Lanes, Mask};

/// Work that can run at any SIMD width.
///
/// Mark `run`, and everything generic that it calls, `#[inline(always)]`, and keep lane arithmetic
/// out of closures. Code that is not inlined is compiled without the instruction set.
pub trait Task {
    /// What the work returns.
    type Output;

    /// Does the work with lanes of type `L`.
    fn run<L: Lanes>(self) -> Self::Output;
}

/// An instruction set that this CPU has.
#[derive(Clone, Copy, Debug)]
pub struct Isa(Level);

#[derive(Clone, Copy, Debug)]
enum Level {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Avx2(pulp::x86::V3),
    #[cfg(target_arch = "x86_64")]
    Avx512(pulp::x86::V4),
    #[cfg(target_arch = "aarch64")]
    Neon(pulp::aarch64::Neon),
}

impl Isa {
    /// One lane, on any CPU.
    pub const SCALAR: Self = Self(Level::Scalar);

    /// The widest instruction set that this CPU has.
    pub fn detect() -> Self {
        Self::available().last().unwrap_or(Self::SCALAR)
    }

    /// Every instruction set that this CPU has, narrowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let levels = [
            Some(Level::Scalar),
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V3::try_new().map(Level::Avx2),
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V4::try_new().map(Level::Avx512),
            #[cfg(target_arch = "aarch64")]
            pulp::aarch64::Neon::try_new().map(Level::Neon),
        ];
        levels.into_iter().flatten().map(Self)
    }

    /// This instruction set, but AVX2 in place of AVX-512. Work that cannot fill the wider vectors is
    /// slower with them, on cores that lower their clock or close a port to run them.
    #[must_use]
    #[doc(hidden)]
    pub fn up_to_256_bits(self) -> Self {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512(simd) => Self(Level::Avx2(*simd)),
            _ => self,
        }
    }

    /// Runs the task with this instruction set's lanes.
    ///
    /// Call it from a function that is not generic. A generic one is compiled anew in each crate that uses it, with
    /// that crate's level of optimisation.
    pub fn run<T: Task>(self, task: T) -> T::Output {
        match self.0 {
            Level::Scalar => task.run::<f64>(),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(simd) => Simd::vectorize(simd, Vectorized(task)),
            #[cfg(target_arch = "x86_64")]
            Level::Avx512(simd) => Simd::vectorize(simd, Vectorized(task)),
            #[cfg(target_arch = "aarch64")]
            Level::Neon(simd) => Simd::vectorize(simd, Vectorized(task)),
        }
    }
}

impl fmt::Display for Isa {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self.0 {
            Level::Scalar => "scalar",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(_) => "AVX2",
            #[cfg(target_arch = "x86_64")]
            Level::Avx512(_) => "AVX-512",
            #[cfg(target_arch = "aarch64")]
            Level::Neon(_) => "NEON",
        })
    }
}

struct Vectorized<T>(T);

impl<T: Task> WithSimd for Vectorized<T> {
    type Output = T::Output;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> T::Output {
        // Without an aligned local, the vectors on the stack would straddle cache lines.
        #[repr(align(64))]
        struct CacheLine(#[allow(dead_code, reason = "it only gives the local a size")] u8);
        core::hint::black_box(&CacheLine(core::hint::black_box(0)));
        self.0.run::<Vector<S>>()
    }
}

/// pulp's proof that the CPU has instruction set `S`.
#[inline(always)]
pub(super) fn simd<S: Simd>() -> S {
    const { assert!(size_of::<S>() == 0) };
    // SAFETY: the proof holds no data. `Vector<S>` is private and is only named in `with_simd`,
    // which is handed a proof, so the CPU does have `S` whenever this runs.
    unsafe { core::mem::zeroed() }
}

#[derive(Clone, Copy)]
struct Vector<S: Simd>(S::f64s);

#[derive(Clone, Copy)]
struct VectorMask<S: Simd>(S::m64s, PhantomData<S>);

macro_rules! arithmetic {
    ($($operator:ident $method:ident $instruction:ident),*) => {$(
        impl<S: Simd> $operator for Vector<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(simd::<S>().$instruction(self.0, other.0))
            }
        }

        impl<S: Simd> $operator<f64> for Vector<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f64) -> Self {
                self.$method(Self::splat(other))
            }
        }
    )*};
}

arithmetic!(Add add add_f64s, Sub sub sub_f64s, Mul mul mul_f64s, Div div div_f64s);

impl<S: Simd> Neg for Vector<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(simd::<S>().neg_f64s(self.0))
    }
}

impl<S: Simd> BitAnd for VectorMask<S> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(simd::<S>().and_m64s(self.0, other.0), PhantomData)
    }
}

impl<S: Simd> BitOr for VectorMask<S> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(simd::<S>().or_m64s(self.0, other.0), PhantomData)
    }
}

impl<S: Simd> Not for VectorMask<S> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(simd::<S>().not_m64s(self.0), PhantomData)
    }
}

impl<S: Simd> Mask for VectorMask<S> {
    #[inline(always)]
    fn any(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        if let Ok(words) = bytemuck::try_cast(self.0) {
            // Only AVX2 has masks of this size.
            return simd::<pulp::x86::V3>().avx._mm256_movemask_pd(words) != 0;
        }
        // AVX-512 masks have a bit for each lane; the others have a word.
        match bytemuck::try_cast_slice::<_, i64>(core::slice::from_ref(&self.0)) {
            Ok(words) => words.iter().fold(0, |any, word| any | word) < 0,
            Err(_) => bytemuck::bytes_of(&self.0).iter().any(|&bits| bits != 0),
        }
    }
}

impl<S: Simd> Lanes for Vector<S> {
    type Mask = VectorMask<S>;
    type Singles = super::singles::vector::Vector<S>;
    const WIDTH: usize = S::F64_LANES;

    #[inline(always)]
    fn splat(value: f64) -> Self {
        Self(simd::<S>().splat_f64s(value))
    }

    #[inline(always)]
    fn from_fn(mut value: impl FnMut(usize) -> f64) -> Self {
        let mut vector = Self::zero();
        let lanes: &mut [f64] = bytemuck::cast_slice_mut(core::slice::from_mut(&mut vector.0));
        for (lane, slot) in lanes.iter_mut().enumerate() {
            *slot = value(lane);
        }
        vector
    }

    #[inline(always)]
    fn lane(&self, lane: usize) -> f64 {
        bytemuck::cast_slice(core::slice::from_ref(&self.0))[lane]
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(simd::<S>().sqrt_f64s(self.0))
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, term: Self) -> Self {
        Self(simd::<S>().mul_add_f64s(self.0, factor.0, term.0))
    }

    #[inline(always)]
    fn neg_mul_add(self, factor: Self, term: Self) -> Self {
        Self(simd::<S>().negate_mul_add_f64s(self.0, factor.0, term.0))
    }

    #[inline(always)]
    fn lt(self, other: Self) -> Self::Mask {
        VectorMask(simd::<S>().less_than_f64s(self.0, other.0), PhantomData)
    }

    #[inline(always)]
    fn le(self, other: Self) -> Self::Mask {
        VectorMask(simd::<S>().less_than_or_equal_f64s(self.0, other.0), PhantomData)
    }

    #[inline(always)]
    fn eq(self, other: Self) -> Self::Mask {
        VectorMask(simd::<S>().equal_f64s(self.0, other.0), PhantomData)
    }

    #[inline(always)]
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self {
        Self(simd::<S>().select_f64s(mask.0, yes.0, no.0))
    }

    #[inline(always)]
    fn or_zero(self, mask: Self::Mask) -> Self {
        // From a `select`, the compiler would first make the mask again out of its sign bits.
        match bytemuck::try_cast(mask.0) {
            Ok(words) => self.and_bits(Self(words)),
            Err(_) => Self::select(mask, self, Self::zero()),
        }
    }

    #[inline(always)]
    fn replace(&mut self, mask: Self::Mask, new: Self) {
        // From a `select`, it would make a masked store, which AMD's cores are slow at in AVX2.
        *self = match bytemuck::try_cast(mask.0) {
            Ok(words) => self.xor_bits(self.xor_bits(new).and_bits(Self(words))),
            Err(_) => Self::select(mask, new, *self),
        };
    }

    // These treat NaN as the trait does, and Arm's do not.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn at_most(self, limit: Self) -> Self {
        Self(simd::<S>().min_f64s(limit.0, self.0))
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn at_least(self, limit: Self) -> Self {
        Self(simd::<S>().max_f64s(limit.0, self.0))
    }

    #[inline(always)]
    fn from_pairs(pair: impl Fn(usize) -> [f32; 2]) -> (Self, Self) {
        // A pair is loaded as one word, which halves the loads. The swap keeps the compiler from parting them again.
        let words = Self::from_fn(|lane| bytemuck::cast(pair(lane)));
        let swapped = simd::<S>().swap_re_im_c32s(bytemuck::cast(words.0));
        let parts: &[f32] = bytemuck::cast_slice(core::slice::from_ref(&swapped));
        (Self::from_fn(|lane| parts[2 * lane + 1].into()), Self::from_fn(|lane| parts[2 * lane].into()))
    }

    #[inline(always)]
    fn and_bits(self, other: Self) -> Self {
        Self(simd::<S>().and_f64s(self.0, other.0))
    }

    #[inline(always)]
    fn xor_bits(self, other: Self) -> Self {
        Self(simd::<S>().xor_f64s(self.0, other.0))
    }

    // pulp shifts only 32-bit words. No bit crosses between words under the trait's conditions.
    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        let simd = simd::<S>();
        Self(bytemuck::cast(simd.wrapping_dyn_shl_u32s(bytemuck::cast(self.0), simd.splat_u32s(bits))))
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        let simd = simd::<S>();
        Self(bytemuck::cast(simd.wrapping_dyn_shr_u32s(bytemuck::cast(self.0), simd.splat_u32s(bits))))
    }
}
