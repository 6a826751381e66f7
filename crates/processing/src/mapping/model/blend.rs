//! Interpolation among the patterns of CS10 or TS18, in the solar wind's electric field, the IMF's
//! clock angle and the dipole's tilt.

use num_complex::Complex64;
use superdarn_core::Result;
use superdarn_core::records::ModelLabel;

use super::catalogue::{Bin, Catalogue};
use super::{Drivers, Pattern};
use crate::mapping::geomagnetism::radians;

/// The value that each bin stands for. The last angle is the first again.
const ANGLES_DEG: [f32; 9] = [0.0, 47.5, 90.0, 132.5, 180.0, 227.5, 270.0, 312.5, 360.0];
const TILTS_DEG: [f32; 3] = [-20.0, 0.0, 20.0];
pub const CS10_LEVELS_MV_M: &[f32] =
    &[1.2 / 2.0, (1.2 + 1.7) / 2.0, (1.7 + 2.2) / 2.0, (2.2 + 2.9) / 2.0, (2.9 + 4.1) / 2.0, 7.5];
pub const TS18_LEVELS_MV_M: &[f32] =
    &[1.2 / 2.0, (1.2 + 1.6) / 2.0, (1.6 + 2.1) / 2.0, (2.1 + 3.0) / 2.0, 5.0];

/// The two bins around a value, with weights that add up to the span between them.
struct Bracket {
    sides: [(usize, f64); 2],
    span: f64,
}

impl Bracket {
    /// `passed` says which bins lie below the value, and `difference` measures the way from one value
    /// down to another.
    fn new(
        bins: &[f32],
        value: f32,
        passed: fn(&f32, &f32) -> bool,
        difference: impl Fn(f32, f32) -> f64,
    ) -> Self {
        let upper = bins.partition_point(|bin| passed(bin, &value)).clamp(1, bins.len() - 1);
        let (low, high) = (bins[upper - 1], bins[upper]);
        let sides = [(upper - 1, difference(high, value)), (upper, difference(value, low))];
        Self { sides, span: difference(high, low) }
    }
}

/// `levels_mv_m` are the electric fields that the catalogue's levels stand for.
pub fn pattern(catalogue: &Catalogue, levels_mv_m: &[f32], drivers: Drivers) -> Result<Pattern> {
    let angle_deg = drivers.clock_angle_from(0.0);
    // CS10 has no patterns of its strongest level for a southward IMF.
    let is_southward = angle_deg > 90.0 && angle_deg < 270.0;
    let top = levels_mv_m.len() - if is_southward && levels_mv_m == CS10_LEVELS_MV_M { 2 } else { 1 };
    let level_mv_m = drivers.electric_field_mv_m().clamp(levels_mv_m[0], levels_mv_m[top]);
    let tilt_deg = drivers.tilt_deg.clamp(TILTS_DEG[0], TILTS_DEG[2]);
    let coupling = |angle_deg: f32| radians(0.5 * f64::from(angle_deg)).sin().abs();
    let angles = Bracket::new(&ANGLES_DEG, angle_deg, f32::le, |a, b| coupling(a) - coupling(b));
    let levels = Bracket::new(levels_mv_m, level_mv_m, f32::lt, |a, b| (a - b).into());
    let tilts = Bracket::new(&TILTS_DEG, tilt_deg, f32::le, |a, b| (a - b).into());
    let volume = angles.span * levels.span * tilts.span;

    let mut label = ModelLabel::default();
    label.clock_angle = drivers.clock_angle_label();
    label.level = format!("Esw  {level_mv_m:5.1} mV/m").as_str().into();
    label.tilt = format!("tilt {tilt_deg:5.1} deg.").as_str().into();
    let mut blend =
        Pattern { label, is_blend: true, boundary_deg: 0.0, degree: 0, coefficients_kv: Vec::new() };
    let mut boundary_deg = 0.0;
    for corner in 0..8 {
        let (angle, level, tilt) =
            (angles.sides[corner & 1], levels.sides[corner >> 1 & 1], tilts.sides[corner >> 2]);
        // Such a corner may be one that has no pattern.
        if angle.1 == 0.0 {
            continue;
        }
        let pattern =
            catalogue.load(Bin { sector: angle.0 % 8, level: level.0, tilt: tilt.0 }, drivers.hemisphere)?;
        blend.degree = blend.degree.max(pattern.degree);
        blend.coefficients_kv.resize((blend.degree + 1).pow(2), Complex64::ZERO);
        for (sum, term) in blend.coefficients_kv.iter_mut().zip(&pattern.coefficients_kv) {
            *sum += Complex64::new(term.re.into(), term.im.into()) / volume * angle.1 * level.1 * tilt.1;
        }
        boundary_deg +=
            f64::from((f64::from(pattern.boundary_deg) / volume) as f32) * angle.1 * level.1 * tilt.1;
    }
    blend.boundary_deg = (boundary_deg as f32).round();
    Ok(blend)
}
