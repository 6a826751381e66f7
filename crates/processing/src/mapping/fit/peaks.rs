//! The potential's zero level, its highest and lowest values, and their errors.

use std::f64::consts::PI;
use std::sync::LazyLock;

use superdarn_algorithms::least_squares::Solution;
use superdarn_core::device::Isa;
use superdarn_core::records::{Map, Potential};
use superdarn_kernels::harmonics::{cosine_term, legendre, terms};
use superdarn_kernels::lanes::{Lanes, Task};

use super::Cap;
use crate::mapping::MapOptions;

/// The search covers every fifth meridian: these from 0° to 180°, and their mirror images.
const MERIDIANS: usize = 37;
const ORDERS: usize = MapOptions::MAX_ORDER as usize + 1;

/// The sine and cosine of each multiple of each meridian's longitude.
static WAVES: LazyLock<[[(f64, f64); ORDERS]; MERIDIANS]> = LazyLock::new(|| {
    std::array::from_fn(|n| std::array::from_fn(|m| (m as f64 * lon_rad(n as f64)).sin_cos()))
});

fn lon_rad(meridian: f64) -> f64 {
    meridian * PI / (MERIDIANS - 1) as f64
}

/// Sets the constant term so that the boundary is at zero, and finds the peaks.
pub fn record(map: &mut Map, cap: Cap, solution: Solution<'_>, isa: Isa) {
    // RST quirk (`CnvMapFitMap`): the rings are spaced as if the cap reached to the boundary's mirror
    // image. A different spacing would find slightly different peaks.
    let span_deg = 90.0 + cap.boundary_deg;
    let ring = |n: usize| -(PI * (2 * n) as f64 / span_deg).cos();
    let rings: Vec<f64> = (0..span_deg as usize / 2).map(ring).collect();
    let peaks = isa.run(Search { order: cap.order, estimates: solution.estimates, rings: &rings });
    let [highest, lowest] =
        peaks.map(|(ring, meridian)| term_values(cap.order, rings[ring], lon_rad(meridian)));
    let boundary = term_values(cap.order, -1.0, 0.0);

    // The terms are correlated, so a difference's error needs their whole covariance.
    let difference = |a: &[f64], b: &[f64]| {
        let weights: Vec<f64> = a.iter().zip(b).map(|(a, b)| a - b).collect();
        let mut potential = Potential::default();
        potential.value_v =
            weights.iter().zip(solution.estimates).map(|(weight, value)| weight * value).sum();
        potential.error_v = solution.error_of(&weights);
        potential
    };
    let constant = difference(&vec![0.0; boundary.len()], &boundary);
    map.coefficients[0].value_v += constant.value_v;
    map.coefficients[0].error_v = constant.error_v;
    map.potential_max = difference(&highest, &boundary);
    map.potential_min = difference(&lowest, &boundary);
    map.potential_drop = difference(&highest, &lowest);
}

/// Each term's value where the stretched colatitude has this cosine.
fn term_values(order: usize, cos_colatitude: f64, lon_rad: f64) -> Vec<f64> {
    let (mut values, mut wave) = (vec![0.0; terms(order)], (0.0, 1.0));
    legendre(order, cos_colatitude, |l, m, value, _| {
        if l == m {
            wave = (m as f64 * lon_rad).sin_cos();
        }
        values[cosine_term(l, m)] = value * wave.1;
        if m > 0 {
            values[cosine_term(l, m) + 1] = value * wave.0;
        }
    });
    values
}

/// Finds the ring and meridian of the highest potential and of the lowest, with a ring in each lane.
struct Search<'a> {
    order: usize,
    estimates: &'a [f64],
    /// The cosine of each ring's stretched colatitude.
    rings: &'a [f64],
}

impl Task for Search<'_> {
    type Output = [(usize, f64); 2];

    #[inline(always)]
    fn run<L: Lanes>(self) -> Self::Output {
        let mut best = [(f64::NEG_INFINITY, (0, 0.0)); 2];
        for (chunk, rings) in self.rings.chunks(L::WIDTH).enumerate() {
            let mut amplitudes = [(L::zero(), L::zero()); ORDERS];
            legendre(
                self.order,
                L::from_fn(|lane| rings[lane.min(rings.len() - 1)]),
                #[inline(always)]
                |l, m, value, _| {
                    let (term, (of_sine, of_cosine)) = (cosine_term(l, m), amplitudes[m]);
                    let sine_v = if m == 0 { 0.0 } else { self.estimates[term + 1] };
                    amplitudes[m] = (of_sine + value * sine_v, of_cosine + value * self.estimates[term]);
                },
            );
            let mut heights = [L::splat(f64::NEG_INFINITY); 2];
            let mut meridians = [L::zero(); 2];
            for (meridian, waves) in WAVES.iter().enumerate() {
                let (mut odd, mut even) = (L::zero(), L::zero());
                for (&(of_sine, of_cosine), &(sin, cos)) in amplitudes[..=self.order].iter().zip(waves) {
                    (odd, even) =
                        (of_sine.mul_add(L::splat(sin), odd), of_cosine.mul_add(L::splat(cos), even));
                }
                // Of this meridian and its mirror image, the sign of the odd part picks the higher.
                let higher = L::splat(meridian as f64).times_sign_of(odd);
                let candidates = [(odd.abs() + even, higher), (odd.abs() - even, -higher)];
                for (peak, (height, meridian)) in candidates.into_iter().enumerate() {
                    let is_better = heights[peak].lt(height);
                    heights[peak] = L::select(is_better, height, heights[peak]);
                    meridians[peak] = L::select(is_better, meridian, meridians[peak]);
                }
            }
            for (peak, best) in best.iter_mut().enumerate() {
                for lane in 0..rings.len() {
                    if heights[peak].lane(lane) > best.0 {
                        let place = (chunk * L::WIDTH + lane, meridians[peak].lane(lane));
                        *best = (heights[peak].lane(lane), place);
                    }
                }
            }
        }
        best.map(|(_, place)| place)
    }
}
