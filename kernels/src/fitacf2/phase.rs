//! Unwrapping the phase, and fitting a line to it, in turn until the slope settles.

use core::f64::consts::{PI, TAU};

use super::selection::Moments;
use super::{Line, Scratch, guess, is_set, truth};
use crate::fitting::Memory;
use crate::lanes::{Divisor, Lanes, Mask, NO_FRACTION_BITS};
use crate::math;

const MOST_ROUNDS: usize = 4;
/// RST quirk (`do_phase_fit`): this stands for the slope before the first, so a first guess that is
/// near it counts as settled.
const NO_SLOPE: f64 = 9999.0;

/// Fits the ACF's phase through the origin or, given that slope, the XCF's. The errors of a slope that
/// does not settle are infinite.
#[inline(always)]
pub(super) fn fit<L: Lanes>(
    lags: usize,
    unit: f64,
    is_wanted: L::Mask,
    &[m0, m1, m2]: &Moments<L>,
    acf_slope: Option<L>,
    scratch: &mut (impl Memory<Scratch<L>> + ?Sized),
) -> Line<L> {
    for index in 0..lags {
        let slot = &mut scratch[index];
        slot.pending = math::begin_atan2(slot.product[1], slot.product[0]);
    }
    for index in 0..lags {
        let slot = &mut scratch[index];
        (slot.value, slot.unwrapped) = (math::finish_atan2(slot.pending), L::zero());
    }
    let (is_cross, lag0_phase) = (acf_slope.is_some(), scratch[0].value);
    let mut slope = match acf_slope {
        Some(slope) => slope,
        None => guess::step_rad(lags, scratch) / unit,
    };
    let (m1, m2_s) = (m1 * unit, m2 * (unit * unit));
    let is_singular = if is_cross { (m0 * m2_s - m1 * m1).eq(L::zero()) } else { m2.le(L::zero()) };
    let (mut intercept, mut determinant) = (L::zero(), L::zero());
    let mut earlier = [L::splat(NO_SLOPE); 2];
    let (mut goes_on, mut has_failed) = (is_wanted, L::mask(false));
    for round in 0..=MOST_ROUNDS {
        goes_on = goes_on & (slope * PI / 64.0).abs().lt((earlier[0] - slope).abs());
        let alternates = goes_on & L::mask(round > 0) & slope.eq(earlier[1]);
        slope = L::select(alternates, (earlier[0] + slope) / 2.0, slope);
        let fails = alternates | (goes_on & (is_singular | L::mask(round == MOST_ROUNDS)));
        (goes_on, has_failed) = (goes_on & !fails, has_failed | fails);
        if !goes_on.any() {
            break;
        }
        earlier = [slope, earlier[0]];
        let [sum, moment] = unwrap(lags, unit, [intercept, slope], !is_cross && round == 0, goes_on, scratch);
        if is_cross {
            determinant = L::select(goes_on, m0 * m2_s - m1 * m1, determinant);
            intercept = L::select(goes_on, (sum * m2_s - m1 * (moment * unit)) / determinant, intercept);
            slope = L::select(goes_on, (m0 * (moment * unit) - sum * m1) / determinant, slope);
        } else {
            slope = L::select(goes_on, moment / (m2 * unit), slope);
        }
    }
    intercept = L::select(!has_failed & L::splat(PI).lt(intercept), intercept - TAU, intercept);
    intercept = L::select(has_failed & is_singular, lag0_phase, intercept);

    let (mut squares, mut weights, mut count) = (L::zero(), L::zero(), L::zero());
    for index in 0..lags {
        let Scratch { weight, good, unwrapped, units, .. } = scratch[index];
        let residual = unwrapped - intercept - slope * units * unit;
        squares = squares + (weight.square() * residual * residual).or_zero(is_set(good));
        (weights, count) = (weights + weight.or_zero(is_set(good)), count + good);
    }
    let deviation = (squares / m0 * count / (count - if is_cross { 2.0 } else { 1.0 })).sqrt();
    let (error, unknown) = (deviation * (weights / count), L::splat(f64::INFINITY));
    let slope_error = if is_cross { error * (m0 / determinant).sqrt() } else { error / m2.sqrt() / unit };
    Line {
        intercept: [intercept, L::select(has_failed, unknown, error * (m2_s / determinant).sqrt())],
        slope: [slope, L::select(has_failed, unknown, slope_error)],
        deviation: L::select(has_failed, unknown, deviation),
    }
}

/// Adds to each phase the turns that bring it nearest to a line, in the lanes of `only`. Returns the
/// weighted sums of the phases, and of the phases times their lags.
///
/// If it `follows`, the slope moves after each lag towards that of the lags so far.
#[inline(always)]
fn unwrap<L: Lanes>(
    lags: usize,
    unit: f64,
    [intercept, first_slope]: [L; 2],
    follows: bool,
    only: L::Mask,
    scratch: &mut (impl Memory<Scratch<L>> + ?Sized),
) -> [L; 2] {
    let (mut sum, mut moment) = (scratch[0].value * scratch[0].weight * scratch[0].weight, L::zero());
    let (mut slope, mut inertia, mut count) = (first_slope, L::zero(), L::zero());
    let by_turn = Divisor::new(L::splat(TAU));
    for index in 1..lags {
        let slot = &mut scratch[index];
        let (is_good, weight, lag) = (is_set(slot.good), slot.weight, slot.units);
        let predicted = intercept + slope * lag * unit;
        let turns = by_turn.divide(predicted + PI - slot.value) - truth::<L>(!L::zero().lt(slope));
        let mut phase = slot.value + nearest_or_nearer_zero(turns) * TAU;
        let miss = predicted - phase;
        phase = L::select(L::splat(PI).lt(miss.abs()), phase + L::splat(TAU).times_sign_of(miss), phase);
        slot.unwrapped.replace(only, phase);

        let phase = phase.or_zero(is_good);
        (sum, moment) = (sum + phase * weight * weight, moment + phase * lag * weight * weight);
        if follows {
            (inertia, count) = (inertia + weight.square() * lag * lag, count + slot.good);
            let blend = (count * (moment / (inertia * unit)) + first_slope) / (count + 1.0);
            slope = L::select(is_good & !inertia.eq(L::zero()), blend, slope);
        }
    }
    [sum, moment]
}

/// The nearest whole number, with ties towards zero.
#[inline(always)]
fn nearest_or_nearer_zero<L: Lanes>(x: L) -> L {
    // The product is not rounded, so it moves a tie and crosses none.
    x.mul_add(L::splat(1.0 - f64::EPSILON / 2.0), L::splat(NO_FRACTION_BITS)) - NO_FRACTION_BITS
}
