//! LMFIT2: power, spectral width and velocity from a non-linear fit to a gate's complex lag products.
//!
//! The model is `P exp(-k w t) exp(2 i k v t)`, where `k` is the wave number. It is fitted from each
//! of [`STARTS`] velocities, and the best fit is kept. That is done twice: first with the largest
//! errors that the lag products can have, then with the errors that the first fit implies.
//!
//! The method is that of Reimer, Hussey and McWilliams (2018), doi:10.1002/2017RS006450. The equations are in
//! `docs/methods/other-fitters.md`.
//!
//! A GPU gives each start a thread, and a CPU gives each gate a lane.
#![allow(clippy::needless_range_loop, reason = "loops over constant ranges unroll, on a GPU too")]

use crate::Span;
use crate::lanes::Lanes;
use crate::levenberg_marquardt::{Bounds, Minimum, Search, Tolerances};

mod model;
#[cfg(not(target_arch = "nvptx64"))]
mod simd;
mod weights;

pub use model::{Misfit, Term};
#[cfg(not(target_arch = "nvptx64"))]
pub use simd::fit_all;

/// The number of starting velocities.
pub const STARTS: usize = 30;

const START_POWER: f64 = 10_000.0;
const START_WIDTH_M_S: f64 = 200.0;
const LEAST_WIDTH_M_S: f64 = -100.0;
const TOLERANCES: Tolerances =
    Tolerances { gain: 1e-4, gradient: 1e-4, evaluations: 200, ..Tolerances::DEFAULT };
/// The errors that are reported are this many standard deviations.
const CONFIDENCE: f64 = 2.0;

plain_data! {
    /// One usable lag product.
    pub struct Sample {
        /// Its real and imaginary parts.
        pub product: [f32; 2],
        /// The most power that other gates' echoes can add to it.
        pub clutter: f32,
        /// Its lag, in lag units.
        pub lag: i32,
    }

    /// A gate that is to be fitted.
    pub struct Gate {
        /// Its lag products among the batch's samples.
        pub samples: Span,
        /// The lag of the first [`Term`]: zero, or less if the lag table has negative lags.
        pub first_lag: i32,
        /// The number of terms, one for each lag unit from there to its last sample, rounded up to an even
        /// number.
        pub terms: u32,
        /// The magnitude of its first lag product.
        pub power: f64,
        /// The noise power.
        pub noise: f64,
        /// The number of pulse sequences that were averaged.
        pub averages: f64,
        /// The wave number times the lag unit: the decay over one lag for a width of 1 m/s.
        pub rate_s_m: f64,
        /// The speed that turns the phase by a right angle over one lag.
        pub top_speed_m_s: f64,
    }

    /// The fit of one gate.
    pub struct Fit {
        /// The power, the spectral width in m/s and the velocity in m/s.
        pub values: [f64; 3],
        /// For each, two standard deviations, or the distance to a rival fit if that is more.
        pub errors: [f64; 3],
        /// Chi-squared.
        pub chi_squared: f64,
    }
}

/// What the threads of a GPU's block share while they fit one gate.
#[repr(C)]
pub struct Board {
    /// What is being minimised.
    pub misfit: Misfit<f64>,
    /// What each start has led to.
    pub minima: [Minimum<3>; STARTS],
    /// The best of those.
    pub best: Fit,
}

impl Gate {
    /// The shared memory in which a GPU's block fits it: a [`Board`], the gate, its samples and its terms.
    pub fn shared_bytes(&self) -> usize {
        let samples = self.samples.range().len() * size_of::<Sample>();
        size_of::<Board>() + size_of::<Self>() + samples + self.terms as usize * size_of::<Term<f64>>()
    }
}

/// Searches from one of the [`STARTS`], given the gate's [`Misfit`] and its terms.
#[inline(always)]
pub fn search(gate: &Gate, misfit: &Misfit<f64>, terms: &[Term<f64>], start: usize) -> Minimum<3> {
    let bounds = bounds(gate.top_speed_m_s);
    let mut search = Search::new(starting_point(gate.top_speed_m_s, start as f64));
    loop {
        let found = misfit.at(search.trial()[0], &misfit.factor(search.trial()), terms);
        if search.judge(found, &bounds, &TOLERANCES) {
            return search.minimum(0);
        }
        search.propose(&bounds);
    }
}

/// Velocities stop at half of the Nyquist velocity. For the other half, the caller shifts the lag products.
#[inline(always)]
fn bounds<L: Lanes>(top_speed_m_s: L) -> Bounds<L, 3> {
    let infinity = L::splat(f64::INFINITY);
    Bounds {
        lower: [L::zero(), L::splat(LEAST_WIDTH_M_S), -top_speed_m_s],
        upper: [infinity, infinity, top_speed_m_s],
    }
}

/// The starts run from the lowest velocity to 1 m/s below the highest.
#[inline(always)]
fn starting_point<L: Lanes>(top_speed_m_s: L, start: L) -> [L; 3] {
    let spacing_m_s = (top_speed_m_s * 2.0 - 1.0) * (1.0 / (STARTS - 1) as f64);
    [L::splat(START_POWER), L::splat(START_WIDTH_M_S), start * spacing_m_s - top_speed_m_s]
}

impl Fit {
    /// The first of the best minima. If none has a chi-squared, the values are zero.
    #[inline(always)]
    pub fn best_of(minima: &[Minimum<3>]) -> Self {
        let (mut best, mut chi_squared) = (None, f64::INFINITY);
        for minimum in minima {
            if minimum.chi_squared < chi_squared {
                (best, chi_squared) = (Some(minimum), minimum.chi_squared);
            }
        }
        let Some(best) = best else { return Self { chi_squared, ..Self::default() } };
        let (values, [power, width, velocity]) = (best.parameters, best.errors());
        let mut errors = [power * CONFIDENCE, width * CONFIDENCE, velocity * CONFIDENCE];
        for rival in minima.iter().filter(|rival| rival.chi_squared <= chi_squared + CONFIDENCE * CONFIDENCE)
        {
            for index in 0..3 {
                let distance = Lanes::abs(rival.parameters[index] - values[index]);
                errors[index] = if errors[index] < distance { distance } else { errors[index] };
            }
        }
        Self { values, errors, chi_squared }
    }
}
