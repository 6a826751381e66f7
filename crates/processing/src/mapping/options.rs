//! The choices that shape a map.

use std::fmt::Display;
use std::sync::Arc;

use superdarn_core::records::{Imf, Map};
use superdarn_core::{Error, Hemisphere, Result};
use superdarn_io::ImfSample;

/// How maps are made. The default is RST's five tools with `map_addmodel -o 8 -d l`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MapOptions {
    /// The polar cap; `None` takes that of the first grid's radars.
    pub hemisphere: Option<Hemisphere>,
    /// The boundary's latitude until [`add_boundary`](super::add_boundary) replaces it.
    pub initial_boundary_deg: f32,
    /// How the boundary is found.
    pub boundary: BoundaryOptions,
    /// Where the solar wind comes from.
    pub imf: ImfSource,
    /// The time that the solar wind takes from where it was measured.
    pub imf_delay_s: f32,
    /// The statistical model; `None` takes TS18 if its tables are found, and otherwise warns and
    /// takes [`Model::TwoCell`].
    pub model: Option<Model>,
    /// How densely the model is sampled; `None` keeps what each map says.
    pub doping: Option<Doping>,
    /// Whether velocities assume a dipole in place of the IGRF.
    pub dipole_field: bool,
    /// The expansion's highest degree, up to [`MAX_ORDER`](Self::MAX_ORDER); `None` keeps each map's.
    pub order: Option<i16>,
    /// Whether each vector is weighted by its own error; `None` keeps what each map says.
    pub error_weighting: Option<bool>,
    /// Whether the model's weight falls as the order rises; `None` keeps what each map says.
    pub model_weighting: Option<bool>,
}

/// How the boundary is found. It is the lowest that has enough fast vectors along it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BoundaryOptions {
    /// A latitude to use in place of the search.
    pub fixed_deg: Option<f32>,
    /// The number of vectors that is enough.
    pub min_vectors: u32,
    /// The least speed of a vector that counts.
    pub min_speed_m_s: f32,
    /// Its least spectral width.
    pub min_width_m_s: f32,
    /// The radars whose vectors do not count.
    pub excluded_stations: Vec<i16>,
    /// The latitude when there are too few vectors; `None` leaves it to the model.
    pub default_deg: Option<f32>,
}

/// Where the solar wind comes from.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum ImfSource {
    /// Nowhere. The field is taken as zero, with a warning.
    #[default]
    None,
    /// The same values for every map.
    Fixed(Imf),
    /// Measurements in time order, which are interpolated.
    Samples(Arc<[ImfSample]>),
}

/// A statistical model of convection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Model {
    /// Thomas and Shepherd (2018). It needs RST's tables.
    Ts18,
    /// Two equal cells whose strength follows the solar wind. It needs no tables.
    TwoCell,
}

/// How densely the model is sampled. As in RST, there are only two densities: the upper two levels
/// have about twice the vectors of the lower two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Doping {
    Low = 1,
    Medium = 2,
    Heavy = 3,
    Extreme = 4,
}

impl MapOptions {
    /// The highest order that can be fitted.
    pub const MAX_ORDER: i16 = 20;
}

impl Default for MapOptions {
    fn default() -> Self {
        Self {
            hemisphere: None,
            initial_boundary_deg: 60.0,
            boundary: BoundaryOptions::default(),
            imf: ImfSource::None,
            imf_delay_s: 1800.0,
            model: None,
            doping: Some(Doping::Low),
            dipole_field: false,
            order: Some(8),
            error_weighting: None,
            model_weighting: None,
        }
    }
}

impl Default for BoundaryOptions {
    fn default() -> Self {
        Self {
            fixed_deg: None,
            min_vectors: 3,
            min_speed_m_s: 100.0,
            min_width_m_s: 0.0,
            excluded_stations: Vec::new(),
            default_deg: Some(62.0),
        }
    }
}

/// A map's order, whether it came from an option or a file.
pub(super) fn checked_order(map: &Map) -> Result<usize> {
    let (order, max) = (map.order, MapOptions::MAX_ORDER);
    if !(1..=max).contains(&order) {
        return Err(out_of_range(map, "fit.order", format!("an order from 1 to {max}"), order));
    }
    Ok(order as usize)
}

/// The distance of a boundary from the equator, whether it came from an option or a file.
pub(super) fn checked_boundary_deg(map: &Map, latitude_deg: f32) -> Result<f32> {
    if !(1.0..90.0).contains(&latitude_deg) {
        return Err(out_of_range(map, "latmin", "a latitude from 1 to below 90", latitude_deg));
    }
    Ok(latitude_deg)
}

pub(super) fn out_of_range(map: &Map, field: &str, expected: impl Display, found: impl Display) -> Error {
    Error::field(field, format!("expected {expected}, found {found} for the map of {}", map.grid.start))
}
