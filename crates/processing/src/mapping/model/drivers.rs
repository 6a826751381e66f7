//! What selects a pattern.

use std::f64::consts::PI;

use superdarn_core::Hemisphere;
use superdarn_core::records::{Imf, Map, Text};

use crate::Context;
use crate::mapping::Model;
use crate::mapping::imf::{is_field_fill, is_kp_fill, is_wind_fill};

/// The wind's speed when it is not known.
const USUAL_WIND_KM_S: f32 = 450.0;

#[derive(Clone, Copy)]
pub struct Drivers {
    pub hemisphere: Hemisphere,
    /// The IMF's strength across the Sun-Earth line.
    pub transverse_nt: f32,
    /// Its direction there, from north towards dusk, from −180° to 180°. It is mirrored for a southern
    /// map that takes a northern pattern.
    clock_angle_deg: f32,
    pub wind_km_s: f32,
    /// The tilt of the map's own pole towards the Sun.
    pub tilt_deg: f32,
    pub kp: f32,
}

impl Drivers {
    /// A map's drivers. RST can leave fill values in a map, and they count as unknown here.
    pub fn of(map: &Map, model: Model, context: &Context) -> Self {
        let Imf { by_nt, bz_nt, vx_km_s, kp, .. } = map.imf;
        let [mut by_nt, mut bz_nt, mut wind_km_s, mut kp] =
            [by_nt, bz_nt, vx_km_s, kp].map(|value| value as f32);
        if is_field_fill(by_nt) || is_field_fill(bz_nt) {
            context.warn(
                "the map's IMF is a fill value, so the model is that of zero IMF; add the IMF again",
                1,
            );
            (by_nt, bz_nt) = (0.0, 0.0);
        }
        if is_wind_fill(wind_km_s) {
            context.warn(
                format!("the map's wind speed is a fill value, so the model took {USUAL_WIND_KM_S} km/s"),
                1,
            );
            wind_km_s = 0.0;
        }
        if model == Model::Ts18Kp && (kp == 0.0 || is_kp_fill(kp)) {
            context.warn("the map's Kp is 0, missing or a fill value, so the model is the quietest", 1);
            kp = 0.0;
        }
        let sign = map.hemisphere.sign() as f32;
        let duskward_nt = if model.has_hemispheres() { by_nt } else { sign * by_nt };
        Self {
            hemisphere: map.hemisphere,
            transverse_nt: (by_nt * by_nt + bz_nt * bz_nt).sqrt(),
            clock_angle_deg: (f64::from(duskward_nt).atan2(bz_nt.into()) * 180.0 / PI) as f32,
            wind_km_s: if wind_km_s == 0.0 { USUAL_WIND_KM_S } else { wind_km_s.abs() },
            tilt_deg: sign * map.tilt_deg as f32,
            kp,
        }
    }

    /// The clock angle, in the turn that starts at `start_deg`.
    pub fn clock_angle_from(self, start_deg: f32) -> f32 {
        if self.clock_angle_deg < start_deg { self.clock_angle_deg + 360.0 } else { self.clock_angle_deg }
    }

    /// The clock angle as a blend's label has it.
    pub fn clock_angle_label(self) -> Text {
        format!("Bang {:5.0} deg.", self.clock_angle_from(0.0)).as_str().into()
    }

    /// The solar wind's electric field.
    pub fn electric_field_mv_m(self) -> f32 {
        // RST quirk (`determine_model`): the integer `abs` cuts the field down to whole µV/m.
        (1e-3 * f64::from((self.wind_km_s * self.transverse_nt).trunc())) as f32
    }
}
