//! Which of a map's vectors are fitted, and with what weights.

use superdarn_algorithms::aacgm::Magnetic;
use superdarn_core::Result;
use superdarn_core::device::Isa;
use superdarn_core::records::{Map, ModelVector};
use superdarn_kernels::harmonics::Component;
use superdarn_kernels::lanes::MAX_WIDTH;

use super::places::{Field, Place, Places};
use crate::mapping::boundary::STILL_M_S;
use crate::mapping::geomagnetism::radians;
use crate::mapping::options::{checked_boundary_deg, checked_order, out_of_range};

/// No vector is trusted more than this.
const MIN_ERROR_M_S: f64 = 100.0;
const BOUNDARY_ERROR_M_S: f64 = 200.0;
/// The order at which a model vector weighs as much as an average measured one.
const EQUAL_WEIGHT_ORDER: f64 = 4.0;

/// The polar cap that a map's expansion covers.
#[derive(Clone, Copy)]
pub struct Cap {
    pub order: usize,
    /// The boundary's distance from the equator.
    pub boundary_deg: f64,
}

/// One map's least-squares problem.
pub struct Equations {
    pub cap: Cap,
    /// The measured vectors come first. Rows of zeros fill the last SIMD vector.
    pub components: Vec<Component>,
    /// What each measured vector was divided by.
    pub data_errors_m_s: Vec<f64>,
}

impl Cap {
    pub fn of(map: &Map) -> Result<Self> {
        if map.pole_shift_deg != [0.0; 2] {
            let found = format!("{:?}", map.pole_shift_deg);
            return Err(out_of_range(
                map,
                if map.pole_shift_deg[0] == 0.0 { "lat.shft" } else { "lon.shft" },
                "a pole that is not shifted",
                found,
            ));
        }
        let boundary_deg = checked_boundary_deg(map, map.boundary_deg.abs())?.into();
        Ok(Self { order: checked_order(map)?, boundary_deg })
    }

    /// How much the cap is stretched to cover a sphere.
    fn stretch(self) -> f64 {
        180.0 / (90.0 - self.boundary_deg)
    }

    /// The sine and cosine of the stretched colatitude.
    pub fn colatitude(self, mlat_deg: f64) -> (f64, f64) {
        radians(self.stretch() * (90.0 - mlat_deg.abs())).sin_cos()
    }

    /// What turns the slope of a Legendre function at a stretched colatitude into one in true colatitude.
    pub fn per_slope(self, (sin, cos): (f64, f64)) -> f64 {
        // RST quirk (`CnvMapVlosMatrix`): exactly on the boundary every slope is zero, so a vector
        // there adds only to the misfit. Dividing by the sine would make noise of that zero.
        if cos == -1.0 { 0.0 } else { self.stretch() / sin }
    }
}

/// The equation for the sum of the poleward and eastward flows, each times its weight. `ring` is the cosine of
/// the stretched colatitude, and its [`Cap::per_slope`].
fn component(place: Place, ring: (f64, f64), [poleward, east]: [f64; 2]) -> Component {
    let (cos_colatitude, per_slope) = ring;
    Component {
        cos_colatitude,
        cos_lon: place.cos_lon,
        sin_lon: place.sin_lon,
        per_lon_slope: -poleward * place.drift_m_s / place.sin_colatitude,
        per_colatitude_slope: -east * place.drift_m_s * per_slope,
        measured: 0.0,
    }
}

impl Equations {
    pub fn new(map: &Map, field: &Field, places: &mut Places, isa: Isa) -> Result<Self> {
        let (cap, sign) = (Cap::of(map)?, map.hemisphere.sign());
        let data = Vec::from_iter(map.grid.vectors.iter().filter(|vector| map.is_in_fit(vector)));
        let (still, model): (Vec<&ModelVector>, _) =
            map.model_vectors.iter().partition(|v| v.speed_m_s == STILL_M_S);

        let at_least_minimum = |error: f64| if error < MIN_ERROR_M_S { MIN_ERROR_M_S } else { error };
        let mut data_errors_m_s: Vec<f64> =
            data.iter().map(|v| at_least_minimum(v.speed_error_m_s.into())).collect();
        let weight: f64 = data_errors_m_s.iter().map(|error| (error * error).recip()).sum();
        let mean_error_m_s =
            if data.is_empty() { MIN_ERROR_M_S } else { (data.len() as f64 / weight).sqrt() };
        if map.error_weighting == 0 {
            data_errors_m_s.fill(mean_error_m_s);
        }
        let model_factor = if map.model_weighting == 1 { cap.order as f64 / EQUAL_WEIGHT_ORDER } else { 1.0 };

        let mut components = Vec::with_capacity(data.len() + 2 * model.len() + still.len() + MAX_WIDTH);
        let mut ring = remembered(|mlat_deg| {
            let colatitude @ (_, cos) = cap.colatitude(mlat_deg);
            (cos, cap.per_slope(colatitude))
        });
        let mut direction = remembered(|azimuth_deg| radians(azimuth_deg).sin_cos());
        let mut add = |mlat_deg: f32, place, along: [f64; 2], speed_m_s: f64, error_m_s: f64| {
            let weight = error_m_s.recip();
            let component = component(place, ring(mlat_deg), along.map(|part| part * weight));
            components.push(Component { measured: speed_m_s * weight, ..component });
        };
        let position =
            |mlat_deg: f32, mlon_deg: f32| Magnetic { mlat_deg: mlat_deg.into(), mlon_deg: mlon_deg.into() };
        let positions: Vec<_> = data.iter().map(|v| position(v.mlat_deg, v.mlon_deg)).collect();
        for ((v, place), &error_m_s) in
            data.iter().zip(places.get(field, map, &positions, isa)).zip(&data_errors_m_s)
        {
            let (east, north) = direction(v.azimuth_deg);
            add(v.mlat_deg, place, [north * sign, east], v.speed_m_s.into(), error_m_s);
        }
        // The model's vectors turn with the Sun, so their places never come again.
        let positions: Vec<_> = model.iter().map(|v| position(v.mlat_deg, v.mlon_deg)).collect();
        for (v, place) in model.iter().zip(field.places(map, &positions, isa)) {
            let ((east, north), speed_m_s) = (direction(v.azimuth_deg), f64::from(v.speed_m_s));
            add(v.mlat_deg, place, [1.0, 0.0], speed_m_s * north * sign, model_factor * mean_error_m_s);
            add(v.mlat_deg, place, [0.0, 1.0], speed_m_s * east, model_factor * mean_error_m_s);
        }
        let positions: Vec<_> = still.iter().map(|v| position(v.mlat_deg, v.mlon_deg)).collect();
        for (v, place) in still.iter().zip(places.get(field, map, &positions, isa)) {
            // RST quirk (`CnvMapFitMap`): these azimuths count from the pole, in the south too.
            let (east, poleward) = direction(v.azimuth_deg);
            add(v.mlat_deg, place, [poleward, east], STILL_M_S.into(), BOUNDARY_ERROR_M_S);
        }
        components.resize(components.len().next_multiple_of(MAX_WIDTH), Component::default());
        Ok(Self { cap, components, data_errors_m_s })
    }
}

/// `function`, remembering its latest result in each degree. Vectors share a few latitudes.
fn remembered(function: impl Fn(f64) -> (f64, f64)) -> impl FnMut(f32) -> (f64, f64) {
    let mut latest = [(f32::NAN, (0.0, 0.0)); 64];
    move |angle_deg| {
        let index = angle_deg.abs() as usize % latest.len();
        let slot = &mut latest[index];
        if angle_deg != slot.0 {
            *slot = (angle_deg, function(angle_deg.into()));
        }
        slot.1
    }
}
