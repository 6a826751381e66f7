//! The potential and the flow of a fitted map, at any place.

use superdarn_algorithms::aacgm::Magnetic;
use superdarn_algorithms::dipole::Coordinates;
use superdarn_core::Result;
use superdarn_core::device::Isa;
use superdarn_core::records::Map;
use superdarn_kernels::harmonics::{cosine_term, design_row, legendre, terms};

use super::fit::{Cap, Field};
use super::options::out_of_range;
use crate::Context;

/// A plasma drift, along the magnetic meridian and across it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Velocity {
    /// Towards magnetic north, in either hemisphere.
    pub north_m_s: f64,
    /// Towards magnetic east.
    pub east_m_s: f64,
}

/// The map's potential at a magnetic position. It is zero outside the map's cap.
///
/// # Errors
/// The map has not been fitted.
pub fn potential_v(map: &Map, position: Magnetic) -> Result<f64> {
    let Some(cap) = cap_over(map, position)? else { return Ok(0.0) };
    let values = term_values(cap.order, cap.colatitude(position.mlat_deg).1, position.mlon_deg.to_radians());
    Ok(values.iter().zip(&map.coefficients).map(|(value, coefficient)| value * coefficient.value_v).sum())
}

/// The map's flow at an AACGM position. It is zero outside the map's cap, and NaN at the pole.
///
/// # Errors
/// The map has not been fitted, or its date is outside the tables.
pub fn velocity(map: &Map, position: Magnetic, context: &Context) -> Result<Velocity> {
    let Some(cap) = cap_over(map, position)? else { return Ok(Velocity::default()) };
    let place = Field::of(map, Coordinates::Aacgm, context)?.places(map, &[position], Isa::SCALAR)[0];
    let [north_m_s, east_m_s] = [[map.hemisphere.sign(), 0.0], [0.0, 1.0]].map(|along| {
        let mut speed_m_s = 0.0;
        design_row(
            cap.order,
            &[cap.component(place, cap.colatitude(position.mlat_deg), along)],
            |term, gain: f64| {
                speed_m_s += map.coefficients.get(term).map_or(0.0, |coefficient| gain * coefficient.value_v);
            },
        );
        speed_m_s
    });
    Ok(Velocity { north_m_s, east_m_s })
}

/// A fitted map's cap, unless the position is outside it.
fn cap_over(map: &Map, position: Magnetic) -> Result<Option<Cap>> {
    let cap = Cap::of(map)?;
    if map.coefficients.len() != terms(cap.order) {
        let expected = format!("the {} coefficients of a fitted map", terms(cap.order));
        return Err(out_of_range(map, "N+2", expected, map.coefficients.len()));
    }
    let is_outside = position.mlat_deg * map.hemisphere.sign() < cap.boundary_deg;
    Ok((!is_outside).then_some(cap))
}

/// Each term's value where the stretched colatitude has this cosine.
pub(super) fn term_values(order: usize, cos_colatitude: f64, lon_rad: f64) -> Vec<f64> {
    let (mut values, mut wave) = (vec![0.0; terms(order)], (0.0, 1.0));
    legendre(order, cos_colatitude, |l, m, value, _| {
        if l == m {
            wave = (m as f64 * lon_rad).sin_cos();
        }
        values[cosine_term(l, m)] = value * wave.1;
        if m > 0 {
            values[cosine_term(l, m) + 1] = value * wave.0;
        }
    });
    values
}
