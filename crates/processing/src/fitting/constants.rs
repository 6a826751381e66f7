//! The numbers that every gate of a record shares. They use the platform's trigonometry.

use std::f64::consts::{LN_2, PI};

use rustc_hash::FxHashMap;
use superdarn_core::Site;
use superdarn_core::records::Sounding;
use superdarn_kernels::fitacf3::{self, Interferometer};

const LIGHT_M_S: f64 = 299_792_458.0;

/// The electrical delay between the arrays on a record's channel.
pub fn delay_us(site: &Site, sounding: &Sounding) -> f64 {
    site.delay_us[usize::from(sounding.stereo_offset_us != 0 && sounding.channel >= 2)]
}

pub fn of(site: &Site, sounding: &Sounding, noise_biases: &mut NoiseBiases) -> fitacf3::Sounding {
    let frequency_hz = f64::from(sounding.frequency_khz) * 1000.0;
    let scale = LIGHT_M_S / (4.0 * PI) / frequency_hz;
    fitacf3::Sounding {
        averages: sounding.averages.into(),
        noise_bias: noise_biases.get(sounding.averages, sounding.gates),
        search_noise: sounding.search_noise.into(),
        velocity_scale: LIGHT_M_S / (4.0 * PI * frequency_hz),
        velocity_sign: site.velocity_sign,
        width_error_scale: scale * 2.0,
        gaussian_width_scale: scale * 4.0 * LN_2.sqrt(),
        interferometer: if sounding.xcf_flag == 0 {
            Interferometer::default()
        } else {
            interferometer(site, sounding)
        },
    }
}

fn interferometer(site: &Site, sounding: &Sounding) -> Interferometer {
    let [along_m, ahead_m, above_m] = site.interferometer_m;
    let (turn_khz, delay_us) = (2.0 * PI * f64::from(sounding.frequency_khz), delay_us(site, sounding));
    let wave_number = turn_khz * 1000.0 / LIGHT_M_S;
    let (sine, cosine) = (site.beam_angle_deg(sounding.beam) * PI / 180.0).sin_cos();

    // The phase is at its extreme at the elevation of the line between the arrays.
    let rise_m = if ahead_m < 0.0 { -above_m } else { above_m };
    let lowest = (rise_m * cosine / (ahead_m * ahead_m + above_m * above_m).sqrt()).asin();
    let (lowest_sine, lowest_cosine) = if lowest < 0.0 { 0.0 } else { lowest }.sin_cos();
    let extreme_path_m = along_m * sine
        + ahead_m * (lowest_cosine * lowest_cosine - sine * sine).sqrt()
        + above_m * lowest_sine;

    // RST quirk (`find_elevation_error`): the middle beam is rounded down, so with an odd number of
    // beams the error is that of a direction half a beam away.
    let from_middle = f64::from(sounding.beam) - (f64::from(site.beams / 2) - 0.5);
    let error_beam_cosine =
        ((site.beam_offset_deg + site.beam_separation_deg * from_middle) * PI / 180.0).cos();
    let separation_m = (along_m * along_m + ahead_m * ahead_m + above_m * above_m).sqrt();
    let separation_rad = wave_number * separation_m;
    let error_cable_phase_rad = -turn_khz * 1000.0 * delay_us * 1e-6;
    let side = if ahead_m > 0.0 { 1.0 } else { -1.0 };

    Interferometer {
        phase_sign: site.phase_sign,
        ahead_m,
        above_m,
        sideways_path_m: along_m * sine,
        beam_cosine: cosine,
        angular_frequency_rad_s: turn_khz * 1000.0,
        delay_s: delay_us * 1e-6,
        extreme_phase_rad: -turn_khz * delay_us * 1e-3 + wave_number * extreme_path_m,
        error_beam_cosine,
        error_extreme_phase_rad: side * separation_rad * error_beam_cosine + error_cable_phase_rad,
        error_cable_phase_rad,
        separation_rad,
        separation_squared: wave_number * wave_number * separation_m * separation_m,
    }
}

/// [`noise_bias`] for each number of averages and of gates seen so far.
#[derive(Default)]
pub struct NoiseBiases(FxHashMap<(i16, i16), f64>);

impl NoiseBiases {
    fn get(&mut self, averages: i16, gates: i16) -> f64 {
        *self.0.entry((averages, gates)).or_insert_with(|| noise_bias(averages, gates))
    }
}

/// The true noise over the expected mean of the ten weakest gates, for Gaussian fluctuations.
fn noise_bias(averages: i16, gates: i16) -> f64 {
    const STEPS_PER_UNIT: f64 = 1000.0;
    // With ten gates or so the tail never fills, and RST never ends. Nothing is left this far out.
    const LAST_STEP: u32 = 40_000;
    let (sigma, tail) = (1.0 / f64::from(averages).sqrt(), 10.0 / f64::from(gates));
    let (mut share, mut moment) = (0.0, 0.0);
    for step in 0..LAST_STEP {
        let power = f64::from(step) / STEPS_PER_UNIT;
        let height = (-((power - 1.0) * (power - 1.0) / (2.0 * sigma * sigma))).exp();
        let slice = height / sigma / (2.0 * PI).sqrt() / STEPS_PER_UNIT;
        share += slice;
        moment += slice * power;
        if share >= tail || share.is_nan() {
            break;
        }
    }
    1.0 / (moment / share)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_weakest_half_is_low_by_the_mean_of_a_half_normal() {
        let expected = 1.0 / (1.0 - 0.1 * (2.0 / PI).sqrt());
        assert!((noise_bias(100, 20) - expected).abs() < 1e-3);
    }

    #[test]
    fn too_few_gates_to_choose_from_leave_no_bias() {
        assert!((noise_bias(100, 5) - 1.0).abs() < 1e-9);
    }
}
