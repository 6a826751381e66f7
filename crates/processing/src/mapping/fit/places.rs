//! What the fit needs to know of a magnetic position, kept for the positions that recur.

use rustc_hash::FxHashMap;
use superdarn_algorithms::aacgm::Magnetic;
use superdarn_algorithms::dipole::Coordinates;
use superdarn_algorithms::igrf::{Igrf, Probe};
use superdarn_core::device::Isa;
use superdarn_core::records::Map;
use superdarn_core::{Hemisphere, Result, Time};

use crate::Context;
use crate::mapping::geomagnetism::{
    Frame, SHELL_RADIUS_M, dipole_strength_t, igrf_at, radians, strengths_t, warn_of_misplaced_field,
};
use crate::mapping::renewal::coordinates_of;
use crate::mapping::stream::middle;

/// Several times the grid cells and boundary vectors of a hemisphere.
const KEPT_PLACES: usize = 1 << 16;

/// The magnetic field at one time.
pub struct Field {
    /// That time, and the coordinates.
    epoch: (Time, Coordinates),
    frame: Frame,
    igrf: Igrf,
}

#[derive(Clone, Copy, Default)]
pub struct Place {
    pub cos_lon: f64,
    pub sin_lon: f64,
    pub sin_colatitude: f64,
    /// The drift across a potential slope of one volt in a radian of arc.
    pub drift_m_s: f64,
}

impl Field {
    pub fn of(map: &Map, coordinates: Coordinates, context: &Context) -> Result<Self> {
        let coordinates = coordinates_of(map, coordinates);
        warn_of_misplaced_field(map, coordinates, context);
        Ok(Self {
            epoch: (middle(map), coordinates),
            frame: Frame::at(middle(map), coordinates, context)?,
            igrf: igrf_at(middle(map), context)?,
        })
    }

    /// The places at these positions, taken to be in the map's hemisphere.
    pub fn places(&self, map: &Map, positions: &[Magnetic], isa: Isa) -> Vec<Place> {
        self.places_in((map.hemisphere, map.dipole_field), positions, isa)
    }

    /// The same for a map with this hemisphere and choice of a dipole.
    pub fn places_in(
        &self,
        (hemisphere, dipole_field): (Hemisphere, i16),
        positions: &[Magnetic],
        isa: Isa,
    ) -> Vec<Place> {
        let colatitude_rad = |position: &Magnetic| radians(90.0 - position.mlat_deg.abs());
        let strengths_t = if dipole_field == 0 {
            let mirror = |&position: &Magnetic| Magnetic {
                mlat_deg: position.mlat_deg.copysign(hemisphere.sign()),
                ..position
            };
            let positions: Vec<_> = positions.iter().map(mirror).collect();
            let probes: Vec<_> = self.frame.field_places(&positions, isa).map(Probe::quick).collect();
            strengths_t(&self.igrf, &probes, isa)
        } else {
            positions.iter().map(|position| dipole_strength_t(hemisphere, colatitude_rad(position))).collect()
        };
        let (mut places, mut strengths_t) = (Vec::with_capacity(positions.len()), strengths_t.into_iter());
        for ring in positions.chunk_by(|a, b| a.mlat_deg == b.mlat_deg) {
            let sin_colatitude = colatitude_rad(&ring[0]).sin();
            places.extend(ring.iter().zip(&mut strengths_t).map(|(position, strength_t)| {
                let (sin_lon, cos_lon) = radians(position.mlon_deg).sin_cos();
                Place { cos_lon, sin_lon, sin_colatitude, drift_m_s: (SHELL_RADIUS_M * strength_t).recip() }
            }));
        }
        places
    }
}

/// The places seen so far in one [`Field`].
#[derive(Default)]
pub struct Places {
    /// The field, the hemisphere and the choice of a dipole that they are for.
    setting: ((Time, Coordinates), Hemisphere, i16),
    known: FxHashMap<[u64; 2], Place>,
}

impl Places {
    /// The same as [`Field::places`], for positions that are likely to come again.
    pub fn get(&mut self, field: &Field, map: &Map, positions: &[Magnetic], isa: Isa) -> Vec<Place> {
        let setting = (field.epoch, map.hemisphere, map.dipole_field);
        if self.setting != setting || self.known.len() > KEPT_PLACES {
            self.setting = setting;
            self.known.clear();
        }
        let key = |position: &Magnetic| [position.mlat_deg.to_bits(), position.mlon_deg.to_bits()];
        let mut places = vec![Place::default(); positions.len()];
        let (mut gaps, mut new) = (Vec::new(), Vec::new());
        for (place, position) in places.iter_mut().zip(positions) {
            if let Some(known) = self.known.get(&key(position)) {
                *place = *known;
            } else {
                gaps.push(place);
                new.push(*position);
            }
        }
        for ((gap, position), place) in gaps.into_iter().zip(&new).zip(field.places(map, &new, isa)) {
            self.known.insert(key(position), place);
            *gap = place;
        }
        places
    }
}
