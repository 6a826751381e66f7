//! A statistical pattern's flow, sampled over the whole cap so that the fit has no gaps.

mod lattice;
mod ts18;
mod two_cell;

use std::f64::consts::PI;

use num_complex::Complex64;
use superdarn_algorithms::aacgm::Aacgm;
use superdarn_algorithms::sun::MagneticClock;
use superdarn_core::records::{Map, ModelLabel, ModelVector};
use superdarn_core::{Hemisphere, Result};

use self::lattice::{Lattices, Layout};
use super::boundary::{self, UNDECIDED_DEG};
use super::geomagnetism::{aacgm_at, dipole_strength_t, igrf_at, strengths_t};
use super::options::{checked_boundary_deg, checked_order, out_of_range};
use super::stream::{each, extended, middle, with_first};
use super::{Doping, MapOptions, Model};
use crate::Context;

/// The wind's speed when it is not known.
const USUAL_WIND_KM_S: f32 = 450.0;

/// What selects a pattern. The south is mirrored into the north.
#[derive(Clone, Copy)]
struct Drivers {
    /// The IMF's strength across the Sun-Earth line.
    transverse_nt: f32,
    /// Its direction there, from north towards dusk, from 0° to 360°.
    clock_angle_deg: f32,
    wind_km_s: f32,
    tilt_deg: f32,
}

/// A potential over the stretched cap, with longitude counted from midnight.
struct Pattern {
    label: ModelLabel,
    boundary_deg: f32,
    degree: usize,
    /// By degree `l`, and then by order from `-l` to `l`.
    coefficients_kv: Vec<Complex64>,
}

/// What the first map fixes for all.
struct Shared {
    model: Model,
    aacgm: Aacgm,
    lattices: Lattices,
}

/// Adds vectors from the model's pattern for each map's solar wind and season, as `map_addmodel` does.
pub fn add_model<I>(
    maps: I,
    options: &MapOptions,
    context: &Context,
) -> impl Iterator<Item = Result<Map>> + use<I>
where
    I: Iterator<Item = Result<Map>>,
{
    let (model, first) = (options.model, context.clone());
    let maps = with_first(maps.map(extended), move |map| {
        let model = model.unwrap_or_else(|| best_model(&first));
        Ok(Shared { model, aacgm: aacgm_at(middle(map), &first)?, lattices: Lattices::default() })
    });
    let (MapOptions { order, doping, dipole_field, .. }, context) = (options.clone(), context.clone());
    each(maps, move |(mut map, shared)| {
        map.order = order.unwrap_or(map.order);
        map.doping_level = doping.map_or(map.doping_level, |doping| doping as i16);
        map.dipole_field = dipole_field.into();
        add(&mut map, &shared, &context)?;
        Ok(map)
    })
}

/// Fails if a model was asked for by name and has no tables, so that a long run can do so at once.
pub(crate) fn check_model(options: &MapOptions, context: &Context) -> Result<()> {
    if options.model == Some(Model::Ts18) && !context.tables().has_model(ts18::FOLDER) {
        return Err(superdarn_core::Error::missing_table(format!("superdarn/model/{}", ts18::FOLDER)));
    }
    Ok(())
}

fn best_model(context: &Context) -> Model {
    if context.tables().has_model(ts18::FOLDER) {
        return Model::Ts18;
    }
    context.warn(
        "the TS18 model's tables were not found, so a built-in two-cell pattern fills the gaps and the maps \
         differ from RST's; for TS18, name the `tables` folder of RST (github.com/SuperDARN/rst) with \
         --tables or SUPERDARN_TABLES",
        0,
    );
    Model::TwoCell
}

fn add(map: &mut Map, shared: &Shared, context: &Context) -> Result<()> {
    let igrf = igrf_at(middle(map), context)?;
    map.tilt_deg = f64::from(igrf.tilt_deg() as f32);
    let pattern = match shared.model {
        Model::Ts18 => ts18::pattern(Drivers::of(map), context.tables())?,
        Model::TwoCell => two_cell::pattern(Drivers::of(map)),
    };
    map.model = Some(pattern.label.clone());
    if map.boundary_deg == UNDECIDED_DEG {
        let boundary_deg = checked_boundary_deg(map, pattern.boundary_deg)?;
        boundary::draw(map, boundary_deg, MagneticClock::at(middle(map), &shared.aacgm));
    }
    if !(0..=Doping::Extreme as i16).contains(&map.doping_level) {
        return Err(out_of_range(map, "doping.level", "a level from 0 to 4", map.doping_level));
    }
    let layout = Layout {
        order: checked_order(map)?,
        is_dense: map.doping_level >= Doping::Heavy as i16,
        boundary_deg: checked_boundary_deg(map, map.boundary_deg.abs())?,
        hemisphere: map.hemisphere,
        degree: pattern.degree,
    };
    let lattice = shared.lattices.get(layout, &shared.aacgm);
    let strengths_t = if map.dipole_field == 0 {
        strengths_t(&igrf, &lattice.probes, context.devices()[0].isa())
    } else {
        lattice.points.iter().map(|point| dipole_strength_t(map.hemisphere, point.colatitude_rad)).collect()
    };

    let (sign, midnight_deg) = (map.hemisphere.sign(), map.mlt_h[2] * 15.0);
    let vectors = lattice.points.iter().zip(strengths_t).map(|(point, strength_t)| {
        let [equatorward, east] = point.electric_field_mv_m(&pattern).map(|part| part * sign);
        let strength_mt = 1e3 * strength_t;
        let mlon_deg = f64::from(point.lon_deg) - midnight_deg;
        let turns = if (0.0..=360.0).contains(&mlon_deg) { 0.0 } else { (mlon_deg / 360.0).floor() };
        let mut vector = ModelVector::default();
        vector.mlat_deg = sign as f32 * point.lat_deg;
        vector.mlon_deg = (mlon_deg - turns * 360.0) as f32;
        vector.azimuth_deg =
            (sign * (equatorward / strength_mt).atan2(east / strength_mt) * 180.0 / PI) as f32;
        vector.speed_m_s = ((equatorward * equatorward + east * east).sqrt() / strength_mt) as f32;
        vector
    });
    map.model_vectors.splice(..0, vectors);
    Ok(())
}

impl Drivers {
    fn of(map: &Map) -> Self {
        let sign = if map.hemisphere == Hemisphere::North { 1.0 } else { -1.0 };
        let (by_nt, bz_nt, wind_km_s) =
            (sign * map.imf.by_nt as f32, map.imf.bz_nt as f32, map.imf.vx_km_s as f32);
        let angle_deg = (f64::from(by_nt).atan2(bz_nt.into()) * 180.0 / PI) as f32;
        Self {
            transverse_nt: (by_nt * by_nt + bz_nt * bz_nt).sqrt(),
            clock_angle_deg: if angle_deg < 0.0 { angle_deg + 360.0 } else { angle_deg },
            wind_km_s: if wind_km_s == 0.0 { USUAL_WIND_KM_S } else { wind_km_s.abs() },
            tilt_deg: sign * map.tilt_deg as f32,
        }
    }

    /// The clock angle as a map's label has it.
    fn clock_angle_label(self) -> String {
        format!("Bang {:5.0} deg.", self.clock_angle_deg)
    }
}
