//! A patch of plasma, on Lambert's equal-area plane about the pole.
//!
//! Plasma moves with the magnetic flux, and the flux that crosses a line in a second is the voltage between
//! its ends. So the potential is the flow's stream function, a cell's volume is the flux through it, and the
//! tracer is density over field strength.

use superdarn_algorithms::aacgm::Magnetic;
use superdarn_algorithms::advection::Tracer;
use superdarn_core::device::Device;
use superdarn_core::records::Map;
use superdarn_core::{Result, Time};
use superdarn_processing::Context;
use superdarn_processing::mapping::MapField;

use super::route::{Cargo, Route, mlt_h};
use super::sphere::{RADIUS_KM, distance_km};
use super::{Patch, PatchCell, TraceOptions};

const MIN_DENSITY: f64 = 1e-3;

pub fn carry(route: &Route, radius_km: f64, options: &TraceOptions, context: &Context) -> Result<Vec<Patch>> {
    let (cell_km, first) = (options.cell_km, &route.legs[0].0);
    let field = MapField::new(first, context)?;
    let lowest_deg = route.legs.iter().map(|(map, _)| f64::from(map.boundary_deg.abs())).fold(90.0, f64::min);
    let reach_deg =
        (90.0 - lowest_deg).max(90.0 - route.origin.mlat_deg.abs() + (radius_km / RADIUS_KM).to_degrees());
    let side = 2 * (2.0 * RADIUS_KM * (reach_deg.to_radians() / 2.0).sin() / cell_km).ceil() as usize + 2;
    let places = |len: usize| {
        let from_middle_km = move |index: usize| (index as f64 - (len - 1) as f64 / 2.0) * cell_km;
        let sign = first.hemisphere.sign();
        Vec::from_iter(
            (0..len * len).map(|at| on_sphere(from_middle_km(at % len), from_middle_km(at / len), sign)),
        )
    };
    let (centres, corners) = (places(side), places(side + 1));

    // Nothing moves below the boundary, and magnetic coordinates may be undefined far below it.
    let within =
        |&at: &Magnetic| Magnetic { mlat_deg: at.mlat_deg.abs().max(lowest_deg).copysign(at.mlat_deg), ..at };
    let flows = field.flows(&Vec::from_iter(centres.iter().map(within)));
    let fields_t = Vec::from_iter(flows.iter().map(|flow| flow.magnetic_field_t));
    let fluxes_wb = Vec::from_iter(fields_t.iter().map(|field_t| field_t * (cell_km * 1e3).powi(2)));
    let covered = |&centre| ((radius_km - distance_km(centre, route.origin)) / cell_km + 0.5).clamp(0.0, 1.0);
    let values =
        Vec::from_iter(centres.iter().zip(&fields_t).map(|(centre, field_t)| covered(centre) / field_t));

    let (tracer, device) = (Tracer::new(side, &fluxes_wb, &values)?, context.devices()[0].clone());
    let plane = Plane { cell_km, direction: route.direction, centres, corners, fields_t, tracer, device };
    route.travel(plane, options.patch_interval_s, context)
}

/// The position of a point of the plane, in the hemisphere with this sign.
fn on_sphere(x_km: f64, y_km: f64, sign: f64) -> Magnetic {
    let colatitude_deg = 2.0 * (x_km.hypot(y_km) / (2.0 * RADIUS_KM)).min(1.0).asin().to_degrees();
    Magnetic {
        mlat_deg: sign * (90.0 - colatitude_deg).max(0.0),
        mlon_deg: y_km.atan2(x_km).to_degrees().rem_euclid(360.0),
    }
}

struct Plane {
    cell_km: f64,
    direction: f64,
    centres: Vec<Magnetic>,
    corners: Vec<Magnetic>,
    /// The first map's, which serve for all.
    fields_t: Vec<f64>,
    tracer: Tracer,
    device: Device,
}

impl Cargo for Plane {
    type Picture = Patch;

    fn enter(&mut self, map: &Map, field: &MapField) -> Result<()> {
        // Any step in the potential at the boundary would be a jet along it.
        let boundary =
            Magnetic { mlat_deg: f64::from(map.boundary_deg).copysign(map.hemisphere.sign()), mlon_deg: 0.0 };
        let boundary_v = field.potential_v(boundary);
        let stream = |&corner: &Magnetic| match field.contains(corner) {
            true => self.direction * (field.potential_v(corner) - boundary_v),
            false => 0.0,
        };
        self.tracer.set_flow(&Vec::from_iter(self.corners.iter().map(stream)))
    }

    fn drift(&mut self, _: &MapField, time_s: f64) -> Result<()> {
        self.tracer.advance(time_s, &self.device).map(drop)
    }

    fn picture(&self, map: &Map, _: &MapField, time: Time) -> Result<Patch> {
        let mut patch = Patch { time, cell_km: self.cell_km, ..Patch::default() };
        for ((value, field_t), centre) in self.tracer.values()?.iter().zip(&self.fields_t).zip(&self.centres)
        {
            let (density, &Magnetic { mlat_deg, mlon_deg }) = (value * field_t, centre);
            patch.mass_km2 += density * self.cell_km.powi(2);
            if density >= MIN_DENSITY {
                patch.cells.push(PatchCell {
                    mlat_deg,
                    mlon_deg,
                    mlt_h: mlt_h(map, time, mlon_deg),
                    density,
                });
            }
        }
        Ok(patch)
    }
}
