//! The direction of the geomagnetic field, as RST's gridding finds it.
//!
//! Gridding has an IGRF routine of its own, older than the one in [`crate::igrf`]: it takes a whole
//! year and a rounded degree. The direction only sets the length of a vector whose azimuth is then
//! taken, so it decides nothing but last bits.

use superdarn_core::tables::{GaussCoefficients, IgrfTable};

use super::Position;
use super::sphere::normalized;
use crate::earth::EARTH_RADIUS_KM;

const TOP: usize = IgrfTable::DEGREE;
#[allow(clippy::approx_constant, reason = "the results depend on RST's rounded value")]
const DEGREE_RAD: f64 = 0.017_453_29;

/// The field of one year.
#[derive(Clone, Debug)]
pub struct FieldDirection {
    coefficients: GaussCoefficients,
    /// By degree and order, what the Legendre functions of one and of two degrees less are scaled by.
    recurrence: [[[f64; 2]; TOP + 1]; TOP + 1],
}

impl FieldDirection {
    /// The field at the start of `year`. Outside the table's epochs it is extrapolated.
    pub fn new(table: &IgrfTable, year: i16) -> Self {
        let year = f64::from(year);
        let earlier = table.epochs.partition_point(|epoch| epoch.0 < year).saturating_sub(1);
        let (since, mut coefficients) = table.epochs.get(earlier).copied().unwrap_or_default();
        let later = table.epochs.get(earlier + 1);
        let other = later.map_or(&table.secular_variation, |epoch| &epoch.1).as_flattened().as_flattened();
        for (value, other) in coefficients.as_flattened_mut().as_flattened_mut().iter_mut().zip(other) {
            *value += match later {
                Some((until, _)) => (year - since) / (until - since) * (other - *value),
                None => (year - since) * other,
            };
        }
        let factors = |n: f64, m: f64| {
            let root = (n * n - m * m).sqrt();
            [(n * 2.0 - 1.0) / root, ((n - 1.0) * (n - 1.0) - m * m).sqrt() / root]
        };
        let recurrence = std::array::from_fn(|n| std::array::from_fn(|m| factors(n as f64, m as f64)));
        Self { coefficients, recurrence }
    }

    /// The unit vector's southward, eastward and upward parts.
    pub(super) fn at(&self, position: Position) -> [f64; 3] {
        let lat_deg = position.lat_deg;
        let (sin_lat, cos_lat) =
            ((lat_deg * DEGREE_RAD).sin(), (lat_deg.clamp(-89.999, 89.999) * DEGREE_RAD).cos());
        let legendre = self.legendre(sin_lat, cos_lat);
        let mut turns = [(position.lon_deg * DEGREE_RAD).sin_cos(); TOP + 1];
        for m in 2..=TOP {
            let ((sin, cos), (step_sin, step_cos)) = (turns[m - 1], turns[1]);
            turns[m] = (sin * step_cos + cos * step_sin, cos * step_cos - sin * step_sin);
        }
        turns[0] = (0.0, 1.0);

        let (mut north, mut east, mut up) = (0.0, 0.0, 0.0);
        for (n, (coefficients, legendre)) in self.coefficients.iter().zip(&legendre).enumerate().skip(1) {
            let falloff = (EARTH_RADIUS_KM / position.radius_km).powf(n as f64 + 2.0);
            for m in 0..=n {
                let ([g, h], (sin, cos), (value, slope)) =
                    (coefficients[m].map(|c| falloff * c), turns[m], legendre[m]);
                north += (g * cos + h * sin) * slope;
                up += (g * cos + h * sin) * value;
                east += (g * sin - h * cos) * m as f64 * value / ((n + 1) as f64 * cos_lat);
            }
        }
        normalized([-north, east, up])
    }

    /// Schmidt's functions times one more than their degree, and their slopes in colatitude.
    fn legendre(&self, sin: f64, cos: f64) -> [[(f64, f64); TOP + 1]; TOP + 1] {
        let (mut table, root_3) = ([[(0.0, 0.0); TOP + 1]; TOP + 1], 3.0_f64.sqrt());
        table[1][..2].copy_from_slice(&[(sin * 2.0, -cos), (cos * 2.0, sin)]);
        table[2][0] = (sin * 4.5 * sin - 1.5, cos * -3.0 * sin);
        table[2][1] = (root_3 * 3.0 * cos * sin, root_3 * (sin * sin - cos * cos));
        for n in 2..=TOP {
            let degree = n as f64;
            let (value, slope) = table[n - 1][n - 1];
            let scale = (1.0 - 0.5 / degree).sqrt();
            table[n][n] =
                ((1.0 / degree + 1.0) * scale * cos * value, scale * (cos * slope + sin / degree * value));
            for m in (0..n).filter(|_| n > 2) {
                let ([near, far], one_less, two_less) =
                    (self.recurrence[n][m], table[n - 1][m], table[n - 2][m]);
                table[n][m] = (
                    (degree + 1.0) * (near * sin / degree * one_less.0 - far / (degree - 1.0) * two_less.0),
                    near * (sin * one_less.1 - cos / degree * one_less.0) - far * two_less.1,
                );
            }
        }
        table
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dipole_dips_at_the_arctangent_of_twice_the_tangent_of_latitude() {
        let (mut table, mut dipole) = (IgrfTable::default(), GaussCoefficients::default());
        dipole[1][0][0] = -30_000.0;
        table.epochs.push((2020.0, dipole));
        let position = Position { lat_deg: 45.0, lon_deg: 10.0, radius_km: 6700.0, height_km: 330.0 };
        let [south, east, up] = FieldDirection::new(&table, 2023).at(position);
        assert!(south < 0.0 && east == 0.0 && (up / south - 2.0).abs() < 1e-5, "{south} {east} {up}");
    }
}
