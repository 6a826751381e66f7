//! The model of Thomas and Shepherd (2018): 120 patterns, interpolated in the solar wind's electric
//! field, the IMF's clock angle and the dipole's tilt.

use num_complex::Complex64;
use superdarn_core::records::ModelLabel;
use superdarn_core::{Error, Result};
use superdarn_io::Tables;

use super::{Drivers, Pattern};
use crate::mapping::geomagnetism::radians;

/// The model's folder among the tables.
pub const FOLDER: &str = "ts18";

/// The value that each bin stands for, and its part of a file's name.
const ANGLES_DEG: [(f32, &str); 9] = [
    (0.0, "Bz+"),
    (47.5, "Bz+_By+"),
    (90.0, "By+"),
    (132.5, "Bz-_By+"),
    (180.0, "Bz-"),
    (227.5, "Bz-_By-"),
    (270.0, "By-"),
    (312.5, "Bz+_By-"),
    (360.0, "Bz+"),
];
const LEVELS_MV_M: [(f32, &str); 5] = [
    (1.2 / 2.0, "0.00t1.20"),
    ((1.2 + 1.6) / 2.0, "1.20t1.60"),
    ((1.6 + 2.1) / 2.0, "1.60t2.10"),
    ((2.1 + 3.0) / 2.0, "2.10t3.00"),
    (5.0, "3.00t20.00"),
];
const TILTS_DEG: [(f32, &str); 3] = [(-20.0, "DP-"), (0.0, "DP0"), (20.0, "DP+")];

/// The two bins around a value, with weights that add up to the span between them.
struct Bracket {
    sides: [(&'static str, f64); 2],
    span: f64,
}

impl Bracket {
    /// `difference` measures the way from one value down to another.
    fn new(bins: &[(f32, &'static str)], value: f32, difference: impl Fn(f32, f32) -> f64) -> Self {
        let upper = bins.partition_point(|bin| bin.0 <= value).clamp(1, bins.len() - 1);
        let (low, high) = (bins[upper - 1], bins[upper]);
        let sides = [(low.1, difference(high.0, value)), (high.1, difference(value, low.0))];
        Self { sides, span: difference(high.0, low.0) }
    }
}

pub fn pattern(drivers: Drivers, tables: &Tables) -> Result<Pattern> {
    // RST quirk (`determine_model`): the integer `abs` cuts the field down to whole µV/m.
    let field_mv_m = (1e-3 * f64::from((drivers.wind_km_s * drivers.transverse_nt).trunc())) as f32;
    let level_mv_m = field_mv_m.clamp(LEVELS_MV_M[0].0, LEVELS_MV_M[4].0);
    let tilt_deg = drivers.tilt_deg.clamp(TILTS_DEG[0].0, TILTS_DEG[2].0);
    let coupling = |angle_deg: f32| radians(0.5 * f64::from(angle_deg)).sin().abs();
    let angles = Bracket::new(&ANGLES_DEG, drivers.clock_angle_deg, |a, b| coupling(a) - coupling(b));
    let levels = Bracket::new(&LEVELS_MV_M, level_mv_m, |a, b| (a - b).into());
    let tilts = Bracket::new(&TILTS_DEG, tilt_deg, |a, b| (a - b).into());
    let volume = angles.span * levels.span * tilts.span;

    let mut label = ModelLabel::default();
    label.clock_angle = drivers.clock_angle_label().as_str().into();
    label.level = format!("Esw  {level_mv_m:5.1} mV/m").as_str().into();
    label.tilt = format!("tilt {tilt_deg:5.1} deg.").as_str().into();
    label.name = "TS18".into();
    let mut blend = Pattern { label, boundary_deg: 0.0, degree: 0, coefficients_kv: Vec::new() };
    let mut boundary_deg = 0.0;
    for corner in 0..8 {
        let (angle, level, tilt) =
            (angles.sides[corner & 1], levels.sides[corner >> 1 & 1], tilts.sides[corner >> 2]);
        let name = format!("{}_{}_{}", level.0, angle.0, tilt.0);
        let pattern = tables.model_pattern(FOLDER, &name)?;
        if pattern.order < pattern.degree {
            return Err(Error::malformed(format!(
                "the order of the TS18 pattern {name} is below its degree"
            )));
        }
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
