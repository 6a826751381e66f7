//! The built-in pattern: a positive cell at dawn and an equal, negative one at dusk.
//!
//! The potential is proportional to the sines of the stretched colatitude and of local time. The
//! drop between the cells follows Boyle, Reiff and Hairston (1997), up to a ceiling.

use std::f64::consts::PI;

use num_complex::Complex64;
use superdarn_core::records::ModelLabel;

use super::{Drivers, Pattern};

/// The real drop saturates under strong driving, and the formula does not.
const MAX_DROP_KV: f64 = 100.0;
const BOUNDARY_DEG: f32 = 62.0;

pub fn pattern(drivers: Drivers) -> Pattern {
    let coupling = f64::from(drivers.clock_angle_from(0.0) / 2.0).to_radians().sin().powi(3);
    let viscous_kv = 1e-4 * f64::from(drivers.wind_km_s).powi(2);
    let drop_kv = (viscous_kv + 11.7 * f64::from(drivers.transverse_nt) * coupling).clamp(0.0, MAX_DROP_KV);

    let mut label = ModelLabel::default();
    label.clock_angle = drivers.clock_angle_label();
    label.level = format!("drop {drop_kv:5.1} kV").as_str().into();
    label.tilt = "Null".into();
    // Orders −1 and 1 each give half of a cell's peak, and their harmonics peak at √(3/8π).
    let term = Complex64::new(0.0, drop_kv / 4.0 / (3.0 / (8.0 * PI)).sqrt());
    let coefficients_kv = vec![Complex64::ZERO, term, Complex64::ZERO, term];
    Pattern { label, is_blend: true, boundary_deg: BOUNDARY_DEG, degree: 1, coefficients_kv }
}
