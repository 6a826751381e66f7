//! FITACF 3: power, velocity, spectral width and elevation from one gate's lag products.
//!
//! Each lane fits one range gate. Every sum runs over the lags in their stored order, and lags that
//! a lane rejects add exact zeros, so the bits do not depend on which gates share a vector.
//!
//! The work is cut into many loops with short bodies, so that a core overlaps successive lags.

use core::f64::consts::LN_10;
use core::ops::IndexMut;

use crate::lanes::{Divisor, Lanes, MAX_WIDTH};
use crate::{math, narrow};

pub mod batch;
mod elevation;
mod line;
mod noise;
mod phase;
mod power;

pub use elevation::Interferometer;
pub use noise::{lag0_power_db, sky_noise};

plain_data! {
    /// What the fit needs to know of one integration period, besides its lag products.
    pub struct Sounding {
        /// The number of pulse sequences that were averaged.
        pub averages: f64,
        /// The factor that undoes the bias of estimating noise from the weakest gates.
        pub noise_bias: f64,
        /// The noise found by the clear-frequency search.
        pub search_noise: f64,
        /// Velocity in m/s for a phase slope of 1 rad/s.
        pub velocity_scale: f64,
        /// The radar's velocity sign, 1 or -1.
        pub velocity_sign: f64,
        /// Spectral width in m/s for an exponential decay rate of 1/s, as the error uses it.
        pub width_error_scale: f64,
        /// Spectral width in m/s for a Gaussian decay rate of 1/s.
        pub gaussian_width_scale: f64,
        /// The geometry for elevation angles.
        pub interferometer: Interferometer,
    }

    /// One lag of a pulse sequence.
    pub struct Lag {
        /// The time between its two pulses.
        pub time_s: f64,
        /// The indices of its two pulses.
        pub pulses: [u32; 2],
    }

    /// While a gate's echo of `pulse` arrives, so does another pulse's echo from another gate.
    pub struct Overlap {
        /// The index of the pulse that is disturbed.
        pub pulse: u32,
        /// The other gate's number less this one's.
        pub gate_offset: i32,
    }

    /// The fit of one gate. Errors are one standard deviation.
    pub struct GateFit {
        /// [`FITTED`], with [`GROUND`] if it is ground scatter; zero if the gate was rejected.
        pub flags: u16,
        /// The number of lags in the power fits.
        pub lags: u16,
        /// Line-of-sight velocity and its error.
        pub velocity_m_s: [f32; 2],
        /// Signal-to-noise ratio and its error, from the exponential fit.
        pub power_db: [f32; 2],
        /// Spectral width and its error, from the exponential fit.
        pub width_m_s: [f32; 2],
        /// Signal-to-noise ratio and its error, from the Gaussian fit.
        pub gaussian_power_db: [f32; 2],
        /// Spectral width and its error, from the Gaussian fit.
        pub gaussian_width_m_s: [f32; 2],
        /// Chi-squared of the exponential, Gaussian, phase and cross-phase fits.
        pub chi_squared: [f32; 4],
        /// The cross-correlation's phase at lag zero, and the fitted phase's error.
        pub cross_phase_rad: [f32; 2],
        /// Elevation from the lag-zero phase, from the fitted phase, and the latter's error.
        pub elevation_deg: [f32; 3],
    }
}

/// [`GateFit::flags`]: the gate has a fit.
pub const FITTED: u16 = 1;
/// [`GateFit::flags`]: the echo is slow and narrow enough to come from the ground.
pub const GROUND: u16 = 2;

/// The pulse sequence and range gates that a radar is using.
#[derive(Clone, Copy, Debug)]
pub struct Mode<'a> {
    /// The number of pulses.
    pub pulses: usize,
    /// The lags, in the order of the lag products.
    pub lags: &'a [Lag],
    /// The overlaps, in the order in which they are summed.
    pub overlaps: &'a [Overlap],
    /// For each gate and lag, 1 if the receiver was listening for both samples and 0 if not.
    pub listening: &'a [f32],
}

/// One gate's number and lag products, as real and imaginary parts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gate<'a> {
    /// The gate's number.
    pub number: usize,
    /// The autocorrelation function.
    pub acf: &'a [[f32; 2]],
    /// The cross-correlation function.
    pub xcf: &'a [[f32; 2]],
}

/// One integration period, ready to have its gates fitted.
#[derive(Clone, Copy, Debug)]
pub struct Period<'a> {
    /// Its parameters.
    pub sounding: &'a Sounding,
    /// Its pulse sequence.
    pub mode: Mode<'a>,
    /// Every gate's power at lag zero.
    pub lag0_power: &'a [f32],
    /// The result of [`sky_noise`].
    pub noise: f64,
    /// Whether to fit the cross-correlations.
    pub has_xcf: bool,
    /// The distance between a gate's lag products: 1 if they are stored gate by gate.
    pub lag_stride: usize,
}

/// Working memory for one lag, or for one pulse.
#[derive(Clone, Copy, Debug)]
pub struct Scratch<L> {
    /// A pulse's echo power, with that of the echoes that overlap it.
    pulse_power: L,
    /// 1 where the lag was received, and 0 where not.
    listening: L,
    /// How much overlapping echoes inflate the lag's variance.
    interference: L,
    /// The quantity being fitted: log power, then phase, then cross phase.
    value: L,
    /// The standard deviation of the log power, then the phase with whole turns added.
    alternative: L,
    /// The value's standard deviation; zero where the lag is left out.
    sigma: L,
    variance: Divisor<L>,
    /// What one loop over the lags leaves for the next.
    pending: [L; 7],
}

impl<L: Lanes> Default for Scratch<L> {
    #[inline(always)]
    fn default() -> Self {
        let zero = L::zero();
        let variance = Divisor::new(L::splat(1.0));
        Self {
            pulse_power: zero,
            listening: zero,
            interference: zero,
            value: zero,
            alternative: zero,
            sigma: zero,
            variance,
            pending: [zero; 7],
        }
    }
}

/// Memory for [`Mode::scratch_len`] [`Scratch`] values.
pub trait ScratchMemory<L>: IndexMut<usize, Output = Scratch<L>> {}

impl<L, S: IndexMut<usize, Output = Scratch<L>> + ?Sized> ScratchMemory<L> for S {}

impl Mode<'_> {
    /// The number of [`Scratch`] values that a fit needs.
    #[inline(always)]
    pub fn scratch_len(&self) -> usize {
        self.lags.len().max(self.pulses)
    }
}

/// One row of per-lag values for each lane.
struct Rows<'a, T> {
    rows: [&'a [T]; MAX_WIDTH],
    stride: usize,
}

impl<'a, T> Rows<'a, T> {
    #[inline(always)]
    fn new<L: Lanes>(lags: usize, stride: usize, row: impl Fn(usize) -> &'a [T]) -> Self {
        let mut rows = [&[][..]; MAX_WIDTH];
        for (lane, slot) in rows.iter_mut().enumerate().take(L::WIDTH) {
            *slot = &row(lane)[..lags * stride];
        }
        Self { rows, stride }
    }
}

impl Rows<'_, [f32; 2]> {
    /// The real and imaginary parts at one lag.
    #[inline(always)]
    fn at<L: Lanes>(&self, lag: usize) -> (L, L) {
        let at = lag * self.stride;
        (L::from_fn(|lane| self.rows[lane][at][0].into()), L::from_fn(|lane| self.rows[lane][at][1].into()))
    }
}

impl Period<'_> {
    /// Whether a gate is strong enough to be worth fitting. Without averages, RST rejects nothing.
    #[inline(always)]
    pub fn is_candidate(&self, gate: usize) -> bool {
        let power = f64::from(self.lag0_power[gate]);
        let weak = self.sounding.averages > 0.0 && power <= self.noise * 2.0;
        power != 0.0 && !weak
    }

    /// Fits `L::WIDTH` candidate gates and passes each lane's number and result to `store`.
    #[inline(always)]
    pub fn fit<L: Lanes>(
        &self,
        gates: &[Gate<'_>],
        scratch: &mut (impl ScratchMemory<L> + ?Sized),
        mut store: impl FnMut(usize, GateFit),
    ) {
        let (sounding, lags) = (self.sounding, self.mode.lags);
        let acf = Rows::new::<L>(lags.len(), self.lag_stride, |lane| gates[lane].acf);
        let power = power::fit(self, gates, &acf, scratch);
        let phase = phase::fit_acf(self, &acf, power.exponential.slope, scratch);
        let (exponential, gaussian) = (power.exponential, power.gaussian);

        let noise_db = math::log10(L::splat(self.noise)) * 10.0;
        let velocity = phase.slope * (sounding.velocity_scale * sounding.velocity_sign);
        let width = exponential.slope.abs() * (sounding.velocity_scale * 2.0);
        let gaussian_rate = gaussian.slope.abs().sqrt();
        let ground = (velocity.abs() - (L::splat(30.0) - width * (30.0 / 90.0))).lt(L::zero());
        let flat = phase.slope.eq(L::zero()) | exponential.slope.eq(L::zero()) | gaussian.slope.eq(L::zero());
        let flags =
            (L::splat(FITTED.into()) + L::splat(GROUND.into()).or_zero(ground)).or_zero(power.usable & !flat);
        let velocity = [velocity, phase.slope_variance.sqrt() * sounding.velocity_scale];
        let width = [width, exponential.slope_variance.sqrt() * sounding.width_error_scale];
        let gaussian_width = [
            gaussian_rate * sounding.gaussian_width_scale,
            gaussian.slope_variance.sqrt() / 2.0 / gaussian_rate * sounding.gaussian_width_scale,
        ];
        let (power_db, gaussian_power_db) = (decibels(&exponential, noise_db), decibels(&gaussian, noise_db));

        let mut chi_squared = [exponential.chi_squared, gaussian.chi_squared, phase.chi_squared, L::zero()];
        let (mut cross_phase, mut elevation) = ([L::zero(); 2], [L::zero(); 3]);
        if self.has_xcf {
            let xcf = Rows::new::<L>(lags.len(), self.lag_stride, |lane| gates[lane].xcf);
            let (lag0_phase, line) = phase::fit_xcf(lags, &xcf, phase.slope, scratch);
            let geometry = &sounding.interferometer;
            let (measured, fitted) = (lag0_phase * geometry.phase_sign, line.intercept * geometry.phase_sign);
            let error = line.intercept_variance.sqrt();
            chi_squared[3] = line.chi_squared;
            cross_phase = [measured, error];
            elevation = [
                geometry.elevation_deg(measured),
                geometry.elevation_deg(fitted),
                geometry.error_deg(fitted, error),
            ];
        }

        for lane in 0..L::WIDTH {
            let fit = GateFit {
                flags: flags.lane(lane) as u16,
                lags: power.lags.lane(lane) as u16,
                velocity_m_s: narrow_lane(&velocity, lane),
                power_db: narrow_lane(&power_db, lane),
                width_m_s: narrow_lane(&width, lane),
                gaussian_power_db: narrow_lane(&gaussian_power_db, lane),
                gaussian_width_m_s: narrow_lane(&gaussian_width, lane),
                chi_squared: narrow_lane(&chi_squared, lane),
                cross_phase_rad: narrow_lane(&cross_phase, lane),
                elevation_deg: narrow_lane(&elevation, lane),
            };
            store(lane, fit);
        }
    }
}

/// A log-power fit's intercept in decibels above the noise, and its error.
#[inline(always)]
fn decibels<L: Lanes>(fit: &line::Line<L>, noise_db: L) -> [L; 2] {
    [fit.intercept * 10.0 / LN_10 - noise_db, fit.intercept_variance.sqrt() * 10.0 / LN_10]
}

#[inline(always)]
fn narrow_lane<L: Lanes, const N: usize>(values: &[L; N], lane: usize) -> [f32; N] {
    let mut narrowed = [0.0; N];
    for (single, value) in narrowed.iter_mut().zip(values) {
        *single = narrow(value.lane(lane));
    }
    narrowed
}
