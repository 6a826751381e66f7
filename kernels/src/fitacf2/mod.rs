//! FITACF 2.5: fits to the power and phase of a gate's ACF, and then of its XCF, weighted by power.
//!
//! Each lane fits one range gate. Sums run over the lags in their stored order, and lags that a lane
//! rejects add exact zeros. Times are in lag units until the end.

use core::f64::consts::{PI, TAU};

use crate::fitting::{Gate, GateFit, Interferometer, LaneFits, Memory, Period, Rows, quiet_power};
use crate::lanes::{Lanes, Mask};
use crate::math;

mod noise;
mod phase;
mod power;
mod selection;

use selection::Selection;

/// Decibels for one unit of natural logarithm, to the digits that RST has.
const DECIBELS: f64 = 4.342_944_819;

// What becomes of a fit (DMAP `x_qflg`).
const SUCCESS: f64 = 1.0;
const TOO_WEAK: f64 = 2.0;
const TOO_FEW_LAGS: f64 = 4.0;

plain_data! {
    /// What the fit needs to know of one integration period, besides its lag products.
    pub struct Sounding {
        /// The number of pulse sequences that were averaged.
        pub averages: f64,
        /// The noise found by the clear-frequency search, cut to a [`whole`] number.
        pub search_noise: f64,
        /// The unit of the lags.
        pub lag_unit_s: f64,
        /// Velocity in m/s for a phase slope of 1 rad/s.
        pub velocity_scale: f64,
        /// The radar's velocity sign, 1 or -1.
        pub velocity_sign: f64,
        /// The velocity that turns the phase by π in one lag unit.
        pub nyquist_m_s: f64,
        /// The geometry for elevation angles.
        pub interferometer: Interferometer,
    }
}

/// Working memory for one lag, or for one pulse. Truth values are 1 and 0.
#[derive(Clone, Copy, Debug)]
pub struct Scratch<L> {
    /// Whether a pulse's echo is weaker than those that overlap it.
    drowned: L,
    /// The size of the lag product.
    magnitude: L,
    /// The same, or next to nothing if it is lost in noise.
    weight: L,
    /// Whether the lag is fitted.
    good: L,
    /// Whether it displaces the good lag before it; later, whether it is too weak for the power fits.
    flag: L,
    /// The phase, then the logarithm of the weight.
    value: L,
    /// The phase with whole turns added.
    unwrapped: L,
}

impl<L: Lanes> Default for Scratch<L> {
    #[inline(always)]
    fn default() -> Self {
        let zero = L::zero();
        Self {
            drowned: zero,
            magnitude: zero,
            weight: zero,
            good: zero,
            flag: zero,
            value: zero,
            unwrapped: zero,
        }
    }
}

/// A lag-zero power as the fit takes it.
#[inline(always)]
pub fn whole(power: f32) -> f64 {
    // RST quirk (`fill_fit_block`): powers pass through an `int`, and x86 turns those that do not fit
    // into the most negative one.
    f64::from(if power.abs() < i32::MAX as f32 { power as i32 } else { i32::MIN })
}

/// The fit of one integration period, whose powers are [`whole`] numbers.
#[derive(Clone, Copy, Debug)]
pub struct Fit<'a> {
    sounding: &'a Sounding,
    period: Period<'a>,
    /// The power of the sky's noise.
    pub noise: f64,
    noise_db: f64,
    /// The size of a lag product that is only noise.
    floor: f64,
}

impl<'a> Fit<'a> {
    /// Estimates the noise. `acf` gives a gate's lag products.
    #[inline(always)]
    pub fn new<'b>(
        sounding: &'a Sounding,
        period: Period<'a>,
        acf: impl Fn(usize) -> &'b [[f32; 2]],
    ) -> Self {
        let mut fit = Self { sounding, period, noise: 0.0, noise_db: 0.0, floor: 0.0 };
        if fit.is_possible() {
            let quiet = quiet_power(period.lag0_power);
            fit.noise = if quiet < 1.0 { sounding.search_noise } else { quiet };
            fit.noise_db = if fit.noise > 0.0 { math::log10(fit.noise) * 10.0 } else { 0.0 };
            fit.floor = noise::floor(&fit, acf);
        }
        fit
    }

    /// One pulse sequence gives no fits, and no powers either.
    #[inline(always)]
    fn is_possible(&self) -> bool {
        self.sounding.averages > 1.0
    }

    /// A gate's signal-to-noise ratio at lag zero, or -50 dB if it is not above the noise.
    #[inline(always)]
    pub fn lag0_power_db<L: Lanes>(&self, power: L) -> L {
        let signal = power - self.noise;
        L::select(signal.le(L::zero()), L::splat(-50.0), math::log10(signal) * 10.0 - self.noise_db)
            .or_zero(L::mask(self.is_possible()))
    }

    /// A first, quick test of whether an ACF may have a fit.
    #[inline(always)]
    pub fn is_candidate(&self, acf: &[[f32; 2]]) -> bool {
        let is_weak =
            |[real, imaginary]: [f32; 2]| f64::from(real.abs()) + f64::from(imaginary.abs()) < self.floor;
        self.is_possible() && !self.period.mode.lags.is_empty() && !is_weak(acf[0])
    }

    /// A second: 1 for those of `L::WIDTH` candidates that have enough lags, and 0 for the others.
    #[inline(always)]
    pub fn screen<L: Lanes>(
        &self,
        gates: &[Gate<'_>],
        scratch: &mut (impl Memory<Scratch<L>> + ?Sized),
    ) -> L {
        selection::find_drowned_pulses(&self.period, gates, scratch);
        let acf = self.period.products::<L>(|lane| gates[lane].acf);
        L::splat(1.0).or_zero(selection::select(self, gates, &acf, scratch).is_usable())
    }

    /// Fits `L::WIDTH` candidates, and passes `store` each lane's number and the fits of its ACF and its
    /// XCF. The latter's flags are RST's code for what became of it, and 0 if it was not tried.
    #[inline(always)]
    pub fn gates<L: Lanes>(
        &self,
        gates: &[Gate<'_>],
        scratch: &mut (impl Memory<Scratch<L>> + ?Sized),
        mut store: impl FnMut(usize, [GateFit; 2]),
    ) {
        selection::find_drowned_pulses(&self.period, gates, scratch);
        let mut fits = [unfitted(L::zero(), L::zero()); 2];
        // The XCF's fit starts from the slope of the ACF's phase.
        let mut acf_slope = None;
        for fit in fits.iter_mut().take(1 + usize::from(self.period.has_xcf)) {
            let is_cross = acf_slope.is_some();
            let products =
                self.period.products::<L>(|lane| if is_cross { gates[lane].xcf } else { gates[lane].acf });
            *fit = self.correlation(gates, &products, acf_slope, scratch);
            acf_slope = Some(fit.velocity_m_s[0]);
            self.convert(fit);
            if !fit.flags.eq(L::splat(SUCCESS)).any() {
                break;
            }
        }
        let [acf, xcf] = &mut fits;
        let is_aliased = L::splat(self.sounding.nyquist_m_s).lt(acf.velocity_m_s[0]);
        let is_fitted = acf.flags.eq(L::splat(SUCCESS)) & !is_aliased;
        acf.flags = LaneFits::flags(is_fitted, acf.velocity_m_s[0], acf.width_m_s[0]);
        if xcf.flags.eq(L::splat(SUCCESS)).any() {
            self.add_elevations(xcf);
        }
        for lane in 0..L::WIDTH {
            store(lane, [acf.lane(lane), xcf.lane(lane)]);
        }
    }

    /// The fit of an ACF or an XCF, in natural logarithms, radians and seconds.
    #[inline(always)]
    fn correlation<L: Lanes>(
        &self,
        gates: &[Gate<'_>],
        products: &Rows<'_, [f32; 2]>,
        acf_slope: Option<L>,
        scratch: &mut (impl Memory<Scratch<L>> + ?Sized),
    ) -> LaneFits<L> {
        let selection = selection::select(self, gates, products, scratch);
        let Selection { is_silent, is_weak, count, .. } = selection;
        let failure = L::select(is_silent | is_weak, L::splat(TOO_WEAK), L::splat(TOO_FEW_LAGS));
        let mut fit = unfitted(failure, L::splat(-50.0).or_zero(!is_silent));
        let is_usable = selection.is_usable();
        if !is_usable.any() {
            return fit;
        }
        let moments = selection.weigh(self, scratch);
        let phase = phase::fit(self, &selection, products, &moments, acf_slope, scratch);
        let power = power::fit(self, &selection, moments, scratch);

        // RST quirk (`fit_acf`): a fit that fails this late leaves its numbers behind, unconverted.
        let has_power = is_usable & !power.is_faint;
        let outcome = L::select(power.lags.lt(L::splat(1.0)), L::splat(TOO_FEW_LAGS), L::splat(SUCCESS));
        fit.flags = L::select(is_usable, L::select(power.is_faint, L::splat(TOO_WEAK), outcome), failure);
        fit.lags = count;
        replace(is_usable, &mut fit.velocity_m_s, phase.slope);
        replace(is_usable, &mut fit.cross_phase_rad, phase.intercept);
        replace(has_power, &mut fit.power_db, power.exponential.intercept);
        replace(has_power, &mut fit.width_m_s, power.exponential.slope);
        replace(has_power, &mut fit.gaussian_power_db, power.gaussian.intercept);
        replace(has_power, &mut fit.gaussian_width_m_s, power.gaussian.slope);
        fit.misfits[0] = power.exponential.deviation.or_zero(has_power);
        fit.misfits[1] = power.gaussian.deviation.or_zero(has_power);
        fit.misfits[2] = phase.deviation.or_zero(is_usable);
        fit
    }

    /// Turns the fits that succeeded into decibels and metres a second.
    #[inline(always)]
    fn convert<L: Lanes>(&self, fit: &mut LaneFits<L>) {
        let (is_done, scale) = (fit.flags.eq(L::splat(SUCCESS)), self.sounding.velocity_scale);
        for pair in [&mut fit.power_db, &mut fit.gaussian_power_db] {
            replace(is_done, pair, [pair[0] * DECIBELS - self.noise_db, pair[1] * DECIBELS]);
        }
        let [slope, error] = fit.velocity_m_s;
        replace(
            is_done,
            &mut fit.velocity_m_s,
            [slope * (self.sounding.velocity_sign * scale), error * scale],
        );
        let [rate, error] = fit.width_m_s;
        replace(is_done, &mut fit.width_m_s, [rate * (scale * 2.0), error * (scale * 2.0)]);

        let ([squared_rate, error], unknown) = (fit.gaussian_width_m_s, L::splat(f64::INFINITY));
        let rate = squared_rate.abs().sqrt();
        let error = L::select(rate.eq(L::zero()) | error.eq(unknown), unknown, error * 0.5 / rate);
        let width = [rate.times_sign_of(squared_rate) * (3.33 * scale), error * (3.33 * scale)];
        replace(is_done, &mut fit.gaussian_width_m_s, width);
    }

    #[inline(always)]
    fn add_elevations<L: Lanes>(&self, xcf: &mut LaneFits<L>) {
        let (is_done, geometry) = (xcf.flags.eq(L::splat(SUCCESS)), &self.sounding.interferometer);
        let [mut phase, error] = xcf.cross_phase_rad;
        phase = L::select(L::splat(PI).lt(phase), phase - TAU, phase);
        phase = L::select(phase.lt(L::splat(-PI)), phase + TAU, phase);
        if geometry.phase_sign != 0.0 {
            phase = phase * geometry.phase_sign;
        }
        let downwards = if geometry.ahead_m > 0.0 { error } else { -error };
        replace(is_done, &mut xcf.cross_phase_rad, [phase, error]);
        replace(
            is_done,
            &mut xcf.elevation_deg,
            geometry.elevations_deg([phase, phase + downwards, phase - downwards]),
        );
    }
}

/// A fitted line: its two parameters, each with its error, and the points' scatter about it.
#[derive(Clone, Copy)]
struct Line<L> {
    intercept: [L; 2],
    slope: [L; 2],
    deviation: L,
}

#[inline(always)]
fn unfitted<L: Lanes>(flags: L, power_db: L) -> LaneFits<L> {
    let zero = L::zero();
    LaneFits {
        flags,
        lags: zero,
        velocity_m_s: [zero; 2],
        power_db: [power_db, zero],
        width_m_s: [zero; 2],
        gaussian_power_db: [power_db, zero],
        gaussian_width_m_s: [zero; 2],
        misfits: [zero; 4],
        cross_phase_rad: [zero; 2],
        elevation_deg: [zero; 3],
    }
}

#[inline(always)]
fn replace<L: Lanes, const N: usize>(mask: L::Mask, values: &mut [L; N], new: [L; N]) {
    for index in 0..N {
        values[index] = L::select(mask, new[index], values[index]);
    }
}

#[inline(always)]
fn is_set<L: Lanes>(truth: L) -> L::Mask {
    L::zero().lt(truth)
}

#[inline(always)]
fn truth<L: Lanes>(mask: L::Mask) -> L {
    L::splat(1.0).or_zero(mask)
}

/// A lag product's real and imaginary part.
#[inline(always)]
fn as_complex<L: Lanes>((real, imaginary): (L, L)) -> (L, L) {
    // RST quirk (`fill_fit_block`): it adds a multiple of C's `I`, whose real part is a zero that can
    // change the sign of another, or become NaN.
    (real + imaginary * 0.0, imaginary)
}
