//! Places on and above the Earth, by the WGS84 ellipsoid or by its centre.

use std::f64::consts::PI;

/// The reference radius of the IGRF and AACGM-v2.
pub const EARTH_RADIUS_KM: f64 = 6371.2;

/// One degree in radians. Dividing by it rounds as RST does, which [`f64::to_degrees`] does not.
pub(crate) const DEGREE: f64 = PI / 180.0;

pub(crate) const EQUATORIAL_RADIUS_KM: f64 = 6378.137;
const FLATTENING: f64 = 1.0 / 298.257223563;
pub(crate) const POLAR_RADIUS_KM: f64 = EQUATORIAL_RADIUS_KM * (1.0 - FLATTENING);

/// A place measured from the WGS84 ellipsoid.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Geodetic {
    /// The angle between the equator and the local vertical.
    pub lat_deg: f64,
    /// East longitude.
    pub lon_deg: f64,
    /// The height above the ellipsoid.
    pub height_km: f64,
}

/// A place measured from the Earth's centre.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Geocentric {
    /// The distance from the centre, in units of [`EARTH_RADIUS_KM`].
    pub radius_re: f64,
    /// The angle from the north pole.
    pub colatitude_rad: f64,
    /// East longitude.
    pub lon_rad: f64,
}

impl Geodetic {
    /// The same place, from the Earth's centre.
    #[doc(hidden)]
    pub fn to_geocentric(self) -> Geocentric {
        let (a2, b2) = (EQUATORIAL_RADIUS_KM * EQUATORIAL_RADIUS_KM, POLAR_RADIUS_KM * POLAR_RADIUS_KM);
        let (sin, cos) = ((90.0 - self.lat_deg) * DEGREE).sin_cos();
        let (equatorial, polar) = (a2 * sin * sin, b2 * cos * cos);
        let (height, to_tangent_plane) = (self.height_km, (equatorial + polar).sqrt());
        let surface_squared = (a2 * equatorial + b2 * polar) / (equatorial + polar);
        let radius = (height * (height + 2.0 * to_tangent_plane) + surface_squared).sqrt();
        // The angle between the vertical and the radius.
        let cos_lean = (height + to_tangent_plane) / radius;
        let sin_lean = (a2 - b2) / to_tangent_plane * cos * sin / radius;
        Geocentric {
            radius_re: radius / EARTH_RADIUS_KM,
            colatitude_rad: (cos * cos_lean - sin * sin_lean).acos(),
            lon_rad: self.lon_deg * DEGREE,
        }
    }
}

impl Geocentric {
    /// The place at this geocentric latitude and longitude.
    pub fn from_degrees(lat_deg: f64, lon_deg: f64, radius_re: f64) -> Self {
        Self { radius_re, colatitude_rad: (90.0 - lat_deg) * DEGREE, lon_rad: lon_deg * DEGREE }
    }

    /// The same place, from the ellipsoid. This is the closed-form root of Bowring's quartic.
    pub fn to_geodetic(self) -> Geodetic {
        let a2 = EQUATORIAL_RADIUS_KM * EQUATORIAL_RADIUS_KM;
        let e2 = (2.0 - FLATTENING) * FLATTENING;
        let e4 = e2 * e2;
        let radius = self.radius_re * EARTH_RADIUS_KM;
        let ((sin, cos), (sin_lon, cos_lon)) = (self.colatitude_rad.sin_cos(), self.lon_rad.sin_cos());
        let [x, y, z] = [radius * sin * cos_lon, radius * sin * sin_lon, radius * cos];
        let from_axis_squared = x * x + y * y;

        let zeta = (1.0 - e2) * z * z / a2;
        let rho = (from_axis_squared / a2 + zeta - e4) / 6.0;
        let (s, rho_cubed) = (e4 * zeta * from_axis_squared / (4.0 * a2), rho * rho * rho);
        let t = (rho_cubed + s + (s * (s + 2.0 * rho_cubed)).sqrt()).powf(1.0 / 3.0);
        let u = rho + t + rho * rho / t;
        let v = (u * u + e4 * zeta).sqrt();
        let w = e2 * (u + v - zeta) / (2.0 * v);
        let kappa = 1.0 + e2 * ((u + v + w * w).sqrt() + w) / (u + v);
        Geodetic {
            lat_deg: (z * kappa).atan2(from_axis_squared.sqrt()) / DEGREE,
            lon_deg: self.lon_rad / DEGREE,
            height_km: (from_axis_squared + z * z * kappa * kappa).sqrt() / e2 * (1.0 / kappa - (1.0 - e2)),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn the_pole_is_21_km_nearer_the_centre_than_the_equator() {
        let radius_km =
            |lat_deg| Geodetic { lat_deg, ..Geodetic::default() }.to_geocentric().radius_re * EARTH_RADIUS_KM;
        assert!((radius_km(0.0) - radius_km(90.0) - 21.384_686).abs() < 1e-6);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_place_survives_the_round_trip(
            lat_deg in -89.9..89.9, lon_deg in -180.0..180.0, height_km in 0.0..2000.0,
        ) {
            let back = Geodetic { lat_deg, lon_deg, height_km }.to_geocentric().to_geodetic();
            prop_assert!((back.lat_deg - lat_deg).abs() < 1e-9 && (back.lon_deg - lon_deg).abs() < 1e-9);
            prop_assert!((back.height_km - height_km).abs() < 1e-6);
        }
    }
}
