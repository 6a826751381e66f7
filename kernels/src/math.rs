//! Elementary functions over lanes.
//!
//! `ln`, `exp` and `atan2` carry their rounding errors along to the last addition, so nearly every
//! result is the correctly rounded one, as nearly every one of glibc's is. The fits subtract close
//! numbers, and a plain one-unit error would now and then reach the last bit of a stored `f32`.
//! The polynomials are Chebyshev fits, lowest power first.
//!
//! In `ln`, `atan2` and `hypot` each operation waits for the one before, and the whole is too long for a
//! processor to start on the next lag meanwhile. So each also comes in two halves, `begin_*` and `finish_*`.
//! A caller that runs them in two loops has several lags under way at once.

use core::f64::consts::{FRAC_PI_2, FRAC_PI_4, LOG2_E, LOG10_E, PI, SQRT_2};

use crate::lanes::Lanes;

/// ln 2 in two parts. Multiples of the first by an exponent are exact.
const LN_2: (f64, f64) = (0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10);
/// log10 2, likewise.
const LOG10_2: (f64, f64) = (0.301_029_995_663_611_77, 3.694_239_077_158_931e-13);
/// What [`PI`] lacks of π.
const PI_REST: f64 = 1.224_646_799_147_353_2e-16;
/// atan ½ and what it lacks.
const ATAN_HALF: (f64, f64) = (0.463_647_609_000_806_1, 2.269_877_745_296_168_7e-17);

/// (2 atanh(s) / s - 2) / s², in s², for |s| < 0.1716.
const LN_SERIES: [f64; 8] = [
    0.6666666666666666,
    0.4000000000000088,
    0.28571428570803253,
    0.22222222391794727,
    0.18181795631498243,
    0.15386240172447838,
    0.13268760562036724,
    0.1308675766695207,
];
/// (exp(r) - 1 - r) / r², for |r| < 0.3466.
const EXP_SERIES: [f64; 11] = [
    0.5,
    0.1666666666666667,
    0.04166666666666667,
    0.008333333333326136,
    0.001388888888888375,
    0.00019841269874815834,
    2.480158732554432e-05,
    2.7557255406285044e-06,
    2.7557273647451087e-07,
    2.5105214474751413e-08,
    2.0914685161418067e-09,
];
/// (atan(t) / t - 1) / t², in t², for |t| < 0.25.
const ATAN_SERIES: [f64; 9] = [
    -0.3333333333333333,
    0.19999999999998933,
    -0.1428571428525851,
    0.11111111035986847,
    -0.09090902874969416,
    0.07692017877237385,
    -0.06658687414697743,
    0.057529943904780285,
    -0.041034266985419496,
];

const EXPONENT_BITS: u64 = 0x7ff << 52;
/// 2^20. A small whole number added to it lands at the bottom of the high 32 bits.
const HIGH_WORD_UNIT: f64 = 1_048_576.0;

/// Horner's rule on the even and odd powers apart, which halves the chain of dependent operations.
#[inline(always)]
fn polynomial<L: Lanes, const N: usize>(x: L, coefficients: &[f64; N]) -> L {
    let x2 = x * x;
    let mut halves = [L::splat(coefficients[N - 1]), L::splat(coefficients[N - 2])];
    for step in 2..N {
        halves[step % 2] = halves[step % 2].mul_add(x2, L::splat(coefficients[N - 1 - step]));
    }
    halves[N % 2].mul_add(x, halves[(N - 1) % 2])
}

/// `large + small`, and the sum's rounding error. `large` is zero or has no smaller an exponent.
#[inline(always)]
fn exact_sum<L: Lanes>(large: L, small: L) -> (L, L) {
    let sum = large + small;
    (sum, large - sum + small)
}

/// The exponent `k` of `like`, and `x / 2^k`.
#[inline(always)]
fn split_exponent<L: Lanes>(x: L, like: L) -> (L, L) {
    let power_of_two = like.and_bits(L::splat_bits(EXPONENT_BITS));
    let exponent =
        power_of_two.shift_right(20).xor_bits(L::splat(HIGH_WORD_UNIT)) - (HIGH_WORD_UNIT + 1023.0);
    // Inverting the exponent's bits turns 2^k into 2^(1 - k).
    (exponent, x * 0.5 * power_of_two.xor_bits(L::splat_bits(EXPONENT_BITS)))
}

/// `logarithm` where `x` is positive and finite, and the logarithm's special values elsewhere.
#[inline(always)]
fn with_log_specials<L: Lanes>(x: L, logarithm: L) -> L {
    let not_positive = L::select(x.eq(L::zero()), L::splat(f64::NEG_INFINITY), L::splat(f64::NAN));
    L::select(L::zero().lt(x), L::select(x.lt(L::splat(f64::INFINITY)), logarithm, x), not_positive)
}

/// The natural logarithm of a positive, normal `x`, and what rounding took from it. NaN gives NaN.
#[inline(always)]
pub fn ln_with_error<L: Lanes>(x: L) -> (L, L) {
    finish_ln(begin_ln(x))
}

/// What the first half of [`ln_with_error`] leaves for the second. Its argument is
/// `2^exponent (1 + fraction)`.
#[derive(Clone, Copy)]
pub(crate) struct LnParts<L> {
    exponent: L,
    fraction: L,
    /// `fraction / (2 + fraction)`, in which the series converges fast.
    ratio: L,
}

#[inline(always)]
pub(crate) fn begin_ln<L: Lanes>(x: L) -> LnParts<L> {
    let (exponent, mantissa) = split_exponent(x, x * SQRT_2);
    let fraction = mantissa - 1.0;
    LnParts { exponent, fraction, ratio: fraction / (fraction + 2.0) }
}

#[inline(always)]
pub(crate) fn finish_ln<L: Lanes>(LnParts { exponent, fraction: f, ratio: s }: LnParts<L>) -> (L, L) {
    // With s = f / (2 + f): ln(1 + f) = f - f²/2 + s (f²/2 + s² series(s²)).
    let s2 = s * s;
    let half_square = f * 0.5 * f;
    let square_error = (f * 0.5).neg_mul_add(f, half_square);
    let tail = s.mul_add(s2.mul_add(polynomial(s2, &LN_SERIES), half_square), square_error);
    let (linear, linear_error) = exact_sum(exponent * LN_2.0, f);
    let (head, head_error) = exact_sum(linear, -half_square);
    exact_sum(head, exponent.mul_add(L::splat(LN_2.1), linear_error + head_error) + tail)
}

/// The natural logarithm. `x` is not subnormal.
#[inline(always)]
pub fn ln<L: Lanes>(x: L) -> L {
    with_log_specials(x, ln_with_error(x).0)
}

/// The decimal logarithm, split and rounded as glibc 2.36 does. `x` is not subnormal.
#[inline(always)]
pub fn log10<L: Lanes>(x: L) -> L {
    let (exponent, mantissa) = split_exponent(x, L::select(x.lt(L::splat(1.0)), x * 2.0, x));
    with_log_specials(x, exponent * LOG10_2.1 + ln_with_error(mantissa).0 * LOG10_E + exponent * LOG10_2.0)
}

/// The exponential function, held level beyond ±700.
#[inline(always)]
pub fn exp<L: Lanes>(x: L) -> L {
    let x = x.at_most(L::splat(700.0)).at_least(L::splat(-700.0));
    let exponent = (x * LOG2_E).nearest();
    let (r, r_error) = exact_sum(exponent.neg_mul_add(L::splat(LN_2.0), x), exponent * -LN_2.1);
    let (head, head_error) = exact_sum(L::splat(1.0), r);
    let tail = (r * r).mul_add(polynomial(r, &EXP_SERIES), r_error.mul_add(head, head_error));
    let biased = (exponent + (HIGH_WORD_UNIT + 1023.0)).and_bits(L::splat_bits(0x7ff << 32));
    (head + tail) * biased.shift_left(20)
}

/// The angle of the point (`x`, `y`), from -π to π.
#[inline(always)]
pub fn atan2<L: Lanes>(y: L, x: L) -> L {
    finish_atan2(begin_atan2(y, x))
}

/// What the first half of [`atan2`] leaves for the second. The angle is
/// `axis + direction (base + atan(numerator / denominator))`, with the sign of `y`.
#[derive(Clone, Copy)]
pub(crate) struct Atan2Parts<L> {
    numerator: L,
    denominator: L,
    base: L,
    /// What rounding took from `base`.
    base_rest: L,
    /// The angle of the nearest axis: 0, π/2 or π.
    axis: L,
    /// 1 or -1.
    direction: L,
    y: L,
}

#[inline(always)]
pub(crate) fn begin_atan2<L: Lanes>(y: L, x: L) -> Atan2Parts<L> {
    let one = L::splat(1.0);
    let (across, up) = (x.abs().at_most(L::splat(1e300)), y.abs().at_most(L::splat(1e300)));
    let steep = across.lt(up);
    let (short, long) = (up.at_most(across), across.at_least(up).at_least(L::splat(1e-300)));

    // atan(q) = atan(c) + atan((q - c) / (1 + c q)), with c the nearest of 0, ½ and 1.
    let (past_quarter, past_three_quarters) = ((long * 0.25).lt(short), (long * 0.75).lt(short));
    let centre = L::select(past_three_quarters, one, L::splat(0.5).or_zero(past_quarter));
    let base = L::select(past_three_quarters, L::splat(FRAC_PI_4), centre * (2.0 * ATAN_HALF.0));
    let base_rest =
        centre * L::select(past_three_quarters, L::splat(PI_REST / 4.0), L::splat(2.0 * ATAN_HALF.1));
    let (numerator, denominator) = (centre.neg_mul_add(long, short), centre.mul_add(short, long));

    // The first octant's angle is to be reflected into the half plane.
    let x_sign = one.times_sign_of(x);
    let axis =
        L::select(steep, L::splat(FRAC_PI_2), x_sign.neg_mul_add(L::splat(FRAC_PI_2), L::splat(FRAC_PI_2)));
    let direction = L::select(steep, -x_sign, x_sign);
    Atan2Parts { numerator, denominator, base, base_rest, axis, direction, y }
}

#[inline(always)]
pub(crate) fn finish_atan2<L: Lanes>(parts: Atan2Parts<L>) -> L {
    let Atan2Parts { numerator, denominator, base, base_rest, axis, direction, y } = parts;
    let reciprocal = denominator.recip();
    let t = numerator * reciprocal;
    let t2 = t * t;
    let t_error = t.neg_mul_add(denominator, numerator) * t2.neg_mul_add(reciprocal, reciprocal);
    let tail = (t * t2).mul_add(polynomial(t2, &ATAN_SERIES), t_error + base_rest);
    let (octant, octant_error) = exact_sum(base, t);
    let (head, head_error) = exact_sum(axis, direction * octant);
    let rest = direction.mul_add(octant_error + tail, axis.mul_add(L::splat(PI_REST / PI), head_error));
    (head + rest).times_sign_of(y)
}

/// The distance of a point of `f32` coordinates from the origin. The square root is corrected as in glibc,
/// which follows Borges, *An Improved Algorithm for hypot(a,b)* (arXiv:1904.09481).
#[inline(always)]
pub fn hypot<L: Lanes>(x: L, y: L) -> L {
    finish_hypot(begin_hypot(x, y))
}

/// What the first half of [`hypot`] leaves for the second: the two sides, and the uncorrected hypotenuse.
#[derive(Clone, Copy)]
pub(crate) struct HypotParts<L> {
    long: L,
    short: L,
    rough: L,
}

#[inline(always)]
pub(crate) fn begin_hypot<L: Lanes>(x: L, y: L) -> HypotParts<L> {
    let (long, short) = (x.abs().at_least(y.abs()), y.abs().at_most(x.abs()));
    HypotParts { long, short, rough: (long.square() + short.square()).sqrt() }
}

#[inline(always)]
pub(crate) fn finish_hypot<L: Lanes>(HypotParts { long, short, rough }: HypotParts<L>) -> L {
    let (past_short, past_long) = (rough - short, rough - long);
    let excess = L::select(
        rough.le(short * 2.0),
        long * (past_short * 2.0 - long) + (past_short - (long - short) * 2.0) * past_short,
        past_long * 2.0 * (long - short * 2.0) + ((past_long * 4.0 - short) * short + past_long.square()),
    );
    L::select(short.le(long * (f64::EPSILON / 4.0)), long + short, rough - excess / (rough * 2.0))
}

/// The arcsine, to within two units in the last place; NaN beyond ±1.
#[inline(always)]
pub fn asin<L: Lanes>(x: L) -> L {
    atan2(x, x.neg_mul_add(x, L::splat(1.0)).sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The largest distance from the platform's results in units in the last place, and the share that
    /// differ.
    fn distance(pair: impl Fn(f64, f64) -> (f64, f64)) -> (u64, f64) {
        const COUNT: u32 = 100_000;
        let (mut largest, mut differing) = (0, 0);
        for n in 0..COUNT {
            let spread = |step: f64| (f64::from(n) * step).fract() * 2.0 - 1.0;
            let (ours, theirs) = pair(spread(0.754_877_666_246_692_7), spread(0.569_840_290_998_053_2));
            largest = largest.max(ours.to_bits().abs_diff(theirs.to_bits()));
            differing += u32::from(ours != theirs);
        }
        (largest, f64::from(differing) / f64::from(COUNT))
    }

    #[test]
    fn results_are_nearly_always_the_platforms() {
        let single = |x: f64| f64::from(x as f32);
        let cases = [
            ("ln", distance(|u, _| (ln((u * 20.0).exp2()), (u * 20.0).exp2().ln())), 0.01),
            ("exp", distance(|u, _| (exp(u * 30.0), (u * 30.0).exp())), 0.03),
            ("hypot", distance(|u, v| (hypot(single(u), single(v)), single(u).hypot(single(v)))), 0.01),
            ("atan2", distance(|u, v| (atan2(single(u), single(v)), single(u).atan2(single(v)))), 0.01),
        ];
        for (name, (largest, share), allowed) in cases {
            assert!(largest <= 1 && share < allowed, "{name}: {largest} units, {share} differ");
        }
        assert!(distance(|u, _| (log10((u * 20.0).exp2()), (u * 20.0).exp2().log10())).0 <= 2);
        assert!(distance(|u, _| (asin(u), u.asin())).0 <= 2);
    }

    #[test]
    fn special_values_are_the_platforms() {
        let specials = [0.0, -0.0, 1.0, -1.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
        let same = |a: f64, b: f64| a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan());
        for x in specials {
            assert!(same(ln(x), x.ln()) && same(log10(x), x.log10()) && same(asin(x), x.asin()), "{x}");
            for y in specials {
                let (ours, theirs) = (atan2(y, x), y.atan2(x));
                assert!(same(ours, theirs) || (ours - theirs).abs() <= 1e-299, "atan2({y}, {x})");
            }
        }
        assert!(exp(f64::NAN).is_nan() && exp(0.0) == 1.0 && exp(f64::NEG_INFINITY) < 1e-300);
    }
}
