//! What the fitters share: pulse sequences, an integration period's powers, and a gate's result.

use core::ops::IndexMut;

use crate::lanes::{Lanes, MAX_WIDTH};
use crate::narrow;

pub mod batch;
mod elevation;
mod noise;

pub use elevation::{GooseBay, Interferometer};
pub use noise::quiet_power;

plain_data! {
    /// One lag of a pulse sequence.
    pub struct Lag {
        /// The time between its two pulses.
        pub time_s: f64,
        /// The same in lag units.
        pub units: f64,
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
        /// How badly the exponential, the Gaussian, the phase and the cross phase fit.
        pub misfits: [f32; 4],
        /// The cross-correlation's phase at lag zero, and the fitted phase's error.
        pub cross_phase_rad: [f32; 2],
        /// The elevation. Then, in FITACF 3, that of the fitted phase and its error; in 2.5, its limits.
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
    /// Its pulse sequence.
    pub mode: Mode<'a>,
    /// Every gate's power at lag zero.
    pub lag0_power: &'a [f64],
    /// For each pulse and gate, the sum of the powers that overlap its echo; then a row of zeros.
    pub overlap_power: &'a [f64],
    /// Whether to fit the cross-correlations.
    pub has_xcf: bool,
    /// The distance between a gate's lag products: 1 if they are stored gate by gate.
    pub lag_stride: usize,
}

impl Mode<'_> {
    /// The number of scratch values that a fit needs: one for each lag, or each row of overlap powers.
    #[inline(always)]
    pub fn scratch_len(&self) -> usize {
        self.lags.len().max(self.pulses + 1)
    }

    /// Adds up a [`Period::overlap_power`], which starts as zeros.
    #[inline(always)]
    pub fn sum_overlaps(&self, lag0_power: &[f64], sums: &mut [f64]) {
        for overlap in self.overlaps {
            let [own, other] = [-overlap.gate_offset, overlap.gate_offset].map(|first| first.max(0) as usize);
            let sums = &mut sums[overlap.pulse as usize * lag0_power.len()..][own..lag0_power.len()];
            for (sum, power) in sums.iter_mut().zip(&lag0_power[other..]) {
                *sum += power;
            }
        }
    }
}

impl<'a> Period<'a> {
    #[inline(always)]
    pub(crate) fn lag0_power_of<L: Lanes>(&self, gates: &[Gate<'_>]) -> L {
        L::from_fn(|lane| self.lag0_power[gates[lane].number])
    }

    #[inline(always)]
    pub(crate) fn overlap_power_of<L: Lanes>(&self, gates: &[Gate<'_>], pulse: usize) -> L {
        L::from_fn(|lane| self.overlap_power[pulse * self.lag0_power.len() + gates[lane].number])
    }

    #[inline(always)]
    pub(crate) fn listening<L: Lanes>(&self, gates: &[Gate<'_>]) -> Rows<'a, f32> {
        let Mode { lags, listening, .. } = self.mode;
        Rows::new::<L>(lags.len(), 1, |lane| &listening[gates[lane].number * lags.len()..])
    }

    #[inline(always)]
    pub(crate) fn products<'b, L: Lanes>(&self, row: impl Fn(usize) -> &'b [[f32; 2]]) -> Rows<'b, [f32; 2]> {
        Rows::new::<L>(self.mode.lags.len(), self.lag_stride, row)
    }
}

/// Memory for [`Mode::scratch_len`] values of a fitter's working memory.
pub trait Memory<T>: IndexMut<usize, Output = T> {}

impl<T, M: IndexMut<usize, Output = T> + ?Sized> Memory<T> for M {}

/// One row of per-lag values for each lane.
pub(crate) struct Rows<'a, T> {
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
    pub fn at<L: Lanes>(&self, lag: usize) -> (L, L) {
        let at = lag * self.stride;
        (L::from_fn(|lane| self.rows[lane][at][0].into()), L::from_fn(|lane| self.rows[lane][at][1].into()))
    }
}

impl Rows<'_, f32> {
    #[inline(always)]
    pub fn at<L: Lanes>(&self, lag: usize) -> L {
        L::from_fn(|lane| self.rows[lane][lag].into())
    }
}

/// The fits of as many gates as there are lanes, before they are narrowed to [`GateFit`]s.
#[derive(Clone, Copy)]
pub(crate) struct LaneFits<L> {
    pub flags: L,
    pub lags: L,
    pub velocity_m_s: [L; 2],
    pub power_db: [L; 2],
    pub width_m_s: [L; 2],
    pub gaussian_power_db: [L; 2],
    pub gaussian_width_m_s: [L; 2],
    pub misfits: [L; 4],
    pub cross_phase_rad: [L; 2],
    pub elevation_deg: [L; 3],
}

impl<L: Lanes> LaneFits<L> {
    /// [`FITTED`] where `is_fitted`, with [`GROUND`] for slow and narrow echoes.
    #[inline(always)]
    pub fn flags(is_fitted: L::Mask, velocity_m_s: L, width_m_s: L) -> L {
        let ground = (velocity_m_s.abs() - (L::splat(30.0) - width_m_s.abs() * (30.0 / 90.0))).lt(L::zero());
        (L::splat(FITTED.into()) + L::splat(GROUND.into()).or_zero(ground)).or_zero(is_fitted)
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> GateFit {
        GateFit {
            flags: self.flags.lane(lane) as u16,
            lags: self.lags.lane(lane) as u16,
            velocity_m_s: narrow_lane(&self.velocity_m_s, lane),
            power_db: narrow_lane(&self.power_db, lane),
            width_m_s: narrow_lane(&self.width_m_s, lane),
            gaussian_power_db: narrow_lane(&self.gaussian_power_db, lane),
            gaussian_width_m_s: narrow_lane(&self.gaussian_width_m_s, lane),
            misfits: narrow_lane(&self.misfits, lane),
            cross_phase_rad: narrow_lane(&self.cross_phase_rad, lane),
            elevation_deg: narrow_lane(&self.elevation_deg, lane),
        }
    }
}

#[inline(always)]
fn narrow_lane<L: Lanes, const N: usize>(values: &[L; N], lane: usize) -> [f32; N] {
    let mut narrowed = [0.0; N];
    for (single, value) in narrowed.iter_mut().zip(values) {
        *single = narrow(value.lane(lane));
    }
    narrowed
}
