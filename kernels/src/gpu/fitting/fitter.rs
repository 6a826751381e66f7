//! What the launches ask of either version of FITACF.

use super::scratch::Interleaved;
use crate::fitacf2::sieve::Squares;
use crate::fitting::batch::Summary;
use crate::fitting::{Gate, GateFit, Period, WORD_BITS};
use crate::{fitacf2, fitacf3};

/// The fit of one period. Its `acf` holds the lag products lag by lag, and a gate's starts at its first.
pub trait Fitter<'a>: Sized + 'a {
    type Sounding;

    /// A lag-zero power as this version takes it.
    fn power(stored: f32) -> f64;

    /// Estimates the noise.
    fn start(sounding: &'a Self::Sounding, period: Period<'a>, acf: &[[f32; 2]]) -> Self;

    /// The noise and the noise floor.
    fn levels(&self) -> (f64, f64);

    fn power_db(&self, power: f64) -> f64;

    /// If a gate is worth fitting, its length and its clear lags.
    fn candidate(&self, gate: usize, acf: &[[f32; 2]]) -> Option<(usize, u32)>;

    /// Fits the period's first gate, and gives `store` the fit, and that of the XCF if it is separate.
    fn fit(
        gate: Column<'_, Self::Sounding>,
        scratch: &mut Interleaved,
        store: impl Fn(GateFit, Option<GateFit>),
    );
}

/// One gate of the list, as the first of a period that is as wide as a warp.
pub struct Column<'a, S> {
    pub sounding: &'a S,
    pub summary: &'a Summary,
    pub period: Period<'a>,
    pub clear_lags: u32,
    pub acf: &'a [[f32; 2]],
    pub xcf: &'a [[f32; 2]],
}

impl<'a> Fitter<'a> for fitacf3::Fit<'a> {
    type Sounding = fitacf3::Sounding;

    #[inline(always)]
    fn power(stored: f32) -> f64 {
        stored.into()
    }

    #[inline(always)]
    fn start(sounding: &'a Self::Sounding, period: Period<'a>, _: &[[f32; 2]]) -> Self {
        Self::new(sounding, period)
    }

    #[inline(always)]
    fn levels(&self) -> (f64, f64) {
        (self.noise, 0.0)
    }

    #[inline(always)]
    fn power_db(&self, power: f64) -> f64 {
        self.lag0_power_db(power)
    }

    #[inline(always)]
    fn candidate(&self, gate: usize, acf: &[[f32; 2]]) -> Option<(usize, u32)> {
        if self.is_candidate(gate) { Some((self.length(gate, acf)?, 0)) } else { None }
    }

    #[inline(always)]
    fn fit(
        gate: Column<'_, Self::Sounding>,
        scratch: &mut Interleaved,
        store: impl Fn(GateFit, Option<GateFit>),
    ) {
        let Column { sounding, summary, period, acf, xcf, .. } = gate;
        let fit = &fitacf3::Fit::with_noise(sounding, period, summary.noise);
        fitacf3::Fit::gates::<f64>(&[Gate { fit, number: 0, acf, xcf }], scratch, |_, acf| store(acf, None));
    }
}

impl<'a> Fitter<'a> for fitacf2::Fit<'a> {
    type Sounding = fitacf2::Sounding;

    #[inline(always)]
    fn power(stored: f32) -> f64 {
        fitacf2::whole(stored)
    }

    #[inline(always)]
    fn start(sounding: &'a Self::Sounding, period: Period<'a>, acf: &[[f32; 2]]) -> Self {
        Self::new(sounding, period, &[], |gate| &acf[gate..], |_, _| !0)
    }

    #[inline(always)]
    fn levels(&self) -> (f64, f64) {
        (self.noise, self.floor)
    }

    #[inline(always)]
    fn power_db(&self, power: f64) -> f64 {
        self.lag0_power_db(power)
    }

    #[inline(always)]
    fn candidate(&self, gate: usize, acf: &[[f32; 2]]) -> Option<(usize, u32)> {
        if !self.is_candidate(acf) {
            return None;
        }
        let (period, mut squares): (_, Squares) = (self.as_ref(), [0.0; WORD_BITS]);
        for (lag, square) in squares.iter_mut().enumerate() {
            if lag < period.mode.lags.len() {
                let [real, imaginary] = acf[lag * period.lag_stride()];
                *square = real * real + imaginary * imaginary;
            }
        }
        let clear_lags = self.clear_word(gate, 0);
        Some((self.length::<f32>(&squares, clear_lags)?, clear_lags))
    }

    #[inline(always)]
    fn fit(
        gate: Column<'_, Self::Sounding>,
        scratch: &mut Interleaved,
        store: impl Fn(GateFit, Option<GateFit>),
    ) {
        let Column { sounding, summary, period, clear_lags, acf, xcf } = gate;
        let clear_lags = [clear_lags];
        let fit = &fitacf2::Fit::with_noise(sounding, period, &clear_lags, summary.noise, summary.floor);
        let store = |_, [acf, xcf]: [GateFit; 2]| store(acf, Some(xcf));
        fitacf2::Fit::gates::<f64>(&[Gate { fit, number: 0, acf, xcf }], scratch, store);
    }
}
