//! A statistical pattern by itself, with no map around it.

use superdarn_algorithms::aacgm::Magnetic;
use superdarn_core::Result;
use superdarn_core::records::{Map, ModelLabel};

use super::Shared;
use super::points::{Cap, Points};
use crate::Context;
use crate::mapping::MapOptions;
use crate::mapping::geomagnetism::warn_of_misplaced_field;
use crate::mapping::options::checked_boundary_deg;

/// What a pattern gives at one point. The south is mirrored into the north.
#[derive(Clone, Copy, Debug)]
pub struct PatternPoint {
    /// The distance from the equator, and the longitude from midnight.
    pub position: Magnetic,
    /// The electric potential.
    pub potential_kv: f64,
    /// The flow's direction, from the pole towards the east.
    pub azimuth_deg: f64,
    /// Its speed.
    pub speed_m_s: f64,
}

/// The pattern for a map's time, hemisphere and solar wind, and for this tilt or else that of the time.
/// `positions` is given the latitude of the pattern's boundary.
pub fn sample_pattern(
    mut map: Map,
    tilt_deg: Option<f32>,
    positions: impl FnOnce(f32) -> Vec<Magnetic>,
    options: &MapOptions,
    context: &Context,
) -> Result<(ModelLabel, Vec<PatternPoint>)> {
    let shared = Shared::new(&map, options, context)?;
    map.tilt_deg = tilt_deg.unwrap_or(shared.igrf.tilt_deg() as f32).into();
    map.dipole_field = options.dipole_field.into();
    warn_of_misplaced_field(&map, shared.coordinates, context);
    let pattern = shared.pattern(&map)?;
    let boundary_deg = checked_boundary_deg(&map, pattern.boundary_deg)?;
    let cap = Cap { boundary_deg, hemisphere: map.hemisphere, degree: pattern.degree };
    let points = Points::new(positions(boundary_deg), cap);
    let isa = context.devices()[0].isa();
    let strengths_t = match options.dipole_field {
        true => points.dipole_strengths_t(),
        false => points.strengths_t(&shared.igrf, &shared.frame, isa),
    };
    let flows = points.flows(&pattern, &strengths_t, isa).into_iter().enumerate();
    let samples = flows.map(|(index, flow)| PatternPoint {
        position: flow.position,
        potential_kv: points.potential_kv(index, &pattern),
        azimuth_deg: flow.azimuth_deg,
        speed_m_s: flow.speed_m_s,
    });
    let samples = samples.collect();
    Ok((pattern.label, samples))
}
