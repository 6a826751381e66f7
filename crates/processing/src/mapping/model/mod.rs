//! A statistical pattern's flow, sampled over the whole cap so that the fit has no gaps.

mod blend;
mod catalogue;
mod drivers;
mod lattice;
mod points;
mod sampling;
mod two_cell;

use std::sync::{Arc, OnceLock};

use num_complex::Complex64;
use superdarn_algorithms::igrf::Igrf;
use superdarn_core::records::{Coordinates, Map, ModelLabel, ModelVector, Vector};
use superdarn_core::{Hemisphere, Result};

use self::catalogue::Catalogue;
use self::drivers::Drivers;
use self::lattice::{Lattices, Layout};
use self::points::{Cap, Flow, Points};
use super::boundary::{self, UNDECIDED_DEG};
use super::geomagnetism::{Frame, igrf_at, radians, warn_of_misplaced_field};
use super::options::{checked_boundary_deg, checked_order, out_of_range};
use super::renewal::{coordinates_of, with_current};
use super::stream::{admitted, each, located, middle};
use super::{Doping, MapOptions, Maps, Model, ModelVectors};
use crate::Context;

pub use self::sampling::{PatternPoint, sample_pattern};

/// A potential over the stretched cap, with longitude counted from midnight.
struct Pattern {
    label: ModelLabel,
    /// Whether it was made for one map, rather than taken from a table.
    is_blend: bool,
    boundary_deg: f32,
    degree: usize,
    /// By degree `l`, and then by order from `-l` to `l`.
    coefficients_kv: Vec<Complex64>,
}

/// What one map fixes for those that follow it closely.
struct Shared {
    coordinates: Coordinates,
    model: Model,
    catalogue: Option<Catalogue>,
    frame: Arc<Frame>,
    igrf: Arc<Igrf>,
    lattices: Lattices,
    options: MapOptions,
    context: Context,
}

/// A pattern at some points. Its flow is found once, by the first map that needs it.
struct Sample {
    pattern: Pattern,
    points: Arc<Points>,
    /// Negative in the south.
    boundary_deg: f32,
    frame: Arc<Frame>,
    igrf: Arc<Igrf>,
    shared: Arc<Shared>,
    flows: OnceLock<Vec<Flow>>,
}

/// Adds vectors from the model's pattern for each map's solar wind and season, as `map_addmodel` does.
/// They come before any other model vectors of the map.
pub fn add_model<'a>(
    maps: impl IntoIterator<Item = Result<Map>, IntoIter: 'a>,
    options: &MapOptions,
    context: &Context,
) -> Maps<'a> {
    let (options, context) = (options.clone(), context.clone());
    let maps = with_current(maps.into_iter().map(admitted), false, context.clone(), move |map| {
        Shared::new(map, &options, &context)
    });
    let planned = each(maps, |(mut map, shared)| Ok((Arc::new(Sample::plan(&mut map, shared)?), map)));
    let mut latest: Option<Arc<Sample>> = None;
    let sampled = planned.map(move |planned| {
        let (sample, map) = planned?;
        latest.take_if(|latest| !latest.serves(&map, &sample));
        Ok((Arc::clone(latest.get_or_insert(sample)), map))
    });
    Box::new(each(located(sampled), |(sample, mut map)| {
        sample.add_to(&mut map);
        Ok(map)
    }))
}

/// Fails if a model was asked for by name and has no tables, so that a long run can do so at once.
pub fn check_model(options: &MapOptions, context: &Context) -> Result<()> {
    options
        .model
        .map_or(Ok(()), |model| Catalogue::open(model, options.coordinates, context.tables()).map(drop))
}

impl Shared {
    fn new(map: &Map, options: &MapOptions, context: &Context) -> Result<Self> {
        let coordinates = coordinates_of(map, options.coordinates);
        let open = |model| Catalogue::open(model, coordinates, context.tables());
        let model = options.model.or(open(Model::Ts18).ok().map(|_| Model::Ts18)).unwrap_or_else(|| {
            context.warn(
                "the TS18 model's tables were not found, so a built-in two-cell pattern fills the gaps and the maps \
                 differ from RST's; for TS18, run `superdarn tables fetch`, or name the `tables` folder of RST with \
                 the option `tables` or SUPERDARN_TABLES",
                0,
            );
            Model::TwoCell
        });
        Ok(Self {
            coordinates,
            model,
            catalogue: open(model)?,
            frame: Frame::at(middle(map), coordinates, context)?.into(),
            igrf: igrf_at(middle(map), context)?.into(),
            lattices: Lattices::default(),
            options: options.clone(),
            context: context.clone(),
        })
    }

    fn pattern(&self, map: &Map) -> Result<Pattern> {
        let drivers = Drivers::of(map, self.model, &self.context);
        let mut pattern = match (&self.catalogue, self.model, self.options.interpolate_model) {
            (None, ..) => two_cell::pattern(drivers),
            (Some(catalogue), Model::Cs10, true) => {
                blend::pattern(catalogue, blend::CS10_LEVELS_MV_M, drivers)?
            }
            (Some(catalogue), Model::Ts18, true) => {
                blend::pattern(catalogue, blend::TS18_LEVELS_MV_M, drivers)?
            }
            (Some(catalogue), ..) => catalogue.nearest(drivers)?,
        };
        pattern.label.name = self.model.to_string().as_str().into();
        Ok(pattern)
    }
}

impl Sample {
    /// Chooses a map's pattern and points, and records the choice in the map.
    fn plan(map: &mut Map, shared: Arc<Shared>) -> Result<Self> {
        let Shared { options, context, .. } = &*shared;
        map.order = options.order.unwrap_or(map.order);
        map.doping_level = options.doping.map_or(map.doping_level, |doping| doping as i16);
        map.dipole_field = options.dipole_field.into();
        warn_of_misplaced_field(map, shared.coordinates, context);
        // RST quirk (`map_addmodel`): only finding the tilt moves the field on from the first map's date.
        let (mut igrf, mut frame) = (Arc::clone(&shared.igrf), Arc::clone(&shared.frame));
        map.tilt_deg = 0.0;
        if shared.model.follows_tilt() {
            igrf = igrf_at(middle(map), context)?.into();
            map.tilt_deg = f64::from(igrf.tilt_deg() as f32);
            if let Frame::Dipole { .. } = *frame {
                frame = Frame::at(middle(map), shared.coordinates, context)?.into();
            }
        }
        let pattern = shared.pattern(map)?;
        map.model = Some(pattern.label.clone());

        let is_sparse = options.model_vectors == ModelVectors::Sparse;
        let is_own = is_sparse && map.boundary_deg != UNDECIDED_DEG;
        let boundary_deg =
            checked_boundary_deg(map, if is_own { map.boundary_deg.abs() } else { pattern.boundary_deg })?;
        if is_sparse && !is_own {
            boundary::draw(map, boundary_deg, frame.clock(middle(map)));
        }
        let cap = Cap { boundary_deg, hemisphere: map.hemisphere, degree: pattern.degree };
        let points = match options.model_vectors {
            ModelVectors::Sparse => shared.lattices.get(layout(map, cap)?),
            ModelVectors::AllCells => Points::new(lattice::all_cells(map, boundary_deg), cap).into(),
            ModelVectors::AtData | ModelVectors::Residuals => Points::new(lattice::at_data(map), cap).into(),
        };
        let boundary_deg =
            if is_sparse { map.boundary_deg } else { map.hemisphere.sign() as f32 * boundary_deg };
        Ok(Self { pattern, points, boundary_deg, frame, igrf, shared, flows: OnceLock::new() })
    }

    /// Whether the next map takes this sample in place of its own.
    ///
    /// RST quirk (`map_addmodel`): the flow is only found again when the table's pattern or the boundary
    /// changes. Finding it for each map would follow the field's drift.
    fn serves(&self, map: &Map, own: &Self) -> bool {
        let Shared { options, context, .. } = &*self.shared;
        let is_same = Arc::ptr_eq(&self.shared, &own.shared)
            && !own.pattern.is_blend
            && own.pattern.label == self.pattern.label
            && map.boundary_deg == self.boundary_deg;
        // RST fault (`map_addmodel`): that holds for the model at the data too, though the data move.
        let effect = "a map with the pattern and boundary of the one before has the model at that one's data";
        is_same
            && match options.model_vectors {
                ModelVectors::Residuals => false,
                ModelVectors::AtData => context.keeps_fault(effect, 1),
                _ => true,
            }
    }

    fn add_to(&self, map: &mut Map) {
        let Shared { options, context, .. } = &*self.shared;
        let flows = self.flows.get_or_init(|| {
            let isa = context.devices()[0].isa();
            let strengths_t = match options.dipole_field {
                true => self.points.dipole_strengths_t(),
                false => self.points.strengths_t(&self.igrf, &self.frame, isa),
            };
            self.points.flows(&self.pattern, &strengths_t, isa)
        });
        map.boundary_deg = self.boundary_deg;
        let (sign, midnight_deg) = (map.hemisphere.sign(), map.mlt_h[2] * 15.0);
        let placed = |flow: Flow| {
            let (mlon_deg, mut vector) = (flow.position.mlon_deg - midnight_deg, ModelVector::default());
            let turns = if (0.0..=360.0).contains(&mlon_deg) { 0.0 } else { (mlon_deg / 360.0).floor() };
            (vector.mlat_deg, vector.mlon_deg) =
                ((sign * flow.position.mlat_deg) as f32, (mlon_deg - turns * 360.0) as f32);
            (vector.azimuth_deg, vector.speed_m_s) =
                ((sign * flow.azimuth_deg) as f32, flow.speed_m_s as f32);
            vector
        };
        if options.model_vectors != ModelVectors::Residuals {
            map.model_vectors.splice(..0, flows.iter().copied().map(placed));
            return;
        }
        // RST fault (`map_addmodel`): in the south it sets a measured vector against the mirrored flow, mirrors
        // the result, and by a negative latitude puts nothing outside the boundary.
        let effect = "residuals in the south take the model's flow with its direction mirrored";
        let is_mirrored = map.hemisphere == Hemisphere::South && !context.keeps_fault(effect, 1);
        let mirror = if is_mirrored { -1.0 } else { 1.0 };
        let residuals = map.grid.vectors.iter().zip(flows).map(|(&(mut vector), &flow)| {
            vector.azimuth_deg *= mirror;
            residual(&vector, flow, mirror * self.boundary_deg)
        });
        map.model_vectors.splice(..0, residuals.map(placed));
    }
}

fn layout(map: &Map, cap: Cap) -> Result<Layout> {
    if !(0..=Doping::Extreme as i16).contains(&map.doping_level) {
        return Err(out_of_range(map, "doping.level", "a level from 0 to 4", map.doping_level));
    }
    Ok(Layout { order: checked_order(map)?, is_dense: map.doping_level >= Doping::Heavy as i16, cap })
}

/// What is left of a measured vector without the model's flow, which is still outside the boundary.
/// As a [`Flow`] is, both are mirrored into the north.
fn residual(measured: &Vector, flow: Flow, boundary_deg: f32) -> Flow {
    let edge_deg = boundary::latitude_deg(boundary_deg, (flow.position.mlon_deg / 15.0) as f32);
    let angle_rad = radians((measured.azimuth_deg - flow.azimuth_deg as f32).into());
    let is_outside = flow.position.mlat_deg <= edge_deg.into();
    let speed_m_s =
        measured.speed_m_s - if is_outside { 0.0 } else { (flow.speed_m_s * angle_rad.cos()) as f32 };
    let azimuth_deg = f64::from(measured.azimuth_deg);
    let reversed_deg = if azimuth_deg < 0.0 { azimuth_deg + 180.0 } else { azimuth_deg - 180.0 };
    Flow {
        azimuth_deg: if speed_m_s < 0.0 { reversed_deg } else { azimuth_deg },
        speed_m_s: speed_m_s.abs().into(),
        ..flow
    }
}
