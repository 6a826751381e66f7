//! Elevation angles from the phase between the main and the interferometer array.

use core::f64::consts::{PI, TAU};

use crate::lanes::Lanes;
use crate::math;

const LIGHT_M_S: f64 = 299_792_458.0;

plain_data! {
    /// The interferometer as one beam and frequency see it (Shepherd, 2017).
    pub struct Interferometer {
        /// -1 if the arrays' cables are swapped, and 1 if not.
        pub phase_sign: f64,
        /// How far the interferometer is in front of the main array.
        pub ahead_m: f64,
        /// How far it is above the main array.
        pub above_m: f64,
        /// Its sideways offset, projected on the beam.
        pub sideways_path_m: f64,
        /// The cosine of the beam's angle from the boresight.
        pub beam_cosine: f64,
        /// The transmitted frequency.
        pub angular_frequency_rad_s: f64,
        /// The electrical delay between the arrays.
        pub delay_s: f64,
        /// The phase of an echo from the lowest elevation.
        pub extreme_phase_rad: f64,
        /// The beam cosine of the simpler geometry that the error comes from.
        pub error_beam_cosine: f64,
        /// That geometry's extreme phase.
        pub error_extreme_phase_rad: f64,
        /// That geometry's phase from the electrical delay.
        pub error_cable_phase_rad: f64,
        /// The distance between the arrays, times the wave number.
        pub separation_rad: f64,
        /// Its square.
        pub separation_squared: f64,
    }
}

impl Interferometer {
    #[inline(always)]
    pub(super) fn elevation_deg<L: Lanes>(&self, phase_rad: L) -> L {
        let (y, z) = (self.ahead_m, self.above_m);
        let turns = (L::splat(self.extreme_phase_rad) - phase_rad) / TAU;
        let turns = if y > 0.0 { turns.floor() } else { -(-turns).floor() };
        let path = ((phase_rad + turns * TAU) / self.angular_frequency_rad_s + self.delay_s) * LIGHT_M_S
            - self.sideways_path_m;
        let span_squared = y * y + z * z;
        let level_squared = y * y * self.beam_cosine * self.beam_cosine;
        let root = (path.square() * z * z - (path.square() - level_squared) * span_squared).sqrt();
        math::asin((path * z + root) / span_squared) * 180.0 / PI
    }

    #[inline(always)]
    pub(super) fn error_deg<L: Lanes>(&self, phase_rad: L, phase_error_rad: L) -> L {
        let unwrapped =
            phase_rad + ((L::splat(self.error_extreme_phase_rad) - phase_rad) / TAU).floor() * TAU;
        let unwrapped = if self.ahead_m > 0.0 { unwrapped } else { unwrapped + TAU };
        let phase = unwrapped - self.error_cable_phase_rad;
        let sine_squared = L::splat(self.error_beam_cosine * self.error_beam_cosine)
            - (phase / self.separation_rad).square();
        let gradient =
            phase / self.separation_squared / (sine_squared * (L::splat(1.0) - sine_squared)).sqrt();
        phase_error_rad * (180.0 / PI) * gradient.abs()
    }
}
