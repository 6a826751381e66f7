//! Maps on a mesh of magnetic latitudes and longitudes.

use superdarn_algorithms::aacgm::Magnetic;
use superdarn_core::records::Map;
use superdarn_core::{Error, Result, Time};

use super::cell::points;
use super::headings::*;
use super::{ColumnValues, Content, Locator, Point, Table};
use crate::mapping::{Flow, Rings};
use crate::{Context, HeightModel};

/// The coordinates drift by about a hundredth of a degree in this time.
const STEADY_DAYS: f64 = 62.0;

/// This bounds a map's table. The expansion has no detail that a few thousand points would miss.
const MAX_POINTS: usize = 300_000;

/// Where to evaluate maps, at no more than 300,000 points.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshOptions {
    /// How far the first ring is from the equator, from 20° to 89°. The rings stop short of the pole.
    pub min_mlat_deg: f64,
    /// The distance between rings, from 0.1° to 30°.
    pub mlat_step_deg: f64,
    /// The distance between meridians, which start at 0°, within the same limits.
    pub mlon_step_deg: f64,
}

impl Default for MeshOptions {
    fn default() -> Self {
        Self { min_mlat_deg: 40.0, mlat_step_deg: 1.0, mlon_step_deg: 2.0 }
    }
}

impl MeshOptions {
    /// Refuses values outside their limits.
    pub fn check(&self) -> Result<()> {
        let Self { min_mlat_deg: lowest, mlat_step_deg, mlon_step_deg } = *self;
        if !(20.0..=89.0).contains(&lowest) {
            return Err(Error::invalid(format!(
                "expected a lowest latitude of 20 to 89 degrees, found {lowest}"
            )));
        }
        if let Some(step) = [mlat_step_deg, mlon_step_deg].iter().find(|&step| !(0.1..=30.0).contains(step)) {
            return Err(Error::invalid(format!("expected a step of 0.1 to 30 degrees, found {step}")));
        }
        match steps(lowest, mlat_step_deg, 90.0).count() * steps(0.0, mlon_step_deg, 360.0).count() {
            ..=MAX_POINTS => Ok(()),
            points => {
                Err(Error::invalid(format!("expected a mesh of at most {MAX_POINTS} points, found {points}")))
            }
        }
    }
}

/// Points over one polar cap, prepared for evaluating many maps.
///
/// As in RST's fit, the magnetic field of the first map serves for all.
pub struct Mesh {
    mlats_deg: Vec<f64>,
    mlons_deg: Vec<f64>,
    points: Vec<Point>,
    rings: Rings,
    start: Time,
    height_km: f64,
    context: Context,
}

/// From `first` up to, but without, `end`.
fn steps(first: f64, step: f64, end: f64) -> impl Iterator<Item = f64> {
    (0..).map(move |n| first + f64::from(n) * step).take_while(move |&value| value < end - 1e-6)
}

impl Mesh {
    /// A mesh over the hemisphere of the first map, at the height of the locator's [cells](Locator::cell).
    ///
    /// # Errors
    /// An option is outside its limits, or the map's date is outside the tables.
    pub fn new(first: &Map, options: &MeshOptions, locator: &Locator) -> Result<Self> {
        options.check()?;
        let (context, start, height_km) =
            (locator.context.clone(), first.grid.start, locator.cell_height_km());
        let distances_deg = steps(options.min_mlat_deg, options.mlat_step_deg, 90.0);
        let mut mlats_deg: Vec<_> = distances_deg.map(|deg| deg * first.hemisphere.sign()).collect();
        // Rising in the south too, so that a slice of latitudes is written the same way in both.
        mlats_deg.sort_by(f64::total_cmp);
        let mlons_deg: Vec<_> = steps(0.0, options.mlon_step_deg, 360.0).collect();
        let ring = |&mlat_deg| mlons_deg.iter().map(move |&mlon_deg| Magnetic { mlat_deg, mlon_deg });
        let positions: Vec<_> = mlats_deg.iter().flat_map(ring).collect();
        let points = points(&positions, height_km, &*locator.aacgm(start)?, context.devices()[0].isa());
        let rings = Rings::new(first, &positions, &context)?;
        Ok(Self { mlats_deg, mlons_deg, points, rings, start, height_km, context })
    }

    pub(crate) fn check(&self, map: &Map) -> Result<()> {
        self.rings.check(map)
    }

    /// The potential, electric field and velocity of each map at each point. They are zero outside a
    /// map's lowest latitude.
    ///
    /// # Errors
    /// A map is not fitted, or is of the other hemisphere.
    pub fn table<'a>(&self, maps: impl IntoIterator<Item = &'a Map>) -> Result<Table> {
        let maps: Vec<_> = maps.into_iter().collect();
        let mut flows = [const { Vec::new() }; 5];
        for map in &maps {
            if (map.grid.start - self.start).abs() > STEADY_DAYS * 86_400.0 {
                let message = format!("the mesh stays where it was on {}, though AACGM drifts", self.start);
                self.context.warn(message, 1);
            }
            flows.iter_mut().for_each(|values| values.reserve(self.points.len()));
            self.rings.evaluate(map, |Flow { potential_v, electric_field: field, velocity, .. }| {
                let parts =
                    [potential_v, field.north_v_m, field.east_v_m, velocity.north_m_s, velocity.east_m_s];
                flows.iter_mut().zip(parts).for_each(|(values, part)| values.push(part as f32));
            })?;
        }

        let shape = [maps.len(), self.mlats_deg.len(), self.mlons_deg.len()];
        let mut table = Table::new(
            Content::Mesh,
            "convection maps",
            HeightModel::Standard { height_km: self.height_km },
            &shape,
        );
        self.add_places(&mut table, &maps);
        let headings = [
            heading("potential", "V", "electric potential"),
            heading("e_north", "V m-1", "electric field towards magnetic north"),
            heading("e_east", "V m-1", "electric field towards magnetic east"),
            heading("v_north", "m s-1", "plasma velocity towards magnetic north"),
            heading("v_east", "m s-1", "plasma velocity towards magnetic east"),
        ];
        for (heading, values) in headings.into_iter().zip(flows) {
            table.add_along(Content::Mesh.dimensions(), heading, ColumnValues::F32(values));
        }
        add_summaries(&mut table, &maps);
        Ok(table)
    }

    fn add_places(&self, table: &mut Table, maps: &[&Map]) {
        table.add_along(&["time"], TIME, Value::collect(maps.iter().map(|map| map.grid.start)));
        table.add_along(&["mlat"], MLAT, Value::collect(self.mlats_deg.iter().copied()));
        table.add_along(&["mlon"], MLON, Value::collect(self.mlons_deg.iter().copied()));
        table.add_along(
            &["mlat", "mlon"],
            LAT,
            Value::collect(self.points.iter().map(|point| point.lat_deg)),
        );
        table.add_along(
            &["mlat", "mlon"],
            LON,
            Value::collect(self.points.iter().map(|point| point.lon_deg)),
        );
        let hours =
            |zero_h: f64| self.mlons_deg.iter().map(move |deg| (zero_h + deg / 15.0).rem_euclid(24.0));
        table.add_along(
            &["time", "mlon"],
            MLT,
            Value::collect(maps.iter().flat_map(|map| hours(map.mlt_h[2]))),
        );
    }
}

/// Older maps hold 9999 where the IMF was missing.
fn known_nt(field_nt: f64) -> f64 {
    if field_nt.abs() < 9999.0 { field_nt } else { f64::NAN }
}

fn add_summaries(table: &mut Table, maps: &[&Map]) {
    let mut add = |heading, value: fn(&Map) -> f64| {
        table.add_along(&["time"], heading, Value::collect(maps.iter().map(|map| value(map))));
    };
    add(DURATION, |map| map.grid.end - map.grid.start);
    add(heading("potential_drop", "V", "cross-polar-cap potential"), |map| map.potential_drop.value_v);
    add(heading("boundary", "degree", "lowest magnetic latitude of the flow"), |map| map.boundary_deg.into());
    add(heading("imf_bx", "nT", "interplanetary magnetic field, GSM x"), |map| known_nt(map.imf.bx_nt));
    add(heading("imf_by", "nT", "interplanetary magnetic field, GSM y"), |map| known_nt(map.imf.by_nt));
    add(heading("imf_bz", "nT", "interplanetary magnetic field, GSM z"), |map| known_nt(map.imf.bz_nt));
    let counts = Value::collect(maps.iter().map(|map| map.grid.vectors.len() as i32));
    table.add_along(&["time"], heading("vectors", "1", "number of measured vectors"), counts);
}
